//! Recordings and ghosts.

use trackbound::glam::{Quat, Vec3};
use trackbound::host::Host;
use trackbound::race::Driver;
use trackbound::scene::Model;
use trackbound::sim::{Act, RacerId, Simulation};
use trackbound::vehicle::Body;
use trackbound_io::{Document, Ghost, Recorder, Recording, Verdict};
use trackbound_proof::{RACE, scenes, start};
use trackbound_rapier::RapierHost;
use trackbound_rapier::rapier3d::prelude::RigidBodyBuilder;
use trackbound_tools::Replay;

use crate::player::mashing;

type Sim = Simulation<RapierHost>;

/// Records so many ticks, and lets the `game` have its way before each.
fn record(scene: &str, ticks: u64, mut game: impl FnMut(&mut Sim)) -> Vec<u8> {
    let mut sim = start(scene, 60.0).unwrap();
    let mut recorder = Recorder::new(Document::parse("a.toml", scene).unwrap().scene(), &sim).unwrap();
    while sim.ticks() < ticks {
        game(&mut sim);
        sim.tick();
        recorder.record(&sim);
    }
    recorder.finish().unwrap()
}

fn verdict(bytes: &[u8]) -> Verdict {
    Recording::from_bytes("a.rec", bytes).unwrap().replay(RapierHost::new(), |_| ()).unwrap()
}

#[test]
fn every_scene_replays() {
    for (name, scene) in scenes() {
        assert_eq!(verdict(&record(scene, 1200, |_| ())), Verdict::Same, "{name}");
    }
}

#[test]
fn a_run_replays_without_a_body_of_the_games_that_touched_nothing() {
    let bytes = record(RACE, 120, |sim| {
        if sim.ticks() == 0 {
            sim.host_mut().world_mut().insert_body(RigidBodyBuilder::dynamic().translation(Vec3::X * 5000.0));
            assert_ne!(sim.hash(), sim.scene_hash());
        }
    });
    assert_eq!(verdict(&bytes), Verdict::Same);
}

#[test]
fn players_controls_and_changes_of_driver_replay_also_after_a_rollback() {
    let mut saved = None;
    let bytes = record(RACE, 900, |sim| {
        match sim.ticks() {
            300 if saved.is_none() => saved = Some((sim.snapshot(), true)),
            420 => saved.iter_mut().filter(|saved| saved.1).for_each(|saved| {
                sim.restore(&saved.0);
                saved.1 = false;
            }),
            _ => {}
        }
        // The `fast` car has a gear lever. It is played otherwise the second time.
        let player = usize::from(saved.as_ref().is_some_and(|saved| saved.1));
        match sim.ticks() {
            100..700 => sim.set_controls(RacerId(5), mashing(player, sim.ticks())),
            _ => sim.set_driver(RacerId(5), Driver::Auto),
        }
    });
    assert_eq!(verdict(&bytes), Verdict::Same);
}

#[test]
fn the_first_tick_that_differs_is_named() {
    for tick in [1, 137, 200] {
        let nudged = record(RACE, 200, |sim| {
            if sim.ticks() + 1 == tick {
                let racer = &sim.racers()[8];
                let id = racer.body_id();
                let body = Body { velocity: racer.body().velocity + Vec3::X, ..*racer.body() };
                sim.host_mut().write(id, &body);
            }
        });
        assert_eq!(verdict(&nudged), Verdict::Differs(tick));
        let recording = Recording::from_bytes("a.rec", &nudged).unwrap();
        let text = Replay::run(&recording, RapierHost::new(), None).unwrap().describe("a.rec", "");
        assert!(text.contains("physics engine directly"), "{text}");
    }
}

/// A resolved scene names a preset, and overrules all of it.
#[test]
fn a_resolved_scene_owes_nothing_to_its_presets() {
    for name in Model::presets() {
        let scene =
            Document::parse("a.toml", &format!("[[vehicle]]\npreset = '{name}'")).unwrap().scene().resolved().unwrap();
        let mut entry = scene.vehicle[0].clone();
        let expected = Model::preset(name).unwrap();
        for other in Model::presets().filter(|&other| (other == "coaster") == (name == "coaster")) {
            entry.preset = Some(other.to_owned());
            assert_eq!(entry.model().unwrap(), expected, "{name} over {other}");
        }
    }
}

#[test]
fn any_cut_or_change_is_refused() {
    let bytes = record("[[track]]\npoints = [[0, 0, 0], [0, 0, -99]]\n[[vehicle]]", 30, |_| ());
    let cause = |bytes: &[u8]| Recording::from_bytes("a.rec", bytes).err().unwrap().to_string();
    for at in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[at] ^= 1 << (at % 8);
        assert!(cause(&bytes[..at]).starts_with("a.rec: the recording is cut short"));
        assert!(["altered", "cut short", "not a Trackbound"].iter().any(|words| cause(&altered).contains(words)));
    }
    assert!(cause(&[&bytes[..], b"\n"].concat()).contains("altered"));
}

/// It is `trackbound run --seconds 2 --record`, with its physics version set to 0.
#[test]
fn a_recording_of_format_1_and_of_other_physics_still_plays_its_poses() {
    let recording = Recording::from_bytes("a.rec", include_bytes!("../files/format-1/run.rec")).unwrap();
    assert_eq!(recording.replay(RapierHost::new(), |_| panic!()).unwrap(), Verdict::OtherPhysics(0));
    assert_eq!((recording.ticks(), recording.stage().unwrap().entrants[0].settings.mass), (120, 1200.0));
    assert!(recording.ghosts()[0].pose(0.0).unwrap().0.abs_diff_eq(Vec3::new(0.0, 0.54, -4.98), 0.01));
    let acts: Vec<_> = recording.acts().map(|recorded| (recorded.tick, recorded.act)).collect();
    assert_eq!(acts, [(0, Act::set_driver(RacerId(0), Driver::Auto))]);
    assert!(recording.ghosts()[0].pose(2.0).unwrap().0.z < -20.0);
}

#[test]
fn a_ghost_follows_its_vehicle_between_keys_and_is_small() {
    let mut poses = Vec::new();
    let bytes = record(scenes().next().unwrap().1, 3600, |sim| poses.push(sim.racers()[0].pose(1.0)));
    let ghost = Recording::from_bytes("a.rec", &bytes).unwrap().ghosts()[0].clone();
    let ghost = Ghost::from_bytes("a.ghost", &ghost.to_bytes().unwrap()).unwrap();
    let worst = poses.iter().zip(0..).fold((0.0_f32, 0.0_f32), |worst, (pose, tick)| {
        let (position, rotation) = ghost.pose(f64::from(tick) / 60.0).unwrap();
        (worst.0.max(position.distance(pose.0)), worst.1.max((rotation * pose.1.conjugate()).xyz().length() * 2.0))
    });
    let sizes = (ghost.to_bytes().unwrap().len(), bytes.len());
    println!("within {worst:?} m and radians; a minute's ghost and recording are {sizes:?} bytes");
    assert!(worst.0 < 0.005 && worst.1 < 0.01 && sizes.0 < 8000 && sizes.1 < 20_000);
}

#[test]
fn a_ghost_does_not_slide_to_where_it_was_put_or_take_a_bad_pose() {
    let mut ghost = Ghost::new("");
    assert_eq!(ghost.pose(0.0), None);
    for tick in 0..120_u8 {
        ghost.record(
            f64::from(tick) / 60.0,
            Vec3::X * (f32::from(tick) + if tick > 60 { 500.0 } else { 0.0 }),
            Quat::IDENTITY,
        );
        ghost.record(f64::from(tick) / 60.0, Vec3::NAN, Quat::IDENTITY);
    }
    assert!(
        (-9..300)
            .map(|step| ghost.pose(f64::from(step) / 130.0).unwrap().0.x)
            .all(|x| (0.0..=60.0).contains(&x) || (563.0..=619.0).contains(&x))
    );
    assert!(ghost.pose(f64::NAN).unwrap().0.is_finite());
}
