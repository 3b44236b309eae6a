//! How well a fit orders levels that it has not seen.

use rayon::prelude::*;
use serde::Serialize;

use super::fit::{FOLDS, Fit, Sample, deal};
use super::ranks::{quantile, spearman};
use crate::game::{Metrics, Rng};

const RESAMPLES: usize = 500;

/// For each of several deals into folds, each sample's difficulty by a fit that left its fold out.
pub(super) fn held_out(samples: &[Sample], names: &[&str], most: usize) -> Vec<Vec<f64>> {
    // The fewer the levels, the more one deal is luck, and the less another costs.
    let deals = (4000 / samples.len()).clamp(1, 10) as u32;
    let predict = |seed| {
        let folds = deal(samples.len(), seed);
        let without = |fold| {
            let rest: Vec<_> =
                samples.iter().zip(&folds).filter(|(_, at)| **at != fold).map(|(one, _)| one).collect();
            Fit::choose(&rest, names, most)
        };
        let fits: Vec<_> = (0..FOLDS).into_par_iter().map(without).collect();
        samples.iter().zip(&folds).map(|(sample, &fold)| fits[fold].predict(sample)).collect()
    };
    (1..=deals).map(predict).collect()
}

/// A Spearman correlation with the players, or a difference of two, and its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Score {
    pub(crate) spearman: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Score {
    /// The mean over `deals`, less that of `rival` if there is one. The interval comes from drawing
    /// the levels again, with replacement.
    pub(super) fn of(deals: &[Vec<f64>], rival: Option<&[f64]>, truth: &[f64]) -> Self {
        let score = |predicted: &[f64], levels: &[usize]| {
            let drawn = |values: &[f64]| levels.iter().map(|&at| values[at]).collect::<Vec<_>>();
            let agreement = |values| spearman(&drawn(values), &drawn(truth));
            agreement(predicted) - rival.map_or(0.0, agreement)
        };
        let all: Vec<_> = (0..truth.len()).collect();
        let resample = |number: usize| {
            let mut rng = Rng::new(number as u32);
            let levels: Vec<_> = all.iter().map(|_| rng.below(all.len())).collect();
            score(&deals[number % deals.len()], &levels)
        };
        let scores: Vec<_> = (0..RESAMPLES).into_par_iter().map(resample).collect();
        Self {
            spearman: Metrics::round(
                deals.iter().map(|deal| score(deal, &all)).sum::<f64>() / deals.len() as f64,
            ),
            low: Metrics::round(quantile(&scores, 2.5)),
            high: Metrics::round(quantile(&scores, 97.5)),
        }
    }
}
