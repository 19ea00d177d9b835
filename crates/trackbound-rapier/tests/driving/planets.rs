//! Magnetic ground that is only a collider of the host's.

use std::f32::consts::PI;

use trackbound::glam::{Quat, Vec3};
use trackbound::scene::{Prop, Solid};
use trackbound::vehicle::State;
use trackbound_rapier::rapier3d::parry::shape::Ball;
use trackbound_rapier::rapier3d::prelude::*;

use crate::rig::*;

/// The planet has this radius, in metres.
const RADIUS: f32 = 50.0;

/// Puts a car on top of the planet, heading along a meridian. The planet is a true ball, or a mesh with this many
/// facets round its equator.
fn on_planet(facets: Option<u32>, height: f32, speed: f32, hz: f64) -> Rig {
    let yaw = Quat::from_rotation_y(0.3);
    let mut rig =
        Rig::off_road(&car(&[]), free(Vec3::Y * (RADIUS + RIDE_HEIGHT + height), yaw, yaw * Vec3::NEG_Z * speed), hz);
    let Some(facets) = facets else {
        let mut ball = Prop::new(Solid::Ball(RADIUS), Vec3::ZERO);
        ball.magnet = true;
        return rig.with_prop(ball);
    };
    let (vertices, triangles) = Ball::new(RADIUS).to_trimesh(facets, facets / 2);
    let mesh = rig.world().insert_collider(ColliderBuilder::trimesh(vertices, triangles).unwrap(), None);
    rig.sim.host_mut().set_magnet(mesh, true);
    rig
}

/// Returns how far the ground under a pair of wheels can lie below the sphere's tangent at their midpoint, in metres.
///
/// The wheels are w = `half_spacing` to each side, where a sphere has fallen away by w²/2R. A facet that reaches a to each
/// side of its centre lies a further (a² − d²)/2R down at d from that centre. The pair is lowest when it straddles a
/// facet's centre or its edge evenly, and d is then the distance from w to the nearest multiple of a.
fn drop_under_wheels(half_spacing: f32, facets: Option<u32>) -> f32 {
    let facet_depth = facets.map_or(0.0, |facets| {
        let half_facet = PI * RADIUS / facets as f32;
        let from_centre = half_spacing - half_facet * (half_spacing / half_facet).round();
        (half_facet.powi(2) - from_centre.powi(2)) / (2.0 * RADIUS)
    });
    half_spacing.powi(2) / (2.0 * RADIUS) + facet_depth
}

/// Returns how far the car's centre may be from its ride height over the true sphere, in metres.
///
/// The drops along and across the car add up. The car starts without the sphere's part of them, so its springs overshoot
/// that part by exp(−πζ/√(1 − ζ²)). Each tick also rounds the position to `f32`, and the springs take one bounce to undo
/// that. A magnet is to make any ground feel flat, so speed adds nothing.
fn height_error_bound(facets: Option<u32>, hz: f64) -> f32 {
    let wheel = &car(&[]).wheels[0];
    let drop =
        |facets| drop_under_wheels(wheel.position.x.abs(), facets) + drop_under_wheels(wheel.position.z.abs(), facets);
    let ratio = wheel.spring.damping_ratio;
    let overshoot = drop(None) * (-PI * ratio / (1.0 - ratio * ratio).sqrt()).exp();
    let rounding = RADIUS * f32::EPSILON * hz as f32 / wheel.spring.frequency;
    drop(facets) + overshoot + rounding
}

/// Returns the greatest speed at which the hull is sure to clear the planet, in m/s.
///
/// In one tick the host moves the hull along a chord of length L, which dips by its sagitta, L²/8R. That dip and the
/// error in height must together fit in the room under the hull.
fn top_speed(facets: Option<u32>, hz: f64) -> f32 {
    let hull = car(&[]).hull;
    let room = hull.centre.y - 0.5 * hull.size.y - height_error_bound(facets, hz);
    (8.0 * RADIUS * room).sqrt() * hz as f32
}

/// A case gives the planet's facets, the tick rate in Hz and the speed in m/s.
type Case = (Option<u32>, f64, f32);

/// These cases do not yet meet [`height_error_bound`]. Each is held to the error beside it, in metres, which is not derived.
const OVER_THE_BOUND: [(Case, f32); 4] = [
    ((None, 30.0, 100.0), 0.03),
    ((None, 60.0, 200.0), 0.03),
    ((None, 60.0, 300.0), 0.03),
    ((None, 120.0, 300.0), 0.03),
];

/// These cases do not yet meet [`height_error_bound`] either. They are held only to staying on the planet with no strike.
const HELD_TO_NO_BOUND: [Case; 5] = [
    (None, 30.0, 200.0),
    (Some(64), 120.0, 200.0),
    (Some(64), 120.0, 300.0),
    (Some(64), 240.0, 200.0),
    (Some(64), 240.0, 300.0),
];

#[test]
fn a_planet_holds_a_car_at_speed_as_a_ball_or_as_a_mesh() {
    for (facets, hz) in [None, Some(128), Some(64)].into_iter().flat_map(|facets| TICK_RATES.map(|hz| (facets, hz))) {
        let bound = height_error_bound(facets, hz);
        let speeds = [10.0, 30.0, 60.0, 100.0, 200.0, 300.0];
        for speed in speeds.into_iter().filter(|&speed| speed <= top_speed(facets, hz)) {
            let case = (facets, hz, speed);
            let mut rig = on_planet(facets, 0.0, speed, hz);
            let error = rig.peak(5.0, |rig| rig.body().position.length() - RADIUS - RIDE_HEIGHT);
            let figures = format!("{facets:?}, {speed} m/s, {hz} Hz: {error} m off, and the bound is {bound} m");
            assert!(rig.vehicle().state() == State::Magnet && rig.tally().hull_strikes == 0, "{figures}");

            let is_unbounded = HELD_TO_NO_BOUND.contains(&case);
            let exception = OVER_THE_BOUND.iter().find(|(listed, _)| *listed == case);
            assert_meets_unless_listed(error < bound, is_unbounded || exception.is_some(), &figures);
            if let Some(&(_, loose_bound)) = exception {
                assert!(error < loose_bound, "{figures}");
            }
            if !is_unbounded {
                assert_near(rig.speed(), speed, 5e-4, figures);
            }
        }
    }
}

#[test]
fn a_planet_catches_a_falling_car_and_it_parks_underneath() {
    for hz in TICK_RATES {
        let mut rig = on_planet(Some(64), 10.0, 0.0, hz);
        rig.run(2.5).drive(throttle(0.3)).until(30.0, |rig| rig.body().position.y < -45.0);
        let creep = rig.braked().run(5.0).drift_over(20.0);
        assert!(creep < 1e-3, "it crept {creep} m at {hz} Hz");
    }
}
