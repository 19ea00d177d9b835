//! Impulses on a rigid body, one direction at one point at a time.
//!
//! All is in the vehicle's frame and per unit of its mass.

use glam::{Mat3, Vec3};

use super::Body;

/// A body's velocities, or a change in them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    /// The motion of `body`, whose rotation is `axes`.
    pub fn of(body: &Body, axes: &Mat3) -> Self {
        Self { linear: axes.mul_transpose_vec3(body.velocity), angular: axes.mul_transpose_vec3(body.angular_velocity) }
    }

    pub fn at(&self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }

    /// Adds this change to `body`. Only changes come back from the vehicle's frame, so that a large speed is not
    /// rounded twice a tick.
    #[inline]
    pub fn add_to(&self, body: &mut Body, axes: &Mat3) {
        body.velocity += *axes * self.linear;
        body.angular_velocity += *axes * self.angular;
    }
}

/// One direction at one point.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub direction: Vec3,
    lever: Vec3,
    turn: Vec3,
    /// The speed that the point gains from a unit impulse.
    pub give: f32,
    /// The point's speed before any change, less the speed that it should have.
    pub start: f32,
}

impl Row {
    #[inline]
    pub fn new(arm: Vec3, direction: Vec3, inv_inertia: Vec3, start: f32) -> Self {
        let lever = arm.cross(direction);
        let turn = lever * inv_inertia;
        Self { direction, lever, turn, give: 1.0 + lever.dot(turn), start }
    }

    #[inline]
    pub fn speed(&self, change: &Motion) -> f32 {
        self.start + self.direction.dot(change.linear) + self.lever.dot(change.angular)
    }

    #[inline]
    pub fn push(&self, change: &mut Motion, impulse: f32) {
        change.linear += self.direction * impulse;
        change.angular += self.turn * impulse;
    }
}
