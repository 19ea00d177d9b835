//! What a train is, as plain data.

use crate::setting::{Rule, Tunable, change, list, settings};
use crate::{Error, Setting, Value};

/// The name and the TOML of the preset that is a train.
pub const PRESET: (&str, &str) = ("coaster", include_str!("../../presets/coaster.toml"));

settings! {
    /// Everything that makes one train differ from another. The default is the `coaster` preset. Its mass does not
    /// matter: every force is given as an acceleration.
    #[derive(Copy)]
    pub struct TrainSettings {
        /// They weigh the same. With one, the train is a point.
        cars / with_cars: u32 = 6, 1.0..=1000.0, "";
        /// From the middle of one car to the next, along the track's line.
        car_spacing / with_car_spacing: f64 = 2.0, 0.0..=100.0, "m";
        /// In each car, for the ride's capacity.
        seats / with_seats: u32 = 4, 0.0..=1000.0, "";
        /// How far above the track's own heartline its riders feel their g.
        heartline / with_heartline: f64 = 0.0, -100.0..=100.0, "m";
        /// The height that it loses for each metre, whatever the load on its wheels.
        friction / with_friction: f64 = 0.03, 0.0..=10.0, "";
        /// The deceleration that the air gives a rider, over its speed squared.
        drag / with_drag: f64 = 1e-4, 0.0..=10.0, "1/m";
    }
}

impl TrainSettings {
    /// The same train with no friction or drag.
    #[must_use]
    pub fn lossless(self) -> Self {
        Self { friction: 0.0, drag: 0.0, ..self }
    }

    /// The train's length from nose to tail, in metres.
    pub fn length(&self) -> f64 {
        f64::from(self.cars) * self.car_spacing
    }

    /// Changes a setting by its key, as a file or a flag does. An empty key takes a table of settings.
    ///
    /// # Errors
    /// If there is no such key, or the value is of the wrong kind or out of range. Nothing is then changed.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Error> {
        change(self, key, &value.into(), Self::check)
    }

    /// Every setting, with its key, value, unit, range and meaning.
    pub fn list(&self) -> Vec<Setting> {
        list(self)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.verify(&Rule::NONE)
    }

    /// How many metres a car is ahead of the train's middle. Car 0 is the front one.
    #[inline]
    pub(crate) fn car_offset(&self, car: u32) -> f64 {
        (0.5 * f64::from(self.cars - 1) - f64::from(car)) * self.car_spacing
    }
}
