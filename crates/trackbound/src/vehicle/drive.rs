//! From the pedals to a push: the engine, and the gearbox if there is one.

use std::f32::consts::TAU;

use super::laws::engine;
use super::{Event, Vehicle};

/// An automatic gearbox changes up at this share of the rev limiter, at the latest.
const UPSHIFT_AT: f32 = 0.97;
/// An automatic gearbox changes down only to a gear that would be under this share of the rev limiter.
const DOWNSHIFT_BELOW: f32 = 0.85;
/// An automatic gearbox changes down only to a gear that would pull this many times as hard.
const DOWNSHIFT_GAIN: f32 = 1.05;

/// What a gearbox remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gearbox {
    /// From 0.
    pub gear: usize,
    /// The seconds of a shift that are left.
    pub shifting: f32,
    /// The forward speed and the throttle of the last tick.
    pub speed: f32,
    pub throttle: f32,
}

impl Vehicle {
    /// The gear that it is in, from 1, or −1 while it drives backwards. `None` with no gearbox.
    pub fn gear(&self) -> Option<i32> {
        let gear = if self.gearbox.throttle < 0.0 { -1 } else { self.gearbox.gear as i32 + 1 };
        (!self.settings.gears.ratios.is_empty()).then_some(gear)
    }

    /// The engine's speed, in turns a minute. `None` with no gearbox.
    pub fn rpm(&self) -> Option<f32> {
        let gears = &self.settings.gears;
        let Gearbox { gear, speed, .. } = self.gearbox;
        let gear = if speed < 0.0 { 0 } else { gear };
        self.gear().map(|_| (speed.abs() * self.rpm_per_speed(gear)).max(gears.idle).min(gears.limiter))
    }

    /// The [shift](super::Controls::shift) that an automatic gearbox would make now. It is 0 while the lever is held,
    /// so it can be passed straight back as the control.
    pub fn shift_advice(&self) -> i8 {
        let Gearbox { gear, speed, shifting, .. } = self.gearbox;
        if shifting > 0.0 || self.last.shift != 0 { 0 } else { self.better_gear(gear, speed) }
    }

    fn better_gear(&self, gear: usize, speed: f32) -> i8 {
        let gears = &self.settings.gears;
        let speed = speed.max(0.0);
        let revs = |gear: usize| speed * self.rpm_per_speed(gear) / gears.limiter;
        let pull = |gear: usize| self.pull(gear, speed);
        if gear + 1 < gears.ratios.len() && (revs(gear) > UPSHIFT_AT || pull(gear + 1) > pull(gear)) {
            1
        } else if gear > 0 && revs(gear - 1) < DOWNSHIFT_BELOW && pull(gear - 1) > DOWNSHIFT_GAIN * pull(gear) {
            -1
        } else {
            0
        }
    }

    fn rpm_per_speed(&self, gear: usize) -> f32 {
        self.settings.gears.ratios[gear] / self.chassis.drive_radius * (60.0 / TAU)
    }

    /// The push of full throttle in a gear, in newtons, with no regard to the limiter.
    fn pull(&self, gear: usize, speed: f32) -> f32 {
        let gears = &self.settings.gears;
        let rpm = (speed * self.rpm_per_speed(gear)).max(gears.idle);
        gears.torque.at(rpm).unwrap_or(0.0) * gears.ratios[gear] / self.chassis.drive_radius
    }

    /// The push of full throttle at a forward `speed`, in newtons.
    pub(crate) fn full_push(&self, speed: f32) -> f32 {
        self.full_push_in(self.gearbox.gear, speed)
    }

    /// The same in any gear.
    pub(crate) fn full_push_in(&self, gear: usize, speed: f32) -> f32 {
        let settings = &self.settings.engine;
        let push = match self.settings.gears.ratios.len() {
            0 => engine::push(speed, settings.force, settings.power) * settings.curve.at(speed.abs()).unwrap_or(1.0),
            _ => self.pull(if speed < 0.0 { 0 } else { gear }, speed.abs()),
        };
        push * self.scales.power
    }

    /// The acceleration of full throttle in the best gear, and what drag and rolling take from it, in m/s².
    pub(crate) fn best_push(&self, speed: f32) -> (f32, f32) {
        let gears = &self.settings.gears;
        let rolling = if self.hovering { 0.0 } else { self.settings.tyres.rolling_friction };
        let usable = (0..gears.ratios.len()).filter(|&gear| speed * self.rpm_per_speed(gear) < gears.limiter);
        let push = if gears.ratios.is_empty() {
            self.full_push(speed)
        } else {
            usable.map(|gear| self.pull(gear, speed)).fold(0.0, f32::max)
        };
        (push / self.settings.mass, self.chassis.drag * speed * speed + rolling * crate::STANDARD_GRAVITY)
    }

    /// Takes the gear that suits a forward `speed`, at once.
    pub(super) fn engage(&mut self, speed: f32) {
        let gear = (0..self.settings.gears.ratios.len()).find(|&gear| self.better_gear(gear, speed) < 1).unwrap_or(0);
        self.gearbox = Gearbox { gear, speed, ..Gearbox::default() };
    }

    /// Takes a [gear](Self::gear), at once.
    pub(crate) fn select_gear(&mut self, gear: i32) {
        self.gearbox.gear = usize::try_from(gear).unwrap_or(0).saturating_sub(1);
        self.keep_gear();
    }

    /// Keeps the gear, if the settings still have it.
    pub(super) fn keep_gear(&mut self) {
        self.gearbox.gear = self.gearbox.gear.min(self.settings.gears.ratios.len().saturating_sub(1));
    }

    /// Works the gearbox, and returns the engine's impulse per unit of mass.
    pub(super) fn drive(&mut self, throttle: f32, lever: i8, speed: f32, dt: f32) -> f32 {
        let mut gearbox = Gearbox { speed, throttle, ..self.gearbox };
        let impulse = self.drive_through(&mut gearbox, if lever == self.last.shift { 0 } else { lever }, dt);
        if gearbox.gear != std::mem::replace(&mut self.gearbox, gearbox).gear {
            self.events.push(Event::Shift { gear: gearbox.gear as i32 + 1 });
        }
        impulse
    }

    /// The same for any `gearbox`, at its own speed and throttle, and for a lever that has just been `pressed`.
    pub(crate) fn drive_through(&self, gearbox: &mut Gearbox, pressed: i8, dt: f32) -> f32 {
        let mut driven = dt;
        let mut top_speed = f32::MAX;
        if !self.settings.gears.ratios.is_empty() {
            self.shift(gearbox, pressed);
            let cut = gearbox.shifting.min(dt);
            gearbox.shifting -= cut;
            driven = dt - cut;
            top_speed = self.settings.gears.limiter / self.rpm_per_speed(gearbox.gear);
        }
        let impulse = gearbox.throttle * self.full_push_in(gearbox.gear, gearbox.speed) * driven / self.settings.mass;
        engine::governed(impulse, gearbox.speed, self.settings.engine.reverse_speed, top_speed)
    }

    fn shift(&self, gearbox: &mut Gearbox, pressed: i8) {
        let gears = &self.settings.gears;
        let Gearbox { gear, speed, shifting, .. } = *gearbox;
        let change =
            if pressed == 0 && gears.automatic && shifting == 0.0 { self.better_gear(gear, speed) } else { pressed };
        let next = gear.saturating_add_signed(change.into()).min(gears.ratios.len() - 1);
        if next != gear {
            gearbox.gear = next;
            gearbox.shifting = gears.shift_time;
        }
    }
}
