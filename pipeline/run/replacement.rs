//! Finding and proving a level that is to take a locked one's place.

use std::collections::HashSet;

use super::candidates::{Candidates, Origins};
use super::context::RunContext;
use super::evaluator::Evaluator;
use super::locked::by_identity;
use super::sampler::Sampler;
use super::variety::StageLevels;
use crate::catalogue::{Catalogue, Entry, Lock};
use crate::curve::{Climbing, Criteria, Curve, Model, Requirement, Segment, Stage};
use crate::game::{Metrics, Rejection};
use crate::input::{Kind, Problem, Record};
use crate::steps::filter::Rejected;
use crate::steps::generate::identity;
use crate::text::indent;

/// How much higher the pass rate of an easier level is, at the least and at the most.
const EASIER_RATE: [f64; 2] = [0.15, 0.4];

/// What is asked of a replacement, beyond what its stage asks.
#[derive(Default)]
pub(crate) struct Wish {
    pub(crate) easier: bool,
    /// These take the place of the stage's ranges for their metrics.
    pub(crate) require: Vec<Requirement>,
    pub(crate) allow: Vec<Rejection>,
}

impl Wish {
    pub(crate) fn is_plain(&self) -> bool {
        !self.easier && self.require.is_empty() && self.allow.is_empty()
    }
}

/// The search for a level in the place of `old`.
pub(crate) struct Replacement<'a> {
    pub(crate) curve: &'a Curve,
    pub(crate) lock: &'a Lock,
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) old: &'a Entry,
    pub(crate) wish: &'a Wish,
    pub(crate) context: &'a RunContext,
}

impl Replacement<'_> {
    /// Another level of its stage, with the parameters that it was made with. An easier one may be
    /// rare, so it is climbed to if sampling finds none.
    pub(crate) fn sampled(&self) -> Result<Entry, Problem> {
        let (Self { curve, old, .. }, about) = (self, self.curve.game.about());
        let Some(stage) = curve.stage(&old.stage).filter(|stage| !stage.segments.is_empty()) else {
            let (number, stage) = (old.number, &old.stage);
            return Err(Problem::input(format!(
                "the curve samples no stage `{stage}`, so give a level for number {number} with --file"
            )));
        };
        let mut stage = self.one_level_of(stage)?;
        match self.sample(&stage) {
            Err(starved) if starved.kind == Kind::Failure && stage.climb.is_none() && about.can_climb => {
                (stage.climb, stage.choice) =
                    (Some(Climbing { effort: stage.usual_effort(about), aim: None }), 1);
                self.sample(&stage).map_err(|_| starved)
            }
            sampled => sampled,
        }
        .map_err(|problem| match problem.kind {
            Kind::Failure => {
                problem.and("help: nothing was changed. `replace` also takes --require, --allow and --file")
            }
            _ => problem,
        })
    }

    /// Says so if an easier level can only be a shorter one.
    pub(crate) fn caveat(&self) -> Option<String> {
        let easier = easier_than(self.old).ok().filter(|_| self.wish.easier)?;
        is_by_length(&easier).then(|| {
            format!("no bot finds level {} hard, so the easier level is a shorter one", self.old.number)
        })
    }

    /// A hand-made level, measured as the stage's are. Its filters apply, but not its ranges.
    pub(crate) fn hand_made(&self, record: &Record) -> Result<Entry, Problem> {
        let Self { curve, old, wish, context, .. } = *self;
        let mut stage = curve.stage_or_first(&old.stage).with_budget_rate(old.budget_rate);
        stage.criteria = Criteria { require: wish.require.clone(), ..stage.criteria };
        stage.criteria.allow.extend(&wish.allow);
        (stage.records, stage.climb, stage.settings.remove_idle) = (vec![record.clone()], None, false);
        stage.givens = None;
        let evaluator =
            Evaluator::new(curve, &stage, 0, &serde_json::Value::Null, stage.criteria.clone(), context);
        let mut candidates = Candidates::new(evaluator.into(), Origins::HandMade(vec![0]));
        let mut evaluated = [candidates.next(1)?];
        if evaluated[0].rejections.is_empty()
            && let Some(kept) = candidates.keep(&mut evaluated, 1.0)?.pop()
        {
            return Ok(Entry { stage: old.stage.clone(), ..kept.entry });
        }
        let reasons = evaluated[0]
            .rejections
            .iter()
            .map(|Rejected { name, why, .. }| indent(&format!("{name}: {why}")));
        let refusal = Problem::failure(format!("{}: this level cannot ship", record.place()));
        Err(reasons
            .fold(refusal, Problem::and)
            .and("help: `winnable mend` offers levels near it, and --allow waives a filter"))
    }

    /// The stage as it applies to this one level.
    fn one_level_of(&self, stage: &Stage) -> Result<Stage, Problem> {
        let Self { curve, lock, old, wish, .. } = *self;
        let first = lock.first_revisions();
        let place =
            first.iter().take(old.number as usize - 1).filter(|entry| entry.stage == old.stage).count()
                as u32;
        let planned =
            stage.segments.iter().rfind(|segment| segment.first <= place).unwrap_or(&stage.segments[0]);
        let made_with =
            [old].into_iter().chain(lock.earlier(old.number)).filter(|entry| entry.stage == old.stage);
        let params = made_with.filter_map(|entry| curve.game.params(entry.params.as_ref()?).ok()).next();
        let mut bands = stage.segments.iter().filter_map(|segment| segment.band.as_ref());
        let band = bands.find(|band| band.is_met_by(&old.metrics)).or(planned.band.as_ref());

        let rate =
            old.budget_rate.map(|rate| if wish.easier { (rate + EASIER_RATE[0]).min(1.0) } else { rate });
        let mut one = stage.with_budget_rate(rate);
        let easier = wish.easier.then(|| easier_than(old)).transpose()?;
        if let Some(easier) = &easier {
            // The stage's own measures of difficulty would hold it back.
            let is_a_length =
                |metric: &str| is_by_length(easier) && ["moves", "shortest", "budget"].contains(&metric);
            let holds_back = |metric: &str| {
                metric == Model::METRIC || metric.starts_with("pass_rate") || is_a_length(metric)
            };
            one.criteria.require.retain(|range| !holds_back(&range.metric));
        }
        for range in
            band.filter(|_| !wish.easier).into_iter().chain(easier.iter().flatten()).chain(&wish.require)
        {
            one.criteria = one.criteria.with_range(range.clone());
        }
        one.criteria.allow.extend(&wish.allow);
        let params = params.unwrap_or_else(|| planned.params.clone());
        one.segments = vec![Segment { first: 0, count: 1, params, band: None }];
        Ok(one)
    }

    /// The best level that the curve has never had, and that has its stage's variety.
    fn sample(&self, stage: &Stage) -> Result<Entry, Problem> {
        let Self { curve, lock, catalogue, old, context, .. } = *self;
        let game = curve.game.as_ref();
        let known = by_identity(curve, catalogue.levels.iter().chain(lock.all_earlier()));
        let vetoed: HashSet<_> =
            lock.vetoes.iter().filter_map(|veto| identity(game, &veto.level).ok()).collect();
        let mut variety = StageLevels::new(curve, stage, &known)?;
        let seeds = format!("{}\0level {}\0revision {}", stage.name, old.number, old.revision + 1);
        let mut sampler = Sampler::new(curve, stage, &stage.segments[0], context).without_advice();
        sampler.candidates.origins = Origins::of_stage(stage, seeds);
        loop {
            let kept = sampler.take(1)?.remove(0);
            let fits = if known.contains_key(&kept.identity) || vetoed.contains(&kept.identity) {
                Err(Rejected::duplicate())
            } else {
                variety.as_mut().map_or(Ok(()), |levels| levels.admit(&kept))
            };
            match fits {
                Ok(()) => return Ok(kept.entry),
                Err(rejected) => sampler.reject(&kept, rejected),
            }
        }
    }
}

fn is_by_length(easier: &[Requirement]) -> bool {
    easier[0].metric == "moves"
}

/// The ranges that make a level clearly easier than this one, by the best measure that it has.
fn easier_than(old: &Entry) -> Result<Vec<Requirement>, Problem> {
    let range = |metric: &str, min: Option<f64>, max: Option<f64>| Requirement {
        metric: metric.to_owned(),
        min: min.map(Metrics::round),
        max: max.map(Metrics::round),
    };
    let (rate, moves) = (old.metrics.get("pass_rate"), old.solution.len() as f64);
    let no_harder =
        rate.map(|rate| range("pass_rate", Some(old.metrics.get("pass_rate_low").unwrap_or(rate)), None));
    let easier = match (old.metrics.get(Model::METRIC), rate, old.metrics.get("open_mean")) {
        (Some(difficulty), ..) => {
            vec![range(Model::METRIC, Some(difficulty - 40.0), Some(difficulty - 15.0))]
        }
        (_, Some(rate), _) if rate + EASIER_RATE[0] <= 1.0 => {
            vec![range("pass_rate", Some(rate + EASIER_RATE[0]), Some((rate + EASIER_RATE[1]).min(1.0)))]
        }
        (.., Some(open)) => {
            vec![range("open_mean", Some(1.2 * open), None), range("grade", None, old.metrics.get("grade"))]
        }
        _ if moves > 1.0 => {
            [range("moves", None, Some((0.85 * moves).floor()))].into_iter().chain(no_harder).collect()
        }
        _ => {
            return Err(Problem::input(format!(
                "level {} is won in one move, so none is easier",
                old.number
            )));
        }
    };
    Ok(easier)
}
