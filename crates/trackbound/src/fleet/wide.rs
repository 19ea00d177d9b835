//! The vector registers of each processor, and the choice between them. This is the crate's only `unsafe` code.

#![cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused, reason = "it has one lane"))]

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use pulp::Simd;
use pulp::bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::lanes::{Lanes, Lanewise};
use crate::math::Number;

/// Something to do with whichever lanes are chosen.
pub(super) trait WithLanes {
    type Output;

    fn with<R: Lanes>(self) -> Self::Output;
}

/// Does `work` with the most lanes that the processor has, and no more than `most`.
pub(super) fn choose<W: WithLanes>(most: usize, work: W) -> W::Output {
    #[cfg(target_arch = "x86_64")]
    {
        use pulp::x86::{V3, V4};
        if most >= Wide::<V4>::COUNT && V4::is_available() {
            return work.with::<Wide<V4>>();
        } else if most >= Wide::<V3>::COUNT && V3::is_available() {
            return work.with::<Wide<V3>>();
        }
    }
    #[cfg(target_arch = "aarch64")]
    if most >= Wide::<pulp::aarch64::Neon>::COUNT && pulp::aarch64::Neon::is_available() {
        return work.with::<Wide<pulp::aarch64::Neon>>();
    }
    work.with::<f32>()
}

/// A set of instructions.
trait Instructions: Simd {
    /// The proof that the processor has them.
    fn proof() -> Self;

    fn any(mask: Self::m32s) -> bool;
}

macro_rules! instructions {
    ($($arch:literal $set:ty: |$mask:ident| $any:expr;)*) => {$(
        #[cfg(target_arch = $arch)]
        impl Instructions for $set {
            #[inline(always)]
            #[allow(unsafe_code, reason = "a law makes lanes from a bare number, with no proof at hand")]
            fn proof() -> Self {
                // SAFETY: only `Wide` calls this. That is private to this file, and `choose` hands it out only once
                // it has found these instructions.
                unsafe { Self::new_unchecked() }
            }

            #[inline(always)]
            fn any($mask: Self::m32s) -> bool {
                $any
            }
        }
    )*};
}

instructions! {
    "x86_64" pulp::x86::V4: |mask| mask.0 != 0;
    "x86_64" pulp::x86::V3: |mask| Self::proof().avx._mm256_movemask_ps(pulp::cast!(mask)) != 0;
    "aarch64" pulp::aarch64::Neon: |mask| Self::proof().neon.vmaxvq_u32(pulp::cast!(mask)) != 0;
}

#[derive(Clone, Copy)]
struct Wide<S: Simd>(S::f32s);

#[derive(Clone, Copy)]
struct Mask<S: Simd>(S::m32s);

macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident $instruction:ident),*) => {$(
        impl<S: Instructions> $trait for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(S::proof().$instruction(self.0, other.0))
            }
        }
    )*};
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Instructions> $trait<f32> for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

operators!(Wide: Add add add_f32s, Sub sub sub_f32s, Mul mul mul_f32s, Div div div_f32s);
operators!(Mask: BitAnd bitand and_m32s, BitOr bitor or_m32s);
operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Instructions> Neg for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(S::proof().neg_f32s(self.0))
    }
}

impl<S: Instructions> Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(S::proof().not_m32s(self.0))
    }
}

impl<S: Instructions> Default for Wide<S> {
    #[inline(always)]
    fn default() -> Self {
        Self(Zeroable::zeroed())
    }
}

impl<S: Instructions> Default for Mask<S> {
    #[inline(always)]
    fn default() -> Self {
        Self(Zeroable::zeroed())
    }
}

impl<S: Instructions> Number for Wide<S> {
    type Mask = Mask<S>;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(S::proof().splat_f32s(value))
    }

    #[inline(always)]
    fn less_than(self, other: Self) -> Mask<S> {
        Mask(S::proof().less_than_f32s(self.0, other.0))
    }

    #[inline(always)]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self(S::proof().select_f32s(mask.0, yes.0, no.0))
    }

    #[inline(always)]
    fn any(mask: Mask<S>) -> bool {
        S::any(mask.0)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(S::proof().sqrt_f32s(self.0))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(S::proof().abs_f32s(self.0))
    }

    #[inline(always)]
    fn map_lanes(mut self, mask: Mask<S>, change: impl Fn(f32) -> f32) -> Self {
        if Self::any(mask) {
            let flags = Self::flag(mask);
            for lane in (0..Self::COUNT).filter(|&lane| flags.lane(lane).is_set()) {
                self.set_lane(lane, &change(self.lane(lane)));
            }
        }
        self
    }

    // On x86 these two instructions are just the comparison and the choice, also for NaN and the two zeros. Arm's are not.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn max(self, floor: Self) -> Self {
        Self(S::proof().max_f32s(self.0, floor.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn min(self, ceiling: Self) -> Self {
        Self(S::proof().min_f32s(self.0, ceiling.0))
    }
}

impl<S: Instructions> Lanewise for Wide<S> {
    type One = f32;

    #[inline(always)]
    fn lane(&self, lane: usize) -> f32 {
        cast_slice(std::slice::from_ref(&self.0))[lane]
    }

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, one: &f32) {
        cast_slice_mut(std::slice::from_mut(&mut self.0))[lane] = *one;
    }
}

impl<S: Instructions> Lanes for Wide<S> {
    const COUNT: usize = S::F32_LANES;

    /// Four registers are transposed within each of their 128-bit parts, which is the quick way on every processor.
    #[inline(always)]
    fn gather(row: impl Fn(usize) -> [f32; 16]) -> [Self; 16] {
        let mut blocks = [[S::f32s::zeroed(); 4]; 4];
        for lane in 0..Self::COUNT {
            let row = row(lane);
            let slot = lane % 4 * Self::COUNT + lane / 4 * 4;
            for (block, four) in blocks.iter_mut().zip(row.chunks_exact(4)) {
                cast_slice_mut(block)[slot..slot + 4].copy_from_slice(four);
            }
        }
        let mut columns = [Self::default(); 16];
        for (index, block) in blocks.iter().enumerate() {
            let [a, b, c, d] = S::proof().deinterleave_shfl_f32s(*block);
            columns[4 * index..][..4].copy_from_slice(&[Self(a), Self(b), Self(c), Self(d)]);
        }
        columns
    }

    #[inline(always)]
    fn run(work: impl FnOnce()) {
        S::proof().vectorize(work);
    }
}
