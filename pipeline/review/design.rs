//! Working on one level by hand: judging each edit as its stage would, and finding a harder or an easier level like it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::audit::{Examined, judge_and};
use super::mend::{Mender, changes, size};
use super::small_change::small_change;
use crate::catalogue::BudgetCurve;
use crate::check::default_params;
use crate::curve::{Budget, Criteria, Curve, Model, Requirement, Stage};
use crate::game::{Metrics, Rejection, Rng};
use crate::input::{Problem, Record};
use crate::puzzle::{StackOrder, budget_of};
use crate::run::RunContext;
use crate::steps::analyze::{Analysis, Analyzer};
use crate::steps::generate::Generator;
use crate::text::count;

/// How long one search for a harder or an easier level may take.
const TIME_FOR_A_SEARCH: Duration = Duration::from_secs(4);

/// The least that counts as harder or easier: in the fitted difficulty, in the pass rate, and as a share of anything else.
const DIFFICULTY_STEP: f64 = 10.0;
const RATE_STEP: f64 = 0.1;
const SHARE_STEP: f64 = 0.1;

/// The pass rate and the length go no more than this many steps, since one small change can take either to nothing.
const MOST_STEPS: f64 = 3.0;

pub(crate) struct Designer<'a> {
    pub(crate) curve: &'a Curve,
    pub(crate) stage: Stage,
    /// The parameters and the seed that the level was first made from, as far as they are known.
    pub(crate) params: Option<Value>,
    pub(crate) seed: Option<u32>,
    pub(crate) context: &'a RunContext,
}

#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    Harder,
    Easier,
}

/// A level like another.
pub(crate) struct Varied {
    pub(crate) level: Value,
    /// The metric by which it is harder or easier, with the old value and the new.
    pub(crate) metric: String,
    pub(crate) values: [Option<f64>; 2],
    /// How many letters and numbers of the level differ.
    pub(crate) changed: usize,
}

impl Designer<'_> {
    fn analyzer(&self) -> Analyzer<'_> {
        let mut analyzer = Analyzer::of(self.curve, &self.stage, self.context.limits).playing_every_game();
        analyzer.settings.remove_idle = false;
        analyzer
    }

    /// The level's verdict, metrics and findings, and its pass rate under other budgets.
    pub(crate) fn judge(&self, record: &Record) -> (Examined, Option<BudgetCurve>) {
        let curve = Cell::new(None);
        let more = |analysis: &mut Analysis| {
            // It takes a search for each piece, and a hand-made level loses none under `remove_idle`.
            let is_needless = |metric: &&String| self.stage.settings.remove_idle && *metric == "idle_parts";
            self.stage
                .measure
                .iter()
                .filter(|metric| !is_needless(metric))
                .try_for_each(|metric| analysis.metric(metric).map(drop))?;
            if analysis.metrics.get("pass_rate").is_some() {
                analysis.metric("five_moves_gain")?;
                curve.set(analysis.budget_curve()?);
            }
            Ok(())
        };
        (judge_and(self.analyzer(), &self.stage.criteria, record, more), curve.take())
    }

    /// A level near this one that passes the stage's filters, though maybe not its ranges. Other `draws` find others.
    pub(crate) fn vary(&self, record: &Record, direction: Direction, draws: u32) -> Result<Varied, Problem> {
        let (Self { curve, stage, context, .. }, mut analyzer) = (self, self.analyzer());
        let game = analyzer.game;
        // The level will be hand-made, so a budget that it states is its own.
        if analyzer.settings.budget == Budget::Calibrated && budget_of(game.about(), &record.level).is_some()
        {
            analyzer.settings.budget = Budget::Level;
        }
        let mut criteria = Criteria { require: Vec::new(), ..stage.criteria.clone() };
        let before = judge_and(analyzer.clone(), &criteria, record, |_| Ok(()));
        if direction == Direction::Easier {
            criteria.allow.extend([Rejection::Trivial, Rejection::Dominated]);
        }
        let first_params = stage.segments.first().map(|segment| segment.params.clone());
        let params = self.params.clone().or(first_params).unwrap_or_else(|| default_params(game));
        let origin =
            self.seed.map(|seed| (Generator::new(curve, stage, &params, &criteria, context.limits), seed));

        let (goals, mut tried) = (goals(&before.metrics, direction, &analyzer), 0);
        if goals.is_empty() {
            return Err(Problem::failure(match before.verdict.solution {
                Some(_) => "its figures can go no further that way",
                None => "no win is known for it, so there is nothing to compare another level with",
            }));
        }
        // A level that is generated again may be quite another, so that comes second.
        let origins = || [None].into_iter().chain(origin.map(Some));
        for (require, origin) in goals.iter().flat_map(|goal| origins().map(|origin| (goal.clone(), origin)))
        {
            let other_change =
                |level: &Value, rng: &mut Rng| small_change(game, level, origin, analyzer.solve_limits, rng);
            let (metric, deadline) = (require[0].metric.clone(), Some(Instant::now() + TIME_FOR_A_SEARCH));
            let mender = Mender {
                analyzer: analyzer.clone(),
                criteria: Criteria { require, ..criteria.clone() },
                params: params.clone(),
                order: StackOrder::BottomFirst,
                offers: 1,
                effort: usize::MAX,
                seed: draws,
                context,
                other_change: Some(&other_change),
                deadline,
            };
            let mut mended = mender.mend(record)?;
            context.unless_cancelled()?;
            tried += mended.tried;
            if let Some(offer) = mended.offers.pop() {
                let values = [&before, &offer.examined].map(|examined| examined.metrics.get(&metric));
                return Ok(Varied {
                    changed: size(&changes(&record.level, &offer.level)),
                    level: offer.level,
                    metric,
                    values,
                });
            }
        }
        let word = if direction == Direction::Harder { "harder" } else { "easier" };
        Err(Problem::failure(format!(
            "none of {} near it is clearly {word}; ask again to try others",
            count(tried, "level")
        )))
    }
}

/// The ways in which a level could be clearly harder or easier than one with these metrics, the most telling first.
/// Each is a range to reach, and then ranges that keep other measures from going the wrong way.
fn goals(metrics: &Metrics, direction: Direction, analyzer: &Analyzer) -> Vec<Vec<Requirement>> {
    let sign = if direction == Direction::Harder { 1.0 } else { -1.0 };
    let between = |metric: &str, one: f64, other: f64| {
        let [min, max] =
            [one.min(other), one.max(other)].map(|end| end.is_finite().then(|| Metrics::round(end)));
        Requirement { metric: metric.to_owned(), min, max }
    };
    let (harder, easier) = (sign * f64::INFINITY, -sign * f64::INFINITY);
    let rate = metrics.get("pass_rate").filter(|_| !analyzer.has_budget_for_rate());
    let by_rate = |rate: f64| {
        let [near, far] = [1.0, MOST_STEPS].map(|steps| rate - sign * steps * RATE_STEP);
        (RATE_STEP / 2.0..=1.0).contains(&near).then(|| between("pass_rate", near, far.clamp(0.01, 1.0)))
    };
    // A bot's one win says little of a level's length, but the moves that its pass rate takes do.
    let length =
        if analyzer.has_budget_for_rate() { Some("budget") } else { (!analyzer.plays()).then_some("moves") };
    let by_length = |metric| {
        let moves = metrics.get(metric)?;
        let [near, far] = [1.0, MOST_STEPS].map(|steps| moves + sign * steps * (SHARE_STEP * moves).ceil());
        (near >= 1.0).then(|| between(metric, near, far.max(1.0)))
    };
    let goals = [
        metrics
            .get(Model::METRIC)
            .map(|value| between(Model::METRIC, value + sign * DIFFICULTY_STEP, harder)),
        rate.and_then(by_rate),
        metrics.get("open_mean").map(|open| between("open_mean", open * (1.0 - sign * SHARE_STEP), easier)),
        length.and_then(by_length),
    ];
    let steady = [
        rate.map(|rate| between("pass_rate", (rate + sign * RATE_STEP / 2.0).clamp(0.0, 1.0), easier)),
        metrics
            .get("open_mean")
            .map(|open| between("open_mean", open * (1.0 + sign * SHARE_STEP / 2.0), easier)),
        metrics.get("grade").map(|grade| between("grade", grade, harder)),
    ];
    let with_others = |goal: Requirement| {
        let others: Vec<_> =
            steady.iter().flatten().filter(|other| other.metric != goal.metric).cloned().collect();
        [vec![goal], others].concat()
    };
    goals.into_iter().flatten().map(with_others).collect()
}
