//! The fixed colliders, which a vehicle keeps its own hull out of.
//!
//! Rapier's solver groups keep the two apart. Its narrow phase sees them touch only if one of them has events, since that
//! costs as much as the rest of the vehicle on a mesh.

use rapier3d::parry;
use rapier3d::prelude::*;
use trackbound::host::{BodyId, Facets, Hit};

use crate::host::RapierHost;
use crate::layers::{ALL as OURS, HULL};

trackbound::parry_facets!(parry);

/// Whether a collider of the game's or of a prop never moves.
pub(crate) fn is_scenery(collider: &Collider, bodies: &RigidBodySet) -> bool {
    collider.parent().and_then(|parent| bodies.get(parent)).is_none_or(RigidBody::is_fixed)
}

/// The solver groups of a collider that is not Trackbound's own. Scenery is not solved against the group `HULL`.
pub(crate) fn collider_solver_groups(current: InteractionGroups, is_scenery: bool) -> InteractionGroups {
    // An empty filter is one that the game has made to leave everything out.
    let meets_hulls = !is_scenery && !current.filter.is_empty();
    current.with_filter(if meets_hulls { current.filter | HULL } else { current.filter - HULL })
}

/// The solver groups of a hull. While it skips the scenery, it is in the group `HULL` alone.
pub(crate) fn hull_solver_groups(current: InteractionGroups, skips_scenery: bool) -> InteractionGroups {
    current.with_memberships(if skips_scenery { HULL } else { Group::ALL })
}

/// Has a collider ask for no contacts between dynamic and fixed bodies, if it `may_be_quiet` and the game hears nothing of it.
///
/// Rapier makes a contact if either collider asks for it. Every other body does, so only a quiet hull passes quiet scenery.
pub(crate) fn set_quiet(colliders: &mut ColliderSet, handle: ColliderHandle, may_be_quiet: bool) {
    let usual = ActiveCollisionTypes::default();
    let quiet = usual - ActiveCollisionTypes::DYNAMIC_FIXED;
    let collider = &colliders[handle];
    let is_heard = collider.is_sensor() || !collider.active_events().is_empty() || !collider.active_hooks().is_empty();
    let is_quiet = may_be_quiet && !is_heard;
    let types = collider.active_collision_types();
    if is_quiet && types == usual {
        colliders[handle].set_active_collision_types(quiet);
    } else if !is_quiet && types == quiet {
        let collider = &mut colliders[handle];
        collider.set_active_collision_types(usual);
        // Rapier looks again at the pairs that it has passed over only when a collider's groups change.
        let groups = collider.solver_groups();
        collider.set_solver_groups(InteractionGroups::none());
        collider.set_solver_groups(groups);
    }
}

/// The number by which a vehicle knows a collider.
fn number_of(handle: ColliderHandle) -> u64 {
    let (index, generation) = handle.into_raw_parts();
    u64::from(generation) << 32 | u64::from(index)
}

impl RapierHost {
    /// Gives the `facets` each fixed collider in their box that Rapier would stop a `vehicle`'s hull at.
    pub(crate) fn describe_scenery(&self, vehicle: BodyId, facets: &mut Facets) {
        let Some(hull) = self.first_collider(vehicle).and_then(|hull| self.world.colliders.get(hull)) else { return };
        let solver_groups = hull_solver_groups(hull.solver_groups(), false);
        let region = *facets.region();
        let tree = self.world.query_pipeline().bvh;
        for index in tree.leaves(|node| region.may_meet(node.mins(), node.maxs())) {
            let Some((collider, handle)) = self.world.colliders.get_unknown_gen(index) else { continue };
            let is_passed = collider.parent() == hull.parent() || collider.is_sensor() || !collider.is_enabled();
            if is_passed || self.registry.role_of(handle, collider).is_some() {
                continue;
            }
            self.registry.check_adopted(collider, &self.world.bodies);
            let stops_hull = collider.collision_groups().test(hull.collision_groups())
                && collider.solver_groups().test(solver_groups);
            let kind = collider.parent().and_then(|body| self.world.bodies.get(body)).map(RigidBody::body_type);
            if stops_hull && kind == Some(RigidBodyType::Dynamic) {
                facets.note_loose_body();
            }
            if !stops_hull || kind.is_some_and(|kind| !kind.is_fixed()) {
                facets.note_other_ground();
                continue;
            }
            // A game's hook may change the contacts, as for a one-way platform, so Rapier must solve them.
            let hooks = collider.active_hooks() | hull.active_hooks();
            if hooks.intersects(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS) {
                facets.leave_to_host();
            }
            let layers = (collider.collision_groups().memberships - OURS).bits();
            add_collider(number_of(handle), layers, collider.shared_shape(), collider.position(), facets);
        }
    }

    /// Gives a `hit` the material of a `triangle` of the fixed collider that has this `number`.
    pub(crate) fn describe_scenery_hit(&self, number: u64, triangle: u32, mut hit: Hit) -> Option<Hit> {
        let handle = ColliderHandle::from_raw_parts(number as u32, (number >> 32) as u32);
        self.registry.material(handle, self.world.colliders.get(handle)?, triangle).describe(&mut hit);
        Some(hit)
    }
}
