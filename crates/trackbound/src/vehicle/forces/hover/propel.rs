//! The forces along the ground on a hovering vehicle: the engine, the brakes, sideways grip, and keeping its place.

use glam::Vec3;

use super::{HoverMemory, flight};
use crate::math::Planar;
use crate::vehicle::Body;
use crate::vehicle::forces::parking::ParkingAnchor;
use crate::vehicle::kernel::barrier::BarrierScrape;
use crate::vehicle::kernel::drive::Drive;
use crate::vehicle::kernel::helm::{self, Glide};
use crate::vehicle::tick::Tick;

/// Applies the drag of both air brakes.
#[inline]
pub(in crate::vehicle) fn apply_air_brakes(tick: &Tick, body: &mut Body) {
    let lost = tick.dynamics.lost_to_air_brakes(&tick.controls.axes(), body.velocity.length(), tick.dt);
    body.velocity -= body.velocity * lost;
}

/// The way along the ground that the engine pushes, as a unit vector.
#[inline]
pub(in crate::vehicle) fn nose(tick: &Tick, barrier: &BarrierScrape<f32>, up: Vec3) -> Vec3 {
    let aligned = barrier.aligned(Planar { side: 0.0, along: 1.0 });
    (tick.axes * Vec3::from(aligned.vector())).reject_from_normalized(up).normalize_or_zero()
}

/// Applies the engine along the `nose`. Near the ground it then applies the brakes and the grip, or parks the craft.
/// In the air it lets the player aim the flight.
#[inline]
pub(in crate::vehicle) fn propel(
    tick: &Tick,
    memory: &HoverMemory,
    nose: Vec3,
    drive: &Drive<f32>,
    parking: &mut Option<ParkingAnchor>,
    body: &mut Body,
) {
    if !tick.contacts.on_ground {
        *parking = None;
        body.velocity += body.forward() * drive.impulse;
        flight::aim(tick, body);
        return;
    }
    let controls = &tick.controls.axes();
    let right = nose.cross(memory.up());
    let planar = |vector: Vec3| Planar { side: vector.dot(right), along: vector.dot(nose) };
    let start = planar(tick.start_velocity - tick.ground_velocity());
    let is_idle = helm::is_idle(controls, drive, start.length());
    parking.take_if(|_| !is_idle);
    let lowest = tick.contacts.thrusters.lowest(&tick.chassis.thrusters);
    let glide = Glide {
        start,
        velocity: planar(body.velocity - tick.ground_velocity()),
        strayed: if is_idle { planar(keep_place(tick, nose, parking, body)) } else { Planar::default() },
        turn_rate: memory.turn_rate,
        grip: tick.scales.grip * lowest.map_or(1.0, |lowest| lowest.ground.grip),
        drive: *drive,
    };
    let change = tick.dynamics.propel(controls, &glide, is_idle, tick.dt);
    let impulse = right * change.side + nose * change.along;
    body.velocity += impulse;
    body.angular_velocity += tick.axes * Vec3::from(tick.dynamics.sway(tick.to_local(impulse).into()));
}

/// Anchors a craft where it has stopped, unless it is anchored already. It returns how far the craft has strayed.
fn keep_place(tick: &Tick, nose: Vec3, parking: &mut Option<ParkingAnchor>, body: &Body) -> Vec3 {
    let carrier = tick.contacts.carrier;
    let position = body.position.as_dvec3();
    let anchor = parking.filter(|anchor| anchor.is_on(carrier));
    let anchor = anchor.unwrap_or_else(|| ParkingAnchor::new(carrier, position, nose));
    let belt_travel = if carrier.is_none() { tick.ground_velocity() * tick.dt } else { Vec3::ZERO };
    *parking = Some(anchor.moved(belt_travel));
    anchor.error(carrier, position)
}
