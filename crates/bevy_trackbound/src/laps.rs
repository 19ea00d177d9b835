//! A vehicle's laps and their times.

use bevy::prelude::*;
use trackbound::race;
use trackbound::sim::Racer;

/// A vehicle's laps and their times. Insert it on a vehicle, and it is kept up to date.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_trackbound::vehicle::race"]
pub struct Laps {
    /// How many laps the vehicle has done.
    pub count: u32,
    /// The sector that the vehicle is in, from 0.
    pub sector: usize,
    /// The time of the present lap so far, in seconds.
    pub running: f64,
    /// The time of the last lap, in seconds.
    pub last: Option<f64>,
    /// The time of the quickest lap, in seconds.
    pub best: Option<f64>,
    /// The time of the whole race in seconds, once the vehicle has finished.
    pub finish: Option<f64>,
    /// How far the vehicle has got from the line, in metres.
    pub progress: f64,
    /// Whether the vehicle is going backwards.
    pub is_wrong_way: bool,
}

impl Laps {
    pub(crate) fn of(racer: &Racer) -> Option<Self> {
        let timing = racer.timing()?;
        let laps = racer.laps().map(|(_, laps)| laps);
        Some(Self {
            count: timing.laps(),
            sector: timing.sector(),
            running: timing.running(),
            last: timing.last(),
            best: timing.best(),
            finish: racer.finish_time(),
            progress: laps.map_or(0.0, race::Laps::progress),
            is_wrong_way: laps.is_some_and(race::Laps::is_wrong_way),
        })
    }
}
