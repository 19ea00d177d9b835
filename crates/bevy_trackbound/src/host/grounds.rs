//! Tells a probe what the collider that it has hit is like.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::host::{GroundMaterial, Hit, Scenery};

use crate::ground::{Ground, GroundByTriangle};
use crate::prop::Animated;

/// What the game has said of its colliders.
#[derive(SystemParam)]
pub struct Grounds<'w, 's> {
    grounds: Query<'w, 's, &'static Ground>,
    by_triangle: Query<'w, 's, &'static GroundByTriangle>,
    animated: Query<'w, 's, &'static Animated>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Grounds<'_, '_> {
    /// What there is for probes to meet, if the game `has_colliders` of its own.
    pub fn scenery(&self, has_colliders: bool) -> Scenery {
        if !has_colliders {
            Scenery::Empty
        } else if self.grounds.iter().any(|ground| ground.magnet) {
            Scenery::Magnetic
        } else {
            Scenery::Plain
        }
    }

    /// Fills in a `hit` on a `collider`, from its own [`Ground`] or else that of its nearest ancestor. `triangle` finds which
    /// of a mesh's triangles was hit.
    pub fn describe(&self, hit: &mut Hit, collider: Entity, triangle: impl FnOnce() -> Option<u32>) {
        let entity =
            self.by_triangle.get(collider).ok().and_then(|surfaces| surfaces.at(triangle()?)).unwrap_or(collider);
        let lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        let Ground { grip, magnet, rolling_drag } = self.grounds.iter_many(lineage).next().copied().unwrap_or_default();
        let material = GroundMaterial::default().with_grip(grip).with_magnet(magnet).with_rolling_drag(rolling_drag);
        material.with_tag(entity.to_bits()).describe(hit);
        if let Ok(animated) = self.animated.get(collider) {
            hit.velocity += animated.prop.wave_velocity(hit.point, animated.age);
        }
    }
}
