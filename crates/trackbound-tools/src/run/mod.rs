//! Running a scene to its end, and saying how it went.
//!
//! A [`Run`] is a simulation in any host, and a [`FleetRun`] is a [fleet](trackbound::fleet). Each can be advanced a
//! little at a time, so that a front end can show its progress or be interrupted.

mod columns;
mod fleet;
mod goal;
mod outcome;
mod summary;
mod telemetry;
mod train;

use std::io::Write;

use trackbound::check::Fault;
use trackbound::host::Host;
use trackbound::scene::Scene;
use trackbound::sim::{RacerId, RunLimit, Simulation};
use trackbound::vehicle::Controls;
use trackbound_io::{Animation, Recorder, Rival};

pub use columns::Column;
pub use fleet::{FleetRun, left_out_of_fleet, road_of_fleet};
pub use goal::Goal;
pub use outcome::Outcome;
use outcome::Outcomes;
pub use summary::{RivalGap, Summary};
pub use telemetry::Telemetry;
pub use train::{ComfortFault, SeatRanges, TrainOutcome};

use crate::Error;
use crate::report::Report;

/// What a [`Run`] makes besides its summary. By default it makes nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outputs<W = Vec<u8>> {
    /// The writer that [`Telemetry`] goes to.
    pub telemetry: Option<W>,
    /// Whether to make an [`Animation`].
    pub animation: bool,
    /// Whether to make a [recording](Recorder).
    pub recording: bool,
    /// The faults to show in a report, if one is wanted.
    pub report: Option<Vec<Fault>>,
}

impl Default for Outputs {
    fn default() -> Self {
        Self::new(None)
    }
}

impl<W> Outputs<W> {
    /// Outputs that are nothing but the `telemetry`, if there is a writer for that.
    pub fn new(telemetry: Option<W>) -> Self {
        Self { telemetry, animation: false, recording: false, report: None }
    }

    /// Sets the writer of the [telemetry](Self::telemetry).
    pub fn with_telemetry<T>(self, writer: T) -> Outputs<T> {
        Outputs { telemetry: Some(writer), animation: self.animation, recording: self.recording, report: self.report }
    }

    /// Asks for a [report](Self::report), with these `faults` in it.
    #[must_use]
    pub fn with_report(self, faults: Vec<Fault>) -> Self {
        Self { report: Some(faults), ..self }
    }
}

/// All that a run has made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished<W> {
    /// How each vehicle and train fared.
    pub summary: Summary,
    /// The writer that the telemetry went to, with every row flushed to it.
    pub telemetry: Option<W>,
    /// The run as a binary glTF file.
    pub animation: Option<Vec<u8>>,
    /// The bytes of the recording's file.
    pub recording: Option<Vec<u8>>,
    /// The report, as a page of HTML that needs no other file.
    pub report: Option<String>,
}

/// A simulation on its way to a [`Goal`].
pub struct Run<H, W: Write = Vec<u8>> {
    name: String,
    sim: Simulation<H>,
    limit: RunLimit,
    is_over: bool,
    outcomes: Outcomes,
    /// The riders that the ride can take in an hour, if it has a station.
    capacity: Option<f64>,
    telemetry: Option<Telemetry<W>>,
    animation: Option<Animation>,
    recorder: Option<Recorder>,
    report: Option<Report>,
    rival: Option<Rival>,
}

impl<H: Host, W: Write> Run<H, W> {
    /// Starts a run of a `sim` that has not yet ticked, and that was built from this `scene`.
    ///
    /// # Errors
    /// If the telemetry cannot be written, or the scene is too large for an animation or a recording.
    pub fn new(scene: &Scene, sim: Simulation<H>, goal: Goal, outputs: Outputs<W>) -> Result<Self, Error> {
        let telemetry = outputs.telemetry.map(|writer| Telemetry::new(writer, &sim)).transpose()?;
        let animation = outputs.animation.then(|| Animation::new(&sim)).transpose().map_err(animation_error)?;
        let recorder = outputs.recording.then(|| Recorder::new(scene, &sim)).transpose().map_err(recording_error)?;
        let mut run = Self {
            name: scene.name.clone(),
            limit: goal.limit(sim.rules(), sim.hz()),
            is_over: false,
            outcomes: Outcomes::new(&sim),
            capacity: sim.ride().capacity(sim.tracks()),
            telemetry,
            animation,
            recorder,
            report: outputs.report.map(Report::new),
            rival: None,
            sim,
        };
        run.observe()?;
        Ok(run)
    }

    /// Races the first vehicle, or else the first train, against a `rival`. The summary then has the time gap.
    #[must_use]
    pub fn with_rival(self, rival: Option<Rival>) -> Self {
        Self { rival, ..self }
    }

    /// The simulation, as the last tick left it.
    pub fn sim(&self) -> &Simulation<H> {
        &self.sim
    }

    /// Hands a racer to the player, with these `controls` until the next call.
    pub fn set_controls(&mut self, racer: RacerId, controls: Controls) {
        self.sim.set_controls(racer, controls);
    }

    /// Whether the run has reached its goal, or nothing is getting any further.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// About how much of the run is done, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        self.limit.share_done(&self.sim)
    }

    /// Runs one tick, unless the run is over.
    ///
    /// # Errors
    /// If the telemetry cannot be written.
    pub fn advance(&mut self) -> Result<(), Error> {
        if self.is_over {
            return Ok(());
        }
        self.sim.tick();
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.sim);
        }
        self.observe()
    }

    /// Adds the present tick to each output, and sees whether the run is over.
    fn observe(&mut self) -> Result<(), Error> {
        if let Some(telemetry) = &mut self.telemetry {
            telemetry.write(&self.sim)?;
        }
        if let Some(animation) = &mut self.animation {
            animation.record(&self.sim);
        }
        if let Some(report) = &mut self.report {
            report.record(&self.sim, &self.limit);
        }
        if let Some(rival) = &mut self.rival {
            rival.follow(&self.sim);
        }
        self.is_over = self.limit.is_reached(&self.sim);
        self.outcomes.observe(&self.sim, &self.limit);
        Ok(())
    }

    /// Runs whatever is left, and gives all that the run has made.
    ///
    /// # Errors
    /// If the telemetry cannot be written, or the run is too long for an animation or a recording.
    pub fn finish(mut self) -> Result<Finished<W>, Error> {
        while !self.is_over {
            self.advance()?;
        }
        let mut summary = Summary::new(self.name, &self.sim, self.outcomes.finish(&self.sim), self.capacity);
        summary.rival = self.rival.as_ref().map(RivalGap::of);
        Ok(Finished {
            telemetry: self.telemetry.map(Telemetry::finish).transpose()?,
            animation: self.animation.map(Animation::finish).transpose().map_err(animation_error)?,
            recording: self.recorder.map(Recorder::finish).transpose().map_err(recording_error)?,
            report: self.report.map(|report| report.page(&summary, &self.sim)),
            summary,
        })
    }
}

fn animation_error(error: trackbound::Error) -> Error {
    Error::option("animation", error)
}

fn recording_error(error: trackbound::Error) -> Error {
    Error::option("record", error)
}

/// Whether a vehicle of a `sim` is so far from the origin that its `f32` position is too coarse for a smooth ride. That
/// is past 10 km.
pub fn is_far_from_origin<H>(sim: &Simulation<H>) -> bool {
    const FAR: f32 = 10_000.0;

    sim.racers().iter().any(|racer| racer.body().position.abs().max_element() > FAR)
}
