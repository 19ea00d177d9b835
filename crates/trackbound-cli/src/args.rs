//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use trackbound::Value;
use trackbound::race::Driver;
use trackbound::scene::{Axis, Line};
use trackbound::track::{Anchor, Drawn, Kind, Roll};
use trackbound_tools::run::Goal;

/// Track and vehicle physics for games: drive a track file and measure the ride.
#[derive(Parser)]
#[command(name = "trackbound", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate a scene, a built-in scene or a bare track file
    #[command(allow_negative_numbers = true, args_override_self = true)]
    Run(Box<Run>),
    /// Say what is in a scene or a track file, or measure a vehicle
    #[command(allow_negative_numbers = true, args_override_self = true)]
    Info(Info),
    /// Say what will go wrong on a track, and where; the exit status is 1 if anything will
    #[command(allow_negative_numbers = true, args_override_self = true)]
    Check(Box<Check>),
    /// Write a track or a scene as another kind of file
    #[command(allow_negative_numbers = true, args_override_self = true)]
    Convert(Convert),
    /// Write a commented scene to start from
    New(New),
    /// Run a recording again and verify it; the exit status is 1 if it differs
    Replay(Replay),
    /// Print the JSON Schema of a scene file or a vehicle file, for an editor
    Schema {
        #[arg(default_value = "scene")]
        of: Subject,
    },
}

#[derive(Args)]
pub struct Convert {
    /// A scene, a track file of any kind, a glTF level, or the name of a built-in scene
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// .toml (a scene), .csv (a table), .nl2.csv or .nl2elem (NoLimits 2), .tres or .tscn (Godot 4), .obj (lines) or .glb (meshes)
    #[arg(value_name = "OUT")]
    pub output: PathBuf,
    /// Write a coaster's rails or its heartline [default: the line that was drawn]
    #[arg(long, value_name = "rails|heartline", value_parser = word::<Drawn>)]
    pub write: Option<Drawn>,
    /// How far a .nl2elem or a .glb may be from the true shape; more gives fewer vertices [default: 0.005, or 0.01 for .glb]
    #[arg(long, value_name = "M")]
    pub tolerance: Option<f64>,
    /// Put the columns that hold up coasters and rails in a .glb
    #[arg(long)]
    pub supports: bool,
    /// Let an output replace a file that Trackbound did not write, or that has been edited since
    #[arg(long)]
    pub force: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub track: TrackFlags,
}

#[derive(Args)]
pub struct Info {
    /// A scene, a vehicle, a track file of any kind, a glTF level, or the name of a built-in scene or a preset
    pub file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Change a setting of the vehicle before it is measured
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    pub set: Vec<(String, Value)>,
    /// Ticks a second, for measuring a vehicle
    #[arg(long, value_name = "N", default_value_t = 60.0)]
    pub hz: f64,
    #[command(flatten)]
    pub track: TrackFlags,
}

#[derive(Args)]
pub struct Run {
    /// A scene, a track file of any kind, a glTF level, or the name of a built-in scene
    #[arg(default_value = "inversion")]
    pub file: PathBuf,
    /// Write a row for each vehicle at each tick
    #[arg(long, value_name = "F.csv")]
    pub telemetry: Option<PathBuf>,
    /// Write the run as glTF that plays in Blender
    #[arg(long, value_name = "F.glb")]
    pub animation: Option<PathBuf>,
    /// Write a recording that `replay` can verify
    #[arg(long, value_name = "F.rec")]
    pub record: Option<PathBuf>,
    /// Race a recording or a ghost, and give the time gap to it
    #[arg(long, value_name = "F")]
    pub rival: Option<PathBuf>,
    /// Run exactly this long; with --laps, at most this long
    #[arg(long, value_name = "T", value_parser = seconds)]
    pub seconds: Option<f64>,
    /// Stop after this many laps, or when nothing is getting any further [default: the race's, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub laps: Option<u32>,
    /// Run the vehicles as a fleet: on one road, through each other, with no physics engine, and far faster
    #[arg(long, conflicts_with_all = ["animation", "record", "rival", "report", "grid"])]
    pub fleet: bool,
    /// How many threads a fleet has [default: one for each core]
    #[arg(long, value_name = "N", requires = "fleet", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub ride: RideFlags,
}

#[derive(Args)]
pub struct Check {
    /// A scene, a track file of any kind, a glTF level, or the name of a built-in scene
    pub file: PathBuf,
    #[command(flatten)]
    pub ride: RideFlags,
}

#[derive(Args)]
pub struct Replay {
    /// What `run --record` wrote
    pub file: PathBuf,
    /// Write a row for each vehicle at each tick
    #[arg(long, value_name = "F.csv")]
    pub telemetry: Option<PathBuf>,
    /// Let an output replace a file that Trackbound did not write, or that has been edited since
    #[arg(long)]
    pub force: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct New {
    /// The file to write; .toml is added
    pub name: PathBuf,
    /// What kind of ride it is
    #[arg(long, short, alias = "kind", default_value = "road")]
    pub template: Template,
    /// Replace a file of that name
    #[arg(long)]
    pub force: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Template {
    Road,
    Magnet,
    Hover,
    #[value(alias = "rail")]
    Grind,
    Coaster,
    Vehicle,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Subject {
    Scene,
    Vehicle,
}

#[derive(Args)]
pub struct RideFlags {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Write a page with the track, the ride and its faults
    #[arg(long, value_name = "F.html")]
    pub report: Option<PathBuf>,
    /// Let an output replace a file that Trackbound did not write, or that has been edited since
    #[arg(long)]
    pub force: bool,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 60.0)]
    pub hz: f64,
    #[command(flatten)]
    pub track: TrackFlags,
    #[command(flatten)]
    pub vehicle: VehicleFlags,
}

#[derive(Args)]
#[command(next_help_heading = "How to read the track")]
pub struct TrackFlags {
    /// Take only the curve of this name from the file; one * stands for any text [default: all of them]
    #[arg(long, value_name = "NAME")]
    pub curve: Option<String>,
    /// What it is for [default: the file's, or what its vehicle needs]
    #[arg(long, value_name = "road|guide|rail|coaster", value_parser = word::<Kind>)]
    pub kind: Option<Kind>,
    /// The road's width everywhere [default: the file's, or 12]
    #[arg(long, value_name = "M")]
    pub width: Option<f64>,
    /// Make it a magnetic road
    #[arg(long)]
    pub magnet: bool,
    /// Leave its edges open
    #[arg(long)]
    pub no_barriers: bool,
    /// Make it a circuit [default: if its ends meet]
    #[arg(long, conflicts_with = "open")]
    pub closed: bool,
    /// Leave its ends apart
    #[arg(long)]
    pub open: bool,
    /// Multiply the file's positions and widths
    #[arg(long, value_name = "K")]
    pub scale: Option<f64>,
    /// Which axis is up in the file
    #[arg(long, value_name = "y|z", value_parser = word::<Axis>)]
    pub up: Option<Axis>,
    /// Smooth noisy points, moving none further than this [default: up to 0.2 for a surveyed circuit, or 0]
    #[arg(long, value_name = "M")]
    pub smooth: Option<f64>,
    /// How the line is drawn from the points [default: spline]
    #[arg(long, value_name = "spline|polyline|nurbs", value_parser = word::<Line>)]
    pub line: Option<Line>,
    /// What the bank is measured from [default: the file's up directions, or level]
    #[arg(long, value_name = "level|transport|up", value_parser = word::<Roll>)]
    pub roll: Option<Roll>,
    /// Leave out the file's banks or tilts
    #[arg(long)]
    pub no_bank: bool,
    /// Bank the bends for this speed
    #[arg(long, value_name = "M/S")]
    pub design_speed: Option<f64>,
    /// How far a coaster's riders' hearts are above its rails [default: 0]
    #[arg(long, value_name = "M")]
    pub heartline: Option<f64>,
    /// Which of those two the file's line is [default: rails]
    #[arg(long, value_name = "rails|heartline", value_parser = word::<Drawn>)]
    pub drawn: Option<Drawn>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "What rides it")]
pub struct VehicleFlags {
    /// A vehicle file, or grip, drift, heavy, bouncy, fast, trike, plane, hover, maglev, board, kart, bike, semi or coaster [default: the scene's,
    /// or grip on a road and coaster on a coaster track]
    #[arg(long, value_name = "PRESET|FILE")]
    pub vehicle: Option<String>,
    /// Change a setting, as in engine.power=150000
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    pub set: Vec<(String, Value)>,
    /// No drag, rolling friction, engine braking or rail friction
    #[arg(long)]
    pub lossless: bool,
    /// The automatic driver, no input, or full brake [default: auto]
    #[arg(long, value_name = "auto|coast|brake")]
    pub driver: Option<Driver>,
    /// Have the automatic driver take the racing line, with a skill from 0 to 1 [default: it keeps to its lane]
    #[arg(long, value_name = "K")]
    pub skill: Option<f32>,
    /// The distance of its middle along the track, or a name such as "loop - 50"
    #[arg(long, value_name = "M")]
    pub start: Option<Anchor>,
    /// How far to the right it starts
    #[arg(long, value_name = "M")]
    pub offset: Option<f64>,
    /// How far above its ride height it starts
    #[arg(long, value_name = "M")]
    pub drop: Option<f64>,
    /// How fast it starts; negative rolls backwards
    #[arg(long, value_name = "M/S")]
    pub speed: Option<f64>,
    /// Spread this many along the track
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub count: Option<u32>,
    /// Line them up behind the start, or behind --start, and count down
    #[arg(long)]
    pub grid: bool,
    /// Let them pass through each other
    #[arg(long)]
    pub ghosts: bool,
    /// Run a ghost with no losses beside each, for comparison
    #[arg(long)]
    pub twin: bool,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| Goal::SECONDS.contains(seconds)).ok_or("expected a number from 0 to 10000000")
}

/// One of the words that a scene file takes for the same key.
fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let read = T::deserialize(StrDeserializer::<serde::de::value::Error>::new(&text.to_lowercase()));
    read.map_err(|error| error.to_string().replace("variant", "word"))
}

/// The value is written as in a scene file, but a word needs no quotes.
fn setting(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or("expected KEY=VALUE")?;
    let value = value.trim();
    let as_toml = || Value::deserialize(toml::de::ValueDeserializer::parse(value).ok()?).ok();
    let value = value.parse().ok().map(Value::Number).or_else(as_toml).unwrap_or_else(|| Value::Text(value.to_owned()));
    Ok((key.trim().to_owned(), value))
}
