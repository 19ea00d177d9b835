//! The fleet's own integrator, which moves a vehicle over the surface, and the test of whether it still rides there.
//!
//! A body keeps its velocities in the world, so in the ground's axes they turn back by as much as those axes turn. On a
//! magnet they go with the surface, and only its turn about the normal counts. So a magnet does no work here either.

use super::Course;
use super::lanes::{Lanes, Lanewise};
use super::ride::{Curvature, Tick};
use super::road::{Cell, LanePlace, REACH, WARNING};
use super::space::{Rotation, Yaw};
use super::state::State;
use crate::math::{Vector, vector};
use crate::track::{Place, Track};
use crate::vehicle::laws::spring::fastest_approach;
use crate::vehicle::laws::tyre::Planar;

/// The most that a vehicle in the lanes may pitch and roll together, in radians.
const MOST_TILT: f32 = 0.35;
/// The most that a vehicle in the lanes may yaw in one tick, in radians.
const MOST_YAW: f32 = 0.3;
/// The room to keep from an edge, in metres.
const ROOM: f32 = 0.1;
/// Nearer to the middle of a bend than this share of its radius, a place means too little.
const LEAST_STRETCH: f32 = 0.3;

/// Moves every lane for a tick, at its velocity less the `deferred_velocity`. It says which are still riding.
#[inline(always)]
pub(super) fn travel<R: Lanes>(
    state: &mut State<R>,
    deferred_velocity: Vector<R>,
    tick: &Tick<R>,
    course: &Course,
) -> R::Mask {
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

    ask_zones(&mut cell, [&from, &state.spot], tick, course);
    state.grip = cell.grip;
    state.zone_boost = cell.boost;
    let is_magnetic = cell.is_magnetic * tick.body.has_magnet;
    let is_held = state.is_held;
    let is_in_sight = (along.abs() + tick.body.extents.reach.along).is_under(WARNING);
    (is_magnetic - is_held).abs().is_under(0.5) & is_in_sight & has_room(state, &cell, tick) & is_seated(state, tick)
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
    let half = state.spin.y * (0.5 * dt);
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
}

#[inline(always)]
fn flushed<R: Lanes>(Vector { x, y, z }: Vector<R>) -> Vector<R> {
    vector(x.flushed(), y.flushed(), z.flushed())
}

/// Where a cell is patchy, has the track say what was crossed between two spots. A vehicle whose wheels may be on
/// different grips is left no room.
#[inline(always)]
fn ask_zones<R: Lanes>(cell: &mut Cell<R>, spots: [&LanePlace<R>; 2], tick: &Tick<R>, course: &Course) {
    for (lane, _) in tick.each(cell.is_patchy.is_set()) {
        let [from, to] = spots.map(|spot| course.road.place(&spot.lane(lane)));
        let track = course.track();
        let here = track.conditions(to);
        if !has_one_grip(track, to, tick.body.extents.stance.lane(lane)) {
            cell.left.set_lane(lane, &-REACH);
            cell.right.set_lane(lane, &-REACH);
        }
        cell.grip.set_lane(lane, &here.grip);
        cell.is_magnetic.set_lane(lane, &here.magnet.into());
        cell.boost.set_lane(lane, &track.mean_boost(from, to));
    }
}

/// Whether the grip at a `place` is also that at the corners of a `stance` round it.
pub(super) fn has_one_grip(track: &Track, place: Place, Planar { side, along }: Planar<f32>) -> bool {
    let grip = |(x, z): (f32, f32)| {
        track.conditions(Place::new(place.distance + f64::from(z), place.offset + f64::from(x), 0.0)).grip
    };
    let corners = [(-side, -along), (side, -along), (-side, along), (side, along)];
    track.zones().is_empty() || corners.map(grip) == [grip((0.0, 0.0)); 4]
}

/// Whether all of the vehicle is between the edges.
#[inline(always)]
fn has_room<R: Lanes>(state: &State<R>, cell: &Cell<R>, tick: &Tick<R>) -> R::Mask {
    let reach = tick.body.extents.reach;
    let rates = state.ground.rates;
    let spot = &state.spot;
    let across = reach.side * state.heading.cos.abs() + reach.along * state.heading.sin.abs();
    let needed = across + rates.y.abs() * reach.along * reach.along + state.roll.abs() * spot.height + ROOM;
    let is_regular = (state.ground.stretch - rates.x * spot.height).is_over(LEAST_STRETCH);
    (needed - spot.offset).less_than(cell.left) & (needed + spot.offset).less_than(cell.right) & is_regular
}

/// Whether the vehicle is upright on its wheels or thrusters, with its hull clear of the road.
#[inline(always)]
fn is_seated<R: Lanes>(state: &State<R>, tick: &Tick<R>) -> R::Mask {
    let extents = &tick.body.extents;
    let curvature = Curvature::under(state);
    let is_held = state.is_held.is_set();
    let pitch = state.pitch.abs();
    let roll = state.roll.abs();
    let Planar { side, along } = extents.stance;
    let is_upright = (pitch + roll).is_under(MOST_TILT) & (state.spin.y.abs() * tick.dt).is_under(MOST_YAW);

    // A car may lift some wheels, but on a magnet none may hang, and nor may any thruster.
    let lifted = state.spot.height - extents.ride_height - (curvature.0 * side * side + curvature.2 * along * along);
    let highest = lifted + roll * side + pitch * along;
    let is_down = if tick.hovers {
        (highest + curvature.1.abs() * side * along).less_than(extents.hanging)
    } else {
        R::select(is_held, highest - extents.hanging, lifted - extents.droop).is_under(0.0)
    };

    let Planar { side, along } = extents.reach;
    let risen = curvature.0.max_scalar(0.0) * side * side + curvature.2.max_scalar(0.0) * along * along;
    let risen = risen + curvature.1.abs().max(state.ground.warp.abs()) * side * along;
    let middle = state.spot.height + extents.centre.y + state.roll * extents.centre.x - state.pitch * extents.centre.z;
    let gap = middle - (extents.half.y + roll * extents.half.x + pitch * extents.half.z) - risen - extents.margin;
    is_upright
        & is_down
        & gap.is_over(0.0)
        & (-state.velocity.y).less_than(fastest_approach(gap, extents.cushion, tick.dt))
}
