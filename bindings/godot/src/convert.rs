//! Godot's vectors and transforms as the core's, and back. Both have Y up and −Z forward.

use godot::builtin::{Basis, Color, Transform3D, Vector3};
use trackbound::GForce;
use trackbound::glam::{DVec3, Mat3, Quat, Vec3};
use trackbound::track::Frame;
use trackbound::view::Colour;

/// Two stretches whose numbers are all this close are the same, but for rounding.
pub const SAME_STRETCH: f32 = 1e-4;

/// One of Godot's types that the core has a match for.
pub trait ToCore {
    type Output;

    fn to_core(self) -> Self::Output;
}

/// One of the core's types that Godot has a match for.
pub trait ToEngine {
    type Output;

    fn to_engine(self) -> Self::Output;
}

impl ToCore for Vector3 {
    type Output = Vec3;

    fn to_core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Basis {
    type Output = Mat3;

    fn to_core(self) -> Mat3 {
        let [x, y, z] = self.rows.map(ToCore::to_core);
        Mat3::from_cols(x, y, z).transpose()
    }
}

impl ToCore for Color {
    type Output = Colour;

    fn to_core(self) -> Colour {
        Colour::hex(u32::from_be_bytes([0, self.r8(), self.g8(), self.b8()]))
    }
}

impl ToEngine for Vec3 {
    type Output = Vector3;

    fn to_engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for DVec3 {
    type Output = Vector3;

    fn to_engine(self) -> Vector3 {
        self.as_vec3().to_engine()
    }
}

impl ToEngine for Mat3 {
    type Output = Basis;

    fn to_engine(self) -> Basis {
        Basis::from_cols(self.x_axis.to_engine(), self.y_axis.to_engine(), self.z_axis.to_engine())
    }
}

impl ToEngine for (Vec3, Quat) {
    type Output = Transform3D;

    fn to_engine(self) -> Transform3D {
        Transform3D::new(Mat3::from_quat(self.1).to_engine(), self.0.to_engine())
    }
}

impl ToEngine for Frame {
    type Output = Transform3D;

    fn to_engine(self) -> Transform3D {
        (self.position.as_vec3(), self.rotation().as_quat()).to_engine()
    }
}

/// Lateral is X, vertical is Y and longitudinal is Z.
impl<R: Into<f64>> ToEngine for GForce<R> {
    type Output = Vector3;

    fn to_engine(self) -> Vector3 {
        DVec3::new(self.lateral.into(), self.vertical.into(), self.longitudinal.into()).to_engine()
    }
}

impl ToEngine for Colour {
    type Output = Color;

    fn to_engine(self) -> Color {
        let [_, red, green, blue] = self.to_hex().to_be_bytes();
        Color::from_rgba8(red, green, blue, u8::MAX)
    }
}

/// A transform, as a stretch and then a rigid motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub position: Vec3,
    pub rotation: Quat,
    /// The scale, the shear and the mirroring. It is exactly the identity if there is none.
    pub stretch: Mat3,
}

impl Split {
    /// Splits a `transform`. There is no answer if it is not finite, or flattens space.
    pub fn of(transform: Transform3D) -> Option<Self> {
        let axes = transform.basis.to_core();
        let up = axes.y_axis.try_normalize()?;
        let back = axes.z_axis.reject_from_normalized(up).try_normalize()?;
        let rigid = Mat3::from_cols(up.cross(back), up, back);
        let stretch = rigid.transpose() * axes;
        let split = Self {
            position: transform.origin.to_core(),
            rotation: Quat::from_mat3(&rigid).normalize(),
            stretch: if stretch.abs_diff_eq(Mat3::IDENTITY, SAME_STRETCH) { Mat3::IDENTITY } else { stretch },
        };
        (stretch.determinant().is_normal() && transform.origin.is_finite()).then_some(split)
    }

    /// The stretch of a `transform`, or none if it cannot be split.
    pub fn stretch_of(transform: Transform3D) -> Mat3 {
        Self::of(transform).map_or(Mat3::IDENTITY, |split| split.stretch)
    }

    /// The transform without its stretch.
    pub fn rigid(&self) -> Transform3D {
        (self.position, self.rotation).to_engine()
    }
}
