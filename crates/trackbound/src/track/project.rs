//! From a point in the world to the nearest place on the surface, starting from a distance that is close.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::flat::{FlatStep, StepResult};
use super::index::ALL_OFFSETS;
use super::surface::{Patch, Slice};
use super::{Frame, Place, Side, Track};
use crate::math::Number;

/// A search is done when its next step is shorter than this, in metres. It then takes that step in its answer, which
/// leaves an error of about the step's square times the curvature.
pub(super) const TOLERANCE: f64 = 1e-3;
/// A search gives up after this many steps.
const MAX_STEPS: usize = 16;
/// The longest step, in metres. Near the centre of a bend, Newton's method would leap to another stretch.
const MAX_STEP: f64 = 32.0;
/// The stiffness in a Newton step is held to at least this share of a straight track's.
const MIN_STIFFNESS_SHARE: f32 = 0.2;

/// Where a point is, in a track's terms.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// The point's place. Its offset may be past an edge, but its distance is always on the track.
    pub place: Place,
    /// How far the point is past an open end, in metres: negative before the start, and 0 in between.
    pub overrun: f64,
    /// The nearest point of the surface, and the surface's axes there.
    pub surface: Frame,
}

/// A projection onto the surface continued past its edges and ends, with only what a moving body needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SurfaceProjection {
    pub place: Place,
    pub overrun: f64,
    pub normal: DVec3,
    /// The direction of greater offsets, of unit length to within the table's error.
    pub across: DVec3,
    /// The gradient of distance: how far along the track the projection moves for each metre that the point moves.
    pub distance_gradient: DVec3,
}

impl SurfaceProjection {
    /// A guess at the distance of a point that is `shift` from the projected one, to start its search from.
    #[inline]
    pub fn hint(&self, shift: DVec3) -> f64 {
        self.place.distance + self.overrun + self.distance_gradient.dot(shift)
    }
}

/// The nearest point that a bounded search found on the surface.
#[derive(Clone, Copy, Default)]
pub(super) struct Nearest {
    /// The squared distance from the query point, in m².
    pub gap_squared: f64,
    pub distance: f64,
    pub offset: f64,
}

/// Newton's method for a distance, kept from swinging to and fro on rough data.
struct Search {
    distance: f64,
    last_step: f64,
    /// The longest step allowed, in metres. It shrinks whenever the search turns back.
    limit: f64,
}

impl Search {
    fn from(distance: f64) -> Self {
        Self { distance: if distance.is_finite() { distance } else { 0.0 }, last_step: 0.0, limit: MAX_STEP }
    }

    /// The step in distance that shortens `residual`, moving along `path` with second derivative `bend`.
    /// `slide` is the part of the stiffness that is lost because the offset is free to follow.
    #[inline]
    fn step(&mut self, residual: DVec3, path: DVec3, bend: DVec3, slide: f64) -> f64 {
        let step = newton_step(residual.dot(path), path.length_squared(), residual.dot(bend), slide);
        if step * self.last_step < 0.0 {
            self.limit = 0.5 * self.last_step.abs();
        }
        self.last_step = step.clamp(-self.limit, self.limit);
        self.last_step
    }
}

/// One step of Newton's method: the `gradient` over the stiffness, which is the `plain` stiffness of a straight track
/// less what its bend and a sliding offset take away.
///
/// Near the centre of a bend the stiffness falls to nothing, so it is held to a share of its `plain` value.
#[inline(always)]
pub(super) fn newton_step<R: Number>(gradient: R, plain: R, bent: R, slide: R) -> R {
    gradient / (plain - bent - slide * slide).max(R::splat(MIN_STIFFNESS_SHARE) * plain + R::splat(1e-12))
}

/// One step of a search from `slice`, and the projection at the end of that step, all but its distance.
fn projection_step(slice: &Slice, point: DVec3, search: &mut Search) -> (f64, SurfaceProjection) {
    let offset = slice.offset_of(point, ALL_OFFSETS);
    let patch = slice.patch(offset);
    let residual = point - patch.position;
    let shear = patch.along.dot(patch.across);
    let path = patch.along - patch.across * shear;
    let slide = residual.dot(patch.along_across);
    let step = search.step(residual, path, patch.along_along, slide);
    let normal = patch.normal();
    let distance_gradient = path * path.length_squared().max(1e-12).recip();
    let lean = distance_gradient * normal.dot(patch.along_along) + patch.across * normal.dot(patch.along_across);
    let place = Place::new(0.0, offset + (slide - shear) * step, residual.dot(normal));
    (
        step,
        SurfaceProjection {
            place,
            overrun: 0.0,
            normal: (normal - lean * step).normalize(),
            across: patch.across,
            distance_gradient,
        },
    )
}

impl Track {
    /// The place nearest to `point` on the stretch of track around the distance `hint`.
    ///
    /// Pass last tick's distance. That is many times faster than [`project`](Self::project), and where the track
    /// crosses itself the answer stays on the same stretch. The answer is good to 0.5 mm.
    #[inline]
    #[doc(alias = "closest point")]
    pub fn project_near(&self, point: DVec3, hint: f64) -> Projection {
        let projection = self.project_inline(point, hint);
        if projection.overrun == 0.0 && self.is_on_road_proper(projection.place) {
            let surface =
                Frame::on(point - projection.normal * projection.place.height, projection.across, projection.normal);
            return Projection { place: projection.place, overrun: 0.0, surface };
        }
        self.project_to_edges(point, hint)
    }

    /// Only the place of [`project_near`](Self::project_near), in about half the time. The surface is taken to go on
    /// past its edges.
    #[inline]
    pub fn place_near(&self, point: DVec3, hint: f64) -> Place {
        self.over_kerbs(self.project_inline(point, hint).place)
    }

    /// Projects a point that is past an end or the road's own edge, onto the nearest point of the ground.
    #[cold]
    fn project_to_edges(&self, point: DVec3, hint: f64) -> Projection {
        let everywhere = if self.is_closed() { f64::MIN..=f64::MAX } else { 0.0..=self.length() };
        let Nearest { distance, offset, .. } =
            self.nearest_within(point, hint, everywhere, ALL_OFFSETS).unwrap_or_default();
        self.projection(point, distance, offset)
    }

    /// Projects onto the base surface, which has no kerbs, continued past its edges and ends.
    #[inline]
    pub(crate) fn project_surface(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        self.project_inline(point, hint)
    }

    /// The body of [`project_surface`](Self::project_surface). It is always inlined, so that the parts of a projection
    /// that a caller has no use for cost nothing.
    #[inline(always)]
    fn project_inline(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        let mut distance = hint;
        // On a road with no curl, a good hint is nearly always one step away.
        for _ in 0..3 {
            if !(self.profile.is_flat() && (0.0..self.length()).contains(&distance)) {
                break;
            }
            let (segment, x) = self.table.find(distance);
            let [centre, forward, bend] = segment.centre.derivatives(x);
            let [right, right_rate, right_bend] = segment.right.derivatives(x);
            let flat_step = FlatStep::<f64>::new(
                (point - centre).into(),
                [forward.into(), bend.into()],
                [right.into(), right_rate.into(), right_bend.into()],
            );
            if flat_step.has_converged(x, segment.length, segment.curvature_rate) {
                let StepResult { offset, height, normal, across, distance_gradient } = flat_step.result();
                let place = Place::new(distance + flat_step.step, offset, height);
                return SurfaceProjection {
                    place,
                    overrun: 0.0,
                    normal: normal.into(),
                    across: across.into(),
                    distance_gradient: distance_gradient.into(),
                };
            }
            distance += flat_step.step.clamp(-MAX_STEP, MAX_STEP);
        }
        self.project_iteratively(point, distance)
    }

    /// The general case of a projection: Newton's method, on any surface and from any hint.
    #[inline(never)]
    fn project_iteratively(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        let mut search = Search::from(hint);
        let mut steps_left = MAX_STEPS;
        loop {
            let (step, mut projection) = projection_step(&self.slice(search.distance), point, &mut search);
            search.distance += step;
            steps_left -= 1;
            if step.abs() < TOLERANCE || steps_left == 0 {
                projection.place.distance = self.wrap(search.distance);
                projection.overrun = if self.is_closed() { 0.0 } else { search.distance - projection.place.distance };
                return projection;
            }
        }
    }

    /// The nearest point that is between the edges, in a `range` of distance and in a range of `offsets`. A range of no
    /// width that is past an edge is that edge. Any other range that is past an edge gives `None`.
    pub(super) fn nearest_within(
        &self,
        point: DVec3,
        hint: f64,
        range: RangeInclusive<f64>,
        offsets: (f64, f64),
    ) -> Option<Nearest> {
        let (low, high) = offsets;
        let (first, last) = range.into_inner();
        let mut search = Search::from(hint);
        search.distance = search.distance.clamp(first, last);
        let mut best: Option<Nearest> = None;
        for _ in 0..2 * MAX_STEPS {
            let slice = self.slice(search.distance);
            let distance = self.wrap(search.distance);
            let free = slice.offset_of(point, offsets);
            let wanted = free.max(low).min(high);
            let side = Side::of(wanted);
            let (width, widening) = self.outer_width(distance, side);
            let offset = wanted.clamp(-width.max(0.0), width.max(0.0));
            let widening = if offset == wanted { 0.0 } else { widening };
            let Patch { position, along, across, along_along, along_across } = slice.patch(offset);
            let residual = point - position;
            let step = if offset == free {
                search.step(residual, along.reject_from_normalized(across), along_along, residual.dot(along_across))
            } else {
                search.step(residual, along + across * (side.sign() * widening), along_along, 0.0)
            };
            let next = (search.distance + step).clamp(first, last);
            let settled = (next - search.distance).abs() < 1e-4 * TOLERANCE;
            if best.is_none_or(|best| residual.length_squared() <= best.gap_squared + 1e-9) {
                best = Some(Nearest { gap_squared: residual.length_squared(), distance: search.distance, offset });
            }
            if settled {
                break;
            }
            search.distance = next;
        }
        best.filter(|best| best.gap_squared.is_finite() && (low == high || (low..=high).contains(&best.offset)))
    }

    /// The projection of `point` whose nearest surface is at this distance and offset.
    pub(super) fn projection(&self, point: DVec3, distance: f64, offset: f64) -> Projection {
        let distance = self.wrap(distance);
        let foot = Place::new(distance, offset, 0.0);
        let surface = self.base_surface(foot);
        let residual = point - surface.position;
        let overrun = match residual.dot(surface.forward) {
            ahead if !self.is_closed() && distance == 0.0 => ahead.min(0.0),
            ahead if !self.is_closed() && distance == self.length() => ahead.max(0.0),
            _ => 0.0,
        };
        let place = Place::new(distance, offset + residual.dot(surface.right), residual.dot(surface.up));
        let on_kerb = self.kerb_at(foot).map(|facet| self.facet_frame(&facet, Side::of(offset), foot));
        Projection { place: self.over_kerbs(place), overrun, surface: on_kerb.unwrap_or(surface) }
    }
}
