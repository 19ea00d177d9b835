//! A craft on thrusters: its rest, its falls, and the roads that it holds.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::Entrant;
use trackbound::scene::{Prop, Solid};
use trackbound::track::{Place, Section, TrackId};
use trackbound::vehicle::{Body, Controls, Settings, Start, State, Thruster};
use trackbound_rapier::rapier3d::prelude::*;

use crate::rig::*;
use crate::roads;

fn on_thrusters(name: &str, places: &[[f32; 3]]) -> Settings {
    preset(name).with_thrusters(places.iter().map(|&at| Thruster::default().with_position(at.into())).collect())
}

/// Level, `drop` metres over its ride height: above a road, or the host's ground.
fn dropped(settings: &Settings, drop: f32, on_road: bool, hz: f64) -> Rig {
    if on_road {
        let start = Start::OnTrack { track: TrackId(0), place: Place::new(1000.0, 0.0, drop.into()), speed: 0.0 };
        return Rig::unmeshed(&roads::street(), settings, start, hz);
    }
    let start = free(Vec3::Y * (ride_height(settings) + drop), Quat::IDENTITY, Vec3::ZERO);
    Rig::off_road(settings, start, hz).with_prop(Prop::new(Solid::Plane, Vec3::ZERO))
}

/// The g is taken from the positions as well, so that nothing can hide from the accelerometer.
#[test]
fn one_tuning_takes_every_drop() {
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "maglev")]) {
        for drop in [30.0, 60.0, 80.0, 150.0, 400.0, 5000.0] {
            for (on_road, settings) in [(true, preset(name)), (false, preset(name)), (false, preset(name).lossless())] {
                let mut rig = dropped(&settings, drop, on_road, hz);
                let case = format!("{name} from {drop} m at {hz} Hz");
                let mut least = f32::MAX;
                let mut bounce = 0.0_f32;
                let mut heights = Vec::new();
                rig.watch(12.0 + 0.012 * f64::from(drop), |rig| {
                    least = least.min(rig.clearance(|_| 0.0));
                    bounce = bounce.max(if least < 0.5 { rig.ride_error() } else { 0.0 });
                    heights.extend(Some(rig.body().position.y).filter(|&height| height < 30.0));
                });
                let by_place = heights.windows(3).map(|y| (y[0] - 2.0 * y[1] + y[2]) * (hz * hz) as f32 / G + 1.0);
                let peak = by_place.fold(rig.tally().peak_g, f32::max);
                assert!(least >= 0.09 && peak <= 10.5, "{case}: {least} m clear, {peak} g");
                assert!(name != "hover" || bounce > 0.1, "{case}: bounced {bounce} m");
                assert!(rig.ride_error().abs() < 1e-3 && rig.tally().hull_strikes == 0, "{case}: {}", rig.ride_error());
            }
        }
    }
}

#[test]
fn no_tumbling_drop_touches_the_ground() {
    let mut roll = dice(6);
    let street = roads::field();
    let hover = preset("hover");
    for hz in TICK_RATES {
        for case in 0..1000 {
            let mut vector = || vec3(roll(), roll(), roll());
            let rotation = Quat::from_scaled_axis(vector() * PI);
            let velocity = vector() * 15.0;
            let spin = vector() * 10.0;
            let position = Vec3::Y * 3.0 * 50.0_f32.powf(roll().abs());
            let start = Start::Free(Body { position, rotation, velocity, angular_velocity: spin });
            let mut rig = match case % 2 {
                0 => Rig::unmeshed(&street, &hover, start, hz),
                _ => Rig::off_road(&hover, start, hz).with_prop(Prop::new(Solid::Plane, Vec3::ZERO)),
            };
            let mut least = f32::MAX;
            while rig.sim.time() < 15.0
                && !(rig.body().up().y > 0.999
                    && rig.body().position.y < 1.5
                    && rig.body().velocity.y.abs() < 0.5
                    && rig.body().angular_velocity.length() < 0.2)
            {
                least = least.min(rig.run(1.0 / hz).clearance(|_| 0.0));
            }
            assert!(
                least > 0.09 && rig.tally().hull_strikes == 0 && rig.sim.time() < 15.0,
                "{start:?} at {hz} Hz: {least} m, {:?}",
                rig.body()
            );
        }
    }
}

#[test]
fn a_craft_with_one_thruster_lands_upright() {
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "maglev")]) {
        for place in [[0.0; 3], [0.4, -0.2, 1.0]] {
            let mut rig = dropped(&on_thrusters(name, &[place]), 400.0, false, hz);
            rig.nudge(|body| (body.rotation, body.angular_velocity) = (Quat::from_rotation_x(2.5), Vec3::ONE * 3.0));
            rig.run(20.0);
            let is_at_rest = rig.body().up().y > 0.999_99 && rig.ride_error().abs() < 1e-3;
            assert!(is_at_rest && rig.tally().hull_strikes == 0, "{name} at {hz} Hz: {:?}", rig.body());
        }
    }
}

/// 2 km up, the host's `f32` cannot take the small steps that end a soft spring's bounce.
#[test]
fn it_rests_level_at_its_height_at_any_altitude_wherever_its_mass_is() {
    let three = [[-0.9, 0.0, 1.5], [0.9, 0.0, 1.5], [0.0, 0.0, -1.8]];
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "maglev")]) {
        for (altitude, centre) in
            [(0.0, [0.0; 3]), (300.0, [0.4, 0.3, -0.9]), (2000.0, [-0.3, 0.5, 0.6]), (-2000.0, [1.2, 0.0, 0.0])]
        {
            for settings in [preset(name), on_thrusters(name, &three), on_thrusters(name, &three[..2])] {
                let settings = settings.with_centre_of_mass(centre.into());
                let start = free(Vec3::Y * (altitude + 2.0), Quat::from_rotation_z(0.2), Vec3::ZERO);
                let mut rig = Rig::off_road(&settings, start, hz).with_slab(Vec3::Y * altitude, Quat::IDENTITY);
                let body = rig.run(12.0).body();
                let error = body.position.y - altitude - centre[1] - settings.hover.height;
                let tilt = body.up().cross(Vec3::Y).length().to_degrees();
                assert!(error.abs() < 1e-3 && tilt < 0.1, "{name}, {centre:?}, {hz} Hz: {error} m, {tilt}°");
            }
        }
    }
}

/// A damped spring's first overshoot is exp(−πζ/√(1 − ζ²)) of where it began.
#[test]
fn the_soft_law_is_a_harmonic_oscillator() {
    for hz in TICK_RATES {
        let mut rig = dropped(&preset("hover"), -0.2, true, hz);
        let half_period = rig.run(0.05).until(1.0, |rig| rig.body().velocity.y < 0.0) + 0.05;
        assert_near(half_period, 0.5 / (1.2 * 0.9375_f32.sqrt()), 0.08, "the time of the top");
        assert_near(rig.ride_error(), 0.2 * (-PI * 0.25 / 0.9375_f32.sqrt()).exp(), 0.06, "the overshoot");
    }
}

/// One thruster is over a block, so no plane suits all four. Left to themselves, their sums would grow without end.
#[test]
fn pid_thrusters_share_a_load_and_do_not_fight() {
    for hz in TICK_RATES {
        let block = Prop::new(Solid::Box(vec3(1.0, 0.2, 1.0)), vec3(0.9, 0.0, 1.5));
        let mut rig = dropped(&preset("maglev"), 0.0, false, hz).with_prop(block);
        rig.watch(20.0, |rig| rig.nudge(|body| body.velocity -= body.up() * (0.5 * G / hz as f32)));
        let forces: Vec<f32> = rig.vehicle().thrusters().map(|thruster| thruster.force).collect();
        assert_near(forces.iter().sum(), 1.5 * 700.0 * G, 0.01, format_args!("the load at {hz} Hz"));
        assert_near(forces[0] + forces[3], forces[1] + forces[2], 0.01, format_args!("the diagonals at {hz} Hz"));
        assert!(rig.ride_error().abs() < 1e-3, "the sum left {} m at {hz} Hz", rig.ride_error());
    }
}

#[test]
fn in_the_air_the_thrusters_are_idle_and_it_turns_to_meet_the_ground() {
    let slope = Quat::from_rotation_z(0.5);
    for hz in TICK_RATES {
        let start = free(Vec3::Y * 300.0, Quat::IDENTITY, Vec3::ZERO);
        let mut rig = Rig::off_road(&preset("hover").lossless(), start, hz).with_slab(Vec3::ZERO, slope);
        assert_near(300.0 - rig.run(6.0).body().position.y, 0.5 * G * 36.0, 1e-4, "the fall");
        assert!(rig.vehicle().state() == State::Air && rig.vehicle().thrusters().all(|thruster| thruster.force == 0.0));
        rig.until(3.0, |rig| rig.body().position.y < 15.0);
        assert!(rig.body().up().dot(slope * Vec3::Y) > 0.999, "{:?} at {hz} Hz", rig.body());
        rig.run(5.0);
        assert!(rig.tally().peak_g < 10.5 && rig.tally().hull_strikes == 0, "{:?} at {hz} Hz", rig.tally());

        let mut capped = dropped(&changed("hover", &[("hover.fall_speed", 25.0)]), 400.0, true, hz);
        assert_near(capped.run(25.0).tally().top_speed, 25.0, 1e-4, "the capped fall");
    }
}

#[test]
fn it_stays_with_ground_that_rolls_right_over_unless_ground_gravity_is_off() {
    for (hz, period, within) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 60.0, 0.03), (hz, 15.0, 0.4)]) {
        for (settings, stays) in [
            (preset("hover"), true),
            (preset("maglev"), true),
            (changed("hover", &[("hover.ground_gravity", 0.0)]), false),
        ] {
            let start = vec3(2.0, 0.5 + ride_height(&settings), 1.0);
            let mut rig = Rig::off_road(&settings, free(start, Quat::IDENTITY, Vec3::ZERO), hz);
            let turning = RigidBodyBuilder::kinematic_velocity_based().angvel(vec3(0.6, 0.0, 0.8) * (TAU / period));
            let (slab, _) = rig.world().insert(turning, ColliderBuilder::cuboid(10.0, 0.5, 10.0));
            let strayed = rig.peak(period.into(), |rig| {
                rig.sim.host().world().bodies[slab]
                    .position()
                    .inverse_transform_point(rig.body().position)
                    .distance(start)
            });
            assert!(
                if stays { strayed < within && rig.tally().hull_strikes == 0 } else { strayed > 10.0 },
                "{strayed} m at {hz} Hz"
            );
        }
    }
}

#[test]
fn it_holds_both_sides_of_a_magnet_loop_and_a_crest() {
    for (radius, outside) in [(20.0, true), (20.0, false), (50.0, true)] {
        let hoop = roads::hoop(radius, outside, Section::default(), true);
        for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "maglev")]) {
            for speed in [10.0_f32, 30.0, 60.0, 100.0, 250.0, 300.0, -300.0] {
                for settings in [preset(name), preset(name).lossless()] {
                    let case = format!("{name}, outside {outside}, {speed} m/s, {hz} Hz");
                    let mut rig = Rig::unmeshed(&hoop, &settings, on_road(0.0, 0.0, speed), hz);
                    let error = rig.peak(5.0, Rig::ride_error);
                    assert!(error < 0.01 && rig.place().offset.abs() < 0.1, "{case}: {error} m at {:?}", rig.place());
                    assert_eq!((rig.vehicle().state(), rig.tally().hull_strikes), (State::Magnet, 0), "{case}");
                    if settings.drag_area == 0.0 {
                        assert_near(rig.speed(), speed.abs(), 5e-4, &case);
                    }
                }
            }
        }
    }
}

/// A loop and a pipe are both the inside of a cylinder.
struct Cylinder {
    /// The axis passes through this point.
    centre: Vec3,
    /// The axis runs along this unit vector.
    axis: Vec3,
    /// The road is this many metres from the axis.
    radius: f32,
}

impl Cylinder {
    /// Returns the speeds, in m/s, that a lossless craft may come to have from the state that the `rig` is in now.
    ///
    /// The thrusters and the ground's gravity both act along the radius. So the speed along the axis is conserved, and so
    /// is the angular momentum about it: the speed round the axis goes as 1/r. Once any bounce has died, r is at most what
    /// puts the belly on the road, and at least what leaves the thrusters at their height with no centrifugal load. A
    /// tick's velocity is along a chord, half the tick's turn θ off the tangent, which adds θ/2 of the speed round the axis.
    fn conserved_speeds(&self, rig: &Rig) -> RangeInclusive<f32> {
        let body = rig.body();
        let settings = rig.vehicle().settings();
        let arm = (body.position - self.centre).reject_from(self.axis);
        let axial_speed = body.velocity.dot(self.axis);
        let angular_momentum = arm.cross(body.velocity).dot(self.axis);

        // The craft's origin is in its belly, level with its four thrusters, which are all equally far from it.
        let above_belly = settings.centre_of_mass.y;
        let thruster_reach = settings.thrusters[0].position.length();
        let greatest_radius = self.radius - above_belly;
        let least_radius =
            ((self.radius - settings.hover.height).powi(2) - thruster_reach.powi(2)).sqrt() - above_belly;

        let slowest_round = angular_momentum / greatest_radius;
        let fastest_round = angular_momentum / least_radius;
        let turn = fastest_round * rig.sim.dt() as f32 / least_radius;
        axial_speed.hypot(slowest_round)..=axial_speed.hypot(fastest_round).hypot(0.5 * turn * fastest_round)
    }
}

#[test]
fn it_rides_a_loop_and_a_pipe_with_no_magnet_and_keeps_its_speed() {
    const LOOP: Cylinder = Cylinder { centre: Vec3::ZERO, axis: Vec3::X, radius: 20.0 };
    const PIPE: Cylinder = Cylinder { centre: vec3(0.0, 10.0, 0.0), axis: Vec3::Z, radius: 10.0 };
    /// These cases of road, preset, speed and tick rate do not yet keep the speed that conservation demands. The craft's
    /// course veers round the pipe, which turns axial speed into angular momentum.
    const TOO_SLOW: [(&str, &str, f32, f64); 3] =
        [("pipe", "hover", 80.0, 30.0), ("pipe", "hover", 80.0, 60.0), ("pipe", "maglev", 80.0, 30.0)];
    /// The cases that are too slow are held to this share of their first speed, which is not derived.
    const LEAST_SHARE_IF_TOO_SLOW: f32 = 0.9;

    let hoop = roads::hoop(LOOP.radius.into(), false, Section::default(), false);
    let pipe = roads::line(-Vec3::Z.as_dvec3() * 1000.0, Section::inside_pipe(PIPE.radius.into()), false);
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "maglev")]) {
        for speed in [15.0, 40.0, 80.0] {
            let askew =
                Start::facing(vec3(0.0, 1.0, 900.0), vec3(1.0, 0.0, -2.0), vec3(1.0, 0.0, -2.0).normalize() * speed)
                    .unwrap();
            for (road, track, cylinder, start) in
                [("loop", &hoop, LOOP, on_road(63.0, 0.0, speed)), ("pipe", &pipe, PIPE, askew)]
            {
                let mut rig = Rig::unmeshed(track, &preset(name).lossless(), start, hz);
                let allowed = cylinder.conserved_speeds(&rig);
                let error = rig.peak(6.0, Rig::ride_error);
                let figures =
                    format!("{name} in the {road} at {hz} Hz: {speed} m/s became {}, of {allowed:?}", rig.speed());
                assert!(error < 1.0 && rig.tally().hull_strikes == 0, "{figures}, {error} m off");
                let is_listed = TOO_SLOW.contains(&(road, name, speed, hz));
                assert_meets_unless_listed(allowed.contains(&rig.speed()), is_listed, &figures);
                if is_listed {
                    assert!((LEAST_SHARE_IF_TOO_SLOW * speed..*allowed.start()).contains(&rig.speed()), "{figures}");
                }
            }
        }
    }
}

#[test]
fn barriers_and_other_craft_stop_it() {
    for hz in TICK_RATES {
        let start = Start::facing(vec3(0.0, 1.1, 0.0), vec3(0.2, 0.0, -1.0), vec3(12.0, 0.0, -60.0)).unwrap();
        let mut rig = Rig::new(&roads::street(), &preset("hover").lossless(), start, hz);
        let widest = rig.peak(4.0, |rig| rig.body().position.x);
        assert!(widest < 5.01 && rig.tally().barrier_hits >= 1 && rig.speed() > 55.0, "{widest} m, {:?}", rig.body());
        assert!(rig.heading().abs() < 3.0, "a graze left it at {}° at {hz} Hz", rig.heading());

        let entrants = [(preset("hover"), 960.0, 40.0), (preset("maglev").lossless(), 1000.0, 0.0)];
        let entrants = entrants.map(|(settings, at, speed)| {
            Entrant::new(settings, on_road(at, 0.0, speed)).with_driver(trackbound::race::Driver::Coast)
        });
        let mut rig = Rig::of([roads::street()], entrants, hz);
        let [craft, other] = [0, 1].map(|index| *rig.run(1.5 * (1 - index) as f64).sim.racers()[index].body());
        assert!(craft.position.z > other.position.z && other.velocity.z < -10.0, "{hz} Hz: {craft:?} {other:?}");
    }
}

#[test]
fn a_vehicle_with_both_changes_between_wheels_and_thrusters_at_speed() {
    let both = car(&[]).with_thrusters(preset("hover").thrusters);
    for hz in TICK_RATES {
        let mut rig = Rig::new(&roads::street(), &both, on_road(100.0, 0.0, 40.0), hz);
        rig.run(1.0).drive(Controls::default().with_hover(true)).run(5.0);
        assert!(rig.vehicle().is_hovering() && rig.wheels_down() == 0);
        assert_near(rig.body().position.y, 1.0 + RIDE_HEIGHT, 1e-3, "the height on thrusters");
        rig.drive(Controls::default()).run(3.0);
        assert_eq!(rig.wheels_down(), 4);
        assert_near(rig.speed(), 40.0, 0.01, format_args!("the speed at {hz} Hz"));
    }
}
