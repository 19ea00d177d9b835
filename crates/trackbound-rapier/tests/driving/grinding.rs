//! Vehicles on rails, among the host's bodies.

use trackbound::curve::Polyline;
use trackbound::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use trackbound::race::{Driver, Entrant};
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

/// Each landing used to turn the speed of the jump into speed along the rail: from 3 to 17 m/s in 15 s.
#[test]
fn a_board_gains_no_speed_by_jumping_along_a_rail_between_two_or_onto_one() {
    // Each case is the rails' height, the board's height over the ground, and whether it hops sideways.
    for (height, start, is_sideways) in [(2.0, 2.1, false), (2.0, 2.1, true), (0.7, 0.0, false)] {
        for hz in TICK_RATES {
            let rail = |x: f64, from: f64, to: f64| {
                let line = Polyline::new(&[dvec3(x, height, -from), dvec3(x, height, -to)], false).unwrap();
                Track::builder(&line).with_kind(Kind::Rail).build().unwrap()
            };
            let is_from_ground = start == 0.0;
            // From the ground the rails are short, so that the board keeps dropping off and jumping on again.
            let rails: Vec<Track> = if is_from_ground {
                (0..20).map(|index| f64::from(index) * 4.0).map(|from| rail(0.0, from + 2.0, from + 3.5)).collect()
            } else {
                vec![rail(0.0, 0.0, 300.0), rail(2.0, 0.0, 300.0)]
            };
            let settings = grinding("board");
            let position = vec3(0.0, start + ride_height(&settings), -1.0);
            let entrant = Entrant::new(settings, free(position, Quat::IDENTITY, Vec3::NEG_Z * 3.0));
            let mut rig = Rig::of(rails, [entrant.with_driver(Driver::Player)], hz)
                .with_prop(Prop::new(Solid::Plane, Vec3::ZERO));
            rig.run(if is_from_ground { 0.0 } else { 0.5 });
            let first_speed = rig.speed();
            let mut fastest = 0.0_f32;
            let mut landings = 0;
            let mut was_on_rail = true;
            rig.watch(15.0, |rig| {
                let state = rig.vehicle().state();
                let is_on_rail = state == State::Grind;
                landings += u32::from(is_on_rail && !was_on_rail);
                was_on_rail = is_on_rail;
                fastest = fastest.max(-rig.body().velocity.z);
                let is_ready = if is_from_ground { state == State::Ground } else { is_on_rail };
                let side = [1.0, 0.0, -1.0, 0.0][rig.sim.time() as usize % 4];
                let jumps = is_ready && !rig.vehicle().controls().jump;
                rig.drive(Controls::default().with_jump(jumps).with_strafe(if is_sideways { side } else { 0.0 }));
            });
            let what = format!("{first_speed} to {fastest} m/s in {landings} landings, from {start} m at {hz} Hz");
            assert!(landings >= 3 && fastest < 1.01 * first_speed, "{what}");
        }
    }
}
