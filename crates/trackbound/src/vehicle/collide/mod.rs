//! The stages that keep a hull out of the road, the barriers, the fixed scenery and other vehicles. The host collides it
//! with all that moves.

pub(super) mod barrier;
pub(super) mod floor;
pub(super) mod hull;
pub(crate) mod pair;
pub(super) mod shell;
mod skirt;
pub(super) mod stance;
pub(super) mod wall;

use glam::Vec3;

/// Touches that are within this many seconds of each other are one contact, so that a scrape or a rattle counts once.
const SAME_CONTACT_SECONDS: f32 = 0.25;

/// A point of the hull that is over the ground, in the vehicle's frame.
#[derive(Clone, Copy)]
pub(super) struct HullContact {
    /// The vector from the centre of mass to the point.
    pub arm: Vec3,
    /// The ground's normal under the point.
    pub normal: Vec3,
    /// The point's height over the ground, in metres.
    pub height: f32,
}

/// How long it is since a touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ContactTimer {
    seconds: f32,
}

impl Default for ContactTimer {
    fn default() -> Self {
        Self { seconds: f32::INFINITY }
    }
}

impl ContactTimer {
    /// Notes a touch, and says whether it begins a new contact.
    pub fn touch(&mut self) -> bool {
        std::mem::replace(&mut self.seconds, 0.0) > SAME_CONTACT_SECONDS
    }

    /// Lets `dt` seconds pass.
    pub fn advance(&mut self, dt: f32) {
        self.seconds += dt;
    }

    /// Whether a touch now would belong to the last contact.
    pub fn is_recent(self) -> bool {
        self.seconds <= SAME_CONTACT_SECONDS
    }
}
