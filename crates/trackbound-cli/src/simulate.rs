//! What `run` and `check` share: loading a scene, and riding it into files.

use std::path::Path;

use trackbound::check::Fault;
use trackbound::race::Driver;
use trackbound::scene::{Scene, Stage};
use trackbound::sim::{Clock, Simulation};
use trackbound_io::{Animation, Document, FileKind, Output, Rival};
use trackbound_rapier::RapierHost;
use trackbound_tools::run::{Finished, Goal, Outputs, Run, Summary, is_far_from_origin};
use trackbound_tools::wording::printable;
use trackbound_tools::{Disk, Error, load};

use crate::args::RideFlags;
use crate::failure::Failure;
use crate::output::{tell, warn, warn_of_omissions};
use crate::progress::Progress;
use crate::{files, input};

/// Reads a `file`, and builds its scene with the `flags`.
pub fn load(file: &Path, flags: &RideFlags) -> Result<(Document, Stage), Error> {
    Clock::new(flags.hz).map_err(Error::of_start)?;
    let mut document = input::read(file, &flags.track)?;
    let stage = input::build(&mut document, &flags.track, Some(&flags.vehicle))?;
    Ok((document, stage))
}

/// The faults of a `stage` at `hz` ticks a second.
pub fn find_faults(stage: &Stage, hz: f64) -> Result<Vec<Fault>, Error> {
    trackbound::check::check(stage, RapierHost::new(), hz).map_err(Error::of_start)
}

/// The paths of the files that only `run` writes.
#[derive(Default)]
pub struct RunPaths<'a> {
    pub telemetry: Option<&'a Path>,
    pub animation: Option<&'a Path>,
    pub recording: Option<&'a Path>,
}

/// The files that a run writes. They are started first, so that no run is wasted on a file that cannot be written.
pub struct RunFiles {
    pub telemetry: Option<Output>,
    animation: Option<Output>,
    recording: Option<Output>,
    report: Option<Output>,
}

impl RunFiles {
    /// Starts the files at these `paths`, and any report that the `flags` ask for. None may be one of a `document`'s own.
    pub fn create(document: &Document, flags: &RideFlags, paths: &RunPaths) -> Result<Self, Failure> {
        let wanted = [
            (paths.telemetry, FileKind::Telemetry),
            (paths.animation, FileKind::Animation),
            (paths.recording, FileKind::Recording),
            (flags.report.as_deref(), FileKind::Report),
        ];
        let vehicle_file = flags.vehicle.vehicle.as_deref().and_then(|name| load::vehicle_file(&Disk, name));
        let inputs = document.paths().chain(vehicle_file);
        let [telemetry, animation, recording, report] = files::create(wanted, inputs, flags.force)?;
        Ok(Self { telemetry, animation, recording, report })
    }
}

/// Runs a `scene`'s `stage` to a `goal`, writes its `files`, and gives its summary. Any report shows the `faults`.
pub fn simulate(
    scene: &Scene,
    stage: Stage,
    hz: f64,
    goal: Goal,
    mut files: RunFiles,
    faults: Vec<Fault>,
    rival: Option<Rival>,
) -> Result<Summary, Failure> {
    if files.animation.is_some() {
        warn_of_omissions("an animation", &Animation::omissions(&stage));
    }
    let sim = Simulation::new(RapierHost::new(), stage, hz).map_err(Error::of_start)?;
    warn_of_racers(&sim);

    let mut outputs = Outputs::new(files.telemetry.as_mut());
    outputs.animation = files.animation.is_some();
    outputs.recording = files.recording.is_some();
    outputs.report = files.report.is_some().then_some(faults);
    let Finished { summary, animation, recording, report, .. } =
        match run_with_progress(scene, sim, goal, outputs, rival) {
            Ok(finished) => finished,
            Err(error) => return Err(Failure::of_run(error, files.telemetry.as_ref())),
        };

    let drafts = [
        files.telemetry.map(|output| (output, Vec::new())),
        files.animation.zip(animation),
        files.recording.zip(recording),
        files.report.zip(report.map(String::into_bytes)),
    ];
    files::finish(drafts.into_iter().flatten())?;
    Ok(summary)
}

fn run_with_progress<'a>(
    scene: &Scene,
    sim: Simulation<RapierHost>,
    goal: Goal,
    outputs: Outputs<&'a mut Output>,
    rival: Option<Rival>,
) -> Result<Finished<&'a mut Output>, Error> {
    let mut run = Run::new(scene, sim, goal, outputs)?.with_rival(rival);
    let mut progress = Progress::new();
    while !run.is_over() {
        progress.show(run.sim().time(), || run.share_done());
        run.advance()?;
    }
    progress.finish();
    run.finish()
}

/// Warns of any vehicle that will not run as its user may expect.
fn warn_of_racers(sim: &Simulation<RapierHost>) {
    if is_far_from_origin(sim) {
        warn("a vehicle starts over 10 km from the origin, where positions are coarse; move the track nearer");
    }
    if let Some(racer) = sim.racers().iter().find(|racer| racer.driver() == Driver::Player) {
        warn(&format!("{} is for a player, and has no input here; --driver auto drives it", racer.name()));
    }
}

/// Says where any report was written: at the end of a command's `text`, or on standard error if that is JSON.
pub fn mention_report(flags: &RideFlags, text: &mut String) {
    let Some(path) = &flags.report else { return };
    let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
    let line = format!("report: {}", printable(&path.to_string_lossy()));
    if flags.json {
        tell(&line);
    } else {
        *text += &format!("\n{line}");
    }
}
