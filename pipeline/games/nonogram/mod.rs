//! Nonograms: the run lengths of every row and column spell out a picture.

mod draw;
mod formats;
mod generate;
mod grid;
mod image;
mod level;
mod line;
mod logic;
mod non;
mod pictures;
mod puzzle;
mod repair;
mod rules;
mod search;
mod techniques;
#[cfg(test)]
mod tests;
mod webpbn;

pub(super) use self::formats::FORMATS;
use self::generate::Params;
use self::grid::Clues;
use self::level::Level;
use self::puzzle::{Mark, Puzzle};
use crate::game::{About, Game, Invalid, Metrics, Rng};

/// The game.
pub(crate) struct Nonogram;

impl Game for Nonogram {
    type Params = Params;
    type Level = Level;
    type Rules = Puzzle;

    fn about(&self) -> About {
        About::new("nonogram", "Fill cells so that each row and column shows its runs, and a picture appears")
            .starter(include_str!("starter.toml"))
            .notation(
                "`3,4` fills the cell in row 3 and column 4, counted from 0, and `3,4x` crosses it out.",
            )
            .written_solved()
            .without_bots()
            .metric("cells", "width times height")
            .metric("filled", "the share of cells that are filled")
            .metric("runs", "the mean number of runs in a line")
            .metric("empty_lines", "rows and columns with no run")
            .metric("first_pass", "the share of cells that some line gives away on an empty grid")
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        generate::generate(params, rng).map(|picture| Level::of(&picture))
    }

    fn rules(&self, level: &Level) -> Result<Puzzle, Invalid> {
        level.puzzle()
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    /// The clues, the same however the picture is turned or mirrored.
    fn identity(&self, level: &Level) -> Option<String> {
        let clues = level.clues().ok()?;
        let (rows, columns) = clues.lines.split_at(clues.size.height);
        let (mut rows, mut columns) = (rows.to_vec(), columns.to_vec());
        let mut least = (rows.clone(), columns.clone());
        // Mirroring and transposing by turns goes through all eight symmetries.
        for turn in 0..7 {
            if turn % 2 == 0 {
                columns.reverse();
                rows.iter_mut().for_each(|runs| runs.reverse());
            } else {
                std::mem::swap(&mut rows, &mut columns);
            }
            if (&rows, &columns) < (&least.0, &least.1) {
                least = (rows.clone(), columns.clone());
            }
        }
        serde_json::to_string(&least).ok()
    }

    fn measure(&self, puzzle: &Puzzle, _: &[Mark], metrics: &mut Metrics) {
        let Clues { size, lines } = &puzzle.clues;
        let cells = (size.width * size.height) as f64;
        let given: Vec<_> = (lines.iter().enumerate())
            .map(|(line, runs)| line::settle(runs, size.length(line), line::Marks::default(), |_, _| {}))
            .map(|marks| marks.unwrap_or_default().decided())
            .collect();
        let is_given = |&(row, column): &grid::Cell| {
            (given[row] >> column | given[size.height + column] >> row) & 1 == 1
        };
        metrics.set("cells", cells);
        metrics.set("filled", puzzle.total as f64 / cells);
        metrics.set("runs", lines.iter().map(Vec::len).sum::<usize>() as f64 / lines.len() as f64);
        metrics.set("empty_lines", lines.iter().filter(|runs| runs.is_empty()).count() as f64);
        metrics.set("first_pass", size.cells().filter(is_given).count() as f64 / cells);
    }
}

/// The picture that line reasoning makes of valid clues, as `#` and `.` in reading order.
#[cfg(feature = "unstable-bench")]
pub fn line_solved(rows: &[Vec<u32>], columns: &[Vec<u32>]) -> Option<String> {
    let size = grid::Size { width: columns.len(), height: rows.len() };
    let mut grid = grid::Grid::new(size);
    grid.deduce_all(&Clues { size, lines: [rows, columns].concat() }, &mut 0).ok()?;
    size.cells().map(|cell| Some(if grid.get(cell)? { '#' } else { '.' })).collect()
}
