//! The hull as a convex shape, measured and swept against the scenery's facets.
//!
//! The hull is kept a few millimetres clear of every facet. Along a flat wall or floor, the edges between facets are
//! then never nearer than the faces, so the hull cannot catch on one.

use arrayvec::ArrayVec;
use glam::{DVec3, Mat3, Quat, Vec3};

use crate::math::gjk;
use crate::vehicle::MAX_HULL_POINTS;
use crate::vehicle::model::hull::HullShape;
use crate::vehicle::nearby::facet::Facet;

/// A hull rests this far from the scenery, in metres.
pub(super) const SKIN: f32 = 0.003;
/// A moving hull meets a facet at this distance, in metres.
const CONTACT_GAP: f32 = 0.001;
/// A sweep finds that distance to within this many metres.
const SWEEP_TOLERANCE: f64 = 1e-7;
/// A sweep advances no more often than this.
const MOST_ADVANCES: usize = 16;
/// A hull that is in a facet leaves by its face, unless another way is shorter by this many metres.
const FACE_PREFERENCE: f32 = 0.05;

/// How a hull stands to one facet, in world space.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct Separation {
    /// The distance between the two, in metres. It is negative if they overlap.
    pub gap: f32,
    /// The way from the facet to the hull, as a unit vector.
    pub normal: Vec3,
    /// The vector from the centre of mass to where they are nearest.
    pub arm: Vec3,
}

/// Where a sweep met a facet.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct SweepHit<'a> {
    /// The share of the travel that the hull made first.
    pub share: f32,
    pub separation: Separation,
    pub facet: &'a Facet,
}

/// A hull at one pose.
#[derive(Clone)]
pub(in crate::vehicle) struct Shell<'a> {
    hull: &'a HullShape,
    /// The height in the vehicle's frame under which the hull's core is cut away, in metres.
    floor: f32,
    /// Whether the lower half of the core is stretched down to that height.
    has_skirt: bool,
    /// The position of the centre of mass.
    pub position: Vec3,
    axes: Mat3,
}

impl<'a> Shell<'a> {
    /// A `hull` at a pose, without what is under the height `floor` in its own frame.
    pub fn new(hull: &'a HullShape, floor: f32, position: Vec3, rotation: Quat) -> Self {
        let floor = (floor + hull.rounding).min(hull.centre.y + hull.half.y);
        Self { hull, floor, has_skirt: false, position, axes: Mat3::from_quat(rotation) }
    }

    /// A `hull` at a pose, whose sides go straight down to the height `hem` in its own frame.
    pub fn with_skirt(hull: &'a HullShape, hem: f32, position: Vec3, rotation: Quat) -> Self {
        Self { has_skirt: true, ..Self::new(hull, hem - hull.rounding, position, rotation) }
    }

    /// Whether any of a `facet` is higher than the bottom of the core, in the vehicle's frame.
    pub fn is_overtopped_by(&self, facet: &Facet) -> bool {
        facet.corners.iter().any(|&corner| (corner - self.position).dot(self.axes.y_axis) + facet.radius > self.floor)
    }

    /// Where a `point` of the hull's core is in this shell, in the vehicle's frame.
    #[inline]
    fn fitted(&self, point: Vec3) -> Vec3 {
        let is_on_hem = self.has_skirt && point.y < self.hull.centre.y;
        point.with_y(if is_on_hem { self.floor } else { point.y.max(self.floor) })
    }

    pub fn turn_to(&mut self, rotation: Quat) {
        self.axes = Mat3::from_quat(rotation);
    }

    /// The middle of the box round the hull.
    pub fn centre(&self) -> Vec3 {
        self.position + self.axes * self.hull.centre
    }

    /// The vectors from the centre of mass to the points of the hull's core.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.hull.points().map(|point| self.axes * self.fitted(point))
    }

    /// Whether the hull could come within `margin` metres of a `facet` on a straight `travel`. This is a quick test.
    #[inline(always)]
    pub fn may_touch(&self, facet: &Facet, travel: Vec3, margin: f32) -> bool {
        let max = self.hull.centre + self.hull.half;
        let min = self.fitted(self.hull.centre - self.hull.half);
        let reach = self.hull.rounding + facet.radius + margin;
        let travel = self.axes.mul_transpose_vec3(travel);
        let to_local = |corner: Vec3| self.axes.mul_transpose_vec3(corner - self.position);

        let first = to_local(facet.corners[0]);
        let normal = self.axes.mul_transpose_vec3(facet.normal);
        let height = (min.midpoint(max) + 0.5 * travel - first).dot(normal);
        if height.abs() > 0.5 * ((max - min).dot(normal.abs()) + travel.dot(normal).abs()) + reach {
            return false;
        }
        let second = to_local(facet.corners[1]);
        let third = to_local(facet.corners[2]);
        first.min(second).min(third).cmple(max + travel.max(Vec3::ZERO) + reach).all()
            && first.max(second).max(third).cmpge(min + travel.min(Vec3::ZERO) - reach).all()
    }

    /// How the hull stands to a `facet`.
    pub fn separation(&self, facet: &Facet) -> Separation {
        self.measure(&self.core(), facet, DVec3::ZERO).1
    }

    /// How one of the hull's [points](Self::points) stands to a `facet`, if the facet is round, or if the point comes
    /// nearest to its plane over its face on a straight `travel`.
    pub fn separation_of_point(&self, point: Vec3, facet: &Facet, travel: Vec3) -> Option<Separation> {
        if facet.normal == Vec3::ZERO {
            return Some(self.measure(&[point.as_dvec3()], facet, DVec3::ZERO).1);
        }
        let normal = facet.normal_along(self.centre() - facet.corners[0]);
        let height = (self.position - facet.corners[0] + point).dot(normal);
        let gap = height - self.hull.rounding - facet.radius;
        let closing = -travel.dot(normal);
        let share = if closing > 0.0 { (gap / closing).clamp(0.0, 1.0) } else { 0.0 };
        let arm = point - normal * self.hull.rounding;
        facet.is_under(self.position + point + travel * share).then_some(Separation { gap, normal, arm })
    }

    /// How far the hull is beyond a `facet` along a unit `direction`, in metres.
    pub fn gap_along(&self, facet: &Facet, direction: Vec3) -> f32 {
        let lowest = self.points().map(|point| point.dot(direction)).fold(f32::MAX, f32::min);
        let highest =
            facet.corners.iter().map(|&corner| (corner - self.position).dot(direction)).fold(f32::MIN, f32::max);
        lowest - highest - self.hull.rounding - facet.radius
    }

    /// The first of the `facets` that the hull meets on a straight `travel`.
    pub fn sweep<'f>(&self, facets: &'f [Facet], travel: Vec3) -> Option<SweepHit<'f>> {
        let near = facets.iter().filter(|facet| self.may_touch(facet, travel, SKIN));
        near.filter_map(|facet| self.sweep_one(facet, travel)).min_by(|a, b| a.share.total_cmp(&b.share))
    }

    /// Sweeps by conservative advancement. The gap is convex in time, so a step by its present rate never goes too far.
    fn sweep_one<'f>(&self, facet: &'f Facet, travel: Vec3) -> Option<SweepHit<'f>> {
        /// A hull that is already too near may come this many metres nearer, which is rounding.
        const LEAST_APPROACH: f64 = 1e-5;

        let core = self.core();
        let mut share = 0.0;
        for advance in 1.. {
            let (gap, separation) = self.measure(&core, facet, travel.as_dvec3() * share);
            let closing = f64::from(-travel.dot(separation.normal));
            let room = gap - f64::from(CONTACT_GAP);
            if closing * (1.0 - share) <= room.max(LEAST_APPROACH) {
                break;
            }
            if room < SWEEP_TOLERANCE || advance == MOST_ADVANCES {
                return Some(SweepHit { share: share as f32, separation, facet });
            }
            share += room / closing;
        }
        None
    }

    fn core(&self) -> ArrayVec<DVec3, MAX_HULL_POINTS> {
        self.points().map(|point| point.as_dvec3()).collect()
    }

    /// How a `core` stands to a `facet` after a `shift`. It also returns the gap at full precision.
    fn measure(&self, core: &[DVec3], facet: &Facet, shift: DVec3) -> (f64, Separation) {
        let origin = self.position.as_dvec3() + shift;
        let corners = facet.corners.map(|corner| corner.as_dvec3() - origin);
        let Some(closest) = gjk::closest(core, &corners) else {
            let separation = Self { position: origin.as_vec3(), ..*self }.way_out(core, facet);
            return (separation.gap.into(), separation);
        };
        let (normal, distance) = closest.between.normalize_and_length();
        let gap = distance - f64::from(self.hull.rounding + facet.radius);
        let arm = closest.on_second + normal * f64::from(facet.radius);
        (gap, Separation { gap: gap as f32, normal: normal.as_vec3(), arm: arm.as_vec3() })
    }

    /// The shortest way out of a `facet` that the `core` overlaps, among the axes that could separate it from a box.
    fn way_out(&self, core: &[DVec3], facet: &Facet) -> Separation {
        let [a, b, c] = facet.corners;
        let own_axes = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis];
        let across_edges = own_axes.into_iter().flat_map(|axis| [b - a, c - b, a - c].map(|edge| axis.cross(edge)));
        let others =
            own_axes.into_iter().chain(across_edges).filter_map(Vec3::try_normalize).flat_map(|axis| [axis, -axis]);
        let face = facet.normal_along(self.centre() - a).try_normalize();
        let scored = others.map(|axis| (axis, 0.0)).chain(face.map(|face| (face, FACE_PREFERENCE)));
        let best =
            scored.map(|(axis, bonus)| (axis, self.gap_along(facet, axis) + bonus)).max_by(|a, b| a.1.total_cmp(&b.1));
        let normal = best.map_or(self.axes.y_axis, |(axis, _)| axis);
        let deepest = gjk::furthest(core, -normal.as_dvec3()).as_vec3();
        Separation { gap: self.gap_along(facet, normal), normal, arm: deepest - normal * self.hull.rounding }
    }
}
