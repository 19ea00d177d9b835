//! A vector along the ground, whose parts may be lanes.

use std::ops::{Add, Mul, Sub};

use super::series::sin_cos;
use super::{Real, Vector, lanewise, vector};

lanewise! {
    /// A pair of values along the ground.
    pub(crate) struct Planar<R> {
        /// The lateral value, to the wheel's right.
        side: R,
        /// The longitudinal value, the way that the wheel rolls.
        along: R,
    }
}

impl<R: Real> Planar<R> {
    /// The part of a `vector` in the vehicle's frame that is along level ground.
    #[inline(always)]
    pub fn of(vector: Vector<R>) -> Self {
        Self { side: vector.x, along: -vector.z }
    }

    /// The pair as a vector along level ground.
    #[inline(always)]
    pub fn vector(self) -> Vector<R> {
        vector(self.side, R::splat(0.0), -self.along)
    }

    #[inline(always)]
    pub fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self { side: R::select(mask, yes.side, no.side), along: R::select(mask, yes.along, no.along) }
    }

    /// This pair in the lanes of a `mask`, and 0 in the rest.
    #[inline(always)]
    pub fn masked(self, mask: R::Mask) -> Self {
        Self { side: self.side.masked(mask), along: self.along.masked(mask) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.side * other.side + self.along * other.along
    }

    #[inline(always)]
    pub fn length(self) -> R {
        self.dot(self).sqrt()
    }

    /// This pair, shortened to a length of `most` if it is longer.
    #[inline(always)]
    pub fn clamp_length(self, most: R) -> Self {
        self * (most / self.length().max_scalar(1e-12)).min(R::splat(1.0))
    }

    /// This pair, turned to the left by an `angle` of under 1.4 radians.
    #[inline(always)]
    pub fn turned_left(self, angle: R) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self { side: self.side * cos - self.along * sin, along: self.along * cos + self.side * sin }
    }
}

impl<R: Real> Add for Planar<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { side: self.side + other.side, along: self.along + other.along }
    }
}

impl<R: Real> Sub for Planar<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { side: self.side - other.side, along: self.along - other.along }
    }
}

impl<R: Real> Mul<R> for Planar<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: R) -> Self {
        Self { side: self.side * scale, along: self.along * scale }
    }
}
