//! Running a scene, and judging its figures.

use trackbound::glam::{Quat, Vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::Racer;
use trackbound::track::{Network, Track};
use trackbound::vehicle::{Body, Settings, Start};

use crate::Bench;

pub const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
/// The height of the `grip` car's centre of mass at rest.
pub const RIDE_HEIGHT: f32 = 0.35;

/// The `grip` car with no losses, and these changes.
pub fn car(changes: &[(&str, f64)]) -> Settings {
    let mut settings = Settings::grip().lossless();
    for &(key, value) in changes {
        settings.set(key, value).unwrap();
    }
    settings
}

/// A vehicle that nobody drives.
pub fn free(settings: &Settings, position: Vec3, rotation: Quat, velocity: Vec3) -> Entrant {
    let body = Body { position, rotation, velocity, angular_velocity: Vec3::ZERO };
    Entrant::new(settings.clone(), Start::Free(body)).with_driver(Driver::Coast)
}

pub fn on(track: &Track) -> Stage {
    Stage::new(Network::new([track.clone()]))
}

pub fn among(props: impl IntoIterator<Item = Prop>) -> Stage {
    props.into_iter().fold(Stage::new(Network::default()), Stage::with_prop)
}

/// A wide slab whose top passes through `top`.
pub fn slab(top: Vec3, rotation: Quat) -> Prop {
    Prop::new(Solid::Box(Vec3::new(2000.0, 2.0, 2000.0)), top - rotation * Vec3::Y).with_rotation(rotation)
}

/// Some vehicles in one world.
pub struct Trial<B> {
    pub bench: B,
    count: usize,
    hz: f64,
}

impl<B: Bench> Trial<B> {
    pub fn new(stage: Stage, entrants: impl IntoIterator<Item = Entrant>, hz: f64) -> Self {
        let stage = entrants.into_iter().fold(stage, Stage::with_entrant);
        Self { count: stage.entrants.len(), bench: B::new(stage, hz), hz }
    }

    pub fn racers(&self) -> impl Iterator<Item = &Racer> {
        (0..self.count).map(|index| self.bench.racer(index))
    }

    pub fn body(&self, index: usize) -> Body {
        *self.bench.racer(index).body()
    }

    pub fn ride_error(&self, racer: &Racer) -> f32 {
        racer.vehicle().ride_error(racer.body(), self.bench.tracks()).unwrap_or(f32::NAN)
    }

    /// Runs for `seconds`, and has each vehicle looked at after each tick.
    pub fn watch(&mut self, seconds: f64, mut look: impl FnMut(&Self, &Racer)) -> &mut Self {
        for _ in 0..(seconds * self.hz).round() as u32 {
            self.bench.tick();
            for racer in self.racers() {
                look(self, racer);
            }
        }
        self
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        self.watch(seconds, |_, _| ())
    }
}

/// The greatest that a figure has been, and at which tick rate. NaN is greater than all.
pub struct Worst(Option<(f32, f64)>);

impl Worst {
    pub fn of<const N: usize>() -> [Self; N] {
        [const { Self(None) }; N]
    }

    pub fn note(&mut self, value: f32, hz: f64) {
        if self.0.is_none_or(|(worst, _)| !worst.is_nan() && (value > worst || value.is_nan())) {
            self.0 = Some((value, hz));
        }
    }
}

/// Prints each figure with its name and its limit, and fails if any is over that or was never taken.
#[track_caller]
pub fn judge<const N: usize>(figures: [(&str, Worst, f32); N]) {
    let lines = figures.map(|(name, Worst(worst), limit)| {
        let (value, hz) = worst.unwrap_or((f32::NAN, 0.0));
        (value <= limit, format!("{name}: {value} at {hz} Hz, and the limit is {limit}"))
    });
    for (_, line) in &lines {
        println!("{line}");
    }
    let misses: Vec<_> = lines.iter().filter(|(is_met, _)| !is_met).map(|(_, line)| line).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}
