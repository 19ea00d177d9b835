//! A run that can be run again, and checked tick by tick.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trackbound::host::Host;
use trackbound::race::Driver;
use trackbound::scene::{Scene, Stage};
use trackbound::sim::{PHYSICS_VERSION, RacerId, Simulation};
use trackbound::vehicle::Controls;

use super::levels::{self, Levels};
use super::{Ghost, envelope, ghost};
use crate::source::read_bytes;
use crate::write::scene_text;
use crate::{Document, Error};

const KIND: &str = "recording";
/// Each tick has two bytes of its hash, which is enough to say where runs part. This many ticks apart, all of it is
/// kept.
const FULL_HASH_INTERVAL: u64 = 60;
/// A driver is stored as its place in this list.
const DRIVERS: [Driver; 5] = [Driver::Auto, Driver::Coast, Driver::Brake, Driver::Player, Driver::Script];

/// Before a tick, a racer was handed to a driver, with these controls if that is the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Change {
    tick: u64,
    racer: usize,
    driver: u8,
    controls: Controls,
}

/// The file's contents, in format 1. If the scene has levels, they follow as an appendix.
#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    /// The [`PHYSICS_VERSION`] that the run was made under.
    physics: u32,
    hz: f64,
    /// The text of a scene file.
    scene: String,
    changes: Vec<Change>,
    /// Two bytes of the hash before the first tick, and after each.
    digests: Vec<[u8; 2]>,
    /// The whole hash at every [`FULL_HASH_INTERVAL`] ticks, from the start.
    hashes: Vec<[u8; 8]>,
    last_hash: [u8; 8],
    ghosts: Vec<ghost::Stored>,
}

/// Whether a file that begins with these bytes is a recording.
pub(crate) fn is_recording(head: &[u8]) -> bool {
    head.starts_with(&envelope::heading(KIND))
}

/// A `hash`, folded into two bytes.
fn digest(hash: u64) -> [u8; 2] {
    ((hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48) as u16).to_le_bytes()
}

/// Records a simulation of a scene: its controls, hashes and poses.
///
/// Nothing else that a game does to the simulation is recorded, so a run with pushes or teleports has true poses, and
/// does not replay.
#[doc(alias = "replay")]
#[derive(Clone)]
pub struct Recorder {
    stored: Stored,
    levels: Levels,
    ghosts: Vec<Ghost>,
    /// The driver and the controls that each racer was last known to have.
    known: Vec<Option<(u8, Controls)>>,
    /// Whether a tick was left out, or the number of racers changed.
    has_gap: bool,
}

impl Recorder {
    /// A recorder for a simulation that was built from `scene`, and has not yet run.
    ///
    /// # Errors
    /// If the scene is wrong, or too large.
    pub fn new<H: Host>(scene: &Scene, sim: &Simulation<H>) -> Result<Self, trackbound::Error> {
        let (changes, digests, hashes, last_hash, ghosts) = Default::default();
        let physics = PHYSICS_VERSION;
        let hz = sim.hz();
        let mut scene = scene.resolved()?;
        let levels = Levels::take_from(&mut scene);
        let scene = scene_text(scene)?;
        let names =
            sim.racers().iter().map(|racer| racer.name()).chain(sim.ride().trains().iter().map(|train| train.name()));
        let mut recorder = Self {
            stored: Stored { physics, hz, scene, changes, digests, hashes, last_hash, ghosts },
            levels,
            ghosts: names.map(Ghost::new).collect(),
            known: vec![None; sim.racers().len()],
            has_gap: false,
        };
        recorder.record(sim);
        Ok(recorder)
    }

    /// Records the tick that `sim` has just run, so call it after each. After a rollback, the ticks that are run again
    /// take the place of the old ones.
    pub fn record<H: Host>(&mut self, sim: &Simulation<H>) {
        let stored = &mut self.stored;
        let tick = sim.ticks();
        let hash = sim.scene_hash();
        self.has_gap |= tick > stored.digests.len() as u64 || sim.racers().len() != self.known.len();
        if tick < stored.digests.len() as u64 {
            stored.digests.truncate(tick as usize);
            stored.hashes.truncate(tick.div_ceil(FULL_HASH_INTERVAL) as usize);
            stored.changes.truncate(stored.changes.partition_point(|change| change.tick < tick));
            self.known.fill(None);
        }
        stored.digests.push(digest(hash));
        stored.last_hash = hash.to_le_bytes();
        if tick.is_multiple_of(FULL_HASH_INTERVAL) {
            stored.hashes.push(stored.last_hash);
        }
        if tick > 0 {
            for (index, (racer, known)) in sim.racers().iter().zip(&mut self.known).enumerate() {
                let driver = DRIVERS.iter().position(|&driver| driver == racer.driver()).unwrap_or_default() as u8;
                let controls = if racer.driver() == Driver::Player { racer.controls() } else { Controls::default() };
                if known.replace((driver, controls)) != Some((driver, controls)) {
                    stored.changes.push(Change { tick, racer: index, driver, controls });
                }
            }
        }
        let trains = sim.ride().trains().iter().filter_map(|train| train.frame(sim.tracks()));
        let trains = trains.map(|frame| (frame.position.as_vec3(), frame.rotation().as_quat()));
        let poses = sim.racers().iter().map(|racer| (racer.body().position, racer.body().rotation)).chain(trains);
        for (ghost, (position, rotation)) in self.ghosts.iter_mut().zip(poses) {
            ghost.record(sim.time(), position, rotation);
        }
    }

    /// Ends the recording, and gives the bytes of its file.
    ///
    /// # Errors
    /// If a tick was left out, or a racer was added; or the recording is too large.
    pub fn finish(mut self) -> Result<Vec<u8>, trackbound::Error> {
        if self.has_gap {
            return Err(trackbound::Error::invalid(
                "a tick was not recorded, or a racer was added that is not in the scene",
            ));
        }
        self.stored.ghosts = self.ghosts.iter().map(Ghost::stored).collect();
        envelope::wrap_with_appendix(KIND, &self.stored, self.levels.stored().as_ref())
    }
}

/// How a replay went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every tick of the replay was the same as the recording's.
    Same,
    /// The replay first differed from the recording at this tick. 0 is the start.
    Differs(u64),
    /// The recording was made under this other [version](PHYSICS_VERSION), so nothing was run. Its
    /// [ghosts](Recording::ghosts) still play.
    OtherPhysics(u32),
}

/// A recording that has been read.
#[doc(alias = "replay", alias = "demo")]
pub struct Recording {
    path: PathBuf,
    stored: Stored,
    levels: Levels,
    ghosts: Vec<Ghost>,
}

impl Recording {
    /// Reads a recording's file.
    ///
    /// # Errors
    /// If it cannot be read, is not a recording, or is cut short or altered.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&path, &read_bytes(path.as_ref())?)
    }

    /// Takes `bytes` as if they had been [read](Self::read) from `path`.
    ///
    /// # Errors
    /// If the bytes are not a recording, or are cut short or altered.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let path = path.as_ref();
        let (mut stored, levels) = envelope::unwrap_with_appendix::<Stored, levels::Stored>(KIND, path, bytes)?;
        let levels = levels.map(Levels::from).unwrap_or_default();
        let ghosts: Option<Vec<Ghost>> = stored.ghosts.drain(..).map(ghost::Stored::ghost).collect();
        let is_sound = (10.0..=1e4).contains(&stored.hz)
            && !stored.digests.is_empty()
            && stored.hashes.len() == stored.digests.len().div_ceil(FULL_HASH_INTERVAL as usize)
            && stored.changes.is_sorted_by_key(|change| change.tick)
            && stored.changes.iter().all(|change| usize::from(change.driver) < DRIVERS.len());
        let ghosts = ghosts.filter(|_| is_sound).ok_or_else(|| envelope::damaged(KIND, path))?;
        Ok(Self { path: path.to_owned(), stored, levels, ghosts })
    }

    /// The recording's tick rate, in Hz.
    pub fn hz(&self) -> f64 {
        self.stored.hz
    }

    /// How many ticks the recording has.
    pub fn ticks(&self) -> u64 {
        self.stored.digests.len() as u64 - 1
    }

    /// The [hash](Simulation::scene_hash) after the recording's last tick.
    pub fn hash(&self) -> u64 {
        u64::from_le_bytes(self.stored.last_hash)
    }

    /// The poses of each vehicle, and then of each train's middle.
    pub fn ghosts(&self) -> &[Ghost] {
        &self.ghosts
    }

    /// Builds the recording's scene.
    ///
    /// # Errors
    /// If the scene is wrong.
    pub fn stage(&self) -> Result<Stage, Error> {
        let mut document = Document::parse(self.path.with_added_extension("toml"), &self.stored.scene)?;
        self.levels.put_into(document.scene_mut()).ok_or_else(|| envelope::damaged(KIND, &self.path))?;
        document.build()
    }

    /// Runs the recording again in a fresh `host`, and shows the simulation to `watch` at the start and after each
    /// tick.
    ///
    /// # Errors
    /// If the recording's scene is wrong.
    pub fn replay<H: Host>(&self, host: H, mut watch: impl FnMut(&Simulation<H>)) -> Result<Verdict, Error> {
        let stored = &self.stored;
        if stored.physics != PHYSICS_VERSION {
            return Ok(Verdict::OtherPhysics(stored.physics));
        }
        let mut sim =
            Simulation::new(host, self.stage()?, stored.hz).map_err(|error| Error::of_file(&self.path, error))?;
        let mut changes = stored.changes.iter().peekable();
        for (tick, expected) in (0..).zip(&stored.digests) {
            while let Some(change) = changes.next_if(|change| change.tick <= tick) {
                match DRIVERS[usize::from(change.driver)] {
                    Driver::Player => sim.set_controls(RacerId(change.racer), change.controls),
                    driver => sim.set_driver(RacerId(change.racer), driver),
                }
            }
            if tick > 0 {
                sim.tick();
            }
            watch(&sim);
            let hash = sim.scene_hash();
            let whole = if tick.is_multiple_of(FULL_HASH_INTERVAL) {
                Some(stored.hashes[(tick / FULL_HASH_INTERVAL) as usize])
            } else if tick == self.ticks() {
                Some(stored.last_hash)
            } else {
                None
            };
            if digest(hash) != *expected || whole.is_some_and(|whole| whole != hash.to_le_bytes()) {
                return Ok(Verdict::Differs(tick));
            }
        }
        Ok(Verdict::Same)
    }
}
