//! The runs whose hashes are pinned. They read no file and no clock, so that they also run as bare WebAssembly.

use trackbound::sim::Simulation;
use trackbound_io::{BUILT_IN, Document};
use trackbound_rapier::RapierHost;

/// Each line is a scene's name and its hash.
pub const PINNED: &str = include_str!("../hashes.txt");
/// A field that races and collides, which no built-in scene has.
pub const RACE: &str = include_str!("../race.toml");
/// At 60 Hz, this is long enough for every scene to do all that it does.
const TICKS: u32 = 80 * 60;

/// Every built-in scene, and the race: each with its name.
pub fn scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.iter().copied().chain([("race", RACE)])
}

/// A scene's simulation.
///
/// # Errors
/// If the scene is wrong.
pub fn start(scene: &str, hz: f64) -> Result<Simulation<RapierHost>, Box<dyn std::error::Error>> {
    Ok(Simulation::new(RapierHost::new(), Document::parse("scene.toml", scene)?.build()?, hz)?)
}

/// A scene's line of [`PINNED`], as it comes out here. It covers every tick, since a respawn could hide a difference.
pub fn line((name, scene): (&str, &str)) -> String {
    let hash = start(scene, 60.0).map(|mut sim| {
        (0..TICKS).fold(0_u64, |all, _| {
            sim.tick();
            all.rotate_left(1) ^ sim.hash()
        })
    });
    hash.map_or_else(|error| format!("{name}: {error}"), |hash| format!("{name} {hash:016x}"))
}
