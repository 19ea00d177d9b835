//! A few hundred vehicles that one thread steps: in groups of lanes, and then alone where they must be.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::batch::{Control, Reading};
use super::lanes::{Lanes, Lanewise};
use super::model::LaneModel;
use super::ride::ride;
use super::scalar::ScalarState;
use super::state::{ALONE, RIDING, State};
use super::wheels::WheelConstraint;
use super::wide::WithLanes;
use super::{Course, SharedModel};
use crate::math::cache::prefetch;
use crate::vehicle::laws::tyre::WarmStart;
use crate::vehicle::{MAX_WHEELS, Vehicle};

/// How many vehicles a chunk holds. It is a whole number of groups of any width.
pub(super) const CHUNK_SIZE: usize = 256;

/// One vehicle, lent out of its chunk.
pub(super) struct Loan<'a> {
    pub state: State<f32>,
    pub scalar: &'a mut ScalarState,
    pub shared: &'a mut SharedModel,
    /// A vehicle that has this one's settings and warm starts.
    pub vehicle: &'a mut Vehicle,
}

/// A chunk, whatever its lanes are.
pub(super) trait Chunk: Send + Sync {
    fn lanes(&self) -> usize;
    fn scalars(&self) -> &[ScalarState];
    fn state(&self, index: usize) -> State<f32>;

    /// A copy of one vehicle, with its warm starts and nothing else that it remembers.
    fn vehicle(&self, index: usize) -> Vehicle;

    /// An empty chunk to follow this one, which shares what it can.
    fn successor(&self) -> Box<dyn Chunk>;

    /// Adds a vehicle that must still be started.
    fn push(&mut self, scalar: ScalarState, shared: SharedModel);

    /// Lends a vehicle out, and takes back what was made of it.
    fn lend(&mut self, index: usize, change: &mut dyn FnMut(&mut Loan));

    /// Puts a vehicle's settings in the lanes.
    fn fit(&mut self, index: usize, model: &LaneModel<f32>);

    /// Runs the `ticks` that end at these numbers, and says how many steps were taken alone.
    fn run(&mut self, ticks: std::ops::Range<u64>, course: &Course) -> u64;

    fn control(&mut self, columns: &[Control], values: &[f32]);
    fn observe(&self, columns: &[Reading], values: &mut [f32], course: &Course);
}

/// The vehicles of one set of lanes.
struct Group<R> {
    state: State<R>,
    /// The model, which groups of the same vehicles share.
    model: Arc<LaneModel<R>>,
}

/// What the lanes work in.
#[derive(Default)]
struct Scratch<R: Lanes> {
    /// A group as it was before its tick, for the vehicles that must take that again.
    state: State<R>,
    warm_starts: ArrayVec<WarmStart<R>, MAX_WHEELS>,
    constraints: ArrayVec<WheelConstraint<R>, MAX_WHEELS>,
}

/// A chunk whose lanes are `R`.
struct LaneChunk<R> {
    groups: Vec<Group<R>>,
    /// The warm starts of each group in turn.
    warm_starts: Vec<WarmStart<R>>,
    supports: usize,
    shared_models: Vec<SharedModel>,
    scalars: Vec<ScalarState>,
    /// This takes the part of any vehicle that is stepped alone.
    scalar_vehicle: Vehicle,
}

/// Makes an empty chunk, for vehicles with as many wheels or thrusters as this one.
pub(super) struct NewChunk<'a>(pub &'a Vehicle);

impl WithLanes for NewChunk<'_> {
    type Output = Box<dyn Chunk>;

    fn with<R: Lanes>(self) -> Box<dyn Chunk> {
        Box::new(LaneChunk::<R>::new(self.0, Arc::default()))
    }
}

impl<R: Lanes> LaneChunk<R> {
    /// An empty chunk, which has its first group from the start, with this `model`.
    fn new(vehicle: &Vehicle, model: Arc<LaneModel<R>>) -> Self {
        let supports = vehicle.warm_starts().count();
        let mut groups = Vec::with_capacity(CHUNK_SIZE / R::COUNT);
        groups.push(Group { state: State::default(), model });
        Self {
            groups,
            warm_starts: vec![WarmStart::default(); CHUNK_SIZE / R::COUNT * supports],
            supports,
            shared_models: Vec::with_capacity(CHUNK_SIZE),
            scalars: Vec::with_capacity(CHUNK_SIZE),
            scalar_vehicle: vehicle.clone(),
        }
    }

    fn last_model(&self) -> Arc<LaneModel<R>> {
        self.groups[self.groups.len() - 1].model.clone()
    }

    fn warm_starts_of(&self, index: usize) -> std::ops::Range<usize> {
        index / R::COUNT * self.supports..(index / R::COUNT + 1) * self.supports
    }

    /// Lends a vehicle out as it was in a `state`.
    fn lend_as(&mut self, index: usize, state: State<f32>, change: &mut dyn FnMut(&mut Loan)) {
        let range = self.warm_starts_of(index);
        let lane = index % R::COUNT;
        let warm_starts = &mut self.warm_starts[range];
        let vehicle = &mut self.scalar_vehicle;
        let shared = &mut self.shared_models[index];
        vehicle.take_model_of(&shared.vehicle);
        vehicle.set_warm_starts(warm_starts.iter().map(|warm_start| warm_start.lane(lane)));
        let mut loan = Loan { state, scalar: &mut self.scalars[index], shared, vehicle };
        change(&mut loan);
        for (warm_start, one) in warm_starts.iter_mut().zip(loan.vehicle.warm_starts()) {
            warm_start.set_lane(lane, &one);
        }
        self.groups[index / R::COUNT].state.set_lane(lane, &loan.state);
    }

    /// Steps one group in its lanes, and says whether any of them has more to do.
    #[inline(never)]
    fn ride(&mut self, first: usize, scratch: &mut Scratch<R>, course: &Course) -> bool {
        let range = self.warm_starts_of(first);
        let mut has_more = true;
        // A large fleet is far bigger than the cache.
        if let Some(next) = self.groups.get(first / R::COUNT + 1) {
            prefetch(next, size_of_val(next));
            prefetch(&self.warm_starts[range.end..], range.len() * size_of::<WarmStart<R>>());
        }
        let Group { state, model } = &mut self.groups[first / R::COUNT];
        let warm_starts = &mut self.warm_starts[range];
        let shared_models = &self.shared_models[first..];
        scratch.state = *state;
        scratch.warm_starts.copy_from_slice(warm_starts);
        R::run(
            #[inline(always)]
            || {
                if R::any(state.mode.is_over(ALONE)) {
                    ride(state, warm_starts, &mut scratch.constraints, model, shared_models, course);
                    has_more = R::any(
                        state.mode.is_under(RIDING) | state.distance_to_sync.min(state.time_to_sync).is_under(0.0),
                    );
                }
            },
        );
        has_more
    }

    /// Finishes the tick that ends `now` for one vehicle, and says whether it took that alone.
    fn finish(&mut self, index: usize, before: &Scratch<R>, now: u64, course: &Course) -> bool {
        let range = self.warm_starts_of(index);
        let lane = index % R::COUNT;
        let state = &mut self.groups[index / R::COUNT].state;
        if state.mode.lane(lane) != RIDING {
            let warm_starts = self.warm_starts[range].iter_mut().zip(&before.warm_starts);
            for (warm_start, old) in warm_starts {
                warm_start.set_lane(lane, &old.lane(lane));
            }
            self.lend_as(index, before.state.lane(lane), &mut |loan| {
                loan.scalar.leave_lanes(&mut loan.state, course, now - 1);
                loan.scalar.tick(&mut loan.state, loan.vehicle, loan.shared, course);
            });
            return true;
        }
        let is_at_line = state.distance_to_sync.lane(lane) < 0.0;
        if is_at_line || state.time_to_sync.lane(lane) < 0.0 {
            let scalar = &mut self.scalars[index];
            let mut after = state.lane(lane);
            // A lap is timed from the tick in which it ends.
            if is_at_line {
                scalar.sync_laps(&mut before.state.lane(lane), course, now - 1);
            }
            scalar.sync_laps(&mut after, course, now);
            state.distance_to_sync.set_lane(lane, &after.distance_to_sync);
            state.time_to_sync.set_lane(lane, &after.time_to_sync);
            state.mode.set_lane(lane, &after.mode);
        }
        false
    }
}

impl<R: Lanes> Chunk for LaneChunk<R> {
    fn lanes(&self) -> usize {
        R::COUNT
    }

    fn scalars(&self) -> &[ScalarState] {
        &self.scalars
    }

    fn state(&self, index: usize) -> State<f32> {
        self.groups[index / R::COUNT].state.lane(index % R::COUNT)
    }

    fn vehicle(&self, index: usize) -> Vehicle {
        let mut vehicle = Vehicle::clone(&self.shared_models[index].vehicle);
        let lane = index % R::COUNT;
        let warm_starts = self.warm_starts[self.warm_starts_of(index)].iter();
        vehicle.set_warm_starts(warm_starts.map(|warm_start| warm_start.lane(lane)));
        vehicle
    }

    fn successor(&self) -> Box<dyn Chunk> {
        Box::new(Self::new(&self.scalar_vehicle, self.last_model()))
    }

    fn push(&mut self, scalar: ScalarState, shared: SharedModel) {
        if self.scalars.len() == self.groups.len() * R::COUNT {
            self.groups.push(Group { state: State::default(), model: self.last_model() });
        }
        self.scalars.push(scalar);
        self.shared_models.push(shared);
    }

    fn lend(&mut self, index: usize, change: &mut dyn FnMut(&mut Loan)) {
        self.lend_as(index, self.state(index), change);
    }

    fn fit(&mut self, index: usize, one: &LaneModel<f32>) {
        let model = &mut self.groups[index / R::COUNT].model;
        let lane = index % R::COUNT;
        if !model.has(lane, one) {
            Arc::make_mut(model).set_lane(lane, one);
        }
    }

    fn run(&mut self, ticks: std::ops::Range<u64>, course: &Course) -> u64 {
        let mut scratch = Scratch::default();
        let mut alone = 0;
        scratch.warm_starts.extend((0..self.supports).map(|_| WarmStart::default()));
        scratch.constraints.extend((0..self.supports).map(|_| WheelConstraint::default()));
        for now in ticks {
            for first in (0..self.scalars.len()).step_by(R::COUNT) {
                if self.ride(first, &mut scratch, course) {
                    for index in first..self.scalars.len().min(first + R::COUNT) {
                        alone += u64::from(self.finish(index, &scratch, now, course));
                    }
                }
            }
        }
        alone
    }

    fn control(&mut self, columns: &[Control], values: &[f32]) {
        for (group, rows) in self.groups.iter_mut().zip(values.chunks(R::COUNT * columns.len().max(1))) {
            for (column, control) in columns.iter().enumerate() {
                control.work(&mut group.state, rows[column..].iter().step_by(columns.len()).copied());
            }
        }
    }

    fn observe(&self, columns: &[Reading], values: &mut [f32], course: &Course) {
        let groups = self.groups.iter().zip(self.scalars.chunks(R::COUNT));
        for ((group, scalars), rows) in groups.zip(values.chunks_mut(R::COUNT * columns.len().max(1))) {
            R::run(
                #[inline(always)]
                || {
                    for (column, reading) in columns.iter().enumerate() {
                        let lanes = reading.take(&group.state, scalars, course);
                        let cells = rows[column..].iter_mut().step_by(columns.len());
                        for (lane, cell) in cells.enumerate() {
                            *cell = lanes.lane(lane);
                        }
                    }
                },
            );
        }
    }
}
