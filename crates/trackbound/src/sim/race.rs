//! One racer's progress along its route, and its automatic driver.

use crate::race::{Autopilot, Laps, Plans, Respawn, Route};
use crate::track::Network;
use crate::vehicle::{Body, Controls, Vehicle, World};

#[derive(Clone, Debug)]
pub(super) struct Race {
    pub route: Route,
    pub laps: Laps,
    pub respawn: Respawn,
    /// The offset that the automatic driver keeps, and a driver for each leg.
    lane: f64,
    autopilots: Vec<Autopilot>,
}

impl Race {
    pub fn new(route: Route, distance: f64, lane: f64) -> Self {
        let laps = Laps::new(&route, distance);
        Self { respawn: Respawn::new(&laps), route, laps, lane, autopilots: Vec::new() }
    }

    /// Plans each leg for the vehicle as it now is.
    pub fn plan(&mut self, world: &World, vehicle: &Vehicle, plans: &mut Plans) {
        let plans = self.route.stints().iter().map(|stint| plans.get(world, stint.track, vehicle, self.lane));
        self.autopilots = plans.flatten().map(Autopilot::new).collect();
    }

    /// How far along the route the vehicle is, if it is over it.
    pub fn find(&self, vehicle: &Vehicle, body: &Body, tracks: &Network) -> Option<f64> {
        let (track, place) = vehicle.place()?;
        let near = self.laps.distance();
        self.route
            .locate(tracks, (track, place.distance), near)
            .or_else(|| self.route.project(tracks, body.position.as_dvec3(), near))
    }

    /// Lets the lap go on from where the vehicle has been put.
    pub fn moved(&mut self, vehicle: &Vehicle, body: &Body, tracks: &Network) {
        let nearest = || {
            let is_on_route = |id, _: &_| self.route.stints().iter().any(|stint| stint.track == id);
            let (track, nearest) = tracks.nearest_where(body.position.as_dvec3(), f64::INFINITY, is_on_route)?;
            self.route.locate(tracks, (track, nearest.place.distance), self.laps.distance())
        };
        if let Some(distance) = self.find(vehicle, body, tracks).or_else(nearest) {
            self.laps.move_to(&self.route, distance);
        }
        self.respawn.moved(&self.laps);
    }

    pub fn drive(&self, vehicle: &Vehicle, body: &Body, tracks: &Network) -> Option<Controls> {
        let (distance, stints) = (self.laps.distance(), self.route.stints());
        let leg = self.route.leg_at(distance);
        let for_next = || Some(self.autopilots.get(leg + 1)?.plan().speed(stints[leg + 1].from));
        let left = stints[leg].start + stints[leg].length - distance;
        let exit = stints[leg].speed.or_else(for_next).map(|speed| (left, speed));
        Some(self.autopilots.get(leg)?.drive_leg(vehicle, body, tracks, Some(self.route.place(distance).1), exit))
    }
}
