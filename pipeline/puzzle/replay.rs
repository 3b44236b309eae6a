//! Playing moves, given as text, through the rules. No solution is believed until it has been here.

use serde::Serialize;

use super::level::MOST_MOVES;
use crate::game::{Picture, Rules};
use crate::search::legal;

/// What to keep of the states on the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Look {
    Nothing,
    /// Each state as text.
    Drawings,
    /// Each state as a picture, or as text where the game has no pictures.
    Pictures,
    /// As `Pictures`, with the [`StepTags`] of each step.
    Steps,
    /// Only the last state, as a picture, with its legal moves.
    Choices,
}

/// One state, drawn.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Frame {
    pub(crate) text: Option<String>,
    pub(crate) picture: Option<Picture>,
}

/// A legal move, and the tags of the shapes that make it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Choice {
    #[serde(rename = "move")]
    pub(crate) text: String,
    pub(crate) clicks: Vec<String>,
}

/// What a step is about, as tags of the picture's shapes.
#[derive(Clone, Debug, Default)]
pub(crate) struct StepTags {
    /// The clicks of each of its moves.
    pub(crate) clicks: Vec<Vec<String>>,
    /// For a deduction, what forces it, if the game says.
    pub(crate) forcing: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Replay {
    /// How many steps were legal.
    pub(crate) played: usize,
    /// Why the next step was not, if there was one.
    pub(crate) illegal: Option<String>,
    pub(crate) won: bool,
    /// How many moves are legal at the end.
    pub(crate) legal_moves: usize,
    /// Whether no move is left in a game that is not won.
    pub(crate) lost: bool,
    /// Each invariant that failed, with the steps after which it first did.
    pub(crate) broken: Vec<(String, usize)>,
    pub(crate) rating: Option<u32>,
    /// The stars by which the rating falls short of the best.
    pub(crate) stars_missed: u32,
    /// The start and the state after each step; for [`Look::Choices`], only the last.
    pub(crate) frames: Vec<Frame>,
    pub(crate) marks: Vec<StepTags>,
    pub(crate) choices: Vec<Choice>,
}

impl Replay {
    /// Whether a step was illegal or an invariant failed. Not winning is no failure.
    pub(crate) fn has_failed(&self) -> bool {
        self.illegal.is_some() || !self.broken.is_empty()
    }

    /// Why these steps are not a clean win.
    pub(crate) fn flaw(&self) -> Option<String> {
        match (&self.illegal, self.broken.first()) {
            (Some(illegal), _) => Some(format!("at move {}, {illegal}", self.played + 1)),
            (None, Some((name, step))) => Some(format!("the invariant \"{name}\" fails after move {step}")),
            (None, None) => (!self.won).then(|| "its moves do not end in a win".to_owned()),
        }
    }
}

/// A step of a move game is one move.
pub(crate) fn one_move(step: &str) -> Vec<&str> {
    vec![step]
}

/// Plays `steps` from `state`; `moves_of` says which moves a step is made of.
pub(crate) fn replay<R: Rules>(
    rules: &R,
    mut state: R::State,
    steps: &[String],
    budget: Option<u32>,
    look: Look,
    moves_of: fn(&str) -> Vec<&str>,
) -> Replay {
    let (mut replay, mut names, mut moves) = (Replay::default(), Vec::new(), Vec::new());
    let frame = |state: &R::State| {
        let picture = if look == Look::Drawings { None } else { rules.picture(state) };
        Frame { text: if picture.is_some() { None } else { rules.draw(state) }, picture }
    };
    let spent = |played: usize| budget.is_some_and(|budget| played >= budget as usize);
    let play = |state: &mut R::State, step: &str, played: usize| {
        let mut marks = StepTags::default();
        for text in moves_of(step) {
            if rules.won(state) {
                return Err(format!("`{text}` comes after the game is won"));
            }
            if spent(played) {
                return Err(format!("`{text}` is past the budget of {played}"));
            }
            let mv = rules.parse(state, text).ok_or_else(|| not_legal(rules, state, text))?;
            marks.clicks.extend((look == Look::Steps).then(|| rules.clicks(state, mv)));
            rules.apply(state, mv);
        }
        Ok(marks)
    };
    let start = state.clone();
    loop {
        rules.broken(&state, &mut names);
        for name in names.drain(..) {
            if replay.broken.iter().all(|(known, _)| *known != name) {
                replay.broken.push((name, replay.played));
            }
        }
        if matches!(look, Look::Drawings | Look::Pictures | Look::Steps) {
            replay.frames.push(frame(&state));
        }
        let Some(step) = steps.get(replay.played) else { break };
        match play(&mut state, step, replay.played) {
            Ok(marks) => replay.marks.extend((look == Look::Steps).then_some(marks)),
            Err(illegal) => {
                // A step of several moves may have failed half way, so the steps before it are played anew.
                state = start;
                for (played, step) in steps[..replay.played].iter().enumerate() {
                    let _ = play(&mut state, step, played);
                }
                replay.illegal = Some(illegal);
                break;
            }
        }
        replay.played += 1;
    }

    replay.won = rules.won(&state);
    if !spent(replay.played) {
        legal(rules, &state, &mut moves);
    }
    replay.legal_moves = moves.len();
    replay.lost = !replay.won && moves.is_empty();
    replay.rating =
        budget.filter(|_| replay.won).and_then(|budget| rules.rating(&state, budget - replay.played as u32));
    replay.stars_missed = replay.rating.map_or(0, |stars| stars_missed(rules, &state, stars));
    if look == Look::Choices {
        replay.frames.push(frame(&state));
        let choice = |&mv| Choice { text: rules.text(&state, mv), clicks: rules.clicks(&state, mv) };
        replay.choices = moves.iter().map(choice).collect();
    }
    replay
}

pub(super) fn stars_missed<R: Rules>(rules: &R, won: &R::State, stars: u32) -> u32 {
    let best = rules.best_rating().or_else(|| rules.rating(won, MOST_MOVES));
    best.map_or(0, |best| best.saturating_sub(stars))
}

fn not_legal<R: Rules>(rules: &R, state: &R::State, text: &str) -> String {
    let mut moves = Vec::new();
    rules.moves(state, &mut moves);
    let texts: Vec<String> =
        moves.iter().take(12).map(|&mv| format!("`{}`", rules.text(state, mv))).collect();
    match moves.len() {
        0 => format!("`{text}` comes after the game is lost"),
        1..=12 => format!("`{text}` is not legal; the legal moves are {}", texts.join(", ")),
        all => format!("`{text}` is not legal; the {all} legal moves begin {}", texts.join(", ")),
    }
}
