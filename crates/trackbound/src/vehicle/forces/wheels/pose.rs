//! What each wheel is doing, for a game to draw and to sound.

use std::f64::consts::TAU;

use glam::{Mat3, Quat, Vec3};

use super::WheelMemory;
use crate::math::Lanewise;
use crate::math::rotation::exp;
use crate::vehicle::Surface;
use crate::vehicle::contacts::WheelContacts;
use crate::vehicle::laws::tyre::slip_angle;
use crate::vehicle::model::Model;

/// One wheel after the last tick. Vectors are in the vehicle's frame, from its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "wheel info")]
pub struct WheelState {
    /// The position of the hub, in metres.
    pub position: Vec3,
    /// The wheel's steering and spin, for a model whose axle is along X.
    pub rotation: Quat,
    /// How far the wheel has risen from rest, in metres. It is negative while the wheel hangs.
    #[doc(alias = "compression", alias = "suspension length")]
    pub travel: f32,
    /// How far the wheel is steered to the right, in radians.
    pub steer: f32,
    /// How far the wheel has turned forwards since the vehicle was made, in radians.
    pub spin: f64,
    /// The force that the wheel carries, in newtons.
    #[doc(alias = "suspension force", alias = "normal force")]
    pub load: f32,
    /// The angle from where the wheel points to where it is going, in radians. It is positive in a slide to the right.
    pub slip_angle: f32,
    /// How fast the tread slides over the ground, in m/s. It is 0 while the tyre grips, so it can drive a squeal.
    pub skid: f32,
    /// What the wheel stands on. In the air it is `None`.
    #[doc(alias = "contact", alias = "grounded")]
    pub surface: Option<Surface>,
}

/// The state of the wheel at an `index`, which points along a `heading`.
pub(in crate::vehicle) fn wheel_state(
    model: &Model,
    contacts: &WheelContacts,
    memory: &WheelMemory,
    index: usize,
    heading: Vec3,
) -> WheelState {
    let wheel = &model.settings.wheels[index];
    let mount = &model.chassis.wheels[index];
    let quad = &memory.quads[index / 4];
    let lane = index % 4;
    let contact = contacts.get(index).filter(|contact| contact.height <= wheel.radius + wheel.droop);
    let rise = contact.map_or(f32::MIN, |contact| (wheel.radius - contact.height) / contact.normal.dot(mount.up));
    let travel = rise.clamp(-wheel.droop, wheel.travel);
    let steer = libm::atan2f(heading.dot(mount.right), heading.dot(mount.forward));
    let mounted = Quat::from_mat3(&Mat3::from_cols(mount.right, mount.up, -mount.forward));
    WheelState {
        position: mount.anchor + mount.up * travel,
        rotation: mounted * exp(Vec3::NEG_Y * steer) * exp(Vec3::NEG_X * (quad.spin[lane] % TAU) as f32),
        travel,
        steer,
        spin: quad.spin[lane],
        load: quad.forces.load[lane] * model.settings.mass,
        slip_angle: slip_angle(quad.speed.lane(lane)),
        skid: quad.skid[lane],
        surface: contact.map(|contact| contact.owner.surface),
    }
}
