//! Files of format 1, which every release must open. They are never edited. The saved game and the recording are with their
//! own kinds' tests.

use std::path::{Path, PathBuf};

use trackbound::prelude::*;
use trackbound::scene::Model;
use trackbound_io::{Document, Ghost, Recording, read_vehicle};
use trackbound_rapier::RapierHost;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/format-1").join(name)
}

#[test]
fn a_scene_has_the_same_tracks_and_cast_and_runs() {
    let document = Document::read(file("scene.toml")).unwrap();
    let stage = document.build().unwrap();
    let lengths = [1722.6, 184.3, 102.1, 157.1, 123.8, 50.0, 100.0, 616.2];
    assert_eq!((document.warnings().count(), stage.tracks.tracks().len()), (0, lengths.len()));
    for (track, length) in stage.tracks.tracks().iter().zip(lengths) {
        assert!((track.length() - length).abs() < 0.1, "{} is {} m", track.name(), track.length());
    }
    assert_eq!(
        (stage.tracks.junctions().len(), stage.tracks.tracks()[0].zones().len(), stage.sections.len()),
        (3, 3, 4)
    );
    assert_eq!((stage.props.len(), stage.entrants.len(), stage.trains.len(), stage.rules.laps), (4, 4, 1, Some(2)));
    assert_eq!((stage.entrants[0].settings.mass, stage.entrants[0].settings.engine.power), (1050.0, 210_000.0));

    let mut sim = Simulation::new(RapierHost::new(), stage, 60.0).unwrap();
    for _ in 0..600 {
        sim.tick();
    }
    assert!(
        sim.racers().iter().all(|racer| racer.tally().top_speed > 10.0) && sim.ride().trains()[0].travelled() > 5.0
    );
}

#[test]
fn a_vehicle_has_its_values() {
    let Model::Vehicle(settings) = read_vehicle(file("vehicle.toml")).unwrap() else { panic!("it is no train") };
    assert_eq!((settings.mass, settings.wheels[0].position.x, settings.thrusters.len()), (1050.0, -0.85, 3));
    assert!((settings.grind.angle.to_degrees() - 90.0).abs() < 1e-4);
}

#[test]
fn a_ghost_has_the_poses_of_the_recording_that_it_was_taken_from() {
    let recording = Recording::read(file("run.rec")).unwrap();
    let ghost = Ghost::read(file("run.ghost")).unwrap();
    assert_eq!((ghost.name(), ghost.duration(), ghost.pose(1.5)), ("grip", 2.0, recording.ghosts()[0].pose(1.5)));
}
