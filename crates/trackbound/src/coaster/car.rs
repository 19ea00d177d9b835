//! Where a car is, and what its riders feel, from the track's geometry alone.

use glam::DVec3;

use crate::track::{Frame, Track};
use crate::{GForce, STANDARD};

/// A car's wheels are this far ahead of its middle and behind it, in metres. Its roll and its pitch change no more
/// suddenly than they can tell.
const BOGIE: f64 = 0.5;

/// One car of a train, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Car {
    /// The car's position and orientation, midway between the rails.
    pub pose: Frame,
    /// The position of the riders' hearts, in metres.
    pub seat: DVec3,
    /// The force that the riders feel, in g.
    pub g_force: GForce<f64>,
}

impl Car {
    /// A car with this speed and acceleration along the line, whose seat is `raised` above the track's heartline.
    #[inline]
    pub(super) fn on(track: &Track, distance: f64, speed: f64, acceleration: f64, raised: f64, gravity: DVec3) -> Self {
        let (frame, curvature) = track.frame_and_curvature(distance);
        let heartline = track.heartline();
        let square = speed * speed;
        let height = heartline.over_line() + raised;
        let mut felt = curvature * square + frame.forward * acceleration - gravity;
        if height != 0.0 {
            // The seat is at c + height·up, so it has those derivatives of the up as well.
            let behind = track.up_derivative(distance - BOGIE);
            let ahead = track.up_derivative(distance + BOGIE);
            let tilting = 0.5 * (behind + ahead);
            let bending = ((ahead - behind) / (2.0 * BOGIE)).reject_from_normalized(frame.up);
            felt += ((bending - frame.up * tilting.length_squared()) * square + tilting * acceleration) * height;
        }
        let [vertical, lateral, longitudinal] =
            [frame.up, frame.right, frame.forward].map(|axis| felt.dot(axis) * (1.0 / STANDARD));
        Self {
            pose: Frame { position: frame.point_above(heartline.over_line() - heartline.height), ..frame },
            seat: frame.point_above(height),
            g_force: GForce { vertical, lateral, longitudinal },
        }
    }
}
