//! The room that a track's riders need, which goes by their size.

use glam::dvec2;

use crate::coaster::Room;
use crate::race::Entrant;
use crate::track::{Kind, Side, Track};
use crate::vehicle::Vehicle;

/// A road for cars needs this many metres clear above it.
const USUAL_HEADROOM: f64 = 2.5;
/// A road for models needs this many times their height, if that is less.
const MODEL_HEADROOM: f64 = 4.0;
/// A tall vehicle needs this many metres clear above its roof.
const ABOVE_ROOF: f64 = 1.0;
/// A coaster's train is this far to each side of its line, in metres.
const TRAIN_HALF_WIDTH: f64 = 0.8;
/// A coaster's riders reach this far above its rails, in metres.
const TRAIN_HEADROOM: f64 = 2.2;

/// The room that the vehicles of a stage need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    /// The headroom that must be clear above a road, in metres.
    over_roads: f64,
    /// The room for the trains of one coaster track, once it is [known which](Self::with_room).
    room: Option<Room>,
}

impl Default for Clearance {
    fn default() -> Self {
        Self { over_roads: USUAL_HEADROOM, room: None }
    }
}

impl Clearance {
    /// The room for the tallest of the `entrants`, or for a car if there are none.
    pub fn of(entrants: &[Entrant]) -> Self {
        let headroom = |entrant: &Entrant| {
            let hull = entrant.settings.hull_shape();
            let ride_height = Vehicle::new(entrant.settings.clone()).map_or(0.0, |vehicle| vehicle.ride_height());
            let height = f64::from(ride_height + hull.centre.y + 0.5 * hull.size().y).abs();
            // A board's hull leaves out the rider who stands on it.
            let least = if entrant.settings.grinder { USUAL_HEADROOM } else { MODEL_HEADROOM * height };
            least.min(USUAL_HEADROOM).max(height + height.min(ABOVE_ROOF))
        };
        match entrants.iter().map(headroom).reduce(f64::max) {
            Some(over_roads) => Self { over_roads, room: None },
            None => Self::default(),
        }
    }

    /// What must be clear above a track's surface or its rails, in metres.
    pub fn headroom(&self, track: &Track) -> f64 {
        match track.kind() {
            Kind::Road => self.over_roads,
            Kind::Coaster if track.spine_side() > 0.0 => track.style().rails().depth(),
            _ => TRAIN_HEADROOM,
        }
    }

    /// This clearance, for a coaster track whose trains need this `room`.
    pub fn with_room(self, room: Room) -> Self {
        Self { room: Some(room), ..self }
    }

    /// The room that the riders of a `track` need at a `distance`, about its surface or its rails.
    pub fn room(&self, track: &Track, distance: f64) -> Room {
        self.room.filter(|_| track.kind() == Kind::Coaster).unwrap_or_else(|| {
            let [left, right] = sides(track, distance);
            Room { min: dvec2(left, 0.0), max: dvec2(right, self.headroom(track)) }
        })
    }

    /// The size of a track's riders as a share of the usual, and no more than 1. Margins shrink by it.
    pub fn scale(&self, track: &Track) -> f64 {
        if track.kind() == Kind::Road { (self.over_roads / USUAL_HEADROOM).min(1.0) } else { 1.0 }
    }
}

/// The offsets of a road's left and right edges, or of the sides of a train, in metres.
pub(super) fn sides(track: &Track, distance: f64) -> [f64; 2] {
    let reach = |side| {
        if track.kind() == Kind::Road { track.side_width(track.wrap(distance), side).0 } else { TRAIN_HALF_WIDTH }
    };
    Side::BOTH.map(|side| side.sign() * reach(side))
}

/// The [`sides`] of a track with its kerbs, verges and run-off.
pub(super) fn outer_sides(track: &Track, distance: f64) -> [f64; 2] {
    if track.strips().is_empty() {
        return sides(track, distance);
    }
    Side::BOTH.map(|side| side.sign() * track.outer_width(track.wrap(distance), side).0)
}
