//! Ground that belongs to the host.

use trackbound::glam::{DVec3, Quat, Vec3, vec3};
use trackbound::track::Section;
use trackbound::vehicle::State;
use trackbound_rapier::rapier3d::prelude::*;

use crate::rig::*;
use crate::roads;

#[test]
fn a_car_rolls_off_the_end_of_a_road_onto_level_ground_with_no_jolt() {
    let road = roads::line(DVec3::NEG_Z * 20.0, Section::flat(12.0), false);
    for hz in TICK_RATES {
        let mut rig = Rig::new(&road, &car(&[]), on_road(10.0, 0.0, 20.0), hz).with_slab(Vec3::ZERO, Quat::IDENTITY);
        assert!(rig.peak(4.0, |rig| rig.body().velocity.y) < 0.01, "a jolt at {hz} Hz");
        assert_near(rig.speed(), 20.0, 1e-4, "the speed");
        assert!(rig.racer().vehicle().state() == State::Ground && !rig.racer().vehicle().is_on_road());
    }
}

#[test]
fn a_sensor_is_not_ground() {
    let run = |sensor: bool| {
        let start = free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::NEG_Z * 15.0);
        let mut rig = Rig::off_road(&car(&[]), start, 60.0).with_slab(Vec3::ZERO, Quat::IDENTITY);
        if sensor {
            let cube = ColliderBuilder::cuboid(2.0, 2.0, 2.0).sensor(true).translation(vec3(0.0, -1.8, -15.0));
            rig.world().insert_collider(cube, None);
        }
        rig.run(3.0).body()
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_moving_platform_carries_a_braked_car() {
    for hz in TICK_RATES {
        let mut rig = Rig::off_road(&car(&[]), free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::ZERO), hz).braked();
        let deck = RigidBodyBuilder::kinematic_velocity_based().translation(Vec3::NEG_Y * 0.5);
        let (deck, _) = rig.world().insert(deck, ColliderBuilder::cuboid(5.0, 0.5, 5.0));
        let way = vec3(0.6, 0.0, -0.8);
        rig.watch(15.0, |rig| {
            let speed = (rig.sim.time() as f32).min(5.0);
            rig.world().bodies[deck].set_linvel(way * speed, true);
        });
        let slip = (rig.body().position - rig.world().bodies[deck].translation()).with_y(0.0).length();
        assert!(slip < 0.01, "it slipped {slip} m at {hz} Hz");
    }
}

#[test]
fn a_crate_lands_on_a_track() {
    let mut rig = Rig::new(&roads::street(), &car(&[]), on_road(0.0, 0.0, 0.0), 60.0);
    let falling = RigidBodyBuilder::dynamic().translation(Vec3::Y * 3.0);
    let (falling, _) = rig.world().insert(falling, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    assert_near(rig.run(3.0).world().bodies[falling].translation().y, 0.5, 0.02, "the crate's height");
}

#[test]
fn a_car_that_the_game_removes_is_left_alone() {
    let mut rig = Rig::new(&roads::street(), &car(&[]), on_road(0.0, 0.0, 10.0), 60.0);
    let (handle, before) = (trackbound_rapier::RapierHost::handle(rig.racer().body_id()), rig.body());
    rig.world().remove_body(handle);
    assert_eq!(rig.run(1.0).body(), before);
}
