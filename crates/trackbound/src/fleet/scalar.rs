//! One vehicle of a fleet: its laps, and its own step for whatever the lanes do not cover.
//!
//! That is the very step that a host runs, with nothing to collide with. So a barrier, a jump, a landing or a wreck is
//! the same here as in a game.

use glam::{Quat, Vec3};

use super::buttons::Buttons;
use super::events::Log;
use super::state::{ALONE, READY, RIDING, State};
use super::{Course, SharedModel, edges, travel};
use crate::Error;
use crate::race::respawn::Footing;
use crate::race::{Autopilot, Competitor, Driver, Entrant, Laps, PutBack};
use crate::sim::Event;
use crate::track::{Place, TrackId};
use crate::vehicle::compact::CompactState;
use crate::vehicle::packed::PackedState;
use crate::vehicle::{self, Body, Effects, Start, Vehicle};

/// A lap's line is watched for on every tick from this many metres before it, which allows for rounding.
const LINE_MARGIN: f64 = 0.01;
/// The laps of a vehicle in the lanes are brought up to date at least this often, in seconds.
const SYNC_INTERVAL: f32 = 1.0;

/// A [`Body`] without the padding that a quaternion's alignment brings.
#[derive(Clone, Copy)]
struct PackedBody {
    position: Vec3,
    rotation: [f32; 4],
    velocity: Vec3,
    angular_velocity: Vec3,
}

impl From<Body> for PackedBody {
    fn from(Body { position, rotation, velocity, angular_velocity }: Body) -> Self {
        Self { position, rotation: rotation.to_array(), velocity, angular_velocity }
    }
}

impl From<PackedBody> for Body {
    fn from(PackedBody { position, rotation, velocity, angular_velocity }: PackedBody) -> Self {
        Self { position, rotation: Quat::from_array(rotation), velocity, angular_velocity }
    }
}

/// What a fleet keeps of a vehicle outside the lanes.
pub(super) struct ScalarState {
    /// The body after the vehicle's last step alone. It is stale while the vehicle rides in the lanes.
    body: PackedBody,
    /// The state after the vehicle's last step alone. It is stale while the vehicle rides in the lanes.
    memory: PackedState,
    pub driver: Driver,
    respawns: bool,
    /// Whether the vehicle has been lost since it started.
    pub has_been_lost: bool,
    /// Whether a wheel or a thruster has been past an edge since the vehicle started.
    pub has_left_road: bool,
    /// Whether the vehicle has yet to take its first step.
    is_new: bool,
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
            body: Body::default().into(),
            memory: PackedState::default(),
            driver: entrant.driver,
            has_been_lost: false,
            has_left_road: false,
            is_new: true,
            respawns: entrant.respawn.unwrap_or(entrant.driver == Driver::Auto),
            start_place: Place::default(),
            start_speed: 0.0,
            competitor: Competitor::new(Laps::new(&course.route, 0.0)),
            synced_tick: 0,
        }
    }

    /// Begins afresh at the tick `now`, with a `vehicle` that is taking this one's part. Of the lanes' `state`, only the
    /// scales are kept.
    pub fn restart(
        &mut self,
        start: &Start,
        state: &mut State<f32>,
        vehicle: &mut Vehicle,
        course: &Course,
        now: u64,
    ) -> Result<(), Error> {
        vehicle.assume_controls(Default::default());
        let body = vehicle.start(start, &course.world())?;
        (self.start_place, self.start_speed) = match *start {
            Start::OnTrack { place, speed, .. } => (place, speed),
            Start::Free(body) => (Place { height: 0.0, ..course.track().project(body.position.as_dvec3()).place }, 0.0),
        };
        self.competitor = Competitor::new(Laps::new(&course.route, self.start_place.distance));
        self.synced_tick = now;
        self.has_been_lost = false;
        self.has_left_road = false;
        self.is_new = true;

        *state = State {
            is_driven: f32::from(self.driver == Driver::Auto),
            spot: course.road.spot(self.start_place),
            buttons: Buttons::from(state.buttons).released().into(),
            scales: state.scales,
            ..State::default()
        };
        state.controls.brake = f32::from(self.driver == Driver::Brake);
        self.store(state, vehicle, &body, -course.gravity, course);
        state.peak = 0.0;
        state.mode = ALONE;
        Ok(())
    }

    /// The seconds from the vehicle's start to the tick `now`.
    pub fn age(&self, now: u64, course: &Course) -> f64 {
        self.competitor.laps.timing().clock + (now - self.synced_tick) as f64 / course.hz
    }

    /// Moves the centre of mass of a vehicle that is not in the lanes by a `shift`, in its own frame.
    pub fn shift_centre(&mut self, shift: Vec3) {
        self.body.position += Body::from(self.body).rotation * shift;
    }

    /// The timed effects of a vehicle that is not in the lanes.
    pub fn effects_mut(&mut self) -> &mut Effects {
        self.memory.effects_mut()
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
            (self.body.into(), self.memory.unpacked())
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
            // No lap can end here, since the laps are brought up to date at the line.
            self.sync_laps(state, course, now, &mut Log::default());
        }
        self.take_over(state, course);
    }

    /// Takes the body and the memory of a vehicle that is in the lanes, so that its next step is its own.
    fn take_over(&mut self, state: &mut State<f32>, course: &Course) {
        let (body, memory) = self.now(state, course);
        self.body = body.into();
        self.memory.pack(&memory);
        state.mode = ALONE;
    }

    /// Brings the laps up to date with a ride in the lanes that has lasted until the tick `now`.
    pub fn sync_laps(&mut self, state: &mut State<f32>, course: &Course, now: u64, log: &mut Log) {
        if now <= self.synced_tick {
            return;
        }
        let ticks = now - self.synced_tick;
        if let Some(time) = catch_up(&mut self.competitor.laps, state, course, ticks) {
            log.tell(Event::Lap { time });
        }
        self.synced_tick = now;
        self.schedule_sync(state, course);
        let up = Quat::from(state.ground.frame) * Vec3::Y;
        let speed = Vec3::from(state.velocity).length();
        let footing = Footing::on_road(up, state.is_held > 0.0, course.gravity, speed, state.controls.throttle);
        let is_lost = self.competitor.is_lost(
            footing.if_down(state.air_time == 0.0),
            self.driver,
            true,
            ticks as f64 / course.hz,
        );
        self.has_been_lost |= is_lost;
        if is_lost && self.respawns {
            // The vehicle's own step will find the same, and put it back.
            self.take_over(state, course);
        }
    }

    /// Says when the laps must next be brought up to date. They take the short way round, so that is at least four times
    /// in each.
    fn schedule_sync(&self, state: &mut State<f32>, course: &Course) {
        state.distance_to_sync =
            (self.competitor.laps.to_line().min(0.25 * course.route.length()) - LINE_MARGIN) as f32;
        state.time_to_sync = SYNC_INTERVAL;
    }

    /// Runs one tick alone, with a `vehicle` that has this one's settings, scales, last controls and warm starts.
    pub fn tick(
        &mut self,
        state: &mut State<f32>,
        vehicle: &mut Vehicle,
        shared: &SharedModel,
        course: &Course,
        log: &mut Log,
    ) {
        let world = course.world();
        let mut body = self.body.into();
        vehicle.set_compact_state(&self.memory.unpacked(), state.gearbox(), &body, &world);
        let place_of = |vehicle: &Vehicle| vehicle.road_place().map(|(_, place)| place);
        let place_before = place_of(vehicle).filter(|_| !self.is_new);
        let has_leapt = self.put_back_if_due(state, vehicle, &mut body, course, log);
        if let Some(plan) = &shared.plan {
            let mut autopilot = Autopilot::new(plan.plan.clone());
            autopilot.state.stalled = state.stalled;
            state.controls = autopilot.keep_to_plan(vehicle, &body, course.track(), course.dt).axes();
            state.stalled = autopilot.state.stalled;
        }

        let before = body;
        let buttons = Buttons::from(state.buttons);
        vehicle.gearbox_mut().is_unattended = !buttons.has_lever();
        vehicle.step(&mut body, state.next_controls(), &world, course.dt);
        body = body.advanced(course.dt);
        vehicle.settle(&mut body, &world);
        state.buttons = buttons.after_tick().after_handbrake(state.controls.handbrake).into();
        self.is_new = false;

        // The spare vehicle does not know which zones this one was in.
        for event in vehicle.events().iter().filter(|event| !matches!(event, vehicle::Event::Zone(_))) {
            self.competitor.count(event);
            log.tell(Event::Vehicle(*event));
        }
        log.tell_of_zones(place_before, place_of(vehicle), has_leapt, course);
        let moved = body.position.distance(before.position).into();
        let distance = vehicle.place().map(|(_, place)| place.distance);
        if let Some(time) = self.competitor.laps.advance(&course.route, distance, moved, course.hz.recip()) {
            log.tell(Event::Lap { time });
        }
        self.synced_tick += 1;
        self.schedule_sync(state, course);
        self.store(state, vehicle, &body, (body.velocity - before.velocity) / course.dt - course.gravity, course);
        self.has_left_road = self.has_left_road || edges::is_past_edge(state, shared.extents.stance, course);
        state.mode = if self.is_ready_for_lanes(state, vehicle, shared, course) { READY } else { ALONE };
    }

    fn is_ready_for_lanes(&self, state: &State<f32>, vehicle: &Vehicle, shared: &SharedModel, course: &Course) -> bool {
        let memory = self.memory.unpacked();
        let can_fly = !vehicle.is_hovering() && !memory.road.is_held;
        memory.is_cruising()
            && (memory.road.on_track || can_fly)
            && vehicle.is_in_usual_mode()
            && !self.competitor.laps.has_cut()
            && state.stalled >= 0.0
            && shared.suits_lanes
            && !vehicle.scales().changes_top_speed()
            && travel::knows_ground(state, &shared.extents, course)
    }

    /// Puts the vehicle back if it is lost and respawns, or is an automatic driver that has finished an open track. It says
    /// whether it did.
    fn put_back_if_due(
        &mut self,
        state: &mut State<f32>,
        vehicle: &mut Vehicle,
        body: &mut Body,
        course: &Course,
        log: &mut Log,
    ) -> bool {
        let world = course.world();
        let footing = Footing::of(vehicle, body, &world);
        let reason = self.competitor.needs_putting_back(footing, self.driver, true, course.hz.recip());
        self.has_been_lost |= reason == Some(PutBack::Lost);
        let start = match reason {
            Some(PutBack::Finished) => Some(self.start()),
            Some(PutBack::Lost) if self.respawns => self.competitor.respawn_start(&course.route, &world),
            _ => None,
        };
        let Some(new_body) = start.and_then(|start| vehicle.start(&start, &world).ok()) else { return false };
        *body = new_body;
        let nearest = || course.track().project(body.position.as_dvec3()).place;
        let place = vehicle.place().map_or_else(nearest, |(_, place)| place);
        self.competitor.moved(&course.route, place.distance);
        if self.competitor.put_back(&course.route) == PutBack::Lost {
            log.tell(Event::Respawn {});
        }
        state.stalled = 0.0;
        state.spot = course.road.spot(place);
        true
    }

    /// Keeps the `vehicle`'s `body` and state, and writes them into the lanes' `state` with the acceleration that the rider
    /// `felt`.
    fn store(&mut self, state: &mut State<f32>, vehicle: &mut Vehicle, body: &Body, felt: Vec3, course: &Course) {
        let track = course.track();
        self.body = (*body).into();
        let memory = vehicle.compact_state();
        self.memory.pack(&memory);
        let nearest = || {
            let hint = memory.distance().unwrap_or(course.road.place(&state.spot).distance);
            track.place_near(body.position.as_dvec3(), hint)
        };
        let place = vehicle.road_place().map_or_else(nearest, |(_, place)| place);
        let frame = state.adopt(body, place, &memory, &course.road, track);
        state.set_gearbox(vehicle.gearbox_mut());
        state.grip = track.conditions(place).grip;
        state.felt = (frame.conjugate() * felt).into();
        state.peak = state.peak.max(felt.length_squared());
    }
}

/// Takes `laps` on to a `state` that has been ridden to in the lanes, over so many `ticks`. If that ends a lap, it returns
/// the lap's time.
pub(super) fn catch_up(laps: &mut Laps, state: &State<f32>, course: &Course, ticks: u64) -> Option<f64> {
    let distance = course.road.place(&state.spot).distance;
    let moved = course.route.ahead(laps.distance(), distance).abs();
    laps.advance_over(&course.route, Some(distance), moved, ticks as f64 / course.hz, ticks.max(1))
}
