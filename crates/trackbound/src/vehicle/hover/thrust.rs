//! Solves the lift of all the thrusters together.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Craft, Pad};
use crate::vehicle::laws::spring::Suspension;
use crate::vehicle::row::{Motion, Row};
use crate::vehicle::step::Tick;
use crate::vehicle::{Body, Hover, Law, MAX_THRUSTERS, Push, Spring, Vehicle};

/// Sweeps end once none changes a thruster's acceleration by more than this, in m/s².
const SETTLED: f32 = 1e-3;
const MOST_SWEEPS: usize = 24;
/// It skims rough ground wholly once that raises it by this share of its hover height.
const SKIMMING: f32 = 0.2;

/// The spring that a law is, less any integral term.
pub(super) fn spring_of(hover: &Hover) -> Spring {
    let rate = (hover.pid.coil * hover.pid.proportional).sqrt();
    match hover.law {
        Law::Spring => hover.spring,
        Law::Pid => Spring::new(rate / TAU, (0.5 * hover.pid.coil * hover.pid.derivative / rate.max(1e-3)).min(10.0)),
    }
}

/// What one thruster reads.
struct Reading {
    pad: usize,
    at: Vec2,
    /// How far it is under its set height, and how fast the ground rises.
    compression: f32,
    surge: f32,
}

impl Craft {
    /// A rigid body can only follow a plane, and controllers that each chased their own error would fight. So they all
    /// read the plane that fits best, and sum its errors. No sum asks for more than the `most` that they can give.
    fn agree(&mut self, readings: &mut [Reading], hover: &Hover, most: f32, dt: f32) {
        let compression = self.scatter.fit(readings.iter().map(|reading| (reading.at, reading.compression)));
        let surge = self.scatter.fit(readings.iter().map(|reading| (reading.at, reading.surge)));
        let rate = (hover.pid.integral / hover.pid.proportional.max(1e-3) * dt).min(1.0);
        let limit = (most / (hover.pid.coil * hover.pid.proportional).max(1e-3)).min(hover.height);
        // A greater error than that is a landing, which would only wind the sums up.
        let is_landing = compression.level.abs() > limit;
        for (reading, pad) in readings.iter_mut().zip(&mut self.pads) {
            reading.compression = compression.at(reading.at);
            reading.surge = surge.at(reading.at);
            pad.trim += rate * if is_landing { -pad.trim } else { reading.compression };
        }
        let scale = limit / self.pads.iter().map(|pad| pad.trim.abs()).fold(limit, f32::max);
        for pad in self.pads.iter_mut() {
            pad.trim *= scale;
        }
    }
}

impl Vehicle {
    /// Pushes, or pulls, along the common up. The body is to `lean` by this rotation vector, and has this `weight`
    /// against them. It says whether any thruster did.
    pub(super) fn thrust(&mut self, body: &mut Body, lean: Vec3, weight: f32, tick: &Tick) -> bool {
        let mut readings = self.read_ground(lean, tick);
        let hover = &self.settings.hover;
        let craft = &mut self.craft;
        let dt = tick.dt;
        let most = hover.cushion + weight.max(0.0);
        if hover.law == Law::Pid && readings.len() == craft.pads.len() {
            craft.agree(&mut readings, hover, most, dt);
        }

        let least = if hover.law == Law::Pid && !self.leaping { weight.max(0.0) - hover.cushion } else { 0.0 };
        let motion = Motion::of(body, &tick.axes);
        let up = tick.axes.mul_transpose_vec3(craft.up());
        let flow = craft.memory.swell + if self.sensed.on_track { tick.rise } else { 0.0 };
        let jet = |reading: &Reading| {
            let pad = &craft.pads[reading.pad];
            // Thrusters that cannot balance the mass, such as one that is off centre, are trimmed until they do.
            let arm = pad.anchor - craft.balance;
            let row = Row::new(arm, up, self.chassis.inv_inertia, motion.at(arm).dot(up) - flow - reading.surge);
            (
                row,
                craft.gains.lift.suspension(pad.share, weight.max(0.0), reading.compression + pad.trim, row.give),
                pad.force * dt,
            )
        };
        let mut jets: ArrayVec<(Row, Suspension<f32>, f32), MAX_THRUSTERS> = readings.iter().map(jet).collect();
        let mut change = Motion::default();
        for (row, _, impulse) in jets.iter() {
            row.push(&mut change, *impulse);
        }
        for _ in 0..MOST_SWEEPS {
            let mut greatest = 0.0_f32;
            for ((row, suspension, impulse), reading) in jets.iter_mut().zip(&readings) {
                let share = craft.pads[reading.pad].share * dt;
                let better =
                    suspension.balance(*impulse, row.speed(&change)).min(most * share).max(least.min(0.0) * share);
                row.push(&mut change, better - *impulse);
                greatest = greatest.max((better - std::mem::replace(impulse, better)).abs());
            }
            if greatest < SETTLED * dt {
                break;
            }
        }
        change.add_to(body, &tick.axes);

        for pad in craft.pads.iter_mut() {
            pad.force = 0.0;
        }
        for (&(.., impulse), reading) in jets.iter().zip(&readings) {
            let up = craft.up();
            let pad = &mut craft.pads[reading.pad];
            pad.force = impulse / dt;
            let Some((ground, carrier)) = pad.ground.and_then(|on| Some((on, on.carrier?))) else { continue };
            if carrier.mobility > 0.0 && impulse != 0.0 {
                let point = body.position + tick.axes * pad.anchor - up * ground.height;
                self.request.pushes.push(Push {
                    body: carrier.body,
                    point,
                    impulse: up * (-impulse * self.settings.mass),
                });
            }
        }
        jets.iter().any(|jet| jet.2 != 0.0)
    }

    /// What each thruster that has ground in reach makes of it.
    ///
    /// Where waves are too tall and quick to follow, they all see a level plane instead, which lies over the crests.
    fn read_ground(&self, lean: Vec3, tick: &Tick) -> ArrayVec<Reading, MAX_THRUSTERS> {
        let hover = &self.settings.hover;
        let memory = &self.craft.memory;
        let up = self.craft.up();
        let raised = self.raised();
        let skims = memory.over_mean.map_or(0.0, |_| (raised / (SKIMMING * hover.height)).min(1.0));
        let reading = |(index, pad): (usize, &Pad)| {
            let ground = pad.ground?;
            let arm = tick.axes * pad.anchor;
            let over_crests = memory.over_mean.unwrap_or(0.0) + arm.dot(up) - raised;
            let height = ground.height + (over_crests - ground.height) * skims;
            // The soft law's damper reads the body alone, which is why ripples pass beneath it.
            let expected = pad.expected.filter(|_| hover.law == Law::Pid);
            (height <= pad.rest + hover.reach).then(|| Reading {
                pad: index,
                at: pad.anchor.xz(),
                compression: pad.rest + lean.cross(arm).dot(up) - height,
                surge: expected.map_or(0.0, |expected| (expected - ground.height) * (1.0 - skims) / tick.dt),
            })
        };
        self.craft.pads.iter().enumerate().filter_map(reading).collect()
    }

    /// Notes the height that each thruster's own motion will give it. The rest of the change will be the ground's.
    pub(super) fn expect_heights(&mut self, body: &Body, spin: Vec3, tick: &Tick) {
        let up = self.craft.up();
        let flow = self.craft.memory.swell + if self.sensed.on_track { tick.rise } else { 0.0 };
        for pad in &mut self.craft.pads {
            let rising = (body.velocity + spin.cross(tick.axes * pad.anchor)).dot(up) - flow;
            pad.expected = pad.ground.map(|ground| ground.height + rising * tick.dt);
        }
    }
}
