//! A slide that a player starts, holds and leaves with keys that are only on or off.
//!
//! A real drift is an unstable balance that takes fine, quick steering. Here the tyres still make all the force, but
//! the front wheels counter-steer by themselves, and a spring on the yaw holds the slip angle.

use glam::Vec3;

use super::row::Motion;
use super::{Controls, Event, Vehicle};

/// How far a control must be pressed to count.
const PRESSED: f32 = 0.3;
/// The share of the drift's angle that is left with the steering centred.
const CENTRED: f32 = 0.75;

/// A drift that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Drifting {
    /// 1 in a turn to the right, and −1 to the left.
    way: f32,
    /// How long the player has asked to leave it, in seconds.
    leaving: f32,
}

impl Vehicle {
    /// Whether it is in a [drift](super::Drift).
    pub fn is_drifting(&self) -> bool {
        self.drifting.is_some()
    }

    /// Starts or ends a drift, given the forward `speed` over the ground.
    pub(super) fn watch_drift(&mut self, controls: &Controls, speed: f32, dt: f32) {
        let (drift, was_drifting) = (&self.settings.drift, self.is_drifting());
        let is_pulled = controls.handbrake > PRESSED;
        self.drifting = match self.drifting {
            _ if drift.angle == 0.0 || self.flying => None,
            Some(Drifting { way, leaving }) => {
                let is_held = (controls.throttle > PRESSED || is_pulled) && controls.steer * way > -PRESSED;
                let leaving = if is_held { 0.0 } else { leaving + dt };
                (leaving <= drift.grace && speed > 0.5 * drift.speed).then_some(Drifting { way, leaving })
            }
            None => {
                let starts =
                    is_pulled && controls.steer.abs() > PRESSED && speed > drift.speed && self.sensed.on_ground;
                starts.then_some(Drifting { way: controls.steer.signum(), leaving: 0.0 })
            }
        };
        if self.is_drifting() != was_drifting {
            self.events.push(if was_drifting { Event::DriftEnded {} } else { Event::DriftStarted {} });
        }
    }

    /// The slip angle to hold, positive with the tail out to the right.
    pub(super) fn drift_angle(&self, steer: f32) -> Option<f32> {
        self.drifting
            .map(|Drifting { way, .. }| -way * self.settings.drift.angle * (CENTRED + (1.0 - CENTRED) * steer * way))
    }

    /// The tangent of the steering angle in a drift: along the front axle's own course, plus a slip that goes from
    /// nothing to the tyres' best as the player steers into the turn.
    pub(super) fn counter_steer(&self, steer: f32, motion: &Motion, ground: Vec3) -> Option<f32> {
        /// In radians.
        const FURTHEST: f32 = 1.3;

        let (way, tyres) = (self.drifting?.way, &self.settings.tyres);
        let front = motion.at(Vec3::Z * (self.chassis.pivot - self.chassis.wheelbase)) - ground;
        let slip = 0.5 * (way + steer) * tyres.friction / tyres.stiffness;
        Some(libm::tanf((libm::atan2f(front.x, -front.z) + slip).clamp(-FURTHEST, FURTHEST)))
    }
}
