//! When a train's run is over.

use super::{Coverage, Ending, STILL_SECONDS};
use crate::coaster::{Ride, Train};
use crate::track::Network;

/// A train is stuck after this many seconds of reaching no new track. It may rock in a valley for minutes before it comes
/// to rest. Time in a station or at a signal does not count.
const PATIENCE: f64 = 600.0;
/// A train is also stuck after this many seconds at one signal, while other trains are let through. No dwell is as long.
const LONGEST_WAIT: f64 = 6.0 * 3600.0;
/// A train's lap is no longer than this many times all the track that there is. Past a switch it may go round and
/// round, and never come home.
const MOST_ROUNDS: f64 = 60.0;
/// A train stands still while it stays within this many metres of one place. The end of a lift that is too short
/// jiggles it.
const JIGGLE: f64 = 0.05;
/// What a waiting train waits for is looked at once in this many seconds.
const QUEUE_INTERVAL: f64 = 1.0;

/// Watches one train. It goes on after the train's ending, since others may be waiting for that train.
#[derive(Clone, Debug, Default)]
pub(super) struct TrainWatch {
    pub ending: Option<Ending>,
    /// The laps that the train had done when it was last looked at.
    laps: u32,
    /// When the train was last looked at, in seconds.
    seen: f64,
    /// The track that the train has covered in this lap.
    coverage: Coverage,
    /// How far the train had travelled when this lap began, in metres.
    lap_start: f64,
    /// The seconds since the train reached new track, leaving out its time in stations and at signals.
    idle: f64,
    /// The seconds for which the train has stood with nothing holding it.
    still: f64,
    /// The seconds for which the train has been held at a signal.
    held: f64,
    /// How far the train had travelled when it last moved, in metres.
    resting_place: f64,
    /// How long the train will have been held when its queue is next looked at.
    queue_due: f64,
}

/// Looks at each of a `ride`'s trains at the time `now`, for a `goal` of so many laps.
pub(super) fn look(watches: &mut [TrainWatch], ride: &Ride, tracks: &Network, now: f64, goal: u32) {
    let all_track: f64 = tracks.tracks().iter().map(|track| track.length()).sum();
    for (watch, train) in watches.iter_mut().zip(ride.trains()) {
        watch.run_clocks(train, now, MOST_ROUNDS * all_track);
    }
    for (index, train) in ride.trains().iter().enumerate() {
        if watches[index].ending.is_some() {
            continue;
        }
        let mut ending = outcome(train, tracks, goal).or(watches[index].trouble(train));
        if ending.is_none() && watches[index].is_queue_due() {
            ending = trouble_ahead(watches, ride, tracks, train);
        }
        watches[index].ending = ending;
    }
}

/// The ending of a train that has gone as far as it can, either way.
fn outcome(train: &Train, tracks: &Network, goal: u32) -> Option<Ending> {
    let (id, distance) = train.place();
    let track = tracks.get(id)?;
    let has_lapped_backwards = track.is_closed() && train.travelled() <= -f64::from(goal) * track.length();
    if train.tally().laps >= goal || (train.has_run_off() && distance > 0.0) {
        Some(Ending::Finished)
    } else {
        (train.has_run_off() || has_lapped_backwards).then_some(Ending::Reversed)
    }
}

/// The ending of a train that waits for a block that will never be clear.
fn trouble_ahead(watches: &[TrainWatch], ride: &Ride, tracks: &Network, train: &Train) -> Option<Ending> {
    if ride.deadlock(tracks, train.id()).is_some() {
        return Some(Ending::Deadlock);
    }
    let head = ride.index_of(ride.queue(tracks, train.id()).last()?.blocker)?;
    watches[head].trouble(&ride.trains()[head]).map(|_| Ending::Stopped)
}

impl TrainWatch {
    /// Brings the clocks up to `now`. No lap is longer than `longest_lap` metres.
    fn run_clocks(&mut self, train: &Train, now: f64, longest_lap: f64) {
        let dt = (now - self.seen).max(0.0);
        self.seen = now;
        if self.laps != train.tally().laps {
            self.laps = train.tally().laps;
            self.lap_start = train.travelled();
            self.coverage = Coverage::default();
        }
        let is_held = train.is_held();
        let is_excused = is_held || train.is_dwelling();
        if self.coverage.extend((train.travelled() - self.lap_start).clamp(-longest_lap, longest_lap)) {
            self.idle = 0.0;
        } else if !is_excused {
            self.idle += dt;
        }
        if is_excused || (train.travelled() - self.resting_place).abs() > JIGGLE {
            self.resting_place = train.travelled();
            self.still = 0.0;
        } else {
            self.still += dt;
        }
        self.held = if is_held { self.held + dt } else { 0.0 };
        if !is_held {
            self.queue_due = STILL_SECONDS;
        }
    }

    /// Whether it is time to see what the train is waiting for.
    fn is_queue_due(&mut self) -> bool {
        let is_due = self.held >= self.queue_due.max(STILL_SECONDS);
        if is_due {
            self.queue_due = self.held + QUEUE_INTERVAL;
        }
        is_due
    }

    /// Why the train will get no further by itself, if it will not.
    fn trouble(&self, train: &Train) -> Option<Ending> {
        if train.tally().stalls > 0 {
            Some(Ending::Stalled)
        } else if self.still >= STILL_SECONDS {
            Some(Ending::Stopped)
        } else {
            (self.idle >= PATIENCE || self.held >= LONGEST_WAIT).then_some(Ending::Stuck)
        }
    }
}
