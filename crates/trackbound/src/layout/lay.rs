//! Pieces that have been laid end to end, as a curve.

use std::sync::Arc;

use glam::DVec3;

use super::piece::{Piece, Shape};
use super::run::Run;
use super::{Design, Site};
use crate::Error;
use crate::curve::{Curve, Sample};
use crate::error::{at_most, refuse_any};
use crate::math::Cubic;
use crate::track::{Kind, Laid, LaidPiece, Mark, Track, TrackBuilder};

/// The most pieces that a layout may have.
const MAX_PIECES: usize = 100_000;

/// Pieces that have been laid end to end. It is a circuit if it ends where and how it starts.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) runs: Vec<Run>,
    /// The curve's spans, each with the index of the piece that it is part of.
    pub(super) spans: Vec<(usize, Span)>,
    pub(super) marks: Vec<Mark>,
    /// The pieces as they were laid, with their ends counted in spans.
    pub(super) pieces: Vec<LaidPiece>,
    kind: Option<Kind>,
    /// These pieces as a coaster or a rail, if the kind is not yet known and would change their shape.
    as_line: Option<Box<Self>>,
    pub(super) closed: bool,
    /// The ride that the pieces were shaped for, if the shape of any depends on one.
    pub(super) design: Option<Arc<Design>>,
}

/// One span of a layout's curve.
#[derive(Clone, Copy, Debug)]
pub(super) enum Span {
    /// A stretch of a run, and where the base path is at its start.
    Run { run: usize, from: f64, to: f64, base: DVec3 },
    /// A step of a force-designed piece.
    Traced(Cubic<DVec3>),
}

impl Layout {
    /// Lays `pieces` on the default [`Site`].
    ///
    /// # Errors
    /// As for [`on`](Self::on).
    pub fn new(pieces: &[Piece]) -> Result<Self, Error> {
        Self::on(Site::default(), pieces)
    }

    /// Lays `pieces` on a `site`.
    ///
    /// # Errors
    /// If there is no piece, a number is out of range, a closing piece is not the last, or the track is too long.
    pub fn on(site: Site, pieces: &[Piece]) -> Result<Self, Error> {
        Self::designed(site, pieces, &Design::default())
    }

    /// Lays `pieces` on a `site`, and shapes those that are [force-designed](Piece::forces) for a `design`.
    ///
    /// ```
    /// use trackbound::layout::{Design, Ease, Forces, Layout, Piece, Seat, Site, Basis, Transition};
    /// use trackbound::coaster::TrainSettings;
    ///
    /// let floating =
    ///     [Transition::new(3.0, 1.0, Ease::Cubic), Transition::new(0.0, 1.0, Ease::Cubic), Transition::hold(3.0)];
    /// let pieces = [Piece::straight(20.0), Piece::forces(Forces::by(Basis::Time).with_vertical(floating))];
    /// let design = Design::new(TrainSettings::default(), 30.0).with_seat(Seat::Back);
    /// let track = Layout::designed(Site::default(), &pieces, &design)?.builder().build()?;
    /// assert!(track.frame(track.length()).forward.y < 0.0); // over the top, and on the way down
    /// # Ok::<(), trackbound::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`on`](Self::on), or if the design train stalls, an aim cannot be met or the solution does not converge.
    pub fn designed(site: Site, pieces: &[Piece], design: &Design) -> Result<Self, Error> {
        at_most(MAX_PIECES, "pieces", pieces.len()).map_err(|error| error.within("pieces"))?;
        if pieces.is_empty() {
            return Err(Error::invalid("there must be at least one piece").within("pieces"));
        }
        site.section.check()?;
        let mut names = std::collections::BTreeSet::new();
        for (index, piece) in pieces.iter().enumerate() {
            let is_duplicate = piece.name.as_ref().is_some_and(|name| !names.insert(name.trim()));
            let in_piece = |error: Error| error.within_item("pieces", index);
            piece.check().map_err(in_piece)?;
            refuse_any(&[("name", is_duplicate)], "another piece has this name").map_err(in_piece)?;
            if matches!(piece.shape, Shape::Close { .. }) && index + 1 < pieces.len() {
                return Err(in_piece(Error::invalid("only the last piece can close the track")));
            }
        }
        let mut layout = design.solve(site, pieces)?;
        let has_own_shift = |piece: &Piece| piece.shift.is_some() || !matches!(piece.shape, Shape::Loop { .. });
        if site.kind.is_none() && !pieces.iter().all(has_own_shift) {
            layout.as_line = design.solve(site.with_kind(Kind::Coaster), pieces).ok().map(Box::new);
        }
        Ok(layout)
    }

    /// A layout with no piece yet.
    pub(super) fn empty(kind: Option<Kind>) -> Self {
        let (runs, spans, marks, pieces) = Default::default();
        Self { runs, spans, marks, pieces, kind, as_line: None, closed: false, design: None }
    }

    /// Starts a track along the pieces, with their roll, sections and names.
    pub fn builder(&self) -> TrackBuilder<'_> {
        let mut builder = Track::builder(self).with_marks(self.marks.iter().cloned());
        builder.laid = Some(Laid {
            pieces: self.pieces.clone(),
            design: self.design.clone(),
            mark_count: self.marks.len(),
            as_line: self.as_line.as_ref().map(|line| Box::new(line.builder())),
        });
        match self.kind {
            Some(kind) => builder.with_kind(kind),
            None => builder,
        }
    }

    /// Leaves the ends apart even if they meet.
    pub(crate) fn open(&mut self) {
        self.closed = false;
    }

    /// Turns the path of an error from baking, which counts spans, into that of the piece at fault.
    pub(crate) fn attribute_to_piece(&self, error: Error) -> Error {
        error.renumbered("points", |span| {
            ("pieces", self.spans.get(span).or(self.spans.last()).map_or(0, |span| span.0))
        })
    }
}

impl Curve for Layout {
    fn spans(&self) -> usize {
        self.spans.len()
    }

    fn is_closed(&self) -> bool {
        self.closed
    }

    fn sample(&self, span: usize, t: f64) -> Sample {
        let position = match self.spans[span].1 {
            Span::Run { run, from, to, base } => {
                let run = &self.runs[run];
                let s = from + (to - from) * t;
                base + run.travel(from, s) + run.shift_at(s).0
            }
            Span::Traced(cubic) => cubic.value(t),
        };
        Sample::new(position, self.velocity(span, t))
    }

    fn velocity(&self, span: usize, t: f64) -> DVec3 {
        match self.spans[span].1 {
            Span::Run { run, from, to, .. } => {
                let run = &self.runs[run];
                let s = from + (to - from) * t;
                (run.pose(s).forward() + run.shift_at(s).1) * (to - from)
            }
            Span::Traced(cubic) => cubic.slope(t),
        }
    }
}
