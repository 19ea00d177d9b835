//! The forces along the ground on a hovering vehicle: thrust, brakes, sideways grip, and keeping its place.

use glam::Vec3;

use crate::math::decayed_share;
use crate::math::rotation::exp;
use crate::vehicle::chassis::AIR;
use crate::vehicle::laws::engine;
use crate::vehicle::laws::steering::side_grip;
use crate::vehicle::parking::ParkingAnchor;
use crate::vehicle::step::Tick;
use crate::vehicle::{Body, Controls, Vehicle};

/// With no input, it keeps its place once it is slower than this, in m/s.
pub(crate) const AT_REST: f32 = 0.3;
/// Even on ice, a strafe gets up to speed at this rate, per second.
const STRAFE_RATE: f32 = 2.0;

impl Vehicle {
    pub(super) fn propel(&mut self, body: &mut Body, controls: &Controls, tick: &Tick) {
        let up = self.craft.up();
        let dt = tick.dt;
        let mass = self.settings.mass;
        let area = self.settings.helm.air_brake_area * (controls.left_brake + controls.right_brake);
        body.velocity *= engine::kept_by_drag(body.velocity.length(), 0.5 * AIR * area / mass, dt);

        let nose = (tick.axes * self.scrape.aligned(Vec3::NEG_Z)).reject_from_normalized(up).normalize_or_zero();
        // The forces belong to the middle of the tick, by when the nose has turned.
        let half_turn = exp(up * (0.5 * dt * self.craft.memory.turning));
        let ahead = half_turn * nose;
        let before = body.velocity;
        let speed = self.over_ground(tick.velocity, tick).dot(nose);
        let (throttle, brake) = engine::pedals(controls.throttle, controls.brake, speed);
        let drive = self.drive(throttle, controls.shift, speed, dt);
        if !self.sensed.on_ground {
            self.hold = None;
            body.velocity += body.forward() * drive;
            return;
        }
        body.velocity += ahead * drive;
        let braking =
            (self.settings.brakes.force * brake + self.settings.engine.braking * (1.0 - throttle.abs())) / mass;
        let is_idle = throttle == 0.0 && controls.strafe == 0.0 && controls.boost == 0.0;
        let velocity = self.over_ground(body.velocity, tick);
        if is_idle && self.over_ground(tick.velocity, tick).length() < AT_REST {
            let carrier = self.sensed.carrier;
            let hold = self.hold.filter(|hold| hold.is_on(carrier));
            let hold = hold.unwrap_or_else(|| ParkingAnchor::new(carrier, body.position.as_dvec3(), nose));
            let belt = if carrier.is_none() { tick.axes * self.sensed.ground_velocity * dt } else { Vec3::ZERO };
            let strayed = hold.strayed(carrier, body.position.as_dvec3()).reject_from_normalized(up);
            // It comes back no faster than counts as rest, and gives up what it cannot hold.
            let back = (strayed * tick.relax).clamp_length_max(0.5 * AT_REST);
            self.hold = Some(hold.moved(belt));
            body.velocity -= (velocity + back).clamp_length_max((self.settings.helm.hold + braking) * dt);
        } else {
            self.hold = None;
            body.velocity += ahead.cross(up) * self.grip(controls, [nose, half_turn * ahead], velocity, tick);
            let velocity = self.over_ground(body.velocity, tick);
            body.velocity -= velocity.clamp_length_max(braking * dt);
        }
        // These forces act level with the thrusters, so a high mass sways.
        let twist = (Vec3::Y * self.craft.balance.y).cross(tick.axes.mul_transpose_vec3(body.velocity - before));
        body.angular_velocity += tick.axes * (twist * self.chassis.inv_inertia);
    }

    /// The sideways impulse, by the exact solution for a slide that decays while the nose turns between two `noses`.
    fn grip(&self, controls: &Controls, noses: [Vec3; 2], velocity: Vec3, tick: &Tick) -> f32 {
        let helm = &self.settings.helm;
        let up = self.craft.up();
        let of_ground = self.craft.nearest().map_or(1.0, |(.., ground)| ground.grip);
        let rate = helm.grip * self.scales.grip * of_ground * (1.0 - controls.handbrake);
        let decay = (rate.max(STRAFE_RATE * controls.strafe.abs()) * tick.dt).max(1e-9);
        let start = self.over_ground(tick.velocity, tick).dot(noses[0].cross(up));
        let gained = velocity.dot(noses[1].cross(up)) - start;
        side_grip(controls.strafe * helm.strafe_speed, (start, gained), (decay, decayed_share(decay)))
    }
}
