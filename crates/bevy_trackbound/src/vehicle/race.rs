//! Who drives a vehicle, and by which way.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use trackbound::race::{self, Driver};
use trackbound::sim::RacerId;
use trackbound::track::Fate;

use crate::controls::Scales;
use crate::refused::{Refusal, ReportRefusal};
use crate::vehicle::component::PublishedMotion;
use crate::world::Trackbound;

/// The computer drives, and the vehicle's [`Controls`](crate::Controls) are ignored.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Respawn)]
#[non_exhaustive]
pub struct AutoDriver {
    /// The driver's skill, from 0 to 1. With one, it takes the racing line and overtakes. With `None` it keeps to the lane that it started in.
    pub skill: Option<f32>,
    /// How the driver behaves in a race, if it has a skill.
    #[reflect(ignore)]
    pub temperament: race::Temperament,
}

impl AutoDriver {
    /// A driver that races, with a `skill` from 0 to 1.
    pub const fn racing(skill: f32) -> Self {
        Self { skill: Some(skill), temperament: race::Temperament::DEFAULT }
    }

    /// Sets the [temperament](Self::temperament).
    #[must_use]
    pub const fn with_temperament(self, temperament: race::Temperament) -> Self {
        Self { temperament, ..self }
    }
}

/// The vehicle is put back on the road when it is lost. With no road, it is put back at a gate or at its start once it has
/// fallen out of the world. For a reset button, see [`Trackbound::respawn`].
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
pub struct Respawn;

/// The vehicle or the train passes through others. To draw a past lap, see [`GhostPlayer`](crate::GhostPlayer).
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
pub struct Ghost;

/// Timed controls, from when this is inserted. Beside an [`AutoDriver`], they overrule it.
#[derive(Component, Clone, Debug, Default, Deref, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct Script(pub race::Script);

/// The way that a vehicle races, where there are several. Without it, that is the whole of the road that it starts on.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The entity that has the [`Track`](crate::Track). The route waits until that has loaded.
    pub entity: Entity,
    /// The route, over the tracks of that entity's asset.
    pub route: race::Route,
}

impl Route {
    /// A `route` over the tracks of an `entity`.
    pub const fn new(entity: Entity, route: race::Route) -> Self {
        Self { entity, route }
    }
}

type Maybe<C> = Option<Ref<'static, C>>;
type DriverData = (Maybe<AutoDriver>, Maybe<Script>, Maybe<Route>, Option<&'static Scales>, Has<Respawn>);

/// Tells the simulation what each vehicle's driver, script, route and scales are.
pub(crate) fn apply_drivers(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    vehicles: Query<(Entity, Ref<PublishedMotion>, DriverData)>,
    mut removed_routes: RemovedComponents<Route>,
    mut removed_scripts: RemovedComponents<Script>,
    mut awaiting_tracks: Local<EntityHashSet>,
) {
    let id_of = |world: &Trackbound, entity| world.racers.get(&entity).map(|member| member.id);
    for entity in removed_routes.read() {
        if let Some(id) = id_of(&world, entity) {
            _ = world.sim_mut().set_route(id, None);
        }
    }
    for entity in removed_scripts.read() {
        if let Some(id) = id_of(&world, entity) {
            world.sim_mut().set_script(id, default());
        }
    }
    let was_awaiting_tracks = std::mem::take(&mut *awaiting_tracks);
    for (entity, published, (automatic, script, route, scales, respawns)) in &vehicles {
        let Some(id) = id_of(&world, entity) else { continue };
        let has_just_started = published.is_added();
        if let Some(route) = route
            && (has_just_started || route.is_changed() || was_awaiting_tracks.contains(&entity))
        {
            if world.tracks_of(route.entity).next().is_some() {
                commands.report(entity, set_route(&mut world, id, &route));
            } else {
                awaiting_tracks.insert(entity);
            }
        }
        let sim = world.sim_mut();
        if let Some(automatic) = automatic.as_ref().filter(|automatic| has_just_started || automatic.is_changed()) {
            commands.report(entity, sim.set_skill(id, automatic.skill));
            commands.report(entity, sim.set_temperament(id, automatic.temperament));
        }
        if let Some(script) = script.as_ref().filter(|script| has_just_started || script.is_changed()) {
            sim.set_script(id, script.0.clone());
        }
        let driver = match (automatic, script) {
            (Some(_), _) => Driver::Auto,
            (None, Some(_)) => Driver::Script,
            (None, None) => Driver::Player,
        };
        sim.set_driver(id, driver);
        sim.set_respawn(id, respawns);
        sim.set_scales(id, scales.copied().unwrap_or_default().into());
    }
}

/// Gives a racer a `route`, with the world's ids in place of those of its entity's asset.
fn set_route(world: &mut Trackbound, id: RacerId, route: &Route) -> Result<(), Refusal> {
    let ids: Vec<Fate> = world.tracks_of(route.entity).map(Fate::Kept).collect();
    let route = route.route.follow_tracks(&ids).ok_or("its route is not over that entity's tracks")?;
    Ok(world.sim_mut().set_route(id, Some(route))?)
}
