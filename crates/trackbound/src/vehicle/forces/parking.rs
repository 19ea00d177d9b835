//! Keeps a parked vehicle exactly where it stopped.
//!
//! The tyres cancel speed, and whatever they miss would add up for ever. So a vehicle at rest remembers its place and
//! heading, and its tyres steer back to them. There is one anchor for the whole body: one for each wheel would fight.

use glam::{DVec3, Quat, Vec3};

use crate::vehicle::laws::row::Motion;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, BodyId, Carrier};

/// A vehicle is at rest while no tyre rolls or slides faster than this, in m/s.
pub(crate) const REST_SPEED: f32 = 0.01;

/// Where a vehicle stopped, in the frame of whatever carries it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ParkingAnchor {
    /// Whether the vehicle is parked on a moving body. If it is not, the anchor is in world space.
    is_carried: bool,
    /// That body, if there is one. An `Option` would cost each vehicle of a fleet 8 more bytes.
    carrier: BodyId,
    point: DVec3,
    /// The way that the nose pointed.
    heading: Vec3,
}

/// The origin and the rotation of a `carrier`, or else of the world.
fn frame_of(carrier: Option<Carrier>) -> (DVec3, Quat) {
    carrier.map_or((DVec3::ZERO, Quat::IDENTITY), |carrier| (carrier.position.as_dvec3(), carrier.rotation))
}

impl ParkingAnchor {
    /// An anchor at a `point` and a `heading` in world space.
    pub fn new(carrier: Option<Carrier>, point: DVec3, heading: Vec3) -> Self {
        let (origin, rotation) = frame_of(carrier);
        Self {
            is_carried: carrier.is_some(),
            carrier: carrier.map_or(BodyId(0), |carrier| carrier.body),
            point: rotation.conjugate().as_dquat() * (point - origin),
            heading: rotation.conjugate() * heading,
        }
    }

    /// Whether the anchor is fixed to this `carrier`, or with `None` to the world.
    pub fn is_on(&self, carrier: Option<Carrier>) -> bool {
        self.is_carried.then_some(self.carrier) == carrier.map(|carrier| carrier.body)
    }

    /// The anchor after a `shift`. A conveyor belt moves it so, having no body that moves.
    pub fn moved(self, shift: Vec3) -> Self {
        Self { point: self.point + shift.as_dvec3(), ..self }
    }

    /// The vector from the anchor to a `point`, in world space.
    pub fn error(&self, carrier: Option<Carrier>, point: DVec3) -> Vec3 {
        let (origin, rotation) = frame_of(carrier);
        (point - origin - rotation.as_dquat() * self.point).as_vec3()
    }
}

/// How far a parked body has strayed from its `anchor`, as a motion for the tyres to cancel. The anchor moves on with a
/// conveyor belt, and is dropped if the vehicle is now on something else.
#[inline]
pub(in crate::vehicle) fn measure_strain(
    tick: &Tick,
    body: &Body,
    anchor: &mut Option<ParkingAnchor>,
) -> Option<Motion> {
    let carrier = tick.contacts.carrier;
    anchor.take_if(|anchor| !anchor.is_on(carrier));
    let anchor = anchor.as_mut()?;
    if tick.contacts.wheels.iter().flatten().all(|contact| contact.owner.body.is_none()) {
        *anchor = anchor.moved(tick.ground_velocity() * tick.dt);
    }
    let (_, carrier_rotation) = frame_of(carrier);
    let shift = anchor.error(carrier, ground_point(tick, body));
    let yaw = (carrier_rotation * anchor.heading).dot(tick.axes.x_axis);
    let rate = tick.dynamics.parking_rate;
    Some(Motion { linear: tick.to_local(shift) * rate, angular: Vec3::Y * (yaw * rate) })
}

/// Sets or drops the `anchor`, given the fastest `slip` of a loaded tyre, in m/s.
#[inline]
pub(in crate::vehicle) fn park_or_release(
    tick: &Tick,
    body: &Body,
    slip: Option<f32>,
    anchor: &mut Option<ParkingAnchor>,
) {
    if slip.is_some_and(|slip| slip < REST_SPEED) {
        anchor
            .get_or_insert_with(|| ParkingAnchor::new(tick.contacts.carrier, ground_point(tick, body), body.forward()));
    } else {
        *anchor = None;
    }
}

/// The point of the ground under a body. It stays put when the body only leans on its springs.
fn ground_point(tick: &Tick, body: &Body) -> DVec3 {
    body.position.as_dvec3() - (body.up() * tick.chassis.ride_height).as_dvec3()
}
