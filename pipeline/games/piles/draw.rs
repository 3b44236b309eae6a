//! The board and the hand, for a terminal and as a picture.

use super::pile::Pile;
use super::state::{PilesRules, State};
use crate::game::Picture;
use crate::game::kit::members;
use crate::game::picture::{Paint, Shape};

/// Piles read from the bottom up, so the top is on the right.
///
/// ```text
/// 0  [ccbaa] [  ·  ] [ aa  ]
/// 1      [ bb  ] [  ·  ]  #####
/// hand  0: bb   1: ca   2: b
/// cleared 0 of 10
/// ```
pub(super) fn text(rules: &PilesRules, state: &State) -> String {
    let (board, text) = (&rules.board, |pile| rules.shapes.text(pile));
    let width = members(state.occupied).map(|cell| text(state.cells[cell]).len()).fold(5, usize::max) | 1;
    let mut lines = Vec::new();
    for row in 0..board.rows {
        let cell = |column| match board.cell((row, column)).map(|cell| text(state.cells[cell])) {
            None => format!(" {} ", "#".repeat(width)),
            Some(tiles) => format!("[{:^width$}]", if tiles.is_empty() { "·" } else { &tiles }),
        };
        let cells: Vec<_> = (0..board.columns).map(cell).collect();
        let indent = " ".repeat(row % 2 * (width + 3) / 2);
        lines.push(format!("{row:<3}{indent}{}", cells.join(" ")).trim_end().to_owned());
    }
    let hand: Vec<_> = rules.in_hand(state).map(|(slot, pile)| format!("{slot}: {}", text(pile))).collect();
    lines.push(format!("hand  {}", if hand.is_empty() { "empty".to_owned() } else { hand.join("   ") }));
    lines.push(score(rules, state));
    lines.join("\n")
}

fn score(rules: &PilesRules, state: &State) -> String {
    format!("cleared {} of {}", state.cleared, rules.target)
}

/// From one cell's centre to the next in its row, and from row to row.
const ACROSS: f32 = 2.0;
const DOWN: f32 = 1.732;

pub(super) fn picture(rules: &PilesRules, state: &State) -> Picture {
    let board = &rules.board;
    let board_width = ACROSS * (board.columns as f32 + if board.rows > 1 { 0.5 } else { 0.0 });
    let width = board_width.max(ACROSS * rules.hand as f32) + 0.4;
    let hand_y = 2.9 + DOWN * board.rows as f32;
    let mut picture = Picture::new(width, hand_y + 1.3);
    picture.add(Shape::text(width / 2.0, 0.45, 0.45, score(rules, state)));
    for (cell, &(row, column)) in board.places.iter().enumerate() {
        let x = (width - board_width) / 2.0 + ACROSS * (column as f32 + 0.5 + 0.5 * (row % 2) as f32);
        let y = 2.1 + DOWN * row as f32;
        picture.add(hexagon(x, y).fill(Paint::Paper).stroke(Paint::Muted).tag(board.name(cell)));
        picture.add(Shape::text(x, y + 0.82, 0.24, board.name(cell)).fill(Paint::Muted));
        stack(&mut picture, rules, state.cells[cell], x, y - 0.05);
    }
    for (slot, pile) in rules.in_hand(state) {
        let x = width / 2.0 + ACROSS * (slot as f32 - (rules.hand - 1) as f32 / 2.0);
        picture.add(hexagon(x, hand_y).fill(Paint::Board).stroke(Paint::Accent).tag(format!("slot {slot}")));
        picture.add(Shape::text(x, hand_y + 0.82, 0.24, slot.to_string()).fill(Paint::Muted));
        stack(&mut picture, rules, pile, x, hand_y - 0.05);
    }
    picture
}

fn hexagon(x: f32, y: f32) -> Shape {
    let corners = [[0.0, -1.1], [0.95, -0.55], [0.95, 0.55], [0.0, 1.1], [-0.95, 0.55], [-0.95, -0.55]];
    Shape::polygon(corners.map(|[dx, dy]| [x + dx, y + dy]))
}

/// A pile from the side: a slab for each run, with its colour and its count.
fn stack(picture: &mut Picture, rules: &PilesRules, pile: Pile, x: f32, y: f32) {
    let runs = f32::from(rules.shapes.top(pile).depth);
    let height = (1.4 / runs).min(0.6);
    for (depth, run) in rules.shapes.runs(pile).enumerate() {
        let slab = Shape::rect(x - 0.62, y + height * (depth as f32 - runs / 2.0), 1.24, height * 0.94, 0.14);
        picture.add(slab.fill(Paint::Piece(run.color - 1)).label(format!("{}{}", run.letter(), run.tiles)));
    }
}
