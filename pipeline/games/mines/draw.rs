//! A board as text and as shapes. Both show only what a player sees.

use super::board::{CLOSED, Cell, FLAG, MINE, View};
use crate::game::Picture;
use crate::game::picture::{Paint, Shape};

/// A won board shows a flag on every closed cell, as the classic game does.
fn shown(view: &View, cell: Cell) -> u8 {
    if view.cleared() && view.spots[cell].is_covered() { FLAG } else { view.spots[cell].shown }
}

fn counter(view: &View) -> String {
    format!("mines left: {}", if view.cleared() { 0 } else { view.mines_left })
}

/// `marked` may put a letter of its own on a cell.
pub(super) fn text(view: &View, marked: impl Fn(Cell) -> Option<char>) -> String {
    let size = view.size;
    let letter = |cell| match shown(view, cell) {
        0 => ' ',
        CLOSED => '■',
        FLAG => '⚑',
        MINE => '*',
        number => char::from(b'0' + number),
    };
    let ruler: String = (0..size.width).step_by(5).map(|column| format!("{column:<10}")).collect();
    let rule = "─".repeat(2 * size.width + 1);
    let mut text = format!("      {}\n    ┌{rule}┐\n", ruler.trim_end());
    for row in 0..size.height {
        let cells: String =
            size.row(row).flat_map(|at| [marked(at).unwrap_or_else(|| letter(at)), ' ']).collect();
        text += &format!("{row:>3} │ {cells}│\n");
    }
    text + &format!("    └{rule}┘\n      {}", counter(view))
}

pub(super) fn picture(view: &View) -> Picture {
    let size = view.size;
    // The counter needs some width even under a narrow board.
    let (width, height) = (size.width as f32 + 0.2, size.height as f32 + 0.2);
    let mut picture = Picture::new(width.max(4.0), height + 0.9);
    picture.add(Shape::rect(0.0, 0.0, width, height, 0.15).fill(Paint::Board));
    picture.add(Shape::text(picture.width / 2.0, height + 0.5, 0.5, counter(view)).tag("counter"));
    for cell in size.cells() {
        let [row, column] = size.place(cell);
        let (x, y) = (column as f32 + 0.13, row as f32 + 0.13);
        let square = Shape::rect(x, y, 0.94, 0.94, 0.1).tag(size.name(cell));
        let shown = shown(view, cell);
        picture.add(match shown {
            CLOSED => square.fill(Paint::Muted),
            FLAG => square.fill(Paint::Board).stroke(Paint::Muted),
            MINE => square.fill(Paint::Piece(0)).label("✹"),
            _ => square.fill(Paint::Paper),
        });
        match shown {
            FLAG => flag(&mut picture, x, y),
            1..=8 => picture.add(Shape::text(x + 0.47, y + 0.47, 0.65, shown.to_string())),
            _ => {}
        }
    }
    picture
}

/// Plants a flag on the cell whose top left is given.
fn flag(picture: &mut Picture, x: f32, y: f32) {
    picture.add(Shape::line([x + 0.32, y + 0.18], [x + 0.32, y + 0.78], 0.07));
    let cloth = [[x + 0.32, y + 0.16], [x + 0.76, y + 0.35], [x + 0.32, y + 0.54]];
    picture.add(Shape::polygon(cloth).fill(Paint::Accent));
}
