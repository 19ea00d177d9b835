//! What an engine and its gearbox remember between ticks.

use crate::vehicle::Gears;

/// What an engine and its gearbox remember.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gearbox {
    /// The gear that it is in, from 0.
    pub gear: usize,
    /// How long the shift that is under way still cuts the drive, in seconds.
    pub shift_time_left: f32,
    /// The forward speed in the last tick, in m/s.
    pub speed: f32,
    /// The throttle in the last tick.
    pub throttle: f32,
    /// The engine's speed, in turns a minute.
    pub rpm: f32,
    /// The most acceleration that the driven tyres could give in the last tick, in m/s².
    pub traction: f32,
    /// Whether a manual gearbox changes gear as an automatic one would, because nothing works its lever.
    pub is_unattended: bool,
}

impl Gearbox {
    /// The [traction](Self::traction) of a vehicle whose engine has no tyres to spin.
    pub const ENDLESS_TRACTION: f32 = 1e12;

    /// The gear as a dashboard shows it: from 1, or −1 in reverse. With no `gears` it is `None`.
    pub fn shown_gear(&self, gears: &Gears) -> Option<i32> {
        let gear = if self.throttle < 0.0 { -1 } else { self.gear as i32 + 1 };
        (!gears.ratios.is_empty()).then_some(gear)
    }

    /// Takes a [shown gear](Self::shown_gear), at once.
    pub fn select(&mut self, gear: i32, gears: &Gears) {
        self.gear = usize::try_from(gear).unwrap_or(0).saturating_sub(1);
        self.limit_gear(gears);
    }

    /// Changes down to the top gear, if the `gears` no longer have the one that it is in.
    pub fn limit_gear(&mut self, gears: &Gears) {
        self.gear = self.gear.min(gears.ratios.len().saturating_sub(1));
    }
}
