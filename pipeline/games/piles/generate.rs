//! Random levels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::board::{Board, MOST_CELLS, MOST_SIDE};
use super::level::{Level, MOST_CLEAR, MOST_TILES};
use crate::game::kit::members;
use crate::game::{Invalid, Rng};

/// How often a board or a start pile is drawn again before the seed is given up.
const ATTEMPTS: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Params {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) blocked: usize,
    pub(super) start_piles: usize,
    pub(super) colors: usize,
    /// Runs in a pile.
    pub(super) min_runs: usize,
    pub(super) max_runs: usize,
    /// Tiles in a run.
    pub(super) min_length: usize,
    pub(super) max_length: usize,
    pub(super) hand: usize,
    pub(super) clear: u32,
    pub(super) target: u32,
    pub(super) budget: u32,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            rows: 3,
            cols: 3,
            blocked: 0,
            start_piles: 1,
            colors: 4,
            min_runs: 1,
            max_runs: 3,
            min_length: 2,
            max_length: 4,
            hand: 3,
            clear: 10,
            target: 40,
            budget: 12,
        }
    }
}

impl Params {
    /// The piles in the feed: some more than the budget, so that its last hand is a whole one.
    fn feed(&self) -> usize {
        (self.budget as usize + 4).next_multiple_of(self.hand)
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("rows", self.rows, 1..=MOST_SIDE)?;
        Invalid::unless_within("cols", self.cols, if self.rows == 1 { 2 } else { 1 }..=MOST_SIDE)?;
        let cells = self.rows * self.cols;
        if cells.saturating_sub(self.blocked) > MOST_CELLS {
            let cause = format!("`rows` × `cols` − `blocked` must be at most {MOST_CELLS} open cells");
            return Err(Invalid::at("rows", cause));
        }
        Invalid::unless_within("blocked", self.blocked, 0..=cells - 2)?;
        Invalid::unless_within("start_piles", self.start_piles, 0..=cells - self.blocked - 1)?;
        Invalid::unless_within("hand", self.hand, 1..=3)?;
        Invalid::unless_within("clear", self.clear, 2..=MOST_CLEAR)?;
        Invalid::unless_within("max_runs", self.max_runs, 1..=20)?;
        Invalid::unless_within("min_runs", self.min_runs, 1..=self.max_runs)?;
        Invalid::unless_within("colors", self.colors, self.max_runs.min(2)..=26)?;
        Invalid::unless_within("max_length", self.max_length, 1..=self.clear as usize - 1)?;
        Invalid::unless_within("min_length", self.min_length, 1..=self.max_length)?;
        Invalid::unless_within("budget", self.budget, 1..=1000)?;
        let runs = (self.feed() + self.start_piles) * self.max_runs;
        if runs * self.max_length > MOST_TILES || runs * self.clear as usize > 65_000 {
            return Err(Invalid::at("budget", "the feed could get too big: lower `budget` or `max_runs`"));
        }
        let tiles = (self.budget as usize + self.start_piles) * self.max_runs * self.max_length;
        if !(1..=tiles).contains(&(self.target as usize)) {
            let cause =
                format!("`target` must be from 1 to {tiles}, the most tiles that `budget` moves bring");
            return Err(Invalid::at("target", cause));
        }
        Ok(())
    }

    pub(super) fn generate(&self, rng: &mut Rng) -> Option<Level> {
        let board = (0..ATTEMPTS).find_map(|_| self.connected_board(rng))?;
        let mut cells: Vec<_> = (0..board.places.len()).collect();
        rng.shuffle(&mut cells);
        let (mut tops, mut piles) = ([None; MOST_CELLS], BTreeMap::new());
        for &cell in &cells[..self.start_piles] {
            let apart =
                |pile: &String| members(board.neighbors[cell]).all(|at| tops[at] != pile.chars().last());
            let pile = (0..ATTEMPTS).map(|_| self.pile(rng)).find(apart)?;
            tops[cell] = pile.chars().last();
            piles.insert(board.name(cell), pile);
        }
        let row = |row| (0..self.cols).map(|column| board.cell((row, column)).map_or('#', |_| '.')).collect();
        Some(Level {
            board: (0..self.rows).map(row).collect(),
            piles,
            feed: (0..self.feed()).map(|_| self.pile(rng)).collect(),
            hand: self.hand,
            clear: self.clear,
            target: self.target,
            budget: Some(self.budget),
        })
    }

    fn connected_board(&self, rng: &mut Rng) -> Option<Board> {
        let mut places: Vec<_> =
            (0..self.rows * self.cols).map(|at| (at / self.cols, at % self.cols)).collect();
        rng.shuffle(&mut places);
        let mut open = places.split_off(self.blocked);
        open.sort_unstable();
        Some(Board::new(self.rows, self.cols, open)).filter(|board| board.patches(board.all).count() == 1)
    }

    fn pile(&self, rng: &mut Rng) -> String {
        let (mut tiles, mut below) = (String::new(), None);
        for _ in 0..self.min_runs + rng.below(self.max_runs - self.min_runs + 1) {
            let length = self.min_length + rng.below(self.max_length - self.min_length + 1);
            let color = match below {
                None => rng.below(self.colors),
                Some(below) => (below + 1 + rng.below(self.colors - 1)) % self.colors,
            };
            tiles.extend(std::iter::repeat_n(char::from(b'a' + color as u8), length));
            below = Some(color);
        }
        tiles
    }
}
