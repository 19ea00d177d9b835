//! What a vehicle senses and what acts on it, as lines for a debug view.

use glam::Vec3;

use super::contacts::{Contacts, WheelContacts};
use super::forces::wheels::WheelMemory;
use super::laws::tyre::WarmStart;
use super::model::Model;
use super::{Body, ThrusterState};
use crate::STANDARD_GRAVITY;

/// What a [`Stroke`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StrokeKind {
    /// A wheel's or a thruster's search for ground, as far as what it found.
    Probe,
    /// A wheel's or a thruster's search for ground that found none.
    Miss,
    /// The whole force of the ground on a wheel, in g of the whole vehicle.
    Wheel,
    /// The force of a thruster, in g of the whole vehicle.
    Thruster,
    /// The magnet's pull, with what following the ground takes, in g.
    Magnet,
    /// The path of the vehicle's feet in a tick, which catches any rail within reach.
    Sweep,
}

/// A line in a vehicle's frame, from its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// What the line shows.
    pub kind: StrokeKind,
    /// Where the line starts, in metres.
    pub from: Vec3,
    /// The vector from the line's start to its end: in metres, or in g for a force.
    pub vector: Vec3,
}

/// Draws each wheel's search for ground, and the force on it. `heading` gives the way that a wheel points.
pub(super) fn wheels(
    model: &Model,
    contacts: &WheelContacts,
    memory: &WheelMemory,
    heading: impl Fn(usize) -> Vec3,
    draw: &mut impl FnMut(Stroke),
) {
    for (index, contact) in contacts.iter().enumerate() {
        let wheel = &model.settings.wheels[index];
        let mount = &model.chassis.wheels[index];
        let Some(contact) = contact else {
            draw(Stroke {
                kind: StrokeKind::Miss,
                from: mount.anchor,
                vector: -mount.up * (wheel.radius + wheel.droop),
            });
            continue;
        };
        let side = heading(index).cross(contact.normal).normalize_or(mount.right);
        let WarmStart { load, traction } = memory.warm_start(index);
        let traction = side * traction.side + contact.normal.cross(side) * traction.along;
        let force = (contact.normal * load + traction) / STANDARD_GRAVITY;
        let down = -contact.normal * contact.height;
        draw(Stroke { kind: StrokeKind::Probe, from: mount.anchor, vector: down });
        draw(Stroke { kind: StrokeKind::Wheel, from: mount.anchor + down, vector: force });
    }
}

/// Draws each thruster's search for ground, and its force. `up` is the craft's up, in the vehicle's frame.
pub(super) fn thrusters(
    model: &Model,
    thrusters: impl Iterator<Item = ThrusterState>,
    up: Vec3,
    draw: &mut impl FnMut(Stroke),
) {
    for thruster in thrusters {
        let (kind, depth) = match thruster.ground {
            Some((height, _)) => (StrokeKind::Probe, height),
            None => (StrokeKind::Miss, model.chassis.thrusters.ride_height + model.settings.hover.reach),
        };
        let force = up * (thruster.force / (model.settings.mass * STANDARD_GRAVITY));
        draw(Stroke { kind, from: thruster.position, vector: -up * depth });
        draw(Stroke { kind: StrokeKind::Thruster, from: thruster.position, vector: force });
    }
}

/// Draws the pull of a magnet that has hold of the vehicle.
pub(super) fn magnet(model: &Model, contacts: &Contacts, body: &Body, draw: &mut impl FnMut(Stroke)) {
    if let Some(plane) = contacts.magnet {
        let pull = contacts.centripetal_acceleration(body.velocity, plane.normal) - model.settings.magnet.gravity;
        let vector = body.rotation.conjugate() * plane.normal * (pull / STANDARD_GRAVITY);
        draw(Stroke { kind: StrokeKind::Magnet, from: Vec3::ZERO, vector });
    }
}

/// Draws the path of the feet of a vehicle that can grind.
pub(super) fn rail_sweep(model: &Model, body: &Body, draw: &mut impl FnMut(Stroke)) {
    let settings = &model.settings;
    if settings.grinder {
        let vector = body.rotation.conjugate() * body.velocity * model.tuning.dt;
        draw(Stroke { kind: StrokeKind::Sweep, from: settings.feet - settings.centre_of_mass, vector });
    }
}
