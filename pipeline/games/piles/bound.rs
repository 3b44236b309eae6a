//! How soon a state can win, and how promising it looks.

use super::board::members;
use super::pile::{Pile, Shapes};
use super::rules::{State, Table};
use crate::game::LOST;

/// Tiles, by colour.
pub(super) type Tally = [i16; 32];

#[inline]
pub(super) fn tally(shapes: &Shapes, piles: impl IntoIterator<Item = Pile>) -> Tally {
    let mut tally = [0; 32];
    for run in piles.into_iter().flat_map(|pile| shapes.runs(pile)) {
        tally[usize::from(run.color % 32)] += i16::from(run.tiles);
    }
    tally
}

impl Table {
    /// The first move by which enough tiles can have arrived, counting only the colours that have
    /// enough to clear.
    pub(super) fn fewest_moves(&self, state: &State) -> u32 {
        let Some(wanted @ 1..) = self.target.checked_sub(state.cleared.into()) else { return 0 };
        if state.occupied == self.board.all {
            return LOST;
        }
        let enough = |tiles: &Tally| {
            let clearable = tiles.iter().map(|&count| if count >= self.clear as i16 { count } else { 0 });
            clearable.sum::<i16>() as u32 >= wanted
        };
        let mut tiles = tally(&self.shapes, members(state.occupied).map(|cell| state.cells[cell]));
        let (mut dealt, mut held, mut moves) = (state.dealt, state.held, 0);
        while held != 0 {
            let with = |slots: u16| {
                let piles = members(slots.into()).map(|slot| &self.tallies[usize::from(dealt) + slot]);
                piles.fold(tiles, |sum, pile| std::array::from_fn(|color| sum[color] + pile[color]))
            };
            let whole = with(held);
            if enough(&whole) {
                let mut parts = [1, 2, 4, 3, 5, 6].into_iter().filter(|&part| part & !held == 0);
                return moves + parts.find(|&part| enough(&with(part))).unwrap_or(held).count_ones();
            }
            (tiles, moves, dealt) = (whole, moves + held.count_ones(), dealt + self.hand as u16);
            held = self.slots(dealt, state.horizon);
        }
        LOST
    }

    pub(super) fn promise(&self, state: &State) -> i64 {
        let waiting: i64 = self.in_hand(state).map(|(_, pile)| i64::from(self.shapes.top(pile).depth)).sum();
        i64::from(state.cleared) - 8 * (self.runs(state) + waiting)
    }
}
