//! Playing a level against the real rules. The page holds the game so far, and sends it whole each
//! time, so that there is nothing here to fall out of step with it.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::driver::replay::{Look, Replay};
use crate::driver::story::Plot;
use crate::driver::verdict::Status;
use crate::driver::{AnyGame, Fault, Puzzle, Question, guard};
use crate::game::{Limits, Rejection};
use crate::input::Problem;

/// A game so far.
#[derive(Deserialize)]
pub(super) struct Position {
    /// The level's JSON.
    level: String,
    budget: Option<u32>,
    steps: Vec<String>,
}

impl Position {
    /// The state, and what can be played in it.
    pub(super) fn look(&self, game: &dyn AnyGame) -> Result<Value, Problem> {
        self.with_puzzle(game, Look::Choices, |_, replay| {
            Ok(json!({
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

    /// Whether it can still be won: `yes` with a line that wins, `no`, or `unknown`.
    pub(super) fn ask(&self, game: &dyn AnyGame, limits: Limits) -> Result<Value, Problem> {
        self.with_puzzle(game, Look::Nothing, |puzzle, _| {
            let verdict = puzzle
                .solve(&Question { after: self.steps.clone(), ..Question::new(limits, self.budget) })?;
            let answer = match (&verdict.solution, verdict.status) {
                (Some(_), _) => "yes",
                (None, Status::Impossible) => "no",
                (None, _) => "unknown",
            };
            Ok(json!({"answer": answer, "headline": verdict.headline, "line": verdict.solution}))
        })
    }

    /// The verdict of `solve --prove` on the level, from its start.
    pub(super) fn prove(&self, game: &dyn AnyGame, limits: Limits) -> Result<Value, Problem> {
        self.with_puzzle(game, Look::Nothing, |puzzle, _| {
            let verdict = puzzle.solve(&Question { prove: true, ..Question::new(limits, self.budget) })?;
            Ok(json!({"verdict": verdict, "details": verdict.details}))
        })
    }

    fn with_puzzle(
        &self,
        game: &dyn AnyGame,
        look: Look,
        work: impl FnOnce(&dyn Puzzle, Replay) -> Result<Value, Fault>,
    ) -> Result<Value, Problem> {
        let level: Value = serde_json::from_str(&self.level)
            .map_err(|error| Problem::input(format!("the level is not JSON: {error}")))?;
        let play = || {
            let puzzle = game.open(&level)?;
            let replay = puzzle.replay_plot(&Plot::default(), &self.steps, self.budget, look)?;
            match &replay.illegal {
                Some(illegal) => Ok(Err(Problem::input(illegal))),
                None => work(puzzle.as_ref(), replay).map(Ok),
            }
        };
        guard(play).map_err(|fault: Fault| Problem::failure(format!("the game's code failed: {fault}")))?
    }
}
