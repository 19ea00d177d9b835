//! The jump control.

use glam::Vec3;

use super::ground_normal;
use crate::vehicle::event::Events;
use crate::vehicle::forces::hover::HoverMemory;
use crate::vehicle::kernel::air::jump_impulse;
use crate::vehicle::laws::slide::PRESSED;
use crate::vehicle::state::Mode;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Event};

/// On a press of the jump control, or of the handbrake of a vehicle that hops into its drifts, throws the vehicle off the
/// ground at the speed that reaches that height.
#[inline]
pub(in crate::vehicle) fn start_jump(
    tick: &Tick,
    hover: &HoverMemory,
    is_jumping: &mut bool,
    body: &mut Body,
    events: &mut Events,
) {
    let is_hop_pressed = tick.controls.handbrake > PRESSED && tick.last_handbrake <= PRESSED && !*is_jumping;
    let height = match (tick.is_jump_pressed, is_hop_pressed && tick.mode == Mode::Wheels) {
        (true, _) => tick.settings.jump_height,
        (_, true) => tick.settings.drift.hop,
        _ => return,
    };
    if !tick.contacts.on_ground || height <= 0.0 {
        return;
    }
    let up = match tick.mode {
        Mode::Wheels => ground_normal(tick, body),
        Mode::Hover => hover.up(),
        Mode::Fly => return,
    };
    let rising = (body.velocity - tick.ground_velocity()).dot(up);
    body.velocity += up * jump_impulse(height, tick.weight, rising);
    *is_jumping = true;
    events.push(Event::Jumped {});
}

/// Ends a jump, once the vehicle is on the ground and no longer rises along `up`.
#[inline]
pub(in crate::vehicle) fn end_jump(tick: &Tick, up: Vec3, is_jumping: &mut bool) {
    if tick.contacts.on_ground && tick.start_velocity.dot(up) <= 0.0 {
        *is_jumping = false;
    }
}
