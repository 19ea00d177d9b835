//! A vehicle on a rail: the grinder says where its feet go, and the body follows.

use glam::{Mat3, Quat, Vec3};

use crate::grind::{Grind, Grinder, Rider};
use crate::math::decayed_share;
use crate::math::rotation::{exp, log};
use crate::track::Network;
use crate::vehicle::event::Events;
use crate::vehicle::model::Model;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Controls, Event, World};

/// The body turns to the rail in about this share of the time that it takes to settle onto it.
const TURNING_SHARE: f32 = 0.4;
/// The body grinds tail first once its nose is further than this cosine from the way that it goes.
const REVERSED_COSINE: f32 = -0.1;
/// A blow across the rail of more than this many m/s knocks a vehicle off.
const KNOCK_OFF_SPEED: f32 = 3.0;
/// Being moved by more than this many metres knocks a vehicle off its rail.
const KNOCK_OFF_DISTANCE: f32 = 0.05;
/// The host has stopped a grinding vehicle if that ends a tick more than this many metres short.
const BLOCKED_DISTANCE: f32 = 0.01;
/// A grinding vehicle may also end a tick short by this share of the tick's travel.
const BLOCKED_SHARE: f32 = 0.05;
/// The host has pushed a grinding vehicle if it has changed its speed along the rail by more than this many m/s.
const PUSHED_SPEED: f32 = 0.1;

/// The move along a rail that a step has asked of the host.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct RailMove {
    /// The body as it is to be after the move.
    target: Body,
    /// The velocity that the host was given to get there, in m/s.
    host_velocity: Vec3,
    /// The way that the vehicle goes along the rail.
    tangent: Vec3,
}

impl Controls {
    /// Gives a `rider` these controls. The throttle pushes the way that the rider faces, so it brakes one that rides
    /// backwards. The strafe hops.
    pub fn guide(&self, mut rider: Rider) -> Rider {
        let onwards = if rider.velocity.dot(rider.facing) < -1e-3 { -self.throttle } else { self.throttle };
        rider.push = (onwards - self.brake).into();
        rider.steer = self.steer.into();
        rider.grind = self.grind;
        rider.jump = self.jump;
        rider.hop = self.strafe.round() as i8;
        rider
    }
}

/// Takes what the game has done to the body since the `last` move: a push along the rail, or a knock off it.
pub(in crate::vehicle) fn follow_game(
    last: Option<&RailMove>,
    can_grind: bool,
    body: &Body,
    tracks: &Network,
    grinder: &mut Grinder,
) {
    let Some(&RailMove { target, tangent, .. }) = last.filter(|_| grinder.is_grinding()) else { return };
    let is_knocked = body.velocity.reject_from_normalized(tangent).length() > KNOCK_OFF_SPEED;
    let is_moved = body.position.distance(target.position) > KNOCK_OFF_DISTANCE;
    if is_knocked || is_moved || !can_grind {
        grinder.release(tracks);
    } else if body.velocity != target.velocity {
        grinder.set_speed(body.velocity.dot(tangent).into());
    }
}

/// Steps the grinder. If that is on a rail, it gives the body the velocities that follow it, and returns the move.
#[inline(never)]
pub(in crate::vehicle) fn ride_rail(
    model: &Model,
    controls: &Controls,
    can_grind: bool,
    world: &World,
    grinder: &mut Grinder,
    body: &mut Body,
    events: &mut Events,
) -> Option<RailMove> {
    let dt = model.tuning.dt;
    let feet = model.settings.feet - model.settings.centre_of_mass;
    let rider = Rider::new(body.position.as_dvec3() + (body.rotation * feet).as_dvec3(), body.velocity.as_dvec3());
    let mut rider = controls.guide(rider.with_facing(body.forward().as_dvec3()));
    rider.gravity = world.gravity.as_dvec3();
    let grind = grinder.step_if(&rider, world.tracks, dt.into(), |_| can_grind);
    for &event in grinder.events() {
        events.push(Event::Grind(event));
    }
    let grind = grind?;

    let rotation = rotation_on_rail(model, body, &grind);
    let position = (grind.position - (rotation * feet).as_dvec3()).as_vec3();
    let target = Body { position, rotation, velocity: grind.velocity.as_vec3(), angular_velocity: Vec3::ZERO };
    *body = body.bound_for(position, rotation, dt);
    Some(RailMove { target, host_velocity: body.velocity, tangent: grind.tangent.as_vec3() })
}

/// The body's rotation after this tick. It keeps whichever end leads, and turns with the rail's bend as well as towards
/// the rail.
fn rotation_on_rail(model: &Model, body: &Body, grind: &Grind) -> Quat {
    let dt = model.tuning.dt;
    let tangent = grind.tangent.as_vec3();
    let up = grind.up.as_vec3();
    let carried = exp(grind.velocity.cross(grind.curvature).as_vec3() * dt) * body.rotation;
    let nose = if (carried * Vec3::NEG_Z).dot(tangent) < REVERSED_COSINE { -tangent } else { tangent };
    let wanted = Quat::from_mat3(&Mat3::from_cols(nose.cross(up), up, -nose));
    let share = decayed_share(dt / (TURNING_SHARE * model.settings.grind.settle_time as f32).max(1e-6));
    (exp(log(wanted * carried.conjugate()) * share) * carried).normalize()
}

/// Puts the body where the step meant it to be, unless the host has stopped or pushed it on the way.
#[inline(never)]
pub(in crate::vehicle) fn finish_move(
    dt: f32,
    tracks: &Network,
    rail: &mut RailMove,
    grinder: &mut Grinder,
    body: &mut Body,
) {
    let shortfall = (rail.target.position - body.position).dot(rail.tangent);
    let push = (body.velocity - rail.host_velocity).dot(rail.tangent);
    let rounding = 8.0 * f32::EPSILON * body.position.abs().max_element();
    let tolerance = BLOCKED_DISTANCE + BLOCKED_SHARE * rail.host_velocity.length() * dt + rounding;
    if let Some(speed) = grinder.speed().filter(|_| shortfall > tolerance || push.abs() > PUSHED_SPEED) {
        let shortfall = shortfall.clamp(0.0, rail.host_velocity.length() * dt);
        let speed = speed as f32 + push;
        grinder.block(tracks, shortfall.into(), 0.0);
        grinder.set_speed(speed.into());
        rail.target.position -= rail.tangent * shortfall;
        rail.target.velocity = rail.tangent * speed;
        rail.tangent *= if speed < 0.0 { -1.0 } else { 1.0 };
    }
    *body = rail.target;
}

/// Whether the vehicle may be about to catch a rail. The rail's own mesh must then not stop the hull before the feet get
/// there.
pub(in crate::vehicle) fn is_near_rail(tick: &Tick, body: &Body) -> bool {
    let reach = tick.chassis.radius + 2.0 * tick.dt * body.velocity.length();
    tick.settings.grinder
        && (tick.settings.grind.automatic || tick.controls.grind)
        && tick.world.tracks.rails().is_near(body.position.as_dvec3(), reach.into())
}
