//! The playground: drive a track, tune the vehicle and reshape the track while it runs.
//!
//! A [`Game`] is all of it that needs no window. `view` draws that with `bevy_trackbound`, and `ui` has the panels. This
//! library is for the program's own tests, and may change.

#![doc(hidden)]
// Bevy's queries are their types, and naming each would only move them away from their use.
#![allow(clippy::type_complexity)]

mod casting;
mod draft;
mod files;
mod game;
mod input;
mod profile;
mod text;
mod ui;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use bevy::prelude::*;
use clap::Parser;
pub use draft::Draft;
pub use files::Errand;
pub use game::{Game, HZ, Mode};
pub use input::{Ramps, plugin as input_plugin};
pub use profile::Profile;
pub use text::Text;

/// The exit status for bad input, and for a machine that cannot show a window.
const CANNOT: u8 = 2;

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
        ExitCode::from(CANNOT)
    })
}

fn play(args: Args) -> Result<ExitCode, String> {
    let mut game = Game::new(Draft::open(&args.file)?, args.vehicle, args.opponents)?;
    game.set_mode(args.mode);
    let shot = args.screenshot.map(|path| view::Shot::new(&path, &mut game, args.at, args.force)).transpose()?;

    explain_missing_display();
    let window = WindowPlugin { close_when_requested: false, ..default() };
    let log = bevy::log::LogPlugin { level: bevy::log::Level::ERROR, ..default() };
    let render = bevy::render::RenderPlugin { synchronous_pipeline_compilation: shot.is_some(), ..default() };
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(window).set(log).set(render), view::plugin, ui::plugin, input::plugin))
        .insert_resource(game);
    if let Some(shot) = shot {
        app.insert_resource(shot);
    }
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::from(CANNOT) })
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
        std::process::exit(CANNOT.into());
    }));
}
