//! What has changed in a world, found with no look at the colliders that have not.

use std::sync::LazyLock;

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// With more colliders awake than this, asking Rapier's tree about a box is quicker than looking at each of them.
const MOST_AWAKE: usize = 64;

/// A collider that Rapier takes to be unchanged, because it has been through a step.
static UNCHANGED: LazyLock<Collider> = LazyLock::new(|| {
    let mut world = PhysicsWorld::new();
    let handle = world.insert_collider(ColliderBuilder::ball(1.0), None);
    world.step();
    world.colliders[handle].clone()
});

/// The colliders that have been added or changed since the last step.
///
/// Rapier gives its list of those only by emptying it, and its next step needs that list. It lists a collider whenever it
/// lends one that is unchanged, so such a one stands in for each of them while it is lent.
pub(crate) fn changed_colliders(colliders: &mut ColliderSet) -> Vec<ColliderHandle> {
    let mut changed = colliders.take_modified().to_vec();
    changed.retain(|&handle| colliders.contains(handle));
    for &handle in &changed {
        let collider = std::mem::replace(&mut colliders[handle], UNCHANGED.clone());
        colliders[handle] = collider;
    }
    changed
}

/// Tells vehicles where the ground is as it was.
#[derive(Clone, Default)]
pub(crate) struct Stillness {
    /// This rises whenever any collider may have been changed.
    version: u64,
    /// Whether there has been a change since the last step. Rapier moves a body's colliders only in its next.
    has_pending_change: bool,
    /// The box round each collider that the last step may have moved, but for those of vehicles.
    awake: Vec<Aabb>,
}

impl Stillness {
    /// Notes that any collider may have been changed.
    pub fn note_change(&mut self) {
        self.version += 1;
        self.has_pending_change = true;
    }

    /// Notes that the world has been stepped, and that this may have moved the `awake` colliders.
    pub fn note_step<'a>(&mut self, awake: impl Iterator<Item = &'a Collider>) {
        self.version += u64::from(std::mem::take(&mut self.has_pending_change));
        self.awake.clear();
        self.awake.extend(awake.take(MOST_AWAKE + 1).map(Collider::compute_aabb));
    }

    /// The version of the ground within some `bounds`, unless anything may be moving there.
    #[inline]
    pub fn version(&self, bounds: &Aabb) -> Option<u64> {
        let is_still = self.awake.len() <= MOST_AWAKE && !self.awake.iter().any(|awake| awake.intersects(bounds));
        is_still.then_some(self.version)
    }
}
