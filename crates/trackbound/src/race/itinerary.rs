//! The automatic driver's plans for a whole route: for each leg, for the branches that are worth taking, and for the gates.

use std::sync::Arc;

use glam::DVec3;

use super::plan::corridor::Pin;
use super::plan::jump::take_off_speeds;
use super::plan::limits::FASTEST;
use super::plan::survey::Survey;
use super::route::MeasuredLeg;
use super::{Gate, PlanCache, Route, SpeedPlan, Style};
use crate::track::{Network, Place, Track, TrackId};
use crate::vehicle::{Vehicle, World};

/// Even the best driver takes a branch only if that saves this share of the time.
const LEAST_SAVING: f32 = 0.02;
/// A driver minds this many branches, which is one for each bit of a mask.
const MOST_BRANCHES: usize = u32::BITS as usize;
/// A driver aims within this share of a gate's radius.
const GATE_SHARE: f64 = 0.6;
/// A driver leaves the road for a gate this many times as far before it as it is off the road.
const DETOUR_LEAD: f64 = 3.0;
/// A driver leaves the road for a gate at least this many metres before it.
const LEAST_DETOUR_LEAD: f64 = 40.0;
/// One road leads straight onto another if it ends within this many metres of that one's surface.
const SAME_ROAD: f64 = 1.0;

/// The plan for one leg.
#[derive(Debug)]
pub(crate) struct Stint {
    pub plan: SpeedPlan,
    /// The least and the greatest speed at which to leave the leg, in m/s, if it ends in a jump or has a speed of its own.
    pub exit_speeds: Option<[f32; 2]>,
}

/// A track that leaves a leg and comes back to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bypass {
    pub track: TrackId,
    leg: usize,
    /// Where it begins and ends on its own track, in metres.
    pub ends: [f64; 2],
    /// Where it leaves and rejoins the leg's track, in metres.
    pub junctions: [f64; 2],
    /// Where it leaves the route, in metres along that.
    pub split: f64,
}

/// A bypass that is worth taking.
#[derive(Debug)]
pub(crate) struct Branch {
    pub bypass: Bypass,
    pub plan: SpeedPlan,
    /// The share of the time that it saves. It is 1 if a gate is on it.
    saving: f32,
}

impl Branch {
    /// Whether a driver with this `skill` takes the branch. The less skill, the more it must save, and with none it is never taken.
    pub fn suits(&self, skill: f32) -> bool {
        self.saving >= (1.0 - skill) * (1.0 - skill)
    }
}

/// The stretch of a route that leads up to a gate which is off the road.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detour {
    /// The distance along the route that is nearest to the gate, in metres.
    abreast: f64,
    /// How far before that the stretch begins, in metres.
    lead: f64,
}

impl Detour {
    /// Whether a vehicle that is at a `distance` along the `route` should leave the road.
    pub fn is_due(&self, route: &Route, distance: f64) -> bool {
        let ahead = route.ahead(distance, self.abreast);
        ahead <= self.lead && (ahead >= 0.0 || !route.is_closed())
    }
}

/// All of one driver's plans. Any skill can follow them.
#[derive(Debug)]
pub(crate) struct Itinerary {
    pub stints: Vec<Stint>,
    pub branches: Vec<Branch>,
    /// For each gate that is on no road, the stretch of the route from which to leave the road for it.
    pub detours: Vec<Option<Detour>>,
}

/// All that an itinerary is made from.
pub(crate) struct Planner<'a> {
    pub world: &'a World<'a>,
    pub vehicle: &'a Vehicle,
    pub route: &'a Route,
    pub style: Style,
    pub gates: &'a [Gate],
    pub surveys: &'a [Arc<Survey>],
}

/// The tracks that a driver in some `style` may drive on a `route`, and needs a survey of.
pub(crate) fn tracks_to_survey(tracks: &Network, route: &Route, style: Style) -> Vec<TrackId> {
    let of_branches =
        style.skill().map(|_| bypasses(tracks, route)).unwrap_or_default().into_iter().map(|bypass| bypass.track);
    let mut all: Vec<TrackId> = route.measured_legs().iter().map(|leg| leg.track).chain(of_branches).collect();
    all.retain(|&id| tracks.get(id).is_some_and(|track| style.needs_survey(track)));
    all.sort_unstable();
    all.dedup();
    all
}

impl Planner<'_> {
    /// The itinerary, or `None` if the world lacks a track of the route.
    pub fn itinerary(&self, plans: &mut PlanCache) -> Option<Itinerary> {
        let legs = self.route.measured_legs();
        if self.style.skill().is_none() {
            let stint = |leg: &MeasuredLeg| {
                let plan = self.plan(leg.track, self.style, Vec::new(), plans)?;
                Some(Stint { plan, exit_speeds: leg.speed.map(|speed| [0.0, speed]) })
            };
            return Some(Itinerary {
                stints: legs.iter().map(stint).collect::<Option<_>>()?,
                branches: Vec::new(),
                detours: Vec::new(),
            });
        }

        let tracks = self.world.tracks;
        let branches: Vec<Branch> = bypasses(tracks, self.route)
            .into_iter()
            .filter_map(|bypass| self.branch(bypass, plans))
            .take(MOST_BRANCHES)
            .collect();
        let mut stints = Vec::new();
        for (index, leg) in legs.iter().enumerate() {
            let track = tracks.get(leg.track)?;
            let mut pins = self.gate_pins(track, [leg.from, leg.from + leg.length]);
            for Bypass { track: other, ends, junctions, .. } in
                branches.iter().map(|branch| branch.bypass).filter(|bypass| bypass.leg == index)
            {
                pins.extend(
                    [0, 1].map(|end| junction_pin(track, junctions[end], &tracks.tracks()[other.0], ends[end])),
                );
            }
            if let Some(next) =
                self.route.leg_after(index).map(|next| legs[next]).filter(|next| next.track != leg.track)
            {
                pins.push(junction_pin(track, track.wrap(leg.from + leg.length), tracks.get(next.track)?, next.from));
            }
            if let Some(last) = (0..legs.len())
                .find(|&last| self.route.leg_after(last) == Some(index))
                .map(|last| legs[last])
                .filter(|last| last.track != leg.track)
            {
                pins.push(junction_pin(track, leg.from, tracks.get(last.track)?, last.from + last.length));
            }
            stints.push(Stint { plan: self.plan(leg.track, self.style, pins, plans)?, exit_speeds: None });
        }
        for (index, leg) in legs.iter().enumerate() {
            let aimed = || {
                self.jump_speeds(
                    leg,
                    &stints[index].plan,
                    self.route.leg_after(index).map(|next| (&legs[next], &stints[next].plan))?,
                )
            };
            stints[index].exit_speeds = leg.speed.map(|speed| [speed; 2]).or_else(aimed);
        }
        let detours = self.gates.iter().map(|gate| self.detour(gate, &branches)).collect();
        Some(Itinerary { stints, branches, detours })
    }

    fn plan(&self, track: TrackId, style: Style, pins: Vec<Pin>, plans: &mut PlanCache) -> Option<SpeedPlan> {
        let survey = self.surveys.iter().find(|survey| survey.track == track).cloned();
        plans.get(self.world, track, self.vehicle, style, survey, pins)
    }

    /// The branch along a `bypass`, if any driver would take that.
    fn branch(&self, bypass: Bypass, plans: &mut PlanCache) -> Option<Branch> {
        let tracks = self.world.tracks;
        let main_id = self.route.measured_legs()[bypass.leg].track;
        let [main, track] = [tracks.get(main_id)?, tracks.get(bypass.track)?];
        let [from, to] = bypass.junctions;
        let left_out = [from, if to < from { to + main.length() } else { to }];
        // A gate that only overhangs a road may be out of reach from it.
        let is_on = |gate: &Gate, track: &Track, between| {
            let is_over_road = |pin: Pin| track.is_on_road_proper(Place::new(pin.distance, pin.offset, 0.0));
            gate_pin(gate, track, between).is_some_and(is_over_road)
        };
        let is_only_on_branch =
            |gate: &Gate| is_on(gate, track, bypass.ends) && !is_on(gate, main, [0.0, main.length()]);
        let is_left_out = |gate: &Gate| gate_pin(gate, main, left_out).is_some() && !is_on(gate, track, bypass.ends);
        let is_narrow =
            track.section(0.5 * (bypass.ends[0] + bypass.ends[1])).width() < f64::from(1.5 * self.vehicle.size().x);
        let saving = if self.gates.iter().any(is_only_on_branch) {
            1.0
        } else if is_narrow || self.gates.iter().any(is_left_out) {
            return None;
        } else {
            let by_main = self.plan(main_id, Style::Lane(0.0), Vec::new(), plans)?;
            let by_branch = self.plan(bypass.track, Style::Lane(0.0), Vec::new(), plans)?;
            let speed = by_main.speed(from).min(self.vehicle.chassis().top_speed);
            let time =
                by_branch.time_between(track, bypass.ends, self.vehicle, speed.min(by_branch.speed(bypass.ends[0])));
            (1.0 - time / by_main.time_between(main, left_out, self.vehicle, speed)) as f32
        };
        let plan = if saving > LEAST_SAVING {
            self.plan(bypass.track, self.style, self.gate_pins(track, bypass.ends), plans)?
        } else {
            return None;
        };
        Some(Branch { bypass, plan, saving })
    }

    /// The pins of the gates that are on a `track`, `between` two distances.
    fn gate_pins(&self, track: &Track, between: [f64; 2]) -> Vec<Pin> {
        self.gates.iter().filter_map(|gate| gate_pin(gate, track, between)).collect()
    }

    /// The speeds at which to jump from a `leg` to the next, unless the one road leads straight onto the other.
    fn jump_speeds(
        &self,
        leg: &MeasuredLeg,
        plan: &SpeedPlan,
        (next, next_plan): (&MeasuredLeg, &SpeedPlan),
    ) -> Option<[f32; 2]> {
        let [track, landing] = [self.world.tracks.get(leg.track)?, self.world.tracks.get(next.track)?];
        let end = track.wrap(leg.from + leg.length);
        let lip = track.surface(Place::new(end, plan.offset(end).into(), 0.0));
        if offset_on(landing, next.from, lip.position).is_some() {
            return None;
        }
        let line = SpeedPlan { skill: Some(1.0), ..next_plan.clone() };
        let speeds = take_off_speeds(&lip, landing, next.from, &line.line(1.0), &plan.course.brief.limits)?;
        Some(speeds.map(|speed| speed.min(FASTEST) as f32))
    }

    /// Where to leave the route for a `gate`, if that is on neither the route nor one of its `branches`.
    fn detour(&self, gate: &Gate, branches: &[Branch]) -> Option<Detour> {
        let tracks = self.world.tracks;
        let legs = self.route.measured_legs().iter().map(|leg| (leg.track, [leg.from, leg.from + leg.length]));
        let mut roads = legs.clone().chain(branches.iter().map(|branch| (branch.bypass.track, branch.bypass.ends)));
        if roads.any(|(id, between)| gate_pin(gate, &tracks.tracks()[id.0], between).is_some()) {
            return None;
        }
        let is_on_route = |id, _: &_| legs.clone().any(|(track, _)| track == id);
        let (track, nearest) = tracks.nearest_where(gate.position, f64::INFINITY, is_on_route)?;
        let lead = (DETOUR_LEAD * nearest.surface.position.distance(gate.position)).max(LEAST_DETOUR_LEAD);
        let abreast = self.route.locate(tracks, (track, nearest.place.distance), 0.0)?;
        Some(Detour { abreast, lead })
    }
}

/// The tracks that leave a leg of a `route` and come back to it.
fn bypasses(tracks: &Network, route: &Route) -> Vec<Bypass> {
    let legs = route.measured_legs();
    let is_branch = |id: TrackId| tracks.tracks()[id.0].kind().is_driven() && legs.iter().all(|leg| leg.track != id);
    let splits = tracks.junctions().iter().filter(|split| is_branch(split.to.0));
    let bypass = |split: &crate::track::Junction| {
        let (track, from) = split.to;
        let merge = tracks
            .junctions()
            .iter()
            .find(|merge| merge.from.0 == track && merge.from.1 > from && merge.to.0 == split.from.0)?;
        let [leaves, rejoins] = [route.locate(tracks, split.from, 0.0)?, route.locate(tracks, merge.to, 0.0)?];
        let leg = route.leg_at(leaves);
        let is_onwards = leg == route.leg_at(rejoins) && (rejoins > leaves || (route.is_closed() && legs.len() == 1));
        is_onwards.then_some(Bypass {
            track,
            leg,
            ends: [from, merge.from.1],
            junctions: [split.from.1, merge.to.1],
            split: leaves,
        })
    };
    splits.filter_map(bypass).collect()
}

/// The offset of a `point` that is on a `track`, near a `distance`.
fn offset_on(track: &Track, distance: f64, point: DVec3) -> Option<f64> {
    let foot = track.project_surface(point, distance);
    (foot.place.height.abs().max(foot.overrun.abs()) < SAME_ROAD && track.is_on_road_proper(foot.place))
        .then_some(foot.place.offset)
}

/// The pin at a `distance` along a `track`, where that meets an `other` track. The two lines meet in the middle of the narrower.
fn junction_pin(track: &Track, distance: f64, other: &Track, other_distance: f64) -> Pin {
    let [width, other_width] = [track.section(distance).width(), other.section(other_distance).width()];
    let of_other = offset_on(track, distance, other.position(other_distance)).filter(|_| other_width <= width);
    Pin { distance, offset: of_other.unwrap_or(0.0), slack: 0.5 * width.min(other_width), is_exact: true }
}

/// The pin of a `gate`, if a vehicle on a `track` can go through that `between` two distances.
fn gate_pin(gate: &Gate, track: &Track, [from, to]: [f64; 2]) -> Option<Pin> {
    let foot = track.project_surface(gate.position, track.project(gate.position).place.distance);
    let Place { distance, offset, height } = foot.place;
    let reach = (gate.radius * gate.radius - (height.abs() - SAME_ROAD).max(0.0).powi(2)).sqrt();
    let section = track.section(distance);
    let is_between = (from..=to).contains(&distance) || (track.is_closed() && distance + track.length() <= to);
    let is_in_reach =
        offset + reach > -section.left && offset - reach < section.right && foot.overrun.abs() < gate.radius;
    (is_between && is_in_reach).then_some(Pin { distance, offset, slack: GATE_SHARE * reach, is_exact: false })
}
