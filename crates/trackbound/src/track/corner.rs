//! Rounds the corners of a line, where a road's inner edge would fold and its outer edge tear.

use glam::DVec3;

use super::line::{Line, Piece};
use super::narrow::MOST_OF_RADIUS;
use super::warning::Warning;
use crate::Error;
use crate::curve::{Curve, Nurbs};

/// A step in direction is a corner from this angle on, in radians.
const LEAST_STEP: f64 = 1e-3;
/// A bend that is too tight for the road is a corner if its radius is under this share of a side's width, or if it
/// is so only for this share of that width, as beside a handle of no length. Otherwise the road is narrowed.
const SHARP: f64 = 1.0 / 3.0;
const BRIEF: f64 = 0.02;
/// A side counts as no wider than this, in metres, so that a crest in a wide field is no corner.
const WIDEST: f64 = 10.0;
/// A bend that turns further than this is meant to be that tight, in radians.
const MOST_TURN: f64 = 3.0;
/// Even the slightest corner is rounded from this share of the radius away, so that it is no jolt.
const LEAST_REACH: f64 = 0.1;
/// A corner takes in those near it that need this many times less room.
const DOMINATES: f64 = 4.0;
/// Sharp parts that are this close are one corner, in metres.
const TOUCHING: f64 = 1e-3;
/// A curve all but stops where its velocity is under this share of its span's chord, as at a handle of no length.
const STANDSTILL: f64 = 0.05;
/// Rounding to a radius that nobody chose may shorten a line by this share.
const MOST_LOSS: f64 = 0.015;
/// Such a radius is halved at most this many times.
const HALVINGS: usize = 16;

/// Which of the bends that are too tight for a track count as corners.
#[derive(Clone, Copy)]
pub(super) enum Bends<'a> {
    /// All do.
    Any,
    /// Only those do that touch a step in direction, or a standstill of this curve. The rest were drawn as they are.
    AtKinksOf(&'a dyn Curve),
}

#[derive(Clone, Copy)]
struct Corner {
    at: f64,
    /// How far each way the sharp part goes, and how far the rounding should.
    half: f64,
    reach: f64,
    /// Whether it is an end of an open line, curled up by a handle of no length. That is evened out with no warning.
    is_tip: bool,
}

/// The (distance, radius) of what replaced a corner.
type Arc = (f64, f64);

/// Where the distances of a line went when it was rounded, as (before, after) pairs that both rise.
pub(super) struct Moved(Vec<(f64, f64)>);

impl Moved {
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
    mut follow: impl FnMut(&Moved),
) -> Result<Vec<Warning>, Error> {
    let mut rounded: Vec<Arc> = Vec::new();
    // The second pass is for corners that a larger one took in and then had no room to reach.
    for is_first in [true, false] {
        let corners = if is_first { plan(line, radius, side, bends) } else { plan_leftovers(line, radius) };
        if corners.is_empty() {
            break;
        }
        let (new, moved, arcs) = rebuild(line, &corners)?;
        for arc in rounded.iter_mut() {
            arc.0 = moved.distance(arc.0);
        }
        rounded.extend(arcs);
        follow(&moved);
        *line = new;
    }
    Ok(rounded.into_iter().map(|(distance, radius)| Warning::Rounded { distance, radius }).collect())
}

/// The share of a default `radius` and `side`, up to 1, at which rounding leaves `line` nearly as long as it was drawn.
pub(super) fn gentle_share(line: &Line, radius: f64, side: f64, bends: Bends) -> Result<f64, Error> {
    let shortest = (1.0 - MOST_LOSS) * line.extent.length;
    let mut share = 1.0;
    for _ in 0..HALVINGS {
        let corners = plan(line, share * radius, share * side, bends);
        if corners.is_empty() || rebuild(line, &corners)?.0.extent.length >= shortest {
            break;
        }
        share *= 0.5;
    }
    Ok(share)
}

/// The corners of `line`, each with the room that it gets.
fn plan(line: &Line, radius: f64, side: f64, bends: Bends) -> Vec<Corner> {
    let mut corners = find(line, radius, side.min(WIDEST), bends);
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

fn find(line: &Line, radius: f64, side: f64, bends: Bends) -> Vec<Corner> {
    let is_step = |(before, after): &(&Piece, &Piece)| {
        before.forward(before.length).distance_squared(after.forward(0.0)) > LEAST_STEP * LEAST_STEP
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
    let is_tight = |piece: &Piece| tightness(piece) > MOST_OF_RADIUS;
    for run in line.pieces.chunk_by(|a, b| is_tight(a) == is_tight(b)).filter(|run| is_tight(&run[0])) {
        let from = run[0].start;
        let to = run[run.len() - 1].start + run[run.len() - 1].length;
        let turn: f64 = run.iter().map(|piece| angle(piece.forward(0.0), piece.forward(piece.length))).sum();
        let is_sharp = to - from < BRIEF * side || run.iter().any(|piece| tightness(piece) * SHARP > 1.0);
        if is_sharp && turn < MOST_TURN && may_round(from, to) {
            sharp.push((from, to));
        }
    }
    sharp.sort_by(|a, b| a.0.total_cmp(&b.0));
    sharp.dedup_by(|later, earlier| {
        let touches = later.0 - earlier.1 < TOUCHING;
        earlier.1 = if touches { earlier.1.max(later.1) } else { earlier.1 };
        touches
    });
    if let (true, &[first, .., last]) = (line.extent.closed, sharp.as_slice())
        && first.0 + line.extent.length - last.1 < TOUCHING
    {
        sharp[0].0 = last.0 - line.extent.length;
        sharp.pop();
    }
    let corner = |(from, to): (f64, f64)| {
        let turn = angle(line.leaving(from, false).1, line.leaving(to, true).1);
        let half = 0.5 * (to - from);
        let length = line.extent.length;
        let reach = (radius * libm::tan(0.5 * turn).max(LEAST_REACH)).max(3.0 * half);
        let tip =
            [0.0, length].into_iter().find(|end| !line.extent.closed && (from + half - end).abs() < half + TOUCHING);
        tip.map_or(Corner { at: from + half, half, reach, is_tip: false }, |at| Corner {
            at,
            half,
            reach: reach + half,
            is_tip: true,
        })
    };
    sharp.into_iter().map(corner).collect()
}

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
        let wish = corner.reach;
        let room = |next: Option<&Corner>, lapped: &Corner, lap: f64, end: f64| match next {
            Some(next) => (next.at - corner.at).abs() * wish / (wish + next.reach),
            None if line.extent.closed => (lapped.at + lap - corner.at).abs() * wish / (wish + lapped.reach),
            None if corner.at == end => f64::INFINITY,
            None => (end - corner.at).abs(),
        };
        let behind = room(index.checked_sub(1).map(|i| &wanted[i]), &wanted[wanted.len() - 1], -length, 0.0);
        let ahead = room(wanted.get(index + 1), &wanted[0], length, length);
        corner.reach = wish.min(behind).min(ahead).min(0.25 * length).max(corner.half.min(behind).min(ahead));
    }
}

/// The rounded line, and its new arcs.
fn rebuild(line: &Line, corners: &[Corner]) -> Result<(Line, Moved, Vec<Arc>), Error> {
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
        let mut ends = [line.leaving(from, false), line.leaving(to, true)];
        if corner.is_tip {
            // One arc arrives as it left, mirrored in its chord.
            let tip = usize::from(corner.at > 0.0);
            let chord = ends[1].0 - ends[0].0;
            ends[tip].1 = 2.0 * ends[1 - tip].1.project_onto(chord) - ends[1 - tip].1;
        }
        let Some((arc, radius)) = biarc(ends[0], ends[1]) else { continue };
        let middle = 0.5 * (from + to);
        if corner.is_tip || corner.at > start {
            new.copy(line, done, from);
            moved.push((from, new.extent.length));
            new.add_span(&arc, 0)?;
            moved.push((middle, new.extent.length));
        }
        if corner.is_tip || corner.at < end {
            arcs.extend((!corner.is_tip).then_some((new.extent.length, radius)));
            new.add_span(&arc, arc.spans() - 1)?;
            moved.push((to, new.extent.length));
        }
        done = to;
    }
    if done < end {
        new.copy(line, done, end);
        moved.push((end, new.extent.length));
    }
    Ok((new, Moved(moved), arcs))
}

/// Two arcs from one (position, direction) to another, and the lesser radius. Between two straights they are one.
fn biarc((from, out): (DVec3, DVec3), (to, into): (DVec3, DVec3)) -> Option<(Nurbs, f64)> {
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
