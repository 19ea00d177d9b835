//! What a vehicle tells a game.

use arrayvec::ArrayVec;

use crate::track::{Crossing, MAX_OVERLAP, Side};

/// Something that happened to a vehicle in a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The hull reached the ground. A scrape counts once.
    #[non_exhaustive]
    HullStrike {},
    /// The vehicle met a barrier. A scrape counts once.
    #[non_exhaustive]
    BarrierHit {
        /// The side of the road that the barrier is on.
        side: Side,
        /// The speed into the barrier, in m/s.
        speed: f32,
    },
    /// The centre of mass entered or left a zone, at any height over the track.
    Zone(Crossing),
    /// A magnet took hold of the vehicle.
    #[non_exhaustive]
    Attached {
        /// The speed towards the surface before any assist, in m/s.
        speed: f32,
    },
    /// The magnet let go of the vehicle.
    #[non_exhaustive]
    Detached {},
    /// A wheel touched down, on any ground.
    #[non_exhaustive]
    Landed {
        /// The speed into the ground, in m/s.
        speed: f32,
        /// How long the vehicle was in the air, in seconds.
        air_time: f32,
    },
    /// The vehicle caught a rail, went on to another, or left one.
    Grind(crate::grind::Event),
    /// The vehicle changed gear.
    #[non_exhaustive]
    Shift {
        /// The new gear, from 1.
        gear: i32,
    },
    /// The jump control threw the vehicle off the ground.
    #[non_exhaustive]
    Jumped {},
    /// A [drift](super::Drift) began.
    #[non_exhaustive]
    DriftStarted {},
    /// A [drift](super::Drift) ended.
    #[non_exhaustive]
    DriftEnded {},
}

/// One tick's events. There is room to leave as many zones as can overlap and enter as many more.
#[derive(Clone, Debug, Default)]
pub(super) struct Events(ArrayVec<Event, { 2 * MAX_OVERLAP + 8 }>);

impl Events {
    pub fn push(&mut self, event: Event) {
        _ = self.0.try_push(event);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn as_slice(&self) -> &[Event] {
        &self.0
    }
}
