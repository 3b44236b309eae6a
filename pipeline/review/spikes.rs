//! Spikes: levels that are far harder than those on both sides of them.

use crate::game::Metrics;

/// How far a spike's pass rate lies below each neighbour's, at least.
const DROP: f64 = 0.35;

/// For each level in playing order, why it is a spike, if it is one. The last level is held only
/// against the one before it, and the first against the one after.
pub(crate) fn spikes(levels: &[&Metrics]) -> Vec<Option<String>> {
    let spike = |place: usize| {
        let around = [place.wrapping_sub(1), place + 1].map(|place| levels.get(place));
        // The level's value of a metric, and the least and the most of its neighbours'.
        let compare = |name: &str| {
            let values = around.iter().flatten().map(|other| other.get(name)).collect::<Option<Vec<_>>>()?;
            let (least, most) =
                (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
            Some((levels[place].get(name)?, least, most))
        };
        if let Some((rate, least, _)) = compare("pass_rate").filter(|(rate, least, _)| least - rate >= DROP) {
            return Some(format!(
                "its pass rate is {:.0}%, and {:.0}% or more beside it",
                100.0 * rate,
                100.0 * least
            ));
        }
        match compare("grade") {
            Some((grade, _, most)) => {
                (grade >= most + 2.0).then(|| format!("its grade is {grade}, and {most} or less beside it"))
            }
            // The steps of a logic puzzle say little about how hard it is.
            None if levels[place].get("steps").is_some() => None,
            None => compare("moves").filter(|(moves, _, most)| *moves >= 2.0 * most + 5.0).map(
                |(moves, _, most)| format!("it takes {moves} moves, and those beside it {most} or fewer"),
            ),
        }
    };
    (0..levels.len()).map(|place| if levels.len() < 3 { None } else { spike(place) }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(name: &str, values: &[f64]) -> Vec<usize> {
        let level = |&value| {
            let mut metrics = Metrics::default();
            metrics.set(name, value);
            metrics
        };
        let levels: Vec<_> = values.iter().map(level).collect();
        let spikes = spikes(&levels.iter().collect::<Vec<_>>());
        (0..values.len()).filter(|&place| spikes[place].is_some()).collect()
    }

    #[test]
    fn a_spike_stands_out_on_both_sides_and_a_step_does_not() {
        assert_eq!(places("pass_rate", &[0.9, 0.2, 0.8, 0.3, 0.25]), [1]);
        assert_eq!(places("moves", &[5.0, 30.0, 8.0, 25.0, 26.0]), [1]);
        assert_eq!(places("grade", &[1.0, 2.0, 1.0, 3.0, 1.0]), [3]);
    }
}
