//! Jumping, flying and landing on wheels, in lanes.

use super::events::News;
use super::lanes::Lanes;
use super::ride::Tick;
use super::state::State;
use crate::vehicle::SHORTEST_FLIGHT;
use crate::vehicle::kernel::LaneMotion;
use crate::vehicle::kernel::air::jump_impulse;

/// Starts a jump in the lanes where that control `is_pressed`, and ends one that has come down.
///
/// It gives the speed that is added, and the lanes that need nothing more. A jump on a magnet or on thrusters is made alone.
#[inline(always)]
pub(super) fn jump<R: Lanes>(
    state: &mut State<R>,
    tick: &Tick<R>,
    is_pressed: R::Mask,
    news: &mut News<R>,
) -> (R, R::Mask) {
    let dynamics = &tick.body.dynamics;
    let rising = tick.start.linear.y;
    let jumps = is_pressed & tick.on_ground & dynamics.jump_height.is_over(0.0);
    let has_come_down = tick.on_ground & !rising.is_over(0.0);
    state.is_jumping = R::flag(jumps | (state.is_jumping.is_set() & !has_come_down));
    if !R::any(jumps) {
        return (R::splat(0.0), !jumps);
    }
    news.has_jumped = R::flag(jumps);
    let is_made_alone = if tick.hovers { jumps } else { jumps & state.is_held.is_set() };
    (jump_impulse(dynamics.jump_height, tick.weight, rising).masked(jumps), !is_made_alone)
}

/// Adds to a `change` what levels each vehicle that is in the air, what its player turns it by, and what softens its landing.
#[inline(always)]
pub(super) fn fly<R: Lanes>(state: &State<R>, change: &mut LaneMotion<R>, tick: &Tick<R>) {
    let flies = tick.is_live & !tick.on_ground & !state.is_held.is_set();
    if !R::any(flies) {
        return;
    }
    let air = &tick.body.dynamics.air;
    let levels = air.levels(&state.controls);
    let mut spin = tick.start.angular;
    spin.x = R::select(levels, air.levelling.speed_after(spin.x, -state.pitch), spin.x);
    spin.z = R::select(levels, air.levelling.speed_after(spin.z, -state.roll), spin.z);
    let mut flown = *change;
    flown.angular = spin + air.turn(&state.controls, spin) - tick.start.angular;

    let mut gap = R::splat(f32::MAX);
    for support in tick.supports {
        gap = gap.min(-tick.compression(state, support).2);
    }
    let falling = -(tick.start.linear.y + change.linear.y);
    flown.linear.y = change.linear.y + air.soften_landing(gap, falling, tick.dt);
    *change = LaneMotion::select(flies, &flown, change);
}

/// Counts the time in the air, and tells of each vehicle that `is_borne` again after a flight.
#[inline(always)]
pub(super) fn detect_landing<R: Lanes>(state: &mut State<R>, is_borne: R::Mask, tick: &Tick<R>, news: &mut News<R>) {
    let is_down = if tick.hovers { tick.on_ground } else { is_borne };
    news.flight_time = state.air_time.masked(is_down & !state.air_time.is_under(SHORTEST_FLIGHT));
    news.landing_speed = (-tick.start.linear.y).max_scalar(0.0);
    state.air_time = (state.air_time + tick.dt).masked(!is_down);
}
