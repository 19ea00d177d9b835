//! A box that is turned with a vehicle.

use glam::{Mat3, Quat, Vec3};

use crate::math::rotation::exp;
use crate::math::{Number, Vector, map_corners};

/// The box of space whose scenery a vehicle [wants to know](crate::host::Facets::region), in metres.
///
/// It is turned with the vehicle, so it holds far fewer triangles than the upright box round it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "obb", alias = "oriented bounding box")]
pub struct Region {
    centre: Vec3,
    axes: Mat3,
    /// How far the box reaches each way along its own axes.
    half: Vec3,
    /// How far the box reaches each way along the axes of the space that it is in.
    extent: Vec3,
}

impl Default for Region {
    /// A region that holds nothing.
    fn default() -> Self {
        Self { centre: Vec3::ZERO, axes: Mat3::IDENTITY, half: Vec3::MIN, extent: Vec3::MIN }
    }
}

impl Region {
    /// A box that reaches `half` its size each way along some `axes`, from a `centre`.
    #[inline]
    pub(in crate::vehicle) fn new(centre: Vec3, axes: Mat3, half: Vec3) -> Self {
        Self { centre, axes, half, extent: axes.abs() * half }
    }

    /// A box that holds this one on its way from here, while it makes a steady `travel` and a steady `turn`, which is a
    /// rotation vector. It has a `margin` on every side, along its own axes.
    pub(super) fn swept(&self, travel: Vec3, turn: Vec3, margin: Vec3) -> Self {
        let half_turn = Mat3::from_quat(exp(0.5 * turn));
        let axes = half_turn * self.axes;
        let chord = half_turn * travel;
        let turned_half = (axes.transpose() * self.axes).abs() * self.half;
        Self::new(self.centre + 0.5 * chord, axes, turned_half + 0.5 * axes.mul_transpose_vec3(chord).abs() + margin)
    }

    /// The length of this box's longest side.
    pub(super) fn length(&self) -> f32 {
        2.0 * self.half.max_element()
    }

    /// A `point` in this box's own frame, which has its origin at the centre.
    #[inline(always)]
    pub(super) fn local_point<R: Number>(&self, point: Vector<R>) -> Vector<R> {
        self.local_vector(point - Vector::splat(self.centre))
    }

    /// A `vector` in this box's own frame.
    #[inline(always)]
    pub(super) fn local_vector<R: Number>(&self, vector: Vector<R>) -> Vector<R> {
        vector.to_local(&self.axes)
    }

    /// This box in the own frame of an `other`.
    #[inline(always)]
    pub(super) fn within(&self, other: &Self) -> Self {
        let centre = other.axes.mul_transpose_vec3(self.centre - other.centre);
        Self::new(centre, other.axes.transpose() * self.axes, self.half)
    }

    /// The way that this box's top faces.
    #[inline(always)]
    pub(super) fn up(&self) -> Vec3 {
        self.axes.y_axis
    }

    /// How far this box is from the plane through a `point` that has a unit `normal`. It is negative if they meet.
    #[inline(always)]
    pub(super) fn gap_to_plane<R: Number>(&self, point: Vector<R>, normal: Vector<R>) -> R {
        (point - Vector::splat(self.centre)).dot(normal).abs()
            - self.local_vector(normal).abs().dot(Vector::splat(self.half))
    }

    /// How far a ray from a `point` inside this box goes along a unit `direction` before it leaves.
    #[inline]
    pub(super) fn exit_distance(&self, point: Vec3, direction: Vec3) -> f32 {
        let point = self.axes.mul_transpose_vec3(point - self.centre);
        let direction = self.axes.mul_transpose_vec3(direction);
        ((self.half - point * direction.signum()) / direction.abs()).min_element()
    }

    /// This box, in the frame of a collider that has this `position` and `rotation`.
    #[inline]
    #[must_use]
    pub fn seen_from(&self, position: Vec3, rotation: Quat) -> Self {
        let to_local = Mat3::from_quat(rotation.conjugate());
        Self::new(to_local * (self.centre - position), to_local * self.axes, self.half)
    }

    /// The least and the greatest corner of the upright box round this one.
    #[inline]
    pub fn bounds(&self) -> [Vec3; 2] {
        [self.centre - self.extent, self.centre + self.extent]
    }

    /// Whether this box may meet the upright one from `min` to `max`. It says so of a few that it narrowly misses.
    #[inline(always)]
    pub fn may_meet(&self, min: Vec3, max: Vec3) -> bool {
        let half = 0.5 * (max - min);
        let offset = min + half - self.centre;
        // Of the box's own axes only the one across it is tried, since a vehicle's box is long and thin.
        let across = self.axes.x_axis;
        (offset.abs() - half - self.extent).max_element() <= 0.0
            && offset.dot(across).abs() <= self.half.x + half.dot(across.abs())
    }

    /// Whether this box may come within a `radius` of a triangle, which has these `corners` and this `normal`.
    #[inline]
    pub(super) fn may_meet_triangle(&self, corners: [Vec3; 3], normal: Vec3, radius: f32) -> bool {
        let [a, b, c] = map_corners(corners, |corner| self.axes.mul_transpose_vec3(corner - self.centre));
        let normal = self.axes.mul_transpose_vec3(normal);
        let reach = self.half + radius;
        (a.min(b).min(c).cmple(reach) & a.max(b).max(c).cmpge(-reach)).all()
            && a.dot(normal).abs() <= reach.dot(normal.abs())
    }

    /// Whether this box holds all of an `other`.
    #[inline]
    pub(super) fn covers(&self, other: &Self) -> bool {
        let other = other.within(self);
        (other.centre.abs() + other.extent).cmple(self.half).all()
    }

    /// How far a `point` is inside this box.
    #[inline(always)]
    pub(super) fn depth_of<R: Number>(&self, point: Vector<R>) -> R {
        let Vector { x, y, z } = self.local_point(point);
        let half = Vector::<R>::splat(self.half);
        (half.x - x.abs()).min(half.y - y.abs()).min(half.z - z.abs())
    }
}
