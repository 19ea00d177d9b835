//! Vehicles join the simulation, change and leave it as their entities do.

use std::sync::Arc;

use bevy::prelude::*;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::Model;
use trackbound::track::{Kind, Place};
use trackbound::vehicle::{Settings, Start};

use crate::asset::types::VehicleAsset;
use crate::convert::{ToBevy, body};
use crate::motion::Motion;
use crate::parts::Chassis;
use crate::pose::Poses;
use crate::refused::{Refusal, ReportRefusal};
use crate::scale::{Suspended, WrongScale};
use crate::track::OnTrack;
use crate::vehicle::component::{PublishedMotion, Vehicle};
use crate::vehicle::race::Ghost;
use crate::vehicle::trailer::reserve_trailers;
use crate::world::{Member, Trackbound};

/// Takes out of the simulation each vehicle whose entity or component has gone.
pub(crate) fn remove_vehicles(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    vehicles: Query<(), With<Vehicle>>,
) {
    let gone: Vec<_> = world.racers.extract_if(|&entity, _| !vehicles.contains(entity)).collect();
    for (entity, member) in gone {
        world.sim_mut().remove_racer(member.id);
        commands.entity(entity).try_remove::<(Chassis, PublishedMotion, Unplaced, Suspended)>();
    }
}

/// A vehicle whose new [`OnTrack`] has yet to be obeyed, as its track is not there.
#[derive(Component)]
pub(crate) struct Unplaced;

type VehicleData =
    (Entity, &'static Vehicle, Option<Ref<'static, OnTrack>>, &'static Motion, Has<Ghost>, Has<Unplaced>);

/// Starts each vehicle that is ready, and gives those that have started any new settings or a new place.
pub(crate) fn add_and_update_vehicles(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    vehicles: Query<VehicleData, Without<WrongScale>>,
    assets: Res<Assets<VehicleAsset>>,
    poses: Poses,
) {
    for (entity, vehicle, on_track, motion, is_ghost, is_unplaced) in &vehicles {
        let Some(VehicleAsset(source)) = assets.get(&vehicle.0) else { continue };
        if world.racer(entity).is_some() {
            update_settings(&mut commands, &mut world, entity, source, is_ghost);
            if let Some(on_track) = on_track.filter(|on_track| on_track.is_changed() || is_unplaced) {
                put_on_track(&mut commands, &mut world, entity, &on_track);
            }
        } else if !world.is_loading {
            let start = match on_track {
                Some(on_track) => start_of(&on_track, &world),
                None => Ok(free_start(poses.get(entity).unwrap_or_default(), motion)),
            };
            let outcome = start.and_then(|start| add_racer(&mut commands, &mut world, entity, source, start, is_ghost));
            if let Some(chassis) = commands.report(entity, outcome) {
                // A vehicle that starts again must count as new, to be given its driver, its script and its route.
                commands.entity(entity).try_remove::<PublishedMotion>().try_insert((chassis, PublishedMotion(*motion)));
            }
        }
    }
}

/// Gives a running vehicle the settings of a `source`, and makes it a ghost or solid, if either has changed.
fn update_settings(
    commands: &mut Commands,
    world: &mut Trackbound,
    entity: Entity,
    source: &Arc<Model>,
    is_ghost: bool,
) {
    let Some((racer, member)) = world.racer(entity).zip(world.racers.get(&entity)) else { return };
    if Arc::ptr_eq(&member.source, source) && racer.is_ghost() == is_ghost {
        return;
    }
    let id = member.id;
    let trailers = racer.trailers().len();
    world.racers.insert(entity, Member { id, source: source.clone() });
    world.sim_mut().set_ghost(id, is_ghost);
    let outcome = settings_of(source).and_then(|settings| {
        reserve_trailers(commands, world, entity, false, trailers..settings.trailers.len());
        Ok(world.sim_mut().set_settings(id, settings)?)
    });
    commands.report(entity, outcome);
    if let Some(racer) = world.racer(entity) {
        commands.entity(entity).try_insert(Chassis::of(racer));
    }
}

/// Moves a running vehicle to where `on_track` says. If that track is not there yet, it is tried again later.
fn put_on_track(commands: &mut Commands, world: &mut Trackbound, entity: Entity, on_track: &OnTrack) {
    let Some(id) = world.racers.get(&entity).map(|member| member.id) else { return };
    let is_placed = !world.is_loading && {
        let outcome = start_of(on_track, world).and_then(|start| Ok(world.sim_mut().teleport(id, start)?));
        commands.report(entity, outcome).is_some()
    };
    if is_placed {
        commands.entity(entity).try_remove::<Unplaced>();
    } else {
        commands.entity(entity).try_insert(Unplaced);
    }
}

fn settings_of(model: &Model) -> Result<Settings, Refusal> {
    match model {
        Model::Vehicle(settings) => Ok((**settings).clone()),
        _ => Err("these settings are a train's, so it needs a `Train` in place of its `Vehicle`".into()),
    }
}

fn start_of(on_track: &OnTrack, world: &Trackbound) -> Result<Start, Refusal> {
    let place = Place::new(on_track.distance, on_track.offset, on_track.drop);
    Ok(Start::OnTrack { track: on_track.find(world, Kind::Road)?, place, speed: on_track.speed as f32 })
}

fn free_start(pose: Transform, motion: &Motion) -> Start {
    Start::Free(body(pose.translation, pose.rotation, motion.velocity, motion.angular_velocity))
}

/// Adds an `entity`'s vehicle to the simulation.
fn add_racer(
    commands: &mut Commands,
    world: &mut Trackbound,
    entity: Entity,
    source: &Arc<Model>,
    start: Start,
    is_ghost: bool,
) -> Result<Chassis, Refusal> {
    let settings = settings_of(source)?;
    let entrant = Entrant::new(settings.clone(), start).with_driver(Driver::Player).with_ghost(is_ghost);
    reserve_trailers(commands, world, entity, true, 0..settings.trailers.len());
    let id = world.sim_mut().add_racer(entrant)?;
    world.racers.insert(entity, Member { id, source: source.clone() });
    Ok(Chassis { settings, is_ghost, is_trailer: false })
}

/// A vehicle that has been put somewhere between ticks is drawn there at once.
pub(crate) fn snap_moved_vehicles(world: Res<Trackbound>, mut poses: Poses) {
    for (entity, copy) in world.bodies().filter(|(_, copy)| copy.is_dirty) {
        poses.teleport(entity, copy.body.to_bevy());
    }
}
