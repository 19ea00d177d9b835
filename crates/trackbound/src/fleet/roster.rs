//! Adding vehicles to a fleet, and changing them one by one.

use std::sync::Arc;

use super::chunk::{CHUNK_SIZE, Loan, NewChunk};
use super::model::LaneModel;
use super::scalar::ScalarState;
use super::suitability::suits_lanes;
use super::{Fleet, Layout, SharedModel, lanes};
use crate::Error;
use crate::error::{Allowed, refuse_any};
use crate::race::{Driver, Entrant, Script, Style};
use crate::vehicle::{Effects, Scales, Settings, Start, Vehicle};

/// The settings that were last asked for, and what they became. The next vehicle is likely to have the same.
pub(super) struct CachedModel {
    asked: Settings,
    vehicle: Arc<Vehicle>,
    model: LaneModel<f32>,
}

impl Layout {
    fn of(vehicle: &Vehicle) -> Self {
        let hovers = vehicle.is_hovering();
        Self { hovers, supports: vehicle.warm_starts(hovers).count() }
    }

    fn describe(self) -> String {
        format!("{} {}", self.supports, if self.hovers { "thrusters" } else { "wheels" })
    }
}

impl Fleet {
    /// Adds a vehicle, and returns its index. Its name is not kept, and it is a ghost whatever it says.
    ///
    /// # Errors
    /// If a setting or the start is out of range, it has a script, a route or a trailer, or it has not as many wheels or thrusters
    /// as the first.
    pub fn add(&mut self, entrant: &Entrant) -> Result<usize, Error> {
        let is_scripted = entrant.driver == Driver::Script || entrant.script != Script::default();
        refuse_any(
            &[("script", is_scripted), ("route", entrant.route.is_some())],
            "a fleet's vehicles cannot have one",
        )?;
        Allowed(0.0..=1.0, "").check_all("skill", entrant.skill)?;
        entrant.start.check(&self.course.world())?;
        let cached = self.cached(&entrant.settings)?;
        let index = self.len();
        let offset = match entrant.start {
            Start::OnTrack { place, .. } => place.offset,
            Start::Free(body) => self.track().project(body.position.as_dvec3()).place.offset,
        };
        let scalar = ScalarState::new(entrant, &self.course);
        let style = (entrant.driver == Driver::Auto).then(|| entrant.skill.map_or(Style::Lane(offset), Style::Racing));
        let shared = self.shared(&cached, style);
        if index.is_multiple_of(CHUNK_SIZE) {
            let like =
                NewChunk { vehicle: &cached.vehicle, layout: self.course.layout, keeps_events: self.keeps_events };
            let first = || lanes::choose(self.most_lanes, like);
            self.chunks.push(self.chunks.last().map_or_else(first, |last| last.successor()));
        }
        self.chunks[index / CHUNK_SIZE].push(scalar, shared);
        self.chunks[index / CHUNK_SIZE].fit(index % CHUNK_SIZE, &cached.model);
        self.reset(index, &entrant.start).map(|()| index)
    }

    /// Starts a vehicle afresh, with no laps, no tally and no controls. An automatic driver keeps to its old line.
    ///
    /// # Errors
    /// If there is no such vehicle, or the start is out of range. Nothing is then changed.
    pub fn reset(&mut self, index: usize, start: &Start) -> Result<(), Error> {
        self.check_index(index).and(start.check(&self.course.world()))?;
        self.chunks[index / CHUNK_SIZE].reset(index % CHUNK_SIZE, Some(start), &self.course, self.ticks)
    }

    /// Multiplies a vehicle's grip, power, drag and top speed, until its scales are set again. A reset keeps them. One
    /// whose top speed is scaled is stepped alone, which is slow.
    ///
    /// # Errors
    /// If there is no such vehicle.
    #[doc(alias = "domain randomisation")]
    pub fn set_scales(&mut self, index: usize, scales: Scales) -> Result<(), Error> {
        self.check_index(index)?;
        let scales = scales.in_range();
        self.chunks[index / CHUNK_SIZE].set_scales(index % CHUNK_SIZE, scales);
        if scales.changes_top_speed() { self.change_alone(index, &|_| Ok(())) } else { Ok(()) }
    }

    /// Gives a vehicle a timed [boost](Vehicle::boost).
    ///
    /// # Errors
    /// If there is no such vehicle, or the time is out of range.
    pub fn boost(&mut self, index: usize, seconds: f32) -> Result<(), Error> {
        self.change_alone(index, &|effects| effects.boost(seconds))
    }

    /// [Spins a vehicle out](Vehicle::spin_out).
    ///
    /// # Errors
    /// If there is no such vehicle, or the turns or the time are out of range.
    pub fn spin_out(&mut self, index: usize, turns: f32, seconds: f32) -> Result<(), Error> {
        self.change_alone(index, &|effects| effects.spin_out(turns, seconds))
    }

    /// Takes a vehicle out of the lanes, and makes a `change` to its timed effects.
    fn change_alone(&mut self, index: usize, change: &dyn Fn(&mut Effects) -> Result<(), Error>) -> Result<(), Error> {
        self.check_index(index)?;
        let course = &self.course;
        let now = self.ticks;
        let mut outcome = Ok(());
        self.chunks[index / CHUNK_SIZE].lend(index % CHUNK_SIZE, &mut |Loan { state, scalar, .. }| {
            scalar.leave_lanes(state, course, now);
            outcome = change(scalar.effects_mut());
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
        let cached = self.cached(settings)?;
        let shared = self.shared(&cached, self.chunks[index / CHUNK_SIZE].shared(index % CHUNK_SIZE).style);
        let chunk = &mut self.chunks[index / CHUNK_SIZE];
        let course = &self.course;
        let now = self.ticks;
        chunk.lend(index % CHUNK_SIZE, &mut |Loan { state, scalar, shared: old, vehicle, .. }| {
            scalar.leave_lanes(state, course, now);
            scalar.shift_centre(settings.centre_of_mass - vehicle.settings().centre_of_mass);
            // As in a host, wheels keep their loads and thrusters start afresh.
            let loads: Vec<_> = vehicle.warm_starts(false).collect();
            vehicle.take_model_of(&shared.vehicle);
            vehicle.set_warm_starts(false, loads.into_iter());
            **old = shared.clone();
        });
        chunk.fit(index % CHUNK_SIZE, &cached.model);
        Ok(())
    }

    fn check_index(&self, index: usize) -> Result<(), Error> {
        let cause =
            || Error::invalid(format!("there is no vehicle {index} in a fleet of {}", self.len())).within("index");
        if index < self.len() { Ok(()) } else { Err(cause()) }
    }

    fn cached(&mut self, asked: &Settings) -> Result<Arc<CachedModel>, Error> {
        if let Some(cached) = self.last_model.as_ref().filter(|cached| cached.asked == *asked) {
            return Ok(cached.clone());
        }
        refuse_any(&[("trailers", !asked.trailers.is_empty())], "a fleet's vehicles cannot tow any")?;
        // A fleet has no rail.
        let mut vehicle = Vehicle::new(asked.clone().with_grinder(false))?;
        vehicle.tune(self.course.dt);
        let layout = Layout::of(&vehicle);
        let others = self.course.layout;
        if !self.is_empty() && layout != others {
            let cause =
                format!("this has {}, and the fleet's other vehicles have {}", layout.describe(), others.describe());
            return Err(Error::invalid(cause).within(if layout.hovers { "thrusters" } else { "wheels" }));
        }
        self.course.layout = layout;
        let cached = CachedModel { asked: asked.clone(), model: LaneModel::of(&vehicle), vehicle: vehicle.into() };
        Ok(self.last_model.insert(cached.into()).clone())
    }

    /// What a vehicle shares with its like, if the automatic driver has it in this `style`, or with `None` does not.
    fn shared(&mut self, cached: &CachedModel, style: Option<Style>) -> Arc<SharedModel> {
        let is_same = |last: &&Arc<SharedModel>| Arc::ptr_eq(&last.vehicle, &cached.vehicle) && last.style == style;
        let kept = usize::from(style.is_some());
        if let Some(last) = self.last_shared[kept].as_ref().filter(is_same) {
            return last.clone();
        }
        let settings = cached.vehicle.settings();
        let shared = SharedModel {
            vehicle: cached.vehicle.clone(),
            style,
            plan: style.and_then(|style| self.plans.get(&self.course, &cached.vehicle, style)),
            extents: cached.model.body.extents,
            suits_lanes: suits_lanes(&cached.vehicle),
            has_wings: settings.wings.area > 0.0,
            has_both: !settings.wheels.is_empty() && !settings.thrusters.is_empty(),
        };
        self.last_shared[kept].insert(shared.into()).clone()
    }
}
