//! A level of a logic game: solved by its own solver, graded by its ladder.

use super::probe::{Probe, Setup};
use super::replay::{Look, Replay, replay};
use super::survey::Survey;
use super::verdict::{Status, Verdict, count};
use super::{Fault, Puzzle, Question, Stop};
use crate::game::{Answer, Logic, Meter, Metrics, Outcome};
use crate::search::deduce::{Step, climb};
use crate::search::hints::Hints;
use crate::search::solve::solve_plainly;
use crate::search::space::{Local, Mode, Space};

/// Measures the game's own metrics, given a winning line.
type OwnMetrics<'a, L> = Box<dyn Fn(&L, &[<L as crate::game::Rules>::Move]) -> Metrics + 'a>;

pub(super) struct Deduced<'a, L: Logic> {
    pub(super) space: Local<L>,
    pub(super) own_metrics: OwnMetrics<'a, L>,
}

/// The distinct grades of a ladder, easiest first.
pub(super) fn grades<L: Logic>() -> Vec<&'static str> {
    let mut grades: Vec<_> = L::LADDER.iter().map(|technique| technique.grade).collect();
    grades.dedup();
    grades
}

/// The moves of a step, which is stored as `MOVE MOVE: reason`.
fn moves_of(step: &str) -> Vec<&str> {
    step.split(':').next().unwrap_or(step).split_ascii_whitespace().collect()
}

fn flatten(steps: &[String]) -> Vec<String> {
    steps.iter().flat_map(|step| moves_of(step)).map(str::to_owned).collect()
}

impl<L: Logic> Deduced<'_, L> {
    fn answer(&self, state: &L::State, meter: &mut Meter) -> Result<Answer<L::Move>, Fault> {
        self.space
            .0
            .solve(state, None, meter)
            .ok_or_else(|| Fault("a logic game must have its own `solve`".to_owned()))
    }

    /// Writes a step, and moves `state` past it.
    fn write(&self, state: &mut L::State, moves: &[L::Move], reason: &str) -> String {
        let (rules, mut step) = (&self.space.0, String::with_capacity(8 * moves.len() + reason.len() + 2));
        for &mv in moves {
            step += if step.is_empty() { "" } else { " " };
            step += &rules.text(state, mv);
            rules.apply(state, mv);
        }
        step + ": " + reason
    }

    fn judge(&self, root: L::State, question: &Question) -> Result<Verdict, Fault> {
        let (rules, mut meter) = (&self.space.0, Meter::new(question.limits));
        let answer = if question.plain {
            solve_plainly(&self.space, &root, None, &mut meter)?
        } else {
            self.answer(&root, &mut meter)?
        };
        match (&answer.outcome, answer.limit) {
            (Outcome::Impossible, _) => {
                return Ok(Verdict {
                    guess_free: Some(false),
                    ..Verdict::impossible(None, answer.note, meter.states())
                });
            }
            // A solution that may or may not be the only one is not yet a verdict on a logic puzzle.
            (&Outcome::Unknown(limit), _) | (_, Some(limit)) => {
                return Ok(Verdict::truncated(limit, meter.states()));
            }
            _ => {}
        }

        let (steps, mut state) = (climb(rules, root.clone()).0, root);
        let mut solution: Vec<String> = steps
            .iter()
            .map(|step| self.write(&mut state, &step.deduction.moves, &step.deduction.reason))
            .collect();
        let guess_free = rules.won(&state);
        let advice = if guess_free || !question.advise { None } else { rules.advice(&state) };
        if !guess_free {
            match self.answer(&state, &mut meter)?.outcome {
                Outcome::Won { line, .. } => solution.push(self.write(
                    &mut state,
                    &line,
                    "no deduction is left, so the rest takes a guess",
                )),
                Outcome::Unknown(limit) => return Ok(Verdict::truncated(limit, meter.states())),
                Outcome::Impossible => return Err(Fault("a deduction lost every solution".to_owned())),
            }
        } else if answer.unique == Some(false) {
            return Err(Fault("deduction finished a puzzle that has several solutions".to_owned()));
        }

        let hardest = steps
            .iter()
            .map(|step| step.technique)
            .max()
            .and_then(|technique| L::LADDER.get(technique))
            .or(L::LADDER.first());
        let hardest = hardest.filter(|_| guess_free);
        let note = answer.note.map(|note| format!(": {}", note.trim_end_matches('.'))).unwrap_or_default();
        let made = count(steps.len(), "deduction");
        let headline = match (answer.unique, hardest) {
            (Some(false), _) => format!("It has more than one solution{note}."),
            (_, Some(hardest)) => format!(
                "Solved without a guess in {made}; {} (hardest technique: {}).",
                hardest.grade, hardest.name
            ),
            (Some(true), None) => format!("It has one solution, but needs a guess after {made}{note}."),
            (None, None) => format!("It can be won, but needs a guess after {made}{note}."),
        };
        let grade = hardest.map(|technique| technique.grade);
        let mut metrics = measures::<L>(&steps, grade);
        metrics.set("moves", solution.len() as u32);
        Ok(Verdict {
            solution: Some(solution),
            unique: answer.unique,
            guess_free: Some(guess_free),
            grade,
            metrics,
            details: advice.iter().flat_map(|advice| advice.lines()).map(str::to_owned).collect(),
            ..Verdict::new(Status::Solved, headline, meter.states())
        })
    }
}

fn measures<L: Logic>(steps: &[Step<L::Move>], grade: Option<&str>) -> Metrics {
    let mut metrics = Metrics::default();
    metrics.set("steps", steps.len() as u32);
    if let Some(place) = grades::<L>().iter().position(|&other| Some(other) == grade) {
        metrics.set("grade", place as u32 + 1);
    }
    let open: Vec<u32> = steps.iter().filter_map(|step| step.open).collect();
    if let Some(&fewest) = open.iter().min() {
        metrics.set("open_min", fewest);
        metrics.set("open_mean", open.iter().map(|&open| f64::from(open)).sum::<f64>() / open.len() as f64);
    }
    metrics
}

fn no_tables() -> Fault {
    Fault("a logic game's hints are its explained steps, not a table".to_owned())
}

impl<L: Logic> Puzzle for Deduced<'_, L> {
    fn supply(&self) -> Result<Option<u32>, Fault> {
        Ok(None)
    }

    /// There is no more to prove than solving does: one solution, reached without a guess.
    fn solve(&self, question: &Question) -> Result<Verdict, Fault> {
        let verdict =
            self.space.session(Mode::Real, &flatten(&question.after), |root| self.judge(root, question))?;
        if let Some(solution) = &verdict.solution
            && let Some(flaw) =
                self.replay(&[&question.after[..], solution].concat(), None, Look::Nothing)?.flaw()
        {
            return Err(Fault(format!("the deductions do not replay: {flaw}")));
        }
        Ok(verdict)
    }

    fn replay(&self, steps: &[String], _budget: Option<u32>, look: Look) -> Result<Replay, Fault> {
        Ok(replay(&self.space.0, self.space.0.start(), steps, None, look, moves_of))
    }

    fn measure(&self, probe: Probe, solution: &[String], _setup: &Setup) -> Result<Metrics, Stop> {
        if probe != Probe::Trace {
            return Ok(Metrics::default());
        }
        let (rules, mut line) = (&self.space.0, Vec::new());
        let mut state = rules.start();
        for text in solution.iter().flat_map(|step| moves_of(step)) {
            let mv = rules.parse(&state, text).ok_or_else(|| Fault::illegal(text))?;
            rules.apply(&mut state, mv);
            line.push(mv);
        }
        Ok((self.own_metrics)(rules, &line))
    }

    fn hints(&self, _solution: &[String], _wrong_moves: u32, _setup: &Setup) -> Result<Hints, Stop> {
        Err(no_tables().into())
    }

    fn survey(&self, solution: &[String], most: usize) -> Result<Survey, Fault> {
        Survey::take(&self.space, &flatten(solution), most)
    }

    fn follow(&self, _hints: &Hints, _budget: Option<u32>) -> Result<Result<Vec<String>, String>, Fault> {
        Err(no_tables())
    }
}
