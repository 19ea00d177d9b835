//! Notices a vehicle that has fallen off or is stuck, and says where to put it back.

use glam::Vec3;

use super::{Laps, Route};
use crate::track::Place;
use crate::vehicle::{Body, Start, State, Vehicle, World};

/// A vehicle is lost once it has gone this many seconds without getting this many metres further.
const PATIENCE: (f64, f64) = (4.0, 1.0);
/// While it is on the road and over this many m/s, those seconds count for this much.
const MOVING: (f32, f64) = (0.5, 0.3);
/// A place is safe if gravity is within this cosine of straight into it.
const LEVEL: f32 = 0.9;
/// One that is lost again within the first of these distances is given the second as a run-up, and more each time, in
/// metres. So it does not fall into the same gap for ever.
const RUN_UP: (f64, f64) = (20.0, 50.0);

/// All that a respawn needs to know of a vehicle.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    is_safe: bool,
    speed: f32,
    throttle: f32,
}

impl Footing {
    pub fn of(vehicle: &Vehicle, body: &Body, world: &World) -> Self {
        let (is_held, throttle) = (vehicle.state() == State::Magnet, vehicle.controls().throttle);
        let footing = Self::on_road((body.up(), is_held), world.gravity, body.velocity.length(), throttle);
        Self { is_safe: footing.is_safe && vehicle.is_on_road(), ..footing }
    }

    /// That of one whose roof faces `up`, on a road whose magnet may hold it.
    pub fn on_road((up, is_held): (Vec3, bool), gravity: Vec3, speed: f32, throttle: f32) -> Self {
        Self { is_safe: is_held || -up.dot(gravity) > LEVEL * gravity.length(), speed, throttle }
    }
}

/// Watches one vehicle's progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Respawn {
    /// The last distance at which it could have stood still.
    safe: f64,
    /// The progress to beat, and the seconds since it was set.
    mark: f64,
    waited: f64,
    /// Where it was last lost, and the run-up that it was given.
    lost: Option<(f64, f64)>,
}

impl Respawn {
    /// Watches a vehicle from where its `laps` have it now.
    pub fn new(laps: &Laps) -> Self {
        Self { safe: laps.distance(), mark: laps.travelled(), waited: 0.0, lost: None }
    }

    /// Notes that the vehicle was put where its `laps` now have it.
    pub fn moved(&mut self, laps: &Laps) {
        *self = Self { lost: self.lost, ..Self::new(laps) };
    }

    /// Only notes whether this is a safe place, and says so.
    pub fn watch(&mut self, vehicle: &Vehicle, body: &Body, laps: &Laps, world: &World) -> bool {
        self.note(Footing::of(vehicle, body, world), laps)
    }

    pub(crate) fn note(&mut self, footing: Footing, laps: &Laps) -> bool {
        self.safe = if footing.is_safe { laps.distance() } else { self.safe };
        footing.is_safe
    }

    /// Notes a tick of `dt` seconds. If the vehicle is lost, it returns where to [start](Vehicle::start) it again. One that
    /// `is_driven` by the computer is also lost if it merely gets no further.
    pub fn advance(
        &mut self,
        vehicle: &Vehicle,
        body: &Body,
        (route, laps): (&Route, &Laps),
        world: &World,
        (is_driven, dt): (bool, f64),
    ) -> Option<Start> {
        self.is_lost(Footing::of(vehicle, body, world), laps, (is_driven, dt)).then(|| self.place(route, world))?
    }

    pub(crate) fn is_lost(&mut self, footing: Footing, laps: &Laps, (is_driven, dt): (bool, f64)) -> bool {
        // On its wheels it is given longer to turn round, and a player may stop or go back for as long as it likes.
        let (is_well, is_moving) = (self.note(footing, laps), footing.speed > MOVING.0);
        self.waited += if is_well && is_moving { MOVING.1 * dt } else { dt };
        if is_well && !is_driven && (is_moving || footing.throttle == 0.0) {
            self.waited = 0.0;
        }
        if laps.travelled() > self.mark + PATIENCE.1 {
            (self.mark, self.waited) = (laps.travelled(), 0.0);
        }
        self.waited >= PATIENCE.0
    }

    /// Where to start it again, now.
    pub fn place(&mut self, route: &Route, world: &World) -> Option<Start> {
        let again = self.lost.filter(|lost| route.ahead(lost.0, self.safe).abs() < RUN_UP.0);
        let run_up = again.map_or(0.0, |lost| (lost.1 + RUN_UP.1).min(0.25 * route.length()));
        (self.lost, self.waited) = (Some((self.safe, run_up)), 0.0);
        let (track, distance) = route.place(route.wrap(self.safe - run_up));
        let is_gap = world.tracks.get(track)?.conditions(Place::new(distance, 0.0, 0.0)).gap;
        Some(if is_gap { route.place(0.0) } else { (track, distance) })
            .map(|(track, distance)| Start::at(track, distance))
    }
}
