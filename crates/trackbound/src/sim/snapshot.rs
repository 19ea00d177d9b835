//! Going back in time, bit for bit.

use std::sync::Arc;

use super::state::SimulationState;
use super::{Host, Simulation};
use crate::race::PlanCache;

/// A [`Host`] whose whole state can be put back.
pub trait Rewind: Host {
    /// All that a later tick depends on. It should share shapes, and not copy them.
    type State: Clone;

    /// The host's state, as it is between two ticks.
    fn state(&self) -> Self::State;

    /// Puts a state back, and with it any bodies that have since been added or removed.
    fn rewind(&mut self, state: &Self::State);
}

/// A whole simulation at one tick. It shares the tracks, and holds the host's own state, so it is only for this process:
/// a [`SavedGame`](super::SavedGame) is what to store.
#[doc(alias = "rollback", alias = "checkpoint")]
pub struct Snapshot<H: Rewind> {
    host: H::State,
    state: SimulationState,
}

impl<H: Rewind> Snapshot<H> {
    /// How many ticks had run when the snapshot was taken.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }
}

impl<H: Rewind> Simulation<H> {
    /// A copy of the whole simulation as it is now, to [restore](Self::restore) later.
    pub fn snapshot(&self) -> Snapshot<H> {
        Snapshot { host: self.host.state(), state: self.state.clone() }
    }

    /// Goes back, or on, to a snapshot of this simulation. The same inputs from there then give the same bits.
    #[doc(alias = "rollback", alias = "rewind")]
    pub fn restore(&mut self, snapshot: &Snapshot<H>) {
        if !Arc::ptr_eq(&self.state.terrain.tracks, &snapshot.state.terrain.tracks) {
            self.scratch.plans = PlanCache::default();
        }
        self.host.rewind(&snapshot.host);
        self.state.restore(&snapshot.state);
    }
}
