//! The automatic driver. It has a player's controls and nothing else.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::reflex::{BRAKE_AHEAD, CRAWL, Feel, Going, Waypoint};
use super::traffic::way;
use super::{Rival, SpeedPlan};
use crate::STANDARD_GRAVITY;
use crate::track::{Network, SurfaceProjection, Track};
use crate::vehicle::laws::tyre::Planar;
use crate::vehicle::{Body, Controls, State, Vehicle};

/// The share of its brakes that it counts on to slow for the end of a leg.
const EXIT_BRAKING: f32 = 0.4;
/// The driver closes on an offset from its line at this rate, in 1/s.
const SWERVE_RATE: f32 = 1.6;
/// The fastest that the driver moves sideways off its line or back, in m/s.
const SWERVE_SPEED: f32 = 3.0;
/// The hardest that the driver accelerates sideways off its line or back, in m/s².
const SWERVE_ACCELERATION: f32 = 3.0;
/// A racing line crosses the road and leaves no room to pass, so in traffic it is given up at this rate, in 1/s.
const CROWDING_RATE: f32 = 0.7;
/// Crowding builds up to this. The line is wholly given up at 1, and the rest delays the return to it.
const MOST_CROWDING: f32 = 2.0;
/// It looks for room this many seconds ahead.
const ROOM_AHEAD: [f32; 5] = [0.0, 0.4, 0.8, 1.2, 1.7];
/// Off its line, it slows by this share for each metre.
const CAUTION: f32 = 0.012;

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
        let wanted = (SWERVE_RATE * (aim - self.aside)).clamp(-SWERVE_SPEED, SWERVE_SPEED);
        self.swerving += (wanted - self.swerving).clamp(-SWERVE_ACCELERATION * dt, SWERVE_ACCELERATION * dt);
        let aside = self.aside + self.swerving * dt;
        self.aside = aside.clamp(beside[0][0].min(0.0), beside[0][1].max(0.0));
        if self.aside != aside || (aim == 0.0 && self.aside.abs() + self.swerving.abs() < 1e-3) {
            self.aside = if self.aside.abs() < 1e-3 { 0.0 } else { self.aside };
            self.swerving = 0.0;
        }
        // Changing lines moves neither its aim nor its course at once.
        let before = self.at(own.distance);
        self.crowded =
            (self.crowded + if way.is_crowded { CROWDING_RATE } else { -CROWDING_RATE } * dt).clamp(0.0, MOST_CROWDING);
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
        middle.map_or(line, |middle| line.lerp(&middle.at(distance), self.crowded.min(1.0)))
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
            hint.map(|hint| track.project_surface(body.position.as_dvec3(), hint))
        };
        let Some(foot) = &foot.filter(|_| matches!(vehicle.state(), State::Ground | State::Magnet)) else {
            return idle;
        };
        let speed = body.forward_speed();
        let mut here = self.at(foot.place.distance);
        let mut safe = f32::MAX;
        if !rivals.is_empty() || self.aside != 0.0 || self.crowded > 0.0 {
            safe = self.make_way((Rival::of(vehicle, body), track), rivals, here, speed, dt);
            here = self.at(foot.place.distance);
            here.offset = here.offset + self.aside;
            here.drift = here.drift + self.swerving / speed.max(CRAWL);
        }
        let ahead = |seconds: f32| self.at(track.wrap(foot.place.distance + f64::from(speed.max(0.0) * seconds)));
        let going = going(body, foot, speed);
        let feel = Feel::of(vehicle);
        let hovers = vehicle.is_hovering();
        let bend = Waypoint { turn: ahead(feel.lead(speed, hovers)).turn, ..here };
        let steer = feel.steer(&vehicle.chassis().rack, &bend, &going, hovers);

        let wanted = here.wanted_speed(ahead(BRAKE_AHEAD).speed, going.course);
        let settings = vehicle.settings();
        let slowing =
            EXIT_BRAKING * (settings.brakes.force / settings.mass).min(settings.tyres.friction * STANDARD_GRAVITY);
        let for_exit = |(left, last): (f64, f32)| {
            (last * last + 2.0 * slowing * (left as f32 - speed * BRAKE_AHEAD).max(0.0)).sqrt()
        };
        let wanted = exit.map_or(wanted, |exit| wanted.min(for_exit(exit)));
        let wanted = (wanted * (1.0 - CAUTION * self.aside.abs()).max(0.5)).min(safe);

        // With its nose against something, it backs away on the other lock.
        self.stalled = going.stalled(self.stalled, wanted, dt);
        if self.stalled < 0.0 {
            return idle.with_throttle(-0.6).with_steer(if hovers { steer } else { -steer });
        }
        let (throttle, brake) = feel.pedals(&here, [speed, wanted], vehicle.full_push(speed.max(0.0)), hovers);
        let shift = if settings.gears.automatic { 0 } else { vehicle.shift_advice() };
        idle.with_steer(steer).with_shift(shift).with_throttle(throttle).with_brake(brake)
    }
}

/// How a body with a forward `speed` is going over the road at its `foot`.
fn going(body: &Body, foot: &SurfaceProjection, speed: f32) -> Going<f32> {
    let nose = body.forward();
    let across = foot.across.as_vec3();
    let normal = foot.normal.as_vec3();
    let direction = if speed > CRAWL { body.velocity } else { nose };
    let course = vec2(direction.dot(across), direction.dot(normal.cross(across))).normalize_or(Vec2::Y);
    Going {
        offset: foot.place.offset as f32,
        course: Planar { side: course.x, along: course.y },
        velocity: Planar { side: body.velocity.dot(nose.cross(normal)), along: speed },
        pace: body.velocity.length(),
        yaw: body.angular_velocity.dot(body.up()),
    }
}
