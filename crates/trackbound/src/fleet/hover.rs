//! Thrusters and the helm, in lanes.
//!
//! A craft rides only while it is well clear of the road, so it needs neither its cushion nor a look ahead.

use arrayvec::ArrayVec;

use super::lanes::Lanes;
use super::ride::{Motion, Tick};
use super::state::State;
use crate::math::decayed_share;
use crate::vehicle::MAX_THRUSTERS;
use crate::vehicle::forces::hover::attitude::MOST_YAW_ERROR;
use crate::vehicle::forces::hover::propel::REST_SPEED;
use crate::vehicle::laws::spring::Suspension;
use crate::vehicle::laws::steering::side_grip;
use crate::vehicle::laws::tyre::{Planar, WarmStart};

/// Soft springs that start from last tick's impulses need no more.
const SWEEPS: usize = 2;

/// One thruster, for one tick.
struct ThrusterConstraint<R> {
    x: R,
    z: R,
    /// Its speed before any change.
    rising: R,
    suspension: Suspension<R>,
    most: R,
    impulse: R,
}

/// Adds all that a hovercraft does to a `change`. It says whether any thruster pushes.
#[inline(always)]
pub(super) fn hover<R: Lanes>(
    state: &mut State<R>,
    warm_starts: &mut [WarmStart<R>],
    change: &mut Motion<R>,
    tick: &Tick<R>,
) -> R::Mask {
    let pace = length(tick.start.linear.planar());
    propel(state, change, pace, tick);
    lean(state, change, pace, tick);
    let is_borne = thrust(state, warm_starts, change, tick);
    steer(state, change, pace, tick);
    is_borne
}

#[inline(always)]
fn length<R: Lanes>(Planar { side, along }: Planar<R>) -> R {
    (side * side + along * along).sqrt()
}

/// What takes away a `velocity`, or as much of it as the `most` that can be given.
#[inline(always)]
fn against<R: Lanes>(velocity: Planar<R>, most: R) -> Planar<R> {
    let share = -(most / length(velocity).max_scalar(1e-12)).min(R::splat(1.0));
    Planar { side: velocity.side * share, along: velocity.along * share }
}

/// Thrust, brakes, sideways grip, and keeping its place.
#[inline(always)]
fn propel<R: Lanes>(state: &mut State<R>, change: &mut Motion<R>, pace: R, tick: &Tick<R>) {
    let body = tick.body;
    let controls = state.controls;
    let [drive, brake, engine_braking] = tick.pedals(state, -tick.start.linear.z);
    // The forces belong to the middle of the tick, by when the nose has turned this far to the left.
    let turned = state.turning * (0.5 * tick.dt);
    let before = tick.start.plus(change).linear.planar();
    let driven = Planar { side: before.side - drive * turned, along: before.along + drive };

    let plain = body.response.helm_grip * tick.dt;
    let decay = (plain * state.grip * (R::splat(1.0) - controls.handbrake)).max_scalar(1e-9);
    let is_other = decay.less_than(plain) | plain.less_than(decay);
    let gone = R::select(is_other, decay.map_lanes(is_other, decayed_share), body.helm.gone);
    let start = tick.start.linear.x;
    let cos = R::splat(1.0) - turned * turned * 2.0;
    let gained = driven.side * cos + driven.along * turned * 2.0 - start;
    let grip = side_grip(R::splat(0.0), start, gained, decay, gone);
    let gripped = Planar { side: driven.side + grip, along: driven.along + grip * turned };

    // With no input, it comes back no faster than counts as rest, and gives up what it cannot hold.
    let is_idle = !(controls.throttle.abs() + controls.boost).is_over(0.0) & pace.is_under(REST_SPEED);
    let strain =
        Planar { side: state.strayed.side * body.parking_rate, along: state.strayed.along * body.parking_rate };
    let back = against(strain, R::splat(0.5 * REST_SPEED));
    let moving = Planar {
        side: R::select(is_idle, driven.side, gripped.side),
        along: R::select(is_idle, driven.along, gripped.along),
    };
    let unwanted =
        Planar { side: moving.side - back.side.masked(is_idle), along: moving.along - back.along.masked(is_idle) };
    let braked = against(unwanted, brake + engine_braking + body.helm.hold.masked(is_idle));
    let after = Planar { side: moving.side + braked.side, along: moving.along + braked.along };
    state.stray(is_idle, after, tick.dt);

    // These forces act level with the thrusters, so a high mass sways.
    let side = after.side - before.side;
    let along = after.along - before.along;
    change.linear.x = change.linear.x + side;
    change.linear.z = change.linear.z - along;
    change.angular.x = change.angular.x - body.helm.balance.y * along * body.inv_inertia.x;
    change.angular.z = change.angular.z - body.helm.balance.y * side * body.inv_inertia.z;
}

/// Tilts it towards the ground, and into its turn.
#[inline(always)]
fn lean<R: Lanes>(state: &mut State<R>, change: &mut Motion<R>, pace: R, tick: &Tick<R>) {
    let helm = &tick.body.helm;
    let spin = tick.bounce(change).angular;
    let cornering = -state.turning * pace / tick.body.rack.cornering.max_scalar(1e-3);
    state.leaning = state.leaning.lerp(helm.lean * cornering.clamp(-1.0, 1.0), helm.response).flushed();
    change.angular.x = change.angular.x + (helm.tilt.speed_after(spin.x, -state.pitch) - spin.x);
    change.angular.z = change.angular.z + (helm.tilt.speed_after(spin.z, -state.leaning - state.roll) - spin.z);
}

#[inline(always)]
fn thrust<R: Lanes>(
    state: &State<R>,
    warm_starts: &mut [WarmStart<R>],
    change: &mut Motion<R>,
    tick: &Tick<R>,
) -> R::Mask {
    let body = tick.body;
    let weight = (-tick.gravity.y).max_scalar(0.0);
    let bounce = tick.bounce(change);
    let mut thrusters = ArrayVec::<ThrusterConstraint<R>, MAX_THRUSTERS>::new();
    let mut solved = Motion::default();
    for (support, warm_start) in tick.supports.iter().zip(warm_starts.iter()) {
        let (across, _, compression) = tick.compression(state, support);
        let x = support.anchor.x - body.helm.balance.x;
        let z = support.anchor.z - body.helm.balance.z;
        let inv_effective_mass = z * z * body.inv_inertia.x + x * x * body.inv_inertia.z + 1.0;
        let suspension =
            support.spring.suspension(support.share, weight, compression - state.leaning * across, inv_effective_mass);
        let most = (body.extents.cushion + weight) * support.share * tick.dt;
        let thruster = ThrusterConstraint {
            x,
            z,
            rising: bounce.rising(x, z),
            suspension,
            most,
            impulse: warm_start.load * tick.dt,
        };
        thruster.apply_impulse(&mut solved, thruster.impulse, tick);
        thrusters.push(thruster);
    }
    for _ in 0..SWEEPS {
        for thruster in &mut thrusters {
            let rising = thruster.rising + solved.rising(thruster.x, thruster.z);
            let impulse = thruster.suspension.solve(thruster.impulse, rising, R::splat(0.0)).min(thruster.most);
            thruster.apply_impulse(&mut solved, impulse - thruster.impulse, tick);
            thruster.impulse = impulse;
        }
    }
    let mut lift = R::splat(0.0);
    for (warm_start, thruster) in warm_starts.iter_mut().zip(&thrusters) {
        warm_start.load = thruster.impulse * tick.dt.recip();
        lift = lift + thruster.impulse;
    }
    *change = change.plus(&solved);
    lift.is_over(0.0)
}

impl<R: Lanes> ThrusterConstraint<R> {
    #[inline(always)]
    fn apply_impulse(&self, change: &mut Motion<R>, impulse: R, tick: &Tick<R>) {
        change.linear.y = change.linear.y + impulse;
        change.angular.x = change.angular.x - self.z * impulse * tick.body.inv_inertia.x;
        change.angular.z = change.angular.z + self.x * impulse * tick.body.inv_inertia.z;
    }
}

/// Springs the nose towards a heading, which the steering turns.
#[inline(always)]
fn steer<R: Lanes>(state: &mut State<R>, change: &mut Motion<R>, pace: R, tick: &Tick<R>) {
    let helm = &tick.body.helm;
    let before = state.turning;
    state.turning = before.lerp(-tick.body.rack.full_turn(pace) * state.controls.steer, helm.response).flushed();
    let sprung = helm.heading.speed_after(tick.start.angular.y - before, state.yawed);
    change.angular.y = state.turning + sprung - tick.start.angular.y;
    state.yawed = (state.yawed - sprung * tick.dt).clamp(-MOST_YAW_ERROR, MOST_YAW_ERROR).flushed();
}
