//! Places that automatic drivers seek or avoid.

use glam::DVec3;

use crate::Error;
use crate::error::Allowed;
use crate::track::{Network, Track, TrackId};

/// A spot counts for a road that it is within this many metres of, besides its own radius.
const REACH: f64 = 3.0;

/// A place that automatic drivers with a skill go out of their way to drive through, or to miss.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "item box", alias = "mine", alias = "pickup")]
pub struct Spot {
    /// The middle of the spot, in metres.
    pub position: DVec3,
    /// The spot's radius, in metres.
    pub radius: f32,
    /// The seconds that a driver would give up to drive through the spot. If it is negative, a driver would give up that
    /// much to miss it.
    pub worth: f32,
}

impl Spot {
    /// A spot that is worth a second, such as an item box.
    pub const fn seek(position: DVec3, radius: f32) -> Self {
        Self { position, radius, worth: 1.0 }
    }

    /// A spot that would cost three seconds, such as a mine.
    pub const fn avoid(position: DVec3, radius: f32) -> Self {
        Self { position, radius, worth: -3.0 }
    }

    /// Sets the [worth](Self::worth).
    #[must_use]
    pub const fn with_worth(self, worth: f32) -> Self {
        Self { worth, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Allowed::COORDINATE.check_all("position", self.position.to_array())?;
        Allowed(0.001..=1000.0, "m").check("radius", self.radius)?;
        Allowed(-1000.0..=1000.0, "s").check("worth", self.worth)
    }
}

/// A [`Spot`], with its place on the nearest road.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedSpot {
    pub spot: Spot,
    /// The road that the spot is on, if it is on one.
    pub track: Option<TrackId>,
    pub distance: f64,
    pub offset: f32,
}

impl PlacedSpot {
    pub fn new(spot: Spot, tracks: &Network) -> Self {
        let is_road = |_, track: &Track| track.kind().is_driven();
        let Some((id, nearest)) = tracks.nearest_where(spot.position, REACH + f64::from(spot.radius), is_road) else {
            return Self { spot, track: None, distance: 0.0, offset: 0.0 };
        };
        let place = tracks.tracks()[id.0].project_surface(spot.position, nearest.place.distance).place;
        Self { spot, track: Some(id), distance: place.distance, offset: place.offset as f32 }
    }
}
