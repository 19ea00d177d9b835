//! Solves the springs and tyres of all the wheels together.
//!
//! It starts from last tick's impulses and sweeps the wheels in alternating order. In steady driving that start is
//! nearly right, and when parked it is exactly right, which is why nothing creeps.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::feeler::Contact;
use super::laws::engine;
use super::laws::spring::{Gains, off_stop};
use super::laws::tyre::{Effort, Planar, Tyre, slip_angle};
use super::patch::{Patch, Yield};
use super::row::{Motion, Row};
use super::step::Tick;
use super::{Body, Controls, MAX_WHEELS, Push, Vehicle};
use crate::STANDARD_GRAVITY;
use crate::math::Real;

/// Sweeps end once none changes a wheel's force by more than this share of the standard weight: when rolling, and
/// when parked. What is left over is next tick's start, so it delays a force and does not lose it.
pub(crate) const SETTLED: (f32, f32) = (0.01, 0.001);
pub(crate) const MOST_SWEEPS: usize = 8;
/// How much faster than the ground a wheel spins when the drive is twice its grip, in m/s. It is only for show.
const WHEELSPIN: f32 = 10.0;

/// What one wheel remembers. Forces are per unit of the vehicle's mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Corner {
    pub gains: Gains<f32>,
    pub contact: Option<Contact>,
    pub load: f32,
    pub traction: Planar<f32>,
    /// Over the ground, and of the tread: in m/s.
    pub speed: Planar<f32>,
    pub tread: f32,
    pub skid: f32,
    pub spin: f64,
}

/// What the controls ask of all the wheels together, as impulses.
struct Demand {
    drive: f32,
    engine_braking: f32,
    brake: f32,
    handbrake: f32,
}

impl Vehicle {
    /// Applies the springs, tyres, engine and brakes. It says whether any wheel carries a load.
    pub(super) fn roll(&mut self, body: &mut Body, controls: &Controls, tick: &Tick) -> bool {
        let motion = Motion::of(body, &tick.axes);
        let demand = self.demand(controls, &motion, tick.dt);
        let strain = self.strain(body, tick);

        let mut patches = ArrayVec::<Patch, MAX_WHEELS>::new();
        for wheel in 0..self.corners.len() {
            self.add_patch(&mut patches, wheel, &motion, &demand, strain.as_ref(), tick);
            let corner = &mut self.corners[wheel];
            (corner.load, corner.traction, corner.speed, corner.skid) = Default::default();
        }
        let mut change = Motion::default();
        patches.iter().for_each(|patch| patch.warm(&mut change));
        if self.chassis.has_bars {
            self.join_bars(&mut patches);
        }
        let settled = if strain.is_some() { SETTLED.1 } else { SETTLED.0 } * STANDARD_GRAVITY * tick.dt;
        for sweep in 0..MOST_SWEEPS {
            let mut most = 0.0_f32;
            for step in 0..patches.len() {
                let index = if sweep % 2 == 0 { step } else { patches.len() - 1 - step };
                let from_bar =
                    |(other, damping): (u8, f32)| damping * patches[usize::from(other)].normal.speed(&change);
                let from_bar = patches[index].bar.map_or(0.0, from_bar);
                most = most.at_least(patches[index].improve(&mut change, from_bar));
            }
            if most < settled {
                break;
            }
        }
        change.add_to(body, &tick.axes);

        let mut slip = None;
        for patch in patches.iter().filter(|patch| patch.load > 0.0) {
            let speed = self.remember(patch, &change, tick.dt);
            slip = Some(slip.unwrap_or(0.0_f32).at_least(speed.side.abs() + speed.along.abs()));
            if let Some(other) = self.corners[patch.wheel].contact.and_then(|on| on.body.filter(|_| on.mobility > 0.0))
            {
                let impulse = tick.axes * patch.impulse() * -self.settings.mass;
                self.request.pushes.push(Push { body: other, point: body.position + tick.axes * patch.arm, impulse });
            }
        }
        for (corner, wheel) in self.corners.iter_mut().zip(&self.settings.wheels) {
            // A wheel in the air spins on, until it is braked.
            corner.tread *= f32::from(corner.load > 0.0 || demand.brake == 0.0);
            corner.spin += f64::from(corner.tread * tick.dt / wheel.radius);
        }
        self.update_hold(body, slip);
        slip.is_some()
    }

    /// Keeps a loaded wheel's result for the next tick and for the game, and returns its speed over the ground.
    #[inline]
    fn remember(&mut self, patch: &Patch, change: &Motion, dt: f32) -> Planar<f32> {
        let (corner, per_second, speed) = (&mut self.corners[patch.wheel], 1.0 / dt, patch.speed(change));
        corner.load = patch.load * per_second;
        corner.traction = Planar { side: patch.traction.side * per_second, along: patch.traction.along * per_second };
        (corner.speed, corner.tread) = (speed, speed.along);
        if patch.tyre.slides(patch.traction, patch.load) {
            corner.tread = patch.tyre.tread(speed.along, patch.load, WHEELSPIN);
            corner.skid = Vec3::new(speed.side, speed.along - corner.tread, 0.0).length();
        }
        speed
    }

    fn demand(&mut self, controls: &Controls, motion: &Motion, dt: f32) -> Demand {
        let ground = self.sensed.ground_velocity;
        let speed = ground.z - motion.linear.z;
        self.turn_wheels(controls, motion, speed, dt);
        let (throttle, brake) = engine::pedals(controls.throttle, controls.brake, speed);
        let drive = self.drive(throttle, controls.shift, speed, dt);
        let (brakes, per_newton) = (&self.settings.brakes, dt / self.settings.mass);
        Demand {
            drive,
            engine_braking: self.settings.engine.braking * (1.0 - throttle.abs()) * per_newton,
            brake: brakes.force * brake * per_newton,
            handbrake: if self.is_drifting() { 0.0 } else { brakes.handbrake * controls.handbrake * per_newton },
        }
    }

    /// Where a wheel points, with any length.
    #[inline]
    pub(super) fn heading(&self, index: usize) -> Vec3 {
        let (wheel, mount) = (&self.settings.wheels[index], &self.chassis.mounts[index]);
        let heading = self.chassis.rack.heading(self.steer, (mount.anchor.x, wheel.steer), self.is_drifting());
        mount.forward * heading.along + mount.right * heading.side
    }

    /// Adds a wheel that may touch the ground in this tick.
    #[inline]
    fn add_patch(
        &self,
        patches: &mut ArrayVec<Patch, MAX_WHEELS>,
        index: usize,
        motion: &Motion,
        demand: &Demand,
        strain: Option<&Motion>,
        tick: &Tick,
    ) {
        let (wheel, mount, corner) = (&self.settings.wheels[index], &self.chassis.mounts[index], &self.corners[index]);
        let (Some(contact), tyres, dt) = (&corner.contact, &self.settings.tyres, tick.dt) else { return };
        let arm = mount.anchor - contact.normal * contact.height;
        let velocity = motion.at(arm) - contact.velocity;
        // A damper that answered a light body's every twitch would shake it harder each tick.
        let give = contact.mobility * self.settings.mass;
        let unheeded = if give > 0.0 {
            1.0 - (give * mount.share * corner.gains.damping_in_a_tick()).recip().min(1.0)
        } else {
            0.0
        };
        let rising = (velocity + contact.velocity * unheeded).dot(contact.normal)
            - if contact.is_on_track() { tick.rise } else { 0.0 };
        let squeeze = wheel.radius - contact.height;
        let touches = squeeze >= -wheel.droop;
        if !touches && squeeze - 2.0 * rising * dt < wheel.travel {
            return;
        }

        let side = self.scrape.aligned(self.heading(index)).cross(contact.normal).normalize_or(mount.right);
        let along = contact.normal.cross(side);
        let speed = Planar { side: velocity.dot(side), along: velocity.dot(along) };
        // The new velocity belongs to the middle of the tick, by when the nose has turned. Without this a corner
        // would cost speed in proportion to the tick's length.
        let turned = -0.5 * dt * speed.along * motion.angular.dot(contact.normal);
        let strain = strain.map(|strain| strain.at(arm));
        let bias = strain.unwrap_or_default();

        let row = |direction: Vec3, start: f32| Row::new(arm, direction, self.chassis.agility, start);
        let normal = row(contact.normal, rising);
        let side = row(side, speed.side + bias.dot(side) - turned);
        let along = row(along, speed.along + bias.dot(along));
        let grip = self.scales.grip * contact.grip;
        let stiffness =
            tyres.stiffness * mount.stiffness[usize::from(speed.along < 0.0)] * mount.share * STANDARD_GRAVITY * dt;
        let softness = if strain.is_some() { 0.0 } else { speed.along.abs() / stiffness.max(1e-9) };
        let sideways = if wheel.slip_grip.0.is_empty() { None } else { wheel.slip_grip.at(slip_angle(speed).abs()) };
        let friction = Planar { side: sideways.unwrap_or(1.0), along: tyres.friction * wheel.grip * grip };
        let effort = Effort {
            drive: demand.drive * mount.drive,
            brake: demand.brake * mount.brake + demand.engine_braking * mount.drive,
            handbrake: demand.handbrake * mount.handbrake,
        };
        let (load, traction) =
            (corner.load * dt, Planar { side: corner.traction.side * dt, along: corner.traction.along * dt });
        let (past_stop, weight) = (squeeze - wheel.travel, mount.share * tick.weight * dt);
        let gives = Planar { side: side.give + give, along: along.give + give };
        patches.push(Patch {
            wheel: index,
            arm,
            strut: touches.then(|| {
                corner.gains.strut(mount.share, mount.preload * tick.weight, squeeze + contact.warp, normal.give)
            }),
            stop: off_stop(past_stop, dt),
            tyre: Tyre::new(friction, tyres.rolling_friction, weight, softness, gives, effort),
            firmness: normal.give.recip(),
            ground: (give > 0.0).then_some(Yield { give, traction }),
            bar: None,
            load,
            traction,
            normal,
            side,
            along,
        });
    }

    /// Ties the two wheels of each axle together by its anti-roll bar, if both are on the ground.
    fn join_bars(&self, patches: &mut [Patch]) {
        for index in 0..patches.len() {
            let wheel = patches[index].wheel;
            let (mount, corner) = (&self.chassis.mounts[wheel], &self.corners[wheel]);
            let Some(other) =
                patches.iter().position(|other| Some(other.wheel) == mount.partner && other.strut.is_some())
            else {
                continue;
            };
            let squeeze = |wheel: usize| {
                self.corners[wheel].contact.map_or(0.0, |on| self.settings.wheels[wheel].radius - on.height)
            };
            let twist = squeeze(wheel) - squeeze(patches[other].wheel);
            let patch = &mut patches[index];
            let give = patch.firmness.recip();
            patch.bar =
                patch.strut.as_mut().map(|strut| (other as u8, corner.gains.add_bar(strut, mount.bar, twist, give)));
        }
    }
}
