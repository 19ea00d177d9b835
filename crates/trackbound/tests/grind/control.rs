//! The game stays in charge of its character.

use trackbound::glam::{DVec3, dvec3};
use trackbound::grind::{Event, Grinder, Rider};
use trackbound::track::{Kind, Network, Track, TrackId};

use crate::park::*;
use crate::shapes::{assert_within, saddle};

fn grinding(hz: f64) -> Skater {
    let mut skater = Skater::new([level(90.0)], lossless(), hz);
    skater.launch([20.0, 0.0, 0.0], [10.0, 0.0, 0.0]).run(1.0);
    skater
}

#[test]
fn candidates_are_listed_without_a_catch_and_may_be_refused() {
    let tracks = Network::new([0.5, 1.0, 5.0].map(|z| bar(&[[-9.0, 0.0, z], [9.0, 0.0, z]])));
    let mut grinder = Grinder::new(lossless()).unwrap();
    let rider = Rider::new(DVec3::ZERO, dvec3(-30.0, 0.0, 40.0));
    let mut found = Vec::new();
    grinder.candidates(&rider, &tracks, 1.0 / 30.0, |candidate| found.push(candidate));
    found.sort_by_key(|candidate| candidate.track.0);
    assert_eq!((found.len(), grinder.place()), (2, None));
    assert!(found[1].point.abs_diff_eq(dvec3(-0.75, 0.0, 1.0), 1e-6) && found[1].way == -1.0);
    assert_within(found[1].time, 0.025, 1e-6);

    assert_eq!(grinder.step_if(&rider, &tracks, 1.0 / 30.0, |_| false), None);
    let second = grinder.step_if(&rider, &tracks, 1.0 / 30.0, |candidate| candidate.track != TrackId(0));
    assert_eq!(second.unwrap().track, TrackId(1));
}

#[test]
fn the_game_attaches_a_rider_that_is_out_of_reach() {
    for hz in TICK_RATES {
        let mut skater = Skater::new([level(90.0)], lossless(), hz);
        skater.launch([30.0, 1.0, 0.0], [-4.0, 0.0, 3.0]);
        skater.grinder.attach(&skater.rider, &skater.tracks, TrackId(0), 30.0);
        assert!(skater.tick().rider.position.y > 0.8, "it has not jumped there");
        assert!(skater.run(1.0 - 1.0 / hz).rider.position.abs_diff_eq(DVec3::X * 25.0, 1e-6));
        assert_eq!(skater.story(), "catch 0");
    }
}

#[test]
fn the_game_sets_the_speed_reverses_and_reports_a_blockage() {
    type Case = (fn(&mut Grinder, &Network), f64);
    let changes: [Case; 5] = [
        (|grinder, _| grinder.set_speed(4.0), 34.0),
        (|grinder, _| grinder.set_speed(-4.0), 26.0),
        (|grinder, _| grinder.reverse(), 20.0),
        (|grinder, tracks| grinder.block(tracks, 0.1, 0.0), 29.9),
        (|grinder, tracks| grinder.block(tracks, 0.1, 0.5), 24.9),
    ];
    for (hz, (change, end)) in TICK_RATES.into_iter().flat_map(|hz| changes.map(|change| (hz, change))) {
        let mut skater = grinding(hz);
        change(&mut skater.grinder, &skater.tracks);
        assert_within(skater.run(1.0).rider.position.x, end, 1e-6);
    }
}

#[test]
fn nonsense_from_the_game_is_ignored() {
    let mut skater = grinding(60.0);
    for bad in [f64::NAN, f64::INFINITY] {
        skater.grinder.set_speed(bad);
        skater.grinder.block(&skater.tracks, bad, 0.0);
        skater.grinder.attach(&skater.rider, &skater.tracks, TrackId(7), 0.0);
        assert_eq!(skater.grinder.step(&skater.rider, &skater.tracks, bad), None);
        assert_eq!(skater.grinder.step(&Rider::new(DVec3::splat(bad), DVec3::X), &skater.tracks, 0.01), None);
    }
    assert_within(skater.run(1.0).rider.position.x, 40.0, 1e-6);
    assert_eq!(skater.grinder.step(&skater.rider, &Network::new([]), 0.01), None, "its rail has been taken away");
}

/// Whatever the player does in a tangle, the rider is never thrown across the park and never gains energy.
#[test]
fn random_play_in_a_tangle_of_rails_stays_sound() {
    let mut roll = dice(5);
    for hz in TICK_RATES.into_iter().cycle().take(40) {
        let mut node = || [(3.0 * roll()).round() * 2.0, roll().round(), (3.0 * roll()).round() * 2.0];
        let bars = (0..25).map(|_| [node(), node(), node()]).filter(|[a, b, c]| a != b && b != c && a != c);
        let bars = bars.filter_map(|corners| Track::builder(&polyline(&corners)).with_kind(Kind::Rail).build().ok());
        let settings = lossless().with_corner(3.0).with_jump_speed(0.0);
        let mut skater = Skater::new(bars.chain([rail(&saddle())]).collect::<Vec<_>>(), settings, hz);
        skater.rider.gravity = DVec3::ZERO;
        for _ in 0..20 {
            let velocity = dvec3(roll(), 0.2 * roll(), roll()).normalize() * 20.0;
            let mut last = skater.launch(dvec3(roll(), 0.0, roll()) * 4.0, velocity).rider.position;
            for _ in 0..hz as u32 {
                skater.rider.steer = roll();
                skater.rider.jump = roll() > 0.98;
                skater.rider.hop = (roll() * 1.02) as i8;
                let now = skater.tick().rider.position;
                assert!(now.distance(std::mem::replace(&mut last, now)) * hz < 60.0, "{}", skater.story());
                assert_within(skater.speed(), 20.0, 1e-6);
                assert!(skater.grind.is_none_or(|grind| grind.up.is_normalized() && grind.curvature.is_finite()));
            }
        }
    }
}

#[test]
fn a_rider_on_the_ground_catches_only_by_the_button_and_a_catch_tells_its_impact() {
    for (hz, is_pressed) in TICK_RATES.into_iter().flat_map(|hz| [(hz, false), (hz, true)]) {
        let mut skater = Skater::new([level(90.0)], lossless(), hz);
        skater.rider.grounded = true;
        skater.rider.grind = is_pressed;
        skater.launch([10.0, 0.0, -3.0], [4.0, 0.0, 3.0]).run(2.0);
        let is_caught = matches!(skater.events[..], [Event::Caught { impact, .. }] if (impact - 3.0).abs() < 1e-9);
        assert!(if is_pressed { is_caught } else { skater.events.is_empty() }, "{:?} at {hz} Hz", skater.events);
    }
}
