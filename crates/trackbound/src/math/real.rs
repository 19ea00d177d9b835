//! The arithmetic that the force laws are written in.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// One number, or one for each of several vehicles side by side in a vector register.
///
/// Lanes cannot branch apart, so a law computes both sides of a choice and keeps one with [`Real::select`].
pub(crate) trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    /// A yes or no for each lane.
    type Mask: Copy;

    fn splat(value: f32) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn any(mask: Self::Mask) -> bool;
    fn root(self) -> Self;

    fn at_least(self, floor: Self) -> Self {
        Self::select(floor.less(self), self, floor)
    }

    fn at_most(self, ceiling: Self) -> Self {
        Self::select(self.less(ceiling), self, ceiling)
    }

    fn magnitude(self) -> Self {
        self.at_least(-self)
    }

    /// The nearest value between `-limit` and `limit`.
    fn within(self, limit: Self) -> Self {
        self.at_least(-limit).at_most(limit)
    }
}

impl Real for f32 {
    type Mask = bool;

    fn splat(value: f32) -> Self {
        value
    }

    fn less(self, other: Self) -> bool {
        self < other
    }

    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    fn any(mask: bool) -> bool {
        mask
    }

    fn root(self) -> Self {
        self.sqrt()
    }
}
