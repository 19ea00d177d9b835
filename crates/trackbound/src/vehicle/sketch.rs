//! What a vehicle senses and what acts on it, as lines for a debug view.

use glam::Vec3;

use super::{Body, Vehicle};
use crate::STANDARD_GRAVITY;

/// What a [`Stroke`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StrokeKind {
    /// A wheel's or a thruster's search for ground, as far as what it found.
    Probe,
    /// One that found none.
    Miss,
    /// The whole force of the ground on a wheel, in g of the whole vehicle.
    Wheel,
    /// A thruster's, likewise.
    Thruster,
    /// The magnet's pull, with what following the ground takes, in g.
    Magnet,
    /// The path of its feet in a tick, which catches any rail within its reach.
    Sweep,
}

/// A line in a vehicle's frame, from its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// What it shows.
    pub kind: StrokeKind,
    /// Where it starts, in metres.
    pub from: Vec3,
    /// From there to its end: in metres, or in g for a force.
    pub vector: Vec3,
}

impl Vehicle {
    /// Gives `draw` each line that explains its last tick, which left it with this `body`.
    pub fn sketch(&self, body: &Body, mut draw: impl FnMut(Stroke)) {
        let mut draw = |kind, from, vector| draw(Stroke { kind, from, vector });
        let settings = &self.settings;
        let inwards = body.rotation.conjugate();
        for (index, contact) in self.corners.contacts().enumerate().filter(|_| !self.hovering && !self.flying) {
            let wheel = &settings.wheels[index];
            let mount = &self.chassis.mounts[index];
            let Some(contact) = contact else {
                draw(StrokeKind::Miss, mount.anchor, -mount.up * (wheel.radius + wheel.droop));
                continue;
            };
            let side = self.heading(index).cross(contact.normal).normalize_or(mount.right);
            let (load, traction) = self.corners.warm_start(index);
            let traction = side * traction.side + contact.normal.cross(side) * traction.along;
            let down = -contact.normal * contact.height;
            draw(StrokeKind::Probe, mount.anchor, down);
            draw(StrokeKind::Wheel, mount.anchor + down, (contact.normal * load + traction) / STANDARD_GRAVITY);
        }
        for thruster in self.thrusters().filter(|_| self.hovering) {
            let up = inwards * self.craft.up();
            let missed = (StrokeKind::Miss, self.ride_height() + settings.hover.reach);
            let (kind, depth) = thruster.ground.map_or(missed, |(height, _)| (StrokeKind::Probe, height));
            draw(kind, thruster.position, -up * depth);
            draw(StrokeKind::Thruster, thruster.position, up * (thruster.force / (settings.mass * STANDARD_GRAVITY)));
        }
        if let Some(plane) = self.sensed.plane {
            let pull = self.road_turn.cross(body.velocity).dot(plane.normal) - settings.magnet.gravity;
            draw(StrokeKind::Magnet, Vec3::ZERO, inwards * plane.normal * (pull / STANDARD_GRAVITY));
        }
        if settings.grinder {
            draw(StrokeKind::Sweep, settings.feet - settings.centre_of_mass, inwards * body.velocity * self.tuned.dt);
        }
    }
}
