//! Ground that belongs to the host.

use trackbound::glam::{DVec3, Quat, Vec3, vec3};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::track::Section;
use trackbound::track::Zone;
use trackbound::vehicle::{State, Surface};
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
    let handle = trackbound_rapier::RapierHost::handle(rig.racer().body_id());
    let before = rig.body();
    rig.world().remove_body(handle);
    assert_eq!(rig.run(1.0).body(), before);
}

#[test]
fn a_platform_that_turns_and_climbs_carries_a_parked_car() {
    let ride = Movement::Platform { travel: vec3(20.0, 6.0, 0.0), period: 20.0, spin: 0.5 };
    let deck = Prop::new(Solid::Box(vec3(20.0, 1.0, 20.0)), Vec3::NEG_Y * 0.5).with_movement(ride);
    for hz in TICK_RATES {
        let start = free(vec3(5.0, RIDE_HEIGHT, 0.0), Quat::IDENTITY, Vec3::ZERO);
        let mut rig = Rig::off_road(&car(&[]), start, hz).with_prop(deck.clone()).braked();
        let aboard = |rig: &Rig| {
            let deck = deck.platform_at(rig.sim.time(), 1.0).unwrap();
            (
                deck.rotation.conjugate() * (rig.body().position - deck.position),
                deck.rotation.conjugate() * rig.body().forward(),
            )
        };
        let before = aboard(rig.run(2.0));
        let after = aboard(rig.run(60.0));
        assert!(
            before.0.distance(after.0) < 0.002 && (before.1.x - after.1.x).abs() < 1e-4,
            "{before:?} to {after:?} at {hz} Hz"
        );
    }
}

#[test]
fn a_car_that_drives_along_a_free_raft_pushes_it_back() {
    for hz in TICK_RATES {
        let mut rig = Rig::off_road(&car(&[]), free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::ZERO), hz);
        let raft = RigidBodyBuilder::dynamic()
            .translation(Vec3::NEG_Y * 0.5)
            .enabled_translations(true, false, true)
            .lock_rotations();
        let (raft, _) = rig.world().insert(raft, ColliderBuilder::cuboid(9.0, 0.5, 50.0).mass(2400.0));
        let forwards = -rig.drive(throttle(0.5)).run(2.0).body().velocity.z;
        assert_near(forwards, 10.0, 0.01, format_args!("the car at {hz} Hz"));
        assert_near(rig.world().bodies[raft].linvel().z, 0.5 * forwards, 0.02, format_args!("the raft at {hz} Hz"));
    }
}

#[test]
fn a_car_parks_on_a_light_board_without_flinging_it() {
    for hz in TICK_RATES {
        let board = Prop::new(Solid::Box(vec3(0.6, 0.06, 0.6)), vec3(-0.8, 0.03, -1.3))
            .with_movement(Movement::Free { mass: 20.0 });
        let mut rig = Rig::on_plane(&car(&[]), 0.0, hz).with_prop(board).braked();
        let board = trackbound_rapier::RapierHost::handle(rig.sim.props()[1].0);
        let creep = rig.run(3.0).drift_over(10.0);
        let moved = rig.world().bodies[board].translation().distance(vec3(-0.8, 0.03, -1.3));
        assert!(creep < 1e-3 && moved < 0.05, "the car crept {creep} m and the board moved {moved} m at {hz} Hz");
    }
}

#[test]
fn each_wheel_reports_what_it_is_on_and_has_that_grip() {
    let mut ice = Prop::new(Solid::Box(vec3(2.0, 1.0, 900.0)), vec3(1.0, -0.49, 0.0));
    ice.grip = 0.0;
    ice.tag = Some("ice".into());
    let track = roads::zoned([Zone::new(0.0, 99.0).with_tag("tarmac")]);
    let mut rig = Rig::new(&track, &car(&[]), on_road(9.0, 0.0, 0.0), 60.0).with_prop(ice);
    rig.drive(throttle(0.2)).run(0.5);
    let tags: Vec<_> = rig.vehicle().wheels().map(|wheel| rig.sim.tag(wheel.surface.unwrap()).unwrap()).collect();
    assert_eq!(tags, ["tarmac", "ice", "tarmac", "ice"]);
    // Only the left wheels can push, and they are asked for half of the engine's force.
    assert_near(rig.speed(), 0.5 * 0.2 * 10.0 * 0.5, 0.05, "the speed");
}

#[test]
fn a_vehicles_filter_says_which_colliders_are_ground() {
    for (layers, expected) in [(0b11, Some(7)), (0b01, Some(0)), (0b100, None)] {
        let mut rig = Rig::off_road(
            &car(&[]).with_ground_layers(layers),
            free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::ZERO),
            60.0,
        );
        for (group, top, tag) in [(Group::GROUP_1, 0.0, 0), (Group::GROUP_2, 0.05, 7)] {
            let slab = ColliderBuilder::cuboid(9.0, 1.0, 9.0).translation(Vec3::Y * (top - 1.0)).user_data(tag);
            rig.world().insert_collider(slab.collision_groups(InteractionGroups::all().with_memberships(group)), None);
        }
        let tag = rig
            .run(1.0)
            .wheel(0)
            .surface
            .map(|surface| if let Surface::Host { tag, .. } = surface { tag } else { panic!() });
        assert_eq!(tag, expected);
    }
}

/// A wheel of radius r that rests on both lips of a gap of width w is r − √(r² − w²/4) lower: 3.6 mm.
#[test]
fn a_rounded_wheel_rolls_over_a_crack_in_a_track_or_in_the_hosts_ground() {
    let slab = |z: f32| Prop::new(Solid::Box(vec3(9.0, 1.0, 10.0)), vec3(0.0, -0.5, z));
    let start = free(vec3(0.0, RIDE_HEIGHT, -8.0), Quat::IDENTITY, Vec3::NEG_Z * 0.5);
    for hz in TICK_RATES {
        let on_track = Rig::new(&roads::zoned([Zone::new(10.0, 10.1).with_gap()]), &car(&[]), start, hz);
        for mut rig in [on_track, Rig::off_road(&car(&[]), start, hz).with_prop(slab(-5.0)).with_prop(slab(-15.1))] {
            let dip = rig.peak(9.0, |rig| (rig.body().position + rig.body().rotation * rig.wheel(0).position).y - 0.35);
            assert!(
                (0.002..0.005).contains(&dip) && rig.body().position.z < -11.6,
                "{dip} m, {:?} at {hz} Hz",
                rig.body()
            );
        }
    }
}

#[test]
fn a_kerb_is_climbed_at_a_crawl_and_does_not_fling_a_fast_car() {
    let kerb = Prop::new(Solid::Box(vec3(9.0, 0.2, 900.0)), vec3(0.0, 0.0, -455.0));
    for hz in TICK_RATES {
        for speed in [0.0, 8.0, 31.0, 32.0, 33.0, 90.0] {
            let mut rig = Rig::on_plane(&car(&[]), speed, hz).with_prop(kerb.clone()).with_controls(throttle(0.25));
            let highest = rig.peak(6.0, |rig| rig.body().position.y - RIDE_HEIGHT);
            assert!(
                (0.1..0.2).contains(&highest) && rig.body().position.z < -10.0,
                "{highest} m at {speed} m/s and {hz} Hz"
            );
        }
    }
}
