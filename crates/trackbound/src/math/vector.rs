//! A vector whose parts may be lanes.

use std::ops::{Add, Mul, Sub};

use glam::{DVec3, Mat3, Vec3};

use super::Number;

/// A vector with x to the right, y up and z back. Each part is one number, or one for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector<R> {
    pub x: R,
    pub y: R,
    pub z: R,
}

#[inline(always)]
pub(crate) fn vector<R>(x: R, y: R, z: R) -> Vector<R> {
    Vector { x, y, z }
}

impl<R: Number> Vector<R> {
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

    #[inline(always)]
    pub fn length(self) -> R {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        vector(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The lesser of each part and the same part of another vector.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        vector(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    /// The greater of each part and the same part of another vector.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        vector(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    /// The product of each part with the same part of another vector.
    #[inline(always)]
    pub fn mul_elements(self, by: Self) -> Self {
        vector(self.x * by.x, self.y * by.y, self.z * by.z)
    }

    /// Takes the vector from the frame that has these `axes` to the world.
    #[inline(always)]
    pub fn to_world(self, axes: &Mat3) -> Self {
        Self::splat(axes.x_axis) * self.x + Self::splat(axes.y_axis) * self.y + Self::splat(axes.z_axis) * self.z
    }

    /// Takes the vector from the world to the frame that has these `axes`.
    #[inline(always)]
    pub fn to_local(self, axes: &Mat3) -> Self {
        self.to_world(&axes.transpose())
    }
}

impl<R: Number> Add for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        vector(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<R: Number> Sub for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        vector(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<R: Number> Mul<R> for Vector<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: R) -> Self {
        vector(self.x * scale, self.y * scale, self.z * scale)
    }
}

impl From<Vector<f32>> for Vec3 {
    #[inline(always)]
    fn from(Vector { x, y, z }: Vector<f32>) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for Vector<f32> {
    #[inline(always)]
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vector<f64>> for DVec3 {
    #[inline(always)]
    fn from(Vector { x, y, z }: Vector<f64>) -> Self {
        Self::new(x, y, z)
    }
}

impl From<DVec3> for Vector<f64> {
    #[inline(always)]
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}
