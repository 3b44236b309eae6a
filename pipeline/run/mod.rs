//! Running the steps over a whole curve.
//!
//! [`candidates`] is the one loop: it evaluates candidates in parallel and hands them on in order,
//! so the result depends neither on the threads, nor on the cache, nor on which machine measured
//! what. Sampling, hand-made levels, dailies, the report's examples and `tune` all use it, and
//! [`whole_curve`] puts a catalogue together.

pub(crate) mod cache;
mod candidates;
pub(crate) mod context;
pub(crate) mod daily;
mod evaluator;
mod hand_made;
pub(crate) mod locked;
pub(crate) mod recheck;
pub(crate) mod rejections;
mod sampler;
pub(crate) mod shard;
pub(crate) mod tally;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tune;
pub(crate) mod warnings;
pub(crate) mod whole_curve;
