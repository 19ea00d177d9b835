//! Looking at a fleet's vehicles one by one.

use std::hash::Hasher;

use glam::{Quat, Vec3};

use super::Fleet;
use super::chunk::CHUNK_SIZE;
use super::scalar::{ScalarState, catch_up};
use super::state::{RIDING, State};
use crate::STANDARD_GRAVITY;
use crate::race::{Driver, Entrant, Timing};
use crate::sim::{Moment, Racer, RacerId, RunLimit};
use crate::vehicle::{Body, Controls};

/// An automatic driver that has not done its laps is looked at once in this many seconds: its run ends only after a minute
/// of getting nowhere.
const SELDOM: f64 = 10.0;

impl Fleet {
    fn get(&self, index: usize) -> Option<(&ScalarState, State<f32>)> {
        let chunk = self.chunks.get(index / CHUNK_SIZE)?;
        Some((chunk.scalars().get(index % CHUNK_SIZE)?, chunk.state(index % CHUNK_SIZE)))
    }

    /// Where a vehicle is and how it moves, in world space.
    pub fn body(&self, index: usize) -> Option<Body> {
        self.get(index).map(|(scalar, state)| scalar.now(&state, &self.course).0)
    }

    /// The controls that a vehicle has been given for its next tick.
    pub fn controls(&self, index: usize) -> Option<Controls> {
        self.get(index).map(|(_, state)| state.next_controls())
    }

    /// A vehicle's laps and their times. The clock of the lap that is under way may be a second behind.
    pub fn timing(&self, index: usize) -> Option<&Timing> {
        Some(self.chunks.get(index / CHUNK_SIZE)?.scalars().get(index % CHUNK_SIZE)?.competitor.laps.timing())
    }

    /// All that there is to know of a vehicle, as a [`Simulation`](crate::sim::Simulation) would show it. It allocates and
    /// is slow, so [observe](Self::observe) what you need on every tick. It has no name, and its wheels neither steer nor spin.
    pub fn racer(&self, index: usize) -> Option<Racer> {
        let (scalar, state) = self.get(index)?;
        let course = &self.course;
        let (body, memory) = scalar.now(&state, course);
        let mut competitor = scalar.competitor.clone();
        if state.mode == RIDING {
            catch_up(&mut competitor.laps, &state, course, self.ticks - scalar.synced_tick);
        }
        let mut vehicle = self.chunks[index / CHUNK_SIZE].vehicle(index % CHUNK_SIZE);
        vehicle.set_compact_state(&memory, state.gearbox(), &body, &course.world());
        let entrant =
            Entrant::new(vehicle.settings().clone(), scalar.start()).with_driver(scalar.driver).with_ghost(true);
        competitor.tally.top_speed = state.top_speed.sqrt();
        competitor.tally.peak_g = state.peak.sqrt() / STANDARD_GRAVITY;
        let felt = Quat::from(state.ground.frame) * Vec3::from(state.felt);
        let racer = Racer::unhosted(entrant, RacerId(index), vehicle, body, &course.world());
        Some(racer.with_past(course.route.clone(), competitor, felt))
    }

    /// Whether a run is over. It is slow, so ask about once in each simulated second.
    pub fn has_reached(&self, finish: &mut RunLimit) -> bool {
        let moment = Moment { ticks: self.ticks, hz: self.course.hz, tracks: &self.course.tracks, countdown: 0.0 };
        finish.look_at(self.len(), &moment, |index, goal, unseen| {
            let scalar = &self.chunks[index / CHUNK_SIZE].scalars()[index % CHUNK_SIZE];
            let is_due = scalar.driver != Driver::Auto || unseen >= SELDOM;
            if is_due || scalar.competitor.laps.timing().laps() >= goal { self.racer(index) } else { None }
        })
    }

    /// A digest of every bit of every vehicle's pose and velocities. Runs that have parted ways differ in it.
    pub fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for body in (0..self.len()).filter_map(|index| self.body(index)) {
            body.digest(&mut hasher);
        }
        hasher.finish()
    }
}
