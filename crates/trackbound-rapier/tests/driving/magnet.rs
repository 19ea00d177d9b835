//! On a magnetic road, down is into the road.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::track::Section;
use trackbound::vehicle::Controls;

use crate::rig::*;
use crate::roads;

#[test]
fn the_accelerometer_reads_the_pull_that_a_loop_takes() {
    for hz in TICK_RATES {
        let hoop = roads::hoop(100.0, false, Section::default(), true);
        let mut rig = Rig::new(&hoop, &car(&[]), on_road(0.0, 0.0, 50.0), hz);
        rig.watch(10.0, |rig| {
            let expected = 50.0 * 50.0 / (100.0 - RIDE_HEIGHT) / G + rig.body().up().y;
            assert!((rig.racer().g_force().vertical - expected).abs() < 0.03, "{hz} Hz: {:?}", rig.racer().g_force());
        });
    }
}

#[test]
fn a_car_parks_upside_down() {
    let hoop = roads::hoop(20.0, false, Section::default(), true);
    for hz in TICK_RATES {
        let mut rig = Rig::new(&hoop, &car(&[]), on_road(0.0, 0.0, 0.0), hz).braked();
        let creep = rig.run(1.0).drift_over(60.0);
        assert!(creep < 1e-3 && rig.body().up().y < -0.999, "crept {creep} m at {hz} Hz");
    }
}

#[test]
fn a_car_turns_on_a_cylinder_as_it_does_on_the_flat() {
    let cylinder = roads::hoop(30.0, true, Section::flat(200.0), true);
    for hz in TICK_RATES {
        let radius = |track| {
            let rig = Rig::new(track, &car(&[]), on_road(1000.0, -30.0, 10.0), hz);
            let mut rig = rig.with_controls(Controls::default().with_steer(0.25));
            let mut path = 0.0;
            let mut turned = 0.0;
            rig.run(1.0).watch(10.0, |rig| {
                path += rig.speed();
                turned -= rig.body().angular_velocity.dot(rig.body().up());
            });
            path / turned
        };
        assert_near(radius(&cylinder), radius(&roads::field()), 0.005, format_args!("the radius at {hz} Hz"));
    }
}

/// The wheels unload where v²/r = g, and r is the radius of the path of the centre of mass.
#[test]
fn without_its_magnet_a_car_leaves_a_crest_that_is_too_fast() {
    let crest = roads::hoop(50.0, true, Section::default(), true);
    for hz in TICK_RATES {
        let rise = |speed: f32, magnet: bool| {
            let mut settings = car(&[]);
            settings.magnet.enabled = magnet;
            Rig::new(&crest, &settings, on_road(-5.0, 0.0, speed), hz).peak(0.7, Rig::ride_error)
        };
        assert!(rise(20.0, false) < 0.1, "{} m at {hz} Hz", rise(20.0, false));
        assert!(rise(25.0, false) > 0.4, "{} m at {hz} Hz", rise(25.0, false));
        assert!(rise(60.0, true).max(rise(250.0, true)) < 0.005, "{hz} Hz");
    }
}

#[test]
fn the_edge_and_the_underside_of_a_road_never_capture() {
    let road = roads::line(-Vec3::Z.as_dvec3() * 1000.0, Section::flat(12.0), true);
    for hz in TICK_RATES {
        let yaw = Quat::from_rotation_y(-0.05);
        let start = free(vec3(4.0, RIDE_HEIGHT, 0.0), yaw, yaw * Vec3::NEG_Z * 40.0);
        let mut rig = Rig::new(&road, &car(&[]), start, hz);
        rig.until(3.0, |rig| rig.body().position.y < -2.0);
        let before = rig.body().velocity;
        let gained = rig.run(1.0).body().velocity - before;
        assert!(gained.abs_diff_eq(Vec3::NEG_Y * G, 0.01), "{gained} at {hz} Hz");

        let beneath = free(vec3(0.0, -0.6, 0.0), Quat::from_rotation_z(std::f32::consts::PI), Vec3::ZERO);
        assert_near(Rig::new(&road, &car(&[]), beneath, hz).run(1.0).speed(), G, 1e-3, "the fall from beneath");
    }
}
