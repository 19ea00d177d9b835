//! The automatic driver. It has a player's controls and nothing else.
//!
//! | Part | When | Files |
//! |---|---|---|
//! | Perceiving | Ten times a second | `rival`, `feelers`, `spot`, `view` |
//! | Choosing a path | Ten times a second | `thinking`, `tactics`, `trial`, `temperament` |
//! | Following that | On every tick | `following`, `path`, `reflex` |
//!
//! `drifting`, `flying` and `rally` take over in a drift, in the air and off the road.

mod drifting;
mod feelers;
mod flying;
mod following;
mod path;
pub(crate) mod rally;
pub(crate) mod reflex;
pub(crate) mod rival;
pub(crate) mod spot;
mod state;
mod tactics;
pub(crate) mod temperament;
mod thinking;
mod trial;
mod view;

use std::sync::Arc;

use flying::Aim;
use following::Moment;
use rival::{Rival, Signal};
use spot::PlacedSpot;
pub(crate) use state::DriverState;
use temperament::{Lead, Temperament};
use thinking::LapPace;

use super::SpeedPlan;
use super::plan::Pace;
use super::plan::course::Course;
use crate::Error;
use crate::track::{Network, SurfaceProjection, Track};
use crate::vehicle::{Body, Controls, State, Vehicle, World};

/// A driver thinks again after this many seconds, whatever the tick rate.
const THINKING_INTERVAL: f32 = 0.1;

/// Follows a [`SpeedPlan`], passes what is in its way, and gets going again after a spin.
#[derive(Clone, Debug)]
#[doc(alias = "AI", alias = "bot", alias = "opponent")]
pub struct Autopilot {
    plan: Arc<SpeedPlan>,
    pub(crate) state: DriverState,
    pub(crate) temperament: Temperament,
    /// What tells this driver's mistakes from those of others who have its seed.
    pub(crate) number: u64,
    /// This is worked out when it is first needed.
    lap_pace: Option<LapPace>,
}

/// The end of a leg.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    /// How far ahead it is, in metres.
    pub metres: f32,
    /// The least and the greatest speed at which to leave the leg, in m/s.
    pub speeds: [f32; 2],
}

/// What a driver knows, besides its vehicle. It needs the rivals, the spots and the lead only when it [thinks](Autopilot::is_due).
#[derive(Clone, Copy, Default)]
pub(crate) struct Outlook<'a> {
    pub rivals: &'a [Rival],
    pub spots: &'a [PlacedSpot],
    pub lead: Option<Lead>,
    /// The vehicle's distance along the plan's track, for when it rides another road that shares that ground.
    pub hint: Option<f64>,
    pub exit: Option<Exit>,
    /// The plan for the next leg, and the distance at which that begins.
    pub next: Option<(&'a SpeedPlan, f64)>,
}

impl Autopilot {
    /// A driver for `plan`, which many drivers may share.
    pub fn new(plan: impl Into<Arc<SpeedPlan>>) -> Self {
        let temperament = Temperament::default();
        Self { plan: plan.into(), state: DriverState::default(), temperament, number: 0, lap_pace: None }
    }

    /// The plan that the driver follows.
    pub fn plan(&self) -> &Arc<SpeedPlan> {
        &self.plan
    }

    /// Gives the driver a `temperament`. Its rubber band needs a [`Simulation`](crate::sim::Simulation).
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn set_temperament(&mut self, temperament: Temperament) -> Result<(), Error> {
        temperament.check()?;
        self.temperament = temperament;
        Ok(())
    }

    /// Drops all that the driver has in mind for the road ahead. Call it when the vehicle has been put somewhere else.
    pub fn reset(&mut self) {
        let DriverState { thoughts, think_in, form, boost_earned, .. } = self.state;
        self.state = DriverState { thoughts, think_in, form, boost_earned, ..DriverState::default() };
    }

    /// How other drivers see this driver's `vehicle`. Unlike [`Rival::of`], it tells them what the driver means to do.
    pub fn as_rival(&self, vehicle: &Vehicle, body: &Body) -> Option<Rival> {
        Rival::of(vehicle, body).map(|rival| Rival { signal: self.signal().unwrap_or(rival.signal), ..rival })
    }

    /// The controls for a tick of `dt` seconds, among `rivals`. Away from its track, the driver lets go of the controls.
    pub fn drive(&mut self, vehicle: &Vehicle, body: &Body, tracks: &Network, rivals: &[Rival], dt: f32) -> Controls {
        let dt = if dt > 0.0 { dt.min(1.0) } else { 0.0 };
        self.drive_leg(vehicle, body, &World::new(tracks), &Outlook { rivals, ..Outlook::default() }, dt)
    }

    /// What the driver last signalled.
    pub(crate) fn signal(&self) -> Option<Signal> {
        self.state.signal
    }

    /// Changes the skill of a driver who races.
    pub(crate) fn set_skill(&mut self, skill: f32) {
        Arc::make_mut(&mut self.plan).skill = Some(skill);
    }

    /// Has the driver go on along another `course`, from near a `distance`, unless it already has that.
    #[inline]
    pub(crate) fn take_course(&mut self, course: &Arc<Course>, distance: f64) {
        if !Arc::ptr_eq(&self.plan.course, course) {
            Arc::make_mut(&mut self.plan).course = course.clone();
            self.reset();
            self.state.distance = distance;
            self.state.is_adrift = self.plan.skill.is_some();
            self.lap_pace = None;
        }
    }

    /// Keeps the driver's place on its track while the vehicle, which has this `body`, is driven over open ground.
    pub(crate) fn leave_road(&mut self, body: &Body, tracks: &Network) {
        let distance = self.state.distance;
        self.reset();
        let place = |track: &Track| track.place_near(body.position.as_dvec3(), distance).distance;
        self.state.distance = tracks.get(self.plan.track()).map_or(distance, place);
        self.state.think_in = THINKING_INTERVAL;
    }

    /// Whether the driver will think in a tick of `dt` seconds.
    #[inline]
    pub(crate) fn is_due(&self, dt: f32) -> bool {
        self.state.think_in < 0.5 * dt
    }

    /// [Drives](Self::drive) one leg of a route.
    pub(crate) fn drive_leg(
        &mut self,
        vehicle: &Vehicle,
        body: &Body,
        world: &World,
        outlook: &Outlook,
        dt: f32,
    ) -> Controls {
        let is_due = self.is_due(dt);
        self.state.think_in = if is_due { THINKING_INTERVAL } else { self.state.think_in } - dt;
        let body = &vehicle.upright(body);
        let idle = Controls::default().with_hover(vehicle.is_hovering());
        let found = world
            .tracks
            .get(self.plan.track())
            .and_then(|track| Some((track, self.foot(vehicle, body, track, outlook.hint)?)));
        let Some((track, foot)) = found else { return idle };
        self.state.distance = foot.place.distance;

        match vehicle.state() {
            State::Ground | State::Magnet => {}
            // A hop into a drift is no flight.
            State::Air if vehicle.is_drifting() && self.state.drift != 0.0 => {}
            State::Air if self.plan.skill.is_some() => {
                if is_due {
                    let roads = [(&*self.plan, foot.place.distance)].into_iter().chain(outlook.next);
                    self.state.aim = Aim::new(vehicle, body, world.tracks, roads);
                }
                self.state.is_adrift |= self.state.path != path::Path::default() || vehicle.air_time() > 0.5;
                return self.state.aim.controls(vehicle, body, idle);
            }
            _ => return idle,
        }
        let now = Moment::new(vehicle, body, track, foot);
        if std::mem::take(&mut self.state.is_adrift) {
            self.anchor(&now);
        }
        if is_due {
            self.think(&now, world, outlook);
        }
        self.follow(&now, outlook.exit, dt)
    }

    /// The controls that keep to the plan with no thought, as the lanes of a fleet do.
    #[cfg(feature = "fleet")]
    pub(crate) fn keep_to_plan(&mut self, vehicle: &Vehicle, body: &Body, track: &Track, dt: f32) -> Controls {
        let is_down = matches!(vehicle.state(), State::Ground | State::Magnet);
        match self.foot(vehicle, body, track, None).filter(|_| is_down) {
            Some(foot) => self.follow(&Moment::new(vehicle, &vehicle.upright(body), track, foot), None, dt),
            None => Controls::default(),
        }
    }

    /// Where the vehicle is over the plan's `track`. A driver who races finds that from anywhere, given a `hint`.
    #[inline]
    fn foot(&self, vehicle: &Vehicle, body: &Body, track: &Track, hint: Option<f64>) -> Option<SurfaceProjection> {
        match vehicle.road_projection() {
            Some((id, foot)) if id == self.plan.track() => Some(*foot),
            None if self.plan.skill.is_none() => None,
            _ => hint.map(|hint| track.project_surface(body.position.as_dvec3(), hint)),
        }
    }

    /// How hard the driver is driving a `vehicle`.
    #[inline]
    fn pace(&self, vehicle: &Vehicle) -> Pace {
        let skill = self.plan.skill.map(|skill| self.state.form.unwrap_or(skill));
        Pace::new(skill, vehicle.scales().grip * self.state.misjudgement)
    }
}
