//! Between Bevy's `glam` and the core's, which is a later version.

use bevy::math::DVec3;
use bevy::prelude::*;
use trackbound::glam;
use trackbound::track::Frame;
use trackbound::vehicle::Body;

/// One of the core's vectors, rotations or poses as Bevy's, in `f32`.
pub trait ToBevy {
    /// Bevy's type for the value.
    type Output;

    /// Converts the value to Bevy's type.
    fn to_bevy(self) -> Self::Output;
}

/// One of Bevy's vectors or rotations as the core's.
pub trait ToCore {
    /// The core's type for the value.
    type Output;

    /// Converts the value to the core's type.
    fn to_core(self) -> Self::Output;
}

macro_rules! conversions {
    ($trait:ident :: $method:ident: $($from:ty => $to:ty, |$value:ident| $body:expr;)*) => {$(
        impl $trait for $from {
            type Output = $to;

            #[inline]
            fn $method(self) -> $to {
                let $value = self;
                $body
            }
        }
    )*};
}

conversions! { ToBevy::to_bevy:
    glam::Vec3 => Vec3, |vector| vector.to_array().into();
    glam::DVec3 => Vec3, |vector| vector.as_vec3().to_bevy();
    glam::Quat => Quat, |rotation| Quat::from_array(rotation.to_array());
    glam::DQuat => Quat, |rotation| rotation.as_quat().to_bevy().normalize();
    (glam::Vec3, glam::Quat) => Transform, |pose| {
        Transform::from_translation(pose.0.to_bevy()).with_rotation(pose.1.to_bevy())
    };
    Body => Transform, |body| (body.position, body.rotation).to_bevy();
    Frame => Transform, |frame| {
        Transform::from_translation(frame.position.to_bevy()).with_rotation(frame.rotation().to_bevy())
    };
}

conversions! { ToCore::to_core:
    Vec3 => glam::Vec3, |vector| vector.to_array().into();
    DVec3 => glam::DVec3, |vector| vector.to_array().into();
    Quat => glam::Quat, |rotation| glam::Quat::from_array(rotation.to_array());
}

/// A body from Bevy's terms.
pub(crate) fn body(position: Vec3, rotation: Quat, velocity: Vec3, angular_velocity: Vec3) -> Body {
    Body {
        position: position.to_core(),
        rotation: rotation.to_core(),
        velocity: velocity.to_core(),
        angular_velocity: angular_velocity.to_core(),
    }
}
