//! One vehicle's record in a race. A simulation and a fleet both keep one for each vehicle.

use super::respawn::Footing;
use super::{Driver, Laps, Respawn, Route};
use crate::vehicle::{Event, Start, World};

/// What has happened to a racer since it was spawned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "statistics", alias = "stats")]
pub struct Tally {
    /// The greatest speed that the racer has had, in m/s.
    pub top_speed: f32,
    /// The greatest size of the [`GForce`](crate::GForce) over one tick.
    pub peak_g: f32,
    /// How often the racer was lost and put back.
    pub respawns: u32,
    /// How often the hull reached the ground.
    pub hull_strikes: u32,
    /// How often the racer met a barrier.
    pub barrier_hits: u32,
}

/// Why a vehicle is to be put somewhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PutBack {
    /// The automatic driver has finished an open route, and is to run it again from its start.
    Finished,
    /// The vehicle has fallen off, or is stuck.
    Lost,
}

/// One vehicle's laps, its respawn and its tally. Whoever owns it keeps the route.
#[derive(Clone, Debug)]
pub(crate) struct Competitor {
    pub tally: Tally,
    pub laps: Laps,
    respawn: Respawn,
}

impl Competitor {
    pub fn new(laps: Laps) -> Self {
        Self { tally: Tally::default(), respawn: Respawn::new(&laps), laps }
    }

    /// Takes other `laps`, and watches for a loss from where they have the vehicle. The tally goes on.
    pub fn set_laps(&mut self, laps: Laps) {
        *self = Self { tally: self.tally, ..Self::new(laps) };
    }

    /// Adds one of the vehicle's events to the tally.
    pub fn count(&mut self, event: &Event) {
        match event {
            Event::HullStrike { .. } => self.tally.hull_strikes += 1,
            Event::BarrierHit { .. } => self.tally.barrier_hits += 1,
            _ => {}
        }
    }

    /// Notes `dt` seconds on this `footing`, and says whether the vehicle is now lost. One that does not respawn never is.
    #[inline]
    pub fn is_lost(&mut self, footing: Footing, driver: Driver, respawns: bool, dt: f64) -> bool {
        if respawns {
            return self.respawn.judge(footing, &self.laps, driver, dt);
        }
        // The game may still ask for a respawn, which needs the last safe place.
        self.respawn.note(footing, &self.laps);
        false
    }

    /// Notes `dt` seconds on this `footing`, and says whether the vehicle is now to be put somewhere else.
    #[inline]
    pub fn needs_putting_back(&mut self, footing: Footing, driver: Driver, respawns: bool, dt: f64) -> Option<PutBack> {
        if self.laps.is_finished() {
            (driver == Driver::Auto).then_some(PutBack::Finished)
        } else {
            self.is_lost(footing, driver, respawns, dt).then_some(PutBack::Lost)
        }
    }

    /// Takes the laps back to where the vehicle's sector began, so that its next respawn is there.
    pub fn go_back_to_sector_start(&mut self, route: &Route) {
        self.laps.go_back_to_sector_start(route);
        self.respawn = Respawn::new(&self.laps);
    }

    /// Has the next respawn give no run-up for an earlier loss, if the vehicle could stand where it is.
    pub fn forgive_if_safe(&mut self) {
        self.respawn.forgive_if_safe(&self.laps);
    }

    /// Where a lost vehicle is to start again. It is `None` if there is no road behind it to stand on.
    pub fn respawn_start(&mut self, route: &Route, world: &World) -> Option<Start> {
        self.respawn.start(route, &self.laps, world)
    }

    /// Notes that the vehicle has been put at a `distance` along the `route`, from where its lap goes on.
    pub fn moved(&mut self, route: &Route, distance: f64) {
        self.respawn.moved(route, &mut self.laps, distance);
    }

    /// Once the vehicle has been put back and has [moved](Self::moved), begins its next run or counts its respawn.
    pub fn put_back(&mut self, route: &Route) -> PutBack {
        if self.laps.is_finished() {
            self.laps.restart(route, self.laps.distance());
            PutBack::Finished
        } else {
            self.count_respawn()
        }
    }

    /// Counts a respawn of a vehicle that was lost.
    pub fn count_respawn(&mut self) -> PutBack {
        self.tally.respawns += 1;
        PutBack::Lost
    }
}
