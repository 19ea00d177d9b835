//! The component that makes an entity a vehicle, and the events that it gets.

use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;
use trackbound::sim::Event;

use crate::asset::types::VehicleAsset;
use crate::controls::{ControlLatch, Controls};
use crate::motion::Motion;
use crate::readout::Readout;

/// A car, a bike, a hovercraft or a board, as its asset says. The default is the `grip` preset.
///
/// It starts at its [`OnTrack`](crate::OnTrack), or else at its `Transform`, once its asset and every track's are loaded.
/// The entity is then at its centre of mass, is a body of the physics engine, and has [`Part`](crate::Part)s for children.
/// Push it as you would any body, or set its [`Motion`] or its `Transform`.
#[derive(Component, Clone, Debug, Deref, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform, TransformInterpolation, Controls, ControlLatch, Motion, Readout, Simulated)]
#[type_path = "bevy_trackbound::vehicle"]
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

/// An entity whose body the simulation moves: a vehicle or a trailer.
#[derive(Component, Default)]
pub(crate) struct Simulated;

/// The [`Motion`] that the plugin last gave a vehicle. If that now differs, the game has changed it.
#[derive(Component)]
pub(crate) struct PublishedMotion(pub Motion);

/// Something that happened to a vehicle in a tick. Read it as a message, or observe it on the entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleEvent {
    /// The vehicle.
    pub entity: Entity,
    /// What happened.
    pub kind: Event,
}
