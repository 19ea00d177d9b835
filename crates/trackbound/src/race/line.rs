//! The racing line: the way across a road that makes its bends gentlest.
//!
//! Each point is moved across the road until the line's curvature there is the mean of its neighbours'. That is done
//! for points far apart, and then for those between them. Only the curvature within the surface counts, since only that
//! takes grip: so the line uses a bank, and takes no notice of a hill.

use glam::DVec3;

use crate::track::{Place, Side, Track};

/// The widest spacing of the points is this many times the finest.
const COARSEST: usize = 32;
/// The points of each spacing are gone over this many times.
const SWEEPS: usize = 48;
/// The line keeps to its lane within this many points of a gap, an open end or a pipe.
const LANE_KEEPING_POINTS: usize = 12;
/// On a twisted road the line keeps so near its lane that the surface leans by no more than this many radians.
const MOST_LEAN: f64 = 0.04;

/// One point of the line, which may slide across the road.
struct ControlPoint {
    /// The point of the centre line that it is beside.
    middle: DVec3,
    right: DVec3,
    /// The least and the greatest offset that it may have, in metres.
    room: [f64; 2],
    offset: f64,
}

impl ControlPoint {
    fn point(&self) -> DVec3 {
        self.middle + self.right * self.offset
    }
}

/// The line's offsets at `count` even steps, from end to end. It keeps a `margin` from the edges, and uses a `share` of
/// the room that is left on either side of the `lane`.
pub(super) fn racing_line(track: &Track, count: usize, lane: impl Fn(f64) -> f64, margin: f64, share: f64) -> Vec<f64> {
    let step = track.length() / count as f64;
    let closed = track.is_closed();
    let is_awkward = |index: usize| {
        let distance = step * index as f64;
        let section = track.section(step * index as f64);
        let is_gap = |share: f64| {
            track.conditions(Place::new(distance, share * (section.width() - 1e-6) - section.left, 0.0)).gap
        };
        section.curl != 0.0
            || [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().any(is_gap)
            || (!closed && (index == 0 || index == count))
    };
    let awkward: Vec<bool> = (0..=count).map(is_awkward).collect();
    let control = |index: usize| {
        let distance = step * index as f64;
        let near = index.saturating_sub(LANE_KEEPING_POINTS)..=count.min(index + LANE_KEEPING_POINTS);
        let frame = track.frame(distance);
        let offset = lane(distance);
        let flat = if awkward[near].contains(&true) { 0.0 } else { MOST_LEAN / track.twist(distance).abs() };
        let room = Side::BOTH.map(|side| {
            let edge = [-step, 0.0, step]
                .map(|on| track.side_width(track.wrap(distance + on), side).0)
                .into_iter()
                .fold(f64::MAX, f64::min);
            offset + side.sign() * (share * (edge - margin - side.sign() * offset)).clamp(0.0, flat)
        });
        ControlPoint { middle: frame.position, right: frame.right, room, offset }
    };
    let mut controls: Vec<ControlPoint> = (0..count + usize::from(!closed)).map(control).collect();
    for stride in std::iter::successors(Some(COARSEST), |stride| Some(stride / 2)).take_while(|&stride| stride > 0) {
        relax(&mut controls, stride, closed);
    }
    controls.iter().cycle().take(count + 1).map(|control| control.offset).collect()
}

/// The curvature of a line through three points, towards `right`.
fn curvature([before, here, after]: [DVec3; 3], right: DVec3) -> f64 {
    let into = here - before;
    let out = after - here;
    let lengths = [into.length(), out.length()].map(|length| length.max(1e-9));
    2.0 * (out / lengths[1] - into / lengths[0]).dot(right) / (lengths[0] + lengths[1])
}

/// Smooths the line's curvature at every `stride`-th point, and then moves the points between those to match.
fn relax(controls: &mut [ControlPoint], stride: usize, closed: bool) {
    let count = controls.len();
    let mut chosen: Vec<usize> = (0..count - stride.min(count) / 2).step_by(stride).collect();
    if !closed && chosen.last() != Some(&(count - 1)) {
        chosen.push(count - 1);
    }
    if chosen.len() < 8 {
        return;
    }
    let nth = |index: usize, on: isize| match index as isize + on {
        at if closed => chosen[at.rem_euclid(chosen.len() as isize) as usize],
        at => chosen[at.clamp(0, chosen.len() as isize - 1) as usize],
    };
    let curvature_at = |controls: &[ControlPoint], index: usize, on: isize| {
        let [before, here, after] = [-1, 0, 1].map(|next| nth(index, on + next));
        if before == here || here == after {
            0.0
        } else {
            curvature([before, here, after].map(|at| controls[at].point()), controls[here].right)
        }
    };
    for index in (0..SWEEPS).flat_map(|_| 0..chosen.len()) {
        let wanted = 0.5 * (curvature_at(controls, index, -1) + curvature_at(controls, index, 1));
        bend_to(controls, [-1, 0, 1].map(|on| nth(index, on)), wanted);
    }
    // The points in between take the curvature that is in between.
    for index in 0..chosen.len() - usize::from(!closed) {
        let [from, to] = [0, 1].map(|on| nth(index, on));
        let curvatures = [0, 1].map(|on| curvature_at(controls, index, on));
        let gap = (to + count - from) % count;
        for on in 1..gap {
            bend_to(
                controls,
                [from, from + on, to],
                curvatures[0] + (curvatures[1] - curvatures[0]) * on as f64 / gap as f64,
            );
        }
    }
}

/// Moves the middle one of `three` control points, within its room, to give them the `wanted` curvature.
fn bend_to(controls: &mut [ControlPoint], three: [usize; 3], wanted: f64) {
    let points = three.map(|index| controls[index].point());
    let control = &mut controls[three[1]];
    let lever = 0.5 * points[0].distance(points[1]) * points[1].distance(points[2]);
    control.offset =
        (control.offset + lever * (curvature(points, control.right) - wanted)).clamp(control.room[0], control.room[1]);
}
