//! Projects four points of one body at once.

use glam::{DVec3, Vec3};

use super::flat::{FlatStep, StepResult};
use super::{Place, SurfaceProjection, Track};
use crate::math::{Number, Quad, QuadMask, Vector};

/// What wheels need of four [`SurfaceProjection`]s.
#[derive(Default)]
pub(crate) struct QuadProjection {
    distances: [f64; 4],
    pub overrun: Quad,
    pub offset: Quad,
    pub height: Quad,
    pub normal: Vector<Quad>,
}

impl QuadProjection {
    /// The place of the point in one SIMD lane.
    #[inline]
    pub fn place(&self, lane: usize) -> Place {
        Place::new(self.distances[lane], self.offset[lane].into(), self.height[lane].into())
    }
}

impl Track {
    /// The projections onto the ground of four points that are `arms` away from a `point` whose own `projection` is known.
    /// They will move by `travel` metres in the next tick.
    #[inline]
    pub(crate) fn project_quad(
        &self,
        point: DVec3,
        projection: &SurfaceProjection,
        arms: Vector<Quad>,
        travel: Vec3,
    ) -> QuadProjection {
        let middle = projection.place.distance + projection.overrun;
        let ahead = arms.dot(Vector::splat(projection.distance_gradient.as_vec3()));
        let hints: [f64; 4] = std::array::from_fn(|lane| middle + f64::from(ahead[lane]));
        let is_plain = self.table.has_simd_rows() && hints.iter().all(|hint| (0.0..self.length()).contains(hint));
        let (mut projections, mut converged) =
            if is_plain { self.project_quad_in_one_step(point, arms, hints) } else { Default::default() };
        if self.roadside.is_some() {
            converged = converged & QuadMask::from_fn(|lane| self.kerb_at(projections.place(lane)).is_none());
        }
        if (!converged).any() {
            self.finish_quad(&mut projections, !converged, point, arms, hints, travel);
        }
        projections
    }

    /// Takes one Newton step for all four points at once, and says in which lanes that was enough.
    #[inline(always)]
    fn project_quad_in_one_step(
        &self,
        point: DVec3,
        arms: Vector<Quad>,
        hints: [f64; 4],
    ) -> (QuadProjection, QuadMask) {
        let (segments, x, from_centre) = self.table.gather(hints, point);
        let [_, forward, bend] = segments.centre.derivatives(x);
        let flat_step = FlatStep::new(from_centre + arms, [forward, bend], segments.right.derivatives(x));
        let StepResult { offset, height, normal, .. } = flat_step.result();
        let distances = std::array::from_fn(|lane| hints[lane] + f64::from(flat_step.step[lane]));
        let projections = QuadProjection { distances, overrun: Quad::splat(0.0), offset, height, normal };
        (projections, flat_step.has_converged(x, segments.length, segments.curvature_rate))
    }

    /// Projects the points of the `wanted` lanes one at a time, in full.
    #[inline(never)]
    fn finish_quad(
        &self,
        projections: &mut QuadProjection,
        wanted: QuadMask,
        point: DVec3,
        arms: Vector<Quad>,
        hints: [f64; 4],
        travel: Vec3,
    ) {
        for lane in wanted.lanes() {
            let SurfaceProjection { place, overrun, normal, .. } =
                self.project_wheel(point + arms.get(lane).as_dvec3(), hints[lane], travel.as_dvec3());
            projections.distances[lane] = place.distance;
            projections.overrun[lane] = overrun as f32;
            projections.offset[lane] = place.offset as f32;
            projections.height[lane] = place.height as f32;
            projections.normal.set(lane, normal.as_vec3());
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{dvec3, vec3};

    use super::*;
    use crate::curve::Spline;
    use crate::track::Mark;

    #[test]
    fn four_feet_at_once_are_the_places_that_their_points_were_made_from() {
        let point = |i: u8| {
            let angle = f64::from(i);
            dvec3(3000.0 + 60.0 * libm::cos(angle), 9.0 * f64::from(i % 3), 40.0 * libm::sin(angle))
        };
        let curve = Spline::new(&(0..6).map(point).collect::<Vec<_>>(), true).unwrap();
        let marks = [Mark::at(0.0).with_bank(0.0), Mark::at(3.0).with_bank(2.0)];
        let track = Track::builder(&curve).with_marks(marks).build().unwrap();
        for case in 0..2000 {
            let middle = Place::new(track.length() * f64::from(case) / 2000.0, f64::from(case % 9) - 4.0, 0.4);
            let corners = [vec3(-0.8, 0.1, 1.3), vec3(0.8, -0.2, 1.2), vec3(-0.7, 0.0, -1.3), vec3(0.9, 0.3, -1.4)];
            let places = corners
                .map(|to| to.as_dvec3())
                .map(|to| Place::new(track.wrap(middle.distance + to.z), middle.offset + to.x, middle.height + to.y));
            let centre = track.surface(middle).position;
            let frames = places.map(|place| track.surface(place));
            let arms = Vector::from_fn(|lane| (frames[lane].position - centre).as_vec3());
            let projections =
                track.project_quad(centre, &track.project_surface(centre, middle.distance), arms, Vec3::ZERO);
            for (lane, (place, frame)) in places.into_iter().zip(frames).enumerate() {
                let found = projections.place(lane);
                assert!(track.ahead(found.distance, place.distance).abs() < 1e-3, "{found:?} for {place:?}");
                assert!((found.offset - place.offset).abs().max((found.height - place.height).abs()) < 1e-4);
                assert!(projections.normal.get(lane).distance(frame.up.as_vec3()) < 1e-3, "at {place:?}");
            }
        }
    }
}
