//! `trackbound run`: simulate, and say how it went.

mod fleet;
mod outcome;
mod progress;
mod summary;
mod telemetry;
mod trains;

use std::path::Path;

use trackbound::check::Fault;
use trackbound::race::Driver;
use trackbound::scene::{Scene, Stage};
use trackbound::sim::{Clock, RunLimit, Simulation};
use trackbound_io::{Animation, Document, FileKind, Output, Recorder};
use trackbound_rapier::RapierHost;

use outcome::Outcomes;
use progress::Progress;
pub use summary::Summary;
pub use telemetry::Telemetry;

use crate::args::{RideFlags, Run};
use crate::failure::Failure;
use crate::output::{plain, tell, warn, warn_of_omissions};
use crate::report::{self, Traces};
use crate::{check, files, input};

pub type Sim = Simulation<RapierHost>;

/// Past this many metres from the origin, a body's `f32` position is too coarse for a smooth ride.
const FAR: f32 = 10_000.0;

pub fn run(args: &Run) -> Result<String, Failure> {
    if args.fleet {
        return fleet::run(args);
    }
    let (mut document, mut stage) = load(&args.file, &args.ride)?;
    if let Some(race) = &mut document.scene_mut().race {
        race.laps = args.laps.or(race.laps).or(args.seconds.is_none().then_some(1));
        stage.rules.laps = race.laps;
    }
    let files =
        Files::create(&document, &args.ride, [&args.telemetry, &args.animation, &args.record].map(Option::as_deref))?;
    let (laps, last_tick) = goal(args, &stage);
    let faults = if args.ride.report.is_some() { check::faults(&stage, args.ride.hz)? } else { Vec::new() };
    let (summary, written) =
        simulate(document.scene(), stage, &args.ride, RunLimit::new(laps, last_tick), files, &faults)?;
    Ok(summary + &written)
}

/// The laps and the tick at which a run ends. It has at least one of them.
fn goal(args: &Run, stage: &Stage) -> (Option<u32>, Option<u64>) {
    let last_tick = args.seconds.map(|seconds| (seconds * args.ride.hz).round() as u64);
    (args.laps.or(last_tick.is_none().then(|| stage.rules.laps.unwrap_or(1))), last_tick)
}

pub fn load(file: &Path, flags: &RideFlags) -> Result<(Document, Stage), Failure> {
    Clock::new(flags.hz).map_err(Failure::of_option)?;
    let mut document = input::read(file, flags.track.curve.as_deref())?;
    input::build(&mut document, &flags.track, Some(&flags.vehicle)).map(|stage| (document, stage))
}

/// What a run writes. They are started first, so that no run is wasted on a file that cannot be written.
pub struct Files {
    telemetry: Option<Output>,
    animation: Option<Output>,
    recording: Option<Output>,
    report: Option<Output>,
}

impl Files {
    pub fn create(
        document: &Document,
        flags: &RideFlags,
        [telemetry, animation, recording]: [Option<&Path>; 3],
    ) -> Result<Self, Failure> {
        let wanted = [
            (telemetry, FileKind::Telemetry),
            (animation, FileKind::Animation),
            (recording, FileKind::Recording),
            (flags.report.as_deref(), FileKind::Report),
        ];
        let inputs = document.paths().chain(input::vehicle_file(&flags.vehicle));
        let [telemetry, animation, recording, report] = files::create(wanted, inputs, flags.force)?;
        Ok(Self { telemetry, animation, recording, report })
    }
}

/// Runs a stage and writes its files. It gives the summary, and a line to follow that with the report's path.
pub fn simulate(
    scene: &Scene,
    stage: Stage,
    flags: &RideFlags,
    mut finish: RunLimit,
    files: Files,
    faults: &[Fault],
) -> Result<(String, String), Failure> {
    let comfort = stage.comfort.clone();
    if files.animation.is_some() {
        warn_of_omissions("an animation", &Animation::omissions(&stage));
    }
    let mut sim = Simulation::new(RapierHost::new(), stage, flags.hz).map_err(Failure::of_option)?;
    if sim.racers().iter().any(|racer| racer.body().position.abs().max_element() > FAR) {
        warn("a vehicle starts over 10 km from the origin, where positions are coarse; move the track nearer");
    }
    if let Some(racer) = sim.racers().iter().find(|racer| racer.driver() == Driver::Player) {
        warn(&format!("{} is for a player, and has no input here; --driver auto drives it", racer.name()));
    }
    let too_large = |error| Failure::flag("animation", error);
    let mut telemetry = files.telemetry.map(|output| Telemetry::new(output, &sim)).transpose()?;
    let mut animation = files.animation.as_ref().map(|_| Animation::new(&sim)).transpose().map_err(too_large)?;
    let mut traces = files.report.as_ref().map(|_| Traces::default());
    let mut progress = Progress::new();
    let unrecordable = |error| Failure::flag("record", error);
    let mut recorder =
        files.recording.as_ref().map(|_| Recorder::new(scene, &sim)).transpose().map_err(unrecordable)?;
    let capacity = sim.ride().capacity(sim.tracks());
    let mut outcomes = Outcomes::new(&sim);
    loop {
        telemetry.as_mut().map_or(Ok(()), |telemetry| telemetry.write(&sim))?;
        if let Some(animation) = &mut animation {
            animation.record(&sim);
        }
        if let Some(traces) = &mut traces {
            traces.record(&sim, |index| finish.ending(index).is_none());
        }
        let is_over = finish.is_reached(&sim);
        outcomes.note(&sim, &finish);
        if is_over {
            break;
        }
        progress.show(sim.time(), || finish.share_done(&sim));
        sim.tick();
        if let Some(recorder) = &mut recorder {
            recorder.record(&sim);
        }
    }
    progress.finish();

    let summary = Summary::new(&scene.name, &sim, outcomes.finish(&sim), capacity);
    let mut drafts = Vec::new();
    if let Some(telemetry) = telemetry {
        drafts.push((telemetry.into_output()?, Vec::new()));
    }
    if let Some((output, animation)) = files.animation.zip(animation) {
        drafts.push((output, animation.finish().map_err(too_large)?));
    }
    if let Some((output, recorder)) = files.recording.zip(recorder) {
        drafts.push((output, recorder.finish().map_err(unrecordable)?));
    }
    if let Some((output, traces)) = files.report.zip(traces) {
        drafts.push((output, report::page(&summary, &sim, &traces, (faults, &comfort)).into_bytes()));
    }
    files::finish(drafts)?;
    let path = flags.report.as_ref().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone()));
    let written = path.map(|path| format!("report: {}", plain(&path.to_string_lossy())));
    if flags.json {
        if let Some(line) = &written {
            tell(line);
        }
        return Ok((serde_json::json!(summary).to_string(), String::new()));
    }
    Ok((summary.describe(), written.map(|line| format!("\n{line}")).unwrap_or_default()))
}
