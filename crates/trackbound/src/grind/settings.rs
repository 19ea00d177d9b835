//! How a rider grinds, as plain data.

use crate::setting::{Rule, Tunable, change, settings, words};
use crate::track::Rail;
use crate::{Error, Value};

words! {
    /// The speed that a rider has as it catches a rail.
    pub enum EntrySpeed {
        /// All that it had, turned along the rail, but for what its own jump added.
        #[default]
        Whole = "whole",
        /// The part of its velocity that was along the rail.
        Along = "along",
        /// The [same](GrindSettings::speed) every time.
        Constant = "constant",
    }
}

settings! {
    /// How a rider catches, rides and leaves rails. A rail may [change](Rail::set) any of it for itself.
    #[derive(Copy)]
    pub struct GrindSettings {
        /// How near the feet must pass to a rail.
        reach / with_reach: f64 = 0.4, 0.0..=20.0, "m";
        /// The greatest angle between the rider's course and the rail, seen from above. 90 catches any crossing.
        angle / with_angle: f64 = std::f64::consts::FRAC_PI_2, 0.0..=90.0, "degrees";
        /// Whether the rider catches a rail without the grind button.
        automatic / with_automatic: bool = true;
        /// How long the body takes to move onto the rail.
        settle_time / with_settle_time: f64 = 0.15, 0.0..=10.0, "s";
        /// The speed that a grind starts with: the rider's `whole` speed, the part `along` the rail, or a `constant`
        /// one.
        entry / with_entry: EntrySpeed = EntrySpeed::Whole;
        /// The speed that every grind starts with, if the entry is `constant`.
        speed / with_speed: f64 = 10.0, 0.0..=2000.0, "m/s";
        /// The least speed that a grind starts with.
        least_speed / with_least_speed: f64 = 0.0, 0.0..=2000.0, "m/s";
        /// The greatest speed that a grind ever reaches.
        greatest_speed / with_greatest_speed: f64 = 2000.0, 0.0..=2000.0, "m/s";
        /// Scales gravity along the rail.
        gravity / with_gravity: f64 = 1.0, 0.0..=100.0, "";
        /// The rail's friction, as the height that a rider loses for each metre.
        friction / with_friction: f64 = 0.03, 0.0..=10.0, "";
        /// The deceleration that the air gives a rider, over its speed squared.
        drag / with_drag: f64 = 1e-4, 0.0..=10.0, "1/m";
        /// The acceleration of the player's full push or brake.
        push / with_push: f64 = 3.0, 0.0..=1000.0, "m/s²";
        /// A rider flies off a corner, or a join, that turns further than this.
        corner / with_corner: f64 = 60.0_f64.to_radians(), 0.0..=180.0, "degrees";
        /// The speed that a jump adds along the rider's up.
        jump_speed / with_jump_speed: f64 = 4.5, 0.0..=1000.0, "m/s";
        /// How far to the side a hop finds a parallel rail.
        hop_reach / with_hop_reach: f64 = 3.0, 0.0..=100.0, "m";
        /// How long a hop to a parallel rail takes.
        hop_time / with_hop_time: f64 = 0.3, 0.0..=10.0, "s";
        /// The least time before a rider can catch the rail that it has just left.
        cooldown / with_cooldown: f64 = 0.25, 0.0..=100.0, "s";
    }
}

impl GrindSettings {
    /// These settings with no friction or drag.
    #[must_use]
    pub fn lossless(self) -> Self {
        Self { friction: 0.0, drag: 0.0, ..self }
    }

    /// Changes a setting by its key, as a file or a flag does. An empty key takes a table of settings.
    ///
    /// # Errors
    /// If there is no such key, or the value is of the wrong kind or out of range. Nothing is then changed.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Error> {
        change(self, key, &value.into(), Self::check)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.verify(&Rule::NONE)
    }

    /// The settings with a `rail`'s own changes applied.
    pub(super) fn on(mut self, rail: Option<&Rail>) -> Self {
        for (key, value) in rail.iter().flat_map(|rail| &rail.overrides) {
            // Each was checked when it was given to the rail.
            _ = self.assign(key, value, &Rule::NONE);
        }
        self
    }
}

impl Rail {
    /// Changes one of the [`GrindSettings`] of the rail's riders, by its key, for as long as they catch or ride this
    /// rail.
    ///
    /// # Errors
    /// If there is no such key, or the value is of the wrong kind or out of range.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Error> {
        let mut changed = GrindSettings::default().with_reach(self.reach);
        let value = value.into();
        change(&mut changed, key, &value, GrindSettings::check)?;
        self.reach = changed.reach;
        match value {
            Value::Table(table) => self.overrides.extend(table),
            value => self.overrides.push((key.to_owned(), value)),
        }
        Ok(())
    }
}
