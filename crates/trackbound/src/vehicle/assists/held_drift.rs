//! A drift that is held by its button, as in a kart racer: the steering sets its arc, and it charges a boost.
//!
//! Tyres that slide at 30° would scrub off half their grip as drag, and give the same arc whatever the steering. So in a
//! held drift they have no sideways grip, and the course is turned directly, which costs no speed.

use super::ground_normal;
use crate::math::rotation::exp;
use crate::vehicle::event::Events;
use crate::vehicle::laws::slide::{DriftState, PRESSED};
use crate::vehicle::state::Transient;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Drift, Event, Settings};

/// To hold its arc on a bank, a drift may use this many times the tyres' friction.
const SPARE_GRIP: f32 = 1.5;

/// Whether the steering sets the arc of this `drift` in this tick.
#[inline]
pub(in crate::vehicle) fn is_held(tick: &Tick, drift: DriftState<f32>) -> bool {
    drift.is_on() && tick.controls.handbrake > PRESSED && tick.settings.drift.tightest > 0.0
}

/// Turns the course of a vehicle in a held `drift` by the arc that the steering asks for.
#[inline(never)]
pub(in crate::vehicle) fn follow_arc(tick: &Tick, drift: DriftState<f32>, body: &mut Body) {
    if !tick.contacts.on_ground {
        return;
    }
    let up = ground_normal(tick, body);
    let (course, speed) = tick.along_ground(tick.start_velocity, up).normalize_and_length();
    let grip = grip(tick);
    let turn = up
        * (-drift.direction * cornering(tick.settings, tick.controls.steer * drift.direction, speed, grip)
            / speed.max(1e-3)
            * tick.dt);
    let new_course = exp(turn) * course;
    let midway_right = (exp(0.5 * turn) * course).cross(up);
    let right = new_course.cross(up);
    // An impulse that is square to the course at the middle of the tick does no work.
    let impulse = -tick.along_ground(body.velocity, up).dot(right) / midway_right.dot(right).max(0.1);
    let most = SPARE_GRIP * grip * tick.dt;
    body.velocity += midway_right * impulse.min(most).max(-most);
}

/// The acceleration that the tyres' friction could give on the ground that they are over, in m/s².
fn grip(tick: &Tick) -> f32 {
    let of_ground = tick.contacts.wheels.iter().flatten().map(|contact| contact.grip);
    let mean = of_ground.clone().sum::<f32>() / of_ground.count().max(1) as f32;
    tick.settings.tyres.friction * tick.scales.grip * mean * tick.weight
}

/// The sideways acceleration of the arc that steering `inwards` asks for, in m/s². All the arcs widen together where the
/// tightest would take more than the `grip`, or turn too fast at this `speed`.
pub(crate) fn cornering(settings: &Settings, inwards: f32, speed: f32, grip: f32) -> f32 {
    let &Drift { tightest, widest, turn_rate, .. } = &settings.drift;
    let of_tightest = (tightest * settings.steering.cornering).min(grip).min(turn_rate * speed);
    of_tightest * (widest + (tightest - widest) * (0.5 + 0.5 * inwards)) / tightest
}

/// Charges a drift that is on the ground. Once that is let go at a forward `speed`, it gives the boost that was earned.
#[inline]
pub(in crate::vehicle) fn charge(tick: &Tick, speed: f32, memory: &mut Transient, events: &mut Events) {
    let settings = &tick.settings.drift;
    if memory.drift.is_on() {
        let tier_before = tier(settings, memory.drift_charge);
        memory.drift_charge += if tick.contacts.on_ground && !settings.tiers.0.is_empty() { tick.dt } else { 0.0 };
        for tier in tier_before + 1..=tier(settings, memory.drift_charge) {
            events.push(Event::DriftCharged { tier });
        }
    } else if memory.drift_charge > 0.0 {
        let earned = settings.tiers.0[..tier(settings, std::mem::take(&mut memory.drift_charge)) as usize].last();
        if let Some(&[_, seconds]) = earned.filter(|_| tick.dynamics.slide.is_fast_enough(speed)) {
            // The tiers' boosts have been checked with the settings.
            _ = memory.effects.boost(seconds);
        }
    }
}

/// The tier that a `charge` of so many seconds has reached, from 1, or 0 for none.
pub(in crate::vehicle) fn tier(settings: &Drift, charge: f32) -> u32 {
    settings.tiers.0.partition_point(|&[needed, _]| 0.0 < charge && needed <= charge) as u32
}
