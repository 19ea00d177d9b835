//! What a host says of the fixed scenery in a box.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::facet::Facet;
use super::region::Region;
#[cfg(doc)]
use crate::vehicle::{Probe, Request, Surroundings};

/// A fixed collider of the host's. Its facets are kept for as long as nothing here changes.
#[derive(Clone, Debug)]
pub struct FixedCollider {
    /// The number by which the host will [describe a hit](Surroundings::describe_hit) on the collider.
    pub id: u64,
    /// A bit for each of the host's collision [layers](Probe::layers) that the collider is in.
    pub layers: u32,
    /// The position of the collider's shape, in metres.
    pub position: Vec3,
    /// The rotation from the frame of the collider's shape to the world's.
    pub rotation: Quat,
    /// The collider's shape, or any token of it. Only its address is read, and a changed shape must have a new one.
    pub shape: Arc<dyn Any + Send + Sync>,
}

impl PartialEq for FixedCollider {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
            && self.layers == other.layers
            && self.position == other.position
            && self.rotation == other.rotation
            && Arc::ptr_eq(&self.shape, &other.shape)
    }
}

/// A collider that has facets in the list.
#[derive(Clone, Debug)]
struct ListedCollider {
    collider: FixedCollider,
    /// Where the collider's facets are in the list.
    facets: Range<usize>,
    /// Whether the host has named the collider in the present review.
    is_confirmed: bool,
}

/// What a facet is part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Face {
    /// A mesh, as the triangle with this index. A ray meets either side.
    Mesh(u32),
    /// The outside of a solid, which the facet's normal points out of.
    Solid,
    /// A curved solid, which the facet only comes near to.
    Approximate,
}

/// What a host has said of a box, besides its facets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Findings {
    /// Whether the facets tell the vehicle all that it needs, so that the host need not collide its hull.
    pub is_complete: bool,
    pub is_buried: bool,
    pub has_loose_body: bool,
    pub has_other_ground: bool,
}

/// A host's second answer, which is only compared with its first.
#[derive(Clone, Copy, Debug)]
struct Review {
    /// Whether the host has described a facet that is not in the list.
    has_new_facet: bool,
}

/// The fixed scenery in a box round one vehicle, which a host [describes](Surroundings::gather_facets).
///
/// From this the vehicle works out its own contact with walls, kerbs and the ground, so it does not catch on the edges
/// between an engine's triangles. All is in world space and in metres. What lies outside the box is dropped.
#[derive(Clone, Debug, Default)]
#[doc(alias = "triangles", alias = "static geometry", alias = "internal edges", alias = "ghost collisions")]
pub struct Facets {
    region: Region,
    hull_centre: Vec3,
    list: Vec<Facet>,
    /// What each facet of the list is part of.
    faces: Vec<Face>,
    /// The colliders, in the order of their facets.
    colliders: Vec<ListedCollider>,
    findings: Findings,
    review: Option<Review>,
}

impl Facets {
    /// Empties the list, and has `describe` fill it for a `region`.
    pub(in crate::vehicle) fn fill(&mut self, region: Region, hull_centre: Vec3, describe: impl FnOnce(&mut Self)) {
        self.list.clear();
        self.faces.clear();
        self.colliders.clear();
        self.region = region;
        self.hull_centre = hull_centre;
        self.findings = Findings { is_complete: true, ..Findings::default() };
        describe(self);
    }

    /// Has `describe` tell of a `part` of the region again, and says whether the list is still true of that part.
    pub(super) fn review(&mut self, part: Region, hull_centre: Vec3, describe: impl FnOnce(&mut Self)) -> bool {
        let whole = std::mem::replace(&mut self.region, part);
        self.hull_centre = hull_centre;
        self.findings = Findings { is_complete: true, ..Findings::default() };
        self.review = Some(Review { has_new_facet: false });
        describe(self);
        self.region = whole;

        let mut has_changed = self.review.take().is_some_and(|review| review.has_new_facet);
        let is_in_part = |facet: &Facet| part.may_meet_triangle(facet.corners, facet.normal, facet.radius);
        for listed in &mut self.colliders {
            let is_confirmed = std::mem::take(&mut listed.is_confirmed);
            has_changed |= !is_confirmed && self.list[listed.facets.clone()].iter().any(is_in_part);
        }
        self.findings.is_complete && !has_changed
    }

    #[inline]
    pub(in crate::vehicle) fn list(&self) -> &[Facet] {
        &self.list
    }

    #[inline]
    pub(super) fn findings(&self) -> Findings {
        self.findings
    }

    pub(in crate::vehicle) fn is_buried(&self) -> bool {
        self.findings.is_buried
    }

    /// Whether every facet is of a collider that the host has named, so that a review can tell if it has gone.
    pub(super) fn can_be_reviewed(&self) -> bool {
        self.colliders.iter().map(|listed| listed.facets.len()).sum::<usize>() == self.list.len()
    }

    /// The collider of the facet at an `index`, and what part of that it is, if the host has named the collider.
    #[inline]
    pub(super) fn source(&self, index: usize) -> Option<(&FixedCollider, Face)> {
        let listed = self.colliders.iter().find(|listed| listed.facets.contains(&index))?;
        Some((&listed.collider, self.faces[index]))
    }

    /// The box that is wanted.
    #[inline]
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// The least and the greatest corner of the upright box round the [region](Self::region).
    #[inline]
    pub fn bounds(&self) -> [Vec3; 2] {
        self.region.bounds()
    }

    /// The middle of the vehicle's hull. If that is inside a solid, [say so](Self::bury).
    pub fn hull_centre(&self) -> Vec3 {
        self.hull_centre
    }

    /// Says that there is scenery here which facets cannot describe. The vehicle then leaves it to the host to
    /// [collide the hull](Request::skips_scenery).
    pub fn leave_to_host(&mut self) {
        self.findings.is_complete = false;
    }

    /// Says that the [hull's middle](Self::hull_centre) is inside a solid. The host must then push the hull out.
    pub fn bury(&mut self) {
        self.findings.is_buried = true;
        self.leave_to_host();
    }

    /// Says that a dynamic body which is no vehicle is in the box. The vehicle then tells the host when to
    /// [look ahead](Request::look_ahead) for it. An engine that sweeps the hull itself need not call this.
    pub fn note_loose_body(&mut self) {
        self.findings.has_loose_body = true;
        self.note_other_ground();
    }

    /// Says that the box holds a collider which a probe could meet, and which is not among the facets: one that moves, or
    /// that the hull passes through. Unless it is told so, a vehicle casts its rays at the facets alone.
    pub fn note_other_ground(&mut self) {
        self.findings.has_other_ground = true;
    }

    /// Adds a `collider`, whose facets `describe` gives. That is called only if the vehicle does not have them already.
    ///
    /// Facets may also be added with no collider. They are then asked for again on every tick, which is far slower.
    #[inline]
    pub fn add_collider(&mut self, collider: FixedCollider, describe: impl FnOnce(&mut Self)) {
        if self.review.is_some()
            && let Some(listed) = self.colliders.iter_mut().find(|listed| listed.collider == collider)
        {
            listed.is_confirmed = true;
            return;
        }
        let first = self.list.len();
        describe(self);
        if self.list.len() > first {
            self.colliders.push(ListedCollider { collider, facets: first..self.list.len(), is_confirmed: false });
        }
    }

    /// Adds all that is within `radius` of a triangle. With two corners alike that is a capsule, and with three a ball.
    /// On a solid, the corners should run anticlockwise as seen from outside.
    #[inline]
    pub fn add_triangle(&mut self, corners: [Vec3; 3], radius: f32) {
        self.add(corners, radius, Face::Solid);
    }

    /// Adds the triangle of a mesh or a height field that has this `index` there.
    #[inline]
    pub fn add_mesh_triangle(&mut self, corners: [Vec3; 3], index: u32) {
        self.add(corners, 0.0, Face::Mesh(index));
    }

    #[inline]
    pub(super) fn add(&mut self, corners: [Vec3; 3], radius: f32, face: Face) {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        if !self.region.may_meet_triangle(corners, normal, radius) || !(a + b + c + radius).is_finite() {
            return;
        }
        if let Some(review) = &mut self.review {
            review.has_new_facet = true;
        } else {
            self.list.push(Facet { corners, normal: normal.normalize_or_zero(), radius });
            self.faces.push(face);
        }
    }
}
