//! A level as it is written, and its checks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::board::{Board, MOST_CELLS, MOST_SIDE};
use super::pile::{NO_PILE, Pile, Shapes, Tiles};
use super::state::PilesRules;
use crate::game::Invalid;
use crate::game::kit::members;

pub(super) const MOST_CLEAR: u32 = 100;
/// Tile counts are 16-bit, so that the counts of all colours can be added with SIMD.
pub(super) const MOST_TILES: usize = 30_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Level {
    pub(super) board: Vec<String>,
    /// The piles at the start, by `row,col`.
    #[serde(default)]
    pub(super) piles: BTreeMap<String, String>,
    pub(super) feed: Vec<String>,
    pub(super) hand: usize,
    pub(super) clear: u32,
    pub(super) target: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) budget: Option<u32>,
}

impl Level {
    /// Checks the level and lays it out.
    pub(super) fn rules(&self) -> Result<PilesRules, Invalid> {
        Invalid::unless_within("hand", self.hand, 1..=3)?;
        Invalid::unless_within("clear", self.clear, 2..=MOST_CLEAR)?;
        for (key, value) in [("target", self.target), ("budget", self.budget.unwrap_or(1))] {
            if value == 0 {
                return Err(Invalid::at(key, format!("`{key}` must be at least 1")));
            }
        }
        let tiles: usize = self.feed.iter().chain(self.piles.values()).map(String::len).sum();
        if tiles > MOST_TILES {
            return Err(Invalid::at("feed", format!("a level has at most {MOST_TILES} tiles, not {tiles}")));
        }
        let (board, mut shapes) = (self.read_board()?, Shapes::new(self.clear as u8));
        let first = self.read_piles(&board, &mut shapes)?;
        let feed = self.feed.iter().enumerate().map(|(place, tiles)| {
            let refuse = |cause| Invalid::at("feed", format!("pile {place} of the feed {cause}"));
            self.read_pile(tiles, &mut shapes).map_err(refuse)
        });
        let feed: Vec<_> = feed.collect::<Result<_, _>>()?;
        let tallies = feed.iter().map(|&pile| Tiles::of(&shapes, pile)).collect();
        let Self { hand, clear, target, .. } = *self;
        Ok(PilesRules { board, shapes, first, feed, tallies, hand, clear, target })
    }

    fn read_board(&self) -> Result<Board, Invalid> {
        let refuse = |cause: String| Err(Invalid::at("board", cause));
        let (rows, columns) = (self.board.len(), self.board.first().map_or(0, String::len));
        let mut places = Vec::new();
        for (row, cells) in self.board.iter().enumerate() {
            if let Some(odd) = cells.chars().find(|&cell| cell != '.' && cell != '#') {
                return refuse(format!("row {row} has {odd:?}; a cell is `.` (open) or `#` (blocked)"));
            }
            if cells.len() != columns {
                return refuse(format!("row {row} has {} cells, but row 0 has {columns}", cells.len()));
            }
            places.extend(cells.match_indices('.').map(|(column, _)| (row, column)));
        }
        if rows.max(columns) > MOST_SIDE {
            return refuse(format!("a board is at most {MOST_SIDE} by {MOST_SIDE}, not {rows} by {columns}"));
        }
        if !(1..=MOST_CELLS).contains(&places.len()) {
            return refuse(format!("a board has 1 to {MOST_CELLS} open cells, not {}", places.len()));
        }
        Ok(Board::new(rows, columns, places))
    }

    fn read_piles(&self, board: &Board, shapes: &mut Shapes) -> Result<[Pile; MOST_CELLS], Invalid> {
        let mut cells = [NO_PILE; MOST_CELLS];
        for (name, tiles) in &self.piles {
            let refuse = |cause: &str| Invalid::at("piles", format!("the pile at {name:?} {cause}"));
            let number = |text: &str| text.trim().parse().ok();
            let place = name.split_once(',').and_then(|(row, column)| number(row).zip(number(column)));
            let place = place.ok_or_else(|| refuse("needs a cell written as `row,col`"))?;
            let cell = board.cell(place).ok_or_else(|| refuse("is not on an open cell"))?;
            if cells[cell] != NO_PILE {
                return Err(refuse("shares its cell with another"));
            }
            cells[cell] = self.read_pile(tiles, shapes).map_err(|cause| refuse(&cause))?;
            let color = |cell: usize| shapes.top(cells[cell]).color;
            if let Some(other) = members(board.neighbors[cell]).find(|&other| color(other) == color(cell)) {
                return Err(refuse(&format!("has the top colour of its neighbour at {}", board.name(other))));
            }
        }
        Ok(cells)
    }

    /// An error is the rest of a sentence about the pile.
    fn read_pile(&self, tiles: &str, shapes: &mut Shapes) -> Result<Pile, String> {
        if let Some(odd) = tiles.chars().find(|tile| !tile.is_ascii_lowercase()) {
            return Err(format!("has {odd:?}; a tile is a letter from a to z"));
        }
        match tiles.as_bytes().chunk_by(|a, b| a == b).map(<[u8]>::len).max() {
            None => Err("is empty".to_owned()),
            Some(run) if run >= self.clear as usize => {
                Err(format!("has a run of {run} tiles, and {} would have cleared", self.clear))
            }
            Some(_) => shapes
                .add(tiles)
                .ok_or_else(|| format!("is one too many: a level has at most {} runs", 65_000 / self.clear)),
        }
    }
}
