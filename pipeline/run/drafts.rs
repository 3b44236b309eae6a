//! A curve's hand-made levels one by one, each with its own faults. A run only says that it failed.

use rayon::prelude::*;
use serde_json::Value;

use super::context::RunContext;
use super::evaluator::Evaluator;
use super::hand_made::HandMade;
use super::locked::by_identity;
use crate::catalogue::{Candidate, Lock};
use crate::curve::{Curve, Stage};
use crate::input::{Problem, Record};
use crate::steps::filter::Rejected;
use crate::steps::generate::Origin;

/// A hand-made level, judged as a run judges it.
pub(crate) struct Draft<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) record: &'a Record,
    /// It has the level's budget and solution.
    pub(crate) candidate: Candidate,
    pub(crate) faults: Vec<Rejected>,
}

/// Those of the curve's hand-made levels that `is_wanted` picks.
pub(crate) fn drafts<'a>(
    curve: &'a Curve,
    lock: &Lock,
    is_wanted: impl Fn(&Record) -> bool + Sync,
    context: &RunContext,
) -> Result<Vec<Draft<'a>>, Problem> {
    let locked = by_identity(curve, lock.levels.iter().chain(lock.all_earlier()));
    let (mut hand_made, mut drafts) = (HandMade::new(curve, context, &locked), Vec::new());
    for stage in curve.stages.iter().filter(|stage| !stage.records.is_empty()) {
        let evaluator = |place: usize| {
            Evaluator::new(curve, stage, place as u32, &Value::Null, stage.criteria.clone(), context)
        };
        let (open, duplicates) = hand_made.open_places(&evaluator(0))?;
        let judge = |(place, record): (usize, &'a Record)| {
            let (candidate, mut faults) = match evaluator(place).evaluate(Origin::HandMade(place)) {
                Ok(evaluated) => (evaluated.candidate, evaluated.rejections),
                Err(problem) => {
                    let unsolved = Candidate { level: record.level.clone(), ..Candidate::default() };
                    (unsolved, vec![Rejected::new("error", problem.message())])
                }
            };
            // A run does not filter a locked level, nor a duplicate.
            if open.binary_search(&place).is_err() {
                faults =
                    duplicates.iter().filter(|(at, _)| *at == place).map(|(_, why)| why.clone()).collect();
            }
            Draft { stage, record, candidate, faults }
        };
        drafts.par_extend(
            stage.records.par_iter().enumerate().filter(|(_, record)| is_wanted(record)).map(judge),
        );
    }
    Ok(drafts)
}
