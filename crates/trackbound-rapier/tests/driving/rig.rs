//! One car on a test bench.

use trackbound::glam::{Quat, Vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::{Racer, RacerId, Simulation, Tally};
use trackbound::track::{Network, Place, Track, TrackId};
use trackbound::vehicle::{Body, Controls, Event, Settings, Start, Vehicle, WheelState};
use trackbound_rapier::RapierHost;
use trackbound_rapier::rapier3d::prelude::*;

pub const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
pub const G: f32 = 9.80665;
pub const CAR: RacerId = RacerId(0);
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

pub fn preset(name: &str) -> Settings {
    Settings::preset(name).unwrap()
}

pub fn ride_height(settings: &Settings) -> f32 {
    Vehicle::new(settings.clone()).unwrap().ride_height()
}

/// A preset with these changes.
pub fn changed(name: &str, changes: &[(&str, f64)]) -> Settings {
    let mut settings = preset(name);
    for &(key, value) in changes {
        settings.set(key, value).unwrap();
    }
    settings
}

/// Seeded numbers from −1 to 1.
pub fn dice(mut seed: u64) -> impl FnMut() -> f32 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 40) as f32 / (1 << 23) as f32 - 1.0
    }
}

/// The `grip` car on 3, 4, 6 or 8 wheels.
pub fn on_wheels(count: usize) -> Settings {
    let grip = Settings::grip();
    let axles = count.div_ceil(2);
    let wheel = |index: usize| {
        let axle = index / 2;
        let side = if count == 3 && index == 1 { 0.0 } else { [-0.8, 0.8][index % 2] };
        let like = &grip.wheels[if axle == 0 { 0 } else { 2 }];
        like.clone().with_position(Vec3::new(side, 0.35, -1.3 + 2.6 * axle as f32 / (axles - 1) as f32))
    };
    let wheels = (2 * axles - count..2 * axles).map(wheel).collect();
    grip.with_wheels(wheels)
}

pub fn throttle(amount: f32) -> Controls {
    Controls::default().with_throttle(amount)
}

pub fn on_road(distance: f64, offset: f64, speed: f32) -> Start {
    Start::OnTrack { track: TrackId(0), place: Place::new(distance, offset, 0.0), speed }
}

pub fn free(position: Vec3, rotation: Quat, velocity: Vec3) -> Start {
    Start::Free(Body { position, rotation, velocity, angular_velocity: Vec3::ZERO })
}

/// Asserts that `found` is within a `share` of `expected`.
#[track_caller]
pub fn assert_near(found: f32, expected: f32, share: f32, what: impl std::fmt::Display) {
    assert!((found - expected).abs() <= share * expected.abs(), "{what}: {found}, and not {expected}");
}

/// Asserts that a case meets its physical limit, unless it is listed as a known failure. A listed case must still miss
/// the limit, so that a fix also shortens the list.
#[track_caller]
pub fn assert_meets_unless_listed(meets_limit: bool, is_listed: bool, figures: &str) {
    println!("{figures}");
    if is_listed {
        assert!(!meets_limit, "this known failure now meets its limit, so take it off its list: {figures}");
    } else {
        assert!(meets_limit, "{figures}");
    }
}

/// Asserts that the greatest of `values` is within a `share` of the least.
#[track_caller]
pub fn assert_agree(values: [f32; 4], share: f32, what: &str) {
    let (least, most) = values.iter().fold((f32::MAX, f32::MIN), |(least, most), &v| (least.min(v), most.max(v)));
    assert!(most - least <= share * least.abs(), "{what} differs between tick rates: {values:?}");
}

pub struct Rig {
    pub sim: Simulation<RapierHost>,
}

impl Rig {
    /// A car that nobody drives.
    pub fn new(track: &Track, settings: &Settings, start: Start, hz: f64) -> Self {
        Self::of([track.clone()], [Entrant::new(settings.clone(), start).with_driver(Driver::Coast)], hz)
    }

    /// A rig with no mesh in the host, which is quick to set up.
    pub fn unmeshed(track: &Track, settings: &Settings, start: Start, hz: f64) -> Self {
        let stage = Stage::new(Network::new([track.clone()])).with_mesh(TrackId(0), Default::default());
        let entrant = Entrant::new(settings.clone(), start).with_driver(Driver::Coast);
        Self { sim: Simulation::new(RapierHost::new(), stage.with_entrant(entrant), hz).unwrap() }
    }

    /// A car that nobody drives, in a world with no track.
    pub fn off_road(settings: &Settings, start: Start, hz: f64) -> Self {
        Self::of([], [Entrant::new(settings.clone(), start).with_driver(Driver::Coast)], hz)
    }

    pub fn of(tracks: impl IntoIterator<Item = Track>, entrants: impl IntoIterator<Item = Entrant>, hz: f64) -> Self {
        let stage = entrants.into_iter().fold(Stage::new(Network::new(tracks)), Stage::with_entrant);
        Self { sim: Simulation::new(RapierHost::new(), stage, hz).unwrap() }
    }

    /// Adds a wide slab of the host's, whose top passes through `top` and is turned by `rotation`.
    pub fn with_slab(mut self, top: Vec3, rotation: Quat) -> Self {
        let pose = Pose::from_parts(top - rotation * Vec3::Y, rotation);
        self.world().insert_collider(ColliderBuilder::cuboid(1000.0, 1.0, 1000.0).position(pose), None);
        self
    }

    /// On an endless level plane of the host's, rolling along −Z.
    pub fn on_plane(settings: &Settings, speed: f32, hz: f64) -> Self {
        let start = free(Vec3::Y * ride_height(settings), Quat::IDENTITY, Vec3::NEG_Z * speed);
        Self::off_road(settings, start, hz).with_prop(Prop::new(Solid::Plane, Vec3::ZERO))
    }

    pub fn with_prop(mut self, prop: Prop) -> Self {
        self.sim.add_prop(prop).unwrap();
        self
    }

    pub fn drive(&mut self, controls: Controls) -> &mut Self {
        self.sim.set_controls(CAR, controls);
        self
    }

    pub fn vehicle(&self) -> &Vehicle {
        self.racer().vehicle()
    }

    /// Runs for `seconds`, and gives the events of the car's vehicle.
    pub fn listen(&mut self, seconds: f64) -> Vec<Event> {
        let mut events = Vec::new();
        self.watch(seconds, |rig| events.extend(rig.vehicle().events()));
        events
    }

    /// Runs for `seconds`, and gives the mean radius of the car's path over level ground. It is positive to the right.
    pub fn radius_over(&mut self, seconds: f64) -> f32 {
        let mut last = self.body().velocity.with_y(0.0);
        let mut length = 0.0;
        let mut turned = 0.0;
        self.watch(seconds, |rig| {
            let now = rig.body().velocity.with_y(0.0);
            length += now.length() * rig.sim.dt() as f32;
            turned -= last.cross(now).y.atan2(last.dot(now));
            last = now;
        });
        length / turned
    }

    /// Runs for `seconds` with this `steer`, and works the pedals to hold a `speed`.
    pub fn cruise(&mut self, speed: f32, steer: f32, seconds: f64) -> &mut Self {
        self.watch(seconds, |rig| _ = rig.drive(throttle((speed - rig.speed()).clamp(0.0, 1.0)).with_steer(steer)))
    }

    pub fn wheel(&self, index: usize) -> WheelState {
        self.vehicle().wheels().nth(index).unwrap()
    }

    pub fn wheels_down(&self) -> usize {
        self.vehicle().wheels().filter(|wheel| wheel.load > 0.0).count()
    }

    pub fn with_controls(mut self, controls: Controls) -> Self {
        self.sim.set_controls(CAR, controls);
        self
    }

    pub fn braked(self) -> Self {
        self.with_controls(Controls::default().with_brake(1.0))
    }

    pub fn world(&mut self) -> &mut PhysicsWorld {
        self.sim.host_mut().world_mut()
    }

    pub fn racer(&self) -> &Racer {
        &self.sim.racers()[0]
    }

    pub fn tally(&self) -> Tally {
        *self.racer().tally()
    }

    pub fn body(&self) -> Body {
        *self.racer().body()
    }

    pub fn speed(&self) -> f32 {
        self.body().velocity.length()
    }

    pub fn place(&self) -> Place {
        self.racer().place(self.sim.tracks()).unwrap()
    }

    pub fn ride_error(&self) -> f32 {
        self.racer().vehicle().ride_error(&self.body(), self.sim.tracks()).unwrap()
    }

    /// How far the hull's lowest corner is above ground whose height is `level` at a point.
    pub fn clearance(&self, level: impl Fn(Vec3) -> f32) -> f32 {
        let body = self.body();
        let hull = self.vehicle().settings().hull_shape();
        let sides = |i: usize| Vec3::new([-1.0, 1.0][i % 2], [-1.0, 1.0][i / 2 % 2], [-1.0, 1.0][i / 4]);
        let corners = (0..8).map(|i| body.position + body.rotation * (hull.centre + hull.half * sides(i)));
        corners.map(|corner| corner.y - level(corner)).fold(f32::MAX, f32::min)
    }

    /// The compass bearing of the nose, in degrees to the right of −Z.
    pub fn heading(&self) -> f32 {
        self.body().forward().x.atan2(-self.body().forward().z).to_degrees()
    }

    /// Changes the car's body between ticks, as a game may.
    pub fn nudge(&mut self, change: impl FnOnce(&mut Body)) {
        let mut body = self.body();
        change(&mut body);
        self.sim.set_body(CAR, body);
    }

    /// Runs for `seconds`, and calls `look` after each tick.
    pub fn watch(&mut self, seconds: f64, mut look: impl FnMut(&mut Self)) -> &mut Self {
        for _ in 0..(seconds / self.sim.dt()).round() as u32 {
            self.sim.tick();
            look(self);
        }
        self
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        self.watch(seconds, |_| ())
    }

    /// The greatest value of `measure` over `seconds`.
    pub fn peak(&mut self, seconds: f64, measure: impl Fn(&Self) -> f32) -> f32 {
        let mut peak = f32::MIN;
        self.watch(seconds, |rig| peak = std::cmp::max_by(peak, measure(rig).abs(), f32::total_cmp));
        peak
    }

    /// Runs until `done`, and returns the seconds that it took.
    #[track_caller]
    pub fn until(&mut self, limit: f64, done: impl Fn(&Self) -> bool) -> f32 {
        let start = self.sim.time();
        while !done(self) {
            assert!(
                self.sim.time() - start < limit,
                "not done in {limit} s at {} Hz: {:?}",
                1.0 / self.sim.dt(),
                self.body()
            );
            self.sim.tick();
        }
        (self.sim.time() - start) as f32
    }

    /// How far the car moves in `seconds`.
    pub fn drift_over(&mut self, seconds: f64) -> f32 {
        let start = self.body().position;
        self.run(seconds).body().position.distance(start)
    }
}
