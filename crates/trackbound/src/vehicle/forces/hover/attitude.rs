//! Turns a hovering vehicle: its tilt to the ground, its lean, and its heading.

use glam::{Quat, Vec3};

use super::{HoverMemory, is_upright};
use crate::math::rotation::exp;
use crate::vehicle::Body;
use crate::vehicle::assists::magnet_landing::is_assisted;
use crate::vehicle::forces::adhesion::Adhesion;
use crate::vehicle::integrate::transport::TransportEnd;
use crate::vehicle::kernel::helm::MOST_YAW_ERROR;
use crate::vehicle::laws::tilt::tilted_towards;
use crate::vehicle::sense::touchdown::{Touchdown, landing_normal};
use crate::vehicle::tick::Tick;

/// On ground within this cosine of level, a heading is a compass bearing. One that followed every wobble of moving
/// ground would wander, as a vector carried round a sphere does.
const COMPASS_COSINE: f32 = 0.9;
/// On ground that is further from level than this cosine, a heading follows the ground.
const STEEP_COSINE: f32 = 0.7;
/// A magnet's landing assist turns a craft while that is further than this cosine from upright.
const ASKEW_COSINE: f32 = 0.85;

/// How a craft's heading is measured in one tick.
#[derive(Clone, Copy)]
pub(in crate::vehicle) struct Heading {
    /// The axis that the heading is measured about.
    axis: Vec3,
    /// How fast the heading changed before this tick's forces, in radians per second.
    rate: f32,
}

/// Where a craft's nose pointed before the host's step.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct Bearing {
    nose: Vec3,
    /// The axis that the heading is measured about.
    axis: Vec3,
}

/// How fast `spin` turns the `nose` about an `axis`, as seen along that axis.
fn yaw_rate(nose: Vec3, axis: Vec3, spin: Vec3) -> f32 {
    nose.cross(spin.cross(nose)).dot(axis) / nose.reject_from_normalized(axis).length_squared()
}

/// Chooses the axis of the heading, and measures the rate of yaw. A craft that is too far over has no heading.
pub(in crate::vehicle) fn measure_heading(tick: &Tick, up: Vec3, body: &Body) -> Option<Heading> {
    let vertical = (-tick.world.gravity).normalize_or_zero();
    let compass_share = if tick.contacts.is_smooth() {
        0.0
    } else {
        (up.dot(vertical) - STEEP_COSINE) / (COMPASS_COSINE - STEEP_COSINE)
    };
    let axis = up.lerp(vertical, compass_share.clamp(0.0, 1.0)).normalize_or(up);
    let has_heading = is_upright(tick, up) && body.up().dot(axis) > STEEP_COSINE * STEEP_COSINE;
    has_heading.then(|| Heading { axis, rate: yaw_rate(body.forward(), axis, body.angular_velocity) })
}

/// Tilts the craft towards the ground and into its turn. It returns the lean that the craft is to have, as a rotation
/// vector.
pub(in crate::vehicle) fn lean(
    tick: &Tick,
    adhesion: &Adhesion,
    memory: &mut HoverMemory,
    touchdown: &mut Touchdown,
    body: &mut Body,
) -> Vec3 {
    let contacts = tick.contacts;
    let up = memory.up();
    let speed = tick.along_ground(tick.start_velocity, up).length();
    memory.lean = tick.dynamics.next_lean(&tick.controls.axes(), memory.lean, memory.turn_rate, speed);
    let ahead = body.forward().reject_from_normalized(up).normalize_or_zero();
    let lean = ahead * memory.lean.side + ahead.cross(up) * memory.lean.along;

    // High in the air, the craft turns to face the ground that it will come down on.
    let lowest_gap = contacts.thrusters.lowest(&tick.chassis.thrusters).map(|lowest| lowest.gap);
    let is_high = contacts.magnet.is_none() && lowest_gap.is_some_and(|gap| gap > tick.model.hover_range());
    let normal_below = || contacts.thrusters.hits.iter().flatten().map(|ground| ground.normal).sum::<Vec3>();
    let is_aloft = is_high || (contacts.magnet.is_none() && lowest_gap.is_none());
    let landing = if is_aloft { landing_normal(tick, body, touchdown) } else { None };
    let facing = landing.unwrap_or_else(|| if is_high { normal_below().normalize_or(up) } else { up });
    let is_landing = is_assisted(tick, adhesion) && (body.up().dot(up) < ASKEW_COSINE || !contacts.on_ground);
    let spring = if is_landing { &tick.model.tuning.landing_tilt } else { &tick.dynamics.helm.tilt };
    body.angular_velocity = tilted_towards(body, exp(lean) * facing, spring);
    lean
}

/// Springs the nose towards a heading, which the steering and the air brakes turn. It returns what
/// [`count_yaw`] needs after the host's step.
pub(in crate::vehicle) fn steer(
    tick: &Tick,
    heading: Option<Heading>,
    memory: &mut HoverMemory,
    body: &mut Body,
) -> Option<Bearing> {
    let gains = &tick.dynamics.helm;
    let up = memory.up();
    let last_turn_rate = memory.turn_rate;
    let speed = tick.along_ground(tick.start_velocity, up).length();
    memory.turn_rate = tick.dynamics.next_turn_rate(&tick.controls.axes(), last_turn_rate, speed);
    let Some(Heading { axis, rate }) = heading else {
        memory.yaw_error = 0.0;
        let spin = body.angular_velocity.dot(up);
        body.angular_velocity += up * (gains.heading.speed_after(spin, 0.0) - spin);
        return None;
    };
    // Whatever tilting did to the heading in this tick is overruled.
    let nose = body.forward();
    let wanted = memory.turn_rate + gains.heading.speed_after(rate - last_turn_rate, memory.yaw_error);
    let now = yaw_rate(nose, axis, body.angular_velocity);
    body.angular_velocity += up * ((wanted - now) / yaw_rate(nose, axis, up).max(0.5));
    memory.yaw_error += memory.turn_rate * tick.dt;
    Some(Bearing { nose, axis })
}

/// Counts the yaw that the host's step gave the craft, besides its `transport` over a magnet. Only that yaw counts, so a
/// barrier or a game that turns the craft between ticks turns its heading too.
pub(in crate::vehicle) fn count_yaw(
    before: Bearing,
    transport: Option<&TransportEnd>,
    body: &Body,
    memory: &mut HoverMemory,
) {
    let ground_turn = transport.map_or(Quat::IDENTITY, |transport| transport.turn);
    let from = before.nose.reject_from_normalized(before.axis);
    let to = ground_turn.conjugate() * body.forward();
    let yaw = libm::atan2f(from.cross(to).dot(before.axis), from.dot(to));
    memory.yaw_error = (memory.yaw_error - yaw).clamp(-MOST_YAW_ERROR, MOST_YAW_ERROR);
}
