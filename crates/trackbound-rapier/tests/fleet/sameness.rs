//! The same bits, whatever runs them and whatever they are given.

use trackbound::fleet::{Fleet, FleetEvent, Options, Reading};
use trackbound::race::Driver;
use trackbound::track::{Section, Track, Zone};
use trackbound_conformance::roads;

use crate::yard::*;

/// A mixed field, half of which is driven at random for so many seconds, `burst` ticks at a time. It gives any events too.
fn melee(
    track: &Track,
    presets: &[&str],
    options: Options,
    (count, seconds, burst): (usize, u32, u32),
) -> (Fleet, Vec<FleetEvent>) {
    let one = |index: usize| {
        let start = start(track.length() * (index as f64 + 0.5) / count as f64, 0.0, (index % 7) as f32 * 6.0 - 6.0);
        let driver = [Driver::Player, Driver::Auto, Driver::Player, Driver::Auto, Driver::Brake][index % 5];
        entrant(presets[index / 3 % presets.len()], start, driver).with_respawn(true)
    };
    let mut fleet = fleet(track, options, (0..count).map(one));
    let mut dice = fastrand::Rng::with_seed(3);
    let mut events = Vec::new();
    for _ in 0..seconds {
        // A control that a car has on the ground is worked far more often than the rest.
        let mut lever = |column: usize| match column {
            0 => 1.3 * dice.f32() - 0.3,
            2 => 2.0 * dice.f32() - 1.0,
            1 | 3 | 4 => 4.0 * dice.f32() - 3.0,
            _ => (2.0 * dice.f32() - 1.0) * f32::from(dice.f32() < 0.2),
        };
        fleet.control(&EVERY_CONTROL, &(0..15 * count).map(|cell| lever(cell % 15)).collect::<Vec<_>>()).unwrap();
        for _ in 0..options.hz as u32 / burst {
            fleet.run(burst);
            events.extend(fleet.events().copied());
        }
    }
    events.sort_by_key(|event| event.vehicle);
    (fleet, events)
}

#[test]
fn every_width_and_number_of_threads_gives_the_same_bits() {
    let track = circuit([
        Zone::new(100.0, 160.0).with_grip(0.3).with_offsets(-1.0..=9.0),
        Zone::new(300.0, 304.0).with_boost(30.0),
        Zone::new(500.0, 700.0).with_magnet(true),
        Zone::new(900.0, 902.0).with_gap(),
    ]);
    for presets in [&["grip", "drift", "fast", "bouncy"][..], &["hover", "hover", "maglev"]] {
        let outcome = |(lanes, threads, burst): (usize, usize, u32)| {
            let options = at_hz(30.0).with_lanes(lanes).with_threads(threads).with_events(true);
            let (fleet, events) = melee(&track, presets, options, (275, 12, burst));
            let seen = observe(&fleet, [Reading::Progress, Reading::Respawns, Reading::Camber(20.0), Reading::Heading]);
            // Both ways of stepping must have had plenty to do.
            let (alone, share) = (fleet.steps_alone(), share_alone(&fleet));
            assert!(fleet.lanes() <= lanes && alone > 1000 && share < 0.7, "{alone} steps alone, or {share}");
            (fleet.hash(), fleet.steps_alone(), seen, events)
        };
        let first = outcome((1, 1, 1));
        for way in [(4, 3, 5), (8, 2, 30), (16, 2, 1), (16, 1, 30)] {
            assert!(outcome(way) == first, "{presets:?} with (lanes, threads, ticks at once) = {way:?}");
        }
        let (silent, events) = melee(&track, presets, at_hz(30.0), (275, 12, 1));
        assert!(silent.hash() == first.0 && events.is_empty() && !first.3.is_empty(), "{presets:?} with no events");
    }
}

#[test]
fn random_controls_leave_every_vehicle_sound_on_any_road() {
    let tracks = [
        roads::corkscrew(),
        roads::hoop(8.0, false, Section::default(), false),
        roads::ring(7.0, Section::default()),
        roads::ring(80.0, Section::half_pipe(6.0)),
        roads::line(trackbound::glam::DVec3::Z, Section::flat(1.0), true),
        roads::eight(),
    ];
    for (track, hz) in tracks.iter().zip([30.0, 60.0, 240.0, 30.0, 10.0, 120.0]) {
        for presets in [&["grip", "drift", "fast"][..], &["hover"], &["trike"]] {
            let (fleet, _) = melee(track, presets, at_hz(hz), (10, 15, 10));
            let seen = observe(&fleet, [Reading::Distance, Reading::Offset, Reading::YawRate, Reading::Turn(-9e3)]);
            assert!(seen.as_flattened().iter().all(|value| value.is_finite()), "{presets:?} at {hz} Hz: {seen:?}");
            for racer in (0..10).map(|index| fleet.racer(index).unwrap()) {
                assert!(
                    racer.body().is_finite() && racer.tally().top_speed < 200.0,
                    "{presets:?} at {hz} Hz: {racer:?}"
                );
            }
        }
    }
}

#[test]
fn a_vehicle_runs_the_same_wherever_it_is_in_the_fleet() {
    let broken = roads::zoned([Zone::new(300.0, 600.0).with_gap()]);
    let mut fleet = fleet(&broken, at_hz(30.0), vec![entrant("grip", start(95.0, 0.0, 20.0), Driver::Auto); 260]);
    fleet.run(600);
    assert!(fleet.racer(0).unwrap().tally().respawns > 0);
    assert!((0..260).all(|index| fleet.body(index) == fleet.body(0)));
}
