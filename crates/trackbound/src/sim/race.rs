//! One racer's progress along its route, and its automatic driver.

use crate::race::{Autopilot, Laps, Outlook, Plans, Respawn, Rival, Route, Rules, Style};
use crate::track::{Kind, Network};
use crate::vehicle::{Body, Controls, Vehicle, World};

#[derive(Clone, Debug)]
pub(super) struct Race {
    pub route: Route,
    pub laps: Laps,
    pub respawn: Respawn,
    /// How far out its last distance may have been, in metres.
    pub doubt: f64,
    /// The offset that an automatic driver with no skill keeps to, and a driver for each leg.
    pub lane: f64,
    pub autopilots: Vec<Autopilot>,
}

impl Race {
    pub fn new(route: Route, distance: f64, lane: f64, rules: &Rules) -> Self {
        let laps = Laps::from_line(&route, distance, rules.line.unwrap_or(distance), &rules.sectors);
        Self { respawn: Respawn::new(&laps), route, laps, doubt: 0.0, lane, autopilots: Vec::new() }
    }

    /// Plans each leg for the vehicle as it now is.
    pub fn plan(&mut self, world: &World, vehicle: &Vehicle, skill: Option<f32>, plans: &mut Plans) {
        let style = skill.map_or(Style::Lane(self.lane), Style::Racing);
        let plans = self.route.stints().iter().map(|stint| plans.get(world, stint.track, vehicle, style));
        self.autopilots = plans.flatten().map(Autopilot::new).collect();
    }

    /// Whether its route is along a road where it has got to.
    pub fn is_on_road(&self, tracks: &Network) -> bool {
        let (track, _) = self.route.place(self.laps.distance());
        tracks.get(track).is_some_and(|track| track.kind() == Kind::Road)
    }

    pub fn autopilot(&self) -> Option<&Autopilot> {
        self.autopilots.get(self.route.leg_at(self.laps.distance()))
    }

    /// How far along the route the vehicle is, if it is over that or a branch; and how many metres that may be out by.
    pub fn find(&self, vehicle: &Vehicle, body: &Body, tracks: &Network) -> Option<(f64, f64)> {
        let (track, place) = vehicle.place()?;
        let near = self.laps.distance();
        let on_route = self.route.locate(tracks, (track, place.distance), near);
        let on_route = on_route.or_else(|| self.route.project(tracks, body.position.as_dvec3(), near));
        on_route
            .map(|distance| (distance, 0.0))
            .or_else(|| self.route.locate_on_branch(tracks, (track, place.distance), near))
    }

    /// Lets the lap go on from where the vehicle has been put.
    pub fn moved(&mut self, vehicle: &Vehicle, body: &Body, tracks: &Network) {
        let nearest = || {
            let is_on_route = |id, _: &_| self.route.stints().iter().any(|stint| stint.track == id);
            let (track, nearest) = tracks.nearest_where(body.position.as_dvec3(), f64::INFINITY, is_on_route)?;
            self.route.locate(tracks, (track, nearest.place.distance), self.laps.distance())
        };
        let distance = self.find(vehicle, body, tracks).map(|found| found.0).or_else(nearest);
        let distance = distance.unwrap_or(self.laps.distance());
        self.respawn.moved(&self.route, &mut self.laps, distance);
        self.autopilots.iter_mut().for_each(Autopilot::reset);
    }

    pub fn drive(
        &mut self,
        vehicle: &Vehicle,
        body: &Body,
        tracks: &Network,
        rivals: &[Rival],
        dt: f32,
    ) -> Option<Controls> {
        let distance = self.laps.distance();
        let stints = self.route.stints();
        let leg = self.route.leg_at(distance);
        let for_next = || Some(self.autopilots.get(leg + 1)?.plan().speed(stints[leg + 1].from));
        let left = stints[leg].start + stints[leg].length - distance;
        let exit = stints[leg].speed.or_else(for_next).map(|speed| (left, speed));
        let outlook = Outlook { rivals, hint: Some(self.route.place(distance).1), exit };
        Some(self.autopilots.get_mut(leg)?.drive_leg(vehicle, body, tracks, outlook, dt))
    }
}
