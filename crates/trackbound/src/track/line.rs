//! The first stage of baking: any curve becomes cubic pieces that are parameterised by arc length.

use glam::DVec3;

use super::channel::Extent;
use super::{check_length, check_segment_count};
use crate::Error;
use crate::curve::{Curve, MAX_POINTS, SAME_POINT};
use crate::error::{Allowed, at_most};
use crate::math::{Cubic, integral};

/// The longest piece, in metres, so that later stages can judge a piece from a few samples.
const MAX_PIECE_LENGTH: f64 = 8.0;
/// The shortest piece worth halving, in metres. A curve that still does not fit has a cusp there.
const MIN_PIECE_LENGTH: f64 = 1e-4;
/// How far a piece's middle may be from the curve, in metres.
const POSITION_ERROR: f64 = 2e-5;
/// How far a piece's direction may be from the curve's, in radians.
const DIRECTION_ERROR: f64 = 3e-5;
/// The baked curvature may be wrong by this much, in 1/m.
const ABSOLUTE_CURVATURE_ERROR: f64 = 3e-5;
/// The baked curvature may also be wrong by this share of itself.
const RELATIVE_CURVATURE_ERROR: f64 = 3e-4;

/// The centre line of a track.
pub(super) struct Line {
    pub pieces: Vec<Piece>,
    pub extent: Extent,
}

/// A stretch of one span of the curve.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// The distance at which the piece begins, in metres.
    pub start: f64,
    pub length: f64,
    /// The position, by the distance from `start`.
    pub centre: Cubic<DVec3>,
    /// The number of the curve's span that the piece is part of.
    pub span: usize,
    /// The fraction of the span at which the piece begins.
    t: f64,
}

impl Piece {
    /// The unit direction at `x` metres into the piece.
    pub fn forward(&self, x: f64) -> DVec3 {
        self.centre.slope(x).normalize_or(self.centre.0[1])
    }
}

/// One end of a piece that is being fitted.
#[derive(Clone, Copy)]
struct End {
    t: f64,
    position: DVec3,
    direction: DVec3,
}

impl Line {
    /// Fits cubic pieces to the whole of a `curve`.
    pub fn new(curve: &dyn Curve) -> Result<Self, Error> {
        at_most(MAX_POINTS, "spans", curve.spans())?;
        let lengths: Vec<f64> = (0..curve.spans()).map(|span| length_between(curve, span, 0.0, 1.0)).collect();
        let mut line = Self::empty(curve.is_closed());
        let length: f64 = lengths.iter().filter(|length| length.is_finite()).sum();
        check_length(length)?;
        // Room that is never written costs nothing, and growing would copy it all.
        line.pieces.reserve(lengths.len() + (4.0 * length / MAX_PIECE_LENGTH) as usize);
        for (span, &length) in lengths.iter().enumerate() {
            // A span whose length is NaN goes on, to be refused.
            if length <= SAME_POINT {
                continue;
            }
            line.add_measured(curve, span, length).map_err(|error| error.within_item("points", span))?;
        }
        check_length(line.extent.length)?;
        if line.extent.length < MIN_PIECE_LENGTH {
            return Err(Error::invalid("the curve has no length"));
        }
        line.check_joins()?;
        Ok(line)
    }

    pub fn empty(closed: bool) -> Self {
        Self { pieces: Vec::new(), extent: Extent { length: 0.0, closed } }
    }

    /// Adds a span of a curve, halving it until cubics fit.
    pub fn add_span(&mut self, curve: &dyn Curve, span: usize) -> Result<(), Error> {
        self.add_measured(curve, span, length_between(curve, span, 0.0, 1.0))
    }

    /// Adds a span whose `length` has already been estimated.
    fn add_measured(&mut self, curve: &dyn Curve, span: usize, length: f64) -> Result<(), Error> {
        // Most spans of a long table fit at once, and then need no list.
        let mut whole = Some((end(curve, span, 0.0, 1.0)?, end(curve, span, 1.0, -1.0)?, length));
        let mut pending = Vec::new();
        while let Some((from, to, rough_length)) = whole.take().or_else(|| pending.pop()) {
            let t = 0.5 * (from.t + to.t);
            let middle = end(curve, span, t, 1.0)?;
            let halves = [length_between(curve, span, from.t, t), length_between(curve, span, t, to.t)];
            let length = halves[0] + halves[1];
            Allowed::COORDINATE.check("length", length)?;
            let centre = Cubic::hermite((from.position, from.direction), (to.position, to.direction), length);
            let measured = (length - rough_length).abs() <= 1e-7 * length;
            if length <= MAX_PIECE_LENGTH && measured && fits(&centre, length, halves[0], middle) {
                self.push(centre, length, span, from.t);
            } else if length > MIN_PIECE_LENGTH && to.t - from.t > 1e-12 {
                pending.extend([(middle, to, halves[1]), (from, middle, halves[0])]);
            } else if let Some(direction) = (to.position - from.position).try_normalize().filter(|_| length > 1e-9) {
                self.push(Cubic([from.position, direction, DVec3::ZERO, DVec3::ZERO]), length, span, from.t);
            }
            check_segment_count(self.pieces.len())?;
        }
        Ok(())
    }

    /// Adds the part of another line between two distances.
    pub fn copy(&mut self, other: &Self, from: f64, to: f64) {
        let pieces = other.pieces[other.find(from).0..].iter().take_while(|piece| piece.start < to);
        for piece in pieces {
            let start = (from - piece.start).max(0.0);
            let end = (to - piece.start).min(piece.length);
            if end - start > SAME_POINT || (start, end) == (0.0, piece.length) {
                self.push(piece.centre.starting_at(start), end - start, piece.span, piece.t);
            }
        }
    }

    /// The position and the direction at any distance. At a corner, that is the direction `after` it or before it.
    pub fn position_and_direction(&self, distance: f64, after: bool) -> (DVec3, DVec3) {
        let nudge = if after { 1e-9 } else { -1e-9 };
        let nudged =
            if self.extent.closed { (distance + nudge).rem_euclid(self.extent.length) } else { distance + nudge };
        let (index, x) = self.find(nudged);
        (self.pieces[index].centre.value(x - nudge), self.pieces[index].forward(x - nudge))
    }

    fn push(&mut self, centre: Cubic<DVec3>, length: f64, span: usize, t: f64) {
        self.pieces.push(Piece { start: self.extent.length, length, centre, span, t });
        self.extent.length += length;
    }

    /// Each piece with the one after it, across a circuit's seam too.
    pub fn joins(&self) -> impl Iterator<Item = (&Piece, &Piece)> {
        self.pieces.iter().zip(self.pieces.iter().skip(1).chain(self.pieces.first().filter(|_| self.extent.closed)))
    }

    /// Refuses a line that jumps, or turns straight back.
    fn check_joins(&self) -> Result<(), Error> {
        /// Two pieces that are further apart than this do not join, in metres.
        const MAX_GAP: f64 = 1e-3;
        /// A turn at a join whose cosine is under this goes straight back.
        const REVERSAL_COSINE: f64 = -0.9999;

        for (before, after) in self.joins() {
            let gap = before.centre.value(before.length).distance(after.centre.0[0]);
            let cause = if gap > MAX_GAP {
                format!("the curve jumps by {gap:.3} m, {:.1} m along", before.start + before.length)
            } else if before.forward(before.length).dot(after.forward(0.0)) < REVERSAL_COSINE {
                format!("the track turns straight back on itself, {:.1} m along", after.start)
            } else {
                continue;
            };
            return Err(Error::invalid(cause).within_item("points", after.span + usize::from(after.t > 0.5)));
        }
        Ok(())
    }

    /// The distance at a parameter of the `curve` that this line was made from.
    pub fn distance_at(&self, curve: &dyn Curve, parameter: f64) -> f64 {
        let span = parameter as usize;
        let t = parameter.fract();
        let next = self.pieces.partition_point(|piece| (piece.span, piece.t) <= (span, t));
        match self.pieces[..next].last() {
            Some(piece) if piece.span == span && piece.t == t => piece.start,
            Some(piece) if piece.span == span => {
                piece.start + length_between(curve, span, piece.t, t).min(piece.length)
            }
            _ => self.pieces.get(next).map_or(self.extent.length, |piece| piece.start),
        }
    }

    /// The piece that holds `distance`, and how far into it that is.
    pub fn find(&self, distance: f64) -> (usize, f64) {
        let index = self.pieces.partition_point(|piece| piece.start <= distance).saturating_sub(1);
        (index, distance - self.pieces[index].start)
    }
}

/// The curve at `t`. Where it stands still, as at a handle of no length, its direction is read a little `inwards`.
fn end(curve: &dyn Curve, span: usize, t: f64, inwards: f64) -> Result<End, Error> {
    let sample = curve.sample(span, t);
    Allowed::COORDINATE.check_all("at", sample.position.to_array())?;
    let moving = |velocity: DVec3| velocity.try_normalize().filter(|_| velocity.length_squared() > 1e-22);
    let nearby = |step: f64| moving(curve.velocity(span, (t + inwards * step).clamp(0.0, 1.0)));
    let direction = moving(sample.velocity).or_else(|| [1e-7, 1e-5, 1e-3].into_iter().find_map(nearby));
    Ok(End { t, position: sample.position, direction: direction.unwrap_or(DVec3::ZERO) })
}

/// Whether a piece passes close enough to the curve's `middle`, which is `x` along it.
///
/// A cubic that matches both ends errs by e·16u²(1 − u)² at fraction u. So being e out in the middle means an error
/// in direction of up to 3.1e/length, and in curvature of 32e/length².
fn fits(centre: &Cubic<DVec3>, length: f64, x: f64, middle: End) -> bool {
    let u = x / length;
    let rounding = 4.0 * f64::EPSILON * middle.position.abs().max_element();
    let error = (centre.value(x).distance(middle.position) - rounding) / (16.0 * (u * (1.0 - u)) * (u * (1.0 - u)));
    let curvature_error = ABSOLUTE_CURVATURE_ERROR + RELATIVE_CURVATURE_ERROR * centre.bend(x).length();
    error <= POSITION_ERROR.min(DIRECTION_ERROR * length / 3.1).min(curvature_error * length * length / 32.0)
        && centre.slope(x).distance(middle.direction)
            <= DIRECTION_ERROR.min(curvature_error * length / 16.0) + rounding / length
}

/// The arc length of a span between two fractions of it, in metres.
fn length_between(curve: &dyn Curve, span: usize, from: f64, to: f64) -> f64 {
    integral(from, to, |t| curve.velocity(span, t).length())
}
