//! A run that can be run again, and checked tick by tick.

use std::path::{Path, PathBuf};

use trackbound::host::Host;
use trackbound::scene::Stage;
use trackbound::sim::{Act, Clock, PHYSICS_VERSION, Simulation};

use super::acts::{Additions, StoredAct};
use super::contents::{Contents, FULL_HASH_INTERVAL, RECORDING, digest};
use super::levels::Levels;
use super::{Ghost, RecordedAct, envelope, ghost};
use crate::source::read_bytes;
use crate::{Document, Error};

/// A part of a run that has one tick rate.
#[derive(Clone, Copy)]
struct Stretch {
    /// How many ticks had run when it began.
    tick: u64,
    /// How long those ticks took, in seconds.
    time: f64,
    hz: f64,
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
    contents: Contents,
    levels: Levels,
    ghosts: Vec<Ghost>,
    /// The parts of the run, in order. The first begins at tick 0.
    stretches: Vec<Stretch>,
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
        let (mut contents, levels) = Contents::read(path, bytes)?;
        let levels = levels.map(Levels::from).unwrap_or_default();
        let ghosts: Option<Vec<Ghost>> = contents.ghosts.drain(..).map(ghost::Stored::ghost).collect();
        let ghosts = ghosts.ok_or_else(|| envelope::damaged(RECORDING, path))?;
        let stretches = vec![Stretch { tick: 0, time: 0.0, hz: contents.hz }];
        let mut recording = Self { path: path.to_owned(), contents, levels, ghosts, stretches };
        recording.check_acts()?;
        Ok(recording)
    }

    /// Reads every act once, so that none can be found wrong later, and notes each change of the tick rate.
    fn check_acts(&mut self) -> Result<(), Error> {
        let mut additions = Additions::default();
        for stored in self.contents.acts.iter().filter(|stored| !stored.is_controls()) {
            let act = stored.act().map_err(|error| self.refusal(stored, error))?;
            additions.admit(&act).map_err(|error| self.refusal(stored, error))?;
            if let Act::SetHz { hz, .. } = act {
                Clock::new(hz).map_err(|error| self.refusal(stored, error))?;
                self.stretches.push(Stretch { tick: stored.tick, time: self.time_at(stored.tick), hz });
            }
        }
        Ok(())
    }

    /// The error for an `act` that is wrong.
    fn refusal(&self, act: &StoredAct, cause: trackbound::Error) -> Error {
        Error::of_file(&self.path, format!("an act after tick {}: {cause}", act.tick))
    }

    /// The time that the first so many `ticks` took, in seconds.
    pub fn time_at(&self, ticks: u64) -> f64 {
        let stretch = self.stretches[self.stretches.partition_point(|stretch| stretch.tick <= ticks) - 1];
        stretch.time + (ticks - stretch.tick) as f64 / stretch.hz
    }

    /// All that the game did but for changes of controls, in order. A leaderboard can refuse a run by these.
    pub fn acts(&self) -> impl Iterator<Item = RecordedAct> {
        let others = self.contents.acts.iter().filter_map(|stored| Some((stored.tick, stored.act().ok()?)));
        let others = others.filter(|(_, act)| !matches!(act, Act::SetControls { .. }));
        others.map(|(tick, act)| RecordedAct { tick, time: self.time_at(tick), act })
    }

    /// How often a player's controls changed.
    pub fn control_changes(&self) -> usize {
        self.contents.acts.iter().filter(|stored| stored.is_controls()).count()
    }

    /// The [name](Host::name) of the host that the run was made in, if that is known. Replay it in the same kind.
    pub fn host(&self) -> Option<&str> {
        Some(self.contents.host.as_str()).filter(|name| !name.is_empty())
    }

    /// Whether the game had bodies of its own in the host, or [borrowed](Simulation::host_mut) that. A recording holds
    /// nothing of those, so its replay [differs](Verdict::Differs) from the tick in which they first mattered.
    pub fn shares_host(&self) -> bool {
        self.contents.shares_host
    }

    /// The recording's tick rate at its start, in Hz.
    pub fn hz(&self) -> f64 {
        self.contents.hz
    }

    /// How many ticks the recording has.
    pub fn ticks(&self) -> u64 {
        self.contents.digests.len() as u64 - 1
    }

    /// The [hash](Simulation::scene_hash) after the recording's last tick.
    pub fn hash(&self) -> u64 {
        u64::from_le_bytes(self.contents.last_hash)
    }

    /// The poses of each vehicle, and then of each train's middle, in the order that they were added in.
    pub fn ghosts(&self) -> &[Ghost] {
        &self.ghosts
    }

    /// Builds the recording's scene.
    ///
    /// # Errors
    /// If the scene is wrong.
    pub fn stage(&self) -> Result<Stage, Error> {
        let mut document = Document::parse(self.path.with_added_extension("toml"), &self.contents.scene)?;
        self.levels.put_into(document.scene_mut()).ok_or_else(|| envelope::damaged(RECORDING, &self.path))?;
        document.build()
    }

    /// Runs the recording again in a fresh `host`, and shows the simulation to `watch` at the start and after each
    /// tick.
    ///
    /// # Errors
    /// If the recording's scene is wrong, or the simulation refuses one of its acts.
    pub fn replay<H: Host>(&self, host: H, mut watch: impl FnMut(&Simulation<H>)) -> Result<Verdict, Error> {
        if self.contents.physics != PHYSICS_VERSION {
            return Ok(Verdict::OtherPhysics(self.contents.physics));
        }
        let mut sim =
            Simulation::new(host, self.stage()?, self.hz()).map_err(|error| Error::of_file(&self.path, error))?;
        let mut acts = self.contents.acts.iter().peekable();
        for tick in 0..=self.ticks() {
            while let Some(stored) = acts.next_if(|stored| stored.tick < tick) {
                stored.act().and_then(|act| sim.apply(act)).map_err(|error| self.refusal(stored, error))?;
            }
            if tick > 0 {
                sim.tick();
            }
            watch(&sim);
            if !self.has_hash(tick, sim.scene_hash()) {
                return Ok(Verdict::Differs(tick));
            }
        }
        Ok(Verdict::Same)
    }

    /// Whether a `hash` agrees with as much as is kept of that of a `tick`.
    fn has_hash(&self, tick: u64, hash: u64) -> bool {
        let contents = &self.contents;
        let periodic = contents.hashes[(tick / FULL_HASH_INTERVAL) as usize];
        digest(hash) == contents.digests[tick as usize]
            && (!tick.is_multiple_of(FULL_HASH_INTERVAL) || periodic == hash.to_le_bytes())
            && (tick < self.ticks() || contents.last_hash == hash.to_le_bytes())
    }
}
