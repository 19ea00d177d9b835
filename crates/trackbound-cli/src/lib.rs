//! The `trackbound` command: drive a track file and measure the ride.
//!
//! This library is for the playground, which builds scenes and writes reports exactly as the command does. Its interface is
//! not for other programs, and may change.

#![doc(hidden)]

mod args;
mod check;
mod convert;
mod failure;
mod files;
mod info;
mod input;
mod new;
mod output;
mod replay;
mod report;
mod run;
mod spec;
mod spread;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use trackbound::scene::{Stage, scene_schema, vehicle_schema};
use trackbound::sim::RunLimit;
use trackbound_io::Document;

use args::{Cli, Command, RideFlags, Subject};
use failure::Failure;

/// The exit statuses for faults in a track or a replay that differs, and for bad input.
const FAULTS: u8 = 1;
const BAD_INPUT: u8 = 2;

/// Does what the command line says.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| with_report_tip(error).exit());
    files::watch_for_interrupts();
    obey(cli.command).unwrap_or_else(|failure| {
        failure.report();
        ExitCode::from(BAD_INPUT)
    })
}

/// People look for a command `report`, and the nearest in spelling is `replay`.
fn with_report_tip(mut error: clap::Error) -> clap::Error {
    if error.get(ContextKind::InvalidSubcommand) == Some(&ContextValue::String("report".to_owned())) {
        let tip = "`run` and `check` write a report: trackbound check FILE --report report.html";
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn obey(command: Command) -> Result<ExitCode, Failure> {
    let (text, has_faults) = match command {
        Command::Run(args) => (run::run(&args)?, false),
        Command::Info(args) => (info::info(&args)?, false),
        Command::Check(args) => check::check(&args)?,
        Command::Replay(args) => replay::replay(&args)?,
        Command::Convert(args) => (convert::convert(&args)?, false),
        Command::New(args) => (new::new(&args)?, false),
        Command::Schema { of: Subject::Scene } => (scene_schema(), false),
        Command::Schema { of: Subject::Vehicle } => (vehicle_schema(), false),
    };
    output::print(text.trim_end())?;
    Ok(if has_faults { ExitCode::from(FAULTS) } else { ExitCode::SUCCESS })
}

fn ride_flags(flags: &[String]) -> Result<RideFlags, String> {
    let words = ["trackbound", "run"].into_iter().chain(flags.iter().map(String::as_str));
    match Cli::try_parse_from(words).map_err(|error| error.to_string())?.command {
        Command::Run(args) => Ok(args.ride),
        _ => unreachable!("the second word is `run`"),
    }
}

/// Lays `run`'s `flags` over a document's scene, and builds that.
pub fn build(document: &mut Document, flags: &[String]) -> Result<Stage, String> {
    let flags = ride_flags(flags)?;
    input::build(document, &flags.track, Some(&flags.vehicle)).map_err(|failure| failure.to_string())
}

/// Checks and rides a document that has been [built](build), and writes the report. It replaces any file at `path`, so
/// ask the user first.
pub fn report(document: &Document, path: &Path) -> Result<(), String> {
    let flags = RideFlags { report: Some(path.to_owned()), force: true, ..ride_flags(&[])? };
    let write = || {
        let stage = document.build()?;
        let files = run::Files::create(document, &flags, [None; 3])?;
        let faults = check::faults(&stage, flags.hz)?;
        run::simulate(document.scene(), stage, &flags, RunLimit::new(Some(1), None), files, &faults)
    };
    write().map(drop).map_err(|failure| failure.to_string())
}
