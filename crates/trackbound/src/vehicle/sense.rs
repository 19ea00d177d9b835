//! Finds which road a vehicle is on, and has each wheel feel for the ground.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3, Vec3Swizzles};

use super::adhesion::Plane;
use super::feeler::Feeler;
use super::spot::Spot;
use super::{Body, Carrier, Vehicle, World};
use crate::track::Track;

/// A vehicle that a game moves further than this between ticks has been teleported, in metres.
const TELEPORT: f32 = 5.0;
/// The most other roads that a vehicle's wheels look at near junctions.
const MOST_NEIGHBOURS: usize = 3;

/// What was learnt at one pose, besides the contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sensed {
    pub pose: Option<(Vec3, Quat)>,
    pub spot: Option<Spot>,
    /// The magnetic ground that has hold of it.
    pub plane: Option<Plane>,
    /// Whether a wheel reaches the track, and whether one reaches any ground.
    pub on_track: bool,
    pub on_ground: bool,
    /// The furthest that the track under a wheel is from the tangent plane under the centre, in metres.
    pub unevenness: f32,
    /// The mean velocity of what the wheels are on, in the vehicle's frame, and the moving body that all are on.
    pub ground_velocity: Vec3,
    pub carrier: Option<Carrier>,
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
        self.hold = None;
        // Only the host's pushes are undone: a game that puts a vehicle under the road means it.
        self.sense(body, spot.filter(|spot| spot.height() >= 0.0), world, dt);
    }

    /// Senses at the body's pose, given its `spot` on the stretch that it was on.
    pub(super) fn sense(&mut self, body: &Body, spot: Option<Spot>, world: &World, dt: f32) {
        // Wheels that straddle a gap keep the vehicle on the road.
        let spot = spot.map(|spot| Spot { over: spot.over || (spot.above && self.sensed.on_track), ..spot });
        self.sense_ground(body, spot, world, dt);
        if !(self.sensed.on_track && spot.is_some_and(|spot| spot.over)) {
            let assisted = self.settings.magnet.reach.max(self.settings.air.assist_range);
            let assisted = if self.hovering { self.ride_height() + self.near() } else { assisted };
            let reach = self.chassis.radius + assisted + 2.0 * dt * body.velocity.length();
            let found = Spot::search(spot, world.tracks, body.position, reach);
            if found != spot {
                if !self.sensed.plane.is_some_and(|plane| plane.is_probed) {
                    self.road_turn = Vec3::ZERO;
                }
                self.sense_ground(body, found, world, dt);
            }
        }
    }

    fn sense_ground(&mut self, body: &Body, spot: Option<Spot>, world: &World, dt: f32) {
        let axes = &Mat3::from_quat(body.rotation);
        let road = spot.as_ref().and_then(|spot| Some((spot, world.tracks.get(spot.track)?)));
        let plane = self.find_plane(body, road, world, dt);
        if self.hovering {
            return self.sense_pads(body, spot, plane, world, dt);
        }
        let pose = Some((body.position, body.rotation));
        let mut sensed = Sensed { pose, spot, plane, ..Sensed::default() };
        let mut neighbours = ArrayVec::<(Spot, &Track), MOST_NEIGHBOURS>::new();
        if let Some(spot) = spot.filter(|_| !world.tracks.junctions().is_empty()) {
            neighbours.extend(spot.neighbours(world.tracks, self.chassis.radius).take(MOST_NEIGHBOURS));
        }
        let (velocity, has_ground) = (axes.mul_transpose_vec3(body.velocity), world.surroundings.has_ground());
        let mut touching = 0.0;
        for ((wheel, mount), corner) in self.settings.wheels.iter().zip(&self.chassis.mounts).zip(&mut self.corners) {
            // Probes reach as far as a fall takes the wheel in the next tick, so that its stop can catch it.
            let fall = dt * (-velocity.dot(mount.up)).max(0.0);
            let reach = wheel.radius + wheel.droop.max(self.settings.air.assist_range) + fall;
            let feeler = Feeler {
                world,
                body,
                axes,
                wheel,
                mount,
                arm: *axes * mount.anchor,
                reach,
                plane: plane.map(|plane| plane.normal),
            };
            let contact = &mut corner.contact;
            *contact = None;
            if let Some((spot, track)) = road {
                let foot = spot.beside(track, feeler.arm);
                let rise = foot.place.height as f32 - spot.height() - feeler.arm.dot(spot.normal());
                sensed.unevenness = sensed.unevenness.max(rise.abs());
                if spot.over {
                    *contact = feeler.at(spot.track, track, &foot);
                } else if spot.height() > 0.0 {
                    *contact = feeler.above(spot.track, track, &foot);
                }
                for (fork, track) in &neighbours {
                    feeler.offer(contact, feeler.above(fork.track, track, &fork.beside(track, feeler.arm)));
                }
                if contact.is_none() {
                    feeler.offer(contact, feeler.nearby(spot));
                }
            }
            if has_ground {
                feeler.on_host(contact, self.settings.ground_layers, &mut sensed.carrier);
            }
            if let Some(contact) = contact.as_ref().filter(|contact| contact.height <= wheel.radius + wheel.droop) {
                (sensed.on_ground, touching) = (true, touching + 1.0);
                sensed.on_track |= contact.is_on_track();
                sensed.ground_velocity += contact.velocity;
            }
        }
        sensed.ground_velocity /= f32::max(touching, 1.0);
        let is_aboard = |body| self.corners.iter().all(|corner| corner.contact.is_none_or(|on| on.body == Some(body)));
        sensed.carrier.take_if(|carrier| !is_aboard(carrier.body));
        self.sensed = sensed;
        if plane.is_some() {
            self.unwarp();
        }
    }

    /// Across a pipe or a twist the wheels' ground is not one plane, and two of them would hang. On a magnet, where
    /// every road is to feel flat, the springs see only the plane that fits it best.
    fn unwarp(&mut self) {
        let wheels = self.settings.wheels.iter().zip(&self.chassis.mounts).zip(&self.corners);
        let bearing = wheels.filter(|((_, mount), _)| mount.preload > 0.0);
        if bearing.clone().any(|(_, corner)| corner.contact.is_none()) {
            return;
        }
        let fit =
            self.chassis.scatter.fit(bearing.filter_map(|((wheel, mount), corner)| {
                Some((mount.anchor.xz(), corner.contact?.height - wheel.radius))
            }));
        for ((wheel, mount), corner) in self.settings.wheels.iter().zip(&self.chassis.mounts).zip(&mut self.corners) {
            if let Some(contact) = &mut corner.contact {
                contact.warp = mount.preload * (contact.height - wheel.radius - fit.at(mount.anchor.xz()));
            }
        }
    }
}
