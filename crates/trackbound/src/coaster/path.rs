//! The tracks that a train is on. Over a switch, that is more than one.

use std::ops::RangeInclusive;

use crate::track::{Network, Track, TrackId};

/// A junction this near a track's end is at it, in metres.
const AT_END: f64 = 0.1;
/// No train, and no block, runs over more junctions than this.
pub(super) const MOST_LEGS: usize = 64;

/// A distance on a track.
pub(super) type Spot = (TrackId, f64);

/// Which way each of the network's junctions leads.
#[derive(Clone, Debug, Default)]
pub(super) struct Switches {
    /// For each junction, whether it leads onto the other track.
    pub thrown: Vec<bool>,
}

/// How far it is from one distance to another, going one `way`. `None` if that never gets there.
pub(super) fn gap(track: &Track, from: f64, to: f64, way: f64) -> Option<f64> {
    let gap = way * (to - from);
    if track.is_closed() { Some(gap.rem_euclid(track.length())) } else { Some(gap).filter(|&gap| gap >= 0.0) }
}

impl Switches {
    /// How far a train goes one `way` from a spot, and at least `least`, before it changes track; and where it is then.
    /// A track that ends at a junction always leads on. One that goes on is left only if the junction is thrown.
    pub fn next(&self, tracks: &Network, (id, distance): Spot, way: f64, least: f64) -> Option<(f64, Spot)> {
        let track = tracks.get(id)?;
        let turning = |(junction, &thrown): (&crate::track::Junction, &bool)| {
            let (here, there) = if way > 0.0 { (junction.from, junction.to) } else { (junction.to, junction.from) };
            let to_end = if way > 0.0 { track.length() - here.1 } else { here.1 };
            let is_last = !track.is_closed() && to_end < AT_END && tracks.get(there.0)?.kind() == track.kind();
            let is_taken = here.0 == id && (thrown || (is_last && !track.kind().is_driven()));
            Some((gap(track, distance + way * least, here.1, way).filter(|_| is_taken)? + least, there))
        };
        tracks.junctions().iter().zip(&self.thrown).filter_map(turning).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// A stretch of a path that is on one track.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub track: TrackId,
    /// Where the leg begins along the path, in metres.
    pub from: f64,
    /// Where the leg ends along the path, in metres.
    pub to: f64,
    /// A place along the path, less this, is a distance on the track.
    pub shift: f64,
}

/// One distance that runs on through every junction and lap. The first and the last leg have no end.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub legs: Vec<Leg>,
}

impl Path {
    /// A path that never leaves one `track`.
    pub fn along(track: TrackId) -> Self {
        Self { legs: vec![Leg { track, from: f64::NEG_INFINITY, to: f64::INFINITY, shift: 0.0 }] }
    }

    /// The track, and the distance along it, that are `at` so many metres along the path.
    #[inline]
    pub fn spot(&self, at: f64) -> Spot {
        let leg = self.legs.iter().find(|leg| at <= leg.to).unwrap_or(&self.legs[0]);
        (leg.track, at - leg.shift)
    }

    /// Keeps the legs that a train stands on, and leads on from its two ends by `reach` metres, as the switches now
    /// lie. So a switch never moves under a train.
    pub fn extend(&mut self, tracks: &Network, switches: &Switches, extent: RangeInclusive<f64>, reach: f64) {
        let (tail, nose) = extent.into_inner();
        if self.legs.len() > 1 {
            self.legs.retain(|leg| leg.to >= tail && leg.from <= nose);
            let last = self.legs.len() - 1;
            self.legs[0].from = f64::NEG_INFINITY;
            self.legs[last].to = f64::INFINITY;
        }
        if switches.thrown.is_empty() {
            return;
        }
        for (way, end) in [(1.0, nose), (-1.0, tail)] {
            let mut at = end;
            let mut least = 0.0;
            while self.legs.len() < MOST_LEGS {
                let index = if way > 0.0 { self.legs.len() - 1 } else { 0 };
                let leg = &mut self.legs[index];
                let next = switches.next(tracks, (leg.track, at - leg.shift), way, least);
                let Some((gap, (track, distance))) = next.filter(|next| way * (at - end) + next.0 <= reach) else {
                    break;
                };
                at += way * gap;
                least = 1e-9;
                let onward = Leg { track, from: f64::NEG_INFINITY, to: f64::INFINITY, shift: at - distance };
                if way > 0.0 {
                    leg.to = at;
                    self.legs.push(Leg { from: at, ..onward });
                } else {
                    leg.from = at;
                    self.legs.insert(0, Leg { to: at, ..onward });
                }
            }
        }
    }

    /// Takes whole laps out of the distances at `at`, which keeps them quick to look up.
    pub fn unwind(&mut self, tracks: &Network, at: f64) {
        let Some(leg) = self.legs.iter_mut().find(|leg| at <= leg.to) else { return };
        if let Some(track) = tracks.get(leg.track).filter(|track| track.is_closed()) {
            leg.shift += track.length() * ((at - leg.shift) / track.length()).floor();
        }
    }

    /// Where along the path the stretch of a track `from` one distance `to` another is, if it overlaps the part of the
    /// path that is `within`.
    pub fn find(
        &self,
        tracks: &Network,
        id: TrackId,
        from: f64,
        to: f64,
        within: &RangeInclusive<f64>,
    ) -> Option<(f64, f64)> {
        /// Rounding must not hide a point that is just where a leg ends, in metres.
        const SLACK: f64 = 1e-6;

        let track = tracks.get(id)?;
        self.legs.iter().filter(|leg| leg.track == id).find_map(|leg| {
            let low = leg.from.max(*within.start());
            let high = leg.to.min(*within.end());
            let middle = 0.5 * (low + high);
            let half = 0.5 * (to - from);
            let centre = middle + track.ahead(middle - leg.shift, from + half);
            (low <= high && (centre - middle).abs() <= half + 0.5 * (high - low) + SLACK)
                .then_some((centre - half, centre + half))
        })
    }
}
