//! The `trackbound` command: drive a track file and measure the ride.

mod args;
mod check;
mod convert;
mod failure;
mod info;
mod input;
mod new;
mod output;
mod replay;
mod report;
mod run;
mod spec;
mod spread;

use std::process::ExitCode;

use clap::Parser;
use trackbound::scene::{scene_schema, vehicle_schema};

use args::{Cli, Command, Subject};
use failure::Failure;

/// A long track takes hundreds of megabytes, and the system's allocator spends a quarter of the time on fresh pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit statuses for faults in a track or a replay that differs, and for bad input.
const FAULTS: u8 = 1;
const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    obey(Cli::parse().command).unwrap_or_else(|failure| {
        failure.report();
        ExitCode::from(BAD_INPUT)
    })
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
