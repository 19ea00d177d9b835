//! The stages that help the player, by means that no real vehicle has.

pub(super) mod air;
pub(super) mod attack;
pub(super) mod balance;
pub(super) mod cushion;
pub(super) mod grinding;
pub(super) mod held_drift;
pub(super) mod jump;
pub(super) mod knock;
pub(super) mod lean;
pub(super) mod magnet_landing;
pub(super) mod righting;
pub(super) mod stability;

use glam::Vec3;

use super::Body;
use super::tick::Tick;

/// Which way is up for a vehicle on wheels: the normal of the ground that it is on or over, or else against gravity.
pub(super) fn ground_normal(tick: &Tick, body: &Body) -> Vec3 {
    let contacts = tick.contacts;
    if let Some(plane) = contacts.magnet {
        return plane.normal;
    }
    if let Some(point) = contacts.track_point.filter(|point| point.is_above) {
        return point.normal();
    }
    (tick.axes * contacts.wheels.summed_normal())
        .try_normalize()
        .unwrap_or((-tick.world.gravity).normalize_or(body.up()))
}
