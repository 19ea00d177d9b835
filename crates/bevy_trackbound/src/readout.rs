//! What a tick tells the entities.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::coaster::Train;
use trackbound::sim::Racer;
use trackbound::track::{Network, Place, Track, TrackId};
use trackbound::vehicle::{State, Stroke};

use crate::pose::{Poses, seen_from};
use crate::{Controls, Laps, Motion, Part, PartReadout, ToBevy};

/// What a vehicle or a train did in the last tick. [`Trackbound`](crate::Trackbound) knows the rest.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
#[non_exhaustive]
pub struct Readout {
    /// In m/s.
    pub speed: f32,
    /// What a rider feels, in g: to the right, up and forwards. At rest on the flat it is (0, 1, 0).
    pub g_force: Vec3,
    /// From 1, or −1 in reverse, if it has a gearbox.
    pub gear: Option<i32>,
    /// The engine's turns in a minute, likewise.
    pub rpm: Option<f32>,
    /// What it was driven with, by whoever drove.
    pub controls: Controls,
    /// What holds a vehicle up.
    #[reflect(ignore)]
    pub state: Option<State>,
    /// The track that it is on or over, and where.
    #[reflect(ignore)]
    pub place: Option<(TrackId, Place)>,
    #[reflect(ignore)]
    tracks: Unprinted,
    /// How many seconds before this it is drawn, if it is of a simulation that runs elsewhere.
    #[reflect(ignore)]
    pub(crate) lag: Option<f64>,
}

#[derive(Clone, Default)]
struct Unprinted(Option<Arc<Network>>);

impl std::fmt::Debug for Unprinted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl Readout {
    /// The track of its [place](Self::place).
    pub fn track(&self) -> Option<&Track> {
        self.tracks.0.as_ref()?.get(self.place?.0)
    }

    /// Whether it has been filled in.
    pub(crate) fn is_live(&self) -> bool {
        self.tracks.0.is_some()
    }
}

/// What a vehicle's last tick is drawn as, while gizmos are wanted.
#[derive(Component, Default)]
pub(crate) struct Sketch(pub Vec<Stroke>);

type Dials =
    (&'static mut Readout, Option<&'static mut Motion>, Option<&'static mut Laps>, Option<&'static mut Sketch>);

/// Serves both our own simulation and one that runs elsewhere.
#[derive(SystemParam)]
pub(crate) struct Readouts<'w, 's> {
    dials: Query<'w, 's, Dials>,
    families: Query<'w, 's, &'static Children>,
    parts: Query<'w, 's, (Entity, &'static Part, &'static mut PartReadout)>,
    pub poses: Poses<'w, 's>,
}

impl Readouts<'_, '_> {
    /// Shows all of a vehicle but its own pose.
    pub fn show_racer(&mut self, entity: Entity, racer: &Racer, tracks: &Arc<Network>, lag: Option<f64>) {
        let Ok((mut readout, motion, laps, sketch)) = self.dials.get_mut(entity) else { return };
        let vehicle = racer.vehicle();
        let body = racer.body();
        let felt = racer.g_force();
        *readout = Readout {
            speed: body.velocity.length(),
            g_force: vec3(felt.lateral, felt.vertical, felt.longitudinal),
            gear: vehicle.gear(),
            rpm: vehicle.rpm(),
            controls: racer.controls().into(),
            state: Some(vehicle.state()),
            place: vehicle.place(),
            lag,
            tracks: Unprinted(Some(tracks.clone())),
        };
        if let Some(mut motion) = motion {
            *motion = Motion::of(body);
        }
        if let Some(mut laps) = laps {
            laps.set_if_neq(Laps::of(racer).unwrap_or_default());
        }
        if let Some(mut sketch) = sketch {
            sketch.0.clear();
            vehicle.sketch(body, |stroke| sketch.0.push(stroke));
        }

        let mut parts = self.parts.iter_many_mut(self.families.get(entity).into_iter().flatten());
        while let Some((child, part, mut readout)) = parts.fetch_next() {
            match *part {
                Part::Wheel(index) => {
                    let Some(wheel) = vehicle.wheels().nth(index) else { continue };
                    *readout = PartReadout { force: wheel.load, skid: wheel.skid, surface: wheel.surface };
                    if let Ok(mut transform) = self.poses.locals.get_mut(child) {
                        transform.translation = wheel.position.to_bevy();
                        transform.rotation = wheel.rotation.to_bevy();
                    }
                }
                Part::Thruster(index) => {
                    let Some(thruster) = vehicle.thrusters().nth(index) else { continue };
                    *readout =
                        PartReadout { force: thruster.force, skid: 0.0, surface: thruster.ground.map(|it| it.1) };
                }
                _ => {}
            }
        }
    }

    /// Shows all of a train, as it was so many `seconds` ago.
    pub fn show_train(&mut self, entity: Entity, train: &Train, tracks: &Arc<Network>, seconds: f64) {
        let (Ok((mut readout, motion, ..)), Some(middle)) = (self.dials.get_mut(entity), train.middle(tracks)) else {
            return;
        };
        let (track, distance) = train.place();
        let felt = middle.g_force;
        *readout = Readout {
            speed: train.speed().abs() as f32,
            g_force: vec3(felt.lateral as f32, felt.vertical as f32, felt.longitudinal as f32),
            place: Some((track, Place::new(distance, 0.0, 0.0))),
            tracks: Unprinted(Some(tracks.clone())),
            ..default()
        };
        let velocity = middle.pose.forward.to_bevy() * train.speed() as f32;
        if let Some(mut motion) = motion {
            *motion = Motion::linear(velocity);
        }

        let cars: Vec<Transform> = train.poses(tracks, seconds).map(ToBevy::to_bevy).collect();
        let pose = match cars.get(cars.len().saturating_sub(1) / 2).zip(cars.get(cars.len() / 2)) {
            Some((ahead, behind)) if seconds != 0.0 => {
                Transform::from_translation(ahead.translation.midpoint(behind.translation))
                    .with_rotation(ahead.rotation.slerp(behind.rotation, 0.5))
            }
            _ => middle.pose.to_bevy(),
        };
        self.poses.set(entity, pose);
        for (child, part, _) in self.parts.iter_many(self.families.get(entity).into_iter().flatten()) {
            if let (Part::Car(index), Ok(mut transform)) = (part, self.poses.locals.get_mut(child))
                && let Some(&car) = cars.get(*index)
            {
                *transform = seen_from(pose, car).with_scale(transform.scale);
            }
        }
    }
}
