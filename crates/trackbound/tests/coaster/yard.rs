//! Trains on a test track.

use trackbound::GRAVITY;
use trackbound::coaster::{Car, Event, Ride, RideSection, Train, TrainEntrant, TrainSettings};
use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::scene::Scene;
use trackbound::track::{Kind, Network, Track, TrackId};

pub const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
pub const G: f64 = 9.80665;

pub fn laid(pieces: &[Piece]) -> Track {
    Layout::new(pieces).unwrap().builder().with_kind(Kind::Coaster).build().unwrap()
}

/// A straight 20 km long that falls by this sine.
pub fn slope(sine: f64) -> Track {
    let end = dvec3(0.0, -sine, -(1.0 - sine * sine).sqrt()) * 20_000.0;
    Track::builder(&Spline::new(&[DVec3::ZERO, end], false).unwrap()).build().unwrap()
}

pub fn train(cars: u32, friction: f64, drag: f64) -> TrainSettings {
    TrainSettings::default().with_cars(cars).with_friction(friction).with_drag(drag)
}

#[track_caller]
pub fn assert_within(found: f64, expected: f64, by: f64, what: impl std::fmt::Display) {
    assert!((found - expected).abs() <= by, "{what}: {found}, and not {expected}");
}

pub struct Yard {
    pub tracks: Network,
    pub ride: Ride,
    pub dt: f64,
    pub time: f64,
    pub events: Vec<(f64, usize, Event)>,
}

impl Yard {
    pub fn new(track: &Track, sections: &[RideSection], hz: f64) -> Self {
        let tracks = Network::new([track.clone()]);
        let sections = sections.iter().map(|at| (TrackId(0), at.clone()));
        let ride = Ride::new(&tracks, &sections.collect::<Vec<_>>(), GRAVITY).unwrap();
        Self { tracks, ride, dt: 1.0 / hz, time: 0.0, events: Vec::new() }
    }

    pub fn of_scene(text: &str, hz: f64) -> Self {
        let stage = toml::from_str::<Scene>(text).unwrap().build().unwrap();
        let mut ride = Ride::new(&stage.tracks, &stage.sections, stage.gravity).unwrap();
        for train in stage.trains {
            ride.add(&stage.tracks, train).unwrap();
        }
        Self { tracks: stage.tracks, ride, dt: 1.0 / hz, time: 0.0, events: Vec::new() }
    }

    pub fn with(mut self, settings: TrainSettings, distance: f64, speed: f64) -> Self {
        self.ride.add(&self.tracks, TrainEntrant::new(settings, TrackId(0), distance).with_speed(speed)).unwrap();
        self
    }

    pub fn train(&self) -> &Train {
        &self.ride.trains()[0]
    }

    pub fn distance(&self) -> f64 {
        self.train().place().1
    }

    pub fn speed(&self) -> f64 {
        self.train().speed()
    }

    /// In metres of height.
    pub fn energy(&self) -> f64 {
        self.train().energy() / G
    }

    pub fn cars(&self) -> Vec<Car> {
        self.train().cars(&self.tracks).collect()
    }

    pub fn tick(&mut self) -> &mut Self {
        self.ride.tick(&self.tracks, self.dt);
        self.time += self.dt;
        self.events.extend(self.ride.events().iter().map(|&(id, event)| (self.time, id.0, event)));
        self
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / self.dt).round() as u32 {
            self.tick();
        }
        self
    }

    /// Runs until `done`, which sees every tick.
    #[track_caller]
    pub fn until(&mut self, mut done: impl FnMut(&Self) -> bool) -> &mut Self {
        while !done(self.tick()) {
            assert!(self.time < 4000.0, "still going at {} m, {} m/s", self.distance(), self.speed());
        }
        self
    }

    pub fn count(&self, counts: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| counts(&event.2)).count()
    }
}
