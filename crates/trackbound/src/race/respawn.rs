//! Notices a vehicle that has fallen off or is stuck, and says where to put it back.

use super::Laps;
use crate::track::TrackId;
use crate::vehicle::{Body, Start, State, Vehicle, World};

/// A vehicle is lost once it has gone this many seconds without getting this many metres further.
const PATIENCE: (f64, f64) = (4.0, 1.0);
/// A place is safe if gravity is within this cosine of straight into it.
const LEVEL: f32 = 0.9;

/// Watches one vehicle's progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Respawn {
    track: TrackId,
    /// The last distance at which it could have stood still.
    safe: f64,
    /// The progress to beat, and the seconds since it was set.
    mark: f64,
    waited: f64,
}

impl Respawn {
    /// Watches a vehicle whose `laps` are on `track`, from where it is now.
    pub fn new(track: TrackId, laps: &Laps) -> Self {
        Self { track, safe: laps.distance(), mark: laps.travelled(), waited: 0.0 }
    }

    /// Notes a tick of `dt` seconds. If the vehicle is lost, it returns where to [start](Vehicle::start) it again.
    pub fn advance(&mut self, vehicle: &Vehicle, body: &Body, laps: &Laps, world: &World, dt: f64) -> Option<Start> {
        let is_held =
            vehicle.state() == State::Magnet || -body.up().dot(world.gravity) > LEVEL * world.gravity.length();
        if is_held && vehicle.is_on_road() {
            self.safe = laps.distance();
        }
        self.waited += dt;
        if laps.travelled() > self.mark + PATIENCE.1 {
            (self.mark, self.waited) = (laps.travelled(), 0.0);
        }
        if self.waited < PATIENCE.0 {
            return None;
        }
        let track = world.tracks.get(self.track)?;
        (self.mark, self.waited) = (laps.travelled() + track.ahead(laps.distance(), self.safe), 0.0);
        Some(Start::at(self.track, self.safe))
    }
}
