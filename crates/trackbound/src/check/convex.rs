//! Boxes and wedges, and how far one is into another.

use glam::{DQuat, DVec3, dvec3};

use crate::math::Aabb;

/// A convex solid with flat faces, in world space.
#[derive(Clone, Debug)]
pub(super) struct Convex {
    corners: Vec<DVec3>,
    /// Each face's outward normal.
    normals: Vec<DVec3>,
    /// The directions that the solid's edges have.
    edges: Vec<DVec3>,
}

impl Convex {
    /// A box of this `size` about the origin.
    pub fn cuboid(size: DVec3) -> Self {
        let sign = |bits: u8, bit: u8| if bits & bit == 0 { -0.5 } else { 0.5 };
        Self {
            corners: (0..8).map(|bits| size * dvec3(sign(bits, 1), sign(bits, 2), sign(bits, 4))).collect(),
            normals: DVec3::AXES.iter().flat_map(|&axis| [axis, -axis]).collect(),
            edges: DVec3::AXES.into(),
        }
    }

    /// A wedge of this `size` that rises towards −Z, with the middle of its base on the origin.
    pub fn wedge(size: DVec3) -> Self {
        let mut wedge = Self::cuboid(size);
        for corner in &mut wedge.corners {
            corner.y = if corner.y > 0.0 && corner.z < 0.0 { size.y } else { 0.0 };
        }
        wedge.normals.push(dvec3(0.0, size.z, size.y).normalize());
        wedge.edges.push(dvec3(0.0, size.y, -size.z).normalize());
        wedge
    }

    /// This solid, turned about the origin and then moved.
    pub fn placed(mut self, position: DVec3, rotation: DQuat) -> Self {
        for corner in &mut self.corners {
            *corner = position + rotation * *corner;
        }
        for direction in self.normals.iter_mut().chain(&mut self.edges) {
            *direction = rotation * *direction;
        }
        self
    }

    /// This solid, moved by an `offset`.
    pub fn moved(&self, offset: DVec3) -> Self {
        self.clone().placed(offset, DQuat::IDENTITY)
    }

    /// The solid's axis-aligned bounding box.
    pub fn bounds(&self) -> Aabb {
        self.corners.iter().copied().fold(Aabb::EMPTY, Aabb::with)
    }

    /// The furthest that the solid reaches along a `direction`.
    pub fn support(&self, direction: DVec3) -> f64 {
        self.corners.iter().map(|corner| corner.dot(direction)).fold(f64::MIN, f64::max)
    }

    /// Whether the solid shares any space with another, by the separating axis test.
    pub fn meets(&self, other: &Self) -> bool {
        let across_edges = self.edges.iter().flat_map(|own| other.edges.iter().map(|edge| own.cross(*edge)));
        let mut axes =
            self.normals.iter().chain(&other.normals).copied().chain(across_edges.filter_map(DVec3::try_normalize));
        axes.all(|axis| self.support(axis) > -other.support(-axis) && other.support(axis) > -self.support(-axis))
    }

    /// The normal of the face by which a ray goes in. It is `None` if the ray misses, or starts inside.
    pub fn entry_face(&self, origin: DVec3, direction: DVec3) -> Option<DVec3> {
        let mut entry = 0.0;
        let mut face = None;
        let mut exit = f64::INFINITY;
        for &normal in &self.normals {
            let outside = origin.dot(normal) - self.support(normal);
            let closing = -direction.dot(normal);
            if closing > 0.0 && outside / closing > entry {
                entry = outside / closing;
                face = Some(normal);
            } else if closing <= 0.0 && outside > 0.0 {
                return None;
            } else if closing < 0.0 {
                exit = exit.min(outside / closing);
            }
        }
        if entry <= exit { face } else { None }
    }
}
