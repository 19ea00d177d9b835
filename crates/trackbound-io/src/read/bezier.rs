//! Lines of cubic spans, and cutting them so that a roll can be given anywhere along them.

use trackbound::curve::Knot;
use trackbound::glam::{DAffine3, DVec3};
use trackbound::scene::Point;

/// A cubic's velocity at either end is this many times the length of its handle there.
pub(super) const DEGREE: f64 = 3.0;
/// Points that are closer than this many metres are one point.
pub(super) const SAME_POINT: f64 = 1e-6;
/// A step in direction of this many radians is a corner, which a road rounds.
pub(super) const CORNER: f64 = 1e-3;
/// An engine's roll is linear between points, and a track's is smooth. So a span is cut for each 2° of roll.
pub(super) const ROLL_PER_CUT: f64 = 2_f64.to_radians();
/// A corner has no up of its own, so the spans beside it are cut into this many parts to have one near it.
pub(super) const CUTS_BY_A_CORNER: usize = 8;
/// The nodes of three-point Gauss-Legendre quadrature, from 0 to 1.
const GAUSS_NODES: [f64; 3] = [0.112_701_665_379_258_3, 0.5, 0.887_298_334_620_741_7];
/// The weight of each of the [`GAUSS_NODES`].
const GAUSS_WEIGHTS: [f64; 3] = [5.0 / 18.0, 8.0 / 18.0, 5.0 / 18.0];
/// A length is integrated in this many equal parts.
const LENGTH_PARTS: u32 = 4;
/// The search for the fraction at a length halves its range this many times.
const BISECTIONS: i32 = 20;

/// One cubic Bézier span of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    /// The point at which the span starts.
    pub start: DVec3,
    /// The control point that the span leaves its start towards.
    pub start_control: DVec3,
    /// The control point that the span comes to its end from.
    pub end_control: DVec3,
    /// The point at which the span ends.
    pub end: DVec3,
}

/// A point on a span, with the way that the span runs there.
struct SpanPoint {
    /// The position of the point.
    position: DVec3,
    /// The handle that the whole span would have at the point, which is a third of its velocity.
    handle: DVec3,
}

impl Span {
    /// Makes the span `from` one knot `to` the next.
    pub fn between(from: &Knot, to: &Knot) -> Self {
        Self { start: from.at, start_control: from.at + from.handle_out, end_control: to.at + to.handle_in, end: to.at }
    }

    /// Moves all four points of the span by a `transform`.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        Self {
            start: transform.transform_point3(self.start),
            start_control: transform.transform_point3(self.start_control),
            end_control: transform.transform_point3(self.end_control),
            end: transform.transform_point3(self.end),
        }
    }

    /// The straight distance from the span's start to its end.
    pub fn chord(&self) -> f64 {
        self.start.distance(self.end)
    }

    /// Evaluates the span at a fraction `t`, by de Casteljau's algorithm.
    fn at(&self, t: f64) -> SpanPoint {
        let first = self.start.lerp(self.start_control, t);
        let middle = self.start_control.lerp(self.end_control, t);
        let last = self.end_control.lerp(self.end, t);
        let near = first.lerp(middle, t);
        let far = middle.lerp(last, t);
        SpanPoint { position: near.lerp(far, t), handle: far - near }
    }

    /// The position at a fraction `t` of the span.
    pub fn position(&self, t: f64) -> DVec3 {
        self.at(t).position
    }

    /// The unit tangent at a fraction `t`, even beside a handle of no length. It is zero if the span is one point.
    pub fn direction(&self, t: f64) -> DVec3 {
        /// A vector shorter than this has no direction.
        const MIN_LENGTH: f64 = 1e-9;

        let past_handle = if t < 0.5 { self.end_control - self.start } else { self.end - self.start_control };
        let ways = [self.at(t).handle, past_handle, self.end - self.start];
        ways.into_iter().find(|way| way.length() > MIN_LENGTH).unwrap_or_default().normalize_or_zero()
    }

    /// The arc length from the span's start to a fraction `t`, by Gauss-Legendre quadrature.
    pub fn length_to(&self, t: f64) -> f64 {
        let parts = f64::from(LENGTH_PARTS);
        let mut length = 0.0;
        for part in 0..LENGTH_PARTS {
            for (node, weight) in GAUSS_NODES.into_iter().zip(GAUSS_WEIGHTS) {
                let share = (f64::from(part) + node) / parts;
                length += DEGREE * (weight / parts) * t * self.at(share * t).handle.length();
            }
        }
        length
    }

    /// Finds the fraction of the span at which its arc length is `length`, by bisection.
    pub fn fraction_at(&self, length: f64) -> f64 {
        let mut low = 0.0;
        for round in 1..=BISECTIONS {
            let middle = low + 0.5_f64.powi(round);
            if self.length_to(middle) < length {
                low = middle;
            }
        }
        low
    }

    /// Appends the part of the span between two fractions to `points`, and returns the point that the part ends on.
    pub fn append_part<'a>(&self, from: f64, to: f64, points: &'a mut Vec<Point>) -> &'a mut Point {
        let point = |at: DVec3, handle_in: DVec3| {
            let mut point = Point::at(at);
            point.handle_in = Some(handle_in);
            point.handle_out = Some(DVec3::ZERO);
            point
        };
        let start = self.at(from);
        let end = self.at(to);
        if points.is_empty() {
            points.push(point(start.position, DVec3::ZERO));
        }
        let last = points.len() - 1;
        points[last].handle_out = Some(start.handle * (to - from));
        points.push(point(end.position, end.handle * (from - to)));
        &mut points[last + 1]
    }
}
