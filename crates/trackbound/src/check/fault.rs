//! One thing that is wrong with a track.

use std::fmt;

use crate::track::{Network, TrackId};

/// What kind of thing is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FaultKind {
    /// The line has a corner.
    Kink,
    /// A bend starts or ends with a jolt.
    SuddenCurvature,
    /// The road is wider than its bend.
    Fold,
    /// The track passes through itself, or another.
    Overlap,
    /// Another stretch is too low over it.
    Headroom,
    /// A crest throws the vehicle off.
    Crest,
    /// A dip bottoms it out.
    Dip,
    /// It is too slow to stay on upside down.
    Loop,
    /// It does not clear a gap.
    Jump,
    /// A train or a vehicle does not get any further.
    Stall,
    /// A seat is past the comfort limits.
    Comfort,
    /// A train runs through what should have held or slowed it, or into another.
    Overrun,
    /// The vehicle came off, or was stuck, for none of those reasons.
    Lost,
}

impl FaultKind {
    /// As reports write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kink => "kink",
            Self::SuddenCurvature => "sudden_curvature",
            Self::Fold => "fold",
            Self::Overlap => "overlap",
            Self::Headroom => "headroom",
            Self::Crest => "crest",
            Self::Dip => "dip",
            Self::Loop => "loop",
            Self::Jump => "jump",
            Self::Stall => "stall",
            Self::Comfort => "comfort",
            Self::Overrun => "overrun",
            Self::Lost => "lost",
        }
    }
}

/// Something that will go wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What it is.
    pub kind: FaultKind,
    /// The track that it is on.
    pub track: TrackId,
    /// Along that, in metres.
    pub distance: f64,
    /// What will happen, for a person.
    pub message: String,
    /// What would put it right.
    pub cure: String,
    /// In m/s at that place: the speed from which a crest or a dip does it, or that a loop or a jump needs.
    pub speed: Option<f64>,
    /// The other stretch, of an overlap or too little headroom.
    pub other: Option<(TrackId, f64)>,
}

impl Fault {
    pub(super) fn new(
        kind: FaultKind,
        (track, distance): (TrackId, f64),
        message: String,
        cure: impl Into<String>,
    ) -> Self {
        Self { kind, track, distance, message, cure: cure.into(), speed: None, other: None }
    }

    pub(super) fn with_speed(self, speed: Option<f64>) -> Self {
        Self { speed, ..self }
    }

    /// Whether this is why a `mishap` happened.
    pub(super) fn explains(&self, mishap: &Self, tracks: &Network) -> bool {
        /// In metres: a vehicle rolls back from a climb, and is thrown far by a crest.
        const NEAR: f64 = 150.0;

        let is_near = tracks.tracks()[self.track.0].ahead(self.distance, mishap.distance).abs() < NEAR;
        self.track == mishap.track && self.kind != FaultKind::Dip && is_near
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {:.0} m, {}: {}", self.distance, self.message, self.cure)
    }
}
