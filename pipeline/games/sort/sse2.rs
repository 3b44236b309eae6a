//! Sixteen small tubes in two SSE2 registers, which every x86-64 processor has.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::row::Row;
use crate::game::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Small(pub(super) [u16; 16]);

type Pair = [__m128i; 2];

/// For each place, ones in that lane alone.
static LANES: [Small; 16] = {
    let (mut lanes, mut place) = ([Small([0; 16]); 16], 0);
    while place < 16 {
        lanes[place].0[place] = !0;
        place += 1;
    }
    lanes
};

// SAFETY, for the whole file: SSE2 is part of x86-64, no intrinsic here takes a pointer, and every
// transmute is between arrays of plain integers of one size.
impl Small {
    #[inline(always)]
    fn pair(&self) -> Pair {
        unsafe { transmute::<[u16; 16], Pair>(self.0) }
    }

    /// The places whose lanes `test` fills with ones.
    #[inline(always)]
    fn set_of(&self, test: impl Fn(__m128i) -> __m128i) -> u64 {
        let [low, high] = self.pair();
        unsafe { u64::from(_mm_movemask_epi8(_mm_packs_epi16(test(low), test(high))) as u16) }
    }
}

impl Row for Small {
    type Tube = u16;

    #[inline(always)]
    fn tubes(&self) -> &[u16] {
        &self.0
    }

    /// In registers, since a wide load of two narrow stores would stall.
    #[inline(always)]
    fn with(&self, changes: [(usize, u16); 2]) -> Self {
        let mut pair = self.pair();
        unsafe {
            for (place, tube) in changes {
                let (lane, change) = (LANES[place % 16].pair(), (self.0[place % 16] ^ tube) as i16);
                for half in 0..2 {
                    pair[half] = _mm_xor_si128(pair[half], _mm_and_si128(lane[half], _mm_set1_epi16(change)));
                }
            }
            Self(transmute::<Pair, [u16; 16]>(pair))
        }
    }

    #[inline(always)]
    fn key(&self, _: u32, key: &mut Key) {
        key.extend(&unsafe { transmute::<Pair, [u64; 4]>(sorted(self.pair())) });
    }

    #[inline(always)]
    fn showing(&self, color: usize) -> u64 {
        let [low, high] = self.pair();
        unsafe {
            let piece = _mm_set1_epi16(15);
            let tops = _mm_packs_epi16(_mm_and_si128(low, piece), _mm_and_si128(high, piece));
            u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(tops, _mm_set1_epi8(color as i8))) as u16)
        }
    }

    #[inline(always)]
    fn holding(&self, color: usize) -> u64 {
        self.set_of(|tubes| unsafe {
            // Subtracting one from each piece borrows a top bit only from a zero, or from above one.
            let odd = _mm_xor_si128(tubes, _mm_set1_epi16((color * 0x1111) as i16));
            let borrows = _mm_andnot_si128(odd, _mm_sub_epi16(odd, _mm_set1_epi16(0x1111)));
            _mm_cmpgt_epi16(
                _mm_and_si128(_mm_srli_epi16::<3>(borrows), _mm_set1_epi16(0x1111)),
                _mm_setzero_si128(),
            )
        })
    }

    #[inline(always)]
    fn with_room(&self, capacity: u32) -> u64 {
        self.set_of(|tubes| unsafe {
            let last = _mm_srl_epi16(tubes, _mm_cvtsi32_si128(4 * (capacity as i32 - 1)));
            _mm_cmpeq_epi16(last, _mm_setzero_si128())
        })
    }

    #[inline(always)]
    fn plain(&self) -> u64 {
        // A one-colour tube is the base of a full tube of its top colour.
        self.set_of(|tubes| unsafe {
            let full = _mm_mullo_epi16(_mm_and_si128(tubes, _mm_set1_epi16(15)), _mm_set1_epi16(0x1111));
            any_base(full, tubes)
        })
    }

    #[inline(always)]
    fn based_on(&self, base: u16) -> u64 {
        self.set_of(|tubes| unsafe { any_base(tubes, _mm_set1_epi16(base as i16)) })
    }
}

/// Ones where a tube is its lane of `bases` once some of its pieces, or none, are gone.
#[inline]
#[target_feature(enable = "sse2")]
fn any_base(tubes: __m128i, bases: __m128i) -> __m128i {
    let is = |tubes| _mm_cmpeq_epi16(tubes, bases);
    let tall = _mm_or_si128(is(tubes), is(_mm_srli_epi16::<4>(tubes)));
    _mm_or_si128(tall, _mm_or_si128(is(_mm_srli_epi16::<8>(tubes)), is(_mm_srli_epi16::<12>(tubes))))
}

/// A bitonic sort. A lane's address is a register and three bits; beside each step is the bit of
/// the sorted place that each of those stands for, with `_` for one that is not yet in use.
#[inline]
#[target_feature(enable = "sse2")]
fn sorted(pair: Pair) -> Pair {
    let order = |[a, b]: Pair| [_mm_min_epi16(a, b), _mm_max_epi16(a, b)];
    let zip16 = |[a, b]: Pair| [_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)];
    let zip32 = |[a, b]: Pair| [_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)];
    let zip64 = |[a, b]: Pair| [_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)];
    let unzip32 = |[a, b]: Pair| {
        let (a, b) = (_mm_castsi128_ps(a), _mm_castsi128_ps(b));
        [_mm_castps_si128(_mm_shuffle_ps::<0x88>(a, b)), _mm_castps_si128(_mm_shuffle_ps::<0xdd>(a, b))]
    };
    let reverse32 = |lanes| _mm_shuffle_epi32::<0x1b>(lanes);
    let reverse16 = |lanes| reverse32(_mm_shufflehi_epi16::<0xb1>(_mm_shufflelo_epi16::<0xb1>(lanes)));

    let twos = order(pair); // 0 ___
    let [a, b] = zip64(twos); // 1 0__
    let fours = order(zip64(order([a, _mm_shuffle_epi32::<0x4e>(b)]))); // 0 1__
    let [a, b] = unzip32(fours); // 2 01_
    let eights = order(unzip32(order(unzip32(order([a, reverse32(b)]))))); // 0 12_
    let [a, b] = zip64(zip32(zip16(eights))); // 3 210
    zip16(order(zip16(order(zip16(order(zip16(order([a, reverse16(b)])))))))) // 3 210
}

#[cfg(test)]
mod tests {
    use super::super::row::Portable;
    use super::super::tube::Tube;
    use super::*;
    use crate::game::Rng;

    fn key(row: &impl Row) -> Key {
        let mut key = Key::default();
        row.key(4, &mut key);
        key
    }

    /// A network that sorts every row of zeros and ones sorts every row.
    #[test]
    fn the_network_sorts() {
        for bits in 0..=u16::MAX {
            let tubes = std::array::from_fn(|place| bits >> place & 1);
            assert_eq!(key(&Small(tubes)), key(&Portable(tubes)));
        }
    }

    #[test]
    fn it_answers_as_the_portable_row_does() {
        let mut rng = Rng::new(1);
        for round in 0..3000 {
            let (capacity, colors) = (1 + round % 4, [2, 15][round / 4 % 2]);
            let tubes = [(); 16].map(|()| {
                (0..rng.below(capacity + 1)).fold(0, |tube: u16, _| tube.with(15 - rng.below(colors)))
            });
            let (fast, plain, place) = (Small(tubes), Portable(tubes), rng.below(16));
            let (tube, capacity) = (tubes[place], capacity as u32);
            assert_eq!(
                [
                    fast.showing(tube.top()),
                    fast.with_room(capacity),
                    fast.plain(),
                    fast.based_on(tube.max(1))
                ],
                [
                    plain.showing(tube.top()),
                    plain.with_room(capacity),
                    plain.plain(),
                    plain.based_on(tube.max(1))
                ]
            );
            assert_eq!(fast.holding(place.max(1)), plain.holding(place.max(1)));
            let changes = [(place, tubes[0]), (15 - place, tubes[1])];
            assert_eq!((fast.with(changes).0, key(&fast)), (plain.with(changes).0, key(&plain)));
        }
    }
}
