//! What a tick tells the entities.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::coaster::Train;
use trackbound::sim::{Racer, Towed};
use trackbound::track::{Network, Place, Track, TrackId};
use trackbound::vehicle::{State, Stroke, Vehicle};

use crate::controls::Controls;
use crate::convert::ToBevy;
use crate::laps::Laps;
use crate::motion::Motion;
use crate::parts::{Part, PartReadout};
use crate::pose::{Poses, seen_from};

/// What a vehicle or a train did in the last tick. [`Trackbound`](crate::Trackbound) knows the rest.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
#[non_exhaustive]
pub struct Readout {
    /// The speed, in m/s.
    pub speed: f32,
    /// What a rider feels, in g: to the right, up and forwards. At rest on the flat it is (0, 1, 0).
    pub g_force: Vec3,
    /// The gear, from 1. It is 0 in neutral, and −1 in reverse. It is `None` for a vehicle with no gearbox.
    pub gear: Option<i32>,
    /// The engine's revolutions per minute. It is `None` for a vehicle with no gearbox.
    pub rpm: Option<f32>,
    /// The tier that a drift has reached, from 1, or 0 for none.
    pub drift_tier: u32,
    /// Whether a vehicle is in a drift.
    pub is_drifting: bool,
    /// How much longer a timed boost lasts, in seconds.
    pub boost_left: f32,
    /// How far a bike leans to the right of its ground's normal, in radians. It is 0 once the bike has fallen.
    pub lean: f32,
    /// Whether a bike has crashed, and has not yet got up.
    pub has_fallen: bool,
    /// Whether a vehicle is in a wheelie, in a fall, or overturned.
    pub is_tipped: bool,
    /// The controls of the last tick, whoever worked them.
    pub controls: Controls,
    /// What holds a vehicle up.
    #[reflect(ignore)]
    pub state: Option<State>,
    /// The track that the vehicle or the train is on or over, and its place there.
    #[reflect(ignore)]
    pub place: Option<(TrackId, Place)>,
    #[reflect(ignore)]
    tracks: SharedTracks,
    /// How many seconds behind this readout its entity is drawn, if that is of a simulation that runs elsewhere.
    #[reflect(ignore)]
    pub(crate) lag: Option<f64>,
}

/// The tracks that a readout's place is on. They are too large to print with it.
#[derive(Clone, Default)]
struct SharedTracks(Option<Arc<Network>>);

impl std::fmt::Debug for SharedTracks {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl Readout {
    /// The track of its [place](Self::place).
    pub fn track(&self) -> Option<&Track> {
        self.tracks.0.as_ref()?.get(self.place?.0)
    }

    /// Whether a tick has filled the readout in.
    pub(crate) fn is_live(&self) -> bool {
        self.tracks.0.is_some()
    }
}

/// The probes and the forces of a vehicle's last tick, while gizmos are wanted.
#[derive(Component, Default)]
pub(crate) struct DebugLines(pub Vec<Stroke>);

type ReadoutData =
    (&'static mut Readout, Option<&'static mut Motion>, Option<&'static mut Laps>, Option<&'static mut DebugLines>);

/// Copies what a tick did into entities' components, for our own simulation or for one that runs elsewhere.
#[derive(SystemParam)]
pub(crate) struct Readouts<'w, 's> {
    readouts: Query<'w, 's, ReadoutData>,
    trailers: Query<'w, 's, &'static mut Motion, Without<Readout>>,
    children: Query<'w, 's, &'static Children>,
    parts: Query<'w, 's, (Entity, &'static Part, &'static mut PartReadout)>,
    pub poses: Poses<'w, 's>,
}

impl Readouts<'_, '_> {
    /// Shows all of a vehicle but its own pose.
    pub fn show_racer(&mut self, entity: Entity, racer: &Racer, tracks: &Arc<Network>, lag: Option<f64>) {
        let Ok((mut readout, motion, laps, debug_lines)) = self.readouts.get_mut(entity) else { return };
        let vehicle = racer.vehicle();
        let body = racer.body();
        let felt = racer.g_force();
        *readout = Readout {
            speed: body.velocity.length(),
            g_force: vec3(felt.lateral, felt.vertical, felt.longitudinal),
            gear: vehicle.gear(),
            rpm: vehicle.rpm(),
            drift_tier: vehicle.drift_tier(),
            is_drifting: vehicle.is_drifting(),
            boost_left: vehicle.boost_left(),
            lean: vehicle.lean(),
            has_fallen: vehicle.has_fallen(),
            is_tipped: vehicle.is_tipped(),
            controls: racer.controls().into(),
            state: Some(vehicle.state()),
            place: vehicle.place(),
            lag,
            tracks: SharedTracks(Some(tracks.clone())),
        };
        if let Some(mut motion) = motion {
            *motion = Motion::of(body);
        }
        if let Some(mut laps) = laps {
            laps.set_if_neq(Laps::of(racer).unwrap_or_default());
        }
        if let Some(mut debug_lines) = debug_lines {
            debug_lines.0.clear();
            vehicle.sketch(body, |stroke| debug_lines.0.push(stroke));
        }
        self.show_parts(entity, vehicle);
    }

    /// Shows all of a trailer but its own pose.
    pub fn show_trailer(&mut self, entity: Entity, trailer: &Towed) {
        if let Ok(mut motion) = self.trailers.get_mut(entity) {
            *motion = Motion::of(trailer.body());
        }
        self.show_parts(entity, trailer.vehicle());
    }

    /// Gives a `vehicle`'s wheels their poses, and its wheels and thrusters their readouts.
    fn show_parts(&mut self, entity: Entity, vehicle: &Vehicle) {
        let mut parts = self.parts.iter_many_mut(self.children.get(entity).into_iter().flatten());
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
                    let surface = thruster.ground.map(|(_, surface)| surface);
                    *readout = PartReadout { force: thruster.force, skid: 0.0, surface };
                }
                _ => {}
            }
        }
    }

    /// Shows all of a train, as it was so many `seconds` ago.
    pub fn show_train(&mut self, entity: Entity, train: &Train, tracks: &Arc<Network>, seconds: f64) {
        let (Ok((mut readout, motion, ..)), Some(middle)) = (self.readouts.get_mut(entity), train.middle(tracks))
        else {
            return;
        };
        let (track, distance) = train.place();
        let felt = middle.g_force;
        *readout = Readout {
            speed: train.speed().abs() as f32,
            g_force: vec3(felt.lateral as f32, felt.vertical as f32, felt.longitudinal as f32),
            place: Some((track, Place::new(distance, 0.0, 0.0))),
            tracks: SharedTracks(Some(tracks.clone())),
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
        for (child, part, _) in self.parts.iter_many(self.children.get(entity).into_iter().flatten()) {
            if let (Part::Car(index), Ok(mut transform)) = (part, self.poses.locals.get_mut(child))
                && let Some(&car) = cars.get(*index)
            {
                *transform = seen_from(pose, car).with_scale(transform.scale);
            }
        }
    }
}
