//! The fixed colliders, which a vehicle keeps its own hull out of.
//!
//! Rapier's solver groups keep the two apart. Its narrow phase still sees them touch, so a game gets its collision events.

use rapier3d::parry;
use rapier3d::prelude::*;
use trackbound::host::{BodyId, Facets};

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

impl RapierHost {
    /// Gives the `facets` each fixed collider in their box that Rapier would stop a `vehicle`'s hull at.
    pub(crate) fn describe_scenery(&self, vehicle: BodyId, facets: &mut Facets) {
        let Some(hull) = self.first_collider(vehicle).and_then(|hull| self.world.colliders.get(hull)) else { return };
        let solver_groups = hull_solver_groups(hull.solver_groups(), false);
        let [min, max] = facets.bounds();
        let filter = QueryFilter::new().exclude_sensors().exclude_rigid_body(Self::handle(vehicle));
        for (_, collider) in self.world.intersect_aabb_conservative(Aabb::new(min, max), filter) {
            if collider.collision_groups().memberships.intersects(OURS) || !collider.is_enabled() {
                continue;
            }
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
            add_facets(collider.shape(), collider.position(), facets);
        }
    }
}
