//! What the page needs before it can draw anything: the stages, and each level's numbers.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{REEL, Report};
use crate::catalogue::{Entry, Summary};
use crate::curve::{Curve, Model};
use crate::driver::probe::{is_share, metrics_of};
use crate::game::Limits;
use crate::steps::analyze::Lab;
use crate::steps::filter::Filter;
use crate::steps::spikes::spikes;

pub(super) fn overview(report: &Report) -> Value {
    let Report { curve, catalogue, .. } = report;
    let about = curve.game.about();
    let fitted = (Model::METRIC.to_owned(), "the difficulty that the curve's model predicts".to_owned());
    let metrics = (curve.model.as_ref().map(|_| fitted).into_iter())
        .chain(metrics_of(about).into_iter().map(|metric| (metric.name, metric.meaning)))
        .map(|(name, meaning)| json!({"share": is_share(&name), "name": name, "meaning": meaning}));

    let places: HashMap<_, _> = catalogue.stages.iter().map(|stage| &stage.name).zip(0..).collect();
    let spikes = spikes(&catalogue.levels.iter().map(|entry| &entry.metrics).collect::<Vec<_>>());
    let level = |(entry, spike): (&Entry, Option<String>)| json!({"stage": places.get(&entry.stage).unwrap_or(&0), "metrics": entry.metrics, "spike": spike});
    json!({
        // Not its path: a report gets passed round, and must not depend on where it was made.
        "file": curve.path.file_name().unwrap_or_default().to_string_lossy(),
        "game": about.name,
        "summary": about.summary,
        "grades": about.grades,
        "locked": report.locked,
        "notices": report.notices,
        "reel": REEL,
        "metrics": metrics.collect::<Value>(),
        "stages": catalogue.stages.iter().map(|summary| stage(curve, summary)).collect::<Value>(),
        "levels": catalogue.levels.iter().zip(spikes).map(level).collect::<Value>(),
    })
}

/// A stage that only locked levels remember has no terms.
fn stage(curve: &Curve, summary: &Summary) -> Value {
    let stage = curve.stage(&summary.name);
    let order = stage
        .map(|stage| Filter::new(&Lab::of(curve, stage, Limits::default()), &stage.criteria).names())
        .unwrap_or_default();
    let mut funnel: Vec<_> = summary.rejected.iter().collect();
    funnel.sort_by_key(|(name, _)| order.iter().position(|other| other == *name).unwrap_or(usize::MAX));
    let rungs = stage.map_or(&[][..], |stage| &stage.rungs);
    let criteria = stage.map(|stage| stage.criteria.clone()).unwrap_or_default();
    json!({
        "name": summary.name,
        "sampled": summary.sampled,
        "kept": summary.kept,
        "funnel": funnel,
        "params": rungs.first().zip(rungs.last()).map(|(first, last)| [&first.params, &last.params]),
        "require": criteria.require,
        "allow": criteria.allow.iter().map(|rejection| rejection.name()).collect::<Value>(),
    })
}
