//! A simulation's trains. They run beside the host, and nothing in it meets them.

use super::{Host, Simulation};
use crate::Error;
use crate::coaster::{ComfortWatch, Ride, TrainEntrant, TrainId, TrainSettings};

impl<H: Host> Simulation<H> {
    /// Adds a train.
    ///
    /// # Errors
    /// As for [`Ride::add`].
    pub fn add_train(&mut self, train: TrainEntrant) -> Result<TrainId, Error> {
        self.ride.add(&self.tracks, train).inspect(|_| self.watch_comfort(0.0))
    }

    /// The [ride](Self::ride), to push a train, to remove one or to throw a switch.
    pub fn ride_mut(&mut self) -> &mut Ride {
        &mut self.ride
    }

    /// Changes what a train is.
    ///
    /// # Errors
    /// As for [`Ride::set_settings`].
    pub fn set_train_settings(&mut self, train: TrainId, settings: TrainSettings) -> Result<(), Error> {
        self.ride.set_settings(&self.tracks, train, settings)
    }

    pub(super) fn run_trains(&mut self) {
        self.ride.tick(&self.tracks, 1.0 / self.hz);
        self.watch_comfort(self.dt());
    }

    /// With a `dt` of 0 it reads only the trains that are new.
    fn watch_comfort(&mut self, dt: f64) {
        let (limits, watches) = &mut self.comfort;
        watches.retain(|watch| self.ride.train(watch.0).is_some());
        let known = if dt > 0.0 { 0 } else { watches.len() };
        let new = self.ride.trains().iter().skip(watches.len());
        watches.extend(new.map(|train| (train.id(), ComfortWatch::new(limits.clone()))));
        for ((_, watch), train) in watches.iter_mut().zip(self.ride.trains()).skip(known) {
            watch.watch(train, &self.tracks, dt);
        }
    }
}
