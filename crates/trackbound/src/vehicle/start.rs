//! Puts a vehicle on a track, or anywhere else.

use glam::{Mat3, Quat, Vec3};

use super::spot::Spot;
use super::{Body, Settings, Vehicle, World};
use crate::Error;
use crate::error::{Allowed, refuse_any};
use crate::track::{Kind, Place, Track, TrackId};

const SPEED: Allowed = Allowed(-1000.0..=1000.0, "m/s");

/// Where a vehicle begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// On a track, facing along it, with its springs at rest.
    OnTrack {
        /// Which one.
        track: TrackId,
        /// Where its middle is. The height is how far above its ride height it is.
        place: Place,
        /// In m/s. Negative rolls backwards.
        speed: f32,
    },
    /// Anywhere, in any state.
    Free(Body),
}

impl Start {
    /// At rest on the centre line, `distance` metres along `track`.
    pub const fn at(track: TrackId, distance: f64) -> Self {
        Self::OnTrack { track, place: Place::new(distance, 0.0, 0.0), speed: 0.0 }
    }

    /// With its centre of mass at `position`, as upright as it can be while `facing` that way, and at a `velocity` in m/s.
    ///
    /// # Errors
    /// If `facing` has no length.
    pub fn facing(position: Vec3, facing: Vec3, velocity: Vec3) -> Result<Self, Error> {
        Allowed::DIRECTION.check_all("facing", facing.to_array())?;
        let back = -facing.try_normalize().ok_or_else(|| Error::invalid("this has no length").within("facing"))?;
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Ok(Self::Free(Body { position, rotation, velocity, angular_velocity: Vec3::ZERO }))
    }

    /// At rest on level ground, with its springs settled, over the point `ground` and `facing` that way.
    ///
    /// # Errors
    /// If a setting is out of range, or `facing` has no level part.
    pub fn standing(settings: &Settings, ground: Vec3, facing: Vec3) -> Result<Self, Error> {
        let height = Vehicle::new(settings.clone())?.ride_height();
        Self::facing(ground + Vec3::Y * height, facing.with_y(0.0), Vec3::ZERO)
    }

    /// Refuses a start that is nowhere in this world, by the names that files give its parts.
    ///
    /// # Errors
    /// If there is no such track, or a number is not finite or is out of range.
    pub fn check(&self, world: &World) -> Result<(), Error> {
        match *self {
            Self::OnTrack { track, place, speed } => {
                let track =
                    world.tracks.get(track).ok_or_else(|| Error::invalid("there is no such track").within("track"))?;
                track.locate(place.distance).map_err(|error| error.within("start"))?;
                Allowed(-10_000.0..=10_000.0, "m").check("offset", place.offset)?;
                Allowed(-10.0..=100_000.0, "m").check("drop", place.height)?;
                SPEED.check("speed", speed)
            }
            Self::Free(body) => {
                Allowed::COORDINATE.check_all("position", body.position.to_array())?;
                Allowed(0.99..=1.01, "").check("rotation", body.rotation.length())?;
                SPEED.check_all("velocity", body.velocity.to_array())?;
                Allowed(-1000.0..=1000.0, "rad/s").check_all("angular_velocity", body.angular_velocity.to_array())
            }
        }
    }

    /// Refuses a start on a track that such a vehicle cannot ride.
    pub(crate) fn suits(&self, settings: &Settings, world: &World) -> Result<(), Error> {
        let Self::OnTrack { track, .. } = *self else { return Ok(()) };
        let rides = |track: &Track| track.kind() == Kind::Road || (settings.grinder && track.rail().is_some());
        refuse_any(
            &[("track", !world.tracks.get(track).is_some_and(rides))],
            "this is not a road, so a car cannot start on it",
        )
    }
}

impl Vehicle {
    /// Forgets where the vehicle was, and returns its body at `start`.
    ///
    /// # Errors
    /// If the start fails its [check](Start::check), or is on a track that it cannot ride.
    pub fn start(&mut self, start: &Start, world: &World) -> Result<Body, Error> {
        start.check(world).and(start.suits(&self.settings, world))?;
        self.forget();
        let (body, spot) = match *start {
            Start::OnTrack { track: id, place, speed } => {
                let track = &world.tracks.tracks()[id.0];
                let body = self.resting(id, track, place, speed);
                let spot = Spot::near(id, track, body.position, track.wrap(place.distance));
                (body, Some(spot).filter(|_| track.kind() == Kind::Road))
            }
            Start::Free(body) => (Body { rotation: body.rotation.normalize(), ..body }, None),
        };
        // The length of the next tick is not known, so the first step looks again.
        self.sense(&body, spot, world, 0.0);
        self.sensed.pose = None;
        self.craft.lose_up();
        self.engage(body.forward_speed());
        Ok(body)
    }

    fn resting(&self, id: TrackId, track: &Track, place: Place, speed: f32) -> Body {
        let frame = track.surface(Place { height: self.ride_height().into(), ..place });
        let mut body = Body {
            position: frame.position.as_vec3(),
            rotation: frame.rotation().as_quat().normalize(),
            velocity: frame.forward.as_vec3() * speed,
            angular_velocity: Vec3::ZERO,
        };
        // On a curved surface the wheels are not on the plane under the middle.
        let error = self.ride_error_at(&Spot::near(id, track, body.position, track.wrap(place.distance)), track, &body);
        body.position = (frame.position + frame.up * (place.height - f64::from(error))).as_vec3();
        body
    }

    /// The mean height of the wheels' or thrusters' anchors above `track`, less its value at rest on the flat.
    pub(super) fn ride_error_at(&self, spot: &Spot, track: &Track, body: &Body) -> f32 {
        let height = |anchor: Vec3, _| Some(spot.beside(track, body.rotation * anchor).place.height as f32);
        self.mean_error(height).unwrap_or_default()
    }

    /// The mean, over the wheels or thrusters that carry it, of each one's `height` less its height at rest. That is
    /// told the anchor, and the height that was last sensed.
    pub(super) fn mean_error(&self, height: impl Fn(Vec3, Option<f32>) -> Option<f32>) -> Option<f32> {
        if self.hovering {
            return self.craft.mean_error(height);
        }
        let bearing = || (0..self.corners.len()).filter(|&index| self.chassis.mounts[index].preload > 0.0);
        let error = |index: usize| {
            let sensed = self.corners.contact(index).map(|contact| contact.height);
            Some(height(self.chassis.mounts[index].anchor, sensed)? - self.settings.wheels[index].radius)
        };
        Some(bearing().map(error).sum::<Option<f32>>()? / bearing().count().max(1) as f32)
    }
}
