//! Trains and machinery together, one tick at a time.

use glam::DVec3;

use super::device::STOP_MARGIN;
use super::excursion::Excursion;
use super::impact::Span;
use super::integrator::PathPoint;
use super::path::{MOST_LEGS, Path, Switches};
use super::signal::{PlacedSection, Signals};
use super::train::{Effort, Lap, Motion};
use super::{Device, RideAct, RideSection, Train, TrainEntrant, TrainId, TrainTally};
use crate::Error;
use crate::error::{Allowed, at_most};
use crate::track::{Network, TrackId};

/// The most sections that a ride may have.
const MOST_SECTIONS: usize = 1000;

/// Something that happened to a train in a tick. A section is known by its place in the list that made the ride.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(tag = "type", rename_all = "snake_case"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Event {
    /// The train came onto this section.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    Entered(usize),
    /// The train left this section.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    Exited(usize),
    /// The train stopped at this station.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    Arrived(usize),
    /// This station sent the train off.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    Dispatched(usize),
    /// This holding brake, or this lift that lets go, has stopped the train.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    Paused(usize),
    /// This holding brake or this lift has let the train go.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    Released(usize),
    /// The train ran out of speed, and has come back to this station, which sent it off. That is no lap.
    #[doc(alias = "valley", alias = "rollback")]
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    RolledBack(usize),
    /// The train passed the end of this section, which should have held it; rolled back into a block that was not
    /// clear; or crashed into an end stop.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::Section"))]
    Overran(usize),
    /// The train met an end stop.
    #[non_exhaustive]
    Bumped {
        /// The end stop's section number.
        section: usize,
        /// The speed of the impact, in m/s.
        speed: f64,
    },
    /// The train hit this other train. They go on at one speed.
    #[cfg_attr(feature = "serde", serde(with = "crate::named::OtherTrain"))]
    Collided(TrainId),
    /// The train finished a lap, or an open track.
    #[non_exhaustive]
    Lap {
        /// The time that the lap took, in seconds.
        time: f64,
    },
}

/// Trains on a network of tracks. Give each call the network that it was made with.
#[doc(alias = "roller coaster")]
#[derive(Clone, Debug)]
pub struct Ride {
    pub(super) signals: Signals,
    pub(super) trains: Vec<Train>,
    /// What happened in the last tick.
    pub(super) events: Vec<(TrainId, Event)>,
    /// The ride's clock, in seconds.
    pub(super) time: f64,
    /// The state of the generator of dwell times.
    pub(super) rng_state: u64,
    /// Scratch space in which the trains are sorted along their tracks, to find collisions.
    pub(super) spans: Vec<Span>,
    /// Whether a train that passes an end of its track has run off.
    pub(super) has_ends: bool,
    /// The acceleration of gravity, in m/s².
    pub(super) gravity: DVec3,
    /// How many trains the ride has ever had, which is the next train's id.
    pub(super) added: usize,
    /// What a game has done to the ride, while a simulation that is being recorded has lent it out.
    pub(super) log: Option<Vec<RideAct>>,
}

impl Ride {
    /// A ride with these `sections` and no train. `gravity` is in m/s².
    ///
    /// # Errors
    /// If the gravity is out of range, or a section is [wrong](RideSection::locate) or is a switch with no junction.
    pub fn new(tracks: &Network, sections: &[(TrackId, RideSection)], gravity: DVec3) -> Result<Self, Error> {
        Allowed::GRAVITY.check_all("gravity", gravity.to_array())?;
        at_most(MOST_SECTIONS, "ride sections", sections.len())
            .map_err(|error| error.within_item("ride", MOST_SECTIONS))?;
        let place = |(index, (track, section)): (usize, &(TrackId, RideSection))| {
            PlacedSection::new(tracks, *track, section).map_err(|error| error.within_item("ride", index))
        };
        let sections = sections.iter().enumerate().map(place).collect::<Result<_, _>>()?;
        let mut signals = Signals { sections, switches: Switches { thrown: vec![false; tracks.junctions().len()] } };
        signals.move_switches(&[]);
        signals.suit_to_shuttles(tracks, gravity)?;
        Ok(Self {
            signals,
            trains: Vec::new(),
            events: Vec::new(),
            time: 0.0,
            rng_state: 0,
            spans: Vec::new(),
            has_ends: true,
            added: 0,
            log: None,
            gravity,
        })
    }

    /// Adds a train.
    ///
    /// # Errors
    /// If a setting or the start is out of range, or it would be in a block that another train has.
    pub fn add(&mut self, tracks: &Network, entrant: TrainEntrant) -> Result<TrainId, Error> {
        let id = TrainId(self.added);
        self.add_as(id, tracks, entrant.clone())?;
        self.note(RideAct::Add { entrant });
        self.added += 1;
        Ok(id)
    }

    /// Takes a train away, and frees its blocks.
    pub fn remove(&mut self, train: TrainId) {
        if let Some(index) = self.index_of(train) {
            self.trains.remove(index);
            self.note(RideAct::Remove { train });
        }
    }

    /// The train with this id.
    pub fn train(&self, id: TrainId) -> Option<&Train> {
        self.trains.get(self.index_of(id)?)
    }

    /// The place of a train in [`trains`](Self::trains).
    pub(crate) fn index_of(&self, id: TrainId) -> Option<usize> {
        self.trains.binary_search_by_key(&id, Train::id).ok()
    }

    fn train_mut(&mut self, id: TrainId) -> Option<&mut Train> {
        self.index_of(id).map(|index| &mut self.trains[index])
    }

    /// Adds a train with a given `id`, at the end of the list.
    pub(super) fn add_as(&mut self, id: TrainId, tracks: &Network, entrant: TrainEntrant) -> Result<(), Error> {
        entrant.check(tracks)?;
        let index = self.trains.len();
        let at = entrant.distance;
        let half = 0.5 * entrant.settings.length();
        let mut path = Path::along(entrant.track);
        path.extend(tracks, &self.signals.switches, at..=at, half);
        path.unwind(tracks, at);
        self.trains.push(Train {
            id,
            gravity: self.gravity,
            excursion: Excursion::new(None, at, path.spot(at), entrant.speed < 0.0),
            before: Motion::default(),
            hinges: Vec::new(),
            path,
            point: PathPoint { at, ..PathPoint::default() },
            speed: entrant.speed,
            acceleration: 0.0,
            effort: Effort { push: 0.0, brake: entrant.brake },
            engaged: Vec::new(),
            passes: vec![0; self.signals.sections.len()],
            claims: Default::default(),
            run_off: false,
            lap: Lap { began: self.time, ..Lap::default() },
            tally: TrainTally { top_speed: entrant.speed.abs(), ..TrainTally::default() },
            entrant,
        });
        if self.trains[index].is_solid() && self.signals.has_blocks() && self.claim_all(tracks, index).is_none() {
            self.trains.pop();
            return Err(Error::invalid("another train is in this block").within("start"));
        }
        self.enter_starting_sections(tracks, index);
        Ok(())
    }

    /// Lets trains run straight on past the ends of their tracks.
    pub(crate) fn ignore_track_ends(&mut self) {
        self.has_ends = false;
    }

    /// Claims every block that a train stands in. It is `None` if another train has one of them.
    fn claim_all(&mut self, tracks: &Network, index: usize) -> Option<()> {
        let (mut at, nose) = self.trains[index].extent().into_inner();
        let mut by = None;
        for _ in 0..MOST_LEGS {
            let spot = self.trains[index].path.spot(at);
            at += self.signals.claim(tracks, &mut self.trains, index, spot, by)?;
            by = self.trains[index].claims.blocks.last().map(|claim| claim.block);
            if at >= nose {
                break;
            }
        }
        Some(())
    }

    /// Where trains of this `length` can wait on a track: the distances of their middles, from the first station back
    /// through the sections that feed it. Lifts come last.
    pub fn berths(&self, tracks: &Network, track: TrackId, length: f64) -> Vec<f64> {
        let Some(line) = tracks.get(track) else { return Vec::new() };
        let mut holds: Vec<&PlacedSection> =
            self.signals.sections.iter().filter(|placed| placed.track == track && placed.is_berth()).collect();
        let Some(first) = holds.iter().find(|placed| placed.section.kind == Device::Station).map(|placed| placed.to)
        else {
            return Vec::new();
        };
        let order = |placed: &PlacedSection| {
            (placed.section.kind == Device::Lift, (first - placed.to).rem_euclid(line.length()))
        };
        holds.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
        holds.iter().map(|placed| line.wrap(placed.to - STOP_MARGIN - 0.5 * length)).collect()
    }

    /// The first [berth](Self::berths) on an `entrant`'s track in which it can be added.
    pub fn free_berth(&self, tracks: &Network, entrant: &TrainEntrant) -> Option<f64> {
        let is_free = |&distance: &f64| self.clone().add(tracks, TrainEntrant { distance, ..entrant.clone() }).is_ok();
        self.berths(tracks, entrant.track, entrant.settings.length()).into_iter().find(is_free)
    }

    /// Every train, in order of id.
    pub fn trains(&self) -> &[Train] {
        &self.trains
    }

    /// Every section, with its track and the distances in metres at which it begins and ends.
    pub fn sections(&self) -> impl ExactSizeIterator<Item = (&RideSection, TrackId, f64, f64)> {
        self.signals.sections.iter().map(|placed| (&placed.section, placed.track, placed.from, placed.to))
    }

    /// What happened to each train in the last tick.
    pub fn events(&self) -> &[(TrainId, Event)] {
        &self.events
    }

    /// Gives a train a `push` forwards and a `brake` of its own, in m/s², until they are set again: a mine cart's
    /// lever, or a powered coaster. Each is held to 1,000, and NaN counts as 0.
    pub fn set_effort(&mut self, train: TrainId, push: f64, brake: f64) {
        let within = |least: f64, value: f64| if value.is_nan() { 0.0 } else { value.clamp(least, 1000.0) };
        let effort = Effort { push: within(-1000.0, push), brake: within(0.0, brake) };
        if let Some(found) = self.train_mut(train).filter(|found| found.effort != effort) {
            found.effort = effort;
            self.note(RideAct::SetEffort { train, push: effort.push, brake: effort.brake });
        }
    }

    /// Sets a train's speed along the track, in m/s. Negative is backwards, and one that is not finite is ignored.
    pub fn set_speed(&mut self, train: TrainId, speed: f64) {
        if let Some(found) = self.train_mut(train).filter(|_| speed.is_finite()) {
            found.speed = speed.clamp(-1000.0, 1000.0);
            self.note(RideAct::SetSpeed { train, speed });
        }
    }

    /// Refuses a `section` number that is not that of a switch.
    ///
    /// # Errors
    /// If there is no such section, or it is of another kind.
    pub fn check_switch(&self, section: usize) -> Result<(), Error> {
        match self.signals.sections.get(section) {
            Some(placed) if placed.switch_state.is_some() => Ok(()),
            _ => Err(Error::invalid(format!("ride section {section}, counted from 0, is not a switch"))),
        }
    }

    /// Throws the switch that is section number `section`, or sets it straight. If a train has been let into its block,
    /// it waits until that train has passed.
    pub fn set_switch(&mut self, section: usize, thrown: bool) {
        if let Some(switch_state) =
            self.signals.sections.get_mut(section).and_then(|placed| placed.switch_state.as_mut())
            && switch_state.wanted != thrown
        {
            switch_state.wanted = thrown;
            self.note(RideAct::SetSwitch { section, thrown });
        }
    }
}
