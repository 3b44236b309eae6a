//! The loop over the six steps for one rung: sample until there are survivors enough to choose
//! among, then keep the best.

use std::collections::{HashSet, VecDeque};

use rayon::prelude::*;

use super::bench::{Bench, Judged};
use super::candidate::Candidate;
use super::filter::Rejected;
use super::keep::Kept;
use super::score;
use super::tally::Tally;
use super::twins::Twins;
use crate::driver::verdict::count;
use crate::game::Rejection;
use crate::input::Problem;

struct Survivor {
    seed: u32,
    candidate: Candidate,
    score: f64,
    /// Whether it has been put back for being the near-twin of a kept level.
    twin: bool,
}

/// A rung's supply of levels, the best first.
pub(super) struct Sampler<'a> {
    pub(super) bench: Bench<'a>,
    pub(super) tally: Tally,
    /// Candidates that were judged ahead of need. They count for nothing until their turn.
    ahead: VecDeque<Result<Judged, Problem>>,
    pool: VecDeque<Survivor>,
    seen: HashSet<String>,
    twins: Twins,
    /// The levels that it has handed out and not had back.
    kept: u32,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(bench: Bench<'a>) -> Self {
        let (ahead, pool, seen, twins) = Default::default();
        Self { bench, tally: Tally::default(), ahead, pool, seen, twins, kept: 0 }
    }

    /// The next best levels.
    pub(super) fn take(&mut self, wanted: usize) -> Result<Vec<Kept>, Problem> {
        let mut levels = Vec::new();
        while let missing @ 1.. = wanted - levels.len() {
            if self.pool.len() < missing {
                self.gather(missing)?;
            }
            let mut best: Vec<_> = std::iter::from_fn(|| self.best()).take(missing).collect();
            let (bench, share) = (&self.bench, if self.kept == 0 { 0.5 } else { 0.0 });
            let confirm = |survivor: &mut Survivor| {
                bench
                    .confirm(survivor.seed, &mut survivor.candidate)
                    .inspect(|_| bench.workshop.progress.advance(share))
            };
            let confirmed: Vec<_> = best.par_iter_mut().map(confirm).collect();
            for (survivor, confirmed) in best.iter().zip(confirmed) {
                match confirmed? {
                    Ok(kept) => {
                        levels.push(kept);
                        self.kept += 1;
                    }
                    Err(rejected) => self.tally.reject(rejected, survivor.seed, &survivor.candidate.level),
                }
            }
        }
        Ok(levels)
    }

    /// Takes back a level that it handed out.
    pub(super) fn reject(&mut self, kept: &Kept, rejected: Rejected) {
        self.kept -= 1;
        self.tally.reject(rejected, kept.entry.seed.unwrap_or(0), &kept.entry.level);
    }

    /// A near-twin of an earlier pick waits until there is nothing else.
    fn best(&mut self) -> Option<Survivor> {
        loop {
            let survivor = self.pool.pop_front()?;
            if survivor.twin || self.twins.add(&survivor.candidate.level) {
                return Some(survivor);
            }
            self.pool.push_back(Survivor { twin: true, ..survivor });
        }
    }

    /// Samples until the pool offers a choice for each of `needed` levels, or no more may be sampled.
    fn gather(&mut self, needed: usize) -> Result<(), Problem> {
        let Bench { stage, rung, workshop, .. } = self.bench;
        let (wanted, limit) = (score::pool(stage, needed), stage.max_samples(rung));
        while self.pool.len() < wanted && self.tally.sampled < limit && !self.is_hopeless(needed, limit) {
            if self.ahead.is_empty() {
                let first = self.tally.sampled;
                let indices = first..limit.min(first + self.batch(wanted - self.pool.len()));
                let bench = &self.bench;
                self.ahead = indices
                    .into_par_iter()
                    .with_max_len(1)
                    .map(|index| bench.judge(bench.seed(index)))
                    .collect();
            }
            let Some(judged) = self.ahead.pop_front() else { break };
            let Judged { seed, candidate, metrics, outcome } = judged?;
            self.tally.sample(&metrics);
            match outcome {
                Ok(score)
                    if self.bench.allows_duplicates()
                        || self.seen.insert(candidate.identity.clone().unwrap_or_default()) =>
                {
                    self.pool.push_back(Survivor { seed, candidate, score, twin: false });
                    workshop.progress.advance(if self.kept == 0 {
                        0.5 * needed as f64 / wanted as f64
                    } else {
                        0.0
                    });
                }
                Ok(_) => self.tally.reject(duplicate(), seed, &candidate.level),
                Err(rejected) => self.tally.reject(rejected, seed, &candidate.level),
            }
        }
        if self.pool.len() < needed {
            let found = self.kept as usize + self.pool.len();
            let what = format!("it needs {} and found {found}", count(self.kept as usize + needed, "level"));
            return Err(self.bench.starved(&what, &self.tally));
        }
        self.pool.make_contiguous().sort_by(|a, b| a.twin.cmp(&b.twin).then(b.score.total_cmp(&a.score)));
        Ok(())
    }

    fn survivors(&self) -> f64 {
        f64::from(self.tally.sampled - self.tally.rejections())
    }

    /// Whether even a generous reading of the yield so far cannot fill the rung within the limit.
    fn is_hopeless(&self, needed: usize, limit: u32) -> bool {
        let (sampled, survivors) = (f64::from(self.tally.sampled), self.survivors());
        let best_yield = (survivors + 3.0 + 2.0 * survivors.sqrt()) / sampled.max(1.0);
        self.pool.len() as f64 + best_yield * f64::from(limit - self.tally.sampled) < needed as f64
    }

    /// How many candidates to judge at once: enough for every thread, and seldom more than are needed.
    fn batch(&self, missing: usize) -> u32 {
        let (sampled, threads) = (f64::from(self.tally.sampled), rayon::current_num_threads() as u32);
        let likely = 0.9 * missing as f64 * (sampled + 1.0) / (self.survivors() + 2.0);
        if threads == 1 { 1 } else { (likely.min(sampled + 64.0) as u32).min(1024).max(threads) }
    }
}

pub(super) fn duplicate() -> Rejected {
    Rejected::new(Rejection::Duplicate, "the curve has this level already")
}
