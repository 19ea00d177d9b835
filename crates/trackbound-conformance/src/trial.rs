//! Builds a scene, runs it, and checks its figures against their limits.

use trackbound::glam::{Quat, Vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::Racer;
use trackbound::track::{Network, Track};
use trackbound::vehicle::{Body, Settings, Start, Vehicle};

use crate::Bench;

/// Every scene runs at each of these tick rates, in Hz.
pub const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
/// The `grip` car's centre of mass rests this many metres above the ground.
pub const RIDE_HEIGHT: f32 = 0.35;
/// A car on a magnetic loop must keep within this many metres of its ride height.
pub const LOOP_RIDE_ERROR: f32 = 0.005;

/// Returns the `grip` car with no drag, rolling friction or engine braking, and with these `changes` to its settings.
pub fn lossless_car(changes: &[(&str, f64)]) -> Settings {
    let mut settings = Settings::grip().lossless();
    for &(key, value) in changes {
        settings.set(key, value).unwrap();
    }
    settings
}

/// Returns a vehicle that nobody drives, which starts at this pose and velocity in world space.
pub fn coasting_entrant(settings: &Settings, position: Vec3, rotation: Quat, velocity: Vec3) -> Entrant {
    let body = Body { position, rotation, velocity, angular_velocity: Vec3::ZERO };
    Entrant::new(settings.clone(), Start::Free(body)).with_driver(Driver::Coast)
}

/// Returns a vehicle that nobody drives, which rolls from the origin along −Z at a `speed`, over level ground.
pub fn rolling(settings: &Settings, speed: f32) -> Entrant {
    let height = Vehicle::new(settings.clone()).unwrap().ride_height();
    coasting_entrant(settings, Vec3::Y * height, Quat::IDENTITY, Vec3::NEG_Z * speed)
}

/// Returns how far a vehicle's roof is from facing straight up, in degrees.
pub fn tilt(racer: &Racer) -> f32 {
    let up = racer.body().up();
    up.with_y(0.0).length().atan2(up.y).to_degrees()
}

/// Returns an endless level plane through the origin.
pub fn ground() -> Prop {
    Prop::new(Solid::Plane, Vec3::ZERO)
}

/// Returns a stage that has one track and no props.
pub fn stage_with_track(track: &Track) -> Stage {
    Stage::new(Network::new([track.clone()]))
}

/// Returns a stage that has these props and no track.
pub fn stage_with_props(props: impl IntoIterator<Item = Prop>) -> Stage {
    props.into_iter().fold(Stage::new(Network::default()), Stage::with_prop)
}

/// Returns a fixed slab 2 km square, whose upper face is centred on `top`.
pub fn slab(top: Vec3, rotation: Quat) -> Prop {
    Prop::new(Solid::Box(Vec3::new(2000.0, 2.0, 2000.0)), top - rotation * Vec3::Y).with_rotation(rotation)
}

/// A trial runs some vehicles in one world of the host under test.
pub struct Trial<B> {
    /// The bench holds the world.
    pub bench: B,
    /// The world has this many vehicles.
    racer_count: usize,
    /// The world ticks this many times a second.
    hz: f64,
}

impl<B: Bench> Trial<B> {
    /// Builds a world from a `stage` and its `entrants`, to tick at `hz`.
    pub fn new(stage: Stage, entrants: impl IntoIterator<Item = Entrant>, hz: f64) -> Self {
        let stage = entrants.into_iter().fold(stage, Stage::with_entrant);
        let racer_count = stage.entrants.len();
        Self { bench: B::new(stage, hz), racer_count, hz }
    }

    /// Returns the vehicles in the order in which they were entered.
    pub fn racers(&self) -> impl Iterator<Item = &Racer> {
        (0..self.racer_count).map(|index| self.bench.racer(index))
    }

    /// Returns the body of the vehicle at an `index` among the entrants.
    pub fn body(&self, index: usize) -> Body {
        *self.bench.racer(index).body()
    }

    /// Returns how many metres a vehicle is above its ride height, or NaN if it has found no ground.
    pub fn ride_error(&self, racer: &Racer) -> f32 {
        racer.vehicle().ride_error(racer.body(), self.bench.tracks()).unwrap_or(f32::NAN)
    }

    /// Runs for `seconds`, and calls `observe` with each vehicle after each tick.
    pub fn watch(&mut self, seconds: f64, mut observe: impl FnMut(&Self, &Racer)) -> &mut Self {
        for _ in 0..(seconds * self.hz).round() as u32 {
            self.bench.tick();
            for racer in self.racers() {
                observe(self, racer);
            }
        }
        self
    }

    /// Runs the world for `seconds`.
    pub fn run(&mut self, seconds: f64) -> &mut Self {
        self.watch(seconds, |_, _| ())
    }
}

/// One measurement of a figure is its value and the tick rate that gave it.
#[derive(Clone, Copy)]
struct Measurement {
    value: f32,
    hz: f64,
}

/// A maximum keeps the greatest measurement of a figure so far. NaN counts as greater than any number.
#[derive(Default)]
pub struct Maximum(Option<Measurement>);

impl Maximum {
    /// Keeps a `value` that was measured at `hz`, if it is the greatest so far.
    pub fn record(&mut self, value: f32, hz: f64) {
        let is_greater = |kept: Measurement| !kept.value.is_nan() && (value > kept.value || value.is_nan());
        if self.0.is_none_or(is_greater) {
            self.0 = Some(Measurement { value, hz });
        }
    }
}

/// Prints each figure, which is a name, a maximum and a limit. It panics if any is over its limit or was never measured.
#[track_caller]
pub fn assert_within_limits<const N: usize>(figures: [(&str, Maximum, f32); N]) {
    let mut failures = Vec::new();
    for (name, Maximum(greatest), limit) in figures {
        let Measurement { value, hz } = greatest.unwrap_or(Measurement { value: f32::NAN, hz: 0.0 });
        let line = format!("{name}: {value} at {hz} Hz, and the limit is {limit}");
        println!("{line}");
        if value > limit || value.is_nan() {
            failures.push(line);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
