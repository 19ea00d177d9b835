//! What a vehicle does after the host's step, as a list of stages.

use glam::Vec3;

use super::assists::grinding;
use super::collide::barrier::BarrierStage;
use super::collide::hull;
use super::forces::adhesion;
use super::forces::hover::attitude;
use super::integrate::{rounding, split};
use super::sense::{self, Sensor, zones};
use super::tick::TICK_LENGTHS;
use super::{Body, Vehicle, World};

impl Vehicle {
    /// Finishes the tick, once the host has moved `body`: corrects a pose that is in a barrier or the road, and
    /// finds the ground for the next step. The host must take back both the pose and the velocities.
    #[doc(alias = "post_step", alias = "post_update")]
    pub fn settle(&mut self, body: &mut Body, world: &World) {
        let Self { model, contacts, pending, state, events, .. } = self;
        let dt = model.tuning.dt;
        if !body.is_finite() || !TICK_LENGTHS.contains(&dt) {
            return;
        }
        let place_before = contacts.road_place();
        let is_on_rail = pending.rail.is_some();

        // These stages finish the move that the step began.
        let hover_move = pending.hover.take();
        if let Some(rail_move) = &mut pending.rail {
            grinding::finish_move(dt, world.tracks, rail_move, &mut state.grinder, body);
        }
        if let Some(hover_move) = &hover_move {
            rounding::restore_lost_travel(hover_move.exact, &mut state.transient.hover.lost_travel, body);
        }
        let mut track_point = sense::follow_host(contacts, body, world.tracks);
        let normals = sense::normal_change(&Sensor::new(model, state, body, world, dt), contacts, track_point.as_ref());
        let memory = &mut state.transient;
        let transport = pending.transport.take().zip(normals).map(|(transport, normals)| transport.ending(normals.to));
        if let Some(bearing) = hover_move.and_then(|hover_move| hover_move.bearing) {
            attitude::count_yaw(bearing, transport.as_ref(), body, &mut memory.hover);
        }
        split::restore_velocity(transport.as_ref(), &mut pending.deferred_velocity, &mut memory.adhesion, body);

        // These stages take what the body has run into.
        memory.barrier.contact.advance(dt);
        if let Some((from, to)) = contacts.track_point.as_ref().zip(track_point.as_mut()).filter(|_| !is_on_rail) {
            let scrape = &mut memory.barrier;
            let mut barriers =
                BarrierStage { model, mode: state.mode, scrape, is_jumping: &mut memory.is_jumping, events };
            barriers.collide(world.tracks, from, to, body);
        }
        adhesion::release_if_knocked(model, body, &mut memory.adhesion, contacts);

        // These stages find the ground for the next step.
        contacts.road_turn = normals.map_or(Vec3::ZERO, |normals| normals.turn_rate(dt));
        self.sense(body, track_point, world, dt);
        if !is_on_rail {
            self.keep_hull_out_of_ground(body, world, dt);
        }
        let Self { contacts, state, events, .. } = self;
        state.transient.hull_contact.advance(dt);
        state.transient.zone_boost = zones::cross_zones(contacts, place_before, world.tracks, &mut state.zones, events);
    }

    /// Lifts a hull that the host has pushed into the road, and tells of a hull that has reached any ground.
    #[inline]
    fn keep_hull_out_of_ground(&mut self, body: &mut Body, world: &World, dt: f32) {
        let lifted = hull::depenetrate(&self.model.chassis, &self.contacts, world.tracks, body);
        if lifted.is_some() {
            self.sense(body, lifted, world, dt);
        }
        if lifted.is_some() || world.surroundings.is_hull_down() {
            hull::note_strike(&mut self.state.transient.hull_contact, &mut self.events);
        }
    }
}
