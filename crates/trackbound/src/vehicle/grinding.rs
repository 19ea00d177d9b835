//! A vehicle on a rail: the grinder says where its feet go, and the body follows.

use glam::{Mat3, Quat, Vec3};

use super::{Body, Controls, Event, Vehicle, World};
use crate::grind::{Grind, Rider};
use crate::math::decayed_share;
use crate::math::rotation::{exp, log};

/// The body turns to the rail in about this share of the time that it takes to settle onto it.
const TURNING: f32 = 0.4;
/// A blow across the rail of more than this many m/s knocks a vehicle off.
const KNOCK_OFF_SPEED: f32 = 3.0;
/// Being moved by more than this many metres knocks a vehicle off its rail.
const KNOCK_OFF_DISTANCE: f32 = 0.05;
/// The host has stopped a grinding vehicle if that ends a tick more than this many metres short.
const BLOCKED_DISTANCE: f32 = 0.01;
/// A grinding vehicle may also end a tick short by this share of the tick's travel.
const BLOCKED_SHARE: f32 = 0.05;

/// Where the last step meant to put the body, and the velocity that it gave the host to get there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Aim {
    body: Body,
    sent: Vec3,
    tangent: Vec3,
}

impl Controls {
    /// Gives a `rider` these controls. The throttle is the way that it faces, so it brakes one that rides backwards, and
    /// the strafe hops.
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

impl Vehicle {
    /// Lets the grinder have the tick, if it wants it. It says whether it did.
    #[inline(never)]
    pub(super) fn grind(&mut self, body: &mut Body, controls: &Controls, world: &World, dt: f32) -> bool {
        self.feel_game(body, world);
        let feet = self.settings.feet - self.settings.centre_of_mass;
        let rider = Rider::new(body.position.as_dvec3() + (body.rotation * feet).as_dvec3(), body.velocity.as_dvec3());
        let mut rider = controls.guide(rider.with_facing(body.forward().as_dvec3()));
        rider.gravity = world.gravity.as_dvec3();
        let can_catch = self.settings.grinder && !self.flying;
        let grind = self.grinder.step_if(&rider, world.tracks, dt.into(), |_| can_catch);
        for &event in self.grinder.events().iter() {
            self.events.push(Event::Grind(event));
        }
        self.aim = None;
        let Some(grind) = grind else { return false };

        let rotation = self.turned_to(body, &grind, dt);
        let position = (grind.position - (rotation * feet).as_dvec3()).as_vec3();
        let aimed = Body { position, rotation, velocity: grind.velocity.as_vec3(), angular_velocity: Vec3::ZERO };
        *body = body.bound_for(position, rotation, dt);
        self.aim = Some(Aim { body: aimed, sent: body.velocity, tangent: grind.tangent.as_vec3() });
        if self.adhesion.is_held() {
            self.events.push(Event::Detached {});
        }
        (self.adhesion, self.hold, self.bend, self.owed, self.drifting, self.aloft) = Default::default();
        self.leaping = self.grinder.place().is_none() && controls.jump;
        self.corners.unload();
        self.craft.forget();
        true
    }

    /// Takes what the game has done to the body since the last tick: a push along the rail, or a knock off it.
    fn feel_game(&mut self, body: &Body, world: &World) {
        let Some(Aim { body: left, tangent, .. }) = self.aim.filter(|_| self.grinder.place().is_some()) else { return };
        let is_knocked = body.velocity.reject_from_normalized(tangent).length() > KNOCK_OFF_SPEED;
        if is_knocked
            || body.position.distance(left.position) > KNOCK_OFF_DISTANCE
            || self.flying
            || !self.settings.grinder
        {
            self.grinder.release(world.tracks);
        } else if body.velocity != left.velocity {
            self.grinder.set_speed(body.velocity.dot(tangent).into());
        }
    }

    /// Its rotation after this tick. It keeps whichever end leads, and turns with the rail's bend as well as towards it.
    fn turned_to(&self, body: &Body, grind: &Grind, dt: f32) -> Quat {
        let tangent = grind.tangent.as_vec3();
        let up = grind.up.as_vec3();
        let carried = exp(grind.velocity.cross(grind.curvature).as_vec3() * dt) * body.rotation;
        let nose = if (carried * Vec3::NEG_Z).dot(tangent) < -0.1 { -tangent } else { tangent };
        let wanted = Quat::from_mat3(&Mat3::from_cols(nose.cross(up), up, -nose));
        let share = decayed_share(dt / (TURNING * self.settings.grind.settle_time as f32).max(1e-6));
        (exp(log(wanted * carried.conjugate()) * share) * carried).normalize()
    }

    /// Puts the body where the step meant it to be, unless the host has stopped it on the way.
    #[inline(never)]
    pub(super) fn settle_on_rail(&mut self, body: &mut Body, world: &World, dt: f32) {
        let Some(aim) = &mut self.aim else { return };
        let short = (aim.body.position - body.position).dot(aim.tangent);
        let change = (body.velocity - aim.sent).dot(aim.tangent);
        let tolerance = BLOCKED_DISTANCE
            + BLOCKED_SHARE * aim.sent.length() * dt
            + 8.0 * f32::EPSILON * body.position.abs().max_element();
        if let Some(speed) = self.grinder.speed().filter(|_| short > tolerance || change.abs() > 0.1) {
            let short = short.clamp(0.0, aim.sent.length() * dt);
            let speed = speed as f32 + change;
            self.grinder.block(world.tracks, short.into(), 0.0);
            self.grinder.set_speed(speed.into());
            aim.body.position = aim.body.position - aim.tangent * short;
            aim.body.velocity = aim.tangent * speed;
            aim.tangent *= if speed < 0.0 { -1.0 } else { 1.0 };
        }
        *body = aim.body;
    }

    /// A rail's own mesh must not stop a hull before its feet get there.
    pub(super) fn is_near_rail(&self, body: &Body, controls: &Controls, world: &World, dt: f32) -> bool {
        let reach = self.chassis.radius + 2.0 * dt * body.velocity.length();
        self.settings.grinder
            && (self.settings.grind.automatic || controls.grind)
            && world.tracks.rails().is_near(body.position.as_dvec3(), reach.into())
    }
}
