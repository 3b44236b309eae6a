//! A row of tubes, with queries over all of them at once. Each returns a bit set of tube indices.

use std::hash::Hash;

use super::level::MOST_TUBES;
use super::tube::Tube;
use crate::game::Key;

pub(super) trait Row: 'static + Clone + Eq + Hash {
    type Tube: Tube;

    /// The tubes. Empty ones may follow the level's last, so sets can hold places past it.
    fn tubes(&self) -> &[Self::Tube];

    /// The row with two different tubes replaced.
    fn with(&self, changes: [(usize, Self::Tube); 2]) -> Self;

    /// Writes the tubes in order.
    fn key(&self, capacity: u32, key: &mut Key);

    /// The tubes whose top piece has this colour; for 0, the empty ones.
    #[inline]
    fn showing(&self, color: usize) -> u64 {
        set_of(self.tubes(), |tube| tube.top() == color)
    }

    /// The tubes that have a piece of this colour anywhere.
    #[inline]
    fn holding(&self, color: usize) -> u64 {
        set_of(self.tubes(), |tube| tube.pieces().any(|piece| piece == color))
    }

    #[inline]
    fn with_room(&self, capacity: u32) -> u64 {
        set_of(self.tubes(), |tube| tube.height() < capacity)
    }

    /// The tubes that hold no two colours.
    #[inline]
    fn plain(&self) -> u64 {
        set_of(self.tubes(), Tube::plain)
    }

    /// The tubes that start, from the bottom, with the pieces of `base`, which is not empty.
    #[inline]
    fn based_on(&self, base: Self::Tube) -> u64 {
        set_of(self.tubes(), |tube| tube.without(tube.height().saturating_sub(base.height())) == base)
    }
}

#[inline]
fn set_of<T: Tube>(tubes: &[T], test: impl Fn(T) -> bool) -> u64 {
    tubes.iter().rev().fold(0, |set, &tube| set << 1 | u64::from(test(tube)))
}

/// Holds any level.
pub(super) type Large = Box<[u128]>;

impl Row for Large {
    type Tube = u128;

    #[inline]
    fn tubes(&self) -> &[u128] {
        self
    }

    fn with(&self, changes: [(usize, u128); 2]) -> Self {
        let mut tubes = self.clone();
        changes.into_iter().for_each(|(place, tube)| tubes[place] = tube);
        tubes
    }

    fn key(&self, capacity: u32, key: &mut Key) {
        let mut sorted = [0; MOST_TUBES];
        let sorted = &mut sorted[..self.len()];
        sorted.copy_from_slice(self);
        sorted.sort_unstable();
        let (width, mut pending, mut filled) = (capacity * u128::PIECE, 0_u128, 0);
        for &tube in sorted.iter() {
            for shift in (0..width).step_by(64) {
                pending |= u128::from((tube >> shift) as u64) << filled;
                filled += (width - shift).min(64);
                if filled >= 64 {
                    key.push(pending as u64);
                    (pending, filled) = (pending >> 64, filled - 64);
                }
            }
        }
        if filled > 0 {
            key.push(pending as u64);
        }
    }
}

/// Up to 16 tubes of 4 pieces in 15 colours, for any processor. The SSE2 version gives
/// the same bits.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Portable(pub(super) [u16; 16]);

#[cfg(any(test, not(target_arch = "x86_64")))]
impl Row for Portable {
    type Tube = u16;

    #[inline]
    fn tubes(&self) -> &[u16] {
        &self.0
    }

    #[inline]
    fn with(&self, changes: [(usize, u16); 2]) -> Self {
        let mut tubes = self.0;
        changes.into_iter().for_each(|(place, tube)| tubes[place] = tube);
        Self(tubes)
    }

    #[inline]
    fn key(&self, _: u32, key: &mut Key) {
        let mut sorted = self.0;
        sorted.sort_unstable_by_key(|&tube| tube as i16);
        for four in sorted.as_chunks::<4>().0 {
            key.push(four.iter().rev().fold(0, |word, &tube| word << 16 | u64::from(tube)));
        }
    }
}
