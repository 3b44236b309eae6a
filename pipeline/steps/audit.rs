//! The truth about hand-made levels that come with no curve.

use std::collections::HashMap;

use super::analyze::Lab;
use super::filter::{Filter, Rejected};
use super::generate::identity;
use super::spikes::spikes;
use crate::driver::Stop;
use crate::driver::verdict::{Status, Verdict, count};
use crate::game::{Metrics, Rejection};
use crate::input::levels::Record;

/// The findings that only an audit makes.
pub(crate) const WRONG_PAR: &str = "wrong_par";
pub(crate) const SPIKE: &str = "spike";

/// One level, solved and measured. Its metrics are the verdict's.
pub(crate) struct Examined {
    pub(crate) verdict: Verdict,
    pub(crate) findings: Vec<Rejected>,
    identity: Option<String>,
}

/// Measures a level as a kept one is, and also the metrics named in `more`. With a `filter` it
/// finds fault; without, it measures what helpers are worth instead.
pub(crate) fn examine(lab: &Lab, record: &Record, filter: Option<&Filter>, more: &[String]) -> Examined {
    let work = || {
        let (mut candidate, mut verdict) = lab.solve(&record.level, true)?;
        let (mut analysis, mut findings) = (lab.examine(&mut candidate, true), Vec::new());
        let mut measure = || {
            findings = filter.map(|filter| filter.all(&mut analysis)).transpose()?.unwrap_or_default();
            analysis.take_usual(filter.is_none())?;
            more.iter().try_for_each(|metric| analysis.metric(metric).map(drop))
        };
        match measure() {
            // The win stands, but an audit that could not run every filter has passed nothing.
            Err(Stop::Limit(limit)) => {
                let why = format!(
                    "the {} limit ran out while it was measured; raise {}",
                    limit.name(),
                    limit.flag()
                );
                findings.extend(filter.map(|_| Rejected::new(Rejection::Tangled, &why)));
                verdict.details.push(why);
                verdict.limit = Some(limit);
            }
            measured => measured?,
        }
        verdict.metrics = analysis.metrics;
        findings.extend(wrong_par(record, &verdict.metrics));
        Ok(Examined { verdict, findings, identity: Some(identity(lab.game, &record.level)?) })
    };
    work().unwrap_or_else(|stop| {
        let verdict = match stop {
            Stop::Fault(fault) => Verdict::error(&fault),
            Stop::Limit(limit) => Verdict::truncated(limit, 0),
        };
        let name = if verdict.status == Status::Error { "error" } else { Rejection::Tangled.name() };
        Examined { findings: vec![Rejected::new(name, &verdict.headline)], verdict, identity: None }
    })
}

/// Adds what only shows between levels: duplicates, and spikes among those that can be won.
pub(crate) fn compare(records: &[Record], levels: &mut [Examined]) {
    let mut first = HashMap::new();
    for (record, level) in records.iter().zip(&mut *levels) {
        let Some(identity) = level.identity.clone() else { continue };
        let original = *first.entry(identity).or_insert(record);
        if !std::ptr::eq(original, record) {
            level.findings.push(Rejected::new(
                Rejection::Duplicate,
                format!("it is the level at {}", original.place()),
            ));
        }
    }
    let mut won: Vec<_> = levels.iter_mut().filter(|level| level.verdict.solution.is_some()).collect();
    let spikes = spikes(&won.iter().map(|level| &level.verdict.metrics).collect::<Vec<_>>());
    for (level, why) in won.iter_mut().zip(spikes) {
        level.findings.extend(why.map(|why| Rejected::new(SPIKE, why)));
    }
}

/// A claimed par is wrong if it is not the proved optimum, or if a shorter win was found.
pub(super) fn wrong_par(record: &Record, metrics: &Metrics) -> Option<Rejected> {
    let (claim, moves) = (record.par.as_ref().filter(|par| !par.is_null())?, metrics.get("moves")?);
    let best = count(moves as u64, "move");
    let why = match claim.as_f64().or_else(|| claim.as_str()?.trim().parse().ok()) {
        None => format!("its par, {claim}, is not a number"),
        Some(par) if metrics.get("shortest").is_some_and(|shortest| shortest != par) => {
            format!("it claims a par of {par}, and the shortest win takes {best}")
        }
        Some(par) if moves < par && metrics.get("steps").is_none() => {
            format!("it claims a par of {par}, and there is a win in {best}")
        }
        Some(_) => return None,
    };
    Some(Rejected::new(WRONG_PAR, why))
}
