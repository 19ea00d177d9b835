//! No physics engine: a vehicle's `Transform` is its body, and it meets nothing but the tracks.

use bevy::prelude::*;
use trackbound::host::Host;
use trackbound::vehicle::Body;

use super::HostSystems;
use crate::plugin::{TickStage, Upkeep};
use crate::pose::Poses;
use crate::{ToBevy, ToCore, Trackbound};

pub fn connect(app: &mut App) {
    app.add_systems(Upkeep, follow_settings.in_set(HostSystems::Settings))
        .add_systems(TickStage::Pace, keep_pace)
        .add_systems(TickStage::Step, (read.in_set(HostSystems::Read), begin.in_set(HostSystems::Begin)))
        .add_systems(TickStage::Settle, end);
}

fn follow_settings(mut world: ResMut<Trackbound>) {
    let gravity = world.new_gravity.take().unwrap_or(world.gravity());
    world.follow_settings(gravity, 1.0);
}

fn keep_pace(mut world: ResMut<Trackbound>, time: Res<Time<Fixed>>) {
    world.keep_pace(time.timestep());
}

fn read(mut world: ResMut<Trackbound>, poses: Poses) {
    world.mirror().take_bodies(|entity, body| {
        let pose = poses.get(entity)?;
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
    sim.host_mut().give_bodies(|entity, body| {
        poses.set(entity, body.to_bevy());
        true
    });
    for guide in sim.host_mut().guides.drain(..) {
        poses.set(guide.entity, guide.goal);
    }
}
