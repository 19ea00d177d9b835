//! Impulses on a rigid body, one direction at one point at a time.
//!
//! Impulses are per unit of the vehicle's mass.

use glam::{Mat3, Vec3};

use crate::vehicle::Body;
use crate::vehicle::kernel::LaneMotion;

/// A body's velocities, or a change in them. They are in the vehicle's frame, unless it says otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    /// The motion of `body`, whose rotation is `axes`.
    pub fn of(body: &Body, axes: &Mat3) -> Self {
        Self { linear: axes.mul_transpose_vec3(body.velocity), angular: axes.mul_transpose_vec3(body.angular_velocity) }
    }

    /// The velocity of the point that is `arm` from the centre of mass.
    pub fn at(&self, arm: Vec3) -> Vec3 {
        self.linear + self.angular.cross(arm)
    }

    /// This motion, as it is seen from something that has this `velocity`.
    #[inline]
    pub fn relative_to(&self, velocity: Vec3) -> LaneMotion<f32> {
        LaneMotion { linear: (self.linear - velocity).into(), angular: self.angular.into() }
    }

    /// Adds this change to `body`. Only changes come back from the vehicle's frame, so that a large speed is not
    /// rounded twice a tick.
    #[inline]
    pub fn add_to(&self, body: &mut Body, axes: &Mat3) {
        body.velocity += *axes * self.linear;
        body.angular_velocity += *axes * self.angular;
    }
}

/// One row of a constraint's Jacobian: one direction at one point, in the vehicle's frame.
#[derive(Clone, Copy)]
pub(in crate::vehicle) struct ConstraintRow {
    direction: Vec3,
    /// The point's arm, crossed with the direction.
    lever: Vec3,
    /// The angular velocity that the body gains from a unit impulse.
    turn_per_impulse: Vec3,
    /// The speed that the point gains from a unit impulse.
    pub inv_effective_mass: f32,
    /// The point's speed before any impulse, less the speed that it should have.
    pub start_speed: f32,
}

impl ConstraintRow {
    #[inline]
    pub fn new(arm: Vec3, direction: Vec3, inv_inertia: Vec3, start_speed: f32) -> Self {
        let lever = arm.cross(direction);
        let turn_per_impulse = lever * inv_inertia;
        Self { direction, lever, turn_per_impulse, inv_effective_mass: 1.0 + lever.dot(turn_per_impulse), start_speed }
    }

    /// The point's speed after a `change` of the body's motion, less the speed that it should have.
    #[inline]
    pub fn speed(&self, change: &Motion) -> f32 {
        self.start_speed + self.direction.dot(change.linear) + self.lever.dot(change.angular)
    }

    /// Adds an `impulse` along the row to a `change` of the body's motion.
    #[inline]
    pub fn apply_impulse(&self, change: &mut Motion, impulse: f32) {
        change.linear += self.direction * impulse;
        change.angular += self.turn_per_impulse * impulse;
    }
}
