//! The automatic driver. It has a player's controls and nothing else.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::reflex::{BRAKE_AHEAD, CRAWL, RoadMotion, VehicleResponse, Waypoint};
use super::traffic::avoid_traffic;
use super::{Rival, SpeedPlan};
use crate::STANDARD_GRAVITY;
use crate::math::Planar;
use crate::track::{Network, SurfaceProjection, Track};
use crate::vehicle::{Body, Controls, State, Vehicle};

/// The share of its brakes that the driver counts on to slow for the end of a leg.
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
/// The driver looks for room this many seconds ahead.
const ROOM_AHEAD: [f32; 5] = [0.0, 0.4, 0.8, 1.2, 1.7];
/// Off its line, the driver slows by this share for each metre.
const CAUTION: f32 = 0.012;

/// Follows a [`SpeedPlan`], passes what is in its way, and gets going again after a spin.
#[derive(Clone, Debug)]
#[doc(alias = "AI", alias = "bot", alias = "opponent")]
pub struct Autopilot {
    plan: Arc<SpeedPlan>,
    pub(crate) state: DriverState,
}

/// All that the automatic driver remembers between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DriverState {
    /// How far right of its line the driver means to be, in metres.
    pub aside: f32,
    /// How fast `aside` is changing, in m/s.
    pub swerving: f32,
    /// How far the driver has given up the racing line for the middle of the road, from 0 to 1. Past 1 it is waiting to
    /// go back.
    pub crowded: f32,
    /// The seconds for which the driver has got nowhere. While they are negative, it is backing away.
    pub stalled: f32,
}

/// What a driver knows, besides its vehicle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlook<'a> {
    pub rivals: &'a [Rival],
    /// The vehicle's distance along the plan's track, for when it rides another road that shares that ground.
    pub hint: Option<f64>,
    /// The metres that are left of the leg, and the speed in m/s that the vehicle must be down to by then.
    pub exit: Option<(f64, f32)>,
}

impl Autopilot {
    /// A driver for `plan`, which many drivers may share.
    pub fn new(plan: impl Into<Arc<SpeedPlan>>) -> Self {
        Self { plan: plan.into(), state: DriverState::default() }
    }

    /// The plan that the driver follows.
    pub fn plan(&self) -> &Arc<SpeedPlan> {
        &self.plan
    }

    /// Drops all that the driver remembers. Call it when the vehicle has been put somewhere else.
    pub fn reset(&mut self) {
        self.state = DriverState::default();
    }

    /// The controls for a tick of `dt` seconds, among `rivals`. Away from its track, or off the ground, the driver lets go
    /// of the controls.
    pub fn drive(&mut self, vehicle: &Vehicle, body: &Body, tracks: &Network, rivals: &[Rival], dt: f32) -> Controls {
        self.drive_leg(
            vehicle,
            body,
            tracks,
            Outlook { rivals, ..Outlook::default() },
            if dt > 0.0 { dt.min(1.0) } else { 0.0 },
        )
    }

    /// Moves the driver's aim towards where others leave room. It returns the most speed that is safe.
    fn make_way(
        &mut self,
        own: Option<Rival>,
        track: &Track,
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
        let avoidance = avoid_traffic(
            &own,
            track,
            rivals,
            here.offset,
            self.state.crowded > 1.0,
            |distance| self.at(distance).speed,
            room,
        );
        let aim = avoidance.offset - here.offset;
        let wanted = (SWERVE_RATE * (aim - self.state.aside)).clamp(-SWERVE_SPEED, SWERVE_SPEED);
        self.state.swerving +=
            (wanted - self.state.swerving).clamp(-SWERVE_ACCELERATION * dt, SWERVE_ACCELERATION * dt);
        let aside = self.state.aside + self.state.swerving * dt;
        self.state.aside = aside.clamp(beside[0][0].min(0.0), beside[0][1].max(0.0));
        if self.state.aside != aside || (aim == 0.0 && self.state.aside.abs() + self.state.swerving.abs() < 1e-3) {
            self.state.aside = if self.state.aside.abs() < 1e-3 { 0.0 } else { self.state.aside };
            self.state.swerving = 0.0;
        }
        // Changing lines moves neither its aim nor its course at once.
        let before = self.at(own.distance);
        self.state.crowded = (self.state.crowded
            + if avoidance.is_crowded { CROWDING_RATE } else { -CROWDING_RATE } * dt)
            .clamp(0.0, MOST_CROWDING);
        let after = self.at(own.distance);
        self.state.aside += before.offset - after.offset;
        self.state.swerving += (before.offset_slope - after.offset_slope) * speed;
        avoidance.speed
    }

    /// The driver's line, at a distance along the track.
    #[inline]
    fn at(&self, distance: f64) -> Waypoint {
        let middle = self.plan.middle.as_ref().filter(|_| self.state.crowded > 0.0);
        let line = self.plan.at(distance);
        middle.map_or(line, |middle| line.lerp(&middle.at(distance), self.state.crowded.min(1.0)))
    }

    /// [Drives](Self::drive) one leg of a route.
    pub(crate) fn drive_leg(
        &mut self,
        vehicle: &Vehicle,
        body: &Body,
        tracks: &Network,
        outlook: Outlook,
        dt: f32,
    ) -> Controls {
        let Outlook { rivals, hint, exit } = outlook;
        let body = &vehicle.upright(body);
        let idle = Controls::default().with_hover(vehicle.is_hovering());
        let (Some(track), Some((id, own))) = (tracks.get(self.plan.track()), vehicle.road_projection()) else {
            return idle;
        };
        let projection = if id == self.plan.track() {
            Some(*own)
        } else {
            hint.map(|hint| track.project_surface(body.position.as_dvec3(), hint))
        };
        let Some(projection) = &projection.filter(|_| matches!(vehicle.state(), State::Ground | State::Magnet)) else {
            return idle;
        };
        let speed = body.forward_speed();
        let mut here = self.at(projection.place.distance);
        let mut safe = f32::MAX;
        if !rivals.is_empty() || self.state.aside != 0.0 || self.state.crowded > 0.0 {
            safe = self.make_way(Rival::of(vehicle, body), track, rivals, here, speed, dt);
            here = self.at(projection.place.distance);
            here.offset += self.state.aside;
            here.offset_slope += self.state.swerving / speed.max(CRAWL);
        }
        let ahead = |seconds: f32| self.at(track.wrap(projection.place.distance + f64::from(speed.max(0.0) * seconds)));
        let going = going(body, projection, speed);
        let response = VehicleResponse::of(vehicle);
        let hovers = vehicle.is_hovering();
        let bend = Waypoint { turn: ahead(response.lead(speed, hovers)).turn, ..here };
        let steer = response.steer(&vehicle.chassis().rack, &bend, &going, hovers);

        let wanted = here.wanted_speed(ahead(BRAKE_AHEAD).speed, going.course);
        let settings = vehicle.settings();
        let slowing = EXIT_BRAKING
            * (vehicle.whole_brakes() / vehicle.whole_mass()).min(settings.tyres.friction * STANDARD_GRAVITY);
        let for_exit = |(left, last): (f64, f32)| {
            (last * last + 2.0 * slowing * (left as f32 - speed * BRAKE_AHEAD).max(0.0)).sqrt()
        };
        let wanted = exit.map_or(wanted, |exit| wanted.min(for_exit(exit)));
        let wanted = (wanted * (1.0 - CAUTION * self.state.aside.abs()).max(0.5)).min(safe);

        // With its nose against something, it backs away on the other lock.
        self.state.stalled = going.stalled(self.state.stalled, wanted, dt);
        if self.state.stalled < 0.0 {
            return idle.with_throttle(-0.6).with_steer(if hovers { steer } else { -steer });
        }
        let (throttle, brake) = response.pedals(&here, speed, wanted, vehicle.full_force(speed.max(0.0)), hovers);
        let shift = if settings.gears.automatic { 0 } else { vehicle.shift_advice() };
        idle.with_steer(steer).with_shift(shift).with_throttle(throttle).with_brake(brake)
    }
}

/// How a body with a forward `speed` is going over the road at its `projection`.
fn going(body: &Body, projection: &SurfaceProjection, speed: f32) -> RoadMotion<f32> {
    let nose = body.forward();
    let across = projection.across.as_vec3();
    let normal = projection.normal.as_vec3();
    let direction = if speed > CRAWL { body.velocity } else { nose };
    let course = vec2(direction.dot(across), direction.dot(normal.cross(across))).normalize_or(Vec2::Y);
    RoadMotion {
        offset: projection.place.offset as f32,
        course: Planar { side: course.x, along: course.y },
        velocity: Planar { side: body.velocity.dot(nose.cross(normal)), along: speed },
        pace: body.velocity.length(),
        yaw: body.angular_velocity.dot(body.up()),
    }
}
