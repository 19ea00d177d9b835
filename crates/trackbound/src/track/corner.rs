//! Rounds the corners of a line, where a road's inner edge would fold and its outer edge tear.

use glam::DVec3;

use super::line::{Line, Piece};
use super::narrow::MAX_RADIUS_SHARE;
use super::warning::Warning;
use crate::Error;
use crate::curve::{Curve, Nurbs};

/// A step in direction is a corner from this angle on, in radians.
const MIN_CORNER_ANGLE: f64 = 1e-3;
/// A bend that is too tight for the road is a corner if its radius is under this share of a side's width.
const SHARP: f64 = 1.0 / 3.0;
/// A bend is also a corner if it is too tight only for this share of a side's width, as beside a handle of no length.
/// At any other bend that is too tight, the road is narrowed.
const BRIEF: f64 = 0.02;
/// A side counts as no wider than this, in metres, so that a crest in a wide field is no corner.
const MAX_SIDE: f64 = 10.0;
/// A bend that turns further than this is meant to be that tight, in radians.
const MAX_TURN: f64 = 3.0;
/// Even the slightest corner is rounded from this share of the radius away, so that it is no jolt.
const MIN_REACH: f64 = 0.1;
/// A corner takes in those near it that need this many times less room.
const DOMINATES: f64 = 4.0;
/// Sharp parts that are this close are one corner, in metres.
const TOUCHING: f64 = 1e-3;
/// A curve all but stops where its velocity is under this share of its span's chord, as at a handle of no length.
const STANDSTILL: f64 = 0.05;
/// Rounding to a radius that nobody chose may shorten a line by this share.
const MAX_LENGTH_LOSS: f64 = 0.015;
/// A radius that nobody chose is halved at most this many times.
const HALVINGS: usize = 16;

/// Which of the bends that are too tight for a track count as corners.
#[derive(Clone, Copy)]
pub(super) enum Bends<'a> {
    /// Every such bend is a corner.
    Any,
    /// A bend is a corner only if it touches a step in direction, or a standstill of this curve. The rest were drawn as
    /// they are.
    AtKinksOf(&'a dyn Curve),
}

/// A sharp part of a line, to be replaced by an arc.
#[derive(Clone, Copy)]
struct Corner {
    /// The distance of the corner's middle, in metres.
    at: f64,
    /// Half the length of the sharp part, in metres.
    half: f64,
    /// How far the rounding goes each way from the middle, in metres.
    reach: f64,
    /// Whether the corner is an end of an open line, curled up by a handle of no length. That is evened out with no
    /// warning.
    is_tip: bool,
}

/// The arc that replaced a corner.
struct Arc {
    /// The distance of the arc's middle along the rounded line, in metres.
    distance: f64,
    radius: f64,
}

/// A line whose corners have been replaced.
struct Rebuilt {
    line: Line,
    moved: DistanceMap,
    arcs: Vec<Arc>,
}

/// Where the distances of a line went when it was rounded, as (before, after) pairs that both rise.
pub(super) struct DistanceMap(Vec<(f64, f64)>);

impl DistanceMap {
    /// The distance on the rounded line of what was at the distance `before`.
    pub fn distance(&self, before: f64) -> f64 {
        let first = self.0[0].0;
        let last = self.0[self.0.len() - 1].0;
        // A circuit whose seam was in a corner now starts in the middle of its arc.
        let before =
            if (first..=last).contains(&before) { before } else { first + (before - first).rem_euclid(last - first) };
        let next = self.0.partition_point(|pair| pair.0 < before).clamp(1, self.0.len() - 1);
        let from = self.0[next - 1];
        let to = self.0[next];
        from.1 + (to.1 - from.1) * ((before - from.0) / (to.0 - from.0).max(1e-12)).min(1.0)
    }
}

/// Replaces each corner of `line` with an arc of `radius`, or the widest that fits. `side` is the widest side.
///
/// `follow` is told how distances have moved.
pub(super) fn round(
    line: &mut Line,
    radius: f64,
    side: f64,
    bends: Bends,
    mut follow: impl FnMut(&DistanceMap),
) -> Result<Vec<Warning>, Error> {
    let mut rounded: Vec<Arc> = Vec::new();
    // The second pass is for corners that a larger one took in and then had no room to reach.
    for is_first in [true, false] {
        let corners = if is_first { plan(line, radius, side, bends) } else { plan_leftovers(line, radius) };
        if corners.is_empty() {
            break;
        }
        let Rebuilt { line: new, moved, arcs } = rebuild(line, &corners)?;
        for arc in &mut rounded {
            arc.distance = moved.distance(arc.distance);
        }
        rounded.extend(arcs);
        follow(&moved);
        *line = new;
    }
    Ok(rounded.into_iter().map(|Arc { distance, radius }| Warning::Rounded { distance, radius }).collect())
}

/// The share of a default `radius` and `side`, up to 1, at which rounding leaves `line` nearly as long as it was drawn.
pub(super) fn largest_safe_share(line: &Line, radius: f64, side: f64, bends: Bends) -> Result<f64, Error> {
    let shortest = (1.0 - MAX_LENGTH_LOSS) * line.extent.length;
    let mut share = 1.0;
    for _ in 0..HALVINGS {
        let corners = plan(line, share * radius, share * side, bends);
        if corners.is_empty() || rebuild(line, &corners)?.line.extent.length >= shortest {
            break;
        }
        share *= 0.5;
    }
    Ok(share)
}

/// The corners of `line`, each with the room that it gets.
fn plan(line: &Line, radius: f64, side: f64, bends: Bends) -> Vec<Corner> {
    let mut corners = find(line, radius, side.min(MAX_SIDE), bends);
    drop_dominated(&mut corners);
    share_room(&mut corners, line);
    corners
}

/// The steps in direction that are left in a `line` that has been rounded once, each with the room that it gets.
fn plan_leftovers(line: &Line, radius: f64) -> Vec<Corner> {
    let mut corners = find(line, radius, 0.0, Bends::Any);
    share_room(&mut corners, line);
    corners
}

/// The angle between two vectors, in radians.
fn angle(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}

/// The distances along `line` at which a span of its `curve` sets off from rest, or comes to rest.
fn standstills(line: &Line, curve: &dyn Curve) -> Vec<f64> {
    let mut distances = Vec::new();
    for pieces in line.pieces.chunk_by(|a, b| a.span == b.span) {
        let first = pieces[0];
        let last = pieces[pieces.len() - 1];
        let [start, end] = [0.0, 1.0].map(|t| curve.sample(first.span, t));
        let slowest = STANDSTILL * start.position.distance(end.position);
        if start.velocity.length() < slowest {
            distances.push(first.start);
        }
        if end.velocity.length() < slowest {
            distances.push(last.start + last.length);
        }
    }
    distances
}

/// The corners of `line`, each with the reach that an arc of `radius` would need.
fn find(line: &Line, radius: f64, side: f64, bends: Bends) -> Vec<Corner> {
    let is_step = |(before, after): &(&Piece, &Piece)| {
        before.forward(before.length).distance_squared(after.forward(0.0)) > MIN_CORNER_ANGLE * MIN_CORNER_ANGLE
    };
    let mut sharp: Vec<(f64, f64)> =
        line.joins().filter(is_step).map(|(_, after)| (after.start, after.start)).collect();
    let mut kinks: Vec<f64> = sharp.iter().map(|step| step.0).collect();
    if let Bends::AtKinksOf(curve) = bends {
        kinks.extend(standstills(line, curve));
        // A circuit's seam is at both of its ends.
        if line.extent.closed && kinks.contains(&0.0) {
            kinks.push(line.extent.length);
        }
        kinks.sort_by(f64::total_cmp);
    }
    let may_round = |from: f64, to: f64| {
        let next_kink = kinks.get(kinks.partition_point(|&kink| kink < from - TOUCHING));
        matches!(bends, Bends::Any) || next_kink.is_some_and(|&kink| kink < to + TOUCHING)
    };
    let tightness =
        |piece: &Piece| side * piece.centre.bend(0.0).length().max(piece.centre.bend(piece.length).length());
    let is_tight = |piece: &Piece| tightness(piece) > MAX_RADIUS_SHARE;
    for run in line.pieces.chunk_by(|a, b| is_tight(a) == is_tight(b)).filter(|run| is_tight(&run[0])) {
        let from = run[0].start;
        let to = run[run.len() - 1].start + run[run.len() - 1].length;
        let turn: f64 = run.iter().map(|piece| angle(piece.forward(0.0), piece.forward(piece.length))).sum();
        let is_sharp = to - from < BRIEF * side || run.iter().any(|piece| tightness(piece) * SHARP > 1.0);
        if is_sharp && turn < MAX_TURN && may_round(from, to) {
            sharp.push((from, to));
        }
    }
    sharp.sort_by(|a, b| a.0.total_cmp(&b.0));
    sharp.dedup_by(|later, earlier| {
        let touches = later.0 - earlier.1 < TOUCHING;
        if touches {
            earlier.1 = earlier.1.max(later.1);
        }
        touches
    });
    if let (true, &[first, .., last]) = (line.extent.closed, sharp.as_slice())
        && first.0 + line.extent.length - last.1 < TOUCHING
    {
        sharp[0].0 = last.0 - line.extent.length;
        sharp.pop();
    }
    let corner = |(from, to): (f64, f64)| {
        let turn = angle(line.position_and_direction(from, false).1, line.position_and_direction(to, true).1);
        let half = 0.5 * (to - from);
        let length = line.extent.length;
        let reach = (radius * libm::tan(0.5 * turn).max(MIN_REACH)).max(3.0 * half);
        let tip =
            [0.0, length].into_iter().find(|end| !line.extent.closed && (from + half - end).abs() < half + TOUCHING);
        match tip {
            Some(at) => Corner { at, half, reach: reach + half, is_tip: true },
            None => Corner { at: from + half, half, reach, is_tip: false },
        }
    };
    sharp.into_iter().map(corner).collect()
}

/// Drops each corner that is within the reach of a much larger one, on either side of it.
fn drop_dominated(corners: &mut Vec<Corner>) {
    for _ in 0..2 {
        let mut leader: Option<Corner> = None;
        corners.retain(|corner| {
            let near = leader.filter(|leader| (corner.at - leader.at).abs() < leader.reach);
            leader = near.filter(|leader| leader.reach > corner.reach).or(Some(*corner));
            near.is_none_or(|leader| leader.reach < DOMINATES * corner.reach)
        });
        corners.reverse();
    }
}

/// Two corners that are too close share the line between them, in proportion to what they want.
fn share_room(corners: &mut [Corner], line: &Line) {
    let wanted = corners.to_vec();
    let length = line.extent.length;
    for (index, corner) in corners.iter_mut().enumerate() {
        let wanted_reach = corner.reach;
        let room = |next: Option<&Corner>, lapped: &Corner, lap: f64, end: f64| match next {
            Some(next) => (next.at - corner.at).abs() * wanted_reach / (wanted_reach + next.reach),
            None if line.extent.closed => {
                (lapped.at + lap - corner.at).abs() * wanted_reach / (wanted_reach + lapped.reach)
            }
            None if corner.at == end => f64::INFINITY,
            None => (end - corner.at).abs(),
        };
        let behind = room(index.checked_sub(1).map(|i| &wanted[i]), &wanted[wanted.len() - 1], -length, 0.0);
        let ahead = room(wanted.get(index + 1), &wanted[0], length, length);
        corner.reach = wanted_reach.min(behind).min(ahead).min(0.25 * length).max(corner.half.min(behind).min(ahead));
    }
}

/// The line with each of the `corners` replaced by arcs.
fn rebuild(line: &Line, corners: &[Corner]) -> Result<Rebuilt, Error> {
    let length = line.extent.length;
    let mut corners = corners.to_vec();
    if let Some(last) = corners.pop_if(|last| line.extent.closed && last.at + last.reach > length) {
        corners.insert(0, Corner { at: last.at - length, ..last });
    }
    let on_seam = corners.first().copied().filter(|first| line.extent.closed && first.at < first.reach);
    corners.extend(on_seam.map(|first| Corner { at: first.at + length, ..first }));
    let (start, end) = on_seam.map_or((0.0, length), |first| (first.at, first.at + length));

    let mut new = Line::empty(line.extent.closed);
    let mut moved = vec![(start, 0.0)];
    let mut arcs = Vec::new();
    let mut done = start;
    for corner in corners {
        let from = corner.at - corner.reach;
        let to = corner.at + corner.reach;
        let (from, to) = if corner.is_tip { (from.max(0.0), to.min(length)) } else { (from, to) };
        let mut ends = [line.position_and_direction(from, false), line.position_and_direction(to, true)];
        if corner.is_tip {
            // One arc arrives as it left, mirrored in its chord.
            let tip = usize::from(corner.at > 0.0);
            let chord = ends[1].0 - ends[0].0;
            ends[tip].1 = 2.0 * ends[1 - tip].1.project_onto(chord) - ends[1 - tip].1;
        }
        let [(start_position, start_direction), (end_position, end_direction)] = ends;
        let Some((arc, radius)) = biarc(start_position, start_direction, end_position, end_direction) else { continue };
        let middle = 0.5 * (from + to);
        if corner.is_tip || corner.at > start {
            new.copy(line, done, from);
            moved.push((from, new.extent.length));
            new.add_span(&arc, 0)?;
            moved.push((middle, new.extent.length));
        }
        if corner.is_tip || corner.at < end {
            if !corner.is_tip {
                arcs.push(Arc { distance: new.extent.length, radius });
            }
            new.add_span(&arc, arc.spans() - 1)?;
            moved.push((to, new.extent.length));
        }
        done = to;
    }
    if done < end {
        new.copy(line, done, end);
        moved.push((end, new.extent.length));
    }
    Ok(Rebuilt { line: new, moved: DistanceMap(moved), arcs })
}

/// Two arcs that leave `from` along `out` and arrive at `to` along `into`, and the lesser radius. Between two straights
/// they are one arc.
fn biarc(from: DVec3, out: DVec3, to: DVec3, into: DVec3) -> Option<(Nurbs, f64)> {
    let chord = to - from;
    let square = from.distance_squared(to);
    let along = chord.dot(out + into);
    let handle = square / (along + (along * along + 2.0 * (1.0 - out.dot(into)) * square).sqrt());
    let first = from + out * handle;
    let second = to - into * handle;
    let middle = first.midpoint(second);
    let [early, late] = [from, to].map(|end| (0.5 * end.distance(middle) / handle).min(1.0));
    let knots = [0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 2.0];
    let arcs = Nurbs::new(&[from, first, middle, second, to], &[1.0, early, 1.0, late, 1.0], 2, Some(&knots), false);
    // A weight is the cosine of half of its arc's turn.
    let cosine = early.min(late);
    Some((arcs.ok()?, handle * cosine / (1.0 - cosine * cosine).sqrt().max(1e-9)))
}
