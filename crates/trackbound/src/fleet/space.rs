//! Rotations whose parts may be lanes.

use glam::Quat;

use crate::math::{Real, Vector, lanewise, vector};

lanewise! {
    /// A quaternion.
    pub(super) struct Rotation<R> {
        axis: Vector<R>,
        w: R,
    }

    /// A turn about Y, to the left.
    pub(super) struct Yaw<R> {
        cos: R,
        sin: R,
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
        let scale = (self.axis.dot(self.axis) + self.w * self.w).sqrt().recip();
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
