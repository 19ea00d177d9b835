//! Makes a magnetic road feel flat.
//!
//! The usual recipe adds v²/R as a force and turns the velocity by the track's pitch. Each of those supplies the whole
//! centripetal pull, and they misread twist, pipes and reverse. Here the wheels work as on a plane, with gravity into
//! the road. The step then *bends* the result round the surface for the host to integrate, and settling *flattens* it
//! again at the new place. Both only turn the velocity, so the magnet does no work at any speed or tick rate.

use glam::{Quat, Vec3};

use super::adhesion::Plane;
use super::air::{FAR_OVER, sprung, tilted_towards, turn_to};
use super::floor::Touch;
use super::laws::spring::fastest_approach;
use super::row::Motion;
use super::spot::Spot;
use super::step::Tick;
use super::{Body, Vehicle, World};
use crate::math::rotation::{arc, exp, log, turn_between};
use crate::track::Track;

/// A vehicle is landing while any wheel hangs further than this, in metres.
pub(crate) const HANGING: f32 = 0.1;
/// A landing is over once it is on its wheels and rises or sinks slower than this, in m/s.
const SETTLED: f32 = 0.15;
/// Under this speed along the ground, in m/s, it may land facing any way.
const LEAST_COURSE: f32 = 3.0;
/// The deceleration that a landing is planned for, in m/s².
pub(crate) const LANDING_DECELERATION: f32 = 300.0;
/// The clearance that a landing is planned to leave, in metres.
pub(crate) const LANDING_CLEARANCE: f32 = 0.03;

/// What a step did to the velocities, for settling to undo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bend {
    normal: Vec3,
    flat: (Vec3, Vec3),
    bent: (Vec3, Vec3),
}

impl Vehicle {
    /// Turns a vehicle that is not yet on its wheels to face the ground, and draws it in.
    pub(super) fn land(&mut self, body: &mut Body, plane: &Plane, dt: f32) {
        let normal = plane.normal;
        let mut wheels = self.settings.wheels.iter().zip(self.corners.contacts());
        let is_down = |height: f32, radius: f32| height < radius + HANGING + self.sensed.unevenness;
        // A wheel that is over the edge is not a reason to pull.
        let is_near = plane.height < (self.chassis.ride_height + self.chassis.radius * 0.25).into()
            && body.up().dot(normal) > 0.9;
        let rising = body.velocity.dot(normal);
        let is_on_wheels =
            is_near && wheels.all(|(wheel, contact)| contact.is_none_or(|on| is_down(on.height, wheel.radius)));
        if is_on_wheels && !(self.adhesion.assisted > 0.0 && self.is_assisted() && rising.abs() > SETTLED) {
            self.adhesion.assisted = 0.0;
            self.adhesion.is_flipping = false;
            return;
        }
        self.adhesion.assisted += dt;
        if !self.is_assisted() {
            return;
        }
        // A flip may leave the nose pointing anywhere, so that is also turned to the way that it is going.
        self.adhesion.is_flipping |= body.up().dot(normal) < FAR_OVER;
        let course = body.velocity.reject_from_normalized(normal);
        body.angular_velocity = if self.adhesion.is_flipping && course.length() > LEAST_COURSE {
            sprung(body.angular_velocity, log(turn_to(body, course.normalize(), normal)), &self.tuned.tilt)
        } else {
            tilted_towards(body, normal, &self.tuned.tilt)
        };
        if !self.leaping {
            let by_wheels = self.mean_error(|_, height| height).filter(|_| is_near);
            let drawn = self
                .tuned
                .draw
                .speed_after(rising, -by_wheels.unwrap_or(plane.height as f32 - self.chassis.ride_height));
            body.velocity += normal * (drawn - rising);
        }
    }

    pub(super) fn is_assisted(&self) -> bool {
        let magnet = &self.settings.magnet;
        self.sensed.plane.is_some() && magnet.assist > 0.0 && self.adhesion.assisted <= magnet.assist_time
    }

    /// Limits the speed towards the ground to one from which the hull's points can still stop short of it.
    pub(super) fn cushion(body: &mut Body, normal: Vec3, touches: impl Iterator<Item = Touch>, tick: &Tick) {
        let braking = LANDING_DECELERATION;
        let margin = LANDING_CLEARANCE;
        let spin = Motion::of(body, &tick.axes).angular * tick.dt;
        let turn = exp(spin);
        // A point moves along an arc, and the floor judges it by its tangent. It must clear both.
        let swing = |Touch { arm, normal, .. }: Touch| (turn * arm - arm).dot(normal).min(spin.cross(arm).dot(normal));
        let next_height = touches.map(|touch| touch.height + swing(touch));
        let Some(gap) = next_height.reduce(f32::min).map(|height| height - margin) else { return };
        // A corner that is swinging down through the margin lifts the whole hull.
        let fastest = fastest_approach(gap, braking, tick.dt).min((gap + 0.5 * margin) / tick.dt);
        body.velocity += normal * (-fastest - body.velocity.dot(normal)).max(0.0);
    }

    /// A collider has no floor of ours under the hull, so its plane stands in for one.
    pub(super) fn cushion_on_collider(&self, body: &mut Body, tick: &Tick) {
        let Some(plane) = self.sensed.plane.filter(|_| self.is_assisted()) else { return };
        let hull = &self.chassis.hull;
        let normal = tick.axes.mul_transpose_vec3(plane.normal);
        let touch = |arm: Vec3| Touch { arm, normal, height: plane.height as f32 + arm.dot(normal) - hull.rounding };
        Self::cushion(body, plane.normal, hull.points().map(touch), tick);
    }

    /// Bends the velocities round whatever magnetic ground has hold: the `road`, or a collider.
    #[inline]
    pub(super) fn bend_round_ground(
        &self,
        body: &mut Body,
        road: Option<(&Spot, &Track)>,
        world: &World,
        dt: f32,
    ) -> Option<Bend> {
        let plane = self.sensed.plane?;
        let unbent = *body;
        let look = |shift: Vec3, normal: Vec3| match road.filter(|_| !plane.is_probed) {
            Some((spot, track)) => Some(Plane::under(&Spot { foot: spot.beside(track, shift), ..*spot })),
            None => self.probe_plane(&unbent, unbent.position + shift, normal, world),
        };
        Some(self.bend(body, &plane, dt, look))
    }

    /// Turns the flat velocities into the chord and the spin that follow the surface for one tick. `look`
    /// gives the ground at a shift from the body, and is told about what its normal will be.
    fn bend(&self, body: &mut Body, plane: &Plane, dt: f32, look: impl Fn(Vec3, Vec3) -> Option<Plane>) -> Bend {
        /// Aim again while the last aim missed by more than this share of the move.
        const NEAR_ENOUGH: f32 = 0.005;
        const MOST_AIMS: usize = 4;

        let normal = plane.normal;
        let flat = (body.velocity, body.angular_velocity);
        let height = plane.height + f64::from(flat.0.dot(normal) * dt);
        let mut turn = self.road_turn * dt;
        for _ in 0..MOST_AIMS {
            let chord = mean_while_turning(flat.0, turn);
            let Some(next) = look(chord * dt, exp(turn) * normal) else { break };
            let next_normal = next.normal;
            let miss = (next.height - height) as f32 / dt;
            body.velocity = chord - next_normal * miss;
            turn = turn_between(normal, next_normal);
            if miss * miss <= NEAR_ENOUGH * NEAR_ENOUGH * flat.0.length_squared() {
                break;
            }
        }
        body.angular_velocity = log(exp(turn) * exp(flat.1 * dt)) / dt;
        Bend { normal, flat, bent: (body.velocity, body.angular_velocity) }
    }
}

impl Bend {
    /// The turn from where the step was to the ground's new `normal`.
    pub fn turn_to(&self, normal: Vec3) -> Quat {
        arc(self.normal, normal)
    }

    /// The velocity that the body would have after that `turn` if nothing had touched it.
    pub fn untouched(&self, turn: Quat) -> Vec3 {
        turn * self.flat.0
    }

    /// Gives the body its flat velocities back, after that `turn`. What the host added stays.
    pub fn flatten(&self, body: &mut Body, turn: Quat) {
        let half_turn = (Quat::IDENTITY + turn).normalize();
        let velocity = self.untouched(turn) + half_turn * (body.velocity - self.bent.0);
        let speed = (self.flat.0 + half_turn.conjugate() * (body.velocity - self.bent.0)).length();
        body.velocity = velocity.normalize_or_zero() * speed;
        body.angular_velocity = turn * self.flat.1 + half_turn * (body.angular_velocity - self.bent.1);
    }
}

/// The mean of a vector while it turns steadily by `turn`: the chord of an arc.
fn mean_while_turning(vector: Vec3, turn: Vec3) -> Vec3 {
    let square = turn.length_squared();
    let sideways = turn.cross(vector);
    // Series for (1 − cos θ)/θ² and (θ − sin θ)/θ³.
    vector + sideways * (0.5 - square / 24.0) + turn.cross(sideways) * (1.0 / 6.0 - square / 120.0)
}
