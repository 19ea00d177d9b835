//! Where a vehicle begins: on a track, or anywhere else.

use glam::{Mat3, Quat, Vec3};

use super::{Body, Settings, Vehicle, World};
use crate::Error;
use crate::error::{Allowed, refuse_any};
use crate::track::{Place, Track, TrackId};

const SPEED: Allowed = Allowed(-1000.0..=1000.0, "m/s");

/// Where a vehicle begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "spawn point")]
pub enum Start {
    /// On a track, facing along it, with its springs at rest. On a guide, it stands on the real ground there.
    OnTrack {
        /// The track to start on.
        track: TrackId,
        /// Where the vehicle's middle is. The height is how far above its ride height it starts.
        place: Place,
        /// The speed along the track, in m/s. A negative speed rolls backwards.
        speed: f32,
    },
    /// Anywhere, with any pose and velocities.
    Free(Body),
}

impl Start {
    /// A start at rest on the centre line, `distance` metres along `track`.
    pub const fn at(track: TrackId, distance: f64) -> Self {
        Self::OnTrack { track, place: Place::new(distance, 0.0, 0.0), speed: 0.0 }
    }

    /// A start with the centre of mass at `position`, as upright as it can be while `facing` that way, and with a
    /// `velocity` in m/s.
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

    /// A start at rest on level ground, with the springs settled, over the point `ground` and `facing` that way.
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
        let rides = |track: &Track| track.kind().is_driven() || (settings.grinder && track.rail().is_some());
        refuse_any(
            &[("track", !world.tracks.get(track).is_some_and(rides))],
            "this is not a road, so a car cannot start on it",
        )
    }
}
