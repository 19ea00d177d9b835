//! What a hovercraft does along the ground: it drives, brakes, grips, keeps its place, turns and leans.
//!
//! Velocities are over the ground, across the craft's nose and along it.

use std::f32::consts::TAU;

use super::Dynamics;
use super::drive::Drive;
use crate::math::series::sin_cos;
use crate::math::{Planar, Real, Vector, decayed_share, lanewise, vector};
use crate::vehicle::controls::Axes;
use crate::vehicle::laws::engine::lost_to_drag;
use crate::vehicle::laws::spring::Gains;
use crate::vehicle::laws::steering::side_grip;
use crate::vehicle::model::{AIR_DENSITY, Chassis};
use crate::vehicle::{Hover, Law, Settings, Spring};

/// With no input, a craft keeps its place once it is slower than this, in m/s.
const REST_SPEED: f32 = 0.3;
/// Even on ice, a strafe gets up to speed at this rate, per second.
const STRAFE_RATE: f32 = 2.0;
/// Full strafe gives this share of a craft's lean.
const STRAFE_LEAN: f32 = 0.5;
/// A nose is taken to turn no further than this in half a tick, in radians.
const MOST_HALF_TURN: f32 = 1.25;
/// A knock that turns a craft further than this, in radians, drags its heading along.
pub(crate) const MOST_YAW_ERROR: f32 = 0.5;

lanewise! {
    /// The settings that only a hovercraft has, for one length of tick.
    pub(crate) struct HelmModel<R> {
        lift: Gains<R>,
        tilt: Gains<R>,
        heading: Gains<R>,
        /// The share of what the controls ask that one tick gives.
        response: R,
        /// The rate at which a sideways slide decays, in 1/s.
        grip: R,
        /// The speed of a full strafe, in m/s.
        strafe_speed: R,
        /// The deceleration from one air brake, over the speed squared, in 1/m.
        air_brake_drag: R,
        /// The steering that one air brake amounts to at speed.
        air_brake_steer: R,
        /// The greatest roll (side) and pitch (along) that the controls can ask for, in radians.
        lean: Planar<R>,
        /// The most impulse with which the craft keeps its place.
        hold: R,
        /// Where the thrusters' shares of the weight balance, from the centre of mass.
        balance: Vector<R>,
    }
}

impl HelmModel<f32> {
    pub fn new(settings: &Settings, chassis: &Chassis, dt: f32) -> Self {
        let helm = &settings.helm;
        Self {
            lift: lift_spring(&settings.hover).gains(dt),
            tilt: settings.hover.tilt.gains(dt),
            heading: Spring::new(helm.frequency, 1.0).gains(dt),
            response: decayed_share(TAU * helm.frequency * dt),
            grip: helm.grip,
            strafe_speed: helm.strafe_speed,
            air_brake_drag: 0.5 * AIR_DENSITY * helm.air_brake_area / settings.mass,
            air_brake_steer: helm.air_brake_cornering / settings.steering.cornering.max(1e-3),
            lean: Planar { side: helm.lean, along: helm.pitch },
            hold: helm.hold * dt,
            balance: chassis.thrusters.balance.into(),
        }
    }
}

/// The spring that a hover law amounts to, leaving out any integral term.
fn lift_spring(hover: &Hover) -> Spring {
    /// A PID controller's damping ratio is held to this.
    const MOST_DAMPING: f32 = 10.0;

    match hover.law {
        Law::Spring => hover.spring,
        Law::Pid => {
            let rate = (hover.pid.coil * hover.pid.proportional).sqrt();
            let damping_ratio = 0.5 * hover.pid.coil * hover.pid.derivative / rate.max(1e-3);
            Spring::new(rate / TAU, damping_ratio.min(MOST_DAMPING))
        }
    }
}

/// A craft that is near the ground, in one tick.
pub(crate) struct Glide<R> {
    /// The velocity before any force.
    pub start: Planar<R>,
    /// The velocity after the forces at the centre of mass.
    pub velocity: Planar<R>,
    /// How far the craft has strayed from where it parked, in metres.
    pub strayed: Planar<R>,
    /// The rate of turn to the left, in radians per second.
    pub turn_rate: R,
    /// What the ground and the game multiply the sideways grip by.
    pub grip: R,
    pub drive: Drive<R>,
}

/// Whether a craft that was at a `speed` over the ground is to keep its place.
#[inline(always)]
pub(crate) fn is_idle<R: Real>(controls: &Axes<R>, drive: &Drive<R>, speed: R) -> R::Mask {
    !(drive.throttle.abs() + controls.strafe.abs() + controls.boost).is_over(0.0) & speed.is_under(REST_SPEED)
}

impl<R: Real> Dynamics<R> {
    /// The share of its `speed` that a craft loses to both air brakes in a tick.
    #[inline(always)]
    pub fn lost_to_air_brakes(&self, controls: &Axes<R>, speed: R, dt: f32) -> R {
        lost_to_drag(speed, self.helm.air_brake_drag * (controls.left_brake + controls.right_brake), dt)
    }

    /// The change of velocity from the engine, the brakes and the grip. A craft that [`is_idle`] keeps its place instead.
    #[inline(always)]
    pub fn propel(&self, controls: &Axes<R>, glide: &Glide<R>, is_idle: R::Mask, dt: f32) -> Planar<R> {
        // The forces belong to the middle of the tick, by when the nose has turned.
        let (sin, cos) = sin_cos((glide.turn_rate * (0.5 * dt)).clamp(-MOST_HALF_TURN, MOST_HALF_TURN));
        let ahead = Planar { side: -sin, along: cos };
        let right = Planar { side: cos, along: sin };
        let next_right = Planar { side: cos * cos - sin * sin, along: sin * cos * 2.0 };
        let driven = ahead * glide.drive.impulse;

        let rate = self.helm.grip * glide.grip * (R::splat(1.0) - controls.handbrake);
        let decay = (rate.max(controls.strafe.abs() * STRAFE_RATE) * dt).max_scalar(1e-9);
        let gained = (glide.velocity + driven).dot(next_right) - glide.start.side;
        let strafe = controls.strafe * self.helm.strafe_speed;
        let gripped = right * side_grip(strafe, glide.start.side, gained, decay, decayed_share(decay));
        let change = driven + gripped.masked(!is_idle);

        let mut unwanted = glide.velocity + change;
        if R::any(is_idle) {
            // The craft comes back no faster than counts as rest, and gives up what it cannot hold.
            let bias = (glide.strayed * self.parking_rate).clamp_length(R::splat(0.5 * REST_SPEED));
            unwanted = Planar::select(is_idle, unwanted + bias, unwanted);
        }
        change - unwanted.clamp_length(glide.drive.brake + glide.drive.engine_braking + self.helm.hold.masked(is_idle))
    }

    /// The spin from an `impulse` in the vehicle's frame. That acts level with the thrusters, so a high mass sways.
    #[inline(always)]
    pub fn sway(&self, impulse: Vector<R>) -> Vector<R> {
        (vector(impulse.z, R::splat(0.0), -impulse.x) * self.helm.balance.y).mul_elements(self.inv_inertia)
    }

    /// The roll to the right (side) and the pitch (along) that a `lean` has a tick later, in radians.
    #[inline(always)]
    pub fn next_lean(&self, controls: &Axes<R>, lean: Planar<R>, turn_rate: R, speed: R) -> Planar<R> {
        let cornering = -turn_rate * speed / self.rack.cornering.max_scalar(1e-3);
        let roll = (cornering + controls.strafe * STRAFE_LEAN + controls.roll).clamp(-1.0, 1.0);
        let asked = Planar { side: self.helm.lean.side * roll, along: self.helm.lean.along * controls.pitch };
        lean + (asked - lean) * self.helm.response
    }

    /// What the steering and the air brakes make of a `turn_rate` to the left in a tick, at a `speed`.
    #[inline(always)]
    pub fn next_turn_rate(&self, controls: &Axes<R>, turn_rate: R, speed: R) -> R {
        // An air brake needs air: at a crawl it does nothing.
        let airflow = (speed * self.rack.turn_rate / self.rack.cornering.max_scalar(1e-3)).min(R::splat(1.0));
        let from_air_brakes = self.helm.air_brake_steer * airflow * (controls.right_brake - controls.left_brake);
        turn_rate.lerp(-self.rack.full_turn(speed) * (controls.steer + from_air_brakes), self.helm.response)
    }
}
