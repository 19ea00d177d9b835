//! What makes a track a rail to grind, and rails along a road's edges.

use std::ops::Range;

use glam::DVec3;

use super::{Kind, Mark, Place, Side, Track, TrackBuilder};
use crate::curve::Spline;
use crate::error::refuse_any;
use crate::{Error, Value};

/// Which way is up for a rider on a rail. It is always square to the rail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum RiderUp {
    /// Up is the rail's own, with its bank. The rider goes upside down in a loop.
    #[default]
    Rail,
    /// Up is as near to upright as it can be.
    Upright,
    /// Up is against the force that the rider feels, so the rider leans into bends.
    Lean,
    /// Up is what it was when the rail was caught, and then never twists. So a pole is held from the side that it was
    /// met.
    Keep,
}

/// How one rail is ridden.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rail {
    /// Any text that the game wants to know the rail by.
    pub tag: Option<String>,
    /// Whether the rail is only ridden the way that it was drawn.
    pub one_way: bool,
    /// Which way is up for a rider on the rail.
    pub up: RiderUp,
    /// The changes that the rail makes to its rider's settings, by key.
    pub(crate) overrides: Vec<(String, Value)>,
    /// The reach among those changes, in metres, or 0 if they give none.
    pub(crate) reach: f64,
}

impl Rail {
    /// Sets the [tag](Self::tag).
    #[must_use]
    pub fn with_tag(self, tag: impl Into<String>) -> Self {
        Self { tag: Some(tag.into()), ..self }
    }

    /// Makes the rail [one-way](Self::one_way).
    #[must_use]
    pub fn with_one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    /// Sets the rule for [up](Self::up).
    #[must_use]
    pub fn with_up(self, up: RiderUp) -> Self {
        Self { up, ..self }
    }
}

/// A line along a road's edge, with the road's own up.
#[derive(Clone, Debug)]
pub struct Edge {
    line: Spline,
    marks: Vec<Mark>,
}

impl Edge {
    /// Starts a rail along the edge.
    pub fn builder(&self) -> TrackBuilder<'_> {
        Track::builder(&self.line).with_kind(Kind::Rail).with_marks(self.marks.iter().cloned())
    }
}

impl Track {
    /// How riders grind the track, if they can. Every track of [`Kind::Rail`] can be ground.
    pub fn rail(&self) -> Option<&Rail> {
        self.rail.as_deref()
    }

    /// The line of one edge between two distances, or with `on_barrier` that of its barrier's top. A circuit's whole
    /// length gives a circuit.
    ///
    /// # Errors
    /// If the range is empty, or off the end of an open track.
    pub fn edge_line(&self, side: Side, on_barrier: bool, range: Range<f64>) -> Result<Edge, Error> {
        /// The rail is drawn through points that are at most this many metres apart.
        const POINT_SPACING: f64 = 1.0;
        /// The rail is drawn through no more than this many points.
        const MAX_POINTS: f64 = 200_000.0;

        let from = self.locate(range.start).map_err(|error| error.within("from"))?;
        let length = (self.locate(range.end).map_err(|error| error.within("to"))? - from).min(self.length());
        refuse_any(&[("to", length < 1e-3)], "this must be further along than `from`")?;
        let closed = self.is_closed() && length == self.length();
        let count = (length / POINT_SPACING).ceil().clamp(8.0, MAX_POINTS) as u32;
        let frame = |index: u32| {
            let distance = self.wrap(from + length * f64::from(index) / f64::from(count));
            let height = if on_barrier { self.profile.barriers[side as usize].value(distance) } else { 0.0 };
            let (reach, _) =
                if on_barrier { self.outer_width(distance, side) } else { self.side_width(distance, side) };
            self.base_surface(Place::new(distance, side.sign() * reach, height))
        };
        let frames: Vec<_> = (0..count + u32::from(!closed)).map(frame).collect();
        let points: Vec<DVec3> = frames.iter().map(|frame| frame.position).collect();
        let marks = frames.iter().zip(0..).map(|(frame, index)| Mark::at(index.into()).with_up(frame.up)).collect();
        Ok(Edge { line: Spline::new(&points, closed)?, marks })
    }
}
