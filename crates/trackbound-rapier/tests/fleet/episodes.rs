//! Episodes end for the reasons that they say, and a batch of resets is the same as each one alone.

use trackbound::fleet::{Control, Ending, Episode, Fleet};
use trackbound::glam::{DVec3, Quat, Vec3, vec3};
use trackbound::layout::{Layout, Piece};
use trackbound::race::Driver;
use trackbound::track::{Section, Strip, Track};
use trackbound::vehicle::{Body, Start};
use trackbound_conformance::roads;

use crate::yard::*;

fn straight(section: Section) -> Track {
    roads::line(DVec3::NEG_Z * 400.0, section, false)
}

/// Runs one vehicle until it is done. It gives why, and the time.
fn play_out(track: &Track, episode: Episode, driver: Driver, steer: f32, hz: f64) -> (Ending, f64) {
    let mut fleet = fleet(track, at_hz(hz).with_episode(episode), [entrant("grip", start(50.0, 0.0, 20.0), driver)]);
    fleet.control(&[Control::Throttle, Control::Steer], &[0.3, steer]).unwrap();
    let mut done = [false];
    while !done[0] {
        assert!(fleet.time() < 60.0, "{episode:?} did not end at {hz} Hz");
        fleet.tick();
        fleet.done(&mut done).unwrap();
    }
    let outcome = (fleet.endings().next().flatten().unwrap(), fleet.time());
    fleet.reset_where(&done).unwrap();
    assert_eq!(fleet.endings().collect::<Vec<_>>(), [None]);
    outcome
}

#[test]
fn each_ending_comes_when_it_should() {
    let plain = Episode::default();
    let [walled, open] = [Section::default(), Section::flat(12.0)].map(straight);
    for hz in TICK_RATES {
        assert_eq!(play_out(&walled, plain.with_seconds(2.5), Driver::Player, 0.3, hz), (Ending::TimeUp, 2.5));
        assert_eq!(play_out(&walled, plain.with_ends_off_road(true), Driver::Player, 0.3, hz).0, Ending::Finished);
        let (hit, hit_at) = play_out(&walled, plain.with_ends_at_barrier(true), Driver::Player, 0.3, hz);
        let (left, left_at) = play_out(&open, plain.with_ends_off_road(true), Driver::Player, 0.3, hz);
        let (lost, lost_at) = play_out(&open, plain, Driver::Player, 0.3, hz);
        assert_eq!([hit, left, lost], [Ending::BarrierHit, Ending::LeftRoad, Ending::Lost]);
        assert!(
            (0.0..0.15).contains(&(left_at - hit_at)) && (4.0..5.0).contains(&(lost_at - left_at)),
            "{hit_at} {left_at} {lost_at}"
        );

        let ring = roads::ring(40.0, Section::default());
        let [one, two] = [1, 2].map(|laps| play_out(&ring, plain.with_laps(laps), Driver::Auto, 0.0, hz));
        assert!(one.0 == Ending::Finished && (two.1 / one.1 - 2.0).abs() < 0.1, "{one:?} {two:?}");
    }
}

#[test]
fn a_wheel_on_a_verge_has_left_the_road() {
    let road = Layout::new(&[Piece::straight(400.0)]).unwrap();
    let verged = road.builder().with_strips([Strip::run_off()]).build().unwrap();
    let episode = Episode::default().with_ends_off_road(true);
    for hz in TICK_RATES {
        let open = straight(Section::flat(verged.section(0.0).left + verged.section(0.0).right));
        let [on_verge, over_edge] = [&verged, &open].map(|track| play_out(track, episode, Driver::Player, 0.3, hz));
        assert!(on_verge.0 == Ending::LeftRoad && (on_verge.1 - over_edge.1).abs() < 0.1, "{on_verge:?} at {hz} Hz");
    }
}

fn field(threads: usize) -> Fleet {
    let dropped = Start::Free(Body {
        position: vec3(1.0, 2.0, -80.0),
        rotation: Quat::IDENTITY,
        velocity: Vec3::NEG_Z,
        angular_velocity: Vec3::Y,
    });
    let one =
        |index: usize| if index.is_multiple_of(7) { dropped } else { start(20.0 + 0.5 * index as f64, 0.0, 10.0) };
    let cars = (0..300).map(|index| entrant("grip", one(index), Driver::Auto));
    fleet(&straight(Section::default()), at_hz(30.0).with_threads(threads), cars)
}

#[test]
fn a_batch_goes_back_to_its_own_starts_and_the_others_go_on() {
    let flags: Vec<bool> = (0..300_usize).map(|index| index.is_multiple_of(3)).collect();
    let [mut reset, mut young, mut old] = [2, 1, 1].map(field);
    reset.run(20);
    reset.reset_where(&flags).unwrap();
    reset.run(30);
    young.run(30);
    old.run(50);
    for (index, &is_reset) in flags.iter().enumerate() {
        assert_eq!(reset.body(index), if is_reset { &young } else { &old }.body(index), "vehicle {index}");
    }
}

#[test]
fn a_batch_of_new_starts_is_the_same_as_each_alone_and_a_bad_one_changes_nothing() {
    let flags: Vec<bool> = (0..300_usize).map(|index| index.is_multiple_of(4)).collect();
    let mut starts: Vec<Start> = (0..300).map(|index| start(300.0 - 0.5 * f64::from(index), 1.0, 5.0)).collect();
    let [mut together, mut singly] = [2, 1].map(field);
    together.reset_where_to(&flags, &starts).unwrap();
    for index in (0..300).step_by(4) {
        singly.reset(index, &starts[index]).unwrap();
    }
    together.run(30);
    singly.run(30);
    assert_eq!(together.hash(), singly.hash());

    starts[296] = start(f64::NAN, 0.0, 0.0);
    let refusals = [together.reset_where_to(&flags, &starts), together.reset_where(&[true]), together.done(&mut [])];
    for (refusal, name) in refusals.into_iter().zip(["starts[296]", "flags", "flags"]) {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
    assert_eq!(together.hash(), singly.hash());
    let endless = at_hz(60.0).with_episode(Episode::default().with_seconds(f64::NAN));
    assert!(Fleet::new(roads::street(), endless).unwrap_err().to_string().contains("episode.seconds"));
}
