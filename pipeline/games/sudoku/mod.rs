//! Sudoku: fill the grid so that each row, column and box holds each digit once.

mod bands;
mod draw;
mod effort;
mod generate;
mod grid;
mod identity;
mod ladder;
mod lanes;
mod read;
mod rules;
mod solver;
mod techniques;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::generate::Params;
use self::rules::{Move, Puzzle};
use crate::game::{About, Game, Invalid, Metrics, Rng, Rules, Source};

pub(crate) struct Sudoku;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Level {
    /// 81 cells in reading order; `.` or `0` is empty.
    grid: String,
}

impl Game for Sudoku {
    type Params = Params;
    type Level = Level;
    type Rules = Puzzle;

    fn about(&self) -> About {
        let about =
            About::new("sudoku", "Fill the grid so that each row, column and box holds each digit once")
                .without_bots()
                .starter(include_str!("starter.toml"));
        effort::METRICS.iter().fold(about, |about, (name, meaning)| about.metric(name, meaning))
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        generate::generate(params, rng).map(|givens| Level { grid: grid::line_of(&givens) })
    }

    fn rules(&self, level: &Level) -> Result<Puzzle, Invalid> {
        Ok(Puzzle::new(&read::givens(&level.grid)?))
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    fn read(&self, source: &Source) -> Option<Result<Vec<(usize, Level)>, Invalid>> {
        read::read(source.text()?)
    }

    fn identity(&self, level: &Level) -> Option<String> {
        Some(identity::identity(&read::givens(&level.grid).ok()?))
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
    let places = solver::unmarked(&read::givens(grid).expect("the benchmark's grids are valid"));
    let meter = &mut crate::game::Meter::new(crate::game::Limits::default());
    let found = solver::Search { places: &places, both: true, meter }.solutions();
    found.first.is_some() && found.second.is_none()
}
