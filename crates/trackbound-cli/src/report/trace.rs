//! The course of a run, thinned to what a graph can show.

use serde_json::{Value, json};
use trackbound::GForce;
use trackbound::coaster::{Comfort, ComfortWatch};
use trackbound::glam::Vec3;
use trackbound::track::TrackId;
use trackbound::vehicle::State;

use super::rounded;
use crate::run::Sim;

/// No more than this many vehicles, and this many trains, are shown; each by no more than this many samples.
pub const MOST_SHOWN: usize = 6;
const MOST_SAMPLES: usize = 6000;

/// A few ticks, by the first of them and the extremes of them all.
#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    position: Vec3,
    speed: f64,
    /// On a track, if it is on or over one; along its route; and along its own path.
    place: Option<(TrackId, f64)>,
    route: Option<f64>,
    path: f64,
    state: &'static str,
    /// The least and the most: vertical, lateral and longitudinal.
    g: [[f64; 2]; 3],
}

#[derive(Default)]
struct Trace {
    samples: Vec<Sample>,
    last: Option<Sample>,
    /// Ticks so far, and the power of two of how many make a sample.
    ticks: u64,
    thinning: u32,
}

/// Those of the vehicles, and then of the trains.
#[derive(Default)]
pub struct Traces([Vec<Trace>; 2]);

fn spread(readings: impl Iterator<Item = GForce<f64>>) -> [[f64; 2]; 3] {
    readings.map(|g| [g.vertical, g.lateral, g.longitudinal].map(|g| [g; 2])).reduce(both).unwrap_or_default()
}

fn both(a: [[f64; 2]; 3], b: [[f64; 2]; 3]) -> [[f64; 2]; 3] {
    [0, 1, 2].map(|axis| [a[axis][0].min(b[axis][0]), a[axis][1].max(b[axis][1])])
}

impl Trace {
    fn add(&mut self, mut sample: Sample) {
        sample.path = self.last.map_or(0.0, |last| last.path + f64::from(last.position.distance(sample.position)));
        match self.samples.last_mut().filter(|_| !self.ticks.is_multiple_of(1 << self.thinning)) {
            Some(last) => last.g = both(last.g, sample.g),
            None => self.samples.push(sample),
        }
        self.last = Some(sample);
        self.ticks += 1;
        if self.samples.len() > MOST_SAMPLES {
            let merged = |pair: &[Sample]| Sample { g: both(pair[0].g, pair[pair.len() - 1].g), ..pair[0] };
            self.samples = self.samples.chunks(2).map(merged).collect();
            self.thinning += 1;
        }
    }

    /// Graphs are against the distance on its one track, or else on its route, or else its own path.
    fn to_json(&self, limits: [Vec<(f32, &str)>; 3]) -> Value {
        let mut tracks = self.samples.iter().filter_map(|sample| sample.place.map(|place| place.0));
        let is_placed = |sample: &&Sample| sample.place.is_some();
        let home = tracks.next().filter(|&first| tracks.all(|other| other == first));
        let home = home.filter(|_| 10 * self.samples.iter().filter(is_placed).count() > 8 * self.samples.len());
        let along = |sample: &Sample| match home {
            Some(_) => sample.place.map(|place| place.1).or(sample.route),
            None => sample.route.or(Some(sample.path)),
        };
        let sample = |sample: &Sample| {
            let place = sample.place.map(|(track, distance)| (track.0, rounded(distance, 2)));
            let position = sample.position.to_array().map(|part| rounded(part.into(), 2));
            let g = sample.g.map(|g| g.map(|g| rounded(g, 2)));
            Some(json!([
                rounded(along(sample)?, 2),
                rounded(sample.time, 2),
                position,
                rounded(sample.speed, 2),
                g,
                place,
                sample.state
            ]))
        };
        let samples: Vec<Value> = self.samples.iter().filter_map(sample).collect();
        json!({ "home": home.map(|home| home.0), "samples": samples, "limits": limits })
    }
}

impl Traces {
    /// Adds this tick for all that are `still_going`, by their numbers among all vehicles and trains.
    pub fn record(&mut self, sim: &Sim, still_going: impl Fn(usize) -> bool) {
        let racers = sim.racers().iter().map(|racer| {
            let g = racer.g_force();
            let state = racer.vehicle().state();
            Sample {
                time: sim.time(),
                position: racer.body().position,
                speed: racer.body().velocity.length().into(),
                place: racer
                    .vehicle()
                    .place()
                    .map(|(track, place)| (track, place.distance))
                    .filter(|_| state != State::Fly),
                route: racer.laps().map(|(_, laps)| laps.distance()),
                path: 0.0,
                state: state.name(),
                g: [g.vertical, g.lateral, g.longitudinal].map(|g| [g.into(); 2]),
            }
        });
        let trains = sim.ride().trains().iter().map(|train| Sample {
            time: sim.time(),
            position: train.frame(sim.tracks()).map_or(Vec3::ZERO, |frame| frame.position.as_vec3()),
            speed: train.speed().abs(),
            place: Some(train.place()),
            route: None,
            path: 0.0,
            state: "rail",
            g: spread(sim.comfort(train.id()).and_then(ComfortWatch::last_tick).into_iter().flatten()),
        });
        let lists: [(&mut dyn Iterator<Item = Sample>, usize); 2] =
            [(&mut { racers }, 0), (&mut { trains }, sim.racers().len())];
        for (traces, (samples, first)) in self.0.iter_mut().zip(lists) {
            for (index, sample) in samples.take(MOST_SHOWN).enumerate() {
                traces.resize_with(traces.len().max(index + 1), Trace::default);
                if still_going(first + index) {
                    traces[index].add(sample);
                }
            }
        }
    }

    /// Each that is shown, with its number among all vehicles and trains.
    pub fn to_json(&self, sim: &Sim, comfort: &Comfort) -> Vec<(usize, Value)> {
        let racers = self.0[0].iter().zip(sim.racers()).map(|(trace, racer)| {
            let settings = racer.vehicle().settings();
            let grip = [-1.0, 1.0].map(|way| (way * settings.tyres.friction, "grip on the level"));
            let grip = if settings.wheels.is_empty() { Vec::new() } else { grip.to_vec() };
            trace.to_json([vec![(0.0, "weightless")], grip.clone(), grip])
        });
        let limit = |graph: &trackbound::Graph, sign: f32| {
            let ends = [(graph.0.first(), "brief limit"), (graph.0.last(), "sustained limit")];
            ends.into_iter().filter_map(|(end, name)| Some((sign * end?[1], name))).collect::<Vec<_>>()
        };
        let axes =
            [[&comfort.into_seat, &comfort.out_of_seat], [&comfort.sideways; 2], [&comfort.launch, &comfort.braking]];
        let trains = self.0[1]
            .iter()
            .map(|trace| trace.to_json(axes.map(|[up, down]| [limit(up, 1.0), limit(down, -1.0)].concat())));
        (0..).zip(racers).chain((sim.racers().len()..).zip(trains)).collect()
    }
}
