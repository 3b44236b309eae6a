//! Local deductions: what one number proves, or two numbers near each other.

use super::board::{Cell, Size, Spot, View};
use crate::game::kit::members;

/// A cell, and whether it is proved to be a mine or to be safe.
pub(super) type Proved = (Cell, bool);

/// Whether a number decides all its cells on its own: they are safe if it needs no more mines,
/// and else they are all mines.
#[inline]
pub(super) fn one_number(spot: Spot) -> bool {
    spot.is_live() & ((spot.needs == 0) | (spot.needs == spot.room))
}

/// Two numbers that share cells, where `more` needs so many more mines than `fewer` that its unshared
/// cells must all be mines. The shared cells then satisfy `fewer`, so its unshared cells are safe.
pub(super) struct Pair {
    pub(super) more: Cell,
    pub(super) fewer: Cell,
    /// Cells as bits of a window, eight to a row, whose top left is `corner`.
    mines: u64,
    safe: u64,
    corner: isize,
}

impl Pair {
    pub(super) fn proves(&self, size: Size) -> impl Iterator<Item = Proved> + use<> {
        let (corner, mines) = (self.corner, self.mines);
        let cell = move |bit: usize| (bit / 8 * size.stride() + bit % 8).wrapping_add_signed(corner);
        members(mines | self.safe).map(move |bit| (cell(bit), mines >> bit & 1 == 1))
    }
}

/// A set of directions as the top left 3×3 of a window.
#[inline]
fn window(directions: u8) -> u64 {
    let directions = u64::from(directions);
    (directions & 0b111) | (directions & 0b1000) << 5 | (directions & 0b1_0000) << 6 | (directions >> 5) << 16
}

/// The first deduction that a live number makes together with another.
pub(super) fn two_numbers(view: &View, number: Cell) -> Option<Pair> {
    let stride = view.size.stride();
    let spot = view.spots[number];
    let cells = window(spot.undecided) << (2 * 8 + 2);
    let mut others = 0;
    for row in 0..5 {
        let spots = &view.spots[number + row * stride - 2 * stride - 2..][..5];
        others |= spots.iter().rfold(0, |live, spot| live << 1 | u64::from(spot.is_live())) << (8 * row);
    }
    members(others).find_map(|bit| {
        let other = number + bit / 8 * stride + bit % 8 - 2 * stride - 2;
        let its = view.spots[other];
        let its_cells = window(its.undecided) << bit;
        if cells & its_cells == 0 || cells == its_cells {
            return None;
        }
        let (own, its_own) = (cells & !its_cells, its_cells & !cells);
        let corner = number as isize - 3 * stride as isize - 3;
        if spot.needs - its.needs == own.count_ones() as i8 {
            Some(Pair { more: number, fewer: other, mines: own, safe: its_own, corner })
        } else if its.needs - spot.needs == its_own.count_ones() as i8 {
            Some(Pair { more: other, fewer: number, mines: its_own, safe: own, corner })
        } else {
            None
        }
    })
}
