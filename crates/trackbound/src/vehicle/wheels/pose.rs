//! What each wheel is doing, for a game to draw and to sound.

use std::f64::consts::TAU;

use glam::{Mat3, Quat, Vec3};

use crate::math::rotation::exp;
use crate::vehicle::laws::tyre::slip_angle;
use crate::vehicle::{Surface, Vehicle};

/// One wheel after the last tick. Vectors are in the vehicle's frame, from its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// Its hub, in metres.
    pub position: Vec3,
    /// Its steering and its spin, for a model whose axle is along X.
    pub rotation: Quat,
    /// How far it has risen from rest, in metres. Negative hangs.
    pub travel: f32,
    /// To the right, in radians.
    pub steer: f32,
    /// How far it has turned forwards since the vehicle was made, in radians.
    pub spin: f64,
    /// What it carries, in newtons.
    pub load: f32,
    /// From where it points to where it is going, in radians. Positive slides to its right.
    pub slip_angle: f32,
    /// How fast its tread slides over the ground, in m/s. It is 0 while the tyre grips, so it can drive a squeal.
    pub skid: f32,
    /// What it stands on.
    pub surface: Option<Surface>,
}

impl Vehicle {
    /// Its wheels, in the order of the settings.
    pub fn wheels(&self) -> impl ExactSizeIterator<Item = WheelState> {
        (0..self.corners.len()).map(|index| {
            let wheel = &self.settings.wheels[index];
            let mount = &self.chassis.mounts[index];
            let four = &self.corners.fours[index / 4];
            let lane = index % 4;
            let contact = four.ground.get(lane).filter(|contact| contact.height <= wheel.radius + wheel.droop);
            let rise =
                contact.map_or(f32::MIN, |contact| (wheel.radius - contact.height) / contact.normal.dot(mount.up));
            let travel = rise.clamp(-wheel.droop, wheel.travel);
            let heading = self.heading(index);
            let steer = libm::atan2f(heading.dot(mount.right), heading.dot(mount.forward));
            let mounted = Quat::from_mat3(&Mat3::from_cols(mount.right, mount.up, -mount.forward));
            WheelState {
                position: mount.anchor + mount.up * travel,
                rotation: mounted * exp(Vec3::NEG_Y * steer) * exp(Vec3::NEG_X * (four.spin[lane] % TAU) as f32),
                travel,
                steer,
                spin: four.spin[lane],
                load: four.load[lane] * self.settings.mass,
                slip_angle: slip_angle(four.speed.get(lane)),
                skid: four.skid[lane],
                surface: contact.map(|contact| contact.surface),
            }
        })
    }
}
