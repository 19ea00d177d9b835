//! What a vehicle does after the host's step.

use glam::Vec3;

use super::step::TICKS;
use super::{Body, Event, Vehicle, World};
use crate::math::rotation::turn_between;
use crate::track::{Place, TrackId};

impl Vehicle {
    /// Finishes the tick, once the host has moved `body`: corrects a pose that is in a barrier or the road, and
    /// finds the ground for the next step. The host must take back both the pose and the velocities.
    pub fn settle(&mut self, body: &mut Body, world: &World) {
        let dt = self.tuned.dt;
        if !body.is_finite() || !TICKS.contains(&dt) {
            return;
        }
        self.barrier_quiet.0 += dt;
        let before = self.road_place();
        if self.aim.is_some() {
            self.settle_on_rail(body, world, dt);
        } else if self.hovering {
            self.finish_move(body);
        }
        let mut followed =
            self.sensed.spot.and_then(|from| Some((from, from.follow(world.tracks.get(from.track)?, body.position))));
        let normals = match self.sensed.plane.filter(|plane| plane.is_probed) {
            Some(from) => Some((from.normal, self.find_plane(body, None, world, dt).unwrap_or(from).normal)),
            None => followed.as_ref().map(|(from, spot)| (from.normal(), spot.normal())),
        };
        if self.hovering {
            let bent = self.bend.zip(normals).map(|(bend, (_, normal))| bend.turn_to(normal));
            self.count_yaw(body, bent.unwrap_or_default());
        }
        self.restore_velocity(body, normals.map(|(_, normal)| normal));
        if let Some((from, spot)) = followed.as_mut().filter(|(from, _)| from.above && self.aim.is_none()) {
            self.contain(body, spot, from, world.tracks, dt);
        }
        self.feel_blow(body);
        self.road_turn = normals.map_or(Vec3::ZERO, |(from, to)| turn_between(from, to) / dt);
        self.sense(body, followed.map(|(_, spot)| spot), world, dt);

        let lifted = self.road(world).filter(|(spot, track)| self.aim.is_none() && self.lift(body, spot, track));
        let lifted = lifted.map(|(spot, track)| spot.follow(track, body.position));
        if lifted.is_some() {
            self.sense(body, lifted, world, dt);
        }
        if lifted.is_some() || (self.aim.is_none() && world.surroundings.is_hull_down()) {
            self.strike();
        }
        self.hull_quiet.0 += dt;
        self.cross_zones(before, world);
    }

    /// Undoes the step's bend, at the ground's new `normal`, and adds what the step held back.
    fn restore_velocity(&mut self, body: &mut Body, normal: Option<Vec3>) {
        let owed = std::mem::take(&mut self.owed);
        match self.bend.take().zip(normal) {
            Some((bend, normal)) => {
                let turn = bend.turn_to(normal);
                bend.flatten(body, turn);
                self.expect(bend.untouched(turn) + owed);
                body.velocity += turn * owed;
            }
            None => body.velocity += owed,
        }
    }

    fn cross_zones(&mut self, before: Option<(TrackId, Place)>, world: &World) {
        let now = self.road_place();
        self.zones.advance(world.tracks, now, |crossing| self.events.push(Event::Zone(crossing)));
        let moved = before.zip(now).filter(|(before, now)| self.sensed.on_track && before.0 == now.0);
        let boost = moved.and_then(|((id, from), (_, to))| Some(world.tracks.get(id)?.mean_boost(from, to)));
        self.boost = boost.unwrap_or(0.0);
    }
}
