//! Ground that is not a track.

use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;
use trackbound::scene::{self, Movement, Solid};

use crate::convert::{ToBevy, ToCore};
use crate::ground::Ground;
use crate::pose::Poses;
use crate::refused::ReportRefusal;
use crate::world::{KinematicTarget, Trackbound};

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

/// A scene's box, ramp, terrain, level, crate or platform, at this entity's `Transform`. It gets a look, and a body in whichever
/// engine there is.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Transform, Ground)]
#[non_exhaustive]
pub struct Prop {
    /// The prop's shape.
    pub solid: Solid,
    /// How the prop moves.
    pub movement: Movement,
}

impl Prop {
    /// A prop from its parts.
    pub const fn new(solid: Solid, movement: Movement) -> Self {
        Self { solid, movement }
    }

    /// The components that stand for one of a scene's props.
    pub fn bundle(prop: &scene::Prop) -> (Self, Ground, Transform) {
        let ground = Ground { grip: prop.grip, magnet: prop.magnet, rolling_drag: prop.rolling_drag };
        (Self::new(prop.solid.clone(), prop.movement), ground, (prop.position, prop.rotation).to_bevy())
    }
}

/// A prop's shape as it is now. Waves are a height field.
#[derive(Component, Deref)]
pub(crate) struct CurrentShape(pub Solid);

impl CurrentShape {
    pub fn of(prop: &scene::Prop, time: f64) -> Self {
        Self(prop.waves_at(time).unwrap_or_else(|| prop.solid.clone()))
    }
}

/// A platform or a sea, whose pose or shape follows from its age.
#[derive(Component)]
pub(crate) struct Animated {
    /// The prop as it began.
    pub prop: scene::Prop,
    /// The seconds since then.
    pub age: f64,
}

/// Gives each prop that is new or changed its shape, or refuses it.
pub(crate) fn shape_props(
    mut commands: Commands,
    props: Query<(Entity, &Prop), Changed<Prop>>,
    mut removed: RemovedComponents<Prop>,
    poses: Poses,
) {
    for entity in removed.read() {
        commands.entity(entity).try_remove::<(CurrentShape, Animated)>();
    }
    for (entity, Prop { solid, movement }) in &props {
        let pose = poses.get(entity).unwrap_or_default();
        let prop = scene::Prop::new(solid.clone(), pose.translation.to_core());
        let prop = prop.with_rotation(pose.rotation.to_core()).with_movement(*movement);
        let Some(()) = commands.report(entity, prop.check()) else { continue };
        let mut entity = commands.entity(entity);
        entity.try_remove::<Animated>().try_insert(CurrentShape::of(&prop, 0.0));
        entity.try_insert_if(TransformInterpolation, || *movement != Movement::Fixed);
        if prop.is_shifting() || matches!(movement, Movement::Platform { .. }) {
            entity.try_insert(Animated { prop, age: 0.0 });
        }
    }
}

/// Tells each platform where to be at the end of the next step of the engine.
pub(crate) fn aim_platforms(mut world: ResMut<Trackbound>, props: Query<(Entity, &Animated)>) {
    let dt = world.sim().dt();
    for (entity, Animated { prop, age }) in &props {
        if let Some(goal) = prop.platform_at(age + dt, dt) {
            world.targets.push(KinematicTarget { entity, goal: goal.to_bevy() });
        }
    }
}

/// Makes each animated prop a tick older, and gives a sea its new shape.
pub(crate) fn age_props(world: Res<Trackbound>, mut props: Query<(&mut Animated, &mut CurrentShape)>) {
    for (mut animated, mut shape) in &mut props {
        animated.age += world.sim().dt();
        if animated.prop.is_shifting() {
            *shape = CurrentShape::of(&animated.prop, animated.age);
        }
    }
}
