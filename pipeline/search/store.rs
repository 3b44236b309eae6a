//! The states that a search has seen, by their whole keys.

/// Numbers keys in the order in which they first arrive.
///
/// Keys lie end to end in one arena. A slot of the table holds a key's number in as many bits as
/// the table's size needs, and bits of its hash in the rest, so a miss rarely touches the arena.
#[derive(Debug, Default)]
pub(crate) struct Store {
    slots: Vec<u32>,
    words: Vec<u64>,
    /// Where each key ends. Empty for as long as all keys are `width` words long.
    ends: Vec<usize>,
    width: usize,
    len: usize,
}

/// Runs `$body` with a short key's length known to the compiler, which unrolls every loop over it.
/// That is a lot of code, so the searches of all games share one copy of it.
macro_rules! unrolled {
    ($key:ident => $body:expr) => {
        unrolled!($key => $body; [a] [a, b] [a, b, c] [a, b, c, d] [a, b, c, d, e] [a, b, c, d, e, f])
    };
    ($key:ident => $body:expr; $([$($word:ident),*])*) => {
        match *$key {
            $([$($word),*] => {
                let $key = &[$($word),*][..];
                $body
            })*
            _ => $body,
        }
    };
}

/// Spreads a key over 32 bits.
#[inline(never)]
pub(crate) fn hash(key: &[u64]) -> u32 {
    unrolled!(key => mix(key))
}

/// Each word has a multiplier of its own, so that no product waits for another.
#[inline(always)]
fn mix(key: &[u64]) -> u32 {
    let (mut hash, mut factor) = (0_u64, 0x9e37_79b9_7f4a_7c15_u64);
    for &word in key {
        let wide = u128::from(word ^ 0x243f_6a88_85a3_08d3) * u128::from(factor);
        hash = hash.wrapping_add((wide >> 64) as u64 ^ wide as u64);
        factor = factor.wrapping_mul(0xd134_2543_de82_ef95);
    }
    (hash.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

impl Store {
    /// The most keys that fit. Searches treat more as a spent memory limit.
    const MOST: usize = 1 << 31;
    const FEWEST_SLOTS: usize = 1024;
    /// A table smaller than this grows fourfold: room costs it less than placing its keys again.
    const SMALL: usize = 1 << 16;

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Forgets every key and keeps the room.
    pub(crate) fn clear(&mut self) {
        if self.slots.len() > 32 * self.len.max(64) {
            self.slots.truncate(Self::FEWEST_SLOTS);
        }
        self.slots.fill(0);
        self.words.clear();
        self.ends.clear();
        self.len = 0;
    }

    /// The bytes held, with the table's next growth counted once it is near.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        if self.len >= Self::MOST - (1 << 24) {
            return usize::MAX / 4;
        }
        let slots = if self.len * 16 >= self.slots.len() * 7 { self.next_size() } else { self.slots.len() };
        4 * slots + 8 * (self.words.len() + self.ends.len())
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
    #[inline(always)]
    fn probe(&self, key: &[u64], hash: u32) -> Result<u32, usize> {
        let mask = (self.slots.len() - 1) as u32;
        let mut at = hash & mask;
        loop {
            let slot = self.slots[at as usize];
            if slot == 0 {
                return Err(at as usize);
            }
            if slot ^ hash <= mask {
                let id = (slot & mask) - 1;
                let stored = self.key(id);
                // A loop over a few words beats a call to `memcmp`.
                if stored.len() == key.len()
                    && (0..key.len()).fold(0, |odd, i| odd | (stored[i] ^ key[i])) == 0
                {
                    return Ok(id);
                }
            }
            at = at.wrapping_add(1) & mask;
        }
    }

    #[inline(never)]
    pub(crate) fn find(&self, key: &[u64]) -> Option<u32> {
        if self.len == 0 { None } else { unrolled!(key => self.probe(key, mix(key)).ok()) }
    }

    /// Brings these hashes' slots into the cache together, where lookups would wait for each in turn.
    #[inline]
    pub(crate) fn warm(&self, hashes: impl Iterator<Item = u32>) {
        if self.slots.len() > Self::SMALL {
            let mask = self.slots.len() - 1;
            std::hint::black_box(hashes.fold(0, |all, hash| all ^ self.slots[hash as usize & mask]));
        }
    }

    /// The key's number, and whether it is new.
    #[inline(never)]
    pub(crate) fn insert(&mut self, key: &[u64]) -> (u32, bool) {
        unrolled!(key => self.add(key, mix(key)))
    }

    /// As [`Store::insert`], given the key's [`hash`].
    #[inline]
    pub(crate) fn insert_hashed(&mut self, key: &[u64], hash: u32) -> (u32, bool) {
        unrolled!(key => self.add(key, hash))
    }

    #[inline(always)]
    fn add(&mut self, key: &[u64], hash: u32) -> (u32, bool) {
        if self.len * 2 >= self.slots.len() {
            self.grow();
        }
        let at = match self.probe(key, hash) {
            Ok(id) => return (id, false),
            Err(at) => at,
        };
        self.words.extend_from_slice(key);
        if key.len() != self.width || !self.ends.is_empty() {
            self.note_width(key.len());
        }
        self.len += 1;
        self.slots[at] = hash & !((self.slots.len() - 1) as u32) | self.len as u32;
        (self.len as u32 - 1, true)
    }

    /// Notes where the key that was just appended ends.
    #[inline(never)]
    fn note_width(&mut self, width: usize) {
        if self.len == 0 {
            self.width = width;
            return;
        }
        if self.ends.is_empty() {
            self.ends.extend((1..=self.len).map(|count| count * self.width));
        }
        self.ends.push(self.words.len());
    }

    #[inline]
    fn next_size(&self) -> usize {
        (self.slots.len() * if self.slots.len() < Self::SMALL { 4 } else { 2 }).max(Self::FEWEST_SLOTS)
    }

    /// The table is made again from the keys, so the old one and the new never coexist.
    #[cold]
    fn grow(&mut self) {
        let size = self.next_size();
        self.slots = Vec::new();
        self.slots = vec![0; size];
        let (mask, mut hashes) = ((size - 1) as u32, [0; 64]);
        for first in (0..self.len as u32).step_by(hashes.len()) {
            let ids = first..(first + hashes.len() as u32).min(self.len as u32);
            ids.clone().zip(&mut hashes).for_each(|(id, place)| *place = hash(self.key(id)));
            self.warm(hashes.into_iter());
            for (id, hash) in ids.zip(hashes) {
                let mut at = hash & mask;
                while self.slots[at as usize] != 0 {
                    at = at.wrapping_add(1) & mask;
                }
                self.slots[at as usize] = hash & !mask | (id + 1);
            }
        }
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
