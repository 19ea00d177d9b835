//! Vehicles whose wheels are in line: they stand, lean, wheelie and fall.

use trackbound::glam::{DVec3, Quat, Vec3, vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::track::Section;
use trackbound::vehicle::{Controls, Event, Scales, Settings, State, Wheel};
use trackbound::view::{CameraTarget, ChaseCamera, ChaseSettings};

use crate::rig::*;
use crate::roads;

/// The body's lean to the right of the vertical, in degrees.
fn lean(rig: &Rig) -> f32 {
    -(rig.body().rotation * Vec3::X).y.asin().to_degrees()
}

/// Two wheels in line, with no setting that says that it is a bike.
fn two_wheeler() -> Settings {
    let wheel = |z: f32| Wheel::default().with_position(vec3(0.0, 0.3, z)).with_radius(0.3);
    let mut settings = changed("grip", &[("mass", 250.0), ("centre_of_mass.y", 0.55), ("engine.force", 2000.0)]);
    settings.wheels = vec![wheel(-0.7).with_steer(1.0).with_drive(0.0), wheel(0.7).with_grip(1.2)];
    settings.hull.size = vec3(0.4, 0.6, 1.8);
    settings.hull.centre.y = 0.7;
    settings.engine.braking = 100.0;
    settings
}

#[test]
fn a_bike_leans_by_the_angle_that_its_speed_and_radius_need() {
    for hz in TICK_RATES {
        let mut worst = 0.0_f32;
        for settings in [preset("bike"), two_wheeler()] {
            for speed in [5.0, 10.0, 20.0, 40.0, 60.0] {
                for steer in [0.2, -0.5, 0.9] {
                    let mut rig = Rig::on_plane(&settings, speed, hz);
                    let radius = rig.cruise(speed, steer, 5.0).radius_over(0.1);
                    let needed = (rig.speed().powi(2) / (G * radius)).atan().to_degrees();
                    assert!(needed * steer > 0.0 && rig.tally().hull_strikes == 0);
                    assert!((lean(&rig) - needed).abs() < 3.0, "{}° for {needed}°: {speed} m/s, {hz} Hz", lean(&rig));
                    worst = worst.max((lean(&rig) - needed).abs());
                }
            }
        }
        println!("{hz} Hz: within {worst}°");
    }
}

#[test]
fn a_leaning_bikes_tyres_are_on_the_ground_and_its_rider_feels_no_side_force() {
    let mut rig = Rig::on_plane(&preset("bike"), 25.0, 60.0);
    rig.cruise(25.0, 0.8, 4.0);
    for (hub, _) in rig.racer().wheel_poses(1.0) {
        assert!((hub - rig.body().up() * 0.31).y.abs() < 0.01, "{hub}");
    }
    assert!(lean(&rig) > 35.0 && rig.racer().g_force().lateral.abs() < 0.05, "{:?}", rig.racer().g_force());
}

#[test]
fn a_bike_stands_when_stopped_and_plumb_across_a_slope() {
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&preset("bike"), 20.0, hz);
        rig.cruise(20.0, 0.7, 2.0).drive(Controls::default().with_brake(1.0)).run(5.0);
        assert!(lean(&rig).abs() < 0.1 && rig.drift_over(20.0) < 1e-3 && rig.tally().hull_strikes == 0, "{hz} Hz");

        let tilt = Quat::from_rotation_z(0.25);
        let start = free(tilt * Vec3::Y * 0.55, tilt, Vec3::ZERO);
        let mut rig = Rig::off_road(&preset("bike"), start, hz).with_slab(Vec3::ZERO, tilt).braked();
        let creep = rig.run(3.0).drift_over(20.0);
        assert!(lean(&rig).abs() < 0.5 && creep < 1e-3, "{hz} Hz: {}°, {creep} m", lean(&rig));
    }
}

#[test]
fn a_bike_wheelies_while_it_is_asked_to_and_never_flips_by_itself() {
    for hz in TICK_RATES {
        let pitch = |rig: &Rig| rig.body().forward().y.asin().to_degrees();
        let mut rig = Rig::on_plane(&preset("bike"), 10.0, hz);
        rig.drive(throttle(0.5).with_pitch(1.0)).run(2.0);
        assert!((pitch(&rig) - 25.0).abs() < 1.0 && rig.wheel(0).load == 0.0 && rig.wheel(1).load > 0.0, "{hz} Hz");
        assert!(rig.drive(throttle(0.5).with_pitch(1.0).with_steer(1.0)).run(1.0).radius_over(1.0) > 0.0);
        rig.drive(throttle(0.5)).run(2.0);
        assert!(rig.wheels_down() == 2 && rig.tally().hull_strikes == 0 && !rig.vehicle().has_fallen(), "{hz} Hz");

        let mut rig = Rig::on_plane(&two_wheeler(), 30.0, hz).braked();
        assert!(rig.peak(5.0, pitch) < 14.0 && rig.speed() < 0.01 && rig.wheels_down() == 2, "{hz} Hz");
    }
}

#[test]
fn a_bike_falls_in_a_hard_crash_and_not_in_a_graze_and_then_gets_up() {
    for hz in TICK_RATES {
        for (degrees, falls) in [(8.0_f32, false), (45.0, true), (90.0, true)] {
            let facing = Quat::from_rotation_y(-degrees.to_radians());
            let start = free(Vec3::Y * 0.55, facing, facing * Vec3::NEG_Z * 25.0);
            let wall = Prop::new(Solid::Box(vec3(1.0, 6.0, 800.0)), vec3(3.5, 0.0, 0.0));
            let mut rig = Rig::off_road(&preset("bike"), start, hz)
                .with_prop(Prop::new(Solid::Plane, Vec3::ZERO))
                .with_prop(wall);
            let mut lowest = 1.0_f32;
            let mut events = Vec::new();
            rig.watch(8.0, |rig| {
                lowest = lowest.min(rig.body().up().y);
                events.extend(
                    rig.vehicle()
                        .events()
                        .iter()
                        .filter(|event| matches!(event, Event::Fell { .. } | Event::Recovered { .. })),
                );
            });
            let events: Vec<Event> = events;
            let figures = format!("{degrees}° at {hz} Hz: {lowest}, {events:?}");
            assert!(
                if falls { lowest < 0.5 && events.len() == 2 } else { lowest > 0.7 && events.is_empty() },
                "{figures}"
            );
            assert!(rig.body().up().y > 0.99 && rig.wheels_down() == 2, "{figures}");
        }
    }
}

#[test]
fn a_crash_into_a_heavy_crate_throws_a_bike_down_under_a_level_camera_and_is_no_landing() {
    for hz in TICK_RATES {
        // In the other crashes, the crate may prop the bike up before it is on its side.
        let clean_falls = [(20.0, 400.0), (30.0, 200.0)];
        let grid =
            (100..136).flat_map(|speed| [200.0, 250.0, 300.0, 350.0, 400.0].map(|mass| (0.25 * speed as f32, mass)));
        for (speed, mass) in grid.chain(clean_falls) {
            let start = free(Vec3::Y * 0.55, Quat::IDENTITY, Vec3::NEG_Z * speed);
            let heavy_crate =
                Prop::new(Solid::Box(Vec3::splat(1.2)), vec3(0.0, 0.6, -7.0)).with_movement(Movement::Free { mass });
            let mut rig = Rig::off_road(&preset("bike"), start, hz)
                .with_prop(Prop::new(Solid::Plane, Vec3::ZERO))
                .with_prop(heavy_crate);
            let mut camera = ChaseCamera::default();
            let (mut lowest, mut most_roll) = (1.0_f32, 0.0_f32);
            let mut events: Vec<Event> = Vec::new();
            rig.watch(8.0, |rig| {
                lowest = lowest.min(rig.body().up().y);
                events.extend(rig.vehicle().events());
                let target = CameraTarget::of_racer(rig.racer(), rig.sim.tracks(), 1.0);
                let (_, rotation) = camera.follow(&target, &ChaseSettings::default(), hz.recip() as f32);
                most_roll = most_roll.max((rotation * Vec3::X).y.asin().abs().to_degrees());
            });
            events.retain(|event| matches!(event, Event::Fell { .. } | Event::Recovered { .. } | Event::Landed { .. }));
            let figures = format!("{mass} kg at {speed} m/s and {hz} Hz: {lowest}, {most_roll}°, {events:?}");
            assert!(matches!(events[..], [Event::Fell { .. }, Event::Recovered { .. }]), "{figures}");
            assert!(most_roll < 10.0, "{figures}");
            assert!(lowest < 0.5 || !clean_falls.contains(&(speed, mass)), "{figures}");
        }
    }
}

#[test]
fn a_wheelie_leaves_the_chase_camera_at_its_height() {
    let mut rig = Rig::off_road(&preset("bike"), free(Vec3::Y * 0.55, Quat::IDENTITY, Vec3::NEG_Z * 10.0), 60.0)
        .with_prop(Prop::new(Solid::Plane, Vec3::ZERO));
    let mut camera = ChaseCamera::default();
    let mut heights = Vec::new();
    rig.drive(throttle(0.5).with_pitch(1.0)).watch(3.0, |rig| {
        let target = CameraTarget::of_racer(rig.racer(), rig.sim.tracks(), 1.0);
        heights.push(camera.follow(&target, &ChaseSettings::default(), 1.0 / 60.0).0.y);
    });
    assert!(rig.body().forward().y > 0.4 && heights.iter().all(|height| (height - heights[0]).abs() < 0.5));
}

#[test]
fn a_bike_rides_a_magnetic_corkscrew() {
    for hz in TICK_RATES {
        let entrant = Entrant::new(preset("bike"), on_road(1500.0, 0.0, 30.0)).with_driver(Driver::Auto);
        let mut rig = Rig::of([roads::corkscrew()], [entrant], hz);
        rig.sim.set_scales(CAR, Scales::default().with_speed(0.45));
        let mut lowest = 1.0_f32;
        rig.watch(15.0, |rig| {
            assert!(rig.vehicle().state() == State::Magnet && rig.wheels_down() == 2, "{:?} at {hz} Hz", rig.body());
            lowest = lowest.min(rig.body().up().y);
        });
        assert!(lowest < -0.9 && rig.tally().hull_strikes + rig.tally().barrier_hits == 0, "{hz} Hz: {lowest}");
    }
}

#[test]
fn a_leaning_bike_that_is_teleported_stands_as_it_is_put() {
    let mut rig = Rig::on_plane(&preset("bike"), 25.0, 60.0);
    rig.cruise(25.0, 0.8, 3.0).drive(Controls::default());
    rig.nudge(|body| *body = trackbound::vehicle::Body { position: vec3(500.0, 0.55, 0.0), ..Default::default() });
    assert!(rig.peak(1.0, lean) < 0.1);
}

/// How far the corners of a bike's hull and the bottoms of its tyres reach along the world's X, either way.
fn widest_reach(rig: &Rig) -> f32 {
    let settings = rig.vehicle().settings();
    let hull = settings.hull_shape();
    let signs = (0..8).map(|bits| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 })));
    let corners = signs.map(|sign| hull.centre + (hull.size() - 2.0 * hull.rounding) * sign);
    let tyres = settings.wheels.iter().map(|wheel| wheel.position.with_y(0.0) - settings.centre_of_mass);
    let body = rig.body();
    corners.chain(tyres).map(|arm| (body.position + body.rotation * arm).x.abs()).fold(0.0, f32::max)
}

/// The bike is steered into one side and then hard away from it, so it leans both towards a wall and away from one.
#[test]
fn a_leaning_bike_keeps_its_rider_and_its_wheels_out_of_walls_and_barriers() {
    const HALF_WIDTH: f32 = 2.0;
    /// The bike sinks on its springs, and a barrier's depth is measured to about this many metres.
    const ALLOWED_DEPTH: f32 = 0.02;

    let bike = changed("bike", &[("bike.crash_speed", 0.0)]);
    for hz in TICK_RATES {
        let wall =
            |side: f32| Prop::new(Solid::Box(vec3(1.0, 3.0, 400.0)), vec3(side * (HALF_WIDTH + 0.5), 1.5, -190.0));
        let alley = Rig::on_plane(&bike, 20.0, hz).with_prop(wall(-1.0)).with_prop(wall(1.0));
        let section = Section::road(2.0 * f64::from(HALF_WIDTH)).with_barriers(2.0, 2.0);
        let road = roads::line(DVec3::NEG_Z * 400.0, section, false);
        for mut rig in [alley, Rig::new(&road, &bike, on_road(10.0, 0.0, 20.0), hz)] {
            let mut most_lean = 0.0_f32;
            for steer in [0.7, -0.7, 0.7] {
                rig.drive(throttle(0.5).with_steer(steer)).watch(1.5, |rig| {
                    most_lean = most_lean.max(lean(rig).abs());
                    let reach = widest_reach(rig);
                    assert!(reach < HALF_WIDTH + ALLOWED_DEPTH, "{reach} m at a lean of {}° and {hz} Hz", lean(rig));
                });
            }
            assert!(most_lean > 25.0 && rig.tally().barrier_hits >= 2, "{most_lean}° at {hz} Hz");
        }
    }
}

/// The default barrier is lower than the rider's head is when upright, and higher than it is in a lean.
#[test]
fn a_bike_that_is_steered_into_a_low_barrier_scrapes_it_with_a_steady_lean() {
    /// The lean's own spring is never faster than this, in degrees a second.
    const FASTEST_LEAN: f32 = 360.0;

    for hz in TICK_RATES {
        let road = roads::line(DVec3::NEG_Z * 400.0, Section::road(6.0), false);
        let mut rig = Rig::new(&road, &preset("bike"), on_road(10.0, 2.6, 20.0), hz);
        let mut last = 0.0;
        rig.drive(throttle(0.5).with_steer(0.5)).watch(4.0, |rig| {
            let rate = (lean(rig) - std::mem::replace(&mut last, lean(rig))).abs() * hz as f32;
            assert!(rate < FASTEST_LEAN, "{rate}° a second at {hz} Hz");
        });
        assert!(rig.tally().barrier_hits > 0);
    }
}
