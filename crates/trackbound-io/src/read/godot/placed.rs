//! A curve under its node's transform, and the frames that Godot gives it in the world.

use std::sync::Arc;

use trackbound::glam::{DAffine3, DVec3};

use super::bake::{Sample, bake};
use super::curve::Curve3D;
use super::file::Version;
use super::turn::{across, angle_about, carry, turned, unwrapped};
use crate::read::bezier::Span;

/// No span is followed in more steps than this, however short its `bake_interval`.
const MOST_STEPS: usize = 8192;

/// A curve, and where it is.
#[derive(Debug)]
pub(super) struct Placed {
    pub curve: Arc<Curve3D>,
    pub transform: DAffine3,
    /// The engine that bakes it.
    pub version: Version,
    /// The most steps that a span is followed in. It is a power of two.
    pub steps_per_span: usize,
}

/// A placed curve with its baked line.
pub(super) struct Baked<'a> {
    placed: &'a Placed,
    pub samples: Vec<Sample>,
}

/// Godot's frame at one place on a curve, in the world.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub position: DVec3,
    pub forward: DVec3,
    /// The up before the tilt, at right angles to `forward`.
    pub untilted: DVec3,
    /// The turn about `forward` that the tilt comes to, in radians.
    pub bank: f64,
    /// The up that a follower of the path has. Under an uneven scale, it is not at right angles to `forward`.
    pub up: DVec3,
}

impl Placed {
    pub fn new(curve: Arc<Curve3D>, transform: DAffine3, version: Version, steps_per_span: usize) -> Self {
        let steps_per_span = 1 << steps_per_span.clamp(2, MOST_STEPS).ilog2();
        Self { curve, transform, version, steps_per_span }
    }

    /// A span, in the world.
    pub fn span(&self, index: usize) -> Span {
        Span(self.curve.span(index).0.map(|point| self.transform.transform_point3(point)))
    }

    pub fn bake(&self) -> Baked<'_> {
        Baked { placed: self, samples: bake(&self.curve, self.version, self.steps_per_span) }
    }
}

impl Baked<'_> {
    /// The frame at a fraction `t` of a span.
    pub fn frame(&self, span: usize, t: f64) -> Frame {
        let Placed { curve, transform, version, .. } = self.placed;
        let bezier = curve.span(span);
        let own_forward = bezier.direction(t).normalize_or(DVec3::NEG_Z);
        let own_up =
            if curve.up_vector_enabled { self.carried_up(span, t, own_forward) } else { across(DVec3::Y, own_forward) };
        // Godot 3 tilts only an up vector that is enabled.
        let tilt = if curve.up_vector_enabled || *version == Version::Godot4 { curve.tilt(span, t) } else { 0.0 };

        let forward = transform.transform_vector3(own_forward).normalize_or(own_forward);
        let untilted = across(transform.transform_vector3(own_up).normalize_or(own_up), forward);
        let up = transform.transform_vector3(turned(own_up, own_forward, tilt)).normalize_or(untilted);
        let hand = if transform.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let bank = if tilt == 0.0 { 0.0 } else { unwrapped(angle_about(forward, untilted, up), hand * tilt) };
        Frame { position: transform.transform_point3(bezier.position(t)), forward, untilted, bank, up }
    }

    /// The tilted up that Godot gives for the baked point at `index`, in the world.
    pub fn up_at(&self, index: usize) -> DVec3 {
        let Placed { curve, transform, version, .. } = self.placed;
        let sample = &self.samples[index];
        if !curve.up_vector_enabled {
            return self.frame(sample.span, sample.t).up;
        }
        // Godot 3 tilts about the step that comes next.
        let next = self.samples.get(index + 1).filter(|_| *version == Version::Godot3);
        let axis = next.unwrap_or(sample).forward;
        transform.transform_vector3(turned(sample.up, axis, curve.tilt(sample.span, sample.t)))
    }

    /// Blends the ups of the baked points on either side of a place, where the curve runs along `forward`.
    fn carried_up(&self, span: usize, t: f64, forward: DVec3) -> DVec3 {
        let parameter = |sample: &Sample| sample.span as f64 + sample.t;
        let here = span as f64 + t;
        let next = self.samples.partition_point(|sample| parameter(sample) < here).clamp(1, self.samples.len() - 1);
        let before = &self.samples[next - 1];
        let after = &self.samples[next];
        let share = (here - parameter(before)) / (parameter(after) - parameter(before)).max(f64::EPSILON);
        let from = carry(before.up, before.forward, forward);
        let to = carry(after.up, after.forward, forward);
        across(from.lerp(to, share), forward)
    }
}
