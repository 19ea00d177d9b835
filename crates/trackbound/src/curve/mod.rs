//! Ways to describe a line in space. Each yields samples and knows nothing else.
//!
//! | You have | Use |
//! |---|---|
//! | Points to pass through | [`Spline`] |
//! | Corners to go straight between | [`Polyline`] |
//! | Points with handles | [`Bezier`] |
//! | Control points from CAD | [`Nurbs`] |
//! | Turns, hills and loops to lay end to end | [`Layout`](crate::layout::Layout) |
//! | Sampled frames, which may be noisy | [`Frames`](crate::layout::Frames) |
//! | A formula | Your own [`Curve`] |

mod bezier;
mod nurbs;
mod polyline;
mod smooth;
mod spline;

use glam::DVec3;

use crate::Error;
use crate::error::{Allowed, at_most};

pub use bezier::{Bezier, Knot};
pub use nurbs::Nurbs;
pub use polyline::Polyline;
pub(crate) use smooth::{Smoother, tolerance_for_noise};
pub use spline::Spline;

/// The most points that a curve may have.
pub const MAX_POINTS: usize = 2_000_000;

/// Points closer than this are the same point, in metres.
pub(crate) const SAME_POINT: f64 = 1e-6;

/// A line in space, made of spans that are each smooth. Implement it to bake a track from a source of your own.
///
/// A place on a curve is a *parameter*: the number of its span, plus the fraction of the way through that span.
/// The parameter need not be proportional to distance, and a span may have no length.
///
/// ```
/// use trackbound::curve::{Curve, Sample};
/// use trackbound::glam::dvec3;
///
/// struct Parabola;
///
/// impl Curve for Parabola {
///     fn spans(&self) -> usize { 1 }
///     fn is_closed(&self) -> bool { false }
///     fn sample(&self, _: usize, t: f64) -> Sample {
///         Sample::new(dvec3(0.0, 20.0 * t * t, -100.0 * t), dvec3(0.0, 40.0 * t, -100.0))
///     }
/// }
///
/// let ramp = trackbound::track::Track::builder(&Parabola).build()?;
/// assert!((ramp.length() - 102.606).abs() < 1e-3);
/// # Ok::<(), trackbound::Error>(())
/// ```
#[doc(alias = "spline", alias = "path")]
pub trait Curve {
    /// How many spans the curve has.
    fn spans(&self) -> usize;

    /// Whether the last span ends where the first begins.
    fn is_closed(&self) -> bool;

    /// The curve at fraction `t`, from 0 to 1, of span number `span`.
    fn sample(&self, span: usize, t: f64) -> Sample;

    /// Only the velocity of a [sample](Self::sample). Baking mostly asks for this, so give it if it costs less.
    fn velocity(&self, span: usize, t: f64) -> DVec3 {
        self.sample(span, t).velocity
    }
}

/// A curve at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The position on the curve, in metres.
    pub position: DVec3,
    /// The derivative of the position by the fraction of the span, in metres.
    pub velocity: DVec3,
}

impl Sample {
    /// A sample from its parts.
    pub const fn new(position: DVec3, velocity: DVec3) -> Self {
        Self { position, velocity }
    }
}

/// Refuses too many points, or one that is not a place.
fn check_points(points: &[DVec3]) -> Result<(), Error> {
    at_most(MAX_POINTS, "points", points.len()).map_err(|error| error.within("points"))?;
    for (index, point) in points.iter().enumerate() {
        Allowed::COORDINATE.check_all("at", point.to_array()).map_err(|error| error.within_item("points", index))?;
    }
    Ok(())
}

/// The indices of the points that do not repeat their predecessor, nor, at the end of a circuit, the first.
fn distinct(points: &[DVec3], closed: bool) -> Vec<usize> {
    /// A circuit's last point repeats its first if the gap is under this share of the step before it. Files that
    /// round their numbers seldom repeat it exactly.
    const SEAM_SHARE: f64 = 0.01;

    let mut kept: Vec<usize> = Vec::with_capacity(points.len());
    for (index, point) in points.iter().enumerate() {
        if kept.last().is_none_or(|&last| points[last].distance(*point) > SAME_POINT) {
            kept.push(index);
        }
    }
    if let (true, &[_, .., before, last]) = (closed, kept.as_slice())
        && points[last].distance(points[0]) <= SAME_POINT.max(SEAM_SHARE * points[last].distance(points[before]))
    {
        kept.pop();
    }
    kept
}

/// The [`distinct`] points, unless there are too few to make a line.
fn enough_distinct(points: &[DVec3], closed: bool) -> Result<Vec<usize>, Error> {
    let kept = distinct(points, closed);
    let (what, least) = if closed { ("circuit", 3) } else { ("track", 2) };
    if kept.len() < least {
        let cause = format!("a {what} needs at least {least} distinct points, and this has {}", kept.len());
        return Err(Error::invalid(cause).within("points"));
    }
    Ok(kept)
}

/// The parameter at which a circuit is back at its first point: that of a point that repeats it, or one past the last.
fn closing_point(points: &[DVec3], kept: &[usize]) -> usize {
    let last = kept[kept.len() - 1];
    (last + 1..points.len()).find(|&i| points[i].distance(points[last]) > SAME_POINT).unwrap_or(points.len())
}

/// Whether a row of points goes round a circuit: its last point repeats its first, or leads on to it by one
/// ordinary step.
pub fn ends_meet(points: &[DVec3]) -> bool {
    /// The closing step may be this many times as long as the longer step beside it.
    const MAX_CLOSING_STEP: f64 = 1.5;
    /// The least cosine of a turn onto or off the closing step: a little under a right angle.
    const MIN_COSINE: f64 = 0.1;

    let open = distinct(points, false);
    let ring = distinct(points, true);
    if ring.len() < open.len() {
        return ring.len() >= 3;
    }
    let &[first, second, .., before, last] = open.as_slice() else { return false };
    let [into, gap, out] = [(before, last), (last, first), (first, second)].map(|(a, b)| points[b] - points[a]);
    let leads_on = |step: DVec3| step.dot(gap) > MIN_COSINE * step.length() * gap.length();
    gap.length() <= MAX_CLOSING_STEP * into.length().max(out.length()) && leads_on(into) && leads_on(out)
}
