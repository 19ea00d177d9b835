//! Looks, reflection, and showing a simulation that runs elsewhere.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_trackbound::Shown;
use bevy_trackbound::prelude::*;
use trackbound::sim::{RacerId, Simulation};
use trackbound_conformance::roads;
use trackbound_io::BUILT_IN;
use trackbound_rapier::RapierHost;

use crate::game::*;

fn with_meshes(app: &mut App) {
    app.add_plugins(AssetPlugin::default()).init_asset::<Mesh>().init_asset::<StandardMaterial>().init_asset::<Image>();
}

#[test]
fn every_built_in_scene_gets_sound_meshes_which_go_with_it() {
    for (name, _) in BUILT_IN {
        let mut game = Game::with(Engine::Avian, 60.0, with_meshes);
        let track = Track(game.add(TrackAsset::built_in(name).unwrap()));
        let scene = game.spawn((track, WholeScene));
        assert!(game.run(0.2).all::<Mesh3d>().len() > 2 && game.all::<bevy_trackbound::Refused>().is_empty(), "{name}");
        for (_, mesh) in game.world().resource::<Assets<Mesh>>().iter() {
            let vectors = mesh.attributes().filter_map(|(_, values)| values.as_float3());
            assert!(vectors.flatten().flatten().all(|number| number.is_finite()), "{name}");
        }
        game.entity(scene).despawn();
        assert!(
            game.run(0.1).all::<Mesh3d>().is_empty() && game.world().resource::<Assets<Mesh>>().is_empty(),
            "{name}"
        );
    }
}

#[test]
fn nothing_is_drawn_for_what_has_its_own_look() {
    let mut game = Game::with(Engine::None, 60.0, with_meshes);
    let road = game.lay(roads::street());
    let car = game.car((OnTrack::at(0.0), OwnLook));
    game.entity(road).insert(OwnLook);
    assert!(game.run(0.1).all::<Mesh3d>().is_empty() && game.part(car, Part::Wheel(0)).is_some());
}

#[test]
fn controls_can_be_set_by_reflection() {
    let mut game = Game::new(Engine::None, 60.0);
    game.lay(roads::street());
    let car = game.car(OnTrack::at(1000.0));
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let of_controls = registry
        .read()
        .get_with_type_path("bevy_trackbound::vehicle::controls::Controls")
        .unwrap()
        .data::<ReflectComponent>()
        .cloned();
    *of_controls.unwrap().reflect_mut(game.entity(car)).unwrap().path_mut::<f32>("throttle").unwrap() = 0.5;
    assert_near(game.run(1.0).speed(car), 5.0, 0.1, &game);
}

/// Bevy's own scene files name components and assets by these paths, so a type must keep its path when its file moves.
#[test]
fn every_reflected_type_has_the_path_that_it_was_released_with() {
    const RELEASED: &str = "
        camera::ChaseCamera camera::RideCamera ghost::GhostPlayer ghost::GhostRecorder grinder::Grinder grinder::Grinding
        parts::OwnLook parts::Part parts::PartReadout prop::Ground prop::OwnCollider prop::Prop prop::TrackCollider
        readout::Readout refused::Refused render::Livery render::gizmos::TrackboundGizmos scene::Cast scene::FromScene
        scene::WholeScene show::Shown track::OnTrack track::Rail track::Track train::Effort train::Train vehicle::Motion
        vehicle::Vehicle vehicle::controls::Controls vehicle::controls::Scales vehicle::race::AutoDriver
        vehicle::race::Ghost vehicle::race::Laps vehicle::race::Respawn vehicle::race::Route vehicle::race::Script
    ";

    let registry = Game::new(Engine::None, 60.0).world().resource::<AppTypeRegistry>().clone();
    for path in RELEASED.split_whitespace() {
        assert!(registry.read().get_with_type_path(&format!("bevy_trackbound::{path}")).is_some(), "{path}");
    }
    assert_eq!(TrackAsset::type_path(), "bevy_trackbound::asset::TrackAsset");
    assert_eq!(VehicleAsset::type_path(), "bevy_trackbound::asset::VehicleAsset");
    assert_eq!(bevy_trackbound::GhostAsset::type_path(), "bevy_trackbound::asset::GhostAsset");
}

#[derive(Resource)]
struct Elsewhere(Simulation<RapierHost>);

#[test]
fn a_simulation_that_runs_elsewhere_is_shown_between_its_ticks() {
    let mut app = App::new();
    with_meshes(app.add_plugins((MinimalPlugins, TransformPlugin)));
    app.add_plugins(TrackboundDrawPlugin);
    let mut game = Game { app, engine: Engine::None, hz: 60.0 };
    let show = |game: &mut Game, act: &dyn Fn(&mut Simulation<RapierHost>)| {
        act(&mut game.world_mut().resource_mut::<Elsewhere>().0);
        for _ in 0..2 {
            game.world_mut()
                .run_system_once(|sim: Res<Elsewhere>, mut show: Show| show.simulation(&sim.0, 0.25))
                .unwrap();
            game.update();
        }
    };
    let find =
        |game: &mut Game, shown| game.all::<Shown>().into_iter().find(|&entity| *game.get::<Shown>(entity) == shown);
    let stage = |name| (*TrackAsset::built_in(name).unwrap()).clone();

    game.insert_resource(Elsewhere(Simulation::new(RapierHost::new(), stage("inversion"), 60.0).unwrap()));
    show(&mut game, &|sim| (0..200).for_each(|_| sim.tick()));
    let car = find(&mut game, Shown::Racer(RacerId(0))).unwrap();
    let racer = &game.world().resource::<Elsewhere>().0.racers()[0];
    assert!(game.drawn(car).distance((racer.body().position - racer.body().velocity * 0.75 / 60.0).to_bevy()) < 0.01);
    assert!(game.speed(car) > 20.0 && game.get::<PartReadout>(game.part(car, Part::Wheel(0)).unwrap()).force > 0.0);

    show(&mut game, &|sim| sim.set_stage(stage("friction")).unwrap());
    let train = find(&mut game, Shown::Train(trackbound::coaster::TrainId(0))).unwrap();
    let gone = find(&mut game, Shown::Racer(RacerId(0)));
    let sim = &game.world().resource::<Elsewhere>().0;
    let front = sim.ride().trains()[0].poses(sim.tracks(), 0.75 / 60.0).next().unwrap().position.to_bevy();
    assert!(game.drawn(game.part(train, Part::Car(0)).unwrap()).distance(front) < 1e-3 && gone.is_none());
}
