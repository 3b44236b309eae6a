//! Climbing: take the nearest miss among a few samples, and change it step by step until it passes.
//!
//! A climb is simulated annealing on a level's [`Distance`]. It is a pure function of its first seed,
//! so it goes through the same loop, cache and shards as a sampled candidate does.

mod annealing;
mod changes;
mod gauge;

pub(crate) use gauge::{Gauge, Reading};

use std::collections::HashMap;

use serde_json::Value;

use super::context::RunContext;
use crate::catalogue::{Candidate, Climb};
use crate::curve::Climbing;
use crate::game::{Limit, Rng, scramble, seed_for};
use crate::input;
use crate::search::Stop;
use crate::steps::Steps;
use crate::steps::filter::Distance;
use crate::steps::generate::NewLevel;
use crate::steps::solve::solve;
use annealing::Annealing;
use changes::{Changer, Variation};

/// The samples that a climb starts from the best of. It takes more while none of them can be won.
const SAMPLES: u32 = 12;
const MOST_SAMPLES: u32 = 200;

/// A climb ends after this many changes in a row that give no new level.
const MOST_REPEATS: u32 = 1000;

/// The level that the climb from `seed` ends on, solved: the first that passes, or else the nearest.
pub(super) fn climb(
    steps: &Steps,
    climbing: &Climbing,
    seed: u32,
    context: &RunContext,
) -> Result<Candidate, Stop> {
    let mut climber = Climber {
        gauge: Gauge::new(&steps.analyzer, &steps.criteria, climbing.aim.as_ref()),
        changer: Changer::new(steps.generator),
        climbing,
        context,
        stage: &steps.generator.stage.name,
        rng: Rng::new(scramble(seed)),
        known: HashMap::new(),
        course: Climb::default(),
        best: None,
    };
    climber.sample(seed)?;
    climber.anneal()?;
    let Climber { best, mut course, changer, .. } = climber;
    let (level, seed) = match best {
        Some((best, _)) => {
            (course.by, course.changes) = (changer.by, best.changes);
            (NewLevel::Sampled(best.level), best.seed)
        }
        None => (NewLevel::None, seed),
    };
    Ok(Candidate { climb: Some((seed, course)), ..solve(&steps.analyzer, level, None)?.candidate })
}

struct Climber<'a> {
    gauge: Gauge<'a>,
    changer: Changer<'a>,
    climbing: &'a Climbing,
    context: &'a RunContext,
    stage: &'a str,
    rng: Rng,
    /// Each level that has been tried, by a digest: its distance, and whether that is final.
    known: HashMap<String, (Distance, bool)>,
    course: Climb,
    best: Option<(Variation, Distance)>,
}

impl Climber<'_> {
    fn best_distance(&self) -> Option<Distance> {
        self.best.as_ref().map(|&(_, distance)| distance)
    }

    fn is_done(&self) -> bool {
        let has_passed = self.best_distance().is_some_and(|distance| distance.tests_left == 0);
        has_passed && self.climbing.aim.is_none() || self.course.tried >= self.climbing.effort
    }

    fn sample(&mut self, first_seed: u32) -> Result<(), Stop> {
        for index in 0..MOST_SAMPLES.min(self.climbing.effort / 2) {
            if self.is_done()
                || index >= SAMPLES && self.best_distance().is_some_and(|best| self.gauge.has_a_win(best))
            {
                break;
            }
            match self.changer.sample(if index == 0 {
                first_seed
            } else {
                seed_for(first_seed, "climb", index)
            })? {
                Some(sample) => _ = self.try_level(&sample, self.best_distance())?,
                None => self.count_try()?,
            }
        }
        Ok(())
    }

    fn anneal(&mut self) -> Result<(), Stop> {
        let Some((mut current, distance)) = self.best.clone().filter(|_| !self.is_done()) else {
            return Ok(());
        };
        self.changer.choose_way(&current, &mut self.rng)?;
        let (mut annealing, mut repeats) = (Annealing::new(distance), 0);
        while !self.is_done() && repeats < MOST_REPEATS {
            let (tried, worst) = (self.course.tried, annealing.worst_to_accept(&mut self.rng));
            match self.changer.change(&current, repeats, &mut self.rng)? {
                Some(next) if next.level == current.level => current = next.with_changes_of(&current),
                Some(next) => {
                    let distance = self.try_level(&next, Some(worst))?;
                    if annealing.offer(distance, worst) {
                        current = next;
                    }
                }
                None if self.changer.is_costly() => self.count_try()?,
                None => {}
            }
            repeats = if self.course.tried > tried { 0 } else { repeats + 1 };
        }
        Ok(())
    }

    /// A level's distance. If it is beyond `worst`, it may be no more than a rough one.
    fn try_level(&mut self, variation: &Variation, worst: Option<Distance>) -> Result<Distance, Stop> {
        let digest = input::digest(Value::to_string(&variation.level));
        match self.known.get(&digest) {
            Some(&(distance, is_final)) if is_final || worst.is_some_and(|worst| distance > worst) => {
                return Ok(distance);
            }
            Some(_) => {}
            None => self.count_try()?,
        }
        let Reading { distance, is_final, metrics } = self.gauge.read(&variation.level, worst)?;
        self.known.insert(digest, (distance, is_final));
        if is_final && self.best_distance().is_none_or(|best| distance < best) {
            self.course.note(&metrics);
            self.context.progress.report_climb(self.stage, &metrics);
            self.best = Some((variation.clone(), distance));
        }
        Ok(distance)
    }

    fn count_try(&mut self) -> Result<(), Limit> {
        self.course.tried += 1;
        self.context.progress.count_sampled();
        if self.context.limits.is_cancelled() { Err(Limit::Time) } else { Ok(()) }
    }
}
