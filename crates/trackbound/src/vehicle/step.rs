//! What a vehicle does before the host's step.

use glam::{Mat3, Vec3};

use super::laws::engine::kept_by_drag;
use super::magnet::{LANDING_CLEARANCE, LANDING_DECELERATION};
use super::spot::Spot;
use super::{Body, Controls, Event, Request, Vehicle, World};
use crate::track::Track;

/// No vehicle goes faster, in m/s, nor turns further in a tick, in radians. Past these a tick means nothing.
pub(crate) const MAX_SPEED: f32 = 2000.0;
const MAX_TURN: f32 = 2.5;
/// Under this speed, in m/s, a vehicle is not going any way in particular.
pub(crate) const SLOWEST_COURSE: f32 = 0.1;
/// The lengths of tick that a step accepts, in seconds.
pub(super) const TICKS: std::ops::RangeInclusive<f32> = 1e-6..=1.0;

/// What the stages of one step share.
pub(super) struct Tick {
    pub dt: f32,
    /// The body's rotation.
    pub axes: Mat3,
    /// The body's velocity before any force.
    pub velocity: Vec3,
    /// The size of the gravity that acts, in m/s².
    pub weight: f32,
    /// The speed along the track's normal that just follows its curve over the tick.
    pub rise: f32,
    /// The speed at which to take back each metre of a parked vehicle's strain.
    pub relax: f32,
}

/// How long it is since a contact, in seconds, so that a scrape or a rattle counts as one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ContactTimer(pub f32);

impl Default for ContactTimer {
    fn default() -> Self {
        Self(f32::INFINITY)
    }
}

impl ContactTimer {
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
    pub fn step(&mut self, body: &mut Body, controls: Controls, world: &World, dt: f32) -> &Request {
        self.events.0.clear();
        self.request.pushes.clear();
        if !body.is_finite() || !TICKS.contains(&dt) {
            return &self.request;
        }
        let controls = controls.in_range();
        self.tune(dt);
        self.set_mode(&controls);
        self.catch_up(body, world, dt);
        if (self.settings.grinder || self.aim.is_some()) && self.grind(body, &controls, world, dt) {
            self.last = controls;
            self.request.meets_track_mesh = false;
            return &self.request;
        }

        let gravity = if self.hovering { self.ground_gravity(world.gravity) } else { world.gravity };
        let gravity = self.adhere(body, gravity, dt);
        let mut tick = self.tick(body, gravity, dt);
        if controls.jump && !self.last.jump && !self.flying {
            self.jump(body, world, &tick);
            tick.velocity = body.velocity;
        }
        self.push(body, &controls, gravity, &tick);
        let mut is_borne = self.hull_quiet.is_recent();
        if self.flying {
            self.fly(body, &controls, gravity, &tick);
        } else if self.hovering {
            is_borne |= self.hover(body, &controls, gravity, world, &tick);
        } else {
            self.keep_upright(body, &controls, world, &tick);
            is_borne |= self.roll(body, &controls, &tick);
            self.steady(body, &controls, &tick);
        }
        if self.guard_hull(body, world, &tick) {
            is_borne = true;
            self.strike();
        }
        body.velocity = body.velocity.clamp_length_max(MAX_SPEED);
        body.angular_velocity = body.angular_velocity.clamp_length_max(MAX_TURN / dt);
        let is_drawn_in = self.adhesion.assisted > 0.0 && !self.leaping;
        if !self.hovering {
            self.hold_back(body, is_borne || is_drawn_in, tick.axes.y_axis, &tick);
        }
        self.watch_landing(is_borne, &tick);
        self.bend = self.bend_round_ground(body, self.road(world), world, dt);
        if self.hovering {
            self.take_off(body, dt);
        }

        self.last = controls;
        self.request.meets_track_mesh = self.road(world).is_none() && !self.is_near_rail(body, &controls, world, dt);
        &self.request
    }

    /// Takes up `controls` as if it had had them all along.
    pub(crate) fn take_up(&mut self, controls: Controls) {
        self.set_mode(&controls);
        self.last = controls;
    }

    /// Changes between wheels, thrusters and wings.
    #[inline]
    pub(super) fn set_mode(&mut self, controls: &Controls) {
        let settings = &self.settings;
        let flying = controls.fly && settings.wings.area > 0.0;
        let hovering = !flying && !settings.thrusters.is_empty() && (controls.hover || settings.wheels.is_empty());
        if (self.flying, self.hovering) != (flying, hovering) {
            self.flying = flying;
            self.hovering = hovering;
            (self.drifting, self.sensed.pose, self.lying, self.adhesion.assisted) = Default::default();
            self.corners.lose_ground();
            self.corners.unload();
            self.craft.forget();
        }
    }

    /// The forces that act at the centre of mass: drag, gravity, downforce and both kinds of boost.
    fn push(&self, body: &mut Body, controls: &Controls, gravity: Vec3, tick: &Tick) {
        let kept = kept_by_drag(body.velocity.length(), self.chassis.drag * self.scales.drag, tick.dt);
        let back = tick.axes.z_axis;
        let up = tick.axes.y_axis;
        let mut acceleration = gravity - back * (controls.boost * self.settings.boost_force / self.settings.mass);
        if self.chassis.downforce > 0.0 && self.sensed.on_ground && !self.flying {
            acceleration -= up * (self.chassis.downforce * body.velocity.dot(back) * body.velocity.dot(back));
        }
        if let Some(spot) = self.sensed.spot.as_ref().filter(|_| self.boost != 0.0) {
            acceleration += spot.foot.normal.cross(spot.foot.across).as_vec3() * self.boost;
        }
        if let Some(plane) = self.sensed.plane.filter(|_| self.sensed.on_ground) {
            acceleration -= plane.normal * self.felt_curve(body, plane.normal);
        }
        body.velocity = body.velocity * kept + acceleration * tick.dt;
    }

    /// Whichever aid suits a vehicle that is not squarely on its wheels.
    fn keep_upright(&mut self, body: &mut Body, controls: &Controls, world: &World, tick: &Tick) {
        let is_falling = tick.velocity.dot(tick.axes.y_axis) <= 0.0;
        self.leaping &= !(self.sensed.on_ground && is_falling);
        if let Some(plane) = self.sensed.plane {
            return self.land(body, &plane, tick.dt);
        }
        if !self.sensed.on_ground && !self.hull_quiet.is_recent() {
            self.tumble(body, controls, world, tick);
            self.soften(body, tick);
        }
        if self.lying > 0.0 || self.corners.loaded() < self.corners.len() {
            self.right_itself(body, world, tick);
        }
    }

    /// A host moves a body at its new velocity for the whole tick, which would make a stop short and a fall long by
    /// half a tick's travel. So half the change waits for settling: all of it in the air, and on the ground, where
    /// springs and corners allow for the host themselves, the part along the way that it is going.
    pub(super) fn hold_back(&mut self, body: &mut Body, is_borne: bool, up: Vec3, tick: &Tick) {
        let half = 0.5 * (body.velocity - tick.velocity);
        let course = (tick.velocity - tick.axes * self.sensed.ground_velocity).reject_from_normalized(up);
        self.owed = match course.length_squared() {
            _ if !is_borne => half,
            _ if self.hovering && self.hold.is_none() => half.reject_from_normalized(up),
            square if square > SLOWEST_COURSE * SLOWEST_COURSE && self.lying == 0.0 => {
                course * (half.dot(course) / square)
            }
            _ => Vec3::ZERO,
        };
        body.velocity -= self.owed;
    }

    /// The road that the vehicle is over.
    #[inline]
    pub(super) fn road<'a>(&self, world: &World<'a>) -> Option<(&Spot, &'a Track)> {
        let spot = self.sensed.spot.as_ref().filter(|spot| spot.over)?;
        Some((spot, world.tracks.get(spot.track)?))
    }

    fn tick(&self, body: &Body, gravity: Vec3, dt: f32) -> Tick {
        let curve = self
            .sensed
            .spot
            .as_ref()
            .filter(|_| self.sensed.plane.is_none())
            .map(|spot| self.road_turn.cross(spot.normal()));
        Tick {
            dt,
            axes: Mat3::from_quat(body.rotation),
            velocity: body.velocity,
            weight: gravity.length(),
            rise: curve.map_or(0.0, |curve| -0.5 * dt * body.velocity.dot(curve)),
            relax: self.tuned.relax,
        }
    }

    /// Keeps the hull out of the road, and says whether that may have taken a force.
    fn guard_hull(&self, body: &mut Body, world: &World, tick: &Tick) -> bool {
        let Some((spot, track)) = self.road(world) else {
            self.cushion_on_collider(body, tick);
            return false;
        };
        let descent = (tick.rise - body.velocity.dot(spot.normal())).max(0.0);
        let tilting = body.angular_velocity.cross(spot.normal()).length() * self.chassis.radius;
        let cushion =
            if self.is_assisted() { descent * descent / (2.0 * LANDING_DECELERATION) + LANDING_CLEARANCE } else { 0.0 };
        if self.is_clear(spot, body.rotation, (descent + tilting) * tick.dt + cushion) {
            return false;
        }
        let touches = self.touches(spot, track, &tick.axes);
        if self.is_assisted() {
            Self::cushion(body, spot.normal(), touches.iter().copied(), tick);
        }
        self.scrape(body, &touches, tick)
    }

    pub(super) fn strike(&mut self) {
        if self.hull_quiet.touch() {
            self.events.push(Event::HullStrike {});
        }
    }
}
