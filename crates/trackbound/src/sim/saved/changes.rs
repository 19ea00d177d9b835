//! What a game has changed of its scene for good: the gravity, the rules, and each rider's settings, route and script.
//!
//! A saved game holds these as the [acts](Act) that would make them again. There, a racer or a train is named by its
//! position in the saved game's own list. Loading never overrules a change that the game has made in the simulation itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::Error;
use crate::coaster::{RideAct, TrainId};
use crate::race::Route;
use crate::scene::Model;
use crate::sim::{Act, Host, RacerId, Simulation};
use crate::track::{Fate, TrackId};
use crate::vehicle::Settings;

/// One thing that a game can change for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) enum Subject {
    Gravity,
    Settings(RacerId),
    Route(RacerId),
    Script(RacerId),
    TrainSettings(TrainId),
    /// New rules begin each racer's laps on its route, so they come last.
    Rules,
}

/// What a subject was before its first change.
#[derive(Clone, Debug)]
pub(in crate::sim) enum Original {
    Settings(Box<Settings>),
    /// The act that would bring it back.
    Act(Box<Act>),
}

impl From<Act> for Original {
    fn from(act: Act) -> Self {
        Self::Act(act.into())
    }
}

/// What is known of a subject that has been changed.
#[derive(Clone, Debug)]
struct Change {
    original: Original,
    /// Whether a saved game made the change, so that the next one takes it back.
    is_loaded: bool,
}

/// Each subject that is no longer as the stage had it. Snapshots share the list until it changes.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Changes(Arc<BTreeMap<Subject, Change>>);

impl Changes {
    /// Notes that the game has changed a `subject`, which was as `original` gives it.
    pub fn note(&mut self, subject: Subject, original: impl FnOnce() -> Original) {
        if self.0.get(&subject).is_none_or(|change| change.is_loaded) {
            let change = Arc::make_mut(&mut self.0).entry(subject);
            change.or_insert_with(|| Change { original: original(), is_loaded: false }).is_loaded = false;
        }
    }

    /// Drops all that is known of a `racer` that has been removed.
    pub fn forget(&mut self, racer: RacerId) {
        for subject in [Subject::Settings, Subject::Route, Subject::Script] {
            Arc::make_mut(&mut self.0).remove(&subject(racer));
        }
    }

    /// Takes the original routes to new tracks. One whose track has another shape gives way to the nearest road.
    pub fn follow_tracks(&mut self, fates: &[Fate]) {
        for change in Arc::make_mut(&mut self.0).values_mut() {
            if let Original::Act(act) = &mut change.original
                && let Act::SetRoute { route, .. } = &mut **act
            {
                *route = route.take().and_then(|route| route.follow_tracks(fates));
            }
        }
    }

    /// Whether a saved game has made any of the changes.
    pub fn has_loaded(&self) -> bool {
        self.0.values().any(|change| change.is_loaded)
    }

    /// Whether any racer has been given another route.
    pub fn has_route(&self) -> bool {
        self.0.keys().any(|subject| matches!(subject, Subject::Route(_)))
    }
}

impl<H: Host> Simulation<H> {
    /// The acts that would make the game's changes again.
    pub(super) fn saved_changes(&self) -> Vec<Act> {
        let racer_of = |id: RacerId| self.index_of(id).map(|index| (RacerId(index), &self.state.racers[index]));
        let act_of = |(subject, change): (&Subject, &Change)| match (*subject, &change.original) {
            (Subject::Gravity, _) => Some(Act::SetGravity { gravity: self.state.ride.gravity() }),
            (Subject::Rules, _) => Some(Act::SetRules { rules: self.state.rules.clone() }),
            (Subject::Settings(id), Original::Settings(original)) => {
                let (racer, live) = racer_of(id)?;
                let now = Model::Vehicle(live.vehicle.settings().clone().into());
                Some(Act::SetSettings { racer, changes: now.changes_from(&Model::Vehicle(original.clone())) })
            }
            (Subject::Settings(_), Original::Act(_)) => None,
            (Subject::Route(id), _) => {
                let (racer, live) = racer_of(id)?;
                Some(Act::SetRoute { racer, route: live.laps().map(|(route, _)| route.clone()) })
            }
            (Subject::Script(id), _) => {
                let (racer, live) = racer_of(id)?;
                Some(Act::SetScript { racer, script: live.script().clone().into() })
            }
            (Subject::TrainSettings(id), _) => {
                let mut trains = self.state.ride.trains().iter().enumerate();
                let (index, live) = trains.find(|(_, train)| train.id() == id)?;
                Some(Act::Ride(RideAct::SetSettings { train: TrainId(index), settings: *live.settings() }.into()))
            }
        };
        self.state.changes.0.iter().filter_map(act_of).collect()
    }

    /// Takes back each change that a saved game has made.
    pub(super) fn undo_loaded_changes(&mut self) -> Result<(), Error> {
        let changes = self.state.changes.clone();
        for (&subject, change) in changes.0.iter().filter(|(_, change)| change.is_loaded) {
            match (subject, &change.original) {
                (Subject::TrainSettings(id), _) if self.state.ride.trains().iter().all(|train| train.id() != id) => {}
                (Subject::Settings(id), Original::Settings(settings)) => self.set_settings(id, (**settings).clone())?,
                (_, Original::Act(act)) => self.apply((**act).clone())?,
                (_, Original::Settings(_)) => {}
            }
            Arc::make_mut(&mut self.state.changes.0).remove(&subject);
        }
        Ok(())
    }

    /// Makes the changes that a saved game's `acts` stand for, but for those that the game has made its own way here.
    /// `racers` has the index here of each of that game's racers, and its tracks had these `track_lengths` in metres.
    pub(super) fn load_changes(&mut self, acts: &[Act], racers: &[usize], track_lengths: &[f64]) -> Result<(), Error> {
        let mut seen = BTreeSet::new();
        for (index, act) in acts.iter().enumerate() {
            let locate = |error: Error| error.within_item("change", index);
            let mut act = act.clone();
            let subject = self.give_own_ids(&mut act, racers).map_err(locate)?;
            if !seen.insert(subject) {
                return Err(locate(Error::invalid("an earlier change is of the same thing")));
            }
            if self.state.changes.0.contains_key(&subject) {
                continue;
            }
            if let Act::SetRoute { route: Some(route), .. } = &mut act {
                *route = self.refitted(route, track_lengths);
            }
            self.apply(act).map_err(locate)?;
            if let Some(change) = Arc::make_mut(&mut self.state.changes.0).get_mut(&subject) {
                change.is_loaded = true;
            }
        }
        Ok(())
    }

    /// A `route` over tracks that had these `old_lengths` in metres, on the tracks as they are now.
    fn refitted(&self, route: &Route, old_lengths: &[f64]) -> Route {
        route.stretched(|track: TrackId| Some([*old_lengths.get(track.0)?, self.tracks().get(track)?.length()]))
    }

    /// Gives a saved game's `act` the id that its racer or its train has here, and says what it changes.
    fn give_own_ids(&self, act: &mut Act, racers: &[usize]) -> Result<Subject, Error> {
        let unknown = |what: &str, index: usize| Error::invalid(format!("no {what} has the index {index}"));
        let not_a_change = || Error::invalid("this act is not one that a saved game holds");
        let own_id = |racer: &mut RacerId| {
            let index = racers.get(racer.0).ok_or_else(|| unknown("racer", racer.0))?;
            *racer = self.state.racers[*index].id;
            Ok(*racer)
        };
        match act {
            Act::SetGravity { .. } => Ok(Subject::Gravity),
            Act::SetRules { .. } => Ok(Subject::Rules),
            Act::SetSettings { racer, .. } => own_id(racer).map(Subject::Settings),
            Act::SetRoute { racer, .. } => own_id(racer).map(Subject::Route),
            Act::SetScript { racer, .. } => own_id(racer).map(Subject::Script),
            Act::Ride(act) => {
                let RideAct::SetSettings { train, .. } = &mut **act else { return Err(not_a_change()) };
                *train = self.state.ride.trains().get(train.0).ok_or_else(|| unknown("train", train.0))?.id();
                Ok(Subject::TrainSettings(*train))
            }
            _ => Err(not_a_change()),
        }
    }
}
