//! What a host must find out about the shapes near a vehicle.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, Ray, ShapeCastOptions, ShapeCastStatus,
    cast_shapes,
};
use parry3d::shape::{Ball, SharedShape};
use trackbound::glam::Vec3;
use trackbound::host::{Probe, Support};

/// A hull is let this many metres into what it runs into, so that the engine finds a contact.
const OVERLAP: f32 = 0.01;
/// A hull that would end a step no further than this into a body is not held back, in metres.
const HARMLESS_DEPTH: f32 = 0.04;
/// The engine may make a contact with a shape that is this many metres from a hull's path.
const CONTACT_RANGE: f32 = 0.5;

/// Where a probe meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meeting {
    /// How far the probe has gone, in metres.
    pub travel: f32,
    /// The shape's outward normal there. It is zero if the probe began inside the shape.
    pub normal: Vec3,
    /// The index of the triangle that is met, if the shape is a mesh.
    pub triangle: u32,
}

/// The upright box round all that a `probe` could meet.
pub fn probe_bounds(probe: &Probe) -> Aabb {
    let end = probe.origin + probe.direction * probe.reach;
    Aabb::new(probe.origin.min(end), probe.origin.max(end)).loosened(probe.radius)
}

/// Where a `probe` meets a `shape` that is at a `pose`, within a `reach` in metres.
pub fn cast(probe: &Probe, reach: f32, shape: &SharedShape, pose: &Pose) -> Option<Meeting> {
    if probe.radius == 0.0 {
        let found = shape.cast_ray_and_get_normal(pose, &Ray::new(probe.origin, probe.direction), reach, true)?;
        return Some(Meeting { travel: found.time_of_impact, normal: found.normal, triangle: found.subshape });
    }
    let from = Pose::from_translation(probe.origin);
    let options = ShapeCastOptions::with_max_time_of_impact(reach);
    let ball = Ball::new(probe.radius);
    let found = cast_shapes(pose, Vec3::ZERO, &**shape, &from, probe.direction, &ball, options).ok()??;
    let is_inside = found.status == ShapeCastStatus::PenetratingOrWithinTargetDist;
    let normal = if is_inside { Vec3::ZERO } else { pose.rotation * found.normal1 };
    Some(Meeting { travel: found.time_of_impact, normal, triangle: found.subshape1 })
}

/// Each point at which a `shape` rests on an `other`, with the way that it is pushed there.
pub fn resting_points(shape: &SharedShape, pose: &Pose, other: &SharedShape, other_pose: &Pose) -> Vec<(Vec3, Vec3)> {
    let mut manifolds: Vec<ContactManifold<(), ()>> = Vec::new();
    let between = pose.inv_mul(other_pose);
    // Two shapes that Parry cannot collide have no contacts.
    _ = DefaultQueryDispatcher.contact_manifolds(&between, &**shape, &**other, Support::GAP, &mut manifolds, &mut None);
    let mut points = Vec::new();
    for manifold in &manifolds {
        let pose = manifold.subshape_pos1().map_or(*pose, |part| *pose * *part);
        let touching = manifold.points.iter().filter(|contact| contact.dist <= Support::GAP);
        points.extend(
            touching.map(|contact| (pose.transform_point(contact.local_p1), pose.rotation * -manifold.local_n1)),
        );
    }
    points
}

/// Finds what a vehicle's hull will run into in an engine's next step.
///
/// An engine's own sweep seldom suits a vehicle. Some take a fast body's speed away before the two bodies meet, so a crate
/// stops a lorry. Here the hull is only held back for one step, to arrive just touching with all of its speed.
pub struct HullSweep<'a> {
    shape: &'a SharedShape,
    pose: Pose,
    velocity: Vec3,
    /// The length of the step, in seconds.
    dt: f32,
    /// The time of the first hit so far, in seconds.
    soonest: f32,
    held_back: Vec3,
}

impl<'a> HullSweep<'a> {
    /// The sweep of a hull that has a `shape` at a `pose`, and moves at a `velocity` for `dt` seconds.
    pub fn new(shape: &'a SharedShape, pose: Pose, velocity: Vec3, dt: f32) -> Self {
        Self { shape, pose, velocity, dt, soonest: dt, held_back: Vec3::ZERO }
    }

    /// The box round all that the engine may collide the hull with.
    pub fn bounds(&self) -> Aabb {
        let start = self.shape.compute_aabb(&self.pose);
        start.merged(&start.translated(self.velocity * self.dt)).loosened(CONTACT_RANGE)
    }

    /// Sweeps the hull against an `other` shape, which is at a `pose` and has a `velocity`.
    pub fn meet(&mut self, other: &SharedShape, pose: &Pose, velocity: Vec3) {
        let velocity = self.velocity - velocity;
        let options = ShapeCastOptions::with_max_time_of_impact(self.soonest);
        let hit = cast_shapes(&self.pose, velocity, &**self.shape, pose, Vec3::ZERO, &**other, options);
        let Some(hit) = hit.ok().flatten().filter(|hit| hit.time_of_impact > 0.0) else { return };
        let closing = velocity.dot(self.pose.rotation * hit.normal1);
        if closing * (self.dt - hit.time_of_impact) > HARMLESS_DEPTH {
            self.soonest = hit.time_of_impact;
            self.held_back = velocity * (1.0 - (self.soonest + OVERLAP / closing) / self.dt);
        }
    }

    /// The velocity to take from the hull for this step and to give back after it, lest it go deep into what it has met.
    pub fn held_back(&self) -> Vec3 {
        self.held_back
    }
}
