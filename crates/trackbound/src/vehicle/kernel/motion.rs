//! A body's velocities, whose parts may be lanes.

use std::ops::{Add, Sub};

use crate::math::{Real, Vector};

/// A body's velocities, or a change in them.
#[derive(Clone, Copy, Default)]
pub(crate) struct LaneMotion<R> {
    pub linear: Vector<R>,
    pub angular: Vector<R>,
}

impl<R: Real> LaneMotion<R> {
    #[inline(always)]
    pub fn select(mask: R::Mask, yes: &Self, no: &Self) -> Self {
        Self {
            linear: Vector::select(mask, yes.linear, no.linear),
            angular: Vector::select(mask, yes.angular, no.angular),
        }
    }

    /// The velocity of the point that is `arm` from the centre of mass.
    #[inline(always)]
    pub fn at(&self, arm: Vector<R>) -> Vector<R> {
        self.linear + self.angular.cross(arm)
    }
}

impl<R: Real> Add for LaneMotion<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<R: Real> Sub for LaneMotion<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}
