//! Rays and other tests against the facets that a vehicle has.

use glam::Vec3;

use super::Nearby;
use super::facet::Facet;
use super::facets::Face;
use super::groups::{Boxes, FacetGroup};
use super::region::Region;
use crate::math::{Number, Quad, QuadMask, Vector, map_corners};
use crate::vehicle::{Hit, Probe, Surroundings};

/// A facet that is further from level than this cosine may be a wall to a vehicle's skirt.
const MAYBE_WALL_COSINE: f32 = 0.7;
/// A ray's box is this much larger than the ray, in metres, which allows for rounding.
const RAY_MARGIN: f32 = 0.001;
/// A host's hit is within this many metres of its facet.
const HIT_TOLERANCE: f32 = 0.002;

/// What the facets say of a ray.
pub(in crate::vehicle) enum RayCast<'a> {
    Hit(Hit, &'a Facet),
    Miss,
    /// Only the host can tell.
    Unknown,
}

/// The plane through a `point` that has a unit `normal`, in world space.
#[derive(Clone, Copy)]
pub(in crate::vehicle) struct Plane {
    pub point: Vec3,
    pub normal: Vec3,
}

/// The first flat facet that a ray meets.
#[derive(Default)]
struct FirstFacet {
    /// The facet's index and its distance along the ray in metres, if there is one.
    found: Option<(usize, f32)>,
    /// Whether the ray passes near a round facet, which it is not tested against.
    is_near_round: bool,
}

impl Nearby {
    /// A `point` in the frame of the [groups](Self::visit_groups).
    #[inline(always)]
    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.patch.facets.region().local_point::<f32>(Vector::splat(point)).into()
    }

    /// A `vector` in the frame of the [groups](Self::visit_groups).
    #[inline(always)]
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        self.patch.facets.region().local_vector::<f32>(Vector::splat(vector)).into()
    }

    /// Calls `visit` with each group of facets whose box `is_wanted`, and with the index of that group's first facet.
    #[inline(always)]
    pub fn visit_groups(&self, is_wanted: impl Fn(&Boxes) -> QuadMask, visit: impl FnMut(usize, &FacetGroup)) {
        if self.has_facets {
            self.patch.groups.visit(is_wanted, visit);
        }
    }

    /// Whether the facets are all the host's ground that a sphere of this `radius` could meet, at a `point`.
    #[inline(always)]
    pub fn knows_all_at<R: Number>(&self, point: Vector<R>, radius: R) -> R::Mask {
        if !self.has_all_ground() {
            return R::Mask::default();
        }
        radius.less_than(self.patch.needed.depth_of(point))
    }

    /// Whether a sphere of this `radius` surely meets none of the host's ground on its way between two `ends`, but for the
    /// facets that are wholly under a `floor`.
    #[inline]
    pub fn is_clear(&self, ends: [Vec3; 2], radius: f32, floor: Option<Plane>) -> bool {
        let is_known = |end: Vec3| self.knows_all_at(Vector::splat(end), radius);
        is_known(ends[0]) && is_known(ends[1]) && (!self.has_facets || self.misses_facets(ends, radius, floor))
    }

    /// As [`is_clear`](Self::is_clear), for the facets alone.
    pub fn misses_facets(&self, ends: [Vec3; 2], radius: f32, floor: Option<Plane>) -> bool {
        let [from, to] = [self.local_point(ends[0]), self.local_point(ends[1])];
        let swept = Boxes::splat([from.min(to) - radius, from.max(to) + radius]);
        let floor = floor.map(|floor| (self.local_point(floor.point), self.local_vector(floor.normal)));
        let mut may_meet = false;
        self.visit_groups(
            |boxes| boxes.meet(&swept),
            |_, group| {
                let mut counts = group.exists;
                if let Some((point, normal)) = floor {
                    let [a, b, c] = map_corners(group.corners, |corner| corner.dot(Vector::splat(normal)));
                    counts = counts & !(a.max(b).max(c) + group.radius).is_under(point.dot(normal));
                    if !counts.any() {
                        return;
                    }
                }
                let height_of = |end: Vec3| (Vector::splat(end) - group.corners[0]).dot(group.normal);
                let [from, to] = [height_of(from), height_of(to)];
                let misses_plane = (group.radius + radius).less_than(from.min(to).max(-from.max(to)));
                may_meet |= (counts & !misses_plane & group.boxes().meet(&swept)).any();
            },
        );
        !may_meet
    }

    /// The first ground that a `probe` meets. The host is asked only if the facets cannot tell.
    #[inline]
    pub fn probe(&self, surroundings: &dyn Surroundings, probe: &Probe) -> Option<Hit> {
        match self.cast_ray(surroundings, probe) {
            RayCast::Hit(hit, _) => Some(hit),
            RayCast::Miss => None,
            RayCast::Unknown => surroundings.probe(probe),
        }
    }

    /// What a `ray` meets among the facets.
    pub fn cast_ray(&self, surroundings: &dyn Surroundings, ray: &Probe) -> RayCast<'_> {
        if ray.radius > 0.0 || !self.knows_all_at::<f32>(Vector::splat(ray.origin), 0.0) {
            return RayCast::Unknown;
        }
        let known_reach = self.patch.needed.exit_distance(ray.origin, ray.direction).min(ray.reach);
        match self.first_facet(ray.origin, ray.direction, known_reach) {
            FirstFacet { is_near_round: true, .. } => RayCast::Unknown,
            FirstFacet { found: Some((index, travel)), .. } => match self.describe(surroundings, ray, index, travel) {
                Some(hit) => RayCast::Hit(hit, &self.list()[index]),
                None => RayCast::Unknown,
            },
            _ if known_reach < ray.reach => RayCast::Unknown,
            _ => RayCast::Miss,
        }
    }

    /// The flat facet that holds a `point` of the ground, where that has this `normal`.
    pub fn facet_at(&self, point: Vec3, normal: Vec3) -> Option<&Facet> {
        let (index, _) = self.first_facet(point + normal * HIT_TOLERANCE, -normal, 2.0 * HIT_TOLERANCE).found?;
        Some(&self.list()[index])
    }

    /// The hit of a `ray` that has met the facet at an `index` after this much `travel`, if the host's would be the same.
    #[inline]
    fn describe(&self, surroundings: &dyn Surroundings, ray: &Probe, index: usize, travel: f32) -> Option<Hit> {
        let facet = &self.list()[index];
        let (collider, face) = self.patch.facets.source(index).filter(|source| source.0.layers & ray.layers != 0)?;
        let triangle = match face {
            Face::Mesh(triangle) => triangle,
            Face::Solid if facet.normal.dot(ray.direction) < 0.0 => 0,
            Face::Solid | Face::Approximate => return None,
        };
        let hit = Hit::new(ray.origin + ray.direction * travel, facet.normal_along(-ray.direction));
        surroundings.describe_hit(collider.id, triangle, hit)
    }

    /// Casts a ray from an `origin` along a unit `direction`, for `reach` metres.
    ///
    /// A ray is in a triangle if it passes all three edges on the same side. Two triangles that share an edge work out the
    /// same number for it, so no ray slips between them.
    #[inline(always)]
    fn first_facet(&self, origin: Vec3, direction: Vec3, mut reach: f32) -> FirstFacet {
        let mut first = FirstFacet::default();
        if !self.has_facets {
            return first;
        }
        let from = self.local_point(origin);
        let way = self.local_vector(direction);
        let to = from + way * reach;
        let swept = Boxes::splat([from.min(to) - RAY_MARGIN, from.max(to) + RAY_MARGIN]);
        self.visit_groups(
            |boxes| boxes.meet(&swept),
            |first_index, group| {
                let [a, b, c] = map_corners(group.corners, |corner| corner - Vector::splat(from));
                let [ab, bc, ca] =
                    map_corners([a.cross(b), b.cross(c), c.cross(a)], |turn| turn.dot(Vector::splat(way)));
                let is_outside = ab.min(bc).min(ca).is_under(0.0) & ab.max(bc).max(ca).is_over(0.0);
                let is_round = group.radius.is_over(0.0);
                first.is_near_round |= is_round.any() && (is_round & group.boxes().meet(&swept)).any();
                for index in (group.exists & !is_outside & !is_round).lanes().map(|lane| first_index + lane) {
                    let facet = &self.list()[index];
                    let travel = (facet.corners[0] - origin).dot(facet.normal) / direction.dot(facet.normal);
                    if (0.0..=reach).contains(&travel) {
                        reach = travel;
                        first.found = Some((index, travel));
                    }
                }
            },
        );
        first
    }

    /// Notes how near the facets come to the way of the `hull`, of those that are on the way of the whole `vehicle`.
    ///
    /// The hull's way is all that it passes through if it does not turn, on its last move and on its next.
    pub fn measure_hull_gap(&mut self, vehicle: &Region, hull: &Region) {
        let region = self.patch.facets.region();
        let vehicle = Boxes::splat(vehicle.within(region).bounds());
        let hull = hull.within(region);
        let mut least = Quad::splat(f32::MAX);
        self.visit_groups(
            |boxes| boxes.meet(&vehicle),
            |_, group| {
                let is_level = group.normal.dot(Vector::splat(hull.up())).abs().is_over(MAYBE_WALL_COSINE);
                let gap = (hull.gap_to_plane(group.corners[0], group.normal) - group.radius).masked(is_level);
                least = Quad::select(group.boxes().meet(&vehicle), gap.min(least), least);
            },
        );
        self.hull_gap = least.min_element();
    }
}
