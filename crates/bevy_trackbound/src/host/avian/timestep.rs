//! Runs one tick for each of Avian's steps, and of the same length, however the game has Avian take it.

use avian3d::prelude::*;
use bevy::prelude::*;

use crate::convert::ToBevy;
use crate::pose::Poses;
use crate::schedule::{HostSystems, PrepareSchedule, TickStage};
use crate::world::Trackbound;

/// Who has begun the tick that is under way.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
enum BegunBy {
    #[default]
    Nobody,
    /// The stages in the fixed schedule, which will also end it.
    FixedSchedule,
    /// The game, by running [`PhysicsSchedule`] itself.
    Hand,
}

pub fn plugin(app: &mut App) {
    let steps_by_hand = (begin_by_hand.before(PhysicsStepSystems::First), end_by_hand.after(PhysicsStepSystems::Last));
    app.init_resource::<BegunBy>()
        .add_systems(PrepareSchedule, follow_settings.in_set(HostSystems::Settings))
        .add_systems(TickStage::Timestep, follow_timestep)
        .add_systems(TickStage::Step, |mut begun: ResMut<BegunBy>| *begun = BegunBy::FixedSchedule)
        .add_systems(TickStage::Settle, |mut begun: ResMut<BegunBy>| *begun = BegunBy::Nobody)
        .add_systems(PhysicsSchedule, steps_by_hand.ambiguous_with_all());
}

fn follow_settings(mut world: ResMut<Trackbound>, mut gravity: ResMut<Gravity>, length_unit: Res<PhysicsLengthUnit>) {
    if let Some(new) = world.new_gravity.take() {
        gravity.0 = new;
    }
    world.follow_settings(gravity.0, length_unit.0);
}

/// While it is paused, Avian takes one step of whatever is on its clock, and then clears that. So it steps once more
/// after `pause`, and once after each `advance_by`.
fn follow_timestep(mut world: ResMut<Trackbound>, time: Res<Time>, physics: Res<Time<Physics>>) {
    let step = if physics.is_paused() { physics.delta() } else { time.delta().mul_f64(physics.relative_speed_f64()) };
    world.follow_timestep(step);
}

fn begin_by_hand(world: &mut World) {
    if *world.resource::<BegunBy>() != BegunBy::Nobody {
        return;
    }
    let step = world.resource::<Time<Physics>>().delta();
    let mut trackbound = world.resource_mut::<Trackbound>();
    trackbound.follow_timestep(step);
    if trackbound.is_running {
        world.run_schedule(TickStage::Step);
        world.insert_resource(BegunBy::Hand);
    }
}

fn end_by_hand(world: &mut World) -> Result {
    if *world.resource::<BegunBy>() == BegunBy::Hand {
        world.run_schedule(TickStage::Settle);
        world.run_schedule(TickStage::Publish);
        world.run_system_cached(write_transforms)?;
    }
    Ok(())
}

/// Avian writes no `Transform` after a step by hand, and would later put each vehicle back at its old one.
fn write_transforms(world: Res<Trackbound>, mut poses: Poses) {
    for (entity, copy) in world.bodies() {
        poses.teleport(entity, copy.body.to_bevy());
    }
}
