//! A level of a move game: solved by search or by play, and measured by bots.

use super::any_game::Puzzle;
use super::measure::{self, OwnMetrics, with_solution};
use super::probe::{CornerWin, Probe, Setup};
use super::question::{Question, StoryOptions, Strategy};
use super::replay::{Look, Replay, one_move, replay};
use super::story::{StoryQuery, replay_story};
use super::survey::Survey;
use super::verdict::{Luck, Status, Verdict, WonStates};
use crate::game::{Answer, Limits, Meter, Metrics, Outcome, Rules, Story};
use crate::players::moves_needed;
use crate::players::{Batch, EarlyStop, Playout};
use crate::search::solve::solve;
use crate::search::{
    BreadthFirst, Fault, Hints, Mode, Move, Space, State, Stop, has_two_solutions, hints, limited, prove,
};
use crate::story::StorySpace;

/// Most built-in games have no story. `MAY_HAVE_STORY` is false for those, so that the story
/// searches are not compiled once more for each.
pub(crate) struct Searched<'a, S: Space, const MAY_HAVE_STORY: bool> {
    pub(crate) space: S,
    pub(crate) own_metrics: OwnMetrics<'a, S>,
    pub(crate) play_out: PlayOut<'a, S>,
    pub(crate) luck: Option<Luck>,
}

type PlayOut<'a, S> = Box<dyn Fn(&S, &Batch) -> Result<Vec<Playout>, Fault> + 'a>;

impl<S: StorySpace, const MAY_HAVE_STORY: bool> Searched<'_, S, MAY_HAVE_STORY> {
    fn search(&self, question: &Question) -> Result<Verdict, Fault> {
        let (space, mut meter) = (&self.space, Meter::new(question.limits));
        let within = question.budget.map(|budget| budget.saturating_sub(question.after.len() as u32));
        space.session(question.mode(), &question.after, |root| {
            let answer = match question.breadth_first(within) {
                _ if question.prove => return self.prove(&root, question, within),
                Some(search) => search.first_win(space, &root, &mut meter)?,
                None => solve(space, &root, within, question.beam_width, &mut meter)?,
            };
            let answer = answer.map_line(|line| space.to_texts(&root, &line))?;
            let mut verdict = Verdict::of_answer(answer, within, meter.states());
            if question.counts_solutions && verdict.shortest.is_some() {
                // Two different wins refute `unique`. Finding none does not confirm it, since a move
                // game says for itself what counts as another solution.
                match limited(has_two_solutions(space, &root, verdict.shortest, &mut meter))? {
                    Ok(has_two) => verdict.unique = has_two.then_some(false),
                    Err(limit) => verdict.limit = Some(limit),
                }
            }
            Ok(verdict)
        })
    }

    fn prove(&self, root: &State<S>, question: &Question, within: Option<u32>) -> Result<Verdict, Fault> {
        // A game may know without a search that there is no win, as parity shows in a sliding puzzle.
        if question.strategy == Strategy::Usual
            && let Some(Answer { outcome: Outcome::Impossible, note, .. }) = self.answer_at_once(root, within)
        {
            return Ok(Verdict { within, note, ..Verdict::new(Status::Impossible) });
        }
        let mut meter = Meter::new(question.limits);
        let proof = prove(&self.space, root, within, question.strategy == Strategy::Plain, &mut meter)?;
        Ok(Verdict::of_proof(proof, within, meter.states()))
    }

    fn is_confirmed(&self, line: &[String], budget: Option<u32>) -> Result<bool, Fault> {
        Ok(budget.is_none_or(|budget| line.len() <= budget as usize)
            && self.space.confirms_win(line)? == Some(true))
    }

    /// Asks the game's own solver with a limit of zero states, for an answer that needs no search.
    fn answer_at_once(&self, root: &State<S>, within: Option<u32>) -> Option<Answer<Move<S>>> {
        self.space.rules().solve(root, within, &mut Meter::new(Limits::default().with_states(0)))
    }
}

impl<S: StorySpace, const MAY_HAVE_STORY: bool> Puzzle for Searched<'_, S, MAY_HAVE_STORY> {
    fn supply(&self) -> Result<Option<u32>, Fault> {
        self.space.move_supply()
    }

    fn solve(&self, question: &Question) -> Result<Verdict, Fault> {
        let mut verdict = if MAY_HAVE_STORY && let Some(story) = self.story()? {
            StoryQuery::answer(&self.space, &story, question)?
        } else {
            self.search(question)?
        };
        verdict.luck = self.luck;
        verdict.limit = verdict.limit.map(|limit| self.space.limit_behind(limit));
        if let Some(solution) = &verdict.solution {
            let line = [&question.after[..], solution].concat();
            if verdict.story.is_some() || !self.is_confirmed(&line, question.budget)? {
                let replay = self.replay_story(&question.story, &line, question.budget, Look::Nothing)?;
                verdict.confirm_solution(replay, question.after.len())?;
            }
        }
        Ok(verdict)
    }

    fn has_own_solver(&self) -> Result<bool, Fault> {
        self.space.session(Mode::Finding, &[], |root| Ok(self.answer_at_once(&root, None).is_some()))
    }

    fn won_states(&self, limits: Limits) -> Result<WonStates, Fault> {
        self.space.session(Mode::Keyed, &[], |root| {
            let (graph, _) = BreadthFirst::default().run(&self.space, &root, &mut Meter::new(limits))?;
            Ok(WonStates { found: graph.wins.len() as u32, is_all: graph.limit.is_none() })
        })
    }

    fn replay(&self, steps: &[String], budget: Option<u32>, look: Look) -> Result<Replay, Fault> {
        let rules = self.space.rules();
        let replay = self
            .space
            .session(Mode::Real, &[], |root| Ok(replay(rules, root, steps, budget, look, one_move)))?;
        // In a session an engine plays every move of each state on the way, and not only the line's.
        if replay.flaw().is_none() && self.space.confirms_win(steps)? == Some(false) {
            return Err(Fault(format!(
                "the rules are not deterministic: `{}` wins only if other moves are tried on the way. All that `play` changes must be in the state that it returns. Look for a global, or a copy that shares a part",
                steps.join(" ")
            )));
        }
        Ok(replay)
    }

    fn flaw_in(&self, steps: &[String], budget: Option<u32>) -> Result<Option<String>, Fault> {
        Ok(if self.is_confirmed(steps, budget)? {
            None
        } else {
            self.replay(steps, budget, Look::Nothing)?.flaw()
        })
    }

    fn play_out(&self, batch: &Batch) -> Result<Vec<Playout>, Fault> {
        (self.play_out)(&self.space, batch)
    }

    fn imperfect_games(
        &self,
        solution: &[String],
        setup: &Setup,
        stop: &mut EarlyStop,
        wins: &mut Vec<Option<u32>>,
    ) -> Result<(), Stop> {
        measure::imperfect_games(&self.space, solution, setup, stop, wins)
    }

    fn story(&self) -> Result<Option<Story>, Fault> {
        let story = self.space.story()?;
        let flaw = story.as_ref().and_then(|story| story.check().err());
        flaw.map_or(Ok(story), |flaw| Err(Fault(format!("its story is not valid: {flaw}"))))
    }

    fn replay_story(
        &self,
        options: &StoryOptions,
        steps: &[String],
        budget: Option<u32>,
        look: Look,
    ) -> Result<Replay, Fault> {
        if MAY_HAVE_STORY && let Some(story) = self.story()? {
            replay_story(&self.space, &story, options, steps, budget, look)
        } else {
            self.replay(steps, budget, look)
        }
    }

    fn measure(&self, probe: Probe, solution: &[String], setup: &Setup) -> Result<Metrics, Stop> {
        measure::take(&self.space, &self.own_metrics, probe, solution, setup)
    }

    fn corner_win(&self, solution: &[String], setup: &Setup) -> Result<Option<CornerWin>, Stop> {
        measure::corner_win(&self.space, solution, setup)
    }

    fn weak_moves(&self, solution: &[String], setup: &Setup) -> Result<Option<u32>, Stop> {
        with_solution(&self.space, Mode::Keyed, solution, &mut |root, line| {
            moves_needed(&self.space, root, line, setup.weak_width, setup.limits)
        })
    }

    fn hints(&self, solution: &[String], wrong_moves: u32, setup: &Setup) -> Result<Option<Hints>, Stop> {
        with_solution(&self.space, Mode::Real, solution, &mut |root, line| {
            hints::build(&self.space, root, line, setup.budget, wrong_moves, setup.limits)
        })
    }

    fn follow_hints(&self, hints: &Hints, budget: Option<u32>) -> Result<Result<Vec<String>, String>, Fault> {
        self.space.session(Mode::Real, &[], |root| hints::follow(self.space.rules(), root, budget, hints))
    }

    fn survey(&self, solution: &[String], limits: Limits) -> Result<Survey, Stop> {
        Survey::take(&self.space, solution, limits)
    }
}
