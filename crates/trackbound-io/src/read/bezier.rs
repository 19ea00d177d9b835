//! Lines of cubic spans, and cutting them so that a roll can be given anywhere along them.

use trackbound::curve::Knot;
use trackbound::glam::DVec3;
use trackbound::scene::Point;

/// One span, as its start, two controls and its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span(pub [DVec3; 4]);

impl Span {
    pub fn between(from: &Knot, to: &Knot) -> Self {
        Self([from.at, from.at + from.handle_out, to.at + to.handle_in, to.at])
    }

    /// The position at a fraction `t`, and a third of the velocity.
    fn at(&self, t: f64) -> (DVec3, DVec3) {
        let [a, b, c] = [0, 1, 2].map(|index| self.0[index].lerp(self.0[index + 1], t));
        let near = a.lerp(b, t);
        let far = b.lerp(c, t);
        (near.lerp(far, t), far - near)
    }

    pub fn position(&self, t: f64) -> DVec3 {
        self.at(t).0
    }

    /// The unit tangent at a fraction `t`, even beside a handle of no length. It is zero if the span is one point.
    pub fn direction(&self, t: f64) -> DVec3 {
        /// A vector shorter than this has no direction.
        const LEAST: f64 = 1e-9;

        let [start, out, home, end] = self.0;
        let past_handle = if t < 0.5 { home - start } else { end - out };
        let ways = [self.at(t).1, past_handle, end - start];
        ways.into_iter().find(|way| way.length() > LEAST).unwrap_or_default().normalize_or_zero()
    }

    /// The length up to a fraction, by Gauss's rule on four parts.
    pub fn length_to(&self, t: f64) -> f64 {
        const RULE: [(f64, f64); 3] =
            [(0.112_701_665_379_258_3, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_334_620_741_7, 5.0 / 18.0)];

        let parts = (0..4).flat_map(|part| RULE.map(|(at, weight)| ((f64::from(part) + at) / 4.0, weight / 4.0)));
        parts.map(|(at, weight)| 3.0 * weight * t * self.at(at * t).1.length()).sum()
    }

    /// The fraction at which it is `length` long.
    pub fn fraction_at(&self, length: f64) -> f64 {
        let halve = |low: f64, round: i32| {
            let middle = low + 0.5_f64.powi(round);
            if self.length_to(middle) < length { middle } else { low }
        };
        (1..=20).fold(0.0, halve)
    }

    /// Adds its part between two fractions to the `points`, and gives the point that it ends on.
    pub fn lay<'a>(&self, [from, to]: [f64; 2], points: &'a mut Vec<Point>) -> &'a mut Point {
        let point = |at: DVec3, handle_in: DVec3| {
            let mut point = Point::at(at);
            point.handle_in = Some(handle_in);
            point.handle_out = Some(DVec3::ZERO);
            point
        };
        let [start, end] = [from, to].map(|t| self.at(t));
        if points.is_empty() {
            points.push(point(start.0, DVec3::ZERO));
        }
        let last = points.len() - 1;
        points[last].handle_out = Some(start.1 * (to - from));
        points.push(point(end.0, end.1 * (from - to)));
        &mut points[last + 1]
    }
}
