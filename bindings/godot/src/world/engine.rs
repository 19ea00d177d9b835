//! What the physics engine does to every body of a space, and whether it has stepped.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{AreaParameter, BodyParameter};
use godot::prelude::*;
use trackbound::glam::Vec3;

use crate::convert::ToCore;

/// The gravity and the damping of a space, outside any area.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defaults {
    /// The gravity, in m/s².
    pub gravity: Vec3,
    /// The share of a body's velocity that it loses in a second.
    pub linear_damp: f32,
    /// The share of a body's angular velocity that it loses in a second.
    pub angular_damp: f32,
}

impl Defaults {
    pub fn of(space: Rid) -> Self {
        let server = PhysicsServer3D::singleton();
        let number = |parameter| server.area_get_param(space, parameter).try_to_relaxed::<f32>().unwrap_or_default();
        let down = server.area_get_param(space, AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or(Vector3::DOWN);
        Self {
            gravity: down.to_core() * number(AreaParameter::GRAVITY),
            linear_damp: number(AreaParameter::LINEAR_DAMP),
            angular_damp: number(AreaParameter::ANGULAR_DAMP),
        }
    }
}

/// A body with no shape, whose velocity any step damps to nothing.
///
/// A game can pause, or turn the physics server off, between the start of a tick and the engine's step. Only a body can
/// tell whether that step was taken.
pub struct StepWitness(Rid);

impl StepWitness {
    /// This damping stops a body in any step, in 1/s.
    const DAMPING: f32 = 1e9;

    pub fn new(space: Rid) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        server.body_set_collision_layer(body, 0);
        server.body_set_collision_mask(body, 0);
        server.body_set_param(body, BodyParameter::GRAVITY_SCALE, &0.0.to_variant());
        server.body_set_param(body, BodyParameter::LINEAR_DAMP, &Self::DAMPING.to_variant());
        server.body_set_space(body, space);
        Self(body)
    }

    /// Starts to watch for a step.
    pub fn watch(&self) {
        if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(self.0) {
            state.set_linear_velocity(Vector3::RIGHT);
        }
    }

    /// Whether the engine has stepped since the last [watch](Self::watch).
    pub fn has_stepped(&self) -> bool {
        let state = PhysicsServer3D::singleton().body_get_direct_state(self.0);
        state.is_some_and(|state| state.get_linear_velocity() != Vector3::RIGHT)
    }
}

impl Drop for StepWitness {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.0);
    }
}
