//! Finds the ground under each wheel.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3};

use super::spot::Spot;
use super::{Body, BodyId, Probe, Vehicle, World};
use crate::track::{Foot, Kind, Track};

/// A wheel does not stand on ground that it is tilted further from than this cosine.
const UPRIGHT: f32 = 0.3;
/// A vehicle that a game moves further than this between ticks has been teleported, in metres.
const TELEPORT: f32 = 5.0;

/// A wheel still finds a road that it is this far past the end of, in metres.
const SEAM: f64 = 0.01;
/// The most other roads that a vehicle's wheels look at near junctions.
const MOST_NEIGHBOURS: usize = 3;

/// The ground under one wheel. Vectors are in the vehicle's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Contact {
    /// Of the wheel's anchor, along the normal.
    pub height: f32,
    pub normal: Vec3,
    pub velocity: Vec3,
    pub grip: f32,
    pub on_track: bool,
    pub body: Option<BodyId>,
}

/// What was learnt at one pose, besides the contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sensed {
    pub pose: Option<(Vec3, Quat)>,
    pub spot: Option<Spot>,
    pub magnetised: bool,
    /// Whether a wheel reaches the track, and whether one reaches any ground.
    pub on_track: bool,
    pub on_ground: bool,
    /// The furthest that the track under a wheel is from the tangent plane under the centre, in metres.
    pub unevenness: f32,
}

impl Vehicle {
    /// Senses again if the game has moved the body since the last tick.
    pub(super) fn catch_up(&mut self, body: &Body, world: &World, dt: f32) {
        if self.sensed.pose == Some((body.position, body.rotation)) {
            return;
        }
        let near = self.sensed.spot.filter(|spot| spot.point.as_vec3().distance(body.position) < TELEPORT);
        let spot = near.and_then(|spot| Some(spot.follow(world.tracks.get(spot.track)?, body.position)));
        if self.sensed.pose.is_some_and(|(position, _)| position.distance(body.position) >= TELEPORT) {
            self.forget();
        }
        // Only the host's pushes are undone: a game that puts a vehicle under the road means it.
        self.sense(body, spot.filter(|spot| spot.height() >= 0.0), world, dt);
    }

    /// Senses at the body's pose, given its `spot` on the stretch that it was on.
    pub(super) fn sense(&mut self, body: &Body, spot: Option<Spot>, world: &World, dt: f32) {
        // Wheels that straddle a gap keep the vehicle on the road.
        let spot = spot.map(|spot| Spot { over: spot.over || (spot.above && self.sensed.on_track), ..spot });
        self.sense_wheels(body, spot, world, dt);
        if !(self.sensed.on_track && spot.is_some_and(|spot| spot.over)) {
            let reach = self.chassis.radius + self.settings.magnet.reach + 2.0 * dt * body.velocity.length();
            let found = Spot::search(spot, world.tracks, body.position, reach);
            if found != spot {
                self.road_turn = Vec3::ZERO;
                self.sense_wheels(body, found, world, dt);
            }
        }
    }

    fn sense_wheels(&mut self, body: &Body, spot: Option<Spot>, world: &World, dt: f32) {
        let axes = Mat3::from_quat(body.rotation);
        let road = spot.and_then(|spot| Some((spot, world.tracks.get(spot.track)?)));
        let magnetised = road.is_some_and(|(spot, track)| self.is_held_by(&spot, track));
        let mut sensed = Sensed { pose: Some((body.position, body.rotation)), spot, magnetised, ..Sensed::default() };
        let neighbours = spot.iter().flat_map(|spot| spot.neighbours(world.tracks, self.chassis.radius));
        let neighbours: ArrayVec<(Spot, &Track), MOST_NEIGHBOURS> = neighbours.take(MOST_NEIGHBOURS).collect();
        // Probes reach as far as a fall takes the wheel in the next tick, so that its stop can catch it.
        let fall = dt * (-body.velocity.dot(axes.y_axis)).max(0.0);
        for ((wheel, mount), corner) in self.settings.wheels.iter().zip(&self.chassis.mounts).zip(&mut self.corners) {
            let arm = axes * mount.anchor;
            let contact = |foot: Foot, track: &Track| {
                let conditions = track.conditions(foot.place);
                // On a magnet the wheels work as on a plane, and the magnet supplies the curve.
                let normal = spot.filter(|_| magnetised).map_or(foot.normal, |spot| spot.foot.normal).as_vec3();
                (!conditions.gap && track.is_between_edges(foot.place)).then(|| Contact {
                    height: foot.place.height as f32,
                    normal: axes.mul_transpose_vec3(normal),
                    velocity: Vec3::ZERO,
                    grip: conditions.grip,
                    on_track: true,
                    body: None,
                })
            };
            let from_above = |foot: Foot, track: &Track| {
                contact(foot, track).filter(|_| foot.place.height > 0.0 && foot.overrun.abs() < SEAM)
            };
            let on_track = road.as_ref().and_then(|(spot, track)| {
                let foot = spot.beside(track, arm);
                let rise = foot.place.height as f32 - spot.height() - arm.dot(spot.normal());
                sensed.unevenness = sensed.unevenness.max(rise.abs());
                let own = if spot.over {
                    contact(foot, track)
                } else {
                    from_above(foot, track).filter(|_| spot.height() > 0.0)
                };
                if own.is_some() && neighbours.is_empty() {
                    return own;
                }
                // A wheel may be on a road that forks from this one, or on any that has been laid against its edge.
                let forks = neighbours.iter().filter_map(|(spot, track)| from_above(spot.beside(track, arm), track));
                forks.fold(own, |own, other| nearer(own, Some(other))).or_else(|| {
                    let (point, reach) = (spot.point + arm.as_dvec3(), (wheel.radius + wheel.droop + fall).into());
                    let is_other = |id, other: &Track| id != spot.track && other.kind() == Kind::Road;
                    let (id, nearest) = world.tracks.nearest_where(point, reach, is_other)?;
                    let other = world.tracks.get(id)?;
                    from_above(other.foot(point, nearest.place.distance), other)
                })
            });
            let anchor = body.position + arm;
            let reach = wheel.travel + wheel.radius + wheel.droop + fall;
            let probe = Probe { origin: anchor + axes.y_axis * wheel.travel, direction: -axes.y_axis, reach };
            let on_host = world.surroundings.probe(&probe).map(|hit| Contact {
                height: (anchor - hit.point).dot(hit.normal),
                normal: axes.mul_transpose_vec3(hit.normal),
                velocity: axes.mul_transpose_vec3(hit.velocity),
                grip: hit.grip,
                on_track: false,
                body: hit.body,
            });
            corner.contact = nearer(on_track, on_host);
            if let Some(contact) = corner.contact.filter(|contact| contact.height <= wheel.radius + wheel.droop) {
                sensed.on_ground = true;
                sensed.on_track |= contact.on_track;
            }
        }
        self.sensed = sensed;
    }

    fn is_held_by(&self, spot: &Spot, track: &Track) -> bool {
        /// With no reach at all, it must still hold a vehicle that is on its wheels. In metres.
        const LEAST_REACH: f32 = 0.1;

        let magnet = &self.settings.magnet;
        let is_in_reach = spot.height() <= self.chassis.ride_height + magnet.reach.max(LEAST_REACH);
        magnet.enabled && spot.over && is_in_reach && track.conditions(spot.foot.place).magnet
    }
}

/// The contact that a wheel meets first. A road laid on level ground wins over that ground.
fn nearer(on_track: Option<Contact>, on_host: Option<Contact>) -> Option<Contact> {
    /// In metres.
    const TIE: f32 = 0.005;

    let is_usable = |contact: &Contact| contact.normal.y > UPRIGHT;
    match (on_track.filter(is_usable), on_host.filter(is_usable)) {
        (Some(track), Some(host)) if host.height < track.height - TIE => Some(host),
        (track, host) => track.or(host),
    }
}
