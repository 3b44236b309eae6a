//! The states that a search has seen, by their whole keys.

/// Numbers keys in the order in which they first arrive.
///
/// Keys lie end to end in one arena. The table holds half a hash and a number for each, so a
/// miss rarely touches the arena, and growing the table never does.
#[derive(Debug, Default)]
pub(crate) struct Store {
    slots: Vec<u64>,
    words: Vec<u64>,
    /// Where each key ends. Empty for as long as all keys are `width` words long.
    ends: Vec<usize>,
    width: usize,
    len: usize,
}

/// Spreads a key over 32 bits.
#[inline]
pub(crate) fn hash(key: &[u64]) -> u32 {
    let mut hash = 0x243f_6a88_85a3_08d3_u64;
    for &word in key {
        let wide = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        hash = (wide >> 64) as u64 ^ wide as u64;
    }
    (hash.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

impl Store {
    /// The most keys that fit. Searches treat more as a spent memory limit.
    const MOST: usize = 3 << 30;

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Forgets every key and keeps the room.
    pub(crate) fn clear(&mut self) {
        if self.slots.len() > 16 * self.len.max(64) {
            self.slots.truncate(256);
        }
        self.slots.fill(0);
        self.words.clear();
        self.ends.clear();
        self.len = 0;
    }

    /// The bytes held at the peak of the next growth of the table, when old and new coexist.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        if self.len >= Self::MOST - (1 << 24) {
            return usize::MAX / 4;
        }
        let tables = if self.len * 8 >= self.slots.len() * 5 { 3 } else { 1 };
        8 * (tables * self.slots.len() + self.words.len() + self.ends.len())
    }

    #[inline]
    pub(crate) fn key(&self, id: u32) -> &[u64] {
        let id = id as usize;
        if self.ends.is_empty() {
            &self.words[id * self.width..][..self.width]
        } else {
            &self.words[if id == 0 { 0 } else { self.ends[id - 1] }..self.ends[id]]
        }
    }

    /// The key's number, or the free slot where it belongs.
    #[inline]
    fn probe(&self, key: &[u64], hash: u32) -> Result<u32, usize> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            if (slot >> 32) as u32 == hash {
                let id = slot as u32 - 1;
                let stored = self.key(id);
                // A loop over a few words beats a call to `memcmp`.
                if stored.len() == key.len()
                    && stored.iter().zip(key).fold(0, |odd, (a, b)| odd | (a ^ b)) == 0
                {
                    return Ok(id);
                }
            }
            at = (at + 1) & mask;
        }
    }

    #[inline]
    pub(crate) fn find(&self, key: &[u64]) -> Option<u32> {
        if self.len == 0 { None } else { self.probe(key, hash(key)).ok() }
    }

    /// The key's number, and whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, key: &[u64]) -> (u32, bool) {
        if self.len * 4 >= self.slots.len() * 3 {
            self.grow();
        }
        let hash = hash(key);
        let at = match self.probe(key, hash) {
            Ok(id) => return (id, false),
            Err(at) => at,
        };
        if self.len == 0 {
            self.width = key.len();
        }
        self.words.extend_from_slice(key);
        if key.len() != self.width || !self.ends.is_empty() {
            if self.ends.is_empty() {
                self.ends.extend((1..=self.len).map(|count| count * self.width));
            }
            self.ends.push(self.words.len());
        }
        self.len += 1;
        self.slots[at] = u64::from(hash) << 32 | self.len as u64;
        (self.len as u32 - 1, true)
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![0; (self.slots.len() * 2).max(256)];
        let mask = slots.len() - 1;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut at = (slot >> 32) as usize & mask;
            while slots[at] != 0 {
                at = (at + 1) & mask;
            }
            slots[at] = slot;
        }
        self.slots = slots;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;
    use std::collections::HashMap;

    #[test]
    fn it_numbers_keys_as_a_map_would() {
        let (mut rng, mut store, mut map) = (Rng::new(3), Store::default(), HashMap::new());
        for round in 0..30_000 {
            let width = if round < 5000 { 2 } else { rng.below(4) };
            let key: Vec<u64> = (0..width).map(|_| rng.below(40) as u64).collect();
            assert_eq!(store.find(&key), map.get(&key).copied());
            let next = map.len() as u32;
            let id = *map.entry(key.clone()).or_insert(next);
            assert_eq!(store.insert(&key), (id, id == next));
            assert_eq!(store.key(id), key);
        }
    }

    #[test]
    fn keys_with_one_hash_stay_apart() {
        let mut first_with = HashMap::new();
        let (a, b) = (0..).find_map(|word| Some((first_with.insert(hash(&[word, 1]), word)?, word))).unwrap();
        assert_eq!(hash(&[a, 1]), hash(&[b, 1]));
        let mut store = Store::default();
        assert_eq!([store.insert(&[a, 1]), store.insert(&[b, 1])], [(0, true), (1, true)]);
    }
}
