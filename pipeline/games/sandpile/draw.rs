//! The board beside its target.

use super::board::Counts;
use super::level::SandpileRules;
use crate::game::Picture;
use crate::game::picture::{Paint, Shape, Style};

pub(super) fn text(rules: &SandpileRules, grains: &Counts) -> String {
    let spaced = |line: &String| line.chars().flat_map(|sign| [sign, ' ']).collect::<String>();
    let (now, target) = (rules.board.lines(grains), rules.board.lines(&rules.target));
    let rule = "─".repeat(2 * rules.board.cols + 1);
    let mut lines = vec![format!("┌{rule}┐   ┌{rule}┐")];
    for (row, (now, target)) in now.iter().zip(&target).enumerate() {
        let arrow = if row == (rules.board.rows - 1) / 2 { '→' } else { ' ' };
        lines.push(format!("│ {}│ {arrow} │ {}│", spaced(now), spaced(target)));
    }
    lines.push(format!("└{rule}┘   └{rule}┘"));
    lines.join("\n")
}

/// Cells that still differ from the target are outlined on it.
pub(super) fn picture(rules: &SandpileRules, grains: &Counts) -> Picture {
    const MARGIN: f32 = 0.15;
    let board = &rules.board;
    let (width, height) = (board.cols as f32 + 2.0 * MARGIN, board.rows as f32 + 2.0 * MARGIN);
    let mut picture = Picture::new(2.0 * width + 1.0, height);
    picture.add(Shape::text(width + 0.5, height / 2.0, 0.6, "→").fill(Paint::Muted));
    for (left, shown, is_target) in [(0.0, grains, false), (width + 1.0, &rules.target, true)] {
        picture.add(Shape::rect(left, 0.0, width, height, 0.25).fill(Paint::Board));
        for (row, col) in (0..board.rows).flat_map(|row| (0..board.cols).map(move |col| (row, col))) {
            let (cell, x, y) = (board.cell(row, col), left + MARGIN + col as f32, MARGIN + row as f32);
            if !board.is_open(cell) {
                picture.add(Shape::circle(x + 0.5, y + 0.5, 0.25).fill(Paint::Muted));
                continue;
            }
            let tile = Shape::rect(x + 0.06, y + 0.06, 0.88, 0.88, 0.14).label(shown[cell].to_string());
            // Pale, so that a step's marks stand out on a large board.
            let tile = if shown[cell] == 0 {
                tile.fill(Paint::Paper)
            } else {
                tile.fill(Paint::Piece(shown[cell] as u8)).style(Style::Pale)
            };
            picture.add(match is_target {
                false => tile.tag(board.name(cell)),
                true if shown[cell] != grains[cell] => tile.stroke(Paint::Ink),
                true => tile,
            });
        }
    }
    picture
}
