//! Solves the suspension and the tyres of all the wheels together, four at a time in SIMD lanes.
//!
//! The solver is iterative, and has three stages: prepare, warm start and solve. The warm start is last tick's impulses.
//! In steady driving those are nearly right, and when parked they are exactly right, which is why nothing creeps.
//! Wheels that act softly are solved all at once. Those that are nearly rigid, as at a crawl or on their bump stops,
//! take turns, in alternating order.

mod anti_roll;
mod constraints;
mod host_ground;
mod memory;
mod pose;
mod prepare;

use arrayvec::ArrayVec;

pub(in crate::vehicle) use host_ground::spring_work;
pub(in crate::vehicle) use memory::WheelMemory;
pub use pose::WheelState;
pub(in crate::vehicle) use pose::wheel_state;
pub(in crate::vehicle) use prepare::{Demand, headings};

use crate::STANDARD_GRAVITY;
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::model::MAX_QUADS;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Push, Request};
use anti_roll::AntiRollBars;
use constraints::{QuadMotion, WheelConstraints};
use prepare::prepare;

/// While a vehicle rolls, the solver's sweeps end once none changes a wheel's force by more than this share of the
/// standard weight. What is left over is next tick's warm start, so it delays a force and does not lose it.
pub(crate) const ROLLING_TOLERANCE: f32 = 0.01;
/// While a vehicle is parked, the solver's sweeps end once none changes a wheel's force by more than this share of the
/// standard weight.
pub(crate) const PARKED_TOLERANCE: f32 = 0.001;
/// The solver makes no more sweeps over the wheels than this in one tick.
pub(crate) const MOST_SWEEPS: usize = 8;

/// Applies the springs, tyres, engine and brakes. It returns the fastest slip of a loaded tyre in m/s, or `None` if no
/// wheel carries a load.
pub(in crate::vehicle) fn solve_wheels(
    tick: &Tick,
    demand: &Demand,
    memory: &mut WheelMemory,
    body: &mut Body,
    request: &mut Request,
) -> Option<f32> {
    let share = if demand.strain.is_some() { PARKED_TOLERANCE } else { ROLLING_TOLERANCE };
    let tolerance = share * STANDARD_GRAVITY * tick.dt;
    let slip = match memory.quads.as_slice() {
        // With four wheels and no bars, as is usual, the compiler can keep much of the work in registers.
        [only] if !tick.chassis.has_anti_roll && !host_ground::is_on_loose_body(tick) => {
            let mut constraints = [prepare(tick, demand, 0, only)];
            let change = solve(tick, &[], tolerance, &mut constraints);
            apply(tick, &constraints, &change, memory, body, request)
        }
        _ => solve_many_wheels(tick, demand, tolerance, memory, body, request),
    };
    memory.spin_wheels(&tick.chassis.quads, demand.brake_impulse(tick) != 0.0, tick.dt);
    slip
}

/// The stages of [`solve_wheels`], for any number of wheels, for anti-roll bars, and for loose ground.
#[inline(never)]
fn solve_many_wheels(
    tick: &Tick,
    demand: &Demand,
    tolerance: f32,
    memory: &mut WheelMemory,
    body: &mut Body,
    request: &mut Request,
) -> Option<f32> {
    let mut constraints: ArrayVec<_, MAX_QUADS> =
        memory.quads.iter().enumerate().map(|(quad, last)| prepare(tick, demand, quad, last)).collect();
    let mut bars = ArrayVec::<_, MAX_QUADS>::new();
    if tick.chassis.has_anti_roll {
        bars.extend((0..constraints.len()).map(|quad| anti_roll::prepare_bars(tick, quad, &mut constraints)));
    }
    // A bar that is stiffer than a tick can show ties its wheels so closely that a sweep gains little, however far off.
    let is_tied = constraints.iter().any(|quad| quad.rigidity.is_over(1.0).any());
    let tolerance = if is_tied { 0.0 } else { tolerance };
    let mut change = solve(tick, &bars, tolerance, &mut constraints);
    if host_ground::is_on_loose_body(tick)
        && host_ground::limit_to_loose_bodies(tick, &change, &mut constraints, request)
    {
        change = solve(tick, &bars, tolerance, &mut constraints);
    }
    apply(tick, &constraints, &change, memory, body, request)
}

/// Warm starts the `constraints`, and sweeps over them until no impulse changes by more than the `tolerance`. It returns
/// the change of the body's motion.
#[inline(always)]
fn solve(tick: &Tick, bars: &[AntiRollBars], tolerance: f32, constraints: &mut [WheelConstraints]) -> QuadMotion {
    let inv_inertia = Vector::splat(tick.chassis.inv_inertia);
    let mut change = QuadMotion::default();
    for quad in constraints.iter() {
        quad.warm_start(&mut change, inv_inertia);
    }
    for sweep in 0..MOST_SWEEPS {
        let in_order = |step: usize, count: usize| if sweep % 2 == 0 { step } else { count - 1 - step };
        let mut largest_change = Quad::splat(0.0);
        for step in 0..constraints.len() {
            let index = in_order(step, constraints.len());
            let quad = &mut constraints[index];
            let are_soft = quad.are_soft();
            for turn in 0..if are_soft { 1 } else { 4 } {
                let lanes = if are_soft { quad.may_touch } else { quad.may_touch & one_lane(in_order(turn, 4)) };
                let from_bars = bars.get(index).map_or(Quad::splat(0.0), |bars| bars.impulse(&change));
                largest_change = largest_change.max(quad.solve(lanes, &mut change, from_bars, inv_inertia));
            }
        }
        if !largest_change.is_over(tolerance).any() {
            break;
        }
    }
    change
}

/// A mask with just this `lane` set.
#[inline(always)]
fn one_lane(lane: usize) -> QuadMask {
    (Quad::from_fn(|other| other as f32) - lane as f32).abs().is_under(0.5)
}

/// Gives the solved `change` to the body, and the opposite impulses to any ground that can move. It keeps the impulses
/// for the next warm start, and returns the fastest slip of a loaded tyre.
#[inline(always)]
fn apply(
    tick: &Tick,
    constraints: &[WheelConstraints],
    change: &QuadMotion,
    memory: &mut WheelMemory,
    body: &mut Body,
    request: &mut Request,
) -> Option<f32> {
    change.motion().add_to(body, &tick.axes);
    let mut fastest_slip = memory::NO_SLIP;
    for (index, quad) in constraints.iter().enumerate() {
        fastest_slip = Number::max(memory.quads[index].store(quad, change, tick.dt), fastest_slip);
        let pushing = quad.load.is_over(0.0) & quad.ground_inv_mass.is_over(0.0);
        if pushing.any() {
            push_ground(tick, index, pushing, quad.arm, quad.impulse(quad.load, quad.traction), body, request);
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
