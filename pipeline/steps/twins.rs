//! Near-twins: levels that are no duplicates, but whose JSON differs in two characters at most,
//! as when two pieces have changed places.

use std::collections::HashMap;

use serde_json::Value;

use crate::driver::bare_text;

#[derive(Default)]
pub(super) struct Twins {
    texts: Vec<Vec<u8>>,
    /// Two characters cannot touch all three of a text's strands, so twins share one.
    by_strand: HashMap<(usize, Vec<u8>), Vec<usize>>,
}

/// The most levels with a common strand that a new one is compared with.
const MOST_COMPARED: usize = 200;

impl Twins {
    /// Adds a level, unless it has a near-twin here. Returns whether it was added.
    pub(super) fn add(&mut self, level: &Value) -> bool {
        let text = bare_text(level).into_bytes();
        let strands = [0, 1, 2].map(|start| (start, text.iter().skip(start).step_by(3).copied().collect()));
        let is_twin = |&other: &usize| {
            let other = &self.texts[other];
            other.len() == text.len() && other.iter().zip(&text).filter(|(a, b)| a != b).count() <= 2
        };
        let mut kin = strands.iter().filter_map(|strand| self.by_strand.get(strand));
        if kin.any(|others| others.iter().rev().take(MOST_COMPARED).any(is_twin)) {
            return false;
        }
        for strand in strands {
            self.by_strand.entry(strand).or_default().push(self.texts.len());
        }
        self.texts.push(text);
        true
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn two_changed_pieces_make_a_twin_and_three_do_not() {
        let mut twins = super::Twins::default();
        assert!(twins.add(&json!({"row": "abcdefgh"})));
        assert!(!twins.add(&json!({"row": "bacdefgh", "budget": 9})));
        assert!(twins.add(&json!({"row": "bcadefgh"})));
    }
}
