//! Keeps a hovering hull off the ground, whatever the thrusters' tuning.

use super::sounding::Sounding;
use super::survey::{Sample, Survey};
use crate::vehicle::laws::spring::fastest_approach;
use crate::vehicle::step::Tick;
use crate::vehicle::{Body, Vehicle, World};

/// Over rough ground, it allows for crests between the points that it sounds, by this share of what that raises it by.
const DOUBT: f32 = 0.5;
/// One tick's climb takes at most this share of its energy.
const MOST_PAID: f32 = 0.25;

impl Vehicle {
    fn margin(&self) -> f32 {
        self.craft.margin + DOUBT * self.raised()
    }

    /// Slows a fall in time, and rises in time for what is ahead. It says whether it had to.
    pub(super) fn cushion_fall(&self, body: &mut Body, survey: &Survey, world: &World, tick: &Tick) -> bool {
        let hover = &self.settings.hover;
        let up = self.craft.up();
        let dt = tick.dt;
        if let Some(down) = world.gravity.try_normalize().filter(|_| hover.fall_speed > 0.0 && !self.sensed.on_ground) {
            body.velocity -= down * (body.velocity.dot(down) - hover.fall_speed).max(0.0);
        }
        let before = tick.velocity.dot(up);
        // The speed along up that it must have, to stop within `gap` of ground that rises at `ground`.
        let to_stop = |gap: f32, ground: f32| {
            let closing = (ground - before).max(0.0);
            let planned = ground - fastest_approach(gap, hover.cushion, dt);
            // Ground that it learns of late takes harder braking, but evenly, and not all in one tick.
            planned.min(before + dt * hover.cushion.max(closing * closing / (2.0 * gap.max(1e-3))))
        };
        // A road's curve is the same as ground that rises.
        let rise = |ground: &Sounding| if ground.is_on_track() && self.sensed.on_track { tick.rise } else { 0.0 };
        let under = survey
            .under
            .iter()
            .map(|Sample { ground, .. }| (ground.height + rise(ground) * dt, ground.velocity + up * rise(ground)));
        let below = self.craft.nearest().filter(|_| survey.under.is_empty()).map(|(_, pad, ground)| {
            let hull = self.chassis.hull.extent(tick.axes.mul_transpose_vec3(-ground.normal));
            let reach = hull + (tick.axes * pad.anchor).dot(ground.normal);
            (ground.height - reach / ground.normal.dot(up).max(0.1), ground.velocity)
        });
        let falls = under.chain(below).map(|(height, velocity)| to_stop(height - self.margin(), velocity.dot(up)));
        // The steady acceleration that just clears a point ahead.
        let rises = survey.ahead.iter().chain(&survey.in_the_way).map(|Sample { time, ground, .. }| {
            let time = time.max(2.0 * dt);
            let short = self.margin() - ground.height - (before + rise(ground) - ground.velocity.dot(up)) * time;
            before + dt * (2.0 * short / (time * time)).min(if ground.is_on_track() { f32::MAX } else { hover.cushion })
        });
        // A magnet that has caught it does not let it drift away again.
        let is_escaping = self.sensed.plane.is_some() && !self.sensed.on_ground && !self.leaping;
        if is_escaping {
            body.velocity -= up * body.velocity.dot(up).clamp(0.0, hover.cushion * dt);
        }
        let shortfall = falls.chain(rises).fold(f32::MIN, f32::max) - body.velocity.dot(up);
        if shortfall > 0.0 {
            // A climb is paid for out of its speed, or every dip would be an engine.
            let along = self.over_ground(body.velocity, tick);
            let swell = self.craft.memory.swell;
            let [first, unaided] = [before, body.velocity.dot(up)].map(|rising| rising - swell);
            let gained = (unaided + shortfall).powi(2) - first.abs().max(unaided.abs()).powi(2);
            let gained = gained.max(0.0) / along.length_squared().max(1e-6);
            body.velocity += up * shortfall - along * (1.0 - (1.0 - gained.min(MOST_PAID)).sqrt());
        }
        shortfall > 0.0
    }

    /// The last resort, for a corner that swings down or a crest that was not seen: it lifts the hull clear within
    /// this tick, and settling takes that speed back. If it kept it, it would be thrown high into the air.
    pub(super) fn clear_ground(&mut self, body: &mut Body, survey: &Survey, tick: &Tick) {
        let up = self.craft.up();
        let depth = |Sample { ground, .. }: &Sample| {
            self.margin() - ground.height - (body.velocity - ground.velocity).dot(up) * tick.dt
        };
        let imminent = survey.in_the_way.iter().filter(|sample| sample.time < 2.0 * tick.dt);
        let lift = up * (survey.under.iter().chain(imminent).map(depth).fold(0.0, f32::max) / tick.dt);
        body.velocity += lift;
        self.owed -= lift;
    }
}
