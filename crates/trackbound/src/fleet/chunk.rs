//! A few hundred vehicles that one thread steps: in groups of lanes, and then alone where they must be.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::batch::{Control, Reading};
use super::build::Outfit;
use super::lanes::{Lanes, Lanewise};
use super::ride::ride;
use super::state::{ALONE, RIDING, State, WarmStart};
use super::unit::Unit;
use super::wheels::Patch;
use super::wide::WithLanes;
use super::{Course, Member};
use crate::math::cache::prefetch;
use crate::vehicle::{MAX_WHEELS, Vehicle};

/// How many vehicles a chunk holds. It is a whole number of groups of any width.
pub(super) const CHUNK_SIZE: usize = 256;

/// One vehicle, lent out of its chunk.
pub(super) struct Loan<'a> {
    pub state: State<f32>,
    pub unit: &'a mut Unit,
    pub member: &'a mut Member,
    /// It has the member's settings and warm starts.
    pub vehicle: &'a mut Vehicle,
}

/// A chunk, whatever its lanes are.
pub(super) trait Chunk: Send + Sync {
    fn lanes(&self) -> usize;
    fn units(&self) -> &[Unit];
    fn state(&self, index: usize) -> State<f32>;

    /// A copy of one's vehicle, with its warm starts and nothing else that it remembers.
    fn vehicle(&self, index: usize) -> Vehicle;

    /// An empty one to follow it, which shares what it can.
    fn successor(&self) -> Box<dyn Chunk>;

    /// Adds one that must still be started.
    fn push(&mut self, unit: Unit, member: Member);

    /// Lends one out, and takes back what was made of it.
    fn lend(&mut self, index: usize, change: &mut dyn FnMut(&mut Loan));

    /// Puts one's settings in the lanes.
    fn fit(&mut self, index: usize, outfit: &Outfit<f32>);

    /// Runs the `ticks` that end at these numbers, and says how many steps were taken alone.
    fn run(&mut self, ticks: std::ops::Range<u64>, course: &Course) -> u64;

    fn control(&mut self, columns: &[Control], values: &[f32]);
    fn observe(&self, columns: &[Reading], values: &mut [f32], course: &Course);
}

/// The vehicles of one set of lanes.
struct Group<R> {
    state: State<R>,
    /// Groups of the same vehicles share it.
    outfit: Arc<Outfit<R>>,
}

/// What the lanes work in.
#[derive(Default)]
struct Bench<R: Lanes> {
    /// A group as it was before its tick, for the vehicles that must take that again.
    state: State<R>,
    warm_starts: ArrayVec<WarmStart<R>, MAX_WHEELS>,
    patches: ArrayVec<Patch<R>, MAX_WHEELS>,
}

struct Column<R> {
    groups: Vec<Group<R>>,
    /// Those of each group in turn.
    warm_starts: Vec<WarmStart<R>>,
    supports: usize,
    members: Vec<Member>,
    units: Vec<Unit>,
    /// It plays the part of any one that is stepped alone.
    scalar_vehicle: Vehicle,
}

/// Makes an empty chunk, for vehicles with as many wheels or thrusters as this one.
pub(super) struct Muster<'a>(pub &'a Vehicle);

impl WithLanes for Muster<'_> {
    type Output = Box<dyn Chunk>;

    fn with<R: Lanes>(self) -> Box<dyn Chunk> {
        Box::new(Column::<R>::new(self.0, Arc::default()))
    }
}

impl<R: Lanes> Column<R> {
    /// It has its first group from the start, with this `outfit`.
    fn new(vehicle: &Vehicle, outfit: Arc<Outfit<R>>) -> Self {
        let supports = vehicle.warm_starts().count();
        let mut groups = Vec::with_capacity(CHUNK_SIZE / R::COUNT);
        groups.push(Group { state: State::default(), outfit });
        Self {
            groups,
            warm_starts: vec![WarmStart::default(); CHUNK_SIZE / R::COUNT * supports],
            supports,
            members: Vec::with_capacity(CHUNK_SIZE),
            units: Vec::with_capacity(CHUNK_SIZE),
            scalar_vehicle: vehicle.clone(),
        }
    }

    fn last_outfit(&self) -> Arc<Outfit<R>> {
        self.groups[self.groups.len() - 1].outfit.clone()
    }

    fn warm_starts_of(&self, index: usize) -> std::ops::Range<usize> {
        index / R::COUNT * self.supports..(index / R::COUNT + 1) * self.supports
    }

    /// Lends one out as it was in a `state`.
    fn lend_as(&mut self, index: usize, state: State<f32>, change: &mut dyn FnMut(&mut Loan)) {
        let range = self.warm_starts_of(index);
        let lane = index % R::COUNT;
        let warm_starts = &mut self.warm_starts[range];
        let vehicle = &mut self.scalar_vehicle;
        let member = &mut self.members[index];
        vehicle.impersonate(&member.vehicle);
        vehicle.set_warm_starts(
            warm_starts.iter().map(|warm_start| (warm_start.load.lane(lane), warm_start.traction.lane(lane))),
        );
        let mut loan = Loan { state, unit: &mut self.units[index], member, vehicle };
        change(&mut loan);
        for (warm_start, (load, traction)) in warm_starts.iter_mut().zip(loan.vehicle.warm_starts()) {
            warm_start.set_lane(lane, &WarmStart { load, traction });
        }
        self.groups[index / R::COUNT].state.set_lane(lane, &loan.state);
    }

    /// Steps one group in its lanes, and says whether any of them has more to do.
    #[inline(never)]
    fn ride(&mut self, first: usize, bench: &mut Bench<R>, course: &Course) -> bool {
        let range = self.warm_starts_of(first);
        let mut has_more = true;
        // A large fleet is far bigger than the cache.
        if let Some(next) = self.groups.get(first / R::COUNT + 1) {
            prefetch(next, size_of_val(next));
            prefetch(&self.warm_starts[range.end..], range.len() * size_of::<WarmStart<R>>());
        }
        let Group { state, outfit } = &mut self.groups[first / R::COUNT];
        let warm_starts = &mut self.warm_starts[range];
        let members = &self.members[first..];
        bench.state = *state;
        bench.warm_starts.copy_from_slice(warm_starts);
        R::run(
            #[inline(always)]
            || {
                if R::any(state.mode.is_over(ALONE)) {
                    ride((state, warm_starts, &mut bench.patches), (outfit, members), course);
                    has_more = R::any(state.mode.is_under(RIDING) | state.leash.min(state.patience).is_under(0.0));
                }
            },
        );
        has_more
    }

    /// Finishes the tick that ends `now` for one vehicle, and says whether it took that alone.
    fn finish(&mut self, index: usize, before: &Bench<R>, now: u64, course: &Course) -> bool {
        let range = self.warm_starts_of(index);
        let lane = index % R::COUNT;
        let state = &mut self.groups[index / R::COUNT].state;
        if state.mode.lane(lane) != RIDING {
            let warm_starts = self.warm_starts[range].iter_mut().zip(&before.warm_starts);
            for (warm_start, old) in warm_starts {
                warm_start.set_lane(lane, &old.lane(lane));
            }
            self.lend_as(index, before.state.lane(lane), &mut |loan| {
                loan.unit.leave_lanes(&mut loan.state, course, now - 1);
                loan.unit.tick(&mut loan.state, (loan.vehicle, loan.member), course);
            });
            return true;
        }
        let is_at_line = state.leash.lane(lane) < 0.0;
        if is_at_line || state.patience.lane(lane) < 0.0 {
            let unit = &mut self.units[index];
            let mut after = state.lane(lane);
            // A lap is timed from the tick in which it ends.
            if is_at_line {
                unit.tell(&mut before.state.lane(lane), course, now - 1);
            }
            unit.tell(&mut after, course, now);
            state.leash.set_lane(lane, &after.leash);
            state.patience.set_lane(lane, &after.patience);
            state.mode.set_lane(lane, &after.mode);
        }
        false
    }
}

impl<R: Lanes> Chunk for Column<R> {
    fn lanes(&self) -> usize {
        R::COUNT
    }

    fn units(&self) -> &[Unit] {
        &self.units
    }

    fn state(&self, index: usize) -> State<f32> {
        self.groups[index / R::COUNT].state.lane(index % R::COUNT)
    }

    fn vehicle(&self, index: usize) -> Vehicle {
        let mut vehicle = Vehicle::clone(&self.members[index].vehicle);
        let lane = index % R::COUNT;
        let warm_starts = self.warm_starts[self.warm_starts_of(index)].iter();
        vehicle.set_warm_starts(
            warm_starts.map(|warm_start| (warm_start.load.lane(lane), warm_start.traction.lane(lane))),
        );
        vehicle
    }

    fn successor(&self) -> Box<dyn Chunk> {
        Box::new(Self::new(&self.scalar_vehicle, self.last_outfit()))
    }

    fn push(&mut self, unit: Unit, member: Member) {
        if self.units.len() == self.groups.len() * R::COUNT {
            self.groups.push(Group { state: State::default(), outfit: self.last_outfit() });
        }
        self.units.push(unit);
        self.members.push(member);
    }

    fn lend(&mut self, index: usize, change: &mut dyn FnMut(&mut Loan)) {
        self.lend_as(index, self.state(index), change);
    }

    fn fit(&mut self, index: usize, one: &Outfit<f32>) {
        let outfit = &mut self.groups[index / R::COUNT].outfit;
        let lane = index % R::COUNT;
        if !outfit.has(lane, one) {
            Arc::make_mut(outfit).set_lane(lane, one);
        }
    }

    fn run(&mut self, ticks: std::ops::Range<u64>, course: &Course) -> u64 {
        let mut bench = Bench::default();
        let mut alone = 0;
        bench.warm_starts.extend((0..self.supports).map(|_| WarmStart::default()));
        bench.patches.extend((0..self.supports).map(|_| Patch::default()));
        for now in ticks {
            for first in (0..self.units.len()).step_by(R::COUNT) {
                if self.ride(first, &mut bench, course) {
                    for index in first..self.units.len().min(first + R::COUNT) {
                        alone += u64::from(self.finish(index, &bench, now, course));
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
        let groups = self.groups.iter().zip(self.units.chunks(R::COUNT));
        for ((group, units), rows) in groups.zip(values.chunks_mut(R::COUNT * columns.len().max(1))) {
            R::run(
                #[inline(always)]
                || {
                    for (column, reading) in columns.iter().enumerate() {
                        let lanes = reading.take(&group.state, units, course);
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
