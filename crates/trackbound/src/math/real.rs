//! The arithmetic that the force laws are written in.
//!
//! Vector instructions can be used only inside a function that was compiled for them, so all that is generic over
//! [`Real`] is `#[inline(always)]`, and keeps its arithmetic out of closures.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// What can be added to a number, taken from it, and multiply or divide it.
pub(crate) trait Arithmetic<By>:
    Add<By, Output = Self> + Sub<By, Output = Self> + Mul<By, Output = Self> + Div<By, Output = Self> + Sized
{
}

impl<By, R> Arithmetic<By> for R where
    R: Add<By, Output = R> + Sub<By, Output = R> + Mul<By, Output = R> + Div<By, Output = R>
{
}

/// A [`Number`] in single precision, as bodies are.
pub(crate) trait Real: Number + Arithmetic<f32> {}

impl<R: Number + Arithmetic<f32>> Real for R {}

/// One number, or one for each of several wheels or vehicles side by side in a vector register.
///
/// Lanes cannot branch apart, so a law computes both sides of a choice and keeps one with [`Number::select`]. It may skip
/// what no lane needs, but only if that changes no bit of any lane's result.
pub(crate) trait Number: Copy + Arithmetic<Self> + Neg<Output = Self> {
    /// A yes or no for each lane.
    type Mask: Copy + Default + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// The same `value` in every lane.
    fn splat(value: f32) -> Self;

    /// The lanes in which this number is less than the `other`.
    fn less_than(self, other: Self) -> Self::Mask;

    /// `yes` in the lanes of the `mask`, and `no` in the rest.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// Whether any lane of the `mask` is set.
    fn any(mask: Self::Mask) -> bool;

    fn sqrt(self) -> Self;

    fn abs(self) -> Self;

    /// The greater of the two in each lane. If either is NaN, it gives the `other`.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(other.less_than(self), self, other)
    }

    /// The lesser of the two in each lane. If either is NaN, it gives the `other`.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.less_than(other), self, other)
    }

    /// The greater of each lane and one `floor`.
    #[inline(always)]
    fn max_scalar(self, floor: f32) -> Self {
        self.max(Self::splat(floor))
    }

    /// The nearest value between `floor` and `ceiling`.
    #[inline(always)]
    fn clamp(self, floor: f32, ceiling: f32) -> Self {
        self.max_scalar(floor).min(Self::splat(ceiling))
    }

    /// The nearest value between `-limit` and `limit`.
    #[inline(always)]
    fn clamp_abs(self, limit: Self) -> Self {
        self.max(-limit).min(limit)
    }

    /// The lanes that are greater than `value`.
    #[inline(always)]
    fn is_over(self, value: f32) -> Self::Mask {
        Self::splat(value).less_than(self)
    }

    /// The lanes that are less than `value`.
    #[inline(always)]
    fn is_under(self, value: f32) -> Self::Mask {
        self.less_than(Self::splat(value))
    }

    /// This number in the lanes of a `mask`, and 0 in the rest.
    #[inline(always)]
    fn masked(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::splat(0.0))
    }

    /// −1 in the lanes that are under zero, and 1 in the rest.
    #[inline(always)]
    fn sign(self) -> Self {
        Self::select(self.is_under(0.0), Self::splat(-1.0), Self::splat(1.0))
    }

    /// One divided by this number.
    #[inline(always)]
    fn recip(self) -> Self {
        Self::splat(1.0) / self
    }

    /// The value that is a `share` of the way from this number to the `other`.
    #[inline(always)]
    fn lerp(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }
}

macro_rules! single {
    ($($type:ty),*) => {$(
        impl Number for $type {
            type Mask = bool;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                value.into()
            }

            #[inline(always)]
            fn less_than(self, other: Self) -> bool {
                self < other
            }

            #[inline(always)]
            fn select(mask: bool, yes: Self, no: Self) -> Self {
                if mask { yes } else { no }
            }

            #[inline(always)]
            fn any(mask: bool) -> bool {
                mask
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn abs(self) -> Self {
                self.abs()
            }
        }
    )*};
}

single!(f32, f64);
