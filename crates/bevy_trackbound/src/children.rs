//! Taking away the children that the plugin has spawned.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// The children of any entity that have the marker `M`.
#[derive(SystemParam)]
pub(crate) struct MarkedChildren<'w, 's, M: Component> {
    children: Query<'w, 's, &'static Children>,
    marked: Query<'w, 's, Entity, With<M>>,
}

impl<M: Component> MarkedChildren<'_, '_, M> {
    /// Despawns the marked children of a `parent`.
    pub fn despawn(&self, commands: &mut Commands, parent: Entity) {
        for child in self.marked.iter_many(self.children.get(parent).into_iter().flatten()) {
            commands.entity(child).try_despawn();
        }
    }
}

/// Despawns the children that have the marker `M` when their parent loses its `C`.
pub(crate) fn despawn_children_with<C: Component, M: Component>(
    removal: On<Remove, C>,
    mut commands: Commands,
    marked: MarkedChildren<M>,
) {
    marked.despawn(&mut commands, removal.entity);
}
