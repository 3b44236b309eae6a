//! The children of a few states, played and keyed but not yet looked up.
//!
//! Filling a batch needs only the rules, so any thread can do it. One thread then numbers the
//! children in order, which is why a graph is the same on any number of threads.

use std::collections::HashMap;
use std::hash::Hash;

use super::memory::state_bytes;
use super::query::legal;
use super::store::hash;
use crate::game::{Key, Rules};

/// A batch takes no more parents once it holds this many bytes.
pub(crate) const BATCH_BYTES: usize = 128 << 10;

/// A number for each distinct state, by the states' own `Eq`. A plain search uses these as keys.
pub(crate) type WholeStates<T> = HashMap<T, u32>;

/// The layer of a breadth-first search that is being found.
#[derive(Clone, Copy)]
pub(crate) struct Layer {
    /// Its distance from the root.
    pub(super) depth: u32,
    /// Whether the budget allows that many moves.
    pub(super) is_in_budget: bool,
    /// Whether the depth is a part of each key.
    pub(super) counts_moves: bool,
}

impl Layer {
    /// Appends the key of one of its states: its number among `whole_states`, or else the game's key.
    #[inline(always)]
    pub(super) fn key<R: Rules>(
        self,
        rules: &R,
        state: &R::State,
        whole_states: Option<&mut WholeStates<R::State>>,
        key: &mut Key,
    ) {
        match whole_states {
            Some(numbers) => key.push(number_of(state, numbers).into()),
            None => rules.key(state, key),
        }
        if self.counts_moves {
            key.push(self.depth.into());
        }
    }
}

#[inline(never)]
fn number_of<T: Clone + Eq + Hash>(state: &T, numbers: &mut WholeStates<T>) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(state.clone()).or_insert(next)
}

pub(crate) struct Child<T> {
    /// `None` once the graph has taken it. Whoever fills the batch next drops the rest.
    pub(super) state: Option<T>,
    pub(super) hash: u32,
    /// Where its key ends in the batch's `keys`.
    pub(super) key_end: u32,
}

/// Aligned so that threads which fill neighbours share no cache line.
#[repr(align(128))]
pub(crate) struct ChildBatch<T> {
    /// For each parent, where its children end.
    pub(super) ends: Vec<usize>,
    pub(super) children: Vec<Child<T>>,
    pub(super) keys: Key,
}

impl<T> Default for ChildBatch<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), children: Vec::new(), keys: Key::default() }
    }
}

impl<T: Hash> ChildBatch<T> {
    /// Takes the children of as many of `parents` as fit, and of one at least.
    pub(super) fn fill<R: Rules<State = T>>(
        &mut self,
        rules: &R,
        layer: Layer,
        parents: &[T],
        mut whole_states: Option<&mut WholeStates<T>>,
    ) {
        self.ends.clear();
        self.children.clear();
        self.keys.clear();
        let (mut moves, child_bytes) = (Vec::with_capacity(32), Self::child_bytes(&parents[0]));
        for parent in parents {
            if layer.is_in_budget {
                legal(rules, parent, &mut moves);
            }
            let keys = &mut self.keys;
            self.children.extend(moves.iter().map(|&mv| {
                let (state, start) = (rules.play(parent, mv), keys.words().len());
                layer.key(rules, &state, whole_states.as_deref_mut(), keys);
                let (hash, key_end) = (hash(&keys.words()[start..]), keys.words().len() as u32);
                Child { state: Some(state), hash, key_end }
            }));
            self.ends.push(self.children.len());
            let bytes = self.children.len() * child_bytes + 8 * (self.keys.words().len() + self.ends.len());
            if bytes > BATCH_BYTES {
                return;
            }
        }
    }

    /// The bytes of a child, without its key.
    pub(super) fn child_bytes(like: &T) -> usize {
        size_of::<Child<T>>() - size_of::<T>() + state_bytes(like)
    }
}
