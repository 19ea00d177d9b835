//! What is done to a vehicle for a time: a boost, a spin-out, and the scales on its top speed.
//!
//! These stages change the controls and the scales that the rest of a step sees.

use std::f32::consts::TAU;

use glam::Vec3;

use super::contacts::Contacts;
use super::event::Events;
use super::tick::Tick;
use super::{Body, Controls, Event, Scales};
use crate::Error;
use crate::error::Allowed;
use crate::math::decayed_share;
use crate::track::Network;

/// A spin-out leaves a vehicle this share of its speed.
const SPIN_OUT_KEEPS: f32 = 0.4;
/// The speed that a scale has taken off the top speed dies away at this rate, in 1/s.
const SLOWING_RATE: f32 = 3.0;
/// A timer that has less than this many seconds left is over. It allows for rounding.
const NO_TIME: f32 = 1e-4;

/// The timed effects that a vehicle is under.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effects {
    /// How much longer the timed boost lasts, in seconds.
    pub boost_left: f32,
    /// How much longer the spin-out lasts, in seconds.
    pub spin_left: f32,
    /// How long the spin-out is in all, in seconds.
    pub spin_time: f32,
    /// How many turns to the right the spin-out makes in all.
    pub spin_turns: f32,
    /// Whether the next step is to tell of a boost that has begun.
    pub is_boost_new: bool,
    /// Whether the next step is to tell of a spin-out that has begun.
    pub is_spin_new: bool,
    /// Whether the timed boost is to wait through the next step.
    pub is_boost_held: bool,
}

impl Effects {
    /// Whether there is a boost or a spin-out.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.boost_left + self.spin_left > 0.0
    }

    /// Begins a boost of so many `seconds`, unless there is longer left of another.
    pub fn boost(&mut self, seconds: f32) -> Result<(), Error> {
        Allowed(0.0..=1000.0, "s").check("seconds", seconds)?;
        if seconds > self.boost_left {
            self.boost_left = seconds;
            self.is_boost_new = true;
        }
        Ok(())
    }

    /// Begins a spin-out, in place of any other.
    pub fn spin_out(&mut self, turns: f32, seconds: f32) -> Result<(), Error> {
        Allowed(-100.0..=100.0, "").check("turns", turns)?;
        Allowed(0.1..=1000.0, "s").check("seconds", seconds)?;
        *self = Self { spin_left: seconds, spin_time: seconds, spin_turns: turns, is_spin_new: true, ..*self };
        Ok(())
    }
}

/// Overrules the `controls` for a tick of `dt` seconds: a spin-out lets go of them, and a timed boost works the boost.
#[cold]
pub(super) fn overrule_controls(effects: &mut Effects, dt: f32, controls: &mut Controls, events: &mut Events) {
    if std::mem::take(&mut effects.is_spin_new) {
        events.push(Event::SpunOut {});
    }
    if effects.spin_left > 0.0 {
        *controls = controls.released();
    }
    if std::mem::take(&mut effects.is_boost_held) || effects.boost_left == 0.0 {
        return;
    }
    if std::mem::take(&mut effects.is_boost_new) {
        events.push(Event::BoostStarted { seconds: effects.boost_left });
    }
    let boosted_time = if effects.spin_left > 0.0 { 0.0 } else { effects.boost_left.min(dt) };
    controls.boost = controls.boost.max(boosted_time / dt);
    effects.boost_left -= boosted_time;
    if boosted_time == 0.0 || effects.boost_left < NO_TIME {
        effects.boost_left = 0.0;
        events.push(Event::BoostEnded {});
    }
}

/// The `scales` with their speed as it is on this ground, and with the drag that gives that top speed.
#[cold]
pub(super) fn scale_top_speed(scales: Scales, contacts: &Contacts, tracks: &Network, is_boosting: bool) -> Scales {
    let is_slowed = !is_boosting && contacts.is_off_road(tracks);
    let speed = (scales.speed * if is_slowed { scales.off_road } else { 1.0 }).max(Scales::LEAST_SPEED);
    let drag = if contacts.on_ground || speed > 1.0 { scales.drag / (speed * speed) } else { scales.drag };
    Scales { speed, drag, ..scales }
}

/// Slows a vehicle that is on the ground and over its top speed, unless it `is_boosting`.
#[inline]
pub(super) fn shed_overspeed(tick: &Tick, is_boosting: bool, body: &mut Body) {
    let decay = tick.settings.engine.overspeed_decay;
    if (decay == 0.0 && tick.scales.speed >= 1.0) || is_boosting || !tick.contacts.on_ground {
        return;
    }
    let (course, speed) = tick.along_ground(body.velocity, tick.axes.y_axis).normalize_and_length();
    let top_speed = tick.chassis.top_speed * tick.scales.speed;
    let by_scale = (speed.min(tick.chassis.top_speed) - top_speed) * decayed_share(SLOWING_RATE * tick.dt);
    let by_setting = (speed - top_speed) * decayed_share(decay * tick.dt);
    body.velocity -= course * by_scale.max(by_setting).max(0.0);
}

/// Turns a vehicle that is spinning out about `up`, and slows it. The turn is fastest at first, and eases to a stop.
#[cold]
pub(super) fn spin(tick: &Tick, up: Vec3, effects: &mut Effects, body: &mut Body, events: &mut Events) {
    let time = effects.spin_left.min(tick.dt);
    let angle_left = |seconds: f32| TAU * effects.spin_turns * (seconds / effects.spin_time).powi(2);
    let angle = angle_left(effects.spin_left) - angle_left(effects.spin_left - time);
    body.angular_velocity = body.angular_velocity.reject_from_normalized(up) - up * (angle / tick.dt);
    if tick.contacts.on_ground {
        let lost = 1.0 - libm::powf(SPIN_OUT_KEEPS, time / effects.spin_time);
        body.velocity -= tick.along_ground(body.velocity, up) * lost;
    }
    effects.spin_left -= time;
    if effects.spin_left < NO_TIME {
        *effects = Effects { boost_left: effects.boost_left, ..Effects::default() };
        events.push(Event::Recovered {});
    }
}
