//! Ground that is not a track.

use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;
use trackbound::scene::{self, Movement, Solid};

use crate::host::Guide;
use crate::pose::Poses;
use crate::refused::Judge;
use crate::{ToBevy, ToCore, Trackbound};

/// What one of your colliders, or every collider among this entity's descendants, is like to drive on. All but sensors are ground without it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// Scales the friction of tyres on it.
    pub grip: f32,
    /// Whether down is into it, for a vehicle with a magnet.
    pub magnet: bool,
}

impl Default for Ground {
    fn default() -> Self {
        Self { grip: 1.0, magnet: false }
    }
}

impl Ground {
    /// Sets the [grip](Self::grip).
    #[must_use]
    pub const fn with_grip(self, grip: f32) -> Self {
        Self { grip, ..self }
    }

    /// Sets the [magnet](Self::magnet).
    #[must_use]
    pub const fn with_magnet(self, magnet: bool) -> Self {
        Self { magnet, ..self }
    }
}

/// Says that your collider stands for a track. Crates and wrecks land on it, and a vehicle that is over the road ignores
/// it and rides the true surface.
///
/// On a model's root it holds for every descendant, but for sensors, props and bodies that can move.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
pub struct TrackCollider;

/// Spawn a [`Track`](crate::Track) or a [`Prop`] with this, and no collider is made for it. Mark your own for a track with
/// [`TrackCollider`].
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
pub struct OwnCollider;

/// A scene's box, ramp, terrain, crate or platform, at this entity's `Transform`. It gets a look, and a body in whichever
/// engine there is.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Transform, Ground)]
#[non_exhaustive]
pub struct Prop {
    /// Its shape.
    pub solid: Solid,
    /// How it moves.
    pub movement: Movement,
}

impl Prop {
    /// A prop from its parts.
    pub const fn new(solid: Solid, movement: Movement) -> Self {
        Self { solid, movement }
    }

    /// The components that stand for one of a scene's.
    pub fn bundle(prop: &scene::Prop) -> (Self, Ground, Transform) {
        let ground = Ground { grip: prop.grip, magnet: prop.magnet };
        (Self::new(prop.solid.clone(), prop.movement), ground, (prop.position, prop.rotation).to_bevy())
    }
}

/// A prop's shape as it is now. Waves are a height field.
#[derive(Component, Deref)]
pub(crate) struct Shape(pub Solid);

impl Shape {
    pub fn of(prop: &scene::Prop, time: f64) -> Self {
        Self(prop.waves_at(time).unwrap_or_else(|| prop.solid.clone()))
    }
}

/// A prop that moves or shifts by the clock: as it began, and its age in seconds.
#[derive(Component)]
pub(crate) struct Clockwork(scene::Prop, f64);

pub(crate) fn shape_props(
    mut commands: Commands,
    props: Query<(Entity, &Prop), Changed<Prop>>,
    mut removed: RemovedComponents<Prop>,
    poses: Poses,
) {
    for entity in removed.read() {
        commands.entity(entity).try_remove::<(Shape, Clockwork)>();
    }
    for (entity, Prop { solid, movement }) in &props {
        let pose = poses.get(entity).unwrap_or_default();
        let prop = scene::Prop::new(solid.clone(), pose.translation.to_core());
        let prop = prop.with_rotation(pose.rotation.to_core()).with_movement(*movement);
        let Some(()) = commands.judge(entity, prop.check()) else { continue };
        let mut entity = commands.entity(entity);
        entity.try_remove::<Clockwork>().try_insert(Shape::of(&prop, 0.0));
        entity.try_insert_if(TransformInterpolation, || *movement != Movement::Fixed);
        if prop.is_shifting() || matches!(movement, Movement::Platform { .. }) {
            entity.try_insert(Clockwork(prop, 0.0));
        }
    }
}

/// Tells each platform where to be at the end of the next step of the engine.
pub(crate) fn guide_platforms(mut world: ResMut<Trackbound>, props: Query<(Entity, &Clockwork)>) {
    let dt = world.sim().dt();
    let goals =
        props.iter().filter_map(|(entity, Clockwork(prop, age))| Some((entity, prop.platform_at(age + dt, dt)?)));
    world.mirror().guides.extend(goals.map(|(entity, goal)| Guide { entity, goal: goal.to_bevy() }));
}

pub(crate) fn age_props(world: Res<Trackbound>, mut props: Query<(&mut Clockwork, &mut Shape)>) {
    for (mut clockwork, mut shape) in &mut props {
        clockwork.1 += world.sim().dt();
        if clockwork.0.is_shifting() {
            *shape = Shape::of(&clockwork.0, clockwork.1);
        }
    }
}
