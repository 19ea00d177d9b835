//! The host's fixed scenery near a vehicle, as triangles.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{Quat, Vec3, vec3};

use super::region::Region;
use crate::math::{Number, Vector};

/// The facets of a cylinder or a cone stray from it by no more than this, in metres, unless it is very large.
const ROUND_TOLERANCE: f32 = 0.005;
/// A cylinder or a cone has this many sides.
const ROUND_SIDES: RangeInclusive<usize> = 12..=128;
/// The tread of a stair is within this cosine of level.
const TREAD_COSINE: f32 = 0.9;
/// The tread of a stair is looked for this far before its riser, in metres.
pub(super) const BEFORE_RISER: f32 = 0.02;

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

/// The fixed scenery in a box round one vehicle, which a host [describes](super::Surroundings::gather_facets).
///
/// From this the vehicle works out its own contact with walls, kerbs and the ground, so it does not catch on the edges
/// between an engine's triangles. All is in world space and in metres. What lies outside the box is dropped.
#[derive(Clone, Debug, Default)]
#[doc(alias = "triangles", alias = "static geometry", alias = "internal edges", alias = "ghost collisions")]
pub struct Facets {
    region: Region,
    hull_centre: Vec3,
    list: Vec<Facet>,
    is_complete: bool,
    is_buried: bool,
    has_loose_body: bool,
    has_other_ground: bool,
}

impl Facets {
    /// Empties the list, to be filled for a `region`.
    #[inline]
    pub(super) fn begin(&mut self, region: Region, hull_centre: Vec3) {
        self.list.clear();
        self.region = region;
        self.hull_centre = hull_centre;
        self.is_complete = true;
        self.is_buried = false;
        self.has_loose_body = false;
        self.has_other_ground = false;
    }

    /// Empties the list, and leaves it a box that holds nothing.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.begin(Region::default(), Vec3::ZERO);
        self.is_complete = false;
    }

    #[inline]
    pub(super) fn list(&self) -> &[Facet] {
        &self.list
    }

    /// Whether the facets tell the vehicle all that it needs, so that the host need not collide its hull.
    #[inline]
    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The box that is wanted.
    #[inline]
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// The least and the greatest corner of the upright box round the [region](Self::region).
    #[inline]
    pub fn bounds(&self) -> [Vec3; 2] {
        self.region.bounds()
    }

    /// The middle of the vehicle's hull. If that is inside a solid, [say so](Self::bury).
    pub fn hull_centre(&self) -> Vec3 {
        self.hull_centre
    }

    /// Says that there is scenery here which facets cannot describe. The vehicle then leaves it to the host to
    /// [collide the hull](super::Request::skips_scenery).
    pub fn leave_to_host(&mut self) {
        self.is_complete = false;
    }

    /// Says that the [hull's middle](Self::hull_centre) is inside a solid. The host must then push the hull out.
    pub fn bury(&mut self) {
        self.is_buried = true;
        self.leave_to_host();
    }

    pub(super) fn is_buried(&self) -> bool {
        self.is_buried
    }

    /// Says that a dynamic body which is no vehicle is in the box. The vehicle then tells the host when to
    /// [look ahead](super::Request::look_ahead) for it. An engine that sweeps the hull itself need not call this.
    pub fn note_loose_body(&mut self) {
        self.has_loose_body = true;
        self.note_other_ground();
    }

    /// Says that the box holds a collider which a probe could meet, and which is not among the facets: one that moves, or
    /// that the hull passes through. Unless it is told so, a vehicle makes no probe that would miss all the facets.
    pub fn note_other_ground(&mut self) {
        self.has_other_ground = true;
    }

    /// Whether a sphere of this `radius` surely meets none of the host's ground on its way between two `ends`, but for
    /// the facets that it `ignores`.
    #[inline(always)]
    pub(super) fn is_clear<R: Number>(
        &self,
        ends: [Vector<R>; 2],
        radius: R,
        ignores: impl Fn(&Facet) -> bool,
    ) -> R::Mask {
        if !self.is_complete || self.has_other_ground {
            return R::Mask::default();
        }
        let mut is_clear = radius.less_than(self.region.depth_of(ends[0]).min(self.region.depth_of(ends[1])));
        for facet in &self.list {
            let height_of = |end: Vector<R>| (end - Vector::splat(facet.corners[0])).dot(Vector::splat(facet.normal));
            let [from, to] = [height_of(ends[0]), height_of(ends[1])];
            let misses_plane = (radius + R::splat(facet.radius)).less_than(from.min(to).max(-from.max(to)));
            if R::any(!misses_plane) && !ignores(facet) {
                is_clear = is_clear & misses_plane;
                if !R::any(is_clear) {
                    break;
                }
            }
        }
        is_clear
    }

    #[inline]
    pub(super) fn has_loose_body(&self) -> bool {
        self.has_loose_body
    }

    /// Adds all that is within `radius` of a triangle. With two corners alike that is a capsule, and with three a ball.
    #[inline]
    pub fn add_triangle(&mut self, corners: [Vec3; 3], radius: f32) {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        if self.region.may_meet_triangle(corners, normal, radius) && (a + b + c + radius).is_finite() {
            self.list.push(Facet { corners, normal: normal.normalize_or_zero(), radius });
        }
    }

    /// Adds an endless plane through a `point`, which has a unit `normal`.
    pub fn add_plane(&mut self, point: Vec3, normal: Vec3) {
        let [min, max] = self.bounds();
        let middle = min.midpoint(max);
        let height = (middle - point).dot(normal);
        if height.abs() > (max - middle).dot(normal.abs()) {
            return;
        }
        let foot = middle - normal * height;
        let (x, y) = normal.any_orthonormal_pair();
        // This triangle holds the circle that the box's corners could reach.
        let reach = min.distance(max);
        self.add_triangle([x * 2.0, y - x, -y - x].map(|corner| foot + corner * reach), 0.0);
    }

    /// Adds a box that reaches `half` its size each way from a `position`, and then stands out by a `radius`.
    pub fn add_box(&mut self, position: Vec3, rotation: Quat, half: Vec3, radius: f32) {
        if !self.region.seen_from(position, rotation).may_meet(-half - radius, half + radius) {
            return;
        }
        let axes = [0, 1, 2].map(|axis| rotation * Vec3::AXES[axis] * half[axis]);
        for axis in 0..3 {
            let x = axes[(axis + 1) % 3];
            let y = axes[(axis + 2) % 3];
            for middle in [position + axes[axis], position - axes[axis]] {
                self.add_quad([x + y, x - y, -x - y, y - x].map(|corner| middle + corner), radius);
            }
        }
    }

    /// Adds a cylinder or a cone about its own Y axis. It reaches `half_height` each way from a `position`, has these
    /// `end_radii` at the bottom and the top, and then stands out by a `radius`.
    pub fn add_cone(&mut self, position: Vec3, rotation: Quat, half_height: f32, end_radii: [f32; 2], radius: f32) {
        let widest = end_radii[0].max(end_radii[1]);
        let sides = (PI * (widest / (2.0 * ROUND_TOLERANCE)).sqrt()) as usize;
        let sides = sides.clamp(*ROUND_SIDES.start(), *ROUND_SIDES.end());
        let heights = [-half_height, half_height];
        let middles = heights.map(|height| position + rotation * (Vec3::Y * height));
        let rims = |side: usize| {
            let (sin, cos) = libm::sincosf(TAU * (side % sides) as f32 / sides as f32);
            [0, 1].map(|end| middles[end] + rotation * (vec3(cos, 0.0, sin) * end_radii[end]))
        };
        let mut from = rims(0);
        for to in (1..=sides).map(rims) {
            self.add_quad([from[0], from[1], to[1], to[0]], radius);
            for end in 0..2 {
                self.add_triangle([middles[end], from[end], to[end]], radius);
            }
            from = to;
        }
    }

    fn add_quad(&mut self, [a, b, c, d]: [Vec3; 4], radius: f32) {
        self.add_triangle([a, b, c], radius);
        self.add_triangle([a, c, d], radius);
    }
}
