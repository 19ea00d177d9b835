//! Vehicles and trains.

use std::collections::BTreeMap;

use trackbound::Value;
use trackbound::coaster::{Train, TrainId};
use trackbound::glam::Vec3;
use trackbound::scene::{Model, Starter, VehicleEntry};
use trackbound::sim::{Racer, RacerId};
use trackbound::vehicle::Scales;
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome, from_description, from_json, to_json};
use crate::game::Game;
use crate::input::controls_of;
use crate::readings::{TrainState, VehicleState};
use crate::world::World;

impl World {
    pub(crate) fn racer(&self, id: usize) -> Outcome<&Racer> {
        self.sim().racer(RacerId(id)).ok_or_else(|| Failure::gone("vehicle"))
    }

    pub(crate) fn train(&self, id: usize) -> Outcome<&Train> {
        self.sim().ride().train(TrainId(id)).ok_or_else(|| Failure::gone("train"))
    }

    /// The game, if it still has the vehicle with this `id`.
    fn game_with_racer(&mut self, id: usize) -> Outcome<&mut Game> {
        self.racer(id)?;
        self.game()
    }

    fn starter(&self, entry: &VehicleEntry) -> Outcome<Starter> {
        Ok(entry.to_starter(self.sim().tracks(), self.sim().ride())?)
    }
}

#[wasm_bindgen]
impl World {
    pub fn add_vehicle(&mut self, entry: &str) -> Outcome<usize> {
        match self.starter(&from_description("the vehicle", entry)?)? {
            Starter::Vehicle(entrant) => Ok(self.game()?.sim.add_racer(*entrant)?.0),
            Starter::Train(_) => Err(Failure::new("preset: this is a train, so add it with `addTrain`")),
        }
    }

    pub fn remove_vehicle(&mut self, id: usize) -> Outcome {
        let game = self.game()?;
        game.latches.remove(&RacerId(id));
        game.sim.remove_racer(RacerId(id));
        Ok(())
    }

    pub fn vehicle_state(&self, id: usize) -> Outcome<String> {
        Ok(to_json(&VehicleState::of(self.racer(id)?, self.sim())))
    }

    pub fn set_controls(&mut self, id: usize, numbers: &[f32]) -> Outcome {
        let game = self.game_with_racer(id)?;
        let controls = controls_of(numbers);
        game.sim.set_controls(RacerId(id), controls);
        game.latches.entry(RacerId(id)).or_default().sample(controls);
        Ok(())
    }

    pub fn set_driver(&mut self, id: usize, driver: &str) -> Outcome {
        let driver = from_json("the driver", driver)?;
        let game = self.game_with_racer(id)?;
        game.latches.remove(&RacerId(id));
        game.sim.set_driver(RacerId(id), driver);
        Ok(())
    }

    pub fn set_skill(&mut self, id: usize, skill: Option<f32>) -> Outcome {
        Ok(self.game_with_racer(id)?.sim.set_skill(RacerId(id), skill)?)
    }

    pub fn tune_vehicle(&mut self, id: usize, changes: &str) -> Outcome {
        let mut settings = self.racer(id)?.vehicle().settings().clone();
        settings.set("", Value::Table(from_description::<BTreeMap<_, _>>("the settings", changes)?))?;
        Ok(self.game()?.sim.set_settings(RacerId(id), settings)?)
    }

    pub fn teleport(&mut self, id: usize, start: &str) -> Outcome {
        let mut entry: VehicleEntry = from_description("the start", start)?;
        entry.base = Some(Model::Vehicle(self.racer(id)?.vehicle().settings().clone().into()));
        match self.starter(&entry)? {
            Starter::Vehicle(entrant) => Ok(self.game()?.sim.teleport(RacerId(id), entrant.start)?),
            Starter::Train(_) => Err(Failure::new("a vehicle cannot become a train")),
        }
    }

    pub fn respawn(&mut self, id: usize) -> Outcome {
        Ok(self.game_with_racer(id)?.sim.respawn(RacerId(id))?)
    }

    pub fn restart_from_checkpoint(&mut self, id: usize) -> Outcome {
        Ok(self.game_with_racer(id)?.sim.restart_from_checkpoint(RacerId(id))?)
    }

    pub fn set_scales(&mut self, id: usize, scales: &str) -> Outcome {
        let mut own = Scales::default();
        [own.grip, own.power, own.drag, own.speed, own.off_road] = from_json("the scales", scales)?;
        self.game_with_racer(id)?.sim.set_scales(RacerId(id), own);
        Ok(())
    }

    pub fn set_temperament(&mut self, id: usize, temperament: &str) -> Outcome {
        let temperament = from_description("the temperament", temperament)?;
        Ok(self.game_with_racer(id)?.sim.set_temperament(RacerId(id), temperament)?)
    }

    pub fn start_race(&mut self, race: &str) -> Outcome {
        let race = from_description("the race", race)?;
        let game = self.game()?;
        game.sim.start_race(&race)?;
        #[cfg(feature = "tools")]
        game.recorders.abandon_laps();
        Ok(())
    }

    pub fn boost(&mut self, id: usize, seconds: f32) -> Outcome {
        Ok(self.game_with_racer(id)?.sim.boost(RacerId(id), seconds)?)
    }

    pub fn spin_out(&mut self, id: usize, turns: f32, seconds: f32) -> Outcome {
        Ok(self.game_with_racer(id)?.sim.spin_out(RacerId(id), turns, seconds)?)
    }

    pub fn push_vehicle(&mut self, id: usize, impulse_and_point: &str) -> Outcome {
        let (impulse, point): (Vec3, Option<Vec3>) = from_json("the push", impulse_and_point)?;
        let point = point.unwrap_or(self.racer(id)?.body().position);
        self.game()?.sim.push(RacerId(id), impulse, point);
        Ok(())
    }

    pub fn add_train(&mut self, entry: &str) -> Outcome<usize> {
        match self.starter(&from_description("the train", entry)?)? {
            Starter::Train(train) => Ok(self.game()?.sim.add_train(*train)?.0),
            Starter::Vehicle(_) => Err(Failure::new("preset: this is no train, so add it with `addVehicle`")),
        }
    }

    pub fn remove_train(&mut self, id: usize) -> Outcome {
        self.game()?.sim.ride_mut().remove(TrainId(id));
        Ok(())
    }

    pub fn train_state(&self, id: usize) -> Outcome<String> {
        Ok(to_json(&TrainState::of(self.train(id)?, self.sim())))
    }

    pub fn tune_train(&mut self, id: usize, changes: &str) -> Outcome {
        let mut settings = *self.train(id)?.settings();
        settings.set("", Value::Table(from_description::<BTreeMap<_, _>>("the settings", changes)?))?;
        Ok(self.game()?.sim.set_train_settings(TrainId(id), settings)?)
    }

    pub fn set_train_speed(&mut self, id: usize, speed: f64) -> Outcome {
        self.train(id)?;
        self.game()?.sim.ride_mut().set_speed(TrainId(id), speed);
        Ok(())
    }

    pub fn set_train_effort(&mut self, id: usize, push: f64, brake: f64) -> Outcome {
        self.train(id)?;
        self.game()?.sim.ride_mut().set_effort(TrainId(id), push, brake);
        Ok(())
    }

    pub fn set_switch(&mut self, section: usize, is_thrown: bool) -> Outcome {
        self.sim().ride().check_switch(section)?;
        self.game()?.sim.ride_mut().set_switch(section, is_thrown);
        Ok(())
    }
}
