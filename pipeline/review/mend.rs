//! Mending a hand-made level: finding the nearest levels that pass, by the game's `mutate`.
//!
//! It tries levels one change away, then two, and so on. Each round goes on from the few that came
//! nearest to passing, so the first offers have about as few changes as will do.

use std::collections::HashSet;
use std::time::Instant;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::audit::{Examined, judge};
use crate::check::mutated;
use crate::curve::Criteria;
use crate::game::Rng;
use crate::input::{Problem, Record};
use crate::puzzle::{StackOrder, Status, guard};
use crate::run::climb::Gauge;
use crate::run::{RunContext, problem_at};
use crate::search::Stop;
use crate::steps::analyze::Analyzer;
use crate::steps::filter::{Distance, WRONG_PAR};
use crate::steps::generate::identity;

/// The levels tried in the first round, in each later one and in any before a deadline, and how many a round goes on from.
const FIRST_ROUND: usize = 200;
const LATER_ROUNDS: usize = 60;
const SHORT_ROUNDS: usize = 32;
const GOES_ON_FROM: usize = 3;

/// How often `mutate` is called for each level wanted, since it may repeat itself or give nothing.
const CALLS_PER_LEVEL: usize = 10;

pub(crate) struct Mender<'a> {
    pub(crate) analyzer: Analyzer<'a>,
    pub(crate) criteria: Criteria,
    /// What `mutate` is given.
    pub(crate) params: Value,
    /// How the level's file lists stacks. Offers list them the same way.
    pub(crate) order: StackOrder,
    /// How many levels to offer, and the most to try.
    pub(crate) offers: usize,
    pub(crate) effort: usize,
    pub(crate) seed: u32,
    pub(crate) context: &'a RunContext,
    /// Another way to change a level, for where `mutate` gives nothing.
    pub(crate) other_change: Option<OtherChange<'a>>,
    /// When to stop, if someone is waiting. Rounds are then short, and the first offer comes sooner.
    pub(crate) deadline: Option<Instant>,
}

type OtherChange<'a> = &'a (dyn Fn(&Value, &mut Rng) -> Result<Option<Value>, Stop> + Sync);

pub(crate) struct Mended {
    pub(crate) original: Examined,
    /// The least changed first. There are none if the original passes.
    pub(crate) offers: Vec<Offer>,
    pub(crate) tried: usize,
}

/// A level that passes, judged as `audit` judges a hand-made one.
pub(crate) struct Offer {
    pub(crate) level: Value,
    /// The level as its file would have it, and how that differs from what the file has.
    pub(crate) written: Value,
    pub(crate) changes: Vec<Change>,
    pub(crate) examined: Examined,
}

/// One value of a level's JSON that differs. Null stands for one that is absent.
#[derive(Serialize)]
pub(crate) struct Change {
    /// Such as `tubes[2]`.
    pub(crate) at: String,
    pub(crate) from: Value,
    pub(crate) to: Value,
}

impl Mended {
    pub(crate) fn passes(&self) -> bool {
        self.original.findings.is_empty()
    }

    /// A wrong par is no fault of the board, and a fault in the game's code is none of the level.
    fn needs_another_level(&self) -> bool {
        let Examined { findings, verdict, .. } = &self.original;
        verdict.status != Status::Error && findings.iter().any(|finding| finding.name != WRONG_PAR)
    }
}

impl Mender<'_> {
    pub(crate) fn mend(&self, record: &Record) -> Result<Mended, Problem> {
        let work = || {
            let original = judge(self.analyzer.clone(), &self.criteria, record);
            let mut mended = Mended { original, offers: Vec::new(), tried: 0 };
            if mended.needs_another_level() {
                self.search(record, &mut mended)?;
            }
            Ok::<_, Stop>(mended)
        };
        let mended = work().map_err(|stop| problem_at(&record.place(), stop))?;
        if mended.tried == 0 && mended.needs_another_level() && self.other_change.is_none() {
            let game = &self.analyzer.game.about().name;
            let why = "has no `mutate`, or one that never changes this level, so nothing can be offered in its place";
            return Err(Problem::input(format!("{}: {game} {why}", record.place())));
        }
        Ok(mended)
    }

    fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline) && !self.context.limits.is_cancelled()
    }

    /// `level` in the place of the record's, if it passes.
    fn offer(&self, record: &Record, level: &Value) -> Result<Option<Offer>, Stop> {
        let game = self.analyzer.game;
        let examined =
            judge(self.analyzer.clone(), &self.criteria, &guard(|| record.with_level(game, level))?);
        // Reading a level top first turns its stacks over, and so does writing it.
        let as_written = |level| guard(|| game.check_level(level, self.order)).map(|(written, _)| written);
        let written = as_written(level)?;
        let changes = changes(&as_written(&record.level)?, &written);
        Ok(examined.findings.is_empty().then(|| Offer { level: level.clone(), written, changes, examined }))
    }

    /// At most `wanted` levels that are one change away from any of these, and not yet `seen`.
    fn neighbours(
        &self,
        of: &[Value],
        wanted: usize,
        rng: &mut Rng,
        seen: &mut HashSet<String>,
    ) -> Result<Vec<Value>, Stop> {
        let (game, mut levels) = (self.analyzer.game, Vec::new());
        let mut parts = Vec::new();
        for level in of.iter().filter(|_| self.criteria.range("idle_parts").is_some()) {
            parts.extend(guard(|| game.parts(level))?.unwrap_or_default());
        }
        let change =
            |from: &Value| match (mutated(game, from, &self.params, rng.next_u32())?, self.other_change) {
                (None, Some(other_change)) => other_change(from, rng),
                (mutated, _) => Ok(mutated),
            };
        let calls = of.iter().cycle().take(wanted * CALLS_PER_LEVEL).take_while(|_| self.has_time());
        for level in parts.into_iter().map(Ok).chain(calls.map(change).filter_map(Result::transpose)) {
            let level = level?;
            levels.extend(seen.insert(identity(game, &level)?).then_some(level));
            if levels.len() == wanted {
                break;
            }
        }
        Ok(levels)
    }

    fn search(&self, record: &Record, mended: &mut Mended) -> Result<(), Stop> {
        let (gauge, game) = (Gauge::new(&self.analyzer, &self.criteria, None), self.analyzer.game);
        let (mut rng, mut seen) = (Rng::new(self.seed), HashSet::from([identity(game, &record.level)?]));
        let (mut nearest, mut worst) = (vec![record.level.clone()], None);
        while mended.offers.len() < self.offers && mended.tried < self.effort && !nearest.is_empty() {
            let round = match (self.deadline, mended.tried) {
                (Some(_), _) => SHORT_ROUNDS,
                (None, 0) => FIRST_ROUND,
                (None, _) => LATER_ROUNDS,
            };
            let wanted = round.min(self.effort - mended.tried);
            let levels = self.neighbours(&nearest, wanted, &mut rng, &mut seen)?;
            mended.tried += levels.len();
            let read = |level: Value| {
                self.context.progress.count_sampled();
                Ok((gauge.read(&level, worst)?.distance, size(&changes(&record.level, &level)), level))
            };
            let read: Vec<Result<(Distance, usize, Value), Stop>> =
                levels.into_par_iter().filter(|_| self.has_time()).map(read).collect();
            let mut read = read.into_iter().collect::<Result<Vec<_>, _>>()?;
            read.sort_by(|a, b| {
                a.0.tests_left.cmp(&b.0.tests_left).then(a.0.gap.total_cmp(&b.0.gap)).then(a.1.cmp(&b.1))
            });
            for (_, _, level) in read.iter().filter(|(distance, ..)| distance.tests_left == 0) {
                if mended.offers.len() < self.offers {
                    mended.offers.extend(self.offer(record, level)?);
                }
            }
            // Going on from a level that passes would only offer it again with a needless change.
            read.retain(|(distance, ..)| distance.tests_left > 0);
            read.truncate(GOES_ON_FROM);
            worst = read.last().map(|&(distance, ..)| distance);
            nearest = read.into_iter().map(|(.., level)| level).collect();
        }
        mended.offers.sort_by_key(|offer| size(&offer.changes));
        Ok(())
    }
}

pub(super) fn changes(from: &Value, to: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    add_changes(String::new(), from, to, &mut changes);
    changes
}

fn add_changes(at: String, from: &Value, to: &Value, changes: &mut Vec<Change>) {
    match (from, to) {
        _ if from == to => {}
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                let at = if at.is_empty() { key.clone() } else { format!("{at}.{key}") };
                add_changes(at, &from[key], &to[key], changes);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            (0..old.len().max(new.len()))
                .for_each(|place| add_changes(format!("{at}[{place}]"), &from[place], &to[place], changes));
        }
        _ => changes.push(Change { at, from: from.clone(), to: to.clone() }),
    }
}

/// How many letters and other values differ.
pub(super) fn size(changes: &[Change]) -> usize {
    let size = |Change { from, to, .. }: &Change| match from.as_str().zip(to.as_str()) {
        Some((from, to)) => strsim::levenshtein(from, to),
        None => 1,
    };
    changes.iter().map(size).sum()
}
