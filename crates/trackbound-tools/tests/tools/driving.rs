//! Driving, tuning and recording.

use std::collections::VecDeque;

use trackbound::scene::Model;
use trackbound::track::Place;
use trackbound::vehicle::Controls;
use trackbound::view::KeyRamps;
use trackbound_io::{BUILT_IN, Recording, Verdict, read_vehicle};
use trackbound_rapier::RapierHost;
use trackbound_tools::Error;
use trackbound_tools::edit::{FileAction, HZ};

use crate::{Session, file, open, open_with};

const DT: f64 = 1.0 / HZ;

/// What a person would press on seeing this: steer for a point down the road, and brake for the bends ahead.
fn keys(session: &Session) -> Controls {
    let racer = session.racer().unwrap();
    let track = &session.sim().tracks().tracks()[0];
    let body = racer.body();
    let distance = racer.place(session.sim().tracks()).unwrap().distance;
    let speed = f64::from(body.velocity.length());
    let frame = track.frame(distance);
    let bend = |ahead: f64| track.curvature(distance + ahead).dot(track.frame(distance + ahead).right);
    let offset = track.place_near(body.position.as_dvec3(), distance).offset;
    let across = body.velocity.as_dvec3().dot(track.surface(Place::new(distance, offset, 0.0)).right);
    let nose = body.forward().as_dvec3().dot(frame.right) * speed;
    let turning = f64::from(-body.angular_velocity.dot(body.up())) * speed;
    let wanted = speed * speed * bend(0.4 * speed)
        - offset
        - 1.2 * across
        - 0.8 * nose
        - 0.3 * (turning - speed * speed * bend(0.0));
    let is_too_fast =
        (0..30).map(|step| 5.0 * f64::from(step)).any(|ahead| speed * speed > 8.0 / bend(ahead).abs() + 10.0 * ahead);
    let steer = f32::from(wanted > 3.0) - f32::from(wanted < -3.0);
    Controls::default().with_steer(steer).with_throttle(if is_too_fast { -1.0 } else { f32::from(speed < 60.0) })
}

#[test]
fn a_player_who_is_150_ms_late_on_the_keys_finishes_inversion_and_the_lap_replays() {
    for preset in ["grip", "hover"] {
        let mut session = open_with("inversion", Some(preset), 0);
        let mut ramps = KeyRamps::default();
        let mut late = VecDeque::from([Controls::default(); (0.15 * HZ) as usize]);
        while session.racer().unwrap().finish_time().is_none() && session.sim().time() < 150.0 {
            late.push_back(keys(&session));
            session.play(ramps.follow(late.pop_front().unwrap(), DT as f32), DT).unwrap();
        }
        let time = session.racer().unwrap().finish_time();
        let record = *session.racer().unwrap().tally();
        println!("{preset}: {time:?} s, {record:?}");
        assert!(time.is_some() && record.respawns == 0, "{preset}: {record:?}");

        let (_folder, path) = file("lap.rec", "");
        session.write(FileAction::SaveRecording, &path).unwrap();
        assert_eq!(Recording::read(&path).unwrap().replay(RapierHost::new(), |_| ()).unwrap(), Verdict::Same);
    }
}

fn drive(session: &mut Session, steer: f32, ticks: u32) {
    for _ in 0..ticks {
        session.play(Controls::default().with_throttle(1.0).with_steer(steer), DT).unwrap();
    }
}

#[test]
fn a_race_that_was_rewound_and_tuned_beforehand_replays() {
    let mut session = open_with("inversion", None, 3);
    let (_folder, path) = file("race.rec", "");
    session.tune("mass", 900.0.into()).unwrap();
    assert!(matches!(session.write(FileAction::SaveRecording, &path), Err(Error::Unrecordable)));
    session.restart().unwrap();
    drive(&mut session, 0.0, 300);
    let hash = session.sim().hash();
    drive(&mut session, 1.0, 60);
    for _ in 0..60 {
        session.rewind(DT);
    }
    assert_eq!((session.sim().hash(), session.sim().racers().len()), (hash, 4));
    session.respawn().unwrap();
    drive(&mut session, -0.1, 60);
    session.write(FileAction::SaveRecording, &path).unwrap();
    assert_eq!(session.racer().unwrap().vehicle().settings().mass, 900.0);
    assert_eq!(Recording::read(&path).unwrap().replay(RapierHost::new(), |_| ()).unwrap(), Verdict::Same);

    // The same inputs after a restart keep level with that run.
    session.set_rival(Some(trackbound_io::Rival::read(&path).unwrap()));
    session.restart().unwrap();
    drive(&mut session, 0.0, 280);
    assert!(session.rival().unwrap().gap().unwrap().abs() < 0.005);
}

#[test]
fn time_pauses_and_slows() {
    let mut session = open("inversion");
    for (is_paused, is_slow, ticks) in [(false, false, 40), (true, false, 40), (false, true, 50)] {
        session.playback.is_paused = is_paused;
        session.playback.is_slow = is_slow;
        drive(&mut session, 0.0, 40);
        assert_eq!(session.sim().ticks(), ticks);
    }
}

#[test]
fn every_scene_runs_with_and_without_twins_and_its_tuned_vehicle_reads_back() {
    for (name, _) in BUILT_IN {
        let mut session = open(name);
        let (_folder, path) = file("own.toml", "");
        for has_twins in [true, false] {
            session.set_train_twins(has_twins).unwrap();
            drive(&mut session, 0.0, 30);
        }
        session.tune(if session.racer().is_some() { "drag_area" } else { "friction" }, 0.125.into()).unwrap();
        assert_eq!(session.unsaved(), [FileAction::SaveVehicle], "{name}");
        session.write(FileAction::SaveVehicle, &path).unwrap();
        assert_eq!(session.unsaved(), [], "{name}");
        let listed = |model| match model {
            Model::Vehicle(settings) => settings.list(),
            Model::Train(settings) => settings.list(),
            _ => unreachable!(),
        };
        let [saved, tuned] = [read_vehicle(&path).unwrap(), session.model().unwrap()]
            .map(|model| listed(model).iter().map(|it| it.value.to_string()).collect::<Vec<_>>());
        assert!(saved == tuned && saved.contains(&"0.125".to_owned()), "{name}");
    }
}

#[test]
fn in_friction_both_trains_restart_when_one_runs_off() {
    let mut session = open("friction");
    let mut furthest = [0.0; 2];
    for _ in 0..60 * 90 {
        session.tick().unwrap();
        if session.sim().ticks() == 0 {
            break;
        }
        furthest = [0, 1].map(|index| session.sim().ride().trains()[index].travelled());
    }
    assert!(furthest[0] < 600.0 && furthest[1] > 700.0, "{furthest:?}");
    assert!(session.sim().ride().trains().iter().all(|train| train.travelled() == 0.0));
}

#[test]
fn a_saved_game_resumes_in_its_own_scene_and_is_refused_by_another() {
    let (_folder, path) = file("race.save.toml", "");
    let position = |session: &Session| session.racer().unwrap().body().position;
    let mut first = open("inversion");
    first.playback.is_automatic = true;
    (0..300).for_each(|_| first.tick().unwrap());
    first.write(FileAction::SaveGame, &path).unwrap();

    let mut second = open("inversion");
    second.tick().unwrap();
    assert!(position(&second).distance(position(&first)) > 10.0);
    second.open_file(&path).unwrap();
    second.rewind(1.0);
    assert_eq!((position(&second), second.sim().time()), (position(&first), first.sim().time()));

    let mut other = open_with("inversion", None, 2);
    let hash = other.sim().hash();
    let message = other.open_file(&path).unwrap_err().to_string();
    assert!(message.contains("race.save.toml") && message.contains("there are now 3"), "{message}");
    assert_eq!(other.sim().hash(), hash);
}
