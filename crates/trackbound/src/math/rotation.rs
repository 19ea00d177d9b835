//! Rotations that stay exact when they are tiny, as one tick's are.
//!
//! glam rounds an arc of under 0.04° to nothing, and takes its sines from the platform.

use glam::{DQuat, DVec3, Quat, Vec3};

/// Below this squared sine of half the angle, two terms of a series are exact in `f32`.
const SMALL: f32 = 1e-3;

/// The shortest rotation from one unit vector to another.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let axis = from.cross(to);
    let w = 1.0 + from.dot(to);
    let (axis, w) = if w > 1e-6 { (axis, w) } else { (from.any_orthonormal_vector(), 0.0) };
    Quat::from_xyzw(axis.x, axis.y, axis.z, w).normalize()
}

/// The rotation about `turn` by its length in radians.
pub(crate) fn exp(turn: Vec3) -> Quat {
    let half = turn * 0.5;
    let square = half.length_squared();
    let (axis, w) = if square < SMALL {
        (half * (1.0 - square / 6.0), 1.0 - square / 2.0)
    } else {
        let angle = square.sqrt();
        (half * (libm::sinf(angle) / angle), libm::cosf(angle))
    };
    Quat::from_xyzw(axis.x, axis.y, axis.z, w)
}

/// The inverse of [`exp`], the short way round.
pub(crate) fn log(rotation: Quat) -> Vec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let square = rotation.xyz().length_squared();
    let per_sine =
        if square < SMALL { 1.0 + square / 6.0 } else { libm::atan2f(square.sqrt(), rotation.w) / square.sqrt() };
    rotation.xyz() * (2.0 * per_sine)
}

/// The [`log`] of the [`arc`] from one unit vector to another.
#[inline]
pub(crate) fn turn_between(from: Vec3, to: Vec3) -> Vec3 {
    let axis = from.cross(to);
    let square = axis.length_squared();
    if square < SMALL && from.dot(to) > 0.0 { axis * (1.0 + square / 6.0) } else { log(arc(from, to)) }
}

/// The rotation by `angle` about a unit `axis`.
pub(crate) fn about(axis: DVec3, angle: f64) -> DQuat {
    let (sin, cos) = libm::sincos(0.5 * angle);
    DQuat::from_vec4((axis * sin).extend(cos))
}

/// `vector` turned by `angle` about a unit `axis` that is square to it.
pub(crate) fn turned(vector: DVec3, axis: DVec3, angle: f64) -> DVec3 {
    if angle == 0.0 {
        return vector;
    }
    let (sin, cos) = libm::sincos(angle);
    vector * cos + axis.cross(vector) * sin
}

/// The angle about a unit `axis` from one vector that is square to it to another.
pub(crate) fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    libm::atan2(from.cross(to).dot(axis), from.dot(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_and_large_rotations_match_sines_and_cosines() {
        for angle in [1e-6_f32, 1e-3, 0.06, 0.07, 1.0, 3.0] {
            let to = Vec3::new(angle.cos(), angle.sin(), 0.0);
            assert!((exp(Vec3::Z * angle) * Vec3::X).abs_diff_eq(to, 3e-7), "exp of {angle}");
            assert!((log(arc(Vec3::X, to)).z / angle - 1.0).abs() < 1e-6, "log of {angle}");
            assert!((turn_between(Vec3::X, to).z / angle - 1.0).abs() < 1e-6, "turn of {angle}");
        }
    }

    #[test]
    fn the_arc_between_opposites_is_a_half_turn() {
        assert!((arc(Vec3::Y, Vec3::NEG_Y) * Vec3::Y).abs_diff_eq(Vec3::NEG_Y, 1e-6));
    }
}
