//! How many riders a ride carries.

use super::{Device, Event, Ride, Train};
use crate::track::Network;

/// The trial runs at this many ticks a second.
const TRIAL_HZ: u32 = 30;
/// It lasts for this many seconds.
const TRIAL_SECONDS: u32 = 1800;
/// Trains have stopped coming once the station has sent none for this many times its longest gap so far.
const OVERDUE: f64 = 2.0;

/// One train that the station sent off.
struct Departure {
    /// In seconds.
    time: f64,
    riders: u32,
}

impl Ride {
    /// How many riders an hour its first station sends off, measured by running a copy of it for half an hour.
    /// `None` if there is no station, a train stalls, or the trains do not keep coming.
    pub fn capacity(&self, tracks: &Network) -> Option<f64> {
        let station = self.signals.sections.iter().position(|placed| placed.section.kind == Device::Station)?;
        let trains: Vec<Train> = self.trains.iter().filter(|train| train.is_solid()).cloned().collect();
        let round = trains.len().max(1);
        let mut ride = Self { trains, ..self.clone() };
        let mut departures = Vec::new();
        for _ in 0..TRIAL_SECONDS * TRIAL_HZ {
            ride.tick(tracks, 1.0 / f64::from(TRIAL_HZ));
            for &(id, event) in &ride.events {
                if event == Event::Dispatched(station) {
                    let settings = ride.train(id)?.settings();
                    departures.push(Departure { time: ride.time, riders: settings.cars * settings.seats });
                } else if matches!(event, Event::RolledBack(_)) {
                    return None;
                }
            }
        }
        let longest_gap = departures.windows(2).map(|pair| pair[1].time - pair[0].time).fold(0.0, f64::max);
        let keep_coming = ride.time - departures.last()?.time <= OVERDUE * longest_gap;

        // The first round is not yet in step, and only whole rounds count.
        let departures = departures.get(round..)?;
        let count = departures.len().checked_sub(1)? / round * round;
        let riders: f64 = departures[..count].iter().map(|departure| f64::from(departure.riders)).sum();
        (keep_coming && count > 0).then(|| riders * 3600.0 / (departures[count].time - departures[0].time))
    }
}
