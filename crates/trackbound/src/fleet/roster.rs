//! Adding vehicles to a fleet, and changing them one by one.

use std::sync::Arc;

use super::build::{Outfit, suits_lanes};
use super::platoon::{Loan, Muster, PLATOON};
use super::unit::Unit;
use super::{Fleet, Layout, Member, wide};
use crate::Error;
use crate::error::{Allowed, refuse_any};
use crate::race::{Driver, Entrant, Script, Style};
use crate::track::TrackId;
use crate::vehicle::{Settings, Start, Vehicle};

/// The settings that were last asked for, and what they became. The next vehicle is likely to have the same.
pub(super) struct Kind {
    asked: Settings,
    vehicle: Arc<Vehicle>,
    outfit: Outfit<f32>,
}

impl Layout {
    fn of(vehicle: &Vehicle) -> Self {
        Self { hovers: vehicle.is_hovering(), supports: vehicle.burdens().count() }
    }

    fn describe(self) -> String {
        format!("{} {}", self.supports, if self.hovers { "thrusters" } else { "wheels" })
    }
}

impl Fleet {
    /// Adds a vehicle, and returns its index. Its name is not kept, and it is a ghost whatever it says.
    ///
    /// # Errors
    /// If a setting or the start is out of range, it has a script or a route, or it has not as many wheels or thrusters
    /// as the first.
    pub fn add(&mut self, entrant: &Entrant) -> Result<usize, Error> {
        let is_scripted = entrant.driver == Driver::Script || entrant.script != Script::default();
        refuse_any(
            &[("script", is_scripted), ("route", entrant.route.is_some())],
            "a fleet's vehicles cannot have one",
        )?;
        Allowed(0.0..=1.0, "").check_all("skill", entrant.skill)?;
        entrant.start.check(&self.venue.world())?;
        let (kind, index) = (self.kind(&entrant.settings)?, self.len());
        let offset = match entrant.start {
            Start::OnTrack { place, .. } => place.offset,
            Start::Free(body) => self.track().project(body.position.as_dvec3()).place.offset,
        };
        let mut unit = Unit::new(entrant, &self.venue);
        unit.style = entrant.skill.map_or(Style::Lane(offset), Style::Racing);
        let member = self.member(&kind, (unit.driver, unit.style));
        if index.is_multiple_of(PLATOON) {
            let first = || wide::choose(self.most_lanes, Muster(&kind.vehicle));
            self.platoons.push(self.platoons.last().map_or_else(first, |last| last.successor()));
        }
        self.platoons[index / PLATOON].push(unit, member);
        self.platoons[index / PLATOON].fit(index % PLATOON, &kind.outfit);
        self.reset(index, &entrant.start).map(|()| index)
    }

    /// Starts a vehicle afresh, with no laps, no tally and no controls. An automatic driver keeps to its old line.
    ///
    /// # Errors
    /// If there is no such vehicle, or the start is out of range. Nothing is then changed.
    pub fn reset(&mut self, index: usize, start: &Start) -> Result<(), Error> {
        self.check_index(index).and(start.check(&self.venue.world()))?;
        let (venue, now, mut outcome) = (&self.venue, self.ticks, Ok(()));
        self.platoons[index / PLATOON].lend(index % PLATOON, &mut |loan| {
            outcome = loan.unit.restart(start, loan.vehicle, venue, now).map(|state| loan.state = state);
        });
        outcome
    }

    /// Changes what a vehicle is, between any two ticks.
    ///
    /// # Errors
    /// If there is no such vehicle, a setting is out of range, or the number of wheels or thrusters differs. Nothing is
    /// then changed.
    pub fn set_settings(&mut self, index: usize, settings: &Settings) -> Result<(), Error> {
        self.check_index(index)?;
        let (kind, unit) = (self.kind(settings)?, &self.platoons[index / PLATOON].units()[index % PLATOON]);
        let member = self.member(&kind, (unit.driver, unit.style));
        let (platoon, venue, now) = (&mut self.platoons[index / PLATOON], &self.venue, self.ticks);
        platoon.lend(index % PLATOON, &mut |Loan { state, unit, member: old, vehicle }| {
            unit.leave_lanes(state, venue, now);
            let shift = settings.centre_of_mass - vehicle.settings().centre_of_mass;
            unit.body.position += unit.body.rotation * shift;
            // As in a host, wheels keep their loads and thrusters start afresh.
            let loads: Vec<_> = vehicle.burdens().filter(|_| !vehicle.is_hovering()).collect();
            vehicle.impersonate(&member.vehicle);
            vehicle.set_burdens(loads.into_iter());
            **old = member.clone();
        });
        platoon.fit(index % PLATOON, &kind.outfit);
        Ok(())
    }

    fn check_index(&self, index: usize) -> Result<(), Error> {
        let cause =
            || Error::invalid(format!("there is no vehicle {index} in a fleet of {}", self.len())).within("index");
        if index < self.len() { Ok(()) } else { Err(cause()) }
    }

    fn kind(&mut self, asked: &Settings) -> Result<Arc<Kind>, Error> {
        if let Some(kind) = self.last_kind.as_ref().filter(|kind| kind.asked == *asked) {
            return Ok(kind.clone());
        }
        // A fleet has no gear lever, and no rail.
        let gears = asked.gears.clone().with_automatic(true);
        let mut vehicle = Vehicle::new(asked.clone().with_gears(gears).with_grinder(false))?;
        vehicle.tune(self.venue.dt);
        let (layout, others) = (Layout::of(&vehicle), self.venue.layout);
        if !self.is_empty() && layout != others {
            let cause =
                format!("this has {}, and the fleet's other vehicles have {}", layout.describe(), others.describe());
            return Err(Error::invalid(cause).within(if layout.hovers { "thrusters" } else { "wheels" }));
        }
        self.venue.layout = layout;
        let kind = Kind { asked: asked.clone(), outfit: Outfit::of(&vehicle), vehicle: vehicle.into() };
        Ok(self.last_kind.insert(kind.into()).clone())
    }

    fn member(&mut self, kind: &Kind, (driver, style): (Driver, Style)) -> Member {
        let plan =
            (driver == Driver::Auto).then(|| self.plans.get(&self.venue.world(), TrackId(0), &kind.vehicle, style));
        Member {
            vehicle: kind.vehicle.clone(),
            plan: plan.flatten(),
            stance: suits_lanes(&kind.vehicle).then_some(kind.outfit.build.bulk.stance),
        }
    }
}
