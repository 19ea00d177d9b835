//! What a track says of its strips: how far they reach, which one is at a place, and how high a kerb is there.

use std::ops::{Range, RangeInclusive};

use glam::DVec3;

use super::span::{Border, Facet, Span};
use super::{Roadside, Strip};
use crate::Error;
use crate::error::refuse_any;
use crate::track::{Frame, Kind, Place, Section, Side, SurfaceProjection, Track};

impl Track {
    /// The road's kerbs, verges and run-off, in the order that they were given.
    pub fn strips(&self) -> &[Strip] {
        self.roadside.as_ref().map_or(&[], |roadside| &roadside.strips)
    }

    /// The distances that strip number `index` covers, from the middle of one taper to the middle of the other. On a
    /// circuit, the end may be past the track's length.
    pub fn strip_range(&self, index: usize) -> Option<Range<f64>> {
        self.roadside.as_ref()?.ranges.get(index).cloned()
    }

    /// The index of each strip on one side at `distance` metres, from the road outwards, with the offsets that it
    /// covers there.
    pub fn strips_across(&self, distance: f64, side: Side) -> impl Iterator<Item = (usize, RangeInclusive<f64>)> {
        let spans = self.spans(self.wrap(distance), side).filter(|span| span.outer.reach > span.inner.reach);
        spans.map(move |span| match side {
            Side::Left => (span.strip, -span.outer.reach..=-span.inner.reach),
            Side::Right => (span.strip, span.inner.reach..=span.outer.reach),
        })
    }

    /// The [section](Self::section) at `distance` metres with its strips: from one barrier to the other.
    pub fn outer_section(&self, distance: f64) -> Section {
        let road = self.section(distance);
        if self.roadside.is_none() {
            return road;
        }
        let [left, right] = Side::BOTH.map(|side| self.outer_width(self.wrap(distance), side).0);
        let curvature = self.profile.curvature(self.wrap(distance)).map_or(0.0, |(curvature, _)| curvature);
        road.with_sides(left, right).with_curl(curvature * (left + right))
    }

    /// How far the outermost strip's far side is from the centre line at a distance on the track, and how much that
    /// grows per metre. That is where the ground ends, and a barrier stands.
    #[inline]
    pub(crate) fn outer_width(&self, distance: f64, side: Side) -> (f64, f64) {
        if self.roadside.is_none() { self.side_width(distance, side) } else { self.width_with_strips(distance, side) }
    }

    #[inline(never)]
    fn width_with_strips(&self, distance: f64, side: Side) -> (f64, f64) {
        let outermost = self.spans(distance, side).last();
        outermost.map_or_else(|| self.side_width(distance, side), |span| (span.outer.reach, span.outer.rate))
    }

    /// The strips on one side at a distance on the track, from the road outwards.
    pub(in crate::track) fn spans(&self, distance: f64, side: Side) -> impl Iterator<Item = Span> {
        self.spans_among(distance, distance, side)
    }

    /// The strips that lie at the distance `among`, cut across at `distance`. They differ where a strip begins or ends.
    pub(in crate::track) fn spans_among(&self, distance: f64, among: f64, side: Side) -> impl Iterator<Item = Span> {
        self.roadside.iter().flat_map(move |roadside| {
            let (reach, rate) = self.side_width(self.wrap(distance), side);
            roadside.sides[side as usize].spans(distance, among, Border { reach, rate })
        })
    }

    /// The strip at a place, if it is on one.
    #[inline(never)]
    pub(in crate::track) fn span_at(&self, place: Place) -> Option<Span> {
        let side = Side::of(place.offset);
        let reach = place.offset.abs();
        if reach <= self.narrowest(side) {
            return None;
        }
        self.spans(self.wrap(place.distance), side).find(|span| span.inner.reach < reach && reach <= span.outer.reach)
    }

    /// The face of a kerb at a place, if it is on one.
    #[inline]
    pub(in crate::track) fn kerb_at(&self, place: Place) -> Option<Facet> {
        self.roadside.as_ref()?;
        let kerb = self.span_at(place).filter(|span| span.aspect > 0.0)?;
        kerb.facets().find(|facet| place.offset.abs() <= facet.outer.at.x)
    }

    /// A `place` whose height was measured from the base surface, with its height from any kerb that is there.
    #[inline]
    pub(in crate::track) fn over_kerbs(&self, place: Place) -> Place {
        self.kerb_at(place)
            .map_or(place, |facet| Place { height: place.height - facet.height(place.offset.abs()), ..place })
    }

    /// The frame at a `place` over a strip's `facet`, on one `side`.
    pub(in crate::track) fn facet_frame(&self, facet: &Facet, side: Side, place: Place) -> Frame {
        let patch = self.slice(self.wrap(place.distance)).patch(place.offset);
        let up = patch.normal();
        let path = patch.along.reject_from_normalized(patch.across);
        let normal = (up - facet.gradient(patch.across * side.sign(), path / path.length_squared())).normalize_or(up);
        let position = patch.position + up * (facet.height(place.offset.abs()) + place.height);
        Frame::on(position, patch.across, normal)
    }

    /// Projects onto the base surface, continued past its edges and ends, but with the height from any kerb.
    #[inline]
    pub(crate) fn project_ground(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        if self.roadside.is_none() { self.project_surface(point, hint) } else { self.project_over_kerbs(point, hint) }
    }

    #[inline(never)]
    fn project_over_kerbs(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        let projection = self.project_surface(point, hint);
        SurfaceProjection { place: self.over_kerbs(projection.place), ..projection }
    }

    /// Projects a wheel that will move by `travel` metres in the next tick. On a kerb, the normal is that of its face.
    ///
    /// A wheel takes its ground for a plane, and a fast one would be thrown by a ramp that it is past within the tick. So
    /// the plane is tilted only enough to reach the ramp's far end by then.
    pub(in crate::track) fn project_wheel(&self, point: DVec3, hint: f64, travel: DVec3) -> SurfaceProjection {
        let mut projection = self.project_surface(point, hint);
        let Some(facet) = self.kerb_at(projection.place) else { return projection };
        let offset = projection.place.offset;
        let height = facet.height(offset.abs());
        let gradient = facet.gradient(projection.across * offset.signum(), projection.distance_gradient);
        let rise = gradient.dot(travel);
        let room = if rise > 0.0 { facet.inner.at.y.max(facet.outer.at.y) - height } else { height };
        let share = if rise.abs() > room.max(0.0) { room.max(0.0) / rise.abs() } else { 1.0 };
        projection.place.height -= height;
        projection.normal = (projection.normal - gradient * share).normalize_or(projection.normal);
        projection
    }

    /// Bakes the `strips` beside the road, and fits them to its bends.
    pub(in crate::track) fn lay_strips(&mut self, strips: Vec<Strip>) -> Result<(), Error> {
        if strips.is_empty() {
            return Ok(());
        }
        refuse_any(&[("strips", self.kind != Kind::Road)], "only a road has kerbs, verges and run-off")?;
        self.roadside = Some(Box::new(Roadside::new(self, strips)?));
        self.refuse_overhanging_strips()?;
        self.fit_strips_to_bends();
        Ok(())
    }
}
