//! The rules of one level: the only model of a game that solvers, bots and players ever see.

use std::hash::Hash;

use super::{Answer, Key, Meter, Picture, Rng, Story};

/// The [`Rules::lower_bound`] of a state from which no win exists.
pub const LOST: u32 = u32::MAX;

/// The rules of one level. Five methods are required; the rest make searches faster, bots more
/// like people, or the level visible.
///
/// A method that returns an `Option` to say whether the game offers it must answer the same way
/// for every state.
pub trait Rules {
    /// A position. The default [`Rules::key`] is exactly what its `Hash` writes, so `Hash` must cover
    /// everything that `Eq` does, as a derived one will. If it writes only a digest, such as a Zobrist
    /// hash, implement [`Rules::key`] too.
    type State: Clone + Eq + Hash + 'static;
    /// A move.
    type Move: Copy + PartialEq;

    // --- Required ---

    /// The position that the level starts in.
    fn start(&self) -> Self::State;

    /// Appends the legal moves to `moves`, always in the same order. A lost state has none.
    /// This is never asked of a won state.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    /// The position after a legal move.
    fn play(&self, state: &Self::State, mv: Self::Move) -> Self::State;

    /// Whether the game is won.
    fn won(&self, state: &Self::State) -> bool;

    /// A legal move as it is printed and stored. No two moves of one state share a text.
    fn text(&self, state: &Self::State, mv: Self::Move) -> String;

    // --- Faster play ---

    /// Does what [`Rules::play`] does, in place. Worth writing where a state is costly to copy and
    /// a solution is long.
    fn apply(&self, state: &mut Self::State, mv: Self::Move) {
        *state = self.play(state, mv);
    }

    /// The legal move with this text. Worth writing where a state has hundreds of moves.
    fn parse(&self, state: &Self::State, text: &str) -> Option<Self::Move> {
        let mut moves = Vec::new();
        self.moves(state, &mut moves);
        moves.into_iter().find(|&mv| self.text(state, mv) == text)
    }

    // --- Faster search ---

    /// Writes what tells this state from others. Two states may share a key only if they are the same
    /// up to a symmetry of the rules, such as the order of tubes. By default the key is what the
    /// state's `Hash` covers. So a Zobrist-style `Hash` needs a `key` of its own, or two states whose
    /// hashes collide are taken for one.
    fn key(&self, state: &Self::State, key: &mut Key) {
        key.push_hashed(state);
    }

    /// A lower bound on the moves that any win from this state needs, or [`LOST`]. It must be
    /// admissible: an overestimate makes verdicts false. `winnable conform` and `solve --cross-check`
    /// look for one.
    fn lower_bound(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// How near a win this state looks, higher being nearer. It only orders searches, so it may
    /// be a guess. By default the lower bound decides.
    fn progress(&self, _state: &Self::State) -> Option<i64> {
        None
    }

    /// A number that states share when they differ only in detail, such as the same pieces in other
    /// places. A beam keeps the best state of each outline before any second best, so that it does
    /// not fill up with variants of one idea. It only orders searches, so it may be a hash.
    fn outline(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// Whether a search for the shortest win may skip this move, because some shortest win from
    /// `state` starts with a move that is not redundant. Proofs, counts and bots ignore this.
    fn redundant(&self, _state: &Self::State, _mv: Self::Move) -> bool {
        false
    }

    /// A solver of the game's own, in place of the general search: the shortest win from `from`
    /// in at most `within` moves. It must charge its work to `meter`, and answer the same way on
    /// every machine. Its line is replayed before anyone believes it. `None` leaves this state
    /// to the general search.
    fn solve(
        &self,
        _from: &Self::State,
        _within: Option<u32>,
        _meter: &mut Meter,
    ) -> Option<Answer<Self::Move>> {
        None
    }

    // --- Budgets and ratings ---

    /// The most moves that the level can supply, such as the length of its feed.
    fn supply(&self) -> Option<u32> {
        None
    }

    /// The stars that a win earns with this many moves of the budget left.
    fn rating(&self, _won: &Self::State, _moves_left: u32) -> Option<u32> {
        None
    }

    /// The most stars that a win can earn. By default, what it would earn with moves to spare.
    fn best_rating(&self) -> Option<u32> {
        None
    }

    // --- Bots and metrics ---

    /// How good a move looks to a player, higher being better. `next` is the state after it.
    fn appeal(&self, _state: &Self::State, _mv: Self::Move, _next: &Self::State) -> Option<i64> {
        None
    }

    /// For a game with hidden information: this state as a player might imagine it, with what they see
    /// kept and the rest drawn from `rng` or left out. It has the same legal moves. Bots judge moves on
    /// the guess alone, so they cannot use what is hidden.
    fn guess(&self, _state: &Self::State, _rng: &mut Rng) -> Option<Self::State> {
        None
    }

    /// Whether a move stays in the half of the board nearest a corner, numbered 0 to 3.
    fn in_corner(&self, _state: &Self::State, _mv: Self::Move, _corner: usize) -> Option<bool> {
        None
    }

    /// How many waves of chain reaction a move sets off.
    fn cascade(&self, _state: &Self::State, _mv: Self::Move) -> Option<u32> {
        None
    }

    // --- Proofs ---

    /// Appends the name of each invariant that fails in this state.
    fn broken(&self, _state: &Self::State, _names: &mut Vec<String>) {}

    /// What a move that loses the game is grouped under in a proof. By default, its text.
    fn cause(&self, state: &Self::State, mv: Self::Move) -> String {
        self.text(state, mv)
    }

    // --- Stories ---

    /// The level's chapters, objectives, checkpoints and outside signals, if it has a plot.
    fn story(&self) -> Option<Story> {
        None
    }

    /// Whether this state meets the goal of the story's chapter or objective of this name. States
    /// that share a key must agree on it.
    fn reached(&self, _state: &Self::State, _goal: &str) -> bool {
        false
    }

    /// The state of the story's checkpoint of this name.
    fn checkpoint(&self, _name: &str) -> Option<Self::State> {
        None
    }

    /// The arrival of the story's signal of this name, as a move for [`Rules::play`] and
    /// [`Rules::text`] that [`Rules::moves`] never lists. A signal can arrive in any state that is
    /// not won, though it may change nothing there.
    fn signal(&self, _state: &Self::State, _name: &str) -> Option<Self::Move> {
        None
    }

    // --- Hints and display ---

    /// The board's key in a hint table: a text that the shipped game can compute cheaply. Unlike
    /// [`Rules::key`] it folds no symmetry, since the move stored under it must fit the board.
    fn hint_key(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// The state as lines of text, for a terminal.
    fn draw(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// The state as shapes, for the report and the studio.
    fn picture(&self, _state: &Self::State) -> Option<Picture> {
        None
    }

    /// The tags of the shapes that a player clicks, in order, to make a move. No move's clicks
    /// may begin another's. A move with none is offered as a button. A first click such as
    /// `tool:flag` and a last one such as `key:5` need no shape: the page has buttons for them.
    fn clicks(&self, _state: &Self::State, _mv: Self::Move) -> Vec<String> {
        Vec::new()
    }
}
