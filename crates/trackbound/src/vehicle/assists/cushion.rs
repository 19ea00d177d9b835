//! Keeps a hovering hull off the ground, whatever the thrusters' tuning.

use glam::Vec3;

use crate::vehicle::Body;
use crate::vehicle::contacts::GroundHit;
use crate::vehicle::forces::hover::HoverMemory;
use crate::vehicle::laws::spring::fastest_approach;
use crate::vehicle::sense::survey::{Sample, Survey};
use crate::vehicle::tick::Tick;

/// Over rough ground, a craft allows for crests between its samples by this share of the extra height that it rides at.
const UNSEEN_CREST_SHARE: f32 = 0.5;
/// One tick's climb takes at most this share of a craft's kinetic energy.
const MOST_ENERGY_SHARE: f32 = 0.25;

/// The room to keep under the hull, in metres.
fn margin(tick: &Tick, memory: &HoverMemory) -> f32 {
    tick.chassis.thrusters.margin + UNSEEN_CREST_SHARE * memory.extra_height(&tick.settings.hover)
}

/// How near to the hull still ground must be for the cushion to act in this tick, in metres.
pub(in crate::vehicle) fn room_needed(tick: &Tick, memory: &HoverMemory, body: &Body) -> f32 {
    let closing = (tick.road_rise.max(0.0) - body.velocity.dot(memory.up())).max(0.0);
    margin(tick, memory) + closing * (0.5 * closing / tick.settings.hover.cushion + tick.dt)
}

/// Slows a fall in time, and climbs in time for what is ahead. It says whether it had to do either.
pub(in crate::vehicle) fn cushion_fall(
    tick: &Tick,
    survey: &Survey,
    memory: &HoverMemory,
    is_jumping: bool,
    body: &mut Body,
) -> bool {
    let hover = &tick.settings.hover;
    let up = memory.up();
    let is_in_air = !tick.contacts.on_ground;
    if let Some(down) = tick.world.gravity.try_normalize().filter(|_| hover.fall_speed > 0.0 && is_in_air) {
        body.velocity -= down * (body.velocity.dot(down) - hover.fall_speed).max(0.0);
    }
    // A magnet that has caught the craft does not let it drift away again.
    if tick.contacts.magnet.is_some() && is_in_air && !is_jumping {
        body.velocity -= up * body.velocity.dot(up).clamp(0.0, hover.cushion * tick.dt);
    }
    let shortfall = least_rising_speed(tick, survey, up, margin(tick, memory)) - body.velocity.dot(up);
    if shortfall > 0.0 {
        climb(tick, memory, shortfall, body);
    }
    shortfall > 0.0
}

/// The least speed along `up` that keeps a `margin` between the hull and all the ground of the `survey`.
fn least_rising_speed(tick: &Tick, survey: &Survey, up: Vec3, margin: f32) -> f32 {
    let dt = tick.dt;
    let cushion = tick.settings.hover.cushion;
    let before = tick.start_velocity.dot(up);
    // A road's curve counts as ground that rises.
    let road_rise =
        |ground: &GroundHit| if ground.is_on_track() && tick.contacts.on_track { tick.road_rise } else { 0.0 };

    // This speed stops a fall short of ground that is a `height` below and has a `velocity`.
    let to_stop = |height: f32, velocity: Vec3| {
        let gap = height - margin;
        let ground_speed = velocity.dot(up);
        let closing = (ground_speed - before).max(0.0);
        let planned = ground_speed - fastest_approach(gap, cushion, dt);
        // Ground that the craft learns of late takes harder braking, but evenly, and not all in one tick.
        planned.min(before + dt * cushion.max(closing * closing / (2.0 * gap.max(1e-3))))
    };
    let mut least = f32::MIN;
    for Sample { ground, .. } in &survey.under {
        least = least.max(to_stop(ground.height + road_rise(ground) * dt, ground.velocity + up * road_rise(ground)));
    }
    // From too high to sample under the hull, the lowest thruster's ground stands in.
    let is_too_high = survey.under.is_empty() && !survey.is_hull_clear;
    if is_too_high && let Some(lowest) = tick.contacts.thrusters.lowest(&tick.chassis.thrusters) {
        let ground = lowest.ground;
        let reach =
            tick.chassis.hull.extent(tick.to_local(-ground.normal)) + (tick.axes * lowest.anchor).dot(ground.normal);
        least = least.max(to_stop(ground.height - reach / ground.normal.dot(up).max(0.1), ground.velocity));
    }

    // For a point ahead, the craft takes the steady acceleration that just clears it.
    for Sample { time, ground, .. } in survey.ahead.iter().chain(&survey.obstacles) {
        let time = time.max(2.0 * dt);
        let to_climb = margin - ground.height - (before + road_rise(ground) - ground.velocity.dot(up)) * time;
        let most_acceleration = if ground.is_on_track() { f32::MAX } else { cushion };
        least = least.max(before + dt * (2.0 * to_climb / (time * time)).min(most_acceleration));
    }
    least
}

/// Adds a `speed` along up. Its energy comes out of the speed along the ground, or every dip would be an engine.
fn climb(tick: &Tick, memory: &HoverMemory, speed: f32, body: &mut Body) {
    let up = memory.up();
    let along = tick.along_ground(body.velocity, up);
    let at_start = tick.start_velocity.dot(up) - memory.ground_rise;
    let unaided = body.velocity.dot(up) - memory.ground_rise;
    let gained = (unaided + speed).powi(2) - at_start.abs().max(unaided.abs()).powi(2);
    let energy_share = gained.max(0.0) / along.length_squared().max(1e-6);
    body.velocity += up * speed - along * (1.0 - (1.0 - energy_share.min(MOST_ENERGY_SHARE)).sqrt());
}

/// Lifts the hull clear within this tick, as the last resort for a corner that swings down or a crest that was not seen.
/// It returns the velocity that it added, which settling must take back: a craft that kept it would be thrown high into
/// the air.
pub(in crate::vehicle) fn lift_clear(tick: &Tick, survey: &Survey, memory: &HoverMemory, body: &mut Body) -> Vec3 {
    let up = memory.up();
    let margin = margin(tick, memory);
    let depth =
        |Sample { ground, .. }: &Sample| margin - ground.height - (body.velocity - ground.velocity).dot(up) * tick.dt;
    let imminent = survey.obstacles.iter().filter(|sample| sample.time < 2.0 * tick.dt);
    let lift = up * (survey.under.iter().chain(imminent).map(depth).fold(0.0, f32::max) / tick.dt);
    body.velocity += lift;
    lift
}
