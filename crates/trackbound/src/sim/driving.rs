//! The automatic driver of one racer: its plans for the route, and which of them it follows now.

use std::sync::Arc;

use super::Racer;
use crate::race::itinerary::{Itinerary, Planner, tracks_to_survey};
use crate::race::plan::survey::Survey;
use crate::race::{Autopilot, Driver, Exit, Gate, Laps, Outlook, PlanCache, Route, Temperament, rally};
use crate::vehicle::{Body, Controls, Vehicle, World};

/// A driver turns onto a branch only within this many metres of where that begins.
const TURNING_OFF: f64 = 20.0;
/// A driver slows for a branch from this many metres before it.
const BRANCH_NOTICE: f64 = 500.0;

/// An automatic driver with a route.
#[derive(Clone, Debug)]
pub(super) struct Pilot {
    pub autopilot: Autopilot,
    itinerary: Arc<Itinerary>,
    pub way: Way,
    /// What has been found of the host's colliders along the route.
    surveys: Arc<[Arc<Survey>]>,
    /// Whether a track of the route has yet to be surveyed.
    needs_survey: bool,
}

/// Where a driver has left its route.
///
/// A saved game holds this type, so it is a file format. A field may be added with a default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(super) struct Way {
    /// The index of the branch that the driver is on.
    branch: Option<usize>,
    /// A bit for each branch that the driver has been lost on, and takes no more.
    shunned: u32,
    /// The index of the gate that the driver has left the road for, until it is back on that.
    detour: Option<usize>,
}

impl Pilot {
    /// Notes that the vehicle has been put somewhere else.
    pub fn reset(&mut self) {
        self.autopilot.reset();
        self.way = Way { shunned: self.way.shunned, ..Way::default() };
    }

    /// Notes that the vehicle has been lost.
    pub fn shun_branch(&mut self) {
        self.way.shunned |= self.way.branch.and_then(|index| 1_u32.checked_shl(index as u32)).unwrap_or(0);
    }

    /// Drops the surveys, because the tracks have other ids.
    pub fn forget_surveys(&mut self) {
        self.surveys = Arc::default();
    }

    /// Whether the driver is crossing open ground, to a gate or back from one.
    pub fn is_on_detour(&self) -> bool {
        self.way.detour.is_some()
    }

    /// Whether the driver now heads over open ground for the gate that has this index.
    fn heads_for(&mut self, gate: usize, route: &Route, laps: &Laps, vehicle: &Vehicle) -> bool {
        let Some(&Some(detour)) = self.itinerary.detours.get(gate) else {
            self.way.detour = self.way.detour.filter(|_| !vehicle.is_on_road());
            return false;
        };
        if detour.is_due(route, laps.distance()) || (self.is_on_detour() && !vehicle.is_on_road()) {
            self.way.detour = Some(gate);
        }
        self.way.detour == Some(gate)
    }

    /// The controls for a tick of `dt` seconds along a `route`, on the leg or the branch that the `laps` have got to.
    #[inline]
    fn drive(
        &mut self,
        (route, laps): (&Route, &Laps),
        (vehicle, body): (&Vehicle, &Body),
        world: &World,
        outlook: Outlook,
        dt: f32,
    ) -> Controls {
        let Self { autopilot, itinerary, way, .. } = self;
        let distance = laps.distance();
        let legs = route.measured_legs();
        let leg = route.leg_at(distance);
        let stint = &itinerary.stints[leg];
        let entry = |plan: &crate::race::SpeedPlan, distance: f64| {
            let line = crate::race::plan::Pace::new(autopilot.plan().skill, vehicle.scales().grip);
            [0.0, plan.course.own_line(line.caution, line.effort).at(distance).speed]
        };
        let next = route.leg_after(leg).map(|next| (&itinerary.stints[next].plan, legs[next].from));
        let mut outlook = Outlook { next, ..outlook };
        let speeds = stint.exit_speeds.or_else(|| outlook.next.map(|(plan, from)| entry(plan, from)));
        outlook.exit =
            speeds.map(|speeds| Exit { metres: (legs[leg].start + legs[leg].length - distance) as f32, speeds });
        let (_, mut hint) = route.place(distance);
        let mut plan = &stint.plan;

        for (index, branch) in itinerary.branches.iter().enumerate() {
            let bypass = &branch.bypass;
            let to_split = route.ahead(distance, bypass.split);
            if way.branch == Some(index) {
                let metres = (bypass.ends[1] - autopilot.state.distance) as f32;
                if metres < 1.0 {
                    way.branch = None;
                    continue;
                }
                (plan, hint) = (&branch.plan, autopilot.state.distance);
                outlook.exit = Some(Exit { metres, speeds: entry(&stint.plan, bypass.junctions[1]) });
            } else if way.branch.is_some()
                || way.shunned >> index & 1 == 1
                || !autopilot.plan().skill.is_some_and(|skill| branch.suits(skill))
            {
                continue;
            } else if (-TURNING_OFF..=0.0).contains(&to_split) {
                way.branch = Some(index);
                (plan, hint) = (&branch.plan, bypass.ends[0] - to_split);
            } else if (0.0..BRANCH_NOTICE).contains(&to_split)
                && outlook.exit.is_none_or(|exit| f64::from(exit.metres) > to_split)
            {
                outlook.exit = Some(Exit { metres: to_split as f32, speeds: entry(&branch.plan, bypass.ends[0]) });
            }
        }
        autopilot.take_course(&plan.course, hint);
        // Off the road the laps stand still, and the driver keeps its own place.
        outlook.hint = Some(if way.detour.is_some() { autopilot.state.distance } else { hint });
        autopilot.drive_leg(vehicle, body, world, &outlook, dt)
    }
}

impl Racer {
    /// The automatic driver, if that has the racer and a route.
    #[inline]
    pub(super) fn pilot(&self) -> Option<&Pilot> {
        self.navigator.as_ref().filter(|_| self.driver == Driver::Auto)?.pilot.as_deref()
    }

    /// The automatic driver, if that has ever had the racer on its route.
    pub(super) fn pilot_mut(&mut self) -> Option<&mut Pilot> {
        self.navigator.as_mut()?.pilot.as_deref_mut()
    }

    pub(super) fn autopilot(&self) -> Option<&Autopilot> {
        Some(&self.navigator.as_ref()?.pilot.as_ref()?.autopilot)
    }

    pub(super) fn set_skill(&mut self, skill: Option<f32>, world: &World, plans: &mut PlanCache) {
        let old = std::mem::replace(&mut self.skill, skill);
        match (old.and(skill), self.pilot_mut()) {
            (Some(skill), Some(pilot)) if pilot.autopilot.plan().skill.is_some() => pilot.autopilot.set_skill(skill),
            _ => self.replan(world, plans),
        }
    }

    pub(super) fn set_temperament(&mut self, temperament: Temperament) {
        self.temperament = temperament;
        if let Some(pilot) = self.pilot_mut() {
            pilot.autopilot.temperament = temperament;
        }
    }

    /// Gives an automatic driver the plans for the vehicle as it now is. It keeps what it has in mind.
    pub(super) fn replan(&mut self, world: &World, plans: &mut PlanCache) {
        let Some(navigator) = self.navigator.as_mut().filter(|_| self.driver == Driver::Auto) else { return };
        let old = navigator.pilot.take();
        let style = navigator.style(self.skill);
        let layers = self.vehicle.settings().ground_layers;
        let surveys: Arc<[_]> =
            old.iter().flat_map(|old| old.surveys.iter()).filter(|survey| survey.layers == layers).cloned().collect();
        let route = &navigator.route;
        let planner =
            Planner { world, vehicle: &self.vehicle, route, style, gates: &navigator.gates, surveys: &surveys };
        let Some(itinerary) = planner.itinerary(plans) else { return };

        let mut way = old.as_ref().map(|old| old.way).unwrap_or_default();
        way.branch = way.branch.filter(|&index| index < itinerary.branches.len());
        let of_leg = &itinerary.stints[route.leg_at(self.competitor.laps.distance())].plan;
        let mut autopilot = Autopilot::new(way.branch.map_or(of_leg, |index| &itinerary.branches[index].plan).clone());
        autopilot.temperament = self.temperament;
        autopilot.number = self.id.0 as u64;
        if let Some(old) = old.filter(|old| old.autopilot.plan().skill.is_some() == self.skill.is_some()) {
            autopilot.state = old.autopilot.state;
        }
        let is_surveyed = |track| surveys.iter().any(|survey| survey.track == track);
        let needs_survey = !tracks_to_survey(world.tracks, route, style).into_iter().all(is_surveyed);
        navigator.pilot = Some(Pilot { autopilot, itinerary: itinerary.into(), way, surveys, needs_survey }.into());
    }

    /// Puts the automatic driver back on the `way` that it had in a saved game.
    pub(super) fn resume_way(&mut self, way: Way, world: &World, plans: &mut PlanCache) {
        if let Some(pilot) = self.pilot_mut() {
            pilot.way = way;
        }
        self.replan(world, plans);
    }

    /// The automatic driver's controls for a tick of `dt` seconds, if it has a road or one of these `gates` to drive to.
    #[inline]
    pub(super) fn drive_automatically(
        &mut self,
        world: &World,
        gates: &[Gate],
        outlook: Outlook,
        dt: f32,
    ) -> Option<Controls> {
        let next_gate = self
            .checkpoints
            .as_ref()
            .map(|checkpoints| checkpoints.timing().sector())
            .filter(|&gate| gate < gates.len());
        let laps = &self.competitor.laps;
        let mut on_route =
            self.navigator.as_mut().and_then(|navigator| Some((&navigator.route, navigator.pilot.as_deref_mut()?)));
        if let Some((skill, gate)) = self.skill.zip(next_gate)
            && on_route.as_mut().is_none_or(|(route, pilot)| pilot.heads_for(gate, route, laps, &self.vehicle))
        {
            if let Some((_, pilot)) = on_route {
                pilot.autopilot.leave_road(&self.body, world.tracks);
            }
            let gates = [gate, gate + 1].map(|gate| &gates[gate % gates.len()]);
            return Some(rally::head_for(&self.vehicle, &self.body, gates, skill, &mut self.stalled_off_road, dt));
        }
        let (route, pilot) = on_route?;
        Some(pilot.drive((route, laps), (&self.vehicle, &self.body), world, outlook, dt))
    }
}

/// Surveys the route of the racer at an `index`, once that stands in a `world` that has colliders.
#[inline]
pub(super) fn survey_route(racers: &mut [Racer], index: usize, world: &World, plans: &mut PlanCache) {
    let racer = &racers[index];
    if racer.pilot().is_some_and(|pilot| pilot.needs_survey)
        && racer.unfinished_start.is_none()
        && world.surroundings.has_ground()
    {
        survey(racers, index, world, plans);
    }
}

/// Gives the racer at an `index` the surveys that it lacks. Any that another racer has is not made again.
#[cold]
fn survey(racers: &mut [Racer], index: usize, world: &World, plans: &mut PlanCache) {
    let racer = &racers[index];
    let Some(navigator) = &racer.navigator else { return };
    let layers = racer.vehicle.settings().ground_layers;
    let survey_of = |id| {
        let mut known =
            [racer].into_iter().chain(racers.iter()).filter_map(Racer::pilot).flat_map(|pilot| pilot.surveys.iter());
        let found = known.find(|survey| (survey.track, survey.layers) == (id, layers)).cloned();
        found.unwrap_or_else(|| Survey::new(world, id, &world.tracks.tracks()[id.0], layers).into())
    };
    let style = navigator.style(racer.skill);
    let surveys = tracks_to_survey(world.tracks, &navigator.route, style).into_iter().map(survey_of).collect();
    let racer = &mut racers[index];
    if let Some(pilot) = racer.pilot_mut() {
        pilot.surveys = surveys;
    }
    racer.replan(world, plans);
}
