//! ANALYZE: measure a solved level under its final budget, each probe only when it is asked for.

use std::time::Instant;

use super::candidate::{Candidate, Found};
use crate::curve::{Curve, Model, Stage, Terms};
use crate::driver::probe::{Metric, Probe, Setup, metrics_of};
use crate::driver::replay::Look;
use crate::driver::{AnyGame, Fault, Puzzle, Question, Stop, guard};
use crate::game::{Limit, Limits, Metrics, Rejection};
use crate::search::hints::Hints;

/// The conditions under which levels are solved and measured.
#[derive(Clone)]
pub(crate) struct Lab<'a> {
    pub(crate) game: &'a dyn AnyGame,
    pub(crate) terms: Terms,
    pub(super) solve_limits: Limits,
    measure_limits: Limits,
    /// Whether every machine must come to the same result, as it must for a catalogue.
    pub(super) repeatable: bool,
    model: Option<&'a Model>,
    metrics: Vec<Metric>,
    /// When the time limit began to run, if all searches share it.
    started: Option<Instant>,
}

impl<'a> Lab<'a> {
    /// For a stage of a curve. `limits` give only the time and the memory.
    pub(crate) fn of(curve: &'a Curve, stage: &Stage, limits: Limits) -> Self {
        let limits = limits.with_states(stage.terms.max_states);
        let lab = Self::new(curve.game.as_ref(), stage.terms, limits);
        Self { measure_limits: limits, repeatable: true, model: curve.model.as_ref(), ..lab }
    }

    /// For levels that come with no curve. Solving may use all of `limits`; measuring uses no more
    /// states than a stage would, so that both give the same numbers.
    pub(crate) fn new(game: &'a dyn AnyGame, terms: Terms, limits: Limits) -> Self {
        Self {
            game,
            terms,
            solve_limits: limits,
            measure_limits: limits.with_states(terms.max_states.min(limits.states)),
            repeatable: false,
            model: None,
            metrics: metrics_of(game.about()),
            started: None,
        }
    }

    /// This lab for one level, whose searches and bots share the time limit.
    pub(super) fn timed_from_now(&self) -> Self {
        Self { started: Some(Instant::now()), ..self.clone() }
    }

    /// These limits with the time that is left.
    pub(super) fn in_time(&self, limits: Limits) -> Limits {
        let spent = self.started.map(|started| started.elapsed()).unwrap_or_default();
        Limits { time: limits.time.map(|time| time.saturating_sub(spent)), ..limits }
    }

    /// A level is chosen on the bot's first runs and recorded on `fresh` ones.
    pub(crate) fn setup(&self, budget: Option<u32>, fresh: bool) -> Setup {
        Setup {
            budget,
            limits: self.in_time(self.measure_limits),
            effort: self.terms.effort.min(self.solve_limits.states),
            bot: self.terms.bot,
            bot_seed: if fresh { 2 } else { 1 },
            max_lines: self.terms.max_lines,
            weak_width: self.terms.weak_width as usize,
        }
    }

    /// The costliest probe that a metric needs.
    pub(crate) fn probe_of(&self, name: &str) -> Probe {
        match self.model.filter(|_| name == Model::METRIC) {
            Some(model) => model.terms.iter().map(|term| self.own_probe(&term.metric)).max(),
            None => Some(self.own_probe(name)),
        }
        .unwrap_or(Probe::Solve)
    }

    fn own_probe(&self, name: &str) -> Probe {
        self.metrics.iter().find(|metric| metric.name == name).map_or(Probe::Solve, |metric| metric.probe)
    }

    pub(crate) fn examine<'c>(&'c self, candidate: &'c mut Candidate, fresh: bool) -> Analysis<'c> {
        Analysis { lab: self, metrics: candidate.solved.clone(), candidate, puzzle: None, fresh }
    }
}

/// A candidate under examination.
pub(crate) struct Analysis<'a> {
    pub(crate) lab: &'a Lab<'a>,
    pub(crate) candidate: &'a mut Candidate,
    /// What has been asked for, and nothing that a cache merely happens to hold.
    pub(crate) metrics: Metrics,
    puzzle: Option<Box<dyn Puzzle + 'a>>,
    fresh: bool,
}

impl Analysis<'_> {
    /// A metric, measured now if need be; `None` if the level has no such thing.
    pub(crate) fn metric(&mut self, name: &str) -> Result<Option<f64>, Stop> {
        if let Some(model) = self.lab.model.filter(|_| name == Model::METRIC) {
            model.terms.iter().try_for_each(|term| self.take(self.lab.own_probe(&term.metric)))?;
            if let Some(difficulty) = model.predict(&self.metrics) {
                self.metrics.set(name, difficulty);
            }
        } else if self.metrics.get(name).is_none() {
            self.take(self.lab.own_probe(name))?;
        }
        Ok(self.metrics.get(name))
    }

    /// Measures what every kept level records. Undo and helpers come too if `helpers` says so.
    pub(crate) fn take_usual(&mut self, helpers: bool) -> Result<(), Stop> {
        let mut probes: Vec<_> = self.lab.metrics.iter().map(|metric| metric.probe).collect();
        probes.retain(|probe| match probe {
            Probe::Undo | Probe::Helper(_) => helpers,
            Probe::Proof => self.lab.game.about().rejects(Rejection::Softlocks),
            _ => true,
        });
        probes.sort_unstable();
        probes.dedup();
        probes.into_iter().try_for_each(|probe| self.take(probe))?;
        self.metric(Model::METRIC).map(drop)
    }

    /// Whether a second winning line was found, and whether the search for one was complete.
    /// That is far less work than counting them.
    pub(super) fn second_line(&mut self) -> Result<(bool, bool), Stop> {
        let setup = Setup { max_lines: 2, ..self.setup() };
        let lines = self.probed("second line".to_owned(), |this| this.measure(Probe::Lines, &setup))?;
        Ok((lines.get("winning_lines") != Some(1.0), lines.get("winning_lines_exact") == Some(1.0)))
    }

    pub(super) fn identity(&mut self) -> Result<String, Fault> {
        if self.candidate.identity.is_none() {
            self.candidate.identity = Some(super::generate::identity(self.lab.game, &self.candidate.level)?);
            self.candidate.changed = true;
        }
        Ok(self.candidate.identity.clone().unwrap_or_default())
    }

    pub(super) fn hints(&mut self, wrong_moves: u32) -> Result<Hints, Stop> {
        if let Some((_, hints)) = self.candidate.hints.as_ref().filter(|(reach, _)| *reach == wrong_moves) {
            return Ok(hints.clone());
        }
        let setup = self.setup();
        let hints = self.with_puzzle(|puzzle, solution| puzzle.hints(solution, wrong_moves, &setup))?;
        self.candidate.hints = Some((wrong_moves, hints.clone()));
        self.candidate.changed = true;
        Ok(hints)
    }

    fn setup(&self) -> Setup {
        self.lab.setup(self.candidate.budget, self.fresh)
    }

    fn take(&mut self, probe: Probe) -> Result<(), Stop> {
        if probe == Probe::Solve || self.candidate.found != Found::Win {
            return Ok(());
        }
        let plays = matches!(probe, Probe::PassRate | Probe::Undo | Probe::Helper(_));
        let key = format!("{probe:?}{}", if plays && self.fresh { ", fresh" } else { "" });
        let setup = self.setup();
        let taken = self.probed(key, |this| match probe {
            Probe::Helper(helper) => this.with_helper(helper, &setup),
            Probe::Proof => {
                this.measure(probe, &Setup { limits: this.lab.in_time(this.lab.solve_limits), ..setup })
            }
            _ => this.measure(probe, &setup),
        })?;
        let aid = match probe {
            Probe::Undo => "undo",
            Probe::Helper(helper) => &self.lab.game.about().helpers[usize::from(helper)],
            _ => {
                self.metrics.merge(&taken);
                return Ok(());
            }
        };
        if let Some((aided, alone)) = taken.get("pass_rate").zip(self.metric("pass_rate")?) {
            self.metrics.set(&format!("pass_rate_{aid}"), aided);
            self.metrics.set(&format!("{aid}_gain"), aided - alone);
        }
        Ok(())
    }

    fn probed(
        &mut self,
        key: String,
        measure: impl FnOnce(&mut Self) -> Result<Metrics, Stop>,
    ) -> Result<Metrics, Stop> {
        if let Some(known) = self.candidate.probed.get(&key) {
            return Ok(known.clone());
        }
        let metrics = measure(self)?;
        self.candidate.probed.insert(key, metrics.clone());
        self.candidate.changed = true;
        Ok(metrics)
    }

    fn measure(&mut self, probe: Probe, setup: &Setup) -> Result<Metrics, Stop> {
        self.with_puzzle(|puzzle, solution| puzzle.measure(probe, solution, setup))
    }

    /// The pass rate of the level as it is with a helper, on the same budget and with the same
    /// patience. That level is solved anew, since a helper may change what the moves are called.
    fn with_helper(&self, helper: u8, setup: &Setup) -> Result<Metrics, Stop> {
        let (game, mut setup) = (self.lab.game, *setup);
        setup.bot.give_up = Some(setup.bot.patience(self.candidate.solution.len()));
        guard(|| {
            let name = &game.about().helpers[usize::from(helper)];
            let Some(level) = game.with_helper(&self.candidate.level, name)? else {
                return Ok(Metrics::default());
            };
            let puzzle = game.open(&level)?;
            let mut solution = self.candidate.solution.clone();
            if puzzle.replay(&solution, setup.budget, Look::Nothing)?.flaw().is_some() {
                let verdict = puzzle.solve(&Question::new(setup.limits, setup.budget))?;
                if let Some(limit) = verdict.limit.filter(|&limit| limit != Limit::States) {
                    return Err(limit.into());
                }
                let Some(found) = verdict.solution else { return Ok(Metrics::default()) };
                solution = found;
            }
            puzzle.measure(Probe::Helper(helper), &solution, &setup)
        })
    }

    pub(super) fn with_puzzle<T>(
        &mut self,
        work: impl FnOnce(&dyn Puzzle, &[String]) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        guard(|| {
            let puzzle = match &mut self.puzzle {
                Some(puzzle) => puzzle,
                closed => closed.insert(self.lab.game.open(&self.candidate.level)?),
            };
            work(puzzle.as_ref(), &self.candidate.solution)
        })
    }
}
