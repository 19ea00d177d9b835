//! A game in progress, in a form that outlives the process and the release.
//!
//! These types are a file format. A field may be added with a default, and none may be changed or taken away.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::driving::Way;
use super::state::SimulationState;
use super::{Act, Host, Racer, Simulation, Tally};
use crate::Error;
use crate::coaster::{SavedRide, SavedTrain};
use crate::error::{Allowed, refuse_any, refuse_unknown_format};
use crate::grind::SavedGrinder;
use crate::race::{Driver, DriverState, Laps, PlanCache, Route, Spot, Temperament, Timing};
use crate::scene::{Movement, Prop};
use crate::vehicle::{Body, Controls, SavedHandling, SavedState, Scales, Start, World};

/// Where everything is, how it moves, and the score. It holds nothing of the host's, and nothing of the scene.
///
/// A game resumes from the same poses and velocities, but not bit for bit: springs and contacts find themselves again.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedGame {
    format: u32,
    /// The simulated time, in seconds.
    time: f64,
    ride: Option<SavedRide>,
    #[cfg_attr(feature = "serde", serde(default))]
    racer: Vec<SavedRacer>,
    #[cfg_attr(feature = "serde", serde(default))]
    train: Vec<SavedTrain>,
    #[cfg_attr(feature = "serde", serde(default))]
    prop: Vec<SavedBody>,
    /// The places that automatic drivers seek or avoid.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    spot: Vec<Spot>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedBody {
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedRacer {
    name: String,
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
    /// What an older game has in place of `autopilot`: how far the driver is from its line, how fast that changes, how far it
    /// has given up the racing line, and how long it has been stalled.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    mind: Option<[f32; 4]>,
    /// The automatic driver, if that has the racer.
    autopilot: Option<SavedAutopilot>,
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

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedLaps {
    distance: f64,
    travelled: f64,
    /// What `travelled` is at the start of this lap, and at the start of the first.
    lines: [f64; 2],
    finished: bool,
    unseen: f64,
    cut: bool,
    timing: SavedTiming,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedTiming {
    laps: u32,
    sector: usize,
    clock: f64,
    /// What the clock read when this lap began, and when this sector began.
    began: [f64; 2],
    last: Option<f64>,
    best: Option<f64>,
    /// The times of the sectors that have been completed.
    sectors: Vec<f64>,
}

const SECONDS: Allowed = Allowed(0.0..=1e10, "s");
const METRES: Allowed = Allowed(-1e13..=1e13, "m");

impl SavedGame {
    /// The newest version of the format of a saved game.
    pub const FORMAT: u32 = 1;

    /// Refuses a version of the format that this release cannot read.
    ///
    /// # Errors
    /// If it is not from 1 to [`FORMAT`](Self::FORMAT).
    pub fn check_format(format: u32) -> Result<(), Error> {
        refuse_unknown_format(format, Self::FORMAT)
    }
}

impl SavedBody {
    fn of(body: &Body) -> Self {
        let [position, velocity, angular_velocity] =
            [body.position, body.velocity, body.angular_velocity].map(Vec3::into);
        Self { position, rotation: body.rotation.into(), velocity, angular_velocity }
    }

    fn body(&self) -> Result<Body, Error> {
        let [position, velocity, angular_velocity] =
            [self.position, self.velocity, self.angular_velocity].map(Vec3::from);
        let body = Body { position, rotation: Quat::from_array(self.rotation), velocity, angular_velocity };
        let is_sound = body.is_sound() && body.rotation.is_normalized();
        is_sound
            .then_some(body)
            .ok_or_else(|| Error::invalid("this is not a pose and velocities that a body could have"))
    }
}

impl SavedTiming {
    fn of(timing: &Timing) -> Self {
        let &Timing { laps, sector, clock, lap_began, sector_began, last, best, splits: _ } = timing;
        let sectors = timing.sectors().iter().map_while(|&time| time).collect();
        Self { laps, sector, clock, began: [lap_began, sector_began], last, best, sectors }
    }

    fn load_into(&self, timing: &mut Timing) -> Result<(), Error> {
        let &Self { laps, sector, clock, began, last, best, ref sectors } = self;
        refuse_any(&[("sector", sector >= timing.sectors().len())], "this race has fewer sectors")?;
        let times = [clock].into_iter().chain(began).chain(last).chain(best).chain(sectors.iter().copied());
        Allowed(-1.0..=1e10, "s").check_all("clock", times)?;
        let [lap_began, sector_began] = began;
        let splits = (0..timing.splits.len()).map(|index| sectors.get(index).copied()).collect();
        *timing = Timing { laps, sector, clock, lap_began, sector_began, last, best, splits };
        Ok(())
    }
}

impl SavedLaps {
    fn of(laps: &Laps) -> Self {
        Self {
            distance: laps.distance,
            travelled: laps.travelled,
            lines: [laps.lap_line, laps.first_line],
            finished: laps.is_finished,
            unseen: laps.unseen,
            cut: laps.has_cut,
            timing: SavedTiming::of(&laps.timing),
        }
    }

    /// The `laps` of a `route`, with the progress and the times that were saved.
    fn loaded(&self, route: &Route, mut laps: Laps) -> Result<Laps, Error> {
        let &Self { distance, travelled, lines: [lap_line, first_line], finished, unseen, cut, ref timing } = self;
        METRES.check_all("laps", [distance, travelled, lap_line, first_line, unseen])?;
        laps.distance = route.wrap(distance);
        laps.travelled = travelled;
        laps.move_to(route, distance);
        laps.lap_line = lap_line;
        laps.first_line = first_line;
        laps.is_finished = finished;
        laps.unseen = unseen;
        laps.has_cut = cut;
        timing.load_into(&mut laps.timing).map_err(|error| error.within("timing").within("laps"))?;
        Ok(laps)
    }
}

impl SavedRacer {
    fn of(racer: &Racer, dt: f64) -> Self {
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
            mind: None,
            autopilot,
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

    fn load_into(&self, racer: &mut Racer, world: &World, plans: &mut PlanCache, dt: f64) -> Result<(), Error> {
        let &Self {
            top_speed, peak_g, respawns, hull_strikes, barrier_hits, scales: [grip, power, drag], gear, ..
        } = self;
        let body = self.body.body().map_err(|error| error.within("body"))?;
        SECONDS.check("driven", self.driven)?;
        SECONDS.check_all("finish_time", self.finish_time)?;
        let at_last_gate = self.at_last_gate.as_ref().map(SavedBody::body).transpose();
        racer.at_last_gate = at_last_gate.map_err(|error| error.within("at_last_gate"))?;
        let grinder = self.grinder.unwrap_or_default();
        grinder.check(world.tracks).map_err(|error| error.within("grinder"))?;
        let handling = self.handling.unwrap_or_default();
        handling.check().map_err(|error| error.within("handling"))?;
        racer.driver = self.driver;
        racer.controls = self.controls.in_range();
        racer.vehicle.assume_controls(racer.controls);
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

impl<H: Host> Simulation<H> {
    /// The game as it is now, to store. Settings that the game has changed, and bodies of its own, are the game's to keep.
    pub fn save(&self) -> SavedGame {
        let SimulationState {
            racers,
            ride,
            props,
            spots,
            // These are saved together, as the time.
            hz: _,
            ticks: _,
            time_remainder: _,
            // These come from the scene.
            terrain: _,
            animated_props: _,
            rules: _,
            comfort_limits: _,
            spawned: _,
            // These begin afresh.
            is_counting_down: _,
            comfort: _,
            touches: _,
            events: _,
            refusals: _,
            journal: _,
        } = &self.state;
        let prop = |(id, prop): &(_, Prop)| {
            let as_placed = Body { position: prop.position, rotation: prop.rotation, ..Body::default() };
            SavedBody::of(&self.host.read(*id).unwrap_or(as_placed))
        };
        SavedGame {
            format: SavedGame::FORMAT,
            time: self.time(),
            racer: racers.iter().map(|racer| SavedRacer::of(racer, self.dt())).collect(),
            ride: ride.save(),
            train: ride.trains().iter().map(SavedTrain::of).collect(),
            prop: props.iter().map(prop).collect(),
            spot: spots.iter().map(|placed| placed.spot).collect(),
        }
    }

    /// Resumes a game that was saved from the same scene, in any host and at any tick rate.
    ///
    /// Each racer takes the place of the one that had its name. Those with the same name, and trains and props, go by
    /// order.
    ///
    /// # Errors
    /// If it does not fit this scene, or a value is out of range. Nothing is then changed.
    pub fn load(&mut self, saved: &SavedGame) -> Result<(), Error> {
        SavedGame::check_format(saved.format)?;
        SECONDS.check("time", saved.time)?;
        let counts = [
            ("racer", saved.racer.len(), self.state.racers.len()),
            ("train", saved.train.len(), self.state.ride.trains().len()),
            ("prop", saved.prop.len(), self.state.props.len()),
        ];
        if let Some((list, then, now)) = counts.into_iter().find(|(_, then, now)| then != now) {
            let cause =
                format!("the game was saved with {then} of these and there are now {now}; add or remove some first");
            return Err(Error::invalid(cause).within(list));
        }
        let world = self.state.terrain.world();
        let mut racers = self.state.racers.clone();
        let mut namesakes = BTreeMap::<_, Vec<_>>::new();
        for (index, racer) in self.state.racers.iter().enumerate().rev() {
            namesakes.entry(racer.name()).or_default().push(index);
        }
        for (index, saved) in saved.racer.iter().enumerate() {
            let unknown = || {
                let left = namesakes.iter().filter(|(_, left)| !left.is_empty()).map(|(name, _)| *name);
                Error::unknown("racer left", &saved.name, left).within("name").within_item("racer", index)
            };
            let found = *namesakes.get(saved.name.as_str()).and_then(|left| left.last()).ok_or_else(unknown)?;
            namesakes.get_mut(saved.name.as_str()).and_then(Vec::pop);
            saved
                .load_into(&mut racers[found], &world, &mut self.scratch.plans, 1.0 / self.state.hz)
                .map_err(|error| error.within_item("racer", index))?;
        }
        let body = |(index, saved): (usize, &SavedBody)| saved.body().map_err(|error| error.within_item("prop", index));
        let bodies: Vec<Body> = saved.prop.iter().enumerate().map(body).collect::<Result<_, _>>()?;
        let spots = self.placed(&saved.spot)?;
        self.collect_ride_acts();
        self.state.ride = self.state.ride.resumed(&self.state.terrain.tracks, saved.time, saved.ride, &saved.train)?;

        self.state.racers = racers;
        self.state.spots = spots;
        self.state.ticks = (saved.time * self.state.hz).round() as u64;
        self.state.time_remainder = 0.0;
        for racer in &self.state.racers {
            self.host.write(racer.body_id, &racer.body);
        }
        let moving = self.state.props.iter().zip(bodies).filter(|((_, prop), _)| prop.movement != Movement::Fixed);
        for ((id, _), body) in moving {
            self.host.write(*id, &body);
        }
        self.reshape_waves();
        self.note(|| Act::Load { game: saved.clone().into() });
        Ok(())
    }
}
