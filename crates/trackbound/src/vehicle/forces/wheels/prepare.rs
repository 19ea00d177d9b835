//! From the controls and the contacts to the constraints that the solver works on.

use super::constraints::{QuadMotion, WheelConstraints};
use super::memory::QuadMemory;
use crate::STANDARD_GRAVITY;
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::collide::barrier::BarrierScrape;
use crate::vehicle::contacts::QuadContacts;
use crate::vehicle::forces::drivetrain::Drive;
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::spring::bump_stop_speed;
use crate::vehicle::laws::steering;
use crate::vehicle::laws::tyre::{Effort, Planar, Tyre, slip_angle};
use crate::vehicle::model::{Chassis, QuadMounts};
use crate::vehicle::tick::Tick;

/// A wheel that is within this many m/s of meeting its bump stop in this tick counts as rigid.
const NEAR_BUMP_STOP: f32 = 0.5;

/// What is asked of all the wheels together.
pub(in crate::vehicle) struct Demand<'a> {
    /// The body's motion before the wheels act.
    pub motion: Motion,
    pub steer_tangent: f32,
    pub is_drifting: bool,
    /// The barrier that the vehicle is being turned along.
    pub barrier: &'a BarrierScrape,
    pub drive: Drive,
    /// How far a parked vehicle has strayed, as a motion to cancel.
    pub strain: Option<Motion>,
}

impl Demand<'_> {
    /// The most that the brakes may give in this tick, per unit of mass.
    #[inline(always)]
    pub(super) fn brake_impulse(&self, tick: &Tick) -> f32 {
        tick.settings.brakes.force * self.drive.brake * (tick.dt / tick.settings.mass)
    }

    /// Each of four wheels' share of the engine and the brakes.
    #[inline(always)]
    fn effort(&self, tick: &Tick, mounts: &QuadMounts) -> Effort<Quad> {
        let settings = tick.settings;
        let per_newton = tick.dt / settings.mass;
        let engine_braking = settings.engine.braking * (1.0 - self.drive.throttle.abs()) * per_newton;
        // In a drift the handbrake only holds the slide.
        let handbrake =
            if self.is_drifting { 0.0 } else { settings.brakes.handbrake * tick.controls.handbrake * per_newton };
        Effort {
            drive: mounts.drive * self.drive.impulse,
            brake: mounts.brake * self.brake_impulse(tick) + mounts.drive * engine_braking,
            handbrake: mounts.handbrake * handbrake,
        }
    }
}

/// Prepares the constraints of one `quad` of wheels. Their impulses start as those of the `last` tick.
#[inline(always)]
pub(super) fn prepare(tick: &Tick, demand: &Demand, quad: usize, last: &QuadMemory) -> WheelConstraints {
    let dt = tick.dt;
    let tyres = &tick.settings.tyres;
    let mounts = &tick.chassis.quads[quad];
    let ground = &tick.contacts.wheels.quads[quad];
    let motion = QuadMotion::splat(&demand.motion);

    // These are the contact patches, and how they move.
    let normal = ground.normal;
    let axes = tyre_axes(tick.chassis, demand, mounts, ground);
    let arm = mounts.anchor - normal * ground.height.masked(ground.is_found);
    let velocity = motion.at(arm) - ground.velocity;
    let ground_inv_mass = ground.mobility * tick.settings.mass;
    let normal_speed = normal_speed(tick, quad, velocity, ground_inv_mass);
    let compression = mounts.radius - ground.height;
    let touches = ground.is_found & !compression.less_than(-mounts.droop);
    let may_reach_stop = ground.is_found & !(compression - normal_speed * (2.0 * dt)).less_than(mounts.travel);
    let may_touch = touches | may_reach_stop;

    // These say how the body answers an impulse at a patch.
    let inv_inertia = Vector::splat(tick.chassis.inv_inertia);
    let normal_lever = arm.cross(normal);
    let side_lever = arm.cross(axes.side);
    let along_lever = arm.cross(axes.along);
    let turn_per_load = normal_lever.mul_elements(inv_inertia);
    let inv_effective_mass = normal_lever.dot(turn_per_load) + 1.0;
    let inv_masses = ground_inv_mass + 1.0;
    let tyre_inv_mass = Planar {
        side: side_lever.dot(side_lever.mul_elements(inv_inertia)) + inv_masses,
        along: along_lever.dot(along_lever.mul_elements(inv_inertia)) + inv_masses,
    };
    let load_coupling = Planar { side: side_lever.dot(turn_per_load), along: along_lever.dot(turn_per_load) };

    // The new velocity belongs to the middle of the tick, by when the nose has turned. Without this a corner would cost
    // speed in proportion to the tick's length.
    let over_ground = Planar { side: velocity.dot(axes.side), along: velocity.dot(axes.along) };
    let turned = over_ground.along * motion.angular.dot(normal) * (0.5 * dt);
    let mut speed = Planar { side: over_ground.side + turned, along: over_ground.along };
    let stiffness = Quad::select(speed.along.is_under(0.0), mounts.reverse_stiffness, mounts.forward_stiffness);
    let stiffness = stiffness * mounts.share * (tyres.stiffness * STANDARD_GRAVITY * dt);
    let mut compliance = speed.along.abs() / stiffness.max_scalar(1e-9);
    // A parked vehicle's tyres are rigid, and steer it back to where it stopped.
    if let Some(strain) = &demand.strain {
        let bias = QuadMotion::splat(strain).at(arm);
        speed = Planar { side: speed.side + bias.dot(axes.side), along: speed.along + bias.dot(axes.along) };
        compliance = Quad::splat(0.0);
    }

    // These are the tyre, the spring and the bump stop.
    let friction = Planar {
        side: side_grip(tick, quad, over_ground),
        along: mounts.grip * ground.grip * (tyres.friction * tick.scales.grip),
    };
    let weight = mounts.share * (tick.weight * dt);
    let rolling_friction = ground.rolling_drag + tyres.rolling_friction;
    let tyre = Tyre::new(friction, rolling_friction, weight, compliance, tyre_inv_mass, demand.effort(tick, mounts));
    let spring = &tick.model.tuning.springs[quad];
    let preload = mounts.preload * tick.weight;
    let suspension = spring.suspension(mounts.share, preload, compression + ground.warp, inv_effective_mass);
    let bump_stop_speed = bump_stop_speed(compression - mounts.travel, dt);

    // The rigidity says whether the solver may take all four at once.
    let is_near_stop = (normal_speed.min(Quad::splat(0.0)) * 2.0 - NEAR_BUMP_STOP).less_than(bump_stop_speed);
    let rigidity = joint_rigidity(
        suspension.rigidity(inv_effective_mass),
        tyre.rigidity(speed.along, weight, tyre_inv_mass),
        load_coupling.side * load_coupling.side / (inv_effective_mass * tyre_inv_mass.side),
    );
    let traction = last.traction.scaled(dt, may_touch);
    WheelConstraints {
        may_touch,
        touches,
        arm,
        normal,
        axes,
        normal_speed,
        ground_speed: speed,
        inv_effective_mass,
        load_coupling,
        suspension,
        bump_stop_speed,
        tyre,
        ground_inv_mass,
        last_traction: traction,
        rigidity: Quad::select(is_near_stop | ground_inv_mass.is_over(0.0), Quad::splat(1.0), rigidity),
        load: (last.load * dt).masked(may_touch),
        traction,
    }
}

/// The way that each of four wheels points, with any length.
#[inline(always)]
pub(in crate::vehicle) fn headings(
    chassis: &Chassis,
    mounts: &QuadMounts,
    steer_tangent: f32,
    is_drifting: bool,
) -> Vector<Quad> {
    let steer = Quad::splat(steer_tangent);
    let wheelbase = Quad::splat(chassis.rack.wheelbase);
    let heading = steering::heading(steer, wheelbase, mounts.anchor.x, mounts.steer, QuadMask::splat(is_drifting));
    mounts.forward * heading.along + mounts.right * heading.side
}

/// The unit vectors across each tyre and along it, on the ground.
#[inline(always)]
fn tyre_axes(chassis: &Chassis, demand: &Demand, mounts: &QuadMounts, ground: &QuadContacts) -> Planar<Vector<Quad>> {
    let mut heading = headings(chassis, mounts, demand.steer_tangent, demand.is_drifting);
    if demand.barrier.yaw_error != 0.0 {
        heading = Vector::from_fn(|lane| demand.barrier.aligned(heading.get(lane)));
    }
    let side = heading.cross(ground.normal);
    let square = side.dot(side);
    let side = Vector::select(square.is_over(1e-12), side * square.sqrt().recip(), mounts.right);
    Planar { side, along: ground.normal.cross(side) }
}

/// The speed of each wheel along its normal as the damper sees it, given its `velocity` over the ground.
#[inline(always)]
fn normal_speed(tick: &Tick, quad: usize, mut velocity: Vector<Quad>, ground_inv_mass: Quad) -> Quad {
    let ground = &tick.contacts.wheels.quads[quad];
    // A damper that answered a light body's every twitch would shake it harder each tick.
    if ground_inv_mass.is_over(0.0).any() {
        let damping = tick.model.tuning.springs[quad].damping_in_a_tick();
        let heeded = (ground_inv_mass * tick.chassis.quads[quad].share * damping).max_scalar(1.0).recip();
        velocity = velocity + ground.velocity * (Quad::splat(1.0) - heeded);
    }
    velocity.dot(ground.normal) - Quad::splat(tick.road_rise).masked(ground.is_on_track) - ground.rise
}

/// The share of its friction that each tyre has sideways, at its `speed` over the ground.
#[inline(always)]
fn side_grip(tick: &Tick, quad: usize, speed: Planar<Quad>) -> Quad {
    let mut share = Quad::splat(1.0);
    for lane in tick.chassis.quads[quad].has_curve.lanes() {
        let curve = &tick.settings.wheels[4 * quad + lane].slip_grip;
        share[lane] = curve.at(slip_angle(speed.get(lane)).abs()).unwrap_or(1.0);
    }
    share
}

/// The rigidity of a spring and a tyre together, from each one's own. Under a tall body both work against its roll, and
/// their `coupling` nears 1. This is the greater eigenvalue of the pair.
#[inline(always)]
fn joint_rigidity(spring: Quad, tyre: Quad, coupling: Quad) -> Quad {
    let mean = (spring + tyre) * 0.5;
    let half_difference = (spring - tyre) * 0.5;
    mean + (half_difference * half_difference + spring * tyre * coupling).sqrt()
}
