//! `trackbound run`: simulate, and say how it went.

use trackbound::fleet::Options;
use trackbound::scene::Stage;
use trackbound_io::{Output, Rival};
use trackbound_tools::Error;
use trackbound_tools::run::{FleetRun, Goal, Summary, left_out_of_fleet};

use crate::args::{Run, VehicleFlags};
use crate::failure::Failure;
use crate::output::{JSON_LISTS_ALL, warn};
use crate::progress::Progress;
use crate::simulate::{RunFiles, RunPaths, find_faults, load, mention_report, simulate};
use crate::{files, input};

pub fn run(args: &Run) -> Result<String, Failure> {
    let goal = Goal { laps: args.laps, seconds: args.seconds };
    let paths = RunPaths {
        telemetry: args.telemetry.as_deref(),
        animation: args.animation.as_deref(),
        recording: args.record.as_deref(),
    };
    let summary = if args.fleet { run_as_fleet(args, goal, &paths)? } else { run_in_rapier(args, goal, &paths)? };
    let mut text = if args.ride.json { summary.to_json().to_string() } else { summary.describe(JSON_LISTS_ALL) };
    mention_report(&args.ride, &mut text);
    Ok(text)
}

fn run_in_rapier(args: &Run, goal: Goal, paths: &RunPaths) -> Result<Summary, Failure> {
    let flags = &args.ride;
    let (mut document, mut stage) = load(&args.file, flags)?;
    goal.set_race_length(document.scene_mut(), &mut stage);
    let rival = args.rival.as_ref().map(Rival::read).transpose()?;
    let files = RunFiles::create(&document, flags, paths)?;
    let faults = if flags.report.is_some() { find_faults(&stage, flags.hz)? } else { Vec::new() };
    simulate(document.scene(), stage, flags.hz, goal, files, faults, rival)
}

fn run_as_fleet(args: &Run, goal: Goal, paths: &RunPaths) -> Result<Summary, Failure> {
    let flags = &args.ride;
    let mut document = input::read(&args.file, &flags.track)?;
    // The fleet makes the copies itself, since a scene of so many would take longer to build than to run.
    let one_vehicle = VehicleFlags { count: None, ..flags.vehicle.clone() };
    let stage = input::build(&mut document, &flags.track, Some(&one_vehicle))?;
    let mut telemetry = RunFiles::create(&document, flags, paths)?.telemetry;
    let left_out = left_out_of_fleet(&stage).join(" and ");
    if !left_out.is_empty() {
        warn(&format!("a fleet has one road and nothing else, so it leaves out this scene's {left_out}"));
    }
    let summary = run_fleet_with_progress(args, &document.scene().name, &stage, goal, telemetry.as_mut())
        .map_err(|error| Failure::of_run(error, telemetry.as_ref()))?;
    files::finish(telemetry.map(|output| (output, Vec::new())))?;
    Ok(summary)
}

fn run_fleet_with_progress(
    args: &Run,
    name: &str,
    stage: &Stage,
    goal: Goal,
    telemetry: Option<&mut Output>,
) -> Result<Summary, Error> {
    let options = Options::default().with_hz(args.ride.hz).with_threads(args.threads.map_or(0, usize::from));
    let mut run = FleetRun::new(name, stage, args.ride.vehicle.count, options, goal, telemetry)?;
    let mut progress = Progress::new();
    while !run.is_over() {
        run.advance()?;
        progress.show(run.fleet().time(), || run.share_done());
    }
    progress.finish();
    Ok(run.finish()?.summary)
}
