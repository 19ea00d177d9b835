//! One vehicle in a simulation, with its driver and its tally.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::race::Race;
use super::{Event, Filter, RacerId};
use crate::math::cache::prefetch;
use crate::race::{Checkpoints, Driver, Entrant, Laps, Plans, Rival, Route, Rules, Script, SpeedPlan, Timing};
use crate::track::{Kind, Network, Place, Track, TrackId};
use crate::vehicle::{self, Body, BodyId, Bumper, Controls, Start, Vehicle, World};
use crate::{Error, GForce, STANDARD_GRAVITY};

/// The change of velocity in a tick that gravity did not cause, in world space and in g.
fn felt(before: &Body, after: &Body, gravity: Vec3, dt: f32) -> Vec3 {
    ((after.velocity - before.velocity) * dt.recip() - gravity) * STANDARD_GRAVITY.recip()
}

/// What has happened to a racer since it was spawned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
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

impl Tally {
    pub(crate) fn count(&mut self, event: &vehicle::Event) {
        match event {
            vehicle::Event::HullStrike { .. } => self.hull_strikes += 1,
            vehicle::Event::BarrierHit { .. } => self.barrier_hits += 1,
            _ => {}
        }
    }
}

/// One vehicle in a [`Simulation`](super::Simulation).
#[derive(Clone, Debug)]
// In this order, so that what every tick needs can be fetched in one piece: that is all before `vehicle`.
#[repr(C)]
pub struct Racer {
    /// As it was between ticks.
    pub(super) body: Body,
    /// Its position and rotation a tick earlier.
    pub(super) before: (Vec3, Quat),
    /// The last tick's [`felt`] force.
    pub(super) felt: Vec3,
    pub(super) tally: Tally,
    pub(super) controls: Controls,
    pub(super) bumper: Option<Bumper>,
    /// What the host has, and what this tick wants.
    pub(super) filter: Filter,
    pub(super) wanted: Filter,
    pub(super) id: RacerId,
    pub(super) body_id: BodyId,
    /// How many ticks it has been driven for.
    pub(super) ticks: u64,
    pub(super) driver: Driver,
    pub(super) respawns: Option<bool>,
    pub(super) script: Arc<Script>,
    pub(super) race: Option<Race>,
    pub(super) checkpoints: Option<Checkpoints>,
    pub(super) vehicle: Vehicle,
    name: String,
    pub(super) start: Start,
    pub(super) skill: Option<f32>,
    pub(super) finish_time: Option<f64>,
}

/// Starts fetching the racers that come after the one at `index`. A thousand do not fit in the nearer caches.
#[inline(always)]
pub(super) fn prefetch_after(racers: &[Racer], index: usize) {
    if let Some(later) = racers.get(index + 2) {
        prefetch(later, std::mem::offset_of!(Racer, vehicle));
        later.vehicle.prefetch();
    }
    if let Some(next) = racers.get(index + 1) {
        next.vehicle.prefetch_parts();
    }
}

impl Racer {
    pub(super) fn new(
        entrant: Entrant,
        (id, body_id): (RacerId, BodyId),
        vehicle: Vehicle,
        body: Body,
        world: &World,
    ) -> Self {
        Self {
            name: entrant.name,
            start: entrant.start,
            script: entrant.script.into(),
            respawns: entrant.respawn,
            before: (body.position, body.rotation),
            checkpoints: None,
            finish_time: None,
            ticks: 0,
            driver: entrant.driver,
            id,
            body_id,
            skill: entrant.skill,
            vehicle,
            body,
            controls: Controls::default(),
            bumper: (!entrant.ghost).then(|| entrant.settings.bumper()),
            filter: Filter::default(),
            wanted: Filter::default(),
            race: None,
            felt: felt(&body, &body, world.gravity, 1.0),
            tally: Tally { top_speed: body.velocity.length(), ..Tally::default() },
        }
    }

    /// Uses another's copy of whatever they have alike. A grid of like cars then fits in the processor's cache.
    pub(super) fn share_with(&mut self, other: &Self) {
        self.vehicle.share_settings(&other.vehicle);
        if self.script == other.script {
            self.script = other.script.clone();
        }
        if let Some((own, other)) = self.race.as_mut().zip(other.race.as_ref()).filter(|(a, b)| a.route == b.route) {
            own.route = other.route.clone();
        }
    }

    /// What its simulation knows it by.
    pub fn id(&self) -> RacerId {
        self.id
    }

    /// Whether it passes through other vehicles.
    pub fn is_ghost(&self) -> bool {
        self.bumper.is_none()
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

    /// Its position and rotation for drawing, a share of the way from the tick before last to the last. That is a
    /// [`Clock`](super::Clock)'s `blend`. It does not slide from where it was taken to where it was put.
    pub fn pose(&self, blend: f32) -> (Vec3, Quat) {
        let blend = if blend >= 0.0 { blend.min(1.0) } else { 0.0 };
        (self.before.0.lerp(self.body.position, blend), self.before.1.lerp(self.body.rotation, blend))
    }

    /// The same for the origin that its settings are measured from, which is where its model goes.
    pub fn hull_pose(&self, blend: f32) -> (Vec3, Quat) {
        let (position, rotation) = self.pose(blend);
        (position - rotation * self.vehicle.settings().centre_of_mass, rotation)
    }

    /// The same for each wheel's hub, in world space, with its steering and its spin about X.
    pub fn wheel_poses(&self, blend: f32) -> impl ExactSizeIterator<Item = (Vec3, Quat)> {
        let (position, rotation) = self.pose(blend);
        self.vehicle.wheels().map(move |wheel| (position + rotation * wheel.position, rotation * wheel.rotation))
    }

    /// The host's name for its body.
    pub fn body_id(&self) -> BodyId {
        self.body_id
    }

    /// The controls of the last tick.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// The route that it races on, and its progress there. `None` in a world with no tracks.
    pub fn laps(&self) -> Option<(&Route, &Laps)> {
        self.race.as_ref().map(|race| (&race.route, &race.laps))
    }

    /// Its laps and sectors: by the race's gates if it has any, and otherwise by its route.
    pub fn timing(&self) -> Option<&Timing> {
        self.checkpoints.as_ref().map(Checkpoints::timing).or(self.race.as_ref().map(|race| race.laps.timing()))
    }

    /// The seconds in which it did the race's laps, or an open route.
    pub fn finish_time(&self) -> Option<f64> {
        self.finish_time
    }

    /// The plan that the automatic driver has for the leg that it is on.
    pub fn plan(&self) -> Option<&SpeedPlan> {
        Some(self.race.as_ref()?.autopilot()?.plan())
    }

    /// The reading at its centre of mass over the last tick. Before the first, it is that of standing still.
    pub fn g_force(&self) -> GForce {
        let felt = self.before.1.lerp(self.body.rotation, 0.5).conjugate() * self.felt;
        GForce { vertical: felt.y, lateral: felt.x, longitudinal: -felt.z }
    }

    /// What that reading is of, in world space and in m/s².
    pub(super) fn acceleration(&self) -> Vec3 {
        self.felt * STANDARD_GRAVITY
    }

    /// What [`Driver::Script`] plays.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// What has happened to it so far.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Where it is on the road under it, or else in the terms of the nearest track.
    pub fn place(&self, tracks: &Network) -> Option<Place> {
        let nearest = || tracks.nearest(self.body.position.as_dvec3(), f64::INFINITY).map(|(_, nearest)| nearest.place);
        self.vehicle.place().map(|(_, place)| place).or_else(nearest)
    }

    /// Whether the automatic driver has it, and has a road to drive it on. On a rail it can only slide.
    pub(crate) fn is_steered(&self, tracks: &Network) -> bool {
        self.driver == Driver::Auto && self.race.as_ref().is_some_and(|race| race.is_on_road(tracks))
    }

    /// Lets the driver work the controls.
    pub(super) fn drive(&mut self, tracks: &Network, rivals: &[Rival], dt: f64) {
        self.controls = match (self.driver, &mut self.race) {
            (Driver::Auto, Some(race)) => self.script.over(
                race.drive(&self.vehicle, &self.body, tracks, rivals, dt as f32).unwrap_or_default(),
                self.ticks,
                dt,
            ),
            (Driver::Player, _) => self.controls,
            (Driver::Brake, _) => Controls::default().with_brake(1.0),
            (Driver::Script | Driver::Auto, _) => self.script.controls(self.ticks, dt),
            _ => Controls::default(),
        };
        self.ticks += 1;
    }

    /// Begins its laps afresh: on a `route`, or else on the road that it is `on`, or else on the nearest.
    pub(super) fn enter(
        &mut self,
        on: Option<(TrackId, Place)>,
        route: Option<Route>,
        world: &World,
        (rules, plans): (&Rules, &mut Plans),
    ) {
        let tracks = world.tracks;
        let position = self.body.position.as_dvec3();
        let is_road = |_, track: &Track| track.kind() == Kind::Road;
        let nearest = || tracks.nearest_where(position, f64::INFINITY, is_road).map(|(id, at)| (id, at.place));
        self.race = on.or_else(nearest).map(|(track, place)| {
            let route = route.unwrap_or_else(|| Route::along(track, &tracks.tracks()[track.0]));
            let on_branch = || Some(route.locate_on_branch(tracks, (track, place.distance), 0.0)?.0);
            let distance = route.locate(tracks, (track, place.distance), 0.0).or_else(on_branch).unwrap_or(0.0);
            Race::new(route, distance, place.offset, rules)
        });
        self.checkpoints = (!rules.gates.is_empty()).then(|| Checkpoints::new(&rules.gates));
        self.finish_time = None;
        self.replan(world, plans);
    }

    /// Gives an automatic driver the plan for the vehicle as it now is.
    pub(super) fn replan(&mut self, world: &World, plans: &mut Plans) {
        if let Some(race) = self.race.as_mut().filter(|_| self.driver == Driver::Auto) {
            race.plan(world, &self.vehicle, self.skill, plans);
        }
    }

    /// Starts the vehicle again, and lets its lap go on from there.
    pub(super) fn put(&mut self, start: &Start, world: &World) -> Result<(), Error> {
        self.body = self.vehicle.start(start, world)?;
        self.before = (self.body.position, self.body.rotation);
        if let Some(race) = &mut self.race {
            race.moved(&self.vehicle, &self.body, world.tracks);
        }
        Ok(())
    }

    /// Takes the settled `body` at the end of a tick, and keeps the score.
    pub(super) fn score(&mut self, body: Body, world: &World, dt: f64, mut tell: impl FnMut(Event)) {
        let before = std::mem::replace(&mut self.body, body);
        self.before = (before.position, before.rotation);
        self.felt = felt(&before, &body, world.gravity, dt as f32);
        self.tally.top_speed = self.tally.top_speed.max(body.velocity.length());
        self.tally.peak_g = self.tally.peak_g.max(self.felt.length());
        for &event in self.vehicle.events() {
            self.tally.count(&event);
            tell(Event::Vehicle(event));
        }
    }

    /// Runs its clock for the tick that has just been [scored](Self::score).
    pub(super) fn keep_time(&mut self, tracks: &Network, rules: &Rules, dt: f64, mut tell: impl FnMut(Event)) {
        let sector = self.timing().map_or(0, Timing::sector);
        let mut lap = None;
        if let Some(race) = &mut self.race {
            let found = race.find(&self.vehicle, &self.body, tracks);
            let was = (race.laps.is_wrong_way(), race.laps.has_cut());
            let doubt = found.map_or(0.0, |found| found.1.max(std::mem::replace(&mut race.doubt, found.1)));
            let moved = f64::from(self.body.position.distance(self.before.0)) + doubt;
            lap = race.laps.advance(&race.route, found.map(|found| found.0), moved, dt);
            if race.laps.is_wrong_way() != was.0 {
                tell(Event::WrongWay(!was.0));
            }
            if race.laps.has_cut() && !was.1 {
                tell(Event::ShortCut {});
            }
        }
        if let Some(checkpoints) = &mut self.checkpoints {
            lap = checkpoints.advance(&rules.gates, [self.before.0, self.body.position].map(|at| at.as_dvec3()), dt);
        }
        let Some(timing) = self.timing().filter(|timing| lap.is_some() || timing.sector() != sector) else { return };
        let times = timing.sectors();
        let total = timing.total();
        let done = (sector..if lap.is_some() { times.len() } else { timing.sector() }).filter(|_| times.len() > 1);
        for index in done {
            tell(Event::Sector { index, time: times[index].unwrap_or(0.0) });
        }
        let Some(time) = lap else { return };
        tell(Event::Lap { time });
        let is_at_end = self.checkpoints.is_none() && self.race.as_ref().is_some_and(|race| race.laps.is_finished());
        if self.finish_time.is_none() && rules.laps.map_or(is_at_end, |laps| timing.laps() >= laps) {
            self.finish_time = Some(total);
            tell(Event::Finish { time: total });
        }
    }

    /// Where to put it, if it is lost, or is an automatic driver that has finished an open track.
    pub(super) fn needs_putting(&mut self, world: &World, dt: f64) -> Option<Start> {
        let is_driven = self.driver == Driver::Auto;
        match self.race.as_mut()? {
            race if race.laps.is_finished() => is_driven.then_some(self.start),
            race if self.respawns.unwrap_or(is_driven) => {
                let is_lost = race.respawn.is_lost(&self.vehicle, &self.body, &race.laps, world, self.driver, dt);
                let is_due = is_lost && (self.respawns.is_some() || race.is_on_road(world.tracks));
                is_due.then(|| race.respawn.start(&race.route, &race.laps, world))?
            }
            race => {
                race.respawn.watch(&self.vehicle, &self.body, &race.laps, world);
                None
            }
        }
    }

    /// Puts it back, for another run or after it was lost. It says whether it was lost. A tick lasts `dt` seconds.
    pub(super) fn put_back(&mut self, start: &Start, world: &World, dt: f64) -> Result<bool, Error> {
        self.put(start, world)?;
        let Some(race) = self.race.as_mut().filter(|race| race.laps.is_finished()) else {
            self.tally.respawns += 1;
            return Ok(true);
        };
        race.laps.restart(&race.route, race.laps.distance());
        // A script that is over plays again, so that each run is like the first.
        if self.ticks as f64 * dt > self.script.duration() {
            self.ticks = 0;
        }
        Ok(false)
    }
}
