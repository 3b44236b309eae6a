//! Measuring hand-made levels that come with no curve, and finding what is wrong with them.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::batch::in_order;
use super::spikes::spikes;
use crate::check::{Effort, conform};
use crate::curve::{Criteria, MeasureSettings};
use crate::game::{Limit, Limits, Metrics, Rejection};
use crate::input::{Problem, Record};
use crate::puzzle::wording::{ambiguity, headline};
use crate::puzzle::{AnyGame, Status, Verdict, metrics_of};
use crate::search::{Stop, limited};
use crate::steps::analyze::{Aids, Analysis, Analyzer};
use crate::steps::filter::{Filter, NEVER_WON, Rejected, WRONG_PAR};
use crate::steps::generate::{NewLevel, identity};
use crate::steps::solve::solve;
use crate::text::{spelling, suggest};

/// The findings that are only warnings, unless an audit is strict.
const SPIKE: &str = "spike";
const MAY_BE_AMBIGUOUS: &str = "may_be_ambiguous";

/// One level, solved and measured.
pub(crate) struct Examined {
    pub(crate) verdict: Verdict,
    pub(crate) metrics: Metrics,
    /// The time or memory limit that stopped its measuring.
    cut_short: Option<Limit>,
    pub(crate) findings: Vec<Rejected>,
    identity: Option<String>,
}

impl Examined {
    pub(crate) fn ran_out_of_memory(&self) -> bool {
        self.cut_short.or(self.verdict.limit) == Some(Limit::Memory)
    }

    /// A sentence on the limit that stopped its measuring, if one did.
    pub(crate) fn why_cut_short(&self) -> Option<String> {
        self.cut_short.map(|limit| {
            format!("the {} limit ran out while it was measured; raise {}", limit.name(), limit.flag())
        })
    }

    /// What `solve --json` says, and the metrics.
    pub(crate) fn json(&self) -> Value {
        let mut json = json!(self.verdict);
        if let Some(limit) = self.cut_short {
            json["limit"] = json!(limit);
        }
        json["metrics"] = json!(self.metrics);
        if !self.findings.is_empty() && self.verdict.solution.is_some() {
            json["findings"] = json!(self.findings);
        }
        json
    }
}

/// Takes the usual metrics of a level, what undo and helpers are worth, and the metrics named in `more`.
pub(crate) fn analyze(
    game: &dyn AnyGame,
    settings: MeasureSettings,
    record: &Record,
    more: &[String],
    limits: Limits,
) -> Examined {
    examine(Analyzer::new(game, settings, limits), record, |analysis, findings| {
        findings.extend(Filter::unreached_rate(analysis)?);
        analysis.take_usual(Aids::Measure)?;
        more.iter().try_for_each(|metric| analysis.metric(metric).map(drop))
    })
}

/// The game's metric of this name, however it was spelt.
pub(crate) fn metric_named(game: &dyn AnyGame, name: &str) -> Result<String, Problem> {
    metric_among(&Vec::from_iter(metrics_of(game.about()).into_iter().map(|metric| metric.name)), name)
}

pub(crate) fn metric_among(known: &[String], name: &str) -> Result<String, Problem> {
    let unknown = || Problem::input(format!("unknown metric `{name}`; {}", suggest(name, known)));
    known.iter().find(|known| spelling(known) == spelling(name)).cloned().ok_or_else(unknown)
}

/// How levels are audited.
pub(crate) struct Audit<'a> {
    pub(crate) game: &'a dyn AnyGame,
    pub(crate) settings: MeasureSettings,
    /// The findings to leave out.
    pub(crate) allow: &'a [&'static str],
    /// Whether a warning, such as a spike in difficulty, counts as a fault.
    pub(crate) strict: bool,
}

impl Audit<'_> {
    /// The finding of this name, if it is one that can be left out.
    pub(crate) fn waivable(name: &str) -> Result<&'static str, String> {
        let rejections = Rejection::ALL.into_iter().filter(|rejection| rejection.can_be_waived());
        let known: Vec<_> =
            rejections.map(Rejection::name).chain([WRONG_PAR, SPIKE, MAY_BE_AMBIGUOUS]).collect();
        known.iter().copied().find(|known| *known == spelling(name)).ok_or_else(|| suggest(name, &known))
    }

    /// Audits levels that are in playing order. `on_level` is called as each is done.
    pub(crate) fn run(&self, records: &[Record], limits: Limits, on_level: impl Fn()) -> Vec<Examined> {
        let mut levels = Vec::new();
        let audit = |record: &Record, limits| self.level(record, limits);
        in_order(records, limits, audit, Examined::ran_out_of_memory, |_, level| {
            on_level();
            levels.push(level);
        });
        compare_levels(records, &mut levels);
        for level in &mut levels {
            level.findings.retain(|finding| !self.allow.contains(&finding.name.as_str()));
        }
        levels
    }

    fn level(&self, record: &Record, limits: Limits) -> Examined {
        let allow =
            Rejection::ALL.into_iter().filter(|rejection| self.allow.contains(&rejection.name())).collect();
        let analyzer = Analyzer::new(self.game, self.settings, limits);
        judge(analyzer, &Criteria { allow, ..Criteria::default() }, record)
    }

    /// The status that a level's findings are as bad as. It gives the exit code.
    pub(crate) fn severity(&self, level: &Examined) -> Status {
        let severity = |name: &str| match name {
            SPIKE | MAY_BE_AMBIGUOUS if !self.strict => Status::Solved,
            _ if name == Rejection::Tangled.name() || name == NEVER_WON => Status::Truncated,
            _ => Status::Impossible,
        };
        level.findings.iter().map(|finding| severity(&finding.name)).fold(level.verdict.status, Status::max)
    }
}

/// Solves and measures a level, and finds every reason for which these criteria would reject it.
pub(super) fn judge(analyzer: Analyzer, criteria: &Criteria, record: &Record) -> Examined {
    judge_and(analyzer, criteria, record, |_| Ok(()))
}

/// As [`judge`], and then has `more` take further measurements.
pub(super) fn judge_and(
    analyzer: Analyzer,
    criteria: &Criteria,
    record: &Record,
    more: impl Fn(&mut Analysis) -> Result<(), Stop>,
) -> Examined {
    let filter = Filter::new(&analyzer, criteria);
    let mut level = examine(analyzer, record, |analysis, findings| {
        *findings = filter.apply(analysis, Some(record))?;
        analysis.take_usual(Aids::Skip)?;
        more(analysis)
    });
    let doubt = ambiguity(&level.verdict).filter(|_| !criteria.allow.contains(&Rejection::Ambiguous));
    level.findings.extend(doubt.map(|why| Rejected::new(MAY_BE_AMBIGUOUS, why)));
    // Its win stands, but a level has not passed unless every filter has run.
    level.findings.extend(level.why_cut_short().map(|why| Rejected::new(Rejection::Tangled, why)));
    level
}

/// Solves a level, and has `measure` take its metrics and add its findings. All share one time limit.
fn examine(
    analyzer: Analyzer,
    record: &Record,
    measure: impl Fn(&mut Analysis, &mut Vec<Rejected>) -> Result<(), Stop>,
) -> Examined {
    let analyzer = analyzer.timed_from_now();
    let work = || {
        conform::check_luck(analyzer.game, &record.level)?;
        let mut solved = solve(&analyzer, NewLevel::HandMade(record), None)?;
        let mut verdict = solved.verdict.take().expect("a hand-made level has a verdict");
        let (mut analysis, mut findings) = (analyzer.analyze(solved), Vec::new());
        let measured = match analysis.candidate.cut_short {
            Some(limit) => Err(limit),
            None => limited(measure(&mut analysis, &mut findings))?,
        };
        verdict.check = verdict.check.max(analysis.check_claims(Effort::Full)?);
        let identity = Some(identity(analyzer.game, &record.level)?);
        Ok(Examined { verdict, metrics: analysis.metrics, cut_short: measured.err(), findings, identity })
    };
    work().unwrap_or_else(|stop| {
        let (verdict, name) = match stop {
            Stop::Fault(fault) => (Verdict::error(fault), "error"),
            Stop::Limit(limit) => (Verdict::truncated(limit, 0), Rejection::Tangled.name()),
        };
        let findings = vec![Rejected::new(name, headline(&verdict))];
        Examined { verdict, metrics: Metrics::default(), cut_short: None, findings, identity: None }
    })
}

/// Adds what only shows between levels: duplicates, and spikes among those that can be won.
fn compare_levels(records: &[Record], levels: &mut [Examined]) {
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
    let spikes = spikes(&won.iter().map(|level| &level.metrics).collect::<Vec<_>>());
    for (level, why) in won.iter_mut().zip(spikes) {
        level.findings.extend(why.map(|why| Rejected::new(SPIKE, why)));
    }
}
