//! What makes one automatic driver differ from another, besides its skill.

use std::hash::Hasher;

use crate::Error;
use crate::error::Allowed;

/// A mistake lasts for one spell of this many seconds.
const SPELL: f64 = 2.0;
/// A driver with an aggression of a half holds off a quicker one for this many seconds.
const PATIENCE: f32 = 2.0;
/// A rubber band begins to pull at this share of its length.
const BAND_SLACK: f32 = 0.1;
/// A rubber band has changed the skill as far as it can at this share of its length.
const BAND_TAUT: f32 = 0.3;
/// A driver who leads waits for the player at this share of the band's length.
const BAND_HELD: f32 = 0.7;
/// A driver who leads counts on slowing for the player at this many m/s².
const BAND_BRAKING: f32 = 2.0;

/// How an automatic driver who has a skill behaves in a race. Any of it may be changed on any tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[doc(alias = "personality")]
pub struct Temperament {
    /// How hard the driver fights for a place, from 0 to 1. With 0 it lets a quicker driver by at once. With more, it leaves
    /// less room and defends for longer. With 1 it never gives way.
    pub aggression: f32,
    /// How many mistakes the driver makes in a minute, on average, from 0 to 30. It either hesitates or overdrives.
    pub mistakes: f32,
    /// What decides when the mistakes come. Drivers who have the same seed still make different ones.
    pub seed: u32,
    /// The seconds of boost that the driver earns in a minute, from 0 to 60. It spends them on passing.
    pub boost: f32,
    /// The driver tries to stay within this many metres of the players, along the route. Ahead, it eases off and then waits.
    /// Behind, it drives at its best and boosts freely.
    #[doc(alias = "catch-up")]
    pub rubber_band: Option<f32>,
}

impl Default for Temperament {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What a driver does wrong for a spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mistake {
    /// It lifts off, and brakes early.
    Hesitation,
    /// It brakes late, and takes a corner too fast.
    Overdriving,
}

/// Where a driver is among the players.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    /// How far the driver is ahead of the first player, in metres. It is negative behind the last, and 0 between them.
    pub metres: f32,
    /// The speed of that player, in m/s.
    pub player_speed: f32,
}

/// What a rubber band does to a driver.
pub(super) struct Pull {
    /// The skill to drive with.
    pub skill: f32,
    /// The greatest speed, in m/s.
    pub speed: f32,
    pub is_catching_up: bool,
}

impl Temperament {
    /// A mild driver who makes no mistakes, earns 6 s of boost a minute, and has no rubber band.
    pub const DEFAULT: Self = Self { aggression: 0.2, mistakes: 0.0, seed: 0, boost: 6.0, rubber_band: None };

    /// Sets the [aggression](Self::aggression).
    #[must_use]
    pub const fn with_aggression(self, aggression: f32) -> Self {
        Self { aggression, ..self }
    }

    /// Sets the [mistakes](Self::mistakes) in a minute.
    #[must_use]
    pub const fn with_mistakes(self, mistakes: f32) -> Self {
        Self { mistakes, ..self }
    }

    /// Sets the [seed](Self::seed).
    #[must_use]
    pub const fn with_seed(self, seed: u32) -> Self {
        Self { seed, ..self }
    }

    /// Sets the seconds of [boost](Self::boost) in a minute.
    #[must_use]
    pub const fn with_boost(self, boost: f32) -> Self {
        Self { boost, ..self }
    }

    /// Sets the length of the [rubber band](Self::rubber_band), in metres.
    #[must_use]
    pub const fn with_rubber_band(self, metres: f32) -> Self {
        Self { rubber_band: Some(metres), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Allowed(0.0..=1.0, "").check("aggression", self.aggression)?;
        Allowed(0.0..=60.0 / SPELL, "").check("mistakes", self.mistakes)?;
        Allowed(0.0..=60.0, "s").check("boost", self.boost)?;
        Allowed(0.1..=1e6, "m").check_all("rubber_band", self.rubber_band)
    }

    /// The seconds for which the driver holds off a quicker one.
    pub(super) fn patience(&self) -> f32 {
        PATIENCE * self.aggression / (1.0 - self.aggression)
    }

    /// The mistake that the driver with this `number` is making at a `time` in seconds, if any.
    pub(super) fn mistake(&self, number: u64, time: f64) -> Option<Mistake> {
        if self.mistakes == 0.0 {
            return None;
        }
        let mut hasher = fnv::FnvHasher::default();
        for word in [(time / SPELL) as u64, number, self.seed.into()] {
            hasher.write(&word.to_le_bytes());
        }
        // The hash of two spells in a row is much alike, until it is hashed again.
        hasher.write(&hasher.finish().to_be_bytes());
        let roll = f64::from((hasher.finish() >> 16) as u16) / 65_536.0;
        let odds = f64::from(self.mistakes) * SPELL / 60.0;
        (roll < odds).then_some(if roll < 0.5 * odds { Mistake::Hesitation } else { Mistake::Overdriving })
    }

    /// What the rubber band does to a driver who has a `skill` and a `lead`.
    pub(super) fn pull(&self, skill: f32, lead: Option<Lead>) -> Pull {
        let Some((length, lead)) = self.rubber_band.zip(lead) else {
            return Pull { skill, speed: f32::MAX, is_catching_up: false };
        };
        let tension = ((lead.metres.abs() / length - BAND_SLACK) / (BAND_TAUT - BAND_SLACK)).clamp(0.0, 1.0);
        let is_behind = lead.metres < 0.0;
        let slack = BAND_HELD * length - lead.metres;
        Pull {
            skill: skill + (f32::from(is_behind) - skill) * tension,
            speed: (lead.player_speed + (2.0 * BAND_BRAKING * slack.abs()).sqrt().copysign(slack)).max(0.0),
            is_catching_up: is_behind && tension > 0.0,
        }
    }
}
