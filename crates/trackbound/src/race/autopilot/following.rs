//! How a driver follows the path that it has chosen, on every tick.

use glam::{Vec2, vec2};

use super::drifting::{RELEASE_SECONDS, steer_in_drift};
use super::reflex::{BRAKE_AHEAD, CRAWL, RoadMotion, VehicleResponse, Waypoint};
use super::rival::road_axes;
use super::{Autopilot, Exit};
use crate::math::Planar;
use crate::track::{SurfaceProjection, Track};
use crate::vehicle::{Body, Controls, Vehicle};

/// The share of its brakes that the driver counts on to slow for the end of a leg.
const EXIT_BRAKING: f32 = 0.4;
/// A swerve may use between these shares of the grip, by how much the corner leaves.
const AGILITY: [f32; 2] = [0.18, 0.45];
/// No swerve is harder than this many m/s², since the vehicle would lag behind it.
const MOST_AGILITY: f32 = 12.0;
/// The driver backs away with this much throttle.
const BACKING_THROTTLE: f32 = -0.6;
/// The driver boosts only while cornering takes less than this share of the grip.
const BOOSTING_CORNERING: f32 = 0.75;

/// A vehicle on its road, now.
pub(super) struct Moment<'a> {
    pub vehicle: &'a Vehicle,
    /// The body, without any lean.
    pub body: &'a Body,
    pub track: &'a Track,
    pub foot: SurfaceProjection,
    /// The forward speed, in m/s.
    pub speed: f32,
    pub response: VehicleResponse<f32>,
}

impl<'a> Moment<'a> {
    #[inline]
    pub fn new(vehicle: &'a Vehicle, body: &'a Body, track: &'a Track, foot: SurfaceProjection) -> Self {
        let speed = if vehicle.is_drifting() { body.velocity.length() } else { body.forward_speed() };
        Self { vehicle, body, track, foot, speed, response: VehicleResponse::of(vehicle) }
    }

    /// The distance along the track that is so many `metres` ahead.
    #[inline]
    pub fn distance_after(&self, metres: f32) -> f64 {
        self.track.wrap(self.foot.place.distance + f64::from(metres))
    }

    /// The sideways acceleration that a swerve may use at a `point` of a line, in m/s².
    pub fn agility(&self, point: &Waypoint) -> f32 {
        let grip = self.response.grip(self.speed).min(self.vehicle.settings().steering.cornering);
        let grip = grip.min(self.response.correction_limit).max(1e-3);
        (grip - point.cornering(self.speed).abs()).clamp(AGILITY[0] * grip, AGILITY[1] * grip).min(MOST_AGILITY)
    }

    /// How the vehicle is going over the road.
    fn going(&self) -> RoadMotion<f32> {
        let [along, across] = road_axes(&self.foot);
        RoadMotion { offset: self.foot.place.offset as f32, ..going(self.body, along, across, self.speed) }
    }
}

/// How a `body` with a forward `speed` is going, on a line that leads `along` and has its right `across`.
pub(super) fn going(body: &Body, along: glam::Vec3, across: glam::Vec3, speed: f32) -> RoadMotion<f32> {
    let nose = body.forward();
    let direction = if speed > CRAWL { body.velocity } else { nose };
    let course = vec2(direction.dot(across), direction.dot(along)).normalize_or(Vec2::Y);
    RoadMotion {
        offset: 0.0,
        course: Planar { side: course.x, along: course.y },
        velocity: Planar { side: body.velocity.dot(nose.cross(across.cross(along))), along: speed },
        pace: body.velocity.length(),
        yaw: body.angular_velocity.dot(body.up()),
    }
}

/// The controls that steer along a `line` at the speed that is `wanted`. After being `stalled` for a while, they back away.
#[inline]
pub(super) fn work_controls(
    vehicle: &Vehicle,
    response: &VehicleResponse<f32>,
    line: &Waypoint,
    going: &RoadMotion<f32>,
    steering: f32,
    wanted: f32,
    stalled: f32,
) -> Controls {
    let hovers = vehicle.is_hovering();
    let steer = steering.clamp(-1.0, 1.0);
    let idle = Controls::default().with_hover(hovers);
    if stalled < 0.0 {
        return idle.with_throttle(BACKING_THROTTLE).with_steer(if hovers { steer } else { -steer });
    }
    let speed = going.velocity.along;
    let wanted = response.steerable_speed(wanted, speed, steering, hovers);
    let (throttle, braking) = response.pedals(line, speed, wanted, vehicle.full_force(speed.max(0.0)), hovers);
    let [left_brake, right_brake] = if hovers { response.air_brakes(steering, braking) } else { [0.0; 2] };
    let shift = if vehicle.settings().gears.automatic { 0 } else { vehicle.shift_advice() };
    Controls { steer, shift, throttle, brake: braking.min(1.0), left_brake, right_brake, ..idle }
}

impl Autopilot {
    /// The controls that follow the driver's path for a tick of `dt` seconds, towards any `exit` of its leg.
    #[inline]
    pub(super) fn follow(&mut self, now: &Moment, exit: Option<Exit>, dt: f32) -> Controls {
        let Moment { vehicle, track, speed, ref response, .. } = *now;
        let pace = self.pace(vehicle);
        let state = &mut self.state;
        let line = state.path.line(&self.plan.course, track, pace);
        let ahead = |seconds: f32| line.at(now.distance_after(speed.max(0.0) * seconds));
        let hovers = vehicle.is_hovering();
        let mut here = line.at(now.foot.place.distance);
        let mut bend = ahead(response.lead(speed, hovers)).turn;
        if state.path.is_swerving() {
            let forwards = speed.max(CRAWL);
            let swerving = state.path.swerving;
            state.path.advance(forwards, now.agility(&here), dt);
            here.offset += state.path.aside;
            here.offset_slope += state.path.swerving / forwards;
            bend += (state.path.swerving - swerving) / (dt * forwards * forwards).max(1e-6)
                + state.turn_per_aside * state.path.aside;
        }

        let going = now.going();
        let aim = Waypoint { turn: bend, ..here };
        let mut steering = response.steer(&vehicle.chassis().rack, &aim, &going, hovers);
        if state.drift != 0.0 {
            match steer_in_drift(
                vehicle,
                state.drift,
                [response.turn(&aim, &going), ahead(RELEASE_SECONDS).turn],
                speed,
            ) {
                Some(steer) => steering = steer,
                None => state.drift = 0.0,
            }
        }

        let mut wanted = here.wanted_speed(ahead(BRAKE_AHEAD).speed, going.course).min(state.speed_limit);
        if let Some(Exit { metres, speeds: [_, most] }) = exit {
            let slowing = EXIT_BRAKING * (vehicle.whole_brakes() / vehicle.whole_mass()).min(response.grip(0.0));
            wanted = wanted.min((most * most + 2.0 * slowing * (metres - speed * BRAKE_AHEAD).max(0.0)).sqrt());
        }
        state.stalled = going.stalled(state.stalled, wanted, dt);
        let mut controls = work_controls(vehicle, response, &here, &going, steering, wanted, state.stalled);
        controls.handbrake = state.drift.abs();
        if state.is_boosting
            && controls.throttle > 0.0
            && here.cornering(speed).abs() < BOOSTING_CORNERING * response.grip(speed)
        {
            let unmet = vehicle.whole_mass() * (wanted - speed) / BRAKE_AHEAD
                - controls.throttle * vehicle.full_force(speed.max(0.0));
            controls.boost = (unmet / vehicle.settings().boost_force.max(1e-3)).clamp(0.0, 1.0);
            state.boost_earned -= controls.boost * dt;
        }
        controls
    }
}
