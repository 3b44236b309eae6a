//! Taking each probe's measurements on a level of a move game.

use std::collections::BTreeSet;

use super::probe::{CornerWin, Probe, Setup};
use super::replay::stars_missed;
use crate::game::{Metrics, Rules};
use crate::players::EarlyStop;
use crate::players::{Dumb, Habit, Imperfect, Judge, Learner, Runs, stats};
use crate::search::{
    Fault, Mode, Move, Oracle, Space, State, Stop, decision_width, legal, limited, winning_lines,
};

/// Measures the game's own metrics, given a winning line in a session of real states.
pub(crate) type OwnMetrics<'a, S> = Box<dyn Fn(&S, &[Move<S>]) -> Result<Metrics, Fault> + 'a>;

/// Work on a level's root and the moves of its solution.
type Work<'a, S, T> = &'a mut dyn FnMut(&State<S>, &[Move<S>]) -> Result<T, Stop>;

/// Opens a session, and runs `work` in it.
pub(super) fn with_solution<S: Space, T>(
    space: &S,
    mode: Mode,
    solution: &[String],
    work: Work<S, T>,
) -> Result<T, Stop> {
    let result =
        space.session(mode, &[], |root| limited(work(&root, &space.from_texts(&root, solution)?)))?;
    Ok(result.map_err(|limit| space.limit_behind(limit))?)
}

pub(super) fn take<S: Space>(
    space: &S,
    own_metrics: &OwnMetrics<S>,
    probe: Probe,
    solution: &[String],
    setup: &Setup,
) -> Result<Metrics, Stop> {
    // Some measurements depend on the real moves and their order. The others need only the graph.
    let needs_real_moves = matches!(probe, Probe::Trace | Probe::Dumb | Probe::Corner);
    let mode = if needs_real_moves { Mode::Real } else { Mode::Keyed };
    let mut metrics = Metrics::default();
    let mut habits = Vec::new();
    with_solution(space, mode, solution, &mut |root, line| {
        let level = Solved { space, root, line, setup };
        match probe {
            Probe::Trace => {
                metrics = own_metrics(space, line)?;
                level.trace(&mut metrics);
            }
            Probe::Dumb => habits = level.dumb_bots()?,
            Probe::Corner => level.corner_bot(&mut metrics)?,
            Probe::Lines => level.lines(&mut metrics)?,
            Probe::Width => level.width(&mut metrics)?,
            Probe::PassRate | Probe::Helper(_) => metrics = level.pass_rate(0)?,
            Probe::Undo => metrics = level.pass_rate(setup.bot.undos)?,
            Probe::Learner => metrics = level.first_win()?,
            Probe::Solve
            | Probe::Player(_)
            | Probe::Variant(_)
            | Probe::Parts
            | Probe::WonStates
            | Probe::Budgets
            | Probe::Stars
            | Probe::Luck
            | Probe::Proof => {}
        }
        Ok(())
    })?;
    if probe == Probe::Dumb {
        let greedy_wins = match habits.iter().find(|(habit, _)| *habit == Habit::Greedy) {
            Some(&(_, won)) => won,
            // Keyed states are far cheaper to explore in an engine, and later probes reuse its replies.
            None => with_solution(space, Mode::Keyed, solution, &mut |root, line| {
                let level = Solved { space, root, line, setup };
                level.wins(Habit::Greedy, &mut level.judge()?)
            })?,
        };
        let others: Vec<_> = habits.iter().filter(|(habit, _)| *habit != Habit::Greedy).collect();
        let wins = usize::from(greedy_wins) + others.iter().filter(|(_, won)| *won).count();
        metrics.set("greedy_wins", greedy_wins);
        metrics.set("dumb_wins", wins as f64 / (others.len() + 1) as f64);
    }
    Ok(metrics)
}

pub(super) fn imperfect_games<S: Space>(
    space: &S,
    solution: &[String],
    setup: &Setup,
    stop: &mut EarlyStop,
    wins: &mut Vec<Option<u32>>,
) -> Result<(), Stop> {
    with_solution(space, Mode::Keyed, solution, &mut |root, line| {
        Solved { space, root, line, setup }.imperfect_games(0, stop, wins)
    })
}

pub(super) fn corner_win<S: Space>(
    space: &S,
    solution: &[String],
    setup: &Setup,
) -> Result<Option<CornerWin>, Stop> {
    with_solution(space, Mode::Real, solution, &mut |root, line| {
        let (level, rules) = (Solved { space, root, line, setup }, space.rules());
        let mut judge = level.judge()?;
        for corner in (0..4).filter(|&corner| Habit::Corner(corner).applies(rules, root)) {
            let mut bot = Dumb { habit: Habit::Corner(corner), judge: &mut judge, played: Vec::new() };
            if level.is_won_by(&mut bot)? {
                let (mut state, mut tags, mut moves) = (root.clone(), BTreeSet::new(), Vec::new());
                for &played in &bot.played {
                    legal(rules, &state, &mut moves);
                    moves.retain(|&mv| rules.in_corner(&state, mv, corner) == Some(true));
                    tags.extend(moves.iter().flat_map(|&mv| rules.clicks(&state, mv)));
                    state = rules.play(&state, played);
                }
                return Ok(Some(CornerWin { line: space.to_texts(root, &bot.played)?, tags }));
            }
        }
        Ok(None)
    })
}

/// A solved level in an open session.
struct Solved<'a, S: Space> {
    space: &'a S,
    root: &'a State<S>,
    line: &'a [Move<S>],
    setup: &'a Setup,
}

impl<'a, S: Space> Solved<'a, S> {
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
            metrics.set("stars_missed", stars_missed(rules, &state, stars));
        }
    }

    fn judge(&self) -> Result<Judge<'a, S>, Stop> {
        Judge::new(self.space, self.root)?.with_distances(
            self.root,
            self.line,
            self.setup.budget,
            self.setup.limits,
        )
    }

    /// Whether the dumb bot with this habit wins its one game.
    fn wins(&self, habit: Habit, judge: &mut Judge<'a, S>) -> Result<bool, Stop> {
        self.is_won_by(&mut Dumb { habit, judge, played: Vec::new() })
    }

    fn is_won_by(&self, dumb: &mut Dumb<'_, 'a, S>) -> Result<bool, Stop> {
        let Setup { budget, limits, bot, .. } = *self.setup;
        let patience = budget.unwrap_or(bot.patience(self.line.len()));
        let runs = Runs { count: 1, seed: 0, budget, patience, undos: 0, limits };
        Ok(runs.play(self.space, self.root, dumb)?[0].is_some())
    }

    /// Whether each habit that applies wins. The greedy bot is left out if it needs true distances.
    fn dumb_bots(&self) -> Result<Vec<(Habit, bool)>, Stop> {
        let mut judge = Judge::new(self.space, self.root)?;
        let mut habits = vec![Habit::First, Habit::Last, Habit::Match];
        habits.extend((!judge.needs_distances()).then_some(Habit::Greedy));
        habits.retain(|habit| habit.applies(self.space.rules(), self.root));
        habits.into_iter().map(|habit| Ok((habit, self.wins(habit, &mut judge)?))).collect()
    }

    fn corner_bot(&self, metrics: &mut Metrics) -> Result<(), Stop> {
        let mut corners = (0..4).map(Habit::Corner).collect::<Vec<_>>();
        corners.retain(|habit| habit.applies(self.space.rules(), self.root));
        if !corners.is_empty() {
            let mut judge = self.judge()?;
            let wins = corners.into_iter().map(|habit| self.wins(habit, &mut judge).map(u32::from));
            metrics.set("corner_wins", wins.sum::<Result<u32, _>>()?);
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

    fn first_win(&self) -> Result<Metrics, Stop> {
        let Self { space, root, line, setup: &Setup { budget, limits, bot, bot_seed, .. } } = *self;
        let mut learner = Learner::new(space, root, line, budget, bot.patience(line.len()), limits)?;
        Ok(learner.typical_first_win(bot_seed)?.metrics())
    }

    fn pass_rate(&self, undos: u32) -> Result<Metrics, Stop> {
        let (bot, mut wins) = (self.setup.bot, Vec::new());
        self.imperfect_games(undos, &mut EarlyStop::never(bot.runs), &mut wins)?;
        Ok(stats::rate_metrics(&wins, None, bot.patience(self.line.len())))
    }

    fn imperfect_games(
        &self,
        undos: u32,
        stop: &mut EarlyStop,
        wins: &mut Vec<Option<u32>>,
    ) -> Result<(), Stop> {
        let Setup { budget, limits, bot, bot_seed: seed, .. } = *self.setup;
        let runs =
            Runs { count: bot.runs, seed, budget, patience: bot.patience(self.line.len()), undos, limits };
        runs.play_until(self.space, self.root, &mut Imperfect::new(self.judge()?, bot.error_rate), stop, wins)
    }
}
