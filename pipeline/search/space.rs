//! The one interface that searches and bots run over.
//!
//! A game may live in another process, where it works in batches and can fail. So a search calls
//! [`Space::expand`] on as many states as it can name before it asks the rules about any of them.
//! For rules in this process that call does nothing and costs nothing.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::brood::Brood;
use super::graph::Explore;
use super::story::profile::Dimension;
use super::story::{Scene, undefined};
use crate::game::chart::Chart;
use crate::game::{Key, Limit, Rng, Rules, Story};

pub(crate) type State<S> = <<S as Space>::Rules as Rules>::State;
pub(crate) type Move<S> = <<S as Space>::Rules as Rules>::Move;

/// The game's code failed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault(pub(crate) String);

impl Fault {
    pub(crate) fn illegal(text: &str) -> Self {
        Self(format!("`{text}` is not a legal move"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Why a search ended without an answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stop {
    Limit(Limit),
    Fault(Fault),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// Separates a spent limit, which is an outcome, from a fault, which is not.
pub(crate) fn limited<T>(result: Result<T, Stop>) -> Result<Result<T, Limit>, Fault> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Limit(limit)) => Ok(Err(limit)),
        Err(Stop::Fault(fault)) => Err(fault),
    }
}

/// What the states of a session stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The positions that a player sees, with moves under their real names.
    Real,
    /// For measuring and bots: a state may stand in for any other with its key, but each move is
    /// one real move.
    Keyed,
    /// For finding a win: as `Keyed`, and a move may stand for several real ones.
    Finding,
    /// For proofs: as `Finding`, with no fold that could hide a softlock or a broken invariant.
    Proving,
    /// For cross-checks: real positions, equal only when they are identical.
    Plain,
}

/// One level's states, wherever they are kept.
pub(crate) trait Space {
    type Rules: Rules;

    /// How many states are worth gathering for one call of [`Space::expand`].
    const BATCH: usize = 1;

    /// Whether [`Space::breed_during`] uses other threads.
    const SHARED: bool = false;

    fn rules(&self) -> &Self::Rules;

    /// Runs `work` from the root: the state after the legal moves `after`. States mean nothing
    /// outside their session, and sessions do not nest. If the game fails at any point, the result
    /// is that fault, whatever `work` made of it.
    fn session<T>(
        &self,
        _mode: Mode,
        after: &[String],
        work: impl FnOnce(State<Self>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let rules = self.rules();
        let root = after.iter().try_fold(rules.start(), |state, text| {
            let mv = rules.parse(&state, text).ok_or_else(|| Fault::illegal(text))?;
            Ok::<_, Fault>(rules.play(&state, mv))
        })?;
        work(root)
    }

    /// Readies the moves and successors of these states.
    #[inline]
    fn expand<'a>(&self, _batch: impl Iterator<Item = &'a State<Self>>) -> Result<(), Fault>
    where
        State<Self>: 'a,
    {
        Ok(())
    }

    /// As [`Space::expand`], and readies the moves' texts and the states' hint keys too.
    fn name<'a>(&self, batch: impl Iterator<Item = &'a State<Self>>) -> Result<(), Fault>
    where
        State<Self>: 'a,
    {
        self.expand(batch)
    }

    /// The real moves, as text, of a line from the session's root.
    fn spell(&self, root: &State<Self>, line: &[Move<Self>]) -> Result<Vec<String>, Fault> {
        let rules = self.rules();
        let mut state = root.clone();
        let spell = |&mv| {
            let text = rules.text(&state, mv);
            state = rules.play(&state, mv);
            text
        };
        Ok(line.iter().map(spell).collect())
    }

    /// The line from the session's root that these real moves make: the reverse of
    /// [`Space::spell`], for sessions in which each move is one real move.
    fn trace(&self, root: &State<Self>, texts: &[String]) -> Result<Vec<Move<Self>>, Fault> {
        let (rules, mut state) = (self.rules(), root.clone());
        let trace = |text: &String| {
            let mv = rules.parse(&state, text).ok_or_else(|| Fault::illegal(text))?;
            state = rules.play(&state, mv);
            Ok(mv)
        };
        texts.iter().map(trace).collect()
    }

    /// Replaces each state with a player's guess at it, drawn from the seed beside it. Returns
    /// false, with nothing changed, if the game hides nothing.
    #[inline]
    fn guess(&self, batch: &mut [(State<Self>, u32)]) -> Result<bool, Fault> {
        for (state, seed) in batch {
            let Some(guess) = self.rules().guess(state, &mut Rng::new(*seed)) else { return Ok(false) };
            *state = guess;
        }
        Ok(true)
    }

    /// Whether each move of this session is one real move. If not, the nearest win that it finds
    /// need not be the shortest.
    fn moves_are_real(&self) -> bool {
        true
    }

    /// How many of each state's last moves come from outside the game. A proof follows them, and
    /// never counts on them for a win.
    fn outside_moves(&self) -> usize {
        0
    }

    /// The level's plot, if it has one. This needs no session.
    fn story(&self) -> Result<Option<Story>, Fault> {
        Ok(self.rules().story())
    }

    /// As [`Space::session`], for a level that has a story.
    fn scene<T>(
        &self,
        scene: &Scene,
        work: impl FnOnce(State<Self>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.session(scene.mode, &[], |start| work(scene.root(self.rules(), start)?))
    }

    /// Whether a state plays as one of the scene's checkpoints does, in whatever mode.
    fn stands_at(&self, state: &State<Self>, checkpoint: &str) -> Result<bool, Fault> {
        let (rules, mut keys) = (self.rules(), (Key::default(), Key::default()));
        let written = rules.checkpoint(checkpoint).ok_or_else(|| undefined("checkpoint", checkpoint))?;
        Ok(key_of(rules, state, &mut keys.0) == key_of(rules, &written, &mut keys.1))
    }

    /// What this session folds, for people.
    fn folds(&self) -> Vec<String> {
        Vec::new()
    }

    /// The parts of this session's keys, for a profile.
    fn dimensions(&self) -> Vec<Dimension> {
        Vec::new()
    }

    /// The level's puzzle graph, if the game can tell it. This needs no session.
    fn chart(&self) -> Option<Chart> {
        None
    }

    /// The bytes that the session holds on its own account.
    #[inline]
    fn bytes(&self) -> usize {
        0
    }

    /// Runs `meanwhile`, and has other threads fill each brood from the states beside it. A brood
    /// may be left short of its states, as all are where the rules cannot be shared.
    fn breed_during<'a, T>(
        &self,
        _explore: Explore,
        _depth: u32,
        _work: impl Iterator<Item = (&'a [State<Self>], &'a mut Brood<State<Self>>)>,
        meanwhile: impl FnOnce() -> T,
    ) -> T
    where
        State<Self>: 'a,
    {
        meanwhile()
    }
}

/// Rules in this process.
pub(crate) struct Local<R>(pub(crate) R);

impl<R: Rules> Space for Local<R> {
    type Rules = R;

    #[inline]
    fn rules(&self) -> &R {
        &self.0
    }
}

/// Rules in this process that the threads of the current rayon pool may share.
pub(crate) struct Shared<R>(pub(crate) R);

impl<R: Rules<State: Send + Sync> + Sync> Space for Shared<R> {
    type Rules = R;

    const SHARED: bool = true;

    #[inline]
    fn rules(&self) -> &R {
        &self.0
    }

    fn breed_during<'a, T>(
        &self,
        explore: Explore,
        depth: u32,
        work: impl Iterator<Item = (&'a [R::State], &'a mut Brood<R::State>)>,
        meanwhile: impl FnOnce() -> T,
    ) -> T
    where
        R::State: 'a,
    {
        rayon::in_place_scope(|scope| {
            for (states, brood) in work {
                // A panic leaves the brood short, and comes again on the thread that can report it.
                let fill = AssertUnwindSafe(move || brood.fill(&self.0, explore, depth, states));
                scope.spawn(move |_| drop(catch_unwind(fill)));
            }
            meanwhile()
        })
    }
}

/// Replaces `moves` with the legal moves of `state`, of which a won state has none.
#[inline]
pub(crate) fn legal<R: Rules>(rules: &R, state: &R::State, moves: &mut Vec<R::Move>) {
    moves.clear();
    if !rules.won(state) {
        rules.moves(state, moves);
    }
}

/// Replaces `key` with the key of `state`, and returns its words.
#[inline]
pub(crate) fn key_of<'k, R: Rules>(rules: &R, state: &R::State, key: &'k mut Key) -> &'k [u64] {
    key.clear();
    rules.key(state, key);
    key.words()
}

/// The fewest moves that a state which is not won can still need.
#[inline]
pub(crate) fn needs<R: Rules>(rules: &R, state: &R::State) -> u32 {
    rules.lower_bound(state).map_or(1, |bound| bound.max(1))
}

/// How near a win a state looks, if the game has any way to tell.
#[inline]
pub(crate) fn promise<R: Rules>(rules: &R, state: &R::State) -> Option<i64> {
    rules.progress(state).or_else(|| rules.lower_bound(state).map(|bound| -i64::from(bound)))
}

/// A generous estimate of the memory that a state takes, with whatever it keeps on the heap.
pub(crate) fn state_bytes<T: std::hash::Hash>(state: &T) -> usize {
    if !std::mem::needs_drop::<T>() {
        return size_of::<T>();
    }
    let mut key = Key::default();
    key.push_hashed(state);
    // Each nested list hashes a word for its length, and costs a header and an allocation.
    size_of::<T>() + 16 + 48 * key.words().len().min(64) + 16 * key.words().len()
}
