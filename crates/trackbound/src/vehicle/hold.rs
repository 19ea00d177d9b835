//! Keeps a parked vehicle exactly where it stopped.
//!
//! The tyres cancel speed, and whatever they miss would add up for ever. So a vehicle at rest remembers its place and
//! heading, and its tyres steer back to them. There is one anchor for the whole body: one for each wheel would fight.

use glam::{DVec3, Vec3};

use super::Body;
use super::row::Motion;
use super::step::Tick;

/// It is at rest while no tyre rolls or slides faster than this, in m/s.
const AT_REST: f32 = 0.01;
/// The time in which most of a strain is taken back, in seconds.
pub(super) const RELAX: f32 = 0.1;

/// Where the vehicle stopped, if it has: the point of the ground under it, and its heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Hold(Option<(DVec3, Vec3)>);

impl Hold {
    /// How far the body has strayed, as a motion for the tyres to cancel.
    pub fn strain(&self, body: &Body, ride_height: f32, tick: &Tick) -> Option<Motion> {
        let (anchor, heading) = self.0?;
        let shift = tick.axes.mul_transpose_vec3((under(body, ride_height) - anchor).as_vec3());
        let yaw = heading.dot(tick.axes.x_axis);
        Some(Motion { linear: shift * tick.relax, angular: Vec3::Y * (yaw * tick.relax) })
    }

    /// Moves the anchor as far as the ground has `moved` in the last tick.
    pub fn carry(&mut self, moved: Vec3) {
        self.0 = self.0.map(|(anchor, heading)| (anchor + moved.as_dvec3(), heading));
    }

    /// Takes hold or lets go, given the fastest `slip` of a loaded tyre.
    pub fn update(&mut self, body: &Body, ride_height: f32, slip: Option<f32>) {
        let here = || (under(body, ride_height), body.forward());
        self.0 = slip.filter(|&slip| slip < AT_REST).map(|_| self.0.unwrap_or_else(here));
    }
}

/// A point that stays put when the body only leans on its springs.
fn under(body: &Body, ride_height: f32) -> DVec3 {
    body.position.as_dvec3() - (body.up() * ride_height).as_dvec3()
}
