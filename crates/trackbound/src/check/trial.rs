//! Short runs of one vehicle with no host, to find what speed does to it.

use glam::Vec3;

use super::flight::Flight;
use crate::Error;
use crate::curve::Polyline;
use crate::math::rotation::exp;
use crate::track::{Network, Place, Section, Track, TrackId};
use crate::vehicle::{Body, Controls, Settings, Start, State, Vehicle, World};

/// No trial lasts longer than this, in seconds.
const LONGEST: f64 = 30.0;
/// A guided vehicle closes on its lane at this rate, in 1/s.
const CLOSING: f64 = 5.0;

/// The [level road](level_road) reaches this many metres each way from its middle, along it and across it.
const ROAD_REACH: f64 = 500.0;

/// A straight and level road along −Z, which is wide enough to turn on.
pub(super) fn level_road() -> Result<Network, Error> {
    let line = Polyline::new(&[Vec3::Z, Vec3::NEG_Z].map(|end| end.as_dvec3() * ROAD_REACH), false)?;
    Ok(Network::new([Track::builder(&line).with_section(Section::flat(2.0 * ROAD_REACH)).build()?]))
}

/// One vehicle and its body, moved on by itself with no host.
#[derive(Clone)]
pub(super) struct Trial<'a> {
    pub vehicle: Vehicle,
    world: World<'a>,
    body: Body,
    dt: f32,
    time: f64,
}

impl<'a> Trial<'a> {
    pub fn new(settings: &Settings, world: World<'a>, hz: f64) -> Result<Self, Error> {
        Ok(Self {
            vehicle: Vehicle::new(settings.clone())?,
            world,
            body: Body::default(),
            dt: (1.0 / hz) as f32,
            time: 0.0,
        })
    }

    /// Puts the vehicle at a `place` with this `speed`, and starts the clock. It is `None` if it cannot start there.
    pub fn start(&mut self, track: TrackId, place: Place, speed: f64) -> Option<()> {
        let start = Start::OnTrack { track, place, speed: speed as f32 };
        self.body = self.vehicle.start(&start, &self.world).ok()?;
        self.time = 0.0;
        Some(())
    }

    /// Starts the vehicle in the middle of the [level road](level_road).
    pub fn start_in_the_middle(&mut self, speed: f64) -> Option<()> {
        self.start(TrackId(0), Place::new(ROAD_REACH, 0.0, 0.0), speed)
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The seconds since the trial was started.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Runs a tick. It is `None` once the trial's time is up.
    pub fn tick(&mut self, controls: Controls) -> Option<()> {
        let body = &mut self.body;
        self.vehicle.step(body, controls.with_shift(self.vehicle.shift_advice()), &self.world, self.dt);
        body.position += body.velocity * self.dt;
        body.rotation = (exp(body.angular_velocity * self.dt) * body.rotation).normalize();
        self.vehicle.settle(body, &self.world);
        self.time += f64::from(self.dt);
        (self.time < LONGEST).then_some(())
    }

    /// Holds the vehicle to a lane at `offset` and to a `speed`, as a perfect driver would, and leaves it free to rise
    /// and fall.
    pub fn guide(&mut self, track: &Track, place: Place, offset: f64, speed: f64) {
        let frame = track.surface(Place { height: 0.0, ..place });
        let body = &mut self.body;
        let up = frame.up.as_vec3();
        let forward = frame.forward.as_vec3();
        let course = frame.forward * speed + frame.right * (CLOSING * (offset - place.offset));
        body.velocity = course.as_vec3() + body.velocity.project_onto_normalized(up);
        let askew = body.forward().cross(forward).project_onto_normalized(up);
        body.angular_velocity = body.angular_velocity.reject_from_normalized(up) + askew / self.dt;
    }

    /// Lets the vehicle fly from the `lip` of a gap. It gives the flight, and whether that came down on a road and
    /// stayed there.
    pub fn fly(&mut self, lip: (TrackId, f64)) -> (Flight, bool) {
        /// The vehicle must stay on the road for this long, in seconds.
        const STAYS: f64 = 0.3;

        let tracks = self.world.tracks;
        let up = -self.world.gravity.normalize_or(Vec3::NEG_Y).as_dvec3();
        let mut flight = Flight::new(lip, &self.body);
        let mut since = self.time;
        while self.time < since + STAYS {
            let is_over_road = self
                .vehicle
                .place()
                .is_some_and(|(id, place)| !tracks.tracks()[id.0].conditions(place).gap && place.height > 0.0);
            let is_down = self.vehicle.state() != State::Air || since + f64::from(self.dt) < self.time;
            if !(is_over_road && is_down) {
                since = self.time;
            }
            let velocity = self.body.velocity;
            flight.watch(&self.vehicle, &self.body, velocity, tracks, up);
            if self.tick(Controls::default()).is_none() {
                return (flight, false);
            }
        }
        // A vehicle that is too slow rolls back down the ramp, and stays on the road there.
        (flight, flight.has_crossed())
    }
}

/// What a vehicle's own drive and losses do to its speed on the level. It is measured as it is asked for.
pub(super) struct AccelerationTable {
    settings: Settings,
    straight: Network,
    throttle: f32,
    /// The acceleration at each multiple of [`Self::SPACING`] that has been measured, in m/s².
    known: Vec<Option<f64>>,
}

impl AccelerationTable {
    /// The step between the speeds that are measured, in m/s.
    const SPACING: f64 = 2.0;
    /// The greatest speed that is measured, in m/s.
    const FASTEST: f64 = 1000.0;
    /// The measurements run at this many ticks a second.
    const HZ: u16 = 60;

    pub fn new(settings: &Settings, throttle: f32) -> Result<Self, Error> {
        let known = vec![None; (Self::FASTEST / Self::SPACING) as usize + 2];
        Ok(Self { settings: settings.clone(), straight: level_road()?, throttle, known })
    }

    /// The vehicle's acceleration at a `speed`, in m/s².
    pub fn at(&mut self, speed: f64) -> f64 {
        let place = speed.clamp(0.0, Self::FASTEST) / Self::SPACING;
        let [low, high] = [place as usize, place as usize + 1].map(|index| {
            let measured = self.known[index].or_else(|| self.measure(index as f64 * Self::SPACING));
            *self.known[index].insert(measured.unwrap_or(0.0))
        });
        low + (high - low) * place.fract()
    }

    /// The speed that the vehicle has so many `metres` on from this `speed`, in m/s.
    pub fn speed_after(&mut self, speed: f64, metres: f64) -> f64 {
        const STEPS: u32 = 32;

        let step = metres / f64::from(STEPS);
        (0..STEPS).fold(speed, |speed, _| (speed * speed + 2.0 * self.at(speed) * step).max(0.0).sqrt())
    }

    /// Measures the acceleration in m/s² over a tenth of a second, once the vehicle has been held at this `speed` for
    /// long enough to find its gear.
    fn measure(&self, speed: f64) -> Option<f64> {
        const TENTHS: u32 = 30;

        let mut trial = Trial::new(&self.settings, World::new(&self.straight), Self::HZ.into()).ok()?;
        trial.start_in_the_middle(speed)?;
        let tenth = |_| {
            trial.body.position.z = 0.0;
            trial.body.velocity.z = -speed as f32;
            (0..Self::HZ / 10).try_for_each(|_| trial.tick(Controls::default().with_throttle(self.throttle)))?;
            Some(10.0 * (f64::from(-trial.body.velocity.z) - speed))
        };
        // Near the top of a gear the vehicle may shift up and down for ever, and gives nothing while it does.
        (0..TENTHS).filter_map(tenth).skip(TENTHS as usize / 2).reduce(f64::max)
    }
}
