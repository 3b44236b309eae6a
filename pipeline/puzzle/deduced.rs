//! A level of a logic game: solved by its own solver, and graded by its deductions.

use super::any_game::Puzzle;
use super::measure::OwnMetrics;
use super::probe::{Probe, Setup};
use super::question::{Question, Strategy};
use super::replay::{Look, Replay, replay};
use super::survey::Survey;
use super::verdict::{Deductions, Reach, Status, Verdict};
use crate::game::{Answer, Limits, Meter, Metrics, Outcome, Technique};
use crate::search::{
    BreadthFirst, Deduce, Fault, Hints, Shared, Space, Step, Stop, has_two_solutions, limited, play_texts,
    texts_of,
};

pub(super) struct Deduced<'a, L: Deduce>
where
    Shared<L>: Space<Rules = L>,
{
    pub(super) space: Shared<L>,
    pub(super) own_metrics: OwnMetrics<'a, Shared<L>>,
    /// The name and the grade of each [`Step::technique`].
    pub(super) techniques: &'static [Technique],
    pub(super) reach: Reach,
}

/// The distinct grades of a ladder, easiest first.
pub(super) fn grades(techniques: &[Technique]) -> Vec<&'static str> {
    let mut grades: Vec<_> = techniques.iter().map(|technique| technique.grade).collect();
    grades.dedup();
    grades
}

/// The moves of a step, which is stored as `MOVE MOVE: reason`.
pub(crate) fn moves_of(step: &str) -> Vec<&str> {
    step.split(':').next().unwrap_or(step).split_ascii_whitespace().collect()
}

fn flatten(steps: &[String]) -> Vec<&str> {
    steps.iter().flat_map(|step| moves_of(step)).collect()
}

impl<L: Deduce> Deduced<'_, L>
where
    Shared<L>: Space<Rules = L>,
{
    fn answer(&self, state: &L::State, meter: &mut Meter) -> Result<Answer<L::Move>, Fault> {
        self.space
            .rules
            .solve(state, None, meter)
            .ok_or_else(|| Fault("a logic game must have its own `solve`".to_owned()))
    }

    /// Writes a step, and moves `state` past it.
    fn write(&self, state: &mut L::State, moves: &[L::Move], reason: &str) -> String {
        let (rules, mut step) =
            (self.space.rules(), String::with_capacity(8 * moves.len() + reason.len() + 2));
        for &mv in moves {
            step += if step.is_empty() { "" } else { " " };
            step += &rules.text(state, mv);
            rules.apply(state, mv);
        }
        step + ": " + reason
    }

    /// A win and whether it is the only one, from the rules alone.
    fn answer_plainly(
        &self,
        root: &L::State,
        search: BreadthFirst,
        meter: &mut Meter,
    ) -> Result<Answer<L::Move>, Fault> {
        let answer = search.first_win(&self.space, root, meter)?;
        if !matches!(answer.outcome, Outcome::Won { .. }) {
            return Ok(answer);
        }
        Ok(match limited(has_two_solutions(&self.space, root, None, meter))? {
            Ok(has_two) => answer.unique(!has_two),
            Err(limit) => answer.cut_short_by(limit),
        })
    }

    fn verdict(&self, root: L::State, question: &Question, meter: &mut Meter) -> Result<Verdict, Stop> {
        let rules = self.space.rules();
        let Answer { outcome, unique, solutions, note, limit, correction } =
            match question.breadth_first(None) {
                Some(search) => self.answer_plainly(&root, search, meter)?,
                None => self.answer(&root, meter)?,
            };
        let win = match (outcome, limit) {
            (Outcome::Impossible, _) => {
                let deductions = Some(Deductions::default());
                return Ok(Verdict { note, deductions, ..Verdict::new(Status::Impossible) });
            }
            (Outcome::Won { line, .. }, _) if question.strategy != Strategy::Usual => {
                let solution = Some(texts_of(rules, root, &line));
                return Ok(Verdict { solution, unique, limit, ..Verdict::new(Status::Solved) });
            }
            // A solution that may or may not be the only one is not yet a verdict on a logic puzzle.
            (Outcome::Unknown(limit), _) | (_, Some(limit)) => return Err(limit.into()),
            (Outcome::Won { line, .. }, None) => line,
        };
        let mut state = root;
        let mut solution = Vec::from_iter(correction.map(|it| self.write(&mut state, &it.moves, &it.reason)));
        let steps = rules.steps(state.clone(), &win, unique, meter)?;
        solution
            .extend(steps.iter().map(|it| self.write(&mut state, &it.deduction.moves, &it.deduction.reason)));
        let mut deductions =
            Deductions { reach: self.reach, ..summary::<L>(self.techniques, &steps, rules.won(&state)) };
        solutions.inspect(|&count| deductions.metrics.set("solutions", count));
        if deductions.hardest.is_none() {
            let rest = match self.answer(&state, meter)?.outcome {
                Outcome::Won { line, .. } => line,
                Outcome::Unknown(limit) => return Err(limit.into()),
                Outcome::Impossible => return Err(Fault("a deduction lost every solution".to_owned()).into()),
            };
            // Advice comes last, since it may use up the time.
            deductions.advice = question.advise.then(|| rules.advise(&state)).flatten();
            let reason = match (self.reach, unique) {
                (Reach::WhatIsTried, Some(false)) => "this is one of several ways to finish, from a search",
                (Reach::WhatIsTried, _) => {
                    "the next step is beyond what is tried here, so the rest is from a search"
                }
                _ => "no known technique applies, so the rest is from a search",
            };
            solution.push(self.write(&mut state, &rest, reason));
        } else if unique == Some(false) {
            return Err(Fault("deduction finished a puzzle that has several solutions".to_owned()).into());
        }
        Ok(Verdict {
            solution: Some(solution),
            unique,
            note,
            deductions: Some(deductions),
            ..Verdict::new(Status::Solved)
        })
    }
}

fn summary<L: Deduce>(techniques: &[Technique], steps: &[Step<L::Move>], is_finished: bool) -> Deductions {
    let hardest = steps.iter().map(|step| step.technique).max().unwrap_or(0);
    let hardest = techniques.get(hardest).copied().filter(|_| is_finished);
    let mut metrics = Metrics::default();
    metrics.set("steps", steps.len() as u32);
    if let Some(place) =
        grades(techniques).iter().position(|&grade| Some(grade) == hardest.map(|it| it.grade))
    {
        metrics.set("grade", place as u32 + 1);
    }
    if is_finished {
        L::measure_steps(steps, &mut metrics);
    }
    let open: Vec<u32> = steps.iter().filter_map(|step| step.open).collect();
    if let Some(&fewest) = open.iter().min() {
        metrics.set("open_min", fewest);
        metrics.set("open_mean", open.iter().map(|&open| f64::from(open)).sum::<f64>() / open.len() as f64);
    }
    Deductions { steps: steps.len(), hardest, metrics, ..Deductions::default() }
}

fn no_tables() -> Fault {
    Fault("a logic game's hints are its explained steps, not a table".to_owned())
}

impl<L: Deduce> Puzzle for Deduced<'_, L>
where
    Shared<L>: Space<Rules = L>,
{
    fn supply(&self) -> Result<Option<u32>, Fault> {
        Ok(None)
    }

    /// There is no more to prove than solving does: one solution, reached without a guess.
    fn solve(&self, question: &Question) -> Result<Verdict, Fault> {
        let (rules, mut meter) = (self.space.rules(), Meter::new(question.limits));
        let root = play_texts(rules, rules.start(), &flatten(&question.after))?.0;
        let verdict = limited(self.verdict(root, question, &mut meter))?;
        let verdict = Verdict {
            states: meter.states(),
            ..verdict.unwrap_or_else(|limit| Verdict::truncated(limit, 0))
        };
        if let Some(solution) = &verdict.solution
            && let Some(flaw) =
                self.replay(&[&question.after[..], solution].concat(), None, Look::Nothing)?.flaw()
        {
            return Err(Fault(format!("the deductions do not replay: {flaw}")));
        }
        Ok(verdict)
    }

    fn has_own_solver(&self) -> Result<bool, Fault> {
        Ok(true)
    }

    fn replay(&self, steps: &[String], _budget: Option<u32>, look: Look) -> Result<Replay, Fault> {
        let rules = self.space.rules();
        let mut played = replay(rules, rules.start(), steps, None, look, moves_of);
        if look != Look::Steps {
            return Ok(played);
        }
        let mut state = rules.start();
        for (marks, step) in played.marks.iter_mut().zip(steps) {
            let (after, moves) = play_texts(rules, state.clone(), &moves_of(step))?;
            if let Some((_, reason)) = step.split_once(": ") {
                marks.forcing = rules.forcing_tags(&state, &moves, reason);
            }
            state = after;
        }
        Ok(played)
    }

    fn measure(&self, probe: Probe, solution: &[String], _setup: &Setup) -> Result<Metrics, Stop> {
        if probe != Probe::Trace {
            return Ok(Metrics::default());
        }
        let rules = self.space.rules();
        Ok((self.own_metrics)(&self.space, &play_texts(rules, rules.start(), &flatten(solution))?.1)?)
    }

    fn hints(&self, _solution: &[String], _wrong_moves: u32, _setup: &Setup) -> Result<Option<Hints>, Stop> {
        Err(no_tables().into())
    }

    fn follow_hints(
        &self,
        _hints: &Hints,
        _budget: Option<u32>,
    ) -> Result<Result<Vec<String>, String>, Fault> {
        Err(no_tables())
    }

    fn survey(&self, solution: &[String], limits: Limits) -> Result<Survey, Stop> {
        Survey::take(&self.space, &flatten(solution), limits)
    }
}
