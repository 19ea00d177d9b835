//! What a track's bank is measured from, and banking for a speed.

use glam::DVec3;

use super::channel::{Channel, Keyed};
use super::datum::Datum;
use super::line::Line;
use crate::error::Allowed;
use crate::math::rotation::turned;
use crate::{Error, STANDARD_GRAVITY};

/// Which way is up where the bank is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Roll {
    /// The right vector is horizontal. Through a slope of over 60°, where the horizon says little, it takes the least
    /// twist that comes out level either way up. So a loop needs no help.
    Level,
    /// The track is level at the start, and then never twists. A circuit's leftover twist is spread evenly over the
    /// lap.
    Transport,
    /// Up follows the marks' up directions, with the least twist between them.
    Up,
}

/// Banks each bend so that a rider at one speed feels no sideways force. Marks' banks are added to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "banking", alias = "superelevation")]
pub struct AutoBank {
    /// The design speed, in m/s.
    pub speed: f64,
    /// The greatest bank either way, in radians. 80° by default.
    pub limit: f64,
    /// The gravity that the rider feels, in m/s², in world space.
    pub gravity: DVec3,
}

impl AutoBank {
    /// Banking for a design `speed` in m/s, under standard gravity.
    pub fn new(speed: f64) -> Self {
        Self { speed, limit: 80_f64.to_radians(), gravity: DVec3::NEG_Y * f64::from(STANDARD_GRAVITY) }
    }

    /// Sets the [limit](Self::limit).
    #[must_use]
    pub fn with_limit(self, limit: f64) -> Self {
        Self { limit, ..self }
    }

    /// Sets the [gravity](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: DVec3) -> Self {
        Self { gravity, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Allowed(0.0..=1000.0, "m/s").check("design_speed", self.speed)?;
        Allowed(0.0..=90.0, "degrees").check("max_bank", self.limit.to_degrees())?;
        Allowed::GRAVITY.check_all("gravity", self.gravity.to_array())
    }

    /// The keys of the bank along `line`, measured from the `datum` turned by `ups`.
    pub(super) fn keys(&self, line: &Line, datum: &Datum, ups: &Channel) -> Vec<Keyed> {
        /// Keys are this many seconds apart at the design speed.
        const KEY_SECONDS: f64 = 0.15;
        /// Keys are no closer than this many metres.
        const MIN_KEY_SPACING: f64 = 1.0;
        /// Each key is blended with this many on either side, so that a sudden bend is still rolled into.
        const BLEND: isize = 4;
        /// Over a crest, the load is taken to be this share of the weight, or the track would flip over.
        const MIN_LOAD: f64 = 0.5;

        let length = line.extent.length;
        let closed = line.extent.closed;
        let count = (length / (KEY_SECONDS * self.speed).max(MIN_KEY_SPACING)).ceil().max(4.0);
        let step = length / count;
        let bank = |i: usize| {
            let distance = step * i as f64;
            let from = distance - 0.5 * step;
            let to = distance + 0.5 * step;
            let (from, to) = if closed { (from, to) } else { (from.max(0.0), to.min(length)) };
            let change = line.position_and_direction(to, false).1 - line.position_and_direction(from, true).1;
            let curvature =
                change.normalize_or_zero() * (2.0 * libm::asin((0.5 * change.length()).min(1.0)) / (to - from));
            let (piece, x) = line.find(distance);
            let forward = line.pieces[piece].forward(x);
            let right = turned(datum.at(piece, x).0, forward, ups.value(distance));
            let felt = curvature * (self.speed * self.speed) - self.gravity;
            let load = felt.dot(right.cross(forward)).abs().max(MIN_LOAD * self.gravity.length()).max(1e-6);
            libm::atan(felt.dot(right) / load).clamp(-self.limit, self.limit)
        };
        let raw: Vec<f64> = (0..count as usize + usize::from(!closed)).map(bank).collect();
        let last = raw.len() as isize - 1;
        let at = |i: isize| raw[if closed { i.rem_euclid(last + 1) } else { i.clamp(0, last) } as usize];
        let weight = |j: isize| (BLEND + 1 - j.abs()) as f64 / ((BLEND + 1) * (BLEND + 1)) as f64;
        (0..=last).map(|i| (step * i as f64, (-BLEND..=BLEND).map(|j| weight(j) * at(i + j)).sum())).collect()
    }
}
