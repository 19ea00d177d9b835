//! Each preset does what its name says.

use std::f32::consts::TAU;

use trackbound::race::Entrant;
use trackbound::sim::SpecSheet;
use trackbound::vehicle::{Controls, PRESETS, Settings, State};
use trackbound_rapier::RapierHost;

use crate::rig::*;
use crate::roads;

#[test]
fn the_grip_file_is_the_default() {
    assert_eq!(preset("grip"), Settings::default());
}

#[test]
fn every_spec_sheet_is_the_same_at_every_tick_rate() {
    for (name, _) in PRESETS {
        let sheets = TICK_RATES.map(|hz| SpecSheet::measure(&preset(name), RapierHost::new, hz).unwrap());
        if sheets[0].top_speed > 100.0 / 3.6 {
            assert_agree(sheets.map(|sheet| sheet.zero_to_100.unwrap()), 0.01, &format!("{name}'s 0-100"));
        }
        assert_agree(sheets.map(|sheet| sheet.top_speed), 0.01, &format!("{name}'s top speed"));
        assert_agree(sheets.map(|sheet| sheet.braking_distance.unwrap()), 0.01, &format!("{name}'s braking"));
        assert_agree(sheets.map(|sheet| sheet.turning_circle.unwrap()), 0.01, &format!("{name}'s circle"));
        assert_eq!(sheets.map(|sheet| sheet.tips), [*name == "trike"; 4], "{name}");
        let heights = TICK_RATES.map(|hz| Rig::on_plane(&preset(name), 0.0, hz).run(3.0).ride_error());
        assert!(heights.iter().all(|error| error.abs() < 5e-4), "{name}: {heights:?}");
    }
}

#[test]
fn a_spec_sheet_matches_closed_forms() {
    let changes = [
        ("engine.force", 6000.0),
        ("drag_area", 0.0),
        ("brakes.force", 9000.0),
        ("tyres.friction", 1.0),
        ("wheels.grip", 1.0),
    ];
    let mut settings = car(&changes);
    settings.engine.curve.0 = vec![[40.0, 1.0], [41.0, 0.0]];
    let sheet = SpecSheet::measure(&settings, RapierHost::new, 60.0).unwrap();
    let hundred = 100.0 / 3.6;
    assert_near(sheet.zero_to_100.unwrap(), hundred / 5.0, 0.005, "0-100");
    assert_near(sheet.top_speed, 41.0, 0.005, "the top speed");
    assert_near(sheet.braking_distance.unwrap(), hundred * hundred / 15.0, 0.02, "the braking");
    assert_near(sheet.cornering, 1.0, 0.05, "the cornering");
    assert_near(
        sheet.turning_circle.unwrap(),
        2.0 * (2.6 / 35_f32.to_radians().tan() + 0.8).hypot(2.6),
        0.01,
        "the circle",
    );
}

#[test]
fn a_trike_and_a_top_heavy_car_topple_in_a_corner_where_grip_slides() {
    let mut tall = Settings::grip();
    tall.centre_of_mass.y = 1.0;
    for hz in TICK_RATES {
        for (settings, topples) in [(preset("trike"), true), (tall.clone(), true), (Settings::grip(), false)] {
            let mut rig = Rig::new(&roads::field(), &settings, on_road(1000.0, 0.0, 25.0), hz);
            let mut tilt = 0.0_f32;
            let mut skid = 0.0_f32;
            rig.drive(throttle(0.3).with_steer(1.0)).watch(4.0, |rig| {
                tilt = tilt.max(rig.body().up().y.acos());
                skid = skid.max(rig.wheel(0).skid);
            });
            assert!(
                if topples { tilt > 1.2 } else { tilt < 0.1 && skid > 0.5 },
                "{} kg at {hz} Hz: {tilt}, {skid}",
                settings.mass
            );
        }
    }
}

/// Every control is fully on or off, as on a keyboard.
#[test]
fn drift_holds_a_slide_round_a_full_circle_and_leaves_it_when_asked() {
    for (hz, way) in TICK_RATES.into_iter().zip([1.0, -1.0, 1.0, -1.0]) {
        for (speed, steer, leave) in [
            (15.0, 1.0, Controls::default()),
            (30.0, 1.0, throttle(1.0).with_steer(-way)),
            (20.0, 0.0, Controls::default()),
        ] {
            let mut rig = Rig::on_plane(&preset("drift"), speed, hz);
            rig.drive(throttle(1.0).with_steer(way).with_handbrake(1.0))
                .run(0.2)
                .drive(throttle(1.0).with_steer(way * steer))
                .run(0.6);
            let mut turned = 0.0;
            while turned < TAU {
                let slip = -way * rig.vehicle().slip_angle(&rig.body()).to_degrees();
                assert!(
                    (20.0..45.0).contains(&slip) && rig.speed() > 10.0 && rig.sim.time() < 60.0,
                    "{slip}° at {} m/s, {hz} Hz",
                    rig.speed()
                );
                turned -= way * rig.run(1.0 / hz).body().angular_velocity.y / hz as f32;
            }
            rig.drive(leave).run(0.4).drive(throttle(0.3)).run(1.2);
            assert!(
                !rig.vehicle().is_drifting() && rig.vehicle().slip_angle(&rig.body()).abs() < 0.05,
                "{hz} Hz: {:?}",
                rig.body()
            );
        }
    }
}

#[test]
fn the_plane_takes_off_turns_round_and_lands() {
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&preset("plane"), 0.0, hz);
        let flying = throttle(0.5).with_fly(true);
        rig.drive(throttle(1.0)).until(10.0, |rig| rig.speed() > 36.0);
        rig.drive(flying.with_pitch(0.3)).run(1.0).drive(flying).until(20.0, |rig| rig.body().position.y > 30.0);
        rig.drive(flying.with_pitch(-0.3)).until(3.0, |rig| rig.body().velocity.y < 1.5);
        rig.drive(flying.with_steer(1.0)).until(20.0, |rig| rig.body().velocity.normalize().z > 0.98);
        assert!(
            rig.body().position.x > 100.0 && rig.body().position.y > 15.0 && rig.vehicle().state() == State::Fly,
            "{:?}",
            rig.body()
        );
        // The pilot asks for a sink that eases off with the height.
        while rig.body().position.y > 0.8 && rig.sim.time() < 120.0 {
            let sink = 0.6 + 0.15 * rig.body().position.y;
            let controls =
                throttle((38.0 - rig.speed()).clamp(0.0, 1.0)).with_pitch(-0.03 * (rig.body().velocity.y + sink));
            rig.drive(controls.with_fly(true)).run(1.0 / hz);
        }
        rig.drive(Controls::default()).run(1.0).drive(Controls::default().with_brake(1.0)).run(8.0);
        assert!(
            rig.speed() < 0.01 && rig.wheels_down() == 4 && rig.tally().hull_strikes == 0,
            "{hz} Hz: {:?}",
            rig.tally()
        );
    }
}

/// The slowest level flight is where the wing's greatest lift, ½ρv²·area·5·stall, is the weight.
#[test]
fn the_plane_holds_its_height_above_the_stalling_speed_and_not_below() {
    let stalling = (750.0 * G / (0.5 * 1.225 * 18.0 * 5.0 * 16_f32.to_radians())).sqrt();
    for hz in TICK_RATES {
        let sink = |speed: f32, pitch: f32| {
            let start = free([0.0, 500.0, 0.0].into(), Default::default(), [0.0, 0.0, -speed].into());
            let mut rig = Rig::off_road(&preset("plane"), start, hz);
            -rig.drive(throttle(0.2).with_fly(true).with_pitch(pitch)).run(2.0).body().velocity.y
        };
        assert!(sink(1.6 * stalling, 0.0).abs() < 0.5, "{} at {hz} Hz", sink(1.6 * stalling, 0.0));
        assert!(sink(0.9 * stalling, 1.0) > sink(0.9 * stalling, 0.0) && sink(0.9 * stalling, 0.0) > 3.0, "{hz} Hz");
    }
}

#[test]
fn the_driver_laps_in_every_preset() {
    for (name, _) in PRESETS {
        for hz in TICK_RATES {
            let mut rig = Rig::of([roads::eight()], [Entrant::new(preset(name), on_road(0.0, 0.0, 0.0))], hz);
            rig.until(120.0, |rig| rig.racer().laps().unwrap().1.timing().laps() == 1);
            assert_eq!(
                rig.tally().respawns + rig.tally().barrier_hits + rig.tally().hull_strikes,
                0,
                "{name} at {hz} Hz"
            );
        }
    }
}
