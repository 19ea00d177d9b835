//! Finds which road a vehicle is on, and the ground under each wheel or thruster. These stages write the [`Contacts`].

pub(super) mod ground_cast;
pub(super) mod guide;
pub(super) mod landing;
pub(super) mod magnet;
pub(super) mod nearby;
pub(super) mod oncoming;
pub(super) mod ride_height;
mod slice;
mod smoothing;
pub(super) mod survey;
mod thrusters;
pub(super) mod touchdown;
pub(super) mod track_point;
mod wheel_cast;
mod wheel_on_host;
mod wheels;
pub(super) mod zones;

use glam::Vec3;

use super::contacts::Contacts;
use super::forces::hover::HoverMemory;
use super::model::Model;
use super::state::{Mode, VehicleState};
use super::{Body, World};
use crate::math::rotation::turn_between;
use crate::track::Network;
use track_point::TrackPoint;

/// A vehicle that a game moves further than this between ticks has been teleported, in metres.
const TELEPORT_DISTANCE: f32 = 5.0;
/// A wheel or a thruster does not stand on ground that it is tilted further from than this cosine.
const STEEPEST_COSINE: f32 = 0.3;
/// Of two grounds, the second must be this much higher to win, in metres. So a road that is laid on level ground wins
/// over it, and a ray's exact answer over a sphere's.
const TIE_MARGIN: f32 = 0.002;

/// What the search for ground reads.
pub(super) struct Sensor<'a> {
    model: &'a Model,
    mode: Mode,
    /// Whether the magnet has been knocked off, and cannot yet take hold again.
    is_magnet_recovering: bool,
    /// Whether the hull has lately run into a loose body.
    is_ploughing: bool,
    body: &'a Body,
    world: &'a World<'a>,
    /// The length of the next tick, in seconds, or 0 if that is not known.
    dt: f32,
}

impl<'a> Sensor<'a> {
    #[inline(always)]
    pub fn new(model: &'a Model, state: &VehicleState, body: &'a Body, world: &'a World<'a>, dt: f32) -> Self {
        let is_magnet_recovering = state.transient.adhesion.recovery_left != 0.0;
        let is_ploughing = state.transient.ploughing.is_some();
        Self { model, mode: state.mode, is_magnet_recovering, is_ploughing, body, world, dt }
    }

    /// How far from the centre of mass a road may be, and still matter in the next tick, in metres.
    fn road_reach(&self) -> f32 {
        let settings = &self.model.settings;
        let assisted = match self.mode {
            Mode::Hover => self.model.ride_height(self.mode) + self.model.hover_near_range(),
            Mode::Wheels | Mode::Fly => settings.magnet.reach.max(settings.air.assist_range),
        };
        self.model.chassis.radius + assisted + 2.0 * self.dt * self.body.velocity.length()
    }
}

/// Finds the ground at the body's pose, given its `track_point` on the stretch that it was on. If the vehicle is no
/// longer on that stretch, it looks for another.
pub(super) fn find_ground(
    sensor: &Sensor,
    mut track_point: Option<TrackPoint>,
    contacts: &mut Contacts,
    hover: &mut HoverMemory,
) {
    if sensor.world.tracks.has_guides() {
        contacts.guide_point = guide::follow(contacts.guide_point, sensor.world.tracks, sensor.body.position);
    }
    if sensor.world.surroundings.has_ground() && !contacts.nearby.is_for(sensor.body) {
        nearby::gather(sensor.model, sensor.mode, sensor.world, sensor.body, sensor.body, sensor.dt, contacts);
    }
    find_ground_on_stretch(sensor, &mut track_point, contacts, hover);
    if contacts.on_track && track_point.is_some_and(|point| point.is_over_road) {
        return;
    }
    let found = TrackPoint::search(track_point, sensor.world.tracks, sensor.body.position, sensor.road_reach());
    if found != track_point {
        if !contacts.magnet.is_some_and(|plane| plane.is_collider) {
            contacts.road_turn = Vec3::ZERO;
        }
        find_ground_near(sensor, found.as_ref(), contacts, hover);
    }
}

/// Finds the ground on the stretch of road at a `track_point`, and looks for no other.
#[inline]
pub(super) fn find_ground_on_stretch(
    sensor: &Sensor,
    track_point: &mut Option<TrackPoint>,
    contacts: &mut Contacts,
    hover: &mut HoverMemory,
) {
    if let Some(point) = track_point {
        // Wheels that straddle a gap keep the vehicle on the road.
        point.is_over_road |= point.is_above && contacts.on_track;
    }
    find_ground_near(sensor, track_point.as_ref(), contacts, hover);
}

/// Finds the magnet and the ground, taking the vehicle to be on the stretch of road at a `track_point`.
fn find_ground_near(
    sensor: &Sensor,
    track_point: Option<&TrackPoint>,
    contacts: &mut Contacts,
    hover: &mut HoverMemory,
) {
    let road = track_point.and_then(|point| Some((point, sensor.world.tracks.get(point.track)?)));
    let magnet = magnet::find_magnet(sensor, road, contacts);
    contacts.clear_summary();
    contacts.pose = Some((sensor.body.position, sensor.body.rotation));
    contacts.track_point = track_point.copied();
    contacts.magnet = magnet;
    match sensor.mode {
        Mode::Hover => thrusters::cast_thrusters(sensor, contacts, hover),
        Mode::Wheels | Mode::Fly => wheels::cast_wheels(sensor, road, contacts),
    }
}

/// Where a body that the host has moved is, on the stretch of road that it was on.
#[inline]
pub(super) fn follow_host(contacts: &Contacts, body: &Body, tracks: &Network) -> Option<TrackPoint> {
    let from = contacts.track_point.as_ref()?;
    Some(from.follow(tracks.get(from.track)?, body.position))
}

/// Where a body that the game has moved is on the stretch of road that it was on, if it is still near and above that.
pub(super) fn follow_game(contacts: &Contacts, body: &Body, tracks: &Network) -> Option<TrackPoint> {
    let is_near = contacts.track_point?.point.as_vec3().distance(body.position) < TELEPORT_DISTANCE;
    if !is_near {
        return None;
    }
    // Only the host's pushes are undone: a game that puts a vehicle under the road means it.
    follow_host(contacts, body, tracks).filter(|point| point.height() >= 0.0)
}

/// Whether the game has moved the body so far that what the vehicle remembers no longer holds.
pub(super) fn is_teleported(contacts: &Contacts, body: &Body) -> bool {
    contacts.pose.is_some_and(|(position, _)| position.distance(body.position) >= TELEPORT_DISTANCE)
}

/// The normal of the road or the magnet under a vehicle, before a move and after it.
#[derive(Clone, Copy)]
pub(super) struct NormalChange {
    pub from: Vec3,
    pub to: Vec3,
}

impl NormalChange {
    /// How fast the normal turned over a move of `dt` seconds, in radians per second.
    #[inline]
    pub fn turn_rate(self, dt: f32) -> Vec3 {
        turn_between(self.from, self.to) / dt
    }
}

/// How the ground's normal has changed since the `contacts` were found, for a body that is now at a `track_point`.
#[inline]
pub(super) fn normal_change(
    sensor: &Sensor,
    contacts: &Contacts,
    track_point: Option<&TrackPoint>,
) -> Option<NormalChange> {
    if let Some(plane) = contacts.magnet.filter(|plane| plane.is_collider) {
        let now = magnet::find_magnet(sensor, None, contacts).unwrap_or(plane);
        return Some(NormalChange { from: plane.normal, to: now.normal });
    }
    Some(NormalChange { from: contacts.track_point.as_ref()?.normal(), to: track_point?.normal() })
}
