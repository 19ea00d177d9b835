//! One index over all of a network's rails: which ones a moving point passes, and where they turn corners or meet.

use glam::DVec3;

use super::{Track, TrackId};
use crate::math::{Aabb, Bvh};

/// A distance is on one side of a corner once it is this far from it, in metres.
pub(crate) const BESIDE: f64 = 1e-9;
/// A rail's end meets another rail that is within this many metres.
const MEETING_DISTANCE: f64 = 0.1;
/// A rail's end meets no more than this many other rails.
const MOST_MET: usize = 8;
/// A chord turns by at most this many radians, so that a straight path comes nearest to it only once.
const MOST_TURN: f64 = 0.1;
/// A sharper change of direction than this cosine is a corner.
const STRAIGHT_ON: f64 = 0.999_99;

/// A stretch of a rail that is nearly straight.
#[derive(Clone, Copy, Debug)]
struct Chord {
    track: TrackId,
    from: f64,
    to: f64,
    /// Its ends, and how far from the line between them it, or its own reach, may be.
    ends: [DVec3; 2],
    slack: f64,
}

impl Chord {
    /// Cuts one segment of a rail into chords.
    fn all_of(id: TrackId, track: &Track, bend: f64, [from, to]: [f64; 2]) -> impl Iterator<Item = Self> {
        let count = (bend * (to - from) / MOST_TURN).ceil().clamp(1.0, 16.0);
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

    /// A test that needs no look at the track. The box of a slanting chord is mostly empty.
    fn may_be_near(&self, path: &Path, reach: f64) -> bool {
        let (_, gap) = Path::new(self.ends[0], self.ends[1] - self.ends[0]).nearest(path.from + 0.5 * path.travel);
        gap.length() <= self.slack + reach + 0.5 * path.travel.length() + BESIDE
    }
}

/// A place on a rail where a rider may not simply go on: a corner, an end, or where it meets other rails.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub distance: f64,
    pub others: Vec<(TrackId, f64)>,
}

/// Where a path comes nearest to a rail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pass {
    pub track: TrackId,
    pub distance: f64,
    /// How much of the path is before it, from 0 to 1.
    pub share: f64,
    /// From the rail to the path.
    pub gap: DVec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rails {
    tree: Bvh,
    chords: Vec<Chord>,
    /// For each track, in order.
    stops: Vec<Vec<Stop>>,
}

/// A point's straight move.
#[derive(Clone, Copy)]
struct Path {
    from: DVec3,
    travel: DVec3,
    per_square: f64,
}

impl Path {
    fn new(from: DVec3, travel: DVec3) -> Self {
        Self { from, travel, per_square: 1.0 / travel.length_squared().max(1e-30) }
    }

    /// The share of it that is nearest to `point`, and the gap from `point` to there.
    fn nearest(&self, point: DVec3) -> (f64, DVec3) {
        let share = ((point - self.from).dot(self.travel) * self.per_square).clamp(0.0, 1.0);
        (share, self.from + self.travel * share - point)
    }

    /// Half the rate at which the squared gap grows along a rail. Where the two run side by side, a small bias makes
    /// the earliest place the nearest.
    fn widening(&self, track: &Track, distance: f64) -> f64 {
        const EARLIER: f64 = 1e-9;

        let (point, slope) = track.line(distance);
        let (share, gap) = self.nearest(point);
        let bias = if share > 0.0 { EARLIER * slope.dot(self.travel).signum() } else { 0.0 };
        bias - gap.dot(slope)
    }

    /// The distance on a chord at which the gap is least, unless that is less still on the next.
    fn closest(&self, track: &Track, chord: &Chord) -> Option<f64> {
        const FOUND: f64 = 1e-7;

        let ends = [chord.from + BESIDE, chord.to - BESIDE];
        let mut low = (ends[0], self.widening(track, ends[0]));
        let mut high = (ends[1], self.widening(track, ends[1]));
        if low.1 >= 0.0 {
            let is_first = chord.from == 0.0 && !track.is_closed();
            return (is_first || self.widening(track, chord.from - BESIDE) < 0.0).then_some(chord.from);
        } else if high.1 < 0.0 {
            return (chord.to == track.length() && !track.is_closed()).then_some(chord.to);
        }
        // The rate has corners and flats, so the secant takes turns with plain halving.
        for round in 0..80 {
            let share = if round % 2 == 0 { low.1 / (low.1 - high.1) } else { 0.5 };
            let at = low.0 + (high.0 - low.0) * share;
            let rate = self.widening(track, at);
            if rate.abs() < 1e-12 || high.0 - low.0 < FOUND {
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
                rails.chords.extend(Chord::all_of(id, track, bend, [from, to]));
                let [before, after] = [from - BESIDE, from + BESIDE].map(|at| track.line(at).1.normalize_or_zero());
                if before.dot(after) < STRAIGHT_ON {
                    rails.add_stop((id, from), None);
                }
            }
        }
        rails.tree = Bvh::new(rails.chords.iter().map(Chord::bounds));
        for (id, track) in all().filter(|(_, track)| !track.is_closed()) {
            for end in [0.0, track.length()] {
                rails.join(tracks, (id, end));
            }
        }
        for stops in &mut rails.stops {
            stops.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            stops.dedup_by(|later, earlier| {
                let is_same = later.distance - earlier.distance < 1e3 * BESIDE;
                earlier.others.extend(later.others.iter().filter(|_| is_same));
                is_same
            });
        }
        rails
    }

    fn add_stop(&mut self, (track, distance): (TrackId, f64), other: Option<(TrackId, f64)>) {
        self.stops[track.0].push(Stop { distance, others: other.into_iter().collect() });
    }

    /// Joins an end of a rail to the rails that it meets. One that nearly meets another's end meets it there.
    fn join(&mut self, tracks: &[Track], end: (TrackId, f64)) {
        let point = tracks[end.0.0].position(end.1);
        let mut met = Vec::new();
        self.sweep(tracks, point, DVec3::ZERO, MEETING_DISTANCE, |pass| {
            let is_itself = pass.track == end.0 && (pass.distance - end.1).abs() < 3.0 * MEETING_DISTANCE;
            if pass.gap.length() <= MEETING_DISTANCE && !is_itself {
                met.push((pass.track, pass.distance));
            }
            met.len() < MOST_MET
        });
        self.add_stop(end, None);
        for (id, distance) in met {
            let ends = [0.0, tracks[id.0].length()].into_iter().filter(|_| !tracks[id.0].is_closed());
            let other =
                (id, ends.into_iter().find(|end| (end - distance).abs() < MEETING_DISTANCE).unwrap_or(distance));
            self.add_stop(end, Some(other));
            self.add_stop(other, Some(end));
        }
    }

    pub fn stops(&self, track: TrackId) -> &[Stop] {
        self.stops.get(track.0).map_or(&[], Vec::as_slice)
    }

    /// Whether a rail may be within `reach` of `point`.
    pub fn is_near(&self, point: DVec3, reach: f64) -> bool {
        !self.tree.all(Aabb::EMPTY.with(point).padded(reach), |_| false)
    }

    /// Calls `found` where a move `from` a point comes nearest to each rail that may be within `reach`, or its own reach,
    /// until that returns false. A move that is still closing on a rail has a share of 1.
    #[inline]
    pub fn sweep(&self, tracks: &[Track], from: DVec3, travel: DVec3, reach: f64, mut found: impl FnMut(Pass) -> bool) {
        let path = Path::new(from, travel);
        self.tree.all(Aabb::EMPTY.with(from).with(from + travel).padded(reach), |index| {
            let chord = &self.chords[index];
            let track = &tracks[chord.track.0];
            chord.may_be_near(&path, reach).then(|| path.closest(track, chord)).flatten().is_none_or(|distance| {
                let (share, gap) = path.nearest(track.position(distance));
                found(Pass { track: chord.track, distance, share, gap })
            })
        });
    }
}
