//! How a driver who races crosses open ground, to a gate that is on no road.

use glam::Vec3;

use super::following::{going, work_controls};
use super::reflex::{BRAKE_AHEAD, CRAWL, VehicleResponse, Waypoint};
use crate::race::Gate;
use crate::vehicle::{Body, Controls, State, Vehicle};

/// The driver uses between these shares of the grip, by its skill. It cannot know the ground, so they are low.
const EFFORT: [f32; 2] = [0.35, 0.55];
/// To come to a gate the way that it faces, the driver heads up to this many radians wide of it.
const WIDEST_APPROACH: f32 = 1.2;
/// A gate may be passed this many radians askew.
const ASKEW: f32 = 0.5;
/// The driver counts on turning within the distance to its gate, or this many metres if that is less, at full scale.
const WIDEST_TURN: f32 = 60.0;

/// The controls that head for the first of two `gates`, at a speed that suits the turn for the second. The vehicle has been
/// `stalled` for so many seconds.
pub(crate) fn head_for(
    vehicle: &Vehicle,
    body: &Body,
    [gate, next]: [&Gate; 2],
    skill: f32,
    stalled: &mut f32,
    dt: f32,
) -> Controls {
    let body = &vehicle.upright(body);
    if !matches!(vehicle.state(), State::Ground | State::Magnet) {
        return Controls::default().with_hover(vehicle.is_hovering());
    }
    let up = body.up();
    let level = |way: Vec3| way.reject_from_normalized(up).normalize_or(body.forward());
    let angle = |from: Vec3, to: Vec3| libm::atan2f(from.cross(to).dot(up), from.dot(to));
    let to_gate = (gate.position - body.position.as_dvec3()).as_vec3();
    let range = to_gate.length();
    let bearing = level(to_gate);
    let askew = angle(level(gate.facing.as_vec3()), bearing);
    let wide = (askew.abs() - ASKEW).clamp(0.0, WIDEST_APPROACH).copysign(askew);
    let (sin, cos) = libm::sincosf(wide);
    let heading = bearing * cos + up.cross(bearing) * sin;

    let response = VehicleResponse::of(vehicle);
    let grip =
        response.grip(0.0).min(vehicle.settings().steering.cornering) * (EFFORT[0] + (EFFORT[1] - EFFORT[0]) * skill);
    let speed_for =
        |turn: f32, room: f32| (grip * room.min(WIDEST_TURN * vehicle.scale()) / (2.0 * turn.abs()).max(1e-4)).sqrt();
    let onwards = (next.position - gate.position).as_vec3();
    let at_gate = speed_for(angle(bearing, level(onwards)).abs() + wide.abs(), onwards.length());
    let speed = body.forward_speed();
    let braking = grip.min(EFFORT[1] * vehicle.whole_brakes() / vehicle.whole_mass());
    let approaching = (at_gate * at_gate + 2.0 * braking * (range - speed * BRAKE_AHEAD).max(0.0)).sqrt();
    let turning = speed_for(angle(body.forward(), heading).abs() + wide.abs(), range.max(gate.radius as f32));
    let wanted = approaching.min(turning).max(CRAWL * vehicle.scale().sqrt());

    let going = going(body, heading, heading.cross(up), speed);
    let line = Waypoint { speed: wanted, offset: 0.0, offset_slope: 0.0, turn: 0.0, twist_squared: 0.0, camber: 0.0 };
    let steering = response.steer(&vehicle.chassis().rack, &line, &going, vehicle.is_hovering());
    *stalled = going.stalled(*stalled, wanted, dt);
    work_controls(vehicle, &response, &line, &going, steering, wanted, *stalled)
}
