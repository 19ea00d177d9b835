//! Springs that turn a body towards an attitude.

use glam::{Mat3, Quat, Vec3};

use super::spring::Gains;
use crate::math::rotation::{arc, log};
use crate::vehicle::Body;

/// From further over than this cosine, a vehicle rolls upright where it can, so that its nose keeps its way.
pub(in crate::vehicle) const FAR_OVER_COSINE: f32 = 0.3;
/// A nose has a way to keep only while its part along the ground is longer than this.
const LEAST_NOSE_LENGTH: f32 = 0.5;

/// The angular velocity once a spring has turned the body's up towards `up` for a tick. The yaw is left alone.
pub(in crate::vehicle) fn tilted_towards(body: &Body, up: Vec3, spring: &Gains<f32>) -> Vec3 {
    let ahead = body.forward().reject_from_normalized(up);
    let should_roll = body.up().dot(up) < FAR_OVER_COSINE && ahead.length() > LEAST_NOSE_LENGTH;
    let turn = match ahead.try_normalize().filter(|_| should_roll) {
        Some(ahead) => rotation_to(body, ahead, up),
        None => arc(body.up(), up),
    };
    let yaw = body.angular_velocity.project_onto_normalized(up);
    let tilt = log(turn).reject_from_normalized(up);
    yaw + spin_after(body.angular_velocity - yaw, tilt, spring)
}

/// The rotation that points the body's nose `ahead` and its roof `up`, which are square to each other.
pub(in crate::vehicle) fn rotation_to(body: &Body, ahead: Vec3, up: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(ahead.cross(up), up, -ahead)) * body.rotation.conjugate()
}

/// A `spin` after one tick of a spring that wants to `turn` the body by that rotation vector.
pub(in crate::vehicle) fn spin_after(spin: Vec3, turn: Vec3, spring: &Gains<f32>) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| spring.speed_after(spin[axis], turn[axis])))
}
