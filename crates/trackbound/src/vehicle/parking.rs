//! Keeps a parked vehicle exactly where it stopped.
//!
//! The tyres cancel speed, and whatever they miss would add up for ever. So a vehicle at rest remembers its place and
//! heading, and its tyres steer back to them. There is one anchor for the whole body: one for each wheel would fight.

use glam::{DVec3, Quat, Vec3};

use super::row::Motion;
use super::step::Tick;
use super::{Body, BodyId, Carrier, Vehicle};

/// It is at rest while no tyre rolls or slides faster than this, in m/s.
pub(crate) const AT_REST: f32 = 0.01;
/// The time in which most of a strain is taken back, in seconds.
pub(super) const RELAX: f32 = 0.1;

/// Where a vehicle stopped, in the frame of what carries it: the point of the ground under it, and its heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ParkingAnchor {
    carrier: Option<BodyId>,
    point: DVec3,
    heading: Vec3,
}

fn frame_of(carrier: Option<Carrier>) -> (DVec3, Quat) {
    carrier.map_or((DVec3::ZERO, Quat::IDENTITY), |carrier| (carrier.position.as_dvec3(), carrier.rotation))
}

impl ParkingAnchor {
    /// From a `point` and a `heading` in world space.
    pub fn new(carrier: Option<Carrier>, point: DVec3, heading: Vec3) -> Self {
        let (origin, rotation) = frame_of(carrier);
        Self {
            carrier: carrier.map(|carrier| carrier.body),
            point: rotation.conjugate().as_dquat() * (point - origin),
            heading: rotation.conjugate() * heading,
        }
    }

    pub fn is_on(&self, carrier: Option<Carrier>) -> bool {
        self.carrier == carrier.map(|carrier| carrier.body)
    }

    /// A conveyor belt moves with no body that moves.
    pub fn moved(self, shift: Vec3) -> Self {
        Self { point: self.point + shift.as_dvec3(), ..self }
    }

    /// From where it stopped to `point`, in world space.
    pub fn strayed(&self, carrier: Option<Carrier>, point: DVec3) -> Vec3 {
        let (origin, rotation) = frame_of(carrier);
        (point - origin - rotation.as_dquat() * self.point).as_vec3()
    }
}

impl Vehicle {
    /// Whether it stands still on whatever it is on.
    pub fn is_parked(&self) -> bool {
        self.hold.is_some()
    }

    /// How far the body has strayed, as a motion for the tyres to cancel.
    pub(super) fn strain(&mut self, body: &Body, tick: &Tick) -> Option<Motion> {
        let carrier = self.sensed.carrier;
        self.hold.take_if(|hold| !hold.is_on(carrier));
        let mut hold = self.hold?;
        if self.corners.contacts().flatten().all(|on| on.body.is_none()) {
            hold = hold.moved(tick.axes * self.sensed.ground_velocity * tick.dt);
            self.hold = Some(hold);
        }
        let shift = hold.strayed(carrier, self.under(body));
        let yaw = (frame_of(carrier).1 * hold.heading).dot(tick.axes.x_axis);
        Some(Motion { linear: tick.axes.mul_transpose_vec3(shift) * tick.relax, angular: Vec3::Y * (yaw * tick.relax) })
    }

    /// Takes hold or lets go, given the fastest `slip` of a loaded tyre.
    pub(super) fn update_hold(&mut self, body: &Body, slip: Option<f32>) {
        let here = || ParkingAnchor::new(self.sensed.carrier, self.under(body), body.forward());
        self.hold = slip.filter(|&slip| slip < AT_REST).map(|_| self.hold.unwrap_or_else(here));
    }

    /// A point that stays put when the body only leans on its springs.
    fn under(&self, body: &Body) -> DVec3 {
        body.position.as_dvec3() - (body.up() * self.chassis.ride_height).as_dvec3()
    }
}
