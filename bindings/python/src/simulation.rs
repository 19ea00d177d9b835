//! A scene that Python ticks.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use serde::Serialize;
use trackbound::Value;
use trackbound::coaster::{self, Train, TrainId};
use trackbound::scene::{Stage, Starter, VehicleEntry};
use trackbound::sim::{self, Racer, RacerId};
use trackbound::vehicle::Controls;
use trackbound_io::{Recorder, read_saved_game, saved_game_text};
use trackbound_rapier::RapierHost;
use trackbound_tools::Error;
use trackbound_tools::state::{TrainState, VehicleState};
use trackbound_tools::wording::hash_digits;

use crate::convert::{from_python, to_python};
use crate::failure::Outcome;
use crate::scene::Scene;
use crate::waiting::{apart, in_steps};

/// An event, with the time at the end of its tick and the id of what it happened to.
#[derive(Serialize)]
#[serde(untagged)]
enum Logged {
    Vehicle {
        at: f64,
        vehicle: RacerId,
        #[serde(flatten)]
        event: sim::Event,
    },
    Train {
        at: f64,
        train: TrainId,
        #[serde(flatten)]
        event: coaster::Event,
    },
}

#[pyclass(module = "trackbound._native")]
pub struct Simulation {
    sim: sim::Simulation<RapierHost>,
    recorder: Option<Recorder>,
    events: Vec<Logged>,
}

#[pyclass(frozen, module = "trackbound._native")]
pub struct Snapshot(sim::Snapshot<RapierHost>);

impl Simulation {
    fn racer(&self, id: usize) -> Result<&Racer, Error> {
        self.sim.racer(RacerId(id)).ok_or_else(|| Error::option("vehicle", "this is no longer in its simulation"))
    }

    fn train(&self, id: usize) -> Result<&Train, Error> {
        self.sim.ride().train(TrainId(id)).ok_or_else(|| Error::option("train", "this is no longer in its simulation"))
    }

    fn tick_once(&mut self) {
        self.sim.tick();
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.sim);
        }
        let at = self.sim.time();
        self.events.extend(self.sim.events().iter().map(|&(vehicle, event)| Logged::Vehicle { at, vehicle, event }));
        self.events.extend(self.sim.ride().events().iter().map(|&(train, event)| Logged::Train { at, train, event }));
    }
}

fn changes_of(settings: &Bound<PyAny>) -> Outcome<Value> {
    Ok(Value::Table(from_python::<BTreeMap<_, _>>("settings", settings)?))
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(py: Python, scene: Scene, hz: f64, is_recorded: bool) -> Outcome<Self> {
        apart(py, move || {
            let sim =
                sim::Simulation::new(RapierHost::new(), Stage::clone(&scene.stage), hz).map_err(Error::of_start)?;
            let recorder = is_recorded.then(|| Recorder::new(&scene.scene, &sim)).transpose()?;
            Ok(Self { sim, recorder, events: Vec::new() })
        })
    }

    fn tick(&mut self, py: Python, count: u64) -> Outcome {
        self.events.clear();
        let mut ticks = 0..count;
        in_steps(py, || {
            if ticks.next().is_some() {
                self.tick_once();
            }
            Ok(!ticks.is_empty())
        })
    }

    fn hash(&self) -> String {
        hash_digits(self.sim.hash())
    }

    fn ticks(&self) -> u64 {
        self.sim.ticks()
    }

    fn time(&self) -> f64 {
        self.sim.time()
    }

    fn events<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyAny>> {
        to_python(py, &self.events)
    }

    fn vehicles(&self) -> Vec<(usize, &str)> {
        self.sim.racers().iter().map(|racer| (racer.id().0, racer.name())).collect()
    }

    fn trains(&self) -> Vec<(usize, &str)> {
        self.sim.ride().trains().iter().map(|train| (train.id().0, train.name())).collect()
    }

    fn standings(&self) -> Vec<usize> {
        self.sim.standings().into_iter().map(|id| id.0).collect()
    }

    /// Each vehicle's position, rotation, velocity and angular velocity.
    fn bodies<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        let mut numbers = Vec::new();
        for body in self.sim.racers().iter().map(Racer::body) {
            numbers.extend(body.position.to_array());
            numbers.extend(body.rotation.to_array());
            numbers.extend(body.velocity.to_array());
            numbers.extend(body.angular_velocity.to_array());
        }
        numbers.into_pyarray(py)
    }

    fn add_vehicle(&mut self, entry: &Bound<PyAny>) -> Outcome<usize> {
        let entry: VehicleEntry = from_python("the vehicle", entry)?;
        match entry.to_starter(self.sim.tracks(), self.sim.ride())? {
            Starter::Vehicle(entrant) => Ok(self.sim.add_racer(*entrant)?.0),
            Starter::Train(_) => Err(Error::option("preset", "this is a train, so put it in the scene").into()),
        }
    }

    fn remove_vehicle(&mut self, id: usize) {
        self.sim.remove_racer(RacerId(id));
    }

    fn vehicle_state<'py>(&self, py: Python<'py>, id: usize) -> Outcome<Bound<'py, PyAny>> {
        to_python(py, &VehicleState::of(self.racer(id)?, &self.sim))
    }

    fn set_controls(&mut self, id: usize, numbers: [f32; Controls::COUNT]) -> Outcome {
        self.sim.set_controls(self.racer(id)?.id(), Controls::from_numbers(numbers));
        Ok(())
    }

    fn set_driver(&mut self, id: usize, driver: &Bound<PyAny>) -> Outcome {
        self.sim.set_driver(self.racer(id)?.id(), from_python("driver", driver)?);
        Ok(())
    }

    fn tune_vehicle(&mut self, id: usize, changes: &Bound<PyAny>) -> Outcome {
        let mut settings = self.racer(id)?.vehicle().settings().clone();
        settings.set("", changes_of(changes)?)?;
        Ok(self.sim.set_settings(RacerId(id), settings)?)
    }

    fn respawn(&mut self, id: usize) -> Outcome {
        Ok(self.sim.respawn(self.racer(id)?.id())?)
    }

    fn train_state<'py>(&self, py: Python<'py>, id: usize) -> Outcome<Bound<'py, PyAny>> {
        to_python(py, &TrainState::of(self.train(id)?, &self.sim))
    }

    fn tune_train(&mut self, id: usize, changes: &Bound<PyAny>) -> Outcome {
        let mut settings = *self.train(id)?.settings();
        settings.set("", changes_of(changes)?)?;
        Ok(self.sim.set_train_settings(TrainId(id), settings)?)
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot(self.sim.snapshot())
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.sim.restore(&snapshot.0);
        self.events.clear();
    }

    fn saved_game(&self, path: PathBuf) -> Outcome<String> {
        Ok(saved_game_text(path, &self.sim.save())?)
    }

    fn load_game(&mut self, path: PathBuf) -> Outcome {
        let game = read_saved_game(&path)?;
        Ok(self.sim.load(&game).map_err(|cause| Error::OtherGame { path, cause })?)
    }

    fn recording(&self, py: Python) -> Outcome<Vec<u8>> {
        let unrecorded = || Error::option("record", "the simulation was not made with record=True");
        let recorder = self.recorder.clone().ok_or_else(unrecorded)?;
        apart(py, move || Ok(recorder.finish()?))
    }
}
