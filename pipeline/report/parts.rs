//! The data of the page, in named parts that it reads as they come into view: `overview`, `stage-N`
//! and `levels-N`. A report holds them all, compressed; the studio makes them on request.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::overview::{LEVELS_PER_PART, overview};
use super::page;
use super::replays::{Line, ReplayEncoder};
use crate::calibrate::retention::Retention;
use crate::catalogue::Catalogue;
use crate::catalogue::variety::Fingerprint;
use crate::curve::Curve;
use crate::game::Metrics;
use crate::input::Problem;
use crate::run::{Example, Tally, background};

/// The most values of one metric that a stage's histogram is drawn from.
const VALUES: usize = 2000;

/// The most levels of a stage that are compared with each other.
const COMPARED: usize = 300;

/// A curve, and what came of it.
pub(crate) struct Report<'a> {
    pub(crate) curve: &'a Curve,
    pub(crate) catalogue: &'a Catalogue,
    /// One for each of the curve's stages. Each may cover only the stage's first candidates.
    pub(crate) tallies: &'a [Tally],
    /// How many of the first levels are locked.
    pub(crate) locked: usize,
    /// Warnings to show on the page.
    pub(crate) notices: &'a [String],
    pub(crate) players: Option<&'a Retention>,
}

impl Report<'_> {
    /// The whole report. The same curve gives the same bytes.
    pub(crate) fn html(&self) -> Result<String, Problem> {
        let stages = (0..self.catalogue.stages.len()).map(|place| format!("stage-{place}"));
        let levels = (0..self.level_parts()).map(|place| format!("levels-{place}"));
        let names: Vec<_> = ["overview".to_owned()].into_iter().chain(stages).chain(levels).collect();
        let embed = |name: &String| Ok(page::embed(name, &self.part(name)?));
        let parts: Vec<Result<_, Problem>> = names.par_iter().with_max_len(1).map(embed).collect();
        Ok(page::report(&parts.into_iter().collect::<Result<String, _>>()?))
    }

    /// One part of the page's data.
    pub(super) fn part(&self, name: &str) -> Result<Value, Problem> {
        let numbered = name.split_once('-').and_then(|(kind, place)| Some((kind, place.parse().ok()?)));
        match numbered {
            None if name == "overview" => {
                let mut overview = overview(self.curve, self.catalogue, self.locked, self.notices);
                overview["players"] = json!(self.players);
                // They name the file by its path, and a report gets passed round.
                overview["players"].as_object_mut().map(|players| players.remove("warnings"));
                Ok(overview)
            }
            Some(("stage", place)) if place < self.catalogue.stages.len() => self.stage(place),
            Some(("levels", place)) if place < self.level_parts() => self.levels(place),
            _ => Err(Problem::input(format!("a report has no part `{name}`"))),
        }
    }

    fn level_parts(&self) -> usize {
        self.catalogue.levels.len().div_ceil(LEVELS_PER_PART)
    }

    fn levels(&self, place: usize) -> Result<Value, Problem> {
        let mut encoder = ReplayEncoder::default();
        for entry in self.catalogue.levels.iter().skip(place * LEVELS_PER_PART).take(LEVELS_PER_PART) {
            let origin = json!({"seed": entry.seed, "params": entry.params, "idle_removed": entry.idle_removed, "file": entry.file, "line": entry.line, "budget_curve": entry.budget_curve, "budget_rate": entry.budget_rate});
            let line = Line {
                level: &entry.level,
                attempt: entry.attempt(),
                budget: entry.budget(),
                steps: &entry.solution,
            };
            encoder
                .add(self.curve.game.as_ref(), &line, origin)
                .map_err(|fault| Problem::game_failed(format!("level {}", entry.number), &fault))?;
        }
        Ok(encoder.finish())
    }

    /// How a stage's candidates measured, and some that were rejected.
    fn stage(&self, place: usize) -> Result<Value, Problem> {
        let none = Tally::default();
        let name = &self.catalogue.stages[place].name;
        let mut tallies = self.curve.stages.iter().zip(self.tallies);
        let tally = tallies.find(|(stage, _)| stage.name == *name).map_or(&none, |(_, tally)| tally);
        let mut encoder = ReplayEncoder::default();
        for (reason, examples) in &tally.examples {
            for Example { origin, level, budget, solution, attempt, corner, why, .. } in examples {
                let about = json!({"reason": reason, "why": why, "seed": origin.seed(), "corner": corner});
                let line = Line { level, attempt: *attempt, budget: *budget, steps: solution };
                encoder.add_if_drawn(self.curve.game.as_ref(), &line, about);
            }
        }
        let thin = |values: &[f64]| {
            values.iter().copied().step_by(values.len().div_ceil(VALUES).max(1)).collect::<Value>()
        };
        let mut part = encoder.finish();
        part["sampled"] = tally.sampled.into();
        part["spreads"] = tally.spreads.iter().map(|(name, spread)| (name, thin(&spread.values))).collect();
        part["nearest"] = self.nearest(name)?;
        Ok(part)
    }

    /// For each of a stage's first levels, the levels that are most like it in board and in solution,
    /// each as its number and the difference.
    fn nearest(&self, stage: &str) -> Result<Value, Problem> {
        let entries: Vec<_> =
            self.catalogue.levels.iter().filter(|entry| entry.stage == stage).take(COMPARED).collect();
        let Some(stage) = self.curve.stage(stage).filter(|_| entries.len() > 1) else { return Ok(json!([])) };
        let (background, about) = (background(self.curve, stage)?, self.curve.game.about());
        let prints: Vec<_> = entries
            .iter()
            .map(|entry| (entry.number, background.fingerprint(about, &entry.level, &entry.solution)))
            .collect();
        let row = |(number, own): &(u32, Fingerprint)| {
            let nearest = |difference: fn(&Fingerprint, &Fingerprint) -> f64| {
                let others = prints.iter().filter(|(other, _)| other != number);
                others
                    .map(|(other, print)| (other, Metrics::round(difference(own, print))))
                    .min_by(|a, b| a.1.total_cmp(&b.1))
            };
            json!({"number": number, "board": nearest(Fingerprint::board_difference), "solution": nearest(Fingerprint::solution_difference)})
        };
        Ok(prints.iter().map(row).collect())
    }
}
