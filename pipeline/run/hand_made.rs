//! Stages that take their levels from files. These meet the same filters as sampled levels, but one
//! that fails is not passed over: it fails the run.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::candidates::{Candidates, Origins};
use super::context::{RunContext, in_parallel};
use super::evaluator::Evaluator;
use super::locked::LockedLevels;
use super::tally::Tally;
use crate::catalogue::{Entry, Lock};
use crate::curve::{Curve, Stage};
use crate::game::Rejection;
use crate::input::{Problem, Record};
use crate::puzzle::{budget_of, guard, with_budget};
use crate::search::Fault;
use crate::steps::Steps;
use crate::steps::analyze::Analyzer;
use crate::steps::filter::Rejected;
use crate::steps::generate::{Generator, Origin, identity};
use crate::steps::keep::{Evaluated, Kept, put_in_order};
use crate::steps::solve::{Allowance, allowance};

/// The places in a stage of levels that the curve has already, each with where.
type Duplicates = Vec<(usize, Rejected)>;

/// The hand-made stages of a curve, taken one after another.
pub(super) struct HandMade<'a> {
    curve: &'a Curve,
    context: &'a RunContext,
    locked: &'a LockedLevels<'a>,
    /// Where each level so far came from, by its identity.
    pub(super) places: HashMap<String, String>,
    /// How often each identity has turned up.
    copies: HashMap<String, usize>,
    /// The numbers of the locked levels that their files still have, unchanged.
    unchanged: HashSet<u32>,
    /// A line for each fault.
    pub(super) faults: Vec<String>,
}

impl<'a> HandMade<'a> {
    pub(super) fn new(curve: &'a Curve, context: &'a RunContext, locked: &'a LockedLevels<'a>) -> Self {
        Self {
            curve,
            context,
            locked,
            places: HashMap::new(),
            copies: HashMap::new(),
            unchanged: HashSet::new(),
            faults: Vec::new(),
        }
    }

    /// A stage's levels, except those that are locked. A stage that samples has none.
    pub(super) fn stage(&mut self, stage: &'a Stage) -> Result<(Vec<Kept>, Tally), Problem> {
        if stage.records.is_empty() {
            return Ok(Default::default());
        }
        let (curve, context) = (self.curve, self.context);
        let evaluator = |place: usize| {
            Evaluator::new(curve, stage, place as u32, &Value::Null, stage.criteria.clone(), context)
        };
        let first = evaluator(0);
        let ((open, duplicates), generator) = (self.open_places(&first)?, first.steps.generator);
        self.faults.extend(
            duplicates.iter().map(|(place, rejected)| fault(generator, Origin::HandMade(*place), rejected)),
        );
        let alike: Vec<_> =
            open.chunk_by(|&a, &b| stage.settings_at(a as u32) == stage.settings_at(b as u32)).collect();
        let (mut levels, mut tally) = (Vec::new(), Tally::default());
        for (kept, faults) in in_parallel(&alike, |places, _| evaluate(evaluator(places[0]), places))? {
            levels.extend(kept);
            self.faults.extend(faults);
        }
        levels.iter().for_each(|kept| tally.sample(&kept.entry.metrics));
        put_in_order(stage, &mut levels);
        Ok((levels, tally))
    }

    /// The places of the stage's levels that are neither locked nor forbidden duplicates, and those of the duplicates.
    pub(super) fn open_places(&mut self, evaluator: &Evaluator) -> Result<(Vec<usize>, Duplicates), Problem> {
        let mut duplicates = Vec::new();
        let (Steps { generator, analyzer, .. }, mut open) = (&evaluator.steps, Vec::new());
        for (index, record) in generator.stage.records.iter().enumerate() {
            let place = generator.place(Origin::HandMade(index));
            let failed = |fault: Fault| Problem::game_failed(&place, &fault);
            let identity = identity(analyzer.game, &record.level).map_err(failed)?;
            let locked = self.locked.get(&identity).map_or(&[][..], Vec::as_slice);
            for entry in locked {
                if is_as_locked(analyzer, record, entry).map_err(failed)? {
                    self.unchanged.insert(entry.number);
                }
            }
            let copy = self.copies.entry(identity.clone()).or_default();
            *copy += 1;
            match self.places.get(&identity) {
                Some(first) if !evaluator.allows_duplicates() => {
                    duplicates.push((
                        index,
                        Rejected::new(Rejection::Duplicate, format!("it is the level at {first}")),
                    ));
                }
                _ if *copy <= locked.len() => {}
                _ => open.push(index),
            }
            self.places.entry(identity).or_insert(place);
        }
        Ok((open, duplicates))
    }

    /// A line for each locked level that has been changed or removed in its file.
    pub(super) fn warnings(&self, lock: &Lock) -> Vec<String> {
        let mut changed: Vec<_> = (self.locked.iter())
            .flat_map(|(identity, entries)| entries.iter().map(move |entry| (identity, entry)))
            .filter(|(_, entry)| !self.unchanged.contains(&entry.number))
            .filter(|(_, entry)| lock.levels[entry.number as usize - 1].revision == 0)
            .filter_map(|(identity, entry)| {
                Some((entry.number, entry.file.as_ref()?, self.places.contains_key(identity)))
            })
            .collect();
        changed.sort_unstable();
        let warning = |(number, file, is_same_board)| {
            let edit = if is_same_board {
                "this edit of it is ignored"
            } else {
                "an edit of it counts as a new level"
            };
            format!(
                "level {number} is locked and ships as it was, but {file} no longer has it; {edit}. To change it, use `winnable replace --file`"
            )
        };
        changed.into_iter().map(warning).collect()
    }
}

/// The levels at these places that pass, and a line for each fault of the others.
fn evaluate(evaluator: Evaluator, places: &[usize]) -> Result<(Vec<Kept>, Vec<String>), Problem> {
    let generator = evaluator.steps.generator;
    let mut candidates = Candidates::new(evaluator.into(), Origins::HandMade(places.to_vec()));
    let (mut sound, faulty): (Vec<_>, Vec<_>) =
        candidates.take(places.len() as u32)?.into_iter().partition(|it| it.rejections.is_empty());
    let faults = faulty.iter().flat_map(|Evaluated { origin, rejections, .. }| {
        rejections.iter().map(move |rejected| fault(generator, *origin, rejected))
    });
    Ok((candidates.keep(&mut sound, 1.0)?, faults.collect()))
}

fn fault(generator: Generator, origin: Origin, Rejected { name, why, .. }: &Rejected) -> String {
    format!("{}: {name}: {why}", generator.place(origin))
}

/// Whether a file's level would ship just as this entry does, budget and all.
fn is_as_locked(analyzer: &Analyzer, record: &Record, entry: &Entry) -> Result<bool, Fault> {
    let about = analyzer.game.about();
    let supply = guard(|| record.open(analyzer.game).supply())?;
    let budget = match allowance(analyzer, budget_of(about, &record.level), supply, true) {
        Allowance::Settled(budget) => budget,
        Allowance::UpTo(_) => entry.budget(),
    };
    Ok(with_budget(about, record.level.clone(), budget) == entry.level)
}
