//! The course of a run, thinned to what a graph can show.

use serde_json::{Value, json};
use trackbound::GForce;
use trackbound::coaster::{ComfortWatch, Train};
use trackbound::glam::{Quat, Vec3};
use trackbound::sim::{Racer, Simulation};
use trackbound::track::TrackId;
use trackbound::vehicle::State;

use super::limits::Limits;
use super::numbers::{point, shortened};

/// No more than this many vehicles, and this many trains, are shown.
const MOST_SHOWN: usize = 6;
/// Each is shown by no more than this many samples.
const MOST_SAMPLES: usize = 6000;

/// The least and the most g on each axis: vertical, lateral and longitudinal.
type GRanges = [[f64; 2]; 3];

/// A few ticks of a run. It has the g and the roll rate of them all, and all else from the first.
#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    position: Vec3,
    rotation: Quat,
    speed: f64,
    /// The least and the most rate of roll, in degrees a second.
    roll_rate: [f64; 2],
    /// The track that the rider is on or over, and the distance along that.
    place: Option<(TrackId, f64)>,
    /// The distance along the rider's route, in metres.
    along_route: Option<f64>,
    /// The length of the rider's own path so far, in metres.
    along_path: f64,
    state: &'static str,
    g: GRanges,
}

impl Sample {
    fn of_racer(racer: &Racer, time: f64) -> Self {
        let g = racer.g_force();
        let state = racer.vehicle().state();
        let place = racer.vehicle().place().filter(|_| state != State::Fly);
        Self {
            time,
            position: racer.body().position,
            rotation: racer.body().rotation,
            roll_rate: [0.0; 2],
            speed: racer.body().velocity.length().into(),
            place: place.map(|(track, place)| (track, place.distance)),
            along_route: racer.laps().map(|(_, laps)| laps.distance()),
            along_path: 0.0,
            state: state.name(),
            g: [g.vertical, g.lateral, g.longitudinal].map(|g| [g.into(); 2]),
        }
    }

    fn of_train<H>(train: &Train, sim: &Simulation<H>) -> Self {
        let readings = sim.comfort(train.id()).and_then(ComfortWatch::last_tick).into_iter().flatten();
        let ranges = readings.map(|g: GForce<f64>| [g.vertical, g.lateral, g.longitudinal].map(|g| [g; 2]));
        Self {
            time: sim.time(),
            position: train.frame(sim.tracks()).map_or(Vec3::ZERO, |frame| frame.position.as_vec3()),
            rotation: train.frame(sim.tracks()).map_or(Quat::IDENTITY, |frame| frame.rotation().as_quat()),
            roll_rate: [0.0; 2],
            speed: train.speed().abs(),
            place: Some(train.place()),
            along_route: None,
            along_path: 0.0,
            state: "rail",
            g: ranges.reduce(union).unwrap_or_default(),
        }
    }

    /// The sample as the page takes it. If the rider has no `home` track, the graphs are against its route or its path.
    fn to_json(self, home: Option<TrackId>) -> Option<Value> {
        let along = match home {
            Some(_) => self.place.map(|(_, distance)| distance).or(self.along_route)?,
            None => self.along_route.unwrap_or(self.along_path),
        };
        Some(json!([
            shortened(along),
            shortened(self.time),
            point(self.position.as_dvec3()),
            shortened(self.speed),
            self.g.map(|range| range.map(shortened)),
            self.place.map(|(track, distance)| (track.0, shortened(distance))),
            self.state,
            shortened(self.bank()),
            self.roll_rate.map(shortened)
        ]))
    }

    /// The bank from upright, in degrees. Positive lowers the right side.
    fn bank(&self) -> f64 {
        (-(self.rotation * Vec3::X).y).atan2((self.rotation * Vec3::Y).y).to_degrees().into()
    }

    /// The rate at which the rider has rolled since an `earlier` tick, in degrees a second.
    fn roll_rate_since(&self, earlier: &Self) -> f64 {
        let turn = earlier.rotation.conjugate() * self.rotation;
        let roll = -2.0 * (turn.z / turn.w).atan();
        Some(f64::from(roll).to_degrees() / (self.time - earlier.time)).filter(|rate| rate.is_finite()).unwrap_or(0.0)
    }

    /// This sample, with its ranges widened to hold those of a `later` one.
    fn merged(self, later: &Self) -> Self {
        Self { g: union(self.g, later.g), roll_rate: hull(self.roll_rate, later.roll_rate), ..self }
    }
}

/// The ranges that hold both `a` and `b`.
fn union(a: GRanges, b: GRanges) -> GRanges {
    [0, 1, 2].map(|axis| hull(a[axis], b[axis]))
}

/// The range that holds both `a` and `b`.
fn hull(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The course of one vehicle or train.
#[derive(Default)]
struct Trace {
    samples: Vec<Sample>,
    /// The last tick that was added.
    last: Option<Sample>,
    /// How many ticks have been added.
    ticks: u64,
    /// How many times the samples have been merged in pairs. Each then stands for two to this power of ticks.
    halvings: u32,
}

impl Trace {
    /// Adds one tick.
    fn add(&mut self, mut sample: Sample) {
        if let Some(last) = self.last {
            sample.along_path = last.along_path + f64::from(last.position.distance(sample.position));
            sample.roll_rate = [sample.roll_rate_since(&last); 2];
        }
        match self.samples.last_mut() {
            Some(open) if !self.ticks.is_multiple_of(1 << self.halvings) => *open = open.merged(&sample),
            _ => self.samples.push(sample),
        }
        self.last = Some(sample);
        self.ticks += 1;
        if self.samples.len() > MOST_SAMPLES {
            let merged = |pair: &[Sample]| pair[0].merged(&pair[pair.len() - 1]);
            self.samples = self.samples.chunks(2).map(merged).collect();
            self.halvings += 1;
        }
    }

    /// The rider's only track, if it was on that for over eight tenths of the run.
    fn home(&self) -> Option<TrackId> {
        let tracks = || self.samples.iter().filter_map(|sample| sample.place).map(|(track, _)| track);
        let first = tracks().next()?;
        let is_mostly_on_track = 10 * tracks().count() > 8 * self.samples.len();
        (is_mostly_on_track && tracks().all(|track| track == first)).then_some(first)
    }

    fn to_json(&self, limits: Limits) -> Value {
        let home = self.home();
        let samples: Vec<Value> = self.samples.iter().filter_map(|sample| sample.to_json(home)).collect();
        json!({ "home": home.map(|home| home.0), "samples": samples, "limits": limits.lines, "key": limits.key })
    }
}

/// The traces of all that a report shows.
#[derive(Default)]
pub struct Traces {
    racers: Vec<Trace>,
    trains: Vec<Trace>,
}

impl Traces {
    /// Adds this tick for each rider that `is_running`. That is asked by its index among all vehicles and then trains.
    pub fn record<H>(&mut self, sim: &Simulation<H>, is_running: impl Fn(usize) -> bool) {
        let racers = sim.racers();
        let trains = sim.ride().trains();
        self.racers.resize_with(racers.len().min(MOST_SHOWN), Trace::default);
        self.trains.resize_with(trains.len().min(MOST_SHOWN), Trace::default);
        for (index, (trace, racer)) in self.racers.iter_mut().zip(racers).enumerate() {
            if is_running(index) {
                trace.add(Sample::of_racer(racer, sim.time()));
            }
        }
        for (index, (trace, train)) in self.trains.iter_mut().zip(trains).enumerate() {
            if is_running(racers.len() + index) {
                trace.add(Sample::of_train(train, sim));
            }
        }
    }

    /// Each trace as the page takes it, with its rider's index among all vehicles and then trains.
    pub fn to_json<H>(&self, sim: &Simulation<H>) -> Vec<(usize, Value)> {
        let racers = self.racers.iter().zip(sim.racers());
        let racers = racers.map(|(trace, racer)| trace.to_json(Limits::of_vehicle(racer.vehicle().settings())));
        let trains = self.trains.iter().map(|trace| trace.to_json(Limits::of_train(sim.comfort_limits())));
        (0..).zip(racers).chain((sim.racers().len()..).zip(trains)).collect()
    }
}
