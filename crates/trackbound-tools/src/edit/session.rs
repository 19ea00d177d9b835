//! A scene as it runs: starting it, driving it, pausing it and rewinding it.

use std::collections::VecDeque;
use std::path::Path;

use trackbound::coaster::Train;
use trackbound::glam::{Quat, Vec3};
use trackbound::host::Rewind;
use trackbound::race::Driver;
use trackbound::scene::{Model, Stage};
use trackbound::sim::{Clock, Latch, Racer, RacerId, SavedGame, Simulation, Snapshot};
use trackbound::vehicle::Controls;
use trackbound::view::lag_of;
use trackbound_io::{Document, Ghost, LapRecorder, Recorder, Rival};

use super::{Draft, Lineup, Reading};
use crate::Error;

/// The ticks in each second of a [`Session`].
pub const HZ: f64 = 60.0;
/// How many ticks can be rewound, and are graphed.
const TICKS_KEPT: usize = 10 * HZ as usize;
/// The share of real time that passes in slow motion.
const SLOW_MOTION: f64 = 0.25;
/// The player has the scene's first vehicle.
pub(super) const PLAYER: RacerId = RacerId(0);

/// The switches that say how a [`Session`] plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playback {
    /// Whether the scene's own driver has the player's vehicle. If that is the player, the automatic driver has it.
    pub is_automatic: bool,
    /// Whether time stands still.
    pub is_paused: bool,
    /// Whether time runs at a quarter of its speed.
    pub is_slow: bool,
}

/// A vehicle's settings as the player has changed them. They overrule the scene's text.
#[derive(Clone, Debug)]
pub(super) struct Tuning {
    pub model: Model,
    /// Whether the last change is in a vehicle file.
    pub is_saved: bool,
}

/// A scene that is open and running, in a host of type `H`.
///
/// A method that fails leaves the scene running as it was.
#[doc(alias = "editor", alias = "playground")]
pub struct Session<H: Rewind> {
    /// How the session plays. Change it at any time.
    pub playback: Playback,
    pub(super) draft: Draft,
    pub(super) lineup: Lineup,
    pub(super) tuning: Option<Tuning>,
    /// The [version](crate::Storage::version) of the lineup's vehicle file when it was last looked at.
    pub(super) vehicle_version: Option<u128>,
    pub(super) document: Document,
    pub(super) stage: Stage,
    pub(super) revision: u64,
    pub(super) sim: Simulation<H>,
    pub(super) laps: LapRecorder,
    /// The earlier run that the player races.
    rival: Option<Rival>,
    /// The run so far. It is `None` once something has happened that a recording cannot hold.
    pub(super) recorder: Option<Recorder>,
    /// The simulation before each of the last few seconds' ticks.
    pub(super) snapshots: VecDeque<Snapshot<H>>,
    readings: VecDeque<Reading>,
    clock: Clock,
    latch: Latch,
}

impl<H: Rewind + Default> Session<H> {
    /// Starts a `draft`'s scene with a `lineup`.
    ///
    /// # Errors
    /// If the scene or the lineup is wrong.
    pub fn new(draft: Draft, lineup: Lineup) -> Result<Self, Error> {
        Self::start(draft, lineup, None)
    }

    fn start(draft: Draft, lineup: Lineup, tuning: Option<Tuning>) -> Result<Self, Error> {
        let storage = &**draft.storage();
        let mut document = draft.document()?;
        let stage = lineup.build(storage, &mut document, tuning.as_ref().map(|tuning| &tuning.model))?;
        let sim = Simulation::new(H::default(), stage.clone(), HZ)?;
        Ok(Self {
            playback: Playback::default(),
            vehicle_version: lineup.vehicle_version(storage),
            recorder: Recorder::new(document.scene(), &sim).ok(),
            draft,
            lineup,
            tuning,
            document,
            stage,
            revision: 0,
            sim,
            laps: LapRecorder::default(),
            rival: None,
            snapshots: VecDeque::new(),
            readings: VecDeque::new(),
            clock: Clock::new(HZ)?,
            latch: Latch::default(),
        })
    }

    /// Starts afresh, with the same switches but unpaused, and gives the session that was running.
    pub(super) fn replace(&mut self, draft: Draft, lineup: Lineup, tuning: Option<Tuning>) -> Result<Self, Error> {
        let mut new = Self::start(draft, lineup, tuning)?;
        new.playback = Playback { is_paused: false, ..self.playback };
        new.set_rival(self.rival.take());
        new.revision = self.revision + 1;
        Ok(std::mem::replace(self, new))
    }

    /// Takes another scene, with its own vehicles and no rival.
    ///
    /// # Errors
    /// If that scene is wrong.
    pub fn open(&mut self, draft: Draft) -> Result<(), Error> {
        let lineup = Lineup { train_twins: self.lineup.train_twins, ..Lineup::default() };
        self.replace(draft, lineup, None)?;
        self.rival = None;
        Ok(())
    }

    /// Goes back to the start. The tuning and the best lap stay.
    ///
    /// # Errors
    /// If a file that the scene names has since become wrong.
    pub fn restart(&mut self) -> Result<(), Error> {
        let old = self.replace(self.draft.clone(), self.lineup.clone(), self.tuning.clone())?;
        self.laps = old.laps;
        Ok(())
    }

    /// Goes on from a `game` that was saved from this scene, to the file at a `path`. It cannot be rewound to before that.
    pub(super) fn resume(&mut self, game: &SavedGame, path: &Path) -> Result<(), Error> {
        let model = self.model();
        self.sim.load(game).map_err(|cause| Error::OtherGame { path: path.to_owned(), cause })?;
        self.reconcile_tuning(model)?;
        self.snapshots.clear();
        self.readings.clear();
        self.laps.abandon_lap();
        self.follow_rival();
        Ok(())
    }

    /// Starts again in a preset or a vehicle file, or with `None` in the scene's own vehicle. Any tuning is dropped.
    ///
    /// # Errors
    /// If there is no such vehicle, or it cannot ride this scene.
    pub fn choose_vehicle(&mut self, vehicle: Option<String>) -> Result<(), Error> {
        self.replace(self.draft.clone(), Lineup { vehicle, ..self.lineup.clone() }, None)?;
        Ok(())
    }

    /// Starts again with so many [`opponents`](Lineup::opponents).
    ///
    /// # Errors
    /// If the track has no room for them.
    pub fn set_opponents(&mut self, opponents: u32) -> Result<(), Error> {
        self.replace(self.draft.clone(), Lineup { opponents, ..self.lineup.clone() }, self.tuning.clone())?;
        Ok(())
    }

    /// Gives each train a [lossless twin](Lineup::train_twins), or takes those away. The trains then start again.
    ///
    /// # Errors
    /// As for [`restart`](Self::restart).
    pub fn set_train_twins(&mut self, train_twins: bool) -> Result<(), Error> {
        let has_changed = self.lineup.train_twins != train_twins;
        self.lineup.train_twins = train_twins;
        if has_changed && !self.stage.trains.is_empty() { self.restart() } else { Ok(()) }
    }

    /// Runs a frame that took so many real `seconds`, with the player's `controls`.
    ///
    /// # Errors
    /// As for [`tick`](Self::tick).
    pub fn play(&mut self, controls: Controls, seconds: f64) -> Result<(), Error> {
        self.latch.sample(controls);
        let seconds = if self.playback.is_paused { 0.0 } else { seconds };
        for _ in 0..self.ticks_due(seconds) {
            self.tick()?;
        }
        Ok(())
    }

    /// Runs backwards for a frame that took so many real `seconds`, even when paused. It can go back ten seconds, but
    /// not past a tuning or an edit.
    pub fn rewind(&mut self, seconds: f64) {
        for _ in 0..self.ticks_due(seconds) {
            if let Some(snapshot) = self.snapshots.pop_back() {
                self.sim.restore(&snapshot);
                self.readings.pop_back();
                self.follow_rival();
            }
        }
    }

    /// How many ticks fall in the next so many real `seconds`.
    fn ticks_due(&mut self, seconds: f64) -> u32 {
        let pace = if self.playback.is_slow { SLOW_MOTION } else { 1.0 };
        self.clock.advance(seconds * pace)
    }

    /// Runs one tick, even when paused. A coaster starts again when one of its trains runs off an end.
    ///
    /// # Errors
    /// If it should start again, and [cannot](Self::restart).
    pub fn tick(&mut self) -> Result<(), Error> {
        push_within_limit(&mut self.snapshots, self.sim.snapshot());
        self.hand_over_controls();
        self.sim.tick();
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.sim);
        }
        if let Some(racer) = self.sim.racer(PLAYER) {
            self.laps.record(racer, self.sim.dt());
        }
        self.follow_rival();
        if let Some(reading) = self.reading() {
            push_within_limit(&mut self.readings, reading);
        }
        if self.racer().is_none() && self.sim.ride().trains().iter().any(Train::has_run_off) {
            self.restart()?;
        }
        Ok(())
    }

    /// Gives the player's vehicle to the player or to its driver, for the next tick.
    fn hand_over_controls(&mut self) {
        let controls = self.latch.take();
        match self.stage.entrants.first().map(|entrant| entrant.driver) {
            Some(Driver::Player) if self.playback.is_automatic => self.sim.set_driver(PLAYER, Driver::Auto),
            Some(driver) if self.playback.is_automatic => self.sim.set_driver(PLAYER, driver),
            _ => self.sim.set_controls(PLAYER, controls),
        }
    }

    /// Puts the player back on the road, or with no road at the start.
    ///
    /// # Errors
    /// If it should start again, and [cannot](Self::restart).
    pub fn respawn(&mut self) -> Result<(), Error> {
        self.sim.respawn(PLAYER).or_else(|_| self.restart())
    }
}

impl<H: Rewind> Session<H> {
    /// Gives the player a `rival` to race, or takes it away.
    pub fn set_rival(&mut self, rival: Option<Rival>) {
        self.rival = rival;
        self.follow_rival();
    }

    /// The earlier run that the player races, with the time gap to it.
    pub fn rival(&self) -> Option<&Rival> {
        self.rival.as_ref()
    }

    /// Measures the gap to the rival, as the simulation now is.
    fn follow_rival(&mut self) {
        if let Some(rival) = &mut self.rival {
            rival.follow(&self.sim);
        }
    }

    /// The scene's text.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// What rides the scene.
    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// The scene as it was read from the draft, with the lineup in it.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The stage that the scene builds.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// A number that goes up each time that the [stage](Self::stage) is built again.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The simulation, as the last tick left it.
    pub fn sim(&self) -> &Simulation<H> {
        &self.sim
    }

    /// The player's vehicle.
    pub fn racer(&self) -> Option<&Racer> {
        self.sim.racer(PLAYER)
    }

    /// The train that is watched, if there is no vehicle.
    pub fn train(&self) -> Option<&Train> {
        self.sim.ride().trains().first().filter(|_| self.racer().is_none())
    }

    /// How far through the last tick to draw, from 0 to 1.
    pub fn blend(&self) -> f32 {
        if self.playback.is_paused { 1.0 } else { self.clock.blend() }
    }

    /// The player's quickest lap since the scene was last changed.
    pub fn best_lap(&self) -> Option<&Ghost> {
        self.laps.best()
    }

    /// Where to draw the player's ghost: that of the rival, or else of the best lap.
    pub fn ghost_pose(&self) -> Option<(Vec3, Quat)> {
        let lag = lag_of(&self.sim, self.blend());
        match &self.rival {
            Some(rival) => rival.ghost().pose(rival.time() - lag),
            None => self.best_lap()?.pose((self.racer()?.timing()?.running() - lag).max(0.0)),
        }
    }

    /// The present reading of the player's vehicle, or of the train.
    pub fn reading(&self) -> Option<Reading> {
        match self.racer() {
            Some(racer) => Some(Reading::of_racer(racer)),
            None => Reading::of_train(self.train()?, self.sim.tracks()),
        }
    }

    /// The reading at each tick of the last ten seconds, with the latest last.
    pub fn recent_readings(&self) -> impl Iterator<Item = &Reading> {
        self.readings.iter()
    }
}

/// Adds an `item` for the present tick, and drops any that is too old to keep.
fn push_within_limit<T>(items: &mut VecDeque<T>, item: T) {
    if items.len() == TICKS_KEPT {
        items.pop_front();
    }
    items.push_back(item);
}
