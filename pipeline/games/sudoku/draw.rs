//! The grid for a terminal, and as a picture.

use super::grid::{Grid, Unit, cell_name, digits_at, line_of, lowest, numeral};
use crate::game::Picture;
use crate::game::kit::members;
use crate::game::picture::{Paint, Shape, Style};

pub(super) fn text(grid: &Grid) -> String {
    let signs: Vec<char> = line_of(&grid.digits()).replace('.', "·").chars().collect();
    let mut lines = vec!["┌───────┬───────┬───────┐".to_owned()];
    for (row, signs) in signs.chunks(9).enumerate() {
        if row == 3 || row == 6 {
            lines.push("├───────┼───────┼───────┤".to_owned());
        }
        let boxes: Vec<_> =
            signs.chunks(3).map(|three| format!("{} {} {}", three[0], three[1], three[2])).collect();
        lines.push(format!("│ {} │", boxes.join(" │ ")));
    }
    lines.push("└───────┴───────┴───────┘".to_owned());
    lines.join("\n")
}

pub(super) fn picture(start: &Grid, grid: &Grid) -> Picture {
    const EDGE: f32 = 0.03;
    let mut picture = Picture::new(9.0 + 2.0 * EDGE, 9.0 + 2.0 * EDGE);
    let corner = |cell: usize| (EDGE + (cell % 9) as f32, EDGE + (cell / 9) as f32);
    // Unseen, so that a step can mark the row, the column or the box that it names.
    for unit in (0..27).map(Unit) {
        let ((x, y), (right, bottom)) = (corner(unit.cell(0)), corner(unit.cell(8)));
        picture.add(Shape::rect(x, y, right + 1.0 - x, bottom + 1.0 - y, 0.0).tag(unit.to_string()));
    }
    for cell in 0..81 {
        let ((x, y), digits) = (corner(cell), digits_at(&grid.places, cell));
        let is_given = start.empty >> cell & 1 == 0;
        let square = Shape::rect(x, y, 1.0, 1.0, 0.0).tag(cell_name(cell));
        picture.add(square.fill(if is_given { Paint::Board } else { Paint::Paper }));
        if grid.empty >> cell & 1 == 0 {
            let digit = Shape::text(x + 0.5, y + 0.5, 0.66, numeral(lowest(digits)));
            picture.add(if is_given { digit } else { digit.fill(Paint::Accent) });
            continue;
        }
        for digit in members(digits) {
            let (x, y) = (x + 0.22 + 0.28 * (digit % 3) as f32, y + 0.22 + 0.28 * (digit / 3) as f32);
            picture.add(Shape::text(x, y, 0.26, numeral(digit)).style(Style::Pencil));
        }
    }
    for rule in [1, 2, 4, 5, 7, 8, 0, 3, 6, 9] {
        let (width, paint) = if rule % 3 == 0 { (0.06, Paint::Ink) } else { (0.02, Paint::Muted) };
        let at = EDGE + rule as f32;
        picture.add(Shape::line([at, EDGE], [at, EDGE + 9.0], width).stroke(paint));
        picture.add(Shape::line([EDGE, at], [EDGE + 9.0, at], width).stroke(paint));
    }
    picture
}
