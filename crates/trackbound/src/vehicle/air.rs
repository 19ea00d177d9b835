//! A vehicle that is off its wheels: jumping, turning in the air, landing, and getting back up.

use glam::{Mat3, Quat, Vec3, vec3};

use super::laws::spring::Gains;
use super::step::Tick;
use super::{Body, Controls, Event, Vehicle, World};
use crate::math::rotation::{arc, log};

/// The speed that the landing assist slows a fall to, in m/s.
const SOFT_LANDING: f32 = 1.5;
/// Righting turns it by at most this many radians in each period of its spring.
const RIGHTING_RATE: f32 = 2.0;
/// From further over than this cosine, a vehicle rolls upright where it can, so that its nose keeps its way.
pub(super) const FAR_OVER: f32 = 0.3;
/// Righting is done once the vehicle is within this cosine of upright.
const RIGHTED: f32 = 0.995;

/// The angular velocity once a spring has turned the body's up towards `up` for a tick. The yaw is left alone.
pub(super) fn tilted_towards(body: &Body, up: Vec3, spring: &Gains<f32>) -> Vec3 {
    let ahead = body.forward().reject_from_normalized(up);
    let turn = match ahead.try_normalize().filter(|_| body.up().dot(up) < FAR_OVER && ahead.length() > 0.5) {
        Some(ahead) => turn_to(body, ahead, up),
        None => arc(body.up(), up),
    };
    let yaw = body.angular_velocity.project_onto_normalized(up);
    let tilt = log(turn).reject_from_normalized(up);
    yaw + sprung(body.angular_velocity - yaw, tilt, spring)
}

/// The rotation that points the body's nose `ahead` and its roof `up`, which are square to each other.
pub(super) fn turn_to(body: &Body, ahead: Vec3, up: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(ahead.cross(up), up, -ahead)) * body.rotation.conjugate()
}

/// A `spin` after one tick of a spring that wants to `turn` the body.
pub(super) fn sprung(spin: Vec3, turn: Vec3, spring: &Gains<f32>) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|i| spring.speed_after(spin[i], turn[i])))
}

impl Vehicle {
    /// The normal of the ground that it is on or over, or else against gravity.
    fn ground_up(&self, body: &Body, world: &World, tick: &Tick) -> Vec3 {
        if self.hovering {
            return self.craft.up();
        }
        let of_road = self.sensed.spot.filter(|spot| spot.above).map(|spot| spot.normal());
        let of_road = self.sensed.plane.map(|plane| plane.normal).or(of_road);
        let of_wheels: Vec3 = self.corners.contacts().flatten().map(|on| on.normal).sum();
        of_road.or((tick.axes * of_wheels).try_normalize()).unwrap_or((-world.gravity).normalize_or(body.up()))
    }

    /// Leaves the ground at the speed that reaches the jump's height.
    pub(super) fn jump(&mut self, body: &mut Body, world: &World, tick: &Tick) {
        if self.sensed.on_ground && self.settings.jump_height > 0.0 {
            let up = self.ground_up(body, world, tick);
            let rising = (body.velocity - tick.axes * self.sensed.ground_velocity).dot(up);
            body.velocity += up * ((2.0 * tick.weight * self.settings.jump_height).sqrt() - rising).max(0.0);
            self.leaping = true;
            self.events.push(Event::Jumped {});
        }
    }

    /// The player's pitch, yaw and roll, or else levelling.
    pub(super) fn tumble(&self, body: &mut Body, controls: &Controls, world: &World, tick: &Tick) {
        let air = &self.settings.air;
        let asked =
            vec3(controls.pitch * air.pitch_rate, -controls.steer * air.yaw_rate, -controls.roll * air.roll_rate);
        if asked.x == 0.0 && asked.z == 0.0 && air.levelling > 0.0 {
            body.angular_velocity = tilted_towards(body, self.ground_up(body, world, tick), &self.tuned.levelling);
        }
        let spin = tick.axes.mul_transpose_vec3(body.angular_velocity);
        let change = Vec3::select(asked.cmpeq(Vec3::ZERO), Vec3::ZERO, asked - spin);
        body.angular_velocity += tick.axes * change * self.tuned.air_response;
    }

    /// Within range of the ground, slows a fall evenly so that it ends softly. It never lifts.
    pub(super) fn soften(&self, body: &mut Body, tick: &Tick) {
        let wheels = self.settings.wheels.iter().zip(self.corners.contacts());
        let gaps = wheels.filter_map(|(wheel, contact)| contact.map(|on| (on.height - wheel.radius, on)));
        let Some((gap, contact)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let normal = tick.axes * contact.normal;
        let falling = (tick.axes * contact.velocity - body.velocity).dot(normal);
        if gap < self.settings.air.assist_range && falling > SOFT_LANDING {
            // The speed at the end of the tick, on the way to the soft one at no gap.
            let braking = (falling * falling - SOFT_LANDING * SOFT_LANDING) / (2.0 * gap.max(1e-3));
            body.velocity += normal * (braking * tick.dt).min(falling - SOFT_LANDING);
        }
    }

    /// Turns it back onto its wheels, once it has lain on the ground for long enough.
    pub(super) fn right_itself(&mut self, body: &mut Body, world: &World, tick: &Tick) {
        let righting = &self.settings.righting;
        let up = self.ground_up(body, world, tick);
        let is_under_way = self.lying > righting.delay;
        let is_tilted = body.up().dot(up) < if is_under_way { RIGHTED } else { self.tuned.righting_tilt };
        let is_down = is_under_way || self.lying > 0.0 || self.sensed.on_ground || self.hull_quiet.is_recent();
        self.lying = if is_tilted && is_down && righting.frequency > 0.0 { self.lying + tick.dt } else { 0.0 };
        if self.lying > righting.delay {
            // From its roof it hops, to turn in the air. Levered over on its edge, it would be flung aside.
            if !is_under_way && body.up().dot(up) < 0.0 {
                let hop = (tick.weight * self.chassis.hull.size().x).sqrt();
                body.velocity += up * (hop - body.velocity.dot(up)).clamp(0.0, hop);
            }
            let fastest = (RIGHTING_RATE * righting.frequency).max(body.angular_velocity.length());
            body.angular_velocity = tilted_towards(body, up, &self.tuned.righting).clamp_length_max(fastest);
        }
    }
}
