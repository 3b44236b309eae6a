//! [`AnyGame`] and [`Puzzle`]: a game and one of its levels, with their types erased.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::probe::{CornerWin, Probe, Setup};
use super::question::{Question, StoryOptions};
use super::replay::{Look, Replay};
use super::survey::Survey;
use super::verdict::{Verdict, WonStates};
use crate::game::{About, ChangedDraws, FileLayout, Formats, Found, Invalid, Limits, Metrics, Source, Story};
use crate::players::{Batch, EarlyStop, Playout};
use crate::search::{Fault, Hints, Stop};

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

/// Where a game's code comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GameKind {
    /// Its keys and bounds are tested against a brute force here, so they are not checked at run time.
    BuiltIn,
    /// A user's game, linked into this program.
    Rust,
    /// A user's game in another process.
    Engine,
}

/// The rules that were built when a level was checked, kept so that they need not be built again.
pub(crate) type BuiltRules = Arc<dyn Any + Send + Sync>;

#[derive(Clone, Copy)]
pub(crate) enum GraphFormat {
    Dot,
    Svg,
}

/// A game, in this process or in another. Its levels and parameters are JSON.
pub(crate) trait AnyGame: Send + Sync {
    fn about(&self) -> &About;

    fn kind(&self) -> GameKind;

    /// Checks parameters, and returns them with every default filled in.
    fn params(&self, params: &Value) -> Result<Value, Refusal>;

    /// The level for checked parameters and a seed, if that seed gives one.
    fn generate(&self, params: &Value, seed: u32) -> Result<Option<Value>, Fault>;

    /// As [`AnyGame::generate`], with some of the seed's draws changed. Also returns how many were drawn.
    fn redraw(
        &self,
        params: &Value,
        seed: u32,
        changed: &ChangedDraws,
    ) -> Result<(Option<Value>, u32), Fault>;

    /// A slightly different level, if the game has `mutate` and this seed gives one.
    fn mutate(&self, level: &Value, params: &Value, seed: u32) -> Result<Option<Value>, Fault>;

    fn variant(&self, level: &Value, name: &str) -> Result<Option<Value>, Fault>;

    /// `None` if the game has no `parts`.
    fn parts(&self, level: &Value) -> Result<Option<Vec<Value>>, Fault>;

    /// The levels of a file in one of the game's own formats.
    fn read(&self, source: &Source, layout: &FileLayout) -> Option<Vec<Found>>;

    fn formats(&self) -> Option<&'static Formats> {
        None
    }

    /// Every key that a level can have, if they are known.
    fn level_keys(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// Checks a level as someone wrote it. Returns it as it is stored, and its rules.
    fn check_level(&self, written: &Value, order: StackOrder) -> Result<(Value, BuiltRules), Refusal>;

    /// Opens a level that [`AnyGame::check_level`] has returned.
    fn open_checked(&self, level: &Value, rules: &BuiltRules) -> Box<dyn Puzzle + '_>;

    /// Opens a level that the game made, or that was stored.
    fn open(&self, level: &Value) -> Result<Box<dyn Puzzle + '_>, Refusal> {
        self.open_attempt(level, None)
    }

    /// As [`AnyGame::open`], with the luck of the attempt that has this seed.
    fn open_attempt(&self, level: &Value, attempt: Option<u32>) -> Result<Box<dyn Puzzle + '_>, Refusal>;

    /// The game's own [`identity`](crate::game::Game::identity) of a level, if it has one.
    fn identity(&self, level: &Value) -> Result<Option<String>, Fault>;

    fn with_helper(&self, level: &Value, helper: &str) -> Result<Option<Value>, Fault>;

    /// A drawing of what each step of a level needs and gives, if the game can make one.
    fn puzzle_graph(&self, _level: &Value, _format: GraphFormat) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    /// What its author should know about the bot that plays its whole games.
    fn playout_warning(&self) -> Option<String> {
        None
    }

    /// The looks in which any frame is the game's own drawing, and not a stand-in such as the state's key.
    fn own_looks(&self) -> Vec<Look> {
        vec![Look::Drawings, Look::Pictures]
    }

    /// Ends an engine's idle processes, so that what follows runs in a new one.
    fn restart(&self) {}
}

/// The order in which a level file lists the pieces of a stack.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StackOrder {
    BottomFirst,
    TopFirst,
}

impl StackOrder {
    pub(crate) fn top_first_if(top_first: bool) -> Self {
        if top_first { Self::TopFirst } else { Self::BottomFirst }
    }
}

/// One level, ready to be solved, played and measured. Its moves are text.
pub(crate) trait Puzzle {
    /// The most moves that the level can supply.
    fn supply(&self) -> Result<Option<u32>, Fault>;

    /// A win in the verdict has been replayed through the rules. Its other claims rest on the
    /// game's key and bound, so a verdict that is shown to a user comes from `check::trust`.
    fn solve(&self, question: &Question) -> Result<Verdict, Fault>;

    /// Whether the game solves this level itself, in place of the general search.
    fn has_own_solver(&self) -> Result<bool, Fault>;

    /// Explores every state that the limits allow, and counts the won ones.
    fn won_states(&self, _limits: Limits) -> Result<WonStates, Fault> {
        Ok(WonStates::NOT_KNOWN)
    }

    /// Plays steps, as a solution stores them, from the start.
    fn replay(&self, steps: &[String], budget: Option<u32>, look: Look) -> Result<Replay, Fault>;

    /// Why these steps are not a clean win. It is quicker than [`Puzzle::replay`] in an engine.
    fn flaw_in(&self, steps: &[String], budget: Option<u32>) -> Result<Option<String>, Fault> {
        Ok(self.replay(steps, budget, Look::Nothing)?.flaw())
    }

    /// Plays whole games, each with its own luck whichever attempt this puzzle was opened at.
    fn play_out(&self, _batch: &Batch) -> Result<Vec<Playout>, Fault> {
        Err(Fault("this game has no bots".to_owned()))
    }

    /// Has the imperfect bot of a searched level add games to `wins`, for as long as `stop` wants more.
    fn imperfect_games(
        &self,
        _solution: &[String],
        _setup: &Setup,
        _stop: &mut EarlyStop,
        _wins: &mut Vec<Option<u32>>,
    ) -> Result<(), Stop> {
        Err(Fault("this game has no bots".to_owned()).into())
    }

    fn story(&self) -> Result<Option<Story>, Fault> {
        Ok(None)
    }

    /// As [`Puzzle::replay`], but from a checkpoint or towards a goal, and with signals as steps.
    fn replay_story(
        &self,
        _options: &StoryOptions,
        steps: &[String],
        budget: Option<u32>,
        look: Look,
    ) -> Result<Replay, Fault> {
        self.replay(steps, budget, look)
    }

    /// Takes one group of measurements. A time or memory limit stops it; a state limit only makes
    /// it less exact.
    fn measure(&self, probe: Probe, solution: &[String], setup: &Setup) -> Result<Metrics, Stop>;

    /// The first win of a bot that keeps to one corner, if there is one.
    fn corner_win(&self, _solution: &[String], _setup: &Setup) -> Result<Option<CornerWin>, Stop> {
        Ok(None)
    }

    /// The moves that the weak searcher needs, if it wins at all.
    fn weak_moves(&self, _solution: &[String], _setup: &Setup) -> Result<Option<u32>, Stop> {
        Ok(None)
    }

    /// The hint table for a solution and for every state within `wrong_moves` of it; `None` if
    /// that would be too big.
    fn hints(&self, solution: &[String], wrong_moves: u32, setup: &Setup) -> Result<Option<Hints>, Stop>;

    /// Plays by a hint table alone. Returns the moves of the win, or what went wrong.
    fn follow_hints(&self, hints: &Hints, budget: Option<u32>) -> Result<Result<Vec<String>, String>, Fault>;

    /// About `limits.states` whole states, and those along `solution`, for conformance checks.
    fn survey(&self, solution: &[String], limits: Limits) -> Result<Survey, Stop>;
}
