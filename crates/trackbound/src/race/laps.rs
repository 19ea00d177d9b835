//! Counts and times laps.

use super::Route;

/// A vehicle may turn up this many metres from where it was last seen, plus this many for each metre that it moved.
/// Anything further is another stretch that passes close by.
const PLAUSIBLE: (f64, f64) = (20.0, 1.5);

/// One vehicle's progress along one route.
///
/// A lap of a circuit runs from the vehicle's own start, and reversing over the line takes nothing off it and adds
/// nothing to it. On an open route, a lap is the run to the end.
#[derive(Clone, Debug, PartialEq)]
pub struct Laps {
    distance: f64,
    travelled: f64,
    /// How far it has moved since it was last seen on the route.
    unseen: f64,
    /// What `travelled` will be at the end of this lap. Infinite once an open route is finished.
    goal: f64,
    elapsed: f64,
    count: u32,
    best: Option<f64>,
}

impl Laps {
    /// Starts the clock at `distance` metres along `route`.
    pub fn new(route: &Route, distance: f64) -> Self {
        let mut laps = Self { distance, travelled: 0.0, unseen: 0.0, goal: 0.0, elapsed: 0.0, count: 0, best: None };
        laps.restart(route, distance);
        laps
    }

    /// Begins a new lap from `distance`, and keeps those that are done.
    pub fn restart(&mut self, route: &Route, distance: f64) {
        (self.distance, self.unseen, self.elapsed) = (route.wrap(distance), 0.0, 0.0);
        self.goal = self.travelled + route.length() - if route.is_closed() { 0.0 } else { self.distance };
    }

    /// Notes a tick of `dt` seconds, in which the vehicle `moved` so many metres to `distance`, or to somewhere off the
    /// route. If that ends a lap, it returns the time in seconds, to a fraction of a tick.
    ///
    /// An open route is finished on the last tick before its end, while there is still road under the vehicle.
    pub fn advance(&mut self, route: &Route, distance: Option<f64>, moved: f64, dt: f64) -> Option<f64> {
        self.elapsed += dt;
        self.unseen += moved;
        let step = route.ahead(self.distance, distance?);
        if step.is_nan() || step.abs() > PLAUSIBLE.0 + PLAUSIBLE.1 * self.unseen {
            return None;
        }
        (self.distance, self.travelled, self.unseen) = (distance?, self.travelled + step, 0.0);
        let early = if route.is_closed() { 0.0 } else { step.min(moved) };
        if step <= 0.0 || self.travelled + early < self.goal {
            return None;
        }
        let late = dt * (self.travelled - self.goal) / step;
        let time = self.elapsed - late;
        (self.elapsed, self.count) = (late, self.count + 1);
        self.goal += if route.is_closed() { route.length() } else { f64::INFINITY };
        self.best = Some(self.best.map_or(time, |best| best.min(time)));
        Some(time)
    }

    /// Notes that the vehicle was put at `distance`, as by a respawn. The clock runs on.
    pub fn move_to(&mut self, route: &Route, distance: f64) {
        self.travelled += route.ahead(self.distance, route.wrap(distance));
        (self.distance, self.unseen) = (route.wrap(distance), 0.0);
    }

    /// How many laps are done.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The shortest of them, in seconds.
    pub fn best(&self) -> Option<f64> {
        self.best
    }

    /// Where the vehicle was last seen, in metres along the route.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// Its progress since the start, in metres of centre line. Going backwards takes from it.
    pub fn travelled(&self) -> f64 {
        self.travelled
    }

    /// Whether it has reached the end of an open route.
    pub fn is_finished(&self) -> bool {
        self.goal.is_infinite()
    }
}
