//! The state and the move, and what is fixed for one level.

use std::ops::{Deref, DerefMut};

use super::grid::{Cell, Grid};
use super::level::{Level, check_board, refuse_flattened};
use crate::game::Invalid;

/// The tile on each cell. Boards up to 6×6 need no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tiles {
    Few([Cell; 36], u8),
    Many(Box<[Cell]>),
}

impl Tiles {
    fn new(tiles: &[Cell]) -> Self {
        let mut few = [0; 36];
        let Some(room) = few.get_mut(..tiles.len()) else { return Self::Many(tiles.into()) };
        room.copy_from_slice(tiles);
        Self::Few(few, tiles.len() as u8)
    }
}

impl Deref for Tiles {
    type Target = [Cell];

    #[inline]
    fn deref(&self) -> &[Cell] {
        match self {
            Self::Few(tiles, len) => &tiles[..usize::from(*len)],
            Self::Many(tiles) => tiles,
        }
    }
}

impl DerefMut for Tiles {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Cell] {
        match self {
            Self::Few(tiles, len) => &mut tiles[..usize::from(*len)],
            Self::Many(tiles) => tiles,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(super) tiles: Tiles,
    pub(super) gap: Cell,
    /// [`Grid::bound`], kept up to date slide by slide.
    pub(super) bound: u32,
}

#[derive(Clone)]
pub(crate) struct SlidingRules {
    pub(super) grid: Grid,
    /// The number painted on each tile, by its home.
    numbers: Vec<u32>,
    pub(super) start: State,
    /// Slides can be undone, so either every state can be won or none can.
    pub(super) solvable: bool,
}

impl SlidingRules {
    pub(super) fn new(level: &Level) -> Result<Self, Invalid> {
        let (rows, cols) = check_board("rows", &level.rows)?;
        let numbers = match &level.goal {
            Some(goal) if check_board("goal", goal)? == (rows, cols) => goal.concat(),
            Some(goal) => {
                let cause =
                    format!("`goal` is {}×{}, but `rows` is {rows}×{cols}", goal.len(), goal[0].len());
                return Err(Invalid::at("goal", cause));
            }
            None => (1..(rows * cols) as u32).chain([0]).collect(),
        };
        let mut homes = vec![0; numbers.len()];
        numbers.iter().enumerate().for_each(|(home, &number)| homes[number as usize] = home as Cell);
        let tiles: Vec<Cell> = level.rows.iter().flatten().map(|&number| homes[number as usize]).collect();
        let grid = Grid::new(rows, cols, homes[0]);
        let start =
            State { tiles: Tiles::new(&tiles), gap: Grid::find(&tiles, grid.gap), bound: grid.bound(&tiles) };
        let solvable = grid.obstacle(&tiles).is_none();
        if rows == 1 || cols == 1 {
            refuse_flattened(rows * cols, solvable)?;
        }
        Ok(Self { solvable, grid, numbers, start })
    }

    /// Whether the goal has the tiles in order and the gap last, as it does by default.
    pub(super) fn has_usual_goal(&self) -> bool {
        self.numbers.split_last().is_some_and(|(&last, tiles)| last == 0 && tiles.is_sorted())
    }

    /// The number on a cell, with 0 for the gap.
    pub(super) fn number(&self, state: &State, cell: Cell) -> u32 {
        self.numbers[usize::from(state.tiles[usize::from(cell)])]
    }
}
