//! What the game's colliders are like to drive on.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use trackbound::Error;
use trackbound::scene::{Solid, name_matches};

use crate::children::MarkedChildren;
use crate::prop::Prop;

/// What one of your colliders, or every collider among this entity's descendants, is like to drive on. Without it,
/// every collider but a sensor is plain ground.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[type_path = "bevy_trackbound::prop"]
#[non_exhaustive]
pub struct Ground {
    /// What the friction of tyres on this ground is multiplied by.
    pub grip: f32,
    /// Whether down is into this ground, for a vehicle with a magnet.
    pub magnet: bool,
    /// What this ground adds to the tyres' `rolling_friction`: about 0.05 for grass, and 0.3 for sand.
    #[reflect(default)]
    pub rolling_drag: f32,
}

impl Default for Ground {
    fn default() -> Self {
        Self { grip: 1.0, magnet: false, rolling_drag: 0.0 }
    }
}

impl Ground {
    /// Sets the [grip](Self::grip).
    #[must_use]
    pub const fn with_grip(self, grip: f32) -> Self {
        Self { grip, ..self }
    }

    /// Sets the [magnet](Self::magnet).
    #[must_use]
    pub const fn with_magnet(self, magnet: bool) -> Self {
        Self { magnet, ..self }
    }

    /// Sets the [rolling drag](Self::rolling_drag).
    #[must_use]
    pub const fn with_rolling_drag(self, rolling_drag: f32) -> Self {
        Self { rolling_drag, ..self }
    }
}

/// Gives a [`Ground`] to each descendant whose [`Name`] matches a pattern, as they are spawned. Put it on a glTF scene's root.
///
/// In a pattern, each `*` stands for any text. Bevy names a primitive `mesh.material`, and a pattern may match either
/// half. The first pattern that matches wins, and a descendant that has a `Ground` already keeps it. A pattern
/// that matches nothing is logged as a warning.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[doc(alias = "surfaces", alias = "physics materials")]
pub struct GroundByName(pub Vec<(String, Ground)>);

impl GroundByName {
    /// Adds the `ground` for the names that match a `pattern`.
    #[must_use]
    pub fn with(mut self, pattern: impl Into<String>, ground: Ground) -> Self {
        self.0.push((pattern.into(), ground));
        self
    }

    fn of(&self, name: &str) -> Option<Ground> {
        self.0.iter().find(|(pattern, _)| matches_primitive(pattern, name)).map(|&(_, ground)| ground)
    }

    /// A complaint about each pattern that matches none of these `names`.
    fn complaints(&self, names: &BTreeSet<&str>) -> Vec<String> {
        let is_unmatched = |pattern: &&String| !names.iter().any(|name| matches_primitive(pattern, name));
        let complain = |pattern: &String| Error::unknown("name", pattern, names.iter().copied()).to_string();
        self.0.iter().map(|(pattern, _)| pattern).filter(is_unmatched).map(complain).collect()
    }
}

/// Whether a `pattern` matches a `name`, or what is on either side of a dot in that.
fn matches_primitive(pattern: &str, name: &str) -> bool {
    let halves = name.match_indices('.').flat_map(|(dot, _)| [&name[..dot], &name[dot + 1..]]);
    halves.chain([name]).any(|name| name_matches(pattern, name))
}

/// Says which entity stands for each triangle of this entity's mesh collider. A wheel on that triangle has that entity's
/// [`Ground`], and [reports](crate::Trackbound::ground) that entity.
///
/// A [`Prop`] that is a level gets one, with a child for each surface that is named by its tag.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct GroundByTriangle {
    entities: Vec<Entity>,
    indices: Arc<[u16]>,
}

impl GroundByTriangle {
    /// `indices` has an index into `entities` for each of the collider's triangles, in its own order. A triangle that has
    /// no valid index is like the collider itself.
    pub fn new(entities: Vec<Entity>, indices: impl Into<Arc<[u16]>>) -> Self {
        Self { entities, indices: indices.into() }
    }

    /// The entity that stands for the `triangle` with this index.
    pub fn at(&self, triangle: u32) -> Option<Entity> {
        self.entities.get(usize::from(*self.indices.get(triangle as usize)?)).copied()
    }
}

/// A child that stands for one surface of a level.
#[derive(Component)]
pub(crate) struct LevelSurface;

/// A descendant whose [`Ground`] came from a [`GroundByName`].
#[derive(Component)]
pub(crate) struct NamedGround;

/// Gives each prop that is a level a child for each of its surfaces.
pub(crate) fn describe_levels(
    mut commands: Commands,
    props: Query<(Entity, &Prop, &Ground), Or<(Changed<Prop>, Changed<Ground>)>>,
    old: MarkedChildren<LevelSurface>,
) {
    for (entity, prop, own) in &props {
        old.despawn(&mut commands, entity);
        let Solid::Mesh(level) = &prop.solid else { continue };
        let spawn = |surface: &trackbound::scene::LevelSurface| {
            let ground = Ground {
                grip: surface.grip.unwrap_or(own.grip),
                magnet: surface.magnet.unwrap_or(own.magnet),
                rolling_drag: surface.rolling_drag.unwrap_or(own.rolling_drag),
            };
            let name = Name::new(surface.tag.as_ref().unwrap_or(&surface.name).clone());
            commands.spawn((LevelSurface, ground, name, ChildOf(entity))).id()
        };
        let surfaces =
            GroundByTriangle::new(level.surfaces().iter().map(spawn).collect(), level.surface_indices().clone());
        commands.entity(entity).try_insert(surfaces);
    }
}

/// The filter for entities that a [`GroundByName`] may describe.
type Nameable = Or<(Without<Ground>, With<NamedGround>)>;

/// Applies each [`GroundByName`] to the descendants that are new, and to all of them if it has changed.
pub(crate) fn apply_ground_by_name(
    mut commands: Commands,
    rules: Query<(Entity, Ref<GroundByName>)>,
    new: Query<Entity, (Nameable, With<Name>, Or<(Changed<Name>, Changed<ChildOf>)>)>,
    named: Query<(Entity, &Name, Has<NamedGround>), Nameable>,
    children: Query<&Children>,
    parents: Query<&ChildOf>,
) {
    if rules.is_empty() {
        return;
    }
    let changed = rules.iter().filter(|(_, rules)| rules.is_changed()).map(|(root, _)| root);
    let moved = new.iter().flat_map(|entity| [entity].into_iter().chain(children.iter_descendants(entity)));
    for (entity, name, was_named) in
        named.iter_many(changed.flat_map(|root| children.iter_descendants(root)).chain(moved))
    {
        match rules.iter_many(parents.iter_ancestors(entity)).find_map(|(_, rules)| rules.of(name)) {
            Some(ground) => _ = commands.entity(entity).try_insert((ground, NamedGround)),
            None if was_named => _ = commands.entity(entity).try_remove::<(Ground, NamedGround)>(),
            None => {}
        }
    }
}

/// An entity whose [`GroundByName`] has been held against its descendants' names.
#[derive(Component)]
pub(crate) struct PatternsChecked;

/// Warns of each pattern of a [`GroundByName`] that matches nothing, as soon as its scene has been spawned.
pub(crate) fn check_patterns(
    mut commands: Commands,
    rules: Query<(Entity, &GroundByName), Or<(Without<PatternsChecked>, Changed<GroundByName>)>>,
    children: Query<&Children>,
    names: Query<&Name>,
) {
    for (root, rules) in &rules {
        let names: BTreeSet<&str> = names.iter_many(children.iter_descendants(root)).map(Name::as_str).collect();
        if names.is_empty() {
            continue;
        }
        for complaint in rules.complaints(&names) {
            warn!("the `GroundByName` of {root} has a pattern that matches nothing: {complaint}");
        }
        commands.entity(root).try_insert(PatternsChecked);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pattern_that_matches_nothing_is_complained_of() {
        let rules = GroundByName::default().with("Sand*", Ground::default()).with("Gras", Ground::default());
        let complaints = rules.complaints(&["Plane.Sand.001", "Grass"].into());
        assert!(matches!(&complaints[..], [only] if only.contains("Gras") && only.contains("Grass")), "{complaints:?}");
    }
}
