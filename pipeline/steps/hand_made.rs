//! A stage that takes its levels from files. They meet the same filters as sampled ones, but a
//! level that fails is not passed over: it fails the build.

use std::collections::HashMap;

use rayon::prelude::*;

use super::analyze::Lab;
use super::filter::{Filter, Rejected};
use super::keep::{self, Kept};
use super::tally::Tally;
use super::{Workshop, generate, stopped};
use crate::catalogue::Entry;
use crate::curve::{Curve, Stage};
use crate::driver::Stop;
use crate::game::Rejection;
use crate::input::Problem;
use crate::input::levels::Record;

/// The levels of every such stage, but for the locked ones.
pub(super) struct HandMade<'a> {
    curve: &'a Curve,
    workshop: &'a Workshop,
    locked: &'a HashMap<String, &'a Entry>,
    /// Where each level so far came from, by its identity.
    pub(super) places: HashMap<String, String>,
    /// A line for each fault.
    pub(super) faults: Vec<String>,
}

impl<'a> HandMade<'a> {
    pub(super) fn new(
        curve: &'a Curve,
        workshop: &'a Workshop,
        locked: &'a HashMap<String, &'a Entry>,
    ) -> Self {
        Self { curve, workshop, locked, places: HashMap::new(), faults: Vec::new() }
    }

    pub(super) fn stage(&mut self, stage: &Stage) -> Result<(Vec<Kept>, Tally), Problem> {
        let game = self.curve.game.as_ref();
        let identify = |record: &Record| {
            generate::identity(game, &record.level)
                .map_err(|fault| stopped(&self.place(record), fault.into()))
        };
        let identities = stage.records.iter().map(identify).collect::<Result<Vec<_>, _>>()?;

        let mut open = Vec::new();
        let distinct = game.about().rejects(Rejection::Duplicate)
            && !stage.criteria.allow.contains(&Rejection::Duplicate);
        for (record, identity) in stage.records.iter().zip(identities) {
            let (place, is_locked) = (self.place(record), self.locked.contains_key(&identity));
            match self.places.get(&identity) {
                Some(first) if distinct => {
                    self.faults.push(format!("{place}: duplicate: it is the level at {first}"))
                }
                None if is_locked => {}
                _ => open.push(record),
            }
            self.places.entry(identity).or_insert(place);
        }

        let lab = Lab::of(self.curve, stage, self.workshop.limits);
        let filter = Filter::new(&lab, &stage.criteria);
        let judge = |record: &&Record| {
            self.judge(stage, (&lab, &filter), record).map_err(|stop| stopped(&self.place(record), stop))
        };
        let judged: Vec<_> = open.par_iter().map(judge).collect();
        let (mut levels, mut tally) = (Vec::new(), Tally::default());
        for (record, judged) in open.iter().zip(judged) {
            match judged? {
                Ok(kept) => {
                    tally.sample(&kept.entry.metrics);
                    levels.push(kept);
                }
                Err(faults) => {
                    let place = self.place(record);
                    self.faults.extend(
                        faults.iter().map(|Rejected { name, why }| format!("{place}: {name}: {why}")),
                    );
                }
            }
        }
        keep::put_in_order(stage, &mut levels);
        Ok((levels, tally))
    }

    /// A line for each locked level that its file no longer has. An edit of one cannot be told from
    /// a new level, so it is taken as one, and nothing is lost.
    pub(super) fn warnings(&self) -> Vec<String> {
        let gone = self.locked.iter().filter(|(identity, _)| !self.places.contains_key(*identity));
        let mut gone: Vec<_> =
            gone.filter_map(|(_, entry)| Some((entry.number, entry.file.as_ref()?))).collect();
        gone.sort_unstable();
        let warn = |(number, file)| {
            format!(
                "level {number} is locked and ships as it was, but {file} no longer has it; an edit of it counts as a new level"
            )
        };
        gone.into_iter().map(warn).collect()
    }

    fn judge(
        &self,
        stage: &Stage,
        (lab, filter): (&Lab, &Filter),
        record: &Record,
    ) -> Result<Result<Kept, Vec<Rejected>>, Stop> {
        let shelf = self.workshop.cache.shelf(self.curve, &serde_json::json!([record.level]), &stage.terms);
        let mut candidate = shelf.get(0).map_or_else(|| lab.solve(&record.level, true).map(|it| it.0), Ok)?;
        let mut analysis = lab.examine(&mut candidate, true);
        let mut faults = filter.all(&mut analysis)?;
        faults.extend(super::audit::wrong_par(record, &mut analysis)?);
        let mut kept =
            if faults.is_empty() { Ok(keep::record(self.curve, stage, &mut analysis)?) } else { Err(faults) };
        drop(analysis);
        shelf.put(0, &mut candidate);
        if let Ok(Kept { entry, .. }) = &mut kept {
            (entry.file, entry.line) = (Some(record.file.clone()), Some(record.line));
        }
        self.workshop.progress.advance(1.0);
        Ok(kept)
    }

    /// From the working folder, so that an editor can follow it.
    fn place(&self, record: &Record) -> String {
        format!("{}:{}", self.curve.dir().join(&record.file).display(), record.line)
    }
}
