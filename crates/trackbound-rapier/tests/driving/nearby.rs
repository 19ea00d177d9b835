//! A vehicle on a road asks the host only about ground that is near it, and misses none of that.

use std::cell::Cell;

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::host::{Facets, Hit, Probe, Surroundings};
use trackbound::scene::{Prop, Solid};
use trackbound::track::Network;
use trackbound::vehicle::{Controls, Vehicle, World};
use trackbound_rapier::rapier3d::prelude::*;

use crate::rig::*;
use crate::roads;

/// Ground at the road's own level, and a row of boxes 6 m to one side. It counts the probes that it is asked for.
#[derive(Default)]
struct Roadside {
    probes: Cell<u32>,
}

impl Surroundings for Roadside {
    fn probe(&self, probe: &Probe) -> Option<Hit> {
        self.probes.set(self.probes.get() + 1);
        let travel = (probe.radius - probe.origin.y) / probe.direction.y;
        (0.0..=probe.reach).contains(&travel).then(|| probe.hit(travel, Vec3::Y))?
    }

    fn has_magnet(&self) -> bool {
        false
    }

    fn gather_facets(&self, facets: &mut Facets) {
        facets.add_plane(Vec3::ZERO, Vec3::Y);
        for index in -100_i8..100 {
            facets.add_box(vec3(6.0, 1.0, 3.0 * f32::from(index)), Quat::IDENTITY, Vec3::ONE, 0.0);
        }
    }
}

#[test]
fn on_a_road_neither_a_car_nor_a_hovercraft_makes_a_probe() {
    let tracks = Network::new([roads::street()]);
    for name in ["grip", "hover"] {
        for hz in TICK_RATES {
            let roadside = Roadside::default();
            let world = World::new(&tracks).with_surroundings(&roadside);
            let mut vehicle = Vehicle::new(preset(name)).unwrap();
            let mut body = vehicle.start(&on_road(10.0, 0.0, 30.0), &world).unwrap();
            let dt = hz.recip() as f32;
            let mut run_one_second = || {
                for _ in 0..hz as u32 {
                    vehicle.step(&mut body, Controls::default(), &world, dt);
                    body = body.advanced(dt);
                    vehicle.settle(&mut body, &world);
                }
                roadside.probes.take()
            };
            run_one_second();
            assert_eq!(run_one_second(), 0, "{name} at {hz} Hz");
        }
    }
}

#[test]
fn scenery_that_a_car_does_not_touch_changes_no_bit_of_its_run() {
    for hz in TICK_RATES {
        let bare = || Rig::new(&roads::street(), &car(&[]), on_road(10.0, 0.0, 30.0), hz).with_controls(throttle(1.0));
        let post = |index: u8| Prop::new(Solid::Box(Vec3::ONE), vec3(1.8, 0.5, -3.0 * f32::from(index)));
        let mut dressed = (0..50).map(post).fold(bare().with_prop(Prop::new(Solid::Plane, Vec3::ZERO)), Rig::with_prop);
        assert_eq!(dressed.run(2.0).body(), bare().run(2.0).body(), "at {hz} Hz");
    }
}

/// Each slab is put on the road just ahead of a vehicle that has had nothing near it for a second.
#[test]
fn a_slab_on_the_road_is_ridden_over_whatever_kind_of_collider_it_is() {
    const HEIGHT: f32 = 0.08;
    let not_for_hulls = InteractionGroups::new(Group::GROUP_1, Group::GROUP_1, InteractionTestMode::And);
    let kinds = [
        (RigidBodyBuilder::fixed(), InteractionGroups::all()),
        (RigidBodyBuilder::fixed(), not_for_hulls),
        (RigidBodyBuilder::kinematic_position_based(), InteractionGroups::all()),
    ];
    for (kind, (body, groups)) in kinds.into_iter().enumerate() {
        for (name, hz) in ["grip", "maglev"].into_iter().flat_map(|name| TICK_RATES.map(|hz| (name, hz))) {
            let mut rig = Rig::new(&roads::street(), &preset(name).lossless(), on_road(10.0, 0.0, 10.0), hz);
            let before = rig.run(1.0).body().position;
            let slab = ColliderBuilder::cuboid(4.0, HEIGHT, 50.0).collision_groups(groups);
            rig.world().insert(body.clone().translation(vec3(0.0, 0.0, before.z - 53.0)), slab);
            let rise = rig.run(4.0).body().position.y - before.y;
            assert_near(rise, HEIGHT, 0.05, format_args!("the rise of {name} on slab {kind} at {hz} Hz"));
        }
    }
}

/// Rapier's sweeps are off while only vehicles move.
#[test]
fn a_fast_ball_is_still_swept_against_a_thin_wall() {
    for hz in TICK_RATES {
        let wall = Prop::new(Solid::Box(vec3(0.05, 40.0, 40.0)), vec3(120.0, 0.0, 0.0));
        let mut rig = Rig::on_plane(&car(&[]), 10.0, hz).with_prop(wall);
        let ball = RigidBodyBuilder::dynamic().translation(vec3(20.3, 10.0, 0.0)).linvel(Vec3::X * 300.0);
        let (ball, _) = rig.run(0.5).world().insert(ball, ColliderBuilder::ball(0.1));
        rig.run(1.0);
        let reached = rig.sim.host().world().bodies[ball].translation().x;
        assert!(reached < 120.0, "the ball reached {reached} m at {hz} Hz");
    }
}

/// A car keeps the facets along its way, so each of these changes comes when it has them already.
#[test]
fn ground_that_the_game_moves_reshapes_or_removes_under_a_car_is_felt_at_once() {
    const DROP: f32 = 0.05;
    type Change = fn(&mut PhysicsWorld, RigidBodyHandle, ColliderHandle);
    let changes: [Change; 5] = [
        |world, body, _| world.bodies[body].set_translation(Vec3::NEG_Y * DROP, false),
        |world, _, slab| world.colliders[slab].set_translation_wrt_parent(Vec3::NEG_Y * (1.0 + DROP)),
        |world, _, slab| world.colliders[slab].set_shape(SharedShape::cuboid(50.0, 1.0 - DROP, 500.0)),
        |world, _, slab| world.colliders[slab].set_enabled(false),
        |world, body, _| _ = world.remove_body(body),
    ];
    for (kind, change) in changes.into_iter().enumerate() {
        for (speed, hz) in [0.0, 10.0].into_iter().flat_map(|speed| TICK_RATES.map(|hz| (speed, hz))) {
            let start = free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::NEG_Z * speed);
            let mut rig = Rig::off_road(&car(&[]), start, hz).with_slab(Vec3::NEG_Y * DROP, Quat::IDENTITY);
            let top = ColliderBuilder::cuboid(50.0, 1.0, 500.0).translation(Vec3::NEG_Y);
            let (body, slab) = rig.world().insert(RigidBodyBuilder::fixed(), top);
            let load = rig.run(1.0).wheel(0).load;
            change(rig.world(), body, slab);
            let after = rig.run(2.0 / hz).wheel(0).load;
            assert!(after < 0.9 * load, "change {kind} at {speed} m/s and {hz} Hz: {after} N after {load} N");
            assert_near(
                rig.run(2.0).body().position.y,
                RIDE_HEIGHT - DROP,
                0.01,
                format_args!("change {kind} at {hz} Hz"),
            );
        }
    }
}

/// Rapier is told to make no contacts between hulls and scenery, and that must not reach any other pair.
#[test]
fn a_fixed_block_that_the_game_sets_loose_comes_to_rest_on_the_ground() {
    let (corners, triangles) = Cuboid::new(Vec3::splat(0.5)).to_trimesh();
    let shapes = [SharedShape::cuboid(0.5, 0.5, 0.5), SharedShape::trimesh(corners, triangles).unwrap()];
    for (shape, hz) in shapes.iter().flat_map(|shape| TICK_RATES.map(|hz| (shape, hz))) {
        let mut rig = Rig::on_plane(&car(&[]), 0.0, hz);
        let block = RigidBodyBuilder::fixed().translation(vec3(200.0, 0.5, 0.0));
        let (handle, _) = rig.world().insert(block, ColliderBuilder::new(shape.clone()));
        let body = &mut rig.run(0.5).world().bodies[handle];
        body.set_additional_mass(50.0, true);
        body.set_body_type(RigidBodyType::Dynamic, true);
        let height = rig.run(2.0).sim.host().world().bodies[handle].translation().y;
        assert_near(height, 0.5, 0.02, format_args!("the block's height at {hz} Hz"));
    }
}

#[test]
fn a_wall_that_the_game_listens_to_still_has_contacts_with_a_hull() {
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&car(&[]), 2.0, hz).with_controls(throttle(0.2));
        let wall =
            rig.world().insert_collider(ColliderBuilder::cuboid(5.0, 2.0, 1.0).translation(Vec3::NEG_Z * 6.0), None);
        rig.run(0.5).world().colliders[wall].set_active_events(ActiveEvents::COLLISION_EVENTS);
        let world = rig.run(3.0).sim.host().world();
        assert!(world.narrow_phase.contact_pairs_with(wall).any(|pair| pair.has_any_active_contact()), "at {hz} Hz");
    }
}
