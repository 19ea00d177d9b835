//! The properties that move a 3D node. The editor writes one `transform`; people write its parts.

use trackbound::glam::{DAffine3, DMat3, DQuat, DVec3};

use super::text::{KeyValue, Section, Text};
use crate::Error;

/// The axes of each `rotation_order`, from the outermost turn to the innermost.
const ROTATION_ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
/// Godot's default order of rotation, which is Y, X, Z.
const DEFAULT_ORDER: [usize; 3] = [1, 0, 2];
/// A basis is written as this many numbers, row by row.
const BASIS_NUMBERS: usize = 9;
/// A transform is written as this many numbers: its basis, and then its origin.
const TRANSFORM_NUMBERS: usize = 12;

/// One property, which replaces a part of the transform that a node has so far.
#[derive(Clone, Copy)]
pub(super) enum TransformEdit {
    /// The property replaces the whole transform.
    Whole(DAffine3),
    /// The property replaces the translation.
    Position(DVec3),
    /// The property replaces the rotation and the scale.
    Basis(DMat3),
    /// The property replaces the rotation, and keeps the scale.
    Rotation(DQuat),
    /// The property replaces the scale, and keeps the rotation.
    Scale(DVec3),
}

impl TransformEdit {
    /// The edits that a `node` makes, in order. A 2D node has properties of the same names, with other types.
    pub fn all_of(node: &Section) -> Result<Vec<Self>, Error> {
        let mut edits = Vec::new();
        let mut order = DEFAULT_ORDER;
        for KeyValue { key, value } in &node.properties {
            if *key == "rotation_order" {
                let index = value.word().parse::<usize>().ok();
                order = *index.and_then(|index| ROTATION_ORDERS.get(index)).unwrap_or(&DEFAULT_ORDER);
            }
            edits.push(match (*key, value.constructor()) {
                ("transform", "Transform3D" | "Transform") => {
                    let numbers: [f64; TRANSFORM_NUMBERS] = value.exactly()?;
                    let origin = DVec3::from_slice(&numbers[BASIS_NUMBERS..]);
                    Self::Whole(DAffine3::from_mat3_translation(by_rows(&numbers), origin))
                }
                ("position" | "translation", "Vector3") => Self::Position(vector(value)?),
                ("basis", "Basis") => Self::Basis(by_rows(&value.exactly::<BASIS_NUMBERS>()?)),
                ("rotation", "Vector3") => Self::Rotation(euler(vector(value)?, order)),
                ("rotation_degrees", "Vector3") => Self::Rotation(euler(vector(value)?.map(f64::to_radians), order)),
                ("quaternion", "Quaternion") => Self::Rotation(DQuat::from_array(value.exactly()?).normalize()),
                ("scale", "Vector3") => Self::Scale(vector(value)?),
                _ => continue,
            });
        }
        Ok(edits)
    }

    /// Applies the edit to a node's `transform`.
    pub fn apply(self, transform: &mut DAffine3) {
        let basis = transform.matrix3;
        // Godot takes a mirror to be a turn with a negative scale on every axis.
        let handedness = basis.determinant().signum();
        match self {
            Self::Whole(whole) => *transform = whole,
            Self::Position(position) => transform.translation = position,
            Self::Basis(basis) => transform.matrix3 = basis,
            Self::Rotation(rotation) => {
                let scale = DVec3::new(basis.x_axis.length(), basis.y_axis.length(), basis.z_axis.length());
                transform.matrix3 = DMat3::from_quat(rotation) * DMat3::from_diagonal(scale * handedness);
            }
            Self::Scale(scale) => transform.matrix3 = without_scale(basis) * DMat3::from_diagonal(scale * handedness),
        }
    }
}

/// Makes a `basis` orthonormal, by Gram-Schmidt from X to Z.
pub(super) fn without_scale(basis: DMat3) -> DMat3 {
    let x = basis.x_axis.normalize_or_zero();
    let y = (basis.y_axis - x * x.dot(basis.y_axis)).normalize_or_zero();
    let z = (basis.z_axis - x * x.dot(basis.z_axis) - y * y.dot(basis.z_axis)).normalize_or_zero();
    DMat3::from_cols(x, y, z)
}

/// Parses a `Vector3`.
fn vector(value: &Text) -> Result<DVec3, Error> {
    value.exactly().map(DVec3::from_array)
}

/// Makes a matrix from the first nine `numbers`, which are in rows.
fn by_rows(numbers: &[f64]) -> DMat3 {
    DMat3::from_cols_slice(numbers).transpose()
}

/// Makes a rotation from Euler `angles` in radians, about the axes in this `order`.
fn euler(angles: DVec3, order: [usize; 3]) -> DQuat {
    let about = |axis: usize| {
        let (sin, cos) = libm::sincos(0.5 * angles[axis]);
        DQuat::from_vec4((DVec3::AXES[axis] * sin).extend(cos))
    };
    order.into_iter().map(about).product()
}
