//! One index over all of a network's rails: which ones a moving point passes, and where they turn corners or meet.

use glam::DVec3;

use super::{Track, TrackId};
use crate::math::{Aabb, Bvh};

/// A distance is on one side of a corner once it is this far from it, in metres.
pub(crate) const CORNER_EPSILON: f64 = 1e-9;
/// A rail's end meets another rail that is within this many metres.
const MEETING_DISTANCE: f64 = 0.1;
/// A rail's end meets no more than this many other rails.
const MAX_RAILS_MET: usize = 8;
/// A chord turns by at most this many radians, so that a straight path comes nearest to it only once.
const MAX_TURN: f64 = 0.1;
/// One segment is cut into at most this many chords.
const MAX_CHORDS: f64 = 16.0;
/// A sharper change of direction than this cosine is a corner.
const STRAIGHT_ON: f64 = 0.999_99;

/// A stretch of a rail that is nearly straight.
#[derive(Clone, Copy, Debug)]
struct Chord {
    track: TrackId,
    /// The distance along the rail at which the chord begins, in metres.
    from: f64,
    /// The distance along the rail at which the chord ends, in metres.
    to: f64,
    /// The positions of the chord's two ends.
    ends: [DVec3; 2],
    /// How far the rail may be from the line between the ends, plus the rail's own reach, in metres.
    slack: f64,
}

impl Chord {
    /// Cuts one segment of a rail into chords. `bend` is the segment's greatest curvature, in 1/m.
    fn all_of(id: TrackId, track: &Track, bend: f64, from: f64, to: f64) -> impl Iterator<Item = Self> {
        let count = (bend * (to - from) / MAX_TURN).ceil().clamp(1.0, MAX_CHORDS);
        let length = (to - from) / count;
        let slack = track.rail().map_or(0.0, |rail| rail.reach) + bend * length * length / 8.0;
        let end = move |index: u32| if f64::from(index) < count { from + length * f64::from(index) } else { to };
        (0..count as u32).map(move |index| {
            let from = end(index);
            let to = end(index + 1);
            Self { track: id, from, to, ends: [track.position(from), track.position(to)], slack }
        })
    }

    fn bounds(&self) -> Aabb {
        Aabb::EMPTY.with(self.ends[0]).with(self.ends[1]).padded(self.slack)
    }

    /// Whether `path` may pass within `reach` of the chord. The test needs no look at the track, and is worth making
    /// because the box of a slanting chord is mostly empty.
    fn may_be_near(&self, path: &Path, reach: f64) -> bool {
        let (_, gap) = Path::new(self.ends[0], self.ends[1] - self.ends[0]).nearest(path.from + 0.5 * path.travel);
        gap.length() <= self.slack + reach + 0.5 * path.travel.length() + CORNER_EPSILON
    }
}

/// A place on a rail where a rider may not simply go on: a corner, an end, or where it meets other rails.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    /// The distance along the rail, in metres.
    pub distance: f64,
    /// The other rails that meet here, each with the distance along it.
    pub others: Vec<(TrackId, f64)>,
}

/// Where a path comes nearest to a rail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pass {
    pub track: TrackId,
    pub distance: f64,
    /// The share of the path that comes before the nearest point, from 0 to 1.
    pub share: f64,
    /// The vector from the rail to the path, in metres.
    pub gap: DVec3,
}

/// A spatial index of a network's rails, with the stops along each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rails {
    tree: Bvh,
    chords: Vec<Chord>,
    /// Each track's stops, in order of distance.
    stops: Vec<Vec<Stop>>,
}

/// A point's straight move.
#[derive(Clone, Copy)]
struct Path {
    from: DVec3,
    travel: DVec3,
    /// One over the squared length of `travel`.
    inv_length_squared: f64,
}

impl Path {
    fn new(from: DVec3, travel: DVec3) -> Self {
        Self { from, travel, inv_length_squared: 1.0 / travel.length_squared().max(1e-30) }
    }

    /// The share of the path at which it is nearest to `point`, and the vector from `point` to there.
    fn nearest(&self, point: DVec3) -> (f64, DVec3) {
        let share = ((point - self.from).dot(self.travel) * self.inv_length_squared).clamp(0.0, 1.0);
        (share, self.from + self.travel * share - point)
    }

    /// Half the rate at which the squared gap grows along a rail. Where the two run side by side, a small bias makes
    /// the earliest place the nearest.
    fn gap_rate(&self, track: &Track, distance: f64) -> f64 {
        /// The size of the bias, in metres.
        const EARLIER: f64 = 1e-9;

        let (point, slope) = track.position_and_tangent(distance);
        let (share, gap) = self.nearest(point);
        let bias = if share > 0.0 { EARLIER * slope.dot(self.travel).signum() } else { 0.0 };
        bias - gap.dot(slope)
    }

    /// The distance on a chord at which the gap to the path is least, or `None` if the gap is smaller still on a
    /// neighbouring chord.
    fn closest(&self, track: &Track, chord: &Chord) -> Option<f64> {
        /// The search stops once its bracket is shorter than this, in metres.
        const TOLERANCE: f64 = 1e-7;
        /// The search gives up after this many rounds.
        const MAX_ROUNDS: u32 = 80;

        let ends = [chord.from + CORNER_EPSILON, chord.to - CORNER_EPSILON];
        let mut low = (ends[0], self.gap_rate(track, ends[0]));
        let mut high = (ends[1], self.gap_rate(track, ends[1]));
        if low.1 >= 0.0 {
            let is_first = chord.from == 0.0 && !track.is_closed();
            return (is_first || self.gap_rate(track, chord.from - CORNER_EPSILON) < 0.0).then_some(chord.from);
        } else if high.1 < 0.0 {
            return (chord.to == track.length() && !track.is_closed()).then_some(chord.to);
        }
        // The rate has corners and flats, so the secant takes turns with plain halving.
        for round in 0..MAX_ROUNDS {
            let share = if round % 2 == 0 { low.1 / (low.1 - high.1) } else { 0.5 };
            let at = low.0 + (high.0 - low.0) * share;
            let rate = self.gap_rate(track, at);
            if rate.abs() < 1e-12 || high.0 - low.0 < TOLERANCE {
                return Some(at);
            }
            *(if rate < 0.0 { &mut low } else { &mut high }) = (at, rate);
        }
        Some(low.0)
    }
}

impl Rails {
    pub fn new(tracks: &[Track]) -> Self {
        let mut rails = Self { stops: vec![Vec::new(); tracks.len()], ..Self::default() };
        let all = || tracks.iter().enumerate().filter_map(|(id, track)| track.rail().map(|_| (TrackId(id), track)));
        for (id, track) in all() {
            for (segment, from, to) in track.table.segments() {
                let bend = segment.centre.bend(0.0).length().max(segment.centre.bend(to - from).length());
                rails.chords.extend(Chord::all_of(id, track, bend, from, to));
                let [before, after] = [from - CORNER_EPSILON, from + CORNER_EPSILON]
                    .map(|at| track.position_and_tangent(at).1.normalize_or_zero());
                if before.dot(after) < STRAIGHT_ON {
                    rails.add_stop(id, from, None);
                }
            }
        }
        rails.tree = Bvh::new(rails.chords.iter().map(Chord::bounds));
        for (id, track) in all().filter(|(_, track)| !track.is_closed()) {
            for end in [0.0, track.length()] {
                rails.join(tracks, id, end);
            }
        }
        for stops in &mut rails.stops {
            stops.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            stops.dedup_by(|later, earlier| {
                let is_same = later.distance - earlier.distance < 1e3 * CORNER_EPSILON;
                if is_same {
                    earlier.others.extend(&later.others);
                }
                is_same
            });
        }
        rails
    }

    fn add_stop(&mut self, track: TrackId, distance: f64, other: Option<(TrackId, f64)>) {
        self.stops[track.0].push(Stop { distance, others: other.into_iter().collect() });
    }

    /// Joins the end of a rail, at the distance `end`, to the rails that it meets. An end that nearly meets another
    /// rail's end is joined to that end.
    fn join(&mut self, tracks: &[Track], id: TrackId, end: f64) {
        let point = tracks[id.0].position(end);
        let mut met = Vec::new();
        self.sweep(tracks, point, DVec3::ZERO, MEETING_DISTANCE, |pass| {
            let is_itself = pass.track == id && (pass.distance - end).abs() < 3.0 * MEETING_DISTANCE;
            if pass.gap.length() <= MEETING_DISTANCE && !is_itself {
                met.push((pass.track, pass.distance));
            }
            met.len() < MAX_RAILS_MET
        });
        self.add_stop(id, end, None);
        for (other_id, distance) in met {
            let other = &tracks[other_id.0];
            let is_at_end = |other_end: &f64| !other.is_closed() && (other_end - distance).abs() < MEETING_DISTANCE;
            let distance = [0.0, other.length()].into_iter().find(is_at_end).unwrap_or(distance);
            self.add_stop(id, end, Some((other_id, distance)));
            self.add_stop(other_id, distance, Some((id, end)));
        }
    }

    /// The stops along a track, in order of distance.
    pub fn stops(&self, track: TrackId) -> &[Stop] {
        self.stops.get(track.0).map_or(&[], Vec::as_slice)
    }

    /// Whether a rail may be within `reach` of `point`.
    pub fn is_near(&self, point: DVec3, reach: f64) -> bool {
        !self.tree.all(Aabb::EMPTY.with(point).padded(reach), |_| false)
    }

    /// Calls `found` where a move `from` a point comes nearest to each rail that may be within `reach`, or within the
    /// rail's own reach, until `found` returns false. A move that is still closing on a rail has a share of 1.
    #[inline]
    pub fn sweep(&self, tracks: &[Track], from: DVec3, travel: DVec3, reach: f64, mut found: impl FnMut(Pass) -> bool) {
        let path = Path::new(from, travel);
        self.tree.all(Aabb::EMPTY.with(from).with(from + travel).padded(reach), |index| {
            let chord = &self.chords[index];
            let track = &tracks[chord.track.0];
            if !chord.may_be_near(&path, reach) {
                return true;
            }
            let Some(distance) = path.closest(track, chord) else { return true };
            let (share, gap) = path.nearest(track.position(distance));
            found(Pass { track: chord.track, distance, share, gap })
        });
    }
}
