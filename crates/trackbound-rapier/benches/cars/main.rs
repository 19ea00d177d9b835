//! The cost of a whole tick for each vehicle, beside other engines' vehicles in the same world. `compare/run` adds Bullet and
//! Jolt, by giving `NAME=PROGRAM` for each. Names choose the worlds, numbers how many vehicles there are, and `strips=N` how
//! fine the mesh is. With `only=TEXT`, only the rows that have that text in their names are run, as for a profile.
//!
//! Every figure includes the driver and the engine's own step. The engines take turns, so that all meet the same machine.

mod contest;
#[path = "../course/mod.rs"]
mod course;
mod fleet;
mod heat;
mod hosted;
mod outside;
mod rapier;
#[path = "../timing/mod.rs"]
mod timing;
mod world;

use trackbound::race::Driver;
use trackbound::vehicle::Settings;

use contest::Runners;
use fleet::InFleet;
use heat::Heat;
use hosted::Hosted;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    contest::run(our_runners)
}

/// Trackbound's vehicles. A fleet has nothing but its road, so it runs only in the bare world.
fn our_runners(heat: &Heat, count: usize) -> Result<Runners<'_>, trackbound::Error> {
    let hosted = |settings: &Settings, driver| Hosted::new(heat, count, settings, driver).map(Box::new);
    let mut runners: Runners = vec![
        ("Trackbound in Rapier", hosted(&heat.car, Driver::Player)?),
        ("  with its automatic driver", hosted(&heat.car, Driver::Auto)?),
        ("  a hovercraft, with that driver", hosted(&Settings::hover(), Driver::Auto)?),
    ];
    if heat.world.name == "bare" {
        runners.push(("Trackbound's fleet, by batches", Box::new(InFleet::new(heat, count, Driver::Player)?)));
        runners.push(("  with the fleet's own driver", Box::new(InFleet::new(heat, count, Driver::Auto)?)));
    }
    Ok(runners)
}
