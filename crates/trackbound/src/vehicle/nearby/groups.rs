//! Facets in groups of four, for tests in SIMD lanes. Each group has a box, and four of those are tested at once too.
//!
//! All is in the frame of the facets' region. That lies along the vehicle's way, so the boxes are tight.

use glam::Vec3;

use super::facet::Facet;
use super::region::Region;
use crate::math::{Number, Quad, QuadMask, Vector, map_corners};

/// The boxes of this many groups are tested before any of those groups is visited, so that the test has no branch.
const GROUPS_AT_ONCE: usize = u64::BITS as usize;

/// Four facets, one in each lane.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct FacetGroup {
    pub corners: [Vector<Quad>; 3],
    pub normal: Vector<Quad>,
    pub radius: Quad,
    /// The lanes that have a facet of their own. The others repeat the last.
    pub exists: QuadMask,
}

/// Four upright boxes, one in each lane.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct Boxes {
    min: Vector<Quad>,
    max: Vector<Quad>,
}

impl Boxes {
    /// The same box in every lane, which has these least and greatest corners.
    #[inline(always)]
    pub fn splat([min, max]: [Vec3; 2]) -> Self {
        Self { min: Vector::splat(min), max: Vector::splat(max) }
    }

    /// The lanes whose box meets that of the `other`.
    #[inline(always)]
    pub fn meet(&self, other: &Self) -> QuadMask {
        let apart = (self.min - other.max).max(other.min - self.max);
        !apart.x.max(apart.y).max(apart.z).is_over(0.0)
    }

    /// The lanes whose box comes within `reach` of the plane through a `point` that has a unit `normal`.
    #[inline(always)]
    pub fn are_near_plane(&self, point: Vector<Quad>, normal: Vector<Quad>, reach: Quad) -> QuadMask {
        let half = (self.max - self.min) * Quad::splat(0.5);
        !(half.dot(normal.abs()) + reach).less_than((self.min + half - point).dot(normal).abs())
    }
}

impl FacetGroup {
    /// From one to four `facets`, in the frame of a `region`.
    fn new(facets: &[Facet], region: &Region) -> Self {
        let facet = |lane: usize| &facets[lane.min(facets.len() - 1)];
        let corner = |index: usize| region.local_point(Vector::from_fn(|lane| facet(lane).corners[index]));
        Self {
            corners: map_corners([0, 1, 2], corner),
            normal: region.local_vector(Vector::from_fn(|lane| facet(lane).normal)),
            radius: Quad::from_fn(|lane| facet(lane).radius),
            exists: QuadMask::from_fn(|lane| lane < facets.len()),
        }
    }

    /// The box round each facet.
    #[inline(always)]
    pub fn boxes(&self) -> Boxes {
        let [a, b, c] = self.corners;
        let radius = Vector { x: self.radius, y: self.radius, z: self.radius };
        Boxes { min: a.min(b).min(c) - radius, max: a.max(b).max(c) + radius }
    }
}

/// A list of facets, in groups. Facet `n` is in lane `n % 4` of group `n / 4`.
#[derive(Clone, Debug, Default)]
pub(super) struct FacetGroups {
    groups: Vec<FacetGroup>,
    /// The box round each group, in the same way.
    boxes: Vec<Boxes>,
}

impl FacetGroups {
    /// Replaces the groups by those of the `facets`, in the frame of their `region`.
    pub fn rebuild(&mut self, facets: &[Facet], region: &Region) {
        self.groups.clear();
        self.groups.extend(facets.chunks(4).map(|facets| FacetGroup::new(facets, region)));
        self.boxes.clear();
        self.boxes.extend(self.groups.chunks(4).map(|groups| {
            let mut boxes = Boxes::splat([Vec3::ZERO; 2]);
            for (lane, group) in groups.iter().enumerate() {
                let Boxes { min, max } = group.boxes();
                boxes.min.set(lane, Vec3::new(min.x.min_element(), min.y.min_element(), min.z.min_element()));
                boxes.max.set(lane, Vec3::new(max.x.max_element(), max.y.max_element(), max.z.max_element()));
            }
            boxes
        }));
    }

    /// Calls `visit` with each group whose box `is_wanted`, and with the index of that group's first facet.
    #[inline(always)]
    pub fn visit(&self, is_wanted: impl Fn(&Boxes) -> QuadMask, mut visit: impl FnMut(usize, &FacetGroup)) {
        for (batch, boxes) in self.boxes.chunks(GROUPS_AT_ONCE / 4).enumerate() {
            let mut wanted = 0_u64;
            for boxes in boxes.iter().rev() {
                wanted = wanted << 4 | u64::from(is_wanted(boxes).bits());
            }
            while wanted != 0 {
                let index = batch * GROUPS_AT_ONCE + wanted.trailing_zeros() as usize;
                wanted &= wanted - 1;
                if let Some(group) = self.groups.get(index) {
                    visit(4 * index, group);
                }
            }
        }
    }
}
