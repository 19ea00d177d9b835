//! Who drives a vehicle, and how its race goes.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use trackbound::race::{self, Driver};
use trackbound::sim::Racer;
use trackbound::track::Fate;

use super::{Scales, Told};
use crate::Trackbound;
use crate::refused::Judge;

/// The computer drives, and the vehicle's [`Controls`](super::Controls) are ignored.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Respawn)]
#[non_exhaustive]
pub struct AutoDriver {
    /// From 0 to 1, to take the racing line and to overtake. With `None` it keeps to the lane that it started in.
    pub skill: Option<f32>,
}

impl AutoDriver {
    /// One that races, with a `skill` from 0 to 1.
    pub const fn racing(skill: f32) -> Self {
        Self { skill: Some(skill) }
    }
}

/// The vehicle is put back on the road when it is lost. For a reset button, see [`Trackbound::respawn`].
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
    /// Over the tracks of that entity's asset.
    pub route: race::Route,
}

impl Route {
    /// A `route` over the tracks of an `entity`.
    pub const fn new(entity: Entity, route: race::Route) -> Self {
        Self { entity, route }
    }
}

/// Insert it on a vehicle to be told of its laps. Times are in seconds.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Laps {
    /// How many are done.
    pub count: u32,
    /// The sector that it is in, from 0.
    pub sector: usize,
    /// This lap's time so far.
    pub running: f64,
    /// That of the last lap.
    pub last: Option<f64>,
    /// That of the quickest.
    pub best: Option<f64>,
    /// That of the whole race, once it has finished.
    pub finish: Option<f64>,
    /// How far it has got from the line, in metres.
    pub progress: f64,
    /// Whether it is going backwards.
    pub is_wrong_way: bool,
}

impl Laps {
    pub(crate) fn of(racer: &Racer) -> Option<Self> {
        let timing = racer.timing()?;
        let laps = racer.laps().map(|(_, laps)| laps);
        Some(Self {
            count: timing.laps(),
            sector: timing.sector(),
            running: timing.running(),
            last: timing.last(),
            best: timing.best(),
            finish: racer.finish_time(),
            progress: laps.map_or(0.0, race::Laps::progress),
            is_wrong_way: laps.is_some_and(race::Laps::is_wrong_way),
        })
    }
}

type Maybe<C> = Option<Ref<'static, C>>;
type Brief = (Maybe<AutoDriver>, Maybe<Script>, Maybe<Route>, Option<&'static Scales>, Has<Respawn>);

/// Tells the simulation what these components say.
pub(crate) fn brief_drivers(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    vehicles: Query<(Entity, Ref<Told>, Brief)>,
    (mut unrouted, mut unscripted): (RemovedComponents<Route>, RemovedComponents<Script>),
    mut waiting: Local<EntityHashSet>,
) {
    // Those whose route is over tracks that are still loading.
    let waited = std::mem::take(&mut *waiting);
    let id_of = |world: &Trackbound, entity| world.racers.get(&entity).map(|member| member.id);
    for id in unrouted.read().filter_map(|entity| id_of(&world, entity)).collect::<Vec<_>>() {
        _ = world.sim_mut().set_route(id, None);
    }
    for id in unscripted.read().filter_map(|entity| id_of(&world, entity)).collect::<Vec<_>>() {
        world.sim_mut().set_script(id, default());
    }
    for (entity, told, (automatic, script, route, scales, respawns)) in &vehicles {
        let Some(id) = id_of(&world, entity) else { continue };
        let is_new = told.is_added();
        let route = route.filter(|route| is_new || route.is_changed() || waited.contains(&entity));
        if route.as_ref().is_some_and(|route| world.tracks_of(route.entity).next().is_none()) {
            waiting.insert(entity);
        } else if let Some(route) = route {
            let ids: Vec<Fate> = world.tracks_of(route.entity).map(Fate::Kept).collect();
            let route = route.route.follow_tracks(&ids).ok_or("its route is not over that entity's tracks".to_owned());
            let outcome =
                route.and_then(|route| world.sim_mut().set_route(id, Some(route)).map_err(|it| it.to_string()));
            commands.judge(entity, outcome);
        }
        let sim = world.sim_mut();
        if let Some(automatic) = automatic.as_ref().filter(|automatic| is_new || automatic.is_changed()) {
            commands.judge(entity, sim.set_skill(id, automatic.skill));
        }
        if let Some(script) = script.as_ref().filter(|script| is_new || script.is_changed()) {
            sim.set_script(id, script.0.clone());
        }
        sim.set_driver(
            id,
            automatic.map(|_| Driver::Auto).or(script.map(|_| Driver::Script)).unwrap_or(Driver::Player),
        );
        sim.set_respawn(id, respawns);
        sim.set_scales(id, scales.copied().unwrap_or_default().into());
    }
}
