//! Gives a track the roll that Unity's Splines give a line.
//!
//! Between two knots, Unity carries the first one's up along with no twist. It then adds the roll that is still needed to
//! reach the second's up, evenly over the span's parameter.

use trackbound::curve::{Knot, MAX_POINTS};
use trackbound::glam::DVec3;
use trackbound::scene::Point;

use crate::read::bezier::{CORNER, CUTS_BY_A_CORNER, ROLL_PER_CUT, SAME_POINT, Span};
use crate::read::turn::{angle_about, orthonormalize, parallel_transport, rotate_about};

/// An up is carried along a span in this many steps, and the span may be cut at any of them.
const STEPS: usize = 64;

/// A knot of a Bézier spline that says which way is up, as those of Unity's Splines do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrientedKnot {
    /// The knot's position and its handles.
    pub knot: Knot,
    /// The direction that is up at the knot.
    pub up: DVec3,
}

/// One span between two knots.
struct RollingSpan {
    span: Span,
    /// The up at the span's start and after each step, as it is carried with no twist.
    carried: Vec<DVec3>,
    /// The roll that is added over the span, in radians.
    roll: f64,
}

impl RollingSpan {
    fn between(from: &OrientedKnot, to: &OrientedKnot) -> Self {
        let span = Span::between(&from.knot, &to.knot);
        let direction = |step: usize| span.direction(step as f64 / STEPS as f64).normalize_or(DVec3::NEG_Z);
        let mut carried = vec![orthonormalize(from.up, direction(0))];
        for step in 0..STEPS {
            carried.push(parallel_transport(carried[step], direction(step), direction(step + 1)));
        }
        let roll = angle_about(direction(STEPS), carried[STEPS], orthonormalize(to.up, direction(STEPS)));
        Self { span, carried, roll }
    }

    /// The up after so many steps.
    fn up(&self, step: usize) -> DVec3 {
        let t = step as f64 / STEPS as f64;
        rotate_about(self.carried[step], self.span.direction(t), self.roll * t)
    }
}

/// The points of a track that follows some `knots`, and rolls evenly from each one's up to the next, as in Unity.
///
/// There are none if the knots make a line of no length.
pub fn points_of_knots(knots: &[OrientedKnot], is_closed: bool) -> Option<Vec<Point>> {
    let next = knots.iter().cycle().skip(1);
    let pairs = knots.iter().zip(next).take(knots.len().saturating_sub(usize::from(!is_closed)));
    let pairs: Vec<_> = pairs.filter(|(from, to)| from.knot.at.distance(to.knot.at) > SAME_POINT).collect();
    let direction = |index: usize, t: f64| {
        let (from, to) = pairs[index % pairs.len()];
        Span::between(&from.knot, &to.knot).direction(t)
    };
    // This says whether there is a corner at the start of the span at an index.
    let is_corner = |index: usize| {
        let is_end = !is_closed && (index == 0 || index == pairs.len());
        !is_end && direction(index + pairs.len() - 1, 1.0).distance(direction(index, 0.0)) > CORNER
    };
    let most_cuts = 1 << (MAX_POINTS / (pairs.len() + 1)).clamp(1, STEPS).ilog2();

    let mut points = Vec::new();
    for (index, (from, to)) in pairs.iter().enumerate() {
        let rolling = RollingSpan::between(from, to);
        let least_cuts = if is_corner(index) || is_corner(index + 1) { CUTS_BY_A_CORNER } else { 1 };
        let cuts = ((rolling.roll.abs() / ROLL_PER_CUT) as usize).max(least_cuts).next_power_of_two().min(most_cuts);
        for cut in 1..=cuts {
            let point = rolling.span.append_part((cut - 1) as f64 / cuts as f64, cut as f64 / cuts as f64, &mut points);
            point.up = (cut < cuts || !is_corner(index + 1)).then(|| rolling.up(cut * STEPS / cuts));
        }
        if index == 0 && !is_corner(0) {
            points[0].up = Some(rolling.up(0));
        }
    }
    if is_closed && let Some(last) = points.pop() {
        points[0].handle_in = last.handle_in;
    }
    (!points.is_empty()).then_some(points)
}
