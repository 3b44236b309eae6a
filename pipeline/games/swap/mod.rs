//! Swap: match-3 on a board that never refills, where a swap need not make a match.

mod beam;
mod board;
mod draw;
mod generate;
mod level;
mod rules;
mod solve;
mod state;
#[cfg(test)]
mod tests;

use self::board::Move;
use self::generate::Params;
use self::level::Level;
use self::state::SwapRules;
use crate::game::kit::rename_colors;
use crate::game::{About, Game, Invalid, Metrics, Rng, Rules};

pub(crate) struct Swap;

impl Game for Swap {
    type Params = Params;
    type Level = Level;
    type Rules = SwapRules;

    fn about(&self) -> About {
        About::new(
            "swap",
            "Match-3 with no refill: reach a score in a few swaps, with two to spare for three stars",
        )
        .starter(include_str!("starter.toml")).notation("`3,4R` swaps the tile in row 3 and column 4, counted from 0, with the one to its right, and `3,4D` with the one below.").loss("no two tiles are left to swap")
        .metric("tiles", "tiles on the board at the start")
        .metric("target", "the score that wins")
        .metric("opening_matches", "first swaps that make a match")
        .metric("setups", "swaps of the solution that match nothing")
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        params.generate(rng)
    }

    fn rules(&self, level: &Level) -> Result<SwapRules, Invalid> {
        SwapRules::new(level)
    }

    /// A tile takes another's colour, or now and then the target moves by one.
    fn mutate(&self, level: &Level, _: &Params, rng: &mut Rng) -> Option<Level> {
        let mut rows: Vec<Vec<char>> = level.grid.iter().map(|row| row.chars().collect()).collect();
        let mut target = level.target;
        if rng.chance(0.1) {
            target = if rng.chance(0.5) { target.saturating_add(1) } else { target - 1 };
        } else {
            let mut tiles: Vec<_> = rows.iter_mut().flatten().filter(|tile| **tile != '.').collect();
            let [changed, other] = [(); 2].map(|()| rng.below(tiles.len().max(1)));
            *tiles[changed] = **tiles.get(other)?;
        }
        let new = Level { grid: rows.iter().map(String::from_iter).collect(), target, ..*level };
        ((&new.grid, target) != (&level.grid, level.target) && SwapRules::new(&new).is_ok()).then_some(new)
    }

    /// Ignores the colours' names and left-right mirroring.
    fn identity(&self, level: &Level) -> Option<String> {
        let mirrored: Vec<String> = level.grid.iter().map(|row| row.chars().rev().collect()).collect();
        let renamed = |grid: &[String]| rename_colors(&grid.join("/"));
        Some(format!("{} {}", renamed(&level.grid).min(renamed(&mirrored)), level.target))
    }

    fn measure(&self, rules: &SwapRules, solution: &[Move], metrics: &mut Metrics) {
        let mut state = rules.start();
        let tiles =
            (0..rules.rows).flat_map(|row| rules.row(&state, row)).filter(|&tile| tile != '.').count();
        metrics.set("tiles", tiles as u32);
        metrics.set("target", rules.target);
        metrics.set("opening_matches", rules.matches_on_offer(&state));
        let mut setups = 0;
        for &mv in solution {
            let next = rules.play(&state, mv);
            setups += u32::from(next.score == state.score);
            state = next;
        }
        metrics.set("setups", setups);
    }
}
