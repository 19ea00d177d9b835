//! A car in a Rapier world that the game owns and steps, with its own colliders and its own events.
//!
//! `cargo run --release --example own_world`

use std::sync::mpsc::channel;

use trackbound::Error;
use trackbound::layout::{Layout, Piece};
use trackbound::race::Entrant;
use trackbound::scene::Stage;
use trackbound::track::{Network, TrackId};
use trackbound::vehicle::{Controls, Settings, Start};
use trackbound_rapier::Guest;
use trackbound_rapier::rapier3d::prelude::*;

fn main() -> Result<(), Error> {
    // The game's own world: a field that begins where the road ends, and a sensor across that.
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 200.0).translation(Vector::new(0.0, -1.0, -250.0)), None);
    let gate = ColliderBuilder::cuboid(10.0, 3.0, 0.5).translation(Vector::NEG_Z * 100.0);
    world.insert_collider(gate.sensor(true).active_events(ActiveEvents::COLLISION_EVENTS), None);
    let (sender, collisions) = channel();
    let events = ChannelEventCollector::new(sender, channel().0, channel().0);

    let road = Layout::new(&[Piece::straight(50.0)])?.builder().build()?;
    let mut guest = Guest::new(&mut world, Stage::new(Network::new([road])))?;
    let car =
        guest.visit(&mut world, |sim| sim.add_racer(Entrant::new(Settings::grip(), Start::at(TrackId(0), 5.0))))?;

    while collisions.try_recv().is_err() {
        guest.set_controls(car, Controls::default().with_throttle(1.0));
        guest.tick(&mut world, |world| world.step_with_events(&(), &events))?;
        assert!(guest.sim().time() < 10.0, "it never got there");
    }
    let speed = guest.sim().racers()[0].body().velocity.length();
    println!("Off the road, over the field and through the gate in {:.2} s, at {speed:.1} m/s.", guest.sim().time());
    Ok(())
}

#[test]
fn it_reaches_the_gate() {
    main().unwrap();
}
