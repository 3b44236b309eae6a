//! Locked levels in a run. Each is proved again. One that was edited by hand is solved and measured again,
//! and one whose figures come from other bots than the curve's is played again.

use std::collections::HashMap;

use super::context::{RunContext, in_parallel, problem_at};
use super::recheck::{Depth, Recheck, outdated_warning, recheck};
use crate::catalogue::{Candidate, Entry, Found, Lock};
use crate::check::{Effort, trust};
use crate::curve::{Budget, Curve, Model, Stage};
use crate::input::Problem;
use crate::puzzle::wording::headline;
use crate::puzzle::{Check, Probe, Refusal, StackOrder, budget_of, guard, with_budget};
use crate::search::Stop;
use crate::steps::analyze::{Analyzer, BotRuns};
use crate::steps::generate::{NewLevel, identity};
use crate::steps::keep::{Kept, StepError, keep};
use crate::steps::solve::solve;
use crate::text::{count, list, tidy};

/// The locked levels by their identity. A stage that allows duplicates can have several of one.
pub(super) type LockedLevels<'a> = HashMap<String, Vec<&'a Entry>>;

/// An entry that the game no longer takes is left out.
pub(super) fn by_identity<'a>(curve: &Curve, entries: impl Iterator<Item = &'a Entry>) -> LockedLevels<'a> {
    let mut levels = LockedLevels::new();
    for entry in entries {
        if let Ok(identity) = identity(curve.game.as_ref(), &entry.level) {
            levels.entry(identity).or_default().push(entry);
        }
    }
    levels
}

/// The boards that have ever been locked. `shipped` are the lock's levels. Other levels are chosen
/// around the first revisions, so that changing a locked level moves none of them.
pub(super) fn locked_levels<'a>(curve: &Curve, lock: &'a Lock, shipped: &'a [Kept]) -> LockedLevels<'a> {
    let identity = |entry: &Entry| match &shipped[entry.number as usize - 1] {
        now if now.entry.revision == entry.revision => Some(now.identity.clone()),
        _ => identity(curve.game.as_ref(), &entry.level).ok(),
    };
    let mut locked = LockedLevels::new();
    for entry in lock.first_revisions() {
        identity(entry).into_iter().for_each(|identity| locked.entry(identity).or_default().push(entry));
    }
    for entry in lock.all_earlier().chain(&lock.levels).filter(|entry| entry.revision > 0) {
        identity(entry).into_iter().for_each(|identity| _ = locked.entry(identity).or_insert(vec![entry]));
    }
    locked
}

/// Locked levels that still hold.
pub(crate) struct Reproved {
    /// With the hints that the curve now asks for.
    pub(crate) levels: Vec<Kept>,
    /// Those that were measured again, as the lock file should now hold them.
    pub(super) remeasured: Vec<Entry>,
    pub(crate) warnings: Vec<String>,
}

/// `entries` have shipped: they are some of the lock's, or those of a daily pack that is extended.
pub(crate) fn reprove(
    curve: &Curve,
    lock: &Lock,
    entries: &[Entry],
    context: &RunContext,
) -> Result<Reproved, Problem> {
    let results = in_parallel(entries, |entry, _| {
        let is_locked = entry.date.as_ref().is_none_or(|date| lock.date(date).is_some());
        let (file, what) = if is_locked {
            (tidy(&Lock::path(curve)), "is locked")
        } else {
            ("the pack".to_owned(), "has shipped")
        };
        let place = format!("{file}: {}", name_of(entry));
        let stage = curve.stage_or_first(&entry.stage);
        let is_edited = is_locked && lock.is_edited(entry);
        let is_stale = is_locked && !is_edited && !lock.is_measured_by(curve, entry);
        let result = guard(|| {
            if is_edited {
                let own = budget_of(curve.game.about(), &entry.level).or(entry.budget());
                return remeasure(curve, stage, entry, own.map_or(Budget::None, Budget::Fixed), context);
            }
            let mut held = hold(curve, stage, entry, context)?;
            if let Some((kept, _)) = held.as_mut().ok().filter(|_| is_stale) {
                play_again(Analyzer::of(curve, stage, context.limits), &mut kept.entry)?;
            }
            Ok(held)
        });
        context.unless_cancelled()?;
        context.progress.advance(1.0);
        match result.map_err(|error| problem_at(&place, error))? {
            Err(flaw) => {
                let help = format!(
                    "help: mend the rules, or put another level there with `winnable replace {} {}`",
                    tidy(&curve.path),
                    entry.number
                );
                let problem = Problem::failure(format!("{place} {what}, and no longer holds: {flaw}"));
                Err(if entry.date.is_none() { problem.and(help) } else { problem })
            }
            Ok((kept, recheck)) => Ok((kept, recheck, is_edited, is_stale)),
        }
    })?;
    let mut reproved = Reproved { levels: Vec::new(), remeasured: Vec::new(), warnings: Vec::new() };
    let (mut unproved, mut outdated, mut other_figures) = (Vec::new(), Vec::new(), 0);
    for (old, (kept, recheck, is_edited, is_stale)) in entries.iter().zip(results) {
        if is_edited {
            let name = name_of(&kept.entry);
            reproved
                .warnings
                .push(format!("{name} was edited in the lock file, so it was solved and measured again"));
        }
        let has_other_figures =
            is_stale && (&old.metrics, &old.budget_curve) != (&kept.entry.metrics, &kept.entry.budget_curve);
        other_figures += usize::from(has_other_figures);
        // A lock file of the first release is rewritten only if a figure has changed.
        if is_edited || has_other_figures || is_stale && lock.knows_its_bots() {
            reproved.remeasured.push(kept.entry.without_hints());
        }
        if let Recheck::Outdated(why) = &recheck {
            outdated.push((name_of(&kept.entry), why.clone()));
        }
        unproved.extend((recheck == Recheck::NotProvedAgain).then(|| name_of(&kept.entry)));
        reproved.levels.push(kept);
    }
    if other_figures > 0 {
        let levels = count(other_figures, "locked level");
        reproved.warnings.push(format!(
            "the bots or the model have changed, so the figures of {levels} were measured again; nothing that players see has changed"
        ));
    }
    reproved.warnings.extend(outdated_warning(&outdated));
    if !unproved.is_empty() {
        let (how_many, names) = (count(unproved.len(), "locked level"), list(unproved));
        reproved.warnings.push(format!(
            "a limit kept {how_many} from being proved again, though each still replays: {names}"
        ));
    }
    Ok(reproved)
}

fn name_of(entry: &Entry) -> String {
    entry
        .date
        .as_ref()
        .map_or_else(|| format!("level {}", entry.number), |date| format!("the level for {date}"))
}

/// A level with the result of its check, or why it no longer holds.
type Outcome = Result<Result<(Kept, Recheck), String>, StepError>;

fn hold(curve: &Curve, stage: &Stage, entry: &Entry, context: &RunContext) -> Outcome {
    let (game, analyzer) = (curve.game.as_ref(), Analyzer::of(curve, stage, context.limits));
    let result = recheck(&analyzer, entry, Depth::Prove, None);
    if let Recheck::Fails(flaw) = result {
        return Ok(Err(flaw));
    }
    let setup = analyzer.setup(entry.budget(), BotRuns::Fresh);
    let hints = |wrong_moves| {
        game.open(&entry.level)?.hints(&entry.solution, wrong_moves, &setup)?.ok_or(StepError::TooManyHints)
    };
    let entry = Entry { hints: curve.hints.map(hints).transpose()?, ..entry.clone() };
    let check = (result == Recheck::CheckCutShort).then_some(Check::CutShort);
    Ok(Ok((
        Kept {
            identity: identity(game, &entry.level)?,
            entry,
            check,
            may_lack_grading: false,
            lacks_optimum: false,
        },
        result,
    )))
}

/// Measures again what the bots and the model say of a level. Its budget and its scores for stars stay.
fn play_again(mut analyzer: Analyzer, entry: &mut Entry) -> Result<(), Stop> {
    analyzer.settings.budget = entry.budget_rate.map_or(Budget::Level, Budget::PassRate);
    let is_of_bots = |name: &str| {
        let probe = analyzer.probe_of(name);
        name == Model::METRIC || name.starts_with("pass_rate") || probe.plays() && probe != Probe::Stars
    };
    let mut fixed = entry.metrics.clone();
    fixed.retain(|name| !is_of_bots(name));
    let candidate = Candidate {
        level: entry.level.clone(),
        authored: true,
        found: Found::Win,
        solution: entry.solution.clone(),
        attempt: entry.attempt(),
        budget: entry.budget(),
        solved: fixed.clone(),
        ..Candidate::default()
    };
    let mut analysis = analyzer.analyze(candidate.into());
    let named = analyzer.players.iter().map(|player| format!("pass_rate_{}", player.name));
    let had = entry.metrics.iter().map(|(name, _)| name.to_owned()).filter(|name| is_of_bots(name));
    had.chain(named)
        .chain([Model::METRIC.to_owned()])
        .try_for_each(|name| analysis.metric(&name).map(drop))?;
    analysis.metrics.merge(&fixed);
    entry.budget_curve = analysis.budget_curve()?;
    entry.metrics = analysis.metrics;
    Ok(())
}

/// A locked level, solved and measured under another budget.
pub(crate) fn with_other_budget(
    curve: &Curve,
    entry: &Entry,
    budget: Budget,
    context: &RunContext,
) -> Result<Entry, Problem> {
    let (about, name) = (curve.game.about(), name_of(entry));
    let refuse = |why: String| Problem::failure(format!("nothing was changed in {name}: {why}"));
    if !about.budgets {
        return Err(Problem::input(format!("{} has no move budget", about.name)));
    }
    let moves = if let Budget::Fixed(moves) = budget { Some(moves) } else { None };
    let entry =
        Entry { level: with_budget(about, entry.level.clone(), moves), budget_rate: None, ..entry.clone() };
    let outcome = guard(|| remeasure(curve, curve.stage_or_first(&entry.stage), &entry, budget, context));
    let entry = outcome.map_err(|error| problem_at(&name, error))?.map_err(refuse)?.0.entry;
    match entry.budget() {
        None => Err(refuse("no budget gives the bot that pass rate".to_owned())),
        Some(most) if moves > Some(most) => {
            Err(refuse(format!("it has material for only {}", count(most, "move"))))
        }
        Some(_) => Ok(entry),
    }
}

/// Solves and measures a level afresh. No filter applies.
fn remeasure(curve: &Curve, stage: &Stage, entry: &Entry, budget: Budget, context: &RunContext) -> Outcome {
    let level = match curve.game.check_level(&entry.level, StackOrder::BottomFirst) {
        Err(Refusal::Invalid(invalid)) => return Ok(Err(format!("it is not a valid level: {invalid}"))),
        checked => checked?.0,
    };
    let mut analyzer = Analyzer::of(curve, stage, context.limits);
    analyzer.settings.budget = budget;
    let solved = solve(&analyzer, NewLevel::Shipped(&level), None)?;
    if let Some(verdict) = solved.verdict.as_ref().filter(|verdict| verdict.solution.is_none()) {
        if analyzer.plays() {
            return Ok(Err(headline(verdict)));
        }
        let verdict = trust::solve(
            analyzer.game,
            curve.game.open(&level)?.as_ref(),
            &analyzer.question(verdict.within),
            Effort::Full,
        )?;
        return Ok(Err(headline(&verdict)));
    }
    let mut analysis = analyzer.analyze(solved);
    if stage.criteria.best_rating && analysis.metric("stars_missed")? > Some(0.0) {
        return Ok(Err(
            "with so few moves its solution misses the best rating, which a curve with hints promises"
                .to_owned(),
        ));
    }
    entry.metrics.iter().try_for_each(|(name, _)| analysis.metric(name).map(drop))?;
    Ok(Ok((keep(curve, stage, entry.clone(), &mut analysis)?, Recheck::Holds)))
}
