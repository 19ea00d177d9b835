//! The awkward shapes of real levels: bevelled kerbs, stairs, low ceilings and low walls.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::scene::{Prop, Solid};
use trackbound::vehicle::Settings;

use crate::rig::*;
use crate::roads;

/// A mesh 800 m wide with this `profile`: each point is a distance along −Z, and a height.
fn extruded(profile: &[(f32, f32)]) -> Prop {
    roads::mesh_prop(&roads::grid_mesh(profile.len() - 1, 1, |along, across| {
        vec3(800.0 * across as f32 - 400.0, profile[along].1, -profile[along].0)
    }))
}

/// A vehicle that coasts on level ground at a `speed`, and at so many `degrees` to the X axis.
fn heading_in(settings: &Settings, speed: f32, degrees: f32, hz: f64) -> Rig {
    let yaw = Quat::from_rotation_y((degrees - 90.0).to_radians());
    Rig::off_road(settings, free(Vec3::Y * ride_height(settings), yaw, yaw * Vec3::NEG_Z * speed), hz)
}

fn tilt(rig: &Rig) -> f32 {
    rig.body().up().angle_between(Vec3::Y).to_degrees()
}

/// The vehicle's energy, as a share of the kinetic energy that it had at its ride height and this `speed`.
fn energy_share(rig: &Rig, speed: f32) -> f32 {
    let rise = rig.body().position.y - rig.vehicle().ride_height();
    (rig.speed().powi(2) + 2.0 * G * rise) / speed.powi(2)
}

/// Runs `check` on every case, and reports all that it complains of.
fn check_all<Case: std::fmt::Debug + Copy>(cases: &[Case], check: impl Fn(Case, f64) -> Option<String>) {
    let complain = |(hz, &case)| Some(format!("{case:?} at {hz} Hz: {}", check(case, hz)?));
    let complaints: Vec<String> =
        TICK_RATES.into_iter().flat_map(|hz| cases.iter().map(move |case| (hz, case))).filter_map(complain).collect();
    assert!(complaints.is_empty(), "{} cases:\n{}", complaints.len(), complaints.join("\n"));
}

fn pairs<A: Copy, B: Copy>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b))).collect()
}

#[test]
fn a_kerb_with_sloping_sides_is_a_step_and_no_ramp() {
    let shapes = [(0.05, 0.15), (0.1, 0.1), (0.1, 0.3), (0.2, 0.15), (0.2, 0.5)];
    let courses = pairs(&[5.0, 15.0, 25.0, 40.0, 60.0, 100.0], &[3.0_f32, 10.0, 45.0, 90.0]);
    check_all(&pairs(&shapes, &courses), |((height, run), (speed, degrees)), hz| {
        let top = 2.5 + run;
        let profile =
            [(-9.0, 0.0), (2.5, 0.0), (top, height), (top + 0.3, height), (top + 0.3 + run, 0.0), (400.0, 0.0)];
        let mut rig = heading_in(&car(&[]), speed, degrees, hz).with_prop(extruded(&profile));
        let mut most_tilt = 0.0_f32;
        let mut rise = 0.0_f32;
        rig.watch(3.0, |rig| {
            most_tilt = most_tilt.max(tilt(rig));
            rise = rise.max(rig.body().position.y - RIDE_HEIGHT);
        });
        (rise > 1.5 * height || most_tilt > 10.0).then(|| format!("it rose {rise} m, and tilted {most_tilt}°"))
    });
}

#[test]
fn a_car_takes_shallow_stairs_at_any_speed_and_pays_for_the_height() {
    const STAIRS: u8 = 10;
    check_all(&pairs(&[(0.1, 0.5), (0.15, 1.0)], &[10.0, 15.0, 20.0, 30.0, 50.0]), |((riser, tread), speed), hz| {
        let stair = |index: u8| [0, 1].map(|top| (4.0 + tread * f32::from(index), riser * f32::from(index + top)));
        let height = riser * f32::from(STAIRS);
        let stairs = (0..STAIRS).flat_map(stair);
        let profile: Vec<_> = [(-9.0, 0.0)].into_iter().chain(stairs).chain([(400.0, height)]).collect();
        let mut rig = heading_in(&car(&[]), speed, 90.0, hz).with_prop(extruded(&profile));
        let energy = rig.peak(4.0, |rig| energy_share(rig, speed));
        let is_on_top = (rig.body().position.y - RIDE_HEIGHT - height).abs() < 0.01;
        (!is_on_top || energy > 1.01).then(|| format!("{energy} of its energy, and ended at {}", rig.body().position))
    });
}

#[test]
fn a_kerb_just_over_the_step_is_a_wall_at_any_speed() {
    check_all(&pairs(&[0.27, 0.3], &[3.0, 10.0, 40.0]), |(height, speed), hz| {
        let kerb = extruded(&[(-200.0, 0.0), (4.0, 0.0), (4.0, height), (400.0, height)]);
        let mut rig = heading_in(&car(&[]), speed, 90.0, hz).with_prop(kerb);
        let furthest = rig.peak(3.0, |rig| (-rig.body().position.z).max(0.0));
        (furthest > 4.0).then(|| format!("it went {furthest} m"))
    });
}

#[test]
fn a_car_that_starts_with_its_tail_in_a_faceted_slope_comes_out_and_rolls() {
    check_all(&[20.0_f32, 30.0, 40.0], |degrees, hz| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let strip = |index: i16| (2.0 * cos * f32::from(index), -2.0 * sin * f32::from(index));
        let slope = extruded(&(-10..100).map(strip).collect::<Vec<_>>());
        let mut rig = Rig::off_road(&car(&[]), free(Vec3::Y * 0.5, Quat::IDENTITY, Vec3::ZERO), hz).with_prop(slope);
        let expected = G * sin * 3.0;
        let speed = rig.run(3.0).speed();
        (rig.wheels_down() < 4 || (speed / expected - 1.0).abs() > 0.2).then(|| format!("{:?}", rig.body()))
    });
}

#[test]
fn a_hovercraft_that_a_ceiling_presses_down_gains_no_energy() {
    check_all(&pairs(&["hover", "maglev"], &[10.0, 40.0, 100.0]), |(name, speed), hz| {
        let wedge = extruded(&[(-900.0, 0.0), (62.0, 0.0), (2.0, 5.0)]);
        let mut rig = heading_in(&preset(name).lossless(), speed, 90.0, hz).with_prop(wedge);
        let energy = rig.peak(8.0, |rig| energy_share(rig, speed).max(0.0));
        (energy > 1.01).then(|| format!("{energy} of its energy"))
    });
}

#[test]
fn a_hovercraft_or_a_buggy_slides_along_a_low_wall_that_it_grazes() {
    let courses = pairs(&[8.0, 25.0, 100.0], &[2.0_f32, 15.0, 45.0, 60.0]);
    check_all(
        &pairs(&pairs(&["hover", "maglev", "bouncy", "heavy"], &[0.7, 1.2, 2.0]), &courses),
        |((name, height), (speed, degrees)), hz| {
            let wall = Prop::new(Solid::Box(vec3(1800.0, 2.0 * height, 1.0)), Vec3::NEG_Z * 5.5);
            let mut rig = heading_in(&preset(name).lossless(), speed, degrees, hz);
            rig = rig.with_prop(Prop::new(Solid::Plane, Vec3::ZERO)).with_prop(wall);
            let rise = rig.peak(3.0, |rig| rig.body().position.y - rig.vehicle().ride_height());
            (rise > 0.1 || rig.body().position.z < -5.0)
                .then(|| format!("it rose {rise} m, to {}", rig.body().position))
        },
    );
}

/// Its ground gravity lets a craft climb for nothing, so it is the speed that must not grow.
#[test]
fn a_hovercraft_that_meets_a_wall_squarely_gains_no_speed() {
    let walls = pairs(&[1.2, 2.2, 2.6, 3.0], &[3.0, 10.0, 15.0, 30.0]);
    check_all(&pairs(&["hover", "maglev"], &walls), |(name, (height, speed)), hz| {
        let wall = Prop::new(Solid::Box(vec3(20.0, 2.0 * height, 1.0)), Vec3::NEG_Z * (4.0 + 0.5 * speed));
        let mut rig = Rig::on_plane(&preset(name).lossless(), speed, hz).with_prop(wall);
        let top_speed = rig.peak(4.0, |rig| rig.body().velocity.with_y(0.0).length());
        (top_speed > 1.01 * speed).then(|| format!("{top_speed} m/s"))
    });
}
