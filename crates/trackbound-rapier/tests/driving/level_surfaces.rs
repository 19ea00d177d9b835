//! What wheels find on each triangle of a level, and of a game's own mesh.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::host::{GroundMap, GroundMaterial, Hit, Host, Probe};
use trackbound::scene::{Level, LevelSurface, Prop};
use trackbound::track::Mesh;
use trackbound::vehicle::Surface;
use trackbound_rapier::rapier3d::prelude::ColliderBuilder;

use crate::rig::{G, RIDE_HEIGHT, Rig, TICK_RATES, assert_near, car, free, throttle};

/// The index of each triangle's surface in [`two_lanes`].
const LANES: [u16; 4] = [0, 0, 1, 1];

/// Two lanes that meet at x = 0, the left one first.
fn two_lanes() -> Mesh {
    let positions = [-20.0, 0.0, 20.0].into_iter().flat_map(|x| [[x, 0.0, -200.0], [x, 0.0, 200.0]]).collect();
    Mesh::new(positions, vec![[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]])
}

/// A level whose left lane is as its prop is, and whose `right` lane is its own.
fn level(right: LevelSurface) -> Prop {
    Prop::new(Level::new(&two_lanes(), vec![LevelSurface::default(), right], &LANES).unwrap().into(), Vec3::ZERO)
}

/// A car that is `x` metres to the right, and rolls along the lanes at `speed`.
fn rig(x: f32, speed: f32, hz: f64) -> Rig {
    Rig::off_road(&car(&[]), free(vec3(x, RIDE_HEIGHT, 0.0), Quat::IDENTITY, Vec3::NEG_Z * speed), hz)
}

#[test]
fn each_wheel_has_the_tag_and_the_grip_of_its_own_triangle() {
    for hz in TICK_RATES {
        let mut prop = level(LevelSurface::new("Ice").with_grip(0.0).with_tag("ice"));
        prop.tag = Some("tarmac".into());
        let mut rig = rig(0.0, 0.0, hz).with_prop(prop);
        rig.drive(throttle(0.2)).run(0.5);
        let tags: Vec<_> = rig.vehicle().wheels().map(|wheel| rig.sim.tag(wheel.surface.unwrap()).unwrap()).collect();
        assert_eq!(tags, ["tarmac", "ice", "tarmac", "ice"]);
        // Only the left wheels can push, and they are asked for half of the engine's force.
        assert_near(rig.speed(), 0.5 * 0.2 * 10.0 * 0.5, 0.05, format!("the speed at {hz} Hz"));
    }
}

#[test]
fn rolling_drag_slows_a_car_by_that_share_of_gravity() {
    for hz in TICK_RATES {
        for (x, drag) in [(-10.0, 0.05), (10.0, 0.2)] {
            let mut prop = level(LevelSurface::new("Sand").with_rolling_drag(0.2));
            prop.rolling_drag = 0.05;
            let mut rig = rig(x, 20.0, hz).with_prop(prop);
            assert_near(20.0 - rig.run(2.0).speed(), 2.0 * drag * G, 0.05, format!("the speed lost at {hz} Hz"));
        }
    }
}

/// What a ray, or a sphere of this `radius`, finds below `x` in a `rig`'s host.
fn probe(rig: &Rig, x: f32, radius: f32) -> Hit {
    let mut probe = Probe::ray(vec3(x, 1.0, 30.0), Vec3::NEG_Y, 2.0, u32::MAX);
    probe.radius = radius;
    rig.sim.host().probe(rig.racer().body_id(), &probe).unwrap()
}

#[test]
fn rays_and_spheres_both_find_a_magnetic_triangle() {
    let mut plain = rig(0.0, 0.0, 60.0).with_prop(level(LevelSurface::new("Paint")));
    assert!(!plain.run(0.1).sim.host().has_magnet());
    let mut rig = rig(0.0, 0.0, 60.0).with_prop(level(LevelSurface::new("Steel").with_magnet(true)));
    assert!(rig.run(0.1).sim.host().has_magnet());
    for radius in [0.0, 0.3] {
        assert_eq!([-0.1, 0.1].map(|x| probe(&rig, x, radius).magnet), [false, true], "with a radius of {radius} m");
    }
}

#[test]
fn a_game_gives_its_own_mesh_a_material_for_each_triangle() {
    let mut rig = rig(0.0, 0.0, 60.0);
    let Mesh { positions, triangles, .. } = two_lanes();
    let mesh = ColliderBuilder::trimesh(positions.into_iter().map(Vec3::from).collect(), triangles).unwrap();
    let collider = rig.world().insert_collider(mesh, None);
    let materials = [7, 8].map(|tag| GroundMaterial::default().with_tag(tag).with_grip(tag as f32 / 8.0));
    rig.sim.host_mut().set_ground(collider, GroundMap::per_triangle(&materials, LANES).unwrap());
    rig.run(0.1);
    let tag = |wheel: usize| match rig.wheel(wheel).surface {
        Some(Surface::Host { tag, .. }) => tag,
        other => panic!("wheel {wheel} is on {other:?}"),
    };
    assert_eq!([0, 1].map(tag), [7, 8]);
    assert_eq!([-1.0, 1.0].map(|x| probe(&rig, x, 0.0).grip), [0.875, 1.0]);
    assert!(GroundMap::per_triangle(&materials, [0, 2]).is_err());
}
