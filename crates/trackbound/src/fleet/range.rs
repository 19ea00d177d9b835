//! Range finders: how far a straight line over the road's surface goes before it meets an edge.
//!
//! The line is followed in the road's own coordinates, a short stride at a time. Over one stride the centre line is taken
//! as an arc of the curvature that it has within the surface, so a loop or a bank does not bend the line off the road.

use super::lanes::Lanes;
use super::road::{LanePlace, Road};
use super::space::Yaw;
use super::state::State;

/// The line is followed in strides of at most this many metres.
const STRIDE: f32 = 2.0;
/// A line that nears the centre of a bend is taken to keep this share of the radius from it.
const LEAST_SHARE_OF_RADIUS: f32 = 0.05;

/// The metres from each vehicle to an edge at an `angle` to the right of its nose, or the `reach` if that is less.
#[inline(always)]
pub(super) fn range_to_edge<R: Lanes>(state: &State<R>, angle: f32, reach: f32, road: &Road) -> R {
    let strides = (reach / STRIDE).ceil();
    let stride = reach / strides;
    let (sin, cos) = libm::sincosf(-angle);
    let mut heading = state.heading.after(Yaw { cos: R::splat(cos), sin: R::splat(sin) });
    let mut spot = state.spot;
    let mut room = room_at(&spot, road);
    let mut is_open = room.is_over(0.0);
    let mut range = R::splat(reach).masked(is_open);
    for taken in 0..strides as u32 {
        if !R::any(is_open) {
            break;
        }
        go_straight(&mut spot, &mut heading, stride, road);
        let room_before = std::mem::replace(&mut room, room_at(&spot, road));
        let has_crossed = is_open & !room.is_over(0.0);
        let share_of_stride = room_before / (room_before - room).max_scalar(f32::MIN_POSITIVE);
        range = R::select(has_crossed, (share_of_stride + taken as f32) * stride, range);
        is_open = is_open & !has_crossed;
    }
    range
}

/// How far a `spot` is inside the edge on its own side of the centre line, in metres.
#[inline(always)]
fn room_at<R: Lanes>(spot: &LanePlace<R>, road: &Road) -> R {
    road.edge(spot, spot.offset.is_over(0.0)).width - spot.offset.abs()
}

/// Moves a `spot` so many `metres` in a straight line, and turns its `heading` back by as much as the road has turned.
#[inline(always)]
fn go_straight<R: Lanes>(spot: &mut LanePlace<R>, heading: &mut Yaw<R>, metres: f32, road: &Road) {
    let ahead = heading.cos * metres;
    let offset = spot.offset - heading.sin * metres;
    let curvature = road.turn_near(spot, ahead * 0.5);
    // These place the new point as the bend's centre sees it, in units of the radius.
    let outwards = (R::splat(1.0) - curvature * offset).max_scalar(LEAST_SHARE_OF_RADIUS);
    let onwards = curvature * ahead;
    let radius = (outwards * outwards + onwards * onwards).sqrt();
    spot.offset = (offset * 2.0 - curvature * (offset * offset + ahead * ahead)) / (radius + 1.0);
    // An arc whose angle has the sine s and the cosine c is very nearly 3s / (2 + c) long.
    road.shift(spot, ahead * 3.0 / (radius * 2.0 + outwards));
    *heading = heading.after(Yaw { cos: outwards / radius, sin: onwards / radius });
}
