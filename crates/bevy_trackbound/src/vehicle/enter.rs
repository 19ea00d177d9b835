//! Vehicles join the simulation, change and leave it as their entities do.

use std::sync::Arc;

use bevy::prelude::*;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::Model;
use trackbound::track::{Kind, Place};
use trackbound::vehicle::{Settings, Start};

use super::{Ghost, Motion, Told, Vehicle};
use crate::convert::body;
use crate::parts::Chassis;
use crate::pose::Poses;
use crate::refused::{Judge, Refusal};
use crate::scale::{Suspended, WrongScale};
use crate::world::Member;
use crate::{OnTrack, ToBevy, Trackbound, VehicleAsset};

pub(crate) fn remove_vehicles(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    vehicles: Query<(), With<Vehicle>>,
) {
    let gone: Vec<_> = world.racers.extract_if(|&entity, _| !vehicles.contains(entity)).collect();
    for (entity, member) in gone {
        world.sim_mut().remove_racer(member.id);
        commands.entity(entity).try_remove::<(Chassis, Told, Unplaced, Suspended)>();
    }
}

/// A vehicle whose new [`OnTrack`] has yet to be obeyed, as its track is not there.
#[derive(Component)]
pub(crate) struct Unplaced;

type Entering = (Entity, &'static Vehicle, Option<Ref<'static, OnTrack>>, &'static Motion, Has<Ghost>, Has<Unplaced>);

pub(crate) fn enter_vehicles(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    vehicles: Query<Entering, Without<WrongScale>>,
    assets: Res<Assets<VehicleAsset>>,
    poses: Poses,
) {
    for (entity, vehicle, on_track, motion, is_ghost, is_unplaced) in &vehicles {
        let Some(VehicleAsset(source)) = assets.get(&vehicle.0) else { continue };
        let Some((racer, member)) = world.racer(entity).zip(world.racers.get(&entity)) else {
            if !world.is_loading {
                let pose = poses.get(entity).unwrap_or_default();
                let free = Start::Free(body(pose.translation, pose.rotation, motion.velocity, motion.angular_velocity));
                let start = on_track.map_or(Ok(free), |on_track| start_of(&on_track, &world));
                let outcome = start.and_then(|start| world.enter(entity, source, start, is_ghost));
                if let Some(chassis) = commands.judge(entity, outcome) {
                    commands.entity(entity).try_insert((chassis, Told(*motion)));
                }
            }
            continue;
        };
        let id = member.id;
        let is_same = Arc::ptr_eq(&member.source, source) && racer.is_ghost() == is_ghost;
        if !is_same {
            world.racers.insert(entity, Member { id, source: source.clone() });
            world.sim_mut().set_ghost(id, is_ghost);
            let outcome = settings_of(source).and_then(|settings| Ok(world.sim_mut().set_settings(id, settings)?));
            commands.judge(entity, outcome);
            let settings = world.racer(entity).map(|racer| racer.vehicle().settings().clone());
            commands.entity(entity).try_insert(Chassis { settings: settings.unwrap_or_default(), is_ghost });
        }
        if let Some(on_track) = on_track.filter(|on_track| on_track.is_changed() || is_unplaced) {
            let put = |world: &mut Trackbound| {
                start_of(&on_track, world).and_then(|start| Ok(world.sim_mut().teleport(id, start)?))
            };
            match (!world.is_loading).then(|| commands.judge(entity, put(&mut world))).flatten() {
                Some(()) => commands.entity(entity).try_remove::<Unplaced>(),
                None => commands.entity(entity).try_insert(Unplaced),
            };
        }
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

impl Trackbound {
    fn enter(&mut self, entity: Entity, source: &Arc<Model>, start: Start, is_ghost: bool) -> Result<Chassis, Refusal> {
        let settings = settings_of(source)?;
        self.mirror().next = entity;
        let id = self
            .sim_mut()
            .add_racer(Entrant::new(settings.clone(), start).with_driver(Driver::Player).with_ghost(is_ghost))?;
        self.racers.insert(entity, Member { id, source: source.clone() });
        Ok(Chassis { settings, is_ghost })
    }
}

/// A vehicle that has been put somewhere between ticks is drawn there at once.
pub(crate) fn show_moves(world: Res<Trackbound>, mut poses: Poses) {
    for (&entity, slot) in world.sim().host().slots.iter().filter(|(_, slot)| slot.is_ahead) {
        poses.put(entity, slot.body.to_bevy());
    }
}
