//! Sampling a stage a little, to see how it would fare.

use std::collections::HashSet;
use std::time::Instant;

use rayon::prelude::*;
use serde::Serialize;

use crate::curve::{Curve, Requirement};
use crate::driver::probe::is_share;
use crate::game::Metrics;
use crate::input::Problem;
use crate::steps::bench::{Bench, Judged};
use crate::steps::filter::Rejected;
use crate::steps::sampler::duplicate;
use crate::steps::tally::Tally;
use crate::steps::{Workshop, all_or_cause, score};

/// What some of one rung's seeds gave.
#[derive(Default)]
struct Sample {
    tally: Tally,
    seen: HashSet<String>,
    /// The sum over candidates of how far each got, from 0 to 1.
    progress: f64,
    /// One thread's time for all of them.
    seconds: f64,
    first_survivor: Option<Judged>,
}

impl Sample {
    fn extend(&mut self, bench: &Bench, seeds: u32) -> Result<(), Problem> {
        let timed = |index| {
            let started = Instant::now();
            bench.judge(bench.seed(index)).map(|judged| (judged, started.elapsed()))
        };
        let (indices, order) = (self.tally.sampled..self.tally.sampled + seeds, bench.filter.names());
        for (judged, time) in all_or_cause(indices.into_par_iter().with_max_len(1).map(timed).collect())? {
            self.seconds += time.as_secs_f64();
            self.tally.sample(&judged.metrics);
            let is_new = |seen: &mut HashSet<_>| {
                bench.allows_duplicates()
                    || seen.insert(judged.candidate.identity.clone().unwrap_or_default())
            };
            match judged
                .outcome
                .clone()
                .and_then(|_| if is_new(&mut self.seen) { Ok(()) } else { Err(duplicate()) })
            {
                Ok(()) => {
                    self.progress += 1.0;
                    self.first_survivor.get_or_insert(judged);
                }
                Err(rejected) => {
                    let passed = order.iter().position(|name| *name == rejected.name).unwrap_or(0);
                    let nearness = nearness(&bench.stage.criteria.require, &rejected, &judged.metrics);
                    self.progress += (passed as f64 + nearness) / order.len() as f64;
                    self.tally.reject(rejected, judged.seed, &judged.candidate.level);
                }
            }
        }
        Ok(())
    }

    fn survivors(&self) -> u32 {
        self.tally.sampled - self.tally.rejections()
    }

    /// The yield, less in proportion where the duplicates so far show that the parameters admit too
    /// few levels to choose `levels` among.
    fn lasting_yield(&self, levels: u32) -> f64 {
        let repeats = f64::from(self.tally.rejected.get(&duplicate().name).copied().unwrap_or(0));
        let distinct = f64::from(self.survivors());
        // As with birthdays, n draws among N repeat about n² / 2N times.
        let admitted =
            if repeats > distinct { distinct } else { (distinct + repeats).powi(2) / (2.0 * repeats) };
        self.r#yield() * (admitted / (4.0 * f64::from(levels))).min(1.0)
    }

    fn r#yield(&self) -> f64 {
        f64::from(self.survivors()) / f64::from(self.tally.sampled)
    }
}

/// How narrowly a level missed a range: 1 at its edge, and falling towards 0.
fn nearness(ranges: &[Requirement], rejected: &Rejected, metrics: &Metrics) -> f64 {
    let missed = ranges.iter().find(|range| rejected.name.strip_prefix("require.") == Some(&range.metric));
    let Some((range, value)) = missed.and_then(|range| Some((range, metrics.get(&range.metric)?))) else {
        return 0.0;
    };
    let edge = value.clamp(range.min.unwrap_or(f64::MIN), range.max.unwrap_or(f64::MAX));
    let scale = if is_share(&range.metric) { 0.3 } else { (edge.abs() / 2.0).max(0.5) };
    1.0 / (1.0 + (value - edge).abs() / scale)
}

/// How a set of parameters does, on a stage's first, middle and last rungs.
pub(super) struct Trial {
    pub(super) least_yield: f64,
    /// Higher is better, even where no level passes.
    pub(super) merit: f64,
}

impl Trial {
    pub(super) fn run(curve: &Curve, stage: usize, seeds: u32, workshop: &Workshop) -> Result<Self, Problem> {
        let stage = &curve.stages[stage];
        let mut places = vec![0, stage.rungs.len() / 2, stage.rungs.len() - 1];
        places.dedup();
        let mut trial = Self { least_yield: 1.0, merit: 0.0 };
        for &place in &places {
            let mut sample = Sample::default();
            sample.extend(&Bench::new(curve, stage, &stage.rungs[place], workshop), seeds)?;
            let share = sample.lasting_yield(stage.rungs[place].count);
            trial.least_yield = trial.least_yield.min(share);
            // A root, so that feeding a starved rung is worth more than fattening a fed one.
            trial.merit += (2.0 * sample.progress / f64::from(seeds) + share.sqrt()) / places.len() as f64;
        }
        Ok(trial)
    }
}

/// What `generate` is likely to make of a stage.
#[derive(Serialize)]
pub(crate) struct Forecast {
    /// The candidates that the forecast rests on.
    pub(crate) sampled: u32,
    /// The share of candidates that pass every filter, in the rung where it is least.
    pub(crate) r#yield: f64,
    pub(crate) fills: bool,
    /// The candidates and the time that it will take, with these threads and no cache.
    pub(crate) candidates: u64,
    pub(crate) seconds: f64,
    /// The filter that lets the least through in that rung, and the same in words with its metric's range.
    pub(crate) tightest: Option<String>,
    pub(crate) detail: String,
    #[serde(skip)]
    pub(super) is_doubtful: bool,
}

impl Forecast {
    pub(super) fn of(curve: &Curve, stage: usize, workshop: &Workshop) -> Result<Self, Problem> {
        let stage = &curve.stages[stage];
        let (tightest, detail) = Default::default();
        let mut forecast = Self {
            sampled: 0,
            r#yield: f64::MAX,
            fills: true,
            candidates: 0,
            seconds: 0.0,
            tightest,
            detail,
            is_doubtful: false,
        };
        for rung in &stage.rungs {
            let (bench, mut sample) = (Bench::new(curve, stage, rung, workshop), Sample::default());
            let (limit, pool) = (stage.max_samples(rung), score::pool(stage, rung.count as usize) as f64);
            while sample.survivors() < 8 && sample.tally.sampled < limit.min(192) {
                sample.extend(&bench, (limit - sample.tally.sampled).min(24))?;
            }
            let started = Instant::now();
            if let Some(Judged { seed, candidate, .. }) = &mut sample.first_survivor {
                bench.confirm(*seed, candidate)?.ok();
            }
            let (keeping, share) =
                (started.elapsed().as_secs_f64() * f64::from(rung.count), sample.r#yield());
            let (candidates, expected) =
                ((pool / share).min(limit.into()), share * f64::from(limit) / f64::from(rung.count));
            forecast.sampled += sample.tally.sampled;
            forecast.candidates += candidates as u64;
            forecast.seconds += (candidates * sample.seconds / f64::from(sample.tally.sampled) + keeping)
                / rayon::current_num_threads() as f64;
            forecast.fills &= expected >= 1.0;
            // Duplicates grow commoner as sampling goes on, so a first few say little about them.
            forecast.is_doubtful |= expected < 4.0 || sample.tally.rejected.contains_key(&duplicate().name);
            if share < forecast.r#yield {
                forecast.r#yield = share;
                forecast.tightest = sample.tally.tightest(&bench.filter.names()).map(str::to_owned);
                forecast.detail = forecast
                    .tightest
                    .as_ref()
                    .map(|name| format!("{name}{}", sample.tally.took(stage, name)))
                    .unwrap_or_default();
            }
        }
        (forecast.r#yield, forecast.seconds) =
            (Metrics::round(forecast.r#yield), Metrics::round(forecast.seconds));
        Ok(forecast)
    }
}
