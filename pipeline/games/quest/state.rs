//! A state: every room, holder, flag and counter, as a few bits each.

use std::hash::{Hash, Hasher};

/// Words that a state holds without an allocation: enough for a hundred rooms of puzzles.
const INLINE: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Small(u8, [u64; INLINE]),
    Large(Box<[u64]>),
}

/// Where one value lies in a state. It never straddles two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field {
    word: u32,
    shift: u8,
    bits: u8,
}

/// Hands out fields, end to end.
#[derive(Default)]
pub(super) struct Layout {
    word: u32,
    used: u8,
}

impl Layout {
    /// A field for the values from 0 to `most`.
    pub(super) fn field(&mut self, most: u32) -> Field {
        let bits = (u32::BITS - most.leading_zeros()).max(1) as u8;
        if self.used + bits > 64 {
            (self.word, self.used) = (self.word + 1, 0);
        }
        self.used += bits;
        Field { word: self.word, shift: self.used - bits, bits }
    }

    /// The state in which every field is 0.
    pub(super) fn blank(&self) -> State {
        match self.word as usize + 1 {
            words @ ..=INLINE => State::Small(words as u8, [0; INLINE]),
            words => State::Large(vec![0; words].into()),
        }
    }
}

impl Field {
    #[inline]
    fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }

    /// Sets the field's bits in a mask over a state's words.
    pub(super) fn mark(self, mask: &mut [u64]) {
        mask[self.word as usize] |= self.mask() << self.shift;
    }
}

impl State {
    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        match self {
            Self::Small(len, words) => &words[..usize::from(*len)],
            Self::Large(words) => words,
        }
    }

    #[inline]
    pub(super) fn get(&self, field: Field) -> u32 {
        (self.words()[field.word as usize] >> field.shift & field.mask()) as u32
    }

    #[inline]
    pub(super) fn set(&mut self, field: Field, value: u32) {
        let word = match self {
            Self::Small(_, words) => &mut words[field.word as usize],
            Self::Large(words) => &mut words[field.word as usize],
        };
        *word = *word & !(field.mask() << field.shift) | u64::from(value) << field.shift;
    }
}

impl Hash for State {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words().iter().for_each(|&word| hasher.write_u64(word));
    }
}
