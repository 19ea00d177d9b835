//! Checks what each seat feels against limits that depend on how long it lasts.

use std::f64::consts::PI;

use super::Train;
use crate::setting::{Rule, Tunable, change, preset_table, settings};
use crate::track::{Network, TrackId};
use crate::{Error, GForce, Graph, Value};

settings! {
    /// The g that riders can take, by the seconds for which it lasts. An empty graph is no limit.
    pub struct Comfort {
        /// Pressing them down.
        into_seat / with_into_seat: Graph = Graph::default(), 0.0..=1e4, "s";
        /// Lifting them out.
        out_of_seat / with_out_of_seat: Graph = Graph::default(), 0.0..=1e4, "s";
        /// To either side.
        sideways / with_sideways: Graph = Graph::default(), 0.0..=1e4, "s";
        /// Pressing them back.
        launch / with_launch: Graph = Graph::default(), 0.0..=1e4, "s";
        /// Throwing them forwards.
        braking / with_braking: Graph = Graph::default(), 0.0..=1e4, "s";
        /// Readings are first put through a four-pole Butterworth low-pass filter at this frequency. 0 is none.
        cutoff / with_cutoff: f64 = 0.0, 0.0..=1000.0, "Hz";
        /// Loads that last no longer than this are let pass.
        shortest / with_shortest: f64 = 0.0, 0.0..=1000.0, "s";
    }
}

impl Comfort {
    /// Second-hand readings of ASTM F2291 and EN 13814. Passing them certifies nothing.
    pub fn standard() -> Self {
        let mut limits = Self::default();
        let table = Value::Table(preset_table(include_str!("../../presets/comfort.toml")));
        limits.set("", table).expect("a test reads the standard limits");
        limits
    }

    /// Changes a limit by its key, as a scene's `[comfort]` does. An empty key takes a table of them.
    ///
    /// # Errors
    /// If there is no such key, or the value is of the wrong kind or out of range. Nothing is then changed.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Error> {
        change(self, key, &value.into(), Self::check)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.verify(&Rule::NONE)
    }

    fn graph(&self, load: Load) -> &Graph {
        match load {
            Load::IntoSeat => &self.into_seat,
            Load::OutOfSeat => &self.out_of_seat,
            Load::Left | Load::Right => &self.sideways,
            Load::Launch => &self.launch,
            Load::Braking => &self.braking,
        }
    }
}

/// One way that a rider is pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[expect(missing_docs, reason = "each is named for its limit in `Comfort`")]
pub enum Load {
    IntoSeat,
    OutOfSeat,
    /// As in a turn to the right.
    Right,
    /// As in a turn to the left.
    Left,
    Launch,
    Braking,
}

/// As it follows a number of g.
impl std::fmt::Display for Load {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::IntoSeat => "into the seat",
            Self::OutOfSeat => "out of the seat",
            Self::Left | Self::Right => "sideways",
            Self::Launch => "of launch",
            Self::Braking => "of braking",
        })
    }
}

/// Each axis's positive load, and then its negative one.
const LOADS: [Load; 6] = [Load::IntoSeat, Load::OutOfSeat, Load::Right, Load::Left, Load::Launch, Load::Braking];

/// A load that lasted too long.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Discomfort {
    /// Counted from 0 at the front.
    pub car: u32,
    /// Which way.
    pub load: Load,
    /// The car felt at least this many g…
    pub g: f64,
    /// …for this many seconds…
    pub duration: f64,
    /// …for which the limit is this.
    pub limit: f64,
    /// Where that car was when it went over that limit.
    pub place: (TrackId, f64),
}

/// A level that a load has been at or over since a time and a place.
type Step = (f64, f64, (TrackId, f64));

#[derive(Clone, Debug)]
struct Seat {
    /// For each axis and each stage of the filter, the last two inputs and outputs.
    filters: [[[f64; 4]; 2]; 3],
    /// For each load, the levels that are still going, from the lowest up; and the worst fault since it was last low.
    steps: [Vec<Step>; 6],
    worst: [Option<Discomfort>; 6],
    range: [[f64; 3]; 2],
}

/// Watches every seat of one train.
#[derive(Clone, Debug)]
pub struct ComfortWatch {
    limits: Comfort,
    /// For each load, the g under which no duration matters.
    floors: [f64; 6],
    seats: Vec<Seat>,
    time: f64,
    /// The square of the greatest reading.
    peak: f64,
    faults: Vec<Discomfort>,
}

/// The weights of a low-pass stage with this `damping`, by the bilinear transform: of the input, and of two outputs.
fn stage(cutoff: f64, dt: f64, damping: f64) -> [f64; 3] {
    let k = libm::tan(PI * cutoff * dt);
    let scale = 1.0 / (1.0 + 2.0 * damping * k + k * k);
    [k * k * scale, 2.0 * (1.0 - k * k) * scale, (2.0 * damping * k - 1.0 - k * k) * scale]
}

impl ComfortWatch {
    /// It keeps no more faults than this.
    const MOST: usize = 10_000;

    /// A watch that has seen nothing yet.
    pub fn new(limits: Comfort) -> Self {
        let floor = |load: Load| limits.graph(load).0.iter().map(|point| f64::from(point[1])).fold(f64::MAX, f64::min);
        Self { floors: LOADS.map(floor), limits, seats: Vec::new(), time: 0.0, peak: 0.0, faults: Vec::new() }
    }

    /// Reads each seat, `dt` seconds after the last time.
    pub fn watch(&mut self, train: &Train, tracks: &Network, dt: f64) {
        /// The damping ratios of a four-pole Butterworth filter's two stages.
        const DAMPING: [f64; 2] = [0.923_879_532_511_286_7, 0.382_683_432_365_089_8];

        self.time += dt;
        let is_filtered = (1e-9..0.45).contains(&(self.limits.cutoff * dt));
        let stages = is_filtered.then(|| DAMPING.map(|damping| stage(self.limits.cutoff, dt, damping)));
        for (index, car) in train.cars(tracks).enumerate() {
            let raw = [car.g_force.vertical, car.g_force.lateral, car.g_force.longitudinal];
            self.peak = self.peak.max(raw.iter().map(|g| g * g).sum());
            if index == self.seats.len() {
                let filters = raw.map(|g| [[g; 4]; 2]);
                self.seats.push(Seat { filters, steps: Default::default(), worst: [None; 6], range: [raw; 2] });
            }
            for (axis, mut g) in raw.into_iter().enumerate() {
                let seat = &mut self.seats[index];
                (seat.range[0][axis], seat.range[1][axis]) = (seat.range[0][axis].min(g), seat.range[1][axis].max(g));
                for ([input, first, second], past) in stages.into_iter().flatten().zip(&mut seat.filters[axis]) {
                    let output = input * (g + 2.0 * past[0] + past[1]) + first * past[2] + second * past[3];
                    (*past, g) = ([g, past[0], output, past[2]], output);
                }
                for (load, g) in [(2 * axis, g), (2 * axis + 1, -g)] {
                    if g > self.floors[load] || !self.seats[index].steps[load].is_empty() {
                        self.note(index, load, g, train.car_place(tracks, index as u32));
                    }
                }
            }
        }
    }

    /// Ends every level that is over `g`, and begins that one.
    fn note(&mut self, car: usize, load: usize, g: f64, place: (TrackId, f64)) {
        let mut since = (self.time, place);
        while let Some(step) = self.seats[car].steps[load].pop_if(|step| step.0 >= g) {
            self.seats[car].worst[load] = self.worse(self.seats[car].worst[load], car, load, &step);
            since = (step.1, step.2);
        }
        let seat = &mut self.seats[car];
        if g > self.floors[load] {
            seat.steps[load].push((g, since.0, since.1));
        } else if self.faults.len() < Self::MOST {
            self.faults.extend(seat.worst[load].take());
        }
    }

    /// The fault that a `step` would be if it ended now, if that is further over its limit than the `worst` so far.
    fn worse(
        &self,
        worst: Option<Discomfort>,
        car: usize,
        load: usize,
        &(g, since, place): &Step,
    ) -> Option<Discomfort> {
        let duration = self.time - since;
        let limit = self.limits.graph(LOADS[load]).at(duration as f32).map_or(f64::MAX, f64::from);
        let steps = &self.seats[car].steps[load];
        let over = steps.get(steps.partition_point(|step| step.0 <= limit)).filter(|step| step.1 < since);
        let place = over.map_or(place, |step| step.2);
        let fault = Discomfort { car: car as u32, load: LOADS[load], g, duration, limit, place };
        // Of two that are about as far over, the longer says more.
        let badness = |fault: &Discomfort| fault.g - fault.limit + 0.005 * fault.duration;
        let is_fault = duration > self.limits.shortest && g > limit;
        if is_fault && worst.is_none_or(|worst| badness(&fault) > badness(&worst)) { Some(fault) } else { worst }
    }

    /// Every fault so far, one for each time that a seat was loaded too hard or too long.
    pub fn faults(&self) -> impl Iterator<Item = Discomfort> + '_ {
        let still_going = move |(car, load): (usize, usize)| {
            let seat = &self.seats[car];
            seat.steps[load].iter().fold(seat.worst[load], |worst, step| self.worse(worst, car, load, step))
        };
        let pairs = (0..self.seats.len()).flat_map(|car| (0..LOADS.len()).map(move |load| (car, load)));
        self.faults.iter().copied().chain(pairs.filter_map(still_going))
    }

    /// The greatest size of any seat's reading, in g.
    pub fn peak(&self) -> f64 {
        self.peak.sqrt()
    }

    /// The least and the greatest reading of each car, from the front, before any filter.
    pub fn ranges(&self) -> impl ExactSizeIterator<Item = [GForce<f64>; 2]> + '_ {
        let reading = |[vertical, lateral, longitudinal]: [f64; 3]| GForce { vertical, lateral, longitudinal };
        self.seats.iter().map(move |seat| seat.range.map(reading))
    }
}
