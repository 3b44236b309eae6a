//! A sample of a level's whole states, with all that the game says of each and none of it trusted.

use std::collections::{HashMap, VecDeque};

use super::Fault;
use super::verdict::join_moves;
use crate::game::{Key, Rng, Rules};
use crate::search::space::{Mode, Space, State, legal};

/// How many states go side by side on the way down from the widest layer.
const DIVERS: usize = 8;

/// How many states a game that hides something must guess at.
const GUESSES: usize = 32;

/// One state.
#[derive(PartialEq)]
pub(super) struct Spot {
    /// The state that it was first reached from, and the place of that move.
    from: Option<(usize, usize)>,
    pub(super) won: bool,
    pub(super) key: Key,
    pub(super) bound: Option<u32>,
    pub(super) broken: Vec<String>,
    /// `None` where the survey went no further.
    pub(super) moves: Option<Vec<Step>>,
    /// The key and the moves of a guess at it.
    pub(super) guess: Option<(Key, Vec<String>)>,
}

#[derive(PartialEq)]
pub(super) struct Step {
    pub(super) text: String,
    pub(super) to: usize,
    pub(super) redundant: bool,
}

/// The start is the first spot. The same rules always give the same survey.
pub(crate) struct Survey {
    pub(super) spots: Vec<Spot>,
}

impl Survey {
    /// Follows `line`; spends half of the rest on the states nearest it, a quarter on diving deep,
    /// and a quarter on states that share a key, since it takes the moves of both to compare them.
    pub(super) fn take<S: Space>(space: &S, line: &[String], most: usize) -> Result<Self, Fault> {
        space.session(Mode::Plain, &[], |root| {
            let mut walk = Walk { space, states: Vec::new(), numbers: HashMap::new(), spots: Vec::new() };
            let mut at = walk.reach(root, None);
            for text in line {
                walk.expand(&[at])?;
                let Some(step) = walk.spots[at].moves.iter().flatten().find(|step| step.text == *text) else {
                    break;
                };
                at = step.to;
            }

            let (base, mut next) = (walk.spots.len(), 0);
            while next < walk.spots.len() && walk.spots.len() < base + most / 2 {
                let batch: Vec<_> = (next..walk.spots.len().min(next + 1 + next / 8)).collect();
                next += batch.len();
                walk.expand(&batch)?;
            }
            let mut rng = Rng::new(0);
            let mut choices: Vec<_> = (next..walk.spots.len()).collect();
            while !choices.is_empty() && walk.spots.len() < base + most * 3 / 4 {
                rng.shuffle(&mut choices);
                let known = walk.spots.len();
                walk.expand(&choices.split_off(choices.len().saturating_sub(DIVERS)))?;
                if walk.spots.len() > known {
                    choices = (known..walk.spots.len()).collect();
                }
            }
            for batch in sharers(&walk.spots).chunks(DIVERS) {
                if walk.spots.len() < base + most {
                    walk.expand(batch)?;
                }
            }
            walk.guess()?;
            Ok(Self { spots: walk.spots })
        })
    }

    /// Whether it holds every state that can be reached.
    pub(super) fn is_whole(&self) -> bool {
        self.spots.iter().all(|spot| spot.moves.is_some())
    }

    /// For each state, the fewest moves of any win that the survey holds.
    pub(super) fn distances(&self) -> Vec<Option<u32>> {
        let mut sources = vec![Vec::new(); self.spots.len()];
        for (from, spot) in self.spots.iter().enumerate() {
            spot.moves.iter().flatten().for_each(|step| sources[step.to].push(from));
        }
        let mut distances: Vec<_> = self.spots.iter().map(|spot| spot.won.then_some(0)).collect();
        let mut queue: VecDeque<_> = (0..distances.len()).filter(|&at| self.spots[at].won).collect();
        while let Some(to) = queue.pop_front() {
            let further = distances[to].map(|moves| moves + 1);
            for &from in &sources[to] {
                if distances[from].is_none() {
                    distances[from] = further;
                    queue.push_back(from);
                }
            }
        }
        distances
    }

    /// Where a state is, as the end of a sentence.
    pub(super) fn place(&self, mut at: usize) -> String {
        let mut way = Vec::new();
        while let Some((from, place)) = self.spots[at].from {
            way.extend(self.spots[from].moves.as_ref().map(|moves| moves[place].text.clone()));
            at = from;
        }
        way.reverse();
        if way.is_empty() { "at the start".to_owned() } else { format!("after `{}`", join_moves(&way)) }
    }
}

/// The states that share their key with an earlier one, each after that one.
fn sharers(spots: &[Spot]) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let pairs = spots.iter().enumerate().map(|(at, spot)| [*firsts.entry(&spot.key).or_insert(at), at]);
    pairs.filter(|[first, at]| first != at).flatten().collect()
}

struct Walk<'s, S: Space> {
    space: &'s S,
    states: Vec<State<S>>,
    numbers: HashMap<State<S>, usize>,
    spots: Vec<Spot>,
}

impl<S: Space> Walk<'_, S> {
    fn key(&self, state: &State<S>) -> Key {
        let mut key = Key::default();
        self.space.rules().key(state, &mut key);
        key
    }

    fn reach(&mut self, state: State<S>, from: Option<(usize, usize)>) -> usize {
        if let Some(&known) = self.numbers.get(&state) {
            return known;
        }
        let (rules, mut broken) = (self.space.rules(), Vec::new());
        rules.broken(&state, &mut broken);
        broken.sort_unstable();
        let (won, key) = (rules.won(&state), self.key(&state));
        let bound = if won { None } else { rules.lower_bound(&state) };
        self.spots.push(Spot { from, won, key, bound, broken, moves: won.then(Vec::new), guess: None });
        self.numbers.insert(state.clone(), self.states.len());
        self.states.push(state);
        self.states.len() - 1
    }

    fn expand(&mut self, batch: &[usize]) -> Result<(), Fault> {
        let (rules, mut moves) = (self.space.rules(), Vec::new());
        self.space.name(batch.iter().map(|&at| &self.states[at]))?;
        for &at in batch {
            if self.spots[at].moves.is_some() {
                continue;
            }
            let state = self.states[at].clone();
            legal(rules, &state, &mut moves);
            let step = |(place, &mv)| Step {
                text: rules.text(&state, mv),
                to: self.reach(rules.play(&state, mv), Some((at, place))),
                redundant: rules.redundant(&state, mv),
            };
            self.spots[at].moves = Some(moves.iter().enumerate().map(step).collect());
        }
        Ok(())
    }

    fn guess(&mut self) -> Result<(), Fault> {
        let in_play = |&at: &usize| self.spots[at].moves.as_ref().is_some_and(|moves| !moves.is_empty());
        let all: Vec<_> = (0..self.spots.len()).filter(in_play).collect();
        let chosen: Vec<_> = all.iter().copied().step_by(all.len().div_ceil(GUESSES).max(1)).collect();
        let mut guesses: Vec<_> = chosen.iter().map(|&at| (self.states[at].clone(), at as u32)).collect();
        if !self.space.guess(&mut guesses)? {
            return Ok(());
        }
        let (rules, mut moves) = (self.space.rules(), Vec::new());
        self.space.name(guesses.iter().map(|(guess, _)| guess))?;
        for (at, (guess, _)) in chosen.into_iter().zip(&guesses) {
            legal(rules, guess, &mut moves);
            let texts = moves.iter().map(|&mv| rules.text(guess, mv)).collect();
            self.spots[at].guess = Some((self.key(guess), texts));
        }
        Ok(())
    }
}
