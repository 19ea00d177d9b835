//! Engines, gears, boost and downforce.

use std::f32::consts::TAU;

use trackbound::Graph;
use trackbound::sim::Event;
use trackbound::vehicle::{self, Controls};

use crate::rig::*;

#[test]
fn drive_and_boost_are_forces() {
    for hz in TICK_RATES {
        let gained =
            |mass: f64, controls| Rig::on_plane(&car(&[("mass", mass)]), 0.0, hz).drive(controls).run(1.0).speed();
        for controls in [throttle(0.5), Controls::default().with_boost(0.5)] {
            assert_near(gained(1200.0, controls), 5.0, 0.005, format_args!("{controls:?} at {hz} Hz"));
            assert_near(gained(2400.0, controls), 2.5, 0.005, format_args!("{controls:?} at {hz} Hz"));
        }
    }
}

/// A push that falls in a straight line to nothing at v gives the speed v·(1 − exp(−a·t/v)).
#[test]
fn a_power_curve_scales_the_push() {
    let mut settings = car(&[]);
    settings.engine.curve = Graph(vec![[0.0, 0.5], [20.0, 0.0]]);
    for hz in TICK_RATES {
        let speed = Rig::on_plane(&settings, 0.0, hz).drive(throttle(1.0)).run(4.0).speed();
        assert_near(speed, 20.0 * (1.0 - (-1.0_f32).exp()), 0.005, format_args!("the speed at {hz} Hz"));
    }
}

#[test]
fn each_manual_gear_ends_at_the_limiter() {
    let fast = preset("fast").with_drag_area(0.3);
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&fast, 0.0, hz);
        for (ratio, gear) in fast.gears.ratios.iter().zip(1..) {
            let expected = 9000.0 / 60.0 * TAU * 0.35 / ratio;
            rig.drive(throttle(1.0)).run(6.0);
            assert!(
                rig.peak(1.0, |rig| rig.speed() / expected - 1.0) < 0.01,
                "gear {gear}: {} m/s at {hz} Hz",
                rig.speed()
            );
            assert!(rig.vehicle().gear() == Some(gear) && rig.vehicle().rpm().unwrap() > 8900.0);
            // The lever is held for half a second, and that is one shift.
            rig.drive(throttle(1.0).with_shift(1)).run(0.5);
        }
    }
}

#[test]
fn an_automatic_gearbox_goes_up_and_down_without_hunting_and_each_shift_cuts_the_drive() {
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&preset("heavy"), 0.0, hz);
        let mut gears = Vec::new();
        let mut cut = 0.0;
        let mut last = 0.0;
        let mut listen = |rig: &mut Rig| {
            gears.extend(rig.sim.events().iter().filter_map(|(_, event)| match event {
                Event::Vehicle(vehicle::Event::Shift { gear, .. }) => Some(*gear),
                _ => None,
            }));
            cut += if rig.racer().controls().throttle > 0.0 && rig.speed() < last { rig.sim.dt() } else { 0.0 };
            last = rig.speed();
        };
        rig.drive(throttle(1.0))
            .watch(30.0, &mut listen)
            .drive(Controls::default().with_brake(0.2))
            .watch(30.0, &mut listen);
        assert_eq!(gears, [2, 3, 4, 5, 4, 3, 2, 1], "{hz} Hz");
        assert_near(cut as f32, 4.0 * 0.35, 0.1, format_args!("the time with no drive at {hz} Hz"));
        assert_eq!(rig.drive(throttle(-1.0)).run(1.0).vehicle().gear(), Some(-1));
    }
}

#[test]
fn downforce_loads_the_wheels_by_the_square_of_the_speed() {
    let mut rig = Rig::on_plane(&car(&[("downforce_area", 2.0)]), 50.0, 60.0);
    let load: f32 = rig.run(3.0).vehicle().wheels().map(|wheel| wheel.load).sum();
    assert_near(load, 1200.0 * G + 0.5 * 1.225 * 2.0 * 50.0 * 50.0, 0.002, "the load");
}
