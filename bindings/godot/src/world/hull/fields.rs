//! The gravity and the damping that the engine gives a hull.
//!
//! A vehicle's step has its own gravity and drag. Turning the engine's off would turn off the game's areas too, and a custom
//! integrator would drop its forces. So they stay on, and the hull is given the velocity that they turn into the right one.

use godot::classes::rigid_body_3d::DampMode;
use godot::classes::{PhysicsDirectBodyState3D, RigidBody3D};
use godot::prelude::*;
use trackbound::glam::Vec3;

use crate::convert::ToCore;
use crate::world::engine::Defaults;

/// Two dampings that differ by less than this, in 1/s, are the same but for rounding.
const SAME_DAMPING: f32 = 1e-5;

/// The damping of one of a body's velocities, in 1/s.
#[derive(Clone, Copy, Debug, Default)]
struct Damping {
    /// The damping that the engine will apply.
    total: f32,
    /// The part of that which is only the project's default, and that a vehicle is spared.
    unwanted: f32,
}

impl Damping {
    /// The damping of a body, given the `total` of its last step and the space's `default`. `own` gives the body's own.
    fn of(total: Option<f32>, default: f32, own: impl FnOnce() -> (DampMode, f32)) -> Self {
        if total == Some(default) {
            return Self { total: default, unwanted: default };
        }
        let (mode, own) = own();
        let inherited = if mode == DampMode::COMBINE { default } else { 0.0 };
        let total = total.unwrap_or(own + inherited);
        let is_in_no_area = (total - own - inherited).abs() < SAME_DAMPING;
        Self { total, unwanted: if is_in_no_area { inherited } else { 0.0 } }
    }

    /// The velocity that a step of `dt` seconds turns into a `wanted` one, if it then adds a `gain`.
    fn undo(self, wanted: Vec3, gain: Vec3, dt: f32) -> Vec3 {
        /// A step that leaves less than this share of a velocity has stopped the body, and is not undone.
        const LEAST_SHARE: f32 = 0.05;

        let share_left = 1.0 - self.total * dt;
        if share_left < LEAST_SHARE {
            return wanted;
        }
        (wanted * (1.0 - (self.total - self.unwanted) * dt) - gain) / share_left
    }
}

/// What the engine will do to a hull's velocities, besides forces and contacts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fields {
    /// The gravity of the space or of an area, times the body's `gravity_scale`, in m/s².
    pub gravity: Vec3,
    linear: Damping,
    angular: Damping,
}

impl Fields {
    /// The fields on a `node`. They are those of its last step, if it has a `state` after one.
    pub fn of(node: &Gd<RigidBody3D>, state: Option<&Gd<PhysicsDirectBodyState3D>>, defaults: &Defaults) -> Self {
        let linear = state.map(|state| state.get_total_linear_damp());
        let angular = state.map(|state| state.get_total_angular_damp());
        let gravity = state.map(|state| state.get_total_gravity().to_core());
        Self {
            gravity: gravity.unwrap_or_else(|| defaults.gravity * node.get_gravity_scale()),
            linear: Damping::of(linear, defaults.linear_damp, || (node.get_linear_damp_mode(), node.get_linear_damp())),
            angular: Damping::of(angular, defaults.angular_damp, || {
                (node.get_angular_damp_mode(), node.get_angular_damp())
            }),
        }
    }

    /// The velocities to give the engine, for its step of `dt` seconds to move the hull by these.
    pub fn undo(&self, velocity: Vec3, angular_velocity: Vec3, dt: f32) -> (Vec3, Vec3) {
        (self.linear.undo(velocity, self.gravity * dt, dt), self.angular.undo(angular_velocity, Vec3::ZERO, dt))
    }
}
