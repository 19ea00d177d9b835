//! Barriers, flights and landings are the same in the lanes as in a host, and so are their events.

use trackbound::glam::{DVec3, Quat, Vec3, vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::sim::Event;
use trackbound::track::{Section, Zone};
use trackbound::vehicle::{Body, Controls, Event as VehicleEvent, Settings, Start, State};
use trackbound_conformance::roads;

use crate::twins::Twins;
use crate::yard::*;

fn each_at_each_rate<const N: usize>(presets: [&str; N]) -> impl Iterator<Item = (&str, f64)> {
    presets.into_iter().flat_map(|preset| TICK_RATES.map(|hz| (preset, hz)))
}

/// The event with no figures but those that must be exact.
fn outline(event: Event) -> String {
    match event {
        Event::Vehicle(VehicleEvent::BarrierHit { side, .. }) => format!("BarrierHit {side:?}"),
        Event::Vehicle(VehicleEvent::Landed { .. }) => "Landed".into(),
        Event::Lap { .. } => "Lap".into(),
        other => format!("{other:?}"),
    }
}

/// Whether an event is a touch that moves under a millimetre in a tick. The two may differ by that much in their places.
fn is_brush(event: Event) -> bool {
    matches!(event, Event::Vehicle(VehicleEvent::BarrierHit { speed, .. }) if speed < 0.03)
}

/// Both have had the same events, each within two ticks or 0.05 s. It returns those.
#[track_caller]
fn same_events(twins: &Twins) -> Vec<String> {
    let [hosted, fleet] =
        &twins.2.clone().map(|events| events.into_iter().filter(|event| !is_brush(event.1)).collect::<Vec<_>>());
    let [of_host, of_fleet] =
        [hosted, fleet].map(|events| events.iter().map(|event| outline(event.1)).collect::<Vec<_>>());
    assert_eq!(of_host, of_fleet, "{hosted:?} and {fleet:?} at {} Hz", twins.0.hz());
    let slack = (2.0 / twins.0.hz()).max(0.05) + 1e-9;
    assert!(hosted.iter().zip(fleet).all(|(a, b)| (a.0 - b.0).abs() <= slack), "{hosted:?} and {fleet:?}");
    of_fleet
}

#[test]
fn a_graze_and_a_head_on_hit_end_in_the_same_place() {
    let road = roads::line(DVec3::NEG_Z * 600.0, Section::default(), false);
    for (preset, hz) in each_at_each_rate(["grip", "heavy", "hover"]) {
        for (speed, steer, seconds) in [(30.0, 0.4, 0.5), (30.0, -0.4, 0.5), (4.0, 1.0, 1.5)] {
            let mut twins = Twins::new(&road, entrant(preset, start(50.0, 0.0, speed), Driver::Player), hz);
            twins.play(seconds, [0.1, 0.0, steer, 0.0, 0.0]).play(3.5, [0.1, 0.0, 0.0, 0.0, 0.0]);
            // They may differ by a hundredth of the 100 m that the faster go, as a lap's time may.
            twins.agree(preset, 1.0, 0.01);
            twins.face_alike(preset, 3.0);
            assert!(same_events(&twins).iter().any(|event| event.starts_with("BarrierHit")), "{preset} at {hz} Hz");
        }
    }
}

#[test]
fn a_long_scrape_round_a_bend_costs_the_same_speed() {
    for (preset, hz) in each_at_each_rate(["grip", "hover"]) {
        let ring = roads::ring(80.0, Section::default());
        let mut slippery = entrant(preset, start(0.0, 3.0, 40.0), Driver::Coast);
        slippery.settings.barriers.riding = 1.0;
        let mut twins = Twins::new(&ring, slippery, hz);
        let [hosted, fleet] =
            [*twins.run(5.0).0.racers()[0].body(), twins.1.body(0).unwrap()].map(|body| body.velocity.length());
        assert!(
            (fleet / hosted - 1.0).abs() < 0.02 && share_alone(&twins.1) < 0.01,
            "{preset} at {hz} Hz: {fleet}, {hosted}"
        );
    }
}

/// With the usual friction, the speed falls by several percent at each touch, so it is the distance that is compared.
#[test]
fn riding_a_barrier_gets_as_far() {
    for (preset, hz) in each_at_each_rate(["grip", "hover"]) {
        let ring = roads::ring(80.0, Section::default());
        let mut twins = Twins::new(&ring, entrant(preset, start(0.0, 3.0, 40.0), Driver::Coast), hz);
        let [hosted, fleet] = [*twins.run(3.0).0.racers()[0].body(), twins.1.body(0).unwrap()];
        let gap = hosted.position.distance(fleet.position);
        assert!(hosted.velocity.length() < 25.0 && gap < 1.0, "{preset} at {hz} Hz: {gap} m from {hosted:?}");
    }
}

#[test]
fn under_random_controls_no_hull_gets_through_a_barrier_and_hardly_a_step_is_alone() {
    const COUNT: usize = 48;
    let track = circuit([]);
    for (preset, hz) in each_at_each_rate(["grip", "hover"]) {
        let one = |index: usize| entrant(preset, start(20.0 * index as f64, 0.0, 15.0), Driver::Player);
        let mut fleet = fleet(&track, at_hz(hz), (0..COUNT).map(one));
        let hull = Settings::preset(preset).unwrap().hull_shape();
        let mut dice = fastrand::Rng::with_seed(7);
        let mut deepest = f64::MIN;
        for _ in 0..40 {
            let actions: Vec<f32> =
                (0..3 * COUNT).map(|cell| [dice.f32() - 0.3, 0.0, 2.0 * dice.f32() - 1.0][cell % 3]).collect();
            fleet.control(&EVERY_CONTROL[..3], &actions).unwrap();
            fleet.run(hz as u32 / 2);
            for body in (0..COUNT).map(|index| fleet.body(index).unwrap()) {
                for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
                    let corner = body.position + body.rotation * (hull.centre + hull.half * vec3(x, -1.0, z));
                    let place = track.project(corner.as_dvec3()).place;
                    deepest = deepest
                        .max(place.offset.abs() + f64::from(hull.rounding) - track.section(place.distance).right);
                }
            }
        }
        let figures = format!("{preset} at {hz} Hz: {deepest} m deep, {} alone", share_alone(&fleet));
        println!("{figures}");
        assert!(deepest.abs() < 0.03 && share_alone(&fleet) < 0.02, "{figures}");
    }
}

#[test]
fn a_jump_reaches_its_height_and_lands_after_its_time() {
    const HEIGHT: f32 = 1.5;
    for hz in TICK_RATES {
        let mut settings = Settings::grip().lossless();
        settings.jump_height = HEIGHT;
        let car = Entrant::new(settings, start(1000.0, 0.0, 20.0)).with_driver(Driver::Player);
        let mut twins = Twins::new(&roads::field(), car, hz);
        let rest = twins.run(1.0).1.body(0).unwrap().position.y;
        let flight = 2.0 * f64::from(2.0 * HEIGHT / 9.80665).sqrt();
        twins.hold(0.5 * flight, Controls::default().with_jump(true)).agree("at the top", 0.01, 0.05);
        let risen = twins.1.body(0).unwrap().position.y - rest;
        assert!((risen - HEIGHT).abs() < 0.1 * HEIGHT, "{risen} m at {hz} Hz");
        // The control is still down, and each press is one jump.
        twins.run(3.0).agree("after landing", 0.1, 0.1);
        let events = same_events(&twins);
        assert_eq!(events[..2], ["Vehicle(Jumped)", "Landed"]);
        let Event::Vehicle(VehicleEvent::Landed { air_time, .. }) = twins.2[1][1].1 else { unreachable!() };
        assert!((f64::from(air_time) - flight).abs() < 0.1, "{air_time} s at {hz} Hz");
    }
}

#[test]
fn the_player_turns_a_car_in_the_air_alike() {
    for hz in TICK_RATES {
        for controls in [Controls::default().with_pitch(0.2), Controls::default().with_roll(-0.2).with_steer(0.5)] {
            let mut twins =
                Twins::new(&roads::field(), entrant("bouncy", start(1000.0, 0.0, 20.0), Driver::Player), hz);
            twins.run(1.0).hold(0.2, Controls::default().with_jump(true)).hold(0.4, controls);
            assert!(twins.1.body(0).unwrap().up().y < 0.995, "the car has not turned at {hz} Hz");
            twins.face_alike("turned", 1.5);
            twins.hold(0.5, Controls::default()).face_alike("levelled", 2.0);
            twins.agree("levelled", 0.05, 0.05);
        }
    }
}

#[test]
fn the_automatic_driver_lets_go_in_the_air_alike() {
    for hz in TICK_RATES {
        let body = Body {
            position: vec3(3.0, 3.5, -50.0),
            rotation: Quat::from_rotation_y(0.2),
            velocity: Vec3::NEG_Z * 20.0,
            angular_velocity: Vec3::ZERO,
        };
        let mut twins = Twins::new(&roads::street(), entrant("grip", Start::Free(body), Driver::Auto), hz);
        twins.run(0.6).agree("falling", 0.02, 0.1);
        twins.face_alike("falling", 0.5);
    }
}

#[test]
fn a_gap_is_flown_in_the_lanes_and_its_zones_are_told() {
    let track = roads::zoned([Zone::new(130.0, 140.0).with_gap(), Zone::new(40.0, 170.0), Zone::new(180.0, 180.1)]);
    for hz in TICK_RATES {
        let mut twins = Twins::new(&track, entrant("bouncy", start(90.0, 0.0, 30.0), Driver::Player), hz);
        twins.run(0.9).hold(0.6, Controls::default().with_jump(true)).agree("over the gap", 0.05, 0.05);
        assert_eq!(twins.1.racer(0).unwrap().vehicle().state(), State::Air);
        twins.run(2.5).agree("beyond it", 0.3, 0.15);
        assert_eq!(same_events(&twins).iter().filter(|event| event.contains("Zone")).count(), 6);
    }
}

#[test]
fn laps_shifts_and_drifts_are_told() {
    for hz in TICK_RATES {
        let ring = roads::ring(60.0, Section::default());
        let mut twins = Twins::new(&ring, entrant("grip", start(0.0, 0.0, 0.0), Driver::Auto), hz);
        assert!(same_events(twins.run(20.0)).contains(&"Lap".into()), "at {hz} Hz");

        let mut twins = Twins::new(&roads::field(), entrant("drift", start(1000.0, 0.0, 20.0), Driver::Player), hz);
        twins.play(0.3, [1.0, 0.0, 1.0, 1.0, 0.0]).play(1.0, [1.0, 0.0, 1.0, 0.0, 0.0]).play(1.0, [0.0; 5]);
        assert_eq!(same_events(&twins), ["Vehicle(DriftStarted)", "Vehicle(DriftEnded)"]);

        let mut twins = Twins::new(&roads::street(), entrant("fast", start(10.0, 0.0, 0.0), Driver::Player), hz);
        let flat_out = Controls::default().with_throttle(1.0);
        twins.hold(3.0, flat_out).hold(1.0, flat_out.with_shift(1)).hold(0.5, flat_out.with_shift(-1));
        twins.hold(1.5, Controls::default().with_brake(1.0)).hold(0.5, flat_out.with_shift(-1));
        let shifts = ["Vehicle(Shift { gear: 2 })", "Vehicle(ShiftRefused)", "Vehicle(Shift { gear: 1 })"];
        assert_eq!(same_events(&twins), shifts);
    }
}
