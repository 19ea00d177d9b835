//! A hovercraft's side attack. It lunges sideways with no grip, and then takes that speed back.

use glam::Vec3;

use crate::track::Side;
use crate::vehicle::event::Events;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Event};

/// A side attack, or the wait after one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lunge {
    /// The way of the lunge: 1 to the right, −1 to the left, and 0 while there is none.
    direction: f32,
    /// How much longer the lunge or the wait lasts, in seconds.
    seconds_left: f32,
    /// The speed that the craft had that way before the lunge, in m/s.
    speed_before: f32,
}

impl Lunge {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.direction != 0.0
    }
}

/// Begins a lunge on a press of the attack control, and ends one whose time is up.
#[inline]
pub(in crate::vehicle) fn lunge(tick: &Tick, up: Vec3, lunge: &mut Lunge, body: &mut Body, events: &mut Events) {
    if lunge.seconds_left == 0.0 && !tick.is_attack_pressed {
        return;
    }
    let settings = &tick.settings.attack;
    let right = body.forward().cross(up).normalize_or_zero();
    let rightwards = (body.velocity - tick.ground_velocity()).dot(right);
    lunge.seconds_left -= tick.dt;
    if lunge.seconds_left > 0.5 * tick.dt {
        return;
    }
    if lunge.is_on() {
        let left_over = (rightwards * lunge.direction - lunge.speed_before).clamp(0.0, settings.speed);
        body.velocity -= right * (lunge.direction * left_over);
        *lunge = Lunge { seconds_left: settings.recovery, ..Lunge::default() };
        return;
    }
    *lunge = Lunge::default();
    let asked = if tick.controls.strafe != 0.0 { tick.controls.strafe } else { tick.controls.steer };
    if tick.is_attack_pressed && asked != 0.0 && settings.speed > 0.0 && tick.contacts.on_ground {
        let direction = asked.signum();
        *lunge = Lunge { direction, seconds_left: settings.time, speed_before: rightwards * direction };
        body.velocity += right * (direction * settings.speed);
        events.push(Event::Attacked { side: Side::of(direction.into()) });
    }
}
