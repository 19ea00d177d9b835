//! Lays pieces end to end.

use glam::DVec3;

use super::close::Closing;
use super::piece::{Piece, Shape};
use super::run::{FINE, Pose, Run};
use crate::Error;
use crate::curve::{Curve, MAX_POINTS, Sample};
use crate::error::{Allowed, at_most};
use crate::math::nearest_turn;
use crate::track::{Frame, Mark, Section, Track, TrackBuilder, check_length};

/// The most pieces that a layout may have.
const MAX_PIECES: usize = 100_000;

/// Where pieces are laid. By default they start at the origin, level and along −Z, with the default [`Section`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Where the first piece starts.
    pub start: Option<Frame>,
    /// Where a [closing](Piece::close) piece leads, if not back to the start.
    pub goal: Option<Frame>,
    /// The section until a piece changes it.
    pub section: Section,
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
}

/// Pieces that have been laid end to end. It is a circuit if it ends where and how it starts.
#[derive(Clone, Debug)]
pub struct Layout {
    runs: Vec<Run>,
    spans: Vec<Span>,
    marks: Vec<Mark>,
    closed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Span {
    run: usize,
    from: f64,
    to: f64,
    /// Where the base path is at `from`.
    base: DVec3,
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
        at_most(MAX_PIECES, "pieces", pieces.len()).map_err(|error| error.within("pieces"))?;
        if pieces.is_empty() {
            return Err(Error::invalid("there must be at least one piece").within("pieces"));
        }
        site.section.check()?;
        let start = site.start.as_ref().map(Pose::of).unwrap_or_default();
        let goal = site.goal.as_ref().map_or(start, Pose::of);
        Allowed::COORDINATE.check_all("start", start.position.to_array())?;
        let mut layout = Self { runs: Vec::new(), spans: Vec::new(), marks: Vec::new(), closed: false };
        let (mut pose, mut section, mut length) = (start, site.section, 0.0);
        let mut names = std::collections::BTreeSet::new();
        for (index, piece) in pieces.iter().enumerate() {
            let mut lay = || {
                piece.check()?;
                if piece.name.as_ref().is_some_and(|name| !names.insert(name.trim())) {
                    return Err(Error::invalid("another piece has this name").within("name"));
                }
                let (run, next_section) = match piece.shape {
                    Shape::Close { .. } if index + 1 < pieces.len() => {
                        return Err(Error::invalid("only the last piece can close the track"));
                    }
                    Shape::Close { .. } if index > 0 && meets(&pose, &goal) => return Ok(()),
                    Shape::Close { radius } => {
                        let closing = Closing { from: pose, goal, radius, ease: piece.ease.unwrap_or(0.5 * radius) };
                        let stuck = || Error::invalid("no turns of this radius lead there: try a smaller one");
                        (Run { lean: piece.bank, ..closing.solve().ok_or_else(stuck)? }, site.section)
                    }
                    _ => (Run::new(piece, pose, section.width()), section),
                };
                length += run.length;
                check_length(length)?;
                let sections = [section, piece.section.unwrap_or(next_section)];
                (pose, section) = (layout.add(run, piece.name.as_deref(), sections)?, sections[1]);
                Ok(())
            };
            lay().map_err(|error: Error| error.within_item("pieces", index))?;
        }
        layout.closed = site.goal.is_none() && meets(&pose, &start);
        Ok(layout)
    }

    /// Starts a track along the pieces, with their roll, sections and names.
    pub fn builder(&self) -> TrackBuilder<'_> {
        Track::builder(self).with_marks(self.marks.iter().cloned())
    }

    /// Leaves the ends apart even if they meet.
    pub(crate) fn open(&mut self) {
        self.closed = false;
    }

    /// Blames a piece for an error from baking, which counts spans.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.renumbered("points", |span| ("pieces", self.spans.get(span).map_or(self.runs.len() - 1, |span| span.run)))
    }

    /// Adds a run's spans and marks, and returns where it ends.
    fn add(&mut self, run: Run, name: Option<&str>, sections: [Section; 2]) -> Result<Pose, Error> {
        let (cuts, first) = (run.cuts(FINE), self.spans.len());
        at_most(MAX_POINTS, "spans", first + cuts.len())?;
        let mut base = run.from.position;
        for (&from, &to) in cuts.iter().zip(&cuts[1..]) {
            self.spans.push(Span { run: self.runs.len(), from, to, base });
            base += run.travel(from, to);
        }
        self.runs.push(run);
        for (i, &s) in cuts.iter().enumerate() {
            let pose = run.pose(s);
            let up = pose.right().cross(pose.forward() + run.shift_at(s).1);
            self.marks.push(Mark::at((first + i) as f64).with_up(up).with_bank(pose.bank));
        }
        let (ends, names) = ([self.marks.len() - cuts.len(), self.marks.len() - 1], ["", ".end"]);
        for ((mark, section), suffix) in ends.into_iter().zip(sections).zip(names) {
            self.marks[mark].section = Some(section);
            self.marks[mark].name = name.map(|name| format!("{name}{suffix}"));
        }
        Ok(Pose { position: base + run.shift_at(run.length).0, ..run.pose(run.length) })
    }
}

fn meets(pose: &Pose, other: &Pose) -> bool {
    let is_same = |a: f64, b: f64| nearest_turn(a - b, std::f64::consts::TAU).abs() < 1e-6;
    pose.position.distance(other.position) < 1e-5
        && is_same(pose.heading, other.heading)
        && is_same(pose.pitch, other.pitch)
        && is_same(pose.bank, other.bank)
}

impl Curve for Layout {
    fn spans(&self) -> usize {
        self.spans.len()
    }

    fn is_closed(&self) -> bool {
        self.closed
    }

    fn sample(&self, span: usize, t: f64) -> Sample {
        let Span { run, from, to, base } = self.spans[span];
        let (run, s) = (&self.runs[run], from + (to - from) * t);
        Sample::new(base + run.travel(from, s) + run.shift_at(s).0, self.velocity(span, t))
    }

    fn velocity(&self, span: usize, t: f64) -> DVec3 {
        let Span { run, from, to, .. } = self.spans[span];
        let (run, s) = (&self.runs[run], from + (to - from) * t);
        (run.pose(s).forward() + run.shift_at(s).1) * (to - from)
    }
}
