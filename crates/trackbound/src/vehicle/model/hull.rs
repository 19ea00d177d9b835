//! The hull's shape, as the road, the barriers and the host need it.

use glam::{Vec3, vec3};

use crate::vehicle::Settings;

/// The most points that a hull may be given.
pub const MAX_HULL_POINTS: usize = 24;

/// A hull in the vehicle's frame, from its centre of mass: all that is within `rounding` of a convex core.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "collider", alias = "chassis shape")]
pub struct HullShape {
    /// The middle of the box round the core, in metres.
    pub centre: Vec3,
    /// Half the size of the box round the core, in metres.
    pub half: Vec3,
    /// The core's corners, if it is not the whole box.
    pub corners: Vec<Vec3>,
    /// How far the hull stands out from its core, in metres.
    pub rounding: f32,
}

impl Settings {
    /// The shape of the vehicle's collider.
    pub fn hull_shape(&self) -> HullShape {
        let hull = &self.hull;
        let corners: Vec<Vec3> = hull.points.iter().map(|point| *point - self.centre_of_mass).collect();
        let bounds = corners.iter().copied().reduce(Vec3::min).zip(corners.iter().copied().reduce(Vec3::max));
        let (centre, half, rounding) = match bounds {
            Some((min, max)) => (min.midpoint(max), 0.5 * (max - min), hull.rounding),
            None => {
                let rounding = hull.rounding.min(0.5 * hull.size.min_element());
                (hull.centre - self.centre_of_mass, 0.5 * hull.size - rounding, rounding)
            }
        };
        HullShape { centre, half, corners, rounding }
    }

    /// The moments of inertia about the vehicle's own axes through its centre of mass, in kg·m².
    pub fn inertia(&self) -> Vec3 {
        let size = self.hull_shape().size();
        let square = size * size;
        vec3(square.y + square.z, square.z + square.x, square.x + square.y) * (self.mass / 12.0)
    }
}

impl HullShape {
    /// The width, height and length of the box round the whole hull, in metres.
    pub fn size(&self) -> Vec3 {
        (2.0 * (self.half + self.rounding)).max(Vec3::splat(0.01))
    }

    /// [`half`](Self::half), with at least the millimetre of thickness that an engine needs to collide it.
    pub fn solid_half(&self) -> Vec3 {
        self.half.max(Vec3::splat(1e-3))
    }

    /// How far the hull may reach along a unit `direction`, in metres. No part of it is further.
    pub(crate) fn extent(&self, direction: Vec3) -> f32 {
        self.centre.dot(direction) + self.half.dot(direction.abs()) + self.rounding
    }

    /// The core's corners. A box also has the middles of its long edges, which meet a crest or the inside of a bend
    /// first.
    pub(in crate::vehicle) fn points(&self) -> impl Iterator<Item = Vec3> {
        let of_box = |i: usize| {
            self.centre + self.half * vec3([-1.0, 1.0][i % 2], [-1.0, 1.0][i / 2 % 2], [-1.0, 0.0, 1.0][i / 4])
        };
        (0..if self.corners.is_empty() { 12 } else { 0 }).map(of_box).chain(self.corners.iter().copied())
    }
}
