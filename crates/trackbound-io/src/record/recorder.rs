//! Makes a recording, a tick at a time.

use std::collections::BTreeMap;

use trackbound::Error;
use trackbound::coaster::TrainId;
use trackbound::glam::{Quat, Vec3};
use trackbound::host::Host;
use trackbound::scene::Scene;
use trackbound::sim::{JournalEntry, JournalReader, PHYSICS_VERSION, RacerId, Simulation};

use super::acts::StoredAct;
use super::contents::{Contents, FULL_HASH_INTERVAL, RECORDING, digest};
use super::levels::Levels;
use super::{Ghost, envelope};
use crate::write::scene_text;

/// Whose poses a ghost holds. Vehicles come before trains.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Racer(RacerId),
    Train(TrainId),
}

/// Why a recording could not be run again.
#[derive(Clone)]
struct Fault {
    /// How many ticks had run. A rollback to then, or to before, undoes the fault.
    tick: u64,
    cause: String,
}

/// Records a simulation of a scene: its controls, every other [act](trackbound::sim::Act) of the game, its hashes and its
/// poses.
///
/// It cannot hold a change of tracks or of stage, or a level that is not in the scene: [`finish`](Self::finish)
/// then says so. Nor does it hold what a game does straight to the host, which a replay
/// [can tell](super::Recording::shares_host).
#[doc(alias = "replay", alias = "leaderboard")]
#[derive(Clone)]
pub struct Recorder {
    journal: JournalReader,
    contents: Contents,
    levels: Levels,
    ghosts: BTreeMap<Subject, Ghost>,
    /// The journal's digest of the timeline at each tick, by which a rollback that was not recorded shows.
    histories: Vec<u64>,
    fault: Option<Fault>,
}

impl Recorder {
    /// A recorder for a simulation that was built from `scene`, and has not yet run. What the game has done to it so far
    /// is recorded too.
    ///
    /// # Errors
    /// If the scene is wrong, or too large.
    pub fn new<H: Host>(scene: &Scene, sim: &Simulation<H>) -> Result<Self, Error> {
        let mut scene = scene.resolved()?;
        let levels = Levels::take_from(&mut scene);
        let host = sim.host().name().to_owned();
        let contents = Contents { physics: PHYSICS_VERSION, host, scene: scene_text(scene)?, ..Contents::default() };
        let journal = sim.journal_reader();
        let mut recorder =
            Self { journal, contents, levels, ghosts: BTreeMap::new(), histories: Vec::new(), fault: None };
        recorder.record(sim);
        Ok(recorder)
    }

    /// Records the tick that `sim` has just run, and what the game did before that, so call it after each. After a
    /// rollback, the ticks that are run again take the place of the old ones.
    pub fn record<H: Host>(&mut self, sim: &Simulation<H>) {
        let Some(entry) = self.journal.last_entry(sim) else {
            return self.fail(self.ticks(), "the game changed the stage, or this is another simulation");
        };
        if entry.tick > self.histories.len() as u64 {
            return self.fail(self.ticks(), "the next tick was not recorded");
        }
        if entry.tick < self.histories.len() as u64 {
            self.roll_back(entry);
        }
        if self.histories.last().is_some_and(|&history| history != entry.previous_history) {
            return self.fail(self.ticks(), "the ticks that were run again after a rollback were not all recorded");
        }
        self.record_acts(entry);
        self.record_hash(entry);
        self.record_poses(sim, entry.elapsed);
        self.contents.shares_host |= entry.has_lent_host;
        if !self.contents.shares_host {
            sim.host().visit_game_bodies(&mut |_| self.contents.shares_host = true);
        }
    }

    /// How many ticks have been recorded.
    fn ticks(&self) -> u64 {
        (self.histories.len() as u64).saturating_sub(1)
    }

    /// Notes why the recording cannot go past a `tick`, unless it already has a fault.
    fn fail(&mut self, tick: u64, cause: impl ToString) {
        self.fault.get_or_insert_with(|| Fault { tick, cause: cause.to_string() });
    }

    /// Drops the tick that an `entry` is to replace, and all that came after it.
    fn roll_back(&mut self, entry: &JournalEntry) {
        let tick = entry.tick;
        let contents = &mut self.contents;
        self.histories.truncate(tick as usize);
        contents.digests.truncate(tick as usize);
        contents.hashes.truncate(tick.div_ceil(FULL_HASH_INTERVAL) as usize);
        contents.acts.truncate(contents.acts.partition_point(|act| act.tick + 1 < tick));
        self.ghosts.retain(|_, ghost| ghost.forget_from(entry.elapsed));
        self.fault.take_if(|fault| fault.tick + 1 >= tick);
    }

    fn record_acts(&mut self, entry: &JournalEntry) {
        if let Some((tick, cause)) = entry.unrecordable {
            self.fail(tick, cause);
        }
        let Some(tick) = entry.tick.checked_sub(1) else { return };
        for act in &entry.acts {
            match StoredAct::new(tick, act) {
                Ok(stored) => self.contents.acts.push(stored),
                Err(error) => self.fail(tick, error),
            }
        }
    }

    fn record_hash(&mut self, entry: &JournalEntry) {
        let contents = &mut self.contents;
        self.histories.push(entry.history);
        contents.hz = entry.first_hz;
        contents.digests.push(digest(entry.hash));
        contents.last_hash = entry.hash.to_le_bytes();
        if entry.tick.is_multiple_of(FULL_HASH_INTERVAL) {
            contents.hashes.push(contents.last_hash);
        }
    }

    /// Adds each vehicle's and train's pose to its ghost, at a `time` in seconds.
    fn record_poses<H>(&mut self, sim: &Simulation<H>, time: f64) {
        let mut record = |subject, name: &str, position: Vec3, rotation: Quat| {
            self.ghosts.entry(subject).or_insert_with(|| Ghost::new(name)).record(time, position, rotation);
        };
        for racer in sim.racers() {
            record(Subject::Racer(racer.id()), racer.name(), racer.body().position, racer.body().rotation);
        }
        for train in sim.ride().trains() {
            if let Some(frame) = train.frame(sim.tracks()) {
                record(Subject::Train(train.id()), train.name(), frame.position.as_vec3(), frame.rotation().as_quat());
            }
        }
    }

    /// Ends the recording, and gives the bytes of its file.
    ///
    /// # Errors
    /// If a tick was left out, the game did something that a recording cannot hold, or the recording is too large. The
    /// error says which, and after which tick.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        if let Some(Fault { tick, cause }) = self.fault {
            return Err(Error::invalid(format!("the run cannot be replayed past tick {tick}: {cause}")));
        }
        self.contents.ghosts = self.ghosts.values().map(Ghost::stored).collect();
        envelope::wrap_with_appendix(RECORDING, &self.contents, self.levels.stored().as_ref())
    }
}
