//! The rigid body that a host moves, and the controls that a player moves.

use glam::{Quat, Vec3};

/// Where a vehicle is and how it moves, in world space.
///
/// Between ticks these are the velocities that a rider would expect, also on a magnet, so a game may read and change
/// them freely.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// The centre of mass, in metres.
    pub position: Vec3,
    /// From the vehicle's frame to the world's.
    pub rotation: Quat,
    /// Of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// In radians per second. On a magnet, this leaves out the turn that follows the road's hills and twists.
    pub angular_velocity: Vec3,
}

impl Body {
    /// The way that the nose points.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The way that the roof faces.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Whether no part is NaN or infinite.
    pub fn is_finite(&self) -> bool {
        (self.position + self.velocity + self.angular_velocity).is_finite() && self.rotation.is_finite()
    }

    /// Turns the body and its motion about its centre of mass.
    pub(super) fn turn(&mut self, rotation: Quat) {
        self.rotation = (rotation * self.rotation).normalize();
        self.velocity = rotation * self.velocity;
        self.angular_velocity = rotation * self.angular_velocity;
    }
}

/// What a player asks of a vehicle. A value out of range is clamped, and NaN counts as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From −1 to 1. Against the motion it brakes, and then drives that way: one axis is enough for a keyboard.
    pub throttle: f32,
    /// From 0 to 1. It never becomes reverse.
    pub brake: f32,
    /// From −1 (left) to 1 (right).
    pub steer: f32,
    /// From 0 to 1.
    pub handbrake: f32,
}

impl Controls {
    /// Sets the [throttle](Self::throttle).
    #[must_use]
    pub const fn with_throttle(self, throttle: f32) -> Self {
        Self { throttle, ..self }
    }

    /// Sets the [brake](Self::brake).
    #[must_use]
    pub const fn with_brake(self, brake: f32) -> Self {
        Self { brake, ..self }
    }

    /// Sets the [steering](Self::steer).
    #[must_use]
    pub const fn with_steer(self, steer: f32) -> Self {
        Self { steer, ..self }
    }

    /// Sets the [handbrake](Self::handbrake).
    #[must_use]
    pub const fn with_handbrake(self, handbrake: f32) -> Self {
        Self { handbrake, ..self }
    }

    pub(super) fn in_range(self) -> Self {
        let from = |least: f32, value: f32| if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) };
        Self {
            throttle: from(-1.0, self.throttle),
            brake: from(0.0, self.brake),
            steer: from(-1.0, self.steer),
            handbrake: from(0.0, self.handbrake),
        }
    }
}
