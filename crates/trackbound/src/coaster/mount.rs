//! A point that is fixed to a car, and the force that is felt there.

use glam::{DQuat, DVec3, dvec3};

use crate::math::rotation::about;
use crate::track::{Frame, Track};
use crate::{GForce, STANDARD};

/// A car's wheels are this far ahead of its middle and behind it, in metres. Its roll and its pitch change no more
/// suddenly than they can tell.
const BOGIE: f64 = 0.5;

/// A frame that moves with a car. Its vectors are in its own axes: right, up and back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mount {
    pub frame: Frame,
    /// The acceleration of the frame's origin, less gravity, in m/s².
    pub felt: DVec3,
    /// The angular velocity, in radians a second.
    pub spin: DVec3,
    /// The angular acceleration, in radians a second squared.
    pub spin_rate: DVec3,
}

impl Mount {
    /// The frame of a `track`'s line, which is passed at this `speed` and `acceleration`. It is not yet [turning](Self::turning).
    #[inline]
    pub fn on_line(track: &Track, distance: f64, speed: f64, acceleration: f64, gravity: DVec3) -> Self {
        let (frame, curvature) = track.frame_and_curvature(distance);
        let felt = curvature * (speed * speed) + frame.forward * acceleration - gravity;
        let felt = dvec3(felt.dot(frame.right), felt.dot(frame.up), -felt.dot(frame.forward));
        Self { frame, felt, spin: DVec3::ZERO, spin_rate: DVec3::ZERO }
    }

    /// This frame with its angular motion, which only points off the line need.
    #[inline]
    pub fn turning(self, track: &Track, distance: f64, speed: f64, acceleration: f64) -> Self {
        let behind = track.turning(distance - BOGIE);
        let ahead = track.turning(distance + BOGIE);
        let mean = 0.5 * (behind + ahead);
        let spin_rate = (ahead - behind) * (speed * speed / (2.0 * BOGIE)) + mean * acceleration;
        Self { spin: mean * speed, spin_rate, ..self }
    }

    /// The frame that is at an `offset` from this one, and moves with it.
    #[inline]
    pub fn moved(self, offset: DVec3) -> Self {
        let Frame { position, forward, right, up } = self.frame;
        let position = position + right * offset.x + up * offset.y - forward * offset.z;
        let felt = self.felt + self.spin_rate.cross(offset) + self.spin.cross(self.spin.cross(offset));
        Self { frame: Frame { position, ..self.frame }, felt, ..self }
    }

    /// The frame that turns on this one about an `axis`, with this `angle`, `rate` and `acceleration`.
    pub fn hinged(self, axis: DVec3, angle: f64, rate: f64, acceleration: f64) -> Self {
        let turn: DQuat = about(axis, angle);
        let spin = self.spin + axis * rate;
        let spin_rate = self.spin_rate + axis * acceleration + self.spin.cross(axis * rate);
        let [felt, spin, spin_rate] = [self.felt, spin, spin_rate].map(|vector| turn.conjugate() * vector);
        Self { frame: Frame::new(self.frame.position, self.frame.rotation() * turn), felt, spin, spin_rate }
    }

    /// The force on a rider here who leans back by `pitch` radians, along that rider's own axes.
    #[inline]
    pub fn g_force(&self, pitch: f64) -> GForce<f64> {
        let felt = if pitch == 0.0 { self.felt } else { about(DVec3::X, -pitch) * self.felt } * (1.0 / STANDARD);
        GForce { vertical: felt.y, lateral: felt.x, longitudinal: -felt.z }
    }
}
