//! A game's own character runs, jumps onto a rail, grinds round a bend and flies off its end, with no physics engine.

use trackbound::GRAVITY;
use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::grind::{GrindSettings, Grinder, Rider};
use trackbound::track::{Kind, Network, Track};

const DT: f64 = 1.0 / 60.0;

/// All that the game knows of its character.
struct Character {
    feet: DVec3,
    velocity: DVec3,
}

impl Character {
    /// The game's own movement: it falls to a floor at y = 0, and jumps from there.
    fn walk(&mut self, jump: bool) {
        if self.feet.y == 0.0 {
            self.velocity.y = if jump { 5.0 } else { 0.0 };
        }
        self.velocity += GRAVITY * DT;
        self.feet += self.velocity * DT;
        self.feet.y = self.feet.y.max(0.0);
    }
}

fn main() -> Result<(), trackbound::Error> {
    let line = Spline::new(
        &[dvec3(0.0, 1.0, -6.0), dvec3(0.0, 1.0, -12.0), dvec3(1.0, 0.9, -16.0), dvec3(8.0, 0.6, -20.0)],
        false,
    )?;
    let rails = Network::new([Track::builder(&line).with_kind(Kind::Rail).build()?]);
    let mut grinder = Grinder::new(GrindSettings::default())?;
    let mut character = Character { feet: DVec3::ZERO, velocity: dvec3(0.0, 0.0, -7.0) };

    for tick in 0..300 {
        let mut rider = Rider::new(character.feet, character.velocity);
        rider.jump = tick == 30;
        rider.grounded = character.feet.y <= 0.0;
        match grinder.step(&rider, &rails, DT) {
            // The grinder only proposes. A game with walls would sweep there first, and call `grinder.block`.
            Some(grind) => character = Character { feet: grind.position, velocity: grind.velocity },
            None => character.walk(rider.jump),
        }
        for event in grinder.events() {
            println!("{:.2} s, at {:.1} m/s: {event:?}", f64::from(tick) * DT, character.velocity.length());
        }
    }
    println!("the character ends at {:.1}", character.feet);
    assert!(character.feet.x > 8.0, "it missed the rail");
    Ok(())
}

#[test]
fn it_rides_round_the_bend() {
    main().unwrap();
}
