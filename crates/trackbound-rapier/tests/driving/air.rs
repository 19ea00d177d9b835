//! Off the wheels: falls, jumps, air control and self-righting.

use std::f32::consts::PI;

use trackbound::glam::{DVec3, Quat, Vec3, vec3};
use trackbound::scene::{Prop, Solid};
use trackbound::track::Section;
use trackbound::vehicle::{Controls, State};

use crate::rig::*;
use crate::roads;

#[test]
fn a_car_that_leaves_a_ledge_is_ballistic_until_the_assist_slows_it_and_is_never_lifted() {
    let ledge = roads::line(DVec3::NEG_Z * 20.0, Section::flat(12.0), false);
    for hz in TICK_RATES {
        let rig = Rig::new(&ledge, &car(&[("air.assist_range", 1.0)]), on_road(30.0, 0.0, 30.0), hz);
        let mut rig = rig.with_prop(Prop::new(Solid::Plane, Vec3::NEG_Y * 8.0));
        rig.until(1.0, |rig| rig.body().position.z < -24.0);
        let from = rig.body();
        let start = rig.sim.time();
        while rig.body().position.y > -8.0 + RIDE_HEIGHT + 1.5 {
            let time = (rig.sim.time() - start) as f32;
            let expected = from.position + from.velocity * time + Vec3::NEG_Y * (0.5 * G * time * time);
            assert!(rig.body().position.distance(expected) < 0.01, "{} at {hz} Hz", rig.body().position - expected);
            rig.sim.tick();
        }
        rig.until(1.0, |rig| {
            assert!(rig.body().velocity.y < 0.0);
            rig.wheels_down() > 0
        });
        assert!(rig.body().velocity.y > -6.0 && rig.run(2.0).tally().hull_strikes == 0, "{hz} Hz: {:?}", rig.body());
    }
}

#[test]
fn a_jump_reaches_its_height_once_for_each_press_on_a_magnet_too() {
    let ceiling = roads::hoop(500.0, false, Section::default(), true);
    for hz in TICK_RATES {
        for track in [&roads::field(), &ceiling] {
            let mut rig = Rig::new(track, &car(&[("jump_height", 1.5)]), on_road(20.0, 0.0, 10.0), hz);
            rig.run(0.5).drive(Controls::default().with_jump(true));
            assert_near(rig.peak(1.5, Rig::ride_error), 1.5, 0.01, format_args!("the height at {hz} Hz"));
            assert!(rig.run(1.5).peak(2.0, Rig::ride_error) < 0.005 && rig.tally().hull_strikes == 0, "{hz} Hz");
        }
    }
}

#[test]
fn the_player_pitches_yaws_and_rolls_in_the_air_and_otherwise_it_levels() {
    let none = Controls::default();
    for hz in TICK_RATES {
        let aloft = |rotation| Rig::off_road(&car(&[]), free(Vec3::Y * 500.0, rotation, Vec3::ZERO), hz);
        for (controls, expected) in [
            (none.with_pitch(1.0), Vec3::X * 3.0),
            (none.with_steer(1.0), Vec3::NEG_Y),
            (none.with_roll(0.5), Vec3::NEG_Z * 2.0),
        ] {
            let spin = aloft(Quat::IDENTITY).drive(controls).run(2.0).body().angular_velocity;
            assert!(spin.abs_diff_eq(expected, 0.01), "{spin} at {hz} Hz");
        }
        let mut rig = aloft(Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 2.5));
        assert!(rig.run(3.0).body().up().y > 0.9999 && rig.vehicle().state() == State::Air, "{hz} Hz");
    }
}

#[test]
fn a_car_on_two_wheels_is_back_on_four_in_half_a_second_on_a_magnets_ceiling_too() {
    let settings = car(&[("righting.delay", 0.0), ("righting.frequency", 4.0)]);
    let ceiling = roads::hoop(5000.0, false, Section::flat(40.0), true);
    for hz in TICK_RATES {
        for (track, ground, flip) in
            [(&roads::field(), Vec3::ZERO, Quat::IDENTITY), (&ceiling, Vec3::Y * 5000.0, Quat::from_rotation_z(PI))]
        {
            let roll = Quat::from_rotation_z(55_f32.to_radians());
            let height = -(roll * vec3(-0.8, 0.0, 0.0)).y + 0.35;
            let mut rig =
                Rig::new(track, &settings, free(ground + flip * Vec3::Y * height, flip * roll, Vec3::NEG_Z * 15.0), hz);
            rig.until(0.5, |rig| rig.wheels_down() == 4);
            assert!(rig.run(1.0).body().up().dot(flip * Vec3::Y) > 0.999 && rig.wheels_down() == 4);
        }
    }
}

#[test]
fn a_car_on_its_roof_waits_and_then_gets_up() {
    let start = free(Vec3::Y * 0.46, Quat::from_rotation_z(PI), Vec3::ZERO);
    for hz in TICK_RATES {
        for mut rig in [
            Rig::new(&roads::field(), &car(&[]), start, hz),
            Rig::off_road(&car(&[]), start, hz).with_slab(Vec3::ZERO, Quat::IDENTITY),
        ] {
            assert!(rig.run(1.8).body().up().y < -0.99 && rig.speed() < 0.01, "{hz} Hz: {:?}", rig.body());
            assert!(
                rig.peak(2.5, |rig| rig.body().position.y) < 2.5 && rig.wheels_down() == 4,
                "{hz} Hz: {:?}",
                rig.body()
            );
        }
    }
}
