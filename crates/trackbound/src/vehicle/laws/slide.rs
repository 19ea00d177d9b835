//! Springs on the slip angle: one catches a tail that slides too far, and one holds a drift.
//!
//! A real drift is an unstable balance that takes fine, quick steering. Here the tyres still make all the force, but
//! the front wheels counter-steer by themselves, and a spring on the yaw holds the slip angle. So a player can start,
//! hold and leave one with keys that are only on or off.

use super::spring::Gains;
use crate::math::series::{angle_ahead, sin_cos};
use crate::math::{Planar, Real, lanewise};
use crate::vehicle::controls::Axes;
use crate::vehicle::{Settings, Spring};

/// A control counts once it is pressed this far.
pub(crate) const PRESSED: f32 = 0.3;
/// With the steering centred, a drift keeps this share of its angle.
const CENTRED_SHARE: f32 = 0.75;
/// A drift goes on until the speed has fallen to this share of the speed that starts one.
const LEAST_SPEED_SHARE: f32 = 0.5;
/// The front wheels counter-steer no further than this, in radians.
const MOST_COUNTER_STEER: f32 = 1.3;
/// The stability aid gives up on a slip angle that grows faster than this, in radians per second. Only a blow does that.
const HOPELESS_SPIN: f32 = std::f32::consts::TAU;
/// Under this forward speed, in m/s, a slip angle means little.
pub(crate) const LEAST_SLIDE_SPEED: f32 = 3.0;
/// The stability aid has its full strength from this many m/s, for each metre of the centre of mass's height. At a crawl,
/// a tall body that rocks on its springs seems to slide. Its tyres still grip, so a full correction would make it shudder.
const FULL_AID_RATE: f32 = 7.0;

lanewise! {
    /// A drift, or the lack of one.
    pub(crate) struct DriftState<R> {
        /// The way that the drift turns: 1 to the right, −1 to the left, and 0 for no drift.
        direction: R,
        /// How long the player has asked to leave the drift, in seconds.
        release_time: R,
    }
}

impl<R: Real> DriftState<R> {
    #[inline(always)]
    pub fn is_on(&self) -> R::Mask {
        self.direction.abs().is_over(0.0)
    }
}

lanewise! {
    /// The settings of the drift and of the stability aid, for one length of tick.
    pub(crate) struct Slide<R> {
        /// The slip angle of a full drift, in radians. A vehicle that cannot drift has 0.
        angle: R,
        /// The speed that a drift needs to start, in m/s.
        speed: R,
        /// How long a drift outlasts the controls that hold it, in seconds.
        grace: R,
        /// 1 if the throttle holds a drift once the handbrake is let go.
        latch: R,
        /// The slip angle at which the tyres give all that they have, in radians.
        best_slip: R,
        /// The spring that holds a drift's angle.
        drift: Gains<R>,
        /// The slip angle past which the stability aid acts, in radians.
        slip_limit: R,
        /// The spring of the stability aid.
        stability: Gains<R>,
        /// The speed from which the stability aid has its full strength, in m/s.
        full_aid_speed: R,
    }
}

impl Slide<f32> {
    pub fn new(settings: &Settings, dt: f32) -> Self {
        let Settings { drift, stability, tyres, .. } = settings;
        Self {
            angle: drift.angle,
            speed: drift.speed,
            grace: drift.grace,
            latch: drift.latch.into(),
            best_slip: tyres.friction / tyres.stiffness,
            drift: Spring::new(drift.frequency, 1.0).gains(dt),
            slip_limit: stability.slip_limit,
            stability: Spring::new(stability.frequency, 1.0).gains(dt),
            full_aid_speed: FULL_AID_RATE * settings.centre_of_mass.y,
        }
    }
}

impl<R: Real> Slide<R> {
    /// Whether a drift can go on at a forward `speed`.
    #[inline(always)]
    pub fn is_fast_enough(&self, speed: R) -> R::Mask {
        (self.speed * LEAST_SPEED_SHARE).less_than(speed)
    }

    /// The drift after one more tick, given the forward `speed` over the ground.
    #[inline(always)]
    pub fn next_drift(
        &self,
        drift: DriftState<R>,
        controls: &Axes<R>,
        speed: R,
        on_ground: R::Mask,
        dt: f32,
    ) -> DriftState<R> {
        let can_drift = self.angle.is_over(0.0);
        let is_on = drift.is_on();
        let is_pulled = controls.handbrake.is_over(PRESSED);
        let is_steered = controls.steer.abs().is_over(PRESSED);
        let is_not_steered_out = (controls.steer * drift.direction).is_over(-PRESSED);
        let is_held = is_pulled | (self.latch.is_over(0.0) & controls.throttle.is_over(PRESSED) & is_not_steered_out);
        let release_time = (drift.release_time + dt).masked(!is_held);
        let goes_on = can_drift & is_on & !self.grace.less_than(release_time) & self.is_fast_enough(speed);
        let starts = can_drift & !is_on & is_pulled & is_steered & self.speed.less_than(speed) & on_ground;
        DriftState {
            direction: R::select(goes_on, drift.direction, controls.steer.sign().masked(starts)),
            release_time: release_time.masked(goes_on),
        }
    }

    /// The tangent of the steering angle. In a drift, the wheels point along the `front` axle's own course, plus a slip
    /// that goes from nothing to the tyres' best as the player steers into the turn. Otherwise the tangent is the share
    /// `steer` of the `full` one.
    #[inline(always)]
    pub fn steer_tangent(&self, drift: DriftState<R>, steer: R, full: R, front: Planar<R>) -> R {
        let is_on = drift.is_on();
        if !R::any(is_on) {
            return steer * full;
        }
        let course = angle_ahead(front.side, front.along.max_scalar(1e-3));
        let slip = (drift.direction + steer) * self.best_slip * 0.5;
        let (sin, cos) = sin_cos((course + slip).clamp(-MOST_COUNTER_STEER, MOST_COUNTER_STEER));
        R::select(is_on, sin / cos, steer * full)
    }

    /// The rate of yaw to add, to the left. The `tail` has this velocity, of which it has `gained` some in this tick, and
    /// the body has this rate of `yaw`. Outside a drift the spring is one-sided: it only ever keeps the slip angle from
    /// growing past its limit.
    #[inline(always)]
    pub fn yaw_correction(
        &self,
        drift: DriftState<R>,
        controls: &Axes<R>,
        tail: Planar<R>,
        gained: Planar<R>,
        yaw: R,
    ) -> R {
        // The slip angle grows as the nose turns, and shrinks as the tyres turn the course after it.
        let square = tail.side * tail.side + tail.along * tail.along;
        let slip_rate = yaw - (tail.side * gained.along - tail.along * gained.side) / (square * self.drift.dt);
        let tangent = tail.side / tail.along;
        let outwards = tangent.sign();
        let growth = outwards * slip_rate;

        // The arctangent matters only near the limit, which most ticks are far from.
        let is_on = drift.is_on();
        let is_near_limit = self.stability.speed_after(growth, self.slip_limit - tangent.abs()).less_than(growth);
        let catches = is_near_limit & !controls.handbrake.is_over(0.0) & growth.abs().is_under(HOPELESS_SPIN);
        let acts = tail.along.is_over(LEAST_SLIDE_SPEED) & (is_on | catches);
        if !R::any(acts) {
            return R::splat(0.0);
        }
        let slip = angle_ahead(tail.side, tail.along);
        let drift_share = controls.steer * drift.direction * (1.0 - CENTRED_SHARE) + CENTRED_SHARE;
        let drift_slip = -drift.direction * self.angle * drift_share;
        let in_drift = self.drift.speed_after(slip_rate, drift_slip - slip);
        let allowed_growth = self.stability.speed_after(growth, self.slip_limit - slip.abs()).min(growth);
        let fade = (self.full_aid_speed - LEAST_SLIDE_SPEED).max_scalar(f32::EPSILON);
        let strength = ((tail.along - LEAST_SLIDE_SPEED) / fade).clamp(0.0, 1.0);
        R::select(is_on, in_drift - slip_rate, (outwards * allowed_growth - slip_rate) * strength).masked(acts)
    }
}
