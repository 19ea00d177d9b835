//! The way that a race goes: along one track, or from track to track by junctions and jumps.

use std::sync::Arc;

use glam::DVec3;

use crate::Error;
use crate::error::{Allowed, at_most};
use crate::math::wrap_signed;
use crate::track::{Anchor, Fate, Network, Track, TrackId};

/// The most legs that a route may have.
const MAX_LEGS: usize = 1000;
/// Two roads share their ground for no more than this many metres from their junction.
const MOST_SHARED: f64 = 150.0;
/// A branch may be off a branch, this many deep.
const MOST_BRANCHES: u32 = 3;
/// A vehicle is on a leg's track if it is within this height of it, in metres.
const NEAR: f64 = 3.0;

/// One leg of a [`Route`]: a part of one track.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The track that the leg is on.
    pub track: TrackId,
    /// Where the route joins the track, or where a jump lands at the earliest.
    pub from: Anchor,
    /// Where the route leaves the track.
    pub to: Anchor,
    /// The speed at which to leave the leg, in m/s, as for a jump. By default it is as fast as the next leg allows.
    pub speed: Option<f32>,
}

impl Leg {
    /// A leg from one place to a later one.
    pub fn new(track: TrackId, from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        Self { track, from: from.into(), to: to.into(), speed: None }
    }

    /// Sets the [speed](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }
}

/// A leg that has been measured, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MeasuredLeg {
    pub track: TrackId,
    /// Where the leg begins on its track, in metres.
    pub from: f64,
    /// Where the leg begins on the route, in metres.
    pub start: f64,
    pub length: f64,
    /// The speed at which to leave the leg, in m/s, if one was given.
    pub speed: Option<f32>,
}

/// The way that a race goes: legs, end to end. A distance along it counts their centre lines, and nothing for a jump
/// between them.
#[doc(alias = "course")]
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    measured_legs: Arc<[MeasuredLeg]>,
    length: f64,
    closed: bool,
}

impl Route {
    /// The route along the whole of one track.
    pub fn along(id: TrackId, track: &Track) -> Self {
        let measured = MeasuredLeg { track: id, from: 0.0, start: 0.0, length: track.length(), speed: None };
        Self { measured_legs: Arc::new([measured]), length: track.length(), closed: track.is_closed() }
    }

    /// The route over `legs`. It is a circuit if the last ends where the first begins.
    ///
    /// # Errors
    /// If there is no leg, or one is not on a road or has no length.
    pub fn new(tracks: &Network, legs: &[Leg]) -> Result<Self, Error> {
        at_most(MAX_LEGS, "legs", legs.len()).map_err(|error| error.within("route"))?;
        let mut measured_legs = Vec::new();
        let mut length = 0.0;
        for (index, leg) in legs.iter().enumerate() {
            let measured = measure(tracks, leg, length).map_err(|error| error.within_item("route", index))?;
            length += measured.length;
            measured_legs.push(measured);
        }
        let (Some(first), Some(last)) = (measured_legs.first(), measured_legs.last()) else {
            return Err(Error::invalid("a route needs at least one leg").within("route"));
        };
        let gap = tracks.tracks()[first.track.0].ahead(last.from + last.length, first.from);
        let closed = first.track == last.track && gap.abs() < 1e-3;
        Ok(Self { measured_legs: measured_legs.into(), length, closed })
    }

    /// The route over `legs` that were measured before, and have been in a file. Where each starts is worked out again.
    #[cfg(feature = "serde")]
    pub(crate) fn of_measured(mut legs: Vec<MeasuredLeg>, closed: bool) -> Result<Self, Error> {
        Allowed(1.0..=MAX_LEGS as f64, "").check("legs", legs.len() as f64)?;
        let mut length = 0.0;
        for leg in &mut legs {
            Allowed(0.0..=f64::MAX, "m").check("from", leg.from)?;
            Allowed(f64::EPSILON..=f64::MAX, "m").check("length", leg.length)?;
            Allowed(0.0..=1000.0, "m/s").check_all("speed", leg.speed)?;
            leg.start = length;
            length += leg.length;
        }
        Ok(Self { measured_legs: legs.into(), length, closed })
    }

    /// The route's length, in metres.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// Whether the route is a circuit.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Brings a distance onto the route: round a circuit, or to the nearer end. NaN becomes 0.
    pub fn wrap(&self, distance: f64) -> f64 {
        match distance {
            _ if (0.0..self.length).contains(&distance) => distance,
            _ if self.closed && distance.is_finite() => distance.rem_euclid(self.length),
            _ if !self.closed && distance > 0.0 => distance.min(self.length),
            _ => 0.0,
        }
    }

    /// How many metres the distance `to` is ahead of `from`. On a circuit, that is the short way round.
    pub fn ahead(&self, from: f64, to: f64) -> f64 {
        if self.closed { wrap_signed(to - from, self.length) } else { to - from }
    }

    /// The track, and the distance on it, that are `distance` metres along the route.
    pub fn place(&self, distance: f64) -> (TrackId, f64) {
        let measured = &self.measured_legs[self.leg_at(distance)];
        (measured.track, measured.from + (distance - measured.start).clamp(0.0, measured.length))
    }

    /// How far along the route a place on a track is. Where the route passes it twice, the time that is nearer to the
    /// distance `near` counts.
    pub fn locate(&self, tracks: &Network, (id, distance): (TrackId, f64), near: f64) -> Option<f64> {
        let track = tracks.get(id)?;
        let on = |measured: &MeasuredLeg| {
            let into = if track.is_closed() { track.wrap(distance - measured.from) } else { distance - measured.from };
            (measured.track == id && (0.0..=measured.length + 1e-9).contains(&into)).then_some(measured.start + into)
        };
        self.measured_legs
            .iter()
            .filter_map(on)
            .min_by(|a, b| self.ahead(near, *a).abs().total_cmp(&self.ahead(near, *b).abs()))
    }

    /// How far along the route a place on a branch is. A branch is a track that leaves the route and comes back to it,
    /// perhaps by way of others, and it stands for the part of the route that it leaves out. Beside a junction a
    /// vehicle is over both roads, so this also gives how many metres the two may disagree by.
    pub fn locate_on_branch(&self, tracks: &Network, (id, distance): (TrackId, f64), near: f64) -> Option<(f64, f64)> {
        self.through_branches(tracks, id, distance, near, MOST_BRANCHES)
    }

    /// Does the work of [`locate_on_branch`](Self::locate_on_branch), by way of no more than `depth` other branches.
    fn through_branches(
        &self,
        tracks: &Network,
        id: TrackId,
        distance: f64,
        near: f64,
        depth: u32,
    ) -> Option<(f64, f64)> {
        let find = |place: (TrackId, f64)| {
            if let Some(on_route) = self.locate(tracks, place, near) {
                return Some(on_route);
            }
            let (parent, along) = place;
            let (on_route, _) = self.through_branches(tracks, parent, along, near, depth.checked_sub(1)?)?;
            Some(on_route)
        };
        let junctions = || tracks.junctions().iter();
        let merge = junctions()
            .filter(|at| at.from.0 == id && at.from.1 >= distance)
            .max_by(|a, b| a.from.1.total_cmp(&b.from.1))?;
        let split =
            junctions().filter(|at| at.to.0 == id && at.to.1 <= distance).min_by(|a, b| a.to.1.total_cmp(&b.to.1))?;
        let from = find(split.from)?;
        let to = find(merge.to)?;
        let left_out = if self.closed { self.wrap(to - from) } else { to - from };
        let ratio = Some(left_out / (merge.from.1 - split.to.1)).filter(|ratio| (1e-3..1e3).contains(ratio))?;
        let shared = (distance - split.to.1).min(merge.from.1 - distance).min(MOST_SHARED);
        Some((self.wrap(from + ratio * (distance - split.to.1)), (ratio - 1.0).abs() * (shared + 10.0)))
    }

    /// How far along the route `point` is, on the leg at the distance `near` or the next, if it is over their road.
    /// At a fork, a vehicle is over both roads and rides only one.
    pub fn project(&self, tracks: &Network, point: DVec3, near: f64) -> Option<f64> {
        let leg = self.leg_at(near);
        let next = self.measured_legs.get(leg + 1).or(self.measured_legs.first().filter(|_| self.closed));
        let hints = [Some(self.place(near)), next.map(|next| (next.track, next.from))];
        for (id, hint) in hints.into_iter().flatten() {
            let Some(track) = tracks.get(id) else { continue };
            let foot = track.project_surface(point, hint);
            let is_over =
                foot.overrun == 0.0 && (0.0..NEAR).contains(&foot.place.height) && track.is_between_edges(foot.place);
            if is_over && let Some(distance) = self.locate(tracks, (id, foot.place.distance), near) {
                return Some(distance);
            }
        }
        None
    }

    /// This route in a new network, if every track of it is kept.
    pub fn follow_tracks(&self, fates: &[Fate]) -> Option<Self> {
        let measured =
            |measured: &MeasuredLeg| Some(MeasuredLeg { track: Fate::of(fates, measured.track).kept()?, ..*measured });
        Some(Self { measured_legs: self.measured_legs.iter().map(measured).collect::<Option<_>>()?, ..*self })
    }

    /// This route on tracks that have other `lengths`. That gives a track's old and its new length, in metres.
    pub(crate) fn stretched(&self, lengths: impl Fn(TrackId) -> Option<[f64; 2]>) -> Self {
        let mut start = 0.0;
        let stretch = |leg: &MeasuredLeg| {
            let [old, new] = lengths(leg.track).unwrap_or([1.0; 2]);
            let scaled = |metres: f64| if old == new { metres } else { metres / old * new };
            let stretched = MeasuredLeg { from: scaled(leg.from), length: scaled(leg.length), start, ..*leg };
            start += stretched.length;
            stretched
        };
        let measured_legs = self.measured_legs.iter().map(stretch).collect();
        Self { measured_legs, length: start, ..*self }
    }

    /// The index of the leg that is `distance` metres along the route.
    pub(crate) fn leg_at(&self, distance: f64) -> usize {
        self.measured_legs.partition_point(|measured| measured.start <= distance).saturating_sub(1)
    }

    /// The index of the leg that follows the one with this `index`, unless that is the last of an open route or the only one.
    pub(crate) fn leg_after(&self, index: usize) -> Option<usize> {
        let count = self.measured_legs.len();
        if index + 1 < count { Some(index + 1) } else { (self.closed && count > 1).then_some(0) }
    }

    pub(crate) fn measured_legs(&self) -> &[MeasuredLeg] {
        &self.measured_legs
    }

    /// Refuses a route with a leg that begins past the end of its track, or is longer than that.
    pub(crate) fn check_lengths(&self, tracks: &Network) -> Result<(), Error> {
        let fits =
            |leg: &MeasuredLeg| tracks.get(leg.track).is_some_and(|track| leg.from.max(leg.length) <= track.length());
        match self.measured_legs.iter().position(|leg| !fits(leg)) {
            Some(index) => Err(Error::invalid("this leg does not fit its track").within_item("route", index)),
            None => Ok(()),
        }
    }

    /// Refuses a route that was made for other tracks.
    pub(crate) fn check(&self, tracks: &Network) -> Result<(), Error> {
        let is_known = self.measured_legs.iter().all(|measured| tracks.get(measured.track).is_some());
        if is_known { Ok(()) } else { Err(Error::invalid("there is no such track").within("route")) }
    }
}

/// Checks a `leg` that begins `start` metres along its route, and finds where it is on its track.
fn measure(tracks: &Network, leg: &Leg, start: f64) -> Result<MeasuredLeg, Error> {
    let road = tracks.get(leg.track).filter(|track| track.kind().is_driven());
    let track = road.ok_or_else(|| Error::invalid("there is no such road").within("track"))?;
    let from = track.locate(&leg.from).map_err(|error| error.within("from"))?;
    let to = track.locate(&leg.to).map_err(|error| error.within("to"))?;
    Allowed(0.0..=1000.0, "m/s").check_all("speed", leg.speed)?;
    let length = if to < from && track.is_closed() { track.wrap(to - from) } else { (to - from).min(track.length()) };
    if length <= 0.0 {
        return Err(Error::invalid("a leg must end after it begins").within("to"));
    }
    Ok(MeasuredLeg { track: leg.track, from: track.wrap(from), start, length, speed: leg.speed })
}
