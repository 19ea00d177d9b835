//! A spec sheet, measured by driving the vehicle on a level plane.

use glam::{Quat, Vec3};

use super::{Host, Racer, RacerId, Simulation};
use crate::race::{Driver, Entrant};
use crate::scene::{Prop, Solid, Stage};
use crate::track::Network;
use crate::vehicle::{Body, Controls, Settings, Start, Vehicle};
use crate::{Error, STANDARD_GRAVITY};

const CAR: RacerId = RacerId(0);
/// 100 km/h, in m/s.
const HUNDRED: f32 = 100.0 / 3.6;

/// How a vehicle performs. A figure is `None` if the vehicle cannot do what it measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecSheet {
    /// The time from rest to 100 km/h, in seconds.
    pub zero_to_100: Option<f32>,
    /// The top speed in m/s, once a second's full throttle adds under 1 cm/s, or else after five minutes.
    pub top_speed: f32,
    /// The distance from 100 km/h to rest, in metres.
    pub braking_distance: Option<f32>,
    /// The most sideways acceleration that the vehicle holds for half a second, in g. The steering is wound on at
    /// 72 km/h, or at two thirds of its top speed if that is less.
    pub cornering: f32,
    /// The diameter that the outermost wheel or thruster sweeps at a crawl, in metres.
    pub turning_circle: Option<f32>,
    /// Whether the cornering test ended with the vehicle on its side, and not in a slide.
    pub tips: bool,
}

/// One test drive.
struct Trial<H> {
    sim: Simulation<H>,
}

impl<H: Host> Trial<H> {
    fn new(host: H, settings: &Settings, speed: f32, hz: f64) -> Result<Self, Error> {
        let position = Vec3::Y * Vehicle::new(settings.clone())?.ride_height();
        let start =
            Start::Free(Body { position, rotation: Quat::IDENTITY, velocity: Vec3::NEG_Z * speed, ..Body::default() });
        let stage = Stage::new(Network::default()).with_prop(Prop::new(Solid::Plane, Vec3::ZERO));
        let entrant = Entrant::new(settings.clone(), start).with_driver(Driver::Player);
        Simulation::new(host, stage.with_entrant(entrant), hz).map(|sim| Self { sim })
    }

    fn racer(&self) -> &Racer {
        &self.sim.racers()[0]
    }

    fn body(&self) -> Body {
        self.racer().body
    }

    fn speed(&self) -> f32 {
        self.body().velocity.length()
    }

    /// Runs a tick, changing gear as a good driver would, unless `limit` seconds are up.
    fn tick(&mut self, controls: Controls, limit: f64) -> Option<()> {
        self.sim.set_controls(CAR, controls.with_shift(self.racer().vehicle.shift_advice()));
        (self.sim.time() < limit).then(|| self.sim.tick())
    }

    /// The controls that hold a `speed`.
    fn keeping(&self, speed: f32) -> Controls {
        Controls::default().with_throttle((speed - self.speed()).clamp(0.0, 1.0))
    }

    /// The time to 100 km/h, and the top speed.
    fn sprint(&mut self) -> (Option<f32>, f32) {
        /// The vehicle is moved back to the origin this often, in metres, where positions are finest.
        const FAR: f32 = 500.0;

        let mut to_100 = None;
        let mut top = 0.0_f32;
        // These are the time of the last real gain of speed, and the speed then.
        let mut gained_at = 0.0;
        let mut gained_to = 0.0;
        while self.sim.time() < gained_at + 1.0 + f64::from(self.racer().vehicle.settings().gears.shift_time) {
            let before = self.speed();
            let Some(()) = self.tick(Controls::default().with_throttle(1.0), 300.0) else { break };
            let late = self.sim.dt() as f32 * (self.speed() - HUNDRED) / (self.speed() - before);
            to_100 = to_100.or((self.speed() >= HUNDRED).then_some(self.sim.time() as f32 - late));
            top = top.max(self.speed());
            if top > gained_to + 0.01 {
                gained_at = self.sim.time();
                gained_to = top;
            }
            if self.body().position.length() > FAR {
                self.sim.set_body(CAR, Body { position: Vec3::Y * self.body().position.y, ..self.body() });
            }
        }
        (to_100, top)
    }

    /// The distance in which full brake stops the vehicle.
    fn stop(&mut self) -> Option<f32> {
        while self.body().velocity.z < -0.01 {
            self.tick(Controls::default().with_brake(1.0), 300.0)?;
        }
        Some(-self.body().position.z)
    }

    /// The greatest cornering, and whether it tipped.
    fn corner(&mut self, speed: f32) -> (f32, bool) {
        /// The steering is wound on over this many seconds.
        const WINDING: f64 = 40.0;

        let mut held = std::collections::VecDeque::new();
        let mut best = 0.0_f32;
        while self.tick(self.keeping(speed).with_steer((self.sim.time() / WINDING) as f32), WINDING).is_some() {
            let body = self.racer().vehicle.upright(&self.body());
            if body.up().y < 0.5 {
                return (best, true);
            }
            let felt = self.racer().acceleration();
            held.push_back(body.velocity.normalize_or_zero().cross(felt).y.abs() / STANDARD_GRAVITY);
            if held.len() as f64 * self.sim.dt() >= 0.5 {
                best = best.max(held.iter().copied().fold(f32::MAX, f32::min));
                held.pop_front();
            }
        }
        (best, false)
    }

    /// The diameter of the turning circle at a `speed`.
    fn circle(&mut self, settings: &Settings, speed: f32) -> Option<f32> {
        while self.tick(self.keeping(speed).with_steer(1.0), 4.0).is_some() {}
        let body = self.body();
        let wheel_speed = |at: Vec3| {
            (body.velocity + body.angular_velocity.cross(body.rotation * (at - settings.centre_of_mass))).length()
        };
        let thrusters =
            settings.thrusters.iter().map(|thruster| thruster.position).filter(|_| settings.wheels.is_empty());
        let fastest =
            settings.wheels.iter().map(|wheel| wheel.position).chain(thrusters).map(wheel_speed).fold(0.0, f32::max);
        (body.angular_velocity.y.abs() > 1e-3).then(|| 2.0 * fastest / body.angular_velocity.y.abs())
    }
}

impl SpecSheet {
    /// Drives a vehicle through each test at `hz` ticks a second, in a world of its own from `new_host`.
    ///
    /// # Errors
    /// If a setting or the tick rate is out of range.
    pub fn measure<H: Host>(settings: &Settings, new_host: impl Fn() -> H, hz: f64) -> Result<Self, Error> {
        /// The speed of the cornering test, in m/s.
        const CORNERING_SPEED: f32 = 20.0;
        /// The speed of the turning circle's test, in m/s.
        const CRAWL: f32 = 1.0;

        let (zero_to_100, top_speed) = Trial::new(new_host(), settings, 0.0, hz)?.sprint();
        // The tyres must be what gives out, and not the steering.
        let mut unaided = settings.clone();
        let of_tyres = if settings.wheels.is_empty() { 0.0 } else { 2.0 * settings.tyres.friction * STANDARD_GRAVITY };
        unaided.steering.cornering = of_tyres.max(settings.steering.cornering);
        unaided.righting.frequency = 0.0;
        let speed = CORNERING_SPEED.min(top_speed * 2.0 / 3.0);
        let (cornering, tips) = Trial::new(new_host(), &unaided, speed, hz)?.corner(speed);
        Ok(Self {
            zero_to_100,
            top_speed,
            braking_distance: Trial::new(new_host(), settings, HUNDRED, hz)?.stop(),
            cornering,
            turning_circle: Trial::new(new_host(), settings, CRAWL, hz)?.circle(settings, CRAWL),
            tips,
        })
    }
}
