//! Notes what a game does between ticks, for a recorder to read.
//!
//! The journal is part of the state, so a rollback takes it back too. It holds only the acts on either side of the last
//! tick. With no reader it holds nothing after the first tick; until then a recorder may still be on its way.

use std::hash::Hasher;
use std::sync::Arc;

use super::{Act, Host, Simulation};

/// This many acts are kept for a recorder that has yet to be made.
const MOST_UNREAD_ACTS: usize = 4096;

/// What a recorder needs to know of the last tick that is over, or of the start if there has been none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[doc(hidden)]
pub struct JournalEntry {
    /// How many ticks have run. Unlike [`Simulation::ticks`], no act sets this back.
    pub tick: u64,
    /// How long those ticks took, in seconds.
    pub elapsed: f64,
    /// The tick rate before any act, in Hz.
    pub first_hz: f64,
    /// What the game did before the tick, in order.
    pub acts: Vec<Act>,
    /// The [`Simulation::scene_hash`] as the tick ended.
    pub hash: u64,
    /// A digest of every tick so far, which tells one timeline from another.
    pub history: u64,
    /// What the `history` was a tick earlier.
    pub previous_history: u64,
    /// Whether the game has ever borrowed the host to change it.
    pub has_lent_host: bool,
    /// The first thing that the game did that no act can stand for, and how many ticks had run by then.
    pub unrecordable: Option<(u64, &'static str)>,
}

/// Keeps a simulation noting its acts for as long as this, or a clone of it, exists.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct JournalReader(Arc<()>);

impl JournalReader {
    /// The last entry of a `sim`'s journal. It is `None` for another simulation, or one that has been given a new stage.
    pub fn last_entry<'a, H>(&self, sim: &'a Simulation<H>) -> Option<&'a JournalEntry> {
        let journal = &sim.state.journal;
        Arc::ptr_eq(&self.0, &journal.readers.0).then_some(&journal.last)
    }
}

/// A simulation's acts since the tick before last.
#[derive(Clone, Debug, Default)]
pub(super) struct Journal {
    /// The reader that all others are clones of. Snapshots share it, so they do not count as readers.
    readers: Arc<JournalReader>,
    /// Whether the stage is complete. What puts a stage together is no act.
    is_open: bool,
    last: JournalEntry,
    /// The acts since the last tick began.
    waiting: Vec<Act>,
    /// While a tick is under way, how many of the `waiting` acts came before it.
    before_tick: Option<usize>,
    /// Whether the ride is noting what the game does to it.
    is_ride_lent: bool,
}

impl Journal {
    fn has_reader(&self) -> bool {
        Arc::strong_count(&self.readers.0) > 1
    }

    fn is_listening(&self) -> bool {
        let awaits_reader = self.last.tick == 0 && self.last.unrecordable.is_none();
        self.is_open && (awaits_reader || self.has_reader())
    }

    fn refuse(&mut self, cause: &'static str) {
        self.last.unrecordable.get_or_insert((self.last.tick, cause));
    }

    fn push(&mut self, act: Act) {
        let can_wait = matches!(act, Act::SetControls { .. } | Act::SetDriver { .. } | Act::SetScales { .. });
        if self.before_tick.is_some() && !can_wait {
            self.refuse("the game changed more than controls, drivers and scales between `begin_tick` and `end_tick`");
        }
        if self.waiting.len() >= MOST_UNREAD_ACTS && !self.has_reader() {
            self.refuse("the game did too much before the recorder was made; make that first");
        }
        self.waiting.push(act);
    }
}

impl<H> Simulation<H> {
    /// A reader of what the game does from the start. It must be made before the first tick.
    #[doc(hidden)]
    pub fn journal_reader(&self) -> JournalReader {
        JournalReader::clone(&self.state.journal.readers)
    }

    /// Whether anybody may want to know of an act.
    fn is_noting(&self) -> bool {
        self.state.journal.is_listening()
    }

    /// Notes an `act` that has just been done. It is only built if anybody may want it.
    pub(super) fn note(&mut self, act: impl FnOnce() -> Act) {
        if self.is_noting() {
            self.collect_ride_acts();
            self.state.journal.push(act());
        }
    }

    /// Makes some `calls` with none of them noted, since one act will stand for them all.
    pub(super) fn as_one_act<T>(&mut self, calls: impl FnOnce(&mut Self) -> T) -> T {
        self.collect_ride_acts();
        let was_open = std::mem::replace(&mut self.state.journal.is_open, false);
        let outcome = calls(self);
        self.state.journal.is_open = was_open;
        outcome
    }

    /// Notes that the game has done something that no act can stand for.
    pub(super) fn note_unrecordable(&mut self, cause: &'static str) {
        if self.state.journal.is_open {
            self.state.journal.refuse(cause);
        }
    }

    /// Notes that the game may be about to change the host.
    pub(super) fn note_host_lent(&mut self) {
        self.state.journal.last.has_lent_host = true;
    }

    /// Has the ride note what is done to it, until that is [collected](Self::collect_ride_acts).
    pub(super) fn note_ride_lent(&mut self) {
        if self.is_noting() {
            self.collect_ride_acts();
            self.state.journal.is_ride_lent = true;
            self.state.ride.start_log();
        }
    }

    /// Takes what the game did to the ride while it had it. Call it before the simulation itself changes the ride.
    pub(super) fn collect_ride_acts(&mut self) {
        let journal = &mut self.state.journal;
        if !std::mem::take(&mut journal.is_ride_lent) {
            return;
        }
        match self.state.ride.take_log() {
            Some(acts) => acts.into_iter().for_each(|act| journal.push(Act::Ride(Box::new(act)))),
            None => journal.refuse("the game ticked the ride itself, or put another in its place"),
        }
    }

    /// Notes that a tick begins.
    pub(super) fn note_tick_begun(&mut self) {
        self.collect_ride_acts();
        let journal = &mut self.state.journal;
        journal.before_tick = Some(journal.waiting.len());
    }
}

impl<H: Host> Simulation<H> {
    /// Begins the journal of a stage that has just been put together.
    pub(super) fn open_journal(&mut self) {
        let last = JournalEntry { first_hz: self.hz(), hash: self.scene_hash(), ..JournalEntry::default() };
        self.state.journal = Journal { is_open: true, last, ..Journal::default() };
    }

    /// Makes the entry of the tick that has just ended.
    pub(super) fn note_tick_ended(&mut self) {
        self.collect_ride_acts();
        let hash = self.state.journal.has_reader().then(|| self.scene_hash());
        let dt = self.dt();
        let Journal { last, waiting, before_tick, .. } = &mut self.state.journal;
        let count = before_tick.take().unwrap_or(0);
        last.tick += 1;
        last.elapsed += dt;
        let Some(hash) = hash else {
            last.acts = Vec::new();
            *waiting = Vec::new();
            return;
        };
        last.acts.clear();
        last.acts.extend(waiting.drain(..count));
        last.hash = hash;
        last.previous_history = last.history;
        let mut hasher = fnv::FnvHasher::with_key(last.history);
        hasher.write_u64(hash);
        hasher.write_usize(count);
        last.history = hasher.finish();
    }
}
