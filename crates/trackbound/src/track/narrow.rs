//! Pulls in the edge of a road that is wider than its bend, where the surface would fold over itself.

use std::f64::consts::TAU;

use super::channel::Channel;
use super::section::{Profile, Section, Side};
use super::table::Table;
use super::warning::Warning;
use crate::curve::SAME_POINT;

/// The inside edge may reach this share of the way to the centre of the bend.
pub(crate) const MAX_RADIUS_SHARE: f64 = 0.9;
/// The metres of width regained per metre of track, so that a barrier has no step to catch a car.
pub(super) const TAPER: f64 = 0.25;
/// The limit on the width is tried at least this often, in metres.
pub(super) const STEP: f64 = 1.0;
/// The limit is stricter by this share of the radius, so that it also holds between the places where it is tried.
pub(super) const MARGIN: f64 = 0.002;

/// Narrows both sides where they need it, and says where that was.
pub(super) fn narrow(table: &Table, profile: &mut Profile) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for side in Side::BOTH {
        let width = &profile.sides[side as usize];
        // Most tracks need nothing, and that can be seen with no list.
        let mut fits = true;
        for_each_limit(table, profile, side, |distance, limit| fits &= width.value(distance) <= limit);
        if fits {
            continue;
        }
        let mut limits: Vec<(f64, f64)> = Vec::new();
        for_each_limit(table, profile, side, |distance, limit| match limits.last_mut() {
            Some(last) if distance - last.0 < SAME_POINT => last.1 = last.1.min(limit),
            _ => limits.push((distance, limit)),
        });
        taper(&mut limits, table.extent.closed);
        let is_cut = |&(distance, limit): &(f64, f64)| limit < width.value(distance);
        for run in limits.chunk_by(|a, b| is_cut(a) == is_cut(b)).filter(|run| is_cut(&run[0])) {
            let (distance, to) = run.iter().fold(run[0], |least, &next| if next.1 < least.1 { next } else { least });
            warnings.push(Warning::Narrowed { distance, side, from: width.value(distance), to });
        }
        let capped = Channel::new(
            limits.iter().map(|&(at, limit)| (at, limit.min(width.value(at)))).collect(),
            0.0,
            table.extent,
        );
        let node = |limit: &(f64, f64)| (limit.0, if is_cut(limit) { capped.at(limit.0) } else { width.at(limit.0) });
        profile.sides[side as usize] = Channel::through(&limits.iter().map(node).collect::<Vec<_>>());
    }
    profile.narrowest = profile.sides.each_ref().map(Channel::least);
    warnings
}

/// Calls `take` with each of many distances from end to end, and the greatest width that a side may have there. The
/// distances include the width's own keys, so that it can be rebuilt exactly where it is not cut.
fn for_each_limit(table: &Table, profile: &Profile, side: Side, mut take: impl FnMut(f64, f64)) {
    let width = &profile.sides[side as usize];
    let mut distances = Vec::new();
    for (segment, start, end) in table.segments() {
        let steps = ((end - start) / STEP).ceil();
        distances.clear();
        distances.extend((0..=steps as usize).map(|step| start + (end - start) * step as f64 / steps));
        distances.extend(width.keys_between(start, end));
        distances.sort_unstable_by(f64::total_cmp);
        for &distance in &distances {
            let x = distance - start;
            let bend = segment.centre.bend(x);
            let right = segment.right.value(x);
            // This is the share of the way to the centre of the bend that each metre of this side's width takes.
            let inwards = match profile.curvature(distance) {
                None => side.sign() * bend.dot(right),
                Some((curl, _)) => {
                    let [across, up] = [right, right.cross(segment.centre.slope(x))].map(|axis| bend.dot(axis));
                    curled_reach(&profile.at(distance), curl, across, up) / width.value(distance).max(SAME_POINT)
                }
            };
            let limit = if inwards > 0.0 { (MAX_RADIUS_SHARE - MARGIN) / inwards } else { f64::INFINITY };
            take(distance, limit);
        }
    }
}

/// The share of the way to the centre of a bend that a curled section reaches. `across` and `up` are the bend's
/// curvature to the right and upwards. Narrowing such a section shrinks it whole, so both sides answer for either.
fn curled_reach(section: &Section, curl: f64, across: f64, up: f64) -> f64 {
    let reach = |angle: f64| (across * libm::sin(angle) + up * (1.0 - libm::cos(angle))) / curl;
    let left = -section.left * curl;
    let right = section.right * curl;
    let towards = libm::atan2(across * curl.signum(), -up * curl.signum());
    let inside = [-TAU, 0.0, TAU]
        .map(|turns| towards + turns)
        .into_iter()
        .filter(|angle| (angle - left) * (angle - right) < 0.0);
    inside.chain([left, right]).map(reach).fold(0.0, f64::max)
}

/// Lowers each limit to what its neighbours allow. A circuit goes round twice, to carry that across the seam.
pub(super) fn taper(limits: &mut [(f64, f64)], closed: bool) {
    let last = limits.len() - 1;
    for _ in 0..=usize::from(closed) {
        for (to, from) in (1..=last).map(|i| (i, i - 1)).chain((0..last).rev().map(|i| (i, i + 1))) {
            limits[to].1 = limits[to].1.min(limits[from].1 + TAPER * (limits[to].0 - limits[from].0).abs());
        }
        if closed {
            let seam = limits[0].1.min(limits[last].1);
            limits[0].1 = seam;
            limits[last].1 = seam;
        }
    }
}
