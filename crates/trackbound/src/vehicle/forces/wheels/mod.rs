//! Hands the wheels to the force kernel, four at a time in SIMD lanes, and applies what that solves.

mod anti_roll;
mod host_ground;
mod memory;
mod patch;
mod pose;
mod prepare;

use arrayvec::ArrayVec;

pub(in crate::vehicle) use host_ground::ground_work;
pub(in crate::vehicle) use memory::WheelMemory;
pub use pose::WheelState;
pub(in crate::vehicle) use pose::wheel_state;
pub(in crate::vehicle) use prepare::{WheelOrders, headings};

use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::kernel::{LaneMotion, solver};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::model::MAX_QUADS;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Push, Request};
use patch::QuadConstraints;
use prepare::prepare;

/// Applies the springs, tyres, engine and brakes. It returns the fastest slip of a loaded tyre in m/s, or `None` if no
/// wheel carries a load.
pub(in crate::vehicle) fn solve_wheels(
    tick: &Tick,
    orders: &WheelOrders,
    memory: &mut WheelMemory,
    body: &mut Body,
    request: &mut Request,
) -> Option<f32> {
    let slip = match memory.quads.as_slice() {
        // With four wheels and no bars, as is usual, the compiler can keep much of the work in registers.
        [only] if !tick.chassis.has_anti_roll && !host_ground::is_on_loose_body(tick) => {
            let demand = orders.demand(tick);
            let mut constraints = [prepare(tick, orders, &demand, 0, only)];
            let change = solver::solve_wheels(&mut constraints, &[], &demand, QuadMask::splat(true));
            apply(tick, &constraints, &change, memory, body, request)
        }
        _ => solve_many_wheels(tick, orders, memory, body, request),
    };
    if orders.is_gliding || orders.drive.wheelspin != 0.0 {
        memory.show_slip(&tick.chassis.quads, -tick.over_ground(&orders.motion).linear.z, orders.drive.wheelspin);
    }
    memory.spin_wheels(&tick.chassis.quads, orders.drive.brake != 0.0, tick.dt);
    slip
}

/// The stages of [`solve_wheels`], for any number of wheels, for anti-roll bars, and for loose ground.
#[inline(never)]
fn solve_many_wheels(
    tick: &Tick,
    orders: &WheelOrders,
    memory: &mut WheelMemory,
    body: &mut Body,
    request: &mut Request,
) -> Option<f32> {
    let demand = orders.demand(tick);
    let mut constraints: ArrayVec<_, MAX_QUADS> =
        memory.quads.iter().enumerate().map(|(quad, last)| prepare(tick, orders, &demand, quad, last)).collect();
    let mut bars = ArrayVec::<_, MAX_QUADS>::new();
    if tick.chassis.has_anti_roll {
        bars.extend((0..constraints.len()).map(|quad| anti_roll::prepare_bars(tick, quad, &mut constraints)));
    }
    let solve = |constraints: &mut [_]| solver::solve_wheels(constraints, &bars, &demand, QuadMask::splat(true));
    let mut change = solve(&mut constraints);
    if host_ground::is_on_loose_body(tick) && host_ground::limit_to_loose_bodies(tick, &mut constraints, request) {
        change = solve(&mut constraints);
    }
    apply(tick, &constraints, &change, memory, body, request)
}

/// Gives the solved `change` to the body, and the opposite impulses to any ground that can move. It keeps the impulses
/// for the next warm start, and returns the fastest slip of a loaded tyre.
#[inline(always)]
fn apply(
    tick: &Tick,
    constraints: &[QuadConstraints],
    change: &LaneMotion<Quad>,
    memory: &mut WheelMemory,
    body: &mut Body,
    request: &mut Request,
) -> Option<f32> {
    Motion { linear: change.linear.get(0), angular: change.angular.get(0) }.add_to(body, &tick.axes);
    let mut fastest_slip = memory::NO_SLIP;
    for (index, quad) in constraints.iter().enumerate() {
        fastest_slip = Number::max(memory.quads[index].store(quad, change, tick), fastest_slip);
        if tick.dynamics.powertrain.has_curves > 0.0 {
            memory.quads[index].traction = quad.traction(&tick.chassis.quads[index].wheel);
        }
        let pushing = quad.impulse.load.is_over(0.0) & quad.patch.ground_inv_mass.is_over(0.0);
        if pushing.any() {
            push_ground(tick, index, pushing, quad.patch.arm, quad.patch.vector(quad.impulse), body, request);
        }
    }
    (fastest_slip >= 0.0).then_some(fastest_slip)
}

/// Asks the host to push the bodies under some `lanes` of a `quad`, against each wheel's `impulse` at its `arm`.
#[cold]
fn push_ground(
    tick: &Tick,
    quad: usize,
    lanes: QuadMask,
    arm: Vector<Quad>,
    impulse: Vector<Quad>,
    body: &Body,
    request: &mut Request,
) {
    request.add_pushes(lanes.lanes().filter_map(|lane| {
        Some(Push {
            body: tick.contacts.wheels.quads[quad].owners.get(lane).body?,
            point: body.position + tick.axes * arm.get(lane),
            impulse: tick.axes * impulse.get(lane) * -tick.settings.mass,
        })
    }));
}
