//! From the pedals to a force: the engine, and the gearbox if there is one.

use super::flywheel::{Flywheel, Load};
use super::gearbox::Gearbox;
use crate::STANDARD_GRAVITY;
use crate::vehicle::event::Events;
use crate::vehicle::kernel::drive::Drive;
use crate::vehicle::laws::engine;
use crate::vehicle::model::{Gearing, Model, RPM_PER_RADIAN};
use crate::vehicle::tick::Tick;
use crate::vehicle::{Event, Scales, Settings};

/// An automatic gearbox changes up at this share of the rev limiter, at the latest.
const UPSHIFT_AT: f32 = 0.97;
/// An automatic gearbox changes down only to a gear that would be under this share of the rev limiter.
const DOWNSHIFT_BELOW: f32 = 0.85;
/// An automatic gearbox changes down only to a gear that would pull this many times as hard.
const DOWNSHIFT_GAIN: f32 = 1.05;
/// No vehicle's top speed is over this many m/s.
const FASTEST: f32 = 2000.0;

/// Works the pedals and the gearbox at a forward `speed` over the ground.
#[inline]
pub(in crate::vehicle) fn update_drivetrain(
    tick: &Tick,
    speed: f32,
    gearbox: &mut Gearbox,
    events: &mut Events,
) -> Drive<f32> {
    let powertrain = &tick.dynamics.powertrain;
    let controls = tick.controls.axes();
    let engine_speed = if tick.scales.speed == 1.0 { speed } else { speed / tick.scales.speed };
    let mut drive = powertrain.work_pedals(&controls, engine_speed, tick.scales.power);
    gearbox.speed = speed;
    gearbox.throttle = drive.throttle;
    if powertrain.has_curves > 0.0 {
        let drivetrain = Drivetrain::new(tick.model, tick.scales);
        if let Some(event) = drivetrain.drive(gearbox, tick.shift_press, controls.clutch, tick.dt, &mut drive) {
            events.push(event);
        }
    }
    drive
}

/// A vehicle's engine and gears. Gears are counted from 0, and speeds are forwards, in m/s.
pub(crate) struct Drivetrain<'a> {
    settings: &'a Settings,
    gearing: &'a Gearing,
    /// What the game multiplies the engine's force by.
    power_scale: f32,
    /// What the game multiplies the top speed by. The engine works as it would at the vehicle's speed over this.
    speed_scale: f32,
}

impl<'a> Drivetrain<'a> {
    #[inline]
    pub fn new(model: &'a Model, scales: Scales) -> Self {
        Self::of(&model.settings, &model.chassis.gearing, scales)
    }

    #[inline]
    pub fn of(settings: &'a Settings, gearing: &'a Gearing, scales: Scales) -> Self {
        Self { settings, gearing, power_scale: scales.power, speed_scale: scales.speed.max(Scales::LEAST_SPEED) }
    }

    /// Runs a `gearbox` for a tick at its own speed and throttle, after a `shift_press` of the lever and with the `clutch`
    /// pedal down so far. It replaces the engine's part of a `drive`, and tells what became of any shift.
    pub fn drive(
        &self,
        gearbox: &mut Gearbox,
        shift_press: i8,
        clutch: f32,
        dt: f32,
        drive: &mut Drive<f32>,
    ) -> Option<Event> {
        let settings = self.settings;
        let mut event = None;
        if settings.gears.ratios.is_empty() {
            drive.impulse = gearbox.throttle * (1.0 - clutch) * self.full_force(0, gearbox.speed) * dt / settings.mass;
        } else {
            event = self.shift(gearbox, shift_press);
            let cut_time = self.wait_for_shift(gearbox, dt);
            self.turn_engine(gearbox, 1.0 - clutch, dt - cut_time, drive);
        }
        let reverse_speed = settings.engine.reverse_speed * self.speed_scale;
        drive.impulse = engine::governed(drive.impulse, gearbox.speed, reverse_speed, f32::MAX);
        event
    }

    /// Lets a tick of `dt` seconds pass for any shift that is under way, and returns how much of it the drive is cut for.
    fn wait_for_shift(&self, gearbox: &mut Gearbox, dt: f32) -> f32 {
        let cut_time = gearbox.shift_time_left.min(dt);
        if cut_time == 0.0 {
            return 0.0;
        }
        if self.settings.gears.rev_match {
            gearbox.rpm +=
                (self.rpm_in_gear(gearbox.gear, gearbox.speed) - gearbox.rpm) * cut_time / gearbox.shift_time_left;
        } else {
            gearbox.rpm *= libm::expf(-self.gearing.drag_per_rpm * RPM_PER_RADIAN / self.gearing.inertia * cut_time);
        }
        gearbox.shift_time_left -= cut_time;
        cut_time
    }

    /// Turns the engine for so many `seconds`, with this share of the clutch `engaged`.
    fn turn_engine(&self, gearbox: &mut Gearbox, engaged: f32, seconds: f32, drive: &mut Drive<f32>) {
        let Settings { gears, engine, mass, .. } = self.settings;
        let is_backwards = gearbox.throttle < 0.0 || (gearbox.throttle == 0.0 && gearbox.speed < 0.0);
        let (way, gear) = if is_backwards { (-1.0, 0) } else { (1.0, gearbox.gear) };
        let leverage = self.leverage(gear);
        let rpm_per_speed = leverage * RPM_PER_RADIAN;
        let per_torque = leverage * seconds / mass;
        let idle = gears.idle.min(gears.limiter) / rpm_per_speed;
        let top_speed = if is_backwards && engaged > 0.0 { engine.reverse_speed.max(idle) } else { f32::MAX };
        let flywheel = Flywheel {
            speed: (gearbox.rpm / rpm_per_speed).max(idle),
            idle,
            limit: (gears.limiter / rpm_per_speed).min(top_speed),
            inertia: self.inertia_share(gear),
            drag: self.gearing.drag_per_rpm * rpm_per_speed * per_torque,
            throttle: gearbox.throttle.abs(),
        };
        let load = Load {
            speed: way * gearbox.speed / self.speed_scale,
            inv_mass: self.speed_scale.recip(),
            clutch: engaged * self.gearing.clutch_torque * self.power_scale.max(1.0) * per_torque,
            traction: gearbox.traction * seconds + drive.brake,
            has_traction_control: gears.traction_control,
        };
        let turn = flywheel.turn(&load, |speed| self.torque(speed * rpm_per_speed) * self.power_scale * per_torque);
        gearbox.rpm = turn.speed * rpm_per_speed;
        drive.impulse = way * turn.impulse;
        drive.wheelspin = way * turn.wheelspin * self.speed_scale;
        // At a crawl the engine's drag acts as a brake does, so that it stops the vehicle and does not back it up.
        let is_crawling = load.speed < idle;
        drive.engine_braking =
            if is_crawling { engaged * (1.0 - flywheel.throttle) * flywheel.drag * idle } else { 0.0 };
    }

    /// The force of full throttle in a `gear` at a `speed`, in newtons. Reverse has the ratio of the first gear.
    pub fn full_force(&self, gear: usize, speed: f32) -> f32 {
        let engine = &self.settings.engine;
        let force = if self.settings.gears.ratios.is_empty() {
            let speed = speed / self.speed_scale;
            engine::full_force(speed, engine.force, engine.power) * engine.curve.at(speed.abs()).unwrap_or(1.0)
        } else {
            self.force_in_gear(if speed < 0.0 { 0 } else { gear }, speed)
        };
        force * self.power_scale
    }

    /// The force of full throttle at a `speed` in the best gear, in newtons, and the engine's inertia in that gear as a
    /// share of the vehicle's mass.
    pub fn best_force(&self, speed: f32) -> (f32, f32) {
        let gears = &self.settings.gears;
        if gears.ratios.is_empty() {
            return (self.full_force(0, speed), 0.0);
        }
        let usable = (0..gears.ratios.len()).filter(|&gear| self.revs(gear, speed) < 1.0);
        let forces = usable.map(|gear| (self.force_in_gear(gear, speed), self.inertia_share(gear)));
        forces.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }

    /// The speed that full throttle holds on the flat against rolling friction and a `drag` in 1/m, in m/s.
    pub fn top_speed(&self, drag: f32) -> f32 {
        /// The search halves its range so many times.
        const HALVINGS: usize = 24;

        let settings = self.settings;
        let rolling = if settings.wheels.is_empty() { 0.0 } else { settings.tyres.rolling_friction * STANDARD_GRAVITY };
        let mut range = [0.0, FASTEST];
        for _ in 0..HALVINGS {
            let speed = 0.5 * (range[0] + range[1]);
            let gains = self.best_force(speed).0 / settings.mass > drag * speed * speed + rolling;
            range[usize::from(!gains)] = speed;
        }
        range[1]
    }

    /// The engine's speed, in turns a minute. With no gears it is `None`.
    pub fn rpm(&self, gearbox: &Gearbox) -> Option<f32> {
        let gears = &self.settings.gears;
        (!gears.ratios.is_empty()).then(|| gearbox.rpm.max(gears.idle.min(gears.limiter)))
    }

    /// A gearbox that is in the gear that suits a `speed`.
    pub fn gearbox_at(&self, speed: f32) -> Gearbox {
        let gear = (0..self.settings.gears.ratios.len()).find(|&gear| self.best_shift(gear, speed) < 1).unwrap_or(0);
        let mut gearbox = Gearbox { gear, speed, traction: Gearbox::ENDLESS_TRACTION, ..Gearbox::default() };
        self.match_revs(&mut gearbox);
        gearbox
    }

    /// Brings the engine at once to the speed that its gear gives it.
    pub fn match_revs(&self, gearbox: &mut Gearbox) {
        if !self.settings.gears.ratios.is_empty() {
            gearbox.rpm = self.rpm_in_gear(if gearbox.speed < 0.0 { 0 } else { gearbox.gear }, gearbox.speed);
        }
    }

    /// The shift that an automatic gearbox makes from a `gear` at a `speed`: 1 for up, −1 for down, or 0.
    pub fn best_shift(&self, gear: usize, speed: f32) -> i8 {
        let speed = speed.max(0.0);
        let revs = |gear: usize| self.revs(gear, speed);
        let force = |gear: usize| self.force_in_gear(gear, speed);
        if gear + 1 < self.settings.gears.ratios.len() && (revs(gear) > UPSHIFT_AT || force(gear + 1) > force(gear)) {
            1
        } else if gear > 0 && revs(gear - 1) < DOWNSHIFT_BELOW && force(gear - 1) > DOWNSHIFT_GAIN * force(gear) {
            -1
        } else {
            0
        }
    }

    /// Changes gear as the lever was moved, or else as an automatic gearbox would.
    fn shift(&self, gearbox: &mut Gearbox, shift_press: i8) -> Option<Event> {
        let gears = &self.settings.gears;
        let is_automatic =
            shift_press == 0 && (gears.automatic || gearbox.is_unattended) && gearbox.shift_time_left == 0.0;
        let change = if is_automatic { self.best_shift(gearbox.gear, gearbox.speed) } else { shift_press };
        let next = gearbox.gear.saturating_add_signed(change.into()).min(gears.ratios.len() - 1);
        if next == gearbox.gear {
            return None;
        }
        if next < gearbox.gear && self.revs(next, gearbox.speed) > 1.0 {
            return Some(Event::ShiftRefused {});
        }
        gearbox.gear = next;
        gearbox.shift_time_left = gears.shift_time;
        if gears.rev_match && gears.shift_time == 0.0 {
            self.match_revs(gearbox);
        }
        Some(Event::Shift { gear: next as i32 + 1 })
    }

    /// The force at the tyres for each N·m of the engine's torque, in a `gear`.
    fn leverage(&self, gear: usize) -> f32 {
        self.settings.gears.ratios[gear] / self.gearing.wheel_radius
    }

    /// The engine's inertia in a `gear`, as a share of the vehicle's mass.
    fn inertia_share(&self, gear: usize) -> f32 {
        (self.gearing.inertia * self.leverage(gear).powi(2) / self.settings.mass).max(1e-9)
    }

    /// The turns a minute of an engine that is tied to the wheels in a `gear` at a `speed`, unless it would idle.
    fn rpm_in_gear(&self, gear: usize, speed: f32) -> f32 {
        (speed.abs() / self.speed_scale * self.leverage(gear) * RPM_PER_RADIAN).max(self.settings.gears.idle)
    }

    /// The engine's speed in a `gear` at a `speed`, as a share of the limiter's.
    fn revs(&self, gear: usize, speed: f32) -> f32 {
        speed / self.speed_scale * self.leverage(gear) * RPM_PER_RADIAN / self.settings.gears.limiter
    }

    /// The torque of full throttle at so many turns a minute, in N·m.
    fn torque(&self, rpm: f32) -> f32 {
        self.settings.gears.torque.at(rpm).unwrap_or(0.0)
    }

    /// The force that the torque curve gives in a `gear` at a `speed`, in newtons, with no regard to the limiter.
    fn force_in_gear(&self, gear: usize, speed: f32) -> f32 {
        self.torque(self.rpm_in_gear(gear, speed)) * self.leverage(gear)
    }
}
