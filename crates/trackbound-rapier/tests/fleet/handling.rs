//! Engines, drifts and items do in a fleet what they do in a host.

use trackbound::fleet::Control;
use trackbound::race::Driver;
use trackbound::sim::RacerId;
use trackbound::track::Zone;
use trackbound::vehicle::{Controls, Scales};
use trackbound_conformance::roads;

use crate::twins::Twins;
use crate::yard::*;

const CAR: RacerId = RacerId(0);

fn on_field(preset: &str, speed: f32, hz: f64) -> Twins {
    Twins::new(&roads::field(), entrant(preset, start(1000.0, 0.0, speed), Driver::Player), hz)
}

fn full_throttle() -> Controls {
    Controls::default().with_throttle(1.0)
}

#[test]
fn an_engine_revs_and_spins_its_wheels_in_the_lanes() {
    let ice = roads::zoned([Zone::new(0.0, 2000.0).with_grip(0.1)]);
    for hz in TICK_RATES {
        let mut twins = Twins::new(&ice, entrant("fast", start(500.0, 0.0, 0.0), Driver::Player), hz);
        twins.hold(3.0, full_throttle()).agree("wheelspin", 0.05, 0.02);
        assert!(twins.1.racer(0).unwrap().vehicle().rpm() > Some(8990.0));

        for (control, controls) in [
            (Control::Clutch, full_throttle().with_clutch(1.0)),
            (Control::Neutral, full_throttle().with_neutral(true)),
        ] {
            let mut twins = on_field("fast", 0.0, hz);
            twins.1.control(&[control], &[1.0]).unwrap();
            twins.hold(1.0, controls);
            let racer = twins.1.racer(0).unwrap();
            assert!(racer.vehicle().rpm() > Some(8990.0) && racer.body().velocity.length() < 0.01, "{control:?}");
        }
    }
}

#[test]
fn a_kart_drifts_and_a_bike_leans_as_in_a_host() {
    for hz in TICK_RATES {
        let mut twins = on_field("kart", 20.0, hz);
        twins.hold(2.0, full_throttle().with_steer(1.0).with_handbrake(1.0)).hold(2.0, full_throttle());
        twins.agree("a drift and its boost", 0.1, 1.0);
        let mut twins = on_field("bike", 20.0, hz);
        twins.hold(3.0, Controls::default().with_throttle(0.2).with_steer(0.7)).agree("a bike", 0.1, 1.0);
        twins.face_alike("a bike", 0.5);
    }
}

#[test]
fn items_act_as_in_a_host_and_the_vehicle_then_goes_back_to_the_lanes() {
    for hz in TICK_RATES {
        let mut twins = on_field("grip", 20.0, hz);
        twins.hold(1.0, full_throttle());
        twins.0.boost(CAR, 0.5).and(twins.1.boost(0, 0.5)).unwrap();
        twins.run(1.0);
        twins.0.spin_out(CAR, 1.0, 1.0).and(twins.1.spin_out(0, 1.0, 1.0)).unwrap();
        twins.run(2.0);
        for scales in [Scales::default().with_speed(0.2), Scales::default()] {
            twins.0.set_scales(CAR, scales);
            twins.1.set_scales(0, scales).unwrap();
            twins.run(2.0);
        }
        twins.agree("items", 0.3, 0.5);
    }
}

#[test]
fn a_trailer_is_refused_by_name() {
    let mut fleet = fleet(&roads::field(), at_hz(60.0), []);
    let refusal = fleet.add(&entrant("semi", start(100.0, 0.0, 0.0), Driver::Auto)).unwrap_err();
    assert!(refusal.to_string().starts_with("trailers: "), "{refusal}");
}
