//! When a run ends.

use std::ops::RangeInclusive;

use trackbound::race::Rules;
use trackbound::scene::{Scene, Stage};
use trackbound::sim::RunLimit;

use crate::Error;

/// When a run ends. With neither a count of laps nor a time, it lasts for its race's laps, or else for one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Goal {
    /// The run ends after this many laps, or when nothing is getting any further.
    pub laps: Option<u32>,
    /// The run lasts exactly this many seconds. With `laps`, it lasts at most this long.
    pub seconds: Option<f64>,
}

impl Goal {
    /// The times that a run may last, in seconds.
    pub const SECONDS: RangeInclusive<f64> = 0.0..=1e7;

    /// A run of so many `laps`.
    pub const fn laps(laps: u32) -> Self {
        Self { laps: Some(laps), seconds: None }
    }

    /// A run of so many `seconds`.
    pub const fn seconds(seconds: f64) -> Self {
        Self { laps: None, seconds: Some(seconds) }
    }

    /// Refuses a goal that no run could have.
    ///
    /// # Errors
    /// If it has no laps, or its time is not from 0 to ten million seconds.
    pub fn check(&self) -> Result<(), Error> {
        if self.laps == Some(0) {
            return Err(Error::option("laps", "this must be at least 1"));
        }
        if self.seconds.is_some_and(|seconds| !Self::SECONDS.contains(&seconds)) {
            return Err(Error::option("seconds", "this must be from 0 to 10000000"));
        }
        Ok(())
    }

    /// Makes a `scene`'s race, if it has one, finish with the run. `stage` is that scene, built, and is changed to match.
    pub fn set_race_length(&self, scene: &mut Scene, stage: &mut Stage) {
        if let Some(race) = &mut scene.race {
            let default_laps = if self.seconds.is_none() { Some(1) } else { None };
            race.laps = self.laps.or(race.laps).or(default_laps);
            stage.rules.laps = race.laps;
        }
    }

    /// The laps after which the run ends, under these `rules`.
    pub(super) fn last_lap(&self, rules: &Rules) -> Option<u32> {
        match (self.laps, self.seconds) {
            (None, None) => Some(rules.laps.unwrap_or(1)),
            (laps, _) => laps,
        }
    }

    /// The tick at which the run ends, at `hz` ticks a second.
    pub(super) fn last_tick(&self, hz: f64) -> Option<u64> {
        self.seconds.map(|seconds| (seconds * hz).round() as u64)
    }

    /// The limit that watches for this goal.
    pub(super) fn limit(&self, rules: &Rules, hz: f64) -> RunLimit {
        RunLimit::new(self.last_lap(rules), self.last_tick(hz))
    }
}
