//! A board for the terminal and for the browser.

use super::state::{State, SwapRules};
use crate::game::Picture;
use crate::game::kit::cell_name;
use crate::game::picture::{Paint, Shape};

pub(super) fn text(rules: &SwapRules, state: &State) -> String {
    let pitch = if rules.cols > 10 { 3 } else { 2 };
    let numbers: String = (0..rules.cols).map(|col| format!("{col:>pitch$}")).collect();
    let edge = "─".repeat(pitch * rules.cols as usize + 1);
    let mut lines = vec![format!("    {numbers}"), format!("   ╭{edge}╮")];
    for row in 0..rules.rows {
        let cell = |letter| format!("{:>pitch$}", if letter == '.' { '·' } else { letter });
        lines.push(format!("{row:>2} │{} │", rules.row(state, row).map(cell).collect::<String>()));
    }
    lines.push(format!("   ╰{edge}╯"));
    lines.push(format!("   score {} of {}", state.score, rules.target));
    lines.join("\n")
}

pub(super) fn picture(rules: &SwapRules, state: &State) -> Picture {
    let (width, height) = (rules.cols as f32 + 0.2, rules.rows as f32 + 0.2);
    let mut picture = Picture::new(width, height + 0.8);
    picture.add(Shape::rect(0.0, 0.0, width, height, 0.25).fill(Paint::Board));
    for row in 0..rules.rows {
        for (col, letter) in (0..).zip(rules.row(state, row)) {
            let cell = Shape::rect(col as f32 + 0.15, row as f32 + 0.15, 0.9, 0.9, 0.2)
                .tag(cell_name(row as usize, col));
            picture.add(if letter == '.' {
                cell
            } else {
                cell.fill(Paint::Piece(letter as u8 - b'a')).label(letter)
            });
        }
    }
    picture.add(Shape::text(width / 2.0, height + 0.45, 0.4, format!("{} / {}", state.score, rules.target)));
    picture
}
