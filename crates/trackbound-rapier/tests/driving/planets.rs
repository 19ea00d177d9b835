//! Magnetic ground that is only a collider of the host's.

use trackbound::glam::{Quat, Vec3};
use trackbound::scene::{Prop, Solid};
use trackbound::vehicle::State;
use trackbound_rapier::rapier3d::parry::shape::Ball;
use trackbound_rapier::rapier3d::prelude::*;

use crate::rig::*;

/// On top of a planet of radius 50 m: a true ball, or a mesh with this many facets round its equator.
fn on_planet(facets: Option<u32>, height: f32, speed: f32, hz: f64) -> Rig {
    let yaw = Quat::from_rotation_y(0.3);
    let mut rig =
        Rig::off_road(&car(&[]), free(Vec3::Y * (50.0 + RIDE_HEIGHT + height), yaw, yaw * Vec3::NEG_Z * speed), hz);
    let Some(facets) = facets else {
        let mut ball = Prop::new(Solid::Ball(50.0), Vec3::ZERO);
        ball.magnet = true;
        return rig.with_prop(ball);
    };
    let (vertices, triangles) = Ball::new(50.0).to_trimesh(facets, facets / 2);
    let mesh = rig.world().insert_collider(ColliderBuilder::trimesh(vertices, triangles).unwrap(), None);
    rig.sim.host_mut().set_magnet(mesh, true);
    rig
}

/// The host moves the hull along a chord, which must clear the surface: at 30 Hz, that fails from 200 m/s.
#[test]
fn a_planet_holds_a_car_at_speed_as_a_ball_or_as_a_mesh() {
    for (facets, fastest, error) in [(None, 300.0, 0.03), (Some(128), 300.0, 0.06), (Some(64), 100.0, 0.13)] {
        for (hz, speed) in
            TICK_RATES.into_iter().flat_map(|hz| [10.0, 30.0, 60.0, 100.0, 200.0, 300.0].map(|speed| (hz, speed)))
        {
            if speed <= fastest && f64::from(speed) / hz <= 5.0 {
                let mut rig = on_planet(facets, 0.0, speed, hz);
                let case = format!("{facets:?}, {speed} m/s, {hz} Hz");
                let found = rig.peak(5.0, |rig| rig.body().position.length() - 50.0 - RIDE_HEIGHT);
                assert!(
                    found < error && rig.vehicle().state() == State::Magnet && rig.tally().hull_strikes == 0,
                    "{case}: {found} m"
                );
                assert_near(rig.speed(), speed, 5e-4, case);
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
