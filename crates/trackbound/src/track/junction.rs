//! Where one track leads onto another.

use std::ops::Range;

use super::{Place, Side, SurfaceProjection, Track, TrackId, Zone};
use crate::Error;

/// A place where a rider may pass from one track to another: a split, a merge, or a join from end to end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Junction {
    /// The track that is left, and the distance along it in metres.
    pub from: (TrackId, f64),
    /// The track that is joined, and the distance along it in metres.
    pub to: (TrackId, f64),
}

impl Junction {
    /// A junction between two places that are side by side or the same.
    pub const fn new(from: (TrackId, f64), to: (TrackId, f64)) -> Self {
        Self { from, to }
    }
}

/// A stretch of one track, near a junction, that shares ground with another.
#[derive(Clone, Debug)]
pub(super) struct Overlap {
    pub range: Range<f64>,
    pub other: TrackId,
    /// The distance along the other track at the start of the range, in metres.
    pub other_start: f64,
    /// How much the distance along the other track grows for each metre along this one.
    pub other_rate: f64,
}

/// Two surfaces are one ground if they are within this height of each other, in metres.
pub(super) const SAME_GROUND: f64 = 1.0;
/// A barrier stands in the other road's way if its foot is this far inside that road's edges, in metres.
pub(super) const IN_THE_WAY: f64 = 0.05;
/// Overlaps are looked for at this spacing, in metres.
const SPACING: f64 = 0.5;
/// Overlaps are looked for no further than this from a junction, in metres.
const MAX_SEARCH: f64 = 2000.0;

/// Refuses a junction at which neither track's centre line is on the other.
pub(super) fn check(from_track: &Track, from: f64, to_track: &Track, to: f64) -> Result<(), Error> {
    let gap = |track: &Track, distance: f64, other: &Track, near: f64| {
        let point = track.frame(distance).position;
        let nearest = other.project_near(point, near);
        nearest.surface.position.distance(point).max(other.ahead(near, nearest.place.distance).abs())
    };
    match gap(from_track, from, to_track, to).min(gap(to_track, to, from_track, from)) {
        gap if gap <= SAME_GROUND => Ok(()),
        gap => Err(Error::invalid(format!("the tracks are {gap:.1} m apart here"))),
    }
}

/// How one slice across a track lies on another track.
struct Shared {
    /// The distance along the other track at the slice, in metres.
    near: f64,
    /// Whether each barrier stands on the other road.
    in_the_way: [bool; 2],
}

/// How the slice of `track` at `distance` lies on the `other` track around `near`, or `None` if they share no ground.
fn shared(track: &Track, distance: f64, other: &Track, near: f64) -> Option<Shared> {
    let section = track.outer_section(distance);
    let feet = [-section.left, section.right]
        .map(|offset| other.project_surface(track.base_surface(Place::new(distance, offset, 0.0)).position, near));
    let near = near + feet.iter().map(|foot| 0.5 * other.ahead(near, foot.place.distance)).sum::<f64>();
    let is_level = |foot: &SurfaceProjection| foot.overrun.abs() <= SPACING && foot.place.height.abs() < SAME_GROUND;
    // This gives how far a barrier's foot is inside the other road's edge on one side.
    let inside = |foot: &SurfaceProjection, side: Side| {
        other.outer_width(foot.place.distance, side).0 - side.sign() * foot.place.offset
    };
    let is_clear = |side: Side| feet.iter().all(|foot| inside(foot, side) <= 0.0);
    let is_in_the_way =
        |foot: SurfaceProjection| is_level(&foot) && Side::BOTH.iter().all(|&side| inside(&foot, side) > IN_THE_WAY);
    if !feet.iter().any(is_level) || Side::BOTH.into_iter().any(is_clear) {
        return None;
    }
    Some(Shared { near, in_the_way: feet.map(is_in_the_way) })
}

/// Walks both ways along `track` from a junction `at` a distance, until it has parted from the `other`, on which the
/// junction is at `near`. Returns where they overlap, and zones that take away the barriers that stand on the other
/// road.
pub(super) fn find_overlap(
    track: &Track,
    at: f64,
    other_id: TrackId,
    other: &Track,
    near: f64,
) -> (Overlap, Vec<Zone>) {
    let (first, last) =
        if track.is_closed() { (at - 0.5 * track.length(), at + 0.5 * track.length()) } else { (0.0, track.length()) };
    let walk = |step: f64| {
        let distances = (0..(MAX_SEARCH / SPACING) as u32).map(move |count| at + step * f64::from(count));
        distances.take_while(|distance| (first..=last).contains(distance)).scan(near, |near, distance| {
            let shared = shared(track, distance, other, *near)?;
            *near = shared.near;
            Some((distance, shared))
        })
    };
    let mut slices: Vec<(f64, Shared)> = walk(-SPACING).skip(1).collect();
    slices.reverse();
    slices.extend(walk(SPACING));

    let mut openings = Vec::new();
    for side in Side::BOTH {
        let is_blocked = |slice: &(f64, Shared)| slice.1.in_the_way[side as usize];
        for run in slices.chunk_by(|a, b| is_blocked(a) == is_blocked(b)).filter(|run| is_blocked(&run[0])) {
            let from = (run[0].0 - SPACING).max(first);
            let to = (run[run.len() - 1].0 + SPACING).min(last);
            openings.push(Zone::new(from, to).with_barrier(side, 0.0));
        }
    }
    let [behind, ahead] =
        [slices.first(), slices.last()].map(|slice| slice.map_or((at, near), |slice| (slice.0, slice.1.near)));
    let rate = if ahead.0 > behind.0 { (ahead.1 - behind.1) / (ahead.0 - behind.0) } else { 1.0 };
    (Overlap { range: behind.0..ahead.0, other: other_id, other_start: behind.1, other_rate: rate }, openings)
}
