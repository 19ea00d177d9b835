//! The benchmark of cars, with rows for the Bevy plugin on each of its engines. It takes the same arguments.
//!
//! A figure is a whole frame of a headless app on one thread, which runs one tick.

#[path = "../../trackbound-rapier/benches/cars/contest.rs"]
mod contest;
#[path = "../../trackbound-rapier/benches/course/mod.rs"]
mod course;
#[path = "../../trackbound-rapier/benches/cars/heat.rs"]
mod heat;
#[path = "../../trackbound-rapier/benches/cars/hosted.rs"]
mod hosted;
#[path = "../../trackbound-rapier/benches/cars/outside.rs"]
mod outside;
#[path = "../../trackbound-rapier/benches/cars/rapier.rs"]
mod rapier;
#[path = "../../trackbound-rapier/benches/timing/mod.rs"]
mod timing;
#[path = "../../trackbound-rapier/benches/cars/world.rs"]
mod world;

use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy::time::TimeUpdateStrategy;
use bevy_trackbound::prelude::{Track, Trackbound, TrackboundPlugin, WholeScene};
use trackbound::race::Driver;
use trackbound::scene::Stage;

use contest::Runners;
use course::HZ;
use heat::{Heat, Runner};
use hosted::{Hosted, entrants, stage};
use timing::nanoseconds;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).build());
    contest::run(our_runners)
}

/// Trackbound's cars in each host, under the automatic driver.
fn our_runners(heat: &Heat, count: usize) -> Result<Runners<'_>, trackbound::Error> {
    let avian = avian3d::PhysicsPlugins::default();
    let rapier = bevy_rapier3d::plugin::RapierPhysicsPlugin::<()>::default().in_fixed_schedule();
    Ok(vec![
        ("Trackbound in Rapier", Box::new(Hosted::new(heat, count, &heat.car, Driver::Auto)?)),
        ("  in Bevy, on Avian", Box::new(InBevy::new(heat, count, avian)?)),
        ("  in Bevy, on bevy_rapier", Box::new(InBevy::new(heat, count, rapier)?)),
    ])
}

/// A headless app whose frames are each one tick long.
struct InBevy(App);

impl InBevy {
    fn new<M>(heat: &Heat, count: usize, engine: impl bevy::app::Plugins<M>) -> Result<Self, trackbound::Error> {
        let stage = entrants(heat, count, &heat.car, Driver::Auto).fold(stage(heat)?, Stage::with_entrant);
        let tick = Duration::from_secs_f64(HZ.recip());
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, TrackboundPlugin)).add_plugins(engine);
        app.insert_resource(Time::<Fixed>::from_duration(tick));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(tick));
        app.finish();
        app.cleanup();
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let track = Track(app.world_mut().resource_mut::<Assets<_>>().add(stage));
        app.world_mut().spawn((track, WholeScene));
        Ok(Self(app))
    }
}

impl Runner for InBevy {
    fn run(&mut self, ticks: u32) -> f64 {
        nanoseconds(|| (0..ticks).for_each(|_| self.0.update()))
    }

    fn least_travelled(&self) -> f64 {
        let world = self.0.world().resource::<Trackbound>();
        let racers = world.standings().into_iter().filter_map(|vehicle| world.racer(vehicle));
        racers.filter_map(|racer| Some(racer.laps()?.1.travelled())).reduce(f64::min).unwrap_or(0.0)
    }
}
