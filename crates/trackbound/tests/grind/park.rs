//! A game's own character, among rails.

use trackbound::curve::{Bezier, Curve, Knot, Polyline};
use trackbound::glam::{DVec3, dvec3};
use trackbound::grind::{Event, Grind, GrindSettings, Grinder, Release, Rider};
use trackbound::track::{Network, Rail, Track};

use crate::shapes::points;

pub const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
pub const G: f64 = 9.80665;

pub fn lossless() -> GrindSettings {
    GrindSettings::default().lossless()
}

pub fn rail_with(curve: &dyn Curve, rail: Rail) -> Track {
    Track::builder(curve).with_rail(rail).build().unwrap()
}

pub fn rail(curve: &dyn Curve) -> Track {
    rail_with(curve, Rail::default())
}

pub fn polyline(corners: &[[f64; 3]]) -> Polyline {
    Polyline::new(&points(corners), false).unwrap()
}

pub fn bar(corners: &[[f64; 3]]) -> Track {
    rail(&polyline(corners))
}

/// From the origin along +X.
pub fn level(length: f64) -> Track {
    bar(&[[0.0; 3], [length, 0.0, 0.0]])
}

/// An S that doubles back on itself, drawn from either end.
pub fn s_bend(is_reversed: bool) -> Bezier {
    let mut knots =
        [Knot::smooth(DVec3::ZERO, dvec3(30.0, 0.0, 0.0)), Knot::smooth(dvec3(4.0, 2.0, 16.0), DVec3::X * 30.0)];
    if is_reversed {
        knots = [1, 0].map(|index| Knot::smooth(knots[index].at, knots[index].handle_in));
    }
    Bezier::new(&knots, false).unwrap()
}

/// Seeded numbers from −1 to 1.
pub fn dice(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }
}

/// Off a rail it goes straight on, so that its speed shows only what the rails did.
#[derive(Clone)]
pub struct Skater {
    pub tracks: Network,
    pub grinder: Grinder,
    pub rider: Rider,
    pub dt: f64,
    pub grind: Option<Grind>,
    pub events: Vec<Event>,
}

impl Skater {
    pub fn new(tracks: impl IntoIterator<Item = Track>, settings: GrindSettings, hz: f64) -> Self {
        let grinder = Grinder::new(settings).unwrap();
        let rider = Rider::new(DVec3::ZERO, DVec3::ZERO);
        Self { tracks: Network::new(tracks), grinder, rider, dt: 1.0 / hz, grind: None, events: Vec::new() }
    }

    /// Starts it again, somewhere else.
    pub fn launch(&mut self, position: impl Into<DVec3>, velocity: impl Into<DVec3>) -> &mut Self {
        self.rider.position = position.into();
        self.rider.velocity = velocity.into();
        self.grinder = Grinder::new(*self.grinder.settings()).unwrap();
        self.grind = None;
        self.events.clear();
        self
    }

    pub fn tick(&mut self) -> &mut Self {
        self.grind = self.grinder.step(&self.rider, &self.tracks, self.dt);
        let Rider { position, velocity, .. } = self.rider;
        (self.rider.position, self.rider.velocity) =
            self.grind.map_or((position + velocity * self.dt, velocity), |grind| (grind.position, grind.velocity));
        self.events.extend(self.grinder.events());
        self
    }

    /// Runs for `seconds`, and calls `look` after each tick.
    pub fn watch(&mut self, seconds: f64, mut look: impl FnMut(&Self)) -> &mut Self {
        for _ in 0..(seconds / self.dt).round() as u32 {
            look(self.tick());
        }
        self
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        self.watch(seconds, |_| ())
    }

    /// Runs until it is on a rail, if that takes no longer than `seconds`.
    pub fn catch(&mut self, seconds: f64) -> Option<Grind> {
        (0..(seconds / self.dt).ceil() as u32).find_map(|_| self.tick().grind)
    }

    pub fn speed(&self) -> f64 {
        self.rider.velocity.length()
    }

    /// Its events, as words.
    pub fn story(&self) -> String {
        let word = |event: &Event| match *event {
            Event::Caught { track, .. } => format!("catch {}", track.0),
            Event::Transferred { track, hop, .. } => format!("{} {}", if hop { "hop" } else { "join" }, track.0),
            Event::Released { cause: Release::End, .. } => "end".to_owned(),
            Event::Released { cause, .. } => format!("{cause:?}").to_lowercase(),
            Event::Landed { .. } => "land".to_owned(),
            _ => unreachable!(),
        };
        self.events.iter().map(word).collect::<Vec<_>>().join(", ")
    }
}
