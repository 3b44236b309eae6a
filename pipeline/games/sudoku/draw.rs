//! The grid for a terminal, and as a picture with two rows of keys under it.

use super::grid::{Grid, cell_name, digits_at, line_of, lowest, numeral};
use crate::game::Picture;
use crate::game::kit::members;
use crate::game::picture::{Paint, Shape};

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

/// The tag of the key that writes a digit, or of the one that strikes it.
pub(super) fn key_tag(digit: usize, strikes: bool) -> String {
    format!("{}{}", if strikes { '-' } else { '=' }, numeral(digit))
}

pub(super) fn picture(start: &Grid, grid: &Grid) -> Picture {
    const EDGE: f32 = 0.1;
    let mut picture = Picture::new(9.0 + 2.0 * EDGE, 11.0);
    // Pencil marks show only while they say something that the digits do not.
    let pencilled = *grid != Grid::new(&grid.digits());
    for cell in 0..81 {
        let (x, y) = (EDGE + (cell % 9) as f32, EDGE + (cell / 9) as f32);
        let (square, digits) = (Shape::rect(x, y, 1.0, 1.0, 0.0), digits_at(&grid.places, cell));
        let written = || Shape::text(x + 0.5, y + 0.5, 0.66, numeral(lowest(digits)));
        if start.empty >> cell & 1 == 0 {
            picture.add(square.fill(Paint::Board));
            picture.add(written());
        } else if grid.empty >> cell & 1 == 0 {
            picture.add(square.fill(Paint::Paper));
            picture.add(written().fill(Paint::Accent));
        } else {
            picture.add(square.fill(Paint::Paper).tag(cell_name(cell)));
            for digit in members(digits).filter(|_| pencilled) {
                let (x, y) = (x + 0.22 + 0.28 * (digit % 3) as f32, y + 0.22 + 0.28 * (digit / 3) as f32);
                picture.add(Shape::text(x, y, 0.26, numeral(digit)).fill(Paint::Muted));
            }
        }
    }
    for rule in [1, 2, 4, 5, 7, 8, 0, 3, 6, 9] {
        let (width, paint) = if rule % 3 == 0 { (0.06, Paint::Ink) } else { (0.02, Paint::Muted) };
        let at = EDGE + rule as f32;
        picture.add(Shape::line([at, EDGE], [at, EDGE + 9.0], width).stroke(paint));
        picture.add(Shape::line([EDGE, at], [EDGE + 9.0, at], width).stroke(paint));
    }
    for digit in 0..9 {
        let key = |y, height| Shape::rect(EDGE + digit as f32 + 0.08, y, 0.84, height, 0.15);
        picture.add(key(9.4, 0.84).fill(Paint::Board).label(numeral(digit)).tag(key_tag(digit, false)));
        let strike = format!("−{}", numeral(digit));
        picture.add(
            key(10.35, 0.55).fill(Paint::Paper).stroke(Paint::Muted).label(strike).tag(key_tag(digit, true)),
        );
    }
    picture
}
