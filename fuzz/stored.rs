//! Opens any bytes as a recording, a ghost or a saved game, and uses what it gets. `fuzz/run` starts it.

#![no_main]

use std::cell::RefCell;
use std::path::Path;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use trackbound::sim::{Simulation, Snapshot};
use trackbound_io::{BUILT_IN, Document, Recording, Rival, saved_game_from_bytes, saved_game_text};
use trackbound_rapier::RapierHost;

/// So many ticks show whether a simulation can go on from what it was given.
const TICKS: usize = 3;
/// The size of the format's version, of the contents' length and of the checksum, in bytes.
const WORD: usize = 4;
/// A scene runs for so many ticks before it is saved as a seed.
const SEED_TICKS: usize = 600;

thread_local! {
    /// Each built-in scene, with a snapshot of its start. A saved game is offered to them all.
    static GAMES: RefCell<Vec<(Simulation<RapierHost>, Snapshot<RapierHost>)>> = RefCell::default();
}

/// Starts the games. If `TRACKBOUND_SEEDS` names a folder, a saved game of each is written there.
fn start_games() -> Result<(), Box<dyn std::error::Error>> {
    for (name, scene) in BUILT_IN {
        let mut sim = Simulation::new(RapierHost::new(), Document::parse("fuzz.toml", scene)?.build()?, 60.0)?;
        let start = sim.snapshot();
        if let Some(folder) = std::env::var_os("TRACKBOUND_SEEDS") {
            make_changes(&mut sim)?;
            for _ in 0..SEED_TICKS {
                sim.tick();
            }
            std::fs::write(Path::new(&folder).join(name), saved_game_text(name, &sim.save())?)?;
            sim.restore(&start);
        }
        GAMES.with_borrow_mut(|games| games.push((sim, start)));
    }
    Ok(())
}

/// Changes a `sim` in ways that a saved game holds.
fn make_changes(sim: &mut Simulation<RapierHost>) -> Result<(), trackbound::Error> {
    sim.set_gravity(trackbound::glam::DVec3::NEG_Y * 9.0)?;
    sim.set_rules(trackbound::race::Rules::default().with_laps(2).with_sectors([50.0]))?;
    if let Some(racer) = sim.racers().first() {
        let id = racer.id();
        let settings = racer.vehicle().settings().clone().with_trailers(vec![Default::default()]);
        sim.set_script(id, racer.script().clone());
        sim.set_settings(id, settings)?;
    }
    Ok(())
}

fuzz_target!(init: start_games().expect("the built-in scenes start"), |bytes: &[u8]| {
    if let Ok(recording) = Recording::from_bytes("fuzz.rec", bytes) {
        apply_acts(&recording);
    }
    if let Ok(mut rival) = Rival::from_bytes("fuzz.ghost", bytes) {
        for time in [0.0, 0.5, rival.ghost().duration()] {
            let Some((position, _)) = rival.ghost().pose(time) else { continue };
            rival.update(time, position);
        }
    }
    if let Ok(saved) = saved_game_from_bytes("fuzz.toml", bytes) {
        GAMES.with_borrow_mut(|games| {
            for (sim, start) in games {
                if sim.load(&saved).is_ok() {
                    go_on(sim);
                    sim.restore(start);
                }
            }
        });
    }
});

/// Does all of a `recording`'s acts. A replay would stop at the first tick whose hash has been changed.
fn apply_acts(recording: &Recording) {
    let Ok(stage) = recording.stage() else { return };
    let Ok(mut sim) = Simulation::new(RapierHost::new(), stage, recording.hz()) else { return };
    for recorded in recording.acts() {
        _ = sim.apply(recorded.act);
        sim.tick();
    }
    go_on(&mut sim);
}

/// Runs a `sim` for a little while, in which no vehicle may lose its pose.
fn go_on(sim: &mut Simulation<RapierHost>) {
    for _ in 0..TICKS {
        sim.tick();
    }
    assert!(sim.racers().iter().all(|racer| racer.body().position.is_finite()));
}

// A recording or a ghost is changed inside its envelope, or else its checksum would refuse nearly every try.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, _seed: u32| {
    match mutated_inside(&data[..size], most).filter(|file| file.len() <= most) {
        Some(file) => {
            data[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => fuzzer_mutate(data, size, most),
    }
});

/// A `file` with the same first line and version, and with other contents of at `most` so many bytes.
fn mutated_inside(file: &[u8], most: usize) -> Option<Vec<u8>> {
    let first_line = file.strip_prefix(b"Trackbound ").and(file.iter().position(|&byte| byte == b'\n'))? + 1;
    let (heading, rest) = file.split_at_checked(first_line + WORD)?;
    let mut contents = miniz_oxide::inflate::decompress_to_vec_with_limit(rest.get(WORD..)?, most).ok()?;

    let size = contents.len();
    contents.resize(most, 0);
    let size = fuzzer_mutate(&mut contents, size, most);
    let packed = miniz_oxide::deflate::compress_to_vec(&contents[..size], 1);

    let mut file = [heading, &(packed.len() as u32).to_le_bytes(), &packed].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Some(file)
}
