//! Vehicles on rails, among the host's bodies.

use trackbound::curve::Polyline;
use trackbound::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use trackbound::scene::{Prop, Solid};
use trackbound::track::{Kind, Track};
use trackbound::vehicle::{Controls, Settings, State};

use crate::rig::*;

const HEIGHT: f32 = 2.0;

/// A preset that grinds, with no losses.
fn grinding(name: &str) -> Settings {
    let mut settings = preset(name).lossless();
    settings.set("grinder", true).unwrap();
    settings
}

/// Over a plane, and just about to drop onto a level rail that runs for 60 m along −Z.
fn dropping(settings: &Settings, velocity: Vec3, hz: f64) -> Rig {
    let line = Polyline::new(&[DVec3::Y * f64::from(HEIGHT), dvec3(0.0, HEIGHT.into(), -60.0)], false).unwrap();
    let rail = Track::builder(&line).with_kind(Kind::Rail).build().unwrap();
    let position = vec3(0.1, HEIGHT + 0.6, -1.0) + settings.centre_of_mass - settings.feet;
    Rig::new(&rail, settings, free(position, Quat::IDENTITY, velocity), hz)
        .with_prop(Prop::new(Solid::Plane, Vec3::ZERO))
}

/// A board that has settled onto that rail.
fn board(speed: f32, hz: f64) -> Rig {
    let mut rig = dropping(&grinding("board"), vec3(0.0, -1.0, -speed), hz);
    assert_eq!(rig.run(0.7).vehicle().state(), State::Grind);
    rig
}

fn feet(rig: &Rig) -> Vec3 {
    let settings = rig.vehicle().settings();
    rig.body().position + rig.body().rotation * (settings.feet - settings.centre_of_mass)
}

#[test]
fn a_board_a_car_and_a_hovercraft_grind_and_leave_with_their_speed() {
    for (name, hz) in ["board", "grip", "hover"].into_iter().flat_map(|name| TICK_RATES.map(|hz| (name, hz))) {
        let mut rig = dropping(&grinding(name), vec3(0.0, -4.0, -25.0), hz);
        let mut before = 0.0;
        while rig.vehicle().state() != State::Grind && rig.sim.time() < 1.0 {
            before = rig.speed();
            rig.sim.tick();
        }
        let what = format!("{name} at {hz} Hz");
        assert_near(rig.speed(), before, 0.001, &what);
        let on_rail = feet(rig.run(0.5));
        let up = rig.body().up();
        assert!(on_rail.truncate().abs_diff_eq([0.0, HEIGHT].into(), 1e-3) && up.y > 0.999, "{what}: {on_rail}, {up}");
        rig.until(3.0, |rig| rig.vehicle().state() != State::Grind);
        assert_near(rig.speed(), before, 0.001, &what);
        assert!(feet(&rig).z <= -60.0 && rig.tally().hull_strikes == 0, "{what}: {:?}", rig.tally());
    }
}

#[test]
fn a_vehicle_with_no_grinder_catches_nothing() {
    let mut rig = dropping(&preset("grip"), vec3(0.0, -4.0, -25.0), 60.0);
    rig.watch(2.0, |rig| assert_ne!(rig.vehicle().state(), State::Grind));
}

#[test]
fn a_jump_adds_its_speed_upwards_and_the_board_lands_on_the_rail_again() {
    for hz in TICK_RATES {
        let mut rig = board(8.0, hz);
        let jump = rig.vehicle().settings().grind.jump_speed as f32;
        rig.drive(Controls::default().with_jump(true));
        let top = rig.peak(0.8, |rig| feet(rig).y) - HEIGHT;
        assert_near(top, jump * jump / (2.0 * G), 0.03, format_args!("the jump at {hz} Hz"));
        rig.until(0.3, |rig| rig.vehicle().state() == State::Grind);
    }
}

#[test]
fn a_wall_across_the_rail_stops_the_board() {
    for (hz, speed) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 6.0), (hz, 25.0)]) {
        let wall = Prop::new(Solid::Box(vec3(6.0, 6.0, 1.0)), vec3(0.0, 3.0, -30.5));
        let mut rig = board(speed, hz).with_prop(wall);
        let furthest = rig.peak(6.0, |rig| feet(rig).z);
        assert!(
            (29.3..29.7).contains(&furthest) && rig.speed() < 0.2 * speed,
            "{furthest} m at {hz} Hz: {:?}",
            rig.body()
        );
    }
}

#[test]
fn the_game_pushes_it_along_the_rail_turns_it_back_or_knocks_it_off() {
    for hz in TICK_RATES {
        let mut rig = board(8.0, hz);
        for along in [-14.0, 3.0] {
            rig.nudge(|body| body.velocity = vec3(1.0, 0.0, along));
            assert!(rig.run(0.5).body().velocity.abs_diff_eq(Vec3::Z * along, 1e-3), "{hz} Hz: {:?}", rig.body());
        }
        rig.nudge(|body| body.velocity.x = 5.0);
        assert!(rig.run(0.3).vehicle().state() == State::Air && feet(&rig).x > 1.4, "{hz} Hz: {:?}", rig.body());
    }
}
