//! The packed form in which searches store and compare states.

use std::hash::{Hash, Hasher};

/// A state's identity, as 64-bit words. Searches compare whole keys, never hashes of them. The
/// fewer the words, the more states fit in memory and in cache.
///
/// ```
/// use winnable::game::Key;
/// // Where the order of piles makes no difference, sorting them folds equal states together.
/// let key = |mut piles: [u64; 3]| {
///     let mut key = Key::default();
///     piles.sort_unstable();
///     key.extend(&piles);
///     key
/// };
/// assert_eq!(key([3, 1, 2]), key([1, 2, 3]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    words: Vec<u64>,
}

impl Key {
    /// Appends a word.
    #[inline]
    pub fn push(&mut self, word: u64) {
        self.words.push(word);
    }

    /// Appends several words.
    #[inline]
    pub fn extend(&mut self, words: &[u64]) {
        self.words.extend_from_slice(words);
    }

    /// Appends every byte that `value` feeds to a hasher, and their count. Nothing is hashed, so values
    /// with a derived `Hash` get equal words only if they are equal. That is not so if `Hash` writes
    /// only a digest, such as a Zobrist hash.
    pub fn push_hashed(&mut self, value: &impl Hash) {
        let mut recorder = Recorder { words: &mut self.words, word: 0, filled: 0 };
        value.hash(&mut recorder);
        // The last word's top byte is free, and says how many of its bytes count.
        let last = recorder.word | u64::from(recorder.filled) << 56;
        self.words.push(last);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.words.clear();
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }
}

struct Recorder<'a> {
    words: &'a mut Vec<u64>,
    word: u64,
    /// Bytes of `word` in use: always under 8.
    filled: u32,
}

impl Recorder<'_> {
    #[inline]
    fn put(&mut self, value: u64, bytes: u32) {
        self.word |= value << (8 * self.filled);
        let room = 8 - self.filled;
        if bytes < room {
            self.filled += bytes;
        } else {
            self.words.push(self.word);
            self.word = value.checked_shr(8 * room).unwrap_or(0);
            self.filled = bytes - room;
        }
    }
}

impl Hasher for Recorder<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (whole, rest) = bytes.as_chunks::<8>();
        for &chunk in whole {
            self.put(u64::from_le_bytes(chunk), 8);
        }
        for &byte in rest {
            self.put(u64::from(byte), 1);
        }
    }

    // Lengths and enum tags must give the same words on 32-bit and 64-bit machines.
    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.put(value as u64, 8);
    }

    fn finish(&self) -> u64 {
        self.word
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;
    use std::collections::HashMap;

    #[test]
    fn hashed_values_share_a_key_only_when_equal() {
        let mut rng = Rng::new(1);
        let mut seen = HashMap::new();
        for _ in 0..20_000 {
            let mut list = || (0..rng.below(11)).map(|_| (rng.below(8) / 7) as u8).collect::<Vec<_>>();
            let value = (list(), list(), rng.below(2) as u16);
            let mut key = Key::default();
            key.push_hashed(&value);
            assert_eq!(seen.entry(key).or_insert(value.clone()), &value);
        }
        assert!(seen.len() > 1000);
    }
}
