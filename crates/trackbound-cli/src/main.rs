//! The `trackbound` command: drive a track file and measure the ride.

mod args;
mod convert;
mod failure;
mod info;
mod input;
mod output;
mod run;
mod spec;
mod spread;

use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};

/// The exit status for bad input.
const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Info(args) => info::info(&args),
        Command::Convert(args) => convert::convert(&args),
    };
    match outcome.and_then(|text| output::print(&text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::from(BAD_INPUT)
        }
    }
}
