//! The scene, running: all of the playground that needs no window.

mod change;

use std::collections::VecDeque;

use bevy::prelude::Resource;
use bevy_trackbound::GhostRecorder;
use trackbound::coaster::Train;
use trackbound::race::Driver;
use trackbound::scene::Stage;
use trackbound::sim::{Clock, Latch, Racer, RacerId, Simulation, Snapshot};
use trackbound::vehicle::Controls;
use trackbound_io::{Document, Recorder};
use trackbound_rapier::RapierHost;

use crate::Draft;
use crate::casting::Casting;

/// Ticks in a second, as on the command line.
pub const HZ: f64 = 60.0;
/// How many ticks can be rewound, and are graphed.
const MEMORY: usize = 10 * HZ as usize;
const PLAYER: RacerId = RacerId(0);

/// What the window is being used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// No panel
    Drive,
    /// The vehicle's settings
    Tune,
    /// The track editor
    Edit,
}

/// A scene and its simulation.
#[derive(Resource)]
pub struct Game {
    /// The scene's text.
    pub draft: Draft,
    /// What was built from that, with the chosen vehicles.
    pub document: Document,
    /// The same, baked.
    pub stage: Stage,
    /// It goes up with each change to that.
    pub revision: u64,
    /// The same simulation as the command line runs.
    pub sim: Simulation<RapierHost>,
    /// Whether the scene's own driver has the first vehicle.
    pub is_automatic: bool,
    /// Whether time stands still.
    pub is_paused: bool,
    /// Whether it runs at a quarter of its speed.
    pub is_slow: bool,
    /// The last thing that the user was told, and whether that was an error.
    pub notice: Option<(String, bool)>,
    pub(crate) mode: Mode,
    pub(crate) laps: GhostRecorder,
    /// The last few seconds of the speed and of the vertical, lateral and longitudinal g.
    pub(crate) readings: VecDeque<[f64; 4]>,
    /// It is `None` once something has happened that a recording cannot hold.
    pub(crate) recorder: Option<Recorder>,
    casting: Casting,
    /// When the file of the vehicle that was chosen had last been written.
    vehicle_stamp: Option<std::time::SystemTime>,
    clock: Clock,
    latch: Latch,
    past: VecDeque<Snapshot<RapierHost>>,
}

impl Game {
    /// Starts a scene, perhaps with another `vehicle` and some `opponents`.
    pub fn new(draft: Draft, vehicle: Option<String>, opponents: u32) -> Result<Self, String> {
        Self::cast(draft, Casting { vehicle, opponents, ..Casting::default() })
    }

    fn cast(draft: Draft, casting: Casting) -> Result<Self, String> {
        let (document, stage) = casting.build(draft.document()?)?;
        let sim = Simulation::new(RapierHost::new(), stage.clone(), HZ).map_err(|error| error.to_string())?;
        let recorder = Recorder::new(document.scene(), &sim).ok();
        let clock = Clock::new(HZ).map_err(|error| error.to_string())?;
        let (revision, is_automatic, is_paused, is_slow, notice, laps, readings, latch, past) = Default::default();
        let mode = Mode::Drive;
        Ok(Self {
            draft,
            document,
            stage,
            revision,
            sim,
            is_automatic,
            is_paused,
            is_slow,
            notice,
            mode,
            laps,
            readings,
            recorder,
            casting,
            vehicle_stamp: None,
            clock,
            latch,
            past,
        })
    }

    /// Tells the user how something went, on the screen and on standard error.
    pub fn tell(&mut self, outcome: Result<String, String>) {
        let notice = outcome.map_or_else(|error| (error, true), |news| (news, false));
        if self.notice.as_ref() != Some(&notice) || !notice.1 {
            eprintln!("{}", notice.0);
        }
        self.notice = Some(notice);
    }

    /// Starts afresh, unless that fails.
    fn replace(&mut self, draft: Draft, casting: Casting) {
        let revision = self.revision + 1;
        let is_automatic = self.is_automatic;
        let is_slow = self.is_slow;
        let mode = self.mode;
        match Self::cast(draft, casting) {
            Ok(new) => *self = Self { revision, is_automatic, is_slow, mode, ..new },
            Err(error) => self.tell(Err(error)),
        }
    }

    /// Takes another scene, with its own vehicles.
    pub fn open(&mut self, draft: Draft) {
        self.replace(draft, Casting { has_twins: self.casting.has_twins, ..Casting::default() });
    }

    /// Goes back to the start. The best lap's ghost stays.
    pub fn restart(&mut self) {
        let laps = std::mem::take(&mut self.laps);
        self.replace(self.draft.clone(), self.casting.clone());
        self.laps = laps;
    }

    /// Starts again in another preset or vehicle file, or with `None` in the scene's own.
    pub fn choose_vehicle(&mut self, vehicle: Option<String>) {
        self.replace(
            self.draft.clone(),
            Casting { vehicle, tuned: None, is_tuning_unsaved: false, ..self.casting.clone() },
        );
    }

    /// How many race the player.
    pub fn opponents(&self) -> u32 {
        self.casting.opponents
    }

    /// Starts again with so many.
    pub fn set_opponents(&mut self, opponents: u32) {
        self.replace(self.draft.clone(), Casting { opponents, ..self.casting.clone() });
    }

    /// In the editor, each train has a lossless twin.
    pub fn set_mode(&mut self, mode: Mode) {
        let had_twins = std::mem::replace(&mut self.casting.has_twins, mode == Mode::Edit);
        self.mode = mode;
        if mode == Mode::Edit {
            self.catch_up();
        }
        if had_twins != self.casting.has_twins && !self.stage.trains.is_empty() {
            self.restart();
        }
    }

    /// The player's vehicle.
    pub fn racer(&self) -> Option<&Racer> {
        self.sim.racer(PLAYER)
    }

    /// The train that is watched, if there is no vehicle.
    pub fn train(&self) -> Option<&Train> {
        self.sim.ride().trains().first().filter(|_| self.racer().is_none())
    }

    /// How far the frame is from the tick before last to the last.
    pub fn blend(&self) -> f32 {
        if self.is_paused { 1.0 } else { self.clock.blend() }
    }

    /// Runs a frame of so many `seconds`, forwards or back.
    pub fn play(&mut self, controls: Controls, seconds: f64, is_rewinding: bool) {
        self.latch.sample(controls);
        let pace = if self.is_paused && !is_rewinding {
            0.0
        } else if self.is_slow {
            0.25
        } else {
            1.0
        };
        for _ in 0..self.clock.advance(seconds * pace) {
            if !is_rewinding {
                self.tick();
            } else if let Some(snapshot) = self.past.pop_back() {
                self.sim.restore(&snapshot);
                self.readings.pop_back();
            }
        }
    }

    /// Runs one tick.
    pub fn tick(&mut self) {
        self.past.push_back(self.sim.snapshot());
        let controls = self.latch.take();
        match self.stage.entrants.first().map(|entrant| entrant.driver) {
            Some(Driver::Player) if self.is_automatic => self.sim.set_driver(PLAYER, Driver::Auto),
            Some(driver) if self.is_automatic => self.sim.set_driver(PLAYER, driver),
            _ => self.sim.set_controls(PLAYER, controls),
        }
        self.sim.tick();
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.sim);
        }
        if let Some(racer) = self.sim.racer(PLAYER) {
            self.laps.record(racer, self.sim.dt());
        }
        self.readings.extend(self.reading());
        self.past.drain(..self.past.len().saturating_sub(MEMORY));
        self.readings.drain(..self.readings.len().saturating_sub(MEMORY));
        if self.racer().is_none() && self.sim.ride().trains().iter().any(Train::has_run_off) {
            self.restart();
        }
    }

    /// The speed in m/s, and the vertical, lateral and longitudinal g.
    pub(crate) fn reading(&self) -> Option<[f64; 4]> {
        let of_racer = self.racer().map(|racer| {
            let felt = racer.g_force();
            [racer.body().velocity.length(), felt.vertical, felt.lateral, felt.longitudinal].map(f64::from)
        });
        of_racer.or_else(|| {
            let train = self.train()?;
            let felt = self.train()?.middle(self.sim.tracks())?.g_force;
            Some([train.speed().abs(), felt.vertical, felt.lateral, felt.longitudinal])
        })
    }

    /// Puts the player back on the road, or with no road at the start.
    pub fn respawn(&mut self) {
        self.recorder = None;
        if self.sim.respawn(PLAYER).is_err() {
            self.restart();
        }
    }
}
