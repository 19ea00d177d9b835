//! What a train is, as plain data.

use glam::Vec3;

use crate::error::refuse_any;
use crate::setting::{Rule, Tunable, change, list, settings};
use crate::{Error, Setting, ShortList, Value};

/// The name and the TOML of the preset that is a train.
pub const PRESET: (&str, &str) = ("coaster", include_str!("../../presets/coaster.toml"));

/// The mass of a car that is given none, in kg.
const CAR_MASS: f32 = 1000.0;

settings! {
    /// Everything that makes one train differ from another. The default is the `coaster` preset. Its whole mass matters
    /// only in a collision: every force is given as an acceleration.
    #[derive(Copy)]
    pub struct TrainSettings {
        /// The number of cars. With one, the train is a point.
        cars / with_cars: u32 = 6, 1.0..=1000.0, "";
        /// From the middle of one car to the next, along the track's line.
        car_spacing / with_car_spacing: f64 = 2.0, 0.0..=100.0, "m";
        /// The mass of each car from the front, for up to 32. The last stands for all the rest. With none, each is 1,000 kg.
        masses / with_masses: ShortList<f32, 32> = ShortList::default(), 0.001..=1e7, "kg";
        /// In each car, for the ride's capacity.
        seats / with_seats: u32 = 4, 0.0..=1000.0, "";
        /// How far above the track's own heartline its riders feel their g.
        heartline / with_heartline: f64 = 0.0, -100.0..=100.0, "m";
        /// Where up to 8 riders' hearts are in each car: to the right of the heartline, above it, and behind the car's
        /// middle. With none, they are on the heartline.
        seat_places / with_seat_places: ShortList<Vec3, 8> = ShortList::default(), -100.0..=100.0, "m";
        /// How far the riders lean back. At −90 they fly face down, and their g is along their own axes.
        seat_pitch / with_seat_pitch: f64 = 0.0, -180.0..=180.0, "degrees";
        /// How the cars swing from side to side.
        swing / with_swing: Swing = Swing::default();
        /// How the cars spin about their own upright axis.
        spin / with_spin: Spin = Spin::default();
        /// The room that each rider needs.
        envelope / with_envelope: Envelope = Envelope::default();
        /// The height that it loses for each metre, whatever the load on its wheels.
        friction / with_friction: f64 = 0.03, 0.0..=10.0, "";
        /// The deceleration that the air gives a rider, over its speed squared.
        drag / with_drag: f64 = 1e-4, 0.0..=10.0, "1/m";
    }

    /// Cars that hang from a hinge, as on a suspended coaster.
    #[derive(Copy)]
    pub struct Swing {
        /// How far the hinge is above the riders' hearts. With 0 the cars do not swing.
        length / with_length: f64 = 0.0, 0.0..=100.0, "m";
        /// How fast the dampers take away the rate of a swing.
        damping / with_damping: f64 = 1.0, 0.0..=1000.0, "1/s";
        /// The furthest that a car can swing either way.
        limit / with_limit: f64 = std::f64::consts::FRAC_PI_2, 0.0..=180.0, "degrees";
    }

    /// Cars that turn freely, because their load is off their axis.
    #[derive(Copy)]
    pub struct Spin {
        /// How far a car's centre of mass is behind its axis. With 0 the cars do not spin.
        imbalance / with_imbalance: f64 = 0.0, 0.0..=100.0, "m";
        /// The radius of gyration of a car about its centre of mass.
        radius / with_radius: f64 = 0.8, 0.05..=100.0, "m";
        /// How fast the dampers take away the rate of a spin.
        damping / with_damping: f64 = 0.3, 0.0..=1000.0, "1/s";
    }

    /// The box round a rider's heart that nothing else may reach into.
    #[derive(Copy)]
    pub struct Envelope {
        /// How far the box reaches to either side of a rider's heart.
        side / with_side: f64 = 0.8, 0.0..=100.0, "m";
        /// How far the box reaches above a rider's heart.
        above / with_above: f64 = 1.1, 0.0..=100.0, "m";
        /// How far the box reaches below a rider's heart.
        below / with_below: f64 = 1.0, 0.0..=100.0, "m";
    }
}

impl TrainSettings {
    /// This train with no friction or drag.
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
        /// A shorter pendulum than this, in metres, would swing faster than it is stepped.
        const SHORTEST_SWING: f64 = 0.1;

        self.verify(&Rule::NONE)?;
        let is_too_short = self.swing.length > 0.0 && self.swing.length < SHORTEST_SWING;
        refuse_any(&[("length", is_too_short)], "this must be 0, or 0.1 m or more")
            .map_err(|error| error.within("swing"))?;
        refuse_any(&[("spin", self.swings() && self.spins())], "a car can swing or spin, but not both")
    }

    /// Whether the cars swing.
    pub fn swings(&self) -> bool {
        self.swing.length > 0.0
    }

    /// Whether the cars spin.
    pub fn spins(&self) -> bool {
        self.spin.imbalance > 0.0
    }

    /// The mass of a car, counted from 0 at the front, in kg.
    pub fn car_mass(&self, car: u32) -> f64 {
        self.masses.get(car as usize).or(self.masses.last()).copied().unwrap_or(CAR_MASS).into()
    }

    /// The mass of the whole train, in kg.
    pub fn mass(&self) -> f64 {
        (0..self.cars).map(|car| self.car_mass(car)).sum()
    }

    /// Where the riders' hearts are in a car, from the heartline. There is always at least one place.
    pub fn places(&self) -> &[Vec3] {
        if self.seat_places.is_empty() { &[Vec3::ZERO] } else { &self.seat_places }
    }

    /// How many metres a car is ahead of the train's middle. Car 0 is the front one.
    #[inline]
    pub(crate) fn car_offset(&self, car: u32) -> f64 {
        (0.5 * f64::from(self.cars - 1) - f64::from(car)) * self.car_spacing
    }
}
