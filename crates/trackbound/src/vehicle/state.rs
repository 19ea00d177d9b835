//! What a vehicle remembers between ticks.
//!
//! A stage that needs to remember something gets a field of [`Transient`]. That is reset, copied into snapshots and kept
//! by a fleet as a whole, and is left out of saved games unless [`SavedHandling`] names it. A field that must outlast a
//! teleport goes into [`VehicleState`], and the compiler then asks what resetting and saving are to do with it.

use super::assists::attack::Lunge;
use super::assists::balance::Balance;
use super::assists::knock::Ploughing;
use super::collide::ContactTimer;
use super::forces::adhesion::Adhesion;
use super::forces::gearbox::Gearbox;
use super::forces::hover::{HoverMemory, ThrusterMemory};
use super::forces::parking::ParkingAnchor;
use super::forces::wheels::WheelMemory;
use super::kernel::barrier::BarrierScrape;
use super::laws::slide::DriftState;
use super::sense::survey::Scout;
use super::sense::touchdown::Touchdown;
use super::{Controls, Effects, SavedHandling, Scales, Settings};
use crate::Error;
use crate::grind::{Grinder, SavedGrinder};
use crate::track::ZoneWatch;

/// What a vehicle moves on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Its wheels hold it up and drive it.
    Wheels,
    /// Its thrusters hold it up, and its wheels do nothing.
    Hover,
    /// Its wings hold it up, and its wheels do nothing.
    Fly,
}

impl Mode {
    /// The mode that the `controls` ask for, as far as the vehicle has the parts for it.
    #[inline]
    pub fn chosen(settings: &Settings, controls: &Controls) -> Self {
        if controls.fly && settings.wings.area > 0.0 {
            Self::Fly
        } else if !settings.thrusters.is_empty() && (controls.hover || settings.wheels.is_empty()) {
            Self::Hover
        } else {
            Self::Wheels
        }
    }
}

/// All that a vehicle remembers between ticks.
#[derive(Clone, Debug)]
// The two large fields that a tick seldom reads come last, which `Vehicle::prefetch` counts on.
#[repr(C)]
pub(super) struct VehicleState {
    pub mode: Mode,
    /// The controls of the last step.
    pub controls: Controls,
    pub scales: Scales,
    /// The tangent of the steering angle in the last step.
    pub steer_tangent: f32,
    pub gearbox: Gearbox,
    pub transient: Transient,
    pub wheels: WheelMemory,
    pub thrusters: Vec<ThrusterMemory>,
    pub zones: ZoneWatch,
    pub grinder: Grinder,
}

/// What a vehicle remembers of its recent motion. All of it goes back to its default when the vehicle is put somewhere
/// else, and little of it is in a saved game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Transient {
    pub drift: DriftState<f32>,
    /// How long the drift has been charging, in seconds.
    pub drift_charge: f32,
    pub effects: Effects,
    pub balance: Balance,
    /// Whether the vehicle is in the air by its own jump, or by a barrier's kick.
    pub is_jumping: bool,
    /// How a hovercraft's search of its path stands.
    pub scout: Scout,
    /// How long the vehicle has lain on its side or its roof, in seconds.
    pub time_overturned: f32,
    /// How long it is since a wheel carried a load or a thruster reached the ground, in seconds.
    pub air_time: f32,
    /// The acceleration that boost zones gave in the last tick, for the next to apply, in m/s².
    pub zone_boost: f32,
    /// Where the vehicle stopped, while it is parked.
    pub parking: Option<ParkingAnchor>,
    pub adhesion: Adhesion,
    pub barrier: BarrierScrape<f32>,
    /// How long it is since the hull touched the ground.
    pub hull_contact: ContactTimer<f32>,
    /// What the vehicle remembers of a loose body that its hull has lately run into.
    pub ploughing: Option<Ploughing>,
    /// The work that the springs have taken from the vehicle, and may give back for nothing, in J/kg.
    pub spring_credit: f32,
    pub hover: HoverMemory,
    pub lunge: Lunge,
    pub touchdown: Touchdown,
}

impl Transient {
    /// Ends any drift, with no boost for its charge.
    pub fn end_drift(&mut self) {
        self.drift = DriftState::default();
        self.drift_charge = 0.0;
    }
}

/// The part of a vehicle's state that a saved game holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SavedState {
    pub scales: Scales,
    /// The gear, as [`Vehicle::gear`](super::Vehicle::gear) gives it.
    pub gear: Option<i32>,
    pub handling: SavedHandling,
    /// The grinder, which must have been checked against the tracks before it is loaded.
    pub grinder: SavedGrinder,
}

impl VehicleState {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Self {
            mode: Mode::chosen(settings, &Controls::default()),
            controls: Controls::default(),
            scales: Scales::default(),
            steer_tangent: 0.0,
            gearbox: Gearbox::default(),
            transient: Transient::default(),
            wheels: WheelMemory::new(settings.wheels.len()),
            thrusters: vec![ThrusterMemory::default(); settings.thrusters.len()],
            zones: ZoneWatch::default(),
            grinder: Grinder::new(settings.grind)?,
        })
    }

    /// Fits the state to new settings. The wheels that stay keep their loads, and the thrusters start afresh.
    pub fn resize(&mut self, settings: &Settings) -> Result<(), Error> {
        self.grinder.set_settings(settings.grind)?;
        self.wheels.resize(settings.wheels.len());
        self.thrusters = vec![ThrusterMemory::default(); settings.thrusters.len()];
        self.gearbox.limit_gear(&settings.gears);
        Ok(())
    }

    /// Drops all that has to do with where the vehicle was.
    pub fn reset(&mut self) {
        let Self {
            // What the player and the game have chosen stays.
            mode: _,
            controls: _,
            scales: _,
            steer_tangent: _,
            gearbox: _,
            transient,
            wheels,
            thrusters,
            zones,
            grinder,
        } = self;
        *transient = Transient::default();
        wheels.reset();
        thrusters.fill(ThrusterMemory::default());
        zones.teleport();
        *grinder = grinder.with_same_settings();
    }

    /// Drops all that has to do with hovering.
    pub fn reset_hover(&mut self) {
        self.transient.scout = Scout::default();
        self.transient.hover = HoverMemory::default();
        self.thrusters.fill(ThrusterMemory::default());
    }

    /// The part of the state that a saved game holds.
    pub fn save(&self, settings: &Settings) -> SavedState {
        let Self {
            scales,
            gearbox,
            grinder,
            // The racer saves the controls, and these follow from them.
            mode: _,
            controls: _,
            steer_tangent: _,
            // A loaded vehicle starts these afresh, as a teleported one does, but for its handling.
            transient: _,
            wheels: _,
            thrusters: _,
            zones: _,
        } = self;
        SavedState {
            handling: SavedHandling::of(self),
            scales: *scales,
            gear: gearbox.shown_gear(&settings.gears),
            grinder: grinder.save(),
        }
    }

    /// Takes back what was [saved](Self::save).
    pub fn load(&mut self, saved: SavedState, settings: &Settings) {
        let SavedState { scales, gear, grinder, handling: _ } = saved;
        self.grinder.resume(&grinder);
        self.scales = scales.in_range();
        if let Some(gear) = gear {
            self.gearbox.select(gear, &settings.gears);
        }
    }
}
