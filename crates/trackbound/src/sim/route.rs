//! One racer's route, and where it is along that.

use super::driving::Pilot;
use crate::race::{Laps, Route, Style};
use crate::track::Network;
use crate::vehicle::{Body, Vehicle};

/// The route that a racer follows. How far it has got is in its [`Laps`].
#[derive(Clone, Debug)]
pub(super) struct Navigator {
    pub route: Route,
    /// How far out the racer's last distance along the route may have been, in metres.
    pub uncertainty: f64,
    /// The offset that an automatic driver with no skill keeps to, in metres.
    pub lane: f64,
    /// Where the racer's laps begin, in metres along the route.
    pub line: f64,
    /// The race's gates, which the automatic driver plans for.
    pub gates: std::sync::Arc<[crate::race::Gate]>,
    /// The automatic driver, once that has had the racer.
    pub pilot: Option<Box<Pilot>>,
}

/// Where a vehicle is along a route.
#[derive(Clone, Copy)]
pub(super) struct RoutePosition {
    /// The distance along the route, in metres.
    pub distance: f64,
    /// How far out that distance may be, in metres. It is 0 unless the vehicle is on a branch.
    pub uncertainty: f64,
}

impl Navigator {
    pub fn new(route: Route, lane: f64) -> Self {
        Self { route, uncertainty: 0.0, lane, line: 0.0, gates: Default::default(), pilot: None }
    }

    /// The style of an automatic driver on this route, with a `skill` or with none.
    pub fn style(&self, skill: Option<f32>) -> Style {
        skill.map_or(Style::Lane(self.lane), Style::Racing)
    }

    /// Whether the route is along a road, where the `laps` have got to.
    pub fn is_on_road(&self, laps: &Laps, tracks: &Network) -> bool {
        let (track, _) = self.route.place(laps.distance());
        tracks.get(track).is_some_and(|track| track.kind().is_driven())
    }

    /// Where the vehicle is, if it is over the route or a branch of it. It is looked for near where the `laps` last saw it.
    pub fn locate(&self, laps: &Laps, vehicle: &Vehicle, body: &Body, tracks: &Network) -> Option<RoutePosition> {
        let (track, place) = vehicle.place()?;
        let near = laps.distance();
        let on_route = self.route.locate(tracks, (track, place.distance), near);
        let (distance, uncertainty) =
            match on_route.or_else(|| self.route.project(tracks, body.position.as_dvec3(), near)) {
                Some(distance) => (distance, 0.0),
                None => self.route.locate_on_branch(tracks, (track, place.distance), near)?,
            };
        Some(RoutePosition { distance, uncertainty })
    }

    /// The distance along the route that is nearest to a vehicle that may be anywhere, in metres.
    pub fn nearest_distance(&self, laps: &Laps, vehicle: &Vehicle, body: &Body, tracks: &Network) -> f64 {
        let of_nearest_track = || {
            let is_on_route = |id, _: &_| self.route.measured_legs().iter().any(|measured| measured.track == id);
            let (track, nearest) = tracks.nearest_where(body.position.as_dvec3(), f64::INFINITY, is_on_route)?;
            self.route.locate(tracks, (track, nearest.place.distance), laps.distance())
        };
        let located = self.locate(laps, vehicle, body, tracks).map(|position| position.distance);
        located.or_else(of_nearest_track).unwrap_or(laps.distance())
    }
}
