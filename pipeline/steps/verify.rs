//! Checking a stored catalogue against its curve, and proving its levels again. Nothing here
//! samples or reads a cache, so a newer generator or a newer bot never fails a shipped catalogue.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use super::analyze::Lab;
use super::generate::identity;
use crate::catalogue::lock::Lock;
use crate::catalogue::{Catalogue, Entry};
use crate::curve::{Curve, Stage};
use crate::driver::replay::Look;
use crate::driver::verdict::{Status, count};
use crate::driver::{Fault, Puzzle, Question, Refusal, budget_of, guard};
use crate::game::{Limits, Rejection};
use crate::input;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Play each level by its solution and by its hints, which shows that it can be won.
    Replay,
    /// Also search again for what it claims: its optimum, one answer, no softlock.
    Prove,
}

/// Everything that is wrong with the catalogue in `dir`. `sources` is the digest that
/// [`Digests::sources`](crate::catalogue::Digests::sources) should hold.
pub(crate) fn faults(
    curve: &Curve,
    lock: &Lock,
    catalogue: &Catalogue,
    (dir, sources): (&Path, &str),
    depth: Depth,
) -> Vec<String> {
    let name = &curve.game.about().name;
    if catalogue.game != *name {
        return vec![format!("the catalogue is of {}, and the curve is for {name}", catalogue.game)];
    }
    let mut faults = stale(curve, catalogue, dir, sources);
    let is_current = catalogue.digests.curve == curve.digest;
    faults.extend(short_stages(curve, lock, catalogue));
    faults.extend(against_lock(curve, lock, catalogue));

    let labs: HashMap<&str, _> = (curve.stages.iter())
        .map(|stage| (stage.name.as_str(), (stage, Lab::of(curve, stage, Limits::default()))))
        .collect();
    let check = |(place, entry): (usize, &Entry)| {
        let (stage, lab) = labs.get(entry.stage.as_str()).unwrap_or(&labs[curve.stages[0].name.as_str()]);
        let is_bound = is_current && place >= lock.levels.len();
        let flaw = if entry.number as usize != place + 1 {
            Some(format!("it stands where level {} should", place + 1))
        } else if is_current && curve.hints.is_some() && entry.hints.is_none() {
            Some("it has no hints".to_owned())
        } else {
            flaw(lab, entry, depth, is_bound.then_some(*stage))
        };
        flaw.map(|flaw| format!("level {} ({}): {flaw}", entry.number, entry.stage))
    };
    faults.par_extend(catalogue.levels.par_iter().enumerate().filter_map(check));
    faults
}

fn stale(curve: &Curve, catalogue: &Catalogue, dir: &Path, sources: &str) -> Vec<String> {
    let digests = &catalogue.digests;
    let templates: HashSet<_> = curve.output.templates.iter().map(|(name, _)| name.to_lowercase()).collect();
    let lacks_files = digests.curve == curve.digest && digests.files.len() < templates.len();
    let whole = [
        (digests.curve != curve.digest, "the curve has been edited since the catalogue was generated"),
        (
            digests.sources != sources,
            "a level file or a template has been edited since the catalogue was generated",
        ),
        (digests.levels != catalogue.digest() || lacks_files, "catalogue.json has been edited"),
    ];
    let mut faults: Vec<_> =
        whole.iter().filter(|(differs, _)| *differs).map(|(_, fault)| (*fault).to_owned()).collect();
    for (name, digest) in &digests.files {
        let path = dir.join(name);
        match input::read(&path, 4096) {
            Ok(source) if input::digest_text(&source) == *digest => {}
            Ok(_) => faults.push(format!("{} has been edited, or is from another run", path.display())),
            Err(_) => faults.push(format!("{} is missing", path.display())),
        }
    }
    faults
}

fn short_stages(curve: &Curve, lock: &Lock, catalogue: &Catalogue) -> Vec<String> {
    let mut counts = HashMap::<&str, u32>::new();
    catalogue.levels.iter().for_each(|entry| *counts.entry(&entry.stage).or_default() += 1);
    // A hand-made level that is locked under another stage's name stays there, and counts.
    let identity = |level| identity(curve.game.as_ref(), level).ok();
    let hand_made = lock.levels.iter().filter(|_| curve.stages.iter().any(|stage| !stage.records.is_empty()));
    let locked: HashMap<_, _> =
        hand_made.filter_map(|entry| Some((identity(&entry.level)?, &entry.stage))).collect();
    for stage in curve.stages.iter().filter(|_| !locked.is_empty()) {
        let homes = stage.records.iter().filter_map(|record| locked.get(&identity(&record.level)?));
        *counts.entry(&stage.name).or_default() += homes.filter(|&&home| *home != stage.name).count() as u32;
    }
    let short = |stage: &Stage| match counts.get(stage.name.as_str()).copied().unwrap_or(0) {
        has if has >= stage.keep => None,
        0 => Some(format!("stage `{}` has no validated level", stage.name)),
        has => Some(format!("stage `{}` has {has} of its {}", stage.name, count(stage.keep, "level"))),
    };
    curve.stages.iter().filter_map(short).collect()
}

pub(super) fn against_lock(curve: &Curve, lock: &Lock, catalogue: &Catalogue) -> Vec<String> {
    let differs = |(place, locked): (usize, &Entry)| {
        let is_same = |entry: &Entry| Entry { hints: None, ..entry.clone() } == *locked;
        (!catalogue.levels.get(place).is_some_and(is_same))
            .then(|| format!("level {} is not the one that is locked", place + 1))
    };
    let mut faults: Vec<_> = lock.levels.iter().enumerate().filter_map(differs).collect();
    let identity = |level| identity(curve.game.as_ref(), level).ok();
    let vetoed: HashSet<_> = lock.vetoes.iter().filter_map(|veto| identity(&veto.level)).collect();
    if !vetoed.is_empty() {
        let open = catalogue.levels.iter().skip(lock.levels.len()).filter(|entry| entry.seed.is_some());
        let open = open.filter(|entry| identity(&entry.level).is_some_and(|it| vetoed.contains(&it)));
        faults.extend(open.map(|entry| format!("level {} has been vetoed", entry.number)));
    }
    faults
}

/// Why a level no longer holds. It is held to what its own metrics claim and, unless it is locked,
/// to its `stage`.
pub(crate) fn flaw(lab: &Lab, entry: &Entry, depth: Depth, stage: Option<&Stage>) -> Option<String> {
    let check = || {
        let puzzle = lab.game.open(&lab.game.level(&entry.level, false)?)?;
        let flaw = misstated(entry, stage).or(replay(puzzle.as_ref(), entry, stage.is_some())?);
        Ok(if flaw.is_none() && depth == Depth::Prove {
            disproved(lab, puzzle.as_ref(), entry, stage)?
        } else {
            flaw
        })
    };
    guard(check).unwrap_or_else(|refusal| match refusal {
        Refusal::Invalid(invalid) => Some(format!("it is not a valid level: {invalid}")),
        Refusal::Fault(fault) => Some(format!("the game's code failed: {fault}")),
    })
}

fn misstated(entry: &Entry, stage: Option<&Stage>) -> Option<String> {
    let moves = entry.solution.len() as f64;
    let facts = [
        ("moves", Some(moves)),
        ("shortest", entry.metrics.get("shortest").and(Some(moves))),
        ("budget", budget_of(&entry.level).or(entry.budget()).map(f64::from)),
        ("slack", entry.budget().map(|budget| f64::from(budget) - moves)),
    ];
    if let Some((name, _)) = facts.iter().find(|(name, fact)| entry.metrics.get(name) != *fact) {
        return Some(format!("its `{name}` does not agree with its level and its solution"));
    }
    let missed =
        stage?.criteria.require.iter().find(|range| !range.holds(entry.metrics.get(&range.metric)))?;
    Some(format!("its `{}` is not {missed}", missed.metric))
}

/// Plays a level by its solution, and by its hints alone, which must earn the `best` rating.
pub(super) fn replay(puzzle: &dyn Puzzle, entry: &Entry, best: bool) -> Result<Option<String>, Fault> {
    let budget = entry.budget();
    if let Some(flaw) = puzzle.replay(&entry.solution, budget, Look::Nothing)?.flaw() {
        return Ok(Some(format!("its solution fails: {flaw}")));
    }
    let Some(hints) = &entry.hints else { return Ok(None) };
    Ok(match puzzle.follow(hints, budget)? {
        Ok(moves) => match puzzle.replay(&moves, budget, Look::Nothing)? {
            played if best && played.stars_missed > 0 => {
                Some("its hints do not earn the best rating".to_owned())
            }
            played => played.flaw().map(|flaw| format!("its hints fail: {flaw}")),
        },
        Err(flaw) => Some(flaw),
    })
}

/// Searches for anything that contradicts a level's claims. A search that is cut short finds
/// nothing; only a softlock proof has to finish, and it gets ample room.
fn disproved(
    lab: &Lab,
    puzzle: &dyn Puzzle,
    entry: &Entry,
    stage: Option<&Stage>,
) -> Result<Option<String>, Fault> {
    let (about, claims) = (lab.game.about(), |name| entry.metrics.get(name));
    let question = Question {
        beam_width: lab.terms.beam_width as usize,
        ..Question::new(lab.solve_limits, entry.budget())
    };
    if claims("dead_states") == Some(0.0) {
        let limits = lab.solve_limits.with_states(lab.solve_limits.states.max(Limits::default().states));
        let verdict = puzzle.solve(&Question { prove: true, limits, ..question.clone() })?;
        if verdict.status != Status::Solved {
            return Ok(Some(verdict.headline));
        }
    }
    if claims("shortest").is_none() && about.grades.is_empty() {
        return Ok(None);
    }
    let verdict = puzzle.solve(&question)?;
    let must_be_unique = about.rejects(Rejection::Ambiguous)
        && stage.is_some_and(|stage| !stage.criteria.allow.contains(&Rejection::Ambiguous));
    let shorter = verdict.solution.as_ref().filter(|line| Some(line.len() as f64) < claims("shortest"));
    Ok(match shorter {
        Some(line) => {
            Some(format!("its solution is not the shortest: there is a win in {}", count(line.len(), "move")))
        }
        None => (!matches!(verdict.status, Status::Solved | Status::Truncated)
            || must_be_unique && verdict.unique == Some(false)
            || claims("grade").is_some() && verdict.guess_free == Some(false))
        .then_some(verdict.headline),
    })
}
