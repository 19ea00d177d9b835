//! A few hundred vehicles that one thread steps: in groups of lanes, and then alone where they must be.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::events::{FleetEvent, Log};
use super::lanes::{Lanes, WithLanes, set_lanes};
use super::model::LaneModel;
use super::reading::Reader;
use super::ride::{Workspace, ride};
use super::scalar::ScalarState;
use super::state::{ALONE, RIDING, State};
use super::{Control, Course, Layout, Reading, SharedModel};
use crate::Error;
use crate::math::Lanewise;
use crate::math::cache::prefetch;
use crate::race::Driver;
use crate::vehicle::laws::tyre::WarmStart;
use crate::vehicle::{MAX_THRUSTERS, MAX_WHEELS, Scales, Start, Vehicle};

/// How many vehicles a chunk holds. It is a whole number of groups of any width.
pub(super) const CHUNK_SIZE: usize = 256;

/// One vehicle, lent out of its chunk.
pub(super) struct Loan<'a> {
    pub state: State<f32>,
    pub scalar: &'a mut ScalarState,
    pub shared: &'a mut Arc<SharedModel>,
    /// A vehicle that has this one's settings, scales, last controls and warm starts.
    pub vehicle: &'a mut Vehicle,
    pub log: Log<'a>,
}

/// A chunk, whatever its lanes are.
pub(super) trait Chunk: Send + Sync {
    fn lanes(&self) -> usize;
    fn scalars(&self) -> &[ScalarState];
    fn state(&self, index: usize) -> State<f32>;
    fn shared(&self, index: usize) -> &SharedModel;

    /// What happened in the last run.
    fn events(&self) -> &[FleetEvent];

    /// A copy of one vehicle, with its scales, controls and warm starts, and nothing else that it remembers.
    fn vehicle(&self, index: usize) -> Vehicle;

    /// An empty chunk to follow this one, which shares what it can.
    fn successor(&self) -> Box<dyn Chunk>;

    /// Adds a vehicle that must still be started.
    fn push(&mut self, scalar: ScalarState, shared: Arc<SharedModel>);

    /// Lends a vehicle out, and takes back what was made of it.
    fn lend(&mut self, index: usize, change: &mut dyn FnMut(&mut Loan));

    /// Starts a vehicle afresh at the tick `now`: at a `start`, or else at the one that it had last.
    fn reset(&mut self, index: usize, start: Option<&Start>, course: &Course, now: u64) -> Result<(), Error>;

    fn set_scales(&mut self, index: usize, scales: Scales);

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
    /// A bit for each lane whose controls the game sets.
    players: u32,
}

/// What the lanes work in.
#[derive(Default)]
struct Scratch<R: Lanes> {
    /// A group as it was before its tick, for the vehicles that must take that again.
    state: State<R>,
    warm_starts: ArrayVec<WarmStart<R>, MAX_WHEELS>,
    workspace: Workspace<R>,
}

/// A chunk whose lanes are `R`.
struct LaneChunk<R> {
    /// The index in the fleet of the chunk's first vehicle.
    first_vehicle: usize,
    groups: Vec<Group<R>>,
    /// The warm starts of each group in turn.
    warm_starts: Vec<WarmStart<R>>,
    /// The warm starts of each vehicle's thrusters. It is empty until a vehicle has both those and wheels.
    spare_thrusters: Vec<[WarmStart<f32>; MAX_THRUSTERS]>,
    /// The last start of each vehicle for which that was not a place on the road.
    free_starts: BTreeMap<usize, Start>,
    layout: Layout,
    shared_models: Vec<Arc<SharedModel>>,
    scalars: Vec<ScalarState>,
    /// What happened in the last run, if the fleet keeps events.
    events: Option<Vec<FleetEvent>>,
    /// This takes the part of any vehicle that is stepped alone.
    scalar_vehicle: Vehicle,
}

/// Makes a fleet's first chunk, for vehicles with as many wheels or thrusters as this one.
pub(super) struct NewChunk<'a> {
    pub vehicle: &'a Vehicle,
    pub layout: Layout,
    pub keeps_events: bool,
}

impl WithLanes for NewChunk<'_> {
    type Output = Box<dyn Chunk>;

    fn with<R: Lanes>(self) -> Box<dyn Chunk> {
        Box::new(LaneChunk::<R>::new(&self, 0, Arc::default()))
    }
}

impl<R: Lanes> LaneChunk<R> {
    /// An empty chunk, which has its first group from the start, with this `model`.
    fn new(like: &NewChunk, first_vehicle: usize, model: Arc<LaneModel<R>>) -> Self {
        let mut groups = Vec::with_capacity(CHUNK_SIZE / R::COUNT);
        groups.push(Group { state: State::default(), model, players: 0 });
        Self {
            first_vehicle,
            groups,
            warm_starts: vec![WarmStart::default(); CHUNK_SIZE / R::COUNT * like.layout.supports],
            spare_thrusters: Vec::new(),
            free_starts: BTreeMap::new(),
            layout: like.layout,
            shared_models: Vec::with_capacity(CHUNK_SIZE),
            scalars: Vec::with_capacity(CHUNK_SIZE),
            events: like.keeps_events.then(|| Vec::with_capacity(CHUNK_SIZE)),
            scalar_vehicle: like.vehicle.clone(),
        }
    }

    fn last_model(&self) -> Arc<LaneModel<R>> {
        self.groups[self.groups.len() - 1].model.clone()
    }

    fn warm_starts_of(&self, index: usize) -> std::ops::Range<usize> {
        index / R::COUNT * self.layout.supports..(index / R::COUNT + 1) * self.layout.supports
    }

    /// Lends a vehicle out as it was in a `state`, for the tick that ends `now`.
    fn lend_as(&mut self, index: usize, state: State<f32>, now: u64, change: &mut dyn FnMut(&mut Loan)) {
        let range = self.warm_starts_of(index);
        let lane = index % R::COUNT;
        let warm_starts = &mut self.warm_starts[range];
        let vehicle = &mut self.scalar_vehicle;
        let shared = &mut self.shared_models[index];
        vehicle.take_model_of(&shared.vehicle);
        vehicle.assume_controls(state.last_controls());
        vehicle.set_scales(state.scales.into());
        vehicle.set_warm_starts(self.layout.hovers, warm_starts.iter().map(|warm_start| warm_start.lane(lane)));
        if let Some(thrusters) = self.spare_thrusters.get(index) {
            vehicle.set_warm_starts(true, thrusters.iter().copied());
        }
        let log = Log { events: self.events.as_mut(), vehicle: self.first_vehicle + index, tick: now };
        let mut loan = Loan { state, scalar: &mut self.scalars[index], shared, vehicle, log };
        change(&mut loan);
        for (warm_start, one) in warm_starts.iter_mut().zip(loan.vehicle.warm_starts(self.layout.hovers)) {
            warm_start.set_lane(lane, &one);
        }
        for (kept, one) in self.spare_thrusters.get_mut(index).into_iter().flatten().zip(loan.vehicle.warm_starts(true))
        {
            *kept = one;
        }
        self.groups[index / R::COUNT].state.set_lane(lane, &loan.state);
    }

    /// Steps one group in its lanes, and gives a bit for each of them that has more to do.
    #[inline(never)]
    fn ride(&mut self, first: usize, scratch: &mut Scratch<R>, course: &Course) -> u32 {
        let range = self.warm_starts_of(first);
        // A large fleet is far bigger than the cache.
        if let Some(next) = self.groups.get(first / R::COUNT + 1) {
            prefetch(next, size_of_val(next));
            prefetch(&self.warm_starts[range.end..], range.len() * size_of::<WarmStart<R>>());
        }
        let Group { state, model, .. } = &mut self.groups[first / R::COUNT];
        let warm_starts = &mut self.warm_starts[range];
        let shared_models = &self.shared_models[first..];
        let keeps_events = self.events.is_some();
        scratch.state = *state;
        scratch.warm_starts.copy_from_slice(warm_starts);
        let mut has_more = u32::MAX;
        R::run(
            #[inline(always)]
            || {
                if R::any(state.mode.is_over(ALONE)) {
                    ride(state, warm_starts, &mut scratch.workspace, model, shared_models, course);
                    let news = &scratch.workspace.news;
                    let is_due = state.distance_to_sync.min(state.time_to_sync).is_under(0.0);
                    has_more = R::bits(state.mode.is_under(RIDING) | is_due | news.has_hit_barrier());
                    if keeps_events {
                        has_more |= R::bits(news.has_more(&scratch.state, state));
                    }
                }
            },
        );
        has_more & ((1 << shared_models.len().min(R::COUNT)) - 1)
    }

    /// Takes one vehicle's tick again, alone. It ends `now`.
    fn step_alone(&mut self, index: usize, before: &Scratch<R>, now: u64, course: &Course) {
        let range = self.warm_starts_of(index);
        let lane = index % R::COUNT;
        for (warm_start, old) in self.warm_starts[range].iter_mut().zip(&before.warm_starts) {
            warm_start.set_lane(lane, &old.lane(lane));
        }
        self.lend_as(index, before.state.lane(lane), now, &mut |loan| {
            loan.scalar.leave_lanes(&mut loan.state, course, now - 1);
            loan.scalar.tick(&mut loan.state, loan.vehicle, loan.shared, course, &mut loan.log);
        });
    }

    /// Keeps the tally, the events and the laps of one vehicle that has ridden through the tick that ends `now`.
    fn finish_ride(&mut self, index: usize, before: &Scratch<R>, now: u64, course: &Course) {
        let lane = index % R::COUNT;
        let state = &mut self.groups[index / R::COUNT].state;
        let scalar = &mut self.scalars[index];
        let mut log = Log { events: self.events.as_mut(), vehicle: self.first_vehicle + index, tick: now };
        let news = before.workspace.news.lane(lane);
        scalar.competitor.tally.barrier_hits += u32::from(news.has_hit_barrier());
        if log.events.is_some() {
            news.tell(&before.state.lane(lane), &state.lane(lane), course, &mut log);
        }
        let is_at_line = state.distance_to_sync.lane(lane) < 0.0;
        if is_at_line || state.time_to_sync.lane(lane) < 0.0 {
            let mut after = state.lane(lane);
            // A lap is timed from the tick in which it ends.
            if is_at_line {
                scalar.sync_laps(&mut before.state.lane(lane), course, now - 1, &mut log);
            }
            scalar.sync_laps(&mut after, course, now, &mut log);
            state.distance_to_sync.set_lane(lane, &after.distance_to_sync);
            state.time_to_sync.set_lane(lane, &after.time_to_sync);
            state.mode.set_lane(lane, &after.mode);
        }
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

    fn shared(&self, index: usize) -> &SharedModel {
        &self.shared_models[index]
    }

    fn events(&self) -> &[FleetEvent] {
        self.events.as_deref().unwrap_or_default()
    }

    fn vehicle(&self, index: usize) -> Vehicle {
        let mut vehicle = Vehicle::clone(&self.shared_models[index].vehicle);
        let state = self.state(index);
        vehicle.assume_controls(state.last_controls());
        vehicle.set_scales(state.scales.into());
        let warm_starts = self.warm_starts[self.warm_starts_of(index)].iter();
        vehicle.set_warm_starts(self.layout.hovers, warm_starts.map(|warm_start| warm_start.lane(index % R::COUNT)));
        vehicle.set_warm_starts(true, self.spare_thrusters.get(index).into_iter().flatten().copied());
        vehicle
    }

    fn successor(&self) -> Box<dyn Chunk> {
        let like = NewChunk { vehicle: &self.scalar_vehicle, layout: self.layout, keeps_events: self.events.is_some() };
        Box::new(Self::new(&like, self.first_vehicle + CHUNK_SIZE, self.last_model()))
    }

    fn push(&mut self, scalar: ScalarState, shared: Arc<SharedModel>) {
        if self.scalars.len() == self.groups.len() * R::COUNT {
            self.groups.push(Group { state: State::default(), model: self.last_model(), players: 0 });
        }
        let index = self.scalars.len();
        self.groups[index / R::COUNT].players |= u32::from(scalar.driver == Driver::Player) << (index % R::COUNT);
        self.set_scales(index, Scales::default());
        self.scalars.push(scalar);
        self.shared_models.push(shared);
    }

    fn lend(&mut self, index: usize, change: &mut dyn FnMut(&mut Loan)) {
        self.lend_as(index, self.state(index), 0, change);
    }

    fn reset(&mut self, index: usize, start: Option<&Start>, course: &Course, now: u64) -> Result<(), Error> {
        let start = start.or(self.free_starts.get(&index)).copied().unwrap_or_else(|| self.scalars[index].start());
        match start {
            Start::Free(_) => self.free_starts.insert(index, start),
            Start::OnTrack { .. } => self.free_starts.remove(&index),
        };
        let mut outcome = Ok(());
        self.lend(index, &mut |loan| outcome = loan.scalar.restart(&start, &mut loan.state, loan.vehicle, course, now));
        outcome
    }

    fn set_scales(&mut self, index: usize, scales: Scales) {
        self.groups[index / R::COUNT].state.scales.set_lane(index % R::COUNT, &scales.into());
    }

    fn fit(&mut self, index: usize, one: &LaneModel<f32>) {
        let model = &mut self.groups[index / R::COUNT].model;
        let lane = index % R::COUNT;
        if !model.has(lane, one) {
            Arc::make_mut(model).set_lane(lane, one);
        }
        if self.shared_models[index].has_both {
            self.spare_thrusters.resize(CHUNK_SIZE, Default::default());
        }
    }

    fn run(&mut self, ticks: std::ops::Range<u64>, course: &Course) -> u64 {
        let mut scratch = Scratch::default();
        let mut alone = 0;
        scratch.warm_starts.extend((0..self.layout.supports).map(|_| WarmStart::default()));
        if let Some(events) = &mut self.events {
            events.clear();
        }
        for now in ticks {
            for first in (0..self.scalars.len()).step_by(R::COUNT) {
                for lane in set_lanes(self.ride(first, &mut scratch, course)) {
                    if self.groups[first / R::COUNT].state.mode.lane(lane) == RIDING {
                        self.finish_ride(first + lane, &scratch, now, course);
                    } else {
                        self.step_alone(first + lane, &scratch, now, course);
                        alone += 1;
                    }
                }
            }
        }
        alone
    }

    fn control(&mut self, columns: &[Control], values: &[f32]) {
        for (group, rows) in self.groups.iter_mut().zip(values.chunks(R::COUNT * columns.len().max(1))) {
            for (column, control) in columns.iter().enumerate() {
                control.work(
                    &mut group.state,
                    set_lanes(group.players).map(|lane| (lane, rows[lane * columns.len() + column])),
                );
            }
        }
    }

    fn observe(&self, columns: &[Reading], values: &mut [f32], course: &Course) {
        let groups = self.groups.iter().zip(self.scalars.chunks(R::COUNT));
        for ((group, scalars), rows) in groups.zip(values.chunks_mut(R::COUNT * columns.len().max(1))) {
            R::run(
                #[inline(always)]
                || {
                    let mut reader = Reader::new(&group.state, scalars, course);
                    for (column, &reading) in columns.iter().enumerate() {
                        reader.take(reading, rows.chunks_exact_mut(columns.len()).map(|row| &mut row[column]));
                    }
                },
            );
        }
    }
}
