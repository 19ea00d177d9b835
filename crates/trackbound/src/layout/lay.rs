//! Lays pieces end to end.

use glam::DVec3;

use super::close::Closing;
use super::ease::ramp;
use super::piece::{Piece, Shape};
use super::run::{FINE, Pose, Run};
use super::trace::{Node, SpeedProfile, Tracer};
use super::{Design, Site};
use crate::Error;
use crate::curve::{Curve, MAX_POINTS, Sample};
use crate::error::{Allowed, at_most, refuse_any};
use crate::math::rotation::turned;
use crate::math::{Cubic, wrap_signed};
use crate::track::{Dimensions, Kind, Laid, LaidPiece, Mark, Section, Track, TrackBuilder, check_length};

/// The most pieces that a layout may have.
const MAX_PIECES: usize = 100_000;

/// Pieces that have been laid end to end. It is a circuit if it ends where and how it starts.
#[derive(Clone, Debug)]
pub struct Layout {
    runs: Vec<Run>,
    /// The curve's spans, each with the index of the piece that it is part of.
    spans: Vec<(usize, Span)>,
    marks: Vec<Mark>,
    /// The pieces as they were laid, with their ends counted in spans.
    pieces: Vec<LaidPiece>,
    kind: Option<Kind>,
    /// The same pieces as a coaster or a rail, if the kind is not yet known and would change their shape.
    as_line: Option<Box<Self>>,
    closed: bool,
    /// The pieces whose shape depends on a speed.
    pub(super) traced: Vec<Traced>,
    /// The index of the first piece that could not be laid for want of a speed.
    pub(super) waiting: Option<usize>,
    /// Whether every piece is laid.
    pub(super) is_whole: bool,
}

/// One span of a layout's curve.
#[derive(Clone, Copy, Debug)]
enum Span {
    /// A stretch of a run, and where the base path is at its start.
    Run { run: usize, from: f64, to: f64, base: DVec3 },
    /// A step of a force-designed piece.
    Traced(Cubic<DVec3>),
}

/// A force-designed piece as it was laid.
#[derive(Clone, Debug)]
pub(super) struct Traced {
    /// The piece's index in the list of pieces.
    pub piece: usize,
    pub first_span: usize,
    pub nodes: Vec<Node>,
}

impl Traced {
    pub fn length(&self) -> f64 {
        self.nodes.last().map_or(0.0, |node| node.distance)
    }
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
    /// As for [`on`](Self::on), or if the design train stalls or the solution does not converge.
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

    /// Lays as far as there are speed `profiles` for the pieces that need one. If it stops short, it ends with a short
    /// straight. A draft also stops once it is a train's length past the last such piece, where it cannot change their
    /// speeds.
    pub(super) fn lay(
        site: Site,
        pieces: &[Piece],
        design: &Design,
        profiles: &[SpeedProfile],
        is_draft: bool,
    ) -> Result<Self, Error> {
        let start = site.start.as_ref().map(Pose::of).unwrap_or_default();
        let goal = site.goal.as_ref().map_or(start, Pose::of);
        Allowed::COORDINATE.check_all("start", start.position.to_array())?;
        let mut layout = Self {
            runs: Vec::new(),
            spans: Vec::new(),
            marks: Vec::new(),
            pieces: Vec::new(),
            kind: site.kind,
            as_line: None,
            closed: false,
            traced: Vec::new(),
            waiting: None,
            is_whole: false,
        };
        let mut pose = start;
        let mut section = site.section;
        let mut length = 0.0;
        let mut bend = DVec3::ZERO;
        let any_speed = SpeedProfile(vec![(0.0, 1.0)]);
        let needs_speed = |piece: &Piece| matches!(&piece.shape, Shape::Forces(forces) if forces.needs_speed());
        let last_needing_speed = pieces.iter().rposition(needs_speed).filter(|_| is_draft);
        let mut enough = f64::INFINITY;
        for (index, piece) in pieces.iter().enumerate() {
            let mut lay = || {
                let first_mark = layout.marks.len();
                let entry_bend = std::mem::take(&mut bend);
                let (run, next_section) = match &piece.shape {
                    Shape::Close { .. } if index > 0 && meets(&pose, &goal) => return Ok(()),
                    &Shape::Close { radius } => {
                        let closing = Closing { from: pose, goal, radius, ease: piece.ease.unwrap_or(0.5 * radius) };
                        let stuck = || Error::invalid("no turns of this radius lead there: try a smaller one");
                        (Run { held_bank: piece.bank, ..closing.solve().ok_or_else(stuck)? }, site.section)
                    }
                    Shape::Forces(forces) => {
                        let profile =
                            if forces.needs_speed() { profiles.get(layout.traced.len()) } else { Some(&any_speed) };
                        if let Some(profile) = profile {
                            let tracer = Tracer { forces, profile, train: &design.train, gravity: design.gravity };
                            let nodes = tracer.trace(&pose.frame(), entry_bend)?;
                            let traced = Traced { piece: index, first_span: layout.spans.len(), nodes };
                            bend = traced.nodes[traced.nodes.len() - 1].bend;
                            length += traced.length();
                            pose = layout.add_traced(&traced, pose.bank)?;
                            if forces.needs_speed() {
                                layout.traced.push(traced);
                            }
                            section = layout.label(first_mark, piece, section, section);
                            layout.note_piece(piece, first_mark, Dimensions::Forces);
                            return check_length(length);
                        }
                        layout.waiting = Some(index);
                        (Run::new(&Piece::straight(1.0), pose, 0.0), section)
                    }
                    _ => (Run::new(piece, pose, site.loop_shift(section)), section),
                };
                length += run.length;
                check_length(length)?;
                pose = layout.add(index, run)?;
                section = layout.label(first_mark, piece, section, next_section);
                layout.note_piece(piece, first_mark, run.dimensions(piece));
                Ok(())
            };
            lay().map_err(|error: Error| error.within_item("pieces", index))?;
            if last_needing_speed == Some(index) {
                enough = length + design.train.length();
            }
            if layout.waiting.is_some() || (length > enough && index + 1 < pieces.len()) {
                return Ok(layout);
            }
        }
        layout.closed = site.goal.is_none() && meets(&pose, &start);
        layout.is_whole = true;
        Ok(layout)
    }

    pub(super) fn span_count(&self) -> usize {
        self.spans.len()
    }

    /// Starts a track along the pieces, with their roll, sections and names.
    pub fn builder(&self) -> TrackBuilder<'_> {
        let mut builder = Track::builder(self).with_marks(self.marks.iter().cloned());
        builder.laid = Some(Laid {
            pieces: self.pieces.clone(),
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

    /// Adds a run's spans and marks, and returns where it ends.
    fn add(&mut self, piece: usize, run: Run) -> Result<Pose, Error> {
        let cuts = run.cuts(FINE);
        let first = self.spans.len();
        at_most(MAX_POINTS, "spans", first + cuts.len())?;
        let mut base = run.from.position;
        for (&from, &to) in cuts.iter().zip(&cuts[1..]) {
            self.spans.push((piece, Span::Run { run: self.runs.len(), from, to, base }));
            base += run.travel(from, to);
        }
        self.runs.push(run);
        for (i, &s) in cuts.iter().enumerate() {
            let pose = run.pose(s);
            let up = pose.right().cross(pose.forward() + run.shift_at(s).1);
            self.marks.push(Mark::at((first + i) as f64).with_up(up).with_bank(pose.bank));
        }
        Ok(Pose { position: base + run.shift_at(run.length).0, ..run.pose(run.length) })
    }

    /// Adds the spans and marks of a force-designed piece that is entered at this `bank`, and returns where it ends.
    fn add_traced(&mut self, traced: &Traced, bank: f64) -> Result<Pose, Error> {
        let Traced { piece, first_span, nodes } = traced;
        at_most(MAX_POINTS, "spans", first_span + nodes.len())?;
        for (from, to) in nodes.iter().zip(&nodes[1..]) {
            let end = |node: &Node| (node.frame.position, node.frame.forward * (to.distance - from.distance));
            self.spans.push((*piece, Span::Traced(Cubic::hermite(end(from), end(to), 1.0))));
        }
        // Marks' banks must run on from the last piece's to the next one's, and their ups make up the rest.
        let mut end = Pose::of(&nodes[nodes.len() - 1].frame);
        end.bank = bank + wrap_signed(end.bank - bank, std::f64::consts::TAU);
        for (index, node) in nodes.iter().enumerate() {
            let bank = bank + ramp(end.bank - bank, node.distance, traced.length(), 0.5 * traced.length()).0;
            let up = turned(node.frame.up, node.frame.forward, -bank);
            self.marks.push(Mark::at((first_span + index) as f64).with_up(up).with_bank(bank));
        }
        Ok(end)
    }

    /// Adds the `piece` that has just been laid to the list, from its `first_mark`.
    fn note_piece(&mut self, piece: &Piece, first_mark: usize, dimensions: Dimensions) {
        self.pieces.push(LaidPiece {
            index: self.pieces.len(),
            kind: piece.kind(),
            name: piece.name.clone(),
            from: self.marks[first_mark].parameter,
            to: self.spans.len() as f64,
            dimensions,
        });
    }

    /// Gives a piece's first and last marks its names and sections, and returns the section that it ends with.
    fn label(&mut self, first: usize, piece: &Piece, entry: Section, otherwise: Section) -> Section {
        let exit = piece.section.unwrap_or(otherwise);
        for (mark, section, suffix) in [(first, entry, ""), (self.marks.len() - 1, exit, ".end")] {
            self.marks[mark].section = Some(section);
            self.marks[mark].name = piece.name.as_ref().map(|name| format!("{name}{suffix}"));
        }
        exit
    }
}

/// Whether two poses are the same to within rounding, whole turns aside.
fn meets(pose: &Pose, other: &Pose) -> bool {
    let is_same = |a: f64, b: f64| wrap_signed(a - b, std::f64::consts::TAU).abs() < 1e-6;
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
