//! What a game has changed of its scene for good: the gravity, the rules, and each rider's settings, route and script.
//!
//! A saved game holds these as the [acts](Act) that would make them again. There, a racer or a train is named by its
//! position in the saved game's own list.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use crate::Error;
use crate::coaster::{RideAct, TrainId};
use crate::scene::Model;
use crate::sim::{Act, Host, RacerId, Simulation};
use crate::vehicle::Settings;

/// What is no longer as the stage had it.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Changes {
    /// The gravity that the game has given, in m/s².
    pub gravity: Option<DVec3>,
    pub has_new_rules: bool,
    /// The settings that each racer had before its first change.
    pub first_settings: BTreeMap<RacerId, Settings>,
    /// The racers that have been given another route.
    pub rerouted: BTreeSet<RacerId>,
    /// The racers that have been given another script.
    pub rescripted: BTreeSet<RacerId>,
    /// The trains that have been given other settings.
    pub retuned_trains: BTreeSet<TrainId>,
}

impl Changes {
    /// Drops all that is known of a `racer` that has been removed.
    pub fn forget(&mut self, racer: RacerId) {
        self.first_settings.remove(&racer);
        self.rerouted.remove(&racer);
        self.rescripted.remove(&racer);
    }
}

impl<H: Host> Simulation<H> {
    /// The record of what the game has changed, to add to. Snapshots share it until then.
    pub(in crate::sim) fn changes_mut(&mut self) -> &mut Changes {
        std::sync::Arc::make_mut(&mut self.state.changes)
    }

    /// The acts that would make the game's changes again.
    pub(super) fn saved_changes(&self) -> Vec<Act> {
        let changes = &self.state.changes;
        let mut acts: Vec<Act> = changes.gravity.map(|gravity| Act::SetGravity { gravity }).into_iter().collect();
        for (index, live) in self.state.racers.iter().enumerate() {
            let racer = RacerId(index);
            if let Some(first) = changes.first_settings.get(&live.id) {
                let [now, first] =
                    [live.vehicle.settings(), first].map(|settings| Model::Vehicle(settings.clone().into()));
                acts.push(Act::SetSettings { racer, changes: now.changes_from(&first) });
            }
            if changes.rerouted.contains(&live.id) {
                acts.push(Act::SetRoute { racer, route: live.laps().map(|(route, _)| route.clone()) });
            }
            if changes.rescripted.contains(&live.id) {
                acts.push(Act::SetScript { racer, script: live.script().clone().into() });
            }
        }
        for (index, live) in self.state.ride.trains().iter().enumerate() {
            if changes.retuned_trains.contains(&live.id()) {
                acts.push(Act::Ride(RideAct::SetSettings { train: TrainId(index), settings: *live.settings() }.into()));
            }
        }
        if changes.has_new_rules {
            acts.push(Act::SetRules { rules: self.state.rules.clone() });
        }
        acts
    }

    /// Makes the changes that a saved game's `acts` stand for. `racers` has the index here of each of that game's racers.
    pub(super) fn load_changes(&mut self, acts: &[Act], racers: &[usize]) -> Result<(), Error> {
        for (index, act) in acts.iter().enumerate() {
            let made = self.with_own_ids(act.clone(), racers).and_then(|act| self.apply(act));
            made.map_err(|error| error.within_item("change", index))?;
        }
        Ok(())
    }

    /// A saved game's `act`, with the id that its racer or its train has here.
    fn with_own_ids(&self, mut act: Act, racers: &[usize]) -> Result<Act, Error> {
        let unknown = |what: &str, index: usize| Error::invalid(format!("no {what} has the index {index}"));
        let not_a_change = || Error::invalid("this act is not one that a saved game holds");
        match &mut act {
            Act::SetGravity { .. } | Act::SetRules { .. } => {}
            Act::SetSettings { racer, .. } | Act::SetRoute { racer, .. } | Act::SetScript { racer, .. } => {
                let index = racers.get(racer.0).ok_or_else(|| unknown("racer", racer.0))?;
                *racer = self.state.racers[*index].id;
            }
            Act::Ride(act) => {
                let RideAct::SetSettings { train, .. } = &mut **act else { return Err(not_a_change()) };
                *train = self.state.ride.trains().get(train.0).ok_or_else(|| unknown("train", train.0))?.id();
            }
            _ => return Err(not_a_change()),
        }
        Ok(act)
    }
}
