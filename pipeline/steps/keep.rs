//! KEEP: a chosen level's last checks, and its place among its neighbours.

use super::analyze::{Analysis, Lab};
use super::candidate::Candidate;
use super::filter::{Filter, Rejected};
use super::verify;
use crate::catalogue::Entry;
use crate::curve::{Curve, Model, Stage};
use crate::driver::{Fault, Stop};

/// A level that will ship. It has no number yet.
pub(super) struct Kept {
    pub(super) entry: Entry,
    pub(super) identity: String,
}

/// Judges a level again on fresh bot runs, since the best of many noisy estimates flatters.
pub(super) fn confirm(
    curve: &Curve,
    stage: &Stage,
    (lab, filter): (&Lab, &Filter),
    candidate: &mut Candidate,
) -> Result<Result<Kept, Rejected>, Stop> {
    let mut analysis = lab.examine(candidate, true);
    match filter.first(&mut analysis)? {
        Some(rejected) => Ok(Err(rejected)),
        None => record(curve, stage, &mut analysis).map(Ok),
    }
}

/// Measures all that the catalogue records of a level, and replays it, whatever a cache said.
pub(super) fn record(curve: &Curve, stage: &Stage, analysis: &mut Analysis) -> Result<Kept, Stop> {
    analysis.take_usual(false)?;
    let weighted = stage.weights.iter().map(|(metric, _)| metric);
    for metric in stage.measure.iter().chain(weighted).chain(stage.order.iter().map(|order| &order.metric)) {
        analysis.metric(metric)?;
    }
    let entry = Entry {
        stage: stage.name.clone(),
        level: analysis.candidate.level.clone(),
        solution: analysis.candidate.solution.clone(),
        metrics: analysis.metrics.clone(),
        hints: curve.hints.map(|wrong_moves| analysis.hints(wrong_moves)).transpose()?,
        ..Entry::default()
    };
    if let Some(flaw) = analysis.with_puzzle(|puzzle, _| Ok(verify::replay(puzzle, &entry, true)?))? {
        return Err(Fault(format!("a level that was solved does not replay: {flaw}")).into());
    }
    Ok(Kept { entry, identity: analysis.identity()? })
}

/// Puts levels in the order that the stage asks for. By default sampled levels go from the easiest
/// to the hardest, and hand-made ones stay as they are.
pub(super) fn put_in_order(stage: &Stage, levels: &mut [Kept]) {
    const EASIEST_FIRST: &[(&str, f64)] =
        &[(Model::METRIC, 1.0), ("pass_rate", -1.0), ("grade", 1.0), ("moves", 1.0)];
    let keys = match &stage.order {
        Some(order) => &[(order.metric.as_str(), if order.descending { -1.0 } else { 1.0 })],
        None if stage.records.is_empty() => EASIEST_FIRST,
        None => &[],
    };
    // A level that lacks the metric goes last.
    let rank = |kept: &Kept, &(metric, sign): &(&str, f64)| {
        kept.entry.metrics.get(metric).map_or(f64::INFINITY, |value| sign * value + 0.0)
    };
    levels.sort_by(|a, b| {
        let mut orders = keys.iter().map(|key| rank(a, key).total_cmp(&rank(b, key)));
        orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
    });
}
