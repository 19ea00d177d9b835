//! Cars, hovercraft and boards.

mod controls;
mod enter;
mod race;

use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;
pub use controls::{Controls, Scales};
pub(crate) use controls::{Latched, sample_controls};
pub(crate) use enter::{enter_vehicles, remove_vehicles, show_moves};
pub(crate) use race::brief_drivers;
pub use race::{AutoDriver, Ghost, Laps, Respawn, Route, Script};
use trackbound::host::Host;
use trackbound::sim::Event;
use trackbound::vehicle::{Body, Start};

use crate::readout::Readouts;
use crate::world::entity_of;
use crate::{Readout, ToBevy, ToCore, Trackbound, VehicleAsset};

/// A car, a hovercraft or a board, as its asset says. The default is the `grip` preset.
///
/// It starts at its [`OnTrack`](crate::OnTrack), or else at its `Transform`, once its asset and every track's are loaded.
/// The entity is then at its centre of mass, is a body of the physics engine, and has [`Part`](crate::Part)s for children.
/// Push it as you would any body, or set its [`Motion`] or its `Transform`.
#[derive(Component, Clone, Debug, Deref, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform, TransformInterpolation, Controls, Latched, Motion, Readout)]
pub struct Vehicle(pub Handle<VehicleAsset>);

impl Default for Vehicle {
    fn default() -> Self {
        Self(VehicleAsset::preset("grip").unwrap_or_default())
    }
}

impl Vehicle {
    /// The [preset](trackbound::vehicle::PRESETS) of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn preset(name: &str) -> Result<Self, trackbound::Error> {
        VehicleAsset::preset(name).map(Self)
    }
}

/// How a vehicle or a [`Grinder`](crate::Grinder) moves, in world space, with any engine or none. Read it, or set it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
pub struct Motion {
    /// In m/s.
    pub velocity: Vec3,
    /// In radians per second.
    pub angular_velocity: Vec3,
}

impl Motion {
    /// Moving at a `velocity`, without turning.
    pub const fn linear(velocity: Vec3) -> Self {
        Self { velocity, angular_velocity: Vec3::ZERO }
    }

    pub(crate) fn of(body: &Body) -> Self {
        Self { velocity: body.velocity.to_bevy(), angular_velocity: body.angular_velocity.to_bevy() }
    }
}

/// The [`Motion`] that a vehicle was last given. Any other is the game's.
#[derive(Component)]
pub(crate) struct Told(Motion);

/// Something that happened to a vehicle in a tick. Read it as a message, or observe it on the entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleEvent {
    /// The vehicle.
    pub entity: Entity,
    /// What happened.
    pub kind: Event,
}

type Driven = (&'static Controls, &'static mut Latched, Has<AutoDriver>, Has<Script>);

/// Lays the game's wishes over the bodies that the engine has.
pub(crate) fn take_input(mut world: ResMut<Trackbound>, mut vehicles: Query<(Entity, &Motion, &Told, Driven)>) {
    /// A vehicle that the game moves by more than this many metres starts afresh, and has not cut the course.
    const JUMP: f32 = 2.0;

    for (entity, motion, told, (controls, mut latched, is_automatic, is_scripted)) in &mut vehicles {
        let Some((id, before, body_id)) = world.racer(entity).map(|racer| (racer.id(), *racer.body(), racer.body_id()))
        else {
            continue;
        };
        let sim = world.sim_mut();
        let mut body = sim.host().read(body_id).unwrap_or(before);
        if *motion != told.0 {
            body = Body {
                velocity: motion.velocity.to_core(),
                angular_velocity: motion.angular_velocity.to_core(),
                ..body
            };
            sim.host_mut().write(body_id, &body);
        }
        if body.position.distance(before.position) > JUMP {
            // A body that is out of range is refused by the tick, which tells of it.
            _ = sim.teleport(id, Start::Free(body));
        }
        let controls = latched.take(controls);
        if !is_automatic && !is_scripted {
            sim.set_controls(id, controls);
        }
    }
}

pub(crate) fn publish_vehicles(
    mut commands: Commands,
    world: Res<Trackbound>,
    mut readouts: Readouts,
    mut told: Query<&mut Told>,
    mut messages: MessageWriter<VehicleEvent>,
) {
    let sim = world.sim();
    for racer in sim.racers() {
        let entity = entity_of(racer);
        readouts.show_racer(entity, racer, sim.shared_tracks(), None);
        readouts.poses.set_start(entity, racer.pose(0.0).to_bevy());
        if let Ok(mut told) = told.get_mut(entity) {
            told.0 = Motion::of(racer.body());
        }
    }
    for (racer, kind) in sim.events().iter().filter_map(|&(id, kind)| Some((sim.racer(id)?, kind))) {
        let event = VehicleEvent { entity: entity_of(racer), kind };
        messages.write(event);
        commands.trigger(event);
    }
}
