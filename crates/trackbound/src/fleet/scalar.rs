//! One vehicle of a fleet: its laps, and its own step for whatever the lanes do not cover.
//!
//! That is the very step that a host runs, with nothing to collide with. So a barrier, a jump, a landing or a wreck is
//! the same here as in a game.

use glam::{Quat, Vec3};

use super::state::{ALONE, READY, RIDING, State};
use super::travel::has_one_grip;
use super::{Course, SharedModel};
use crate::Error;
use crate::math::Vector;
use crate::race::respawn::Footing;
use crate::race::{Autopilot, Competitor, Driver, Entrant, Laps, PutBack, Style};
use crate::track::{Place, TrackId};
use crate::vehicle::compact::CompactState;
use crate::vehicle::{Body, Controls, Start, Vehicle};

/// A lap's line is watched for on every tick from this many metres before it, which allows for rounding.
const LINE_MARGIN: f64 = 0.01;
/// The laps of a vehicle in the lanes are brought up to date at least this often, in seconds.
const SYNC_INTERVAL: f32 = 1.0;

/// What a fleet keeps of a vehicle outside the lanes.
pub(super) struct ScalarState {
    /// The body after the vehicle's last step alone. It is stale while the vehicle rides in the lanes.
    pub body: Body,
    /// The state after the vehicle's last step alone. It is stale while the vehicle rides in the lanes.
    memory: CompactState,
    pub driver: Driver,
    pub style: Style,
    respawns: bool,
    /// Where the vehicle started.
    start_place: Place,
    /// How fast the vehicle started, in m/s.
    start_speed: f32,
    /// The laps, respawn and tally. The top speed and the peak g are kept in the lanes' state instead.
    pub competitor: Competitor,
    /// The tick that the laps are up to date with.
    pub synced_tick: u64,
}

impl ScalarState {
    /// A vehicle that must still be [started](Self::restart).
    pub fn new(entrant: &Entrant, course: &Course) -> Self {
        Self {
            body: Body::default(),
            memory: CompactState::default(),
            driver: entrant.driver,
            style: Style::Lane(0.0),
            respawns: entrant.respawn.unwrap_or(entrant.driver == Driver::Auto),
            start_place: Place::default(),
            start_speed: 0.0,
            competitor: Competitor::new(Laps::new(&course.route, 0.0)),
            synced_tick: 0,
        }
    }

    /// Begins afresh at the tick `now`, with a `vehicle` that is taking this one's part. It returns the lanes' state.
    pub fn restart(
        &mut self,
        start: &Start,
        vehicle: &mut Vehicle,
        course: &Course,
        now: u64,
    ) -> Result<State<f32>, Error> {
        self.body = vehicle.start(start, &course.world())?;
        (self.start_place, self.start_speed) = match *start {
            Start::OnTrack { place, speed, .. } => (place, speed),
            Start::Free(body) => (Place { height: 0.0, ..course.track().project(body.position.as_dvec3()).place }, 0.0),
        };
        self.competitor = Competitor::new(Laps::new(&course.route, self.start_place.distance));
        self.synced_tick = now;

        let mut state = State {
            is_driven: f32::from(self.driver == Driver::Auto),
            is_played: f32::from(self.driver == Driver::Player),
            spot: course.road.spot(self.start_place),
            ..State::default()
        };
        state.controls.brake = f32::from(self.driver == Driver::Brake);
        self.store(&mut state, vehicle, -course.gravity, course);
        state.peak = 0.0;
        state.mode = ALONE;
        Ok(state)
    }

    /// Where the vehicle started.
    pub fn start(&self) -> Start {
        Start::OnTrack { track: TrackId(0), place: self.start_place, speed: self.start_speed }
    }

    /// The vehicle's body and state as they are now, whether it is in the lanes or not.
    pub fn now(&self, state: &State<f32>, course: &Course) -> (Body, CompactState) {
        if state.mode == RIDING {
            (state.body(&course.road, course.track()), state.memory(&course.road))
        } else {
            (self.body, self.memory)
        }
    }

    /// The vehicle's progress if it is now at a `distance`, in some `mode`. In the lanes, its laps are up to a second
    /// behind.
    pub fn travelled(&self, distance: f64, mode: f32, course: &Course) -> f64 {
        let laps = &self.competitor.laps;
        laps.travelled() + if mode == RIDING { course.route.ahead(laps.distance(), distance) } else { 0.0 }
    }

    /// Takes the vehicle out of the lanes at the tick `now`.
    pub fn leave_lanes(&mut self, state: &mut State<f32>, course: &Course, now: u64) {
        if state.mode == RIDING {
            self.sync_laps(state, course, now);
            (self.body, self.memory) = self.now(state, course);
        }
        state.mode = ALONE;
    }

    /// Brings the laps up to date with a ride in the lanes that has lasted until the tick `now`.
    pub fn sync_laps(&mut self, state: &mut State<f32>, course: &Course, now: u64) {
        if now <= self.synced_tick {
            return;
        }
        let seconds = catch_up(&mut self.competitor.laps, state, course, now - self.synced_tick);
        self.synced_tick = now;
        self.schedule_sync(state, course);
        let up = Quat::from(state.ground.frame) * Vec3::Y;
        let speed = Vec3::from(state.velocity).length();
        let footing = Footing::on_road(up, state.is_held > 0.0, course.gravity, speed, state.controls.throttle);
        if self.competitor.is_lost(footing, self.driver, self.respawns, seconds) {
            // The vehicle's own step will find the same, and put it back.
            (self.body, self.memory) = self.now(state, course);
            state.mode = ALONE;
        }
    }

    /// Says when the laps must next be brought up to date. They take the short way round, so that is at least four times
    /// in each.
    fn schedule_sync(&self, state: &mut State<f32>, course: &Course) {
        state.distance_to_sync =
            (self.competitor.laps.to_line().min(0.25 * course.route.length()) - LINE_MARGIN) as f32;
        state.time_to_sync = SYNC_INTERVAL;
    }

    /// Runs one tick alone, with a `vehicle` that has this one's settings and warm starts.
    pub fn tick(&mut self, state: &mut State<f32>, vehicle: &mut Vehicle, shared: &SharedModel, course: &Course) {
        let world = course.world();
        vehicle.set_compact_state(&self.memory, &self.body, &world);
        vehicle.assume_controls(state.controls.into());
        if let Some(start) = self.next_start(vehicle, course) {
            self.put_back(&start, vehicle, course);
            state.stalled = 0.0;
            state.spot = course.road.spot(vehicle.place().map(|(_, place)| place).unwrap_or_default());
        }
        if let Some(plan) = &shared.plan {
            let mut autopilot = Autopilot::new(plan.clone());
            autopilot.state.stalled = state.stalled;
            state.controls = autopilot.drive(vehicle, &self.body, world.tracks, &[], course.dt).into();
            state.stalled = autopilot.state.stalled;
        }

        let before = self.body;
        vehicle.step(&mut self.body, Controls::from(state.controls), &world, course.dt);
        self.body = self.body.advanced(course.dt);
        vehicle.settle(&mut self.body, &world);

        for event in vehicle.events() {
            self.competitor.count(event);
        }
        let moved = self.body.position.distance(before.position).into();
        let distance = vehicle.place().map(|(_, place)| place.distance);
        self.competitor.laps.advance(&course.route, distance, moved, course.hz.recip());
        self.synced_tick += 1;
        self.schedule_sync(state, course);
        self.store(state, vehicle, (self.body.velocity - before.velocity) / course.dt - course.gravity, course);
        state.mode = if self.is_ready_for_lanes(state, shared, course) { READY } else { ALONE };
    }

    fn is_ready_for_lanes(&self, state: &State<f32>, shared: &SharedModel, course: &Course) -> bool {
        let is_on_one_grip = |stance| has_one_grip(course.track(), course.road.place(&state.spot), stance);
        shared.stance.is_some_and(is_on_one_grip)
            && self.memory.is_cruising()
            && !self.competitor.laps.has_cut()
            && state.stalled >= 0.0
    }

    /// Where to put the vehicle, if it is lost, or is an automatic driver that has finished an open track.
    fn next_start(&mut self, vehicle: &Vehicle, course: &Course) -> Option<Start> {
        let footing = Footing::of(vehicle, &self.body, &course.world());
        match self.competitor.needs_putting_back(footing, self.driver, self.respawns, course.hz.recip())? {
            PutBack::Finished => Some(self.start()),
            PutBack::Lost => self.competitor.respawn_start(&course.route, &course.world()),
        }
    }

    fn put_back(&mut self, start: &Start, vehicle: &mut Vehicle, course: &Course) {
        let Ok(body) = vehicle.start(start, &course.world()) else { return };
        let nearest = || course.track().project(body.position.as_dvec3()).place;
        self.competitor.moved(&course.route, vehicle.place().map_or_else(nearest, |(_, place)| place).distance);
        self.competitor.put_back(&course.route);
        self.body = body;
    }

    /// Keeps the `vehicle`'s state, and writes it into the lanes' `state` with the acceleration that the rider `felt`.
    fn store(&mut self, state: &mut State<f32>, vehicle: &Vehicle, felt: Vec3, course: &Course) {
        let track = course.track();
        self.memory = vehicle.compact_state();
        let nearest = || {
            let hint = self.memory.distance.unwrap_or(course.road.place(&state.spot).distance);
            track.place_near(self.body.position.as_dvec3(), hint)
        };
        let place = vehicle.road_place().map_or_else(nearest, |(_, place)| place);
        let frame = state.adopt(&self.body, place, &self.memory, &course.road, track);
        state.grip = track.conditions(place).grip;
        state.felt = Vector::splat(frame.conjugate() * felt);
        state.peak = state.peak.max(felt.length_squared());
    }
}

/// Takes `laps` on to a `state` that has been ridden to in the lanes, over so many `ticks`. It returns those in seconds.
pub(super) fn catch_up(laps: &mut Laps, state: &State<f32>, course: &Course, ticks: u64) -> f64 {
    let seconds = ticks as f64 / course.hz;
    let distance = course.road.place(&state.spot).distance;
    let moved = course.route.ahead(laps.distance(), distance).abs();
    laps.advance_over(&course.route, Some(distance), moved, seconds, ticks.max(1));
    seconds
}
