//! A tractor and its trailers.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid};
use trackbound::sim::Event;
use trackbound::track::Section;
use trackbound::vehicle::{Body, Controls, Settings, State, Trailer};

use crate::rig::*;
use crate::roads;

/// The distance from the semi's kingpin to its trailer's axle, in metres.
const TRAILER_WHEELBASE: f32 = 7.8;
/// Half the distance between the two axles of a tandem, in metres.
const HALF_SPREAD: f32 = 0.6;
/// How far the semi's fifth wheel is ahead of its rear axle, in metres.
const FIFTH_WHEEL_LEAD: f32 = 0.5;

fn towing(count: usize) -> Settings {
    Settings::grip().with_trailers(vec![Trailer::default(); count])
}

fn trailer(rig: &Rig) -> Body {
    *rig.racer().trailers()[0].body()
}

/// The angle between the tractor and its first trailer, in degrees.
fn swing(rig: &Rig) -> f32 {
    rig.body().forward().angle_between(trailer(rig).forward()).to_degrees()
}

/// The widest gap between any hitch and its coupling, in metres.
fn gap(rig: &Rig) -> f32 {
    let settings = rig.vehicle().settings();
    let at = |(origin, rotation): (Vec3, Quat), point: Vec3| origin + rotation * point;
    let mut hitch = at(rig.racer().hull_pose(1.0), settings.hitch);
    let mut widest = 0.0_f32;
    for (towed, trailer) in rig.racer().trailers().iter().zip(&settings.trailers) {
        widest = widest.max(hitch.distance(at(towed.hull_pose(1.0), trailer.coupling)));
        hitch = at(towed.hull_pose(1.0), trailer.hitch);
    }
    widest
}

/// The radius of the circle that a point of a `body` goes round. The point is so many metres `behind` its centre of mass.
fn radius(body: &Body, behind: f32) -> f32 {
    (body.velocity - body.angular_velocity.cross(body.forward() * behind)).length() / body.angular_velocity.y.abs()
}

/// At a crawl each axle points at the centre of the circle, so the radii follow from Pythagoras. Two axles that are 2s apart
/// scrub against each other, and turn about the point that is s²/L behind their middle.
#[test]
fn a_trailer_tracks_inside_its_tractor_by_the_closed_form() {
    let mut tandem = preset("semi");
    let axle = tandem.trailers[0].wheels.clone();
    let moved = |by: f32| axle.iter().map(move |wheel| wheel.clone().with_position(wheel.position + Vec3::Z * by));
    tandem.trailers[0].wheels = moved(-HALF_SPREAD).chain(moved(HALF_SPREAD)).collect();
    let of_tandem = TRAILER_WHEELBASE + HALF_SPREAD * HALF_SPREAD / TRAILER_WHEELBASE;
    let semi = preset("semi");
    for hz in TICK_RATES {
        for (settings, pivot, steer) in
            [(&semi, TRAILER_WHEELBASE, 0.15), (&semi, TRAILER_WHEELBASE, -0.4), (&tandem, of_tandem, 0.2)]
        {
            let mut rig = Rig::on_plane(settings, 1.0, hz);
            rig.cruise(1.0, steer, 90.0);
            let of_tractor = radius(&rig.body(), 2.5);
            let found = of_tractor - radius(&trailer(&rig), pivot - 4.6);
            let expected = of_tractor - (of_tractor.powi(2) + FIFTH_WHEEL_LEAD.powi(2) - pivot * pivot).sqrt();
            println!("{hz} Hz: {found} m inside a circle of {of_tractor} m, and {expected} by the closed form");
            assert_near(found, expected, 0.03, format_args!("the off-tracking at {hz} Hz"));
        }
    }
}

#[test]
fn a_tractor_and_its_trailer_rest_level_with_the_weight_where_the_levers_put_it() {
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&preset("semi"), 0.0, hz).braked();
        assert!(rig.peak(3.0, Rig::ride_error) < 1e-3 && swing(&rig) < 0.1, "{hz} Hz");
        let on_tractor: f32 = rig.vehicle().wheels().map(|wheel| wheel.load).sum();
        assert_near(on_tractor / G, 7000.0 + 12_000.0 * 3.2 / TRAILER_WHEELBASE, 0.01, "the tractor's load");
    }
}

#[test]
fn parked_on_a_slope_in_any_direction_it_does_not_creep() {
    let tilt = Quat::from_rotation_x(15_f32.to_radians());
    for hz in TICK_RATES {
        let mut worst = 0.0_f32;
        for settings in [preset("semi"), towing(2)] {
            for degrees in [0.0_f32, 50.0, 90.0, 180.0] {
                let rotation = tilt * Quat::from_rotation_y(degrees.to_radians());
                let start = free(tilt * Vec3::Y * ride_height(&settings), rotation, Vec3::ZERO);
                let mut rig = Rig::off_road(&settings, start, hz).with_slab(Vec3::ZERO, tilt).braked();
                let tail = |rig: &Rig| rig.racer().trailers().last().unwrap().body().position;
                let before = tail(rig.run(5.0));
                let creep = rig.drift_over(60.0).max(tail(&rig).distance(before));
                assert!(creep < 1e-3, "{} kg at {degrees}°, {hz} Hz: {creep} m", settings.mass);
                worst = worst.max(creep);
            }
        }
        println!("{hz} Hz: {worst} m of creep");
    }
}

/// Backing straight, tan(θ/2) grows by e in each length of the trailer.
#[test]
fn it_jack_knifes_in_reverse_and_pulls_straight_again_going_forwards() {
    let half_tangent = |degrees: f32| (0.5 * degrees.to_radians()).tan();
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&preset("semi"), 0.0, hz);
        rig.drive(throttle(-0.25).with_steer(0.3)).until(20.0, |rig| swing(rig) > 3.0);
        let (before, from) = (swing(rig.drive(throttle(-0.25)).run(0.5)), rig.body().position);
        rig.until(30.0, |rig| swing(rig) > 30.0);
        let growth = (half_tangent(swing(&rig)) / half_tangent(before)).ln();
        assert_near(rig.body().position.distance(from) / growth, TRAILER_WHEELBASE, 0.05, format_args!("{hz} Hz"));
        let widest = rig.peak(15.0, swing);
        assert!((89.0..92.0).contains(&widest) && gap(&rig) < 0.01, "{widest}° at {hz} Hz");
        assert!(swing(rig.drive(throttle(0.5)).run(15.0)) < 1.0, "{hz} Hz");
    }
}

#[test]
fn a_train_of_trailers_stays_joined_and_steady_at_speed() {
    for hz in TICK_RATES {
        for (settings, speed) in [(preset("semi"), 25.0), (towing(1), 35.0), (towing(3), 20.0)] {
            let mut rig = Rig::on_plane(&settings, speed, hz);
            let mut widest = 0.0_f32;
            for steer in [0.3, -0.3] {
                widest = widest.max(rig.drive(throttle(0.3).with_steer(steer)).peak(1.0, gap));
            }
            rig.cruise(speed, 0.0, 8.0);
            assert!(widest < 0.005 && rig.peak(1.0, swing) < 0.3, "{} kg at {hz} Hz: {widest} m", settings.mass);
            assert!(swing(rig.drive(Controls::default().with_brake(1.0)).run(8.0)) < 3.0 && rig.speed() < 0.01);
        }
    }
}

#[test]
fn trailers_start_and_respawn_along_the_road_behind_their_tractor() {
    for hz in TICK_RATES {
        for road in [
            roads::ring(25.0, Section::default()),
            roads::zoned([]),
            roads::hoop(60.0, false, Section::default(), true),
        ] {
            let mut rig = Rig::of([road], [Entrant::new(preset("semi"), on_road(0.0, 0.0, 0.0))], hz);
            for _ in 0..2 {
                let towed = &rig.run(1.0 / hz).racer().trailers()[0];
                let (_, place) = towed.vehicle().place().unwrap();
                assert!(
                    place.offset.abs() < 0.3 && towed.vehicle().wheels().all(|wheel| wheel.load > 0.0),
                    "{place:?}"
                );
                assert!(gap(&rig) < 0.005 && rig.run(12.0).speed() > 5.0, "{hz} Hz");
                rig.sim.respawn(CAR).unwrap();
            }
            assert_eq!(rig.tally().barrier_hits + rig.tally().hull_strikes, 0, "{hz} Hz");
        }
    }
}

#[test]
fn a_semi_is_towed_upside_down_round_a_magnetic_loop() {
    for hz in TICK_RATES {
        let mut rig =
            Rig::new(&roads::hoop(60.0, false, Section::default(), true), &preset("semi"), on_road(0.0, 0.0, 20.0), hz);
        let mut lowest = 1.0_f32;
        rig.drive(throttle(0.5)).watch(20.0, |rig| {
            assert!(rig.racer().trailers()[0].vehicle().state() == State::Magnet && gap(rig) < 0.01, "{hz} Hz");
            lowest = lowest.min(trailer(rig).up().y);
        });
        assert!(lowest < -0.99 && rig.tally().hull_strikes == 0 && rig.speed() > 15.0, "{hz} Hz");
    }
}

#[test]
fn a_game_hitches_unhitches_moves_and_rolls_back_trailers_with_their_tractor() {
    let bodies = |rig: &Rig| rig.sim.host().world().bodies.len();
    let mut rig = Rig::on_plane(&Settings::grip(), 10.0, 60.0);
    let alone = bodies(&rig);
    rig.sim.set_settings(CAR, towing(2)).unwrap();
    assert!(rig.cruise(10.0, 0.3, 3.0).peak(1.0, gap) < 0.005 && bodies(&rig) == alone + 2);

    let snapshot = rig.sim.snapshot();
    let hash = rig.run(2.0).sim.hash();
    rig.sim.set_settings(CAR, towing(1)).unwrap();
    assert_eq!(bodies(&rig), alone + 1);
    rig.sim.restore(&snapshot);
    assert_eq!(rig.run(2.0).sim.hash(), hash);

    rig.nudge(|body| body.position += vec3(300.0, 0.0, 0.0));
    assert!(rig.peak(1.0, gap) < 0.005 && rig.speed() > 5.0);
    rig.sim.remove_racer(CAR);
    assert_eq!(bodies(&rig), alone - 1);
}

#[test]
fn a_car_that_runs_into_a_trailer_bumps_its_tractors_racer() {
    for hz in TICK_RATES {
        let parked = Entrant::new(preset("semi"), on_road(1000.0, 0.0, 0.0)).with_driver(Driver::Brake);
        let across = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        let car = Entrant::new(car(&[]), free(vec3(10.0, RIDE_HEIGHT, 7.0), across, Vec3::NEG_X * 20.0));
        let mut rig = Rig::of([roads::field()], [car.with_driver(Driver::Coast), parked], hz);
        rig.until(1.0, |rig| {
            rig.sim.events().iter().any(|(id, event)| *id != CAR && matches!(event, Event::Bump { .. }))
        });
        assert!(rig.run(1.0).body().position.x > 2.0 && rig.speed() < 3.0, "{:?} at {hz} Hz", rig.body());
    }
}

/// At a crawl, the stability aid took the rocking of the cab for a slide, and set the tractor shuddering in yaw. A kerb
/// under one side pushes along the tractor and upwards, so it must turn that no more than a slight bend does.
#[test]
fn a_kerb_under_one_side_does_not_make_a_slow_tractor_shudder() {
    const BEND_RADIUS: f32 = 40.0;

    let vehicles = [preset("semi"), preset("semi").with_trailers(Vec::new()), preset("heavy")].map(Settings::lossless);
    for (hz, speed) in TICK_RATES.into_iter().flat_map(|hz| [3.1, 3.5, 4.0, 5.0, 6.5].map(|speed| (hz, speed))) {
        for (offset, turn) in [(1.0, 0.1), (1.2, 0.5), (1.4, 0.9), (1.0, 1.3)] {
            let kerb = Prop::new(Solid::Box(vec3(1.0, 0.08, 1.5)), vec3(-offset, 0.04, -4.2));
            let kerb = kerb.with_rotation(Quat::from_rotation_y(turn));
            for (index, settings) in vehicles.iter().enumerate() {
                let mut rig = Rig::on_plane(settings, speed, hz).with_prop(kerb.clone());
                let yaw_rate = rig.peak(16.0 / f64::from(speed), |rig| rig.body().angular_velocity.y);
                assert!(yaw_rate < speed / BEND_RADIUS, "{index}: {yaw_rate} rad/s at {speed} m/s and {hz} Hz");
            }
        }
    }
}
