//! SOLVE: find a win, and settle the budget that everything else is measured under.

use serde_json::Value;

use super::analyze::Lab;
use super::candidate::{Candidate, Found};
use crate::curve::Budget;
use crate::driver::probe::Probe;
use crate::driver::verdict::{Status, Verdict};
use crate::driver::{Fault, MOST_MOVES, Puzzle, Question, Stop, budget_of, conform, guard, with_budget};
use crate::game::Limit;

/// What is known of a level's budget before it is solved.
enum Allowance {
    Settled(Option<u32>),
    /// It will be calibrated, up to what the level can supply.
    UpTo(Option<u32>),
}

impl Lab<'_> {
    /// Solves a level. A time or memory limit that leaves a sampled level's fate to the machine
    /// stops the run.
    pub(crate) fn solve(&self, level: &Value, authored: bool) -> Result<(Candidate, Verdict), Stop> {
        guard(|| {
            let puzzle = self.game.open(level)?;
            let allowance = self.allowance(budget_of(level), puzzle.supply()?, authored);
            let (Allowance::Settled(within) | Allowance::UpTo(within)) = allowance;
            let verdict = puzzle.solve(&Question {
                beam_width: self.terms.beam_width as usize,
                advise: authored,
                ..Question::new(self.solve_limits, within)
            })?;
            let found = match (verdict.status, verdict.limit) {
                (_, Some(limit @ (Limit::Time | Limit::Memory))) if self.repeatable => {
                    return Err(limit.into());
                }
                (Status::Broken | Status::Error, _) => {
                    let said = [std::slice::from_ref(&verdict.headline), &verdict.details].concat();
                    return Err(Fault(said.join("\n")).into());
                }
                (Status::Impossible, _) if authored => {
                    conform::vouch(self.game, level).map(|()| Found::Impossible)?
                }
                (Status::Impossible, _) => Found::Impossible,
                (Status::Truncated, _) => Found::Tangled,
                _ => Found::Win,
            };
            let solution = verdict.solution.clone().unwrap_or_default();
            let mut cut_short = None;
            let budget = match allowance {
                Allowance::Settled(budget) => budget,
                Allowance::UpTo(_) if found != Found::Win => None,
                Allowance::UpTo(most) => match self.calibrate(puzzle.as_ref(), &solution) {
                    Err(Stop::Limit(limit)) if !self.repeatable => {
                        cut_short = Some(limit);
                        None
                    }
                    budget => Some(budget?.min(most.unwrap_or(MOST_MOVES))),
                },
            };
            let mut solved = verdict.metrics.clone();
            if let Some(budget) = budget {
                solved.set("budget", budget);
                if found == Found::Win {
                    solved.set("slack", budget.saturating_sub(solution.len() as u32));
                }
            }
            let candidate = Candidate {
                level: budget.map_or_else(|| level.clone(), |budget| with_budget(level, budget)),
                authored,
                found,
                headline: [std::slice::from_ref(&verdict.headline), &verdict.details].concat().join("\n"),
                solution,
                budget,
                unique: verdict.unique,
                guess_free: verdict.guess_free,
                solved,
                cut_short,
                changed: true,
                ..Candidate::default()
            };
            Ok((candidate, verdict))
        })
    }

    fn allowance(&self, own: Option<u32>, supply: Option<u32>, authored: bool) -> Allowance {
        let capped = |budget: u32| Allowance::Settled(Some(budget.min(supply.unwrap_or(u32::MAX))));
        match (self.terms.budget, own) {
            // A person's budget is never raised.
            (Budget::Fixed(moves), Some(own)) if authored => capped(moves.min(own)),
            (_, Some(own)) if authored || !self.game.about().budgets => capped(own),
            (_, None) if !self.game.about().budgets => Allowance::Settled(None),
            (Budget::Fixed(moves), _) | (Budget::Level, Some(moves)) => capped(moves),
            // A level that must state a budget states all that it can supply.
            (Budget::None, Some(own)) => capped(supply.unwrap_or(own)),
            (Budget::None, None) => Allowance::Settled(None),
            (Budget::Level | Budget::Calibrated, _) => Allowance::UpTo(supply),
        }
    }

    /// The solution's length, widened by the least slack and until a weak searcher wins too. If
    /// that never wins, the budget is all that it was given.
    fn calibrate(&self, puzzle: &dyn Puzzle, solution: &[String]) -> Result<u32, Stop> {
        let moves = solution.len() as u32;
        let weak = puzzle.measure(Probe::Weak, solution, &self.setup(None, false))?.get("weak_moves");
        Ok(weak.map_or(2 * moves + 10, |moves| moves as u32).max(moves + self.terms.min_slack))
    }
}
