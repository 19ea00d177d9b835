//! Grinding, for a character that the game moves.

use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;
use trackbound::grind::{self, Event, Grind, GrindSettings, Rider};

use crate::controls::{ControlLatch, Controls};
use crate::convert::{ToBevy, ToCore};
use crate::motion::Motion;
use crate::pose::Poses;
use crate::world::{KinematicTarget, Trackbound};

/// Lets your own character catch and ride any rail. (A [`Vehicle`](crate::Vehicle) grinds by its settings, and needs none.)
///
/// While it has [`Grinding`], the rail moves it and your controller should not. Its velocity is that of its body, kinematic
/// or dynamic, and it leaves a rail with that set. With no body, keep its velocity in its [`Motion`]. Of its [`Controls`],
/// the throttle pushes, the steering picks a branch, the strafe hops, and the jump leaves.
///
/// It dereferences to the core's grinder, to release it, to turn it round or to change its settings.
#[derive(Component, Clone, Debug, Deref, DerefMut, Reflect)]
#[reflect(Component, Debug, Default)]
#[require(Transform, TransformInterpolation, Controls, ControlLatch, Motion)]
pub struct Grinder {
    /// The point of the grinder that rides on the rail, in metres in its own space.
    pub feet: Vec3,
    /// How long the grinder takes to turn most of the way to face along the rail, in seconds. With `None`, it is never turned.
    pub turning: Option<f32>,
    #[deref]
    #[reflect(ignore)]
    core: grind::Grinder,
}

impl Default for Grinder {
    fn default() -> Self {
        Self { feet: Vec3::ZERO, turning: Some(Grind::TURNING_TIME), core: default() }
    }
}

impl Grinder {
    /// A grinder with its own `settings`.
    ///
    /// # Errors
    /// If one of them is out of range.
    pub fn new(settings: GrindSettings) -> Result<Self, trackbound::Error> {
        Ok(Self { core: grind::Grinder::new(settings)?, ..default() })
    }

    /// Sets the [feet](Self::feet).
    #[must_use]
    pub fn with_feet(self, feet: Vec3) -> Self {
        Self { feet, ..self }
    }

    /// Where a `grind` takes it from a `pose` in `dt` seconds.
    fn goal(&self, pose: Transform, grind: &Grind, dt: f32) -> Transform {
        let turned = |seconds| grind.turn(pose.rotation.to_core(), seconds, dt).to_bevy();
        let rotation = self.turning.map_or(pose.rotation, turned);
        Transform { translation: grind.position.to_bevy() - rotation * (pose.scale * self.feet), rotation, ..pose }
    }
}

/// A [`Grinder`] has this in each tick that a rail moves it. Leave it out of your controller's query.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[component(storage = "SparseSet")]
#[non_exhaustive]
pub struct Grinding {
    /// The entity of the rail.
    pub rail: Entity,
    /// The distance along the rail, in metres.
    pub distance: f64,
    /// Where the tick leaves the grinder, in world space.
    pub pose: Transform,
}

/// Something that happened to a [`Grinder`] in a tick. Read it as a message, or observe it on the entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GrindEvent {
    /// The grinder.
    pub entity: Entity,
    /// What happened. [`Trackbound::owner`] gives the entity of a rail.
    pub kind: Event,
}

type GrinderData =
    (Entity, &'static mut Grinder, &'static mut Motion, (&'static Controls, &'static mut ControlLatch), Has<Grinding>);

/// Keeps each grinder on its rail when the ids of the tracks change.
pub(crate) fn follow_rails(mut world: ResMut<Trackbound>, mut grinders: Query<&mut Grinder>) {
    for fates in world.fates.drain(..) {
        for mut grinder in grinders.iter_mut() {
            grinder.follow_tracks(&fates);
        }
    }
}

/// Lets each grinder catch, ride and leave the rails for a tick, and sends its events.
pub(crate) fn step_grinders(
    mut commands: Commands,
    world: Res<Trackbound>,
    mut grinders: Query<GrinderData>,
    poses: Poses,
    mut messages: MessageWriter<GrindEvent>,
) {
    let dt = world.sim().dt();
    for (entity, mut grinder, mut motion, (controls, mut latch), was_grinding) in &mut grinders {
        let Some(pose) = poses.get(entity) else { continue };
        let precise = |vector: Vec3| vector.to_core().as_dvec3();
        let feet = precise(pose.transform_point(grinder.feet));
        let rider = Rider::new(feet, precise(motion.velocity)).with_facing(precise(*pose.forward()));
        let mut rider = latch.take(controls).guide(rider);
        rider.gravity = precise(world.gravity());
        let grind = grinder.step(&rider, world.tracks(), dt);
        if let Some((grind, rail)) = grind.and_then(|grind| Some((grind, world.owner(grind.track)?))) {
            *motion = Motion::linear(grind.velocity.to_bevy());
            let pose = grinder.goal(pose, &grind, dt as f32);
            commands.entity(entity).try_insert(Grinding { rail, distance: grind.distance, pose });
        } else if was_grinding {
            commands.entity(entity).try_remove::<Grinding>();
        }
        for &kind in grinder.events() {
            messages.write(GrindEvent { entity, kind });
            commands.trigger(GrindEvent { entity, kind });
        }
    }
}

/// Tells the body of each grinder that is on a rail where to be at the end of the engine's next step.
pub(crate) fn aim_grinders(mut world: ResMut<Trackbound>, grinders: Query<(Entity, &Grinding)>) {
    world.targets.extend(grinders.iter().map(|(entity, grinding)| KinematicTarget { entity, goal: grinding.pose }));
}

/// Puts each grinder that is on a rail exactly where the tick left it.
pub(crate) fn publish_grinders(grinders: Query<(Entity, &Grinding)>, mut poses: Poses) {
    for (entity, grinding) in grinders.iter() {
        poses.set(entity, grinding.pose);
    }
}

pub(crate) fn stop_grinding(removal: On<Remove, Grinder>, mut commands: Commands) {
    commands.entity(removal.entity).try_remove::<Grinding>();
}
