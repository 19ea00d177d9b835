//! A copy of the engine's bodies, for the simulation to work on.
//!
//! A system cannot change the components that it also casts rays against. So an engine's bodies are read into this
//! before each half of a tick, and written back after it.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use trackbound::glam;
use trackbound::host::{BodyId, Filter, Hit, Host, Probe, Push};
use trackbound::scene::{Prop, Solid};
use trackbound::track::Mesh;
use trackbound::vehicle::{Body, Settings};

use crate::{ToBevy, ToCore};

/// What an engine can tell of its colliders. `()` has none.
pub(crate) trait Probes {
    fn probe(&self, _vehicle: Entity, _probe: &Probe) -> Option<Hit> {
        None
    }

    fn has_ground(&self) -> bool {
        false
    }

    fn has_magnet(&self) -> bool {
        false
    }

    fn is_hull_down(&self, _vehicle: Entity) -> bool {
        false
    }
}

impl Probes for () {}

/// One vehicle's body.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub body: Body,
    pub filter: Filter,
    /// Whether the engine has yet to be given this body. Until then, what it has is out of date.
    pub is_ahead: bool,
}

/// A body that goes wherever it is told: a platform, a train's car, or a grinder.
#[derive(Clone, Copy)]
pub(crate) struct Guide {
    pub entity: Entity,
    /// Where it must be after the engine's next step.
    pub goal: Transform,
}

impl Guide {
    /// The velocity and the angular velocity that take it there from a pose in `dt` seconds.
    pub fn velocities(&self, position: Vec3, rotation: Quat, dt: f32) -> (Vec3, Vec3) {
        let from = crate::convert::body(position, rotation, Vec3::ZERO, Vec3::ZERO);
        let body = from.bound_for(self.goal.translation.to_core(), self.goal.rotation.to_core(), dt);
        (body.velocity.to_bevy(), body.angular_velocity.to_bevy())
    }
}

/// It holds only vehicles: tracks' meshes and props go to the engine as entities of their own.
pub(crate) struct Mirror<G = ()> {
    pub slots: EntityHashMap<Slot>,
    /// The entity that the next vehicle to be spawned is.
    pub next: Entity,
    pub pushes: Vec<Push>,
    pub guides: Vec<Guide>,
    ground: G,
    has: (bool, bool),
}

/// A mirror that can see the engine's colliders.
pub(crate) type Lent<'a> = Mirror<&'a dyn Probes>;

impl Default for Mirror {
    fn default() -> Self {
        let (slots, pushes, guides, ground, has) = default();
        Self { slots, next: Entity::PLACEHOLDER, pushes, guides, ground, has }
    }
}

impl<G> Mirror<G> {
    fn with_ground<H>(self, ground: H, has: (bool, bool)) -> Mirror<H> {
        let Self { slots, next, pushes, guides, .. } = self;
        Mirror { slots, next, pushes, guides, ground, has }
    }

    pub fn lend(self, ground: &dyn Probes) -> Lent<'_> {
        self.with_ground(ground, (ground.has_ground(), ground.has_magnet()))
    }

    pub fn give_back(self) -> Mirror {
        self.with_ground((), default())
    }

    fn slot(&mut self, id: BodyId) -> Option<&mut Slot> {
        self.slots.get_mut(&Entity::try_from_bits(id.0)?)
    }

    /// Takes what the engine has for each body, unless that is out of date.
    pub fn take_bodies(&mut self, mut of_engine: impl FnMut(Entity, &Body) -> Option<Body>) {
        for (&entity, slot) in self.slots.iter_mut().filter(|(_, slot)| !slot.is_ahead) {
            slot.body = of_engine(entity, &slot.body).unwrap_or(slot.body);
        }
    }

    /// Offers the engine each body that has changed. It says whether it has that body yet.
    pub fn give_bodies(&mut self, mut to_engine: impl FnMut(Entity, &Body) -> bool) {
        for (&entity, slot) in self.slots.iter_mut().filter(|(_, slot)| slot.is_ahead) {
            slot.is_ahead = !to_engine(entity, &slot.body);
        }
    }
}

impl Probes for &dyn Probes {
    fn probe(&self, vehicle: Entity, probe: &Probe) -> Option<Hit> {
        (**self).probe(vehicle, probe)
    }

    fn is_hull_down(&self, vehicle: Entity) -> bool {
        (**self).is_hull_down(vehicle)
    }
}

impl<G: Probes> Host for Mirror<G> {
    fn add_vehicle(&mut self, _: &Settings, body: &Body, _: bool) -> BodyId {
        self.slots.insert(self.next, Slot { body: *body, filter: default(), is_ahead: true });
        BodyId(self.next.to_bits())
    }

    fn remove(&mut self, body: BodyId) {
        Entity::try_from_bits(body.0).and_then(|entity| self.slots.remove(&entity));
    }

    fn read(&self, vehicle: BodyId) -> Option<Body> {
        self.slots.get(&Entity::try_from_bits(vehicle.0)?).map(|slot| slot.body)
    }

    fn write(&mut self, vehicle: BodyId, body: &Body) {
        if let Some(slot) = self.slot(vehicle) {
            slot.body = *body;
            slot.is_ahead = true;
        }
    }

    fn filter(&mut self, vehicle: BodyId, filter: Filter) {
        if let Some(slot) = self.slot(vehicle) {
            slot.filter = filter;
        }
    }

    fn push(&mut self, push: &Push) {
        self.pushes.push(*push);
    }

    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        self.ground.probe(Entity::try_from_bits(vehicle.0)?, probe)
    }

    fn has_ground(&self) -> bool {
        self.has.0
    }

    fn has_magnet(&self) -> bool {
        self.has.1
    }

    fn is_hull_down(&self, vehicle: BodyId) -> bool {
        Entity::try_from_bits(vehicle.0).is_some_and(|entity| self.ground.is_hull_down(entity))
    }

    /// With no engine, vehicles meet nothing but the tracks.
    fn advance(&mut self, _: glam::Vec3, dt: f32) {
        for slot in self.slots.values_mut() {
            slot.body = slot.body.advanced(dt);
            slot.is_ahead = true;
        }
    }

    // Components say all of these to the engine.
    fn add_track(&mut self, _: &Mesh) {}

    fn clear_tracks(&mut self) {}

    fn reshape_vehicle(&mut self, _: BodyId, _: &Settings, _: bool) {}

    fn add_prop(&mut self, _: &Prop, _: u64) -> BodyId {
        BodyId(self.next.to_bits())
    }

    fn reshape_prop(&mut self, _: BodyId, _: &Solid) {}
}
