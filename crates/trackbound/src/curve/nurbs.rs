//! B-splines, with weights and knots or without.

use glam::{DVec3, DVec4};

use super::{Curve, SAME_POINT, Sample, check_points, enough_distinct};
use crate::Error;
use crate::error::Allowed;

const MAX_DEGREE: usize = 15;

/// A B-spline or a NURBS curve. It passes near its control points, and not through them.
#[derive(Clone, Debug)]
#[doc(alias = "B-spline", alias = "spline")]
pub struct Nurbs {
    /// The control points, weighted, and measured from `origin` so that they keep their precision.
    controls: Vec<DVec4>,
    origin: DVec3,
    degree: usize,
    knots: Vec<f64>,
    /// The index of the knot at which each span starts.
    spans: Vec<usize>,
    closed: bool,
    /// How many controls were put before the first to close the curve, if any were added.
    wrapped: Option<usize>,
}

impl Nurbs {
    /// A uniform B-spline. An open one starts and ends on its end points. With too few points, the degree is lowered.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn b_spline(points: &[DVec3], degree: usize, closed: bool) -> Result<Self, Error> {
        Self::new(points, &vec![1.0; points.len()], degree, None, closed)
    }

    /// A rational B-spline with a weight for each point. With no `knots`, it is uniform, as a
    /// [`b_spline`](Self::b_spline) is. With them, there must be `degree + 1` more knots than points, and a circuit
    /// must end where it starts.
    ///
    /// # Errors
    /// If a number is not finite, a weight is not positive, the degree is not from 1 to 15, or the knots fall.
    pub fn new(
        points: &[DVec3],
        weights: &[f64],
        degree: usize,
        knots: Option<&[f64]>,
        closed: bool,
    ) -> Result<Self, Error> {
        check_points(points)?;
        enough_distinct(points, closed)?;
        Allowed(1.0..=MAX_DEGREE as f64, "").check("degree", degree as f64)?;
        if weights.len() != points.len() {
            return Err(Error::invalid("there must be one weight for each point"));
        }
        for (index, &weight) in weights.iter().enumerate() {
            Allowed(1e-6..=1e6, "").check("weight", weight).map_err(|error| error.within_item("points", index))?;
        }
        let origin = points[0];
        let mut controls: Vec<DVec4> =
            points.iter().zip(weights).map(|(p, w)| (*p - origin).extend(1.0) * *w).collect();
        let (degree, knots, wrapped) = match knots {
            Some(knots) => {
                (degree, checked_knots(knots, points.len(), degree).map_err(|error| error.within("knots"))?, None)
            }
            None if closed => {
                let count = points.len() - usize::from(points[points.len() - 1].distance(origin) <= SAME_POINT);
                let lead = (degree - 1) / 2;
                controls = (0..count + degree).map(|i| controls[(i + count * degree - lead) % count]).collect();
                (degree, (0..=count + 2 * degree).map(|i| i as f64).collect(), Some(lead))
            }
            None => {
                let degree = degree.min(points.len() - 1);
                (degree, (0..=points.len() + degree).map(|i| i.clamp(degree, points.len()) as f64).collect(), None)
            }
        };
        let spans = (degree..controls.len()).filter(|&i| knots[i] < knots[i + 1]).collect();
        Ok(Self { controls, origin, degree, knots, spans, closed, wrapped })
    }

    /// The parameter at which control point number `index` pulls hardest: its Greville abscissa.
    pub fn parameter_of(&self, index: usize) -> f64 {
        let control = index.saturating_add(self.wrapped.unwrap_or(0)).min(self.controls.len() - 1);
        let knot = self.knots[control + 1..=control + self.degree].iter().sum::<f64>() / self.degree as f64;
        let span = self.spans.partition_point(|&start| self.knots[start] <= knot).saturating_sub(1);
        let from = self.knots[self.spans[span]];
        let to = self.knots[self.spans[span] + 1];
        span as f64 + ((knot - from) / (to - from)).clamp(0.0, 1.0)
    }
}

/// A copy of `knots`, unless there are not as many as the `points` and the `degree` need, or they fall or leave no
/// span.
fn checked_knots(knots: &[f64], points: usize, degree: usize) -> Result<Vec<f64>, Error> {
    let wanted = points + degree + 1;
    if knots.len() != wanted {
        let cause = format!("{points} points of degree {degree} take {wanted} knots, and there are {}", knots.len());
        return Err(Error::invalid(cause));
    }
    for (index, &knot) in knots.iter().enumerate() {
        Allowed::DIRECTION.admit(knot).map_err(|error| error.at_index(index))?;
        if index > 0 && knot < knots[index - 1] {
            return Err(Error::invalid("this knot is less than the one before it").at_index(index));
        }
    }
    if points <= degree || knots[degree] == knots[points] {
        return Err(Error::invalid("these knots leave the curve no span"));
    }
    Ok(knots.to_vec())
}

impl Curve for Nurbs {
    fn spans(&self) -> usize {
        self.spans.len()
    }

    fn is_closed(&self) -> bool {
        self.closed
    }

    /// De Boor's algorithm. The two points of its last blend also give the derivative.
    fn sample(&self, span: usize, t: f64) -> Sample {
        let last = self.spans[span];
        let degree = self.degree;
        let into = t * (self.knots[last + 1] - self.knots[last]);
        let mut points = [DVec4::ZERO; MAX_DEGREE + 1];
        points[..=degree].copy_from_slice(&self.controls[last - degree..=last]);
        for level in 1..degree {
            for j in (level..=degree).rev() {
                let from = self.knots[last - degree + j];
                let to = self.knots[last + 1 + j - level];
                points[j] = points[j - 1].lerp(points[j], (self.knots[last] - from + into) / (to - from));
            }
        }
        let point = points[degree - 1].lerp(points[degree], t);
        let change = points[degree] - points[degree - 1];
        let position = point.truncate() / point.w;
        Sample::new(self.origin + position, (change.truncate() - position * change.w) * (degree as f64 / point.w))
    }
}
