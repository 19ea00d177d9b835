//! `trackbound check`: what will go wrong on a track, and where.

use trackbound::check::MAX_RIDERS;
use trackbound_tools::FaultList;
use trackbound_tools::run::Goal;

use crate::args::Check;
use crate::failure::Failure;
use crate::output::{Answer, JSON_LISTS_ALL, warn};
use crate::simulate::{RunFiles, RunPaths, find_faults, load, mention_report, simulate};

pub fn check(args: &Check) -> Result<Answer, Failure> {
    let flags = &args.ride;
    let (document, stage) = load(&args.file, flags)?;
    let files = RunFiles::create(&document, flags, &RunPaths::default())?;
    if stage.entrants.len().max(stage.trains.len()) > MAX_RIDERS {
        warn(&format!("only the first {MAX_RIDERS} vehicles, or trains, are tried"));
    }
    let faults = find_faults(&stage, flags.hz)?;
    let has_faults = !faults.is_empty();
    let list = FaultList { name: &document.scene().name, tracks: &stage.tracks, faults: &faults };
    let mut text = if flags.json { list.to_json().to_string() } else { list.describe(JSON_LISTS_ALL) };
    if flags.report.is_some() {
        simulate(document.scene(), stage, flags.hz, Goal::laps(1), files, faults, None)?;
        mention_report(flags, &mut text);
    }
    Ok(Answer { text, has_faults })
}
