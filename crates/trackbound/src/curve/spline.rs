//! A curve through points, with no step in its curvature.

use glam::DVec3;

use super::{Curve, Sample, check_points, closing_point, enough_distinct};
use crate::Error;
use crate::math::BandedMatrix;

/// The tension at which a span is an ordinary cubic.
const CUBIC_TENSION: f64 = 3.0;

/// A smooth curve that passes through every point. Point number `i` is at parameter `i`.
///
/// It is the cubic spline parameterised by chord length, which stays true to unevenly sampled data. Where a long span
/// meets short ones at an angle, that spline swings wide; such a span is pulled taut as a rational cubic (Delbourgo and
/// Gregory's), which keeps the curvature continuous.
#[derive(Clone, Debug)]
#[doc(alias = "Catmull-Rom", alias = "interpolating spline")]
pub struct Spline {
    spans: Vec<Span>,
    closed: bool,
}

/// The part of a spline from one point to the next.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: DVec3,
    /// The vector from the span's start to its end.
    chord: DVec3,
    /// How the velocity at each end differs from the chord.
    deviations: [DVec3; 2],
    /// How taut the span is: [`CUBIC_TENSION`] for an ordinary cubic, and more to keep it nearer to its chord.
    tension: f64,
}

impl Spline {
    /// The spline through `points`, in metres. Repeated points are allowed, and a circuit need not repeat its first.
    ///
    /// # Errors
    /// If a coordinate is not finite, or there are under two distinct points (three for a circuit), or too many.
    pub fn new(points: &[DVec3], closed: bool) -> Result<Self, Error> {
        Self::fitted(points, closed, [None; 2])
    }

    /// An open spline that sets off and arrives along these unit `directions`, where they are given.
    pub(crate) fn aimed(points: &[DVec3], directions: [Option<DVec3>; 2]) -> Result<Self, Error> {
        Self::fitted(points, false, directions)
    }

    fn fitted(points: &[DVec3], closed: bool, directions: [Option<DVec3>; 2]) -> Result<Self, Error> {
        check_points(points)?;
        let kept = enough_distinct(points, closed)?;
        let mut fitted: Vec<Span> = (0..kept.len() - usize::from(!closed))
            .map(|i| Span::straight(points[kept[i]], points[kept[(i + 1) % kept.len()]]))
            .collect();
        fit(&mut fitted, closed, directions);

        // A repeated point keeps a span of no length, so that parameters go on counting points.
        let mut spans = Vec::with_capacity(points.len());
        for (i, span) in fitted.iter().enumerate() {
            let next_point = kept.get(i + 1).copied().unwrap_or_else(|| closing_point(points, &kept));
            spans.resize(next_point - 1, Span::straight(span.start, span.start));
            spans.push(*span);
        }
        let end = points[if closed { 0 } else { kept[kept.len() - 1] }];
        spans.resize(points.len() - usize::from(!closed), Span::straight(end, end));
        Ok(Self { spans, closed })
    }
}

impl Span {
    fn straight(start: DVec3, end: DVec3) -> Self {
        Self { start, chord: end - start, deviations: [DVec3::ZERO; 2], tension: CUBIC_TENSION }
    }
}

/// Sets every span's deviations, tightening the spans that stray until none does.
fn fit(spans: &mut [Span], closed: bool, directions: [Option<DVec3>; 2]) {
    /// Tightening a span turns its ends a little further, so it takes a few rounds to settle.
    const ROUNDS: usize = 4;
    /// A span may always stray by this share of its length.
    const FREE_SHARE: f64 = 0.01;

    let lengths: Vec<f64> = spans.iter().map(|span| span.chord.length()).collect();
    let count = spans.len() as isize;
    let length = |i: isize| {
        if closed || (0..count).contains(&i) { lengths[i.rem_euclid(count) as usize] } else { f64::INFINITY }
    };
    for round in 1..=ROUNDS {
        match_curvatures(spans, &lengths, closed, directions);
        if round == ROUNDS {
            break;
        }
        let mut tightened = false;
        for (i, span) in (0..count).zip(spans.iter_mut()) {
            for (deviation, side) in span.deviations.into_iter().zip([-1, 1]) {
                // A handle may lie as far from the chord as the neighbours on its side are long.
                let room = (0.5 * (length(i + side) + length(i + 2 * side))).max(FREE_SHARE * length(i));
                let needed = deviation.length() / room;
                tightened |= needed > span.tension;
                span.tension = span.tension.max(needed);
            }
        }
        if !tightened {
            break;
        }
    }
}

/// Solves for the tangents that make the second derivative the same on both sides of each point.
///
/// The free end spans of an open curve are parabolas, so that a sampled bend keeps its curvature to the last point.
fn match_curvatures(spans: &mut [Span], lengths: &[f64], closed: bool, directions: [Option<DVec3>; 2]) {
    if spans.len() < 2 && directions == [None; 2] {
        return;
    }
    let count = spans.len() + usize::from(!closed);
    let mut equations = BandedMatrix::new(count, 1, closed);
    let mut right_sides = vec![DVec3::ZERO; count];
    for (i, (span, &length)) in spans.iter().zip(lengths).enumerate() {
        for (near, far) in [(i, (i + 1) % count), ((i + 1) % count, i)] {
            let is_end = !closed && (near == 0 || near == count - 1);
            if let Some(direction) = directions[usize::from(near > 0)].filter(|_| is_end) {
                equations.add(near, near, 1.0);
                right_sides[near] = direction;
                continue;
            }
            let tension = if is_end { span.tension - 1.0 } else { span.tension };
            equations.add(near, near, (tension - 1.0) / length);
            equations.add(near, far, 1.0 / length);
            right_sides[near] += span.chord * (tension / (length * length));
        }
    }
    let tangents = equations.solve(&right_sides);
    for (i, (span, &length)) in spans.iter_mut().zip(lengths).enumerate() {
        span.deviations = [i, (i + 1) % count].map(|point| tangents[point] * length - span.chord);
    }
}

impl Curve for Spline {
    fn spans(&self) -> usize {
        self.spans.len()
    }

    fn is_closed(&self) -> bool {
        self.closed
    }

    fn sample(&self, span: usize, t: f64) -> Sample {
        let Span { start, chord, deviations: [early, late], tension } = self.spans[span];
        let aside = early * (1.0 - t) - late * t;
        let inv_weight = 1.0 / (1.0 + (tension - CUBIC_TENSION) * t * (1.0 - t));
        let share = t * (1.0 - t) * inv_weight;
        let share_rate = (1.0 - 2.0 * t) * inv_weight * inv_weight;
        Sample::new(start + chord * t + aside * share, chord + aside * share_rate - (early + late) * share)
    }
}
