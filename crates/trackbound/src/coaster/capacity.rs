//! How many riders a ride carries.

use std::collections::BTreeSet;

use super::{Device, Event, Ride, Train, TrainId};
use crate::track::Network;

/// The trial that measures capacity runs at this many ticks a second.
const TRIAL_HZ: u32 = 30;
/// The trial that measures capacity lasts for this many seconds.
const TRIAL_SECONDS: u32 = 1800;
/// Trains have stopped coming once the station has sent none for this many times its longest gap so far.
const OVERDUE: f64 = 2.0;
const SECONDS_PER_HOUR: f64 = 3600.0;

/// One train that a station sent off.
struct Departure {
    /// The station's section number.
    station: usize,
    train: TrainId,
    /// The ride's time at the departure, in seconds.
    time: f64,
    riders: u32,
}

impl Ride {
    /// How many riders an hour the ride sends off, measured by running a copy of it for half an hour. Of the stations
    /// that share trains, only the first counts. `None` if there is no station, a train stalls, or the trains do not
    /// keep coming.
    #[doc(alias = "throughput")]
    pub fn capacity(&self, tracks: &Network) -> Option<f64> {
        let is_station = |&index: &usize| self.signals.sections[index].section.kind == Device::Station;
        let mut stations = (0..self.signals.sections.len()).filter(is_station).peekable();
        stations.peek()?;
        let (departures, end) = self.trial_run(tracks)?;
        let mut counted = BTreeSet::new();
        let mut total = None;
        for station in stations {
            let own: Vec<&Departure> = departures.iter().filter(|departure| departure.station == station).collect();
            let trains: BTreeSet<TrainId> = own.iter().map(|departure| departure.train).collect();
            if !trains.is_empty() && trains.is_disjoint(&counted) {
                *total.get_or_insert(0.0) += riders_an_hour(&own, trains.len(), end)?;
                counted.extend(trains);
            }
        }
        total
    }

    /// Runs a copy of the ride, and gives every departure and the time at the end. It is `None` if a train stalls.
    fn trial_run(&self, tracks: &Network) -> Option<(Vec<Departure>, f64)> {
        let trains: Vec<Train> = self.trains.iter().filter(|train| train.is_solid()).cloned().collect();
        let mut ride = Self { trains, ..self.clone() };
        let mut departures = Vec::new();
        for _ in 0..TRIAL_SECONDS * TRIAL_HZ {
            ride.tick(tracks, 1.0 / f64::from(TRIAL_HZ));
            for &(train, event) in &ride.events {
                match event {
                    Event::Dispatched(station) => {
                        let settings = ride.train(train)?.settings();
                        let riders = settings.cars * settings.seats;
                        departures.push(Departure { station, train, time: ride.time, riders });
                    }
                    Event::RolledBack(_) => return None,
                    _ => {}
                }
            }
        }
        Some((departures, ride.time))
    }
}

/// The rate of one station's `departures`, which are of a `round` of so many trains, in a trial that lasted until
/// `end`.
fn riders_an_hour(departures: &[&Departure], round: usize, end: f64) -> Option<f64> {
    let longest_gap = departures.windows(2).map(|pair| pair[1].time - pair[0].time).fold(0.0, f64::max);
    let keep_coming = end - departures.last()?.time <= OVERDUE * longest_gap;

    // The first round is not yet in step, and only whole rounds count.
    let departures = departures.get(round..)?;
    let count = departures.len().checked_sub(1)? / round * round;
    let riders: f64 = departures[..count].iter().map(|departure| f64::from(departure.riders)).sum();
    (keep_coming && count > 0).then(|| riders * SECONDS_PER_HOUR / (departures[count].time - departures[0].time))
}
