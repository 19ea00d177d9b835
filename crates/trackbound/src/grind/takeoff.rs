//! How much speed a rider in the air owes to its run and its fall, and not to its own jump.
//!
//! A catch turns speed across a rail into speed along it. If that took in the speed of a jump, each hop would be a gain.
//! So a rider may keep only the speed that it had before it took off, with what it has gained by falling below that place:
//! v² = v₀² + 2·g·drop.
//!
//! A game does not say when its rider jumps. A takeoff is the last tick in which something other than gravity held the
//! rider up, which shows in its vertical speed.

use glam::DVec3;

use super::Rider;

/// A rider has been teleported if it is this many metres further on than its speed accounts for.
const TELEPORT_DISTANCE: f64 = 1.0;

/// Where a rider's flight began.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Takeoff {
    /// The position of the rider's feet, in metres.
    pub position: DVec3,
    /// The rider's speed before any jump, in m/s.
    pub speed: f64,
}

/// A rider at the start of a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sample {
    pub position: DVec3,
    pub velocity: DVec3,
}

/// Watches a rider that is on no rail, to know where it last took off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Flight {
    /// The last takeoff. It is `None` for a rider that has only been seen falling.
    pub takeoff: Option<Takeoff>,
    /// The rider as it was a tick ago.
    pub previous: Option<Sample>,
}

impl Flight {
    /// The flight of a rider that leaves a rail at a `position`, having ridden it at a `speed` in m/s.
    pub fn off_rail(position: DVec3, speed: f64) -> Self {
        Self { takeoff: Some(Takeoff { position, speed }), previous: None }
    }

    /// Notes the `rider` at the start of a tick of `dt` seconds.
    pub fn watch(&mut self, rider: &Rider, dt: f64) {
        let now = Sample { position: rider.position, velocity: rider.velocity };
        let Some(before) = self.previous.replace(now) else { return };
        let reach = (before.velocity.length() + now.velocity.length()) * dt + TELEPORT_DISTANCE;
        if now.position.distance(before.position) > reach {
            self.takeoff = None;
            return;
        }
        let up = rider.vertical();
        let rose = before.velocity.dot(up);
        let rises = now.velocity.dot(up);
        let is_held_up = rider.grounded || rises > rose || (rises == 0.0 && rose == 0.0);
        if !is_held_up {
            return;
        }
        // A landing takes the speed of the fall. A ramp turns a run into a climb, but a jump that lasts several ticks
        // must not pass for one.
        let level_speed = before.velocity.reject_from_normalized(up).length();
        let climbing_speed = libm::hypot(level_speed, rose.max(0.0));
        let speed = climbing_speed.min(self.earned_speed(before.position, rider.gravity)).max(level_speed);
        self.takeoff = Some(Takeoff { position: before.position, speed });
    }

    /// The most speed that the rider could have at a `point` without its jump, in m/s.
    pub fn earned_speed(&self, point: DVec3, gravity: DVec3) -> f64 {
        let Some(Takeoff { position, speed }) = self.takeoff else { return f64::INFINITY };
        (speed * speed + 2.0 * (point - position).dot(gravity).max(0.0)).sqrt()
    }
}
