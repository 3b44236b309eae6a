//! A board for the terminal and for the browser.

use super::state::{SlidingRules, State};
use crate::game::Picture;
use crate::game::picture::{Paint, Shape};

pub(super) fn text(rules: &SlidingRules, state: &State) -> String {
    let grid = &rules.grid;
    let digits = (grid.len() - 1).to_string().len();
    let rule =
        |ends: [&str; 3]| [ends[0], &vec!["─".repeat(digits + 2); grid.cols].join(ends[1]), ends[2]].concat();
    let cell = |row, col| match rules.number(state, grid.cell(row, col)) {
        0 => format!(" {:digits$} │", ""),
        number => format!(" {number:digits$} │"),
    };
    let row = |row| (0..grid.cols).fold("│".to_owned(), |line, col| line + &cell(row, col));
    let rows: Vec<String> = (0..grid.rows).map(row).collect();
    [rule(["╭", "┬", "╮\n"]), rows.join(&rule(["\n├", "┼", "┤\n"])), rule(["\n╰", "┴", "╯"])].concat()
}

/// Tiles that are home stand out.
pub(super) fn picture(rules: &SlidingRules, state: &State) -> Picture {
    let grid = &rules.grid;
    let (width, height) = (grid.cols as f32 + 0.2, grid.rows as f32 + 0.2);
    let mut picture = Picture::new(width, height);
    picture.add(Shape::rect(0.0, 0.0, width, height, 0.2).fill(Paint::Board));
    for (cell, &tile) in grid.cells().zip(state.tiles.iter()).filter(|&(_, &tile)| tile != grid.gap) {
        let ([row, col], number) = (grid.place(cell), rules.number(state, cell).to_string());
        let shape = Shape::rect(col as f32 + 0.14, row as f32 + 0.14, 0.92, 0.92, 0.12).stroke(Paint::Muted);
        picture.add(
            shape.fill(if tile == cell { Paint::Accent } else { Paint::Paper }).label(&number).tag(number),
        );
    }
    picture
}
