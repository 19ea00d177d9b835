//! Keeping the ghost of a vehicle's quickest lap.

use trackbound::race::Timing;
use trackbound::sim::Racer;

use super::Ghost;

/// A lap has only just begun if its time is under this many ticks.
const TICKS_AT_LINE: f64 = 1.5;

/// Records the poses of a vehicle's laps, and keeps the quickest as a [`Ghost`].
///
/// Call [`record`](Self::record) after each tick. After a rollback, the new poses take the place of the old.
#[derive(Clone, Debug, Default)]
#[doc(alias = "best lap", alias = "time trial")]
pub struct LapRecorder {
    /// The present lap so far, if the recorder saw it begin.
    lap: Option<Ghost>,
    /// The vehicle's lap clock at the last tick.
    last_reading: Option<LapClock>,
    best: Option<TimedLap>,
}

/// How far a vehicle is through its race.
#[derive(Clone, Copy, Debug)]
struct LapClock {
    /// How many laps are done.
    laps: u32,
    /// The time of the present lap so far, in seconds.
    running: f64,
}

#[derive(Clone, Debug)]
struct TimedLap {
    ghost: Ghost,
    /// The lap's time, in seconds.
    time: f64,
}

impl LapRecorder {
    /// The quickest whole lap that has been recorded. Its times count from the start line.
    pub fn best(&self) -> Option<&Ghost> {
        self.best.as_ref().map(|best| &best.ghost)
    }

    /// Records the tick of `dt` seconds that a `racer` has just run. It does nothing if the racer's laps are not timed.
    pub fn record(&mut self, racer: &Racer, dt: f64) {
        let Some(timing) = racer.timing() else { return };
        let now = LapClock { laps: timing.laps(), running: timing.running() };
        let before = self.last_reading.replace(now);
        let is_at_line = now.running <= TICKS_AT_LINE * dt;
        let is_new_lap =
            before.is_none_or(|before| before.laps != now.laps || (before.running > now.running && is_at_line));
        if is_new_lap {
            if before.is_some_and(|before| before.laps + 1 == now.laps) {
                self.finish_lap(racer, timing);
            }
            self.lap = is_at_line.then(|| Ghost::new("lap"));
            // The line is between two ticks, so a lap has a pose from beyond each end.
            self.add_pose(now.running - dt, racer, 0.0);
        }
        self.add_pose(now.running, racer, 1.0);
    }

    /// Drops the lap that is under way. Call it when a saved game is loaded, since that lap was driven in another run.
    pub fn abandon_lap(&mut self) {
        self.lap = None;
        self.last_reading = None;
    }

    /// Keeps the lap that has just ended, if it is the quickest yet.
    fn finish_lap(&mut self, racer: &Racer, timing: &Timing) {
        let Some(time) = timing.last() else { return };
        self.add_pose(time + timing.running(), racer, 1.0);
        if let Some(ghost) = self.lap.take()
            && self.best.as_ref().is_none_or(|best| time < best.time)
        {
            self.best = Some(TimedLap { ghost, time });
        }
    }

    /// Adds to the present lap the pose that a `racer` had at a `blend` of the way through its last tick.
    fn add_pose(&mut self, time: f64, racer: &Racer, blend: f32) {
        if let Some(lap) = &mut self.lap {
            let (position, rotation) = racer.pose(blend);
            lap.record(time, position, rotation);
        }
    }
}
