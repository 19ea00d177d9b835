//! The automatic driver, in lanes. It has the [reflexes](crate::race::reflex) of any other, and no rivals to mind.

use std::sync::Arc;

use super::Course;
use super::lanes::{Indices, Lanes, MOST_LANES};
use super::ride::Tick;
use super::state::State;
use crate::math::Planar;
use crate::race::reflex::{BRAKE_AHEAD, CRAWL, RoadMotion, VehicleResponse, Waypoint};
use crate::race::{PlanCache, SpeedPlan, Style};
use crate::track::TrackId;
use crate::vehicle::Vehicle;
use crate::vehicle::laws::engine;

/// A plan, with its waypoints laid out for the lanes to gather.
pub(super) struct LanePlan {
    pub plan: Arc<SpeedPlan>,
    waypoints: Vec<Waypoint>,
}

/// The plans that are in use, so that vehicles with equal limits and styles share one.
#[derive(Default)]
pub(super) struct LanePlans {
    courses: PlanCache,
    in_use: Vec<Arc<LanePlan>>,
}

impl LanePlans {
    pub fn get(&mut self, course: &Course, vehicle: &Vehicle, style: Style) -> Option<Arc<LanePlan>> {
        let plan = self.courses.get(&course.world(), TrackId(0), vehicle, style, None, Vec::new())?;
        let is_same =
            |other: &&Arc<LanePlan>| Arc::ptr_eq(&other.plan.course, &plan.course) && other.plan.skill == plan.skill;
        if let Some(same) = self.in_use.iter().find(is_same) {
            return Some(same.clone());
        }
        self.in_use.retain(|plan| Arc::strong_count(plan) > 1);
        let steps = plan.course.steps();
        let line = plan.line(1.0);
        let waypoints = (0..=steps).map(|step| line.at(course.track().length() * step as f64 / steps as f64)).collect();
        self.in_use.push(Arc::new(LanePlan { plan: plan.into(), waypoints }));
        self.in_use.last().cloned()
    }
}

/// Works the controls of the lanes that it has. It says which need nothing more: backing away is done alone.
#[inline(always)]
pub(super) fn drive<R: Lanes>(state: &mut State<R>, tick: &Tick<R>, course: &Course) -> R::Mask {
    let is_driven = state.is_driven.is_set();
    if !R::any(is_driven) {
        return !is_driven;
    }
    let dynamics = &tick.body.dynamics;
    let response = VehicleResponse { friction: tick.body.response.friction * state.scales.grip, ..tick.body.response };
    let going = going(state, tick);
    let speed = going.velocity.along;
    let forwards = going.velocity.along.max_scalar(0.0);
    let ahead = [forwards * response.lead(speed, tick.hovers), forwards * BRAKE_AHEAD];
    let (here, [turn, planned]) = read_plans(state, ahead, tick, course);
    let steering = response.steer(&dynamics.rack, &Waypoint { turn, ..here }, &going, tick.hovers);

    let mut most = engine::full_force(forwards, dynamics.powertrain.force, dynamics.powertrain.power);
    for (lane, shared) in tick.each(is_driven & dynamics.powertrain.has_curves.is_set()) {
        most.set_lane(
            lane,
            &shared.vehicle.drivetrain().full_force(state.gear.lane(lane) as usize, forwards.lane(lane)),
        );
    }
    // With less grip, a corner's speed goes by the square root of that.
    let wanted = here.wanted_speed(planned, going.course) * state.scales.grip.min(R::splat(1.0)).sqrt();
    let wanted = response.steerable_speed(wanted, speed, steering, tick.hovers);
    let (throttle, braking) = response.pedals(&here, speed, wanted, most * state.scales.power, tick.hovers);
    let controls = &mut state.controls;
    // In the air the driver lets go, since the steering would turn the vehicle.
    let is_down = tick.on_ground | state.is_held.is_set();
    controls.steer = R::select(is_driven, steering.clamp(-1.0, 1.0).masked(is_down), controls.steer);
    controls.throttle = R::select(is_driven, throttle.masked(is_down), controls.throttle);
    controls.brake = R::select(is_driven, braking.min(R::splat(1.0)).masked(is_down), controls.brake);
    if tick.hovers {
        let [left, right] = response.air_brakes(steering, braking);
        controls.left_brake = R::select(is_driven, left.masked(is_down), controls.left_brake);
        controls.right_brake = R::select(is_driven, right.masked(is_down), controls.right_brake);
    }
    state.stalled = R::select(is_down, going.stalled(state.stalled, wanted, tick.dt), state.stalled).masked(is_driven);
    !state.stalled.is_under(0.0)
}

#[inline(always)]
fn going<R: Lanes>(state: &State<R>, tick: &Tick<R>) -> RoadMotion<R> {
    let velocity = Planar::of(tick.start.linear);
    let moving = Planar::of(state.velocity);
    let is_fast = velocity.along.is_over(CRAWL);
    let scale = moving.length().recip();
    let course = Planar {
        side: R::select(is_fast, moving.side * scale, -state.heading.sin),
        along: R::select(is_fast, moving.along * scale, state.heading.cos),
    };
    RoadMotion { offset: state.spot.offset, course, velocity, pace: state.velocity.length(), yaw: tick.start.angular.y }
}

/// Each lane's own plan: where it is, and the turn and the speed that are so many metres `ahead`.
#[inline(always)]
fn read_plans<R: Lanes>(state: &State<R>, ahead: [R; 2], tick: &Tick<R>, course: &Course) -> (Waypoint<R>, [R; 2]) {
    let here = step(state, R::splat(0.0), course);
    let turn = step(state, ahead[0], course);
    let speed = step(state, ahead[1], course);
    let mut rows = [[[0.0; 4]; 4]; MOST_LANES];
    for (lane, shared) in tick.each(state.is_driven.is_set()) {
        let Some(points @ [_, _, ..]) = shared.plan.as_ref().map(|plan| plan.waypoints.as_slice()) else { continue };
        let pair = |steps: &Indices<R>| {
            let step = steps.get(lane, points.len() - 2);
            [&points[step], &points[step + 1]]
        };
        let [from, to] = pair(&here.0);
        let [turn_from, turn_to] = pair(&turn.0);
        let [speed_from, speed_to] = pair(&speed.0);
        rows[lane] = [
            [from.speed, from.offset, from.offset_slope, from.turn],
            [from.twist_squared, from.camber, to.speed, to.offset],
            [to.offset_slope, to.turn, to.twist_squared, to.camber],
            [turn_from.turn, turn_to.turn, speed_from.speed, speed_to.speed],
        ];
    }
    let first = R::gather(|lane| &rows[lane][0]);
    let second = R::gather(|lane| &rows[lane][1]);
    let third = R::gather(|lane| &rows[lane][2]);
    let [turn_from, turn_to, speed_from, speed_to] = R::gather(|lane| &rows[lane][3]);
    let from = waypoint([first[0], first[1], first[2], first[3], second[0], second[1]]);
    let to = waypoint([second[2], second[3], third[0], third[1], third[2], third[3]]);
    (from.lerp(&to, here.1), [turn_from.lerp(turn_to, turn.1), speed_from.lerp(speed_to, speed.1)])
}

#[inline(always)]
fn waypoint<R: Lanes>([speed, offset, offset_slope, turn, twist_squared, camber]: [R; 6]) -> Waypoint<R> {
    Waypoint { speed, offset, offset_slope, turn, twist_squared, camber }
}

/// Which step of a plan is so many metres `ahead`, and how far into it that is.
#[inline(always)]
fn step<R: Lanes>(state: &State<R>, ahead: R, course: &Course) -> (Indices<R>, R) {
    let road = &course.road;
    let steps = course.plan_steps;
    let at = (state.spot.cell + (state.spot.along + ahead * road.cells_per_metre() + 0.5)) * (steps / road.count());
    let at = if road.is_closed { at - R::splat(steps).masked(at.is_over(steps)) } else { at };
    let step = (at - 0.5).rounded().clamp(0.0, steps - 1.0);
    (step.indices(), (at - step).clamp(0.0, 1.0))
}
