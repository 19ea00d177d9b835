//! bevy_rapier as the host, in its default context.

mod outfit;
mod probe;
mod shapes {
    use bevy_rapier3d::parry;

    crate::host::shared::shapes!();
}

use std::time::Duration;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy::transform::systems::mark_dirty_trees;
use bevy_rapier3d::plugin::RapierTransformPropagateSet;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{self, RigidBodyHandle, RigidBodyType};
use bevy_rapier3d::rapier::math::Pose;
use probe::Colliders;

use super::shared::{fixed_schedule, hull_filter};
use super::{HostSystems, layers};
use crate::convert::body;
use crate::plugin::{TickStage, Upkeep};
use crate::prop::guide_platforms;
use crate::{Grinder, Grinding, Motion, ToBevy, Trackbound, TrackboundSystems};

type Context<'w, 's, D> = Single<'w, 's, D, With<DefaultRapierContext>>;
type Bodies<'w, 's> = Context<'w, 's, &'static mut RapierRigidBodySet>;

pub fn connect(app: &mut App) -> Option<InternedScheduleLabel> {
    let advice = "Add `.in_fixed_schedule()` to the `RapierPhysicsPlugin`.";
    let schedule = fixed_schedule(app, PhysicsSet::StepSimulation, advice)?;
    app.add_plugins(outfit::plugin)
        .init_resource::<OwnForces>()
        .init_resource::<bevy::transform::systems::StaticTransformOptimizations>()
        .add_systems(Upkeep, follow_settings.in_set(HostSystems::Settings))
        .add_systems(TickStage::Pace, keep_pace)
        .add_systems(FixedPreUpdate, trade_with_grinders.in_set(HostSystems::Grinders));
    app.configure_sets(
        schedule,
        (
            TrackboundSystems::Prepare.before(PhysicsSet::SyncBackend),
            TrackboundSystems::Step.after(PhysicsSet::SyncBackend).before(PhysicsSet::StepSimulation),
            TrackboundSystems::Settle.after(PhysicsSet::StepSimulation).before(PhysicsSet::Writeback),
            TrackboundSystems::Publish.after(PhysicsSet::Writeback),
        ),
    );
    // Without this, Rapier misses a move of a body that has children until the frame is over.
    app.add_systems(schedule, mark_dirty_trees.in_set(PhysicsSet::SyncBackend).before(RapierTransformPropagateSet));
    app.add_systems(
        TickStage::Step,
        (
            (outfit::sort_colliders, remove_added_mass, guide, read).chain().in_set(HostSystems::Read),
            begin.in_set(HostSystems::Begin),
            (write, filter, push, guide).chain().in_set(HostSystems::Write),
        ),
    );
    app.add_systems(TickStage::Settle, (stop_pushing, read, guide_platforms, guide, end, write).chain());
    Some(schedule)
}

fn rigid(set: &mut RapierRigidBodySet, entity: Entity) -> Option<&mut dynamics::RigidBody> {
    let handle = *set.entity2body().get(&entity)?;
    set.bodies.get_mut(handle)
}

/// A step must know how far Rapier will take it, so Rapier's steps are made as long as the fixed schedule's.
fn follow_settings(
    mut world: ResMut<Trackbound>,
    mut mode: ResMut<TimestepMode>,
    context: Context<(&mut RapierConfiguration, &mut RapierContextSimulation)>,
    time: Res<Time<Fixed>>,
) {
    /// In m/s. Rapier's own is 400.
    const SPEED_LIMIT: f32 = 1e4;

    let (mut configuration, mut simulation) = context.into_inner();
    let limit = &mut simulation.integration_parameters.normalized_max_linear_velocity;
    *limit = limit.max(SPEED_LIMIT);
    let (TimestepMode::Fixed { substeps, .. }
    | TimestepMode::Variable { substeps, .. }
    | TimestepMode::Interpolated { substeps, .. }) = *mode;
    mode.set_if_neq(TimestepMode::Fixed { dt: time.timestep().as_secs_f32(), substeps });
    if let Some(new) = world.new_gravity.take() {
        configuration.gravity = new;
    }
    world.follow_settings(configuration.gravity, simulation.integration_parameters.length_unit);
}

fn keep_pace(mut world: ResMut<Trackbound>, configuration: Context<&RapierConfiguration>, time: Res<Time<Fixed>>) {
    world.keep_pace(if configuration.physics_pipeline_active { time.timestep() } else { Duration::ZERO });
}

fn read(mut world: ResMut<Trackbound>, set: Context<&RapierRigidBodySet>) {
    world.mirror().take_bodies(|entity, _| {
        let rigid = set.bodies.get(*set.entity2body().get(&entity)?)?;
        Some(body(rigid.translation(), rigid.position().rotation, rigid.linvel(), rigid.angvel()))
    });
}

fn begin(mut world: ResMut<Trackbound>, colliders: Colliders) {
    world.lend(&colliders, |sim| sim.begin_tick());
}

fn end(mut world: ResMut<Trackbound>, colliders: Colliders) {
    world.lend(&colliders, |sim| sim.end_tick());
}

fn write(mut world: ResMut<Trackbound>, mut set: Bodies) {
    world.mirror().give_bodies(|entity, body| {
        let Some(rigid) = rigid(&mut set, entity) else { return false };
        rigid.set_position(Pose::from_parts(body.position.to_bevy(), body.rotation.to_bevy()), false);
        rigid.set_linvel(body.velocity.to_bevy(), false);
        rigid.set_angvel(body.angular_velocity.to_bevy(), false);
        true
    });
}

fn filter(mut world: ResMut<Trackbound>, context: Context<(&mut RapierRigidBodySet, &mut RapierContextColliders)>) {
    let (mut bodies, mut colliders) = context.into_inner();
    for (entity, slot) in &world.mirror().slots {
        let Some((rigid, &hull)) = rigid(&mut bodies, *entity).zip(colliders.entity2collider().get(entity)) else {
            continue;
        };
        rigid.set_soft_ccd_prediction(slot.filter.look_ahead);
        // No component says these two.
        rigid.enable_gyroscopic_forces(false);
        rigid.set_allow_fast_rotation(true);
        let Some(old) = colliders.colliders.get(hull).map(|hull| hull.collision_groups()) else { continue };
        let new = outfit::groups(layers::HULL, hull_filter(old.filter.bits(), slot.filter.track_mesh)).into();
        if new != old {
            colliders.colliders[hull].set_collision_groups(new);
        }
    }
}

/// Rapier adds the mass of every collider to its body, even a sensor's. A vehicle must have only that of its settings.
fn remove_added_mass(world: Res<Trackbound>, context: Context<(&RapierRigidBodySet, &mut RapierContextColliders)>) {
    let (set, mut colliders) = context.into_inner();
    let vehicles = world.sim().host().slots.keys().filter_map(|entity| set.bodies.get(*set.entity2body().get(entity)?));
    for &handle in vehicles.flat_map(dynamics::RigidBody::colliders) {
        if colliders.colliders.get(handle).is_some_and(|collider| collider.mass() != 0.0) {
            colliders.colliders[handle].set_density(0.0);
        }
    }
}

/// The force and the torque that the game had on each body that wheels are pushing.
#[derive(Resource, Default)]
struct OwnForces(Vec<(RigidBodyHandle, Vec3, Vec3)>);

/// As an impulse, a push would all land in the first substep, and rattle a light body on the ground.
fn push(mut world: ResMut<Trackbound>, mut set: Bodies, mut own: ResMut<OwnForces>) {
    let hz = world.sim().hz() as f32;
    for push in world.mirror().pushes.drain(..) {
        let handle = Entity::try_from_bits(push.body.0).and_then(|entity| set.entity2body().get(&entity).copied());
        if let Some((handle, rigid)) = handle.and_then(|handle| Some((handle, set.bodies.get_mut(handle)?))) {
            own.0.push((handle, rigid.user_force(), rigid.user_torque()));
            rigid.add_force_at_point(push.impulse.to_bevy() * hz, push.point.to_bevy(), true);
        }
    }
}

fn stop_pushing(mut set: Bodies, mut own: ResMut<OwnForces>) {
    for (handle, force, torque) in own.0.drain(..).rev() {
        let Some(rigid) = set.bodies.get_mut(handle) else { continue };
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(force, false);
        rigid.add_torque(torque, false);
    }
}

fn guide(mut world: ResMut<Trackbound>, mut set: Bodies) {
    let dt = world.sim().dt() as f32;
    for guide in world.mirror().guides.drain(..) {
        let Some(rigid) = rigid(&mut set, guide.entity) else { continue };
        if rigid.body_type() == RigidBodyType::KinematicPositionBased {
            rigid.set_next_kinematic_position(Pose::from_parts(guide.goal.translation, guide.goal.rotation));
        } else {
            let (velocity, spin) = guide.velocities(rigid.translation(), rigid.position().rotation, dt);
            rigid.set_linvel(velocity, true);
            rigid.set_angvel(spin, true);
        }
    }
}

type GrinderBody = (Entity, &'static mut Motion, Has<Grinding>, Option<&'static mut Velocity>);

fn trade_with_grinders(mut grinders: Query<GrinderBody, With<Grinder>>, mut set: Bodies) {
    for (entity, mut motion, is_grinding, velocity) in &mut grinders {
        let Some(rigid) = rigid(&mut set, entity) else { continue };
        if is_grinding {
            rigid.set_linvel(motion.velocity, true);
            rigid.set_angvel(motion.angular_velocity, true);
            let new = Velocity { linear: motion.velocity, angular: motion.angular_velocity };
            if let Some(mut velocity) = velocity {
                *velocity = new;
            }
        } else {
            let of_body = (rigid.linvel(), rigid.angvel());
            (motion.velocity, motion.angular_velocity) = velocity.map_or(of_body, |own| (own.linear, own.angular));
        }
    }
}
