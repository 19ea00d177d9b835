//! One racer's route, and the automatic driver that follows it.

use crate::race::{Autopilot, Laps, Outlook, PlanCache, Rival, Route, Style};
use crate::track::{Kind, Network};
use crate::vehicle::{Body, Controls, Vehicle, World};

/// The route that a racer follows. How far it has got is in its [`Laps`].
#[derive(Clone, Debug)]
pub(super) struct Navigator {
    pub route: Route,
    /// How far out the racer's last distance along the route may have been, in metres.
    pub uncertainty: f64,
    /// The offset that an automatic driver with no skill keeps to, in metres.
    pub lane: f64,
    /// An automatic driver for each leg of the route.
    pub autopilots: Vec<Autopilot>,
    /// Whether the route has a guide that was planned with no sight of the real ground.
    pub needs_survey: bool,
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
        Self { route, uncertainty: 0.0, lane, autopilots: Vec::new(), needs_survey: false }
    }

    /// Plans each leg for the vehicle as it now is.
    pub fn plan(&mut self, world: &World, vehicle: &Vehicle, skill: Option<f32>, plans: &mut PlanCache) {
        let style = skill.map_or(Style::Lane(self.lane), Style::Racing);
        let plans = self.route.measured_legs().iter().map(|measured| plans.get(world, measured.track, vehicle, style));
        self.autopilots = plans.flatten().map(Autopilot::new).collect();
        let mut tracks = self.route.measured_legs().iter().filter_map(|measured| world.tracks.get(measured.track));
        self.needs_survey = !world.surroundings.has_ground() && tracks.any(|track| track.kind() == Kind::Guide);
    }

    /// Plans each leg again, in a `world` that has the real ground. The drivers carry on as they were.
    #[cold]
    pub fn survey(&mut self, world: &World, vehicle: &Vehicle, skill: Option<f32>, plans: &mut PlanCache) {
        let old = std::mem::take(&mut self.autopilots);
        self.plan(world, vehicle, skill, plans);
        for (new, old) in self.autopilots.iter_mut().zip(old) {
            new.state = old.state;
        }
    }

    /// Whether the route is along a road, where the `laps` have got to.
    pub fn is_on_road(&self, laps: &Laps, tracks: &Network) -> bool {
        let (track, _) = self.route.place(laps.distance());
        tracks.get(track).is_some_and(|track| track.kind().is_driven())
    }

    /// The driver for the leg that the `laps` have got to.
    pub fn autopilot(&self, laps: &Laps) -> Option<&Autopilot> {
        self.autopilots.get(self.route.leg_at(laps.distance()))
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

    /// The automatic driver's controls for a tick of `dt` seconds. A leg with no plan has none.
    pub fn drive(
        &mut self,
        laps: &Laps,
        vehicle: &Vehicle,
        body: &Body,
        tracks: &Network,
        rivals: &[Rival],
        dt: f32,
    ) -> Option<Controls> {
        let distance = laps.distance();
        let legs = self.route.measured_legs();
        let leg = self.route.leg_at(distance);
        let entry_speed_of_next = || Some(self.autopilots.get(leg + 1)?.plan().speed(legs[leg + 1].from));
        let distance_left = legs[leg].start + legs[leg].length - distance;
        let exit = legs[leg].speed.or_else(entry_speed_of_next).map(|speed| (distance_left, speed));
        let (_, distance_on_track) = self.route.place(distance);
        let outlook = Outlook { rivals, hint: Some(distance_on_track), exit };
        Some(self.autopilots.get_mut(leg)?.drive_leg(vehicle, body, tracks, outlook, dt))
    }
}
