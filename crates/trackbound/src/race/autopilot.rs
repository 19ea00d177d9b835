//! The automatic driver. It has a player's controls and nothing else.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2};

use super::plan::Waypoint;
use super::traffic::way;
use super::{Rival, SpeedPlan};
use crate::STANDARD_GRAVITY;
use crate::track::{Foot, Network, Track};
use crate::vehicle::{Body, Controls, State, Vehicle};

/// How far ahead it reads the bend and the speed, in seconds: about the time that a car takes to respond.
const STEER_AHEAD: f32 = 0.03;
const BRAKE_AHEAD: f32 = 0.2;
/// The share of the tyres' own lag that it also steers ahead by.
const SLIP_LAG: f32 = 0.7;
/// It closes on its lane over the distance that it covers in this many seconds, and no less than this many metres.
const CLOSE_OVER: (f32, f32) = (0.3, 4.0);
/// The greatest sine of the angle at which it heads back to its lane.
const STEEPEST_RETURN: f32 = 0.5;
/// The g of front grip that it asks for, for each radian a second that the car turns too slowly.
const YAW_GAIN: f32 = 3.5;
/// On thrusters: how far ahead it steers (s), how fast it builds a slip angle (1/s), and the most that it asks for (rad).
const HELM_AHEAD: f32 = 0.2;
const SLIP_GAIN: f32 = 5.0;
const MOST_SLIP: f32 = 0.6;
/// The share of its brakes that it counts on to slow for the end of a leg.
const EXIT_BRAKING: f32 = 0.4;
/// Under this forward speed, in m/s, it steers by where the nose points and not by where the car is going.
const CRAWL: f32 = 3.0;
/// It moves off its line, and back: at this rate in 1/s, at up to this many m/s, and with up to this many m/s².
const SWERVE: (f32, f32, f32) = (1.6, 3.0, 3.0);
/// A racing line crosses the road, and leaves no room to pass. It is given up at this rate, in 1/s; and past 1, up to this.
const CROWDING: (f32, f32) = (0.7, 2.0);
/// It looks for room this many seconds ahead.
const ROOM_AHEAD: [f32; 5] = [0.0, 0.4, 0.8, 1.2, 1.7];
/// Off its line, it slows by this share for each metre.
const CAUTION: f32 = 0.012;
/// It backs away after this many seconds of getting nowhere, for this many.
const BACKING: (f32, f32) = (0.8, 1.4);

/// Follows a [`SpeedPlan`], passes what is in its way, and gets going again after a spin.
#[derive(Clone, Debug)]
pub struct Autopilot {
    plan: Arc<SpeedPlan>,
    /// How far right of its line it means to be, in metres.
    aside: f32,
    /// How fast that is changing, in m/s.
    swerving: f32,
    /// How far it has given up the racing line for the middle of the road, from 0 to 1. Past 1 it is waiting to go back.
    crowded: f32,
    /// The seconds for which it has got nowhere. While they are negative, it is backing away.
    stalled: f32,
}

/// What a driver knows, besides its vehicle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlook<'a> {
    pub rivals: &'a [Rival],
    /// Its distance, if it may be riding another road that shares its ground.
    pub hint: Option<f64>,
    /// It must be down to a speed in so many metres.
    pub exit: Option<(f64, f32)>,
}

impl Autopilot {
    /// A driver for `plan`, which many drivers may share.
    pub fn new(plan: impl Into<Arc<SpeedPlan>>) -> Self {
        Self { plan: plan.into(), aside: 0.0, swerving: 0.0, crowded: 0.0, stalled: 0.0 }
    }

    /// The plan that it follows.
    pub fn plan(&self) -> &Arc<SpeedPlan> {
        &self.plan
    }

    /// Call it when the vehicle has been put somewhere else.
    pub fn reset(&mut self) {
        (self.aside, self.swerving, self.crowded, self.stalled) = Default::default();
    }

    /// The controls for a tick of `dt` seconds, among `rivals`. Away from its track, or off the ground, it lets go of them.
    pub fn drive(&mut self, vehicle: &Vehicle, body: &Body, tracks: &Network, rivals: &[Rival], dt: f32) -> Controls {
        self.drive_leg(
            vehicle,
            body,
            tracks,
            Outlook { rivals, ..Outlook::default() },
            if dt > 0.0 { dt.min(1.0) } else { 0.0 },
        )
    }

    /// All that it remembers, for a saved game.
    pub(crate) fn mind(&self) -> [f32; 4] {
        [self.aside, self.swerving, self.crowded, self.stalled]
    }

    pub(crate) fn set_mind(&mut self, mind: [f32; 4]) {
        [self.aside, self.swerving, self.crowded, self.stalled] = mind;
    }

    /// Moves its aim towards where others leave room. It gives the most speed that is safe.
    fn make_way(
        &mut self,
        (own, track): (Option<Rival>, &Track),
        rivals: &[Rival],
        here: Waypoint,
        speed: f32,
        dt: f32,
    ) -> f32 {
        let Some(own) = own.filter(|own| own.track == self.plan.track()) else { return f32::MAX };
        // Its line will itself move across the road, and what is beside that must still be road.
        let beside = ROOM_AHEAD.map(|seconds| {
            let distance = track.wrap(own.distance + f64::from(seconds * speed.max(0.0)));
            self.plan.room(track, distance).map(|edge| edge - self.at(distance).offset)
        });
        let room = beside.iter().fold([f32::MIN, f32::MAX], |room, at| [room[0].max(at[0]), room[1].min(at[1])]);
        let room = [here.offset + room[0].min(0.0), here.offset + room[1].max(0.0)];
        let way = way(&own, track, rivals, (here.offset, self.crowded > 1.0), |distance| self.at(distance).speed, room);
        let aim = way.offset - here.offset;
        let wanted = (SWERVE.0 * (aim - self.aside)).clamp(-SWERVE.1, SWERVE.1);
        self.swerving += (wanted - self.swerving).clamp(-SWERVE.2 * dt, SWERVE.2 * dt);
        let aside = self.aside + self.swerving * dt;
        self.aside = aside.clamp(beside[0][0].min(0.0), beside[0][1].max(0.0));
        if self.aside != aside || (aim == 0.0 && self.aside.abs() + self.swerving.abs() < 1e-3) {
            (self.aside, self.swerving) = (if self.aside.abs() < 1e-3 { 0.0 } else { self.aside }, 0.0);
        }
        // Changing lines moves neither its aim nor its course at once.
        let before = self.at(own.distance);
        self.crowded =
            (self.crowded + if way.is_crowded { CROWDING.0 } else { -CROWDING.0 } * dt).clamp(0.0, CROWDING.1);
        let after = self.at(own.distance);
        self.aside += before.offset - after.offset;
        self.swerving += (before.drift - after.drift) * speed;
        way.speed
    }

    /// Its line, at a distance.
    #[inline]
    fn at(&self, distance: f64) -> Waypoint {
        let middle = self.plan.middle.as_ref().filter(|_| self.crowded > 0.0);
        let line = self.plan.at(distance);
        middle.map_or(line, |middle| line.towards(&middle.at(distance), self.crowded.min(1.0)))
    }

    pub(crate) fn drive_leg(
        &mut self,
        vehicle: &Vehicle,
        body: &Body,
        tracks: &Network,
        outlook: Outlook,
        dt: f32,
    ) -> Controls {
        let Outlook { rivals, hint, exit } = outlook;
        let idle = Controls::default().with_hover(vehicle.is_hovering());
        let (Some(track), Some((id, own))) = (tracks.get(self.plan.track()), vehicle.foot()) else { return idle };
        let foot = if id == self.plan.track() {
            Some(*own)
        } else {
            hint.map(|hint| track.foot(body.position.as_dvec3(), hint))
        };
        let Some(foot) = &foot.filter(|_| matches!(vehicle.state(), State::Ground | State::Magnet)) else {
            return idle;
        };
        let speed = body.velocity.dot(body.forward());
        let (mut here, mut safe) = (self.at(foot.place.distance), f32::MAX);
        if !rivals.is_empty() || self.aside != 0.0 || self.crowded > 0.0 {
            safe = self.make_way((Rival::of(vehicle, body), track), rivals, here, speed, dt);
            here = self.at(foot.place.distance);
            (here.offset, here.drift) = (here.offset + self.aside, here.drift + self.swerving / speed.max(CRAWL));
        }
        let ahead = |seconds: f32| self.at(track.wrap(foot.place.distance + f64::from(speed.max(0.0) * seconds)));
        let course = course(body, foot, speed);
        // The faster it goes, the longer its tyres take to build up their slip.
        let of_tyres = STEER_AHEAD + SLIP_LAG * speed / (vehicle.settings().tyres.stiffness * STANDARD_GRAVITY);
        let lag = if vehicle.is_hovering() { HELM_AHEAD } else { of_tyres };
        let steer = steer(vehicle, body, foot, Waypoint { turn: ahead(lag).turn, ..here }, course, speed);

        // Facing the wrong way, it turns round at a crawl.
        let wanted = if course.y > 0.5 { ahead(BRAKE_AHEAD).speed.min(here.speed + 1.0) } else { 2.0 * CRAWL };
        let settings = vehicle.settings();
        let slowing =
            EXIT_BRAKING * (settings.brakes.force / settings.mass).min(settings.tyres.friction * STANDARD_GRAVITY);
        let for_exit = |(left, last): (f64, f32)| {
            (last * last + 2.0 * slowing * (left as f32 - speed * BRAKE_AHEAD).max(0.0)).sqrt()
        };
        let wanted = exit.map_or(wanted, |exit| wanted.min(for_exit(exit)));
        let wanted = (wanted * (1.0 - CAUTION * self.aside.abs()).max(0.5)).min(safe);

        // With its nose against something, it backs away on the other lock.
        let is_stalled = wanted > 1.0 && body.velocity.length() < if course.y < 0.95 { 0.5 } else { 0.1 };
        self.stalled = match self.stalled {
            waited if waited > BACKING.0 => -BACKING.1,
            waited if waited < 0.0 || is_stalled => waited + dt,
            _ => 0.0,
        };
        if self.stalled < 0.0 {
            return idle.with_throttle(-0.6).with_steer(if vehicle.is_hovering() { steer } else { -steer });
        }
        let force = settings.mass * (wanted - speed) / BRAKE_AHEAD;
        let most = vehicle.full_push(speed.max(0.0));
        idle.with_steer(steer)
            .with_shift(if settings.gears.automatic { 0 } else { vehicle.shift_advice() })
            .with_throttle((force.min(spare_traction(vehicle, here, speed)) / most.max(1e-3)).clamp(0.0, 1.0))
            .with_brake((-force / settings.brakes.force.max(1e-3)).clamp(0.0, 1.0))
    }
}

/// The direction of travel in the road's terms: x is to the right and y is along.
fn course(body: &Body, foot: &Foot, speed: f32) -> Vec2 {
    let direction: Vec3 = if speed > CRAWL { body.velocity } else { body.forward() };
    let (across, normal) = (foot.across.as_vec3(), foot.normal.as_vec3());
    vec2(direction.dot(across), direction.dot(normal.cross(across))).normalize_or(Vec2::Y)
}

/// Turns as the lane does, plus what closes on it like a critically damped spring.
fn steer(vehicle: &Vehicle, body: &Body, foot: &Foot, lane: Waypoint, course: Vec2, speed: f32) -> f32 {
    if course.y < 0.0 {
        return -course.x.signum();
    }
    let reach = (CLOSE_OVER.0 * speed).max(CLOSE_OVER.1);
    let to_lane = lane.offset - foot.place.offset as f32;
    let back = (to_lane / (2.0 * reach)).clamp(-STEEPEST_RETURN, STEEPEST_RETURN);
    let turn = lane.turn + lane.fling * to_lane + 2.0 * (lane.drift + back - course.x) / reach;

    let settings = vehicle.settings();
    if vehicle.is_hovering() {
        // A craft corners by sliding, so its nose must lead its course by the slip that the turn takes.
        let slip = body.forward().cross(body.velocity).dot(foot.normal.as_vec3())
            / speed.abs().max(CRAWL).max(body.velocity.length());
        let wanted = (speed * turn / settings.helm.grip.max(1e-3)).clamp(-MOST_SLIP, MOST_SLIP);
        let rate = speed.max(CRAWL) * turn + SLIP_GAIN * (wanted - slip);
        return (rate / vehicle.full_turn(speed).max(1e-6)).clamp(-1.0, 1.0);
    }
    let slip_per_g = |steered: bool| {
        let wheel = settings.wheels.iter().find(|wheel| (wheel.steer > 0.0) == steered);
        1.0 / (settings.tyres.stiffness * wheel.map_or(1.0, |wheel| wheel.grip.max(0.01)))
    };
    let understeer = (slip_per_g(true) - slip_per_g(false)) * (speed * speed * turn - lane.camber) / STANDARD_GRAVITY;
    let yaw_shortfall = speed * turn + body.angular_velocity.dot(body.up());
    let angle = vehicle.wheelbase() * turn + understeer + YAW_GAIN * slip_per_g(true) * yaw_shortfall;
    (angle / vehicle.full_steer(speed).max(1e-6)).clamp(-1.0, 1.0)
}

/// The push, in newtons, that the tyres can take on top of cornering.
fn spare_traction(vehicle: &Vehicle, lane: Waypoint, speed: f32) -> f32 {
    /// It always keeps this share of the grip for the engine, or it would slow down in a long bend.
    const LEAST: f32 = 0.25;

    let settings = vehicle.settings();
    if vehicle.is_hovering() {
        return f32::MAX;
    }
    let (tipping, downforce) = vehicle.poise();
    let grip =
        (settings.tyres.friction * vehicle.scales().grip).min(tipping) * (STANDARD_GRAVITY + downforce * speed * speed);
    let cornering = (speed * speed * lane.turn - lane.camber).abs();
    settings.mass * (grip - cornering).max(LEAST * grip)
}
