//! The traits that a game implements.
//!
//! [`Game`] makes and reads levels, and [`Rules`] plays one of them. [`Logic`] adds techniques of
//! deduction for puzzles with one right answer, and [`Play`] adds luck and a bot's policy for games
//! that are too big to search. A [`ConstraintGame`] only states a logic puzzle's rules. The other items here are the types that those traits use.

mod about;
mod answer;
mod constraints;
mod deduction;
pub(crate) mod formats;
mod invalid;
mod key;
pub(crate) mod kit;
mod limits;
mod logic;
mod metrics;
pub mod picture;
mod play;
mod rng;
mod rules;
mod source;
pub(crate) mod story;

pub(crate) use about::Method;
pub use about::{About, Rejection};
pub use answer::Answer;
pub(crate) use answer::Outcome;
pub use constraints::ConstraintGame;
pub use deduction::Deduction;
pub(crate) use formats::{FileLayout, Formats, Found};
pub use invalid::Invalid;
pub use key::Key;
pub use limits::{Limit, Limits, Meter};
pub use logic::{Logic, Technique};
pub use metrics::Metrics;
pub use picture::Picture;
pub use play::Play;
pub use rng::Rng;
pub(crate) use rng::{ChangedDraws, scramble, seed_for};
pub use rules::{LOST, Rules};
pub use source::Source;
pub use story::Story;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A game: how its levels are made, read and measured.
///
/// If a level's JSON form has a whole number under `budget`, the pipeline holds every search and
/// bot to that many moves and writes the final budget there. The rules need not count moves.
pub trait Game: Send + Sync + 'static {
    /// What a stage's `params` table holds. Mark it `#[serde(default, deny_unknown_fields)]`.
    type Params: Serialize + DeserializeOwned + Default + Send + Sync;
    /// One level, as it is stored and shipped: a JSON object. Mark it
    /// `#[serde(deny_unknown_fields)]`, so that a misspelt key is an error.
    type Level: Serialize + DeserializeOwned;
    /// The rules, set up for one level.
    type Rules: Rules<State: Send + Sync, Move: Send + Sync> + Send + Sync;

    /// The game's name, and what applies to it.
    fn about(&self) -> About;

    /// Makes a level from `params` and `rng` alone. `None` means that this seed gave no level,
    /// so a generator that retries must bound its attempts.
    fn generate(&self, params: &Self::Params, rng: &mut Rng) -> Option<Self::Level>;

    /// Checks a level and sets the rules up for it.
    fn rules(&self, level: &Self::Level) -> Result<Self::Rules, Invalid>;

    /// Refuses parameters that admit no level.
    fn check(&self, _params: &Self::Params) -> Result<(), Invalid> {
        Ok(())
    }

    /// Reads the game's customary file format into levels, each with the line it starts on,
    /// counted from 1. `None` means that the file is in no format of this game's.
    #[expect(clippy::type_complexity, reason = "an alias would be one more public name")]
    fn read(&self, _source: &Source) -> Option<Result<Vec<(usize, Self::Level)>, Invalid>> {
        None
    }

    /// The level that was meant if its stacks were listed from the top down; `None` for a game
    /// without stacks.
    fn top_first(&self, _level: &Self::Level) -> Option<Self::Level> {
        None
    }

    /// A text that two levels share exactly when a player would call them the same level.
    /// By default, the level's JSON without its `budget`.
    fn identity(&self, _level: &Self::Level) -> Option<String> {
        None
    }

    /// Sets the metrics that [`About::metric`] declared, for a level and a line that wins it.
    fn measure(
        &self,
        _rules: &Self::Rules,
        _solution: &[<Self::Rules as Rules>::Move],
        _metrics: &mut Metrics,
    ) {
    }

    /// The level as it is with a helper that [`About::helper`] declared, such as a spare tube.
    fn with_helper(&self, _level: &Self::Level, _helper: &str) -> Option<Self::Level> {
        None
    }

    /// A valid level that differs from `level` by one small, random change; `None` if this try gives
    /// none. Climbs use it in place of changing [`Game::generate`]'s draws, and `winnable mend` needs it.
    fn mutate(&self, _level: &Self::Level, _params: &Self::Params, _rng: &mut Rng) -> Option<Self::Level> {
        None
    }

    /// The level without a mechanic that [`About::variant`] declared; `None` if there is no such level.
    fn variant(&self, _level: &Self::Level, _name: &str) -> Option<Self::Level> {
        None
    }

    /// One level for each piece or clue that can be taken away: this level less that piece. The
    /// metric `idle_parts` comes from it.
    fn parts(&self, _level: &Self::Level) -> Option<Vec<Self::Level>> {
        None
    }
}
