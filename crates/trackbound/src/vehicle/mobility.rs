//! How a vehicle answers an impulse from another: in a bump, or through a hitch. All is in world space and in SI units.

use glam::{Mat3, Vec3};

use super::collide::stance::Stance;
use super::laws::row::Motion;
use super::{Body, Vehicle};

/// A steady vehicle keeps this share of its freedom to be lifted, so that no pair of vehicles is quite immovable.
const LEAST_LIFT: f32 = 0.01;

/// The inverses of a body's mass and inertia.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mobility {
    /// The change of velocity from an impulse.
    linear: Mat3,
    /// The change of angular velocity from an angular impulse.
    pub angular: Mat3,
}

/// The matrix that takes a vector to its part along a unit `axis`.
fn projection(axis: Vec3) -> Mat3 {
    Mat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z)
}

impl Mobility {
    /// The change of motion from an `impulse` at the point that is `arm` from the centre of mass.
    pub fn response(&self, arm: Vec3, impulse: Vec3) -> Motion {
        Motion { linear: self.linear * impulse, angular: self.angular * arm.cross(impulse) }
    }

    /// The matrix that gives the velocity which a point gains from an impulse there.
    pub fn at(&self, arm: Vec3) -> Mat3 {
        let [x, y, z] = Vec3::AXES.map(|axis| self.response(arm, axis).at(arm));
        Mat3::from_cols(x, y, z)
    }
}

impl Body {
    /// Adds a `change` of motion that is in world space.
    pub(crate) fn gain(&mut self, change: Motion) {
        self.velocity += change.linear;
        self.angular_velocity += change.angular;
    }

    /// The velocity of the point that is `arm` from the centre of mass.
    pub(crate) fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(arm)
    }
}

impl Vehicle {
    /// The mobility of the vehicle as a free `body`.
    pub(crate) fn mobility(&self, body: &Body) -> Mobility {
        let inv_mass = self.settings().mass.recip();
        let axes = Mat3::from_quat(body.rotation);
        let inv_inertia = Mat3::from_diagonal(self.model.chassis.inv_inertia * inv_mass);
        Mobility { linear: Mat3::IDENTITY * inv_mass, angular: axes * inv_inertia * axes.transpose() }
    }

    /// The mobility of the vehicle in a bump. It has its [weight](super::Bumps::weight) for that, and on the ground it is as
    /// hard to lift or tip as it is [steady](super::Hull::steadiness).
    pub(crate) fn mobility_in_bump(&self, body: &Body, gravity: Vec3) -> Mobility {
        let settings = self.settings();
        let weight = settings.bumps.weight * if self.is_attacking() { settings.attack.weight } else { 1.0 };
        let free = self.mobility(body);
        let steadiness = if self.contacts.on_ground { settings.hull.steadiness } else { 0.0 };
        let up = projection(Stance::new(&self.model, &self.state, &self.contacts, body, gravity).up());
        let along_ground = Mat3::IDENTITY - up * (steadiness * (1.0 - LEAST_LIFT));
        let angular = free.angular * (1.0 - steadiness) + up * free.angular * up * steadiness;
        Mobility { linear: along_ground * free.linear * weight.recip(), angular: angular * weight.recip() }
    }
}
