//! The `trackbound` command: drive a track file and measure the ride.
//!
//! Each command has a file of its own, which turns flags into calls of `trackbound-tools` and prints what those give. It
//! is a library so that the Python package can have the command too.

mod args;
mod check;
mod convert;
mod failure;
mod files;
mod info;
mod input;
mod new;
mod output;
mod progress;
mod replay;
mod run;
mod simulate;

use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use trackbound::scene::{scene_schema, vehicle_schema};

use args::{Cli, Command, Subject};
use failure::Failure;
use output::Answer;

/// The exit status when all is well.
const SUCCESS: u8 = 0;
/// The exit status for a track that has faults, and for a replay that differs.
const FAULTS: u8 = 1;
/// The exit status for bad input.
const BAD_INPUT: u8 = 2;

/// Runs the command with its `arguments`, of which the first is the program's name, and gives its exit status.
///
/// It is the whole of a program: it takes over Ctrl-C, and exits by itself on a wrong flag or on `--help`.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::try_parse_from(arguments).unwrap_or_else(|error| with_report_tip(error).exit());
    files::watch_for_interrupts();
    execute(cli.command).unwrap_or_else(|failure| {
        output::tell(&failure.report());
        BAD_INPUT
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

/// Runs a `command`, and prints its answer.
fn execute(command: Command) -> Result<u8, Failure> {
    let answer: Answer = match command {
        Command::Run(args) => run::run(&args)?.into(),
        Command::Info(args) => info::info(&args)?.into(),
        Command::Check(args) => check::check(&args)?,
        Command::Replay(args) => replay::replay(&args)?,
        Command::Convert(args) => convert::convert(&args)?.into(),
        Command::New(args) => new::new(&args)?.into(),
        Command::Schema { of: Subject::Scene } => scene_schema().into(),
        Command::Schema { of: Subject::Vehicle } => vehicle_schema().into(),
    };
    output::print(answer.text.trim_end()).map_err(|cause| Failure::Write { path: "standard output".into(), cause })?;
    Ok(if answer.has_faults { FAULTS } else { SUCCESS })
}
