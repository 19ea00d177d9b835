//! Running a stage's vehicles as a fleet.

use std::io::Write;

use trackbound::fleet::{Fleet, Options};
use trackbound::race::{Entrant, Rules};
use trackbound::scene::{Copies, Stage};
use trackbound::sim::RunLimit;
use trackbound::track::{Kind, TrackId};
use trackbound::vehicle::Start;

use super::{Finished, Goal, Outcome, Summary, Telemetry};
use crate::Error;

/// No vehicle laps faster than this, in m/s. In the time that it needs for the track, none can do two laps.
const FASTEST: f64 = 2000.0;

/// A [`Fleet`] on its way to a [`Goal`].
pub struct FleetRun<W: Write = Vec<u8>> {
    name: String,
    fleet: Fleet,
    members: Vec<Member>,
    last_lap: Option<u32>,
    last_tick: Option<u64>,
    limit: RunLimit,
    is_over: bool,
    hz: f64,
    telemetry: Option<Telemetry<W>>,
}

/// What a run knows of one of its fleet's vehicles.
struct Member {
    name: String,
    /// The time of each lap so far, in seconds.
    lap_times: Vec<f64>,
    /// How the vehicle fared, once its own run has ended.
    outcome: Option<Outcome>,
}

impl<W: Write> FleetRun<W> {
    /// Starts a run that has this `name`, of a `stage`'s vehicles. With a `count`, the fleet is that many copies of the
    /// first, spread over the road. Give it here, since a scene of so many would take longer to build than to run.
    ///
    /// The fleet has the stage's gravity, whatever the `options` say.
    ///
    /// # Errors
    /// If the stage has no vehicle on a road, or has one that a fleet cannot take; or if an option is out of range.
    pub fn new(
        name: &str,
        stage: &Stage,
        count: Option<u32>,
        options: Options,
        goal: Goal,
        telemetry: Option<W>,
    ) -> Result<Self, Error> {
        let hz = options.hz;
        let road = road_of_fleet(stage)?;
        let options = options.with_gravity(stage.gravity.as_vec3());
        let mut fleet = Fleet::new(stage.tracks.tracks()[road.0].clone(), options).map_err(Error::of_start)?;
        let names = match count {
            Some(count) => add_copies(&mut fleet, stage, count)?,
            None => add_entrants(&mut fleet, stage, road)?,
        };
        let mut run = Self {
            name: name.to_owned(),
            fleet,
            members: names.into_iter().map(|name| Member { name, lap_times: Vec::new(), outcome: None }).collect(),
            last_lap: goal.last_lap(&stage.rules),
            last_tick: goal.last_tick(hz),
            limit: goal.limit(&stage.rules, hz),
            is_over: false,
            hz,
            telemetry: telemetry.map(Telemetry::for_fleet).transpose()?,
        };
        run.write_telemetry()?;
        run.note_endings();
        Ok(run)
    }

    /// The fleet, as the last tick left it.
    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    /// Whether the run has reached its goal, or nothing is getting any further.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// About how much of the run is done, from 0 to 1. Laps are judged by the first vehicle.
    pub fn share_done(&self) -> f64 {
        let share_of_laps = || {
            let travelled = self.fleet.racer(0)?.laps()?.1.travelled().abs();
            Some(travelled / (f64::from(self.last_lap?) * self.fleet.track().length()))
        };
        let share_of_time = self.last_tick.map(|last| self.fleet.ticks() as f64 / last as f64);
        share_of_laps().unwrap_or(0.0).max(share_of_time.unwrap_or(0.0))
    }

    /// Runs one simulated second, or what is left of the run.
    ///
    /// # Errors
    /// If the telemetry cannot be written.
    pub fn advance(&mut self) -> Result<(), Error> {
        if self.is_over {
            return Ok(());
        }
        // A fleet is fastest when it runs many ticks at once, but each lap must be seen, and each row of telemetry.
        let ticks_in_fastest_lap = (self.fleet.track().length() / FASTEST * self.hz).clamp(1.0, self.hz) as u64;
        let burst = if self.telemetry.is_some() { 1 } else { ticks_in_fastest_lap };
        let until = (self.fleet.ticks() + self.hz as u64).min(self.last_tick.unwrap_or(u64::MAX));
        while self.fleet.ticks() < until {
            self.fleet.run(burst.min(until - self.fleet.ticks()) as u32);
            self.write_telemetry()?;
            self.note_laps();
        }
        self.note_endings();
        Ok(())
    }

    /// Runs whatever is left, and gives the summary and the telemetry.
    ///
    /// # Errors
    /// If the telemetry cannot be written.
    pub fn finish(mut self) -> Result<Finished<W>, Error> {
        while !self.is_over {
            self.advance()?;
        }
        let outcomes = self.members.into_iter().filter_map(|member| member.outcome).collect();
        Ok(Finished {
            summary: Summary::of_fleet(self.name, &self.fleet, outcomes),
            telemetry: self.telemetry.map(Telemetry::finish).transpose()?,
            animation: None,
            recording: None,
            report: None,
        })
    }

    fn write_telemetry(&mut self) -> Result<(), Error> {
        match &mut self.telemetry {
            Some(telemetry) => telemetry.write_fleet(&self.fleet),
            None => Ok(()),
        }
    }

    /// Notes the time of each lap that has ended since the last look.
    fn note_laps(&mut self) {
        for (index, member) in self.members.iter_mut().enumerate() {
            // One that starts just short of an open end does several laps between looks, each the same as the last.
            if let Some(timing) = self.fleet.timing(index)
                && let Some(last) = timing.last()
            {
                member.lap_times.resize(timing.laps() as usize, last);
            }
        }
    }

    /// Sees whether the run is over, and takes the outcome of each vehicle whose own run has just ended.
    fn note_endings(&mut self) {
        self.is_over = self.fleet.has_reached(&mut self.limit);
        for (index, member) in self.members.iter_mut().enumerate() {
            let ending = self.limit.ending(index);
            if member.outcome.is_none()
                && (self.is_over || ending.is_some())
                && let Some(racer) = self.fleet.racer(index)
            {
                member.outcome = Some(Outcome::of_racer(member.name.clone(), &racer, ending, member.lap_times.clone()));
            }
        }
    }
}

/// What a `stage` has that a fleet leaves out, such as "props". A fleet has one road and nothing else. The list is empty
/// for a stage that cannot be run as a fleet at all.
pub fn left_out_of_fleet(stage: &Stage) -> Vec<&'static str> {
    let Rules { countdown, line, sectors, gates, .. } = &stage.rules;
    let parts = [
        ("other tracks", stage.tracks.tracks().len() > 1),
        ("props", !stage.props.is_empty()),
        ("trains", !stage.trains.is_empty()),
        ("race", *countdown > 0.0 || line.is_some() || !sectors.is_empty() || !gates.is_empty()),
    ];
    let has_road = road_of_fleet(stage).is_ok();
    parts.into_iter().filter(|&(_, is_present)| is_present && has_road).map(|(name, _)| name).collect()
}

/// The road that a `stage`'s first vehicle starts on, or the first road if it starts on no track.
///
/// # Errors
/// If it has no vehicle, or that is not on a road.
pub fn road_of_fleet(stage: &Stage) -> Result<TrackId, Error> {
    let tracks = stage.tracks.tracks();
    let road = stage.entrants.first().and_then(|first| match first.start {
        Start::OnTrack { track, .. } => stage.tracks.get(track).filter(|it| it.kind() == Kind::Road).map(|_| track),
        _ => tracks.iter().position(|track| track.kind() == Kind::Road).map(TrackId),
    });
    road.ok_or_else(|| Error::option("fleet", "a fleet needs a car or a hovercraft, on a road"))
}

/// Adds `count` copies of a `stage`'s first vehicle to a `fleet`, and gives their names.
fn add_copies(fleet: &mut Fleet, stage: &Stage, count: u32) -> Result<Vec<String>, Error> {
    let mut entrant = stage.entrants[0].clone();
    let copies = Copies::of(&entrant.clone().with_ghost(true), stage, count)?;
    for distance in copies.distances {
        if let Start::OnTrack { place, .. } = &mut entrant.start {
            place.distance = distance;
        }
        add(fleet, &mut entrant)?;
    }
    Ok(copies.names)
}

/// Adds all of a `stage`'s vehicles to a `fleet` that is on this `road`, and gives their names.
fn add_entrants(fleet: &mut Fleet, stage: &Stage, road: TrackId) -> Result<Vec<String>, Error> {
    let is_elsewhere = |entrant: &&Entrant| matches!(entrant.start, Start::OnTrack { track, .. } if track != road);
    if let Some(other) = stage.entrants.iter().find(is_elsewhere) {
        return Err(Error::option("fleet", format!("a fleet has one road, and {} starts on another", other.name)));
    }
    for entrant in &stage.entrants {
        add(fleet, &mut entrant.clone())?;
    }
    Ok(stage.entrants.iter().map(|entrant| entrant.name.clone()).collect())
}

/// Adds an `entrant` to a `fleet`, whose road is its only track.
fn add(fleet: &mut Fleet, entrant: &mut Entrant) -> Result<(), Error> {
    if let Start::OnTrack { track, .. } = &mut entrant.start {
        *track = TrackId(0);
    }
    fleet.add(entrant).map_err(|error| Error::option("fleet", format!("{}: {error}", entrant.name)))?;
    Ok(())
}
