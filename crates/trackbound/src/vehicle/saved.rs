//! What a saved game holds of a vehicle's handling.
//!
//! This type is a file format. A field may be added with a default, and none may be changed or taken away.

use super::state::VehicleState;
use super::{Effects, Scales};
use crate::Error;
use crate::error::Allowed;

/// A vehicle's engine speed, drift, timed effects and lean.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct SavedHandling {
    /// What the game multiplies the top speed by.
    speed_scale: f32,
    /// What the game also multiplies the top speed by, off the road.
    off_road_scale: f32,
    /// The engine's speed in turns a minute, or 0 if that is to follow from the gear.
    rpm: f32,
    /// How much longer a change of gear takes, in seconds.
    shift_left: f32,
    /// The way that a drift turns: 1 to the right, −1 to the left, and 0 for no drift.
    drift: f32,
    /// How long the drift has been charging, in seconds.
    drift_charge: f32,
    /// How much longer a timed boost lasts, in seconds.
    boost_left: f32,
    /// How much longer a spin-out lasts, in seconds.
    spin_left: f32,
    /// How long that spin-out is in all, in seconds.
    spin_time: f32,
    /// How many turns to the right that spin-out makes in all.
    spin_turns: f32,
    /// A bike's lean to the right, in degrees.
    lean: f32,
    /// How long a bike has been down, in seconds.
    time_fallen: f32,
}

impl Default for SavedHandling {
    fn default() -> Self {
        Self {
            speed_scale: 1.0,
            off_road_scale: 1.0,
            rpm: 0.0,
            shift_left: 0.0,
            drift: 0.0,
            drift_charge: 0.0,
            boost_left: 0.0,
            spin_left: 0.0,
            spin_time: 0.0,
            spin_turns: 0.0,
            lean: 0.0,
            time_fallen: 0.0,
        }
    }
}

impl SavedHandling {
    pub(super) fn of(state: &VehicleState) -> Self {
        let memory = &state.transient;
        let Effects { boost_left, spin_left, spin_time, spin_turns, .. } = memory.effects;
        Self {
            speed_scale: state.scales.speed,
            off_road_scale: state.scales.off_road,
            rpm: state.gearbox.rpm,
            shift_left: state.gearbox.shift_time_left,
            drift: memory.drift.direction,
            drift_charge: memory.drift_charge,
            boost_left,
            spin_left,
            spin_time,
            spin_turns,
            lean: memory.balance.lean.to_degrees(),
            time_fallen: memory.balance.time_fallen,
        }
    }

    /// Refuses values that no vehicle could have had.
    pub fn check(&self) -> Result<(), Error> {
        const SECONDS: Allowed = Allowed(0.0..=1e10, "s");

        Allowed(0.0..=1e12, "rpm").check("rpm", self.rpm)?;
        Allowed(-1.0..=1.0, "").check("drift", self.drift)?;
        SECONDS.check("shift_left", self.shift_left)?;
        SECONDS.check("drift_charge", self.drift_charge)?;
        SECONDS.check("boost_left", self.boost_left)?;
        SECONDS.check("spin_time", self.spin_time)?;
        Allowed(0.0..=self.spin_time.into(), "s").check("spin_left", self.spin_left)?;
        Allowed(-100.0..=100.0, "").check("spin_turns", self.spin_turns)?;
        Allowed(-90.0..=90.0, "degrees").check("lean", self.lean)?;
        SECONDS.check("time_fallen", self.time_fallen)
    }

    pub(super) fn load_into(self, state: &mut VehicleState) {
        let Self { boost_left, spin_left, spin_time, spin_turns, .. } = self;
        state.scales = Scales { speed: self.speed_scale, off_road: self.off_road_scale, ..state.scales }.in_range();
        if self.rpm > 0.0 {
            state.gearbox.rpm = self.rpm;
        }
        state.gearbox.shift_time_left = self.shift_left;
        let memory = &mut state.transient;
        memory.drift.direction = self.drift.round();
        memory.drift_charge = self.drift_charge;
        memory.effects = Effects { boost_left, spin_left, spin_time, spin_turns, ..Effects::default() };
        memory.balance.lean = self.lean.to_radians();
        memory.balance.time_fallen = self.time_fallen;
    }
}
