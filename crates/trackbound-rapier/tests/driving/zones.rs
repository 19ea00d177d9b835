//! What zones do to a car.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::layout::{Layout, Piece};
use trackbound::sim::Event;
use trackbound::track::{Crossing, Side, Zone};
use trackbound::vehicle::{self, State};

use crate::rig::*;
use crate::roads;

#[test]
fn a_car_brakes_on_ice_as_its_grip_says() {
    let settings = car(&[("tyres.friction", 1.0), ("wheels.grip", 1.0), ("brakes.force", 1e6)]);
    for hz in TICK_RATES {
        let mut rig =
            Rig::new(&roads::zoned([Zone::new(0.0, 900.0).with_grip(0.2)]), &settings, on_road(9.0, 0.0, 20.0), hz)
                .braked();
        assert_near(rig.drift_over(12.0), 20.0 * 20.0 / (2.0 * 0.2 * G), 0.01, format_args!("the stop at {hz} Hz"));
    }
}

/// At 150 m/s and 30 Hz, the pad is shorter than one tick's move.
#[test]
fn a_boost_pad_does_the_same_work_at_any_speed_and_tick_rate() {
    let track = roads::zoned([Zone::new(50.0, 54.0).with_offsets(-1.0..=1.0).with_boost(25.0)]);
    for hz in TICK_RATES {
        for speed in [30.0_f32, 150.0] {
            let gain = |offset| Rig::new(&track, &car(&[]), on_road(31.3, offset, speed), hz).run(2.0).speed() - speed;
            assert_near(
                gain(0.0),
                (speed * speed + 2.0 * 25.0 * 4.0).sqrt() - speed,
                0.03,
                format_args!("{speed} m/s at {hz} Hz"),
            );
            assert!(gain(2.0).abs() < 1e-3);
        }
    }
}

#[test]
fn a_line_and_a_gap_are_each_entered_and_left_once() {
    let track = roads::zoned([Zone::new(100.0, 100.0), Zone::new(200.0, 212.0).with_gap()]);
    for hz in TICK_RATES {
        let mut told = Vec::new();
        let mut rig = Rig::new(&track, &car(&[]), on_road(9.0, 0.0, 200.0), hz);
        rig.watch(2.0, |rig| {
            told.extend(rig.sim.events().iter().filter_map(|(_, event)| match event {
                Event::Vehicle(vehicle::Event::Zone(Crossing::Entered(zone))) => Some((true, zone.index)),
                Event::Vehicle(vehicle::Event::Zone(Crossing::Exited(zone))) => Some((false, zone.index)),
                _ => None,
            }));
        });
        assert_eq!(told, [(true, 0), (false, 0), (true, 1), (false, 1)], "{hz} Hz");
        assert_near(rig.speed(), 200.0, 1e-3, "the speed after the gap");
    }
}

#[test]
fn a_slow_car_falls_through_a_gap_and_one_that_straddles_a_slot_does_not() {
    let track =
        roads::zoned([Zone::new(20.0, 60.0).with_offsets(-0.5..=0.5).with_gap(), Zone::new(100.0, 160.0).with_gap()]);
    for hz in TICK_RATES {
        let mut rig = Rig::new(&track, &car(&[]), on_road(9.0, 0.0, 10.0), hz);
        assert!(rig.peak(8.0, Rig::ride_error) < 1e-3, "{hz} Hz");
        assert!(rig.run(4.0).body().position.y < -10.0 && rig.racer().vehicle().state() == State::Air, "{hz} Hz");
    }
}

#[test]
fn a_car_drops_from_a_ceiling_where_its_magnet_ends() {
    let ceiling = Layout::new(&[Piece::roll(std::f64::consts::PI, 100.0), Piece::straight(400.0)]).unwrap();
    let track = ceiling.builder().with_zones([Zone::new(0.0, 200.0).with_magnet(true)]).build().unwrap();
    for hz in TICK_RATES {
        let mut rig = Rig::new(&track, &car(&[]), on_road(120.0, 0.0, 40.0), hz);
        assert!(rig.peak(1.9, Rig::ride_error) < 1e-3);
        // Half of the release time of 0.1 s is spent pulling the other way.
        assert_near(-rig.run(1.1).body().velocity.y, 0.92 * G, 0.05, format_args!("the fall at {hz} Hz"));
    }
}

#[test]
fn a_car_leaves_by_an_opening_in_a_barrier() {
    let track = roads::zoned([Zone::new(100.0, 140.0).with_barrier(Side::Right, 0.0)]);
    for (z, leaves) in [(-50.0, false), (-110.0, true)] {
        let yaw = Quat::from_rotation_y(-0.8);
        let mut rig = Rig::new(&track, &car(&[]), free(vec3(0.0, RIDE_HEIGHT, z), yaw, yaw * Vec3::NEG_Z * 30.0), 60.0);
        assert_eq!(rig.run(1.0).body().position.x > 10.0, leaves);
    }
}
