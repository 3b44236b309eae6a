//! Taking one rung's candidates through the steps, a seed at a time.

use std::sync::atomic::Ordering::Relaxed;

use super::analyze::Lab;
use super::cache::Shelf;
use super::candidate::Candidate;
use super::filter::{Filter, Rejected};
use super::keep::{self, Kept};
use super::tally::Tally;
use super::{Workshop, generate, score, stopped};
use crate::curve::{Curve, Rung, Stage};
use crate::driver::Stop;
use crate::game::{Metrics, Rejection};
use crate::input::{Kind, Problem};

pub(super) struct Bench<'a> {
    pub(super) curve: &'a Curve,
    pub(super) stage: &'a Stage,
    pub(super) rung: &'a Rung,
    pub(super) lab: Lab<'a>,
    pub(super) filter: Filter,
    pub(super) shelf: Shelf<'a>,
    pub(super) workshop: &'a Workshop,
}

/// A candidate that has been through GENERATE to FILTER.
pub(super) struct Judged {
    pub(super) seed: u32,
    pub(super) candidate: Candidate,
    pub(super) metrics: Metrics,
    /// Its score, or why it is out.
    pub(super) outcome: Result<f64, Rejected>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(curve: &'a Curve, stage: &'a Stage, rung: &'a Rung, workshop: &'a Workshop) -> Self {
        let lab = Lab::of(curve, stage, workshop.limits);
        let (filter, shelf) =
            (Filter::new(&lab, &stage.criteria), workshop.cache.shelf(curve, &rung.params, &stage.terms));
        Self { curve, stage, rung, lab, filter, shelf, workshop }
    }

    pub(super) fn seed(&self, index: u32) -> u32 {
        generate::seed(self.curve, self.stage, self.rung, index)
    }

    pub(super) fn allows_duplicates(&self) -> bool {
        let Self { stage, lab, .. } = self;
        stage.criteria.allow.contains(&Rejection::Duplicate)
            || !lab.game.about().rejects(Rejection::Duplicate)
    }

    pub(super) fn judge(&self, seed: u32) -> Result<Judged, Problem> {
        self.attempt(seed, || {
            let mut candidate = self
                .shelf
                .get(seed)
                .map_or_else(|| generate::sample(&self.lab, &self.rung.params, seed), Ok)?;
            let mut analysis = self.lab.examine(&mut candidate, false);
            let outcome = match self.filter.first(&mut analysis)? {
                Some(rejected) => Err(rejected),
                None => {
                    analysis.identity()?;
                    Ok(score::score(self.stage, &mut analysis)?)
                }
            };
            let metrics = std::mem::take(&mut analysis.metrics);
            drop(analysis);
            self.shelf.put(seed, &mut candidate);
            self.workshop.progress.sampled.fetch_add(1, Relaxed);
            Ok(Judged { seed, candidate, metrics, outcome })
        })
    }

    pub(super) fn confirm(
        &self,
        seed: u32,
        candidate: &mut Candidate,
    ) -> Result<Result<Kept, Rejected>, Problem> {
        let mut kept = self
            .attempt(seed, || keep::confirm(self.curve, self.stage, (&self.lab, &self.filter), candidate))?;
        self.shelf.put(seed, candidate);
        if let Ok(Kept { entry, .. }) = &mut kept {
            (entry.seed, entry.params) = (Some(seed), Some(self.rung.params.clone()));
        }
        Ok(kept)
    }

    fn attempt<T>(&self, seed: u32, work: impl FnOnce() -> Result<T, Stop>) -> Result<T, Problem> {
        if self.workshop.progress.is_stopped() {
            return Err(Problem::new(Kind::Stopped, "the run was stopped"));
        }
        let place = || format!("stage `{}`, seed {seed}, params {}", self.stage.name, self.rung.params);
        work().map_err(|stop| stopped(&place(), stop))
    }

    /// The error for a rung that cannot give `what`.
    pub(super) fn starved(&self, what: &str, tally: &Tally) -> Problem {
        let stage = self.stage;
        let message = format!("stage `{}` cannot be filled: {what}", stage.name);
        let mut problem = self.curve.document.problem(stage.span.clone(), message).of_kind(Kind::Failure);
        if let Rung { first, count, params } = self.rung
            && stage.rungs.len() > 1
        {
            problem = problem.and(format!(
                "Its levels {} to {} have the params {params}.",
                first + 1,
                first + count
            ));
        }
        problem.and(tally.explain(stage, &self.filter.names()))
    }
}
