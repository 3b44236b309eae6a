//! GENERATE: a level is a pure function of its parameters and a seed.

use serde_json::Value;

use super::analyze::Lab;
use super::candidate::Candidate;
use crate::curve::{Curve, Rung, Stage};
use crate::driver::{AnyGame, Fault, Stop, bare_text, guard};
use crate::game::seed_for;
use crate::input;

/// The seed of a rung's candidate. It comes from the stage's name and the rung's place in the
/// stage, so editing one stage never changes another.
pub(crate) fn seed(curve: &Curve, stage: &Stage, rung: &Rung, index: u32) -> u32 {
    match rung.first {
        0 => seed_for(curve.seed, &stage.name, index),
        first => seed_for(curve.seed, &format!("{}\0{first}", stage.name), index),
    }
}

/// The level of a seed, solved.
pub(crate) fn sample(lab: &Lab, params: &Value, seed: u32) -> Result<Candidate, Stop> {
    match guard(|| lab.game.generate(params, seed))? {
        Some(level) => Ok(lab.solve(&level, false)?.0),
        None => Ok(Candidate { changed: true, ..Candidate::default() }),
    }
}

/// A text that two levels share exactly when they are duplicates.
pub(crate) fn identity(game: &dyn AnyGame, level: &Value) -> Result<String, Fault> {
    Ok(input::digest(guard(|| game.identity(level))?.unwrap_or_else(|| bare_text(level))))
}
