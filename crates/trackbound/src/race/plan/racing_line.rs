//! The racing line: the way across a road that makes its bends gentlest.
//!
//! Each point is moved across the road until the line's curvature there is the mean of its neighbours'. That is done
//! for points far apart, and then for those between them. Only the curvature within the surface counts, since only that
//! takes grip: so the line uses a bank, and takes no notice of a hill.

use glam::DVec3;

use super::corridor::{Corridor, station_index, tapered, within};
use crate::track::{Place, Track};

/// The widest spacing of the points is this many times the finest.
const COARSEST: usize = 32;
/// The points of each spacing are gone over this many times.
const SWEEPS: usize = 48;
/// The line keeps to the centre line within this many points of a gap, an open end or a pipe.
const CENTRED_POINTS: isize = 12;
/// On a twisted road the line keeps so near the centre line that the surface leans by no more than this many radians.
const MOST_LEAN: f64 = 0.04;
/// The cautious line is this share of the way from the racing line to the centre line.
const CAUTION: f64 = 0.6;
/// A hazard, a pad or a pin has a say in the line from this many points away.
const NOTICE: f64 = 40.0;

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

/// The racing line's offset at each station of a `corridor`.
pub(super) fn racing_line(track: &Track, corridor: &Corridor) -> Vec<f64> {
    let count = corridor.room.len() - 1;
    let step = track.length() / count as f64;
    let closed = track.is_closed();
    let is_gap = |index: usize| {
        let [left, right] = corridor.way[index];
        track.conditions(Place::new(step * index as f64, 0.5 * (left + right), 0.0)).gap
    };
    let gaps: Vec<bool> = (0..=count).map(is_gap).collect();
    let is_odd =
        |index: usize| track.section(step * index as f64).curl != 0.0 || (!closed && index.is_multiple_of(count));
    let odd: Vec<bool> = (0..=count).map(is_odd).collect();
    let openness = openness(track, corridor);
    let control = |index: usize| {
        let distance = step * index as f64;
        let is_near = |flags: &[bool]| {
            let near =
                (-CENTRED_POINTS..=CENTRED_POINTS).filter_map(|on| station_index(index as isize + on, count, closed));
            near.into_iter().any(|near| flags[near])
        };
        let reach = if is_near(&odd) { 0.0 } else { MOST_LEAN / track.twist(distance).abs() };
        // Getting round a hazard counts for more than keeping to the middle, but a jump must be straight.
        let free = corridor.room[index];
        let [left, right] = within([-reach, reach], free);
        let eased = [free[0] + (left - free[0]) * openness[index], free[1] + (right - free[1]) * openness[index]];
        let room = within(if is_near(&gaps) { [0.0; 2] } else { eased }, corridor.way[index]);
        let frame = track.frame(distance);
        ControlPoint { middle: frame.position, right: frame.right, room, offset: within([0.0; 2], room)[0] }
    };
    let mut controls: Vec<ControlPoint> = (0..count + usize::from(!closed)).map(control).collect();
    let rooms: Vec<[f64; 2]> = controls.iter().map(|control| control.room).collect();
    for stride in std::iter::successors(Some(COARSEST), |stride| Some(stride / 2)).take_while(|&stride| stride > 0) {
        for index in (0..controls.len()).step_by(stride) {
            controls[index].room = shared_room(&rooms, index, stride / 2, closed);
        }
        relax(&mut controls, stride, closed);
    }
    controls.iter().cycle().take(count + 1).map(|control| control.offset).collect()
}

/// The offsets of a line that keeps nearer to the centre line than the `racing` one, where nothing is in the way.
pub(super) fn cautious_line(track: &Track, corridor: &Corridor, racing: &[f64]) -> Vec<f64> {
    let towards_middle = |((offset, openness), way): ((&f64, f64), &[f64; 2])| {
        offset + (within([0.0; 2], *way)[0] - offset) * CAUTION * openness
    };
    racing.iter().zip(openness(track, corridor)).zip(&corridor.room).map(towards_middle).collect()
}

/// For each station, a share that is 0 where the corridor's way is narrowed, and rises smoothly to 1 far from there.
fn openness(track: &Track, corridor: &Corridor) -> Vec<f64> {
    /// Smoothing lifts a trough by less than this, so each is dug that much deeper.
    const DEPTH: f64 = 0.15;

    let marks = corridor.way.iter().zip(&corridor.room).map(|(way, room)| if way == room { 1.0 } else { -DEPTH });
    let ramps = tapered(marks.collect(), NOTICE.recip(), track.is_closed());
    ramps.into_iter().map(|ramp| ramp.clamp(0.0, 1.0)).map(|ramp| ramp * ramp * (3.0 - 2.0 * ramp)).collect()
}

/// The room that the point at an `index` has in common with those within a `reach` of it. A point that stands for its
/// neighbours must keep to that, or the line would have to swerve between it and the next.
fn shared_room(rooms: &[[f64; 2]], index: usize, reach: usize, closed: bool) -> [f64; 2] {
    let last = rooms.len() - usize::from(!closed);
    let outwards = (1..=reach as isize).flat_map(|on| [-on, on]);
    outwards
        .filter_map(|on| station_index(index as isize + on, last, closed))
        .fold(rooms[index], |room, near| within(rooms[near], room))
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
