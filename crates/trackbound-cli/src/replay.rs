//! `trackbound replay`: run a recording again, and verify it.

use std::io::Write;

use trackbound::host::{BufferedHost, Host};
use trackbound_io::{FileKind, Recording};
use trackbound_rapier::RapierHost;
use trackbound_tools::Replay;

use crate::failure::Failure;
use crate::output::Answer;
use crate::{args, files};

pub fn replay(args: &args::Replay) -> Result<Answer, Failure> {
    let recording = Recording::read(&args.file)?;
    let wanted = [(args.telemetry.as_deref(), FileKind::Telemetry)];
    let [mut telemetry] = files::create(wanted, std::iter::once(args.file.as_path()), args.force)?;
    let writer = telemetry.as_mut().map(|output| output as &mut dyn Write);
    let engineless = BufferedHost::new();
    let replay = if recording.host() == Some(engineless.name()) {
        Replay::run(&recording, engineless, writer)
    } else {
        Replay::run(&recording, RapierHost::new(), writer)
    };
    let replay = replay.map_err(|error| Failure::of_run(error, telemetry.as_ref()))?;
    files::finish(telemetry.map(|output| (output, Vec::new())))?;

    let text = if args.json {
        replay.to_json().to_string()
    } else {
        replay.describe(&args.file.to_string_lossy(), "--telemetry writes them")
    };
    Ok(Answer { text, has_faults: replay.first_difference().is_some() })
}
