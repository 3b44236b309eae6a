//! How soon a state can win.
//!
//! By a given move, only certain piles can have been played. A colour adds to the score only if
//! enough of its tiles have arrived and can meet. Tiles move only between neighbours that hold
//! their colour, so separate patches of a colour meet only through a new pile that has it too.

use super::board::{MOST_CELLS, members};
use super::pile::{Pile, Shapes};
use super::rules::{State, Table};

/// A table with a place for each colour.
type ByColor<T> = [T; 32];

/// The tiles of some piles.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    pub(super) counts: ByColor<i16>,
    /// The colours that one or more piles yet to be played have, as a set.
    pub(super) coming: u32,
    /// The colours that two or more have.
    coming_twice: u32,
}

impl Tiles {
    /// The tiles of a pile of the feed.
    pub(super) fn of(shapes: &Shapes, pile: Pile) -> Self {
        let mut tiles = Self { counts: [0; 32], coming: 0, coming_twice: 0 };
        for run in shapes.runs(pile) {
            tiles.counts[run.color()] += i16::from(run.tiles);
            tiles.coming |= 1 << run.color();
        }
        tiles
    }

    #[inline]
    fn add(&mut self, pile: &Self) {
        self.counts.iter_mut().zip(&pile.counts).for_each(|(sum, count)| *sum += count);
        self.coming_twice |= self.coming & pile.coming;
        self.coming |= pile.coming;
    }
}

/// The soonest win that the bound cannot rule out.
pub(super) struct Win {
    pub(super) moves: u32,
    /// The tiles on the board, and those played by then.
    pub(super) tiles: Tiles,
    /// How many more tiles could clear than need to.
    pub(super) spare: i32,
}

/// Where each colour lies, in a state that is not won.
pub(super) struct Survey<'a> {
    table: &'a Table,
    state: &'a State,
    counts: ByColor<i16>,
    /// The colours on the board, as a set.
    pub(super) colors: u32,
    /// The cells whose pile has the colour, at any depth.
    pub(super) holders: ByColor<u64>,
}

impl<'a> Survey<'a> {
    #[inline]
    pub(super) fn new(table: &'a Table, state: &'a State) -> Self {
        let mut survey = Self { table, state, counts: [0; 32], colors: 0, holders: [0; 32] };
        for cell in members(state.occupied) {
            for run in table.shapes.runs(state.cells[cell]) {
                survey.counts[run.color()] += i16::from(run.tiles);
                survey.holders[run.color()] |= 1 << cell;
                survey.colors |= 1 << run.color();
            }
        }
        survey
    }

    /// `None` if there is no win.
    #[inline]
    pub(super) fn soonest(&self) -> Option<Win> {
        let (table, state) = (self.table, self.state);
        if state.occupied == table.board.all {
            return None;
        }
        let mut before = Tiles { counts: self.counts, coming: 0, coming_twice: 0 };
        let (mut dealt, mut held, mut moves) = (state.dealt, state.held, 0);
        while held != 0 {
            let after = |slots: u16| {
                let mut tiles = before;
                members(slots.into()).for_each(|slot| tiles.add(&table.tallies[usize::from(dealt) + slot]));
                Win { moves: moves + slots.count_ones(), spare: self.spare(&tiles), tiles }
            };
            // More piles never clear less, so parts of a hand matter only if all of it would do.
            let whole = after(held);
            if whole.spare >= 0 {
                let parts = [0b001, 0b010, 0b100, 0b011, 0b101, 0b110].into_iter();
                let parts = parts.filter(|&part| part & !held == 0 && part != held);
                return parts.map(after).find(|win| win.spare >= 0).or(Some(whole));
            }
            (before, moves, dealt) = (whole.tiles, whole.moves, dealt + table.hand as u16);
            held = table.slots(dealt, state.horizon);
        }
        None
    }

    /// The most tiles that can clear, less those that must; or any negative number.
    #[inline]
    fn spare(&self, tiles: &Tiles) -> i32 {
        let wanted = self.table.target.saturating_sub(self.state.cleared.into()).min(1 << 16);
        let counted: i16 = tiles.counts.iter().map(|&count| self.clears(count)).sum();
        let mut spare = i32::from(counted) - wanted as i32;
        for color in members((self.colors & !tiles.coming_twice).into()) {
            if spare < 0 {
                break;
            }
            if self.clears(tiles.counts[color]) > 0 {
                spare -= i32::from(self.stranded(color, tiles.counts[color] - self.counts[color]));
            }
        }
        spare
    }

    /// The fewest tiles of a colour that are left in patches too small to clear, when one more pile
    /// brings `coming` tiles of it, or none does. The colour has enough to clear in all.
    fn stranded(&self, color: usize, coming: i16) -> i16 {
        let (board, holders) = (&self.table.board, self.holders[color]);
        if board.patches(holders).next() == Some(holders) {
            return 0;
        }
        let (mut patches, mut count, mut apart) = ([(0, 0); MOST_CELLS], 0, 0);
        for patch in board.patches(holders) {
            let runs = members(patch).flat_map(|cell| self.table.shapes.runs(self.state.cells[cell]));
            let tiles = runs.filter(|run| run.color() == color).map(|run| i16::from(run.tiles)).sum();
            patches[count] = (patch | board.around(patch), tiles);
            (count, apart) = (count + 1, apart + self.clears(tiles));
        }
        let patches = &patches[..count];
        let with_pile_on = |cell: usize| {
            let joined = patches.iter().filter(|(reach, _)| reach >> cell & 1 == 1).map(|patch| patch.1);
            let (tiles, alone) =
                joined.fold((coming, 0), |(all, alone), n| (all + n, alone + self.clears(n)));
            apart - alone + self.clears(tiles)
        };
        // Any cell may be empty by then, and one out of all patches' reach does no better.
        let cells = if coming > 0 { patches.iter().fold(0, |all, patch| all | patch.0) } else { 0 };
        self.counts[color] + coming - members(cells).map(with_pile_on).max().unwrap_or(apart)
    }

    /// The most that this many tiles of a colour can score.
    #[inline]
    pub(super) fn clears(&self, tiles: i16) -> i16 {
        if tiles >= self.table.clear as i16 { tiles } else { 0 }
    }
}
