//! A vehicle that runs in no host, shown as a racer.

use glam::Vec3;

use super::race::Race;
use super::{Racer, RacerId, Tally};
use crate::STANDARD_GRAVITY;
use crate::race::{Entrant, Laps, Route, Rules};
use crate::vehicle::{Body, BodyId, Vehicle, World};

impl Racer {
    pub(crate) fn unhosted(entrant: Entrant, id: RacerId, (vehicle, body): (Vehicle, Body), world: &World) -> Self {
        let controls = vehicle.controls();
        let mut racer = Self::new(entrant, (id, BodyId(id.0 as u64)), vehicle, body, world);
        racer.controls = controls;
        racer
    }

    /// With its progress, its tally, and the acceleration that its rider last `felt`, in world space and in m/s².
    pub(crate) fn with_past(mut self, (route, laps): (Route, Laps), tally: Tally, felt: Vec3) -> Self {
        self.race = Some(Race { laps, ..Race::new(route, 0.0, 0.0, &Rules::default()) });
        self.tally = tally;
        self.felt = felt / STANDARD_GRAVITY;
        self
    }
}
