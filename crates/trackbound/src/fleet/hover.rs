//! Thrusters and the helm, in lanes.
//!
//! A craft rides only while it is well clear of the road, so it needs neither its cushion nor a look ahead.

use arrayvec::ArrayVec;

use super::lanes::Lanes;
use super::ride::{Motion, Tick};
use super::state::{State, WarmStart};
use crate::math::decayed_share;
use crate::vehicle::MAX_THRUSTERS;
use crate::vehicle::hover::attitude::MOST_OWED;
use crate::vehicle::hover::propel::AT_REST;
use crate::vehicle::laws::spring::Suspension;
use crate::vehicle::laws::steering::side_grip;
use crate::vehicle::laws::tyre::Planar;

/// Soft springs that start from last tick's impulses need no more.
const SWEEPS: usize = 2;

/// One thruster, for one tick.
struct Jet<R> {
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
    let build = tick.build;
    let levers = state.controls;
    let [drive, brake, engine_braking] = tick.pedals(state, -tick.start.linear.z);
    // The forces belong to the middle of the tick, by when the nose has turned this far to the left.
    let turned = state.turning * (0.5 * tick.dt);
    let before = tick.start.plus(change).linear.planar();
    let driven = Planar { side: before.side - drive * turned, along: before.along + drive };

    let plain = build.feel.helm_grip * tick.dt;
    let decay = (plain * state.grip * (R::splat(1.0) - levers.handbrake)).max_scalar(1e-9);
    let is_other = decay.less_than(plain) | plain.less_than(decay);
    let gone = R::select(is_other, decay.map_lanes(is_other, decayed_share), build.helm.gone);
    let start = tick.start.linear.x;
    let cos = R::splat(1.0) - turned * turned * 2.0;
    let gained = driven.side * cos + driven.along * turned * 2.0 - start;
    let grip = side_grip(R::splat(0.0), (start, gained), (decay, gone));
    let gripped = Planar { side: driven.side + grip, along: driven.along + grip * turned };

    // With no input, it comes back no faster than counts as rest, and gives up what it cannot hold.
    let is_idle = !(levers.throttle.abs() + levers.boost).is_over(0.0) & pace.is_under(AT_REST);
    let strain = Planar { side: state.strayed.side * build.relax, along: state.strayed.along * build.relax };
    let back = against(strain, R::splat(0.5 * AT_REST));
    let moving = Planar {
        side: R::select(is_idle, driven.side, gripped.side),
        along: R::select(is_idle, driven.along, gripped.along),
    };
    let unwanted =
        Planar { side: moving.side - back.side.masked(is_idle), along: moving.along - back.along.masked(is_idle) };
    let braked = against(unwanted, brake + engine_braking + build.helm.hold.masked(is_idle));
    let after = Planar { side: moving.side + braked.side, along: moving.along + braked.along };
    state.stray(is_idle, after, tick.dt);

    // These forces act level with the thrusters, so a high mass sways.
    let side = after.side - before.side;
    let along = after.along - before.along;
    change.linear.x = change.linear.x + side;
    change.linear.z = change.linear.z - along;
    change.angular.x = change.angular.x - build.helm.balance.y * along * build.inv_inertia.x;
    change.angular.z = change.angular.z - build.helm.balance.y * side * build.inv_inertia.z;
}

/// Tilts it towards the ground, and into its turn.
#[inline(always)]
fn lean<R: Lanes>(state: &mut State<R>, change: &mut Motion<R>, pace: R, tick: &Tick<R>) {
    let helm = &tick.build.helm;
    let spin = tick.bounce(change).angular;
    let cornering = -state.turning * pace / tick.build.rack.cornering.max_scalar(1e-3);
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
    let build = tick.build;
    let weight = (-tick.gravity.y).max_scalar(0.0);
    let bounce = tick.bounce(change);
    let mut jets = ArrayVec::<Jet<R>, MAX_THRUSTERS>::new();
    let mut solved = Motion::default();
    for (pad, warm_start) in tick.supports.iter().zip(warm_starts.iter()) {
        let (across, _, compression) = tick.compression(state, pad);
        let x = pad.anchor.x - build.helm.balance.x;
        let z = pad.anchor.z - build.helm.balance.z;
        let give = z * z * build.inv_inertia.x + x * x * build.inv_inertia.z + 1.0;
        let suspension = pad.spring.suspension(pad.share, weight, compression - state.leaning * across, give);
        let most = (build.bulk.cushion + weight) * pad.share * tick.dt;
        let jet = Jet { x, z, rising: bounce.rising(x, z), suspension, most, impulse: warm_start.load * tick.dt };
        jet.push(&mut solved, jet.impulse, tick);
        jets.push(jet);
    }
    for _ in 0..SWEEPS {
        for jet in &mut jets {
            let rising = jet.rising + solved.rising(jet.x, jet.z);
            let impulse = jet.suspension.improve(jet.impulse, rising, R::splat(0.0)).min(jet.most);
            jet.push(&mut solved, impulse - jet.impulse, tick);
            jet.impulse = impulse;
        }
    }
    let mut lift = R::splat(0.0);
    for (warm_start, jet) in warm_starts.iter_mut().zip(&jets) {
        warm_start.load = jet.impulse * tick.dt.recip();
        lift = lift + jet.impulse;
    }
    *change = change.plus(&solved);
    lift.is_over(0.0)
}

impl<R: Lanes> Jet<R> {
    #[inline(always)]
    fn push(&self, change: &mut Motion<R>, impulse: R, tick: &Tick<R>) {
        change.linear.y = change.linear.y + impulse;
        change.angular.x = change.angular.x - self.z * impulse * tick.build.inv_inertia.x;
        change.angular.z = change.angular.z + self.x * impulse * tick.build.inv_inertia.z;
    }
}

/// Springs the nose towards a heading, which the steering turns.
#[inline(always)]
fn steer<R: Lanes>(state: &mut State<R>, change: &mut Motion<R>, pace: R, tick: &Tick<R>) {
    let helm = &tick.build.helm;
    let before = state.turning;
    state.turning = before.lerp(-tick.build.rack.full_turn(pace) * state.controls.steer, helm.response).flushed();
    let sprung = helm.heading.speed_after(tick.start.angular.y - before, state.yawed);
    change.angular.y = state.turning + sprung - tick.start.angular.y;
    state.yawed = (state.yawed - sprung * tick.dt).clamp(-MOST_OWED, MOST_OWED).flushed();
}
