//! Holds the hull out of the road, and off the floors of the fixed scenery.
//!
//! The host's mesh could do that, but it has facets, and a host's continuous collision detection stalls a hull that
//! scrapes along one. So over a road, a wreck slides on the true surface too.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3, vec3};

use super::stance::Stance;
use super::{ContactTimer, HullContact, floor};
use crate::track::{Network, Side, Track};
use crate::vehicle::assists::magnet_landing;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::event::Events;
use crate::vehicle::forces::adhesion::Adhesion;
use crate::vehicle::laws::row::{ConstraintRow, Motion};
use crate::vehicle::model::Chassis;
use crate::vehicle::sense::track_point::TrackPoint;
use crate::vehicle::state::Mode;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Event, MAX_HULL_POINTS};

/// The solver sweeps over the hull's contacts this many times.
const SWEEPS: usize = 8;
/// A hull may be this far into the road before it is lifted out, in metres.
const SLOP: f32 = 0.005;
/// A contact is on the belly if its normal is within this cosine of the vehicle's up.
const BELLY_COSINE: f32 = 0.9;

pub(super) type HullContacts = ArrayVec<HullContact, MAX_HULL_POINTS>;

/// Stops any point of the hull that would meet the road in this tick, and tells of the strike. A landing on a magnet is
/// cushioned first.
#[inline]
pub(in crate::vehicle) fn collide_with_road(
    tick: &Tick,
    adhesion: &Adhesion,
    hull_contact: &mut ContactTimer<f32>,
    body: &mut Body,
    events: &mut Events,
) {
    let Some((centre, track)) = tick.contacts.road(tick.world.tracks) else {
        magnet_landing::cushion_on_collider(tick, adhesion, body);
        return;
    };
    let is_assisted = magnet_landing::is_assisted(tick, adhesion);
    let descent = (tick.road_rise - body.velocity.dot(centre.normal())).max(0.0);
    let tilting = body.angular_velocity.cross(centre.normal()).length() * tick.chassis.radius;
    let cushion = if is_assisted { magnet_landing::stopping_height(descent) } else { 0.0 };
    if is_clear(tick.chassis, tick.contacts, centre, body.rotation, (descent + tilting) * tick.dt + cushion) {
        return;
    }
    let points = find_contacts(tick.chassis, tick.contacts, centre, track, &tick.axes);
    if is_assisted {
        magnet_landing::cushion_hull(tick, centre.normal(), points.iter().copied(), body);
    }
    if solve_contacts(tick, &points, tick.road_rise, body) {
        note_strike(hull_contact, events);
    }
}

/// Stops any point of the hull that would meet a floor or a ceiling of the scenery in this tick, and tells of the strike.
#[inline(never)]
pub(in crate::vehicle) fn collide_with_scenery(
    tick: &Tick,
    stance: &Stance,
    hull_contact: &mut ContactTimer<f32>,
    body: &mut Body,
    events: &mut Events,
) {
    let points = floor::find_contacts(tick, stance, body);
    if !points.is_empty() && solve_contacts(tick, &points, 0.0, body) {
        note_strike(hull_contact, events);
    }
}

/// Lifts a hull that the host has pushed into the road. If it had to, it returns where the centre of mass then is.
#[inline]
pub(in crate::vehicle) fn depenetrate(
    chassis: &Chassis,
    contacts: &Contacts,
    tracks: &Network,
    body: &mut Body,
) -> Option<TrackPoint> {
    let (centre, track) = contacts.road(tracks)?;
    if is_clear(chassis, contacts, centre, body.rotation, 0.0) {
        return None;
    }
    let points = find_contacts(chassis, contacts, centre, track, &Mat3::from_quat(body.rotation));
    let depth = points.iter().map(|point| -point.height).fold(0.0, f32::max);
    if depth <= SLOP {
        return None;
    }
    body.position += centre.normal() * depth;
    Some(centre.follow(track, body.position))
}

/// Notes that the hull has touched the ground, and tells of it unless it is still the same scrape.
pub(in crate::vehicle) fn note_strike(hull_contact: &mut ContactTimer<f32>, events: &mut Events) {
    if hull_contact.touch() {
        events.push(Event::HullStrike {});
    }
}

/// Whether all of the hull is surely more than `clearance` metres above the road.
#[inline]
fn is_clear(chassis: &Chassis, contacts: &Contacts, centre: &TrackPoint, rotation: Quat, clearance: f32) -> bool {
    let unseen_curve = contacts.unevenness * chassis.overhang;
    centre.height() - chassis.hull.extent(rotation.conjugate() * -centre.normal()) - unseen_curve > clearance
}

/// The hull's points that are over the road.
#[inline(never)]
fn find_contacts(
    chassis: &Chassis,
    contacts: &Contacts,
    centre: &TrackPoint,
    track: &Track,
    axes: &Mat3,
) -> HullContacts {
    let rounding = chassis.hull.rounding;
    let contact = |mut arm: Vec3| {
        let mut projection = centre.project_arm(track, *axes * arm);
        if !track.is_between_edges(projection.place) {
            // The belly rests on the edge, somewhere between this point and the middle of its face.
            let side = Side::of(projection.place.offset);
            let (edge, _) = track.outer_width(projection.place.distance, side);
            let room = side.sign() * edge - centre.projection.place.offset;
            let share = (room / (projection.place.offset - centre.projection.place.offset)) as f32;
            arm = vec3(0.0, arm.y, 0.0).lerp(arm, if share > 0.0 { share.min(1.0) } else { 0.0 });
            projection = centre.project_arm(track, *axes * arm);
        }
        // On a magnet the road is to feel flat.
        let normal = if contacts.magnet.is_some() { centre.normal() } else { projection.normal.as_vec3() };
        let normal = axes.mul_transpose_vec3(normal);
        let height = projection.place.height as f32 - rounding;
        (!track.conditions(projection.place).gap).then_some(HullContact {
            arm: arm - normal * rounding,
            normal,
            height,
        })
    };
    chassis.hull.points().filter_map(contact).collect()
}

/// One point of the hull, as the solver sees it.
struct Constraint {
    normal: ConstraintRow,
    /// Two directions along the road, square to each other.
    tangents: [ConstraintRow; 2],
    /// The coefficient of friction.
    friction: f32,
    /// The accumulated impulses: x is along the normal, and y and z are along the tangents.
    impulse: Vec3,
}

/// Stops each of the hull's `points` where it would meet the ground, with friction. It says whether any would have. `rise`
/// is the speed along the normal that just follows the ground's curve.
fn solve_contacts(tick: &Tick, points: &HullContacts, rise: f32, body: &mut Body) -> bool {
    let motion = Motion::of(body, &tick.axes);
    let prepare = |point: &HullContact| {
        let velocity = motion.at(point.arm);
        let row = |direction: Vec3, target: f32| {
            ConstraintRow::new(point.arm, direction, tick.chassis.inv_inertia, velocity.dot(direction) - target)
        };
        let (first, second) = point.normal.any_orthonormal_pair();
        let least_speed = rise - point.height.max(0.0) / tick.dt;
        // A belly that bottoms out while the wheels roll, as in a tight loop, skids freely.
        let is_bottoming = tick.mode == Mode::Wheels && tick.contacts.on_ground && point.normal.y > BELLY_COSINE;
        Constraint {
            normal: row(point.normal, least_speed),
            tangents: [row(first, 0.0), row(second, 0.0)],
            friction: if is_bottoming { 0.0 } else { tick.settings.hull.friction },
            impulse: Vec3::ZERO,
        }
    };
    let mut constraints: ArrayVec<Constraint, MAX_HULL_POINTS> = points.iter().map(prepare).collect();
    if constraints.iter().all(|constraint| constraint.normal.start_speed >= 0.0) {
        return false;
    }
    let mut change = Motion::default();
    for _ in 0..SWEEPS {
        for Constraint { normal, tangents: [first, second], friction, impulse } in &mut constraints {
            let load = (impulse.x - normal.speed(&change) / normal.inv_effective_mass).max(0.0);
            normal.apply_impulse(&mut change, load - impulse.x);
            let slide = vec3(0.0, first.speed(&change), second.speed(&change));
            let to_stop = impulse.with_x(0.0) - slide / first.inv_effective_mass.max(second.inv_effective_mass);
            let friction = to_stop.clamp_length_max(*friction * load);
            first.apply_impulse(&mut change, friction.y - impulse.y);
            second.apply_impulse(&mut change, friction.z - impulse.z);
            *impulse = friction.with_x(load);
        }
        constraints.reverse();
    }
    change.add_to(body, &tick.axes);
    true
}
