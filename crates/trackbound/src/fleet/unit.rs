//! One vehicle of a fleet: its laps, and its own step for whatever the lanes do not cover.
//!
//! That is the very step that a host runs, with nothing to collide with. So a barrier, a jump, a landing or a wreck is
//! the same here as in a game.

use glam::{Quat, Vec3};

use super::state::{ALONE, READY, RIDING, State};
use super::travel::has_one_grip;
use super::{Course, Member};
use crate::Error;
use crate::math::Vector;
use crate::race::respawn::Footing;
use crate::race::{Autopilot, Driver, Entrant, Laps, Respawn, Style};
use crate::sim::Tally;
use crate::track::{Place, TrackId};
use crate::vehicle::memory::Memory;
use crate::vehicle::{Body, Controls, Start, Vehicle};

/// A lap's line is watched for on every tick from this many metres before it, which allows for rounding.
const SLACK: f64 = 0.01;
/// Its laps and its respawn are told of a ride in the lanes at least this often, in seconds.
const PATIENCE: f32 = 1.0;

/// What a fleet keeps of a vehicle outside the lanes.
pub(super) struct Unit {
    /// These two are stale while it rides in the lanes.
    pub body: Body,
    memory: Memory,
    pub driver: Driver,
    pub style: Style,
    respawns: bool,
    /// Where it started, in the road's terms, and how fast.
    home: (Place, f32),
    pub laps: Laps,
    /// The tick that its laps have been told of.
    pub told: u64,
    respawn: Respawn,
    /// Its top speed and peak g are in its state.
    pub tally: Tally,
}

impl Unit {
    /// One that must still be [started](Self::restart).
    pub fn new(entrant: &Entrant, course: &Course) -> Self {
        let laps = Laps::new(&course.route, 0.0);
        Self {
            body: Body::default(),
            memory: Memory::default(),
            driver: entrant.driver,
            style: Style::Lane(0.0),
            respawns: entrant.respawn.unwrap_or(entrant.driver == Driver::Auto),
            home: Default::default(),
            told: 0,
            respawn: Respawn::new(&laps),
            laps,
            tally: Tally::default(),
        }
    }

    /// Begins afresh at the tick `now`, with a `vehicle` that is playing its part, and returns its state.
    pub fn restart(
        &mut self,
        start: &Start,
        vehicle: &mut Vehicle,
        course: &Course,
        now: u64,
    ) -> Result<State<f32>, Error> {
        self.body = vehicle.start(start, &course.world())?;
        let mut state = State { is_driven: f32::from(self.driver == Driver::Auto), ..State::default() };
        state.is_played = f32::from(self.driver == Driver::Player);
        state.controls.brake = f32::from(self.driver == Driver::Brake);
        self.home = match *start {
            Start::OnTrack { place, speed, .. } => (place, speed),
            Start::Free(body) => (Place { height: 0.0, ..course.track().project(body.position.as_dvec3()).place }, 0.0),
        };
        state.spot = course.road.spot(self.home.0);
        self.show(&mut state, vehicle, -course.gravity, course);
        self.laps = Laps::new(&course.route, self.home.0.distance);
        self.told = now;
        self.tally = Tally::default();
        self.respawn = Respawn::new(&self.laps);
        state.peak = 0.0;
        state.mode = ALONE;
        Ok(state)
    }

    pub fn start(&self) -> Start {
        Start::OnTrack { track: TrackId(0), place: self.home.0, speed: self.home.1 }
    }

    /// Where it is, and what it remembers.
    pub fn now(&self, state: &State<f32>, course: &Course) -> (Body, Memory) {
        if state.mode == RIDING {
            (state.body(&course.road, course.track()), state.memory(&course.road))
        } else {
            (self.body, self.memory)
        }
    }

    /// Its progress if it is now at a `distance`, in some `mode`. In the lanes, its laps are up to a second behind.
    pub fn travelled(&self, distance: f64, mode: f32, course: &Course) -> f64 {
        self.laps.travelled() + if mode == RIDING { course.route.ahead(self.laps.distance(), distance) } else { 0.0 }
    }

    /// Takes it out of the lanes at the tick `now`.
    pub fn leave_lanes(&mut self, state: &mut State<f32>, course: &Course, now: u64) {
        if state.mode == RIDING {
            self.tell(state, course, now);
            (self.body, self.memory) = self.now(state, course);
        }
        state.mode = ALONE;
    }

    /// Tells its laps of a ride in the lanes that has lasted until the tick `now`.
    pub fn tell(&mut self, state: &mut State<f32>, course: &Course, now: u64) {
        if now > self.told {
            let seconds = catch_up(&mut self.laps, state, course, now - std::mem::replace(&mut self.told, now));
            let up = Quat::from(state.ground.frame) * Vec3::Y;
            let speed = Vec3::from(state.velocity).length();
            let footing = Footing::on_road((up, state.is_held > 0.0), course.gravity, speed, state.controls.throttle);
            state.leash = self.leash(course);
            state.patience = PATIENCE;
            if self.is_lost(footing, seconds) {
                // Its own step will find the same, and put it back.
                (self.body, self.memory) = self.now(state, course);
                state.mode = ALONE;
            }
        }
    }

    /// Laps take the short way round, so they are told at least four times in each.
    fn leash(&self, course: &Course) -> f32 {
        (self.laps.to_line().min(0.25 * course.route.length()) - SLACK) as f32
    }

    fn is_lost(&mut self, footing: Footing, seconds: f64) -> bool {
        self.respawn.judge(footing, &self.laps, self.driver, seconds) && self.respawns
    }

    /// Runs one tick alone, with a `vehicle` that has its settings and its warm starts.
    pub fn tick(&mut self, state: &mut State<f32>, (vehicle, member): (&mut Vehicle, &Member), course: &Course) {
        let world = course.world();
        let dt = course.hz.recip();
        vehicle.recall(&self.memory, &self.body, &world);
        vehicle.take_up(state.controls.into());
        if let Some(start) = self.needs_putting(vehicle, course) {
            self.put_back(&start, vehicle, course);
            state.stalled = 0.0;
            state.spot = course.road.spot(vehicle.place().map(|(_, place)| place).unwrap_or_default());
        }
        if let Some(plan) = &member.plan {
            let mut autopilot = Autopilot::new(plan.clone());
            autopilot.set_mind([0.0, 0.0, 0.0, state.stalled]);
            state.controls = autopilot.drive(vehicle, &self.body, world.tracks, &[], course.dt).into();
            state.stalled = autopilot.mind()[3];
        }
        let before = self.body;
        vehicle.step(&mut self.body, Controls::from(state.controls), &world, course.dt);
        self.body = self.body.advanced(course.dt);
        vehicle.settle(&mut self.body, &world);

        for event in vehicle.events().iter() {
            self.tally.count(event);
        }
        let moved = self.body.position.distance(before.position).into();
        self.laps.advance(&course.route, vehicle.place().map(|(_, place)| place.distance), moved, dt);
        self.show(state, vehicle, (self.body.velocity - before.velocity) / course.dt - course.gravity, course);
        let suits = |stance| has_one_grip(course.track(), course.road.place(&state.spot), stance);
        let is_ready =
            member.stance.is_some_and(suits) && self.memory.is_calm() && !self.laps.has_cut() && state.stalled >= 0.0;
        state.patience = PATIENCE;
        (self.told, state.leash, state.mode) =
            (self.told + 1, self.leash(course), if is_ready { READY } else { ALONE });
    }

    /// Where to put it, if it is lost, or is an automatic driver that has finished an open track.
    fn needs_putting(&mut self, vehicle: &Vehicle, course: &Course) -> Option<Start> {
        if self.laps.is_finished() {
            return (self.driver == Driver::Auto).then(|| self.start());
        }
        let is_lost = self.is_lost(Footing::of(vehicle, &self.body, &course.world()), course.hz.recip());
        is_lost.then(|| self.respawn.start(&course.route, &self.laps, &course.world()))?
    }

    fn put_back(&mut self, start: &Start, vehicle: &mut Vehicle, course: &Course) {
        let Ok(body) = vehicle.start(start, &course.world()) else { return };
        let nearest = || course.track().project(body.position.as_dvec3()).place;
        let distance = vehicle.place().map_or_else(nearest, |(_, place)| place).distance;
        self.respawn.moved(&course.route, &mut self.laps, distance);
        self.body = body;
        if self.laps.is_finished() {
            self.laps.restart(&course.route, self.laps.distance());
        } else {
            self.tally.respawns += 1;
        }
    }

    /// Keeps what the `vehicle` remembers, and puts it in the road's terms, with the acceleration that its rider `felt`.
    fn show(&mut self, state: &mut State<f32>, vehicle: &Vehicle, felt: Vec3, course: &Course) {
        let track = course.track();
        let road = &course.road;
        self.memory = vehicle.memory();
        let near = || {
            track.place_near(
                self.body.position.as_dvec3(),
                self.memory.stretch.unwrap_or(road.place(&state.spot).distance),
            )
        };
        let place = vehicle.road_place().map_or_else(near, |(_, place)| place);
        let frame = state.adopt((&self.body, place), &self.memory, (road, track));
        state.grip = track.conditions(place).grip;
        state.felt = Vector::splat(frame.conjugate() * felt);
        state.peak = state.peak.max(felt.length_squared());
    }
}

/// Takes `laps` on to a `state` that has been ridden to in the lanes, over so many `ticks`. It gives those in seconds.
pub(super) fn catch_up(laps: &mut Laps, state: &State<f32>, course: &Course, ticks: u64) -> f64 {
    let seconds = ticks as f64 / course.hz;
    let distance = course.road.place(&state.spot).distance;
    let moved = course.route.ahead(laps.distance(), distance).abs();
    laps.advance_over(&course.route, Some(distance), moved, (seconds, ticks.max(1)));
    seconds
}
