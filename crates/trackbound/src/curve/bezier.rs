//! Cubic Bézier spans, as a drawing program makes them.

use glam::DVec3;

use super::{Curve, SAME_POINT, Sample, check_points};
use crate::Error;
use crate::error::Allowed;
use crate::math::Cubic;

/// A point of a [`Bezier`] with its handles, in metres. The handles are relative to the point, and may be zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "control point")]
pub struct Knot {
    /// The point that the curve passes through, in metres.
    pub at: DVec3,
    /// The handle that points back along the way that the curve came, relative to the point, in metres.
    pub handle_in: DVec3,
    /// The handle that points on along the way that the curve goes, relative to the point, in metres.
    pub handle_out: DVec3,
}

impl Knot {
    /// A knot whose handles may make a corner.
    pub const fn new(at: DVec3, handle_in: DVec3, handle_out: DVec3) -> Self {
        Self { at, handle_in, handle_out }
    }

    /// A knot whose handles mirror each other.
    pub fn smooth(at: DVec3, handle_out: DVec3) -> Self {
        Self::new(at, -handle_out, handle_out)
    }
}

/// Cubic Bézier spans from knot to knot. Knot number `i` is at parameter `i`.
#[derive(Clone, Debug)]
#[doc(alias = "spline")]
pub struct Bezier {
    spans: Vec<Cubic<DVec3>>,
    closed: bool,
}

impl Bezier {
    /// The curve through `knots`. Repeated knots are allowed, and a circuit need not repeat its first.
    ///
    /// # Errors
    /// If a coordinate is not finite, or there are under two knots, or too many.
    pub fn new(knots: &[Knot], closed: bool) -> Result<Self, Error> {
        check_points(&knots.iter().map(|knot| knot.at).collect::<Vec<_>>())?;
        for (index, knot) in knots.iter().enumerate() {
            for (name, handle) in [("in", knot.handle_in), ("out", knot.handle_out)] {
                Allowed::COORDINATE
                    .check_all(name, handle.to_array())
                    .map_err(|error| error.within_item("points", index))?;
            }
        }
        if knots.len() < 2 {
            return Err(Error::invalid("a Bézier curve needs at least 2 points").within("points"));
        }
        let span = |index: usize| {
            let from = knots[index];
            let to = knots[(index + 1) % knots.len()];
            // A span that comes back to its start is a repeat, unless its handles open it into a teardrop.
            let is_teardrop = index + 1 < knots.len() && from.handle_out.cross(to.handle_in).length() > SAME_POINT;
            let pull = if from.at.distance(to.at) > SAME_POINT || is_teardrop { 3.0 } else { 0.0 };
            Cubic::hermite((from.at, from.handle_out * pull), (to.at, to.handle_in * -pull), 1.0)
        };
        Ok(Self { spans: (0..knots.len() - usize::from(!closed)).map(span).collect(), closed })
    }
}

impl Curve for Bezier {
    fn spans(&self) -> usize {
        self.spans.len()
    }

    fn is_closed(&self) -> bool {
        self.closed
    }

    fn sample(&self, span: usize, t: f64) -> Sample {
        let (position, velocity) = self.spans[span].at(t);
        Sample::new(position, velocity)
    }
}
