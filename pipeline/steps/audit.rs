//! The truth about hand-made levels that come with no curve.

use std::collections::HashMap;

use super::analyze::{Analysis, Lab};
use super::filter::{Filter, Rejected};
use super::generate::identity;
use super::spikes::spikes;
use crate::driver::verdict::{Status, Verdict, count};
use crate::driver::{Question, Stop};
use crate::game::Rejection;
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
    let lab = &lab.timed_from_now();
    let work = || {
        let (mut candidate, mut verdict) = lab.solve(&record.level, true)?;
        let (mut analysis, mut findings) = (lab.examine(&mut candidate, true), Vec::new());
        let mut measure = || {
            analysis.candidate.cut_short.map_or(Ok(()), Err)?;
            findings = filter.map(|filter| filter.all(&mut analysis)).transpose()?.unwrap_or_default();
            if filter.is_some() {
                findings.extend(wrong_par(record, &mut analysis)?);
            }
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

/// A claimed par is wrong if it is not the proved optimum, if a shorter win was found, or if no win
/// is that short. One that can be neither met nor refuted is not passed.
pub(super) fn wrong_par(record: &Record, analysis: &mut Analysis) -> Result<Option<Rejected>, Stop> {
    let (claim, metrics) = (record.par.as_ref().filter(|par| !par.is_null()), &analysis.metrics);
    // A logic puzzle's steps are not moves.
    let Some((claim, moves)) = claim.zip(metrics.get("moves")).filter(|_| metrics.get("steps").is_none())
    else {
        return Ok(None);
    };
    let wrong =
        |why: String| Ok(Some(Rejected::new(WRONG_PAR, format!("it claims a par of {claim}, {why}"))));
    let par = claim.as_f64().or_else(|| claim.as_str()?.trim().parse().ok());
    let Some(par) = par.filter(|par| *par >= 0.0 && par.fract() == 0.0) else {
        return wrong("which is not a number of moves".to_owned());
    };
    let mut best = moves as usize;
    if metrics.get("shortest").is_some() && moves != par {
        return wrong(format!("and the shortest win takes {}", count(best, "move")));
    } else if moves > par {
        let question = Question::new(analysis.lab.in_time(analysis.lab.solve_limits), Some(par as u32));
        let verdict = analysis.with_puzzle(|puzzle, _| Ok(puzzle.solve(&question)?))?;
        match (verdict.solution, verdict.status) {
            (Some(line), _) => best = line.len(),
            (None, Status::Impossible) => return wrong("and no win is that short".to_owned()),
            _ => {
                let why =
                    format!("its par of {claim} could be neither met nor refuted. {}", verdict.headline);
                return Ok(Some(Rejected::new(Rejection::Tangled, why)));
            }
        }
    }
    if (best as f64) < par {
        wrong(format!("and there is a win in {}", count(best, "move")))
    } else {
        Ok(None)
    }
}
