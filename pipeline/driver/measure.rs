//! Taking each probe's measurements on a level of a move game.

use super::probe::{Probe, Setup};
use super::searched::Searched;
use super::verdict::Status;
use super::{Fault, Puzzle, Question, Stop};
use crate::bots::dumb::{self, Habit};
use crate::bots::imperfect::Trial;
use crate::bots::{stats, weak};
use crate::game::{Limit, Metrics, Rules};
use crate::search::lines::{decision_width, winning_lines};
use crate::search::oracle::Oracle;
use crate::search::space::{Mode, Move, Space, State, limited};

/// Runs `work` in a session, with the root and the solution's moves in that session.
pub(super) fn along<S: Space, T>(
    space: &S,
    mode: Mode,
    solution: &[String],
    work: impl FnOnce(&State<S>, &[Move<S>]) -> Result<T, Stop>,
) -> Result<T, Stop> {
    Ok(space.session(mode, &[], |root| limited(work(&root, &space.trace(&root, solution)?)))??)
}

pub(super) fn take<S: Space>(
    puzzle: &Searched<S>,
    probe: Probe,
    solution: &[String],
    setup: &Setup,
) -> Result<Metrics, Stop> {
    let mut metrics = Metrics::default();
    if probe == Probe::Proof {
        let verdict = puzzle.solve(&Question { prove: true, ..Question::new(setup.limits, setup.budget) })?;
        if let Some(limit @ (Limit::Time | Limit::Memory)) = verdict.limit {
            return Err(limit.into());
        }
        if verdict.status == Status::Broken {
            return Err(Fault(format!(
                "{} {}",
                verdict.headline,
                verdict.details.first().map_or("", String::as_str)
            ))
            .into());
        }
        verdict
            .metrics
            .iter()
            .filter(|(name, _)| !matches!(*name, "moves" | "shortest"))
            .for_each(|(name, value)| metrics.set(name, value));
        return Ok(metrics);
    }
    // A bot with a habit depends on the order of the real moves; the others only on the graph.
    let mode =
        if matches!(probe, Probe::Trace | Probe::Dumb | Probe::Corner) { Mode::Real } else { Mode::Keyed };
    along(&puzzle.space, mode, solution, |root, line| {
        let level = Level { space: &puzzle.space, root, line, setup };
        match probe {
            Probe::Trace => {
                metrics = (puzzle.own_metrics)(level.space, line)?;
                level.trace(&mut metrics);
                Ok(())
            }
            Probe::Dumb => level.dumb_bots(&mut metrics),
            Probe::Corner => level.corner_bot(&mut metrics),
            Probe::Lines => level.lines(&mut metrics),
            Probe::Width => level.width(&mut metrics),
            Probe::PassRate | Probe::Helper(_) => level.pass_rate(0, &mut metrics),
            Probe::Undo => level.pass_rate(setup.bot.undos, &mut metrics),
            Probe::Weak => level.weak(&mut metrics),
            Probe::Solve | Probe::Proof => Ok(()),
        }
    })?;
    Ok(metrics)
}

/// A solved level in an open session.
struct Level<'a, S: Space> {
    space: &'a S,
    root: &'a State<S>,
    line: &'a [Move<S>],
    setup: &'a Setup,
}

impl<'a, S: Space> Level<'a, S> {
    fn trace(&self, metrics: &mut Metrics) {
        let (rules, mut state, mut longest) = (self.space.rules(), self.root.clone(), None);
        for &mv in self.line {
            longest = longest.max(rules.cascade(&state, mv));
            state = rules.play(&state, mv);
        }
        if let Some(waves) = longest {
            metrics.set("longest_cascade", waves);
        }
        let left = self.setup.budget.map(|budget| budget.saturating_sub(self.line.len() as u32));
        if let Some(stars) = left.and_then(|left| rules.rating(&state, left)) {
            metrics.set("stars", stars);
            metrics.set("stars_missed", super::replay::stars_missed(rules, &state, stars));
        }
    }

    /// For each habit that the game gives a meaning to, whether it wins.
    fn habits(&self, habits: [Habit; 4]) -> Result<Vec<bool>, Fault> {
        let most = self.setup.budget.unwrap_or(self.setup.bot.patience(self.line.len()));
        habits
            .into_iter()
            .filter_map(|habit| dumb::wins(self.space, self.root, habit, most).transpose())
            .collect()
    }

    fn dumb_bots(&self, metrics: &mut Metrics) -> Result<(), Stop> {
        let wins = self.habits([Habit::Greedy, Habit::First, Habit::Last, Habit::Match])?;
        metrics.set("greedy_wins", wins[0]);
        metrics.set("dumb_wins", wins.iter().filter(|&&won| won).count() as f64 / wins.len() as f64);
        Ok(())
    }

    fn corner_bot(&self, metrics: &mut Metrics) -> Result<(), Stop> {
        let wins = self.habits([0, 1, 2, 3].map(Habit::Corner))?;
        if !wins.is_empty() {
            metrics.set("corner_wins", wins.iter().filter(|&&won| won).count() as u32);
        }
        Ok(())
    }

    fn oracle(&self, within: Option<u32>) -> Result<Oracle<'a, S>, Stop> {
        let Setup { limits, effort, .. } = *self.setup;
        Ok(Oracle::new(self.space, self.root, self.line, within, limits)?
            .with_effort(limits.with_states(effort)))
    }

    fn lines(&self, metrics: &mut Metrics) -> Result<(), Stop> {
        // With no budget a game that can go round has endless lines, so the count needs a horizon.
        let within = self.setup.budget.unwrap_or(2 * self.line.len() as u32 + 10);
        let mut oracle = self.oracle(Some(within))?;
        let lines =
            winning_lines(self.space, &mut oracle, self.root, self.line, within, self.setup.max_lines)?;
        metrics.set("winning_lines", lines.value);
        metrics.set("winning_lines_exact", lines.exact);
        Ok(())
    }

    fn width(&self, metrics: &mut Metrics) -> Result<(), Stop> {
        let budget = self.setup.budget;
        let width = decision_width(self.space, &mut self.oracle(budget)?, self.root, self.line, budget)?;
        metrics.set("decision_width", width.value);
        metrics.set("decision_width_exact", width.exact);
        Ok(())
    }

    fn pass_rate(&self, undos: u32, metrics: &mut Metrics) -> Result<(), Stop> {
        let Setup { budget, limits, bot, bot_seed: seed, .. } = *self.setup;
        let patience = bot.patience(self.line.len());
        let results =
            Trial { bot, seed, budget, patience, undos, limits }.play(self.space, self.root, self.line)?;
        let wins = results.iter().flatten().count() as u32;
        let (low, high) = stats::interval(wins, bot.runs);
        metrics.set("pass_rate", f64::from(wins) / f64::from(bot.runs));
        metrics.set("pass_rate_low", low);
        metrics.set("pass_rate_high", high);
        metrics.set("bot_moves", stats::mean_turns(&results, patience, 1.0));
        metrics.set("bot_best_moves", stats::mean_turns(&results, patience, 0.1));
        Ok(())
    }

    fn weak(&self, metrics: &mut Metrics) -> Result<(), Stop> {
        let Setup { weak_width, limits, .. } = *self.setup;
        if let Some(moves) = weak::moves_needed(self.space, self.root, self.line, weak_width, limits)? {
            metrics.set("weak_moves", moves);
        }
        Ok(())
    }
}
