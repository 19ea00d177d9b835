//! A vehicle that runs in no host, shown as a racer.

use glam::Vec3;

use super::route::Navigator;
use super::{Racer, RacerId};
use crate::STANDARD_GRAVITY;
use crate::race::{Competitor, Entrant, Route};
use crate::vehicle::{Body, BodyId, Vehicle, World};

impl Racer {
    /// A racer with no past, for a `vehicle` that has been stepped elsewhere.
    pub(crate) fn unhosted(entrant: Entrant, id: RacerId, vehicle: Vehicle, body: Body, world: &World) -> Self {
        let controls = vehicle.controls();
        let mut racer = Self::new(entrant, id, BodyId(id.0 as u64), vehicle, body, world);
        racer.controls = controls;
        racer
    }

    /// This racer with its record on a `route`, and the acceleration that its rider last `felt`, in world space and m/s².
    pub(crate) fn with_past(mut self, route: Route, competitor: Competitor, felt: Vec3) -> Self {
        self.navigator = Some(Navigator::new(route, 0.0));
        self.competitor = competitor;
        self.felt = felt / STANDARD_GRAVITY;
        self
    }
}
