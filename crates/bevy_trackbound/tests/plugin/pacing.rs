//! One tick for each of the engine's steps, when the game pauses it or steps it by hand.

use std::time::Duration;

use avian3d::prelude::{Physics, PhysicsSchedule, PhysicsTime};
use bevy::app::FixedMain;
use bevy::prelude::*;
use bevy_rapier3d::prelude::RapierConfiguration;
use bevy_trackbound::prelude::*;
use trackbound_conformance::roads;

use crate::game::*;

/// In m/s.
const SPEED: f32 = 20.0;

/// A car that has coasted along a street for half a second.
fn coasting(game: &mut Game) -> Entity {
    game.lay(roads::street());
    let car = game.car((OnTrack::at(1000.0).with_speed(SPEED.into()), Laps::default()));
    game.run(0.5);
    car
}

/// Checks that the engine, the simulation and the lap's clock all have the car at so many `seconds` from its start.
#[track_caller]
fn assert_has_run(game: &Game, car: Entity, seconds: f64) {
    let expected = -SPEED * seconds as f32;
    let in_engine = match game.engine {
        Engine::Avian => game.get::<avian3d::prelude::Position>(car).z,
        _ => {
            let mut contexts = game.world().try_query::<&bevy_rapier3d::prelude::RapierRigidBodySet>().unwrap();
            let set = contexts.single(game.world()).unwrap();
            set.bodies[set.entity2body()[&car]].translation().z
        }
    };
    assert_near(in_engine, expected, 1e-3, game);
    assert_near(game.position(car).z, expected, 1e-3, game);
    assert_near(game.get::<Laps>(car).running as f32, seconds as f32, 1e-4, game);
}

fn physics_clock(game: &mut Game) -> Mut<'_, Time<Physics>> {
    game.world_mut().resource_mut()
}

#[test]
fn the_step_that_avian_takes_after_a_pause_is_a_whole_tick() {
    for mut game in games([Engine::Avian]) {
        let car = coasting(&mut game);
        let tick = game.hz.recip();
        physics_clock(&mut game).pause();
        assert_has_run(game.frame(3.0), car, 0.5 + tick);
        physics_clock(&mut game).unpause();
        assert_has_run(game.run(0.5), car, 1.0 + tick);
    }
}

#[test]
fn advancing_avians_paused_clock_runs_one_tick_of_that_length() {
    let mut game = Game::new(Engine::Avian, 60.0);
    let car = coasting(&mut game);
    physics_clock(&mut game).pause();
    game.frame(1.0);
    let mut seconds = 0.5 + 1.0 / 60.0;
    for step in [0.01, 0.03, 0.004] {
        physics_clock(&mut game).advance_by(Duration::from_secs_f64(step));
        seconds += step;
        assert_has_run(game.frame(3.0), car, seconds);
    }
}

#[test]
fn running_avians_schedule_by_hand_runs_a_tick_each_time() {
    let mut game = Game::new(Engine::Avian, 60.0);
    let car = coasting(&mut game);
    for _ in 0..12 {
        physics_clock(&mut game).advance_by(Duration::from_secs_f64(1.0 / 120.0));
        game.world_mut().run_schedule(PhysicsSchedule);
    }
    assert_has_run(&game, car, 0.6);
    assert_has_run(game.run(0.4), car, 1.0);
}

#[test]
fn running_the_fixed_schedules_by_hand_ticks_only_if_the_engine_steps() {
    for engine in ENGINES {
        let mut game = Game::new(engine, 60.0);
        let car = coasting(&mut game);
        game.frame(0.0).world_mut().run_schedule(FixedMain);
        // Avian steps by the frame's time, which is 0. Rapier steps by the fixed one.
        assert_has_run(&game, car, if engine == Engine::Avian { 0.5 } else { 0.5 + 1.0 / 60.0 });
    }
}

#[test]
fn switching_rapier_on_for_one_step_runs_one_tick() {
    for mut game in games([Engine::Rapier]) {
        let car = coasting(&mut game);
        let tick = game.hz.recip();
        let context = game.all::<RapierConfiguration>()[0];
        for is_active in [false, true, false, true, false] {
            game.edit::<RapierConfiguration>(context).physics_pipeline_active = is_active;
            game.frame(1.0);
        }
        assert_has_run(&game, car, 0.5 + 2.0 * tick);
    }
}
