//! What a vehicle does after the host's step, as a list of stages.

use glam::Vec3;

use super::assists::{balance, grinding, knock, lean};
use super::collide::barrier::BarrierStage;
use super::collide::hull;
use super::collide::lean_room::LeanRoom;
use super::collide::stance::Stance;
use super::collide::wall::{self, WallStage};
use super::forces::adhesion;
use super::forces::hover::attitude;
use super::integrate::{rounding, split};
use super::sense::guide::Guided;
use super::sense::track_point::TrackPoint;
use super::sense::{self, Sensor, nearby, zones};
use super::state::{Mode, Transient};
use super::tick::TICK_LENGTHS;
use super::{Body, Vehicle, World};

impl Vehicle {
    /// Finishes the tick, once the host has moved `body`: corrects a pose that is in a barrier, a wall or the
    /// ground, and finds the ground for the next step. The host must take back both the pose and the velocities.
    #[doc(alias = "post_step", alias = "post_update")]
    pub fn settle(&mut self, body: &mut Body, world: &World) {
        let dt = self.model.tuning.dt;
        if !body.is_finite() || !TICK_LENGTHS.contains(&dt) {
            return;
        }
        let is_leaning = self.take_lean_off(body).is_some();
        let Self { model, contacts, pending, state, .. } = self;
        body.velocity -= std::mem::take(&mut pending.displacement);
        let from_host = body.velocity - pending.start.velocity;
        let guided = Guided::new(world, contacts.guide_point.as_ref());
        let world = &guided.as_ref().map_or(*world, |guided| world.with_surroundings(guided));
        let place_before = contacts.road_place();
        let is_on_rail = pending.rail.is_some();

        // These stages finish the move that the step began.
        let hover_move = pending.hover.take();
        if !is_on_rail {
            knock::take_knock(model, contacts, &pending.start, world, state, body);
        }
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
        split::limit_speed(body);

        // These stages take what the body has run into.
        memory.barrier.contact.advance(dt);
        contacts.nearby.expire();
        if !is_on_rail {
            self.meet_walls_and_barriers(&mut track_point, body, world);
        }
        let Self { model, contacts, state, .. } = self;
        let memory = &mut state.transient;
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
        if is_leaning || self.model.chassis.is_bike {
            self.put_lean_on(from_host.length(), body, world);
        }
    }

    /// Lets a bike fall if it has crashed, given a `blow` of so many m/s, and leans its upright `body`.
    #[inline(never)]
    fn put_lean_on(&mut self, blow: f32, body: &mut Body, world: &World) {
        let Self { model, contacts, pending, state, events, .. } = self;
        let memory = &mut state.transient.balance;
        if model.chassis.is_bike && state.mode == Mode::Wheels && pending.rail.is_none() {
            balance::fall_if_crashed(&model.settings.bike, blow, model.tuning.dt, memory, body, events);
        } else {
            memory.lean_rate = model.tuning.lean.speed_after(memory.lean_rate, -memory.lean);
        }
        lean::advance(&LeanRoom { model, contacts, world, upright: *body }, memory);
        lean::apply(&model.chassis, memory, contacts, body);
    }

    /// Turns the nose along the wall that it grazed, and then stops the move at any wall, floor or barrier in its way. The
    /// `track_point` follows the body.
    #[inline]
    fn meet_walls_and_barriers(&mut self, track_point: &mut Option<TrackPoint>, body: &mut Body, world: &World) {
        let Self { model, contacts, pending, state, events, request } = self;
        if request.skips_scenery {
            nearby::gather(model, state.mode, world, &pending.start, body, model.tuning.dt, contacts);
        }
        let has_scenery = wall::may_have_met(&model.chassis, &contacts.nearby, &pending.start, body);
        let is_near_wall = has_scenery || state.transient.barrier.yaw_error != 0.0;
        let stance = is_near_wall.then(|| Stance::new(model, state, contacts, &pending.start, world.gravity));
        let Transient { barrier: scrape, is_jumping, hull_contact, .. } = &mut state.transient;
        let mut barriers = BarrierStage { model, mode: state.mode, scrape, is_jumping, events };
        if let Some(stance) = stance {
            let was_above_road = contacts.track_point.is_some_and(|point| point.is_above);
            let of_road = track_point.filter(|_| was_above_road).map(|point| point.normal());
            barriers.turn_along_barrier(of_road.unwrap_or(stance.up()), body);
        }
        if let Some(stance) = stance.filter(|_| has_scenery) {
            let unhindered = body.position;
            if (WallStage { barriers: &mut barriers, facets: contacts.nearby.list(), stance })
                .collide(&pending.start, body)
            {
                hull::note_strike(hull_contact, barriers.events);
            }
            if body.position != unhindered {
                *track_point = sense::follow_host(contacts, body, world.tracks);
            }
        }
        if let Some((from, to)) = contacts.track_point.as_ref().zip(track_point.as_mut()) {
            barriers.collide(world.tracks, from, to, body);
        }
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
