//! A simulation that a game owns, with its clock, its sensors and the events that it has yet to read.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;
use trackbound::coaster::{self, TrainId};
use trackbound::scene::{Scene, Stage};
use trackbound::sim::{self, Clock, Latch, RacerId, Simulation};
use trackbound_rapier::{RapierHost, Sensed, Sensor};

use crate::failure::Outcome;
use crate::readings::ThingId;

pub type Sim = Simulation<RapierHost>;

/// An event, with the id of what it happened to.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Logged {
    Vehicle(RacerId, sim::Event),
    Train(TrainId, coaster::Event),
    SensorEntered(u32, ThingId),
    SensorExited(u32, ThingId),
}

/// The events of a simulation's last tick.
pub fn events_of(sim: &Sim) -> impl Iterator<Item = Logged> {
    let of_vehicles = sim.events().iter().map(|&(id, event)| Logged::Vehicle(id, event));
    of_vehicles.chain(sim.ride().events().iter().map(|&(id, event)| Logged::Train(id, event)))
}

pub struct Game {
    pub sim: Sim,
    pub scene: Rc<Scene>,
    /// The scene as it was built. It has none of the vehicles and the props that the game has added since.
    pub stage: Rc<Stage>,
    pub clock: Clock,
    /// The presses of each vehicle's buttons that no tick has had yet.
    pub latches: BTreeMap<RacerId, Latch>,
    pub sensors: BTreeMap<u32, Sensor>,
    pub events: Vec<Logged>,
    #[cfg(feature = "tools")]
    pub recorders: trackbound_tools::Recorders,
}

impl Game {
    pub fn new(scene: Scene, stage: Stage, hz: f64) -> Outcome<Self> {
        Ok(Self {
            sim: Simulation::new(RapierHost::new(), stage.clone(), hz)?,
            scene: scene.into(),
            stage: stage.into(),
            clock: Clock::new(hz)?,
            latches: BTreeMap::new(),
            sensors: BTreeMap::new(),
            events: Vec::new(),
            #[cfg(feature = "tools")]
            recorders: trackbound_tools::Recorders::default(),
        })
    }

    pub fn tick(&mut self) {
        self.sim.tick();
        self.events.extend(events_of(&self.sim));
        for (&id, sensor) in &mut self.sensors {
            sensor.update(&self.sim, |sensed| {
                self.events.push(match sensed {
                    Sensed::Entered(thing) => Logged::SensorEntered(id, thing.into()),
                    Sensed::Exited(thing) => Logged::SensorExited(id, thing.into()),
                });
            });
        }
        #[cfg(feature = "tools")]
        self.recorders.record(&self.sim);
    }
}
