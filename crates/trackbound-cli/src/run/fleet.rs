//! `trackbound run --fleet`.

use trackbound::fleet::{Fleet, Options};
use trackbound::race::{Entrant, Rules};
use trackbound::scene::Stage;
use trackbound::sim::RunLimit;
use trackbound::track::{Kind, TrackId};
use trackbound::vehicle::{Start, Surface};

use super::outcome::Outcome;
use super::progress::Progress;
use super::summary::Summary;
use super::{Files, Telemetry};
use crate::args::{Run, VehicleFlags};
use crate::failure::Failure;
use crate::output::warn;
use crate::{input, spread};

/// No vehicle laps faster, in m/s. So in the time that this takes, none can do two laps of the whole track.
const FASTEST: f64 = 2000.0;

pub fn run(args: &Run) -> Result<String, Failure> {
    let flags = &args.ride;
    let hz = args.ride.hz;
    let mut document = input::read(&args.file, flags.track.curve.as_deref())?;
    // A scene of so many would take longer to build than to run.
    let stage =
        input::build(&mut document, &flags.track, Some(&VehicleFlags { count: None, ..flags.vehicle.clone() }))?;
    let files = Files::create(&document, flags, [args.telemetry.as_deref(), None, None])?;
    let options = Options::default().with_hz(hz).with_threads(args.threads.map_or(0, usize::from));
    let (mut fleet, names) = muster(&stage, flags.vehicle.count, options.with_gravity(stage.gravity.as_vec3()))?;

    let (laps, last_tick) = super::goal(args, &stage);
    let mut finish = RunLimit::new(laps, last_tick);
    let mut progress = Progress::new();
    let mut telemetry = files.telemetry.map(|output| Telemetry::with_cars(output, 0)).transpose()?;
    let mut lap_times = vec![Vec::new(); fleet.len()];
    let burst = (fleet.track().length() / FASTEST * hz).clamp(1.0, hz) as u64;
    telemetry.as_mut().map_or(Ok(()), |telemetry| write(telemetry, &fleet))?;
    let mut outcomes: Vec<Option<Outcome>> = names.iter().map(|_| None).collect();
    loop {
        let is_over = fleet.has_reached(&mut finish);
        for (index, outcome) in outcomes.iter_mut().enumerate().filter(|(_, outcome)| outcome.is_none()) {
            let ending = finish.ending(index);
            if is_over || ending.is_some() {
                let times = lap_times[index].clone();
                *outcome = fleet.racer(index).map(|racer| Outcome::new(names[index].clone(), &racer, ending, times));
            }
        }
        if is_over {
            break;
        }
        let until = (fleet.ticks() + hz as u64).min(last_tick.unwrap_or(u64::MAX));
        while fleet.ticks() < until {
            fleet.run(if telemetry.is_some() { 1 } else { burst.min(until - fleet.ticks()) as u32 });
            telemetry.as_mut().map_or(Ok(()), |telemetry| write(telemetry, &fleet))?;
            note_laps(&fleet, &mut lap_times);
        }
        progress.show(fleet.time(), || share_done(&fleet, laps, last_tick));
    }
    progress.finish();
    telemetry.map_or(Ok(()), Telemetry::finish)?;

    let summary = Summary::of_fleet(&document.scene().name, &fleet, outcomes.into_iter().flatten().collect());
    Ok(if flags.json { serde_json::json!(summary).to_string() } else { summary.describe() })
}

/// The fleet of a stage's vehicles, or of `count` of its first; and their names.
fn muster(stage: &Stage, count: Option<u32>, options: Options) -> Result<(Fleet, Vec<String>), Failure> {
    let road = road_of(stage)?;
    let mut fleet = Fleet::new(stage.tracks.tracks()[road.0].clone(), options).map_err(Failure::of_option)?;
    let mut add = |entrant: &mut Entrant, distance: Option<f64>| {
        if let Start::OnTrack { track, place, .. } = &mut entrant.start {
            *track = TrackId(0);
            place.distance = distance.unwrap_or(place.distance);
        }
        fleet.add(entrant).map(drop).map_err(|error| Failure::flag("fleet", format!("{}: {error}", entrant.name)))
    };
    let names = match count {
        Some(count) => {
            let mut first = stage.entrants[0].clone();
            spread::vehicles(stage, count, true)?
                .into_iter()
                .try_for_each(|distance| add(&mut first, Some(distance)))?;
            (0..count as usize).map(|index| spread::numbered(&first.name, index, count)).collect()
        }
        None => {
            let is_elsewhere =
                |entrant: &&Entrant| matches!(entrant.start, Start::OnTrack { track, .. } if track != road);
            if let Some(other) = stage.entrants.iter().find(is_elsewhere) {
                return Err(Failure::flag(
                    "fleet",
                    format!("a fleet has one road, and {} starts on another", other.name),
                ));
            }
            stage.entrants.iter().try_for_each(|entrant| add(&mut entrant.clone(), None))?;
            stage.entrants.iter().map(|entrant| entrant.name.clone()).collect()
        }
    };
    Ok((fleet, names))
}

/// The road that the first vehicle starts on. It warns of all else in the stage that a fleet leaves out.
fn road_of(stage: &Stage) -> Result<TrackId, Failure> {
    let tracks = stage.tracks.tracks();
    let road = stage.entrants.first().and_then(|first| match first.start {
        Start::OnTrack { track, .. } => Some(track.0).filter(|&index| tracks[index].kind() == Kind::Road),
        _ => tracks.iter().position(|track| track.kind() == Kind::Road),
    });
    let road = road.ok_or_else(|| Failure::flag("fleet", "a fleet needs a car or a hovercraft, on a road"))?;
    let Rules { countdown, line, sectors, gates, .. } = &stage.rules;
    let left_out = [
        (tracks.len() > 1, "other tracks"),
        (!stage.props.is_empty(), "props"),
        (!stage.trains.is_empty(), "trains"),
        (*countdown > 0.0 || line.is_some() || !sectors.is_empty() || !gates.is_empty(), "race"),
    ];
    let left_out: Vec<_> = left_out.iter().filter(|part| part.0).map(|part| part.1).collect();
    if !left_out.is_empty() {
        warn(&format!(
            "a fleet has one road and nothing else, so it leaves out this scene's {}",
            left_out.join(" and ")
        ));
    }
    Ok(TrackId(road))
}

fn note_laps(fleet: &Fleet, lap_times: &mut [Vec<f64>]) {
    for (index, times) in lap_times.iter_mut().enumerate() {
        // One that starts just short of an open end does several between looks, each the same as the last.
        let laps = fleet.timing(index).and_then(|timing| Some((timing.laps() as usize, timing.last()?)));
        if let Some((laps, last)) = laps {
            times.resize(laps, last);
        }
    }
}

/// By the first vehicle's progress.
fn share_done(fleet: &Fleet, laps: Option<u32>, last_tick: Option<u64>) -> f64 {
    let of_laps = || Some(fleet.racer(0)?.laps()?.1.travelled().abs() / (f64::from(laps?) * fleet.track().length()));
    of_laps().unwrap_or(0.0).max(last_tick.map_or(0.0, |last| fleet.ticks() as f64 / last as f64))
}

fn write(telemetry: &mut Telemetry, fleet: &Fleet) -> Result<(), Failure> {
    let tag = |surface: Surface| surface.zone(fleet.tracks())?.tag.as_deref();
    let mut racers = (0..fleet.len()).filter_map(|index| fleet.racer(index)).enumerate();
    racers.try_for_each(|(index, racer)| telemetry.write_racer((fleet.time(), index), &racer, fleet.tracks(), tag))
}
