//! The pipeline: GENERATE → SOLVE → ANALYZE → SCORE → FILTER → KEEP, a file each, and the loop
//! that takes a curve through them.
//!
//! Candidates are measured in parallel and judged in the order of their indices, so the result
//! depends neither on the threads, nor on the cache, nor on which machine measured what.

pub(crate) mod analyze;
pub(crate) mod audit;
mod bench;
pub(crate) mod cache;
pub(crate) mod candidate;
pub(crate) mod daily;
pub(crate) mod filter;
pub(crate) mod generate;
pub(crate) mod glimpse;
mod hand_made;
mod keep;
pub(crate) mod pins;
mod run;
mod sampler;
mod score;
pub(crate) mod shard;
mod solve;
pub(crate) mod spikes;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod tune;
mod twins;
pub(crate) mod verify;

pub(crate) use run::{Run, run};

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::curve::Curve;
use crate::driver::{Stop, conform};
use crate::game::Limits;
use crate::input::{Kind, Problem};
use cache::Cache;

/// What a run works with, besides its curve. None of it changes the levels that come out.
#[derive(Default)]
pub(crate) struct Workshop {
    pub(crate) cache: Cache,
    /// The time and memory for one candidate. Passing either ends the run.
    pub(crate) limits: Limits,
    pub(crate) progress: Progress,
}

/// How far a run is, for another thread to read.
#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) sampled: AtomicU64,
    /// Levels' worth of work done, in thousandths.
    done: AtomicU64,
    stopped: AtomicBool,
}

impl Progress {
    /// About how many levels are done.
    pub(crate) fn levels(&self) -> u64 {
        self.done.load(Relaxed) / 1000
    }

    /// Makes the run give up soon.
    pub(crate) fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    fn advance(&self, levels: f64) {
        self.done.fetch_add((levels * 1000.0) as u64, Relaxed);
    }
}

/// Work on the level at `place` has ended without an answer.
pub(crate) fn stopped(place: &str, stop: Stop) -> Problem {
    match stop {
        Stop::Fault(fault) => Problem::failure(format!("{place}: the game's code failed: {fault}")),
        Stop::Limit(limit) => Problem::new(
            Kind::Limit,
            format!(
                "{place}: the {} limit ran out, so nothing is proved; raise {}",
                limit.name(),
                limit.flag()
            ),
        ),
    }
}

/// Tests an engine briefly, before anything that it says is believed.
pub(crate) fn check_engine(curve: &Curve) -> Result<(), Problem> {
    if curve.game.is_linked() {
        return Ok(());
    }
    let (params, levels) = curve.samples();
    conform::quick(curve.game.as_ref(), &params, &levels).map_err(|fault| {
        Problem::failure(format!("{}: the engine does not conform: {fault}", curve.document.name))
    })
}

/// All the results of parallel work, or the first failure that is not merely the echo of another.
fn all_or_cause<T>(results: Vec<Result<T, Problem>>) -> Result<Vec<T>, Problem> {
    let problems = || results.iter().filter_map(|result| result.as_ref().err());
    match problems().find(|problem| problem.kind != Kind::Stopped) {
        Some(cause) => Err(cause.clone()),
        None => results.into_iter().collect(),
    }
}
