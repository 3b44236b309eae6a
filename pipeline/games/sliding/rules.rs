//! One level, checked and ready to play.

use std::ops::{Deref, DerefMut};

use super::grid::{Cell, Grid};
use super::{Level, MOST_CELLS, MOST_SIDE, draw, solve};
use crate::game::{Answer, Invalid, Key, LOST, Meter, Picture, Rules};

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
    gap: Cell,
    /// [`Grid::bound`], kept up to date slide by slide.
    pub(super) bound: u32,
}

#[derive(Clone)]
pub(crate) struct SlidingRules {
    pub(super) grid: Grid,
    /// The number painted on each tile, by its home.
    numbers: Vec<u32>,
    start: State,
    /// Slides can be undone, so either every state can be won or none can.
    solvable: bool,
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

/// Refuses a board of one row or column that is likelier to be a rectangle written out flat: one
/// that fills a square of 3×3 or more, or that fills any rectangle and cannot be won as it stands.
fn refuse_flattened(cells: usize, solvable: bool) -> Result<(), Invalid> {
    let Some(rows) = (2..=cells.isqrt()).rfind(|&rows| cells.is_multiple_of(rows)) else { return Ok(()) };
    let cols = cells / rows;
    if solvable && (rows != cols || rows == 2) {
        return Ok(());
    }
    let cause = format!(
        "`rows` has its {cells} numbers in a single line, where tiles cannot pass each other; \
         if the board is {rows}×{cols}, write {rows} lists of {cols} numbers"
    );
    Err(Invalid::at("rows", cause))
}

/// The rows and columns of a rectangle that holds each number from 0 up once.
fn check_board(key: &str, board: &[Vec<u32>]) -> Result<(usize, usize), Invalid> {
    let refuse = |cause: String| Err(Invalid::at(key, cause));
    let (rows, cols) = (board.len(), board.first().map_or(0, Vec::len));
    if cols == 0 {
        return refuse(format!("`{key}` needs at least one row, and a number in each"));
    }
    if let Some(row) = board.iter().position(|row| row.len() != cols) {
        return refuse(format!(
            "row {row} of `{key}` has {} numbers, but row 0 has {cols}",
            board[row].len()
        ));
    }
    if rows.max(cols) > MOST_SIDE || rows * cols > MOST_CELLS {
        return refuse(format!(
            "the board is {rows}×{cols}; it may have {MOST_CELLS} cells at most, and {MOST_SIDE} along a side"
        ));
    }
    let mut found = vec![false; rows * cols];
    for (cell, &number) in board.iter().flatten().enumerate() {
        let fault = match found.get_mut(number as usize).map(|found| std::mem::replace(found, true)) {
            Some(false) => continue,
            Some(true) => "for the second time",
            None => "which is too high",
        };
        let (row, col, last) = (cell / cols, cell % cols, rows * cols - 1);
        return refuse(format!(
            "cell {row},{col} of `{key}` holds {number}, {fault}; the board needs 1 to {last} once each, and 0 for the gap"
        ));
    }
    Ok((rows, cols))
}

impl Rules for SlidingRules {
    type State = State;
    /// The cell whose tile slides.
    type Move = Cell;

    fn start(&self) -> State {
        self.start.clone()
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Cell>) {
        moves.extend(self.grid.neighbours(state.gap));
    }

    #[inline]
    fn play(&self, state: &State, from: Cell) -> State {
        let bound = self.grid.bound_after(state.bound, &state.tiles, from, state.gap);
        let mut tiles = state.tiles.clone();
        tiles.swap(from.into(), state.gap.into());
        State { tiles, gap: from, bound }
    }

    fn won(&self, state: &State) -> bool {
        state.bound == 0
    }

    fn text(&self, state: &State, from: Cell) -> String {
        self.number(state, from).to_string()
    }

    #[inline]
    fn key(&self, state: &State, key: &mut Key) {
        let bits = if state.tiles.len() <= 16 { 4 } else { 8 };
        for tiles in state.tiles.chunks(64 / bits) {
            key.push(tiles.iter().fold(0, |word, &tile| word << bits | u64::from(tile)));
        }
    }

    fn lower_bound(&self, state: &State) -> Option<u32> {
        Some(if self.solvable { state.bound } else { LOST })
    }

    fn solve(&self, from: &State, within: Option<u32>, meter: &mut Meter) -> Option<Answer<Cell>> {
        Some(solve::solve(self, from, within.unwrap_or(u32::MAX), meter))
    }

    fn hint_key(&self, state: &State) -> Option<String> {
        Some(self.grid.cells().map(|cell| self.number(state, cell).to_string()).collect::<Vec<_>>().join(","))
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(draw::text(self, state))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(draw::picture(self, state))
    }

    fn clicks(&self, state: &State, from: Cell) -> Vec<String> {
        vec![self.text(state, from)]
    }
}
