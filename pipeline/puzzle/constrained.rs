//! Games of cells and rules. Wherever the game's code runs, its levels are solved by this program's.

use std::sync::Arc;

use serde_json::Value;

use super::any_game::{AnyGame, Puzzle, Refusal, StackOrder};
use super::deduced::{Deduced, grades};
use super::measure::OwnMetrics;
use super::verdict::Reach;
use super::written::as_written;
use crate::constraints::{Blank, Board, Spec, TECHNIQUES, measure_effort};
use crate::game::{About, ConstraintGame, Game, Invalid, Rng, Source, Technique};
use crate::search::{Fault, Shared};

/// What applies to such a game.
pub(crate) fn with_constraints(about: About) -> About {
    let about = about.notation("`a=1` puts a 1 in the cell a, and `a!=1` strikes that pencil mark.");
    About { has_constraints: true, grades: grades(TECHNIQUES), ..about.without_bots() }
}

/// `own_metrics` are the game's own.
pub(crate) fn constrained<'a>(
    board: Arc<Board>,
    techniques: &'static [Technique],
    own_metrics: OwnMetrics<'a, Shared<Board>>,
) -> Box<dyn Puzzle + 'a> {
    let own_metrics = Box::new(move |space: &Shared<Board>, line: &[_]| {
        let mut metrics = own_metrics(space, line)?;
        measure_effort(&space.rules, line, &mut metrics);
        Ok(metrics)
    });
    Box::new(Deduced { space: Shared::new(board), own_metrics, techniques, reach: Reach::WhatIsTried })
}

/// Reads the JSON that a game's `constraints` returned for a level.
pub(crate) fn read_constraints(returned: &str) -> Result<Blank, Invalid> {
    let forgivingly =
        |_| as_written(&serde_json::from_str(returned).map_err(|error| Invalid::new(error.to_string()))?);
    let blank =
        serde_json::from_str::<Spec>(returned).or_else(forgivingly).and_then(|spec| Blank::new(&spec));
    blank.map_err(|invalid| Invalid::new(format!("in what `constraints` returned for it, {invalid}")))
}

/// The cells and rules of a level, in a game that has them.
pub(crate) fn board_of(game: &dyn AnyGame, level: &Value) -> Result<Arc<Board>, Refusal> {
    let rules = game.check_level(level, StackOrder::BottomFirst)?.1;
    Ok(rules.downcast().map_err(|_| Fault("it has no `constraints`".to_owned()))?)
}

/// A user's [`ConstraintGame`] as a [`Game`].
pub(crate) struct AsGame<G>(pub(crate) G);

impl<G: ConstraintGame> Game for AsGame<G> {
    type Params = G::Params;
    type Level = G::Level;
    type Rules = Board;

    fn about(&self) -> About {
        self.0.about()
    }

    fn generate(&self, params: &G::Params, rng: &mut Rng) -> Option<G::Level> {
        self.0.generate(params, rng)
    }

    fn rules(&self, level: &G::Level) -> Result<Board, Invalid> {
        let not_json = |error| Invalid::new(format!("it cannot be written as JSON: {error}"));
        let returned = serde_json::to_string(&self.0.constraints(level)?).map_err(not_json)?;
        read_constraints(&returned)?.board(&serde_json::to_value(level).map_err(not_json)?)
    }

    fn check(&self, params: &G::Params) -> Result<(), Invalid> {
        self.0.check(params)
    }

    fn read(&self, source: &Source) -> Option<Result<Vec<(usize, G::Level)>, Invalid>> {
        self.0.read(source)
    }

    fn identity(&self, level: &G::Level) -> Option<String> {
        self.0.identity(level)
    }

    fn mutate(&self, level: &G::Level, params: &G::Params, rng: &mut Rng) -> Option<G::Level> {
        self.0.mutate(level, params, rng)
    }
}
