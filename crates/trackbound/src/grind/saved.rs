//! A grinder, in a form that outlives the process and the release.
//!
//! These types are a file format. A field may be added with a default, and none may be changed or taken away.

use glam::DVec3;

use super::Grinder;
use super::grinder::{Buttons, LeftRail};
use super::ride::{Blend, Riding};
use super::takeoff::Flight;
use crate::Error;
use crate::error::{Allowed, refuse_any};
use crate::track::{Network, Track, TrackId};

const METRES: Allowed = Allowed(-1e9..=1e9, "m");
const SECONDS: Allowed = Allowed(-1e10..=1e10, "s");
const VELOCITY: Allowed = Allowed(-1e5..=1e5, "m/s");

/// All that a [`Grinder`] remembers: its place on a rail, any hop, its cooldown and its buttons. It does not hold the
/// settings. With the `serde` feature, store it in any format that has named fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct SavedGrinder {
    jump_held: bool,
    hop_held: i8,
    grind_held: bool,
    riding: Option<SavedRiding>,
    left: Option<SavedLeft>,
    flight: Flight,
}

/// A rider's place on a rail.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedRiding {
    track: usize,
    distance: f64,
    backwards: bool,
    speed: f64,
    jump_queued: bool,
    up: DVec3,
    /// These four are the feet's way onto the rail, after a catch or in a hop.
    gap: DVec3,
    arc: DVec3,
    blend_spent: f64,
    blend_time: f64,
}

/// The rail that a rider last left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedLeft {
    track: usize,
    point: DVec3,
    reach: f64,
    wait: f64,
    must_leave: bool,
}

fn find_track(tracks: &Network, track: usize) -> Result<&Track, Error> {
    tracks.get(TrackId(track)).ok_or_else(|| Error::invalid("there is no such track").within("track"))
}

impl SavedRiding {
    fn of(riding: Riding) -> Self {
        let Riding { track, distance, way, speed, jump_queued, up, blend: Blend { gap, arc, spent, time } } = riding;
        let backwards = way < 0.0;
        Self {
            track: track.0,
            distance,
            backwards,
            speed,
            jump_queued,
            up,
            gap,
            arc,
            blend_spent: spent,
            blend_time: time,
        }
    }

    fn riding(self) -> Riding {
        let Self { track, distance, backwards, speed, jump_queued, up, gap, arc, blend_spent, blend_time } = self;
        let way = if backwards { -1.0 } else { 1.0 };
        let blend = Blend { gap, arc, spent: blend_spent, time: blend_time };
        Riding { track: TrackId(track), distance, way, speed, jump_queued, up, blend }
    }

    fn check(&self, tracks: &Network) -> Result<(), Error> {
        Allowed(0.0..=find_track(tracks, self.track)?.length(), "m").check("distance", self.distance)?;
        Allowed(0.0..=2000.0, "m/s").check("speed", self.speed)?;
        refuse_any(&[("up", !self.up.is_normalized())], "this is not a unit vector")?;
        METRES.check_all("gap", self.gap.to_array())?;
        METRES.check_all("arc", self.arc.to_array())?;
        Allowed(0.0..=1e10, "s").check("blend_spent", self.blend_spent)?;
        Allowed(0.0..=10.0, "s").check("blend_time", self.blend_time)
    }
}

impl SavedLeft {
    fn check(&self, tracks: &Network) -> Result<(), Error> {
        find_track(tracks, self.track)?;
        METRES.check_all("point", self.point.to_array())?;
        Allowed(0.0..=20.0, "m").check("reach", self.reach)?;
        SECONDS.check("wait", self.wait)
    }
}

fn check_flight(flight: &Flight) -> Result<(), Error> {
    if let Some(takeoff) = flight.takeoff {
        let position = METRES.check_all("position", takeoff.position.to_array());
        position.and(VELOCITY.check("speed", takeoff.speed)).map_err(|error| error.within("takeoff"))?;
    }
    let Some(previous) = flight.previous else { return Ok(()) };
    let position = METRES.check_all("position", previous.position.to_array());
    position.and(VELOCITY.check_all("velocity", previous.velocity.to_array())).map_err(|error| error.within("previous"))
}

impl SavedGrinder {
    /// Refuses a grinder that could not be among these `tracks`.
    pub(crate) fn check(&self, tracks: &Network) -> Result<(), Error> {
        if let Some(riding) = &self.riding {
            riding.check(tracks).map_err(|error| error.within("riding"))?;
        }
        if let Some(left) = &self.left {
            left.check(tracks).map_err(|error| error.within("left"))?;
        }
        check_flight(&self.flight).map_err(|error| error.within("flight"))
    }
}

impl Grinder {
    /// The grinder as it is now, to store with the rest of your character.
    pub fn save(&self) -> SavedGrinder {
        let Buttons { jump, hop, grind } = self.held;
        let left = self.last_left.map(|LeftRail { track, point, reach, wait, must_leave }| SavedLeft {
            track: track.0,
            point,
            reach,
            wait,
            must_leave,
        });
        let riding = self.riding.map(SavedRiding::of);
        SavedGrinder { jump_held: jump, hop_held: hop, grind_held: grind, riding, left, flight: self.flight }
    }

    /// Carries on, bit for bit, from a grinder that was `saved` among the same `tracks`. The settings stay as they are.
    ///
    /// # Errors
    /// If it names no track, or a value is out of range. Nothing is then changed.
    pub fn load(&mut self, saved: &SavedGrinder, tracks: &Network) -> Result<(), Error> {
        saved.check(tracks)?;
        self.resume(saved);
        Ok(())
    }

    /// Carries on from a `saved` grinder that has been checked.
    pub(crate) fn resume(&mut self, saved: &SavedGrinder) {
        let SavedGrinder { jump_held, hop_held, grind_held, riding, left, flight } = *saved;
        *self = self.with_same_settings();
        self.held = Buttons { jump: jump_held, hop: hop_held, grind: grind_held };
        self.riding = riding.map(SavedRiding::riding);
        self.last_left = left.map(|SavedLeft { track, point, reach, wait, must_leave }| LeftRail {
            track: TrackId(track),
            point,
            reach,
            wait,
            must_leave,
        });
        self.flight = flight;
    }
}
