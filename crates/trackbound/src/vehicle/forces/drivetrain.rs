//! From the pedals to a force: the engine, and the gearbox if there is one.

use std::f32::consts::TAU;

use crate::vehicle::event::Events;
use crate::vehicle::kernel::drive::Drive;
use crate::vehicle::laws::engine;
use crate::vehicle::model::Model;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Event, Gears, Scales, Settings};

/// An automatic gearbox changes up at this share of the rev limiter, at the latest.
const UPSHIFT_AT: f32 = 0.97;
/// An automatic gearbox changes down only to a gear that would be under this share of the rev limiter.
const DOWNSHIFT_BELOW: f32 = 0.85;
/// An automatic gearbox changes down only to a gear that would pull this many times as hard.
const DOWNSHIFT_GAIN: f32 = 1.05;
/// One radian a second is this many turns a minute.
const RPM_PER_RADIAN: f32 = 60.0 / TAU;

/// What a gearbox remembers.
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
    /// Whether a manual gearbox changes gear as an automatic one would, because nothing works its lever.
    pub is_unattended: bool,
}

impl Gearbox {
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

/// Works the pedals and the gearbox at a forward `speed` over the ground.
#[inline]
pub(in crate::vehicle) fn update_drivetrain(
    tick: &Tick,
    speed: f32,
    gearbox: &mut Gearbox,
    events: &mut Events,
) -> Drive<f32> {
    let powertrain = &tick.dynamics.powertrain;
    let mut drive = powertrain.work_pedals(&tick.controls.axes(), speed, tick.scales.power);
    gearbox.speed = speed;
    gearbox.throttle = drive.throttle;
    if powertrain.has_curves > 0.0 {
        let old_gear = gearbox.gear;
        drive.impulse = Drivetrain::new(tick.model, tick.scales).drive(gearbox, tick.shift_press, tick.dt);
        if gearbox.gear != old_gear {
            events.push(Event::Shift { gear: gearbox.gear as i32 + 1 });
        }
    }
    drive
}

/// A vehicle's engine and gears. Gears are counted from 0, and speeds are forwards, in m/s.
pub(crate) struct Drivetrain<'a> {
    settings: &'a Settings,
    /// The mean radius of the driven wheels, in metres.
    wheel_radius: f32,
    /// What the game multiplies the engine's force by.
    power_scale: f32,
}

impl<'a> Drivetrain<'a> {
    #[inline]
    pub fn new(model: &'a Model, scales: Scales) -> Self {
        Self { settings: &model.settings, wheel_radius: model.chassis.drive_radius, power_scale: scales.power }
    }

    /// Runs a `gearbox` for a tick at its own speed and throttle, after a `shift_press` of the lever. It returns the
    /// engine's impulse per unit of mass.
    pub fn drive(&self, gearbox: &mut Gearbox, shift_press: i8, dt: f32) -> f32 {
        let settings = self.settings;
        let mut driven_time = dt;
        let mut top_speed = f32::MAX;
        if !settings.gears.ratios.is_empty() {
            self.shift(gearbox, shift_press);
            let cut_time = gearbox.shift_time_left.min(dt);
            gearbox.shift_time_left -= cut_time;
            driven_time = dt - cut_time;
            top_speed = settings.gears.limiter / self.rpm_per_speed(gearbox.gear);
        }
        let impulse = gearbox.throttle * self.full_force(gearbox.gear, gearbox.speed) * driven_time / settings.mass;
        engine::governed(impulse, gearbox.speed, settings.engine.reverse_speed, top_speed)
    }

    /// The force of full throttle in a `gear` at a `speed`, in newtons. Reverse has the ratio of the first gear.
    pub fn full_force(&self, gear: usize, speed: f32) -> f32 {
        let engine = &self.settings.engine;
        let force = if self.settings.gears.ratios.is_empty() {
            engine::full_force(speed, engine.force, engine.power) * engine.curve.at(speed.abs()).unwrap_or(1.0)
        } else {
            self.force_in_gear(if speed < 0.0 { 0 } else { gear }, speed.abs())
        };
        force * self.power_scale
    }

    /// The force of full throttle at a `speed` in the best gear, in newtons.
    pub fn best_force(&self, speed: f32) -> f32 {
        let gears = &self.settings.gears;
        if gears.ratios.is_empty() {
            return self.full_force(0, speed);
        }
        let usable = (0..gears.ratios.len()).filter(|&gear| speed * self.rpm_per_speed(gear) < gears.limiter);
        usable.map(|gear| self.force_in_gear(gear, speed)).fold(0.0, f32::max)
    }

    /// The engine's speed, in turns a minute. With no gears it is `None`.
    pub fn rpm(&self, gearbox: &Gearbox) -> Option<f32> {
        let gears = &self.settings.gears;
        if gears.ratios.is_empty() {
            return None;
        }
        let gear = if gearbox.speed < 0.0 { 0 } else { gearbox.gear };
        Some((gearbox.speed.abs() * self.rpm_per_speed(gear)).max(gears.idle).min(gears.limiter))
    }

    /// A gearbox that is in the gear that suits a `speed`.
    pub fn gearbox_at(&self, speed: f32) -> Gearbox {
        let gear = (0..self.settings.gears.ratios.len()).find(|&gear| self.best_shift(gear, speed) < 1).unwrap_or(0);
        Gearbox { gear, speed, ..Gearbox::default() }
    }

    /// The shift that an automatic gearbox makes from a `gear` at a `speed`: 1 for up, −1 for down, or 0.
    pub fn best_shift(&self, gear: usize, speed: f32) -> i8 {
        let gears = &self.settings.gears;
        let speed = speed.max(0.0);
        let revs = |gear: usize| speed * self.rpm_per_speed(gear) / gears.limiter;
        let force = |gear: usize| self.force_in_gear(gear, speed);
        if gear + 1 < gears.ratios.len() && (revs(gear) > UPSHIFT_AT || force(gear + 1) > force(gear)) {
            1
        } else if gear > 0 && revs(gear - 1) < DOWNSHIFT_BELOW && force(gear - 1) > DOWNSHIFT_GAIN * force(gear) {
            -1
        } else {
            0
        }
    }

    /// Changes gear as the lever was moved, or else as an automatic gearbox would.
    fn shift(&self, gearbox: &mut Gearbox, shift_press: i8) {
        let gears = &self.settings.gears;
        let is_automatic =
            shift_press == 0 && (gears.automatic || gearbox.is_unattended) && gearbox.shift_time_left == 0.0;
        let change = if is_automatic { self.best_shift(gearbox.gear, gearbox.speed) } else { shift_press };
        let next = gearbox.gear.saturating_add_signed(change.into()).min(gears.ratios.len() - 1);
        if next != gearbox.gear {
            gearbox.gear = next;
            gearbox.shift_time_left = gears.shift_time;
        }
    }

    /// The engine's turns a minute for each m/s, in a `gear`.
    fn rpm_per_speed(&self, gear: usize) -> f32 {
        self.settings.gears.ratios[gear] / self.wheel_radius * RPM_PER_RADIAN
    }

    /// The force that the torque curve gives in a `gear` at a `speed`, in newtons, with no regard to the limiter.
    fn force_in_gear(&self, gear: usize, speed: f32) -> f32 {
        let gears = &self.settings.gears;
        let rpm = (speed * self.rpm_per_speed(gear)).max(gears.idle);
        gears.torque.at(rpm).unwrap_or(0.0) * gears.ratios[gear] / self.wheel_radius
    }
}
