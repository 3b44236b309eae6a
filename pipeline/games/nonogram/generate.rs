//! Generates pictures: blurred noise is thresholded, and then edited until line reasoning solves it. It
//! uses integers only, so every machine draws the same picture.

use serde::{Deserialize, Serialize};

use super::grid::{Cell, Drawing, Size};
use super::line::MAX_SIDE;
use crate::game::{Invalid, Rng};

/// Rounds of touching up before a seed is given up.
const ROUNDS: usize = 200;

/// What a stage's `params` may say.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Params {
    pub(super) width: usize,
    pub(super) height: usize,
    /// The percentage of cells that are filled, before touching up.
    pub(super) fill: usize,
    /// Passes of blur: 0 leaves noise, and more gives fewer, rounder shapes.
    pub(super) smooth: usize,
    /// Whether the right half mirrors the left.
    pub(super) mirror: bool,
}

impl Default for Params {
    fn default() -> Self {
        Self { width: 15, height: 15, fill: 50, smooth: 2, mirror: false }
    }
}

impl Params {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("width", self.width, 2..=MAX_SIDE)?;
        Invalid::unless_within("height", self.height, 2..=MAX_SIDE)?;
        Invalid::unless_within("fill", self.fill, 10..=90)?;
        Invalid::unless_within("smooth", self.smooth, 0..=50)
    }

    /// The cell that mirrors this one, or else itself.
    fn mirrored(&self, (row, column): Cell) -> Cell {
        (row, if self.mirror { self.width - 1 - column } else { column })
    }
}

/// A picture that line reasoning finishes.
pub(super) fn generate(params: &Params, rng: &mut Rng) -> Option<Drawing> {
    let mut picture = sketch(params, rng);
    let size = picture.clues.size;
    for _ in 0..ROUNDS {
        let stuck = picture.line_solve(&mut 0);
        if stuck.undecided == 0 {
            return (1..size.width * size.height).contains(&stuck.filled).then_some(picture);
        }
        let open: Vec<_> = stuck.open_cells().collect();
        for _ in 0..open.len().div_ceil(100) {
            // Of some undecided pixels, flip the one least like its neighbours, to keep shapes whole.
            // Filling wins a near tie, because longer runs give more away.
            let unlike = |&cell: &Cell| {
                let others = size.around(cell).filter(|&near| picture.filled(near) != picture.filled(cell));
                2 * others.count() + if picture.filled(cell) { 0 } else { 3 }
            };
            let cell = (0..open.len().min(12)).map(|_| open[rng.below(open.len())]).max_by_key(unlike)?;
            picture.flip(cell);
            if params.mirrored(cell) != cell {
                picture.flip(params.mirrored(cell));
            }
        }
    }
    None
}

fn sketch(params: &Params, rng: &mut Rng) -> Drawing {
    let &Params { width, height, .. } = params;
    let mut noise: Vec<u32> = (0..width * height).map(|_| rng.next_u32() >> 8).collect();
    for row in 0..height {
        for column in width / 2..width {
            noise[row * width + column] = noise[row * width + params.mirrored((row, column)).1];
        }
    }
    let mut blurred = noise.clone();
    for _ in 0..params.smooth {
        blur_and_transpose(&noise, &mut blurred, width);
        blur_and_transpose(&blurred, &mut noise, height);
    }
    let blanks = (width * height * (100 - params.fill) / 100).max(1);
    blurred.copy_from_slice(&noise);
    let threshold = *blurred.select_nth_unstable(blanks).1;
    Drawing::new(Size { width, height }, |(row, column)| noise[row * width + column] >= threshold)
}

/// Blurs each row of `from` and writes it as a column of `to`.
fn blur_and_transpose(from: &[u32], to: &mut [u32], width: usize) {
    // Values outside the grid are a little below the mean, which keeps shapes near the middle.
    const BEYOND: u32 = 7 << 20;
    let height = from.len() / width;
    for (row, cells) in from.chunks(width).enumerate() {
        let mut left = BEYOND;
        for (column, &here) in cells.iter().enumerate() {
            let right = cells.get(column + 1).copied().unwrap_or(BEYOND);
            to[column * height + row] = (left + 2 * here + right) / 4;
            left = here;
        }
    }
}
