//! Turns a hovering vehicle: its tilt to the ground, its lean, and its heading.

use glam::{Quat, Vec3, vec2};

use crate::math::rotation::exp;
use crate::vehicle::air::tilted_towards;
use crate::vehicle::step::Tick;
use crate::vehicle::{Body, Controls, Vehicle, World};

/// On ground within this cosine of level, a heading is a compass bearing. One that followed every wobble of moving
/// ground would wander, as a vector carried round a sphere does.
const COMPASS_COSINE: f32 = 0.9;
/// On ground that is further from level than this cosine, a heading follows the ground.
const STEEP_COSINE: f32 = 0.7;
/// A knock that turns it further than this, in radians, drags its heading along.
pub(crate) const MOST_OWED: f32 = 0.5;
/// The share of its lean that full strafe gives.
const STRAFE_LEAN: f32 = 0.5;
/// A magnet's landing assist turns it while it is further than this cosine from upright.
const ASKEW: f32 = 0.85;

/// What its heading is measured about, and how fast that changed before this tick's forces.
#[derive(Clone, Copy)]
pub(super) struct Course {
    axis: Vec3,
    rate: f32,
}

/// How fast `spin` turns the `nose` about an `axis`, as seen along that axis.
fn yaw_rate(nose: Vec3, axis: Vec3, spin: Vec3) -> f32 {
    nose.cross(spin.cross(nose)).dot(axis) / nose.reject_from_normalized(axis).length_squared()
}

impl Vehicle {
    /// `None` while it is too far over to have a heading.
    pub(super) fn course(&self, body: &Body, world: &World, is_upright: bool) -> Option<Course> {
        let up = self.craft.up();
        let vertical = (-world.gravity).normalize_or_zero();
        let is_smooth = self.sensed.on_track || self.sensed.plane.is_some();
        let share = if is_smooth { 0.0 } else { (up.dot(vertical) - STEEP_COSINE) / (COMPASS_COSINE - STEEP_COSINE) };
        let axis = up.lerp(vertical, share.clamp(0.0, 1.0)).normalize_or(up);
        (is_upright && body.up().dot(axis) > STEEP_COSINE * STEEP_COSINE)
            .then(|| Course { axis, rate: yaw_rate(body.forward(), axis, body.angular_velocity) })
    }

    /// Tilts it towards the ground, and returns the lean that it is to have, as a rotation vector.
    pub(super) fn lean(&mut self, body: &mut Body, controls: &Controls, tick: &Tick) -> Vec3 {
        let helm = &self.settings.helm;
        let up = self.craft.up();
        let cornering = -self.craft.memory.turning * self.over_ground(tick.velocity, tick).length();
        let roll =
            cornering / self.settings.steering.cornering.max(1e-3) + STRAFE_LEAN * controls.strafe + controls.roll;
        let asked = vec2(helm.lean * roll.clamp(-1.0, 1.0), helm.pitch * controls.pitch);
        let response = self.craft.gains.response;
        let leaning = self.craft.memory.leaning.lerp(asked, response);
        self.craft.memory.leaning = leaning;
        let ahead = body.forward().reject_from_normalized(up).normalize_or_zero();
        let lean = ahead * leaning.x + ahead.cross(up) * leaning.y;

        let is_far = self.sensed.plane.is_none() && self.craft.nearest().is_some_and(|(gap, ..)| gap > self.range());
        let below = self.craft.pads.iter().filter_map(|pad| Some(pad.ground?.normal)).sum::<Vec3>();
        let facing = if is_far { below.normalize_or(up) } else { up };
        let is_landing = self.is_assisted() && (body.up().dot(up) < ASKEW || !self.sensed.on_ground);
        let spring = if is_landing { &self.tuned.tilt } else { &self.craft.gains.tilt };
        body.angular_velocity = tilted_towards(body, exp(lean) * facing, spring);
        lean
    }

    /// Springs the nose towards a heading, which the steering and the air brakes turn.
    pub(super) fn steer(&mut self, body: &mut Body, controls: &Controls, course: Option<Course>, tick: &Tick) {
        let helm = &self.settings.helm;
        let up = self.craft.up();
        let speed = self.over_ground(tick.velocity, tick).length();
        // An air brake needs air: at a crawl it does nothing.
        let braked = helm.air_brake_cornering / self.settings.steering.cornering.max(1e-3)
            * (speed * helm.turn_rate / self.settings.steering.cornering.max(1e-3)).min(1.0);
        let asked = -self.chassis.rack.full_turn(speed)
            * (controls.steer + braked * (controls.right_brake - controls.left_brake));
        let response = self.craft.gains.response;
        let spring = self.craft.gains.heading;
        let memory = &mut self.craft.memory;
        let before = memory.turning;
        memory.turning += (asked - before) * response;
        self.craft.passing.bearing = course.map(|course| (body.forward(), course.axis));
        let Some(Course { axis, rate }) = course else {
            memory.yaw_owed = 0.0;
            let spin = body.angular_velocity.dot(up);
            body.angular_velocity += up * (spring.speed_after(spin, 0.0) - spin);
            return;
        };
        // Whatever tilting did to the heading in this tick is overruled.
        let wanted = memory.turning + spring.speed_after(rate - before, memory.yaw_owed);
        let now = yaw_rate(body.forward(), axis, body.angular_velocity);
        body.angular_velocity += up * ((wanted - now) / yaw_rate(body.forward(), axis, up).max(0.5));
        memory.yaw_owed += memory.turning * tick.dt;
    }

    /// Counts the yaw that the host's step gave it, besides the ground's `turn`. So a barrier or a game that turns it
    /// between ticks turns its heading too.
    pub(in crate::vehicle) fn count_yaw(&mut self, body: &Body, turn: Quat) {
        let memory = &mut self.craft.memory;
        let Some((nose, axis)) = self.craft.passing.bearing.take() else { return };
        let from = nose.reject_from_normalized(axis);
        let to = turn.conjugate() * body.forward();
        let yaw = libm::atan2f(from.cross(to).dot(axis), from.dot(to));
        memory.yaw_owed = (memory.yaw_owed - yaw).clamp(-MOST_OWED, MOST_OWED);
    }
}
