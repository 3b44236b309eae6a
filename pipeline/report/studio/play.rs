//! Playing a level against the real rules. The page holds the game so far, and sends it whole each
//! time, so that there is nothing here to fall out of step with it.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::check::{Effort, trust};
use crate::game::{Limits, Method, Rejection};
use crate::input::Problem;
use crate::puzzle::wording::{details, headline};
use crate::puzzle::{AnyGame, Check, Look, Puzzle, Question, Replay, Status, StoryOptions, guard, play_on};
use crate::search::{Fault, limited};
use crate::text::count;

/// A game so far.
#[derive(Clone, Deserialize)]
pub(super) struct Position {
    /// The level's JSON.
    level: String,
    budget: Option<u32>,
    /// The seed of its luck, in a game that has any.
    attempt: Option<u32>,
    steps: Vec<String>,
    /// Whether `look` leaves out the steps that are no longer legal, in place of refusing them. That is
    /// for after a mark has been erased, or the rules have changed.
    #[serde(default)]
    lenient: bool,
}

#[derive(Serialize)]
struct Advice {
    answer: CanWin,
    headline: String,
    line: Option<Vec<String>>,
    /// Whether the check of its verdict was cut short, as its headline then says.
    #[serde(skip)]
    is_in_doubt: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum CanWin {
    Yes,
    No,
    Unknown,
}

impl Position {
    /// The state, and what can be played in it.
    pub(super) fn look(mut self, game: &dyn AnyGame, limits: Limits) -> Result<Value, Problem> {
        if self.lenient {
            self.drop_illegal_steps(game)?;
        }
        self.with_puzzle(game, Look::Choices, |puzzle, replay| {
            Ok(json!({
                "steps": self.steps,
                "why_lost": replay.lost.then(|| self.why_lost(game, puzzle, limits)).transpose()?,
                "frame": replay.frames.last(),
                "choices": replay.choices,
                "won": replay.won,
                "lost": replay.lost,
                "stars": replay.rating,
                "broken": replay.broken.iter().map(|(name, _)| name).collect::<Vec<_>>(),
                "provable": game.about().rejects(Rejection::Softlocks),
            }))
        })
    }

    /// A logic puzzle's marks stand each by itself. In any other game, the steps after an illegal one go too.
    fn drop_illegal_steps(&mut self, game: &dyn AnyGame) -> Result<(), Problem> {
        loop {
            let played = self.with_replay(game, Look::Nothing, |_, replay| Ok(replay.played))?;
            if played == self.steps.len() {
                return Ok(());
            }
            self.steps
                .drain(played..if game.about().grades.is_empty() { self.steps.len() } else { played + 1 });
        }
    }

    fn why_lost(&self, game: &dyn AnyGame, puzzle: &dyn Puzzle, limits: Limits) -> Result<String, Fault> {
        let (about, is_spent) = (game.about(), |most: &u32| self.steps.len() >= *most as usize);
        if let Some(budget) = self.budget.filter(is_spent) {
            return Ok(format!("its budget of {} is spent", count(budget, "move")));
        } else if let Some(supply) = puzzle.supply()?.filter(is_spent) {
            return Ok(format!("the level has no more than {}", count(supply, "move")));
        } else if !about.guide.loss.is_empty() {
            return Ok(about.guide.loss.to_owned());
        }
        let question = Question { after: self.steps.clone(), ..Question::new(limits, self.budget) };
        let note = if about.grades.is_empty() { None } else { puzzle.solve(&question)?.note };
        Ok(note.unwrap_or_else(|| "the rules allow no move here".to_owned()))
    }

    /// For a game that can no longer be won: the number of the step that lost it, or 0 if it never
    /// could be won. Null if that is not proved within the limits.
    pub(super) fn blame(&self, game: &dyn AnyGame, limits: Limits) -> Result<Value, Problem> {
        // The first `low - 1` steps keep the win, and the first `high` lose it.
        let (started, mut low, mut high) = (Instant::now(), 0, self.steps.len() + 1);
        while low < high {
            let middle = (low + high) / 2;
            let earlier = Self { steps: self.steps[..middle].to_vec(), ..self.clone() };
            let advice = earlier.advise(game, limits.left_since(started))?;
            match advice.answer {
                CanWin::Yes => low = middle + 1,
                CanWin::No if !advice.is_in_doubt => high = middle,
                _ => return Ok(json!({"step": null})),
            }
        }
        Ok(json!({"step": (high <= self.steps.len()).then_some(high)}))
    }

    /// Whether it can still be won: `yes` with a line that wins, `no`, or `unknown`. In a logic puzzle it
    /// also says what forces the line's first step.
    pub(super) fn ask(&self, game: &dyn AnyGame, limits: Limits) -> Result<Value, Problem> {
        let advice = self.advise(game, limits)?;
        let mut reply = json!(advice);
        if let Some(hint) = advice.line.iter().flatten().next().filter(|_| !game.about().grades.is_empty()) {
            let after =
                Self { steps: [&self.steps[..], std::slice::from_ref(hint)].concat(), ..self.clone() };
            let marks = after.with_puzzle(game, Look::Steps, |_, mut replay| Ok(replay.marks.pop()))?;
            reply["forcing"] = marks.unwrap_or_default().forcing.into();
        }
        Ok(reply)
    }

    fn advise(&self, game: &dyn AnyGame, limits: Limits) -> Result<Advice, Problem> {
        self.with_puzzle(game, Look::Nothing, |puzzle, replay| {
            if game.about().method == Method::Play {
                return self.ask_bots(game, puzzle, &replay, limits);
            }
            let started = Instant::now();
            let question = Question { after: self.steps.clone(), ..Question::new(limits, self.budget) };
            let mut verdict = puzzle.solve(&question)?;
            // A hint should come quickly, but "this is lost" must be right.
            let effort = if verdict.solution.is_some() { Effort::Brief } else { Effort::Full };
            let question = Question { limits: limits.left_since(started), ..question };
            verdict.check = trust::check(game, puzzle, &question, &verdict, effort)?;
            let answer = match (&verdict.solution, verdict.status) {
                (Some(_), _) => CanWin::Yes,
                (None, Status::Impossible) => CanWin::No,
                (None, _) => CanWin::Unknown,
            };
            Ok(Advice {
                answer,
                headline: headline(&verdict),
                is_in_doubt: verdict.check == Some(Check::CutShort),
                line: verdict.solution,
            })
        })
    }

    /// As [`Position::ask`], for a game that is too big to search.
    fn ask_bots(
        &self,
        game: &dyn AnyGame,
        puzzle: &dyn Puzzle,
        replay: &Replay,
        limits: Limits,
    ) -> Result<Advice, Fault> {
        let attempt = self.attempt_in(game);
        let line = limited(play_on(puzzle, attempt, &self.steps, self.budget, limits))?.unwrap_or_default();
        let (answer, headline) = match &line {
            Some(line) => (CanWin::Yes, format!("A bot wins from here in {}.", count(line.len(), "move"))),
            None if replay.lost => (CanWin::No, "No move is left.".to_owned()),
            None => (CanWin::Unknown, "No bot won from here, but a win may still exist.".to_owned()),
        };
        Ok(Advice { answer, headline, line, is_in_doubt: false })
    }

    /// The verdict of `solve --prove` on the level, from its start.
    pub(super) fn prove(&self, game: &dyn AnyGame, limits: Limits) -> Result<Value, Problem> {
        self.with_puzzle(game, Look::Nothing, |puzzle, _| {
            let question = Question { prove: true, ..Question::new(limits, self.budget) };
            let verdict = trust::solve(game, puzzle, &question, Effort::Full)?;
            Ok(json!({"verdict": verdict, "details": details(&verdict)}))
        })
    }

    fn attempt_in(&self, game: &dyn AnyGame) -> Option<u32> {
        game.about().has_luck.then_some(self.attempt.unwrap_or(0))
    }

    /// Refuses steps that are not legal.
    fn with_puzzle<T>(
        &self,
        game: &dyn AnyGame,
        look: Look,
        work: impl FnOnce(&dyn Puzzle, Replay) -> Result<T, Fault>,
    ) -> Result<T, Problem> {
        self.with_replay(game, look, |puzzle, replay| match &replay.illegal {
            Some(illegal) => Ok(Err(Problem::input(illegal))),
            None => work(puzzle, replay).map(Ok),
        })?
    }

    fn with_replay<T>(
        &self,
        game: &dyn AnyGame,
        look: Look,
        work: impl FnOnce(&dyn Puzzle, Replay) -> Result<T, Fault>,
    ) -> Result<T, Problem> {
        let level: Value = serde_json::from_str(&self.level)
            .map_err(|error| Problem::input(format!("the level is not JSON: {error}")))?;
        let play = || {
            let puzzle = game.open_attempt(&level, self.attempt_in(game))?;
            work(
                puzzle.as_ref(),
                puzzle.replay_story(&StoryOptions::default(), &self.steps, self.budget, look)?,
            )
        };
        guard(play).map_err(|fault: Fault| Problem::fault(&fault))
    }
}
