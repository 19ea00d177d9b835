//! The two things that a vehicle does in a tick: its step before the host's, and settling after it.

use glam::{Mat3, Vec3};

use super::laws::engine::kept_by_drag;
use super::laws::spring::Gains;
use super::magnet::{CUSHION, DRAW, TILT};
use super::spot::Spot;
use super::{Body, Controls, Event, Request, Settings, Spring, Vehicle, World, hold};
use crate::math::rotation::{arc, log};
use crate::track::{Place, Track, TrackId};

/// No vehicle goes faster, in m/s, nor turns further in a tick, in radians. Past these a tick means nothing.
pub(crate) const MAX_SPEED: f32 = 2000.0;
const MAX_TURN: f32 = 2.5;
/// The lengths of tick that a step accepts, in seconds.
const TICKS: std::ops::RangeInclusive<f32> = 1e-6..=1.0;

/// What the stages of one step share.
pub(super) struct Tick {
    pub dt: f32,
    /// The body's rotation.
    pub axes: Mat3,
    /// The size of the gravity that acts, in m/s².
    pub weight: f32,
    /// The speed along the track's normal that just follows its curve over the tick.
    pub rise: f32,
    /// The speed at which to take back each metre of a parked vehicle's strain.
    pub relax: f32,
}

/// What depends on the settings and the length of a tick, and is too slow to work out on each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tuned {
    dt: f32,
    pub stability: Gains<f32>,
    pub tilt: Gains<f32>,
    pub draw: Gains<f32>,
    /// The tangent of the steering's lock.
    pub steer_lock: f32,
    /// The share of an owed yaw that one tick pays.
    pub alignment: f32,
    relax: f32,
}

impl Tuned {
    /// Tuned for no length of tick yet.
    pub fn new(settings: &Settings) -> Self {
        Self { steer_lock: libm::tanf(settings.steering.lock), ..Self::default() }
    }
}

/// How long it is since a contact, in seconds, so that a scrape or a rattle counts as one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quiet(f32);

impl Default for Quiet {
    fn default() -> Self {
        Self(f32::INFINITY)
    }
}

impl Quiet {
    const LONG_ENOUGH: f32 = 0.25;

    /// Notes a contact, and says whether it is a new one.
    pub fn touch(&mut self) -> bool {
        std::mem::replace(&mut self.0, 0.0) > Self::LONG_ENOUGH
    }

    pub fn is_recent(self) -> bool {
        self.0 <= Self::LONG_ENOUGH
    }
}

impl Vehicle {
    /// Gives `body` the velocities for the host to integrate over the next `dt` seconds, gravity included.
    ///
    /// It allocates nothing and cannot fail. If the body is not finite, or `dt` is not between a microsecond and a
    /// second, it does nothing.
    pub fn step(&mut self, body: &mut Body, controls: Controls, world: &World, dt: f32) -> Request {
        self.events.0.clear();
        let mut request = Request::default();
        if !body.is_finite() || !TICKS.contains(&dt) {
            return request;
        }
        let controls = controls.in_range();
        self.tune(dt);
        self.catch_up(body, world, dt);
        let road = self.road(world);
        let magnet = road.filter(|_| self.sensed.magnetised);

        let gravity = magnet.map_or(world.gravity, |(spot, _)| spot.normal() * -self.settings.magnet.gravity);
        let tick = self.tick(body, gravity, dt);
        body.velocity = body.velocity * kept_by_drag(body.velocity.length(), self.chassis.drag, dt) + gravity * dt;
        if let Some(spot) = self.sensed.spot.filter(|_| self.boost != 0.0) {
            body.velocity += spot.foot.normal.cross(spot.foot.across).as_vec3() * (self.boost * dt);
        }
        if let Some((spot, _)) = &magnet {
            self.land(body, spot);
        }
        self.roll(body, controls, &tick, &mut request);
        if controls.handbrake == 0.0 {
            self.steady(body, &tick);
        }
        if let Some((spot, track)) = &road {
            self.guard_hull(body, spot, track, &tick);
        }
        body.velocity = body.velocity.clamp_length_max(MAX_SPEED);
        body.angular_velocity = body.angular_velocity.clamp_length_max(MAX_TURN / dt);
        self.bend = magnet.map(|(spot, track)| self.bend(body, &spot, track, dt));

        request.meets_track_mesh = road.is_none();
        request
    }

    /// Finishes the tick, once the host has moved `body`: corrects a pose that is in a barrier or the road, and
    /// finds the ground for the next step. The host must take back both the pose and the velocities.
    pub fn settle(&mut self, body: &mut Body, world: &World) {
        let dt = self.tuned.dt;
        if !body.is_finite() || !TICKS.contains(&dt) {
            return;
        }
        self.barrier_quiet.0 += dt;
        let before = self.place();
        let followed = self.sensed.spot.and_then(|from| {
            let track = world.tracks.get(from.track)?;
            let spot = from.follow(track, body.position);
            if let Some(bend) = self.bend.take() {
                bend.flatten(body, spot.normal());
            }
            self.road_turn = log(arc(from.normal(), spot.normal())) / dt;
            Some(if from.above { self.contain(body, spot, &from, world.tracks, dt) } else { spot })
        });
        self.sense(body, followed, world, dt);

        let lifted = self.road(world).filter(|(spot, track)| self.lift(body, spot, track));
        if let Some((spot, track)) = lifted {
            self.sense(body, Some(spot.follow(track, body.position)), world, dt);
        }
        if lifted.is_some() || world.surroundings.is_hull_down() {
            self.strike();
        }
        self.hull_quiet.0 += dt;
        self.cross_zones(before, world);
    }

    fn cross_zones(&mut self, before: Option<(TrackId, Place)>, world: &World) {
        let now = self.place();
        self.zones.advance(world.tracks, now, |crossing| self.events.push(Event::Zone(crossing)));
        let moved = before.zip(now).filter(|(before, now)| self.sensed.on_track && before.0 == now.0);
        let boost = moved.and_then(|((id, from), (_, to))| Some(world.tracks.get(id)?.mean_boost(from, to)));
        self.boost = boost.unwrap_or(0.0);
    }

    /// The road that the vehicle is over.
    fn road<'a>(&self, world: &World<'a>) -> Option<(Spot, &'a Track)> {
        self.sensed.spot.filter(|spot| spot.over).and_then(|spot| Some((spot, world.tracks.get(spot.track)?)))
    }

    fn tick(&self, body: &Body, gravity: Vec3, dt: f32) -> Tick {
        let curve =
            self.sensed.spot.filter(|_| !self.sensed.magnetised).map(|spot| self.road_turn.cross(spot.normal()));
        Tick {
            dt,
            axes: Mat3::from_quat(body.rotation),
            weight: gravity.length(),
            rise: curve.map_or(0.0, |curve| -0.5 * dt * body.velocity.dot(curve)),
            relax: self.tuned.relax,
        }
    }

    fn guard_hull(&mut self, body: &mut Body, spot: &Spot, track: &Track, tick: &Tick) {
        let descent = (tick.rise - body.velocity.dot(spot.normal())).max(0.0);
        let tilting = body.angular_velocity.cross(spot.normal()).length() * self.chassis.radius;
        let cushion = if self.sensed.magnetised { descent * descent / (2.0 * CUSHION.0) + CUSHION.1 } else { 0.0 };
        let touches = self.touches(spot, track, &tick.axes, (descent + tilting) * tick.dt + cushion);
        if touches.is_empty() {
            return;
        }
        if self.sensed.magnetised {
            Self::cushion(body, spot, &touches, tick);
        }
        if self.scrape(body, &touches, tick) {
            self.strike();
        }
    }

    fn strike(&mut self) {
        if self.hull_quiet.touch() {
            self.events.push(Event::HullStrike {});
        }
    }

    fn tune(&mut self, dt: f32) {
        if self.tuned.dt == dt {
            return;
        }
        let share_gone = |rate: f32| -libm::expm1f(-rate * dt);
        self.tuned = Tuned {
            dt,
            stability: Spring::new(self.settings.stability.frequency, 1.0).gains(dt),
            tilt: TILT.gains(dt),
            draw: DRAW.gains(dt),
            alignment: share_gone(self.settings.barriers.alignment),
            relax: share_gone(1.0 / hold::RELAX) / dt,
            ..self.tuned
        };
        for (corner, wheel) in self.corners.iter_mut().zip(&self.settings.wheels) {
            corner.gains = wheel.spring.gains(dt);
        }
    }
}
