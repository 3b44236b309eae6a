//! Sliding tiles: the fifteen puzzle, at any size and with any goal.

mod by_hand;
mod deepen;
mod draw;
mod formats;
mod generate;
mod grid;
mod level;
mod pattern;
mod read;
mod rules;
mod solve;
mod state;
mod tables;
#[cfg(test)]
mod tests;

pub(super) use self::formats::FORMATS;
use self::generate::Params;
use self::grid::Cell;
use self::level::Level;
use self::state::SlidingRules;
use crate::game::{About, Game, Invalid, Metrics, Rng, Rules};

pub(crate) struct Sliding;

impl Game for Sliding {
    type Params = Params;
    type Level = Level;
    type Rules = SlidingRules;

    fn about(&self) -> About {
        About::new("sliding", "Slide numbered tiles through one gap into order, as in the fifteen puzzle")
            .starter(include_str!("starter.toml"))
            .notation("A move is the number of the tile that slides into the gap.")
            .metric("misplaced", "tiles that start away from home")
            .metric("manhattan", "the sum of the tiles' distances from home")
            .metric("detours", "slides of the solution that take a tile further from home")
    }

    fn check(&self, params: &Params) -> Result<(), Invalid> {
        params.check()
    }

    fn generate(&self, params: &Params, rng: &mut Rng) -> Option<Level> {
        params.generate(rng)
    }

    fn rules(&self, level: &Level) -> Result<SlidingRules, Invalid> {
        SlidingRules::new(level)
    }

    /// Ignores the numbers on the tiles; only each tile's goal cell counts.
    fn identity(&self, level: &Level) -> Option<String> {
        let rules = SlidingRules::new(level).ok()?;
        serde_json::to_string(&(rules.grid.cols, rules.grid.gap, &rules.start().tiles[..])).ok()
    }

    fn measure(&self, rules: &SlidingRules, solution: &[Cell], metrics: &mut Metrics) {
        let (grid, tiles) = (&rules.grid, rules.start().tiles);
        let misplaced =
            grid.cells().zip(tiles.iter()).filter(|&(cell, &tile)| tile != cell && tile != grid.gap);
        let manhattan = grid.manhattan(&tiles);
        metrics.set("misplaced", misplaced.count() as u32);
        metrics.set("manhattan", manhattan);
        // Each slide away from home costs another to come back.
        metrics.set("detours", (solution.len() as u32).saturating_sub(manhattan) / 2);
    }
}
