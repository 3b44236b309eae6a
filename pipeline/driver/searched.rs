//! A level of a move game: solved by search, measured by bots.

use super::probe::{Probe, Setup};
use super::replay::{Look, Replay, one_move, replay};
use super::story::{self, Plot};
use super::survey::Survey;
use super::verdict::{Status, Verdict, count, ran_out};
use super::{Fault, Puzzle, Question, Stop, measure, proved};
use crate::game::Meter;
use crate::game::chart::Chart;
use crate::game::{Answer, Metrics, Outcome, Rules, Story};
use crate::search::hints::{self, Hints};
use crate::search::prove::Broken;
use crate::search::solve::{solve, solve_plainly};
use crate::search::space::{Mode, Move, Space};

/// Measures the game's own metrics, given a winning line in a session of real states.
pub(crate) type OwnMetrics<'a, S> = Box<dyn Fn(&S, &[Move<S>]) -> Result<Metrics, Fault> + 'a>;

pub(crate) struct Searched<'a, S: Space> {
    pub(crate) space: S,
    pub(crate) own_metrics: OwnMetrics<'a, S>,
}

impl<S: Space> Searched<'_, S> {
    fn find(&self, question: &Question) -> Result<Verdict, Fault> {
        let (space, within) = (&self.space, question.within());
        let mut meter = Meter::new(question.limits);
        space.session(if question.plain { Mode::Plain } else { Mode::Finding }, &question.after, |root| {
            let answer = if question.plain {
                solve_plainly(space, &root, within, &mut meter)?
            } else {
                solve(space, &root, within, question.beam_width, &mut meter)?
            };
            let (states, Answer { outcome, unique, note, limit }) = (meter.states(), answer);
            let (line, shortest) = match outcome {
                Outcome::Won { line, shortest } => (line, shortest),
                Outcome::Impossible => return Ok(Verdict::impossible(within, note, states)),
                Outcome::Unknown(limit) => return Ok(Verdict::truncated(limit, states)),
            };
            let solution = space.spell(&root, &line)?;
            // Where one searched move stood for several, the fewest of those need not be the fewest real ones.
            let shortest = (shortest && space.moves_are_real()).then_some(solution.len() as u32);
            let how_good = match (shortest, limit) {
                (Some(_), _) => ", proved the shortest".to_owned(),
                (None, Some(limit)) => format!("; a shorter win may exist, since {}", ran_out(limit, states)),
                (None, None) => "; a shorter win may exist".to_owned(),
            };
            let others = if unique == Some(false) { ", but not in one way only" } else { "" };
            let note = note.map(|note| format!(": {}", note.trim_end_matches('.'))).unwrap_or_default();
            let headline = format!("Solved in {}{how_good}{others}{note}.", count(solution.len(), "move"));
            Ok(Verdict {
                solution: Some(solution),
                shortest,
                limit,
                unique,
                ..Verdict::new(Status::Solved, headline, states)
            })
        })
    }
}

impl<S: Space> Puzzle for Searched<'_, S> {
    fn supply(&self) -> Result<Option<u32>, Fault> {
        self.space.session(Mode::Real, &[], |_| Ok(self.space.rules().supply()))
    }

    fn solve(&self, question: &Question) -> Result<Verdict, Fault> {
        if let Some(story) = self.story()? {
            return story::solve(&self.space, &story, question);
        }
        let mut verdict =
            if question.prove { proved::prove(&self.space, question)? } else { self.find(question)? };
        let Some(solution) = &verdict.solution else { return Ok(verdict) };
        let line = [&question.after[..], solution].concat();
        let mut replay = self.replay(&line, question.budget, Look::Nothing)?;
        let broken = std::mem::take(&mut replay.broken);
        if let Some(flaw) = replay.flaw() {
            return Err(Fault(format!("the line that was found does not replay: {flaw}")));
        }
        verdict.metrics.set("moves", solution.len() as u32);
        if let Some(shortest) = verdict.shortest {
            verdict.metrics.set("shortest", shortest);
        }
        if !broken.is_empty() && verdict.status != Status::Broken {
            let made = question.after.len();
            let path = |(invariant, step): (String, usize)| Broken {
                invariant,
                path: line[made..step.max(made)].to_vec(),
            };
            proved::report_broken(&mut verdict, &broken.into_iter().map(path).collect::<Vec<_>>());
        }
        Ok(verdict)
    }

    fn replay(&self, steps: &[String], budget: Option<u32>, look: Look) -> Result<Replay, Fault> {
        self.space.session(Mode::Real, &[], |root| {
            Ok(replay(self.space.rules(), root, steps, budget, look, one_move))
        })
    }

    fn story(&self) -> Result<Option<Story>, Fault> {
        let story = self.space.story()?;
        let flaw = story.as_ref().and_then(|story| story.check().err());
        flaw.map_or(Ok(story), |flaw| Err(Fault(format!("its story is not valid: {flaw}"))))
    }

    fn replay_plot(
        &self,
        plot: &Plot,
        steps: &[String],
        budget: Option<u32>,
        look: Look,
    ) -> Result<Replay, Fault> {
        match self.story()? {
            Some(story) => story::replay_plot(&self.space, &story, plot, steps, budget, look),
            None => self.replay(steps, budget, look),
        }
    }

    fn chart(&self) -> Option<Chart> {
        self.space.chart()
    }

    fn measure(&self, probe: Probe, solution: &[String], setup: &Setup) -> Result<Metrics, Stop> {
        measure::take(self, probe, solution, setup)
    }

    fn hints(&self, solution: &[String], wrong_moves: u32, setup: &Setup) -> Result<Hints, Stop> {
        measure::along(&self.space, Mode::Real, solution, |root, line| {
            hints::build(&self.space, root, line, setup.budget, wrong_moves, setup.limits)
        })
    }

    fn survey(&self, solution: &[String], most: usize) -> Result<Survey, Fault> {
        Survey::take(&self.space, solution, most)
    }

    fn follow(&self, hints: &Hints, budget: Option<u32>) -> Result<Result<Vec<String>, String>, Fault> {
        self.space.session(Mode::Real, &[], |root| hints::follow(self.space.rules(), root, budget, hints))
    }
}
