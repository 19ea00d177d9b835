//! Where entities are in the world, at once and whatever their parents.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_transform_interpolation::{RotationEasingState, TranslationEasingState};

type Easing = (&'static mut TranslationEasingState, &'static mut RotationEasingState);

/// A `GlobalTransform` is a frame old during a tick, so this works from the `Transform`s.
#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    pub locals: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    easings: Query<'w, 's, Easing>,
}

impl Poses<'_, '_> {
    /// The pose of an entity's parent in the world, if it has one.
    fn parent_pose(&self, entity: Entity) -> Option<Transform> {
        let ancestors = self.parents.iter_ancestors(entity).map_while(|ancestor| self.locals.get(ancestor).ok());
        ancestors.copied().reduce(|inner, outer| outer * inner)
    }

    fn to_local(&self, entity: Entity, pose: Transform) -> Transform {
        self.parent_pose(entity)
            .map_or(pose, |parent_pose| GlobalTransform::from(pose).reparented_to(&parent_pose.into()))
    }

    /// An entity's pose in the world.
    pub fn get(&self, entity: Entity) -> Option<Transform> {
        let local = *self.locals.get(entity).ok()?;
        Some(self.parent_pose(entity).map_or(local, |parent_pose| parent_pose * local))
    }

    /// Gives an entity a `pose` in the world, and leaves its scale.
    pub fn set(&mut self, entity: Entity, pose: Transform) {
        let local = self.to_local(entity, pose);
        if let Ok(mut transform) = self.locals.get_mut(entity) {
            transform.set_if_neq(local.with_scale(transform.scale));
        }
    }

    /// Sets the `pose` that an entity is interpolated from in this tick.
    pub fn set_start(&mut self, entity: Entity, pose: Transform) {
        let local = self.to_local(entity, pose);
        if let Ok((mut translation, mut rotation)) = self.easings.get_mut(entity) {
            translation.start = Some(local.translation);
            rotation.start = Some(local.rotation);
        }
    }

    /// Moves an entity, and does not let it be drawn sliding there.
    pub fn teleport(&mut self, entity: Entity, pose: Transform) {
        self.set(entity, pose);
        self.stop_easing(entity);
    }

    /// Has an entity drawn where it is, until the next tick.
    pub fn stop_easing(&mut self, entity: Entity) {
        if let Ok((mut translation, mut rotation)) = self.easings.get_mut(entity) {
            *translation = default();
            *rotation = default();
        }
    }
}

/// Whether a `pose` changes sizes by more than rounding does.
pub(crate) fn is_scaled(pose: Transform) -> bool {
    const TOLERANCE: f32 = 1e-4;

    !pose.scale.abs_diff_eq(Vec3::ONE, TOLERANCE)
}

/// A `pose` in the world, as seen from another.
pub(crate) fn seen_from(origin: Transform, pose: Transform) -> Transform {
    let back = origin.rotation.inverse();
    Transform::from_translation(back * (pose.translation - origin.translation)).with_rotation(back * pose.rotation)
}
