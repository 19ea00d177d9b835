//! Finds what a hull will meet in the engine's next step.
//!
//! Neither engine's own sweep suits a vehicle. Godot Physics takes a fast body's speed away before the two bodies meet, so
//! a crate stops a lorry. Here the hull is only held back for one step, to arrive just touching with all of its speed.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::{ShapeCastOptions, cast_shapes};
use parry3d::shape::SharedShape;
use trackbound::glam::Vec3;
use trackbound::host::BodyId;

use super::{Collider, Mirror, Mobility};

/// A hull is let this many metres into what it runs into, so that the engine finds a contact.
const OVERLAP: f32 = 0.01;
/// A hull that would end a step no further than this into a body is not held back, in metres.
const HARMLESS_DEPTH: f32 = 0.04;
/// The engine may make a contact with a shape that is this many metres from a hull's path.
const CONTACT_RANGE: f32 = 0.5;

/// A vehicle's hull, over one step of the engine's.
pub struct MovingHull<'a> {
    pub id: BodyId,
    pub shape: &'a SharedShape,
    pub pose: Pose,
    pub velocity: Vec3,
    /// The length of the step, in seconds.
    pub dt: f32,
}

impl MovingHull<'_> {
    /// The box round all that the engine may collide the hull with.
    pub fn bounds(&self) -> Aabb {
        let start = self.shape.compute_aabb(&self.pose);
        start.merged(&start.translated(self.velocity * self.dt)).loosened(CONTACT_RANGE)
    }
}

impl Mirror {
    /// Tells `note_fixed` of each static body near a `hull`'s path that the hull can meet. The answer is the velocity to
    /// hold back for this step, lest the hull go deep into a body that moves.
    pub fn sweep(&mut self, hull: &MovingHull, mut note_fixed: impl FnMut(&Collider)) -> Vec3 {
        let bounds = hull.bounds();
        let found = self.survey(&bounds);
        let can_meet = self.can_meet(hull.id);
        let mut held_back = Vec3::ZERO;
        let mut soonest = hull.dt;
        for (_, collider, piece) in self.within(found, bounds).filter(|(_, collider, _)| can_meet(collider)) {
            let Some(solid) = &piece.solid else { continue };
            if collider.mobility == Mobility::Fixed {
                note_fixed(collider);
                continue;
            }
            let velocity = hull.velocity - collider.velocity_at(piece.bounds.center());
            let options = ShapeCastOptions::with_max_time_of_impact(soonest);
            let hit = cast_shapes(&hull.pose, velocity, &**hull.shape, &piece.pose, Vec3::ZERO, &**solid, options);
            let Some(hit) = hit.ok().flatten().filter(|hit| hit.time_of_impact > 0.0) else { continue };
            let closing = velocity.dot(hull.pose.rotation * hit.normal1);
            if closing * (hull.dt - hit.time_of_impact) > HARMLESS_DEPTH {
                soonest = hit.time_of_impact;
                held_back = velocity * (1.0 - (soonest + OVERLAP / closing) / hull.dt);
            }
        }
        held_back
    }
}
