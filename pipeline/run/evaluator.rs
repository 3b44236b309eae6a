//! The steps for one stage and one set of parameters, with the cache in front of them.

use serde_json::Value;

use super::cache::CacheBucket;
use super::climb::climb;
use super::context::{RunContext, problem_at};
use super::tally::Tally;
use crate::curve::{Criteria, Curve, Segment, Stage};
use crate::game::Rejection;
use crate::input::{self, Problem};
use crate::puzzle::{CUT_SHORT, Check, GameKind, guard};
use crate::search::Stop;
use crate::steps::Steps;
use crate::steps::analyze::{Analyzer, BotRuns};
use crate::steps::filter::Filter;
use crate::steps::generate::{Generator, Origin};
use crate::steps::keep::{Evaluated, Kept, StepError};

pub(super) struct Evaluator<'a> {
    pub(super) steps: Steps<'a>,
    pub(super) bucket: CacheBucket<'a>,
    pub(super) context: &'a RunContext,
}

impl<'a> Evaluator<'a> {
    pub(super) fn of_segment(
        curve: &'a Curve,
        stage: &'a Stage,
        segment: &'a Segment,
        context: &'a RunContext,
    ) -> Self {
        Self::new(curve, stage, segment.first, &segment.params, stage.criteria_of(segment), context)
    }

    /// For the stage's level at `place`, and those with the same settings. `params` is null if they are hand-made.
    pub(super) fn new(
        curve: &'a Curve,
        stage: &'a Stage,
        place: u32,
        params: &'a Value,
        criteria: Criteria,
        context: &'a RunContext,
    ) -> Self {
        let analyzer = Analyzer::at(curve, stage, place, &criteria, context.limits);
        let climbs = stage.climb.as_ref().map(|climb| (climb, &criteria, &curve.model, &curve.players));
        let generator = Generator::new(curve, stage, params, &criteria, context.limits);
        let givens = generator
            .givens
            .map(|givens| (givens, input::digest(Value::from(stage.blanks.clone()).to_string())));
        let rules = format!("{:?} {climbs:?} {givens:?}", analyzer.lengths);
        let bucket = context.cache.bucket(curve, params, &analyzer.settings, &rules);
        let filter = Filter::new(&analyzer, &criteria);
        Self { steps: Steps { generator, analyzer, criteria, filter }, bucket, context }
    }

    pub(super) fn stage(&self) -> &'a Stage {
        self.steps.generator.stage
    }

    pub(super) fn allows_duplicates(&self) -> bool {
        let about = self.steps.analyzer.game.about();
        self.stage().criteria.allow.contains(&Rejection::Duplicate) || !about.rejects(Rejection::Duplicate)
    }

    pub(super) fn evaluate(&self, origin: Origin) -> Result<Evaluated, Problem> {
        let key = self.cache_key(origin);
        let mut evaluated = self.attempt(origin, || {
            let known = match (origin, &self.stage().climb, self.bucket.get(&key)) {
                (Origin::Climb(seed), Some(climbing), None) => {
                    Some(climb(&self.steps, climbing, seed, self.context)?)
                }
                (.., cached) => cached,
            };
            Ok(self.steps.evaluate(origin, known)?)
        })?;
        self.bucket.put(&key, &mut evaluated.candidate);
        // A climb has counted each level that it tried.
        if !matches!(origin, Origin::Climb(_)) {
            self.context.progress.count_sampled();
        }
        Ok(evaluated)
    }

    pub(super) fn keep(&self, chosen: &mut Evaluated) -> Result<Option<Kept>, Problem> {
        let kept = self.attempt(chosen.origin, || self.steps.keep(chosen))?;
        self.bucket.put(&self.cache_key(chosen.origin), &mut chosen.candidate);
        Ok(kept)
    }

    /// Checks the examples of `impossible` in a tally that a user is going to see. Sampling alone
    /// does not check the levels that it turns down.
    pub(super) fn check_examples(&self, tally: &mut Tally) -> Result<(), Problem> {
        let analyzer = &self.steps.analyzer;
        for example in tally.examples.get_mut(Rejection::Impossible.name()).into_iter().flatten() {
            let check = || {
                let puzzle = analyzer.game.open(&example.level)?;
                let within = example.budget.or(puzzle.supply()?);
                Ok::<_, Stop>(analyzer.check_impossible(puzzle.as_ref(), within, example.states)?)
            };
            if analyzer.game.kind() != GameKind::BuiltIn
                && self.attempt(example.origin, || Ok(guard(check)?))? == Some(Check::CutShort)
            {
                example.why += &format!(" That rests on {CUT_SHORT}.");
            }
        }
        Ok(())
    }

    /// Gives each example of `dominated` the corner bot's win as its solution.
    pub(super) fn add_corner_wins(&self, tally: &mut Tally) -> Result<(), Problem> {
        let analyzer = &self.steps.analyzer;
        for example in tally.examples.get_mut(Rejection::Dominated.name()).into_iter().flatten() {
            let setup = analyzer.setup(example.budget, BotRuns::First);
            let play = || analyzer.game.open(&example.level)?.corner_win(&example.solution, &setup);
            if let Some(win) = self.attempt(example.origin, || Ok(guard(play)?))? {
                (example.solution, example.corner) = (win.line, Some(win.tags));
            }
        }
        Ok(())
    }

    pub(super) fn cache_key(&self, origin: Origin) -> String {
        match origin {
            Origin::Seed(seed) => seed.to_string(),
            Origin::Climb(seed) => (1 << 32 | u64::from(seed)).to_string(),
            Origin::HandMade(place) => input::digest(self.stage().records[place].level.to_string()),
        }
    }

    fn attempt<T>(&self, origin: Origin, work: impl FnOnce() -> Result<T, StepError>) -> Result<T, Problem> {
        self.context.unless_cancelled()?;
        let result = work();
        // A search that is cancelled ends as if its time had run out.
        self.context.unless_cancelled()?;
        result.map_err(|error| problem_at(&self.steps.generator.place(origin), error))
    }
}
