//! Online play: the other player's controls come late, and the game ends up just as if they had come on time.

use std::collections::VecDeque;

use trackbound::curve::Spline;
use trackbound::glam::dvec3;
use trackbound::race::Entrant;
use trackbound::scene::Stage;
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Network, Track, TrackId};
use trackbound::vehicle::{Controls, Settings, Start};
use trackbound_rapier::RapierHost;

const TICKS: u64 = 600;
/// How many ticks late the other player's controls are.
const LAG: u64 = 8;

/// Both weave, and the one behind is quicker, so they collide.
fn pressed(player: u64, tick: u64) -> Controls {
    let steer = if (tick / (25 + 9 * player)).is_multiple_of(2) { 0.15 } else { -0.15 };
    Controls::default().with_throttle(if player == 0 { 1.0 } else { 0.5 }).with_steer(steer)
}

fn new_game() -> Result<Simulation<RapierHost>, trackbound::Error> {
    let road = Track::builder(&Spline::new(&[dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -900.0)], false)?).build()?;
    let cars = [10.0, 18.0].map(|distance| Entrant::new(Settings::grip(), Start::at(TrackId(0), distance)));
    Simulation::new(
        RapierHost::new(),
        cars.into_iter().fold(Stage::new(Network::new([road])), Stage::with_entrant),
        60.0,
    )
}

fn tick(game: &mut Simulation<RapierHost>, theirs: Controls) {
    game.set_controls(RacerId(0), pressed(0, game.ticks()));
    game.set_controls(RacerId(1), theirs);
    game.tick();
}

fn main() -> Result<(), trackbound::Error> {
    let mut on_time = new_game()?;
    for now in 0..TICKS {
        tick(&mut on_time, pressed(1, now));
    }

    // For each tick that has not been heard of: the game before it, and the guess that it was run with.
    let mut game = new_game()?;
    let mut unconfirmed = VecDeque::new();
    let mut guess = Controls::default();
    let mut rollbacks = 0;
    for frame in 0..TICKS + LAG {
        if let Some((before, guessed)) = unconfirmed.pop_front_if(|_| frame >= LAG) {
            guess = pressed(1, frame - LAG); // This is what has just arrived.
            if guess != guessed {
                game.restore(&before);
                tick(&mut game, guess);
                unconfirmed.clear();
                rollbacks += 1;
            }
        }
        while game.ticks() < TICKS.min(frame + 1) {
            unconfirmed.push_back((game.snapshot(), guess));
            tick(&mut game, guess);
        }
    }
    println!("on time: {:016x}\nlate:    {:016x}, after {rollbacks} rollbacks", on_time.hash(), game.hash());
    assert_eq!(game.hash(), on_time.hash());
    Ok(())
}

#[test]
fn late_controls_give_the_same_game() {
    main().unwrap();
}
