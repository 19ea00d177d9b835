//! Where a vehicle's thrusters are, and what each carries.

use glam::{Vec3, Vec3Swizzles};

use super::mount::weight_shares;
use crate::math::PlaneFitter;
use crate::vehicle::Settings;

/// One thruster's place on the vehicle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ThrusterMount {
    /// Where the thruster is, from the centre of mass and in the vehicle's frame.
    pub anchor: Vec3,
    /// The thruster's share of the weight.
    pub share: f32,
    /// The thruster's height at rest on the flat, in metres.
    pub rest_height: f32,
}

/// What follows from the settings of all the thrusters.
#[derive(Clone, Debug)]
pub(crate) struct ThrusterLayout {
    pub mounts: Vec<ThrusterMount>,
    /// Fits a plane to one reading from each thruster.
    pub fitter: PlaneFitter,
    /// Where the thrusters' shares of the weight balance, from the centre of mass.
    pub balance: Vec3,
    /// The height of the centre of mass at rest on the thrusters, in metres.
    pub ride_height: f32,
    /// The room to keep under the hull, in metres.
    pub margin: f32,
}

impl ThrusterLayout {
    pub(super) fn new(settings: &Settings) -> Self {
        let anchors: Vec<Vec3> = settings.thrusters.iter().map(|at| at.position - settings.centre_of_mass).collect();
        let mean_y = anchors.iter().map(|anchor| anchor.y).sum::<f32>() / anchors.len().max(1) as f32;
        let ride_height = settings.hover.height - mean_y;
        let mount =
            |(&anchor, share): (&Vec3, f32)| ThrusterMount { anchor, share, rest_height: ride_height + anchor.y };
        let mounts: Vec<ThrusterMount> = anchors.iter().zip(weight_shares(&anchors)).map(mount).collect();
        let room = ride_height - settings.hull_shape().extent(Vec3::NEG_Y);
        Self {
            fitter: PlaneFitter::new(anchors.iter().map(|anchor| anchor.xz())),
            balance: mounts.iter().map(|mount| mount.anchor * mount.share).sum(),
            margin: settings.hover.clearance.min(0.5 * room).max(0.0),
            ride_height,
            mounts,
        }
    }
}
