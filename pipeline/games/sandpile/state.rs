//! What is fixed for one level. A state is only the count of grains on each cell.

use super::board::{Board, Counts};
use super::level::{Level, size};
use crate::game::Invalid;

pub(crate) struct SandpileRules {
    pub(super) board: Board,
    pub(super) start: Counts,
    pub(super) target: Counts,
}

impl SandpileRules {
    pub(super) fn new(level: &Level) -> Result<Self, Invalid> {
        let (rows, cols) = size("start", &level.start)?;
        let (target_rows, target_cols) = size("target", &level.target)?;
        if (target_rows, target_cols) != (rows, cols) {
            let cause = format!("`target` is {target_rows}×{target_cols}, but `start` is {rows}×{cols}");
            return Err(Invalid::at("target", cause));
        }
        let board = Board::new(rows, cols, |row, col| level.start[row].as_bytes()[col] == b'#');
        if board.cells.is_empty() {
            return Err(Invalid::at("start", "`start` has nothing but holes"));
        }
        let (mut start, mut target) = (board.counts(|_| 0), board.counts(|_| 0));
        for (row, (from, to)) in level.start.iter().zip(&level.target).enumerate() {
            for (col, signs) in from.bytes().zip(to.bytes()).enumerate() {
                match signs {
                    (b'#', b'#') => {}
                    (b'#', _) | (_, b'#') => {
                        let cause = format!("cell {row},{col} is a hole in only one of `start` and `target`");
                        return Err(Invalid::at("target", cause));
                    }
                    (from, to) => {
                        start[board.cell(row, col)] = i32::from(from - b'0');
                        target[board.cell(row, col)] = i32::from(to - b'0');
                    }
                }
            }
        }
        Ok(Self { board, start, target })
    }
}
