//! A vehicle and its driver in a saved game.

use super::laps::{METRES, SavedLaps, SavedTiming};
use super::{SECONDS, SavedBody};
use crate::Error;
use crate::error::Allowed;
use crate::grind::SavedGrinder;
use crate::race::{Driver, DriverState, Laps, PlanCache, Rules, Temperament};
use crate::sim::driving::Way;
use crate::sim::{Racer, Tally};
use crate::track::Network;
use crate::vehicle::{Controls, SavedHandling, SavedState, Scales, Start, World};

/// A racer is by a track if it is within this many metres of one.
const BY_TRACK: f64 = 10.0;
/// A track may have been reshaped by this many metres since a game was saved. Further off, it is another track.
const MOST_RESHAPING: f64 = 20.0;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SavedRacer {
    pub name: String,
    driver: Driver,
    controls: Controls,
    /// The scales of the grip, the power and the drag.
    scales: [f32; 3],
    gear: Option<i32>,
    /// How long the racer has been driven for, in seconds.
    driven: f64,
    top_speed: f32,
    peak_g: f32,
    respawns: u32,
    hull_strikes: u32,
    barrier_hits: u32,
    finish_time: Option<f64>,
    /// How long after the race's start the racer's own clock began, in seconds.
    late_start: Option<f64>,
    /// Whether the racer is put back when it is lost, if it has been told.
    respawn: Option<bool>,
    /// Whether the racer passes through others. One that was saved without this stays as it is.
    ghost: Option<bool>,
    /// What an older game has in place of `autopilot`: how far the driver is from its line, how fast that changes, how far it
    /// has given up the racing line, and how long it has been stalled.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    mind: Option<[f32; 4]>,
    /// The automatic driver, if that has the racer.
    autopilot: Option<SavedAutopilot>,
    /// The offset from the centre line that an automatic driver with no skill keeps to, in metres.
    lane: Option<f64>,
    /// Where the racer's laps begin, in metres along its route. Rules that have a line of their own overrule it.
    line: Option<f64>,
    /// Whether the racer was on a track or near one.
    #[cfg_attr(feature = "serde", serde(default))]
    by_track: bool,
    body: SavedBody,
    laps: Option<SavedLaps>,
    gates: Option<SavedTiming>,
    /// The body to restart from the last gate with.
    at_last_gate: Option<SavedBody>,
    /// The vehicle's grinder, if that remembers anything.
    grinder: Option<SavedGrinder>,
    /// The vehicle's engine speed, drift, timed effects and lean, if it has any of those.
    handling: Option<SavedHandling>,
    /// The bodies of the racer's trailers.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    trailer: Vec<SavedBody>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
struct SavedAutopilot {
    skill: Option<f32>,
    temperament: Temperament,
    way: Way,
    state: DriverState,
}

impl SavedRacer {
    pub fn of(racer: &Racer, tracks: &Network, dt: f64) -> Self {
        // These patterns name every field, so a new one does not compile until it is saved or left out on purpose.
        let SavedState { scales: Scales { grip, power, drag, .. }, gear, grinder, handling } = racer.vehicle.save();
        let Tally { top_speed, peak_g, respawns, hull_strikes, barrier_hits } = racer.competitor.tally;
        let autopilot = (racer.driver == Driver::Auto).then(|| SavedAutopilot {
            skill: racer.skill,
            temperament: racer.temperament,
            way: racer.pilot().map(|pilot| pilot.way).unwrap_or_default(),
            state: racer.pilot().map(|pilot| pilot.autopilot.state).unwrap_or_default(),
        });
        Self {
            name: racer.name().to_owned(),
            driver: racer.driver,
            controls: racer.controls,
            scales: [grip, power, drag],
            gear,
            driven: racer.ticks as f64 * dt,
            top_speed,
            peak_g,
            respawns,
            hull_strikes,
            barrier_hits,
            finish_time: racer.finish_time,
            late_start: Some(racer.late_start).filter(|&seconds| seconds > 0.0),
            respawn: racer.respawns,
            ghost: Some(racer.is_ghost()),
            mind: None,
            autopilot,
            lane: racer.navigator.as_ref().map(|navigator| navigator.lane),
            line: racer.navigator.as_ref().map(|navigator| navigator.line),
            by_track: tracks.nearest(racer.body.position.as_dvec3(), BY_TRACK).is_some(),
            body: SavedBody::of(&racer.body),
            laps: racer.laps().map(|(_, laps)| SavedLaps::of(laps)),
            gates: racer.checkpoints.as_ref().map(|checkpoints| SavedTiming::of(&checkpoints.timing)),
            at_last_gate: racer.at_last_gate.as_ref().map(SavedBody::of),
            grinder: Some(grinder).filter(|grinder| *grinder != SavedGrinder::default()),
            handling: Some(handling).filter(|handling| *handling != SavedHandling::default()),
            trailer: racer.trailers().iter().map(|trailer| SavedBody::of(trailer.body())).collect(),
        }
    }

    /// Puts the trailers of a `racer` where they were. Any that it did not have then stay lined up behind it.
    fn load_trailers(&self, racer: &mut Racer, world: &World) -> Result<(), Error> {
        let now = racer.trailers().len();
        if self.trailer.len() > now {
            let cause = format!(
                "it was saved with {} of these and now has {now}; give it its settings first",
                self.trailer.len()
            );
            return Err(Error::invalid(cause).within("trailer"));
        }
        for (index, (saved, unit)) in self.trailer.iter().zip(&mut racer.trailers.units).enumerate() {
            saved
                .body()
                .and_then(|body| unit.place(body, world))
                .map_err(|error| error.within_item("trailer", index))?;
        }
        Ok(())
    }

    /// Gives a `racer` the lane and the line that it had. Both go by where it stood as its race began, unless the `rules`
    /// have a line.
    fn load_lane_and_line(&self, racer: &mut Racer, rules: &Rules) -> Result<(), Error> {
        METRES.check_all("lane", self.lane)?;
        METRES.check_all("line", self.line)?;
        let Some(navigator) = &mut racer.navigator else { return Ok(()) };
        navigator.lane = self.lane.unwrap_or(navigator.lane);
        if let Some(line) = self.line.filter(|&line| rules.line.is_none() && line != navigator.line) {
            navigator.line = line;
            racer.competitor.set_laps(Laps::from_line(&navigator.route, line, line, &rules.sectors));
        }
        Ok(())
    }

    /// Gives the automatic driver of a `racer` what it had in mind.
    fn load_autopilot(&self, racer: &mut Racer, world: &World, plans: &mut PlanCache) -> Result<(), Error> {
        let mut state = DriverState::default();
        if let Some(mind @ [aside, swerving, crowded, stalled]) = self.mind {
            Allowed(-1e4..=1e4, "").check_all("mind", mind)?;
            state.stalled = stalled;
            state.path.aside = aside;
            state.path.swerving = swerving;
            state.is_adrift = crowded > 0.0;
        }
        if let Some(saved) = &self.autopilot {
            let checked = Allowed(0.0..=1.0, "")
                .check_all("skill", saved.skill)
                .and(saved.temperament.check())
                .and(saved.state.check());
            checked.map_err(|error| error.within("autopilot"))?;
            racer.set_temperament(saved.temperament);
            racer.set_skill(saved.skill, world, plans);
            racer.resume_way(saved.way, world, plans);
            state = saved.state;
        }
        if let Some(pilot) = racer.pilot_mut() {
            pilot.autopilot.state = state;
        }
        Ok(())
    }

    pub fn load_into(
        &self,
        racer: &mut Racer,
        world: &World,
        rules: &Rules,
        plans: &mut PlanCache,
        dt: f64,
    ) -> Result<(), Error> {
        let &Self {
            top_speed, peak_g, respawns, hull_strikes, barrier_hits, scales: [grip, power, drag], gear, ..
        } = self;
        let body = self.body.body().map_err(|error| error.within("body"))?;
        if self.by_track && world.tracks.nearest(body.position.as_dvec3(), BY_TRACK + MOST_RESHAPING).is_none() {
            let cause =
                "it was saved on a track, and this scene has none there; load it into the scene that it is from";
            return Err(Error::invalid(cause).within("body"));
        }
        SECONDS.check("driven", self.driven)?;
        SECONDS.check_all("finish_time", self.finish_time)?;
        SECONDS.check_all("late_start", self.late_start)?;
        let at_last_gate = self.at_last_gate.as_ref().map(SavedBody::body).transpose();
        racer.at_last_gate = at_last_gate.map_err(|error| error.within("at_last_gate"))?;
        let grinder = self.grinder.unwrap_or_default();
        grinder.check(world.tracks).map_err(|error| error.within("grinder"))?;
        let handling = self.handling.unwrap_or_default();
        handling.check().map_err(|error| error.within("handling"))?;
        racer.driver = self.driver;
        racer.respawns = self.respawn.or(racer.respawns);
        if let Some(ghost) = self.ghost {
            racer.bumper = (!ghost).then(|| racer.vehicle.settings().bumper());
        }
        racer.controls = self.controls.in_range();
        racer.vehicle.assume_controls(racer.controls);
        self.load_lane_and_line(racer, rules)?;
        racer.replan(world, plans);
        racer.teleport(&Start::Free(body), world)?;
        racer.vehicle.load(SavedState {
            scales: Scales { grip, power, drag, ..Scales::default() },
            gear,
            grinder,
            handling,
        });
        racer.body = body;
        self.load_trailers(racer, world)?;
        racer.ticks = (self.driven / dt).round() as u64;
        racer.finish_time = self.finish_time;
        racer.late_start = self.late_start.unwrap_or(0.0);
        racer.competitor.tally = Tally { top_speed, peak_g, respawns, hull_strikes, barrier_hits };
        if let Some((saved, navigator)) = self.laps.as_ref().zip(racer.navigator.as_mut()) {
            racer.competitor.set_laps(saved.loaded(&navigator.route, racer.competitor.laps.clone())?);
        }
        self.load_autopilot(racer, world, plans)?;
        if let Some((saved, checkpoints)) = self.gates.as_ref().zip(racer.checkpoints.as_mut()) {
            saved.load_into(&mut checkpoints.timing).map_err(|error| error.within("gates"))?;
        }
        Ok(())
    }
}
