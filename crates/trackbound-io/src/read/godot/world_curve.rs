//! A curve under its node's transform, and the frames that Godot gives it in the world.

use std::sync::Arc;

use trackbound::glam::{DAffine3, DVec3};

use super::bake::{Sample, bake};
use super::curve::Curve3D;
use super::file::Version;
use crate::read::bezier::Span;
use crate::read::turn::{angle_about, orthonormalize, parallel_transport, rotate_about, unwrapped};

/// No span is followed in more steps than this, however short its `bake_interval`.
const MAX_STEPS: usize = 8192;

/// A Godot curve, with the transform that puts it in the world.
#[derive(Debug)]
pub(super) struct WorldCurve {
    /// The curve in its node's own space.
    pub curve: Arc<Curve3D>,
    /// The transform from the curve's own space to the world.
    pub transform: DAffine3,
    /// The engine that bakes the curve.
    pub version: Version,
    /// A span is followed in at most this many steps, which is a power of two.
    pub steps_per_span: usize,
}

/// A curve in the world, with the line that Godot bakes from it.
pub(super) struct BakedCurve<'a> {
    /// The curve that was baked.
    world_curve: &'a WorldCurve,
    /// The points of the baked line, in the curve's own space.
    pub samples: Vec<Sample>,
}

/// Godot's frame at one place on a curve, in the world.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The position on the curve.
    pub position: DVec3,
    /// The unit tangent of the curve.
    pub forward: DVec3,
    /// The up before the tilt, at right angles to `forward`.
    pub untilted: DVec3,
    /// The turn about `forward` that the tilt comes to, in radians.
    pub bank: f64,
    /// The up that a follower of the path has. Under an uneven scale, it is not at right angles to `forward`.
    pub up: DVec3,
}

impl WorldCurve {
    /// Puts a `curve` in the world. `steps_per_span` is rounded down to a power of two.
    pub fn new(curve: Arc<Curve3D>, transform: DAffine3, version: Version, steps_per_span: usize) -> Self {
        let steps_per_span = 1 << steps_per_span.clamp(2, MAX_STEPS).ilog2();
        Self { curve, transform, version, steps_per_span }
    }

    /// The span at `index`, in the world.
    pub fn span(&self, index: usize) -> Span {
        self.curve.span(index).transformed(&self.transform)
    }

    /// Bakes the curve as its engine would.
    pub fn bake(&self) -> BakedCurve<'_> {
        BakedCurve { world_curve: self, samples: bake(&self.curve, self.version, self.steps_per_span) }
    }
}

impl BakedCurve<'_> {
    /// The frame at a fraction `t` of a span.
    pub fn frame(&self, span: usize, t: f64) -> Frame {
        let WorldCurve { curve, transform, version, .. } = self.world_curve;
        let bezier = curve.span(span);
        let own_forward = bezier.direction(t).normalize_or(DVec3::NEG_Z);
        let own_up = if curve.up_vector_enabled {
            self.carried_up(span, t, own_forward)
        } else {
            orthonormalize(DVec3::Y, own_forward)
        };
        // Godot 3 tilts only an up vector that is enabled.
        let tilt = if curve.up_vector_enabled || *version == Version::Godot4 { curve.tilt(span, t) } else { 0.0 };

        let forward = transform.transform_vector3(own_forward).normalize_or(own_forward);
        let untilted = orthonormalize(transform.transform_vector3(own_up).normalize_or(own_up), forward);
        let up = transform.transform_vector3(rotate_about(own_up, own_forward, tilt)).normalize_or(untilted);
        let handedness = if transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let bank = if tilt == 0.0 { 0.0 } else { unwrapped(angle_about(forward, untilted, up), handedness * tilt) };
        Frame { position: transform.transform_point3(bezier.position(t)), forward, untilted, bank, up }
    }

    /// The tilted up that Godot gives for the baked point at `index`, in the world.
    pub fn up_at(&self, index: usize) -> DVec3 {
        let WorldCurve { curve, transform, version, .. } = self.world_curve;
        let sample = &self.samples[index];
        if !curve.up_vector_enabled {
            return self.frame(sample.span, sample.t).up;
        }
        // Godot 3 tilts about the step that comes next.
        let next = if *version == Version::Godot3 { self.samples.get(index + 1) } else { None };
        let axis = next.unwrap_or(sample).forward;
        transform.transform_vector3(rotate_about(sample.up, axis, curve.tilt(sample.span, sample.t)))
    }

    /// Blends the ups of the baked points on either side of a place, where the curve runs along `forward`.
    fn carried_up(&self, span: usize, t: f64, forward: DVec3) -> DVec3 {
        let parameter = |sample: &Sample| sample.span as f64 + sample.t;
        let here = span as f64 + t;
        let next = self.samples.partition_point(|sample| parameter(sample) < here).clamp(1, self.samples.len() - 1);
        let before = &self.samples[next - 1];
        let after = &self.samples[next];
        let share = (here - parameter(before)) / (parameter(after) - parameter(before)).max(f64::EPSILON);
        let from = parallel_transport(before.up, before.forward, forward);
        let to = parallel_transport(after.up, after.forward, forward);
        orthonormalize(from.lerp(to, share), forward)
    }
}
