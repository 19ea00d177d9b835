//! Keeps the vehicles in the lanes between the road's barriers. The force kernel says what a hit does.

use super::Course;
use super::events::News;
use super::lanes::Lanes;
use super::ride::Tick;
use super::road::{Cell, Edge};
use super::state::State;
use crate::math::{Planar, Vector, vector};
use crate::track::{Place, Side};
use crate::vehicle::kernel::barrier::{EASE_OFF_SPEED, Touch};

/// A vehicle that is nearer than this to an edge is looked at closely, in metres.
const ROOM: f32 = 0.1;

/// The point of a hull's core that is furthest towards one edge.
struct Corner<R> {
    /// The distance to the right of the centre line, in metres.
    offset: R,
    /// The distance ahead of the centre of mass, in metres.
    ahead: R,
}

/// Stops each vehicle that has run into a barrier, after a move of this `length`. It says which the lanes can keep: the
/// rest are near an open edge, or may be going over the top.
#[inline(always)]
pub(super) fn keep_between_edges<R: Lanes>(
    state: &mut State<R>,
    cell: &Cell<R>,
    length: R,
    tick: &Tick<R>,
    course: &Course,
    news: &mut News<R>,
) -> R::Mask {
    let extents = &tick.body.extents;
    let reach = extents.reach;
    let across = reach_across(state, reach);
    let bulge = state.ground.rates.y.abs() * reach.along * reach.along;
    let needed = across + bulge + (state.roll.abs() + state.pitch.abs()) * extents.ride_height + ROOM;
    let is_clear_left = (needed - state.spot.offset).less_than(cell.left);
    let is_clear_right = (needed + state.spot.offset).less_than(cell.right);
    let is_clear = is_clear_left & is_clear_right;
    let is_near_one = tick.is_live & !is_clear & (is_clear_left | is_clear_right);
    if !R::any(is_near_one) {
        return is_clear;
    }

    let is_right = !is_clear_right;
    let side = R::select(is_right, R::splat(1.0), R::splat(-1.0));
    let beside = course.road.edge(&state.spot, is_right);
    let corner = outermost_corner(state, side, &beside, tick);
    let mut spot = state.spot;
    course.road.shift(&mut spot, corner.ahead / state.ground.stretch);
    let edge = course.road.edge(&spot, is_right);
    let depth = side * corner.offset + extents.rounding - edge.width;

    let is_inside = depth.is_over(0.0);
    let is_safe_on_magnet = !(state.is_held * tick.body.can_be_knocked_off).is_set();
    let is_stopped = level_height(state, -R::splat(1.0), tick).less_than(beside.barrier) & is_safe_on_magnet;
    let is_known = is_near_one & beside.barrier.is_over(0.0) & extents.can_scrape.is_set() & (is_stopped | !is_inside);
    let touches = is_known & is_inside;
    if R::any(touches) {
        // The body is pushed out no further than it can have come in, and eased out of the rest.
        let swept = length + (state.spin.y.abs() * reach.length() + EASE_OFF_SPEED) * tick.dt;
        state.spot.offset = R::select(touches, state.spot.offset - side * depth.min(swept), state.spot.offset);
        let turn = state.ground.rates.y * corner.ahead / state.ground.stretch;
        let normal = Planar { side: -side - edge.widening * turn, along: edge.widening - side * turn };
        hit(state, touches, normal * normal.length().recip(), side, tick, news);
    }
    is_clear | is_known
}

/// How far a vehicle reaches across the road, if it has this `reach` across itself and along itself.
#[inline(always)]
fn reach_across<R: Lanes>(state: &State<R>, reach: Planar<R>) -> R {
    reach.side * state.heading.cos.abs() + reach.along * state.heading.sin.abs()
}

/// Whether a corner of a vehicle's `stance` is on a strip or past an open edge, or its middle is past any edge.
pub(super) fn is_past_edge(state: &State<f32>, stance: Planar<f32>, course: &Course) -> bool {
    let track = course.track();
    let place = course.road.place(&state.spot);
    let side = Side::of(place.offset);
    let corner = Place { offset: place.offset + side.sign() * f64::from(reach_across(state, stance)), ..place };
    let is_held_in = !track.is_between_edges(corner) && track.barrier(place.distance, side) > 0.0;
    !track.is_on_road_proper(place) || !(track.is_on_road_proper(corner) || is_held_in)
}

/// The greatest height of the hull's corners at one `level`, which is 1 for its top and −1 for its bottom, as it counts
/// against the top of a barrier.
#[inline(always)]
fn level_height<R: Lanes>(state: &State<R>, level: R, tick: &Tick<R>) -> R {
    let extents = &tick.body.extents;
    let from_tilt = state.roll.abs() * extents.reach.side + state.pitch.abs() * extents.reach.along;
    state.spot.height + extents.centre.y + level * extents.half.y + from_tilt - extents.rounding - extents.skirt
}

/// The corner of each hull that is furthest towards the `edge` on one `side`, which is 1 for the right and −1 for the left.
#[inline(always)]
fn outermost_corner<R: Lanes>(state: &State<R>, side: R, edge: &Edge<R>, tick: &Tick<R>) -> Corner<R> {
    let extents = &tick.body.extents;
    let zero = R::splat(0.0);
    let one = R::splat(1.0);
    let outwards = state.heading.undo(vector(side, zero, edge.widening));
    let leans_out = (state.pitch * outwards.z - state.roll * outwards.x).is_over(0.0);
    let is_top = leans_out & level_height(state, one, tick).less_than(edge.barrier);
    let y = extents.centre.y + R::select(is_top, extents.half.y, -extents.half.y);
    let x = extents.centre.x + extents.half.x * outwards.x.sign() - state.roll * y;
    let curvature = state.ground.rates.y / state.ground.stretch;

    // On the inside of a bend, the middle of the hull's side meets the barrier first.
    let mut outermost = Corner { offset: zero, ahead: zero };
    let mut furthest = R::splat(f32::MIN);
    for end in [-1.0, 0.0, 1.0] {
        let arm = state.heading.turn(vector(x, zero, extents.centre.z + extents.half.z * end + state.pitch * y));
        let offset = state.spot.offset + arm.x + curvature * arm.z * arm.z * 0.5;
        let reach = side * offset + edge.widening * arm.z;
        let is_further = furthest.less_than(reach);
        furthest = reach.max(furthest);
        outermost.offset = R::select(is_further, offset, outermost.offset);
        outermost.ahead = R::select(is_further, -arm.z, outermost.ahead);
    }
    outermost
}

/// Lets the vehicles in some `lanes` meet the barrier on one `side`, which has this `normal`.
#[inline(always)]
fn hit<R: Lanes>(state: &mut State<R>, lanes: R::Mask, normal: Planar<R>, side: R, tick: &Tick<R>, news: &mut News<R>) {
    let nose = Planar { side: -state.heading.sin, along: state.heading.cos };
    let touch = Touch { lanes, normal: normal.vector(), up: Vector::splat(glam::Vec3::Y), nose: nose.vector() };
    let impact = state.scrape.hit(&tick.body.dynamics.barrier, &touch, &mut state.velocity);
    state.is_jumping = R::flag(state.is_jumping.is_set() | impact.is_kicked);
    news.barrier_side = side.masked(impact.is_new);
    news.barrier_speed = impact.speed;
}
