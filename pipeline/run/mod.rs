//! Running the steps over a whole curve.
//!
//! [`candidates`] is the one loop: it evaluates candidates in parallel and hands them on in order,
//! so the result depends neither on the threads, nor on the cache, nor on which machine measured
//! what. Sampling, climbing, hand-made levels, dailies, the report's examples and `tune` all use it, and
//! [`whole_curve`] puts a catalogue together.

mod ambiguity;
mod cache;
mod candidates;
pub(crate) mod climb;
pub(crate) mod context;
mod daily;
#[cfg(feature = "studio")]
mod drafts;
mod evaluator;
mod hand_made;
mod locked;
mod recheck;
mod rejections;
mod replacement;
mod sampler;
mod shard;
mod tally;
#[cfg(test)]
pub(crate) mod tests;
mod trial_climb;
pub(crate) mod tune;
mod variety;
mod warnings;
mod whole_curve;

pub(crate) use ambiguity::ambiguity_warnings;
pub(crate) use context::{CacheOptions, Progress, RunContext, RunOptions, problem_at};
pub(crate) use daily::run_dates;
#[cfg(feature = "studio")]
pub(crate) use drafts::{Draft, drafts};
pub(crate) use locked::{reprove, with_other_budget};
pub(crate) use recheck::{Depth, Recheck, outdated_warning, recheck};
pub(crate) use rejections::{prepare_examples, sample_rejections};
pub(crate) use replacement::{Replacement, Wish};
pub(crate) use shard::{Shard, load_shards};
pub(crate) use tally::{Example, Tally};
pub(crate) use variety::background;
pub(crate) use warnings::{as_typed, cut_short_warning};
pub(crate) use whole_curve::{Run, check_game, run_curve, uses};
