//! The game's own bodies, colliders and settings, in the world that hosts the vehicles.

use trackbound::glam::{Quat, Vec3};
use trackbound::prelude::*;
use trackbound_rapier::rapier3d::prelude::*;
use trackbound_rapier::{Guest, RapierHost, layers};

use crate::roads;

const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
/// The height of the `grip` car's centre of mass at rest, in metres.
const RIDE_HEIGHT: f32 = 0.35;

type Game = Simulation<RapierHost>;

fn street() -> Stage {
    Stage::new(Network::new([roads::street()]))
}

fn coasting(start: Start) -> Entrant {
    Entrant::new(Settings::grip().lossless(), start).with_driver(Driver::Coast)
}

fn free_at(position: Vec3, velocity: Vec3) -> Start {
    Start::Free(Body { position, rotation: Quat::IDENTITY, velocity, angular_velocity: Vec3::ZERO })
}

/// A game with one car, and that car's body.
fn game_with(stage: Stage, start: Start, hz: f64) -> (Game, RigidBodyHandle) {
    let game = Simulation::new(RapierHost::new(), stage.with_entrant(coasting(start)), hz).unwrap();
    let car = RapierHost::handle(game.racers()[0].body_id());
    (game, car)
}

fn parked_on_street(hz: f64) -> (Game, RigidBodyHandle) {
    game_with(street(), Start::at(TrackId(0), 1000.0), hz)
}

fn run(game: &mut Game, seconds: f64) {
    for _ in 0..(seconds * game.hz()).round() as u32 {
        game.tick();
    }
}

fn groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::new(memberships, filter, InteractionTestMode::And)
}

#[test]
fn a_collider_on_a_vehicle_leaves_its_mass_and_its_inertia_alone() {
    let aura = ColliderBuilder::ball(5.0).sensor(true);
    let roof_box = ColliderBuilder::cuboid(0.5, 0.2, 0.5).translation(Vector::new(0.5, 2.0, 0.0)).mass(300.0);
    for extra in [aura, roof_box] {
        let (mut game, car) = parked_on_street(60.0);
        game.tick();
        let bare = game.host().world().bodies[car].mass_properties().local_mprops;
        game.host_mut().world_mut().insert_collider(extra, Some(car));
        game.tick();
        assert_eq!(game.host().world().bodies[car].mass_properties().local_mprops, bare);
    }
}

#[test]
fn a_hull_keeps_the_games_filter_and_still_meets_a_tracks_mesh_only_off_the_road() {
    for filter in [Group::ALL, Group::GROUP_2, Group::NONE] {
        let (mut game, car) = parked_on_street(60.0);
        let hull = game.host().world().bodies[car].colliders()[0];
        let filter_of = |game: &Game| game.host().world().colliders[hull].collision_groups().filter;
        game.host_mut().world_mut().colliders[hull].set_collision_groups(groups(layers::HULL, filter));
        run(&mut game, 0.2);
        assert_eq!(filter_of(&game), filter - layers::ALL);

        // It comes from under the road, so only the mesh can stop it.
        game.teleport(RacerId(0), free_at(Vec3::NEG_Y * 4.0, Vec3::Y * 12.0)).unwrap();
        for _ in 0..40 {
            game.tick();
            assert!(game.racers()[0].body().position.y < 0.0, "it passed through with {filter:?}");
        }
        assert_eq!(filter_of(&game), (filter - layers::ALL) | layers::TRACK);

        game.teleport(RacerId(0), Start::at(TrackId(0), 1000.0)).unwrap();
        run(&mut game, 0.2);
        assert_eq!(filter_of(&game), filter - layers::ALL);
    }
}

#[test]
fn wheels_stand_on_a_collider_whatever_its_filter() {
    for hz in TICK_RATES {
        for filter in [Group::NONE, Group::GROUP_5] {
            let start = free_at(Vec3::Y * RIDE_HEIGHT, Vec3::ZERO);
            let (mut game, _) = game_with(Stage::new(Network::default()), start, hz);
            let floor = ColliderBuilder::cuboid(20.0, 1.0, 20.0).translation(Vector::NEG_Y);
            game.host_mut().world_mut().insert_collider(floor.collision_groups(groups(Group::GROUP_1, filter)), None);
            run(&mut game, 1.0);
            let height = game.racers()[0].body().position.y;
            assert!((height - RIDE_HEIGHT).abs() < 0.002, "{height} m with {filter:?} at {hz} Hz");
        }
    }
}

#[test]
fn a_world_that_is_not_in_metres_is_refused() {
    let is_named = |error: trackbound::Error| error.to_string().starts_with("integration_parameters.length_unit: ");
    for length_unit in [100.0, 0.01, f32::NAN] {
        let world = || {
            let mut world = PhysicsWorld::new();
            world.integration_parameters.length_unit = length_unit;
            world
        };
        assert!(Guest::new(&mut world(), street()).is_err_and(is_named));
        assert!(Simulation::new(RapierHost::from(world()), street(), 60.0).is_err_and(is_named));

        let mut world = PhysicsWorld::new();
        let mut guest = Guest::new(&mut world, street()).unwrap();
        world.integration_parameters.length_unit = length_unit;
        assert!(guest.tick(&mut world, |_| panic!("it must not step")).is_err_and(is_named));
        let car = coasting(Start::at(TrackId(0), 10.0));
        assert!(guest.visit(&mut world, |sim| sim.add_racer(car)).is_err_and(is_named));
    }
}

/// Rapier's limit on speed is a multiple of its length unit.
#[test]
fn a_world_that_the_simulation_steps_stays_in_metres() {
    let (mut game, _) = game_with(street(), free_at(Vec3::new(0.0, RIDE_HEIGHT, 900.0), Vec3::NEG_Z * 200.0), 60.0);
    game.host_mut().world_mut().integration_parameters.length_unit = 0.01;
    run(&mut game, 1.0);
    let position = game.racers()[0].body().position;
    assert!((position.z - 700.0).abs() < 0.1, "{position}");
}

#[test]
fn the_hash_sees_every_kind_of_body_that_the_game_adds() {
    let kinds = [RigidBodyBuilder::dynamic(), RigidBodyBuilder::kinematic_velocity_based(), RigidBodyBuilder::fixed()];
    for kind in kinds {
        let (mut game, _) = parked_on_street(60.0);
        let far_away = Vector::X * 500.0;
        let (body, _) = game.host_mut().world_mut().insert(kind.translation(far_away), ColliderBuilder::ball(1.0));
        let snapshot = game.snapshot();
        game.tick();
        let expected = game.hash();

        game.restore(&snapshot);
        game.host_mut().world_mut().bodies[body].set_translation(far_away + Vector::Z * 0.001, true);
        game.tick();
        assert_ne!(game.hash(), expected);

        game.restore(&snapshot);
        game.tick();
        assert_eq!(game.hash(), expected);
    }
}

#[test]
fn the_hash_sees_a_particle_of_a_soft_body() {
    let (mut game, _) = parked_on_street(60.0);
    let rope = SoftBodyBuilder::rope(Vector::X * 500.0, Vector::X * 510.0, 5);
    let rope = game.host_mut().world_mut().insert_soft_body(rope);
    let before = game.hash();
    game.host_mut().world_mut().soft_bodies[rope].set_particle_velocity(2, Vector::Y);
    assert_ne!(game.hash(), before);
}
