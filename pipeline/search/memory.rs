//! Estimating the memory that a game's state takes.

use std::hash::{Hash, Hasher};

/// The bytes of a state, with what it keeps on the heap.
///
/// Rust cannot ask a value for that. But hashing a state visits all of its data, and announces each
/// list by its length, so a hasher that only counts gives a fair estimate.
pub(crate) fn state_bytes<T: Hash>(state: &T) -> usize {
    if !std::mem::needs_drop::<T>() {
        return size_of::<T>();
    }
    let mut counter = Counter::default();
    state.hash(&mut counter);
    // The allocator adds a header and rounds up. A list inside another has a pointer to it as well.
    let lists = counter.lists.max(1);
    size_of::<T>() + counter.bytes + 20 * lists + 20 * (lists - 1)
}

#[derive(Default)]
struct Counter {
    bytes: usize,
    lists: usize,
    /// Whether the last thing hashed was a `usize`, which may be a list's length or a plain number.
    after_usize: bool,
}

impl Hasher for Counter {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
        self.after_usize = false;
    }

    /// Several in a row are taken for numbers, as in a list of coordinates.
    fn write_usize(&mut self, _: usize) {
        if std::mem::replace(&mut self.after_usize, true) {
            self.bytes += size_of::<usize>();
        } else {
            self.lists += 1;
        }
    }

    /// An enum's tag, which is stored in a byte.
    fn write_isize(&mut self, _: isize) {
        self.write(&[0]);
    }

    /// A string ends with this byte, and has no length before it.
    fn write_u8(&mut self, byte: u8) {
        self.write(&[byte]);
        self.lists += usize::from(byte == 0xff && self.lists < 64);
    }

    fn finish(&self) -> u64 {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::state_bytes;

    #[test]
    fn the_estimate_is_within_a_quarter_of_what_the_allocator_gives() {
        // A vector is 24 bytes, and an allocation is its size plus 8, rounded up to 16 and to at least 32.
        let estimates = [
            (state_bytes(&vec![0_u8; 4096]), 24 + 4112),
            (state_bytes(&vec![0_u8; 64]), 24 + 80),
            (state_bytes(&vec![vec![0_u8; 8]; 8]), 24 + 208 + 8 * 32),
            (state_bytes(&vec![(1_usize, 2_usize); 10]), 24 + 176),
            (state_bytes(&[0_u64; 4]), 32),
        ];
        for (estimate, truth) in estimates {
            assert!(4 * estimate.abs_diff(truth) <= truth, "{estimate} for {truth}");
        }
    }
}
