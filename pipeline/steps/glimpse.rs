//! A look at a stage's first candidates. A catalogue counts its rejections but keeps none of them,
//! and this finds examples again for far less than the whole run.

use rayon::prelude::*;

use super::Workshop;
use super::bench::{Bench, Judged};
use super::tally::Tally;
use crate::curve::{Curve, Stage};
use crate::input::Problem;

/// The tally of about `candidates` of a stage's first, shared among its rungs by their levels.
pub(crate) fn glimpse(
    curve: &Curve,
    stage: &Stage,
    candidates: u32,
    workshop: &Workshop,
) -> Result<Tally, Problem> {
    let share = |levels: u32| (u64::from(candidates) * u64::from(levels) / u64::from(stage.keep)) as u32;
    let mut tally = Tally::default();
    for rung in &stage.rungs {
        let bench = Bench::new(curve, stage, rung, workshop);
        let indices = 0..share(rung.first + rung.count) - share(rung.first);
        let judged: Vec<_> =
            indices.into_par_iter().with_max_len(1).map(|index| bench.judge(bench.seed(index))).collect();
        for judged in judged {
            let Judged { seed, candidate, metrics, outcome } = judged?;
            tally.sample(&metrics);
            if let Err(rejected) = outcome {
                tally.reject(rejected, seed, &candidate.level);
            }
        }
    }
    workshop.progress.advance(stage.keep.into());
    Ok(tally)
}
