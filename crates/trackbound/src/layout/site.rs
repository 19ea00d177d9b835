//! Where pieces are laid, and what for.

use crate::track::{Frame, Kind, Section};

/// Where pieces are laid. By default they start at the origin, level and along −Z, with the default [`Section`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Where the first piece starts.
    pub start: Option<Frame>,
    /// Where a [closing](super::Piece::close) piece leads, if not back to the start.
    pub goal: Option<Frame>,
    /// The section until a piece changes it.
    pub section: Section,
    /// What the track is for. A loop shifts far enough to clear a road's width, or only a train's. With `None`, the
    /// [builder](super::Layout::builder) may be given any kind.
    pub kind: Option<Kind>,
}

impl Site {
    /// Sets the [start](Self::start).
    #[must_use]
    pub fn with_start(self, start: Frame) -> Self {
        Self { start: Some(start), ..self }
    }

    /// Sets the [goal](Self::goal).
    #[must_use]
    pub fn with_goal(self, goal: Frame) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Sets the [section](Self::section).
    #[must_use]
    pub fn with_section(self, section: Section) -> Self {
        Self { section, ..self }
    }

    /// Sets the [kind](Self::kind).
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// How far a loop moves sideways to clear its own entry, in metres, where the track has this `section`.
    pub(super) fn loop_shift(&self, section: Section) -> f64 {
        /// A road leaves this share of its width between a loop's entry and its exit.
        const ROAD_SHARE: f64 = 0.5;
        /// A road leaves this many metres more between a loop's entry and its exit.
        const ROAD_MARGIN: f64 = 1.0;
        /// A coaster or a rail has no width, and moves by this many metres.
        const LINE_SHIFT: f64 = 3.0;

        let is_line = self.kind.is_some_and(|kind| !kind.is_driven()) && section == Section::default();
        if is_line { LINE_SHIFT } else { section.width() * (1.0 + ROAD_SHARE) + ROAD_MARGIN }
    }
}
