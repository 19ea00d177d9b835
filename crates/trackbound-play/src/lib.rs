//! The playground: drive a track, tune the vehicle and reshape the track while it runs.
//!
//! All that needs no window is a session of `trackbound-tools`. `view` draws that with `bevy_trackbound`, `ui` has the
//! panels, and `input` has the controls. This library is for the program's own tests, and may change.

// Bevy's queries are their types, and naming each would only move them away from their use.
#![allow(clippy::type_complexity)]

mod game;
mod input;
mod ui;
mod view;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_trackbound::trackbound_io::Rival;
use clap::Parser;
use trackbound_tools::Disk;
use trackbound_tools::edit::{Draft, Lineup, Session};

pub use game::{Game, Mode, Notice};
pub use input::plugin as input_plugin;

/// The exit status for bad input, and for a machine that cannot show a window.
const FAILURE: u8 = 2;

/// Drive a track, tune the vehicle and reshape the track while it runs
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A scene, a built-in scene by name, or a track file of any kind
    #[arg(default_value = "inversion")]
    file: PathBuf,
    /// A preset, or a vehicle file, in place of the scene's
    #[arg(long, value_name = "PRESET|FILE")]
    vehicle: Option<String>,
    /// How many others race it
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=15))]
    opponents: u32,
    /// A recording or a ghost to race, with the time gap to it
    #[arg(long, value_name = "FILE")]
    rival: Option<PathBuf>,
    /// The panel to start in
    #[arg(long, value_enum, default_value_t = Mode::Drive)]
    mode: Mode,
    /// Write a PNG picture of the window, under the automatic driver, and stop
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Let the picture replace a file that Trackbound did not write
    #[arg(long, requires = "screenshot")]
    force: bool,
    /// When to take it
    #[arg(long, value_name = "SECONDS", requires = "screenshot", default_value_t = 5.0, value_parser = seconds)]
    at: f64,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds)).ok_or("it must be from 0 to 3600")
}

/// Does what the command line says.
pub fn main() -> ExitCode {
    play(Args::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(FAILURE)
    })
}

/// Starts the scene that the arguments name.
fn start(args: &Args) -> Result<Game, Box<dyn Error>> {
    let mut lineup = Lineup::default();
    lineup.vehicle = args.vehicle.clone();
    lineup.opponents = args.opponents;
    let session = Session::new(Draft::open(Arc::new(Disk), &args.file)?, lineup).map_err(|error| match error {
        trackbound_tools::Error::Option { name, cause } if name == "vehicle" => format!("--vehicle: {cause}"),
        trackbound_tools::Error::NoRoom(cause) => format!("--opponents: {cause}"),
        other => other.to_string(),
    })?;
    let mut game = Game::new(session);
    game.set_rival(args.rival.as_ref().map(Rival::read).transpose()?);
    game.set_mode(args.mode);
    Ok(game)
}

fn play(args: Args) -> Result<ExitCode, Box<dyn Error>> {
    let mut game = start(&args)?;
    let shot = args.screenshot.map(|path| view::Shot::new(&path, &mut game, args.at, args.force)).transpose()?;

    explain_missing_display();
    let window = WindowPlugin { close_when_requested: false, ..default() };
    let log = bevy::log::LogPlugin { level: bevy::log::Level::ERROR, ..default() };
    let render = bevy::render::RenderPlugin { synchronous_pipeline_compilation: shot.is_some(), ..default() };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(window).set(log).set(render), view::plugin, ui::plugin, input::plugin));
    app.insert_resource(game);
    if let Some(shot) = shot {
        app.insert_resource(shot);
    }
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::from(FAILURE) })
}

/// Bevy can only panic when there is no display or no graphics driver.
fn explain_missing_display() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let missing = match panic.payload_as_str().unwrap_or_default() {
            cause if cause.contains("event loop") => "there is no display to open a window on",
            cause if cause.contains("GPU") || cause.contains("wgpu surface") => {
                "there is no graphics driver for Vulkan, Metal or DirectX 12"
            }
            _ => return usual(panic),
        };
        eprintln!("error: {missing}. `trackbound run` needs neither a display nor a driver.");
        std::process::exit(FAILURE.into());
    }));
}
