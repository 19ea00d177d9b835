//! The wide registers of AVX2 and AVX-512 as lanes. Not every x86-64 processor has them, so they are chosen at run time.
//!
//! SAFETY: every `unsafe` block here calls an instruction of one of those sets, or reads a register as its numbers. The
//! types are private to this file, and [`choose`] hands one out only once it has found that the processor has its set.

#![allow(unsafe_code, reason = "vector instructions that are chosen at run time have no safe form in generic code")]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::lanes::{Lanes, WithLanes};
use crate::math::{Lanewise, Number};

/// Does `work` with the widest lanes here that the processor has, and no more than `most`. With none, it gives that back.
pub(super) fn choose<W: WithLanes>(most: usize, work: W) -> Result<W::Output, W> {
    let has_avx512 = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bw");
    if most >= Sixteen::COUNT && has_avx512 {
        Ok(work.with::<Sixteen>())
    } else if most >= Eight::COUNT && is_x86_feature_detected!("avx2") {
        Ok(work.with::<Eight>())
    } else {
        Err(work)
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Eight(__m256);

#[derive(Clone, Copy, Default)]
struct EightMask(Eight);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Sixteen(__m512);

/// Writes all that has the same form for both widths.
macro_rules! register {
    ($type:ident: $($trait:ident $method:ident $instruction:ident),*; $xor:ident) => {
        $(
            impl $trait for $type {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    Self(unsafe { $instruction(self.0, other.0) })
                }
            }

            impl $trait<f32> for $type {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: f32) -> Self {
                    self.$method(Self::splat(other))
                }
            }
        )*

        impl Neg for $type {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(unsafe { $xor(self.0, Self::splat(-0.0).0) })
            }
        }

        impl Default for $type {
            #[inline(always)]
            fn default() -> Self {
                unsafe { std::mem::zeroed() }
            }
        }

        impl Lanewise for $type {
            type One = f32;

            #[inline(always)]
            fn lane(&self, lane: usize) -> f32 {
                let numbers = unsafe { &*std::ptr::from_ref(self).cast::<[f32; Self::COUNT]>() };
                numbers[lane % Self::COUNT]
            }

            #[inline(always)]
            fn set_lane(&mut self, lane: usize, one: &f32) {
                let numbers = unsafe { &mut *std::ptr::from_mut(self).cast::<[f32; Self::COUNT]>() };
                numbers[lane % Self::COUNT] = *one;
            }
        }
    };
}

register!(Eight: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps; _mm256_xor_ps);
register!(Sixteen: Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps; _mm512_xor_ps);

/// Writes the methods of [`Number`] that are one instruction. The last two are just a comparison and a choice, also for
/// NaN and the two zeros.
macro_rules! simple_methods {
    ($splat:ident, $sqrt:ident, $and_not:ident, $max:ident, $min:ident) => {
        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self(unsafe { $splat(value) })
        }

        #[inline(always)]
        fn any(mask: Self::Mask) -> bool {
            Self::bits(mask) != 0
        }

        #[inline(always)]
        fn sqrt(self) -> Self {
            Self(unsafe { $sqrt(self.0) })
        }

        #[inline(always)]
        fn abs(self) -> Self {
            Self(unsafe { $and_not(Self::splat(-0.0).0, self.0) })
        }

        #[inline(always)]
        fn max(self, floor: Self) -> Self {
            Self(unsafe { $max(self.0, floor.0) })
        }

        #[inline(always)]
        fn min(self, ceiling: Self) -> Self {
            Self(unsafe { $min(self.0, ceiling.0) })
        }
    };
}

/// Transposes four registers within each of their 128-bit parts.
macro_rules! transpose {
    ($rows:expr, $low:ident, $high:ident) => {{
        let [a, b, c, d] = $rows;
        let [ac_low, ac_high, bd_low, bd_high] = [$low(a, c), $high(a, c), $low(b, d), $high(b, d)];
        [
            Self($low(ac_low, bd_low)),
            Self($high(ac_low, bd_low)),
            Self($low(ac_high, bd_high)),
            Self($high(ac_high, bd_high)),
        ]
    }};
}

/// The `four` numbers of a `lane` and of the lane that is four on, in one register.
#[inline(always)]
fn load_two<'a>(four: &impl Fn(usize) -> &'a [f32; 4], lane: usize) -> __m256 {
    unsafe { _mm256_loadu2_m128(four(lane + 4).as_ptr(), four(lane).as_ptr()) }
}

/// The `four` numbers of a `lane` and of every fourth lane after it, in one register.
#[inline(always)]
fn load_four<'a>(four: &impl Fn(usize) -> &'a [f32; 4], lane: usize) -> __m512 {
    unsafe { _mm512_insertf32x8::<1>(_mm512_castps256_ps512(load_two(four, lane)), load_two(four, lane + 8)) }
}

impl Number for Eight {
    type Mask = EightMask;

    simple_methods!(_mm256_set1_ps, _mm256_sqrt_ps, _mm256_andnot_ps, _mm256_max_ps, _mm256_min_ps);

    #[inline(always)]
    fn less_than(self, other: Self) -> EightMask {
        EightMask(Self(unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0) }))
    }

    #[inline(always)]
    fn select(mask: EightMask, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm256_blendv_ps(no.0, yes.0, mask.0.0) })
    }
}

impl Lanes for Eight {
    const COUNT: usize = 8;

    #[inline(always)]
    fn gather<'a>(four: impl Fn(usize) -> &'a [f32; 4]) -> [Self; 4] {
        let rows = [load_two(&four, 0), load_two(&four, 1), load_two(&four, 2), load_two(&four, 3)];
        unsafe { transpose!(rows, _mm256_unpacklo_ps, _mm256_unpackhi_ps) }
    }

    #[inline(always)]
    fn bits(mask: EightMask) -> u32 {
        unsafe { _mm256_movemask_ps(mask.0.0) }.cast_unsigned()
    }

    #[inline(always)]
    fn run(work: impl FnOnce()) {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }

        unsafe { with_avx2(work) }
    }
}

impl BitAnd for EightMask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(Eight(unsafe { _mm256_and_ps(self.0.0, other.0.0) }))
    }
}

impl BitOr for EightMask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(Eight(unsafe { _mm256_or_ps(self.0.0, other.0.0) }))
    }
}

impl Not for EightMask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(Eight(unsafe { _mm256_xor_ps(self.0.0, Eight::splat(f32::from_bits(u32::MAX)).0) }))
    }
}

impl Number for Sixteen {
    type Mask = __mmask16;

    simple_methods!(_mm512_set1_ps, _mm512_sqrt_ps, _mm512_andnot_ps, _mm512_max_ps, _mm512_min_ps);

    #[inline(always)]
    fn less_than(self, other: Self) -> __mmask16 {
        unsafe { _mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0) }
    }

    #[inline(always)]
    fn select(mask: __mmask16, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_ps(mask, no.0, yes.0) })
    }
}

impl Lanes for Sixteen {
    const COUNT: usize = 16;

    #[inline(always)]
    fn gather<'a>(four: impl Fn(usize) -> &'a [f32; 4]) -> [Self; 4] {
        let rows = [load_four(&four, 0), load_four(&four, 1), load_four(&four, 2), load_four(&four, 3)];
        unsafe { transpose!(rows, _mm512_unpacklo_ps, _mm512_unpackhi_ps) }
    }

    #[inline(always)]
    fn bits(mask: __mmask16) -> u32 {
        mask.into()
    }

    #[inline(always)]
    fn run(work: impl FnOnce()) {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw")]
        fn with_avx512(work: impl FnOnce()) {
            work();
        }

        unsafe { with_avx512(work) }
    }
}
