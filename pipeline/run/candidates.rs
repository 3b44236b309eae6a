//! The one loop over the steps: evaluate candidates in parallel, and count them in order.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::context::RunContext;
use super::evaluator::Evaluator;
use super::tally::{Example, Tally};
use crate::curve::{Climbing, Curve, Segment, Stage};
use crate::game::seed_for;
use crate::input::{Kind, Problem};
use crate::puzzle::GameKind;
use crate::steps::Steps;
use crate::steps::filter::{NO_LEVEL, Rejected};
use crate::steps::generate::{Generator, Origin};
use crate::steps::keep::{Evaluated, Kept};

/// A built-in generator that has made no level at all in this time has been given hopeless parameters.
const PATIENCE: Duration = Duration::from_secs(8);

/// A stage gives up after this many climbs that fail in full, and as many more for each that passes.
const FAILED_CLIMBS: u32 = 3;

/// The origin of each candidate, by its index.
pub(super) enum Origins {
    /// Seeds that are drawn from the curve's seed and this name.
    Seeds(String),
    /// Climbs that start from such seeds.
    Climbs(String),
    /// These places among a stage's hand-made levels.
    HandMade(Vec<usize>),
}

impl Origins {
    /// A segment's seeds come from its stage's name and its place in the stage, so editing one
    /// stage never changes another.
    pub(super) fn of_segment(stage: &Stage, segment: &Segment) -> Self {
        Self::of_stage(
            stage,
            match segment.first {
                0 => stage.name.clone(),
                first => format!("{}\0{first}", stage.name),
            },
        )
    }

    pub(super) fn of_stage(stage: &Stage, name: String) -> Self {
        if stage.climb.is_some() { Self::Climbs(name) } else { Self::Seeds(name) }
    }

    pub(super) fn get(&self, curve: &Curve, index: u32) -> Origin {
        match self {
            Self::Seeds(name) => Origin::Seed(seed_for(curve.seed, name, index)),
            Self::Climbs(name) => Origin::Climb(seed_for(curve.seed, name, index)),
            Self::HandMade(places) => Origin::HandMade(places[index as usize]),
        }
    }
}

pub(super) struct Candidates<'a> {
    pub(super) evaluator: Arc<Evaluator<'a>>,
    pub(super) origins: Origins,
    pub(super) tally: Tally,
    /// One thread's time for the candidates in the tally.
    pub(super) time: Duration,
    /// Candidates that were evaluated ahead of need. They count for nothing until their turn.
    ahead: VecDeque<(Result<Evaluated, Problem>, Duration)>,
    /// The identities of the survivors so far, if a repeat is rejected.
    seen: Option<HashSet<String>>,
}

impl<'a> Candidates<'a> {
    /// These candidates, with no regard to duplicates.
    pub(super) fn new(evaluator: Arc<Evaluator<'a>>, origins: Origins) -> Self {
        Self {
            evaluator,
            origins,
            tally: Tally::default(),
            time: Duration::ZERO,
            ahead: VecDeque::new(),
            seen: None,
        }
    }

    /// A segment's seeds, with duplicates rejected unless its stage allows them.
    pub(super) fn of_segment(
        curve: &'a Curve,
        stage: &'a Stage,
        segment: &'a Segment,
        context: &'a RunContext,
    ) -> Self {
        let evaluator = Arc::new(Evaluator::of_segment(curve, stage, segment, context));
        let seen = (!evaluator.allows_duplicates()).then(HashSet::new);
        Self { seen, ..Self::new(evaluator, Origins::of_segment(stage, segment)) }
    }

    /// These candidates as plain samples, with no climb.
    pub(super) fn without_climbs(mut self) -> Self {
        if let Origins::Climbs(name) = self.origins {
            self.origins = Origins::Seeds(name);
        }
        self
    }

    /// The next candidate. If none is waiting, `batch` of them are evaluated side by side.
    pub(super) fn next(&mut self, batch: u32) -> Result<Evaluated, Problem> {
        if self.ahead.is_empty() {
            let (evaluator, origins, first) = (&self.evaluator, &self.origins, self.tally.sampled);
            let evaluate = |index| {
                let started = Instant::now();
                (evaluator.evaluate(origins.get(evaluator.steps.generator.curve, index)), started.elapsed())
            };
            self.ahead =
                (first..first + batch.max(1)).into_par_iter().with_max_len(1).map(evaluate).collect();
        }
        let (evaluated, time) = self.ahead.pop_front().expect("a batch is never empty");
        let mut evaluated = evaluated?;
        self.time += time;
        self.tally.sample(&evaluated.metrics);
        self.tally.tried += evaluated.candidate.climb.as_ref().map_or(0, |(_, climb)| u64::from(climb.tried));
        if let Some((seen, identity)) = self.seen.as_mut().zip(evaluated.candidate.identity.as_ref())
            && evaluated.rejections.is_empty()
            && !seen.insert(identity.clone())
        {
            evaluated.rejections.push(Rejected::duplicate());
        }
        self.count_rejection(&evaluated);
        Ok(evaluated)
    }

    /// The next `count` candidates.
    pub(super) fn take(&mut self, count: u32) -> Result<Vec<Evaluated>, Problem> {
        (1..=count).rev().map(|left| self.next(left)).collect()
    }

    /// Takes chosen survivors through KEEP. Those that fail on fresh bot runs are counted as rejected.
    /// `progress` is the share of a level's work that this is.
    pub(super) fn keep(&mut self, chosen: &mut [Evaluated], progress: f64) -> Result<Vec<Kept>, Problem> {
        let evaluator = &self.evaluator;
        let keep = |chosen| evaluator.keep(chosen).inspect(|_| evaluator.context.progress.advance(progress));
        let results: Vec<_> = chosen.par_iter_mut().map(keep).collect();
        chosen.iter().for_each(|chosen| self.count_rejection(chosen));
        results.into_iter().filter_map(Result::transpose).collect()
    }

    /// Whether a built-in generator has failed on every seed for a long time. A user's own generator
    /// may well be both slow and seldom successful, so it is never cut off.
    pub(super) fn has_made_nothing(&self) -> bool {
        self.time > PATIENCE
            && self.tally.count_of(NO_LEVEL) == self.tally.sampled
            && self.evaluator.steps.analyzer.game.kind() == GameKind::BuiltIn
            && !self.evaluator.stage().sets_max_samples()
    }

    /// Whether its climbs have tried so many levels for each that passed that more are not worth making.
    pub(super) fn is_out_of_effort(&self) -> bool {
        let failed = self.tally.sampled - self.tally.survivors();
        let allowed = |climb: &Climbing| {
            u64::from(climb.effort) * u64::from(FAILED_CLIMBS + (FAILED_CLIMBS + 1) * self.tally.survivors())
        };
        let has_made_nothing = self.tally.count_of(NO_LEVEL) == self.tally.sampled;
        self.evaluator.stage().climb.as_ref().is_some_and(|climb| {
            failed >= FAILED_CLIMBS && (has_made_nothing || self.tally.tried >= allowed(climb))
        })
    }

    fn count_rejection(&mut self, Evaluated { origin, candidate, rejections, .. }: &Evaluated) {
        if let Some(Rejected { name, why, .. }) = rejections.first() {
            let (level, budget, states) = (&candidate.level, candidate.budget, candidate.states);
            self.tally.reject(name, || Example {
                origin: *origin,
                level: level.clone(),
                budget,
                states,
                solution: candidate.solution.clone(),
                attempt: candidate.attempt,
                corner: None,
                why: why.clone(),
            });
        }
    }

    /// The error for candidates that cannot give `what`. `note` goes before the counts.
    pub(super) fn starved(&mut self, what: &str, note: Option<String>) -> Problem {
        // If a faulty key or bound is why the levels seem impossible, that is the thing to say.
        if let Err(problem) = self.evaluator.check_examples(&mut self.tally) {
            return problem;
        }
        let Steps { generator: Generator { curve, stage, .. }, filter, criteria, .. } = &self.evaluator.steps;
        let message = format!("stage `{}` cannot be filled: {what}", stage.name);
        let problem = curve.document.problem(stage.span.clone(), message).of_kind(Kind::Failure);
        let problem =
            note.into_iter().fold(problem, Problem::and).and(self.tally.explain(criteria, &filter.names()));
        if self.has_made_nothing() {
            problem.and("help: to go on trying more seeds, set `max_samples`")
        } else {
            problem
        }
    }
}
