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

    fn splat(value: f32) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn any(mask: Self::Mask) -> bool;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;

    /// Changes the lanes of a `mask` one by one, for what has no vector instruction.
    fn each(self, mask: Self::Mask, change: impl Fn(f32) -> f32) -> Self;

    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self::select(floor.less(self), self, floor)
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self::select(self.less(ceiling), self, ceiling)
    }

    /// The nearest value between `-limit` and `limit`.
    #[inline(always)]
    fn within(self, limit: Self) -> Self {
        self.at_least(-limit).at_most(limit)
    }

    #[inline(always)]
    fn between(self, floor: f32, ceiling: f32) -> Self {
        self.no_less(floor).at_most(Self::splat(ceiling))
    }

    #[inline(always)]
    fn no_less(self, floor: f32) -> Self {
        self.at_least(Self::splat(floor))
    }

    #[inline(always)]
    fn is_over(self, value: f32) -> Self::Mask {
        Self::splat(value).less(self)
    }

    #[inline(always)]
    fn is_under(self, value: f32) -> Self::Mask {
        self.less(Self::splat(value))
    }

    /// Itself in the lanes of a `mask`, and 0 in the rest.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, Self::splat(0.0))
    }

    /// −1 under zero, and otherwise 1.
    #[inline(always)]
    fn sign(self) -> Self {
        Self::select(self.is_under(0.0), Self::splat(-1.0), Self::splat(1.0))
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self::splat(1.0) / self
    }

    /// A `share` of the way to another.
    #[inline(always)]
    fn towards(self, other: Self, share: Self) -> Self {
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
            fn less(self, other: Self) -> bool {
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

            #[inline(always)]
            fn each(self, mask: bool, change: impl Fn(f32) -> f32) -> Self {
                if mask { change(self as f32).into() } else { self }
            }
        }
    )*};
}

single!(f32, f64);
