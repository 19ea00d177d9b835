//! Springs on the slip angle: one catches a tail that slides too far, and one holds a drift.
//!
//! A real drift is an unstable balance that takes fine, quick steering. Here the tyres still make all the force, but
//! the front wheels counter-steer by themselves, and a spring on the yaw holds the slip angle. So a player can start,
//! hold and leave one with keys that are only on or off.

use super::spring::Gains;
use super::tyre::Planar;
use crate::math::Real;
use crate::vehicle::{Settings, Spring};

/// How far a control must be pressed to count.
const PRESSED: f32 = 0.3;
/// The share of the drift's angle that is left with the steering centred.
const CENTRED: f32 = 0.75;
/// The furthest that it counter-steers, in radians.
const FURTHEST: f32 = 1.3;
/// Under this forward speed, in m/s, a slip angle means little.
pub(crate) const SLOWEST: f32 = 3.0;

/// The controls that a slide heeds.
#[derive(Clone, Copy)]
pub(crate) struct Hands<R> {
    pub throttle: R,
    pub steer: R,
    pub handbrake: R,
}

/// A drift, or the lack of one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Drifting<R> {
    /// 1 in a turn to the right, −1 to the left, and 0 for none.
    pub way: R,
    /// How long the player has asked to leave it, in seconds.
    pub leaving: R,
}

impl<R: Real> Drifting<R> {
    #[inline(always)]
    pub fn is_on(&self) -> R::Mask {
        self.way.abs().is_over(0.0)
    }
}

/// The settings of the drift and of the aid, for one length of tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slide<R> {
    pub angle: R,
    pub speed: R,
    pub grace: R,
    /// The slip angle at which the tyres give all that they have.
    pub best_slip: R,
    pub drift: Gains<R>,
    pub slip_limit: R,
    pub stability: Gains<R>,
}

impl Slide<f32> {
    pub fn new(settings: &Settings, dt: f32) -> Self {
        let drift = &settings.drift;
        let stability = &settings.stability;
        Self {
            angle: drift.angle,
            speed: drift.speed,
            grace: drift.grace,
            best_slip: settings.tyres.friction / settings.tyres.stiffness,
            drift: Spring::new(drift.frequency, 1.0).gains(dt),
            slip_limit: stability.slip_limit,
            stability: Spring::new(stability.frequency, 1.0).gains(dt),
        }
    }
}

impl<R: Real> Slide<R> {
    /// Starts or ends a drift, given the forward `speed` over the ground.
    #[inline(always)]
    pub fn watch(&self, now: Drifting<R>, hands: Hands<R>, (speed, on_ground): (R, R::Mask), dt: f32) -> Drifting<R> {
        let is_on = now.is_on();
        let is_pulled = hands.handbrake.is_over(PRESSED);
        let can = self.angle.is_over(0.0);
        let is_held = (hands.throttle.is_over(PRESSED) | is_pulled) & (hands.steer * now.way).is_over(-PRESSED);
        let leaving = (now.leaving + dt).masked(!is_held);
        let goes_on = can & is_on & !self.grace.less_than(leaving) & (self.speed * 0.5).less_than(speed);
        let starts =
            can & !is_on & is_pulled & hands.steer.abs().is_over(PRESSED) & self.speed.less_than(speed) & on_ground;
        Drifting {
            way: R::select(goes_on, now.way, hands.steer.sign().masked(starts)),
            leaving: leaving.masked(goes_on),
        }
    }

    /// The tangent of the steering angle. In a drift, that is along the `front` axle's own course, plus a slip that goes
    /// from nothing to the tyres' best as the player steers into the turn. Otherwise it is that share of `full`.
    #[inline(always)]
    pub fn steering(&self, drifting: Drifting<R>, (steer, full): (R, R), front: Planar<R>) -> R {
        let is_on = drifting.is_on();
        if !R::any(is_on) {
            return steer * full;
        }
        let course = (front.side / front.along.max_scalar(1e-3)).map_lanes(is_on, libm::atanf);
        let angle = (course + (drifting.way + steer) * self.best_slip * 0.5).clamp(-FURTHEST, FURTHEST);
        R::select(is_on, angle.map_lanes(is_on, libm::tanf), steer * full)
    }

    /// The rate of yaw to add, to the left, for a `tail` that has `gained` some of its velocity in this tick. Outside a
    /// drift the spring is one-sided: it only ever keeps the angle from growing past its limit.
    #[inline(always)]
    pub fn steadying(&self, drifting: Drifting<R>, hands: Hands<R>, [tail, gained]: [Planar<R>; 2], yaw: R) -> R {
        // The nose turns, and the tyres turn the course after it.
        let square = tail.side * tail.side + tail.along * tail.along;
        let growth = yaw - (tail.side * gained.along - tail.along * gained.side) / (square * self.drift.dt);
        let tangent = tail.side / tail.along;
        let is_on = drifting.is_on();
        let outwards = tangent.sign();
        let spreading = tangent.sign() * growth;
        // The arctangent matters only near the limit, which most ticks are far from.
        let is_near = self.stability.speed_after(spreading, self.slip_limit - tangent.abs()).less_than(spreading);
        let acts = tail.along.is_over(SLOWEST) & (is_on | (is_near & !hands.handbrake.is_over(0.0)));
        if !R::any(acts) {
            return R::splat(0.0);
        }
        let slip = tangent.map_lanes(acts, libm::atanf);
        let held = -drifting.way * self.angle * (hands.steer * drifting.way * (1.0 - CENTRED) + CENTRED);
        let allowed = self.stability.speed_after(spreading, self.slip_limit - slip.abs()).min(spreading);
        (R::select(is_on, self.drift.speed_after(growth, held - slip), outwards * allowed) - growth).masked(acts)
    }
}
