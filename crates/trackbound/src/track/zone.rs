//! A patch of a track that differs from the rest.

use std::ops::RangeInclusive;

use super::{Anchor, Section, Side};
use crate::Error;
use crate::error::Allowed;

/// A range of distance and offset, and what is different there. Where zones overlap, the later one wins.
///
/// A zone that changes nothing is a trigger: a [`ZoneWatch`](super::ZoneWatch) still says when it is entered and
/// left, at any speed, even if it has no length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "trigger", alias = "boost pad")]
pub struct Zone {
    /// Where the zone begins along the track.
    pub from: Anchor,
    /// Where the zone ends along the track. On a circuit, it may run on over the start.
    pub to: Anchor,
    /// The offsets that the zone covers, in metres to the right of the centre line. It covers them all by default,
    /// and then leaves the grip, the boost and the tag of any [strip](super::Strip) beside the road as they are.
    pub offsets: RangeInclusive<f64>,
    /// Turns the road's magnet on or off within the zone.
    pub magnet: Option<bool>,
    /// Scales tyres' friction within the zone.
    pub grip: Option<f32>,
    /// An acceleration along the track as it was drawn, for vehicles that are on it, in m/s².
    pub boost: Option<f32>,
    /// Whether the surface is missing. So are the barriers that would stand on it.
    pub gap: bool,
    /// The heights of the left and the right barrier, in metres; 0 takes one away. Each counts only if the offsets
    /// reach that side of the centre line.
    pub barriers: [Option<f64>; 2],
    /// Any text that the game wants to know the zone by.
    pub tag: Option<String>,
}

impl Zone {
    /// A zone from edge to edge that changes nothing.
    pub fn new(from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        let from = from.into();
        let to = to.into();
        let offsets = f64::NEG_INFINITY..=f64::INFINITY;
        Self { from, to, offsets, magnet: None, grip: None, boost: None, gap: false, barriers: [None; 2], tag: None }
    }

    /// Sets the [offsets](Self::offsets).
    #[must_use]
    pub fn with_offsets(self, offsets: RangeInclusive<f64>) -> Self {
        Self { offsets, ..self }
    }

    /// Sets the [magnet](Self::magnet).
    #[must_use]
    pub fn with_magnet(self, magnet: bool) -> Self {
        Self { magnet: Some(magnet), ..self }
    }

    /// Sets the [grip](Self::grip).
    #[must_use]
    pub fn with_grip(self, grip: f32) -> Self {
        Self { grip: Some(grip), ..self }
    }

    /// Sets the [boost](Self::boost).
    #[must_use]
    pub fn with_boost(self, boost: f32) -> Self {
        Self { boost: Some(boost), ..self }
    }

    /// Makes the zone a [gap](Self::gap).
    #[must_use]
    pub fn with_gap(self) -> Self {
        Self { gap: true, ..self }
    }

    /// Sets the height of one [barrier](Self::barriers).
    #[must_use]
    pub fn with_barrier(mut self, side: Side, height: f64) -> Self {
        self.barriers[side as usize] = Some(height);
        self
    }

    /// Sets the [tag](Self::tag).
    #[must_use]
    pub fn with_tag(self, tag: impl Into<String>) -> Self {
        Self { tag: Some(tag.into()), ..self }
    }

    /// Whether the zone covers every offset.
    pub(crate) fn is_full_width(&self) -> bool {
        self.offsets == (f64::NEG_INFINITY..=f64::INFINITY)
    }

    /// The height in metres that the zone gives the barrier on one side, if it changes that barrier.
    pub(super) fn barrier(&self, side: Side) -> Option<f64> {
        let reaches = if side == Side::Left { *self.offsets.start() < 0.0 } else { *self.offsets.end() > 0.0 };
        self.barriers[side as usize].filter(|_| reaches)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.offsets.is_empty() {
            return Err(Error::invalid("these must be two numbers, the lesser first").within("offsets"));
        }
        Allowed(0.0..=100.0, "").check_all("grip", self.grip)?;
        Allowed(-10_000.0..=10_000.0, "m/s²").check_all("boost", self.boost)?;
        Section::BARRIER.check_all("barriers", self.barriers.iter().flatten().copied())
    }
}

/// What the surface is like at one place, with its strips and zones applied.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// Whether down is into the road.
    pub magnet: bool,
    /// The factor that scales tyres' friction.
    pub grip: f32,
    /// The acceleration along the track, in m/s².
    pub boost: f32,
    /// Whether the surface is missing.
    pub gap: bool,
    /// The index of the last zone here that has a tag.
    pub tagged: Option<usize>,
    /// The index of the kerb, verge or run-off here, among the track's [strips](super::Track::strips).
    pub strip: Option<usize>,
}
