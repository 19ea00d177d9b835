//! From the controls and the contacts to the constraints that the solver works on.

use glam::Vec3;

use super::memory::QuadMemory;
use super::patch::{QuadConstraints, QuadPatch, in_lanes};
use crate::math::{Lanewise, Number, Planar, Quad, QuadMask, Vector};
use crate::vehicle::contacts::QuadContacts;
use crate::vehicle::kernel::barrier::BarrierScrape;
use crate::vehicle::kernel::drive::Drive;
use crate::vehicle::kernel::wheel::{Contact, Demand, Patch};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::steering;
use crate::vehicle::laws::tyre::slip_angle;
use crate::vehicle::model::{Chassis, QuadMounts};
use crate::vehicle::tick::Tick;

/// What the earlier stages of a tick ask of the wheels.
pub(in crate::vehicle) struct WheelOrders<'a> {
    /// The body's motion before the wheels act.
    pub motion: Motion,
    pub steer_tangent: f32,
    pub is_drifting: bool,
    /// Whether a held drift turns the vehicle, so that the tyres are to have no sideways grip.
    pub is_gliding: bool,
    /// The inverse of the moments of inertia per unit mass that the wheels feel, in 1/m².
    pub inv_inertia: Vec3,
    /// The barrier that the vehicle is being turned along.
    pub barrier: &'a BarrierScrape<f32>,
    pub drive: Drive<f32>,
    /// How far a parked vehicle has strayed, as a motion to cancel.
    pub strain: Option<Motion>,
}

impl WheelOrders<'_> {
    /// What all the wheels share, in every lane.
    #[inline(always)]
    pub(super) fn demand(&self, tick: &Tick) -> Demand<Quad> {
        Demand {
            drive: Drive {
                throttle: Quad::splat(self.drive.throttle),
                impulse: Quad::splat(self.drive.impulse),
                brake: Quad::splat(self.drive.brake),
                engine_braking: Quad::splat(self.drive.engine_braking),
                wheelspin: Quad::splat(self.drive.wheelspin),
            },
            handbrake: Quad::splat(tick.dynamics.handbrake_impulse(tick.controls.handbrake, self.is_drifting)),
            locked_grip: Quad::splat(tick.dynamics.powertrain.locked_grip),
            inv_inertia: Vector::splat(self.inv_inertia),
            rolling_friction: Quad::splat(tick.dynamics.rolling_friction),
            weight: Quad::splat(tick.weight),
            is_parked: QuadMask::splat(self.strain.is_some()),
            dt: tick.dt,
        }
    }
}

/// Prepares the constraints of one `quad` of wheels. Their impulses start as those of the `last` tick.
#[inline(always)]
pub(super) fn prepare(
    tick: &Tick,
    orders: &WheelOrders,
    demand: &Demand<Quad>,
    quad: usize,
    last: &QuadMemory,
) -> QuadConstraints {
    let mounts = &tick.chassis.quads[quad];
    let ground = &tick.contacts.wheels.quads[quad];
    let motion = in_lanes(&orders.motion);
    let patch = QuadPatch {
        arm: mounts.anchor - ground.normal * ground.height.masked(ground.is_found),
        normal: ground.normal,
        axes: tyre_axes(tick.chassis, orders, mounts, ground),
        ground_inv_mass: ground.mobility * tick.settings.mass,
        last_traction: last.forces.traction * Quad::splat(tick.dt),
    };
    let velocity = motion.at(patch.arm) - ground.velocity;
    let over_ground = patch.along_ground(velocity);
    let compression = mounts.radius - ground.height;
    let side_grip = if orders.is_gliding { Quad::splat(0.0) } else { side_grip(tick, quad, over_ground) };
    let contact = Contact {
        is_found: ground.is_found,
        compression,
        spring_compression: compression + ground.warp,
        rising: normal_speed(tick, quad, velocity, patch.ground_inv_mass),
        sliding: orders.strain.as_ref().map_or(over_ground, |strain| over_ground + patch.sliding(&in_lanes(strain))),
        yaw_rate: motion.angular.dot(ground.normal),
        grip: Planar { side: side_grip, along: ground.grip * tick.scales.grip },
        rolling_drag: ground.rolling_drag,
    };
    QuadConstraints::new(&mounts.wheel, &tick.model.tuning.springs[quad], patch, &contact, demand, last.forces)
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
    let heading =
        steering::heading(steer, wheelbase, mounts.anchor.x, mounts.wheel.steer, QuadMask::splat(is_drifting));
    mounts.forward * heading.along + mounts.right * heading.side
}

/// The unit vectors across each tyre and along it, on the ground.
#[inline(always)]
fn tyre_axes(
    chassis: &Chassis,
    orders: &WheelOrders,
    mounts: &QuadMounts,
    ground: &QuadContacts,
) -> Planar<Vector<Quad>> {
    let mut heading = headings(chassis, mounts, orders.steer_tangent, orders.is_drifting);
    if orders.barrier.yaw_error != 0.0 {
        let aligned = Planar::of(heading).turned_left(Quad::splat(orders.barrier.yaw_error));
        heading = Vector { y: heading.y, ..aligned.vector() };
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
        let heeded = (ground_inv_mass * tick.chassis.quads[quad].wheel.share * damping).max_scalar(1.0).recip();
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
        share[lane] = curve.at(slip_angle(speed.lane(lane)).abs()).unwrap_or(1.0);
    }
    share
}
