//! The runs whose hashes are pinned. They read no file and no clock, so that they also run as bare WebAssembly.

#[cfg(doctest)]
mod manual;

use trackbound::fleet::{Fleet, Options};
use trackbound::race::Entrant;
use trackbound::sim::Simulation;
use trackbound::track::TrackId;
use trackbound::vehicle::{Settings, Start};
use trackbound_io::{BUILT_IN, Document};
use trackbound_rapier::RapierHost;

/// Each line is a scene's name and its hash.
pub const PINNED: &str = include_str!("../hashes.txt");
/// A field that races and collides, which no built-in scene has.
pub const RACE: &str = include_str!("../race.toml");
/// A kart, a bike, a semi and an engine that revs.
const HANDLING: &str = include_str!("../handling.toml");
/// At 60 Hz, this is long enough for every scene to do all that it does.
const TICKS: u32 = 80 * 60;

/// Every built-in scene, the race and the handling: each with its name.
pub fn scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.iter().copied().chain([("race", RACE), ("handling", HANDLING)])
}

/// A scene's simulation.
///
/// # Errors
/// If the scene is wrong.
pub fn start(scene: &str, hz: f64) -> Result<Simulation<RapierHost>, Box<dyn std::error::Error>> {
    Ok(Simulation::new(RapierHost::new(), Document::parse("scene.toml", scene)?.build()?, hz)?)
}

/// [`PINNED`], as it comes out here.
pub fn lines() -> impl Iterator<Item = String> {
    let fleets = [("cars", &["grip", "drift", "fast"][..]), ("craft", &["hover"])].into_iter();
    scenes().map(line).chain(fleets.map(|(name, presets)| describe(&format!("fleet-of-{name}"), fleet(presets))))
}

/// The hash of a fleet of these presets on `inversion`, in whatever lanes the processor has.
fn fleet(presets: &[&str]) -> Result<u64, Box<dyn std::error::Error>> {
    let stage = Document::built_in("inversion").ok_or("it is not built in")?.build()?;
    let mut fleet = Fleet::new(stage.tracks.tracks()[0].clone(), Options::default().with_threads(1))?;
    for (index, preset) in (0..21).zip(presets.iter().cycle()) {
        fleet.add(&Entrant::new(Settings::preset(preset)?, Start::at(TrackId(0), f64::from(index) * 50.0)))?;
    }
    Ok((0..TICKS / 60).fold(0, |all, _| {
        fleet.run(60);
        all.rotate_left(1) ^ fleet.hash()
    }))
}

/// A scene's line. It covers every tick, since a respawn could hide a difference.
fn line((name, scene): (&str, &str)) -> String {
    let hash = start(scene, 60.0).map(|mut sim| {
        (0..TICKS).fold(0_u64, |all, _| {
            sim.tick();
            all.rotate_left(1) ^ sim.hash()
        })
    });
    describe(name, hash)
}

fn describe(name: &str, hash: Result<u64, Box<dyn std::error::Error>>) -> String {
    hash.map_or_else(|error| format!("{name}: {error}"), |hash| format!("{name} {hash:016x}"))
}
