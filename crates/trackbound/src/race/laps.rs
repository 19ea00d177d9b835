//! Counts and times laps, along a route.

use super::{Route, Timing};

/// A vehicle may turn up this many metres from where it was last seen, even if it has not moved. Anything further is a
/// short cut, or another stretch that passes close by.
const PLAUSIBLE_STEP: f64 = 10.0;
/// For each metre that a vehicle has moved unseen, it may turn up this many metres further off.
const PLAUSIBLE_PER_METRE: f64 = 1.25;
/// A vehicle is going the wrong way once it has lost this many metres.
const WRONG_WAY_LOSS: f64 = 10.0;
/// A vehicle is going the right way again once it has gained this many metres.
const RIGHT_WAY_GAIN: f64 = 2.0;

/// One vehicle's progress along one route.
///
/// A lap of a circuit runs from a line, which by default is the vehicle's own start. Reversing over that takes nothing
/// off it and adds nothing to it. On an open route, a lap is the run to the end.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "lap counter")]
pub struct Laps {
    /// Where the vehicle was last seen, in metres along the route.
    pub(crate) distance: f64,
    /// The progress since the start, in metres.
    pub(crate) travelled: f64,
    /// What `travelled` is at the line that this lap began at.
    pub(crate) lap_line: f64,
    /// What `travelled` is at the line that the first lap began at.
    pub(crate) first_line: f64,
    pub(crate) is_finished: bool,
    /// How far the vehicle has moved since it was last seen on the route, in metres. A short cut stops the count.
    pub(crate) unseen: f64,
    pub(crate) has_cut: bool,
    /// The furthest that the vehicle has travelled, the way that it is going, since it last turned round.
    furthest: f64,
    is_wrong_way: bool,
    /// Where each sector but the last ends, in metres from the line, in order.
    sectors: Box<[f64]>,
    /// The length of a lap, in metres.
    length: f64,
    pub(crate) timing: Timing,
    setback: Setback,
}

/// The last time that a vehicle was lost and put back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Setback {
    /// The vehicle's [net distance](Laps::net_distance) when it was lost, in metres.
    lost_at: f64,
    /// What the vehicle had [travelled](Laps::travelled) once it was put back, in metres.
    put_at: f64,
}

impl Laps {
    /// Starts the clock at `distance` metres along `route`, which is also its line.
    pub fn new(route: &Route, distance: f64) -> Self {
        Self::from_line(route, distance, distance, &[])
    }

    /// The laps of a vehicle that has no route. They never advance.
    pub(crate) fn without_route() -> Self {
        Self::with_lines(0.0, 0.0, Vec::new(), 0.0)
    }

    /// Starts the clock at `distance` metres along `route`, with a `line` that all vehicles share. A grid is a little
    /// behind that line, and its first lap is that much longer.
    /// Each of the `sectors` is a distance along the route at which one ends, and the line ends the last.
    pub fn from_line(route: &Route, distance: f64, line: f64, sectors: &[f64]) -> Self {
        let distance = route.wrap(distance);
        let line = route.wrap(line);
        let length = route.length() - if route.is_closed() { 0.0 } else { line };
        let from_line = |&end: &f64| if route.is_closed() { route.wrap(end - line) } else { end - line };
        let mut sectors: Vec<f64> = sectors.iter().map(from_line).filter(|&end| end > 0.0 && end < length).collect();
        sectors.sort_by(f64::total_cmp);
        sectors.dedup();
        Self::with_lines(distance, route.ahead(distance, line), sectors, length)
    }

    fn with_lines(distance: f64, lap_line: f64, sectors: Vec<f64>, length: f64) -> Self {
        Self {
            distance,
            travelled: 0.0,
            lap_line,
            first_line: lap_line,
            is_finished: false,
            unseen: 0.0,
            has_cut: false,
            furthest: 0.0,
            is_wrong_way: false,
            timing: Timing::new(sectors.len() + 1),
            sectors: sectors.into(),
            length,
            setback: Setback::default(),
        }
    }

    /// These laps, taken from an `old` route to a `distance` along the reshaped `route`. The lap and its clock go on.
    pub(crate) fn carried(&self, old: &Route, route: &Route, distance: f64, sectors: &[f64]) -> Self {
        let into = self.travelled - self.lap_line;
        let stretch = route.length() / old.length();
        let mut laps = Self::from_line(route, distance, old.wrap(self.distance - into) * stretch, sectors);
        laps.lap_line = -into * stretch + route.ahead(-into * stretch, laps.lap_line);
        laps.first_line = laps.lap_line - (self.lap_line - self.first_line) * stretch;
        if laps.sectors.len() == self.sectors.len() && !self.is_finished {
            laps.timing = self.timing.clone();
        }
        laps
    }

    /// Begins a new lap from `distance`, and keeps those that are done.
    pub fn restart(&mut self, route: &Route, distance: f64) {
        self.distance = route.wrap(distance);
        self.unseen = 0.0;
        self.has_cut = false;
        self.is_finished = false;
        let to_line = if route.is_closed() { 0.0 } else { route.length() - self.length - self.distance };
        self.lap_line = self.travelled + to_line;
        self.furthest = self.travelled;
        self.is_wrong_way = false;
        self.timing.restart();
    }

    /// Notes a tick of `dt` seconds, in which the vehicle `moved` so many metres to `distance`, or to somewhere off the
    /// route. If that ends a lap, it returns the time in seconds, to a fraction of a tick.
    ///
    /// An open route is finished on the last tick before its end, while there is still road under the vehicle.
    pub fn advance(&mut self, route: &Route, distance: Option<f64>, moved: f64, dt: f64) -> Option<f64> {
        self.advance_over(route, distance, moved, dt, 1)
    }

    /// [Advances](Self::advance) by several `ticks` at once, which together took `dt` seconds.
    pub(crate) fn advance_over(
        &mut self,
        route: &Route,
        distance: Option<f64>,
        moved: f64,
        dt: f64,
        ticks: u64,
    ) -> Option<f64> {
        if !(moved + dt).is_finite() {
            return None;
        }
        self.timing.run(dt);
        // Driving on after a short cut must not earn the distance that was left out.
        self.unseen += if self.has_cut { 0.0 } else { moved };
        let step = route.ahead(self.distance, distance.filter(|distance| distance.is_finite())?);
        self.has_cut = step.abs() > PLAUSIBLE_STEP + PLAUSIBLE_PER_METRE * self.unseen;
        if self.has_cut {
            return None;
        }
        self.distance = distance?;
        self.travelled += step;
        self.unseen = 0.0;
        self.update_wrong_way();
        self.cross_lines(route, step, step.min(moved) / ticks as f64, dt)
    }

    /// Ends each sector whose line a `step` of so many metres has crossed in `dt` seconds. If that ends the lap, it returns
    /// the lap's time. `tick_step` is how many metres one tick covers.
    fn cross_lines(&mut self, route: &Route, step: f64, tick_step: f64, dt: f64) -> Option<f64> {
        while step > 0.0 && !self.is_finished {
            let sector_end = self.sectors.get(self.timing.sector());
            let past_line = self.travelled - self.lap_line - sector_end.unwrap_or(&self.length);
            // The end of an open route counts one tick early, while there is still road under the vehicle.
            let early = if route.is_closed() || sector_end.is_some() { 0.0 } else { tick_step };
            if past_line + early < 0.0 {
                break;
            }
            if let Some(time) = self.timing.split(dt * (past_line / step).min(1.0)) {
                self.lap_line += self.length;
                self.is_finished = !route.is_closed();
                return Some(time);
            }
        }
        None
    }

    /// Notices that the vehicle has turned round, once it has gone far enough the other way.
    fn update_wrong_way(&mut self) {
        let (reversed_by, threshold) = match self.is_wrong_way {
            true => (self.travelled - self.furthest, RIGHT_WAY_GAIN),
            false => (self.furthest - self.travelled, WRONG_WAY_LOSS),
        };
        if reversed_by > threshold {
            self.is_wrong_way = !self.is_wrong_way;
        }
        if !(0.0..=threshold).contains(&reversed_by) {
            self.furthest = self.travelled;
        }
    }

    /// Notes that the vehicle was put at `distance` metres, by the short way round. The clock runs on.
    pub fn move_to(&mut self, route: &Route, distance: f64) {
        self.set_travelled(self.travelled + route.ahead(self.distance, route.wrap(distance)));
        self.distance = route.wrap(distance);
        self.unseen = 0.0;
        self.has_cut = false;
    }

    pub(super) fn set_travelled(&mut self, travelled: f64) {
        self.travelled = travelled;
        self.furthest = travelled;
        self.is_wrong_way = false;
    }

    /// Notes that the vehicle was lost with a [net distance](Self::net_distance) of `lost_at`, and has been put back to
    /// where it had `travelled` so many metres.
    pub(super) fn set_back(&mut self, lost_at: f64, travelled: f64) {
        self.set_travelled(travelled);
        self.setback = Setback { lost_at: lost_at.max(travelled), put_at: travelled };
    }

    /// Takes the vehicle back to where its sector began, which for the first of a race is its start. The clock runs on.
    pub(super) fn go_back_to_sector_start(&mut self, route: &Route) {
        let from_line = self.timing.sector().checked_sub(1).map_or(0.0, |last| self.sectors[last]);
        let is_first_sector = self.timing.total() == 0.0 && self.timing.sector() == 0;
        let travelled = if is_first_sector { 0.0 } else { self.lap_line + from_line };
        self.distance = route.wrap(self.distance + travelled - self.travelled);
        self.set_back(self.net_distance(), travelled);
    }

    /// Takes a short cut to a `distance` as progress, if that ends before the end of the sector, or with `anywhere` in any case.
    pub(crate) fn allow_cut(&mut self, route: &Route, distance: f64, anywhere: bool) {
        let sector_end = self.lap_line + self.sectors.get(self.timing.sector()).unwrap_or(&self.length);
        let onwards = if route.is_closed() { route.wrap(distance - self.distance) } else { distance - self.distance };
        if anywhere {
            self.move_to(route, distance);
        } else if (0.0..sector_end - self.travelled).contains(&onwards) {
            let travelled = self.travelled + onwards;
            self.move_to(route, distance);
            self.set_travelled(travelled);
        }
    }

    /// The metres that are left of this lap.
    #[cfg(feature = "fleet")]
    pub(crate) fn to_line(&self) -> f64 {
        self.lap_line + self.length - self.travelled
    }

    /// The vehicle's laps and sectors, and their times.
    pub fn timing(&self) -> &Timing {
        &self.timing
    }

    /// Where the vehicle was last seen, in metres along the route.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// The vehicle's progress since the start, in metres of centre line. Going backwards takes from it.
    pub fn travelled(&self) -> f64 {
        self.travelled
    }

    /// How far the vehicle has got by its own motion, in metres of centre line. Going backwards takes from this, as from
    /// what it has [travelled](Self::travelled), but being put back after it was lost does not.
    pub fn net_distance(&self) -> f64 {
        let Setback { lost_at, put_at } = self.setback;
        self.travelled.max(lost_at + (self.travelled - put_at).min(0.0))
    }

    /// The metres that the vehicle has travelled from the line, which can be compared with a rival's.
    pub fn progress(&self) -> f64 {
        self.travelled - self.first_line
    }

    /// Whether the vehicle has reached the end of an open route.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Whether the vehicle has been going backwards.
    pub fn is_wrong_way(&self) -> bool {
        self.is_wrong_way
    }

    /// Whether the vehicle has left out part of the route. Nothing counts until it is back where it was last seen.
    pub fn has_cut(&self) -> bool {
        self.has_cut
    }
}
