//! Finds which road a vehicle is on, and has each wheel feel for the ground.

use glam::{Quat, Vec3};

use super::adhesion::Plane;
use super::spot::Spot;
use super::{Body, Carrier, Vehicle, World};

/// A vehicle that a game moves further than this between ticks has been teleported, in metres.
const TELEPORT: f32 = 5.0;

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
        let road = spot.as_ref().and_then(|spot| Some((spot, world.tracks.get(spot.track)?)));
        let plane = self.find_plane(body, road, world, dt);
        if self.hovering {
            return self.sense_pads(body, spot, plane, world, dt);
        }
        self.sensed = Sensed { pose: Some((body.position, body.rotation)), spot, plane, ..Sensed::default() };
        self.feel(body, road, world, dt);
    }
}
