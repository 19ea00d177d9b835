//! A drift that is held by its button, and the boost that it earns.

use trackbound::Graph;
use trackbound::track::Side;
use trackbound::vehicle::{Controls, Event, Settings, State};

use crate::rig::*;
use crate::roads;

fn drifting(steer: f32) -> Controls {
    throttle(1.0).with_steer(steer).with_handbrake(1.0)
}

/// A kart at its top speed.
fn flat_out(settings: &Settings, hz: f64) -> Rig {
    let mut rig = Rig::on_plane(settings, 24.0, hz);
    rig.drive(throttle(1.0)).run(4.0);
    rig
}

#[test]
fn a_held_drift_keeps_its_side_and_its_speed_while_the_steering_sets_its_arc() {
    let kart = preset("kart");
    for (hz, way) in TICK_RATES.into_iter().zip([1.0, -1.0, 1.0, -1.0]) {
        let mut rig = flat_out(&kart, hz);
        let top = rig.speed();
        rig.drive(drifting(way)).run(0.3);
        let mut slowest = top;
        let [tightest, widest] = [(1.0, kart.drift.tightest), (-1.0, kart.drift.widest)].map(|(inwards, share)| {
            rig.drive(drifting(way * inwards)).watch(2.0, |rig| slowest = slowest.min(rig.speed()));
            let radius = way * rig.radius_over(1.0);
            assert_near(radius, rig.speed().powi(2) / (share * kart.steering.cornering), 0.01, format_args!("{hz} Hz"));
            assert!(-way * rig.vehicle().slip_angle(&rig.body()) > 0.2 && rig.wheel(2).skid > 3.0);
            radius
        });
        println!("{hz} Hz: arcs of {tightest} and {widest} m, and {} of the speed", slowest / top);
        assert_eq!(rig.vehicle().drift_side(), Some(if way > 0.0 { Side::Right } else { Side::Left }));
        assert!(widest > 2.5 * tightest && slowest > 0.9 * top, "{hz} Hz: {tightest}, {widest}, {slowest}");
    }
}

/// Steering out of a held drift used to end it, and the handbrake then all but stopped the car.
#[test]
fn any_vehicle_that_drifts_keeps_its_side_against_the_steering_while_the_button_is_held() {
    let mut home_made = changed("grip", &[("drift.angle", 30.0), ("tyres.friction", 1.8)]);
    home_made.engine.curve = Graph(vec![[0.0, 1.0], [20.0, 0.8], [26.0, 0.0]]);
    for hz in TICK_RATES {
        for settings in [&home_made, &preset("drift")] {
            let mut rig = Rig::on_plane(settings, 25.0, hz);
            rig.drive(drifting(1.0)).run(0.5).drive(drifting(-0.5)).run(1.0);
            assert!(rig.radius_over(1.0) > 0.0 && rig.vehicle().is_drifting() && rig.speed() > 22.0, "{hz} Hz");
        }
    }
}

#[test]
fn the_button_hops_and_the_drift_begins_once_the_kart_is_steered() {
    for hz in TICK_RATES {
        let mut rig = flat_out(&preset("kart"), hz);
        let height = rig.body().position.y;
        let hop = rig.drive(drifting(0.0)).peak(0.6, |rig| rig.body().position.y) - height;
        assert!((0.07..0.13).contains(&hop) && !rig.vehicle().is_drifting() && rig.speed() > 24.0, "{hz} Hz: {hop}");
        assert!(matches!(rig.drive(drifting(-1.0)).listen(0.1)[..], [Event::DriftStarted { .. }]));
    }
}

#[test]
fn a_drift_charges_in_tiers_and_each_gives_its_own_time_of_boost() {
    let kart = preset("kart");
    for hz in TICK_RATES {
        for (seconds, tier, boost) in [(0.5, 0, 0.0), (1.0, 1, 0.5), (2.0, 2, 0.9), (4.0, 3, 1.4)] {
            let mut rig = flat_out(&kart, hz);
            let top = rig.speed();
            let events = rig.drive(drifting(1.0)).listen(seconds);
            let tiers = events.iter().filter(|event| matches!(event, Event::DriftCharged { .. })).count();
            assert_eq!((tiers as u32, rig.vehicle().drift_tier()), (tier, tier), "{seconds} s at {hz} Hz");
            rig.drive(throttle(1.0)).run(1.0 / hz);
            assert!(!rig.vehicle().is_drifting() && rig.vehicle().boost_left() == boost);
            let fastest = rig.peak(2.0, Rig::speed);
            assert!(if tier == 0 { fastest < top + 0.1 } else { fastest > top + 3.0 && fastest < 33.1 }, "{fastest}");
            assert_near(rig.run(4.0).speed(), top, 0.01, "the speed once the boost is long over");
        }
    }
}

#[test]
fn a_drift_that_slows_to_a_stop_earns_nothing() {
    let mut rig = flat_out(&preset("kart"), 60.0);
    let events = rig.drive(drifting(1.0)).run(1.0).drive(drifting(1.0).with_throttle(0.0).with_brake(1.0)).listen(4.0);
    assert!(!events.iter().any(|event| matches!(event, Event::BoostStarted { .. })) && rig.speed() < 0.1, "{events:?}");
}

#[test]
fn a_kart_drifts_the_same_arc_upside_down_on_a_magnet() {
    for hz in TICK_RATES {
        let radius = |gravity: f64| {
            let road =
                roads::line(1000.0 * trackbound::glam::DVec3::NEG_Z, trackbound::track::Section::flat(2000.0), true);
            let mut rig = Rig::unmeshed(&road, &preset("kart"), on_road(1000.0, 0.0, 24.0), hz);
            rig.sim.set_gravity(trackbound::glam::DVec3::Y * gravity).unwrap();
            let radius = rig.drive(drifting(1.0)).run(2.0).radius_over(2.0);
            assert!(rig.vehicle().state() == State::Magnet && rig.vehicle().drift_tier() == 3);
            radius
        };
        assert_near(radius(9.8), radius(-9.8), 0.005, format_args!("the arc at {hz} Hz"));
    }
}

#[test]
fn a_vehicle_that_is_set_never_to_topple_stays_upright_in_any_corner() {
    let tall = changed("grip", &[("centre_of_mass.y", 1.0), ("righting.delay", 0.0)]);
    for hz in TICK_RATES {
        for settings in [&changed("trike", &[("righting.delay", 0.0)]), &tall] {
            let mut rig = Rig::on_plane(settings, 25.0, hz);
            let mut tilt = 0.0_f32;
            for steer in [1.0, -1.0, 1.0] {
                tilt = tilt.max(rig.drive(throttle(1.0).with_steer(steer)).peak(3.0, |rig| rig.body().up().y.acos()));
            }
            assert!(tilt < 0.25 && rig.speed() > 10.0, "{} kg at {hz} Hz: {tilt} at {}", settings.mass, rig.speed());
            assert!(rig.drive(throttle(0.3)).run(2.0).wheels_down() == settings.wheels.len());
        }
    }
}
