//! One lap of the stage as it is, in a host.

use super::trains::Outing;
use super::{Fault, FaultKind, Speeds};
use crate::Error;
use crate::race::Driver;
use crate::scene::Stage;
use crate::sim::{Ending, Event, Host, Racer, RunLimit, Simulation};
use crate::track::{Track, TrackId};
use crate::vehicle::State;

/// No more than this many mishaps, or leaps, are kept for one vehicle.
const MOST_KEPT: usize = 10_000;
/// A wheel may still be on the road this many metres after the vehicle's middle has left it.
const OVERHANG: f64 = 4.0;

pub(super) struct Ride {
    /// One for each entrant.
    pub journeys: Vec<Journey>,
    pub of_trains: Vec<Fault>,
}

/// How one vehicle fared.
#[derive(Clone, Default)]
pub(super) struct Journey {
    /// Where it was last on a road, and whether it has since been off it.
    last: Option<((TrackId, f64), bool)>,
    /// The furthest that it has travelled since it last respawned, where that was, and its speed there.
    furthest: Option<(f64, (TrackId, f64), f64)>,
    /// Where it left a road and came back to it.
    leaps: Vec<(TrackId, [f64; 2])>,
    pub mishaps: Vec<Fault>,
    /// Its speed at each of those.
    speeds: Vec<f64>,
}

impl Ride {
    pub fn take<H: Host>(stage: &Stage, host: H, hz: f64, speeds: &mut Speeds) -> Result<Self, Error> {
        let mut sim = Simulation::new(host, stage.clone(), hz)?;
        let mut finish = RunLimit::new(Some(1), None);
        let mut journeys = vec![Journey::default(); stage.entrants.len()];
        let mut outings: Vec<Outing> = sim.ride().trains().iter().map(Outing::new).collect();
        while !finish.is_reached(&sim) {
            sim.tick();
            let is_going = |index: usize| finish.ending(index).is_none();
            for (id, _) in
                sim.events().iter().filter(|(id, event)| is_going(id.0) && matches!(event, Event::Respawn {}))
            {
                journeys[id.0].lose(&sim.racers()[id.0], "comes off or is stuck, and is put back");
            }
            let racers = journeys.iter_mut().zip(sim.racers()).enumerate().filter(|racer| is_going(racer.0));
            racers.for_each(|(_, (journey, racer))| journey.watch(racer));
            let trains = outings.iter_mut().enumerate().filter(|train| is_going(journeys.len() + train.0));
            trains.for_each(|(index, outing)| outing.watch(sim.ride(), index, speeds));
        }
        for (index, (journey, racer)) in journeys.iter_mut().zip(sim.racers()).enumerate() {
            match finish.ending(index) {
                Some(Ending::Fell) => journey.lose(racer, "falls off"),
                Some(Ending::Stuck) if racer.driver() == Driver::Auto && journey.mishaps.is_empty() => {
                    journey.lose(racer, "gets no further")
                }
                _ => {}
            }
        }
        let is_home = |train: usize| finish.ending(journeys.len() + train) == Some(Ending::Finished);
        let of_trains = super::trains::faults(stage, &sim, outings, is_home);
        Ok(Self { journeys, of_trains })
    }
}

impl Journey {
    fn watch(&mut self, racer: &Racer) {
        let is_on_road = racer.vehicle().is_on_road() && racer.vehicle().state() != State::Grind;
        let Some((track, place)) = racer.vehicle().place().filter(|_| is_on_road) else {
            return self.last.iter_mut().for_each(|last| last.1 = true);
        };
        if let Some(((from, left), true)) = self.last.replace(((track, place.distance), false))
            && from == track
            && self.leaps.len() < MOST_KEPT
        {
            self.leaps.push((track, [left, place.distance]));
        }
        let travelled = racer.laps().map_or(0.0, |(_, laps)| laps.travelled());
        let now = (travelled, (track, place.distance), racer.body().velocity.length().into());
        self.furthest = self.furthest.filter(|furthest| furthest.0 >= travelled).or(Some(now));
    }

    /// Only its first mishap in any one stretch is kept: being put back leads to more.
    fn lose(&mut self, racer: &Racer, what: &str) {
        /// In metres.
        const STRETCH: f64 = 100.0;

        self.last = None;
        let Some((_, place, speed)) = self.furthest.take() else { return };
        let is_known = |known: &Fault| known.track == place.0 && (known.distance - place.1).abs() < STRETCH;
        if self.mishaps.len() < MOST_KEPT && !self.mishaps.iter().any(is_known) {
            let cure = "look for a steep bank, an open edge or something in the way";
            self.mishaps.push(Fault::new(FaultKind::Lost, place, format!("{} {what}", racer.name()), cure));
            self.speeds.push(speed);
        }
    }

    /// The speed at which it left the road for good at a place, if it did.
    pub fn lost_at(&self, track: &Track, (id, distance): (TrackId, f64)) -> Option<f64> {
        let is_there = |mishap: &Fault| mishap.track == id && track.ahead(distance, mishap.distance).abs() < OVERHANG;
        self.mishaps.iter().position(is_there).map(|index| self.speeds[index])
    }

    /// Whether it got past a place without touching the road there.
    pub fn has_leapt(&self, track: &Track, (id, distance): (TrackId, f64)) -> bool {
        let is_over =
            |[from, to]: [f64; 2]| track.ahead(from, distance) > -OVERHANG && track.ahead(distance, to) > OVERHANG;
        self.leaps.iter().any(|leap| leap.0 == id && is_over(leap.1))
    }
}
