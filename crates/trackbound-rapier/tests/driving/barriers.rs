//! A track's barriers.

use trackbound::glam::{Quat, Vec3};
use trackbound::track::Section;
use trackbound::vehicle::{Body, Settings, Start};

use crate::rig::*;
use crate::roads;

/// From the middle of the street, `degrees` to the right of its line.
fn aimed(degrees: f32, speed: f32) -> Start {
    let yaw = Quat::from_rotation_y(-degrees.to_radians());
    free(Vec3::Y * RIDE_HEIGHT, yaw, yaw * Vec3::NEG_Z * speed)
}

/// Per unit of mass, with the springs at rest for a zero.
fn kinetic_energy(body: &Body, settings: &Settings) -> f32 {
    let spin = body.rotation.conjugate() * body.angular_velocity;
    0.5 * (body.velocity.length_squared() + (spin * spin).dot(settings.inertia()) / settings.mass)
}

#[test]
fn a_square_hit_rebounds_by_the_restitution() {
    for hz in TICK_RATES {
        let mut rig = Rig::new(&roads::street(), &car(&[("barriers.restitution", 0.3)]), aimed(90.0, 2.0), hz);
        let rebound = -rig.run(3.0).body().velocity.x;
        assert!((0.59..=0.6001).contains(&rebound), "{rebound} m/s at {hz} Hz");
        assert_eq!(rig.tally().barrier_hits, 1);
    }
}

#[test]
fn no_hit_tunnels_or_adds_energy() {
    let settings = car(&[]);
    for hz in TICK_RATES {
        for speed in [5.0, 30.0, 100.0, 200.0] {
            for degrees in [2.0, 10.0, 25.0, 45.0, 70.0, 90.0, 135.0, -30.0, -170.0] {
                let case = format!("{speed} m/s, {degrees}°, {hz} Hz");
                Rig::new(&roads::street(), &settings, aimed(degrees, speed), hz).watch(3.0, |rig| {
                    let body = rig.body();
                    let half = 0.5 * settings.hull.size;
                    let centre = settings.hull.centre - settings.centre_of_mass;
                    let across = body.rotation.conjugate() * Vec3::X;
                    let reach = (body.position.x + centre.dot(across)).abs() + half.dot(across.abs());
                    assert!(reach < 6.05, "{case}: the hull reaches {reach} m");
                    assert!(kinetic_energy(&body, &settings) <= 0.5 * speed * speed * 1.0001, "{case}");
                });
            }
        }
    }
}

/// Taken as an impact on each tick, a curved wall costs 13% of the speed in 5 s.
#[test]
fn a_smooth_curved_barrier_turns_a_car_without_slowing_it() {
    let settings = car(&[("barriers.friction", 0.0), ("barriers.restitution", 0.0), ("tyres.friction", 0.0)]);
    for hz in TICK_RATES {
        let mut rig = Rig::new(&roads::ring(50.0, Section::default()), &settings, on_road(0.0, -5.0, 40.0), hz);
        let before = rig.run(1.0).speed();
        assert_near(rig.run(5.0).speed(), before, 0.01, format_args!("the speed at {hz} Hz"));
        assert!(rig.racer().vehicle().is_on_road());
    }
}

#[test]
fn a_car_that_is_higher_than_a_barrier_flies_over_it() {
    for hz in TICK_RATES {
        let start = free(Vec3::Y * 2.5, Quat::from_rotation_y(-1.0), Vec3::X * 30.0);
        let mut rig = Rig::new(&roads::street(), &car(&[]), start, hz);
        assert_near(rig.run(1.0).body().position.x, 30.0, 1e-3, format_args!("the flight at {hz} Hz"));
    }
}

/// The barrier bears v²/R, so friction takes the same share of the speed in each radian of the bend.
#[test]
fn riding_a_curved_barrier_slows_a_car_as_a_capstan_would() {
    const RADIUS: f32 = 55.0;
    let settings = car(&[("barriers.restitution", 0.0), ("tyres.friction", 0.0)]);
    let friction = settings.barriers.friction * settings.barriers.riding;
    for hz in TICK_RATES {
        let mut rig = Rig::new(&roads::ring(50.0, Section::default()), &settings, on_road(0.0, -5.0, 40.0), hz);
        let before = rig.run(1.0 / 15.0).speed();
        // The hull's corners touch once in each of its lengths, so the speed falls in steps. The distance evens those out,
        // to within half of one step.
        let mut distance = 0.0;
        rig.watch(1.0, |rig| distance += rig.speed() / hz as f32);
        let expected = RADIUS / friction * (friction * before / RADIUS).ln_1p();
        assert_near(distance, expected, 0.04, format_args!("the distance at {hz} Hz"));
    }
}
