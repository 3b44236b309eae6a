//! The questions that every search asks of the rules, with their defaults filled in.

use super::stop::Fault;
use crate::game::{Key, Rules};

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
pub(crate) fn lower_bound<R: Rules>(rules: &R, state: &R::State) -> u32 {
    rules.lower_bound(state).map_or(1, |bound| bound.max(1))
}

/// How near a win a state looks, if the game has any way to tell.
#[inline]
pub(crate) fn heuristic<R: Rules>(rules: &R, state: &R::State) -> Option<i64> {
    rules.progress(state).or_else(|| rules.lower_bound(state).map(|bound| -i64::from(bound)))
}

/// The state after these moves, which are given as text, and the moves themselves.
pub(crate) fn play_texts<R: Rules>(
    rules: &R,
    mut state: R::State,
    texts: &[impl AsRef<str>],
) -> Result<(R::State, Vec<R::Move>), Fault> {
    let mut line = Vec::with_capacity(texts.len());
    for text in texts.iter().map(AsRef::as_ref) {
        let mv = rules.parse(&state, text).ok_or_else(|| Fault::illegal(text))?;
        rules.apply(&mut state, mv);
        line.push(mv);
    }
    Ok((state, line))
}

/// The text of each move of a line from `state`.
pub(crate) fn texts_of<R: Rules>(rules: &R, mut state: R::State, line: &[R::Move]) -> Vec<String> {
    let text = |&mv| {
        let text = rules.text(&state, mv);
        rules.apply(&mut state, mv);
        text
    };
    line.iter().map(text).collect()
}
