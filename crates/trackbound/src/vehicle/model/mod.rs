//! All that follows from a vehicle's settings and the length of a tick. No tick changes it.

mod chassis;
mod coupling;
mod gearing;
pub(crate) mod hull;
mod mount;
mod thrusters;
mod tuning;

use std::sync::Arc;

pub(crate) use chassis::{AIR_DENSITY, Chassis};
pub(crate) use coupling::Coupling;
pub(crate) use gearing::{Gearing, RPM_PER_RADIAN};
pub(crate) use mount::{QuadMounts, WheelMount};
pub(crate) use thrusters::ThrusterLayout;
pub(crate) use tuning::Tuning;

use super::state::Mode;
use super::{MAX_WHEELS, Settings};

/// The most groups of four wheels that a vehicle can have.
pub(super) const MAX_QUADS: usize = MAX_WHEELS / 4;

/// A vehicle's settings, and what is derived from them. The large parts seldom change, so a copy shares them.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub settings: Arc<Settings>,
    pub chassis: Arc<Chassis>,
    pub tuning: Tuning,
}

impl Model {
    /// A model that is not yet tuned to any length of tick.
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            chassis: Chassis::new(&settings, &Coupling::default()).into(),
            settings: settings.into(),
            tuning: Tuning::default(),
        }
    }

    /// Takes new settings, and stays tuned to the same length of tick.
    pub(super) fn set_settings(&mut self, settings: Settings) {
        let dt = self.tuning.dt;
        *self = Self::new(settings);
        self.tune(dt);
    }

    /// Takes a new `coupling`, and stays tuned to the same length of tick.
    pub(super) fn couple(&mut self, coupling: Coupling) {
        let dt = std::mem::take(&mut self.tuning).dt;
        self.chassis = Chassis::new(&self.settings, &coupling).into();
        self.tune(dt);
    }

    /// Works out the gains for ticks of `dt` seconds, unless the model has them already.
    #[inline]
    pub fn tune(&mut self, dt: f32) {
        if self.tuning.dt != dt {
            self.tuning = Tuning::new(&self.settings, &self.chassis, dt);
        }
    }

    /// Uses another model's copy of the settings, if they are equal.
    pub(super) fn share_with(&mut self, other: &Self) {
        if self.settings == other.settings && self.chassis.coupling == other.chassis.coupling {
            self.settings = other.settings.clone();
            self.chassis = other.chassis.clone();
        }
    }

    /// The height of the centre of mass at rest on the flat in a `mode`, in metres.
    #[inline]
    pub(super) fn ride_height(&self, mode: Mode) -> f32 {
        match mode {
            Mode::Hover => self.chassis.thrusters.ride_height,
            Mode::Wheels | Mode::Fly => self.chassis.ride_height,
        }
    }

    /// How far above its ride height a hovering vehicle still takes its up from the ground, in metres.
    pub(super) fn hover_range(&self) -> f32 {
        let hover = &self.settings.hover;
        hover.reach.max(if hover.ground_gravity > 0.0 { hover.ground_range } else { 0.0 })
    }

    /// How far above its ride height a hovering vehicle counts as near the ground, in metres. There the shape of its
    /// hull matters, and a road is measured along its normal.
    pub(super) fn hover_near_range(&self) -> f32 {
        self.hover_range().max(self.settings.magnet.reach + self.settings.jump_height) + self.chassis.radius
    }
}
