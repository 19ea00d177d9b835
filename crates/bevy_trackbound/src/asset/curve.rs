//! Tracks from `bevy_math`'s curves.

use bevy::math::cubic_splines::{CubicCurve, CubicSegment};
use bevy::prelude::*;
use trackbound::curve::{Bezier, Knot, Spline};
use trackbound::glam::DVec3;
use trackbound::track::{Track, TrackBuilder};

use crate::asset::types::TrackAsset;
use crate::convert::ToCore;

/// Ends that are this near, in metres, make a circuit.
const CLOSING_GAP: f64 = 0.01;

impl TrackAsset {
    /// A track along a cubic curve, exactly. It is a circuit if the ends meet. `build` says what kind of track it is,
    /// and may leave it a plain road. A mark's parameter counts the curve's segments.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_trackbound::prelude::*;
    /// let points = [vec3(0., 0., 0.), vec3(0., 9., -90.), vec3(90., 0., -90.), vec3(90., 0., 0.)];
    /// let curve = CubicCardinalSpline::new_catmull_rom(points).to_curve_cyclic()?;
    /// let circuit = TrackAsset::from_cubic(&curve, |road| road.with_magnet(true))?;
    /// assert!(circuit.tracks.tracks()[0].is_closed());
    /// # Ok::<(), BevyError>(())
    /// ```
    ///
    /// # Errors
    /// If the curve is not finite or has no length, or the track is wrong.
    pub fn from_cubic(
        curve: &CubicCurve<Vec3>,
        build: impl FnOnce(TrackBuilder) -> TrackBuilder,
    ) -> Result<Self, trackbound::Error> {
        let position = |segment: &CubicSegment<Vec3>, t| precise(segment.position(t));
        // A cubic's Bézier handle is a third of its derivative.
        let handle = |segment: &CubicSegment<Vec3>, t| precise(segment.velocity(t)) / 3.0;
        let mut knots = Vec::new();
        let mut end = DVec3::ZERO;
        let mut handle_in = DVec3::ZERO;
        for segment in curve.segments() {
            knots.push(Knot::new(position(segment, 0.0), handle_in, handle(segment, 0.0)));
            end = position(segment, 1.0);
            handle_in = -handle(segment, 1.0);
        }
        let is_closed = knots.first().is_some_and(|first| first.at.distance(end) < CLOSING_GAP);
        if is_closed {
            knots[0].handle_in = handle_in;
        } else {
            knots.push(Knot::new(end, handle_in, DVec3::ZERO));
        }
        build(Track::builder(&Bezier::new(&knots, is_closed)?)).build().map(Self::from)
    }

    /// A track along any curve, as a smooth line through so many even `samples` of it. A mark's parameter counts those.
    ///
    /// # Errors
    /// As for a cubic, or if its domain has no end, or there are fewer than two samples.
    pub fn from_curve(
        curve: &impl Curve<Vec3>,
        samples: usize,
        build: impl FnOnce(TrackBuilder) -> TrackBuilder,
    ) -> Result<Self> {
        let mut points: Vec<DVec3> = curve.samples(samples)?.map(precise).collect();
        let is_closed = matches!(points[..], [first, _, .., last] if first.distance(last) < CLOSING_GAP);
        points.truncate(points.len() - usize::from(is_closed));
        Ok(build(Track::builder(&Spline::new(&points, is_closed)?)).build()?.into())
    }
}

fn precise(vector: Vec3) -> DVec3 {
    vector.to_core().as_dvec3()
}
