//! Drifting, and the aid against spinning, for a body in a host. The laws are in [`slide`](super::laws::slide).

use glam::Vec3;

use super::laws::slide::{Hands, SLOWEST};
use super::laws::tyre::Planar;
use super::row::Motion;
use super::step::Tick;
use super::{Body, Controls, Event, Vehicle};

fn planar(velocity: Vec3) -> Planar<f32> {
    Planar { side: velocity.x, along: -velocity.z }
}

fn hands(controls: &Controls) -> Hands<f32> {
    Hands { throttle: controls.throttle, steer: controls.steer, handbrake: controls.handbrake }
}

impl Vehicle {
    /// Whether it is in a [drift](super::Drift).
    pub fn is_drifting(&self) -> bool {
        self.drifting.is_on()
    }

    /// The angle from where the unsteered wheels point to where they are going, in radians. It is positive with the
    /// tail out to the right, and 0 at a crawl.
    pub fn slip_angle(&self, body: &Body) -> f32 {
        let tail = self.over_ground_at(self.chassis.pivot, &Motion::of(body, &glam::Mat3::from_quat(body.rotation)));
        if tail.length() < SLOWEST { 0.0 } else { libm::atan2f(tail.x, tail.z.abs()) }
    }

    /// The velocity of the point of its middle line that has this `z`.
    fn over_ground_at(&self, z: f32, motion: &Motion) -> Vec3 {
        motion.at(Vec3::Z * z) - self.sensed.ground_velocity
    }

    /// Starts or ends a drift and turns the wheels, given the forward `speed` over the ground.
    pub(super) fn turn_wheels(&mut self, controls: &Controls, motion: &Motion, speed: f32, dt: f32) {
        let slide = &self.tuned.slide;
        let was_drifting = self.is_drifting();
        self.drifting = slide.watch(self.drifting, hands(controls), (speed, self.sensed.on_ground), dt);
        if self.is_drifting() != was_drifting {
            self.events.push(if was_drifting { Event::DriftEnded {} } else { Event::DriftStarted {} });
        }
        let front = planar(self.over_ground_at(self.chassis.pivot - self.chassis.rack.wheelbase, motion));
        self.steer = slide.steering(self.drifting, (controls.steer, self.chassis.rack.full_steer(speed)), front);
    }

    pub(super) fn steady(&self, body: &mut Body, controls: &Controls, tick: &Tick) {
        if self.sensed.on_ground {
            let motion = Motion::of(body, &tick.axes);
            let gained = motion.linear - tick.axes.mul_transpose_vec3(tick.velocity);
            let tail = [self.over_ground_at(self.chassis.pivot, &motion), gained].map(planar);
            let yaw = self.tuned.slide.steadying(self.drifting, hands(controls), tail, motion.angular.y);
            body.angular_velocity += tick.axes.y_axis * yaw;
        }
    }
}
