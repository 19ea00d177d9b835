//! The cameras, frame by frame.

use bevy::prelude::*;
use bevy_trackbound::Cast;
use bevy_trackbound::prelude::*;
use trackbound::track::Section;
use trackbound::vehicle::Settings;
use trackbound_conformance::roads;

use crate::game::*;

/// The worst, over frames of 1/75 s, of: the camera's turning beyond the vehicle's own, in rad/s; its speed beside the
/// vehicle beyond what that turning gives, in m/s; and the angle from its axis to the vehicle, in degrees. It must never
/// cross a road, nor have one between it and the vehicle.
fn chase(game: &mut Game, car: Entity, is_over: impl Fn(&Game) -> bool) -> [f32; 3] {
    const DT: f32 = 1.0 / 75.0;

    let camera = game.spawn(ChaseCamera::default());
    let mut worst = [0.0_f32; 3];
    let poses = |game: &Game| [camera, car].map(|entity| *game.get::<Transform>(entity));
    let mut last = poses(game.run(0.1));
    let ticks = game.hz * f64::from(DT);
    while !is_over(game.frame(ticks)) {
        assert!(game.world().resource::<Time>().elapsed_secs() < 200.0, "it never ends in {game}");
        let now = poses(game);
        let [eye_was, car_was] = std::mem::replace(&mut last, now);
        let [eye, car] = now;
        let turn = |a: Transform, b: Transform| 2.0 * (a.rotation.inverse() * b.rotation).xyz().length() / DT;
        let beside = |eye: Transform, car: Transform| eye.rotation.inverse() * (car.translation - eye.translation);
        let found = [
            turn(eye_was, eye) - turn(car_was, car),
            beside(eye, car).distance(beside(eye_was, car_was)) / DT,
            beside(eye, car).angle_between(Vec3::NEG_Z).to_degrees(),
        ];
        worst = std::array::from_fn(|index| worst[index].max(found[index]));
        for other in [eye_was.translation, car.translation] {
            let [from, way] = [eye.translation, other - eye.translation].map(|vector| vector.to_core().as_dvec3());
            let impact = game.core().tracks().cast_ray(from, way, way.length());
            assert!(impact.is_none_or(|it| it.part != trackbound::track::Part::Surface), "{impact:?} in {game}");
        }
    }
    worst
}

#[test]
fn a_chase_camera_never_flips_jumps_or_passes_through_the_road() {
    for (name, preset) in [("inversion", "grip"), ("inversion", "hover"), ("transfer", "grip")] {
        for mut game in [30.0, 120.0].map(|hz| Game::new(Engine::None, hz)) {
            let mut stage = (*TrackAsset::built_in(name).unwrap()).clone();
            stage.entrants.truncate(1);
            stage.entrants[0].settings =
                if preset == "grip" { stage.entrants[0].settings.clone() } else { Settings::preset(preset).unwrap() };
            let track = Track(game.add(stage));
            let scene = game.spawn((track, WholeScene));
            let car = game.frame(0.0).get::<Cast>(scene)[0];
            let [turn, jump, aside] = chase(&mut game, car, |game| game.get::<Laps>(car).count > 0);
            println!("{name}, {preset}, {game}: {turn} rad/s, {jump} m/s, {aside}°");
            // In `transfer` it leaps from a floor to a wall, and the camera eases round at its limit.
            let fastest = if name == "transfer" { 4.1 } else { 1.5 };
            assert!(
                turn < fastest && jump < 15.0 && aside < 22.0,
                "{name}, {preset}, {game}: {turn} rad/s, {jump} m/s, {aside}°"
            );
        }
    }
}

#[test]
fn a_chase_camera_keeps_the_roads_up_in_a_tight_loop_at_any_speed() {
    for (speed, outside) in [0.0, 30.0, 300.0].into_iter().flat_map(|speed| [(speed, true), (speed, false)]) {
        let mut game = Game::new(Engine::None, 240.0);
        game.lay(roads::hoop(20.0, outside, Section::default(), true));
        let car = game.car(OnTrack::at(0.0).with_speed(speed));
        let [turn, jump, _] = chase(&mut game, car, |game| game.world().resource::<Time>().elapsed_secs() > 2.0);
        let camera = game.all::<ChaseCamera>()[0];
        let lean = game.get::<Transform>(camera).up().angle_between(*game.get::<Transform>(car).up()).to_degrees();
        assert!(turn < 1.0 && jump < 1.0 && lean < 25.0, "{turn} rad/s, {jump} m/s, {lean}° at {speed} m/s");
    }
}

#[test]
fn cameras_choose_the_player_and_cut_when_it_is_put_elsewhere() {
    let mut game = Game::new(Engine::Avian, 60.0);
    game.lay(roads::street());
    let [_, player] = [game.car((OnTrack::at(100.0), AutoDriver::default())), game.car(OnTrack::at(1000.0))];
    let [behind, aboard] = [game.spawn(ChaseCamera::default()), game.spawn(RideCamera::default())];
    assert!(game.run(0.5).drawn(behind).distance(vec3(0.0, 3.2, 8.0)) < 0.1, "{}", game.drawn(behind));
    *game.edit(player) = Transform::from_xyz(0.0, 0.35, 500.0).looking_to(Vec3::Z, Vec3::Y);
    assert!(game.frame(1.0).drawn(behind).distance(vec3(0.0, 3.2, 492.0)) < 0.1, "{}", game.drawn(behind));
    assert!(game.drawn(aboard).distance(vec3(0.0, 1.25, 500.7)) < 0.1, "{}", game.drawn(aboard));
}

#[test]
fn a_chase_camera_stays_in_front_of_a_wall_unless_its_layers_leave_that_out() {
    for mut game in games(ENGINES) {
        game.floor();
        game.block(Kind::Fixed, vec3(20.0, 10.0, 1.0), vec3(0.0, 5.0, 5.5));
        game.car(Transform::from_xyz(0.0, RIDE_HEIGHT, 0.0));
        let cameras = [ChaseCamera::default(), ChaseCamera::default().with_layers(0)].map(|camera| game.spawn(camera));
        game.run(0.5);
        let [careful, blind] = cameras.map(|camera| game.get::<Transform>(camera).translation.z);
        assert!((4.5..4.9).contains(&careful) && blind > 6.0, "{careful} m and {blind} m in {game}");
    }
}
