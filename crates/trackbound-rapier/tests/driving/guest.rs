//! Vehicles in a world that the game owns.

use trackbound::prelude::*;
use trackbound_rapier::rapier3d::prelude::*;
use trackbound_rapier::{Guest, layers};

use crate::roads;

/// A street with two cars 30 m apart, of which the first is at the origin.
fn street() -> (PhysicsWorld, Guest) {
    let car = |distance| Entrant::new(Settings::grip(), Start::at(TrackId(0), distance)).with_driver(Driver::Coast);
    let stage = Stage::new(Network::new([roads::street()])).with_entrant(car(1000.0)).with_entrant(car(1030.0));
    let mut world = PhysicsWorld::new();
    let guest = Guest::new(&mut world, stage).unwrap();
    (world, guest)
}

fn drive(world: &mut PhysicsWorld, guest: &mut Guest, ticks: u32) {
    guest.set_controls(RacerId(0), Controls::default().with_throttle(1.0));
    for _ in 0..ticks {
        guest.tick(world, PhysicsWorld::step).unwrap();
    }
}

#[test]
fn a_crate_whose_filter_lists_the_solid_layers_rests_on_the_road_and_is_pushed() {
    let (mut world, mut guest) = street();
    let groups = InteractionGroups::new(Group::GROUP_2, Group::GROUP_2 | layers::SOLID, InteractionTestMode::And);
    let shape = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(50.0).collision_groups(groups);
    let (body, collider) = world.insert(RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 0.5, -8.0)), shape);
    drive(&mut world, &mut guest, 120);
    let at = world.bodies[body].translation();
    assert!(at.y > 0.3 && at.z < -12.0, "{at}");

    let hull = world.bodies[guest.body_handle(RacerId(1)).unwrap()].colliders()[0];
    assert_eq!([hull, collider].map(|collider| guest.racer_of(&world, collider)), [Some(RacerId(1)), None]);
}

#[test]
fn cars_still_meet_after_the_game_has_changed_their_groups_and_its_own_colliders_leave_ours() {
    let (mut world, mut guest) = street();
    let only_hull = InteractionGroups::all().with_memberships(layers::HULL);
    let ball = world
        .insert_collider(ColliderBuilder::ball(1.0).translation(Vector::X * 50.0).collision_groups(only_hull), None);
    for handle in world.bodies[guest.body_handle(RacerId(0)).unwrap()].colliders().to_vec() {
        let groups = world.colliders[handle].collision_groups();
        world.colliders[handle].set_collision_groups(groups.with_memberships(groups.memberships | Group::GROUP_3));
    }
    let colliders = world.colliders.len();
    guest.visit(&mut world, |sim| sim.set_settings(RacerId(0), Settings::grip().with_mass(1000.0))).unwrap();
    drive(&mut world, &mut guest, 240);
    assert!(guest.sim().racers()[1].body().forward_speed() > 5.0);
    assert_eq!((world.colliders.len(), world.colliders[ball].collision_groups().memberships), (colliders, Group::NONE));
}

#[test]
fn the_time_is_the_sum_of_uneven_steps_and_a_bad_step_is_named() {
    let (mut world, mut guest) = street();
    let steps = [0.004, 0.05, 0.011, 0.033, 0.002];
    for dt in steps.repeat(100) {
        world.integration_parameters.dt = dt;
        drive(&mut world, &mut guest, 1);
    }
    assert!((guest.sim().time() - 10.0).abs() < 1e-4, "{} s", guest.sim().time());
    for dt in [0.0, 0.12, f32::NAN] {
        world.integration_parameters.dt = dt;
        let error = guest.tick(&mut world, |_| panic!("it must not step")).unwrap_err();
        assert!(error.to_string().starts_with("integration_parameters.dt: "), "{error}");
    }
}

#[test]
fn a_racer_leaves_with_its_body() {
    let (mut world, mut guest) = street();
    world.remove_body(guest.body_handle(RacerId(1)).unwrap());
    drive(&mut world, &mut guest, 240);
    assert!(guest.sim().racers().len() == 1 && guest.sim().racers()[0].body().position.z < -40.0);
}

#[test]
fn a_car_that_is_stood_on_the_ground_is_at_rest_there_and_is_drawn_on_its_wheels() {
    let (mut world, mut guest) = street();
    let ground = Vector::new(100.0, 5.0, 0.0);
    let settings = Settings::grip().with_centre_of_mass(Vector::new(0.0, -0.1, 0.0));
    world.insert_collider(ColliderBuilder::cuboid(9.0, 1.0, 9.0).translation(ground - Vector::Y), None);
    let start = Start::standing(&settings, ground, Vector::new(1.0, 0.5, 0.0)).unwrap();
    let car = guest.visit(&mut world, |sim| sim.add_racer(Entrant::new(settings.clone(), start))).unwrap();
    guest.set_controls(car, Controls::default());
    for _ in 0..30 {
        drive(&mut world, &mut guest, 1);
        let racer = guest.sim().racer(car).unwrap();
        let (origin, rotation) = racer.hull_pose(0.5);
        for ((hub, _), wheel) in racer.wheel_poses(0.5).zip(&settings.wheels) {
            assert!((hub.y - ground.y - wheel.radius).abs() < 0.002, "{hub}");
            assert!(hub.distance(origin + rotation * wheel.position) < 0.002, "{hub}");
        }
        assert!(racer.body().velocity.length() < 0.01 && racer.body().forward().x > 0.999);
    }
}
