//! The marks of the states that a bot has been in.

use std::collections::HashSet;

/// How many marks are searched one by one, which for a game of ordinary length is the quickest way.
const FEW: usize = 256;

#[derive(Default)]
pub(super) struct Visited {
    first: Vec<u32>,
    later: HashSet<u32>,
}

impl Visited {
    #[inline]
    pub(super) fn push(&mut self, mark: u32) {
        if self.first.len() < FEW {
            self.first.reserve(64_usize.saturating_sub(self.first.len()));
            self.first.push(mark);
        } else {
            self.later.insert(mark);
        }
    }

    #[inline]
    pub(super) fn contains(&self, mark: u32) -> bool {
        self.first.contains(&mark) || !self.later.is_empty() && self.later.contains(&mark)
    }
}
