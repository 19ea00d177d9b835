//! A level guide over a hilly mesh.

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, vec3};
use trackbound::prelude::*;
use trackbound::track::Kind;
use trackbound_conformance::roads;
use trackbound_rapier::RapierHost;

/// The driver's feelers kept their height over the guide, sank into each rise ahead, and took that for an obstacle.
#[test]
fn a_driver_takes_no_hill_for_an_obstacle() {
    const RADIUS: f64 = 60.0;

    let hills = roads::mesh_prop(&roads::grid_mesh(50, 50, |row, column| {
        let [x, z] = [4.0 * column as f32 - 100.0, 100.0 - 4.0 * row as f32];
        vec3(x, 1.5 * (x / 15.0).sin() * (z / 20.0).cos(), z)
    }));
    let points: Vec<DVec3> =
        (0..16).map(|index| DVec3::X.rotate_y(f64::from(index) * 22.5_f64.to_radians()) * RADIUS).collect();
    let guide = Track::builder(&Spline::new(&points, true).unwrap()).with_kind(Kind::Guide).build().unwrap();
    for (width, hz) in [1.0, 1.2, 1.6].into_iter().flat_map(|width| [30.0, 60.0, 120.0, 240.0].map(|hz| (width, hz))) {
        let mut kart = Settings::preset("kart").unwrap();
        kart.set("hull.size.x", width).unwrap();
        let stage = Stage::new(Network::new([guide.clone()])).with_prop(hills.clone());
        let mut sim = Simulation::new(RapierHost::new(), stage, hz).unwrap();
        sim.add_racer(Entrant::new(kart, Start::at(TrackId(0), 0.0)).with_skill(0.8)).unwrap();
        for tick in 0..(25.0 * hz) as u32 {
            sim.tick();
            let speed = sim.racers()[0].body().velocity.length();
            // The tyres would hold the circle at over 25 m/s.
            assert!(f64::from(tick) < 6.0 * hz || speed > 12.0, "{speed} m/s with a width of {width} m at {hz} Hz");
        }
    }
}
