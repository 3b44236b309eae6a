//! The children of a few states, played and keyed but not yet looked up.
//!
//! Making a brood needs only the rules, so any thread can do it. One thread then numbers the
//! children in order, which is why a graph is the same on any number of threads.

use super::graph::Explore;
use super::space::{legal, state_bytes};
use super::store::hash;
use crate::game::{Key, Rules};

/// A brood takes no more parents once it holds this many bytes.
pub(crate) const BROOD_BYTES: usize = 128 << 10;

pub(crate) struct Child<T> {
    /// `None` once the graph has taken it. Whoever fills the brood next drops the rest.
    pub(super) state: Option<T>,
    pub(super) hash: u32,
    /// Where its key ends in the brood's `keys`.
    pub(super) key_end: u32,
}

/// Aligned so that threads which fill neighbours share no cache line.
#[repr(align(128))]
pub(crate) struct Brood<T> {
    /// For each parent, where its children end.
    pub(super) ends: Vec<usize>,
    pub(super) children: Vec<Child<T>>,
    pub(super) keys: Key,
}

impl<T> Default for Brood<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), children: Vec::new(), keys: Key::default() }
    }
}

impl<T: std::hash::Hash> Brood<T> {
    /// Takes the children of as many of `parents` as fit, and of one at least. `depth` is the children's.
    pub(super) fn fill<R: Rules<State = T>>(
        &mut self,
        rules: &R,
        explore: Explore,
        depth: u32,
        parents: &[T],
    ) {
        self.ends.clear();
        self.children.clear();
        self.keys.clear();
        let (mut moves, child_bytes) = (Vec::with_capacity(32), Self::child_bytes(&parents[0]));
        for parent in parents {
            if explore.within.is_none_or(|within| depth <= within) {
                legal(rules, parent, &mut moves);
            }
            let keys = &mut self.keys;
            self.children.extend(moves.iter().map(|&mv| {
                let (state, start) = (rules.play(parent, mv), keys.words().len());
                explore.key(rules, &state, depth, keys);
                let (hash, key_end) = (hash(&keys.words()[start..]), keys.words().len() as u32);
                Child { state: Some(state), hash, key_end }
            }));
            self.ends.push(self.children.len());
            if self.children.len() * child_bytes + 8 * (self.keys.words().len() + self.ends.len())
                > BROOD_BYTES
            {
                return;
            }
        }
    }

    /// What a child takes, its key aside.
    pub(super) fn child_bytes(like: &T) -> usize {
        size_of::<Child<T>>() - size_of::<T>() + state_bytes(like)
    }
}
