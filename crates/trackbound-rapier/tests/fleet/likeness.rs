//! A vehicle does in a fleet what it does in Rapier. Each test also checks that the lanes did the work.

use trackbound::fleet::Control;
use trackbound::layout::{Layout, Piece};
use trackbound::race::Driver;
use trackbound::track::{Section, Strip, Track, Zone};
use trackbound::vehicle::PRESETS;
use trackbound_conformance::roads;

use crate::twins::Twins;
use crate::yard::*;

/// A vehicle takes its first step alone, to find the road. After that it leaves the lanes only near an open edge, or
/// with its hull near the road. The automatic driver keeps a metre from the edges and slows for crests, so a clean lap
/// has no other step alone.
const STEPS_ALONE_IN_A_CLEAN_LAP: u64 = 1;

/// The lanes have no PID law, held drift or lean, so these presets take every step alone.
const STEPPED_ALONE: [&str; 3] = ["maglev", "kart", "bike"];

#[test]
fn every_preset_laps_within_a_hundredth_of_its_hosted_time() {
    let track = circuit([]);
    for &(preset, _) in PRESETS.iter().filter(|(name, _)| *name != "semi") {
        for (hz, skill) in TICK_RATES.into_iter().zip([None, Some(0.8), None, None]) {
            let mut entrant = entrant(preset, start(10.0, 0.0, 0.0), Driver::Auto);
            // In a host, a kart that has a skill also drifts.
            entrant.skill = skill.filter(|_| preset != "kart");
            let mut twins = Twins::new(&track, entrant, hz);
            while twins.run(5.0).0.racers()[0].timing().unwrap().laps() == 0 {
                assert!(twins.0.time() < 300.0, "{preset} at {hz} Hz did not finish");
            }
            let hosted = twins.run(1.0).0.racers()[0].timing().unwrap().best().unwrap();
            let fleet = &twins.1;
            let time = fleet.timing(0).unwrap().best().unwrap();
            let alone = fleet.steps_alone();
            let figures =
                format!("{preset} at {hz} Hz: {time} s against {hosted}, {alone} of {} steps alone", fleet.ticks());
            println!("{figures}");
            assert!((time / hosted - 1.0).abs() < 0.01, "{figures}");
            if STEPPED_ALONE.contains(&preset) {
                // The fleet then runs the host's own step, so only rounding differs. It may add an epsilon in each tick.
                let rounding = hosted * hz * f64::from(f32::EPSILON);
                assert!(alone == fleet.ticks() && (time / hosted - 1.0).abs() <= rounding, "{figures}");
            } else {
                assert!(alone <= STEPS_ALONE_IN_A_CLEAN_LAP, "{figures}");
            }
        }
    }
}

#[test]
fn pulling_away_braking_reversing_and_turning_end_in_the_same_place() {
    for (preset, hz) in ["grip", "heavy", "hover"].into_iter().flat_map(|preset| TICK_RATES.map(|hz| (preset, hz))) {
        let mut twins = Twins::new(&roads::slope(5.0), entrant(preset, start(500.0, 0.0, 0.0), Driver::Player), hz);
        twins.play(5.0, [1.0, 0.0, 0.0, 0.0, 0.5]).agree(preset, 0.1, 0.01);
        twins.play(7.0, [0.0, 1.0, 0.0, 0.0, 0.0]).play(2.0, [-1.0, 0.0, 0.0, 0.0, 0.0]).agree(preset, 0.3, 0.01);
        twins.play(8.0, [0.4, 0.0, 0.5, 0.0, 0.0]).agree(preset, 1.5, 0.01);
    }
}

#[test]
fn a_drift_starts_holds_and_ends_alike() {
    for hz in TICK_RATES {
        let mut twins = Twins::new(&roads::field(), entrant("drift", start(1000.0, 0.0, 20.0), Driver::Player), hz);
        twins.play(0.3, [1.0, 0.0, 1.0, 1.0, 0.0]).play(3.0, [1.0, 0.0, 1.0, 0.0, 0.0]).agree("a drift", 1.5, 0.02);
        let racer = twins.1.racer(0).unwrap();
        let slip = racer.vehicle().slip_angle(racer.body()).to_degrees();
        assert!(racer.vehicle().is_drifting() && (slip + 35.0).abs() < 2.0, "{slip} degrees at {hz} Hz");
        assert!(!twins.play(1.0, [0.0; 5]).1.racer(0).unwrap().vehicle().is_drifting());
    }
}

#[test]
fn boost_pads_ice_and_a_magnet_zone_act_alike() {
    let pad = |from: f64| Zone::new(from, from + 0.5).with_offsets(-2.0..=2.0).with_boost(400.0);
    let zones =
        [pad(100.0), pad(140.0), Zone::new(200.0, 260.0).with_magnet(true), Zone::new(330.0, 400.0).with_grip(0.1)];
    for (offset, hz) in [0.0, 4.0].into_iter().flat_map(|offset| TICK_RATES.map(|hz| (offset, hz))) {
        let car = entrant("grip", start(50.0, offset, 50.0), Driver::Player);
        let mut twins = Twins::new(&roads::zoned(zones.clone()), car, hz);
        twins.play(6.0, [0.2, 0.0, 0.0, 0.0, 0.0]).play(8.0, [0.0, 1.0, 0.0, 0.0, 0.0]).agree("zones", 1.0, 0.05);
    }
}

#[test]
fn a_crest_throws_it_as_far() {
    let hill = [(0.0, 0.0), (100.0, 0.0), (140.0, 0.0), (170.0, 5.0), (200.0, 0.0), (260.0, 0.0), (700.0, 0.0)];
    let curve = trackbound::curve::Spline::new(&hill.map(|(z, y)| trackbound::glam::dvec3(0.0, y, -z)), false).unwrap();
    for hz in TICK_RATES {
        let car = entrant("grip", start(60.0, 0.0, 35.0), Driver::Coast);
        let mut twins = Twins::new(&Track::builder(&curve).build().unwrap(), car, hz);
        twins.run(4.0).agree("in the air", 0.3, 0.1);
        assert_eq!(twins.1.racer(0).unwrap().vehicle().state(), trackbound::vehicle::State::Air);
        twins.run(8.0).agree("after landing", 1.0, 0.2);
    }
}

#[test]
fn it_goes_straight_on_across_a_bend_until_the_barrier_turns_it() {
    for hz in TICK_RATES {
        let ring = roads::ring(60.0, Section::flat(30.0).with_barriers(1.2, 1.2));
        let mut twins = Twins::new(&ring, entrant("grip", start(0.0, 12.0, 25.0), Driver::Coast), hz);
        twins.run(2.0).agree("before it", 0.02, 0.02);
        twins.run(2.0).agree("after it", 0.5, 0.01);
        assert_eq!(twins.1.racer(0).unwrap().tally().barrier_hits, twins.0.racers()[0].tally().barrier_hits);
    }
}

#[test]
fn one_that_falls_into_a_gap_is_put_back_until_it_clears_it() {
    for hz in TICK_RATES {
        let track = roads::zoned([Zone::new(100.0, 104.0).with_gap()]);
        let mut twins = Twins::new(&track, entrant("grip", start(97.0, 0.0, 0.0), Driver::Auto), hz);
        twins.run(25.0);
        for racer in [&twins.0.racers()[0], &twins.1.racer(0).unwrap()] {
            assert!(racer.tally().respawns > 0 && racer.laps().unwrap().1.travelled() > 100.0, "{:?}", racer.tally());
        }
    }
}

#[test]
fn one_that_cannot_move_is_put_back_from_the_lanes() {
    let mut fleet = fleet(
        &roads::street(),
        at_hz(60.0),
        [entrant("grip", start(100.0, 0.0, 0.0), Driver::Player).with_respawn(true)],
    );
    fleet.run(600);
    assert_eq!(fleet.racer(0).unwrap().tally().respawns, 0, "a player may stand still");
    fleet.control(&[Control::Throttle, Control::Brake], &[0.1, 1.0]).unwrap();
    fleet.run(360);
    assert!(fleet.racer(0).unwrap().tally().respawns == 1 && share_alone(&fleet) < 0.01);
}

/// A vehicle leaves the lanes before a wheel reaches the road's edge, and is then stepped by the code that a host uses.
#[test]
fn a_vehicle_crosses_a_kerb_and_brakes_on_the_run_off_as_a_hosted_one_does() {
    let strips = [Strip::kerb(), Strip::run_off().with_width(60.0).with_grip(0.3)];
    let track = Layout::new(&[Piece::straight(600.0)]).unwrap().builder().with_strips(strips).build().unwrap();
    for hz in TICK_RATES {
        let mut twins = Twins::new(&track, entrant("grip", start(50.0, 0.0, 20.0), Driver::Player), hz);
        twins.play(1.0, [0.0; 5]).agree("on the road", 0.01, 0.05);
        twins.play(1.0, [0.0, 0.0, 0.3, 0.0, 0.0]).play(2.0, [0.0; 5]).play(2.0, [0.0, 1.0, 0.0, 0.0, 0.0]);
        assert!(twins.1.body(0).unwrap().position.x > 8.0, "the car is not on the run-off at {hz} Hz");
        // The two may differ by a hundredth of the 100 m that they have gone, as a lap's time may.
        twins.agree("on the run-off", 1.0, 1.0);
    }
}
