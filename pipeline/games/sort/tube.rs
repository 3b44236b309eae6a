//! One tube, packed into a word.
//!
//! Colours count from 1 and the top piece has the lowest bits, so an empty tube is 0, and pouring
//! is a shift. With four bits a piece, `ABB` (bottom first) is 0x122.

use std::ops::{BitOr, Shl, Shr};

use crate::game::Key;

/// A table with a place for each colour, and for 0.
pub(super) type ByColor<T> = [T; 32];

/// A word that holds a tube.
pub(super) trait Tube:
    Copy + Ord + From<u8> + BitOr<Output = Self> + Shl<u32, Output = Self> + Shr<u32, Output = Self>
{
    /// The bits that a piece takes.
    const PIECE: u32;
    const EMPTY: Self;

    /// The top piece's colour; 0 for an empty tube.
    fn top(self) -> usize;

    fn height(self) -> u32;

    /// How many pieces of one colour lie on top. The tube must not be empty.
    fn run(self) -> u32;

    /// The tube with its top `count` pieces gone.
    fn without(self, count: u32) -> Self;

    /// The tube with the top `count` pieces of another added. It must have room.
    fn with_top_of(self, other: Self, count: u32) -> Self;

    /// The tube with a piece added. It must have room.
    #[inline]
    fn with(self, color: usize) -> Self {
        self << Self::PIECE | Self::from(color as u8)
    }

    /// The bottom piece's colour; 0 for an empty tube.
    #[inline]
    fn bottom(self) -> usize {
        (self >> (Self::PIECE * self.height().saturating_sub(1))).top()
    }

    /// Whether the tube holds no two colours.
    fn plain(self) -> bool;

    /// Appends the tube to a key.
    fn write(self, key: &mut Key);

    /// The runs from the top down, each as the tube that shows it.
    #[inline]
    fn layers(self) -> impl Iterator<Item = Self> {
        let some = |tube: Self| (tube != Self::EMPTY).then_some(tube);
        std::iter::successors(some(self), move |&tube| some(tube.without(tube.run())))
    }

    /// The pieces' colours, from the bottom up.
    fn pieces(self) -> impl Iterator<Item = usize> {
        (0..self.height()).rev().map(move |depth| self.without(depth).top())
    }
}

macro_rules! tube {
    ($word:ty, $wide:ty, $piece:expr) => {
        impl Tube for $word {
            const PIECE: u32 = $piece;
            const EMPTY: Self = 0;

            #[inline]
            fn top(self) -> usize {
                self as usize & ((1 << $piece) - 1)
            }

            #[inline]
            fn height(self) -> u32 {
                // The added bit spares the processor a test for zero.
                (<$wide>::from(self) << 1 | 1).ilog2().div_ceil($piece)
            }

            #[inline]
            fn run(self) -> u32 {
                <$wide>::from(self ^ self >> $piece).trailing_zeros() / $piece + 1
            }

            #[inline]
            fn without(self, count: u32) -> Self {
                (<$wide>::from(self) >> ($piece * count)) as Self
            }

            #[inline]
            fn with_top_of(self, other: Self, count: u32) -> Self {
                let shifted = <$wide>::from(self) << ($piece * count);
                (shifted | <$wide>::from(other) & ((1 << ($piece * count)) - 1)) as Self
            }

            #[inline]
            fn write(self, key: &mut Key) {
                (0..Self::BITS).step_by(64).for_each(|shift| key.push((self >> shift) as u64));
            }

            #[inline]
            fn plain(self) -> bool {
                // The bottom piece differs from the zero bits below it; no other pair of neighbours may
                // differ.
                let changes = <$wide>::from(self ^ self >> $piece);
                self == 0 || changes >> (changes.trailing_zeros() / $piece * $piece) < 1 << $piece
            }
        }
    };
}

tube!(u16, u32, 4);
tube!(u128, u128, 5);
