//! A ghost or a recording to race against.

use std::path::Path;

use trackbound::glam::{Quat, Vec3};
use trackbound::sim::{Racer, Simulation};

use super::ghost::is_ghost;
use super::{Ghost, Recording, is_recording};
use crate::Error;
use crate::source::read_bytes;

/// An earlier run to race against: where to draw it, and the time gap to it.
///
/// ```
/// # use trackbound::glam::{Quat, Vec3};
/// # use trackbound_io::{Ghost, Rival};
/// let mut ghost = Ghost::new("best lap");
/// for tick in 0..=600 {
///     ghost.record(f64::from(tick) / 60.0, Vec3::X * tick as f32, Quat::IDENTITY); // 60 m/s
/// }
/// let mut rival = Rival::of_lap(ghost);
/// let gap = rival.update(2.5, Vec3::X * 120.0).ok_or("off its path")?;
/// assert!((gap - 0.5).abs() < 0.001); // it was here half a second ago
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "time gap", alias = "time trial", alias = "delta")]
pub struct Rival {
    ghost: Ghost,
    /// Whether the ghost begins again with each lap. Otherwise it runs once, from the simulation's start.
    is_lap: bool,
    /// The time on the ghost's clock at the last update, in seconds.
    time: f64,
    /// How many laps the racer that is followed had done at the last update.
    laps: u32,
    /// The last gap that could be measured, in seconds.
    gap: Option<f64>,
}

impl Rival {
    /// A rival that drives its `ghost` again on each lap, from the line.
    pub fn of_lap(ghost: Ghost) -> Self {
        Self { ghost, is_lap: true, time: 0.0, laps: 0, gap: None }
    }

    /// A rival that drives its `ghost` once, from the start of the simulation.
    pub fn of_run(ghost: Ghost) -> Self {
        Self { is_lap: false, ..Self::of_lap(ghost) }
    }

    /// Reads a rival from a file. A ghost is taken as a [lap](Self::of_lap), and a recording's first vehicle or train as a
    /// whole [run](Self::of_run).
    ///
    /// # Errors
    /// If the file cannot be read, is neither of those, is cut short or altered, or has nothing to race.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&path, &read_bytes(path.as_ref())?)
    }

    /// Takes `bytes` as if they had been [read](Self::read) from `path`.
    ///
    /// # Errors
    /// If the bytes are neither a recording nor a ghost, are cut short or altered, or have nothing to race.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let path = path.as_ref();
        let rival = if is_recording(bytes) {
            Self::of_run(Recording::from_bytes(path, bytes)?.ghosts().first().cloned().unwrap_or_default())
        } else if is_ghost(bytes) {
            Self::of_lap(Ghost::from_bytes(path, bytes)?)
        } else {
            return Err(Error::of_file(path, "this is neither a Trackbound recording nor a ghost"));
        };
        if rival.ghost.key_count() < 2 {
            return Err(Error::of_file(
                path,
                "this has no run of a vehicle or a train in it, so there is nothing to race",
            ));
        }
        Ok(rival)
    }

    /// Whether a file's `bytes` begin as those of a recording or a ghost do, whether or not the rest is sound.
    pub fn is_rival_file(bytes: &[u8]) -> bool {
        is_recording(bytes) || is_ghost(bytes)
    }

    /// The rival's poses.
    pub fn ghost(&self) -> &Ghost {
        &self.ghost
    }

    /// Measures the gap of a `sim`'s first vehicle, or else of its first train. Call it after each tick.
    pub fn follow<H>(&mut self, sim: &Simulation<H>) -> Option<f64> {
        if let Some(racer) = sim.racers().first() {
            return self.follow_racer(racer, sim.time());
        }
        let frame = sim.ride().trains().first()?.frame(sim.tracks())?;
        self.update(sim.time(), frame.position.as_vec3())
    }

    /// Measures the gap of a `racer`, whose simulation has run for `time` seconds. Call it after each tick.
    pub fn follow_racer(&mut self, racer: &Racer, time: f64) -> Option<f64> {
        let position = racer.body().position;
        let Some(timing) = racer.timing().filter(|_| self.is_lap) else { return self.update(time, position) };
        // The tick that crosses the line still belongs to the lap that it ends, so that gives the gap of the whole lap.
        let has_ended_lap = timing.laps() > std::mem::replace(&mut self.laps, timing.laps());
        let ended_lap = timing.last().filter(|_| has_ended_lap).unwrap_or(0.0);
        self.update(ended_lap + timing.running(), position)
    }

    /// Measures the [gap](Ghost::gap) of anything that is at a `position`, at a `time` in seconds on the rival's clock.
    pub fn update(&mut self, time: f64, position: Vec3) -> Option<f64> {
        // After a new lap or a restart, the last gap says nothing of where the rival is.
        let last_gap = self.gap.filter(|_| time >= self.time);
        let gap = self.ghost.gap(time, position, last_gap);
        self.time = time;
        self.gap = gap.or(last_gap);
        gap
    }

    /// The last gap that could be measured, in seconds. It is positive behind the rival, and negative ahead.
    pub fn gap(&self) -> Option<f64> {
        self.gap
    }

    /// The time on the rival's clock at the last update, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Where to draw the rival, so many `seconds` before the last update.
    pub fn pose(&self, seconds: f64) -> Option<(Vec3, Quat)> {
        self.ghost.pose(self.time - seconds)
    }
}
