//! The imperfect bot, whose share of wins is a level's pass rate.
//!
//! Now and then it errs and plays any legal move. Otherwise it plays the move that looks best among
//! those that lead somewhere new, with random ties. After a while it gives up.

use std::collections::VecDeque;

use serde::Serialize;

use super::judge::{Judge, Sense};
use super::visited::Visited;
use crate::game::{Limits, Meter, Rng, Rules, scramble};
use crate::search::oracle::Oracle;
use crate::search::space::{Fault, Move, Space, State, Stop, legal};

/// How the imperfect bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Bot {
    pub(crate) runs: u32,
    pub(crate) error_rate: f64,
    /// The moves after which it gives up. By default, four times the solution's and twenty more.
    pub(crate) give_up: Option<u32>,
    /// The moves that it may take back, in the runs that measure what undo is worth.
    pub(crate) undos: u32,
}

impl Default for Bot {
    fn default() -> Self {
        Self { runs: 200, error_rate: 0.1, give_up: None, undos: 3 }
    }
}

impl Bot {
    pub(crate) fn patience(&self, solution: usize) -> u32 {
        self.give_up.unwrap_or(4 * solution as u32 + 20)
    }
}

/// One batch of runs on one level.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub(crate) bot: Bot,
    pub(crate) seed: u32,
    pub(crate) budget: Option<u32>,
    pub(crate) patience: u32,
    pub(crate) undos: u32,
    pub(crate) limits: Limits,
}

struct Run<S: Space> {
    number: usize,
    rng: Rng,
    state: State<S>,
    /// The states that undo can return to, where undo is allowed.
    history: VecDeque<State<S>>,
    visited: Visited,
    /// The moves that count against the budget; undo gives one back.
    made: u32,
    turns: u32,
    undos: u32,
}

pub(super) fn bad_guess() -> Fault {
    Fault("`guess` changed the legal moves; it may change only what a player cannot see".to_owned())
}

impl Trial {
    /// For each run, the turns that its win took. Runs advance side by side, a batch at a time,
    /// and each has its own random stream, so the batch's size changes nothing.
    pub(crate) fn play<S: Space>(
        &self,
        space: &S,
        root: &State<S>,
        solution: &[Move<S>],
    ) -> Result<Vec<Option<u32>>, Stop> {
        let rules = space.rules();
        let mut judge = Judge::new(space, root)?;
        if judge.sense == Sense::Distance {
            judge.consult(Oracle::new(space, root, solution, self.budget, self.limits)?);
        }
        let mut clock = Meter::new(self.limits.with_states(u64::MAX));
        let mut results = vec![None; self.bot.runs as usize];
        let (mut seen, mut scratch) =
            (Vec::new(), Scratch::<S> { moves: Vec::new(), seen: Vec::new(), scores: Vec::new() });
        for first in (0..results.len()).step_by(S::BATCH) {
            let start = |number: usize| Run::<S> {
                number,
                rng: Rng::new(scramble(scramble(self.seed).wrapping_add(number as u32))),
                state: root.clone(),
                history: VecDeque::new(),
                visited: Visited::default(),
                made: 0,
                turns: 0,
                undos: self.undos,
            };
            let mut runs: Vec<_> = (first..results.len().min(first + S::BATCH)).map(start).collect();
            loop {
                runs.retain(|run| {
                    let won = rules.won(&run.state);
                    results[run.number] = won.then_some(run.turns);
                    !won && run.turns < self.patience
                });
                if runs.is_empty() {
                    break;
                }
                clock.spend(runs.len() as u64)?;
                seen.clear();
                seen.extend(runs.iter_mut().map(|run| (run.state.clone(), run.rng.next_u32())));
                if judge.hidden {
                    space.expand(runs.iter().map(|run| &run.state))?;
                    space.guess(&mut seen)?;
                }
                if S::BATCH > 1 {
                    // A run whose budget is spent asks nothing of its state.
                    let playing = runs.iter().zip(&seen).filter(|(run, _)| self.budget != Some(run.made));
                    judge.ready(&playing.map(|(_, seen)| seen.clone()).collect::<Vec<_>>())?;
                } else {
                    judge.ready(&seen)?;
                }
                for (run, (seen, _)) in runs.iter_mut().zip(&seen) {
                    self.turn(&mut judge, run, seen, &mut scratch)?;
                }
            }
        }
        Ok(results)
    }

    #[inline]
    fn turn<S: Space>(
        &self,
        judge: &mut Judge<S>,
        run: &mut Run<S>,
        seen: &State<S>,
        scratch: &mut Scratch<S>,
    ) -> Result<(), Fault> {
        let rules = judge.space.rules();
        let Scratch { moves, seen: seen_moves, scores } = scratch;
        if run.turns == 0 {
            run.visited.push(judge.mark(&run.state));
        }
        run.turns += 1;
        moves.clear();
        if self.budget != Some(run.made) {
            rules.moves(&run.state, moves);
        }

        let mut next = None;
        if !moves.is_empty() && !run.rng.chance(self.bot.error_rate) {
            if judge.hidden {
                legal(rules, seen, seen_moves);
                if seen_moves.len() != moves.len() {
                    return Err(bad_guess());
                }
            }
            judge.score(seen, if judge.hidden { seen_moves } else { moves }, &mut run.rng, scores)?;
            next = best_new_state(judge, run, moves, scores);
            if next.is_none() && run.undo() {
                return Ok(());
            }
        }
        let next = next.or_else(|| {
            let state = rules.play(&run.state, *moves.get(run.rng.below(moves.len().max(1)))?);
            Some((judge.mark(&state), state))
        });
        match next {
            Some((mark, state)) => {
                let before = std::mem::replace(&mut run.state, state);
                if run.undos > 0 {
                    run.history.push_back(before);
                    if run.history.len() > run.undos as usize {
                        run.history.pop_front();
                    }
                }
                run.visited.push(mark);
                run.made += 1;
            }
            None if run.undo() => {}
            None => run.turns = self.patience,
        }
        Ok(())
    }
}

struct Scratch<S: Space> {
    moves: Vec<Move<S>>,
    seen: Vec<Move<S>>,
    scores: Vec<i64>,
}

/// The best-scored move's state among those that the run has not visited, with its mark.
#[inline]
fn best_new_state<S: Space>(
    judge: &mut Judge<S>,
    run: &mut Run<S>,
    moves: &[Move<S>],
    scores: &mut [i64],
) -> Option<(u32, State<S>)> {
    const SPENT: i64 = i64::MIN;
    loop {
        let best = *scores.iter().max().filter(|&&best| best != SPENT)?;
        let ties = scores.iter().filter(|&&score| score == best).count();
        let pick = if ties > 1 { run.rng.below(ties) } else { 0 };
        let place = (0..scores.len()).filter(|&place| scores[place] == best).nth(pick)?;
        let state = judge.space.rules().play(&run.state, moves[place]);
        let mark = judge.mark(&state);
        if !run.visited.contains(mark) {
            return Some((mark, state));
        }
        scores[place] = SPENT;
    }
}

impl<S: Space> Run<S> {
    /// Takes a move back, if it may. The state that it leaves stays visited, so it tries another.
    fn undo(&mut self) -> bool {
        let Some(before) = self.history.pop_back().filter(|_| self.undos > 0) else { return false };
        self.state = before;
        self.undos -= 1;
        self.made -= 1;
        true
    }
}
