//! Whether a vehicle gets over each gap of a road, and can go on from where it lands.

use super::clearance::sides;
use super::flight::Flight;
use super::journey::VehicleMonitor;
use super::pace::Station;
use super::road::{CRAWL, MOST_TRIED, RUN_IN, Road, bisect};
use super::{Fault, FaultKind};
use crate::race::SpeedPlan;
use crate::track::Place;

/// A trial is guided over this many stations before the lip.
const APPROACH: usize = 10;
/// The speed that a jump needs is looked for in steps of this ratio.
const SPEED_STEP: f64 = 1.15;
/// The speed that a jump needs is looked for up to this many m/s.
const FASTEST: f64 = 200.0;
/// A plan keeps some of the grip and the brakes in hand. With all of them, a vehicle can be this many times as fast.
const BEYOND_THE_PLAN: f64 = 1.25;
/// A gap is only a hole if there is road beside it, this many metres past its lip.
const PAST_THE_LIP: f64 = 1.5;
/// The road beside a hole is looked for at this share of the way to an edge.
const INSIDE_THE_EDGE: f64 = 0.8;

impl Road<'_, '_> {
    /// The faults of the road's gaps. A gap that the real ride got over, by a rail, a wing or a platform, is left to
    /// that ride to judge. The `plan` says how fast the road can be taken.
    pub(super) fn jumps(&mut self, monitor: &VehicleMonitor, plan: &SpeedPlan) -> Vec<Fault> {
        let stations = self.stations;
        let edges = (1..stations.len()).filter(|&index| stations[index].is_gap && !stations[index - 1].is_gap);
        let approaches = edges.map(|edge| (&stations[edge.saturating_sub(APPROACH)..edge], stations[edge].distance));
        approaches.take(MOST_TRIED).filter_map(|(approach, edge)| self.jump(approach, edge, monitor, plan)).collect()
    }

    /// Flies from the end of an `approach` at this `speed`. It gives the flight, and whether that landed and stayed
    /// down.
    fn fly(&mut self, approach: &[Station], speed: f64) -> Option<(Flight, bool)> {
        let lip = approach.last()?;
        self.drive(approach, RUN_IN, speed / lip.speed, |_| false)?;
        Some(self.trial.fly((self.id, self.track.wrap(lip.distance))))
    }

    /// Whether a flight from the end of an `approach` at this `speed` lands and stays down.
    fn lands(&mut self, approach: &[Station], speed: f64) -> bool {
        self.fly(approach, speed).is_some_and(|(_, lands)| lands)
    }

    /// The fault of the jump at the `edge` of one gap, if it has one.
    fn jump(&mut self, approach: &[Station], edge: f64, monitor: &VehicleMonitor, plan: &SpeedPlan) -> Option<Fault> {
        let lip = *approach.last()?;
        let ridden = monitor.fell_short_at(self.track, self.id, edge);
        if lip.speed < CRAWL || (ridden.is_none() && monitor.has_judged(self.track, self.id, edge)) {
            return None;
        }
        // The vehicle's pace may be enough, and the real ride still come too slowly: from a standing start, or out of a
        // bend.
        let too_slow = ridden.filter(|&speed| self.lands(approach, lip.speed) && !self.lands(approach, speed));
        let flown = self.fly(approach, too_slow.unwrap_or(lip.speed));
        let (what, cure) = match flown {
            Some((flight, true)) => {
                let landing = flight.landing.filter(|landing| landing.place.0 == self.id && self.is_driven)?;
                if landing.speed <= BEYOND_THE_PLAN * f64::from(plan.speed(landing.place.1)) {
                    return None;
                }
                flight.lack_of_room(self.track, Some(plan))
            }
            _ => return Some(self.failed_jump(approach, flown.map(|(flight, _)| flight), too_slow, plan)),
        };
        Some(self.fault(FaultKind::Jump, &lip, format!("{} {what}", self.name), cure))
    }

    /// The fault of a `flight` that did not land: at the vehicle's pace, or else at the speed that was `ridden`.
    fn failed_jump(
        &mut self,
        approach: &[Station],
        flight: Option<Flight>,
        ridden: Option<f64>,
        plan: &SpeedPlan,
    ) -> Fault {
        let lip = approach[approach.len() - 1];
        let [left, right] = sides(self.track, lip.distance);
        let in_gap = |offset: f64| self.track.conditions(Place::new(lip.distance + PAST_THE_LIP, offset, 0.0)).gap;
        if [left, right].into_iter().any(|edge| !in_gap(INSIDE_THE_EDGE * edge)) {
            let cure = "move the hole out of its lane, or give the vehicle an `offset` that passes it";
            return self.fault(FaultKind::Jump, &lip, format!("{} falls into a hole", self.name), cure.to_owned());
        }
        let mut tried =
            std::iter::successors(Some(CRAWL), |speed| Some(speed * SPEED_STEP)).take_while(|&speed| speed < FASTEST);
        let first = tried.find(|&speed| self.lands(approach, speed));
        let needed = first.map(|high| bisect(high / SPEED_STEP, high, |speed| self.lands(approach, speed)));
        let (needs, cure) = match (needed, flight) {
            (Some(speed), _) if speed > ridden.unwrap_or(lip.speed) => {
                let cure = flight.map_or("shorten the gap".to_owned(), |flight| flight.shorten(self.track));
                (format!("it needs {speed:.1} m/s"), cure)
            }
            (Some(speed), Some(flight)) => (
                format!("it overshoots, though it would land from {speed:.1} m/s"),
                flight.lack_of_room(self.track, Some(plan)).1,
            ),
            _ => (
                "no speed would land it".to_owned(),
                "give it a ramp, or bring the landing lower and into line".to_owned(),
            ),
        };
        let arriving = match ridden {
            Some(speed) => format!("on its first lap it gets there at {speed:.1} m/s"),
            None => self.arriving(lip.speed),
        };
        let message = format!("{} cannot clear a jump: {needs}, and {arriving}", self.name);
        self.fault(FaultKind::Jump, &lip, message, cure).with_speed(needed)
    }
}
