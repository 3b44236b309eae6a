//! How a bot judges a move, from the best sense that the game offers.

use crate::game::{Key, Limits, Meter, Outcome, Rng, Rules};
use crate::search::oracle::Oracle;
use crate::search::solve::solve;
use crate::search::space::{Fault, Move, Space, State, key_of, legal, promise};
use crate::search::store::hash;

/// The states that a bot may search when it has only a guess at the board and nothing to rank by.
const PONDER: u64 = 200;

/// What a bot goes by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sense {
    /// The game's `appeal`.
    Appeal,
    /// The game's progress or bound, two moves ahead.
    Lookahead,
    /// A short search of the guessed state. True distances would give hidden information away.
    Ponder,
    /// The true distance to a win, the more blurred the further off it is.
    Distance,
}

impl Sense {
    /// The game's best sense, and whether it hides anything.
    pub(super) fn of<S: Space>(space: &S, root: &State<S>) -> Result<(Self, bool), Fault> {
        let (rules, mut moves) = (space.rules(), Vec::new());
        let hidden = space.guess(&mut [(root.clone(), 0)])?;
        legal(rules, root, &mut moves);
        let sense =
            if moves.first().is_some_and(|&mv| rules.appeal(root, mv, &rules.play(root, mv)).is_some()) {
                Self::Appeal
            } else if promise(rules, root).is_some() {
                Self::Lookahead
            } else if hidden {
                Self::Ponder
            } else {
                Self::Distance
            };
        Ok((sense, hidden))
    }
}

pub(super) struct Judge<'s, S: Space> {
    pub(super) space: &'s S,
    pub(super) sense: Sense,
    pub(super) hidden: bool,
    /// Where true distances come from. Without it they all look alike.
    oracle: Option<Oracle<'s, S>>,
    replies: Vec<Move<S>>,
    key: Key,
}

impl<'s, S: Space> Judge<'s, S> {
    pub(super) fn new(space: &'s S, root: &State<S>) -> Result<Self, Fault> {
        let (sense, hidden) = Sense::of(space, root)?;
        Ok(Self { space, sense, hidden, oracle: None, replies: Vec::new(), key: Key::default() })
    }

    pub(super) fn consult(&mut self, oracle: Oracle<'s, S>) {
        self.oracle = Some(oracle);
    }

    /// What a bot remembers a state by. A rare clash only makes it shun a move.
    #[inline]
    pub(super) fn mark(&mut self, state: &State<S>) -> u32 {
        hash(key_of(self.space.rules(), state, &mut self.key))
    }

    /// Readies all that judging these states will ask of the game.
    #[inline]
    pub(super) fn ready(&mut self, seen: &[(State<S>, u32)]) -> Result<(), Fault> {
        let rules = self.space.rules();
        self.space.expand(seen.iter().map(|(state, _)| state))?;
        if S::BATCH > 1 && self.sense == Sense::Lookahead {
            let mut next = Vec::new();
            for (state, _) in seen {
                legal(rules, state, &mut self.replies);
                next.extend(self.replies.iter().map(|&mv| rules.play(state, mv)));
            }
            self.space.expand(next.iter())?;
        }
        Ok(())
    }

    /// Replaces `scores` with one for each of `moves`, the legal moves of the state as it is `seen`.
    #[inline]
    pub(super) fn score(
        &mut self,
        seen: &State<S>,
        moves: &[Move<S>],
        rng: &mut Rng,
        scores: &mut Vec<i64>,
    ) -> Result<(), Fault> {
        let rules = self.space.rules();
        let plan = if self.sense == Sense::Ponder { self.ponder(seen)? } else { None };
        let here = self.oracle.as_mut().and_then(|oracle| oracle.distance(seen));
        scores.clear();
        for &mv in moves {
            let next = rules.play(seen, mv);
            scores.push(match self.sense {
                _ if rules.won(&next) => i64::MAX,
                Sense::Appeal => rules.appeal(seen, mv, &next).unwrap_or(0),
                Sense::Lookahead => self.look_ahead(&next),
                Sense::Ponder => i64::from(plan == Some(mv)),
                // Nobody can tell that a move has lost the game, only that it did not help.
                Sense::Distance => match (&mut self.oracle, here) {
                    (Some(oracle), Some(here)) => {
                        blur(oracle.distance(&next).unwrap_or(here + 1).min(here + 1), rng)
                    }
                    _ => 0,
                },
            });
        }
        Ok(())
    }

    /// The best that one more move can make of `next`; between equals, how `next` itself looks.
    fn look_ahead(&mut self, next: &State<S>) -> i64 {
        let rules = self.space.rules();
        let rank = |state: &State<S>| match promise(rules, state) {
            _ if rules.won(state) => 1 << 42,
            promise => promise.unwrap_or(0).clamp(-(1 << 41), 1 << 41),
        };
        legal(rules, next, &mut self.replies);
        let best = self.replies.iter().map(|&reply| rank(&rules.play(next, reply))).max();
        best.map_or(i64::MIN + 1, |best| (best << 20) + rank(next))
    }

    fn ponder(&self, seen: &State<S>) -> Result<Option<Move<S>>, Fault> {
        let mut meter = Meter::new(Limits::default().with_states(PONDER));
        Ok(match solve(self.space, seen, None, 1, &mut meter)?.outcome {
            Outcome::Won { line, .. } => line.first().copied(),
            _ => None,
        })
    }
}

/// A distance as a person senses it, as a score: off by up to 0.2 moves, plus 0.12 for each move
/// still to go. The last couple of moves are seen for certain, and far off it is mostly a hunch.
pub(super) fn blur(distance: u32, rng: &mut Rng) -> i64 {
    let spread = 200 + 120 * distance.min(1 << 20) as usize;
    rng.below(2 * spread + 1) as i64 - spread as i64 - 1000 * i64::from(distance)
}
