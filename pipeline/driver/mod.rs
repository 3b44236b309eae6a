//! Any game behind one interface. Types are erased here, once a level and never once a state:
//! above this module levels are JSON and moves are text.

pub(crate) mod conform;
mod deduced;
mod guard;
mod measure;
pub(crate) mod native;
pub(crate) mod probe;
mod proved;
pub(crate) mod replay;
pub(crate) mod searched;
pub(crate) mod story;
pub(crate) mod survey;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;

pub(crate) use guard::{guard, hush_guarded_panics};

use serde_json::Value;

use crate::game::chart::Chart;
use crate::game::{About, Invalid, Limits, Metrics, Source, Story};
use crate::search::hints::Hints;
use crate::search::solve::BEAM_WIDTH;
pub(crate) use crate::search::space::{Fault, Stop};
use probe::{Probe, Setup};
use replay::{Look, Replay};
use story::Plot;
use survey::Survey;
use verdict::Verdict;

/// Why a game did not take a level or a set of parameters.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// The input is bad.
    Invalid(Invalid),
    /// The game's code failed.
    Fault(Fault),
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// For a level that the game itself made or has taken before, a refusal is the game's fault.
impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Invalid(invalid) => Self(format!("the level is not valid: {invalid}")),
            Refusal::Fault(fault) => fault,
        }
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Fault(refusal.into())
    }
}

/// A game, built in or in another process.
pub(crate) trait AnyGame: Send + Sync {
    fn about(&self) -> &About;

    /// Checks parameters, and returns them with every default filled in.
    fn params(&self, params: &Value) -> Result<Value, Refusal>;

    /// The level for checked parameters and a seed, if that seed gives one.
    fn generate(&self, params: &Value, seed: u32) -> Result<Option<Value>, Fault>;

    /// The levels of a file in the game's own format, each with its line.
    fn read(&self, source: &Source) -> Option<Result<Vec<(usize, Value)>, Invalid>>;

    /// Checks a level as someone wrote it, and returns it as it is stored.
    fn level(&self, written: &Value, top_first: bool) -> Result<Value, Refusal>;

    /// The game's own [`identity`](crate::game::Game::identity) of a level, if it has one.
    fn identity(&self, level: &Value) -> Result<Option<String>, Fault>;

    fn with_helper(&self, level: &Value, helper: &str) -> Result<Option<Value>, Fault>;

    fn open(&self, level: &Value) -> Result<Box<dyn Puzzle + '_>, Refusal>;

    /// Has what follows run in a new process, if the game runs in one of its own.
    fn restart(&self) {}

    /// Whether the game's code is part of this program, so that the program's identity covers it.
    fn is_linked(&self) -> bool;
}

/// One level, ready to be solved, played and measured.
pub(crate) trait Puzzle {
    /// The most moves that the level can supply.
    fn supply(&self) -> Result<Option<u32>, Fault>;

    /// A win that is returned has been replayed through the rules.
    fn solve(&self, question: &Question) -> Result<Verdict, Fault>;

    /// Plays steps, as a solution stores them, from the start.
    fn replay(&self, steps: &[String], budget: Option<u32>, look: Look) -> Result<Replay, Fault>;

    /// The level's plot, if it has one.
    fn story(&self) -> Result<Option<Story>, Fault> {
        Ok(None)
    }

    /// As [`Puzzle::replay`], from the plot's checkpoint and towards its goal, with any signals.
    fn replay_plot(
        &self,
        _plot: &Plot,
        steps: &[String],
        budget: Option<u32>,
        look: Look,
    ) -> Result<Replay, Fault> {
        self.replay(steps, budget, look)
    }

    /// The puzzle graph, if the game can tell it. [`Chart::svg`] draws it.
    fn chart(&self) -> Option<Chart> {
        None
    }

    /// Takes one group of measurements. A time or memory limit stops it; a state limit only makes
    /// it less exact.
    fn measure(&self, probe: Probe, solution: &[String], setup: &Setup) -> Result<Metrics, Stop>;

    /// The hint table for a solution and for every state within `wrong_moves` of it.
    fn hints(&self, solution: &[String], wrong_moves: u32, setup: &Setup) -> Result<Hints, Stop>;

    /// About `most` whole states, those along `solution` among them, for conformance checks.
    fn survey(&self, solution: &[String], most: usize) -> Result<Survey, Fault>;

    /// Plays by a hint table alone: the moves of the win, or what went wrong.
    fn follow(&self, hints: &Hints, budget: Option<u32>) -> Result<Result<Vec<String>, String>, Fault>;
}

/// What a solver is asked.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub(crate) limits: Limits,
    /// The most moves from the start of the level, `after` included.
    pub(crate) budget: Option<u32>,
    /// Legal moves to play first.
    pub(crate) after: Vec<String>,
    pub(crate) beam_width: usize,
    /// Explore every reachable state.
    pub(crate) prove: bool,
    /// Use no key, bound, pruning or solver of the game's own.
    pub(crate) plain: bool,
    /// Take the time to advise on a puzzle that needs a guess.
    pub(crate) advise: bool,
    /// What is asked about the story, where the level has one. It must have passed [`Plot::check`].
    pub(crate) plot: Plot,
}

impl Question {
    pub(crate) fn new(limits: Limits, budget: Option<u32>) -> Self {
        Self {
            limits,
            budget,
            after: Vec::new(),
            beam_width: BEAM_WIDTH,
            prove: false,
            plain: false,
            advise: false,
            plot: Plot::default(),
        }
    }

    /// The moves that are left after `after`.
    fn within(&self) -> Option<u32> {
        self.budget.map(|budget| budget.saturating_sub(self.after.len() as u32))
    }
}

/// The greatest budget that a level or a curve may set.
pub(crate) const MOST_MOVES: u32 = 1_000_000;

/// The budget that a level states for itself.
pub(crate) fn budget_of(level: &Value) -> Option<u32> {
    let budget = level.get("budget")?.as_f64().filter(|budget| *budget >= 0.0 && budget.fract() == 0.0)?;
    Some((budget as u32).min(MOST_MOVES))
}

/// The level with `budget` in place of its own; a level that states none stays as it is.
pub(crate) fn with_budget(level: &Value, budget: u32) -> Value {
    let mut level = level.clone();
    if budget_of(&level).is_some() {
        level["budget"] = budget.into();
    }
    level
}

/// A level's JSON with sorted keys and no budget: what it is, whatever a stage allows for it.
pub(crate) fn bare_text(level: &Value) -> String {
    let mut level = level.clone();
    if let Some(keys) = level.as_object_mut() {
        keys.remove("budget");
    }
    level.sort_all_objects();
    level.to_string()
}
