//! What a simulation tells a game.

use crate::vehicle;

/// Something that happened to a racer in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It happened to the vehicle.
    Vehicle(vehicle::Event),
    /// It finished a lap, or an open track.
    #[non_exhaustive]
    Lap {
        /// In seconds.
        time: f64,
    },
    /// It was lost, and has been put back on the track.
    #[non_exhaustive]
    Respawn {},
    /// The countdown is over.
    #[non_exhaustive]
    Start {},
    /// It finished a sector, or went through a gate. The last of a lap comes with [`Lap`](Self::Lap).
    #[non_exhaustive]
    Sector {
        /// From 0.
        index: usize,
        /// In seconds.
        time: f64,
    },
    /// It did the race's laps.
    #[non_exhaustive]
    Finish {
        /// In seconds from the start.
        time: f64,
    },
    /// It began to go backwards along its route, or stopped doing so.
    WrongWay(bool),
    /// It left out part of its route, and nothing counts until it goes back.
    #[non_exhaustive]
    ShortCut {},
    /// The game gave it something that was not finite, or far too large. That was ignored.
    Refused(Input),
}

/// Something that a game gives a racer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The axis was taken as at rest.
    Controls,
    /// A pose, a velocity or a push, given to the simulation or straight to the host.
    Body,
    /// The scale was taken as 1, or as its limit.
    Scales,
}
