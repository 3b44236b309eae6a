//! A whole curve: fill each stage, settle duplicates, vetoes and locks, and number the levels.

use std::collections::{HashMap, HashSet, VecDeque};

use rayon::prelude::*;

use super::analyze::Lab;
use super::bench::Bench;
use super::filter::Rejected;
use super::hand_made::HandMade;
use super::keep::{Kept, put_in_order};
use super::sampler::{Sampler, duplicate};
use super::tally::Tally;
use super::{Workshop, all_or_cause, check_engine, generate, stopped, verify};
use crate::catalogue::lock::Lock;
use crate::catalogue::{Catalogue, Entry, FORMAT, Summary};
use crate::curve::{Curve, Rung, Stage};
use crate::driver::verdict::count;
use crate::driver::{Stop, guard};
use crate::input::Problem;

/// What a run made. The catalogue has no digests yet.
pub(crate) struct Run {
    pub(crate) catalogue: Catalogue,
    /// One for each of the curve's stages.
    pub(crate) tallies: Vec<Tally>,
    pub(crate) warnings: Vec<String>,
}

/// One rung, with the levels that it has given.
struct Filled<'a> {
    stage: usize,
    sampler: Sampler<'a>,
    levels: Vec<Kept>,
    /// How many of its places no locked level takes.
    open: usize,
}

pub(crate) fn run(curve: &Curve, lock: &Lock, workshop: &Workshop) -> Result<Run, Problem> {
    check_engine(curve)?;
    let pinned = reprove_locked(curve, lock, workshop)?;
    let locked: HashMap<_, _> = pinned.iter().map(|kept| (kept.identity.clone(), &kept.entry)).collect();

    let mut hand_made = HandMade::new(curve, workshop, &locked);
    let (mut levels, mut tallies): (Vec<_>, Vec<_>) =
        curve.stages.iter().map(|stage| hand_made.stage(stage)).collect::<Result<_, _>>()?;
    if !hand_made.faults.is_empty() {
        let faults = count(hand_made.faults.len(), "fault");
        return Err(Problem::failure(format!("{}: its hand-made levels have {faults}", curve.document.name))
            .and(hand_made.faults.join("\n"))
            .and("help: mend them, or waive a filter with the stage's `allow`"));
    }

    let mut warnings = hand_made.warnings();
    let mut rungs = fill(curve, lock, workshop)?;
    let mut taken = Taken { identities: hand_made.places.into_keys().collect(), locked: &locked };
    for rung in &mut rungs {
        let picks = std::mem::take(&mut rung.levels);
        rung.levels = taken.admit(&mut rung.sampler, picks, true)?;
        put_in_order(rung.sampler.bench.stage, &mut rung.levels);
    }
    replace_vetoed(curve, lock, &mut rungs, &mut taken)?;
    for mut rung in rungs {
        rung.levels.retain(|kept| !locked.contains_key(&kept.identity));
        rung.levels.drain(..rung.levels.len().saturating_sub(rung.open));
        let more = rung.sampler.take(rung.open - rung.levels.len())?;
        rung.levels.extend(taken.admit(&mut rung.sampler, more, false)?);
        levels[rung.stage].extend(rung.levels);
        tallies[rung.stage].merge(rung.sampler.tally);
    }

    warnings.extend(curve.stages.iter().zip(&levels).flat_map(|(stage, levels)| idle_metrics(stage, levels)));
    let levels = number(pinned, &lock.open_plan(curve), levels);
    let (game, stages) = (curve.game.about().name.clone(), summaries(curve, &tallies, &levels));
    Ok(Run {
        catalogue: Catalogue { format: FORMAT, game, stages, levels, ..Catalogue::default() },
        tallies,
        warnings,
    })
}

/// A line for each metric that a stage weights or orders by, and that none of its levels has.
fn idle_metrics(stage: &Stage, levels: &[Kept]) -> Vec<String> {
    let named =
        stage.weights.iter().map(|(metric, _)| metric).chain(stage.order.iter().map(|order| &order.metric));
    let is_idle = |metric: &&String| {
        !levels.is_empty() && levels.iter().all(|kept| kept.entry.metrics.get(metric).is_none())
    };
    let warn = |metric| {
        format!("no level of stage `{}` has a `{metric}`, so it weights and orders nothing", stage.name)
    };
    named.filter(is_idle).map(warn).collect()
}

/// The locked levels, proved again and with the hints that the curve now asks for.
fn reprove_locked(curve: &Curve, lock: &Lock, workshop: &Workshop) -> Result<Vec<Kept>, Problem> {
    let game = curve.game.as_ref();
    let reprove = |entry: &Entry| {
        let place = format!("{}: level {}", Lock::path(curve).display(), entry.number);
        let lab = Lab::of(curve, curve.stage(&entry.stage).unwrap_or(&curve.stages[0]), workshop.limits);
        if let Some(flaw) = verify::flaw(&lab, entry, verify::Depth::Prove, None) {
            return Err(Problem::failure(format!("{place} is locked, and no longer holds: {flaw}")));
        }
        let finish = || {
            let setup = lab.setup(entry.budget(), true);
            let hints = |wrong_moves| game.open(&entry.level)?.hints(&entry.solution, wrong_moves, &setup);
            let entry = Entry { hints: curve.hints.map(hints).transpose()?, ..entry.clone() };
            Ok::<_, Stop>(Kept { identity: generate::identity(game, &entry.level)?, entry })
        };
        workshop.progress.advance(1.0);
        guard(finish).map_err(|stop| stopped(&place, stop))
    };
    all_or_cause(lock.levels.par_iter().map(reprove).collect())
}

/// Each rung that has a place open: the number of its stage, the rung, and those places.
pub(super) fn open_rungs<'a>(curve: &'a Curve, lock: &Lock) -> Vec<(usize, &'a Rung, usize)> {
    let mut locked = HashMap::<&str, u32>::new();
    lock.levels.iter().for_each(|entry| *locked.entry(&entry.stage).or_default() += 1);
    let mut rungs = Vec::new();
    for (number, stage) in curve.stages.iter().enumerate() {
        let locked = locked.get(stage.name.as_str()).copied().unwrap_or(0);
        let open = |rung: &Rung| (rung.first + rung.count).saturating_sub(locked).min(rung.count) as usize;
        rungs
            .extend(stage.rungs.iter().map(|rung| (number, rung, open(rung))).filter(|&(.., open)| open > 0));
    }
    rungs
}

/// Has each rung pick its best levels, as if it stood alone. A rung that is partly locked picks
/// all that it would without the lock, so that locking some of its levels moves none of the rest.
fn fill<'a>(curve: &'a Curve, lock: &Lock, workshop: &'a Workshop) -> Result<Vec<Filled<'a>>, Problem> {
    let fill = |(stage, rung, open): (usize, &'a Rung, usize)| {
        let mut sampler = Sampler::new(Bench::new(curve, &curve.stages[stage], rung, workshop));
        let levels = sampler.take(rung.count as usize).inspect_err(|_| workshop.progress.stop())?;
        Ok(Filled { stage, sampler, levels, open })
    };
    all_or_cause(open_rungs(curve, lock).into_par_iter().with_max_len(1).map(fill).collect())
}

/// The levels that the curve has already.
struct Taken<'a> {
    identities: HashSet<String>,
    locked: &'a HashMap<String, &'a Entry>,
}

impl Taken<'_> {
    /// Replaces each of a rung's picks that is taken with its next best. `own_locked` lets the
    /// stage's own locked levels through, to be dropped later.
    fn admit(
        &mut self,
        sampler: &mut Sampler,
        mut picks: Vec<Kept>,
        own_locked: bool,
    ) -> Result<Vec<Kept>, Problem> {
        let (wanted, mut admitted) = (picks.len(), Vec::new());
        while !picks.is_empty() {
            for pick in picks {
                let locked = self.locked.get(&pick.identity);
                let is_new = locked.is_none_or(|entry| own_locked && entry.stage == pick.entry.stage)
                    && self.identities.insert(pick.identity.clone());
                if is_new || sampler.bench.allows_duplicates() {
                    admitted.push(pick);
                } else {
                    sampler.reject(&pick, duplicate());
                }
            }
            picks = sampler.take(wanted - admitted.len())?;
        }
        Ok(admitted)
    }
}

/// Each veto, in the order cast, puts a rung's next best level in the vetoed one's very place.
fn replace_vetoed(
    curve: &Curve,
    lock: &Lock,
    rungs: &mut [Filled],
    taken: &mut Taken,
) -> Result<(), Problem> {
    let mut vetoed = HashSet::new();
    for veto in &lock.vetoes {
        // A level that the game can no longer read cannot come up again.
        let Ok(identity) = generate::identity(curve.game.as_ref(), &veto.level) else { continue };
        taken.identities.insert(identity.clone());
        vetoed.insert(identity);
        for Filled { sampler, levels, .. } in &mut *rungs {
            for kept in levels {
                while vetoed.contains(&kept.identity) {
                    sampler.reject(kept, Rejected::new("vetoed", "the lock file vetoes it"));
                    let next = sampler.take(1)?;
                    *kept = taken.admit(sampler, next, true)?.remove(0);
                }
            }
        }
    }
    Ok(())
}

/// Deals each stage's levels into its places in the plan, after the locked levels. A hand-made
/// stage can have more levels than places; they follow its last.
fn number(locked: Vec<Kept>, plan: &[usize], stages: Vec<Vec<Kept>>) -> Vec<Entry> {
    let mut stages: Vec<VecDeque<_>> = stages.into_iter().map(VecDeque::from).collect();
    let last: HashMap<_, _> = plan.iter().enumerate().map(|(place, &stage)| (stage, place)).collect();
    let mut levels = locked;
    for (_, stage) in stages.iter_mut().enumerate().filter(|(stage, _)| !last.contains_key(stage)) {
        levels.extend(stage.drain(..));
    }
    for (place, stage) in plan.iter().enumerate() {
        let left = &mut stages[*stage];
        levels.extend(left.drain(..if last[stage] == place { left.len() } else { left.len().min(1) }));
    }
    levels.into_iter().zip(1..).map(|(kept, number)| Entry { number, ..kept.entry }).collect()
}

/// The curve's stages, then those that only locked levels remember.
pub(super) fn summaries(curve: &Curve, tallies: &[Tally], levels: &[Entry]) -> Vec<Summary> {
    let summary = |(stage, tally): (&Stage, &Tally)| Summary {
        name: stage.name.clone(),
        sampled: tally.sampled,
        kept: 0,
        rejected: tally.rejected.clone(),
    };
    let mut summaries: Vec<_> = curve.stages.iter().zip(tallies).map(summary).collect();
    let mut places: HashMap<&str, _> =
        curve.stages.iter().map(|stage| stage.name.as_str()).zip(0..).collect();
    for entry in levels {
        let place = *places.entry(&entry.stage).or_insert_with(|| {
            summaries.push(Summary { name: entry.stage.clone(), ..Summary::default() });
            summaries.len() - 1
        });
        summaries[place].kept += 1;
    }
    summaries
}
