//! The rigid body that a host moves.

use glam::{Quat, Vec3};

use crate::math::rotation::{exp, log};

/// Where a vehicle is and how it moves, in world space.
///
/// Between ticks these are the velocities that a rider would expect, also on a magnet, so a game may read and change
/// them freely.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "rigid body", alias = "transform")]
pub struct Body {
    /// The position of the centre of mass, in metres.
    pub position: Vec3,
    /// The rotation from the vehicle's frame to the world's.
    pub rotation: Quat,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// The angular velocity, in radians per second. On a magnet, this leaves out the turn that follows the road's hills
    /// and twists.
    pub angular_velocity: Vec3,
}

impl Body {
    /// The way that the nose points.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The speed that a speedometer shows, in m/s. It is negative in reverse.
    pub fn forward_speed(&self) -> f32 {
        self.velocity.dot(self.forward())
    }

    /// The way that the roof faces.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// The body after `dt` seconds at its velocities. This is all that a host does to a vehicle that hits nothing.
    #[must_use]
    pub fn advanced(&self, dt: f32) -> Self {
        let rotation = (exp(self.angular_velocity * dt) * self.rotation).normalize();
        Self { position: self.position + self.velocity * dt, rotation, ..*self }
    }

    /// The body at the pose that it has, with the velocities that take it to a `position` and a `rotation` in `dt`
    /// seconds. A host uses this to move a kinematic body.
    #[must_use]
    pub fn bound_for(&self, position: Vec3, rotation: Quat, dt: f32) -> Self {
        let angular_velocity = log(rotation * self.rotation.conjugate()) / dt;
        Self { velocity: (position - self.position) / dt, angular_velocity, ..*self }
    }

    /// Whether no part is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        let rotation = self.rotation.xyz() + self.rotation.w;
        (self.position + self.velocity + self.angular_velocity + rotation).element_sum().is_finite()
    }

    /// Whether a host could move the body without overflowing: it is finite, and no further or faster than anything
    /// could be.
    #[inline]
    pub fn is_sound(&self) -> bool {
        let parts = [(self.position, 2e8), (self.velocity, 1e5), (self.angular_velocity, 1e5)];
        parts.iter().all(|(vector, most)| vector.length_squared() < most * most) && self.rotation.is_finite()
    }

    /// The same body with a rotation of unit length. If its rotation is zero, the result is not [sound](Self::is_sound).
    pub(crate) fn normalized(self) -> Self {
        Self { rotation: glam::Vec4::from(self.rotation).try_normalize().map_or(Quat::NAN, Quat::from_vec4), ..self }
    }

    /// Adds every bit of the pose and the velocities to a hash.
    pub(crate) fn digest(&self, hasher: &mut impl std::hash::Hasher) {
        let vectors =
            [self.position, self.velocity, self.angular_velocity].into_iter().flat_map(|vector| vector.to_array());
        for number in vectors.chain(self.rotation.to_array()) {
            hasher.write(&number.to_le_bytes());
        }
    }

    /// Turns the body and its motion about its centre of mass.
    pub(super) fn turn(&mut self, rotation: Quat) {
        self.rotation = (rotation * self.rotation).normalize();
        self.velocity = rotation * self.velocity;
        self.angular_velocity = rotation * self.angular_velocity;
    }
}
