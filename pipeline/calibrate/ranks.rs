//! Ranks, and how well two orders agree.

/// For each value, the percentage of the values that lie below it, counting half of its equals.
pub(super) fn percentiles(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let percentile = |value: &f64| {
        let ends =
            sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value);
        50.0 * ends as f64 / values.len() as f64
    };
    values.iter().map(percentile).collect()
}

/// Spearman's correlation; 0 if either list has no order at all.
pub(super) fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let [a, b] = [a, b].map(percentiles);
    let product = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| (x - 50.0) * (y - 50.0)).sum::<f64>();
    let spread = (product(&a, &a) * product(&b, &b)).sqrt();
    if spread > 0.0 { product(&a, &b) / spread } else { 0.0 }
}

/// The value that this percentage of the values lie below.
pub(super) fn quantile(values: &[f64], percent: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((percent / 100.0 * sorted.len() as f64) as usize).min(sorted.len() - 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank() {
        assert_eq!(percentiles(&[7.0, 1.0, 7.0, 9.0]), [50.0, 12.5, 50.0, 87.5]);
        // Ranks 1 2 3 4 5 against 1 2 3.5 5 3.5: 8 / √(10 × 9.5).
        let found = spearman(&[1.0, 2.0, 3.0, 4.0, 5.0], &[5.0, 6.0, 7.0, 8.0, 7.0]);
        assert!((found - 8.0 / 95_f64.sqrt()).abs() < 1e-12, "{found}");
        assert_eq!(spearman(&[1.0, 2.0, 3.0], &[9.0, 5.0, -4.0]), -1.0);
        assert_eq!(spearman(&[1.0, 2.0, 3.0], &[4.0; 3]), 0.0);
    }
}
