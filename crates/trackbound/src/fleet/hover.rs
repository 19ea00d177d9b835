//! Hands the thrusters and the helm of several craft to the force kernel.
//!
//! A craft rides only while it is well clear of the road, so it needs neither its cushion nor a look ahead.

use arrayvec::ArrayVec;

use super::lanes::Lanes;
use super::ride::Tick;
use super::state::State;
use crate::math::{Planar, vector};
use crate::vehicle::MAX_THRUSTERS;
use crate::vehicle::kernel::LaneMotion;
use crate::vehicle::kernel::helm::{self, Glide, MOST_YAW_ERROR};
use crate::vehicle::kernel::thrusters::{Lift, ThrusterContact};
use crate::vehicle::laws::tyre::WarmStart;

/// Adds all that a hovercraft does to a `change`. It says whether any thruster pushes.
#[inline(always)]
pub(super) fn hover<R: Lanes>(
    state: &mut State<R>,
    warm_starts: &mut [WarmStart<R>],
    change: &mut LaneMotion<R>,
    tick: &Tick<R>,
) -> R::Mask {
    let speed = Planar::of(tick.start.linear).length();
    apply_air_brakes(state, change, tick);
    propel(state, change, speed, tick);
    lean(state, change, speed, tick);
    let is_borne = thrust(state, warm_starts, change, tick);
    steer(state, change, speed, tick);
    is_borne
}

#[inline(always)]
fn apply_air_brakes<R: Lanes>(state: &State<R>, change: &mut LaneMotion<R>, tick: &Tick<R>) {
    if R::any((state.controls.left_brake + state.controls.right_brake).is_over(0.0)) {
        let velocity = tick.start.linear + change.linear;
        let lost = tick.body.dynamics.lost_to_air_brakes(&state.controls, velocity.length(), tick.dt);
        change.linear = change.linear - velocity * lost;
    }
}

/// Adds the engine, the brakes and the sideways grip, or keeps the craft in its place.
#[inline(always)]
fn propel<R: Lanes>(state: &mut State<R>, change: &mut LaneMotion<R>, speed: R, tick: &Tick<R>) {
    let dynamics = &tick.body.dynamics;
    // Along a barrier, the craft works as if its nose had made the whole turn.
    let nose = state.scrape.aligned(Planar { side: R::splat(0.0), along: R::splat(1.0) });
    let right = Planar { side: nose.along, along: -nose.side };
    let start = Planar::of(tick.start.linear);
    let velocity = start + Planar::of(change.linear);
    let glide = Glide {
        start: Planar { side: start.dot(right), along: start.dot(nose) },
        velocity: Planar { side: velocity.dot(right), along: velocity.dot(nose) },
        strayed: state.strayed,
        turn_rate: state.turning,
        grip: state.grip * state.scales.grip,
        drive: tick.drive(state, start.dot(nose)),
    };
    let is_idle = helm::is_idle(&state.controls, &glide.drive, speed);
    let Planar { side, along } = dynamics.propel(&state.controls, &glide, is_idle, tick.dt);
    let impulse = right * side + nose * along;
    state.stray(is_idle, velocity + impulse, tick.dt);
    change.linear = change.linear + impulse.vector();
    change.angular = change.angular + dynamics.sway(impulse.vector());
}

/// Tilts the craft towards the ground, and into its turn.
#[inline(always)]
fn lean<R: Lanes>(state: &mut State<R>, change: &mut LaneMotion<R>, speed: R, tick: &Tick<R>) {
    let dynamics = &tick.body.dynamics;
    let Planar { side, along } = dynamics.next_lean(&state.controls, state.leaning, state.turning, speed);
    state.leaning = Planar { side: side.flushed(), along: along.flushed() };
    let tilt = &dynamics.helm.tilt;
    let spin = tick.bounce(change).angular;
    change.angular.x = change.angular.x + (tilt.speed_after(spin.x, along - state.pitch) - spin.x);
    change.angular.z = change.angular.z + (tilt.speed_after(spin.z, -side - state.roll) - spin.z);
}

/// Adds the lift, and says whether any thruster pushes.
#[inline(always)]
fn thrust<R: Lanes>(
    state: &State<R>,
    warm_starts: &mut [WarmStart<R>],
    change: &mut LaneMotion<R>,
    tick: &Tick<R>,
) -> R::Mask {
    let dynamics = &tick.body.dynamics;
    let zero = R::splat(0.0);
    let weight = (-tick.gravity.y).max(zero);
    let lift = Lift {
        spring: dynamics.helm.lift,
        inv_inertia: dynamics.inv_inertia,
        weight,
        least_push: zero,
        most_push: tick.body.extents.cushion + weight,
        is_parked: state.is_parked.is_set(),
    };
    let bounce = tick.bounce(change);
    let mut thrusters = ArrayVec::<_, MAX_THRUSTERS>::new();
    for (support, warm_start) in tick.supports.iter().zip(&*warm_starts) {
        let (x, z, compression) = tick.compression(state, support);
        let arm = support.anchor - dynamics.helm.balance;
        let lever = vector(-arm.z, zero, arm.x);
        let contact = ThrusterContact {
            lever,
            share: support.wheel.share,
            compression: compression - state.leaning.side * x - state.leaning.along * z,
            rising: bounce.linear.y + lever.dot(bounce.angular),
        };
        thrusters.push(lift.constraint(&contact, warm_start.load));
    }
    let heave = lift.solve(&mut thrusters, tick.is_live);
    let mut is_borne = R::Mask::default();
    for (warm_start, thruster) in warm_starts.iter_mut().zip(&thrusters) {
        warm_start.load = thruster.impulse * tick.dt.recip();
        is_borne = is_borne | thruster.impulse.is_over(0.0);
    }
    change.linear.y = change.linear.y + heave.rise;
    change.angular = change.angular + heave.spin;
    is_borne
}

/// Springs the nose towards a heading, which the steering turns.
#[inline(always)]
fn steer<R: Lanes>(state: &mut State<R>, change: &mut LaneMotion<R>, speed: R, tick: &Tick<R>) {
    let dynamics = &tick.body.dynamics;
    let before = state.turning;
    state.turning = dynamics.next_turn_rate(&state.controls, before, speed).flushed();
    let sprung = dynamics.helm.heading.speed_after(tick.start.angular.y - before, state.yawed);
    change.angular.y = state.turning + sprung - tick.start.angular.y;
    state.yawed = (state.yawed - sprung * tick.dt).clamp(-MOST_YAW_ERROR, MOST_YAW_ERROR).flushed();
}
