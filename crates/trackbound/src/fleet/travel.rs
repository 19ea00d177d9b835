//! The fleet's own integrator, which moves a vehicle over the surface, and the test of whether it still rides there.
//!
//! A body keeps its velocities in the world, so in the ground's axes they turn back by as much as those axes turn. On a
//! magnet they go with the surface, and only its turn about the normal counts. So a magnet does no work here either.

use super::events::News;
use super::lanes::Lanes;
use super::model::Extents;
use super::ride::{Curvature, Tick};
use super::road::{Caution, Cell, LanePlace, WARNING};
use super::space::{Rotation, Yaw};
use super::state::State;
use super::{Course, edges};
use crate::math::{Lanewise, Planar, Vector, vector};
use crate::track::{Place, Track};
use crate::vehicle::laws::spring::fastest_approach;

/// The most that a vehicle in the lanes may pitch and roll together, in radians.
const MOST_TILT: f32 = 0.35;
/// The most that a vehicle in the lanes may yaw in one tick, in radians.
const MOST_YAW: f32 = 0.3;
/// The most that a vehicle in the lanes may be over its ride height, in metres. Higher up it may meet another stretch.
const HIGHEST_FLIGHT: f32 = 4.0;
/// Nearer to the middle of a bend than this share of its radius, a place means too little.
const LEAST_STRETCH: f32 = 0.3;

/// Moves every lane for a tick, at its velocity less the `deferred_velocity`. It says which are still riding, and gives
/// the change of velocity from any barrier.
#[inline(always)]
pub(super) fn travel<R: Lanes>(
    state: &mut State<R>,
    deferred_velocity: Vector<R>,
    tick: &Tick<R>,
    course: &Course,
    news: &mut News<R>,
) -> (R::Mask, Vector<R>) {
    let from = state.spot;
    let frame = state.ground.frame;
    let dt = tick.dt;
    let (along, across) = displacement(state, state.velocity - deferred_velocity, dt);
    course.road.shift(&mut state.spot, along);
    state.spot.offset = from.offset + across;
    state.distance_to_sync = state.distance_to_sync - along.abs();
    state.time_to_sync = state.time_to_sync - dt;
    let mut cell = course.road.cell(&state.spot);
    state.ground = course.road.ground(&cell, &state.spot);

    let rising = state.velocity.y;
    turn(state, state.ground.frame.inverse().after(frame), tick);
    state.spot.height = from.height + ((rising + state.velocity.y) * 0.5 - deferred_velocity.y) * dt;
    let unhindered = state.velocity;
    let has_room = edges::keep_between_edges(state, &cell, along.abs() + across.abs(), tick, course, news);

    let has_one_grip = ask_zones(&mut cell, [&from, &state.spot], tick, course);
    news.is_near_zone = R::flag(cell.has(Caution::Border));
    state.grip = cell.grip;
    state.zone_boost = cell.boost;
    let keeps_magnet = (cell.is_magnetic * tick.body.has_magnet - state.is_held).abs().is_under(0.5);
    let is_in_sight = (along.abs() + tick.body.extents.reach.along).is_under(WARNING);
    let is_regular = (state.ground.stretch - state.ground.rates.x * state.spot.height).is_over(LEAST_STRETCH);
    let mut knows_ground = has_one_grip & !cell.has(Caution::Gap);
    if !tick.hovers && R::any(tick.is_live & !knows_ground) {
        knows_ground = knows_ground | is_aloft(state, &tick.body.extents, dt);
    }
    let rides = keeps_magnet & is_in_sight & is_regular & has_room & knows_ground & is_seated(state, tick);
    (rides, state.velocity - unhindered)
}

/// The distance and the offset that a `velocity` gains in a tick, by the midpoint rule.
#[inline(always)]
fn displacement<R: Lanes>(state: &State<R>, velocity: Vector<R>, dt: f32) -> (R, R) {
    let ground = &state.ground;
    let is_free = !state.is_held.is_set();
    let half = 0.5 * dt;
    let rates = ground.rates;
    let height = state.spot.height + velocity.y * half;
    let per_run = (ground.stretch + rates.y * velocity.x * half - rates.x * height).recip();
    let lean = ground.warp * height;
    let onwards = (ground.warp * height * velocity.x - velocity.z) * per_run;
    let pitching = rates.x * onwards + ground.warp * velocity.x;
    let turned =
        vector(pitching.masked(is_free), rates.y * onwards, (rates.z * onwards).masked(is_free)) * R::splat(half);
    let middle = velocity - turned.cross(velocity);
    let onwards = (lean * middle.x - middle.z) * per_run;
    (onwards * dt, (middle.x + rates.z * height * onwards) * dt)
}

/// Turns the body by its spin, and all that it has by the rotation `back` from the old ground's axes to the new.
#[inline(always)]
fn turn<R: Lanes>(state: &mut State<R>, back: Rotation<R>, tick: &Tick<R>) {
    let is_held = state.is_held.is_set();
    let zero = R::splat(0.0);
    let dt = tick.dt;
    let scale = (back.axis.y * back.axis.y + back.w * back.w).sqrt().recip();
    let twist = Yaw { cos: back.w * scale, sin: back.axis.y * scale };
    let swing = back.axis * (back.w * 2.0);
    state.road_pitch = (swing.x * -dt.recip()).flushed();
    state.road_roll = (swing.z * -dt.recip()).flushed();

    let tilt = state.spin * R::splat(dt) + vector(swing.x.masked(!is_held), zero, swing.z.masked(!is_held));
    let tilt = state.heading.undo(tilt);
    state.pitch = (state.pitch + tilt.x).flushed();
    state.roll = (state.roll + tilt.z).flushed();
    // Both are half angles. Two terms of the tangent do for the spin's, and one of Newton's steps for the length.
    let half = (state.spin.y * dt + state.scrape.take_yaw(&tick.body.dynamics.barrier)) * 0.5;
    let half = twist.after(Yaw { cos: R::splat(1.0), sin: half * (half * half * (1.0 / 3.0) + 1.0) });
    let Yaw { cos, sin } = state.heading.after(half.after(half));
    let scale = (cos * cos + sin * sin) * -0.5 + 1.5;
    state.heading = Yaw { cos: cos * scale, sin: (sin * scale).flushed() };

    let back = Rotation {
        axis: Vector::select(is_held, vector(zero, twist.sin, zero), back.axis),
        w: R::select(is_held, twist.cos, back.w),
    };
    state.velocity = flushed(back.turn(state.velocity));
    state.spin = flushed(back.turn(state.spin));
    state.scrape.contact.advance(dt);
    if R::any(state.scrape.contact.is_recent()) {
        state.scrape.normal = flushed(back.turn(state.scrape.normal));
    }
}

#[inline(always)]
fn flushed<R: Lanes>(Vector { x, y, z }: Vector<R>) -> Vector<R> {
    vector(x.flushed(), y.flushed(), z.flushed())
}

/// Where a cell is patchy, has the track say what was crossed between two spots. It says which vehicles surely have all
/// their wheels on one grip.
#[inline(always)]
fn ask_zones<R: Lanes>(cell: &mut Cell<R>, spots: [&LanePlace<R>; 2], tick: &Tick<R>, course: &Course) -> R::Mask {
    let mut is_on_two = R::splat(0.0);
    for (lane, _) in tick.each(cell.has(Caution::Patchy)) {
        let [from, to] = spots.map(|spot| course.road.place(&spot.lane(lane)));
        let track = course.track();
        let here = track.conditions(to);
        is_on_two.set_lane(lane, &(!has_one_grip(track, to, tick.body.extents.stance.lane(lane))).into());
        cell.grip.set_lane(lane, &here.grip);
        cell.is_magnetic.set_lane(lane, &here.magnet.into());
        cell.boost.set_lane(lane, &track.mean_boost(from, to));
    }
    !is_on_two.is_set()
}

/// Whether the lanes know all of the ground that a vehicle with these `extents` can touch in its next tick.
pub(super) fn knows_ground(state: &State<f32>, extents: &Extents<f32>, course: &Course) -> bool {
    let cell = course.road.cell(&state.spot);
    let is_plain =
        !cell.has(Caution::Patchy) || has_one_grip(course.track(), course.road.place(&state.spot), extents.stance);
    (is_plain && !cell.has(Caution::Gap)) || (!course.layout.hovers && is_aloft(state, extents, course.dt))
}

/// Whether the grip at a `place` is also that at the corners of a `stance` round it.
fn has_one_grip(track: &Track, place: Place, Planar { side, along }: Planar<f32>) -> bool {
    let grip = |(x, z): (f32, f32)| {
        track.conditions(Place::new(place.distance + f64::from(z), place.offset + f64::from(x), 0.0)).grip
    };
    let corners = [(-side, -along), (side, -along), (-side, along), (side, along)];
    track.zones().is_empty() || corners.map(grip) == [grip((0.0, 0.0)); 4]
}

/// How far a vehicle's wheels or thrusters are above their heights at rest on average, and how far each may differ from
/// that, in metres.
#[inline(always)]
fn lift<R: Lanes>(state: &State<R>, extents: &Extents<R>, curvature: &Curvature<R>) -> (R, R) {
    let Planar { side, along } = extents.stance;
    let mean = state.spot.height - extents.ride_height - (curvature.0 * side * side + curvature.2 * along * along);
    (mean, state.roll.abs() * side + state.pitch.abs() * along + curvature.1.abs() * side * along)
}

/// Whether every wheel is so high that the ground will not matter in the next tick.
#[inline(always)]
fn is_aloft<R: Lanes>(state: &State<R>, extents: &Extents<R>, dt: f32) -> R::Mask {
    let (mean, spread) = lift(state, extents, &Curvature::under(state));
    (extents.aloft + (-state.velocity.y).max_scalar(0.0) * (2.0 * dt)).less_than(mean - spread)
}

/// Whether the vehicle is nearly upright and not too high, with its hull clear of the road.
#[inline(always)]
fn is_seated<R: Lanes>(state: &State<R>, tick: &Tick<R>) -> R::Mask {
    let extents = &tick.body.extents;
    let curvature = Curvature::under(state);
    let pitch = state.pitch.abs();
    let roll = state.roll.abs();
    let is_upright = (pitch + roll).is_under(MOST_TILT) & (state.spin.y.abs() * tick.dt).is_under(MOST_YAW);

    let Planar { side, along } = extents.reach;
    let risen = curvature.0.max_scalar(0.0) * side * side + curvature.2.max_scalar(0.0) * along * along;
    let risen = risen + curvature.1.abs().max(state.ground.warp.abs()) * side * along;
    let middle = state.spot.height + extents.centre.y + state.roll * extents.centre.x - state.pitch * extents.centre.z;
    let belly = middle - (extents.half.y + roll * extents.half.x + pitch * extents.half.z) - extents.rounding;
    let gap = belly - risen - extents.clearance;

    // A car may fly. On a magnet no wheel may hang, and nor may any thruster, and those have a cushion against a hard fall.
    let (mean, spread) = lift(state, extents, &curvature);
    let may_fly = if tick.hovers { R::Mask::default() } else { !state.is_held.is_set() };
    let needs_no_cushion = (-state.velocity.y).less_than(fastest_approach(gap, extents.cushion, tick.dt));
    let is_held_down = !may_fly & (mean + spread).less_than(extents.hanging) & needs_no_cushion;
    is_upright & gap.is_over(0.0) & (is_held_down | (may_fly & mean.is_under(HIGHEST_FLIGHT)))
}
