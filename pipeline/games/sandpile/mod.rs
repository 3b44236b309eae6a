//! Sandpile: tap grains onto a board until its avalanches leave the target.
//!
//! Par needs no search; [`par`] derives it.

mod board;
mod draw;
mod level;
mod par;
mod rules;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::board::Board;
use self::level::{Level, MAX_SIDE, SandpileRules};
use crate::game::kit::Symmetry;
use crate::game::{About, Game, Invalid, Metrics, Rng};

/// The boards that one seed tries before it gives up.
const ATTEMPTS: usize = 16;

pub(crate) struct Sandpile;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Params {
    rows: usize,
    cols: usize,
    holes: usize,
    /// The level's par.
    taps: usize,
}

impl Default for Params {
    fn default() -> Self {
        Self { rows: 5, cols: 5, holes: 0, taps: 4 }
    }
}

impl Game for Sandpile {
    type Params = Params;
    type Level = Level;
    type Rules = SandpileRules;

    fn about(&self) -> About {
        About::new("sandpile", "Tap grains onto a board until its avalanches leave the target")
            .without_bots()
            .starter(include_str!("starter.toml")).notation("`3,4` adds a grain in row 3 and column 4, counted from 0. The target is on the right, outlined where the board differs.")
            .template(
                "daily_typescript",
                "dailySandpile.ts",
                include_str!("../../../templates/sandpile/typescript.tera"),
            )
            .template(
                "daily_kotlin",
                "DailySandpile.kt",
                include_str!("../../../templates/sandpile/kotlin.tera"),
            )
            .metric(
                "topplings",
                "how many times a cell topples in the solution; with none, subtraction solves it",
            )
            .metric("toppled", "how many different cells topple in the solution")
    }

    // templates/sandpile/ makes the same draws in the same order. Change them together.
    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        (0..ATTEMPTS).find_map(|_| {
            let mut is_hole: Vec<bool> = (0..params.rows * params.cols).map(|at| at < params.holes).collect();
            rng.shuffle(&mut is_hole);
            let board = Board::new(params.rows, params.cols, |row, col| is_hole[row * params.cols + col]);
            // Whatever is reached by adding grains to a full board is recurrent.
            let mut start = board.counts(|_| 3 + rng.below(4) as i32);
            let mut taps = board.counts(|_| 0);
            for _ in 0..params.taps {
                taps[board.cells[rng.below(board.cells.len())]] += 1;
            }
            // Four taps beside an edge or a hole do what one on each neighbour does, so par is lower.
            // Checking that first saves settling the board, which is slow when there are far too many
            // taps.
            if board.cells.iter().any(|&cell| taps[cell] >= 4 && board.neighbours(cell).count() < 4) {
                return None;
            }
            board.settle(&mut start);
            let target = par::after(&board, &start, &taps);
            let is_par = par::total(&par::fewest_taps(&board, &start, &target)?) as usize == params.taps;
            is_par.then(|| Level { start: board.lines(&start), target: board.lines(&target) })
        })
    }

    fn rules(&self, level: &Level) -> Result<SandpileRules, Invalid> {
        SandpileRules::new(level)
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        Invalid::unless_within("rows", params.rows, 1..=MAX_SIDE)?;
        Invalid::unless_within("cols", params.cols, 1..=MAX_SIDE)?;
        let cells = params.rows * params.cols;
        Invalid::unless_within("holes", params.holes, 0..=cells - 1)?;
        // A shortest set taps no cell four times.
        Invalid::unless_within("taps", params.taps, 1..=3 * (cells - params.holes))
    }

    /// The smallest text among the level's eight rotations and reflections.
    fn identity(&self, level: &Level) -> Option<String> {
        let rules = SandpileRules::new(level).ok()?;
        let (rows, cols) = (rules.board.rows, rules.board.cols);
        let image = |symmetry: Symmetry, lines: &[String]| {
            symmetry.text(rows, cols, |row, col| char::from(lines[row].as_bytes()[col]))
        };
        Symmetry::all().map(|symmetry| image(symmetry, &level.start) + &image(symmetry, &level.target)).min()
    }

    fn measure(&self, rules: &SandpileRules, solution: &[usize], metrics: &mut Metrics) {
        let mut grains = rules.start.clone();
        solution.iter().for_each(|&cell| grains[cell] += 1);
        let topplings = rules.board.settle(&mut grains);
        metrics.set("topplings", topplings.iter().sum::<i32>());
        metrics.set("toppled", topplings.iter().filter(|&&times| times > 0).count() as u32);
    }
}
