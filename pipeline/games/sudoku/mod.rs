//! Sudoku: fill the grid so that each row, column and box holds each digit once.

mod bands;
mod chains;
mod draw;
mod effort;
mod formats;
mod generate;
mod grid;
mod identity;
mod lanes;
mod level;
mod logic;
mod master;
mod read;
mod rules;
mod sheet;
mod sizes;
mod solver;
mod techniques;
#[cfg(test)]
mod tests;

use self::generate::Params;
use self::level::Level;
use self::rules::{Move, Puzzle};
use crate::game::{About, Game, Invalid, Metrics, Rng, Rules};
use crate::puzzle::{GameKind, Native, OtherLevels};

pub(crate) struct Sudoku;

pub(super) fn native() -> Native<Sudoku> {
    let mut native = Native::deduced(Sudoku, GameKind::BuiltIn).with_formats(&formats::FORMATS);
    native.other_levels = Some(OtherLevels { board: sizes::board, techniques: sizes::TECHNIQUES });
    native
}

impl Game for Sudoku {
    type Params = Params;
    type Level = Level;
    type Rules = Puzzle;

    fn about(&self) -> About {
        let about =
            About::new("sudoku", "Fill the grid so that each row, column and box holds each digit once")
                .without_bots()
                .with_parts()
                .starter(include_str!("starter.toml"))
                .notation(
                    "`r3c4=5` writes a 5 in row 3 and column 4, and `r3c4-5` strikes that pencil mark.",
                );
        effort::METRICS.iter().fold(about, |about, (name, meaning)| about.metric(name, meaning))
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        generate::generate(params, rng).map(|givens| Level { grid: grid::line_of(&givens) })
    }

    fn rules(&self, level: &Level) -> Result<Puzzle, Invalid> {
        Ok(Puzzle::new(&level::givens(&level.grid)?))
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    /// Its givens.
    fn parts(&self, level: &Level) -> Option<Vec<Level>> {
        let without =
            |(cell, _)| Level { grid: format!("{}.{}", &level.grid[..cell], &level.grid[cell + 1..]) };
        Some(level.grid.match_indices(|sign| !matches!(sign, '.' | '0')).map(without).collect())
    }

    fn identity(&self, level: &Level) -> Option<String> {
        Some(identity::identity(&level::givens(&level.grid).ok()?))
    }

    fn measure(&self, puzzle: &Puzzle, solution: &[Move], metrics: &mut Metrics) {
        let end = solution.iter().fold(puzzle.start, |grid, &mv| puzzle.play(&grid, mv));
        if puzzle.won(&end) {
            effort::measure(&puzzle.start, &end.places, metrics);
        }
    }
}

/// Whether a valid `grid` has exactly one solution.
#[cfg(feature = "unstable-bench")]
pub fn is_unique(grid: &str) -> bool {
    let places = solver::unmarked(&level::givens(grid).expect("the benchmark's grids are valid"));
    let found = solver::search(&places, true);
    found.first.is_some() && found.second.is_none()
}
