//! From a point in the world to the nearest place on the surface, starting from a distance that is close.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::index::WHOLE;
use super::sight::{Found, Sight};
use super::surface::{Cut, Patch};
use super::{Frame, Place, Side, Track};
use crate::math::Number;

/// A search is done when its next step is shorter than this, in metres. It then takes that step in its answer, which
/// leaves an error of about the step's square times the curvature.
pub(super) const EXACT: f64 = 1e-3;
const MOST_STEPS: usize = 16;
/// The longest step, in metres. Near the centre of a bend, Newton's method would leap to another stretch.
const LONGEST_STEP: f64 = 32.0;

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
    /// Towards greater offsets, of unit length to within the table's error.
    pub across: DVec3,
    /// The gradient of distance.
    pub pace: DVec3,
}

impl SurfaceProjection {
    /// A hint for a point that is `shift` from this one.
    #[inline]
    pub fn hint(&self, shift: DVec3) -> f64 {
        self.place.distance + self.overrun + self.pace.dot(shift)
    }
}

/// Newton's method for a distance, kept from swinging to and fro on rough data.
struct Search {
    distance: f64,
    last_step: f64,
    limit: f64,
}

impl Search {
    fn from(distance: f64) -> Self {
        Self { distance: if distance.is_finite() { distance } else { 0.0 }, last_step: 0.0, limit: LONGEST_STEP }
    }

    /// The step that brings the foot of `miss` nearer, moving along `path` with second derivative `bend`.
    /// `slide` is the part of the stiffness that is lost because the offset is free to follow.
    #[inline]
    fn step(&mut self, miss: DVec3, path: DVec3, bend: DVec3, slide: f64) -> f64 {
        let step = newton(miss.dot(path), path.length_squared(), miss.dot(bend), slide);
        if step * self.last_step < 0.0 {
            self.limit = 0.5 * self.last_step.abs();
        }
        self.last_step = step.clamp(-self.limit, self.limit);
        self.last_step
    }
}

/// Near the centre of a bend the stiffness falls to nothing, so it is held to a share of its `plain` value.
#[inline(always)]
pub(super) fn newton<R: Number>(pull: R, plain: R, bent: R, slide: R) -> R {
    pull / (plain - bent - slide * slide).max(R::splat(0.2) * plain + R::splat(1e-12))
}

/// One step of a search from `cut`, and the foot at the end of it, all but its distance.
fn foot_from(cut: &Cut, point: DVec3, search: &mut Search) -> (f64, SurfaceProjection) {
    let offset = cut.offset_of(point, WHOLE);
    let patch = cut.patch(offset);
    let miss = point - patch.position;
    let shear = patch.along.dot(patch.across);
    let path = patch.along - patch.across * shear;
    let slide = miss.dot(patch.along_across);
    let step = search.step(miss, path, patch.along_along, slide);
    let normal = patch.normal();
    let pace = path * path.length_squared().max(1e-12).recip();
    let lean = pace * normal.dot(patch.along_along) + patch.across * normal.dot(patch.along_across);
    let place = Place::new(0.0, offset + (slide - shear) * step, miss.dot(normal));
    (
        step,
        SurfaceProjection {
            place,
            overrun: 0.0,
            normal: (normal - lean * step).normalize(),
            across: patch.across,
            pace,
        },
    )
}

impl Track {
    /// The place nearest to `point` on the stretch of track around the distance `hint`.
    ///
    /// Pass last tick's distance. That is many times faster than [`project`](Self::project), and where the track
    /// crosses itself it stays on the same stretch.
    /// It is good to 0.5 mm.
    #[inline]
    pub fn project_near(&self, point: DVec3, hint: f64) -> Projection {
        let foot = self.foot_inline(point, hint);
        if foot.overrun == 0.0 && self.is_between_edges(foot.place) {
            let surface = Frame::on(point - foot.normal * foot.place.height, foot.across, foot.normal);
            return Projection { place: foot.place, overrun: 0.0, surface };
        }
        self.project_to_edges(point, hint)
    }

    /// Only the place of [`project_near`](Self::project_near), in about half the time. The surface is taken to go on
    /// past its edges.
    #[inline]
    pub fn place_near(&self, point: DVec3, hint: f64) -> Place {
        self.foot_inline(point, hint).place
    }

    #[cold]
    fn project_to_edges(&self, point: DVec3, hint: f64) -> Projection {
        let everywhere = if self.is_closed() { f64::MIN..=f64::MAX } else { 0.0..=self.length() };
        let (_, distance, offset) = self.nearest_within(point, hint, everywhere, WHOLE).unwrap_or_default();
        self.projection(point, distance, offset)
    }

    /// Projects onto the surface continued past its edges and ends.
    #[inline]
    pub(crate) fn project_surface(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        self.foot_inline(point, hint)
    }

    /// Inlined, the parts of a foot that a caller has no use for cost nothing.
    #[inline(always)]
    fn foot_inline(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        let mut distance = hint;
        // On a road with no curl, a good hint is nearly always one step away.
        for _ in 0..3 {
            if !(self.profile.is_flat() && (0.0..self.length()).contains(&distance)) {
                break;
            }
            let (segment, x) = self.table.find(distance);
            let [centre, forward, bend] = segment.centre.derivatives(x);
            let [right, swing, whirl] = segment.right.derivatives(x);
            let sight = Sight::<f64>::of(
                [(point - centre).into(), forward.into(), bend.into()],
                [right.into(), swing.into(), whirl.into()],
            );
            if sight.is_near_enough([x, segment.length, segment.change]) {
                let Found { offset, height, normal, across, pace } = sight.found();
                let place = Place::new(distance + sight.step, offset, height);
                return SurfaceProjection {
                    place,
                    overrun: 0.0,
                    normal: normal.into(),
                    across: across.into(),
                    pace: pace.into(),
                };
            }
            distance += sight.step.clamp(-LONGEST_STEP, LONGEST_STEP);
        }
        self.foot_by_steps(point, distance)
    }

    #[inline(never)]
    fn foot_by_steps(&self, point: DVec3, hint: f64) -> SurfaceProjection {
        let mut search = Search::from(hint);
        let mut steps_left = MOST_STEPS;
        loop {
            let (step, mut foot) = foot_from(&self.cut(search.distance), point, &mut search);
            search.distance += step;
            steps_left -= 1;
            if step.abs() < EXACT || steps_left == 0 {
                foot.place.distance = self.wrap(search.distance);
                foot.overrun = if self.is_closed() { 0.0 } else { search.distance - foot.place.distance };
                return foot;
            }
        }
    }

    /// The (squared gap, distance, offset) of the nearest point that is between the edges, in `range` and in a
    /// `strip` of offsets. A strip of no width that is past an edge is that edge. Any other that is past one is `None`.
    pub(super) fn nearest_within(
        &self,
        point: DVec3,
        hint: f64,
        range: RangeInclusive<f64>,
        (low, high): (f64, f64),
    ) -> Option<(f64, f64, f64)> {
        let (first, last) = range.into_inner();
        let mut search = Search::from(hint);
        search.distance = search.distance.clamp(first, last);
        let mut best: Option<(f64, f64, f64)> = None;
        for _ in 0..2 * MOST_STEPS {
            let cut = self.cut(search.distance);
            let distance = self.wrap(search.distance);
            let free = cut.offset_of(point, (low, high));
            let wanted = free.max(low).min(high);
            let side = Side::of(wanted);
            let (width, widening) = self.edge(distance, side);
            let offset = wanted.clamp(-width.max(0.0), width.max(0.0));
            let widening = if offset == wanted { 0.0 } else { widening };
            let Patch { position, along, across, along_along, along_across } = cut.patch(offset);
            let miss = point - position;
            let step = if offset == free {
                search.step(miss, along.reject_from_normalized(across), along_along, miss.dot(along_across))
            } else {
                search.step(miss, along + across * (side.sign() * widening), along_along, 0.0)
            };
            let next = (search.distance + step).clamp(first, last);
            let settled = (next - search.distance).abs() < 1e-4 * EXACT;
            if best.is_none_or(|best| miss.length_squared() <= best.0 + 1e-9) {
                best = Some((miss.length_squared(), search.distance, offset));
            }
            if settled {
                break;
            }
            search.distance = next;
        }
        best.filter(|best| best.0.is_finite() && (low == high || (low..=high).contains(&best.2)))
    }

    /// `point` as seen from the surface at a distance and an offset.
    pub(super) fn projection(&self, point: DVec3, distance: f64, offset: f64) -> Projection {
        let distance = self.wrap(distance);
        let surface = self.surface(Place::new(distance, offset, 0.0));
        let miss = point - surface.position;
        let overrun = match miss.dot(surface.forward) {
            ahead if !self.is_closed() && distance == 0.0 => ahead.min(0.0),
            ahead if !self.is_closed() && distance == self.length() => ahead.max(0.0),
            _ => 0.0,
        };
        Projection {
            place: Place::new(distance, offset + miss.dot(surface.right), miss.dot(surface.up)),
            overrun,
            surface,
        }
    }
}
