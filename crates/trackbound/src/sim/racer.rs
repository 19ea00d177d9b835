//! One vehicle in a simulation, with its driver and its record.

use glam::{Quat, Vec3};

use super::Filter;
use super::race::Race;
use crate::race::{Driver, Entrant, Laps, Plans, Route, Script};
use crate::track::{Network, Place};
use crate::vehicle::{self, Body, BodyId, Bumper, Controls, Start, Vehicle, World};
use crate::{Error, GForce, STANDARD_GRAVITY};

/// Something that happened to a racer in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It happened to the vehicle.
    Vehicle(vehicle::Event),
    /// It finished a lap, or an open track.
    #[non_exhaustive]
    Lap {
        /// In seconds.
        time: f64,
    },
    /// It was lost, and has been put back on the track.
    #[non_exhaustive]
    Respawn {},
}

/// The change of velocity in a tick that gravity did not cause, in world space and in g.
fn felt(before: &Body, after: &Body, gravity: Vec3, dt: f32) -> Vec3 {
    ((after.velocity - before.velocity) * dt.recip() - gravity) * STANDARD_GRAVITY.recip()
}

/// What has happened to a racer since it was spawned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// In m/s.
    pub top_speed: f32,
    /// The greatest size of the [`GForce`] over one tick.
    pub peak_g: f32,
    /// How often it was lost.
    pub respawns: u32,
    /// How often its hull reached the ground.
    pub hull_strikes: u32,
    /// How often it met a barrier.
    pub barrier_hits: u32,
}

/// One vehicle in a [`Simulation`](super::Simulation).
#[derive(Clone, Debug)]
pub struct Racer {
    name: String,
    start: Start,
    script: Script,
    /// How many ticks it has been driven for.
    ticks: u64,
    pub(super) driver: Driver,
    pub(super) id: BodyId,
    pub(super) vehicle: Vehicle,
    /// As it was between ticks.
    pub(super) body: Body,
    pub(super) controls: Controls,
    pub(super) bumper: Option<Bumper>,
    /// What the host has, and what this tick wants.
    pub(super) filter: Filter,
    pub(super) wanted: Filter,
    pub(super) race: Option<Race>,
    /// The last tick's [`felt`] force, and the rotation that it began with.
    felt: (Vec3, Quat),
    record: Record,
}

impl Racer {
    pub(super) fn new(
        entrant: Entrant,
        id: BodyId,
        vehicle: Vehicle,
        body: Body,
        race: Option<Race>,
        world: &World,
    ) -> Self {
        Self {
            name: entrant.name,
            start: entrant.start,
            script: entrant.script,
            ticks: 0,
            driver: entrant.driver,
            id,
            vehicle,
            body,
            controls: Controls::default(),
            bumper: (!entrant.ghost).then(|| entrant.settings.bumper()),
            filter: Filter::default(),
            wanted: Filter::default(),
            race,
            felt: (felt(&body, &body, world.gravity, 1.0), body.rotation),
            record: Record { top_speed: body.velocity.length(), ..Record::default() },
        }
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who works its controls.
    pub fn driver(&self) -> Driver {
        self.driver
    }

    /// Its settings and state.
    pub fn vehicle(&self) -> &Vehicle {
        &self.vehicle
    }

    /// Where it is and how it moves.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The host's name for its body.
    pub fn body_id(&self) -> BodyId {
        self.id
    }

    /// The controls of the last tick.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// The route that it races on, and its progress there. `None` in a world with no tracks.
    pub fn laps(&self) -> Option<(&Route, &Laps)> {
        self.race.as_ref().map(|race| (&race.route, &race.laps))
    }

    /// The reading at its centre of mass over the last tick. Before the first, it is that of standing still.
    pub fn g_force(&self) -> GForce {
        let felt = self.felt.1.lerp(self.body.rotation, 0.5).conjugate() * self.felt.0;
        GForce { vertical: felt.y, lateral: felt.x, longitudinal: -felt.z }
    }

    /// What that reading is of, in world space and in m/s².
    pub(super) fn acceleration(&self) -> Vec3 {
        self.felt.0 * STANDARD_GRAVITY
    }

    /// What [`Driver::Script`] plays.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// What has happened to it so far.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Where it is on the road under it, or else in the terms of the nearest track.
    pub fn place(&self, tracks: &Network) -> Option<Place> {
        let nearest = || tracks.nearest(self.body.position.as_dvec3(), f64::INFINITY).map(|(_, nearest)| nearest.place);
        self.vehicle.place().map(|(_, place)| place).or_else(nearest)
    }

    /// Lets the driver work the controls.
    pub(super) fn drive(&mut self, tracks: &Network, dt: f64) {
        self.controls = match (self.driver, &self.race) {
            (Driver::Auto, Some(race)) => {
                self.script.over(race.drive(&self.vehicle, &self.body, tracks).unwrap_or_default(), self.ticks, dt)
            }
            (Driver::Player, _) => self.controls,
            (Driver::Brake, _) => Controls::default().with_brake(1.0),
            (Driver::Script | Driver::Auto, _) => self.script.controls(self.ticks, dt),
            _ => Controls::default(),
        };
        self.ticks += 1;
    }

    /// Gives an automatic driver the plan for the vehicle as it now is.
    pub(super) fn replan(&mut self, world: &World, plans: &mut Plans) {
        if let Some(race) = self.race.as_mut().filter(|_| self.driver == Driver::Auto) {
            race.plan(world, &self.vehicle, plans);
        }
    }

    /// Starts the vehicle again, and lets its lap go on from there.
    pub(super) fn put(&mut self, start: &Start, world: &World) -> Result<(), Error> {
        self.body = self.vehicle.start(start, world)?;
        if let Some(race) = &mut self.race {
            race.moved(&self.vehicle, &self.body, world.tracks);
        }
        Ok(())
    }

    /// Takes the settled `body` at the end of a tick, and keeps the score.
    pub(super) fn score(&mut self, body: Body, world: &World, dt: f64, mut tell: impl FnMut(Event)) {
        let before = std::mem::replace(&mut self.body, body);
        self.felt = (felt(&before, &body, world.gravity, dt as f32), before.rotation);
        self.record.top_speed = self.record.top_speed.max(body.velocity.length());
        self.record.peak_g = self.record.peak_g.max(self.felt.0.length());
        for &event in self.vehicle.events() {
            match event {
                vehicle::Event::HullStrike { .. } => self.record.hull_strikes += 1,
                vehicle::Event::BarrierHit { .. } => self.record.barrier_hits += 1,
                _ => {}
            }
            tell(Event::Vehicle(event));
        }
        let Some(race) = &mut self.race else { return };
        let distance = race.find(&self.vehicle, &body, world.tracks);
        let moved = body.position.distance(before.position).into();
        if let Some(time) = race.laps.advance(&race.route, distance, moved, dt) {
            tell(Event::Lap { time });
        }
    }

    /// Puts an automatic driver back at its start once it has finished an open track, or where it was last safe once
    /// it is lost.
    pub(super) fn recover(&mut self, world: &World, dt: f64, mut tell: impl FnMut(Event)) {
        let Some(race) = self.race.as_mut().filter(|_| self.driver == Driver::Auto) else { return };
        let finished = race.laps.is_finished();
        let start = if finished {
            Some(self.start)
        } else {
            race.respawn.advance(&self.vehicle, &self.body, (&race.route, &race.laps), world, dt)
        };
        if start.is_none_or(|start| self.put(&start, world).is_err()) {
            return;
        }
        if let Some(race) = self.race.as_mut().filter(|_| finished) {
            race.laps.restart(&race.route, race.laps.distance());
        } else {
            self.record.respawns += 1;
            tell(Event::Respawn {});
        }
    }
}
