//! Vectors and rotations whose parts may be lanes.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3};

use super::lanes::lanewise;
use crate::math::Real;
use crate::vehicle::laws::tyre::Planar;

lanewise! {
    /// To the right, up, and back.
    struct Vector<R> {
        x: R,
        y: R,
        z: R,
    }

    /// A quaternion.
    struct Rotation<R> {
        axis: Vector<R>,
        w: R,
    }

    /// A turn about Y, to the left.
    struct Yaw<R> {
        cos: R,
        sin: R,
    }
}

#[inline(always)]
pub(super) fn vector<R>(x: R, y: R, z: R) -> Vector<R> {
    Vector { x, y, z }
}

impl<R: Real> Vector<R> {
    #[inline(always)]
    pub fn splat(of: Vec3) -> Self {
        vector(R::splat(of.x), R::splat(of.y), R::splat(of.z))
    }

    #[inline(always)]
    pub fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        vector(R::select(mask, yes.x, no.x), R::select(mask, yes.y, no.y), R::select(mask, yes.z, no.z))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let Self { x, y, z } = other;
        vector(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)
    }

    /// Its part along the ground.
    #[inline(always)]
    pub fn planar(self) -> Planar<R> {
        Planar { side: self.x, along: -self.z }
    }
}

impl<R: Real> Add for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        vector(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<R: Real> Sub for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        vector(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<R: Real> Mul<R> for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: R) -> Self {
        vector(self.x * scale, self.y * scale, self.z * scale)
    }
}

impl From<Vector<f32>> for Vec3 {
    fn from(Vector { x, y, z }: Vector<f32>) -> Self {
        Self::new(x, y, z)
    }
}

impl<R: Real> Rotation<R> {
    /// This one after `first`.
    #[inline(always)]
    pub fn after(self, first: Self) -> Self {
        Self {
            axis: first.axis * self.w + self.axis * first.w + self.axis.cross(first.axis),
            w: self.w * first.w - self.axis.dot(first.axis),
        }
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { w: -self.w, ..self }
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = (self.axis.dot(self.axis) + self.w * self.w).root().inverse();
        Self { axis: self.axis * scale, w: self.w * scale }
    }

    /// Only the change is worked out, so a small turn does not round a large vector's length.
    #[inline(always)]
    pub fn turn(self, vector: Vector<R>) -> Vector<R> {
        let across = self.axis.cross(vector);
        let half = across * self.w + self.axis.cross(across);
        vector + (half + half)
    }
}

impl From<Rotation<f32>> for Quat {
    fn from(Rotation { axis, w }: Rotation<f32>) -> Self {
        Self::from_xyzw(axis.x, axis.y, axis.z, w)
    }
}

impl<R: Real> Yaw<R> {
    #[inline(always)]
    pub fn after(self, first: Self) -> Self {
        Self { cos: self.cos * first.cos - self.sin * first.sin, sin: self.sin * first.cos + self.cos * first.sin }
    }

    #[inline(always)]
    pub fn turn(self, Vector { x, y, z }: Vector<R>) -> Vector<R> {
        vector(self.cos * x + self.sin * z, y, self.cos * z - self.sin * x)
    }

    #[inline(always)]
    pub fn undo(self, Vector { x, y, z }: Vector<R>) -> Vector<R> {
        vector(self.cos * x - self.sin * z, y, self.cos * z + self.sin * x)
    }
}
