//! The vehicles' nodes, and their racers in the simulation.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use trackbound::Error;
use trackbound::host::{BufferedBody, Host};
use trackbound::race::{Driver, Entrant};
use trackbound::sim::{PropId, RacerId};
use trackbound::vehicle::{MAX_TRAILERS, Settings, Start, Surface};
use trackbound::view::KeyRamps;

use super::hull::{Fields, Hull, TELEPORT_DISTANCE};
use super::{Member, State};
use crate::mirror::{OWN_BODY, body_id};
use crate::nodes::vehicle::{Build, TrackboundVehicle3D, Wishes};
use crate::resources::revision::Watch;
use crate::{log, look};

/// A running vehicle's collision shapes are looked at once in this many ticks.
const TICKS_BETWEEN_SHAPES: u32 = 8;

/// A vehicle's node, as the world has it.
pub struct Vehicle {
    member: Member<Gd<TrackboundVehicle3D>>,
    /// The vehicle in the simulation, unless its settings are wrong.
    racer: Option<RacerId>,
    build: Option<Build>,
    /// The watch on the settings, once the node has been asked for them.
    watch: Option<Watch>,
    /// The body's mass at the last tick, in kg.
    mass: f32,
    /// How many ticks are to pass before the body's collision shapes are looked at.
    ticks_to_shapes: u32,
    key_ramps: KeyRamps,
    /// The vehicle's own hull and then each trailer's, with the fields on them in the step that is under way.
    hulls: Vec<(Hull, Fields)>,
    /// Whether the node is frozen or disabled.
    is_stopped: bool,
    /// The simulation's copy of each hull, while the node is stopped. They are put back while the nodes' wishes are taken up.
    suspended: Option<Vec<BufferedBody>>,
}

impl Vehicle {
    pub fn new(member: Member<Gd<TrackboundVehicle3D>>) -> Self {
        Self {
            member,
            racer: None,
            build: None,
            watch: None,
            mass: 0.0,
            ticks_to_shapes: 0,
            key_ramps: KeyRamps::default(),
            is_stopped: false,
            hulls: Vec::new(),
            suspended: None,
        }
    }

    /// The hulls, unless the vehicle is suspended.
    pub fn running_hulls(&mut self) -> impl Iterator<Item = &mut (Hull, Fields)> {
        let count = if self.suspended.is_some() { 0 } else { self.hulls.len() };
        self.hulls.iter_mut().take(count)
    }

    /// Has the world forget all but the first `count` hulls.
    fn drop_hulls(&mut self, count: usize, state: &mut State) {
        for (hull, _) in self.hulls.iter().skip(count) {
            state.exceptions.forget(hull.rid);
            state.mirror.set_mask(hull.id(), None);
        }
        self.free_trailers(count.saturating_sub(1));
        self.hulls.truncate(count);
    }

    /// Frees the bodies of all but the first `count` trailers.
    fn free_trailers(&mut self, count: usize) {
        for (hull, _) in self.hulls.iter_mut().skip(1 + count).filter(|(hull, _)| hull.node.is_instance_valid()) {
            hull.node.set_collision_layer(0);
            hull.node.set_collision_mask(0);
            hull.node.queue_free();
        }
    }

    /// Whether the game has changed the body's mass or its shapes since the last call.
    fn is_body_edited(&mut self) -> bool {
        let Some((node, build)) = self.member.get().zip(self.build.as_mut()) else { return false };
        let mass = node.get_mass();
        self.ticks_to_shapes = self.ticks_to_shapes.checked_sub(1).unwrap_or(TICKS_BETWEEN_SHAPES - 1);
        let has_new_shapes = self.ticks_to_shapes == 0 && build.shapes.refresh();
        std::mem::replace(&mut self.mass, mass) != mass || has_new_shapes
    }

    /// Takes up the wishes of the vehicle's node, if it has any.
    fn follow(&mut self, state: &mut State) {
        let is_out_of_date = self.is_body_edited() | self.watch.as_ref().is_none_or(Watch::is_out_of_date);
        let has_news = self.member.take_news() || is_out_of_date;
        let Some(mut node) = self.member.get().filter(|_| has_news).cloned() else { return };
        let Wishes { build, acts, watch } = node.bind_mut().take_wishes(is_out_of_date);
        self.watch = Some(watch);
        if let Some(build) = build {
            let outcome = self.rebuild(&mut node, build, state);
            log::report(&node.clone().upcast(), outcome);
        }
        let Some(id) = self.racer else { return };
        for act in acts {
            log::report(&node.clone().upcast(), act(&mut state.sim, id, &state.tracks));
        }
    }

    /// Adds the vehicle to the simulation, or gives it a new `build`.
    fn rebuild(&mut self, node: &mut Gd<TrackboundVehicle3D>, build: Build, state: &mut State) -> Result<(), Error> {
        let old = self.build.replace(build.clone());
        let Build { settings, has_own_shapes, .. } = &build;
        let is_reshaped = old.is_none_or(|old| old.settings != *settings || old.has_own_shapes != *has_own_shapes);
        if is_reshaped || self.racer.is_none() {
            let trailers = settings.trailers.len().min(MAX_TRAILERS);
            self.drop_hulls(1 + trailers, state);
            let mut bodies: Vec<Gd<RigidBody3D>> = self.hulls.iter().map(|(hull, _)| hull.node.clone()).collect();
            let kept = bodies.len();
            if bodies.is_empty() {
                bodies.push(node.clone().upcast());
            }
            bodies.resize_with(1 + trailers, || add_trailer_body(node));
            state.sim.host_mut().set_next_ids(bodies[kept..].iter().map(|body| body_id(body.get_rid())));
            match self.racer {
                Some(id) => state.sim.set_settings(id, settings.clone())?,
                None => self.racer = Some(state.sim.add_racer(entrant_of(node, settings, state))?),
            }
            self.fit_hulls(bodies, *has_own_shapes, state);
        }
        let Some(id) = self.racer else { return Ok(()) };
        node.bind_mut().set_racer(id);
        self.mass = node.get_mass();
        state.sim.set_ghost(id, build.is_ghost);
        state.sim.set_respawn(id, build.respawns);
        if let Some((skill, temperament)) = build.autopilot {
            state.sim.set_skill(id, skill)?;
            state.sim.set_temperament(id, temperament)?;
            state.sim.set_driver(id, Driver::Auto);
        }
        Ok(())
    }

    /// Gives each of the `bodies` the shape, the pose and the velocities of its part of the racer.
    fn fit_hulls(&mut self, bodies: Vec<Gd<RigidBody3D>>, has_own_shapes: bool, state: &State) {
        let Some(racer) = self.racer.and_then(|id| state.sim.racer(id)) else { return };
        let trailers = racer.trailers().iter().map(|trailer| (trailer.vehicle(), trailer.body(), false));
        let units = [(racer.vehicle(), racer.body(), has_own_shapes)].into_iter().chain(trailers);
        for (index, ((unit, body, has_own_shapes), node)) in units.zip(bodies).enumerate() {
            if let Some((hull, _)) = self.hulls.get_mut(index) {
                hull.reshape(unit.settings(), has_own_shapes);
                continue;
            }
            let mut hull = Hull::new(node, unit.settings(), has_own_shapes);
            hull.put(body);
            self.hulls.push((hull, Fields::default()));
        }
    }

    /// Takes the hulls out of the simulation for a tick if the node is frozen or disabled, and otherwise tells it of their
    /// surroundings.
    fn get_ready(&mut self, state: &mut State) {
        let is_stopped = self.hulls.first().is_some_and(|(hull, _)| hull.is_frozen())
            || self.hulls.iter().any(|(hull, _)| hull.engine.is_none());
        if std::mem::replace(&mut self.is_stopped, is_stopped) != is_stopped {
            self.freeze_trailers(is_stopped);
        }
        if !is_stopped {
            return self.read_surroundings(state);
        }
        let mut copies = Vec::new();
        for (hull, _) in &mut self.hulls {
            let Some(copy) = state.sim.host_mut().suspend(hull.id()) else { continue };
            hull.follow_while_stopped(&copy.body);
            copies.push(copy);
        }
        self.suspended = Some(copies);
    }

    fn freeze_trailers(&mut self, is_frozen: bool) {
        for (hull, _) in self.hulls.iter_mut().skip(1).filter(|(hull, _)| hull.node.is_instance_valid()) {
            hull.node.set_freeze_enabled(is_frozen);
        }
    }

    /// Gives the simulation each hull's body as the game has left it.
    fn read_bodies(&mut self, state: &mut State) {
        let Some(id) = self.racer else { return };
        for ((hull, _), copy) in self.hulls.iter().zip(self.suspended.take().unwrap_or_default()) {
            state.sim.host_mut().resume(hull.id(), copy);
        }
        let mut teleport = None;
        for (index, (hull, _)) in self.running_hulls().enumerate() {
            let Some(before) = state.sim.host().read(hull.id()) else { continue };
            let Some(mut body) = hull.read(&before) else { continue };
            if state.is_held {
                body.velocity = before.velocity;
                body.angular_velocity = before.angular_velocity;
            }
            state.sim.host_mut().write(hull.id(), &body);
            if index == 0 && body.position.distance(before.position) > TELEPORT_DISTANCE {
                hull.node.reset_physics_interpolation();
                teleport = Some(body);
            }
        }
        if let Some(body) = teleport {
            // A body that is out of range is refused by the tick, which tells of it.
            _ = state.sim.teleport(id, Start::Free(body));
        }
    }

    /// Gives the simulation each hull's gravity, and the mirror what each can meet.
    fn read_surroundings(&mut self, state: &mut State) {
        if let Some(((tractor, _), trailers)) = self.hulls.split_first_mut() {
            for (trailer, _) in trailers.iter_mut().filter(|(trailer, _)| trailer.node.is_instance_valid()) {
                copy_layers(&tractor.node, &mut trailer.node);
            }
        }
        for (hull, fields) in self.running_hulls() {
            *fields = hull.fields(&state.defaults);
            state.sim.host_mut().set_gravity(hull.id(), Some(fields.gravity));
            state.mirror.set_mask(hull.id(), Some(hull.mask(&state.exceptions)));
        }
    }
}

/// The node outlives its world if it is only moved in the tree, and must not keep the trailers' bodies.
impl Drop for Vehicle {
    fn drop(&mut self) {
        self.free_trailers(0);
    }
}

/// The entrant for a `node` that has these `settings`. It starts where the node is, unless a scene's file says where.
fn entrant_of(node: &Gd<TrackboundVehicle3D>, settings: &Settings, state: &State) -> Entrant {
    let of_scene = node
        .clone()
        .bind_mut()
        .take_start()
        .and_then(|(scene, entrant)| Some(state.tracks.placed(scene)?.entrant(&entrant)));
    let mut entrant = of_scene.unwrap_or_else(|| {
        let start = Start::Free(Hull::body_of(&node.clone().upcast(), settings.centre_of_mass));
        Entrant::new(settings.clone(), start).with_driver(Driver::Player)
    });
    entrant.settings = settings.clone();
    entrant.with_name(node.get_name().to_string())
}

/// Gives a vehicle's `node` a hidden body for one more trailer.
fn add_trailer_body(node: &Gd<TrackboundVehicle3D>) -> Gd<RigidBody3D> {
    let mut body = RigidBody3D::new_alloc();
    body.set_name("Trailer");
    body.set_meta(OWN_BODY, &true.to_variant());
    body.set_as_top_level(true);
    look::add_hidden_child(&mut node.clone().upcast(), &body);
    body
}

/// Puts a `trailer` in its `tractor`'s layers.
fn copy_layers(tractor: &Gd<RigidBody3D>, trailer: &mut Gd<RigidBody3D>) {
    let layer = tractor.get_collision_layer();
    let mask = tractor.get_collision_mask();
    if layer != trailer.get_collision_layer() || mask != trailer.get_collision_mask() {
        trailer.set_collision_layer(layer);
        trailer.set_collision_mask(mask);
    }
}

impl State {
    /// The node of the racer that has this `id`.
    pub fn vehicle_node(&self, id: RacerId) -> Option<Gd<TrackboundVehicle3D>> {
        self.vehicles.iter().find(|vehicle| vehicle.racer == Some(id))?.member.get().cloned()
    }

    /// The node that a `surface` belongs to: a track's, a body's or a shape's.
    pub fn surface_node(&self, surface: Surface) -> Option<Gd<Node3D>> {
        let id = match (surface, PropId::of_surface(surface)) {
            (Surface::Track { track, .. }, _) => self.tracks.owner(track),
            (_, Some(prop)) => self.props.body(prop),
            (Surface::Host { tag, .. }, None) => InstanceId::try_from_i64(tag as i64),
            _ => None,
        };
        Gd::try_from_instance_id(id?).ok()
    }

    /// Removes the vehicles that have left, and takes up what the game has done to the others' bodies. This comes before
    /// any change by which the simulation itself moves a body.
    pub(super) fn follow_vehicle_bodies(&mut self) {
        let mut vehicles = std::mem::take(&mut self.vehicles);
        for mut gone in vehicles.extract_if(.., |vehicle| vehicle.member.get().is_none()) {
            gone.drop_hulls(0, self);
            if let Some(id) = gone.racer {
                self.sim.remove_racer(id);
            }
        }
        for vehicle in &mut vehicles {
            vehicle.read_bodies(self);
        }
        self.vehicles = vehicles;
    }

    pub(super) fn follow_vehicle_nodes(&mut self) {
        let mut vehicles = std::mem::take(&mut self.vehicles);
        for vehicle in &mut vehicles {
            vehicle.follow(self);
        }
        self.vehicles = vehicles;
    }

    /// Readies each vehicle for a tick, once nothing more will move it.
    pub(super) fn ready_vehicles(&mut self) {
        let mut vehicles = std::mem::take(&mut self.vehicles);
        for vehicle in &mut vehicles {
            vehicle.get_ready(self);
        }
        self.vehicles = vehicles;
    }

    /// Gives the simulation each player's controls.
    pub(super) fn take_input(&mut self) {
        self.is_held = false;
        let dt = self.sim.dt() as f32;
        for Vehicle { racer, build, key_ramps, .. } in &mut self.vehicles {
            let Some((id, build)) = racer.zip(build.as_ref()) else { continue };
            // The presses are taken whoever drives, or they would all come at once when the player takes over.
            let controls = build.controls.take();
            if build.autopilot.is_none() && (!build.has_file_driver || build.controls.is_touched()) {
                self.sim.set_controls(id, if build.smooths_keys { key_ramps.follow(controls, dt) } else { controls });
            }
        }
    }

    /// Keeps each vehicle where it is, through a step of `dt` seconds that the simulation cannot take.
    pub(super) fn hold_vehicles(&mut self, dt: f32) {
        self.is_held = true;
        for (hull, fields) in self.vehicles.iter_mut().flat_map(Vehicle::running_hulls) {
            if let Some(body) = self.sim.host().read(hull.id()) {
                hull.hold(&body, fields, dt);
            }
        }
    }

    /// Brings each vehicle's nodes up to date with the tick.
    pub(super) fn show_vehicles(&mut self) {
        for vehicle in self.vehicles.iter_mut().filter(|vehicle| vehicle.member.get().is_some()) {
            let racer = vehicle.racer.and_then(|id| self.sim.racer(id));
            let Some((racer, build)) = racer.zip(vehicle.build.as_mut()).filter(|_| vehicle.suspended.is_none()) else {
                continue;
            };
            for (hull, _) in &mut vehicle.hulls {
                if let Some(body) = self.sim.host().read(hull.id()) {
                    hull.show(&body);
                }
            }
            build.rig.borrow_mut().pose(racer);
        }
    }
}
