//! Reads the ground under the thrusters, hands that to the force kernel, and applies the lift.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{HoverMemory, ThrusterMemory, is_upright};
use crate::vehicle::forces::loose::{self, Press, Presses};
use crate::vehicle::kernel::thrusters::{Heave, Lift, ThrusterConstraint, ThrusterContact};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::state::Transient;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Law, MAX_THRUSTERS, Push, Request};

/// A thruster drives a loose body away from the craft at no more than this many m/s.
const MOST_BLAST: f32 = 1.0;
/// A craft wholly skims rough ground once that raises it by this share of its hover height.
const SKIMMING_SHARE: f32 = 0.2;

/// What one thruster reads of the ground.
struct Reading {
    /// The thruster's index in the settings.
    index: usize,
    /// The thruster's x and z, from the centre of mass.
    at: Vec2,
    /// How far the thruster is under its set height, in metres.
    compression: f32,
    /// How fast the ground under the thruster rises, in m/s.
    ground_speed: f32,
}

/// Pushes, or pulls, along the craft's up, so that the body keeps its height and a `lean`, which is a rotation vector.
/// It says whether any thruster did.
pub(in crate::vehicle) fn solve(
    tick: &Tick,
    transient: &Transient,
    lean: Vec3,
    thrusters: &mut [ThrusterMemory],
    body: &mut Body,
    request: &mut Request,
) -> bool {
    let hover = &tick.settings.hover;
    let memory = &transient.hover;
    let up = memory.up();
    if !is_upright(tick, up) {
        cut_thrust(thrusters);
        return false;
    }
    let weight = (-tick.gravity.dot(up)).max(0.0);
    let most_push = hover.cushion + weight;
    // Only the PID law pulls, and it lets the craft go for a jump.
    let least_push =
        if hover.law == Law::Pid && !transient.is_jumping { (weight - hover.cushion).min(0.0) } else { 0.0 };

    let mut readings = ArrayVec::new();
    read_ground(tick, memory, lean, thrusters, &mut readings);
    if hover.law == Law::Pid && readings.len() == thrusters.len() {
        integrate_errors(tick, most_push, &mut readings, thrusters);
    }
    let lift = Lift {
        spring: tick.dynamics.helm.lift,
        inv_inertia: tick.dynamics.inv_inertia,
        weight,
        least_push,
        most_push,
        is_parked: transient.parking.is_some(),
    };
    let mut constraints = ArrayVec::<_, MAX_THRUSTERS>::new();
    constraints.extend(prepare(tick, memory, &lift, &readings, thrusters, body));
    let mut heave = lift.solve(&mut constraints, true);
    push_ground(tick, up, body, &readings, &mut constraints, &mut heave, request);
    body.velocity += up * heave.rise;
    body.angular_velocity += tick.axes * Vec3::from(heave.spin);

    cut_thrust(thrusters);
    let is_lifted = constraints.iter().any(|constraint| constraint.impulse != 0.0);
    for (reading, constraint) in readings.iter().zip(&constraints) {
        thrusters[reading.index].force = constraint.impulse / tick.dt;
    }
    is_lifted
}

/// Notes the height that each thruster will have from the craft's own `velocity` and `spin`. The rest of the change by
/// the next tick will be the ground's.
pub(in crate::vehicle) fn predict_heights(
    tick: &Tick,
    memory: &HoverMemory,
    velocity: Vec3,
    spin: Vec3,
    thrusters: &mut [ThrusterMemory],
) {
    let up = memory.up();
    let steady_rise = steady_rise(tick, memory);
    let mounts = tick.chassis.thrusters.mounts.iter().zip(&tick.contacts.thrusters.hits);
    for (thruster, (mount, hit)) in thrusters.iter_mut().zip(mounts) {
        let rising = (velocity + spin.cross(tick.axes * mount.anchor)).dot(up) - steady_rise;
        thruster.expected_height = hit.as_ref().map(|ground| ground.height + rising * tick.dt);
    }
}

fn cut_thrust(thrusters: &mut [ThrusterMemory]) {
    for thruster in thrusters {
        thruster.force = 0.0;
    }
}

/// The speed along up at which the craft just keeps its height, over ground that moves and a road that curves.
fn steady_rise(tick: &Tick, memory: &HoverMemory) -> f32 {
    memory.ground_rise + if tick.contacts.on_track { tick.road_rise } else { 0.0 }
}

/// Adds to the `readings` what each thruster that has ground in reach makes of it.
///
/// Where waves are too tall and quick to follow, they all see a level plane instead, which lies over the crests.
fn read_ground(
    tick: &Tick,
    memory: &HoverMemory,
    lean: Vec3,
    thrusters: &[ThrusterMemory],
    readings: &mut ArrayVec<Reading, MAX_THRUSTERS>,
) {
    let hover = &tick.settings.hover;
    let up = memory.up();
    let extra_height = memory.extra_height(hover);
    let skimming = memory.height_over_mean.map_or(0.0, |_| (extra_height / (SKIMMING_SHARE * hover.height)).min(1.0));
    for (index, mount) in tick.chassis.thrusters.mounts.iter().enumerate() {
        let Some(ground) = &tick.contacts.thrusters.hits[index] else { continue };
        let arm = tick.axes * mount.anchor;
        let over_crests = memory.height_over_mean.unwrap_or(0.0) + arm.dot(up) - extra_height;
        let height = ground.height + (over_crests - ground.height) * skimming;
        // The spring law's damper reads the body alone, which is why ripples pass beneath it.
        let expected = thrusters[index].expected_height.filter(|_| hover.law == Law::Pid);
        if height <= mount.rest_height + hover.reach {
            readings.push(Reading {
                index,
                at: mount.anchor.xz(),
                compression: mount.rest_height + lean.cross(arm).dot(up) - height,
                ground_speed: expected.map_or(0.0, |expected| (expected - ground.height) * (1.0 - skimming) / tick.dt),
            });
        }
    }
}

/// Runs the PID law's integral term. A rigid body can only follow a plane, and controllers that each chased their own
/// error would fight. So they all read the plane that fits best, and sum its errors. No sum asks for more than the
/// `most_push` that they can give.
fn integrate_errors(tick: &Tick, most_push: f32, readings: &mut [Reading], thrusters: &mut [ThrusterMemory]) {
    let hover = &tick.settings.hover;
    let fitter = &tick.chassis.thrusters.fitter;
    let compression = fitter.fit(readings.iter().map(|reading| (reading.at, reading.compression)));
    let ground_speed = fitter.fit(readings.iter().map(|reading| (reading.at, reading.ground_speed)));
    let rate = (hover.pid.integral / hover.pid.proportional.max(1e-3) * tick.dt).min(1.0);
    let most_trim = (most_push / (hover.pid.coil * hover.pid.proportional).max(1e-3)).min(hover.height);
    // A greater error than any trim could cancel is a landing, which would only wind the sums up.
    let is_landing = compression.level.abs() > most_trim;
    for (reading, thruster) in readings.iter_mut().zip(thrusters.iter_mut()) {
        reading.compression = compression.at(reading.at);
        reading.ground_speed = ground_speed.at(reading.at);
        thruster.trim += rate * if is_landing { -thruster.trim } else { reading.compression };
    }
    let scale = most_trim / thrusters.iter().map(|thruster| thruster.trim.abs()).fold(most_trim, f32::max);
    for thruster in thrusters {
        thruster.trim *= scale;
    }
}

/// Makes a constraint of each reading.
#[inline(always)]
fn prepare(
    tick: &Tick,
    memory: &HoverMemory,
    lift: &Lift<f32>,
    readings: &[Reading],
    thrusters: &[ThrusterMemory],
    body: &Body,
) -> impl Iterator<Item = ThrusterConstraint<f32>> {
    let layout = &tick.chassis.thrusters;
    let motion = Motion::of(body, &tick.axes);
    let up = tick.to_local(memory.up());
    let rising = motion.linear.dot(up) - steady_rise(tick, memory);
    let constraint = move |&Reading { index, compression, ground_speed, .. }: &Reading| {
        let mount = &layout.mounts[index];
        let thruster = &thrusters[index];
        // Thrusters that cannot balance the mass, such as one that is off centre, are trimmed until they do.
        let lever = (mount.anchor - layout.balance).cross(up);
        let contact = ThrusterContact {
            lever: lever.into(),
            share: mount.share,
            compression: compression + thruster.trim,
            rising: rising + lever.dot(motion.angular) - ground_speed,
        };
        lift.constraint(&contact, thruster.force)
    };
    readings.iter().map(constraint)
}

/// Pushes each loose body under the solved `constraints`, which were made of the `readings`. What such a body cannot bear
/// is taken out of the `heave`.
fn push_ground(
    tick: &Tick,
    up: Vec3,
    body: &Body,
    readings: &[Reading],
    constraints: &mut [ThrusterConstraint<f32>],
    heave: &mut Heave<f32>,
    request: &mut Request,
) {
    let mut presses = Presses::new();
    for (index, (reading, constraint)) in readings.iter().zip(&*constraints).enumerate() {
        let Some(ground) = &tick.contacts.thrusters.hits[reading.index] else { continue };
        let Some(carrier) = ground.carrier.filter(|carrier| carrier.mobility > 0.0 && constraint.impulse != 0.0) else {
            continue;
        };
        let anchor = tick.chassis.thrusters.mounts[reading.index].anchor;
        let point = body.position + tick.axes * anchor - up * ground.height;
        let load = up * (-constraint.impulse * tick.settings.mass);
        if loose::gives_way(tick.world, carrier.body, tick.settings.mass) {
            let give = ((ground.velocity - body.velocity).dot(up) + MOST_BLAST).max(0.0);
            presses.push(Press { index, body: carrier.body, point, load, give, traction: Vec3::ZERO, most_slide: 0.0 });
        } else {
            request.add_pushes([Push { body: carrier.body, point, impulse: load }]);
        }
    }
    if !presses.is_empty() {
        loose::give_way(tick, &presses, request, |index, shares| {
            let constraint = &mut constraints[index];
            heave.apply(constraint, constraint.impulse * (shares.load - 1.0));
            constraint.impulse *= shares.load;
        });
    }
}
