//! How a driver who races uses a held drift: through any corner that is long enough to earn a boost, and has room for it after.

use super::Moment;
use crate::race::plan::course::Course;
use crate::race::plan::line::Blend;
use crate::vehicle::Vehicle;

/// A driver drifts only with at least this skill.
pub(super) const LEAST_SKILL: f32 = 0.3;
/// The corner is looked at in steps of this many seconds.
const STEP: f32 = 0.15;
/// The corner is looked at for this many steps.
const STEPS: u8 = 30;
/// A corner is drifted while it takes this many times the widest arc's cornering.
const WORTHWHILE: f32 = 1.6;
/// A drift is let go once the path takes under this share of the widest arc's cornering.
const TOO_WIDE: f32 = 0.6;
/// A kart goes on turning for about this many seconds after it lets go, since its nose is still turned in.
pub(super) const RELEASE_SECONDS: f32 = 0.4;
/// The hop takes about this many seconds, in which the vehicle neither turns nor charges.
const HOP_SECONDS: f32 = 0.3;
/// The road must allow this share of a boost's speed for as long as the boost lasts.
const BOOST_ROOM: f32 = 0.85;

/// The sideways accelerations of a vehicle's widest and tightest arcs at a `speed`, in m/s².
fn arcs(vehicle: &Vehicle, speed: f32) -> [f32; 2] {
    let settings = vehicle.settings();
    let grip = settings.tyres.friction * vehicle.scales().grip * crate::STANDARD_GRAVITY;
    [-1.0, 1.0].map(|inwards| crate::vehicle::drift_cornering(settings, inwards, speed, grip))
}

/// The way to begin a drift now along a `line`: 1 to the right, −1 to the left, and 0 for none.
pub(super) fn way_to_drift(now: &Moment, course: &Course, line: &Blend) -> f32 {
    let settings = now.vehicle.settings();
    let drift = &settings.drift;
    let Some(&[least_charge, _]) = drift.tiers.0.first() else { return 0.0 };
    if drift.angle == 0.0 || drift.tightest == 0.0 || now.speed < 1.5 * drift.speed || now.vehicle.boost_left() > 0.0 {
        return 0.0;
    }
    let after = |seconds: f32| line.at(now.distance_after(now.speed * seconds));
    let way = after(HOP_SECONDS).turn.signum();
    let [widest, _] = arcs(now.vehicle, now.speed);
    let is_corner = |seconds: &f32| {
        let point = after(HOP_SECONDS + seconds);
        way * point.turn * now.speed.min(point.speed).powi(2) > WORTHWHILE * widest
    };
    let times = (0..STEPS).map(|step| f32::from(step) * STEP);
    let charge = times.clone().take_while(is_corner).last().unwrap_or(0.0);
    let charge = charge - RELEASE_SECONDS + HOP_SECONDS;
    if charge < least_charge || !is_corner(&(-0.5 * HOP_SECONDS)) {
        return 0.0;
    }
    let earned = drift
        .tiers
        .0
        .iter()
        .take_while(|[needed, _]| *needed <= charge + RELEASE_SECONDS)
        .last()
        .map_or(0.0, |[_, boost]| *boost);
    let boost_speed = if settings.boost_speed > 0.0 {
        settings.boost_speed
    } else {
        now.speed + earned * settings.boost_force / settings.mass
    };
    let has_room =
        |seconds: f32| after(HOP_SECONDS + charge + seconds * boost_speed / now.speed).speed > BOOST_ROOM * boost_speed;
    let [here, end] = [0.0, HOP_SECONDS + charge + earned + 1.0]
        .map(|seconds| course.station_at(now.distance_after(now.speed * seconds)));
    let is_clear = course.lanes(now.track).corridor.closed_between(here, end) == 0;
    if is_clear && times.skip(2).take_while(|&seconds| seconds < earned + STEP).all(has_room) { way } else { 0.0 }
}

/// The steering that holds a drift to some `way` at a `speed`, on a path that has a `turn` now and a `later` one. With `None`, it is time to let go.
pub(super) fn steer_in_drift(vehicle: &Vehicle, way: f32, [turn, later]: [f32; 2], speed: f32) -> Option<f32> {
    if !vehicle.is_drifting() {
        return (vehicle.controls().handbrake == 0.0).then_some(way);
    }
    let [widest, tightest] = arcs(vehicle, speed);
    let needed = way * turn * speed * speed;
    let inwards = 2.0 * (needed - widest) / (tightest - widest).max(1e-3) - 1.0;
    let goes_on = needed > TOO_WIDE * widest && way * later * speed * speed > widest;
    (goes_on || vehicle.air_time() > 0.0).then_some(way * inwards.clamp(-1.0, 1.0))
}
