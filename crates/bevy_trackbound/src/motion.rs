//! The velocities of a vehicle, a train or a grinder.

use bevy::prelude::*;
use trackbound::vehicle::Body;

use crate::convert::ToBevy;

/// How a vehicle or a [`Grinder`](crate::Grinder) moves, in world space, with any engine or none. Read it, or set it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[type_path = "bevy_trackbound::vehicle"]
pub struct Motion {
    /// The velocity, in m/s.
    pub velocity: Vec3,
    /// The angular velocity, in radians per second.
    pub angular_velocity: Vec3,
}

impl Motion {
    /// The motion of something that moves at a `velocity`, without turning.
    pub const fn linear(velocity: Vec3) -> Self {
        Self { velocity, angular_velocity: Vec3::ZERO }
    }

    pub(crate) fn of(body: &Body) -> Self {
        Self { velocity: body.velocity.to_bevy(), angular_velocity: body.angular_velocity.to_bevy() }
    }
}
