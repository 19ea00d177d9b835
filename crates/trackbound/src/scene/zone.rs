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
    /// Where it begins.
    pub from: Anchor,
    /// Where it ends. If it begins at a piece's name, that piece's end by default. A zone that is only a line ends where it begins.
    pub to: Option<Anchor>,
    /// The least and the greatest offset, in metres. From edge to edge by default.
    pub offsets: Option<Vec<f64>>,
    /// Turns the magnet on or off.
    pub magnet: Option<bool>,
    /// Scales tyres' friction.
    pub grip: Option<f32>,
    /// An acceleration along the track, in m/s².
    pub boost: Option<f32>,
    /// Whether the surface is missing.
    pub gap: Option<bool>,
    /// Changes the barriers, on the sides that the offsets reach.
    pub barriers: Option<Barriers>,
    /// Anything that the game wants to know it by.
    pub tag: Option<String>,
}

impl ZoneEntry {
    pub(super) fn build(&self) -> Result<Zone, Error> {
        let mut zone = Zone::new(&self.from, self.to.clone().map_or_else(|| self.from.end_of_piece(), Ok)?);
        match self.offsets.as_deref() {
            Some(&[least, greatest]) => zone.offsets = least..=greatest,
            Some(_) => return Err(Error::invalid("expected two numbers, such as [-2, 2]").within("offsets")),
            None => {}
        }
        zone.magnet = self.magnet;
        zone.grip = self.grip;
        zone.boost = self.boost;
        zone.gap = self.gap == Some(true);
        zone.barriers =
            self.barriers.map(Barriers::heights).transpose()?.map_or([None; 2], |heights| heights.map(Some));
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
    /// How far along it.
    pub at: Anchor,
    /// To the right of its centre line, in metres.
    pub offset: Option<f64>,
}

impl Link {
    /// The place among `tracks`, and the surface there.
    pub(super) fn find(&self, tracks: &[Track]) -> Result<((TrackId, f64), Frame), Error> {
        let unknown = || Error::unknown("earlier track", &self.track, tracks.iter().map(Track::name)).within("track");
        let index = tracks.iter().position(|track| track.name() == self.track).ok_or_else(unknown)?;
        let distance = tracks[index].locate(&self.at).map_err(|error| error.within("at"))?;
        let section = tracks[index].section(distance);
        Allowed(-section.left..=section.right, "m").check_all("offset", self.offset)?;
        Ok(((TrackId(index), distance), tracks[index].surface(Place::new(distance, self.offset.unwrap_or(0.0), 0.0))))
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
