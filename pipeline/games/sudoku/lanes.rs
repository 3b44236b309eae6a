//! Eight 32-bit lanes, in plain Rust and in AVX2. Both give the same bits.
//!
//! A value holds two digits' places. Each half is a lane for each band of three rows and a spare
//! lane of zeros; in a lane, each row is nine bits, so one octal digit is a row's share of a box.

#![allow(unsafe_code, reason = "SIMD intrinsics")]

use std::ops::{BitAnd, BitOr};

pub(super) trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn load(lanes: [u32; 8]) -> Self;
    fn store(self) -> [u32; 8];
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn up<const BITS: i32>(self) -> Self;
    fn down<const BITS: i32>(self) -> Self;
    /// Ones in each band's lane that is zero. What the spare lane gets is not defined.
    fn zero_lanes(self) -> Self;
    /// Each band's lane takes the next band's, and the last the first's.
    fn next_band(self) -> Self;
    fn other_digit(self) -> Self;
    fn is_zero(self) -> bool;

    /// The same bits in every band.
    #[inline(always)]
    fn bands(bits: u32) -> Self {
        Self::load([bits, bits, bits, 0, bits, bits, bits, 0])
    }
}

/// A computation that can run on either kind of lanes.
pub(super) trait Job {
    type Output;
    /// Mark it and all that it calls `#[inline(always)]`, so that it is compiled for the lanes.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// Runs a job on the fastest lanes that this processor has.
pub(super) fn fastest<J: Job>(job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
    {
        // SAFETY: the processor has all that `run` enables.
        return unsafe { avx2::run(job) };
    }
    job.run::<Portable>()
}

#[derive(Clone, Copy)]
pub(super) struct Portable([u32; 8]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(u32, u32) -> u32) -> Self {
        // Written out, because a loop here keeps the lanes in memory.
        let (a, b) = (self.0, other.0);
        Self([f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), 0, f(a[4], b[4]), f(a[5], b[5]), f(a[6], b[6]), 0])
    }
}

/// Writes methods that are each one expression and must be inlined.
macro_rules! inlined {
    ($(fn $name:ident $(<const $bits:ident>)? ($($args:tt)*) -> $output:ty = $body:expr;)*) => {
        $(#[inline(always)] fn $name $(<const $bits: i32>)? ($($args)*) -> $output { $body })*
    };
}

impl BitAnd for Portable {
    type Output = Self;
    inlined! { fn bitand(self, other: Self) -> Self = self.zip(other, |a, b| a & b); }
}

impl BitOr for Portable {
    type Output = Self;
    inlined! { fn bitor(self, other: Self) -> Self = self.zip(other, |a, b| a | b); }
}

impl Lanes for Portable {
    inlined! {
        fn load(lanes: [u32; 8]) -> Self = Self(lanes);
        fn store(self) -> [u32; 8] = self.0;
        fn without(self, other: Self) -> Self = self.zip(other, |a, b| a & !b);
        fn plus(self, other: Self) -> Self = self.zip(other, u32::wrapping_add);
        fn minus(self, other: Self) -> Self = self.zip(other, u32::wrapping_sub);
        fn up<const BITS>(self) -> Self = self.zip(self, |a, _| a << BITS);
        fn down<const BITS>(self) -> Self = self.zip(self, |a, _| a >> BITS);
        fn zero_lanes(self) -> Self = self.zip(self, |a, _| if a == 0 { !0 } else { 0 });
        fn next_band(self) -> Self = { let [a, b, c, d, e, f, g, h] = self.0; Self([b, c, a, d, f, g, e, h]) };
        fn other_digit(self) -> Self = { let [a, b, c, d, e, f, g, h] = self.0; Self([e, f, g, h, a, b, c, d]) };
        fn is_zero(self) -> bool = self.0 == [0; 8];
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use crate::games::sudoku::lanes::{BitAnd, BitOr, Job, Lanes};

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub(super) fn run<J: Job>(job: J) -> J::Output {
        job.run::<Avx2>()
    }

    // SAFETY, for every block below: this type is private and only `run` names it, so its methods
    // run only where there is AVX2. Any bits are a valid `__m256i` and a valid `[u32; 8]`.
    #[derive(Clone, Copy)]
    struct Avx2(__m256i);

    impl BitAnd for Avx2 {
        type Output = Self;
        inlined! { fn bitand(self, other: Self) -> Self = Self(unsafe { _mm256_and_si256(self.0, other.0) }); }
    }

    impl BitOr for Avx2 {
        type Output = Self;
        inlined! { fn bitor(self, other: Self) -> Self = Self(unsafe { _mm256_or_si256(self.0, other.0) }); }
    }

    impl Lanes for Avx2 {
        inlined! {
            fn load(lanes: [u32; 8]) -> Self = Self(unsafe { transmute::<[u32; 8], __m256i>(lanes) });
            fn store(self) -> [u32; 8] = unsafe { transmute::<__m256i, [u32; 8]>(self.0) };
            fn without(self, other: Self) -> Self = Self(unsafe { _mm256_andnot_si256(other.0, self.0) });
            fn plus(self, other: Self) -> Self = Self(unsafe { _mm256_add_epi32(self.0, other.0) });
            fn minus(self, other: Self) -> Self = Self(unsafe { _mm256_sub_epi32(self.0, other.0) });
            fn up<const BITS>(self) -> Self = Self(unsafe { _mm256_slli_epi32::<BITS>(self.0) });
            fn down<const BITS>(self) -> Self = Self(unsafe { _mm256_srli_epi32::<BITS>(self.0) });
            fn zero_lanes(self) -> Self = Self(unsafe { _mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()) });
            fn next_band(self) -> Self = Self(unsafe { _mm256_shuffle_epi32::<0b11_00_10_01>(self.0) });
            fn other_digit(self) -> Self = Self(unsafe { _mm256_permute4x64_epi64::<0b01_00_11_10>(self.0) });
            fn is_zero(self) -> bool = unsafe { _mm256_testz_si256(self.0, self.0) == 1 };
        }
    }
}
