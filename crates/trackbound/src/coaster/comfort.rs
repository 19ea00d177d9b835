//! Checks what each seat feels against limits that depend on how long it lasts.

use super::Train;
use super::filter::{Filtered, LowPass};
use super::train::Motion;
use crate::setting::{Rule, Tunable, change, preset_table, settings};
use crate::track::{Network, TrackId};
use crate::{Error, GForce, Graph, Value};

/// Seats are read at least this often along the track, in metres.
const READING_SPACING: f64 = 0.125;
/// Seats are read no more than this many times in one tick.
const MOST_READINGS: f64 = 1000.0;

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

    /// The graph that limits a `load`.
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
    /// Sideways, as in a turn to the right.
    Right,
    /// Sideways, as in a turn to the left.
    Left,
    Launch,
    Braking,
}

/// Writes the words that follow a number of g, such as "into the seat".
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
    /// The car that felt the load, counted from 0 at the front.
    pub car: u32,
    /// The way that its riders were pressed.
    pub load: Load,
    /// The load that the car felt at the least, for the whole duration, in g.
    pub g: f64,
    /// How long the load lasted, in seconds.
    pub duration: f64,
    /// The comfort limit for a load of that duration, in g.
    pub limit: f64,
    /// The track that the car was on when it went over the limit, and the distance along it in metres.
    pub place: (TrackId, f64),
}

/// A number of g that a load has been at or over since a time and a place.
#[derive(Clone, Copy, Debug)]
struct Exposure {
    g: f64,
    /// The watch's time at which the load reached `g`, in seconds.
    since: f64,
    /// Where the car was at that time.
    place: (TrackId, f64),
}

/// What a watch remembers of one car's seat.
#[derive(Clone, Debug)]
struct Seat {
    /// The filter's state for each axis.
    filters: [Filtered; 3],
    /// For each load, the exposures that are still going, from the lowest up.
    exposures: [Vec<Exposure>; 6],
    /// For each load, the worst fault since the load was last low.
    worst: [Option<Discomfort>; 6],
    range: Range,
}

/// The least and the greatest reading on each axis: vertical, lateral and longitudinal.
type Range = [[f64; 3]; 2];

/// Widens a range to take in a `reading`.
fn widen([least, greatest]: &mut Range, reading: [f64; 3]) {
    for (axis, g) in reading.into_iter().enumerate() {
        least[axis] = least[axis].min(g);
        greatest[axis] = greatest[axis].max(g);
    }
}

fn as_forces(range: Range) -> [GForce<f64>; 2] {
    range.map(|[vertical, lateral, longitudinal]| GForce { vertical, lateral, longitudinal })
}

/// Watches every seat of one train.
#[derive(Clone, Debug)]
pub struct ComfortWatch {
    limits: Comfort,
    /// For each load, the g under which no duration matters.
    floors: [f64; 6],
    seats: Vec<Seat>,
    /// The seconds for which it has watched.
    time: f64,
    /// The square of the greatest reading.
    peak: f64,
    /// What all the seats read in the last tick.
    last_tick: Option<Range>,
    faults: Vec<Discomfort>,
}

impl ComfortWatch {
    /// A watch keeps no more faults than this.
    const MOST_FAULTS: usize = 10_000;

    /// A watch that has seen nothing yet.
    pub fn new(limits: Comfort) -> Self {
        let floor = |load: Load| limits.graph(load).0.iter().map(|point| f64::from(point[1])).fold(f64::MAX, f64::min);
        Self {
            floors: LOADS.map(floor),
            limits,
            seats: Vec::new(),
            time: 0.0,
            peak: 0.0,
            last_tick: None,
            faults: Vec::new(),
        }
    }

    /// Reads each seat, `dt` seconds after the last time. It reads the track that the train has covered in its last
    /// tick too, so a peak between two ticks is not missed.
    pub fn watch(&mut self, train: &Train, tracks: &Network, dt: f64) {
        let moved = if dt > 0.0 { (train.point.at - train.before.point.at).abs() } else { 0.0 };
        let steps = (moved / READING_SPACING).ceil().clamp(1.0, MOST_READINGS);
        let step_time = dt / steps;
        let filter = LowPass::new(self.limits.cutoff, step_time);
        self.last_tick = None;
        for step in 1..steps as u32 {
            self.time += step_time;
            self.read(train, tracks, train.motion_between(tracks, f64::from(step) / steps), filter);
        }
        self.time += step_time;
        self.read(train, tracks, train.motion(), filter);
    }

    /// Reads each seat of a `train` at the moment when it had this `motion`.
    fn read(&mut self, train: &Train, tracks: &Network, motion: Motion, filter: Option<LowPass>) {
        for (index, car) in train.cars_in(tracks, motion).enumerate() {
            let raw = [car.g_force.vertical, car.g_force.lateral, car.g_force.longitudinal];
            self.peak = self.peak.max(raw.iter().map(|g| g * g).sum());
            widen(self.last_tick.get_or_insert([raw; 2]), raw);
            if index == self.seats.len() {
                let filters = raw.map(Filtered::steady);
                self.seats.push(Seat { filters, exposures: Default::default(), worst: [None; 6], range: [raw; 2] });
            }
            widen(&mut self.seats[index].range, raw);
            for (axis, g) in raw.into_iter().enumerate() {
                let g = self.seats[index].filters[axis].advance(filter, g);
                for (load, g) in [(2 * axis, g), (2 * axis + 1, -g)] {
                    if g > self.floors[load] || !self.seats[index].exposures[load].is_empty() {
                        self.note(index, load, g, train.car_place_in(tracks, &motion, index as u32));
                    }
                }
            }
        }
    }

    /// Ends every exposure that is at or over `g`, and begins one at `g`.
    fn note(&mut self, car: usize, load: usize, g: f64, place: (TrackId, f64)) {
        let mut current = Exposure { g, since: self.time, place };
        while let Some(ended) = self.seats[car].exposures[load].pop_if(|exposure| exposure.g >= g) {
            self.seats[car].worst[load] = self.worse(self.seats[car].worst[load], car, load, &ended);
            current = Exposure { g, ..ended };
        }
        let seat = &mut self.seats[car];
        if g > self.floors[load] {
            seat.exposures[load].push(current);
        } else if self.faults.len() < Self::MOST_FAULTS {
            self.faults.extend(seat.worst[load].take());
        }
    }

    /// The fault that an `exposure` would be if it ended now, if that is further over its limit than the `worst` so
    /// far.
    fn worse(&self, worst: Option<Discomfort>, car: usize, load: usize, exposure: &Exposure) -> Option<Discomfort> {
        /// In ranking faults, a second counts for this many g. So of two that are about as far over, the longer wins.
        const G_PER_SECOND: f64 = 0.005;

        let Exposure { g, since, place } = *exposure;
        let duration = self.time - since;
        let limit = self.limits.graph(LOADS[load]).at(duration as f32).map_or(f64::MAX, f64::from);
        let exposures = &self.seats[car].exposures[load];
        let first_over = exposures.get(exposures.partition_point(|lower| lower.g <= limit));
        let place = match first_over {
            Some(lower) if lower.since < since => lower.place,
            _ => place,
        };
        let fault = Discomfort { car: car as u32, load: LOADS[load], g, duration, limit, place };
        let badness = |fault: &Discomfort| fault.g - fault.limit + G_PER_SECOND * fault.duration;
        let is_fault = duration > self.limits.shortest && g > limit;
        if is_fault && worst.is_none_or(|worst| badness(&fault) > badness(&worst)) { Some(fault) } else { worst }
    }

    /// Every fault so far, one for each time that a seat was loaded too hard or too long.
    pub fn faults(&self) -> impl Iterator<Item = Discomfort> + '_ {
        let still_going = move |(car, load): (usize, usize)| {
            let seat = &self.seats[car];
            seat.exposures[load].iter().fold(seat.worst[load], |worst, exposure| self.worse(worst, car, load, exposure))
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
        self.seats.iter().map(|seat| as_forces(seat.range))
    }

    /// The least and the greatest reading of any car during the last tick, before any filter.
    pub fn last_tick(&self) -> Option<[GForce<f64>; 2]> {
        self.last_tick.map(as_forces)
    }
}
