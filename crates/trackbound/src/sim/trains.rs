//! A simulation's trains. They run beside the host, and nothing in it meets them.

use super::saved::Subject;
use super::state::SimulationState;
use super::{Act, Host, Simulation};
use crate::Error;
use crate::coaster::{Comfort, ComfortWatch, Ride, RideAct, TrainEntrant, TrainId, TrainSettings};

impl<H: Host> Simulation<H> {
    /// Adds a train.
    ///
    /// # Errors
    /// As for [`Ride::add`].
    pub fn add_train(&mut self, train: TrainEntrant) -> Result<TrainId, Error> {
        self.note_ride_lent();
        let id = self.state.ride.add(&self.state.terrain.tracks, train)?;
        self.watch_comfort(0.0);
        Ok(id)
    }

    /// The [ride](Self::ride), to push a train, to remove one or to throw a switch.
    pub fn ride_mut(&mut self) -> &mut Ride {
        self.note_ride_lent();
        &mut self.state.ride
    }

    /// Changes a train's settings.
    ///
    /// # Errors
    /// As for [`Ride::set_settings`].
    pub fn set_train_settings(&mut self, train: TrainId, settings: TrainSettings) -> Result<(), Error> {
        self.note_ride_lent();
        let old = self.state.ride.trains().iter().find(|old| old.id() == train).map(|old| *old.settings());
        self.state.ride.set_settings(&self.state.terrain.tracks, train, settings)?;
        if let Some(old) = old.filter(|old| *old != settings) {
            let undo = || Act::Ride(RideAct::SetSettings { train, settings: old }.into()).into();
            self.state.changes.note(Subject::TrainSettings(train), undo);
        }
        Ok(())
    }

    /// Makes the call that an `act` stands for.
    pub(super) fn apply_to_ride(&mut self, act: RideAct) -> Result<(), Error> {
        match act {
            RideAct::Add { entrant } => _ = self.add_train(entrant)?,
            RideAct::Remove { train } => self.ride_mut().remove(train),
            RideAct::SetEffort { train, push, brake } => self.ride_mut().set_effort(train, push, brake),
            RideAct::SetSpeed { train, speed } => self.ride_mut().set_speed(train, speed),
            RideAct::SetSwitch { section, thrown } => self.ride_mut().set_switch(section, thrown),
            RideAct::SetSettings { train, settings } => self.set_train_settings(train, settings)?,
            RideAct::SetGravity { gravity } => {
                self.note_ride_lent();
                self.state.ride.set_gravity(&self.state.terrain.tracks, gravity)?;
            }
        }
        Ok(())
    }

    pub(super) fn run_trains(&mut self) {
        self.state.ride.tick(&self.state.terrain.tracks, 1.0 / self.state.hz);
        self.watch_comfort(self.dt());
    }

    /// Notes what the riders of each train have felt for `dt` seconds. With a `dt` of 0 it reads only the new trains.
    fn watch_comfort(&mut self, dt: f64) {
        let SimulationState { terrain, ride, comfort, comfort_limits, .. } = &mut self.state;
        comfort.retain(|(train, _)| ride.train(*train).is_some());
        let skipped = if dt > 0.0 { 0 } else { comfort.len() };
        let new_trains = ride.trains().iter().skip(comfort.len());
        comfort.extend(new_trains.map(|train| (train.id(), ComfortWatch::new(Comfort::clone(comfort_limits)))));
        for ((_, watch), train) in comfort.iter_mut().zip(ride.trains()).skip(skipped) {
            watch.watch(train, &terrain.tracks, dt);
        }
    }
}
