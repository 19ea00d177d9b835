//! The shape of a track from edge to edge.

use std::f64::consts::{PI, TAU};

use super::channel::{Channel, Extent};
use crate::Error;
use crate::error::Allowed;

/// Left or right, facing the way that the track was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Side {
    /// The left side, where offsets are negative.
    Left,
    /// The right side, where offsets are positive.
    Right,
}

impl Side {
    /// Both sides: the left, and then the right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The side that `offset` is on.
    pub fn of(offset: f64) -> Self {
        if offset < 0.0 { Self::Left } else { Self::Right }
    }

    /// The word for this side in a message.
    pub(crate) fn name(self) -> &'static str {
        if self == Self::Left { "left" } else { "right" }
    }

    /// The sign of the offsets on this side.
    pub fn sign(self) -> f64 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

/// A track's cross-section. The default is a flat road 12 m wide, with barriers 1.2 m high.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "cross-section", alias = "profile")]
pub struct Section {
    /// The distance from the centre line to the left edge, over the surface, in metres.
    pub left: f64,
    /// The distance from the centre line to the right edge, over the surface, in metres.
    pub right: f64,
    /// The angle through which the surface curls up from edge to edge, in radians: 0 is flat, π a half-pipe, 2π the
    /// inside of a pipe and −2π the outside.
    pub curl: f64,
    /// The height of the barrier on the left edge, in metres. 0 is none.
    pub left_barrier: f64,
    /// The height of the barrier on the right edge, in metres. 0 is none.
    pub right_barrier: f64,
}

impl Default for Section {
    fn default() -> Self {
        Self::flat(12.0).with_barriers(1.2, 1.2)
    }
}

impl Section {
    pub(crate) const SIDE: Allowed = Allowed(0.0..=5000.0, "m");
    pub(crate) const BARRIER: Allowed = Allowed(0.0..=1000.0, "m");

    /// A flat road `width` metres wide, with the default barriers. This is what a file's `width` gives.
    pub fn road(width: f64) -> Self {
        Self { left: 0.5 * width, right: 0.5 * width, ..Self::default() }
    }

    /// A flat road `width` metres wide, with no barriers.
    pub const fn flat(width: f64) -> Self {
        Self { left: 0.5 * width, right: 0.5 * width, curl: 0.0, left_barrier: 0.0, right_barrier: 0.0 }
    }

    /// Half a pipe of `radius` metres, whose edges are upright.
    pub const fn half_pipe(radius: f64) -> Self {
        Self::flat(PI * radius).with_curl(PI)
    }

    /// The inside of a pipe of `radius` metres. The line is its floor, and the offset wraps round over its ceiling.
    pub const fn inside_pipe(radius: f64) -> Self {
        Self::flat(TAU * radius).with_curl(TAU)
    }

    /// The outside of a pipe of `radius` metres. The line is its top, and the offset wraps round beneath it.
    pub const fn outside_pipe(radius: f64) -> Self {
        Self::flat(TAU * radius).with_curl(-TAU)
    }

    /// Sets the [curl](Self::curl), in radians.
    pub const fn with_curl(self, curl: f64) -> Self {
        Self { curl, ..self }
    }

    /// Puts the edges this many metres from the centre line.
    pub const fn with_sides(self, left: f64, right: f64) -> Self {
        Self { left, right, ..self }
    }

    /// Gives the edges barriers of these heights, in metres.
    pub const fn with_barriers(self, left_barrier: f64, right_barrier: f64) -> Self {
        Self { left_barrier, right_barrier, ..self }
    }

    /// The width from edge to edge, over the surface, in metres.
    pub fn width(&self) -> f64 {
        self.left + self.right
    }

    pub(crate) fn widest_side(&self) -> f64 {
        self.left.max(self.right)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Self::SIDE.check("left", self.left)?;
        Self::SIDE.check("right", self.right)?;
        Allowed(-360.0..=360.0, "degrees").check("curl", self.curl.to_degrees())?;
        Self::BARRIER.check("left_barrier", self.left_barrier)?;
        Self::BARRIER.check("right_barrier", self.right_barrier)
    }
}

/// The section at every distance. Arrays are indexed by [`Side`].
#[derive(Clone, Debug)]
pub(super) struct Profile {
    pub sides: [Channel; 2],
    pub barriers: [Channel; 2],
    pub curl: Channel,
    /// The least width that each side ever has, in metres. Inside that, there is no need to look a width up.
    pub narrowest: [f64; 2],
}

impl Profile {
    /// Blends between sections that are given at rising distances. With no keys, the section is `default` everywhere.
    pub fn new(keys: &[(f64, &Section)], default: &Section, extent: Extent) -> Self {
        let channel = |part: fn(&Section) -> f64| {
            Channel::new(
                keys.iter().map(|&(distance, section)| (distance, part(section))).collect(),
                part(default),
                extent,
            )
        };
        Self {
            sides: [channel(|section| section.left), channel(|section| section.right)],
            barriers: [channel(|section| section.left_barrier), channel(|section| section.right_barrier)],
            curl: channel(|section| section.curl),
            narrowest: [0.0; 2],
        }
    }

    pub fn at(&self, distance: f64) -> Section {
        let [left, right] = self.sides.each_ref().map(|side| side.value(distance));
        let [left_barrier, right_barrier] = self.barriers.each_ref().map(|barrier| barrier.value(distance));
        Section { left, right, curl: self.curl.value(distance), left_barrier, right_barrier }
    }

    /// How sharply the surface curls across the track, per metre, and how that changes along it. `None` where flat.
    #[inline]
    pub fn curvature(&self, distance: f64) -> Option<(f64, f64)> {
        let (curl, curl_rate) = self.curl.at(distance);
        if curl == 0.0 {
            return None;
        }
        let [(left, left_rate), (right, right_rate)] = self.sides.each_ref().map(|side| side.at(distance));
        let width = left + right;
        let width_rate = left_rate + right_rate;
        if width > 1e-6 { Some((curl / width, (curl_rate - curl * width_rate / width) / width)) } else { None }
    }

    /// Whether the track has no curl anywhere.
    #[inline]
    pub fn is_flat(&self) -> bool {
        matches!(self.curl, Channel::Constant(0.0))
    }

    /// Whether the edges have met, so that the offset wraps round.
    #[inline]
    pub fn is_pipe(&self, distance: f64) -> bool {
        self.curl.value(distance).abs() > TAU - 1e-6
    }
}
