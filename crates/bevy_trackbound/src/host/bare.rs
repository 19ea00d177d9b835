//! No physics engine: a vehicle's `Transform` is its body, and it meets nothing but the tracks and other vehicles.

use bevy::prelude::*;
use trackbound::host::Host;
use trackbound::vehicle::Body;

use crate::convert::{ToBevy, ToCore};
use crate::pose::Poses;
use crate::schedule::{HostSystems, PrepareSchedule, TickStage};
use crate::world::{Trackbound, entity_of};

pub fn connect(app: &mut App) {
    app.add_systems(PrepareSchedule, follow_settings.in_set(HostSystems::Settings))
        .add_systems(TickStage::Timestep, follow_timestep)
        .add_systems(TickStage::Step, (read.in_set(HostSystems::Read), begin.in_set(HostSystems::Begin)))
        .add_systems(TickStage::Settle, end);
}

fn follow_settings(mut world: ResMut<Trackbound>) {
    let gravity = world.new_gravity.take().unwrap_or(world.gravity());
    world.follow_settings(gravity, 1.0);
}

fn follow_timestep(mut world: ResMut<Trackbound>, time: Res<Time<Fixed>>) {
    world.follow_timestep(time.timestep());
}

fn read(mut world: ResMut<Trackbound>, poses: Poses) {
    world.host_mut().read_bodies(|id, body| {
        let pose = poses.get(entity_of(id))?;
        Some(Body { position: pose.translation.to_core(), rotation: pose.rotation.to_core(), ..*body })
    });
}

fn begin(mut world: ResMut<Trackbound>) {
    world.sim_mut().begin_tick();
}

fn end(mut world: ResMut<Trackbound>, mut poses: Poses) {
    let sim = world.sim_mut();
    let gravity = sim.gravity();
    let dt = sim.dt();
    sim.host_mut().advance(gravity, dt as f32);
    sim.end_tick();
    sim.host_mut().write_bodies(|id, body| {
        poses.set(entity_of(id), body.to_bevy());
        true
    });
    for target in world.targets.drain(..) {
        poses.set(target.entity, target.goal);
    }
}
