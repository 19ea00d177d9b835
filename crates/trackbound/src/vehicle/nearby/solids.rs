//! Describes planes, boxes, cylinders and cones as facets.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use glam::{Quat, Vec3, vec3};

use super::facets::{Face, Facets};

/// The facets of a cylinder or a cone stray from it by no more than this, in metres, unless it is very large.
const ROUND_TOLERANCE: f32 = 0.005;
/// A cylinder or a cone has this many sides.
const ROUND_SIDES: RangeInclusive<usize> = 12..=128;

impl Facets {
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
        if !self.region().seen_from(position, rotation).may_meet(-half - radius, half + radius) {
            return;
        }
        let axes = [0, 1, 2].map(|axis| rotation * Vec3::AXES[axis] * half[axis]);
        for axis in 0..3 {
            let x = axes[(axis + 1) % 3];
            let y = axes[(axis + 2) % 3];
            for (middle, y) in [(position + axes[axis], y), (position - axes[axis], -y)] {
                self.add_quad([x + y, y - x, -x - y, x - y].map(|corner| middle + corner), radius, Face::Solid);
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
            self.add_quad([from[0], from[1], to[1], to[0]], radius, Face::Approximate);
            for end in 0..2 {
                self.add([middles[end], from[end], to[end]], radius, Face::Approximate);
            }
            from = to;
        }
    }

    fn add_quad(&mut self, [a, b, c, d]: [Vec3; 4], radius: f32, face: Face) {
        self.add([a, b, c], radius, face);
        self.add([a, c, d], radius, face);
    }
}
