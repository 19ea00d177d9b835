//! bevy_rapier as the host, in its default context.

mod bodies;
mod contacts;
mod context;
mod probe;
mod shapes;
mod track_mesh;

use std::time::Duration;

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
use bevy::transform::systems::mark_dirty_trees;
use bevy_rapier3d::plugin::RapierTransformPropagateSet;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::dynamics::{self, RigidBodyHandle, RigidBodyType};
use bevy_rapier3d::rapier::math::Pose;
use context::Context;
pub(super) use probe::Colliders;

use crate::convert::{ToBevy, body};
use crate::grinder::{Grinder, Grinding};
use crate::host::shared::{begin_tick, end_tick, fixed_schedule, hull_filter};
use crate::layers;
use crate::motion::Motion;
use crate::prop::aim_platforms;
use crate::schedule::{HostSystems, PrepareSchedule, TickStage, TrackboundSystems};
use crate::world::{Trackbound, entity_of};

type Bodies<'w, 's> = Context<'w, 's, &'static mut RapierRigidBodySet>;

pub fn connect(app: &mut App) -> Option<InternedScheduleLabel> {
    let advice = "Add `.in_fixed_schedule()` to the `RapierPhysicsPlugin`.";
    let schedule = fixed_schedule(app, PhysicsSet::StepSimulation, advice)?;
    app.add_plugins(bodies::plugin)
        .init_resource::<UserForces>()
        .init_resource::<bevy::transform::systems::StaticTransformOptimizations>()
        .add_systems(PrepareSchedule, follow_settings.in_set(HostSystems::Settings))
        .add_systems(TickStage::Timestep, follow_timestep)
        .add_systems(FixedPreUpdate, sync_grinder_velocities.in_set(HostSystems::Grinders));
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
            (bodies::sort_colliders, remove_added_mass, move_kinematic_bodies, read_bodies)
                .chain()
                .in_set(HostSystems::Read),
            begin.in_set(HostSystems::Begin),
            (write_bodies, apply_filters, apply_pushes, move_kinematic_bodies).chain().in_set(HostSystems::Write),
        ),
    );
    app.add_systems(
        TickStage::Settle,
        (stop_pushing, read_bodies, aim_platforms, move_kinematic_bodies, end, write_bodies).chain(),
    );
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
    /// The speed that Rapier is told to allow, in m/s. Its own limit is 400.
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

fn follow_timestep(
    mut world: ResMut<Trackbound>,
    configuration: Context<&RapierConfiguration>,
    time: Res<Time<Fixed>>,
) {
    world.follow_timestep(if configuration.physics_pipeline_active { time.timestep() } else { Duration::ZERO });
}

fn read_bodies(mut world: ResMut<Trackbound>, set: Context<&RapierRigidBodySet>) {
    world.host_mut().read_bodies(|id, _| {
        let entity = entity_of(id);
        let rigid = set.bodies.get(*set.entity2body().get(&entity)?)?;
        Some(body(rigid.translation(), rigid.position().rotation, rigid.linvel(), rigid.angvel()))
    });
}

fn begin(mut world: ResMut<Trackbound>, colliders: Colliders) {
    begin_tick(&mut world, &colliders);
}

fn end(mut world: ResMut<Trackbound>, colliders: Colliders) {
    end_tick(&mut world, &colliders);
}

fn write_bodies(mut world: ResMut<Trackbound>, mut set: Bodies) {
    world.host_mut().write_bodies(|id, body| {
        let entity = entity_of(id);
        let Some(rigid) = rigid(&mut set, entity) else { return false };
        rigid.set_position(Pose::from_parts(body.position.to_bevy(), body.rotation.to_bevy()), false);
        rigid.set_linvel(body.velocity.to_bevy(), false);
        rigid.set_angvel(body.angular_velocity.to_bevy(), false);
        true
    });
}

fn apply_filters(world: Res<Trackbound>, context: Context<(&mut RapierRigidBodySet, &mut RapierContextColliders)>) {
    let (mut set, mut colliders) = context.into_inner();
    for (entity, copy) in world.bodies() {
        let Some((rigid, &hull)) = rigid(&mut set, entity).zip(colliders.entity2collider().get(&entity)) else {
            continue;
        };
        rigid.set_soft_ccd_prediction(copy.filter.look_ahead);
        // Looking ahead can miss a box's corner, and the sweep then stops the hull there.
        rigid.enable_ccd(copy.filter.look_ahead > 0.0);
        // bevy_rapier has no component for these two.
        rigid.enable_gyroscopic_forces(false);
        rigid.set_allow_fast_rotation(true);
        let Some(collider) = colliders.colliders.get(hull) else { continue };
        let old = collider.collision_groups();
        let pose = *collider.position();
        let solver_groups = bodies::hull_solver_groups(collider.solver_groups(), copy.filter.skips_scenery);
        if solver_groups != collider.solver_groups() {
            colliders.colliders[hull].set_solver_groups(solver_groups);
        }
        if copy.filter.look_ahead > 0.0 {
            // Rapier's broad phase takes up a new look-ahead only for a collider that has been moved.
            colliders.colliders[hull].set_position(pose);
        }
        let new = bodies::groups(layers::HULL, hull_filter(old.filter.bits(), copy.filter.track_mesh)).into();
        if new != old {
            colliders.colliders[hull].set_collision_groups(new);
        }
    }
}

/// Rapier adds the mass of every collider to its body, even a sensor's. A vehicle must have only that of its settings.
fn remove_added_mass(world: Res<Trackbound>, context: Context<(&RapierRigidBodySet, &mut RapierContextColliders)>) {
    let (set, mut colliders) = context.into_inner();
    let vehicles = world.bodies().filter_map(|(entity, _)| set.bodies.get(*set.entity2body().get(&entity)?));
    for &handle in vehicles.flat_map(dynamics::RigidBody::colliders) {
        if colliders.colliders.get(handle).is_some_and(|collider| collider.mass() != 0.0) {
            colliders.colliders[handle].set_density(0.0);
        }
    }
}

/// The force and the torque that the game had on each body that wheels are pushing.
#[derive(Resource, Default)]
struct UserForces(Vec<(RigidBodyHandle, Vec3, Vec3)>);

/// As an impulse, a push would all land in the first substep, and rattle a light body on the ground.
fn apply_pushes(mut world: ResMut<Trackbound>, mut set: Bodies, mut own: ResMut<UserForces>) {
    let hz = world.sim().hz() as f32;
    for push in world.host_mut().drain_pushes() {
        let handle = Entity::try_from_bits(push.body.0).and_then(|entity| set.entity2body().get(&entity).copied());
        if let Some((handle, rigid)) = handle.and_then(|handle| Some((handle, set.bodies.get_mut(handle)?))) {
            own.0.push((handle, rigid.user_force(), rigid.user_torque()));
            rigid.add_force_at_point(push.impulse.to_bevy() * hz, push.point.to_bevy(), true);
        }
    }
}

fn stop_pushing(mut set: Bodies, mut own: ResMut<UserForces>) {
    for (handle, force, torque) in own.0.drain(..).rev() {
        let Some(rigid) = set.bodies.get_mut(handle) else { continue };
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(force, false);
        rigid.add_torque(torque, false);
    }
}

fn move_kinematic_bodies(mut world: ResMut<Trackbound>, mut set: Bodies) {
    let dt = world.sim().dt() as f32;
    for target in world.targets.drain(..) {
        let Some(rigid) = rigid(&mut set, target.entity) else { continue };
        if rigid.body_type() == RigidBodyType::KinematicPositionBased {
            rigid.set_next_kinematic_position(Pose::from_parts(target.goal.translation, target.goal.rotation));
        } else {
            let motion = target.motion(rigid.translation(), rigid.position().rotation, dt);
            rigid.set_linvel(motion.velocity, true);
            rigid.set_angvel(motion.angular_velocity, true);
        }
    }
}

type GrinderBody = (Entity, &'static mut Motion, Has<Grinding>, Option<&'static mut Velocity>);

fn sync_grinder_velocities(mut grinders: Query<GrinderBody, With<Grinder>>, mut set: Bodies) {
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
            let velocity = velocity.map_or(Velocity { linear: rigid.linvel(), angular: rigid.angvel() }, |own| *own);
            motion.velocity = velocity.linear;
            motion.angular_velocity = velocity.angular;
        }
    }
}
