//! What passes between vehicles' entities and the simulation on each tick.

use bevy::prelude::*;
use trackbound::host::Host;
use trackbound::vehicle::Start;

use crate::controls::{ControlLatch, Controls};
use crate::convert::{ToBevy, ToCore};
use crate::motion::Motion;
use crate::readout::Readouts;
use crate::vehicle::component::{PublishedMotion, VehicleEvent};
use crate::vehicle::race::{AutoDriver, Script};
use crate::world::{Trackbound, entity_of};

type Driven = (&'static Controls, &'static mut ControlLatch, Has<AutoDriver>, Has<Script>);

/// Gives the simulation each player's controls, and any change that the game has made to a vehicle's motion or pose.
pub(crate) fn take_input(
    mut world: ResMut<Trackbound>,
    mut vehicles: Query<(Entity, &Motion, &PublishedMotion, Driven)>,
) {
    /// A vehicle that the game moves by more than this many metres starts afresh, and has not cut the course.
    const TELEPORT_DISTANCE: f32 = 2.0;
    /// A pose that differs by more than this was changed by the game, and not by an engine's rounding.
    const ROUNDING: f32 = 1e-3;

    for (entity, motion, published, (controls, mut latch, is_automatic, is_scripted)) in &mut vehicles {
        let Some(racer) = world.racer(entity) else { continue };
        let id = racer.id();
        let body_id = racer.body_id();
        let before = *racer.body();
        let is_recording = world.recorder.is_some();
        let sim = world.sim_mut();
        let mut body = sim.host().read(body_id).unwrap_or(before);
        if *motion != published.0 {
            body.velocity = motion.velocity.to_core();
            body.angular_velocity = motion.angular_velocity.to_core();
            sim.host_mut().write(body_id, &body);
        }
        if body.position.distance(before.position) > TELEPORT_DISTANCE {
            // A body that is out of range is refused by the tick, which tells of it.
            _ = sim.teleport(id, Start::Free(body));
        } else if is_recording {
            // A recording holds only what goes through the simulation.
            let is_in_place = body.position.abs_diff_eq(before.position, ROUNDING)
                && body.rotation.abs_diff_eq(before.rotation, ROUNDING);
            if !is_in_place || *motion != published.0 {
                sim.set_body(id, body);
            }
        }
        let controls = latch.take(controls);
        if !is_automatic && !is_scripted {
            sim.set_controls(id, controls);
        }
    }
}

/// Brings each vehicle's components up to date with the tick, and sends its events.
pub(crate) fn publish_vehicles(
    mut commands: Commands,
    world: Res<Trackbound>,
    mut readouts: Readouts,
    mut published: Query<&mut PublishedMotion>,
    mut messages: MessageWriter<VehicleEvent>,
) {
    let sim = world.sim();
    for racer in sim.racers() {
        let entity = entity_of(racer.body_id());
        readouts.show_racer(entity, racer, sim.shared_tracks(), None);
        readouts.poses.set_start(entity, racer.pose(0.0).to_bevy());
        for trailer in racer.trailers() {
            let entity = entity_of(trailer.body_id());
            readouts.show_trailer(entity, trailer);
            readouts.poses.set_start(entity, trailer.pose(0.0).to_bevy());
        }
        if let Ok(mut published) = published.get_mut(entity) {
            published.0 = Motion::of(racer.body());
        }
    }
    for (racer, kind) in sim.events().iter().filter_map(|&(id, kind)| Some((sim.racer(id)?, kind))) {
        let event = VehicleEvent { entity: entity_of(racer.body_id()), kind };
        messages.write(event);
        commands.trigger(event);
    }
}
