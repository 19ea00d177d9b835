//! Finds a level's triangles by where they are.

use glam::{DVec3, Vec3};

use super::Level;
use crate::math::{Aabb, Bvh};

/// A point counts as on a triangle within this many metres. A sphere cast's point can be a centimetre out.
const ON_TRIANGLE: f64 = 0.05;
/// The box round one step of a ray is about this many metres wide.
const RAY_STEP_WIDTH: f64 = 4.0;
/// A ray goes in no more than this many steps.
const MOST_RAY_STEPS: f64 = 256.0;

impl Level {
    /// The index of the triangle that a `point` lies on, for an engine whose casts do not say which they hit. The point
    /// is in the level's own frame, and may be 5 cm off.
    ///
    /// The first search of a level builds a tree over its triangles.
    pub fn triangle_at(&self, point: Vec3) -> Option<usize> {
        let point = point.as_dvec3();
        let mut nearest = None;
        let mut least = ON_TRIANGLE;
        self.visit_near(Aabb::EMPTY.with(point).padded(ON_TRIANGLE), |triangle, corners| {
            let distance = distance_to_triangle(point, corners);
            if distance < least {
                least = distance;
                nearest = Some(triangle);
            }
        });
        nearest
    }

    /// How many metres a ray goes before it meets a triangle, from either side, and the index of that triangle. The ray is
    /// in the level's own frame, and has a unit `direction`.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<(f32, usize)> {
        let origin = origin.as_dvec3();
        let direction = direction.as_dvec3();
        let mut least = f64::from(reach);
        let mut first = None;
        // The box round a long, slanting ray would hold much of the level, so such a ray goes in steps.
        let extent = (direction * least).abs();
        let steps = ((extent.element_sum() - extent.max_element()) / RAY_STEP_WIDTH).ceil().clamp(1.0, MOST_RAY_STEPS);
        let stride = least / steps;
        for step in 0..steps as u32 {
            let from = stride * f64::from(step);
            if from > least {
                break;
            }
            let bounds = Aabb::EMPTY.with(origin + direction * from).with(origin + direction * (from + stride));
            self.visit_near(bounds, |triangle, corners| {
                if let Some(travel) = ray_to_triangle(origin, direction, corners).filter(|&travel| travel <= least) {
                    least = travel;
                    first = Some((travel as f32, triangle));
                }
            });
        }
        first
    }

    /// Calls `visit` with the index and the corners of each triangle whose box meets `bounds`.
    pub(crate) fn visit_near(&self, bounds: Aabb, mut visit: impl FnMut(usize, [DVec3; 3])) {
        let corners = |triangle: usize| self.corners(triangle).map(|corner| corner.as_dvec3());
        let box_of = |triangle: usize| corners(triangle).into_iter().fold(Aabb::EMPTY, Aabb::with);
        let bvh = self.bvh.get_or_init(|| Bvh::new((0..self.mesh.triangles.len()).map(box_of)));
        bvh.all(bounds, |triangle| {
            visit(triangle, corners(triangle));
            true
        });
    }
}

/// How far a ray goes before it meets a triangle, if it does.
pub(crate) fn ray_to_triangle(origin: DVec3, direction: DVec3, corners: [DVec3; 3]) -> Option<f64> {
    let [a, b, c] = corners.map(|corner| corner - origin);
    // Two triangles get exactly opposite numbers for the edge that they share, so no ray slips between them.
    let sides = DVec3::new(a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction));
    let is_inside = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
    let normal = (b - a).cross(c - a);
    let travel = a.dot(normal) / direction.dot(normal);
    (is_inside && travel >= 0.0).then_some(travel)
}

/// The distance from a `point` to the nearest point of a triangle.
fn distance_to_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let edges = [(a, b), (b, c), (c, a)];
    let is_over_face = edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0);
    if is_over_face {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    edges.into_iter().map(to_edge).fold(f64::INFINITY, f64::min)
}
