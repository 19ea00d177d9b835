//! One tick, in its two halves.

use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use trackbound::host::{BufferedHost, Host, Scenery};
use trackbound::scene::Stage;
use trackbound::sim::Simulation;
use trackbound::track::Network;

use super::engine::{Defaults, StepWitness};
use super::exceptions::Exceptions;
use super::props::Props;
use super::signals::Emission;
use super::tracks::Tracks;
use super::trains::Train;
use super::vehicles::Vehicle;
use super::{Arrival, Member};
use crate::convert::ToEngine;
use crate::log;
use crate::mirror::{Mirror, Newcomers, body_id, rid_of};
use crate::nodes::grinder::TrackboundGrinder3D;
use crate::nodes::race::{self, TrackboundRace3D};
use crate::resources::ground::has_any_magnet;

/// The simulation's tick rate until the engine's is known.
const STARTING_HZ: f64 = 60.0;

pub type Sim = Simulation<BufferedHost>;

/// All that a world has.
pub struct State {
    pub sim: Sim,
    pub tracks: Tracks,
    pub(super) props: Props,
    pub(super) vehicles: Vec<Vehicle>,
    pub(super) trains: Vec<Train>,
    pub(super) grinders: Vec<Member<Gd<TrackboundGrinder3D>>>,
    pub(super) races: Vec<Member<Gd<TrackboundRace3D>>>,
    pub(super) mirror: Mirror,
    pub(super) exceptions: Exceptions,
    pub(super) defaults: Defaults,
    space: Rid,
    witness: StepWitness,
    /// Whether a tick has begun, and waits for the engine's step.
    is_under_way: bool,
    /// Whether the engine's last step was one that the simulation could not take.
    pub(super) is_held: bool,
}

impl State {
    pub(super) fn new(space: Rid, newcomers: Newcomers) -> Self {
        let stage = Stage::new(Network::default());
        Self {
            sim: Simulation::new(BufferedHost::new(), stage.clone(), STARTING_HZ).expect("an empty stage is valid"),
            tracks: Tracks::default(),
            props: Props::default(),
            vehicles: Vec::new(),
            trains: Vec::new(),
            grinders: Vec::new(),
            races: Vec::new(),
            mirror: Mirror::new(space, newcomers),
            exceptions: Exceptions::default(),
            defaults: Defaults { gravity: stage.gravity.as_vec3(), ..Defaults::default() },
            space,
            witness: StepWitness::new(space),
            is_under_way: false,
            is_held: false,
        }
    }

    /// Runs the part of a tick that comes before the engine's step of `dt` seconds.
    pub(super) fn step(&mut self, arrivals: impl FnOnce() -> Vec<Member<Arrival>>, dt: f64) {
        if self.is_under_way {
            return;
        }
        self.mirror.follow_scripts();
        let can_run = self.follow_engine(dt);
        self.follow_nodes(arrivals());
        if !can_run {
            return self.hold_vehicles(dt as f32);
        }
        self.take_input();
        self.sim.begin_tick_with(&self.mirror.lend());
        self.props.follow_sim(&mut self.sim);
        self.push_loose_bodies();
        self.launch_hulls();
        self.witness.watch();
        self.is_under_way = true;
    }

    /// Runs the part of a tick that comes after the engine's step, if that has been taken. It gives the tick's signals.
    pub(super) fn settle(&mut self) -> Vec<Emission> {
        if self.is_under_way && !self.witness.has_stepped() {
            return Vec::new();
        }
        // A body that is found again must not seem to have the game's own exceptions.
        self.mirror.follow_step(|forgotten| self.exceptions.forget_holders(|holder| holder == forgotten));
        if !std::mem::take(&mut self.is_under_way) {
            return Vec::new();
        }
        self.land_hulls();
        // A vehicle's list of exceptions is the game's own while its scripts run, or one that they added could be taken back.
        self.exceptions.forget_holders(|holder| self.mirror.is_vehicle(body_id(holder)));
        self.sim.end_tick_with(&self.mirror.lend());
        self.show_vehicles();
        self.show_trains();
        self.emissions()
    }

    /// Takes the engine's gravity and the length of its step, and says whether the simulation can take such a step.
    pub(super) fn follow_engine(&mut self, dt: f64) -> bool {
        let before = std::mem::replace(&mut self.defaults, Defaults::of(self.space));
        if self.defaults.gravity != before.gravity {
            let outcome = self.sim.set_gravity(self.defaults.gravity.as_dvec3());
            outcome.unwrap_or_else(|error| log::error_of("Trackbound", error));
        }
        let has_magnet = has_any_magnet() || self.mirror.props.values().any(|ground| ground.has_magnet());
        self.sim.host_mut().set_scenery(if has_magnet { Scenery::Magnetic } else { Scenery::Plain });

        let outcome = self.sim.set_hz(dt.recip());
        // A step that is too short is a time scale at or near 0, in which standing still is right.
        if outcome.is_err() && dt > self.sim.dt() && !self.is_held {
            let cure = "raise `Engine.physics_ticks_per_second` with `Engine.time_scale`";
            log::error_of("Trackbound", format!("nothing can move in physics steps of {dt:.3} s; {cure}"));
        }
        outcome.is_ok()
    }

    /// Takes up all that the nodes have asked for since the last tick.
    pub(super) fn follow_nodes(&mut self, arrivals: Vec<Member<Arrival>>) {
        for Member { node, has_news } in arrivals {
            match node {
                Arrival::Tracks(node) => self.tracks.add(Member { node, has_news }),
                Arrival::Vehicle(node) => self.vehicles.push(Vehicle::new(Member { node, has_news })),
                Arrival::Train(node) => self.trains.push(Train::new(Member { node, has_news })),
                Arrival::Grinder(node) => self.grinders.push(Member { node, has_news }),
                Arrival::Race(node) => self.races.push(Member { node, has_news }),
            }
        }
        self.grinders.retain(|grinder| grinder.get().is_some());
        self.races.retain(|race| race.get().is_some());
        self.follow_vehicle_bodies();
        self.follow_track_nodes();
        self.follow_vehicle_nodes();
        self.follow_train_nodes();
        for node in self.races.iter().filter_map(Member::get).cloned().collect::<Vec<_>>() {
            race::start_if_asked(node, self);
        }
        self.ready_vehicles();
    }

    /// Gives each body that a wheel stands on the wheel's push, as a force over the step.
    fn push_loose_bodies(&mut self) {
        let dt = self.sim.dt() as f32;
        for push in self.sim.host_mut().drain_pushes() {
            if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(rid_of(push.body)) {
                let arm = push.point.to_engine() - state.get_transform().origin;
                state.apply_force_ex((push.impulse / dt).to_engine()).position(arm).done();
            }
        }
    }

    /// Gives the engine each hull's velocities, and says what the hull is to pass through.
    fn launch_hulls(&mut self) {
        let dt = self.sim.dt() as f32;
        let mut paths = Vec::new();
        for (hull, fields) in self.vehicles.iter_mut().flat_map(Vehicle::running_hulls) {
            let Some(copy) = self.sim.host().body(hull.id()) else { continue };
            let mut sweep = hull.sweep(&copy.body, dt);
            let bounds = sweep.bounds();
            self.mirror.sweep(hull.id(), &mut sweep, |fixed| {
                if copy.filter.skips_scenery {
                    self.exceptions.want(fixed.rid, hull.rid, || fixed.owner.clone());
                }
            });
            let held_back = sweep.held_back();
            if !copy.filter.track_mesh {
                for (rid, body) in self.tracks.colliders_near(&bounds) {
                    self.exceptions.want(rid, hull.rid, || Some(body.clone().upcast()));
                }
            }
            hull.launch(&copy.body, held_back, fields, dt);
            paths.push((bounds, hull.rid, hull.node.instance_id_unchecked()));
        }
        part_hulls(&mut paths, &self.mirror, &mut self.exceptions);
        self.exceptions.prune();
    }

    /// Gives the simulation each hull as the engine's step has left it.
    fn land_hulls(&mut self) {
        let dt = self.sim.dt() as f32;
        let mut touched = Vec::new();
        for (hull, fields) in self.vehicles.iter_mut().flat_map(Vehicle::running_hulls) {
            if let Some(moved) = hull.land(&self.mirror, fields.gravity, dt) {
                self.sim.host_mut().write(hull.id(), &moved.body);
                touched.extend((moved.contacts != Default::default()).then(|| (hull.id(), moved.contacts)));
            }
        }
        let contacts_of = |id| touched.iter().find(|(own, _)| *own == id).map(|(_, contacts)| *contacts);
        self.sim.host_mut().read_hull_contacts(|id| contacts_of(id).unwrap_or_default());
    }
}

/// Keeps the engine from colliding any two hulls whose `paths` meet. The simulation bumps vehicles itself.
fn part_hulls(paths: &mut [(Aabb, Rid, InstanceId)], mirror: &Mirror, exceptions: &mut Exceptions) {
    paths.sort_unstable_by(|(a, ..), (b, ..)| a.mins.x.total_cmp(&b.mins.x));
    for (index, first) in paths.iter().enumerate() {
        let abreast = paths[index + 1..].iter().take_while(|(other, ..)| other.mins.x <= first.0.maxs.x);
        for second in abreast.filter(|(other, ..)| other.intersects(&first.0)) {
            let ((_, holder, node), (_, other, _)) = if first.1 < second.1 { (first, second) } else { (second, first) };
            if mirror.can_bump([*holder, *other].map(body_id)) {
                exceptions.want(*holder, *other, || Gd::try_from_instance_id(*node).ok());
            }
        }
    }
}
