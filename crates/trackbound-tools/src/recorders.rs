//! What a game records as it runs.

use std::collections::BTreeMap;

use trackbound::Error;
use trackbound::host::Host;
use trackbound::scene::Scene;
use trackbound::sim::{RacerId, Simulation};
use trackbound_io::{Ghost, LapRecorder, Recorder};

/// Records a simulation's run, and the laps of any of its vehicles, once each has been started.
#[derive(Default)]
pub struct Recorders {
    run: Option<Recorder>,
    laps: BTreeMap<RacerId, LapRecorder>,
}

impl Recorders {
    /// Starts to record the run of a `sim` that was built from a `scene`.
    ///
    /// # Errors
    /// If the simulation has already run, or the scene is too large.
    pub fn start_run<H: Host>(&mut self, scene: &Scene, sim: &Simulation<H>) -> Result<(), Error> {
        if sim.ticks() > 0 {
            return Err(Error::invalid("a recording must be started before the first tick"));
        }
        self.run = Some(Recorder::new(scene, sim)?);
        Ok(())
    }

    /// Ends the recording of the run, and gives the bytes of its file.
    ///
    /// # Errors
    /// If none was started, or the game did something that a recording cannot hold. A rollback to before that mends it.
    pub fn finish_run(&mut self) -> Result<Vec<u8>, Error> {
        let bytes = self.run.clone().ok_or_else(|| Error::invalid("nothing is being recorded"))?.finish()?;
        self.run = None;
        Ok(bytes)
    }

    /// Starts to record the laps of a `racer`.
    pub fn start_laps(&mut self, racer: RacerId) {
        self.laps.entry(racer).or_default();
    }

    /// Drops the laps that are under way. Call it when a saved game is loaded.
    pub fn abandon_laps(&mut self) {
        self.laps.values_mut().for_each(LapRecorder::abandon_lap);
    }

    /// The bytes of the ghost of a `racer`'s quickest lap, once a whole one has been recorded.
    ///
    /// # Errors
    /// If the lap is too long for a ghost's file.
    pub fn best_lap(&self, racer: RacerId) -> Result<Option<Vec<u8>>, Error> {
        self.laps.get(&racer).and_then(LapRecorder::best).map(Ghost::to_bytes).transpose()
    }

    /// Records the tick that a `sim` has just run.
    pub fn record<H: Host>(&mut self, sim: &Simulation<H>) {
        if let Some(run) = &mut self.run {
            run.record(sim);
        }
        for (&id, laps) in &mut self.laps {
            if let Some(racer) = sim.racer(id) {
                laps.record(racer, sim.dt());
            }
        }
    }
}
