//! Foresees a moving platform's next velocity. The engine knows only its last, with which a rider would be a tick behind.

use trackbound::glam::Vec3;

/// A velocity in the last step, and its change over that step.
#[derive(Clone, Copy)]
pub struct Trend {
    velocity: Vec3,
    change: Vec3,
}

impl Trend {
    pub fn steady(velocity: Vec3) -> Self {
        Self { velocity, change: Vec3::ZERO }
    }

    /// Takes the `velocity` of one more step, and gives that of the next.
    ///
    /// A change is expected again only as far as the one before it agreed, so a sudden start is not doubled.
    pub fn next(&mut self, velocity: Vec3) -> Vec3 {
        let change = velocity - self.velocity;
        let agreed = change.max(self.change.min(Vec3::ZERO)).min(self.change.max(Vec3::ZERO));
        *self = Self { velocity, change };
        velocity + agreed
    }
}
