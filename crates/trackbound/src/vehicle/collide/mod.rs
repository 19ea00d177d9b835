//! The stages that keep a hull out of the road, the barriers, the fixed scenery and other vehicles. The host collides it
//! with all that moves.

pub(super) mod barrier;
pub(crate) mod bump;
pub(super) mod floor;
pub(super) mod hull;
pub(super) mod lean_room;
pub(crate) mod pair;
pub(super) mod shell;
mod skirt;
pub(super) mod stance;
pub(super) mod wall;

use glam::Vec3;

use crate::math::{Real, lanewise};

/// Touches that are within this many seconds of each other are one contact, so that a scrape or a rattle counts once.
pub(crate) const SAME_CONTACT_SECONDS: f32 = 0.25;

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

lanewise! {
    /// Says whether there has lately been a touch.
    pub(crate) struct ContactTimer<R> {
        /// How much longer a touch would belong to the last contact, in seconds.
        seconds_left: R,
    }
}

impl ContactTimer<f32> {
    /// Notes a touch, and says whether it begins a new contact.
    pub fn touch(&mut self) -> bool {
        self.touch_where(true)
    }
}

impl<R: Real> ContactTimer<R> {
    /// Notes a touch in some `lanes`, and gives those in which it begins a new contact.
    #[inline(always)]
    pub fn touch_where(&mut self, lanes: R::Mask) -> R::Mask {
        /// This allows for rounding, where whole ticks add up to just the time.
        const SPARE_SECONDS: f32 = 1e-4;

        let is_new = lanes & !self.is_recent();
        self.seconds_left = R::select(lanes, R::splat(SAME_CONTACT_SECONDS + SPARE_SECONDS), self.seconds_left);
        is_new
    }

    /// Lets `dt` seconds pass.
    #[inline(always)]
    pub fn advance(&mut self, dt: f32) {
        self.seconds_left = (self.seconds_left - dt).max_scalar(0.0);
    }

    /// Whether a touch now would belong to the last contact.
    #[inline(always)]
    pub fn is_recent(self) -> R::Mask {
        self.seconds_left.is_over(0.0)
    }
}
