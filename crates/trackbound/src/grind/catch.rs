//! Which rails a rider could catch, and which way it would go.
//!
//! Testing for overlap misses three crossings in four at 60 m/s and 30 Hz, so the tick's whole path is swept. A rail is
//! caught where the path comes nearest to it, and not where it first comes in reach: that is the same place at every
//! tick rate. Only a rider that would never get there, because the rail ends first, is caught as soon as it is in
//! reach.

use std::iter::successors;

use glam::DVec3;

use super::takeoff::Flight;
use super::{EntrySpeed, GrindSettings, Grinder, Rider};
use crate::track::{Network, Pass, Track, TrackId};

/// Under this speed along a rail, in m/s, the velocity says little of which way the rider means to go.
const DEAD_BAND: f64 = 0.5;
/// A rider's facing chooses its way if the cosine between that and the rail is over this.
const LEAST_FACING: f64 = 0.05;
/// A rail's slope chooses the rider's way if its sine is over this.
const LEAST_SLOPE: f64 = 0.01;
/// A rail is a pole if it is steeper than this sine.
const POLE: f64 = 0.866;
/// A rail is not caught with less of it left than this, in metres.
pub(super) const LEAST_LEFT: f64 = 1e-4;

/// A rail that a rider could catch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The rail that could be caught.
    pub track: TrackId,
    /// The distance along the rail at which it would be caught, in metres.
    pub distance: f64,
    /// The point of the rail at which it would be caught, in world space.
    pub point: DVec3,
    /// The vector from the rail's point to the rider's feet as they pass, in metres.
    pub gap: DVec3,
    /// How many seconds into the tick the rider's feet pass the rail.
    pub time: f64,
    /// 1 if the rider would go the way that the rail was drawn, and otherwise −1.
    pub way: f64,
    /// The speed that the rider would start with along the rail, in m/s.
    pub speed: f64,
}

/// How many metres of a track are left, going one `way`.
pub(super) fn length_left(track: &Track, distance: f64, way: f64) -> f64 {
    if track.is_closed() {
        f64::INFINITY
    } else if way > 0.0 {
        track.length() - distance
    } else {
        distance
    }
}

/// The rider's course and the rail's direction, as they are compared. Unless the rail is a pole, that is from above: a
/// steep landing on an upslope would otherwise go backwards.
fn course_and_line(rider: &Rider, tangent: DVec3) -> (DVec3, DVec3) {
    let up = rider.vertical();
    if tangent.dot(up).abs() > POLE {
        (rider.velocity, tangent)
    } else {
        (rider.velocity.reject_from_normalized(up), tangent.reject_from_normalized(up).normalize())
    }
}

/// The direction that a rider takes along a rail, 1 or −1: by its velocity if that is clear, or else the rail's one
/// way, or else its facing, or else downhill, or else by what velocity there is.
fn way(rider: &Rider, tangent: DVec3, is_one_way: bool) -> f64 {
    let (course, line) = course_and_line(rider, tangent);
    let along = course.dot(line);
    let votes = [
        (along, DEAD_BAND),
        (f64::from(is_one_way), 0.5),
        (rider.facing.normalize_or_zero().dot(tangent), LEAST_FACING),
        (-rider.vertical().dot(tangent), LEAST_SLOPE),
        (along, f64::MIN_POSITIVE),
    ];
    votes.into_iter().find(|(vote, least)| vote.abs() >= *least).map_or(1.0, |(vote, _)| vote.signum())
}

/// Whether a rider that is closing on a rail is running along it, and will pass its end before it comes nearest.
fn will_pass_the_end(rider: &Rider, track: &Track, pass: &Pass) -> bool {
    /// With less rail left than this, in metres, the rider is only overshooting.
    const WORTH_RIDING: f64 = 1.0;

    let course = rider.velocity.normalize_or_zero();
    let way = course.dot(track.position_and_tangent(pass.distance).1).signum();
    let left = length_left(track, pass.distance, way);
    // A bend may come back to the rider's line, so the gap must close all the way. It is tried at ever longer steps.
    let mut steps = successors(Some(0.01), |&on: &f64| (on < left).then_some(2.0 * on));
    let still_closing = |least: f64, on: f64| {
        let (point, slope) = track.position_and_tangent(pass.distance + way * on.min(left - LEAST_LEFT));
        let gap = (rider.position - point).reject_from_normalized(course);
        (gap.length() <= least + 1e-9 && gap.dot(slope) * way >= 0.0).then_some(gap.length())
    };
    (WORTH_RIDING..f64::INFINITY).contains(&left) && steps.try_fold(pass.gap.length(), still_closing).is_some()
}

impl Candidate {
    /// A catch at a place on a rail, whatever its reach and its angle.
    pub(super) fn at(
        rider: &Rider,
        track: &Track,
        pass: Pass,
        settings: &GrindSettings,
        flight: &Flight,
        dt: f64,
    ) -> Self {
        let (point, slope) = track.position_and_tangent(pass.distance);
        let tangent = slope.normalize_or(DVec3::NEG_Z);
        let way = way(rider, tangent, track.rail().is_some_and(|rail| rail.one_way));
        let along = way * rider.velocity.dot(tangent);
        let speed = match settings.entry {
            EntrySpeed::Whole => rider.velocity.length().min(flight.earned_speed(point, rider.gravity).max(along)),
            EntrySpeed::Along => along,
            EntrySpeed::Constant => settings.speed,
        };
        let speed = speed.max(settings.least_speed).min(settings.greatest_speed);
        Self { track: pass.track, distance: pass.distance, point, gap: pass.gap, time: pass.share * dt, way, speed }
    }
}

impl Grinder {
    /// Calls `found` with each rail that the `rider` could catch in the next `dt` seconds, button or no button. It
    /// catches none.
    pub fn candidates(&self, rider: &Rider, tracks: &Network, dt: f64, mut found: impl FnMut(Candidate)) {
        self.search(rider, tracks, dt, |candidate, _| found(candidate));
    }

    /// Finds the [candidates](Self::candidates), and gives `found` the settings on each one's rail too.
    pub(super) fn search(
        &self,
        rider: &Rider,
        tracks: &Network,
        dt: f64,
        mut found: impl FnMut(Candidate, &GrindSettings),
    ) {
        if !rider.is_sound() || !(0.0..=1.0).contains(&dt) {
            return;
        }
        tracks.rails().sweep(tracks.tracks(), rider.position, rider.velocity * dt, self.settings.reach, |pass| {
            let track = &tracks.tracks()[pass.track.0];
            let settings = self.settings.on(track.rail());
            if pass.gap.length() > settings.reach || (pass.share >= 1.0 && !will_pass_the_end(rider, track, &pass)) {
                return true;
            }
            let candidate = Candidate::at(rider, track, pass, &settings, &self.flight, dt);
            let (course, line) =
                course_and_line(rider, track.position_and_tangent(pass.distance).1.normalize_or(DVec3::NEG_Z));
            let is_askew = course.length() > DEAD_BAND
                && course.dot(line).abs() < course.length() * (libm::cos(settings.angle) - 1e-9);
            let is_wrong_way = candidate.way < 0.0 && track.rail().is_some_and(|rail| rail.one_way);
            let is_spent = length_left(track, pass.distance, candidate.way) < LEAST_LEFT;
            if !(is_askew || is_wrong_way || is_spent || self.has_just_left(&candidate)) {
                found(candidate, &settings);
            }
            true
        });
    }
}
