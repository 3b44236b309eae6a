//! Filling one segment of a stage: sample until there are enough survivors to choose among, then
//! keep the best.

use super::candidates::Candidates;
use super::context::{RunContext, ShouldStop};
use super::tally::Example;
use super::trial_climb::what_a_climb_does;
use crate::curve::{Curve, Segment, Stage};
use crate::input::Problem;
use crate::steps::filter::{NO_LEVEL, Rejected};
use crate::steps::generate::Origin;
use crate::steps::keep::{Kept, Pool};
use crate::steps::score::pool_size;
use crate::text::count;

/// A segment's supply of levels, the best first.
pub(super) struct Sampler<'a> {
    pub(super) candidates: Candidates<'a>,
    segment: &'a Segment,
    pool: Pool,
    /// The levels that it has handed out and not had back.
    kept: u32,
    /// Whether its error for a starved stage is going to be shown, and so is worth a trial climb.
    advises: bool,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        curve: &'a Curve,
        stage: &'a Stage,
        segment: &'a Segment,
        context: &'a RunContext,
    ) -> Self {
        Self {
            candidates: Candidates::of_segment(curve, stage, segment, context),
            segment,
            pool: Pool::default(),
            kept: 0,
            advises: true,
        }
    }

    pub(super) fn without_advice(self) -> Self {
        Self { advises: false, ..self }
    }

    pub(super) fn stage(&self) -> &'a Stage {
        self.candidates.evaluator.stage()
    }

    /// The next best levels.
    pub(super) fn take(&mut self, wanted: usize) -> Result<Vec<Kept>, Problem> {
        self.take_unless(wanted, &|| false)
    }

    pub(super) fn take_unless(
        &mut self,
        wanted: usize,
        should_stop: ShouldStop,
    ) -> Result<Vec<Kept>, Problem> {
        let (mut levels, about) = (Vec::new(), self.candidates.evaluator.steps.generator.curve.game.about());
        while let missing @ 1.. = wanted - levels.len() {
            // Sampling counts as half of a level's work, and keeping as the other half.
            let progress = if self.kept == 0 { 0.5 } else { 0.0 };
            if self.pool.len() < missing {
                self.fill_pool(missing, progress, should_stop)?;
            }
            let mut best: Vec<_> = std::iter::from_fn(|| self.pool.take_best(about)).take(missing).collect();
            let kept = self.candidates.keep(&mut best, progress)?;
            self.kept += kept.len() as u32;
            levels.extend(kept);
        }
        Ok(levels)
    }

    /// Takes back a level that it handed out.
    pub(super) fn reject(&mut self, Kept { entry, .. }: &Kept, Rejected { name, why, .. }: Rejected) {
        self.kept -= 1;
        let origin = Origin::Seed(entry.seed.expect("a sampled level has a seed"));
        let example = || Example {
            origin,
            level: entry.level.clone(),
            budget: entry.budget(),
            states: 0,
            solution: entry.solution.clone(),
            attempt: entry.attempt(),
            corner: None,
            why,
        };
        self.candidates.tally.reject(&name, example);
    }

    /// Samples until the pool offers a choice for each of `needed` levels, or no more may be sampled.
    fn fill_pool(&mut self, needed: usize, progress: f64, should_stop: ShouldStop) -> Result<(), Problem> {
        let (wanted, limit) = (pool_size(self.stage(), needed), self.stage().max_samples(self.segment));
        while self.pool.len() < wanted
            && self.candidates.tally.sampled < limit
            && !self.is_hopeless(needed, limit)
        {
            if should_stop() {
                return Err(Problem::cancelled());
            } else if self.candidates.has_made_nothing() || self.candidates.is_out_of_effort() {
                break;
            }
            let batch = self.batch(wanted - self.pool.len()).min(limit - self.candidates.tally.sampled);
            let evaluated = self.candidates.next(batch)?;
            if evaluated.rejections.is_empty() {
                self.pool.add(evaluated);
                self.candidates.evaluator.context.progress.advance(progress * needed as f64 / wanted as f64);
            }
        }
        if self.pool.len() < needed { Err(self.starved(needed)) } else { Ok(()) }
    }

    fn starved(&mut self, needed: usize) -> Problem {
        let (kept, Segment { first, count: levels, params, band }) = (self.kept as usize, self.segment);
        let part = if self.stage().segments.len() > 1 { "a part of " } else { "" };
        let what =
            format!("{part}it needs {} and found {}", count(kept + needed, "level"), kept + self.pool.len());
        let band = band
            .as_ref()
            .map(|band| format!(", and are to spread `{}` over {band}", band.metric))
            .unwrap_or_default();
        let ramp = format!("Its levels {} to {} have the params {params}{band}.", first + 1, first + levels);
        let problem = self.candidates.starved(&what, (self.stage().segments.len() > 1).then_some(ramp));
        let advice = self
            .advises
            .then(|| what_a_climb_does(&self.candidates.evaluator, &self.candidates.tally, *first));
        advice.flatten().into_iter().fold(problem, Problem::and)
    }

    /// Whether even a generous reading of the yield so far cannot fill the segment within the limit.
    fn is_hopeless(&self, needed: usize, limit: u32) -> bool {
        let tally = &self.candidates.tally;
        let (sampled, survivors) = (f64::from(tally.sampled), f64::from(tally.survivors()));
        let best_yield = (survivors + 3.0 + 2.0 * survivors.sqrt()) / sampled.max(1.0);
        self.pool.len() as f64 + best_yield * f64::from(limit - tally.sampled) < needed as f64
    }

    /// How many candidates to evaluate at once: enough for every thread, and seldom more than are needed.
    fn batch(&self, missing: usize) -> u32 {
        let (tally, threads) = (&self.candidates.tally, rayon::current_num_threads() as u32);
        if self.stage().climb.is_some() {
            // Most climbs pass and each is long, so none is begun ahead of need.
            return (missing as u32).min(threads * (1 + tally.survivors()).min(8));
        }
        let sampled = f64::from(tally.sampled);
        let likely = 0.9 * missing as f64 * (sampled + 1.0) / (f64::from(tally.survivors()) + 2.0);
        // Batches stay small until a seed has given a level, so that hopeless parameters fail soon.
        let most = if tally.count_of(NO_LEVEL) == tally.sampled { 0.0 } else { sampled + 64.0 };
        if threads == 1 { 1 } else { (likely.min(most) as u32).min(1024).max(threads) }
    }
}
