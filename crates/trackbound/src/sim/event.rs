//! What a simulation tells a game.

use glam::Vec3;

use super::RacerId;
use crate::vehicle;

/// Something that happened to a racer in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "type", rename_all = "snake_case"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Event {
    /// The racer, or one of its trailers, met another vehicle. Both are told, and a scrape counts once.
    #[non_exhaustive]
    #[doc(alias = "collision")]
    Bump {
        /// The other racer.
        other: RacerId,
        /// Where the two touched, in world space.
        #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
        point: Vec3,
        /// The impulse on this racer, in N·s. It changes the velocity as if the mass were times its
        /// [weight](vehicle::Bumps::weight).
        #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
        impulse: Vec3,
        /// The speed at which the two closed, in m/s.
        speed: f32,
        /// Whether the other was making a [side attack](vehicle::Attack).
        is_attacked: bool,
    },
    /// The racer finished a lap, or an open track.
    #[non_exhaustive]
    Lap {
        /// The lap's time, in seconds.
        time: f64,
    },
    /// The racer has been put back on the track, because it was lost or because the game asked.
    #[non_exhaustive]
    Respawn {},
    /// The countdown is over.
    #[non_exhaustive]
    Start {},
    /// The racer finished a sector, or went through a gate. The last of a lap comes with [`Lap`](Self::Lap).
    #[non_exhaustive]
    Sector {
        /// The sector's number, from 0.
        index: usize,
        /// The sector's time, in seconds.
        time: f64,
    },
    /// The racer did the race's laps.
    #[non_exhaustive]
    Finish {
        /// The time from the start, in seconds.
        time: f64,
    },
    /// The racer began to go backwards along its route, or stopped doing so.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::WrongWay"))]
    WrongWay(bool),
    /// The racer left out part of its route, and nothing counts until it goes back.
    #[non_exhaustive]
    ShortCut {},
    /// The game gave the racer something that was not finite, or far too large. That was ignored.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Refused"))]
    Refused(Input),
    /// Something happened to the racer's vehicle.
    #[cfg_attr(feature = "serde", serde(untagged))]
    Vehicle(vehicle::Event),
}

/// Something that a game gives a racer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Input {
    /// An axis of the controls, which was taken as at rest.
    Controls,
    /// A pose, a velocity or a push, given to the simulation or straight to the host.
    Body,
    /// A scale, which was taken as 1 or as its limit.
    Scales,
}
