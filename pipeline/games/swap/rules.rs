//! One level, checked and ready to play.

use super::beam::Beam;
use super::board::{AnyBoard, Board, Cells, Frame, Move};
use super::solve::{GENERATOR_WIDTH, solve};
use super::{Level, MOST_CELLS, MOST_SIDE, draw};
use crate::game::{Answer, Invalid, Key, LOST, Limits, Meter, Picture, Rules};

/// The swaps that a win must leave unused to earn three stars.
pub(super) const SPARE_SWAPS: u32 = 2;

/// The narrowest planes that hold a level, since each size down is markedly faster.
enum AnyFrame {
    Small(Frame<u64, 3>),
    Medium(Frame<u128, 3>),
    Large(Frame<u128, 5>),
}

/// Evaluates `$body` with the level's frame, and the state's board in the form that fits it.
macro_rules! with_board {
    ($rules:expr, $state:expr, |$frame:pat_param, $board:ident| $body:expr) => {
        match &$rules.frame {
            AnyFrame::Small($frame) => {
                let $board = &Board::<u64, 3>::narrow(&$state.board);
                $body
            }
            AnyFrame::Medium($frame) => {
                let $board = &Board::<u128, 3>::narrow(&$state.board);
                $body
            }
            AnyFrame::Large($frame) => {
                let $board = &$state.board;
                $body
            }
        }
    };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    board: AnyBoard,
    pub(super) score: u32,
}

pub(crate) struct SwapRules {
    pub(super) rows: u32,
    pub(super) cols: u32,
    pub(super) target: u32,
    /// The letter of each colour number, starting with `.` for none.
    letters: Vec<char>,
    /// Every swap that the grid has room for, in canonical order.
    swaps: Vec<Move>,
    frame: AnyFrame,
    start: AnyBoard,
}

impl SwapRules {
    pub(super) fn new(level: &Level) -> Result<Self, Invalid> {
        Invalid::unless_within("target", level.target, 1..=u32::MAX)?;
        Invalid::unless_within("budget", level.budget, 1..=u32::MAX)?;
        let (rows, cols) = check_grid(&level.grid).map_err(|cause| Invalid::at("grid", cause))?;
        let (mut letters, mut start, mut swaps) = (vec!['.'], AnyBoard::EMPTY, Vec::new());
        for (row, text) in (0..).zip(&level.grid) {
            for (col, letter) in (0..).zip(text.chars()) {
                let color = letters.iter().position(|&known| known == letter).unwrap_or_else(|| {
                    letters.push(letter);
                    letters.len() - 1
                });
                let cell = cell_at(rows, row, col);
                start.put(cell, color as u8);
                let ways = [(false, col + 1 < cols), (true, row + 1 < rows)];
                swaps.extend(
                    ways.iter().filter(|way| way.1).map(|way| Move { cell: cell as u8, down: way.0 }),
                );
            }
        }
        let colors = letters.len() as u8 - 1;
        let frame = if Frame::<u64, 3>::holds(rows * cols, colors) {
            AnyFrame::Small(Frame::new(rows, cols, colors))
        } else if Frame::<u128, 3>::holds(rows * cols, colors) {
            AnyFrame::Medium(Frame::new(rows, cols, colors))
        } else {
            AnyFrame::Large(Frame::new(rows, cols, colors))
        };
        let rules = Self { rows, cols, target: level.target, letters, swaps, frame, start };
        let matched = with_board!(rules, rules.start(), |frame, board| frame.matched(board).widen());
        if matched != 0 {
            let (row, col) = rules.place(matched.trailing_zeros());
            let cause =
                format!("the grid starts with a match: the tile at {row},{col} is in a line of three");
            return Err(Invalid::at("grid", cause));
        }
        Ok(rules)
    }

    /// The best score that the generator's beam finds in this many swaps.
    pub(super) fn best_score(&self, swaps: u32) -> Option<u32> {
        let beam = Beam { width: GENERATOR_WIDTH, swaps, enough: u32::MAX, allowance: u64::MAX, held: 0 };
        let meter = &mut Meter::new(Limits::default());
        with_board!(self, self.start(), |frame, board| beam.run(frame, board, meter))
            .ok()
            .map(|best| best.score)
    }

    /// How many swaps would make a match.
    pub(super) fn matches_on_offer(&self, state: &State) -> u32 {
        with_board!(self, state, |frame, board| frame.matching(board).len())
    }

    /// The letters of a row, with `.` for an empty cell.
    pub(super) fn row(&self, state: &State, row: u32) -> impl Iterator<Item = char> {
        (0..self.cols)
            .map(move |col| self.letters[usize::from(state.board.color_at(cell_at(self.rows, row, col)))])
    }

    /// A cell's row and column.
    fn place(&self, cell: u32) -> (u32, u32) {
        (self.rows - 1 - cell % self.rows, cell / self.rows)
    }
}

fn cell_at(rows: u32, row: u32, col: u32) -> u32 {
    col * rows + (rows - 1 - row)
}

/// The rows and columns of a grid whose tiles are letters and have all landed.
fn check_grid(grid: &[String]) -> Result<(u32, u32), String> {
    let (rows, cols) = (grid.len(), grid.first().map_or(0, |row| row.chars().count()));
    if cols == 0 {
        return Err("`grid` needs at least one row, and a cell in each".to_owned());
    }
    if rows.max(cols) > MOST_SIDE as usize || rows * cols > MOST_CELLS as usize {
        return Err(format!(
            "the grid is {rows}×{cols}; it may have {MOST_CELLS} cells at most, and {MOST_SIDE} along a side"
        ));
    }
    for (row, text) in grid.iter().enumerate() {
        if let Some((col, odd)) = text.chars().enumerate().find(|(_, tile)| !matches!(tile, 'a'..='z' | '.'))
        {
            return Err(format!(
                "cell {row},{col} holds {odd:?}; a tile is a letter from a to z, and `.` is empty"
            ));
        }
        if text.len() != cols {
            return Err(format!("row {row} has {} cells, but row 0 has {cols}", text.len()));
        }
        let floats = |&col: &usize| text.as_bytes()[col] == b'.' && grid[row - 1].as_bytes()[col] != b'.';
        if row > 0
            && let Some(col) = (0..cols).find(floats)
        {
            return Err(format!("the tile at {},{col} is above an empty cell", row - 1));
        }
    }
    Ok((rows as u32, cols as u32))
}

impl Rules for SwapRules {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State { board: self.start, score: 0 }
    }

    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        with_board!(self, state, |frame, board| {
            let legal = frame.legal(board);
            moves.extend(self.swaps.iter().filter(|&&mv| legal.contains(mv)));
        });
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        with_board!(self, state, |frame, board| {
            let (next, cascade) = frame.play(board, mv);
            State { board: next.widen(), score: state.score + cascade.score }
        })
    }

    fn won(&self, state: &State) -> bool {
        state.score >= self.target
    }

    fn text(&self, _: &State, mv: Move) -> String {
        let (row, col) = self.place(mv.cell.into());
        format!("{row},{col}{}", if mv.down { 'D' } else { 'R' })
    }

    fn key(&self, state: &State, key: &mut Key) {
        with_board!(self, state, |_, board| key.extend(board.words(&mut [0; 10])));
    }

    fn lower_bound(&self, state: &State) -> Option<u32> {
        let need = self.target.saturating_sub(state.score);
        Some(with_board!(self, state, |frame, board| match need {
            0 => 0,
            _ if frame.worth(board) < need => LOST,
            _ if frame.matching(board).any(|mv| frame.play(board, mv).1.score >= need) => 1,
            _ => 2,
        }))
    }

    fn progress(&self, state: &State) -> Option<i64> {
        Some(state.score.into())
    }

    fn solve(&self, from: &State, within: Option<u32>, meter: &mut Meter) -> Option<Answer<Move>> {
        if self.won(from) {
            return Some(Answer::shortest(Vec::new()));
        }
        let (need, within) = (self.target - from.score, within.unwrap_or(u32::MAX));
        Some(with_board!(self, from, |frame, board| solve(frame, board, need, within, meter)))
    }

    /// A player takes the biggest match in sight, and failing that sets one up.
    fn appeal(&self, state: &State, _: Move, next: &State) -> Option<i64> {
        let sets_up = || with_board!(self, next, |frame, board| !frame.matching(board).is_empty());
        Some(if next.score > state.score { (next.score - state.score).into() } else { sets_up().into() })
    }

    fn in_corner(&self, _: &State, mv: Move, corner: usize) -> Option<bool> {
        let (row, col) = self.place(mv.cell.into());
        // In half cells, from the corner to the middle of the swap.
        let (y, x) = (2 * row + u32::from(mv.down), 2 * col + u32::from(!mv.down));
        let (height, width) = (2 * (self.rows - 1), 2 * (self.cols - 1));
        let y = if corner & 2 == 0 { y } else { height - y };
        let x = if corner & 1 == 0 { x } else { width - x };
        Some(2 * (y + x) <= height + width)
    }

    fn cascade(&self, state: &State, mv: Move) -> Option<u32> {
        Some(with_board!(self, state, |frame, board| frame.play(board, mv).1.waves))
    }

    fn rating(&self, _: &State, moves_left: u32) -> Option<u32> {
        Some(1 + moves_left.min(SPARE_SWAPS))
    }

    fn best_rating(&self) -> Option<u32> {
        Some(1 + SPARE_SWAPS)
    }

    fn hint_key(&self, state: &State) -> Option<String> {
        let rows: Vec<String> = (0..self.rows).map(|row| self.row(state, row).collect()).collect();
        Some(rows.join("/"))
    }

    fn draw(&self, state: &State) -> Option<String> {
        Some(draw::text(self, state))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        Some(draw::picture(self, state))
    }

    fn clicks(&self, _: &State, mv: Move) -> Vec<String> {
        let (row, col) = self.place(mv.cell.into());
        vec![draw::tag(row, col), draw::tag(row + u32::from(mv.down), col + u32::from(!mv.down))]
    }
}
