//! The automatic driver, in lanes. It has the [reflexes](crate::race::reflex) of any other, and no rivals to mind.

use super::Course;
use super::lanes::{Indices, Lanes};
use super::ride::Tick;
use super::state::State;
use crate::race::reflex::{BRAKE_AHEAD, CRAWL, RoadMotion, Waypoint};
use crate::vehicle::laws::engine;
use crate::vehicle::laws::tyre::Planar;

/// Works the controls of the lanes that it has. It says which need nothing more: backing away is done alone.
#[inline(always)]
pub(super) fn drive<R: Lanes>(state: &mut State<R>, tick: &Tick<R>, course: &Course) -> R::Mask {
    let is_driven = state.is_driven.is_set();
    if !R::any(is_driven) {
        return !is_driven;
    }
    let body = tick.body;
    let going = going(state, tick);
    let speed = going.velocity.along;
    let forwards = going.velocity.along.max_scalar(0.0);
    let ahead = [forwards * body.response.lead(speed, tick.hovers), forwards * BRAKE_AHEAD];
    let (here, [turn, planned]) = read_plans(state, ahead, tick, course);
    let steer = body.response.steer(&body.rack, &Waypoint { turn, ..here }, &going, tick.hovers);

    let mut most = engine::full_force(forwards, body.engine.force, body.engine.power);
    for (lane, shared) in tick.each(is_driven & body.engine.is_geared.is_set()) {
        most.set_lane(
            lane,
            &shared.vehicle.drivetrain().full_force(state.gear.lane(lane) as usize, forwards.lane(lane)),
        );
    }
    let wanted = here.wanted_speed(planned, going.course);
    let (throttle, brake) = body.response.pedals(&here, speed, wanted, most, tick.hovers);
    let controls = &mut state.controls;
    controls.steer = R::select(is_driven, steer, controls.steer);
    controls.throttle = R::select(is_driven, throttle, controls.throttle);
    controls.brake = R::select(is_driven, brake, controls.brake);
    state.stalled = going.stalled(state.stalled, wanted, tick.dt).masked(is_driven);
    !state.stalled.is_under(0.0)
}

#[inline(always)]
fn going<R: Lanes>(state: &State<R>, tick: &Tick<R>) -> RoadMotion<R> {
    let velocity = tick.start.linear.planar();
    let moving = state.velocity.planar();
    let is_fast = velocity.along.is_over(CRAWL);
    let scale = (moving.side * moving.side + moving.along * moving.along).sqrt().recip();
    let course = Planar {
        side: R::select(is_fast, moving.side * scale, -state.heading.sin),
        along: R::select(is_fast, moving.along * scale, state.heading.cos),
    };
    RoadMotion { offset: state.spot.offset, course, velocity, pace: tick.pace, yaw: tick.start.angular.y }
}

/// Each lane's own plan: where it is, and the turn and the speed that are so many metres `ahead`.
#[inline(always)]
fn read_plans<R: Lanes>(state: &State<R>, ahead: [R; 2], tick: &Tick<R>, course: &Course) -> (Waypoint<R>, [R; 2]) {
    let here = step(state, R::splat(0.0), course);
    let turn = step(state, ahead[0], course);
    let speed = step(state, ahead[1], course);
    let numbers = R::gather(|lane| {
        let Some(plan) = tick.shared_models.get(lane).and_then(|shared| shared.plan.as_ref()) else { return [0.0; 16] };
        let points @ [_, _, ..] = plan.waypoints.as_slice() else { return [0.0; 16] };
        let pair = |steps: &Indices<R>| {
            let step = steps.get(lane, points.len() - 2);
            [&points[step], &points[step + 1]]
        };
        let [a, b] = pair(&here.0);
        let [c, d] = pair(&turn.0);
        let [e, f] = pair(&speed.0);
        [
            a.speed,
            a.offset,
            a.offset_slope,
            a.turn,
            a.twist_squared,
            a.camber,
            b.speed,
            b.offset,
            b.offset_slope,
            b.turn,
            b.twist_squared,
            b.camber,
            c.turn,
            d.turn,
            e.speed,
            f.speed,
        ]
    });
    let ahead = [numbers[12].lerp(numbers[13], turn.1), numbers[14].lerp(numbers[15], speed.1)];
    (waypoint(&numbers).lerp(&waypoint(&numbers[6..]), here.1), ahead)
}

#[inline(always)]
fn waypoint<R: Lanes>(of: &[R]) -> Waypoint<R> {
    Waypoint { speed: of[0], offset: of[1], offset_slope: of[2], turn: of[3], twist_squared: of[4], camber: of[5] }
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
