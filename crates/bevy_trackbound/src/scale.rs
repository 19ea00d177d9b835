//! Refuses vehicles and trains that are not at their true size.
//!
//! An engine scales a hull by its `Transform`, but wheels, springs and the spacing of a train's cars are in metres.

use bevy::prelude::*;
use trackbound::host::{BufferedBody, check_length_unit};

use crate::parts::Chassis;
use crate::pose::{Poses, is_scaled};
use crate::refused::{Refusal, ReportRefusal};
use crate::world::{Trackbound, body_id};

/// A vehicle or a train that is scaled, or whose engine does not measure in metres. It does not start.
#[derive(Component)]
pub(crate) struct WrongScale;

/// A vehicle that has started, and has no body until its scale is mended. This holds that body.
#[derive(Component)]
pub(crate) struct Suspended(BufferedBody);

/// Marks each entity with a `C` whose scale is wrong, and clears the mark once that is mended.
pub(crate) fn refuse_scaled<C: Component>(
    mut commands: Commands,
    world: Res<Trackbound>,
    riders: Query<(Entity, Has<WrongScale>), With<C>>,
    poses: Poses,
) {
    for (entity, was_wrong) in &riders {
        let outcome = check_scale(poses.get(entity).unwrap_or_default(), world.length_unit);
        if outcome.is_ok() && !was_wrong {
            continue;
        }
        match commands.report(entity, outcome) {
            Some(()) => commands.entity(entity).try_remove::<WrongScale>(),
            None => commands.entity(entity).try_insert(WrongScale),
        };
    }
}

fn check_scale(pose: Transform, length_unit: f32) -> Result<(), Refusal> {
    check_length_unit(length_unit).map_err(|error| error.within("length_unit"))?;
    if is_scaled(pose) {
        let cure = "change its settings, or scale a model that is its child";
        return Err(format!("its `Transform`, or a parent's, would scale it by {}: {cure}", pose.scale).into());
    }
    Ok(())
}

/// Takes away the body of a vehicle whose scale has become wrong, and gives it back once that is mended.
///
/// The simulation passes over a racer that has no body, so it keeps its place, its speed and its laps.
pub(crate) fn suspend_vehicles(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    scaled: Query<Entity, (With<WrongScale>, With<Chassis>)>,
    mended: Query<(Entity, &Suspended), Without<WrongScale>>,
) {
    for entity in &scaled {
        if let Some(body) = world.host_mut().suspend(body_id(entity)) {
            commands.entity(entity).try_remove::<Chassis>().try_insert(Suspended(body));
        }
    }
    for (entity, &Suspended(mut copy)) in &mended {
        let Some(racer) = world.racer(entity) else { continue };
        let chassis = Chassis::of(racer);
        copy.body = *racer.body();
        world.host_mut().resume(body_id(entity), copy);
        commands.entity(entity).try_remove::<Suspended>().try_insert(chassis);
    }
}
