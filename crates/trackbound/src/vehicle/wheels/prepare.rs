//! From the controls and the ground to what the solver works on.

use glam::Vec3;

use super::corner::Contacts;
use super::mount::Mounts;
use super::patch::{Patches, Shared};
use crate::STANDARD_GRAVITY;
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::laws::spring::off_stop;
use crate::vehicle::laws::tyre::{Effort, Planar, Tyre, slip_angle};
use crate::vehicle::laws::{engine, steering};
use crate::vehicle::row::Motion;
use crate::vehicle::step::Tick;
use crate::vehicle::{Body, Controls, Vehicle};

/// A wheel that is within this many m/s of meeting its stop in this tick counts as rigid.
const NEAR_STOP: f32 = 0.5;

/// What is asked of all the wheels together.
pub(super) struct Demand {
    motion: Motion,
    /// How far a parked vehicle has strayed, as a motion to cancel.
    pub strain: Option<Motion>,
    pub effort: Effort<f32>,
    engine_braking: f32,
}

impl Vehicle {
    #[inline]
    pub(super) fn demand(&mut self, body: &Body, controls: &Controls, tick: &Tick) -> Demand {
        let motion = Motion::of(body, &tick.axes);
        let dt = tick.dt;
        let speed = self.sensed.ground_velocity.z - motion.linear.z;
        self.turn_wheels(controls, &motion, speed, dt);
        let (throttle, brake) = engine::pedals(controls.throttle, controls.brake, speed);
        let drive = self.drive(throttle, controls.shift, speed, dt);
        let brakes = &self.settings.brakes;
        let per_newton = dt / self.settings.mass;
        let handbrake = if self.is_drifting() { 0.0 } else { brakes.handbrake * controls.handbrake * per_newton };
        Demand {
            motion,
            effort: Effort { drive, brake: brakes.force * brake * per_newton, handbrake },
            engine_braking: self.settings.engine.braking * (1.0 - throttle.abs()) * per_newton,
            strain: self.strain(body, tick),
        }
    }

    /// Where four wheels point, with any length.
    #[inline(always)]
    fn headings(&self, mounts: &Mounts) -> Vector<Quad> {
        let [steer, wheelbase] = [Quad::splat(self.steer), Quad::splat(self.chassis.rack.wheelbase)];
        let is_drifting = QuadMask::splat(self.is_drifting());
        let heading = steering::heading(steer, wheelbase, (mounts.anchor.x, mounts.steer), is_drifting);
        mounts.forward * heading.along + mounts.right * heading.side
    }

    /// The same for one.
    pub(in crate::vehicle) fn heading(&self, wheel: usize) -> Vec3 {
        self.headings(&self.chassis.fours[wheel / 4]).get(wheel % 4)
    }

    /// Across each tyre and along it, on the ground.
    #[inline(always)]
    fn tyre_axes(&self, mounts: &Mounts, ground: &Contacts) -> Planar<Vector<Quad>> {
        let mut heading = self.headings(mounts);
        if self.scrape.yaw_owed != 0.0 {
            heading = Vector::from_fn(|lane| self.scrape.aligned(heading.get(lane)));
        }
        let side = heading.cross(ground.normal);
        let square = side.dot(side);
        let side = Vector::select(square.is_over(1e-12), side * square.sqrt().recip(), mounts.right);
        Planar { side, along: ground.normal.cross(side) }
    }

    /// The speed of each wheel along its normal, given its `velocity` over ground that has this `give`.
    #[inline(always)]
    fn rising(&self, four: usize, velocity: Vector<Quad>, give: Quad, tick: &Tick) -> Quad {
        let mounts = &self.chassis.fours[four];
        let corners = &self.corners.fours[four];
        let ground = &corners.ground;
        let mut velocity = velocity;
        // A damper that answered a light body's every twitch would shake it harder each tick.
        if give.is_over(0.0).any() {
            let heeded = (give * mounts.share * corners.gains.damping_in_a_tick()).max_scalar(1.0).recip();
            velocity = velocity + ground.velocity * (Quad::splat(1.0) - heeded);
        }
        velocity.dot(ground.normal) - Quad::splat(tick.rise).masked(ground.is_on_track)
    }

    /// The share of its friction that each tyre has sideways.
    #[inline(always)]
    fn sideways(&self, four: usize, speed: Planar<Quad>) -> Quad {
        let mut share = Quad::splat(1.0);
        for lane in self.chassis.fours[four].has_curve.lanes() {
            let curve = &self.settings.wheels[4 * four + lane].slip_grip;
            share[lane] = curve.at(slip_angle(speed.get(lane)).abs()).unwrap_or(1.0);
        }
        share
    }

    #[inline(always)]
    pub(super) fn patches(&self, four: usize, demand: &Demand, tick: &Tick) -> Patches {
        let mounts = &self.chassis.fours[four];
        let corners = &self.corners.fours[four];
        let tyres = &self.settings.tyres;
        let ground = &corners.ground;
        let motion = Shared::of(&demand.motion);
        let dt = tick.dt;
        let normal = ground.normal;
        let axes = self.tyre_axes(mounts, ground);
        let arm = mounts.anchor - normal * ground.height.masked(ground.is_found);
        let velocity = motion.at(arm) - ground.velocity;
        let yielding = ground.mobility * self.settings.mass;
        let rising = self.rising(four, velocity, yielding, tick);
        let compression = mounts.radius - ground.height;
        let touches = ground.is_found & !compression.less_than(-mounts.droop);
        let may_touch = touches | (ground.is_found & !(compression - rising * (2.0 * dt)).less_than(mounts.travel));

        let inv_inertia = Vector::splat(self.chassis.inv_inertia);
        let lever = arm.cross(normal);
        let across = arm.cross(axes.side);
        let ahead = arm.cross(axes.along);
        let turn = lever.mul_elements(inv_inertia);
        let plain = yielding + 1.0;
        let give = lever.dot(turn) + 1.0;
        let gives = Planar {
            side: across.dot(across.mul_elements(inv_inertia)) + plain,
            along: ahead.dot(ahead.mul_elements(inv_inertia)) + plain,
        };

        let over_ground = Planar { side: velocity.dot(axes.side), along: velocity.dot(axes.along) };
        // The new velocity belongs to the middle of the tick, by when the nose has turned. Without this a corner
        // would cost speed in proportion to the tick's length.
        let turned = over_ground.along * motion.angular.dot(normal) * (0.5 * dt);
        let mut speed = Planar { side: over_ground.side + turned, along: over_ground.along };
        let stiffness = Quad::select(speed.along.is_under(0.0), mounts.stiffness[1], mounts.stiffness[0]);
        let stiffness = stiffness * mounts.share * (tyres.stiffness * STANDARD_GRAVITY * dt);
        let mut softness = speed.along.abs() / stiffness.max_scalar(1e-9);
        if let Some(strain) = &demand.strain {
            let bias = Shared::of(strain).at(arm);
            speed = Planar { side: speed.side + bias.dot(axes.side), along: speed.along + bias.dot(axes.along) };
            softness = Quad::splat(0.0);
        }

        let grip = mounts.grip * ground.grip * (tyres.friction * self.scales.grip);
        let friction = Planar { side: self.sideways(four, over_ground), along: grip };
        let effort = Effort {
            drive: mounts.drive * demand.effort.drive,
            brake: mounts.brake * demand.effort.brake + mounts.drive * demand.engine_braking,
            handbrake: mounts.handbrake * demand.effort.handbrake,
        };
        let weight = mounts.share * (tick.weight * dt);
        let tyre = Tyre::new(friction, Quad::splat(tyres.rolling_friction), weight, softness, gives, effort);
        let suspension =
            corners.gains.suspension(mounts.share, mounts.preload * tick.weight, compression + ground.warp, give);
        let stop = off_stop(compression - mounts.travel, dt);
        let traction = corners.traction.times(dt, may_touch);
        let is_rigid = (rising.min(Quad::splat(0.0)) * 2.0 - NEAR_STOP).less_than(stop) | yielding.is_over(0.0);
        let tipping = Planar { side: across.dot(turn), along: ahead.dot(turn) };
        let holds = [suspension.hold(give), tyre.hold(speed.along, weight, gives)];
        let hold = joint_hold(holds, tipping.side * tipping.side / (give * gives.side));
        Patches {
            may_touch,
            touches,
            arm,
            normal,
            axes,
            rising,
            speed,
            give,
            tipping,
            suspension,
            stop,
            tyre,
            yielding: (yielding, traction),
            hold: Quad::select(is_rigid, Quad::splat(1.0), hold),
            load: (corners.load * dt).masked(may_touch),
            traction,
        }
    }
}

/// The hold of a spring and a tyre together, from each one's own. Under a tall body both work against its roll, and their
/// `likeness` nears 1. This is the greater eigenvalue of the pair.
#[inline(always)]
fn joint_hold([spring, tyre]: [Quad; 2], likeness: Quad) -> Quad {
    let mean = (spring + tyre) * 0.5;
    let lead = (spring - tyre) * 0.5;
    mean + (lead * lead + spring * tyre * likeness).sqrt()
}
