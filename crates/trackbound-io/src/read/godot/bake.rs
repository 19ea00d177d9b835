//! How Godot 3 and Godot 4 bake a curve into short steps, and which way each has up along it.

use trackbound::glam::DVec3;

use super::curve::Curve3D;
use super::file::Version;
use crate::read::bezier::Span;
use crate::read::turn::{angle_about, orthonormalize, parallel_transport, rotate_about};

/// The longest step of a baked line, unless its curve gives another.
pub(crate) const BAKE_INTERVAL: f64 = 0.2;
/// Godot 4 takes directions whose cosine is above this to be the same. That is within 2.6°.
pub(super) const SAME_DIRECTION: f64 = 0.999;
/// Godot takes numbers that differ by this share, or by this much, to be equal.
const EPSILON: f64 = 1e-5;
/// Godot 4 halves a span into no more steps than this.
const MAX_STEPS_PER_SPAN: usize = 1024;
/// Godot 3 looks ahead by this fraction of a span for the end of a step.
const LOOK_AHEAD: f64 = 0.1;
/// Godot 3 halves its look-ahead this many times to find the end of a step.
const HALVINGS: usize = 10;

/// One point of a baked line, in its curve's own space.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The index of the span that the point is on.
    pub span: usize,
    /// The fraction of its span at which the point lies.
    pub t: f64,
    /// The position of the point.
    pub position: DVec3,
    /// The direction of the line at the point.
    pub forward: DVec3,
    /// The up that is carried along the curve, before any tilt.
    pub up: DVec3,
}

impl Sample {
    /// Samples a `curve` at a fraction `t` of a span. The sample's up is set later.
    fn on(curve: &Curve3D, span: usize, t: f64) -> Self {
        let bezier = curve.span(span);
        Self { span, t, position: bezier.position(t), forward: bezier.direction(t), up: DVec3::Y }
    }
}

/// Bakes a curve that has at least one span. Its steps are made longer than the engine's if a span would have over
/// `steps_per_span` of them.
pub(super) fn bake(curve: &Curve3D, version: Version, steps_per_span: usize) -> Vec<Sample> {
    match version {
        Version::Godot3 => bake_3(curve, steps_per_span),
        Version::Godot4 => bake_4(curve, steps_per_span.min(MAX_STEPS_PER_SPAN)),
    }
}

/// The direction that Godot 4 keeps a curve's first up nearest to, if the curve starts along `forward`.
pub(crate) fn first_up(forward: DVec3) -> DVec3 {
    if forward.y.abs() > SAME_DIRECTION { DVec3::X } else { DVec3::Y }
}

/// Whether Godot 4 spreads the leftover twist over a curve whose ends have these positions and directions.
pub(crate) fn is_smooth_loop(positions: [DVec3; 2], forwards: [DVec3; 2]) -> bool {
    let tolerance = (positions[0].abs() * EPSILON).max(DVec3::splat(EPSILON));
    (positions[0] - positions[1]).abs().cmplt(tolerance).all() && forwards[0].dot(forwards[1]) >= SAME_DIRECTION
}

/// Bakes a curve as Godot 4 does, by halving each span and carrying the up along with no twist.
fn bake_4(curve: &Curve3D, steps_per_span: usize) -> Vec<Sample> {
    let mut samples = vec![Sample::on(curve, 0, 0.0)];
    for span in 0..curve.span_count() {
        let mut ends = Vec::new();
        halve(&curve.span(span), 0.0, 1.0, curve.bake_interval, steps_per_span, &mut ends);
        samples.extend(ends.into_iter().map(|t| Sample::on(curve, span, t)));
    }
    // Where a point is repeated there is no direction. The frame stays as it was, which at first is along −Z.
    let mut forward = samples[0].forward.normalize_or(DVec3::NEG_Z);
    let mut up = orthonormalize(first_up(forward), forward);
    let end_forwards = [samples[0].forward, samples[samples.len() - 1].forward];
    for sample in &mut samples {
        sample.forward = sample.forward.normalize_or(forward);
        sample.up = parallel_transport(up, forward, sample.forward);
        forward = sample.forward;
        up = sample.up;
    }
    if is_smooth_loop([samples[0].position, samples[samples.len() - 1].position], end_forwards) {
        spread_twist(&mut samples);
    }
    samples
}

/// Halves a part of a span until its chords are within the `interval`, and notes where each of them `ends`.
fn halve(span: &Span, from: f64, to: f64, interval: f64, most_steps: usize, ends: &mut Vec<f64>) {
    if most_steps > 1 && span.position(from).distance(span.position(to)) > interval {
        let middle = from.midpoint(to);
        halve(span, from, middle, interval, most_steps / 2, ends);
        halve(span, middle, to, interval, most_steps / 2, ends);
    } else {
        ends.push(to);
    }
}

/// Turns each up, in proportion to its distance, so that the last is the first.
fn spread_twist(samples: &mut [Sample]) {
    let first = samples[0];
    let leftover = angle_about(first.forward, samples[samples.len() - 1].up, first.up);
    let length: f64 = samples.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum();
    let mut distance = 0.0;
    let mut before = first.position;
    for sample in samples {
        distance += before.distance(sample.position);
        before = sample.position;
        sample.up = rotate_about(sample.up, sample.forward, leftover * distance / length.max(EPSILON));
    }
}

/// Bakes a curve as Godot 3 does. It takes each direction from the step before, and lays the last up flat against that.
fn bake_3(curve: &Curve3D, steps_per_span: usize) -> Vec<Sample> {
    let mut samples = even_steps(curve, steps_per_span);
    let mut forward = DVec3::Z;
    let mut up = DVec3::Y;
    for index in 1..samples.len() {
        let next = (samples[index].position - samples[index - 1].position).normalize_or(forward);
        let along = up.dot(next);
        up = if along.abs() > 1.0 - EPSILON { -along.signum() * forward } else { orthonormalize(up, next) };
        forward = next;
        samples[index].forward = forward;
        samples[index].up = up;
    }
    samples[0].forward = samples[1].forward;
    samples[0].up = samples[1].up;
    samples
}

/// Finds Godot 3's baked points, each one interval from the last in a straight line.
fn even_steps(curve: &Curve3D, steps_per_span: usize) -> Vec<Sample> {
    let spans = curve.span_count();
    let most_steps = spans * steps_per_span;
    let length: f64 = (0..spans).map(|span| curve.span(span).length_to(1.0)).sum();
    let interval = curve.bake_interval.max(2.0 * length / most_steps as f64);
    let mut samples = vec![Sample::on(curve, 0, 0.0)];
    for span in 0..spans {
        let bezier = curve.span(span);
        let mut t = 0.0;
        while t < 1.0 && samples.len() <= most_steps {
            let last = samples[samples.len() - 1].position;
            let is_beyond = |t: f64| bezier.position(t).distance(last) > interval;
            let mut ahead = f64::min(t + LOOK_AHEAD, 1.0);
            if !is_beyond(ahead) {
                t = ahead;
                continue;
            }
            let mut tried = t;
            for _ in 0..HALVINGS {
                tried = t.midpoint(ahead);
                if is_beyond(tried) { ahead = tried } else { t = tried }
            }
            t = t.midpoint(ahead);
            samples.push(Sample::on(curve, span, tried));
        }
    }
    samples.push(Sample::on(curve, spans - 1, 1.0));
    samples
}
