//! The room that a train's riders need, across its track.

use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};

use super::hinge::Hinge;
use super::{Envelope, TrainSettings};
use crate::math::rotation::about;
use crate::track::Track;

/// The riders of a track with no heartline are taken to sit this many metres above its rails.
pub(crate) const USUAL_HEARTLINE: f64 = 1.1;
/// A car that swings or spins is tried at this many angles each way.
const ANGLES: i32 = 12;

/// A box across a track: to the right of the middle of its rails, and above that, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Room {
    pub min: DVec2,
    pub max: DVec2,
}

impl Room {
    /// The room for a train with these `settings` on a `track`. It holds the rails, and every rider's envelope however
    /// the car is turned.
    pub fn of(settings: &TrainSettings, track: &Track) -> Self {
        let heart = DVec3::Y * settings.heart_over_rails(track.heartline().height);
        let Envelope { side, above, below } = settings.envelope;
        let lean = about(DVec3::X, settings.seat_pitch);
        let corner = |bits: u8| {
            let pick = |bit: u8, low: f64, high: f64| if bits & bit == 0 { -low } else { high };
            lean * dvec3(pick(1, side, side), pick(2, below, above), pick(4, side, side))
        };
        let hinge = Hinge::of(settings);
        let mut room = Self { min: DVec2::ZERO, max: DVec2::ZERO };
        for share in (-ANGLES..=ANGLES).map(|step| f64::from(step) / f64::from(ANGLES)) {
            for place in settings.places() {
                for bits in 0..8 {
                    let offset = place.as_dvec3() + corner(bits);
                    let mut point = (heart + hinge.map_or(offset, |hinge| hinge.swept(offset, share))).xy();
                    // Those who sit over the track have the car's floor under their feet.
                    if heart.y > 0.0 && f64::from(place.x).abs() < side {
                        point.y = point.y.max(0.0);
                    }
                    room = room.union(Self { min: point, max: point });
                }
            }
        }
        room
    }

    /// This room, with the rails and the spine of a `track`.
    pub fn with_structure(self, track: &Track) -> Self {
        let rails = track.style().rails();
        let spine = track.spine_side() * rails.depth();
        let half_width = 0.5 * rails.gauge + rails.rail_radius;
        self.union(Self { min: dvec2(-half_width, spine.min(0.0)), max: dvec2(half_width, spine.max(0.0)) })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

impl TrainSettings {
    /// How far the riders' hearts are above the rails of a track that has this `heartline`, in metres. Where nothing says
    /// where they sit, they sit as in an ordinary car.
    pub fn heart_over_rails(&self, heartline: f64) -> f64 {
        let height = heartline + self.heartline;
        if height == 0.0 && self.seat_places.is_empty() { USUAL_HEARTLINE } else { height }
    }
}
