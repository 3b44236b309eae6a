//! Bots with one fixed habit. A level that every one of them wins asks for no thought.
//!
//! None of them returns to a state that it has been in, since it would only go round again.

use std::cmp::Reverse;

use super::judge::{Judge, seen_moves};
use super::player::{Choice, Player, Turn};
use crate::game::{Meter, Rules};
use crate::search::{Fault, Move, Space, State, Stop, legal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Habit {
    First,
    Last,
    /// The first move that sets off a cascade, or else the first move.
    Match,
    /// The first of the moves that look best.
    Greedy,
    /// `Greedy`, kept to the half of the board nearest one corner.
    Corner(usize),
}

impl Habit {
    /// Whether the game has the methods that give this habit a meaning.
    pub(crate) fn applies<R: Rules>(self, rules: &R, root: &R::State) -> bool {
        let mut moves = Vec::new();
        legal(rules, root, &mut moves);
        match self {
            Self::Match => moves.first().is_some_and(|&mv| rules.cascade(root, mv).is_some()),
            Self::Corner(corner) => {
                moves.first().is_some_and(|&mv| rules.in_corner(root, mv, corner).is_some())
            }
            _ => true,
        }
    }
}

pub(crate) struct Dumb<'j, 's, S: Space> {
    pub(crate) habit: Habit,
    pub(crate) judge: &'j mut Judge<'s, S>,
    /// The moves that it has made.
    pub(crate) played: Vec<Move<S>>,
}

impl<S: Space> Player<S> for Dumb<'_, '_, S> {
    fn needs_guesses(&self) -> bool {
        self.judge.hidden && !matches!(self.habit, Habit::First | Habit::Last)
    }

    fn prepare(&mut self, seen: &[State<S>], meter: &mut Meter) -> Result<(), Stop> {
        match self.habit {
            Habit::Greedy | Habit::Corner(_) => self.judge.prepare(seen, meter),
            _ => Ok(()),
        }
    }

    fn choose(&mut self, mut turn: Turn<S>) -> Result<Choice<S>, Fault> {
        let (rules, mut scores) = (self.judge.space.rules(), Vec::new());
        match self.habit {
            _ if turn.moves.is_empty() => {}
            Habit::First => scores.resize(turn.moves.len(), 0),
            Habit::Last => scores.extend(0..turn.moves.len() as i64),
            Habit::Match => {
                let mut moves = Vec::new();
                seen_moves(rules, &turn, &mut moves)?;
                scores.extend(moves.iter().map(|&mv| i64::from(rules.cascade(turn.seen, mv) > Some(0))));
            }
            Habit::Greedy | Habit::Corner(_) => self.judge.score(&mut turn, &mut scores)?,
        }
        let mut places: Vec<usize> = (0..scores.len()).collect();
        if let Habit::Corner(corner) = self.habit {
            places.retain(|&place| rules.in_corner(turn.state, turn.moves[place], corner) == Some(true));
        }
        places.sort_by_key(|&place| Reverse(scores[place]));
        let mut options = places.into_iter().map(|place| (place, self.judge.play(&turn, place)));
        let Some((place, (state, mark))) = options.find(|(_, (_, mark))| !turn.visited.contains(*mark))
        else {
            return Ok(Choice::GiveUp);
        };
        self.played.push(turn.moves[place]);
        Ok(Choice::Play(state, mark))
    }
}
