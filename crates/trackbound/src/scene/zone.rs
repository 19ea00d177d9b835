//! Zones and junctions in a scene.

use super::section::Barriers;
use crate::Error;
use crate::error::Allowed;
use crate::track::{Anchor, Frame, Place, Track, TrackId, Zone};

/// One of a track's `zones`. [`Zone`] says more of each key.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ZoneEntry {
    /// Where the zone begins along the track.
    pub from: Anchor,
    /// Where the zone ends. If it begins at a piece's name, that piece's end by default. A zone that is only a line
    /// ends where it begins.
    pub to: Option<Anchor>,
    /// The least and the greatest offset that the zone covers, in metres. From edge to edge by default.
    pub offsets: Option<Vec<f64>>,
    /// Turns the road's magnet on or off within the zone.
    pub magnet: Option<bool>,
    /// Scales tyres' friction within the zone.
    pub grip: Option<f32>,
    /// An acceleration along the track, in m/s².
    pub boost: Option<f32>,
    /// Whether the surface is missing.
    pub gap: Option<bool>,
    /// Changes the barriers, on the sides that the offsets reach.
    pub barriers: Option<Barriers>,
    /// Any text that the game wants to know the zone by.
    pub tag: Option<String>,
}

impl ZoneEntry {
    pub(super) fn build(&self) -> Result<Zone, Error> {
        let to = match &self.to {
            Some(to) => to.clone(),
            None => self.from.end_of_piece()?,
        };
        let mut zone = Zone::new(&self.from, to);
        match self.offsets.as_deref() {
            Some(&[least, greatest]) => zone.offsets = least..=greatest,
            Some(_) => return Err(Error::invalid("expected two numbers, such as [-2, 2]").within("offsets")),
            None => {}
        }
        zone.magnet = self.magnet;
        zone.grip = self.grip;
        zone.boost = self.boost;
        zone.gap = self.gap == Some(true);
        if let Some(barriers) = self.barriers {
            zone.barriers = barriers.heights()?.map(Some);
        }
        zone.tag.clone_from(&self.tag);
        Ok(zone)
    }
}

/// A place on a track, by the track's name: `{ track = "main", at = "fork + 10" }`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Link {
    /// The track's name.
    pub track: String,
    /// How far along the track the place is.
    pub at: Anchor,
    /// The offset to the right of the track's centre line, in metres.
    pub offset: Option<f64>,
}

/// A [`Link`] that has been found on its track.
#[derive(Clone, Copy)]
pub(super) struct Located {
    /// The track, and the distance along it in metres.
    pub place: (TrackId, f64),
    /// The surface there, at the link's offset.
    pub surface: Frame,
}

impl Link {
    /// Finds the place among `tracks`.
    pub(super) fn find(&self, tracks: &[Track]) -> Result<Located, Error> {
        let unknown = || Error::unknown("earlier track", &self.track, tracks.iter().map(Track::name)).within("track");
        let index = tracks.iter().position(|track| track.name() == self.track).ok_or_else(unknown)?;
        let distance = tracks[index].locate(&self.at).map_err(|error| error.within("at"))?;
        let section = tracks[index].section(distance);
        Allowed(-section.left..=section.right, "m").check_all("offset", self.offset)?;
        let surface = tracks[index].surface(Place::new(distance, self.offset.unwrap_or(0.0), 0.0));
        Ok(Located { place: (TrackId(index), distance), surface })
    }
}

/// One `[[junction]]`, between tracks that were drawn to meet. A track's `split` and `merge` make their own.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct JunctionEntry {
    /// The place that is left.
    pub from: Link,
    /// The place that is joined.
    pub to: Link,
}
