//! Makes a magnetic road feel flat.
//!
//! The usual recipe adds v²/R as a force and turns the velocity by the track's pitch. Each of those supplies the whole
//! centripetal pull, and they misread twist, pipes and reverse. Here the wheels work as on a plane, with gravity into
//! the road. The step then *bends* the result round the surface for the host to integrate, and settling *flattens* it
//! again at the new place. Both only turn the velocity, so the magnet does no work at any speed or tick rate.

use glam::{Quat, Vec3};

use super::air::tilted_towards;
use super::floor::Touches;
use super::row::Motion;
use super::spot::Spot;
use super::step::Tick;
use super::{Body, Spring, Vehicle};
use crate::math::rotation::{arc, exp, log};
use crate::track::Track;

/// The springs that turn a landing vehicle to face the road, and draw it in.
pub(super) const TILT: Spring = Spring::new(4.0, 1.0);
pub(super) const DRAW: Spring = Spring::new(2.0, 1.0);
/// A vehicle is landing while any wheel hangs further than this, in metres.
const HANGING: f32 = 0.1;
/// The deceleration that a landing is planned for, in m/s², and the clearance that it leaves, in metres.
pub(super) const CUSHION: (f32, f32) = (300.0, 0.03);

/// What a step did to the velocities, for settling to undo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bend {
    normal: Vec3,
    flat: (Vec3, Vec3),
    bent: (Vec3, Vec3),
}

impl Vehicle {
    /// Turns a vehicle that is not yet on its wheels to face the road, and draws it in.
    pub(super) fn land(&self, body: &mut Body, spot: &Spot) {
        let mut wheels = self.settings.wheels.iter().zip(&self.corners);
        let is_down = |height: f32, radius: f32| height < radius + HANGING + self.sensed.unevenness;
        // A wheel that is over the edge is not a reason to pull.
        let tilted = body.up().dot(spot.normal()) < 0.9;
        if !tilted && wheels.all(|(wheel, corner)| corner.contact.is_none_or(|on| is_down(on.height, wheel.radius))) {
            return;
        }
        let normal = spot.normal();
        body.angular_velocity = tilted_towards(body, normal, &self.tuned.tilt);
        if self.leaping {
            return;
        }
        let rising = body.velocity.dot(normal);
        let drawn = self.tuned.draw.speed_after(rising, self.chassis.ride_height - spot.height());
        body.velocity += normal * (drawn - rising);
    }

    /// Limits the speed towards the road to one from which the hull can still stop short of it.
    pub(super) fn cushion(body: &mut Body, spot: &Spot, touches: &Touches, tick: &Tick) {
        let (braking, margin) = CUSHION;
        let spin = Motion::of(body, &tick.axes).angular;
        let next_height = touches.iter().map(|touch| touch.height + spin.cross(touch.arm).dot(touch.normal) * tick.dt);
        let Some(gap) = next_height.reduce(f32::min).map(|height| (height - margin).max(0.0)) else { return };
        let per_tick = braking * tick.dt;
        let fastest = (per_tick * per_tick + 2.0 * braking * gap).sqrt() - per_tick;
        body.velocity += spot.normal() * (-fastest - body.velocity.dot(spot.normal())).max(0.0);
    }

    /// Turns the flat velocities into the chord and the spin that follow the surface for one tick.
    pub(super) fn bend(&self, body: &mut Body, spot: &Spot, track: &Track, dt: f32) -> Bend {
        /// Aim again while the last aim missed by more than this share of the move.
        const NEAR_ENOUGH: f32 = 0.005;
        const MOST_AIMS: usize = 4;

        let (normal, flat) = (spot.normal(), (body.velocity, body.angular_velocity));
        let height = spot.foot.place.height + f64::from(flat.0.dot(normal) * dt);
        let mut turn = self.road_turn * dt;
        for _ in 0..MOST_AIMS {
            let chord = mean_while_turning(flat.0, turn);
            let foot = spot.beside(track, chord * dt);
            let (next_normal, miss) = (foot.normal.as_vec3(), (foot.place.height - height) as f32 / dt);
            body.velocity = chord - next_normal * miss;
            turn = log(arc(normal, next_normal));
            if miss * miss <= NEAR_ENOUGH * NEAR_ENOUGH * flat.0.length_squared() {
                break;
            }
        }
        body.angular_velocity = log(exp(turn) * exp(flat.1 * dt)) / dt;
        Bend { normal, flat, bent: (body.velocity, body.angular_velocity) }
    }
}

impl Bend {
    /// Gives the body its flat velocities back, turned to the `normal` where it now is. What the host added stays.
    pub fn flatten(&self, body: &mut Body, normal: Vec3) {
        let turn = arc(self.normal, normal);
        let half_turn = (Quat::IDENTITY + turn).normalize();
        let velocity = turn * self.flat.0 + half_turn * (body.velocity - self.bent.0);
        let speed = (self.flat.0 + half_turn.conjugate() * (body.velocity - self.bent.0)).length();
        body.velocity = velocity.normalize_or_zero() * speed;
        body.angular_velocity = turn * self.flat.1 + half_turn * (body.angular_velocity - self.bent.1);
    }
}

/// The mean of a vector while it turns steadily by `turn`: the chord of an arc.
fn mean_while_turning(vector: Vec3, turn: Vec3) -> Vec3 {
    let (square, sideways) = (turn.length_squared(), turn.cross(vector));
    // Series for (1 − cos θ)/θ² and (θ − sin θ)/θ³.
    vector + sideways * (0.5 - square / 24.0) + turn.cross(sideways) * (1.0 / 6.0 - square / 120.0)
}
