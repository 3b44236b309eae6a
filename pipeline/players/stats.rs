//! What a batch of runs says about a level.

use statrs::distribution::{Beta, ContinuousCDF};

/// The Clopper-Pearson 95% interval for a share of wins.
pub(crate) fn interval(wins: u32, runs: u32) -> (f64, f64) {
    let quantile = |a: u32, b: u32, p: f64| Beta::new(a.into(), b.into()).map(|beta| beta.inverse_cdf(p));
    // With no wins, or no losses, one distribution does not exist and that end is the extreme.
    (
        quantile(wins, runs - wins + 1, 0.025).unwrap_or(0.0),
        quantile(wins + 1, runs - wins, 0.975).unwrap_or(1.0),
    )
}

/// The mean turns of the quickest `share` of the runs, a lost run counting as `patience`.
pub(crate) fn mean_turns(results: &[Option<u32>], patience: u32, share: f64) -> f64 {
    let mut turns: Vec<u64> = results.iter().map(|turns| turns.unwrap_or(patience).into()).collect();
    turns.sort_unstable();
    turns.truncate((results.len() as f64 * share).ceil() as usize);
    turns.iter().sum::<u64>() as f64 / turns.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_matches_published_tables() {
        for (wins, runs, low, high) in
            [(0, 10, 0.0, 0.3085), (5, 10, 0.1871, 0.8129), (200, 200, 0.9817, 1.0)]
        {
            let found = interval(wins, runs);
            assert!((found.0 - low).abs() < 1e-4 && (found.1 - high).abs() < 1e-4, "{found:?}");
        }
    }
}
