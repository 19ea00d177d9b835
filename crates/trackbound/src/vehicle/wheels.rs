//! Solves the springs and tyres of all the wheels together.
//!
//! It starts from last tick's impulses and sweeps the wheels in alternating order. In steady driving that start is
//! nearly right, and when parked it is exactly right, which is why nothing creeps.

use arrayvec::ArrayVec;
use glam::{Vec3, vec3};

use super::laws::engine;
use super::laws::spring::{Gains, Strut};
use super::laws::tyre::{Effort, Planar, Tyre};
use super::row::{Motion, Row};
use super::sense::Contact;
use super::step::Tick;
use super::{Body, Controls, MAX_WHEELS, Push, Request, Vehicle};
use crate::STANDARD_GRAVITY;
use crate::math::Real;

/// Sweeps end once none changes a wheel's force by more than this share of the standard weight: when rolling, and
/// when parked. What is left over is next tick's start, so it delays a force and does not lose it.
const SETTLED: (f32, f32) = (0.01, 0.001);
const MOST_SWEEPS: usize = 8;
/// A wheel that is past its stop is eased back at this rate (1/s), and never faster than this (m/s).
const RECOVERY: (f32, f32) = (10.0, 0.5);

/// What one wheel remembers. Forces are per unit of the vehicle's mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Corner {
    pub gains: Gains<f32>,
    pub contact: Option<Contact>,
    pub load: f32,
    pub traction: Planar<f32>,
}

/// What the controls ask of all the wheels together.
struct Demand {
    /// The tangent of the steering angle.
    steer: f32,
    /// Impulses.
    drive: f32,
    engine_braking: f32,
    brake: f32,
    handbrake: f32,
}

/// One wheel that may touch the ground in this tick.
struct Patch {
    wheel: usize,
    arm: Vec3,
    normal: Row,
    side: Row,
    along: Row,
    /// `None` while the wheel hangs free, and only its stop can act.
    strut: Option<Strut<f32>>,
    /// The least speed along the normal that keeps it off its stop.
    stop: f32,
    /// The impulse that takes away a unit of speed along the normal.
    firmness: f32,
    tyre: Tyre<f32>,
    load: f32,
    traction: Planar<f32>,
}

impl Vehicle {
    /// Applies the springs, tyres, engine and brakes.
    pub(super) fn roll(&mut self, body: &mut Body, controls: Controls, tick: &Tick, request: &mut Request) {
        let motion = Motion::of(body, &tick.axes);
        let ground = self.ground_velocity();
        let demand = self.demand(controls, ground.z - motion.linear.z, tick.dt);
        self.hold.carry(tick.axes * ground * tick.dt);
        let strain = self.hold.strain(body, self.chassis.ride_height, tick);

        let mut patches = ArrayVec::<Patch, MAX_WHEELS>::new();
        let mut change = Motion::default();
        for wheel in 0..self.corners.len() {
            if let Some(patch) = self.patch(wheel, &motion, &demand, strain.as_ref(), tick) {
                patch.push(&mut change, patch.load, patch.traction);
                patches.push(patch);
            }
            (self.corners[wheel].load, self.corners[wheel].traction) = Default::default();
        }
        let settled = if strain.is_some() { SETTLED.1 } else { SETTLED.0 } * STANDARD_GRAVITY * tick.dt;
        for sweep in 0..MOST_SWEEPS {
            let count = patches.len();
            let order = (0..count).map(|step| if sweep % 2 == 0 { step } else { count - 1 - step });
            if order.map(|index| patches[index].improve(&mut change)).fold(0.0, Real::at_least) < settled {
                break;
            }
        }
        change.add_to(body, &tick.axes);

        let per_second = 1.0 / tick.dt;
        for patch in &patches {
            let corner = &mut self.corners[patch.wheel];
            corner.load = patch.load * per_second;
            corner.traction =
                Planar { side: patch.traction.side * per_second, along: patch.traction.along * per_second };
            if let Some(other) = corner.contact.and_then(|contact| contact.body) {
                let impulse = tick.axes * patch.impulse() * -self.settings.mass;
                request.pushes.push(Push { body: other, point: body.position + tick.axes * patch.arm, impulse });
            }
        }
        // Only a vehicle that is nearly at rest needs its slip worked out.
        let is_slow = (motion.linear + change.linear - ground).length_squared() < 1.0;
        let loaded = patches.iter().filter(|patch| is_slow && patch.load > 0.0);
        let slips = loaded.map(|patch| patch.side.speed(&change).abs() + patch.along.speed(&change).abs());
        let slip = slips.reduce(f32::max);
        self.hold.update(body, self.chassis.ride_height, slip);
    }

    /// The mean velocity of what the wheels are on, in the vehicle's frame.
    pub(super) fn ground_velocity(&self) -> Vec3 {
        let contacts = self.corners.iter().filter_map(|corner| corner.contact.as_ref());
        let (sum, count) = contacts.fold((Vec3::ZERO, 0.0), |(sum, count), on| (sum + on.velocity, count + 1.0));
        sum / f32::max(count, 1.0)
    }

    /// The tangent of the angle that full steering gives at `speed` m/s.
    pub(crate) fn full_steer(&self, speed: f32) -> f32 {
        let for_cornering = self.chassis.wheelbase * self.settings.steering.cornering / (speed * speed).max(1e-6);
        self.tuned.steer_lock.min(for_cornering + self.settings.steering.slip)
    }

    fn demand(&self, controls: Controls, speed: f32, dt: f32) -> Demand {
        let (engine, brakes) = (&self.settings.engine, &self.settings.brakes);
        let (throttle, brake) = engine::pedals(controls.throttle, controls.brake, speed);
        let per_newton = dt / self.settings.mass;
        Demand {
            steer: controls.steer * self.full_steer(speed),
            drive: engine::push(throttle, speed, engine.force, engine.power, engine.reverse_speed) * per_newton,
            engine_braking: engine.braking * (1.0 - throttle.abs()) * per_newton,
            brake: brakes.force * brake * per_newton,
            handbrake: brakes.handbrake * controls.handbrake * per_newton,
        }
    }

    #[inline]
    fn patch(
        &self,
        index: usize,
        motion: &Motion,
        demand: &Demand,
        strain: Option<&Motion>,
        tick: &Tick,
    ) -> Option<Patch> {
        let (wheel, mount, corner) = (&self.settings.wheels[index], &self.chassis.mounts[index], &self.corners[index]);
        let (contact, tyres, dt) = (corner.contact.as_ref()?, &self.settings.tyres, tick.dt);
        let arm = mount.anchor - contact.normal * contact.height;
        let velocity = motion.at(arm) - contact.velocity;
        let rising = velocity.dot(contact.normal) - if contact.on_track { tick.rise } else { 0.0 };
        let squeeze = wheel.radius - contact.height;
        let touches = squeeze >= -wheel.droop;
        if !touches && squeeze - 2.0 * rising * dt < wheel.travel {
            return None;
        }

        // Ackermann's geometry: the inner wheel turns further, so that all roll about one centre.
        let inwards = (1.0 - demand.steer * mount.anchor.x / self.chassis.wheelbase).max(0.1);
        let heading = self.scrape.aligned(vec3(wheel.steer * demand.steer, 0.0, -inwards));
        let side = heading.cross(contact.normal).normalize_or(Vec3::X);
        let along = contact.normal.cross(side);
        let rolling = velocity.dot(along);
        // The new velocity belongs to the middle of the tick, by when the nose has turned. Without this a corner
        // would cost speed in proportion to the tick's length.
        let turned = -0.5 * dt * rolling * motion.angular.dot(contact.normal);
        let strain = strain.map(|strain| strain.at(arm));
        let bias = strain.unwrap_or_default();

        let row = |direction: Vec3, start: f32| Row::new(arm, direction, self.chassis.agility, start);
        let normal = row(contact.normal, rising);
        let side = row(side, (velocity + bias).dot(side) - turned);
        let along = row(along, rolling + bias.dot(along));
        let stiffness = tyres.stiffness * mount.stiffness[usize::from(rolling < 0.0)];
        let stiffness = stiffness * mount.weight * STANDARD_GRAVITY * dt;
        let softness = if strain.is_some() { 0.0 } else { rolling.abs() / stiffness.max(1e-9) };
        let (friction, give) =
            (tyres.friction * wheel.grip * contact.grip, Planar { side: side.give, along: along.give });
        let effort = Effort {
            drive: demand.drive * mount.drive,
            brake: demand.brake * mount.brake + demand.engine_braking * mount.drive,
            handbrake: demand.handbrake * mount.handbrake,
        };
        let past_stop = squeeze - wheel.travel;
        Some(Patch {
            wheel: index,
            arm,
            strut: touches.then(|| corner.gains.strut(mount.weight, tick.weight, squeeze, normal.give)),
            stop: if past_stop < 0.0 { past_stop / dt } else { (past_stop * RECOVERY.0).min(RECOVERY.1) },
            tyre: Tyre::new(friction, tyres.rolling_friction, mount.weight * tick.weight * dt, softness, give, effort),
            firmness: normal.give.recip(),
            load: corner.load * dt,
            traction: Planar { side: corner.traction.side * dt, along: corner.traction.along * dt },
            normal,
            side,
            along,
        })
    }
}

impl Patch {
    /// Solves this wheel with the others held as they are, and says how much its impulses changed.
    #[inline(always)]
    fn improve(&mut self, change: &mut Motion) -> f32 {
        let rising = self.normal.speed(change);
        let sprung = self.strut.map_or(0.0, |strut| strut.improve(self.load, rising));
        let load = sprung.at_least(self.load + (self.stop - rising) * self.firmness);
        let more_load = load - self.load;
        self.normal.push(change, more_load);

        let speed = Planar { side: self.side.speed(change), along: self.along.speed(change) };
        let traction = self.tyre.improve(self.traction, speed, load);
        let more = Planar { side: traction.side - self.traction.side, along: traction.along - self.traction.along };
        self.side.push(change, more.side);
        self.along.push(change, more.along);
        (self.load, self.traction) = (load, traction);
        more_load.abs() + more.side.abs() + more.along.abs()
    }

    #[inline]
    fn push(&self, change: &mut Motion, load: f32, traction: Planar<f32>) {
        self.normal.push(change, load);
        self.side.push(change, traction.side);
        self.along.push(change, traction.along);
    }

    fn impulse(&self) -> Vec3 {
        let Planar { side, along } = self.traction;
        self.normal.direction * self.load + self.side.direction * side + self.along.direction * along
    }
}
