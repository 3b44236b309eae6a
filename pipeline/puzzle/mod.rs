//! Any game behind one interface. Its types are erased here, once a level and never once a state,
//! so above this module levels are JSON and moves are text.
//!
//! A [`Question`] goes in and a [`Verdict`] comes out. The verdict holds facts;
//! [`wording`] and [`json`] turn it into text when it is printed.

mod any_game;
mod constrained;
mod deduced;
mod guard;
mod json;
mod level;
mod measure;
mod native;
mod phase;
pub(crate) mod probe;
mod question;
mod replay;
mod searched;
mod series;
mod story;
mod survey;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;
pub(crate) mod wording;
mod written;

pub(crate) use any_game::{AnyGame, BuiltRules, GameKind, GraphFormat, Puzzle, Refusal, StackOrder};
pub(crate) use constrained::{AsGame, board_of, constrained, read_constraints, with_constraints};
#[cfg(feature = "studio")]
pub(crate) use deduced::moves_of;
pub(crate) use guard::{guard, hush_guarded_panics};
pub(crate) use level::{MOST_MOVES, board_text, budget_of, with_budget};
pub(crate) use native::{Native, OtherLevels};
pub(crate) use phase::Phase;
pub(crate) use probe::{Metric, Probe, Setup, is_share, metrics_of, metrics_of_player, reserved_names};
pub(crate) use question::{Question, StoryOptions, Strategy};
pub(crate) use replay::{Frame, Look, Replay, StepTags};
pub(crate) use searched::Searched;
pub(crate) use series::{
    Attempt, BotGames, BotOnLevel, LONGEST_PLAYOUT, NOT_REPEATED, Series, does_not_replay, play_on,
    solve_by_play,
};
pub(crate) use survey::{Survey, SurveyedState};
pub(crate) use verdict::{Check, Luck, Reach, Status, Verdict, WonStates};
pub(crate) use wording::{CUT_SHORT, NOT_GRADED, ONE_ANSWER_ADVICE};
pub(crate) use written::as_written;
