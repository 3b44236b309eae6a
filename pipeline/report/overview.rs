//! What the page needs before it can draw anything: the stages, and each level's numbers.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::catalogue::{Catalogue, Entry, Summary};
use crate::curve::{Curve, Model};
use crate::game::Limits;
use crate::puzzle::is_share;
use crate::review::spikes;
use crate::steps::analyze::Analyzer;
use crate::steps::filter::Filter;

/// The levels in one part: enough to compress well together, few enough to unpack in a blink.
pub(super) const LEVELS_PER_PART: usize = 24;

/// What the page needs to show any level of the curve's game.
pub(super) fn of_game(curve: &Curve) -> Value {
    let about = curve.game.about();
    let fitted = (Model::METRIC.to_owned(), "the difficulty that the curve's model predicts".to_owned());
    let metrics = (curve.model.as_ref().map(|_| fitted).into_iter())
        .chain(curve.metrics().into_iter().map(|metric| (metric.name, metric.meaning)))
        .map(|(name, meaning)| json!({"share": is_share(&name), "name": name, "meaning": meaning}));
    json!({
        // Not its path: a report gets passed round, and must not depend on where it was made.
        "file": curve.path.file_name().unwrap_or_default().to_string_lossy(),
        "game": about.name,
        "summary": about.summary,
        "grades": about.grades,
        "guide": about.guide,
        "metrics": metrics.collect::<Value>(),
    })
}

pub(super) fn overview(curve: &Curve, catalogue: &Catalogue, locked: usize, notices: &[String]) -> Value {
    let places: HashMap<_, _> = catalogue.stages.iter().map(|stage| &stage.name).zip(0..).collect();
    let spikes = spikes(&catalogue.levels.iter().map(|entry| &entry.metrics).collect::<Vec<_>>());
    let level = |(entry, spike): (&Entry, Option<String>)| {
        let stage = places.get(&entry.stage).unwrap_or(&0);
        let Entry { metrics, climb, revision, retired, file, line, .. } = entry;
        let place = file.as_ref().zip(*line).map(|(file, line)| format!("{file}:{line}"));
        json!({"stage": stage, "metrics": metrics, "spike": spike, "climb": climb, "revision": revision, "retired": retired, "place": place})
    };
    let mut overview = of_game(curve);
    overview["locked"] = locked.into();
    overview["notices"] = notices.into();
    overview["reel"] = LEVELS_PER_PART.into();
    overview["stages"] = catalogue.stages.iter().map(|summary| stage(curve, summary)).collect();
    overview["levels"] = catalogue.levels.iter().zip(spikes).map(level).collect();
    overview
}

/// A stage that the curve no longer has, but locked levels still name, has no filters or parameters.
fn stage(curve: &Curve, summary: &Summary) -> Value {
    let stage = curve.stage(&summary.name);
    let order = stage
        .map(|stage| Filter::new(&Analyzer::of(curve, stage, Limits::default()), &stage.criteria).names())
        .unwrap_or_default();
    let mut funnel: Vec<_> = summary.rejected.iter().collect();
    funnel.sort_by_key(|(name, _)| order.iter().position(|other| other == *name).unwrap_or(usize::MAX));
    let segments = stage.map_or(&[][..], |stage| &stage.segments);
    let criteria = stage.map(|stage| stage.criteria.clone()).unwrap_or_default();
    json!({
        "name": summary.name,
        "sampled": summary.sampled,
        "tried": summary.tried,
        "kept": summary.kept,
        "variety": stage.and_then(|stage| stage.variety),
        "funnel": funnel,
        "max_lines": stage.map(|stage| stage.settings.max_lines),
        "params": segments.first().zip(segments.last()).map(|(first, last)| [&first.params, &last.params]),
        "require": criteria.require,
        "allow": criteria.allow.iter().map(|rejection| rejection.name()).collect::<Value>(),
    })
}
