//! Checkpoints that may stand anywhere, on a track or off one.

use glam::DVec3;

use super::Timing;
use crate::Error;
use crate::error::{Allowed, refuse_any};

/// A disc that must be passed through, the way that it faces.
#[doc(alias = "checkpoint")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Gate {
    /// The position of the gate's middle, in metres.
    #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
    pub position: DVec3,
    /// The direction in which to go through the gate. It may have any length.
    #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
    pub facing: DVec3,
    /// The gate's radius, in metres.
    pub radius: f64,
}

impl Gate {
    /// A gate of `radius` metres, with its middle at `position`, to be passed the way that it is `facing`.
    pub const fn new(position: DVec3, facing: DVec3, radius: f64) -> Self {
        Self { position, facing, radius }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Allowed::COORDINATE.check_all("position", self.position.to_array())?;
        Allowed::DIRECTION.check_all("facing", self.facing.to_array())?;
        refuse_any(&[("facing", self.facing == DVec3::ZERO)], "this direction is zero")?;
        Allowed(0.001..=1e6, "m").check("radius", self.radius)
    }

    /// The share of a straight move at which it goes through the gate, from 0 to 1. `None` if it does not.
    pub fn crossing(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let [before, after] = [from, to].map(|point| (point - self.position).dot(self.facing));
        let crosses_plane = before < 0.0 && after >= 0.0;
        if !crosses_plane {
            return None;
        }
        let share = before / (before - after);
        (from.lerp(to, share).distance(self.position) <= self.radius).then_some(share)
    }
}

/// One vehicle's way through a list of gates, in order. Each ends a sector, and the last ends a lap.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoints {
    pub(crate) timing: Timing,
}

impl Checkpoints {
    /// Starts the clock, with the first of these `gates` to come. Give every later call the same ones.
    pub fn new(gates: &[Gate]) -> Self {
        Self { timing: Timing::new(gates.len().max(1)) }
    }

    /// Notes a move that took `dt` seconds. If that ends a lap, it returns the time in seconds.
    pub fn advance(&mut self, gates: &[Gate], [from, to]: [DVec3; 2], dt: f64) -> Option<f64> {
        if !dt.is_finite() {
            return None;
        }
        self.timing.run(dt);
        let mut done = 0.0;
        loop {
            done = gates.get(self.timing.sector())?.crossing(from, to).filter(|&share| share >= done)?;
            if let Some(time) = self.timing.split(dt * (1.0 - done)) {
                return Some(time);
            }
        }
    }

    /// The vehicle's laps and sectors. The sector that it is in is the number of its next gate.
    pub fn timing(&self) -> &Timing {
        &self.timing
    }
}
