//! The children that stand for a vehicle's hull, wheels and thrusters, and for a train's cars.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::coaster::TrainSettings;
use trackbound::vehicle::{Settings, Surface};

use crate::{ToBevy, Train, Vehicle};

/// A child of a vehicle or a train whose `Transform` follows one of its parts. Spawn one with your own model on it, or find
/// the one that is spawned for you.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[require(Transform, PartReadout)]
#[non_exhaustive]
pub enum Part {
    /// The origin that the vehicle's settings are measured from. The vehicle's own entity is at its centre of mass.
    Hull,
    /// A hub, in the order of the settings. It steers, and spins about X.
    Wheel(usize),
    /// A thruster, likewise.
    Thruster(usize),
    /// A car, from the front, midway between the rails. With a kinematic body it pushes and carries what it meets.
    Car(usize),
}

/// What a [`Part`] did in the last tick, for sound and effects.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PartReadout {
    /// What a wheel carries or a thruster gives, in newtons.
    pub force: f32,
    /// How fast a tyre slides, in m/s. It is 0 while it grips.
    pub skid: f32,
    /// What it is over. [`Trackbound::ground`](crate::Trackbound::ground) gives that thing's entity.
    #[reflect(ignore)]
    pub surface: Option<Surface>,
}

/// Spawn a track, a vehicle, a train, a [`Part`] or a prop with this, and it is given nothing to be drawn with.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
pub struct OwnLook;

/// What a vehicle is, once it has started. Its parts, its look and its body are made from this.
#[derive(Component, Clone, PartialEq)]
pub(crate) struct Chassis {
    pub settings: Settings,
    pub is_ghost: bool,
}

/// The same for a train.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) struct Cars {
    pub settings: TrainSettings,
    pub is_ghost: bool,
}

/// A part that the game did not spawn.
#[derive(Component)]
pub(crate) struct Supplied;

/// The children that have an `M`.
#[derive(SystemParam)]
pub(crate) struct Made<'w, 's, M: Component> {
    families: Query<'w, 's, &'static Children>,
    marked: Query<'w, 's, Entity, With<M>>,
}

impl<M: Component> Made<'_, '_, M> {
    pub fn clear(&self, commands: &mut Commands, parent: Entity) {
        for child in self.marked.iter_many(self.families.get(parent).into_iter().flatten()) {
            commands.entity(child).try_despawn();
        }
    }
}

/// Despawns the children that have an `M` when their parent loses its `C`.
pub(crate) fn clear_with<C: Component, M: Component>(removal: On<Remove, C>, mut commands: Commands, made: Made<M>) {
    made.clear(&mut commands, removal.entity);
}

type Owner = (Entity, AnyOf<(&'static Chassis, &'static Cars)>, Option<&'static Children>);

/// Spawns the parts that are missing, and despawns those of ours that are left over.
pub(crate) fn supply_parts(
    mut commands: Commands,
    owners: Query<Owner, Or<(Changed<Chassis>, Changed<Cars>)>>,
    ticking: Query<(), Or<(With<Vehicle>, With<Train>)>>,
    mut parts: Query<(Entity, &Part, Has<Supplied>, &mut Transform)>,
) {
    for (owner, (chassis, cars), children) in &owners {
        let mut wanted: Vec<(Part, Vec3)> = chassis.map_or_else(Vec::new, |chassis| at_rest(&chassis.settings));
        wanted.extend((0..cars.map_or(0, |cars| cars.settings.cars)).map(|car| (Part::Car(car as usize), Vec3::ZERO)));
        let mut present = Vec::new();
        let mut found = parts.iter_many_mut(children.into_iter().flatten());
        while let Some((entity, part, is_ours, mut transform)) = found.fetch_next() {
            match wanted.iter().find(|wanted| wanted.0 == *part) {
                Some(&(part, at)) => {
                    transform.translation = at;
                    present.push((part, entity));
                }
                None if is_ours => commands.entity(entity).try_despawn(),
                None => {}
            }
        }
        for (part, at) in wanted {
            if present.iter().all(|present| present.0 != part) {
                present.push((
                    part,
                    commands.spawn((part, Supplied, Transform::from_translation(at), ChildOf(owner))).id(),
                ));
            }
        }
        for (_, entity) in present.into_iter().filter(|_| ticking.contains(owner)) {
            commands.entity(entity).try_insert(bevy_transform_interpolation::prelude::TransformInterpolation);
        }
    }
}

/// Each part of a vehicle, and where it is from the centre of mass.
fn at_rest(settings: &Settings) -> Vec<(Part, Vec3)> {
    let wheels = settings.wheels.iter().enumerate().map(|(index, wheel)| (Part::Wheel(index), wheel.position));
    let thrusters = settings.thrusters.iter().enumerate().map(|(index, it)| (Part::Thruster(index), it.position));
    let parts = [(Part::Hull, default())].into_iter().chain(wheels).chain(thrusters);
    parts.map(|(part, at)| (part, (at - settings.centre_of_mass).to_bevy())).collect()
}
