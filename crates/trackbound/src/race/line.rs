//! The racing line: the way across a road that makes its bends gentlest.
//!
//! Each point is moved across the road until the line's curvature there is the mean of its neighbours'. That is done for
//! points far apart, and then for those between them. Only the curvature within the surface counts, since only that takes
//! grip: so the line uses a bank, and takes no notice of a hill.

use glam::DVec3;

use crate::track::{Place, Side, Track};

/// The widest spacing is this many of the finest, and each is gone over this many times.
const COARSEST: usize = 32;
const SWEEPS: usize = 48;
/// The line keeps to its lane within this many points of a gap, an open end or a pipe.
const CALM: usize = 12;
/// On a twisted road it keeps so near the middle that the surface leans by no more than this many radians.
const MOST_LEAN: f64 = 0.04;

struct Rung {
    middle: DVec3,
    right: DVec3,
    /// The offsets that it may have.
    room: [f64; 2],
    offset: f64,
}

impl Rung {
    fn point(&self) -> DVec3 {
        self.middle + self.right * self.offset
    }
}

/// The line's offsets at `count` even steps, from end to end. It keeps a `margin` from the edges, and uses a `share` of
/// the room that is left on either side of the `lane`.
pub(super) fn racing_line(
    track: &Track,
    count: usize,
    lane: impl Fn(f64) -> f64,
    (margin, share): (f64, f64),
) -> Vec<f64> {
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
    let rung = |index: usize| {
        let distance = step * index as f64;
        let near = index.saturating_sub(CALM)..=count.min(index + CALM);
        let frame = track.frame(distance);
        let offset = lane(distance);
        let flat = if awkward[near].contains(&true) { 0.0 } else { MOST_LEAN / track.twist(distance).abs() };
        let room = Side::BOTH.map(|side| {
            let edge = [-step, 0.0, step]
                .map(|on| track.edge(track.wrap(distance + on), side).0)
                .into_iter()
                .fold(f64::MAX, f64::min);
            offset + side.sign() * (share * (edge - margin - side.sign() * offset)).clamp(0.0, flat)
        });
        Rung { middle: frame.position, right: frame.right, room, offset }
    };
    let mut rungs: Vec<Rung> = (0..count + usize::from(!closed)).map(rung).collect();
    for stride in std::iter::successors(Some(COARSEST), |stride| Some(stride / 2)).take_while(|&stride| stride > 0) {
        relax(&mut rungs, stride, closed);
    }
    rungs.iter().cycle().take(count + 1).map(|rung| rung.offset).collect()
}

/// The curvature of a line through three points, towards `right`.
fn turn([before, here, after]: [DVec3; 3], right: DVec3) -> f64 {
    let into = here - before;
    let out = after - here;
    let lengths = [into.length(), out.length()].map(|length| length.max(1e-9));
    2.0 * (out / lengths[1] - into / lengths[0]).dot(right) / (lengths[0] + lengths[1])
}

fn relax(rungs: &mut [Rung], stride: usize, closed: bool) {
    let count = rungs.len();
    let mut chosen: Vec<usize> = (0..count - stride.min(count) / 2).step_by(stride).collect();
    chosen.extend((!closed && chosen.last() != Some(&(count - 1))).then_some(count - 1));
    if chosen.len() < 8 {
        return;
    }
    let nth = |index: usize, on: isize| match index as isize + on {
        at if closed => chosen[at.rem_euclid(chosen.len() as isize) as usize],
        at => chosen[at.clamp(0, chosen.len() as isize - 1) as usize],
    };
    let turn_at = |rungs: &[Rung], index: usize, on: isize| {
        let [before, here, after] = [-1, 0, 1].map(|next| nth(index, on + next));
        if before == here || here == after {
            0.0
        } else {
            turn([before, here, after].map(|at| rungs[at].point()), rungs[here].right)
        }
    };
    for index in (0..SWEEPS).flat_map(|_| 0..chosen.len()) {
        let wanted = 0.5 * (turn_at(rungs, index, -1) + turn_at(rungs, index, 1));
        bend_to(rungs, [-1, 0, 1].map(|on| nth(index, on)), wanted);
    }
    // Those in between take the curvature that is in between.
    for index in 0..chosen.len() - usize::from(!closed) {
        let [from, to] = [0, 1].map(|on| nth(index, on));
        let turns = [0, 1].map(|on| turn_at(rungs, index, on));
        let gap = (to + count - from) % count;
        for on in 1..gap {
            bend_to(rungs, [from, from + on, to], turns[0] + (turns[1] - turns[0]) * on as f64 / gap as f64);
        }
    }
}

/// Moves the middle one of three rungs' points, within its room, to give them a curvature.
fn bend_to(rungs: &mut [Rung], three: [usize; 3], wanted: f64) {
    let points = three.map(|index| rungs[index].point());
    let rung = &mut rungs[three[1]];
    let lever = 0.5 * points[0].distance(points[1]) * points[1].distance(points[2]);
    rung.offset = (rung.offset + lever * (turn(points, rung.right) - wanted)).clamp(rung.room[0], rung.room[1]);
}
