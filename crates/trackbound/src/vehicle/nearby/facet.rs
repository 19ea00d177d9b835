//! One triangle of the host's fixed scenery.

use std::ops::RangeInclusive;

use glam::Vec3;

/// The tread of a stair is within this cosine of level.
const TREAD_COSINE: f32 = 0.9;
/// The tread of a stair is looked for this far before its riser, in metres.
pub(in crate::vehicle) const BEFORE_RISER: f32 = 0.02;

/// All that is within a radius of a triangle, in world space. Both its sides are solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Facet {
    pub corners: [Vec3; 3],
    /// The triangle's unit normal. It is zero for a ball or a capsule, whose corners lie in one line.
    pub normal: Vec3,
    /// How far the surface stands out from the triangle, in metres.
    pub radius: f32,
}

impl Facet {
    /// The facet's normal on the side that a `direction` points to.
    pub fn normal_along(&self, direction: Vec3) -> Vec3 {
        if self.normal.dot(direction) < 0.0 { -self.normal } else { self.normal }
    }

    /// Whether the facet is the tread of a stair: level ground at one of these `depths` under a `point`, in metres.
    pub fn is_tread(&self, point: Vec3, up: Vec3, depths: RangeInclusive<f32>) -> bool {
        let cosine = self.normal.dot(up);
        let depth = (point - self.corners[0]).dot(self.normal) / cosine;
        cosine.abs() > TREAD_COSINE && depths.contains(&depth) && self.is_under(point - up * depth)
    }

    /// Whether a `point` is over the triangle, on either side of it.
    pub fn is_under(&self, point: Vec3) -> bool {
        let [a, b, c] = self.corners;
        let is_inside = |(from, to): (Vec3, Vec3)| (to - from).cross(point - from).dot(self.normal) >= 0.0;
        self.normal != Vec3::ZERO && [(a, b), (b, c), (c, a)].into_iter().all(is_inside)
    }
}
