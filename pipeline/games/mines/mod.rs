//! Minesweeper boards that deduction clears from their first click.

mod board;
mod draw;
mod formats;
mod generate;
mod layouts;
mod level;
mod local;
mod logic;
mod read;
mod rules;
mod solve;
#[cfg(test)]
mod tests;

use self::board::{Board, Cell, Click};
pub(super) use self::formats::FORMATS;
use self::generate::Params;
use self::level::Level;
use crate::game::kit::Symmetry;
use crate::game::{About, Game, Invalid, Metrics, Rejection, Rng, Rules};

/// The game.
pub(crate) struct Mines;

impl Game for Mines {
    type Params = Params;
    type Level = Level;
    type Rules = Board;

    fn about(&self) -> About {
        About::new("mines", "Open every cell that is not a mine, by deduction from the first click")
            .starter(include_str!("starter.toml"))
            .notation("`3,4` opens the cell in row 3 and column 4, counted from 0, and `3,4F` flags it.")
            .loss("that cell is a mine")
            .with_covered_cells()
            .written_solved()
            .without_bots()
            .tolerate(Rejection::Ambiguous)
            .metric("cells", "width times height")
            .metric("density", "the share of cells that are mines")
            .metric("opening", "the share of safe cells that the first click opens")
            .metric("clicks", "the fewest clicks that clear the board, the first included")
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        let (field, first) = generate::generate(params, rng)?;
        Some(Level { rows: field.rows(), first: field.size.place(first) })
    }

    fn rules(&self, level: &Level) -> Result<Board, Invalid> {
        level.board()
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    /// The mines and what the first click opens, the same however the board is turned or mirrored.
    fn identity(&self, level: &Level) -> Option<String> {
        let board = level.board().ok()?;
        let (size, start) = (board.field.size, board.start());
        let letter = |cell: Cell| match (start.spots[cell].is_covered(), board.field.mined(cell)) {
            (true, true) => '*',
            (true, false) => '.',
            (false, true) => '!',
            (false, false) => 'o',
        };
        let letter_at = |row, column| letter(size.cell(row, column));
        Symmetry::all().map(|symmetry| symmetry.text(size.height, size.width, letter_at)).min()
    }

    fn measure(&self, board: &Board, _: &[Click], metrics: &mut Metrics) {
        let (cells, mines, start) = (board.field.size.area() as f64, board.field.mines as f64, board.start());
        metrics.set("cells", cells);
        metrics.set("density", mines / cells);
        metrics.set("opening", 1.0 - start.safe_left as f64 / (cells - mines));
        metrics.set("clicks", 1.0 + board.clicks_to_clear(&start).len() as f64);
    }
}
