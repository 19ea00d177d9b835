//! When a vehicle's run is over.

use super::{Coverage, Ending, Moment, STILL_SECONDS};
use crate::race::{Driver, Laps, Route};
use crate::sim::Racer;
use crate::vehicle::State;

/// Under this speed a vehicle is standing still, in m/s.
const STILL_SPEED: f32 = 0.01;
/// A vehicle has fallen after this many seconds in the air with no road under it.
const FALLING: f64 = 10.0;
/// A vehicle is stuck after this many seconds without reaching new track or a gate.
const PATIENCE: f64 = 60.0;
/// A vehicle has missed a gate once it has gone round more than this many times without passing one.
const LAPS_TO_A_GATE: u32 = 2;
/// A vehicle rolls off the start of an open route if the next tick would take it this many metres past that.
const OFF_THE_START: f64 = 0.01;

/// Watches one vehicle.
#[derive(Clone, Debug, Default)]
pub(super) struct RacerWatch {
    pub ending: Option<Ending>,
    /// When the vehicle was last looked at, in seconds.
    pub seen: f64,
    coverage: Coverage,
    /// The lap and the sector that the race's timing last had the vehicle in.
    stage: (u32, usize),
    /// How many laps of its route the vehicle had done by then.
    rounds: u32,
    /// When the vehicle last got further, in seconds.
    advanced: f64,
    /// When the vehicle last moved, in seconds.
    moved: f64,
    /// When the vehicle last had something under it, in seconds.
    supported: f64,
}

impl RacerWatch {
    /// Why the `racer`'s run ends at this `moment`, if it does, for a `goal` of so many laps.
    pub fn look(&mut self, racer: &Racer, moment: &Moment, goal: u32) -> Option<Ending> {
        let now = moment.ticks as f64 / moment.hz;
        let is_driven = racer.driver() == Driver::Auto && racer.laps().is_some();
        let stage = racer.timing().map_or((0, 0), |timing| (timing.laps(), timing.sector()));
        let (laps_done, _) = stage;
        let rounds = racer.laps().map_or(0, |(_, laps)| laps.timing().laps());
        self.seen = now;
        if laps_done >= goal {
            return Some(Ending::Finished);
        }
        if self.stage != stage {
            self.stage = stage;
            self.rounds = rounds;
            self.advanced = now;
        }
        if let Some((route, laps)) = racer.laps() {
            if rounds.saturating_sub(self.rounds) > LAPS_TO_A_GATE {
                return Some(Ending::Stuck);
            }
            if laps.is_finished() && !is_driven && laps_done > 0 {
                return Some(Ending::Finished);
            }
            let has_lapped_backwards = laps.net_distance() <= -f64::from(goal) * route.length();
            if has_lapped_backwards || (!is_driven && rolls_off_the_start(racer, route, laps, moment)) {
                return Some(Ending::Reversed);
            }
            if self.coverage.extend(laps.net_distance()) {
                self.advanced = now;
            }
        }
        self.run_clocks(racer, now, moment.countdown, racer.is_steered(moment.tracks))
    }

    /// A vehicle that `is_driven` is put back if it stops or falls, so neither ends its run.
    fn run_clocks(&mut self, racer: &Racer, now: f64, countdown: f64, is_driven: bool) -> Option<Ending> {
        let vehicle = racer.vehicle();
        // A script may be about to do anything, so the waits start when it is over.
        let script = if racer.driver() == Driver::Script { racer.script().duration() } else { 0.0 };
        let is_early = now <= countdown + script;
        if is_early {
            self.advanced = now;
        }
        if is_early || is_driven || (racer.body().velocity.length() > STILL_SPEED && !vehicle.is_parked()) {
            self.moved = now;
        }
        if is_early || is_driven || vehicle.state() != State::Air || vehicle.place().is_some() {
            self.supported = now;
        }
        let deadlines = [
            (self.moved + STILL_SECONDS, Ending::Stopped),
            (self.supported + FALLING, Ending::Fell),
            (self.advanced + PATIENCE, Ending::Stuck),
        ];
        deadlines.into_iter().find(|&(deadline, _)| now >= deadline).map(|(_, ending)| ending)
    }
}

fn rolls_off_the_start(racer: &Racer, route: &Route, laps: &Laps, moment: &Moment) -> bool {
    let (id, distance) = route.place(laps.distance());
    let Some(track) = moment.tracks.get(id).filter(|_| !route.is_closed()) else { return false };
    let speed = racer.body().velocity.as_dvec3().dot(track.frame(distance).forward);
    racer.vehicle().is_on_road() && laps.distance() + speed / moment.hz < -OFF_THE_START
}
