//! A game that owns its physics engine, and joins it to a simulation by the five steps in the docs of `BufferedHost`.

use std::collections::HashMap;

use trackbound::host::{BodyId, BufferedHost, Command, Facets, Hit, Host, LooseBody, Probe, Push, Queries};
use trackbound::scene::Stage;
use trackbound::sim::{Racer, Simulation};
use trackbound::track::Network;
use trackbound::vehicle::Controls;
use trackbound_conformance::{Bench, SplitTick};
use trackbound_rapier::RapierHost;

/// The game's physics engine is a Rapier world, whose bodies have other ids than the simulation's.
#[derive(Default)]
pub struct Engine {
    pub rapier: RapierHost,
    /// This gives Rapier's id for each of the simulation's.
    pub rapier_ids: HashMap<BodyId, BodyId>,
    /// This gives the simulation's id for each of Rapier's.
    sim_ids: HashMap<BodyId, BodyId>,
}

impl Engine {
    /// Makes, changes or takes away what a `command` names.
    fn obey(&mut self, command: Command) {
        match command {
            Command::AddTrack(mesh) => self.rapier.add_track(&mesh),
            Command::ClearTracks => self.rapier.clear_tracks(),
            Command::AddVehicle { id, settings, body, ghost } => {
                let rapier_id = self.rapier.add_vehicle(&settings, &body, ghost);
                self.link(id, rapier_id);
            }
            Command::ReshapeVehicle { id, settings, ghost } => {
                self.rapier.reshape_vehicle(self.rapier_ids[&id], &settings, ghost);
            }
            Command::AddProp { id, prop, tag } => {
                let rapier_id = self.rapier.add_prop(&prop, tag);
                self.link(id, rapier_id);
            }
            Command::ReshapeProp { id, solid } => self.rapier.reshape_prop(self.rapier_ids[&id], &solid),
            Command::Remove(id) => {
                let rapier_id = self.rapier_ids.remove(&id).unwrap();
                self.sim_ids.remove(&rapier_id);
                self.rapier.remove(rapier_id);
            }
            unknown => panic!("the game cannot obey {unknown:?}"),
        }
    }

    /// Notes that two ids name the same body.
    fn link(&mut self, sim_id: BodyId, rapier_id: BodyId) {
        self.rapier_ids.insert(sim_id, rapier_id);
        self.sim_ids.insert(rapier_id, sim_id);
    }

    /// Gives a wheel's impulse to the body that it stands on, as a force over the next step.
    fn push(&mut self, mut push: Push) {
        push.body = self.rapier_ids[&push.body];
        self.rapier.push(&push);
    }
}

/// The engine answers by the simulation's ids.
impl Queries for Engine {
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        let mut hit = self.rapier.probe(*self.rapier_ids.get(&vehicle)?, probe)?;
        if let Some(carrier) = &mut hit.carrier {
            carrier.body = self.sim_ids[&carrier.body];
        }
        Some(hit)
    }

    fn gather_facets(&self, vehicle: BodyId, facets: &mut Facets) {
        self.rapier.gather_facets(self.rapier_ids[&vehicle], facets);
    }

    fn describe_hit(&self, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        self.rapier.describe_hit(collider, triangle, hit)
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        let mut loose = self.rapier.loose_body(self.rapier_ids[&body])?;
        for support in loose.supports_mut() {
            support.body = support.body.map(|other| self.sim_ids[&other]);
        }
        Some(loose)
    }
}

/// A game holds a simulation and an engine, and neither knows of the other.
pub struct Game {
    pub sim: Simulation<BufferedHost>,
    pub engine: Engine,
}

impl Game {
    fn obey_commands(&mut self) {
        for command in self.sim.host_mut().drain_commands() {
            self.engine.obey(command);
        }
        // Rapier's queries do not see a new collider until this call.
        self.engine.rapier.prepare();
    }

    fn copy_bodies_in(&mut self) {
        let Engine { rapier, rapier_ids, .. } = &self.engine;
        self.sim.host_mut().read_bodies(|id, _| rapier.read(*rapier_ids.get(&id)?));
    }

    fn copy_bodies_out(&mut self) {
        let Engine { rapier, rapier_ids, .. } = &mut self.engine;
        self.sim.host_mut().write_bodies(|id, body| {
            let Some(&rapier_id) = rapier_ids.get(&id) else { return false };
            rapier.write(rapier_id, body);
            true
        });
    }

    fn copy_hull_contacts_in(&mut self) {
        let Engine { rapier, rapier_ids, .. } = &self.engine;
        self.sim.host_mut().read_hull_contacts(|id| rapier.hull_contacts(rapier_ids[&id]));
    }

    fn apply_filters_and_pushes(&mut self) {
        for (id, copy) in self.sim.host().bodies() {
            self.engine.rapier.filter(self.engine.rapier_ids[&id], copy.filter);
        }
        for push in self.sim.host_mut().drain_pushes() {
            self.engine.push(push);
        }
    }
}

impl Bench for Game {
    fn new(stage: Stage, hz: f64) -> Self {
        Self { sim: Simulation::new(BufferedHost::new(), stage, hz).unwrap(), engine: Engine::default() }
    }

    fn tick(&mut self) {
        self.begin_tick_and_step();
        self.end_tick();
    }

    fn racer(&self, index: usize) -> &Racer {
        &self.sim.racers()[index]
    }

    fn tracks(&self) -> &Network {
        self.sim.tracks()
    }
}

impl SplitTick for Game {
    /// Takes the first four steps.
    fn begin_tick_and_step(&mut self) {
        self.obey_commands();
        self.copy_bodies_out();
        self.copy_bodies_in();

        self.sim.begin_tick_with(&self.engine);

        self.obey_commands();
        self.copy_bodies_out();
        self.apply_filters_and_pushes();

        self.engine.rapier.advance(self.sim.gravity(), self.sim.dt() as f32);
    }

    /// Takes the fifth step.
    fn end_tick(&mut self) {
        self.copy_bodies_in();
        self.copy_hull_contacts_in();
        self.sim.end_tick_with(&self.engine);
        self.copy_bodies_out();
    }

    fn set_controls(&mut self, index: usize, controls: Controls) {
        self.sim.set_controls(self.sim.racers()[index].id(), controls);
    }
}
