//! Where a cast ball really touches a shape.
//!
//! Against a large shape, Avian's cast is out by centimetres and by degrees, and a parked car would creep. The point of a
//! shape that is nearest to another is exact, so this is Newton's method on that.

use avian3d::parry::query::PointQuery;
use avian3d::parry::shape::Shape;
use bevy::prelude::*;

/// How near the ball must come to touching, in metres.
const TOLERANCE: f32 = 1e-4;
const MOST_ITERATIONS: usize = 8;
/// The search starts this share of a radius short of the cast's answer, so that the ball is clear of the shape.
const BACK_OFF: f32 = 0.25;
/// More than a cast at a height field is out by, in metres.
const CAST_ERROR: f32 = 0.1;

/// A ball that has been cast at a shape, in that shape's own space.
pub struct BallCast {
    pub origin: Vec3,
    /// The way that the ball goes, as a unit vector.
    pub direction: Vec3,
    /// The ball's radius, in metres.
    pub radius: f32,
    /// The furthest that it may go, in metres.
    pub reach: f32,
    /// How far Avian says that it goes, in metres.
    pub rough_travel: f32,
}

impl BallCast {
    /// How far the ball goes before it touches the `shape`, and the normal there.
    pub fn refine(&self, shape: &dyn Shape) -> Option<(f32, Vec3)> {
        self.refine_with(|centre, bound| {
            nearest_within(shape, centre, bound).unwrap_or_else(|| shape.project_local_point(centre, true).point)
        })
    }

    /// `nearest` gives the shape's nearest point to a centre, and is told within what distance to expect it.
    fn refine_with(&self, mut nearest: impl FnMut(Vec3, f32) -> Vec3) -> Option<(f32, Vec3)> {
        let mut travel = (self.rough_travel - BACK_OFF * self.radius).max(0.0);
        for _ in 0..MOST_ITERATIONS {
            let centre = self.origin + self.direction * travel;
            let bound = self.radius + (travel - self.rough_travel).abs() + CAST_ERROR;
            let (normal, distance) = Dir3::new_and_length(centre - nearest(centre, bound)).ok()?;
            let closing = Some(-self.direction.dot(*normal)).filter(|&closing| closing > 0.0)?;
            let gap = distance - self.radius;
            travel += gap / closing;
            if gap.abs() < TOLERANCE + centre.length() * f32::EPSILON {
                return (0.0..=self.reach).contains(&travel).then_some((travel, *normal));
            }
            // A glancing step can go far past the probe, where the bound would take in much of a height field.
            travel = travel.clamp(0.0, self.reach);
        }
        None
    }
}

/// The point of a `shape` that is nearest to `centre`, if it is within `bound` metres.
///
/// With no bound, Parry looks at every triangle of a height field. It passes no bound on to the parts of a compound.
fn nearest_within(shape: &dyn Shape, centre: Vec3, bound: f32) -> Option<Vec3> {
    let Some(compound) = shape.as_compound() else {
        return shape.project_local_point_with_max_dist(centre, true, bound).map(|found| found.point);
    };
    let near_parts = compound.bvh().leaves(|node| node.aabb().distance_to_local_point(centre, true) <= bound);
    let points = near_parts.filter_map(|index| {
        let (pose, part) = &compound.shapes()[index as usize];
        part.project_point_with_max_dist(pose, centre, true, bound).map(|found| found.point)
    });
    points.min_by(|one, other| one.distance_squared(centre).total_cmp(&other.distance_squared(centre)))
}

#[cfg(test)]
mod tests {
    use avian3d::parry::bounding_volume::Aabb;
    use avian3d::parry::math::Pose;
    use avian3d::parry::shape::{Compound, HeightField, SharedShape};
    use avian3d::parry::utils::Array2;

    use super::*;

    /// The rise of the test's hillside for each metre along X.
    const GRADE: f32 = 0.25;
    const RADIUS: f32 = 0.35;

    /// A plane through the origin, in so many `cells` of one metre each way.
    fn hillside(cells: usize) -> HeightField {
        let size = cells as f32;
        let heights = Array2::from_fn(cells + 1, cells + 1, |_, column| GRADE * (column as f32 - 0.5 * size));
        HeightField::new(heights, vec3(size, 1.0, size))
    }

    /// A ball that falls on the hillside, and how far it really goes. The cast is 3 cm out.
    fn drop_ball() -> (BallCast, f32) {
        let origin = vec3(0.3, 1.0, 0.4);
        let travel = origin.y - GRADE * origin.x - RADIUS * GRADE.hypot(1.0);
        (BallCast { origin, direction: Vec3::NEG_Y, radius: RADIUS, reach: 1.0, rough_travel: travel + 0.03 }, travel)
    }

    #[test]
    fn a_ball_finds_a_hillside_exactly_alone_or_in_a_compound() {
        let (cast, expected) = drop_ball();
        let along_contour = Pose::from_translation(Vec3::Z * 3.0);
        let compound = Compound::new(vec![(along_contour, SharedShape::new(hillside(16)))]);
        for shape in [&hillside(16) as &dyn Shape, &compound] {
            let (travel, normal) =
                cast.refine_with(|centre, bound| nearest_within(shape, centre, bound).unwrap()).unwrap();
            assert!((travel - expected).abs() < TOLERANCE, "{travel} m, and not {expected}");
            assert!(normal.distance(vec3(-GRADE, 1.0, 0.0).normalize()) < 1e-4, "{normal}");
        }
    }

    #[test]
    fn a_ball_looks_at_no_more_triangles_on_a_large_height_field_than_on_a_small_one() {
        let triangles_seen = |field: HeightField| {
            let mut count = 0;
            let found = drop_ball().0.refine_with(|centre, bound| {
                let searched = Aabb::from_half_extents(centre, Vec3::splat(bound));
                field.map_elements_in_local_aabb(&searched, &mut |_, _| count += 1);
                nearest_within(&field, centre, bound).unwrap()
            });
            assert!(found.is_some());
            count
        };
        assert_eq!(triangles_seen(hillside(512)), triangles_seen(hillside(16)));
    }
}
