//! Avian as the host.

mod ball_cast;
mod bodies;
mod contacts;
mod inner_edges;
mod probe;
mod shapes;
mod timestep;

use avian3d::dynamics::solver::solver_body::{SolverBody, SolverBodyFlags};
use avian3d::prelude::*;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;
pub(super) use probe::Colliders;

use crate::convert::{ToBevy, body};
use crate::grinder::{Grinder, Grinding};
use crate::host::shared::{Bumper, begin_tick, end_tick, fixed_schedule, hull_filter};
use crate::layers;
use crate::motion::Motion;
use crate::prop::aim_platforms;
use crate::schedule::{HostSystems, TickStage, TrackboundSystems};
use crate::vehicle::component::Simulated;
use crate::world::{Trackbound, body_id, entity_of};

pub fn connect(app: &mut App) -> Option<InternedScheduleLabel> {
    let schedule = fixed_schedule(app, PhysicsSystems::StepSimulation, "Use `PhysicsPlugins::default()`.")?;
    app.add_plugins((bodies::plugin, timestep::plugin))
        .add_systems(FixedPreUpdate, sync_grinder_velocities.in_set(HostSystems::Grinders));
    app.configure_sets(
        schedule,
        (
            TrackboundSystems::Prepare.before(PhysicsSystems::First),
            TrackboundSystems::Step.after(PhysicsSystems::Prepare).before(PhysicsSystems::StepSimulation),
            TrackboundSystems::Settle.after(PhysicsSystems::StepSimulation).before(PhysicsSystems::Writeback),
            TrackboundSystems::Publish.after(PhysicsSystems::Writeback),
        ),
    );
    app.add_systems(
        TickStage::Step,
        (
            (move_kinematic_bodies, read_bodies).chain().in_set(HostSystems::Read),
            begin.in_set(HostSystems::Begin),
            (write_bodies, apply_filters, probe::look_ahead.pipe(set_margins), apply_pushes, move_kinematic_bodies)
                .chain()
                .in_set(HostSystems::Write),
        ),
    );
    app.add_systems(TickStage::Settle, (read_bodies, aim_platforms, move_kinematic_bodies, end, write_bodies).chain());
    app.add_systems(
        PhysicsSchedule,
        (
            stop_gyroscopes.after(SolverSystems::PrepareSolverBodies).before(SolverSystems::PreSubstep),
            (contacts::skip_scenery, inner_edges::drop_inner_edges)
                .chain()
                .after(SolverSystems::PrepareContactConstraints)
                .before(SolverSystems::PreSubstep),
            move_child_colliders.in_set(PhysicsStepSystems::Finalize),
        )
            .ambiguous_with_all(),
    );
    Some(schedule)
}

fn read_bodies(
    mut world: ResMut<Trackbound>,
    bodies: Query<(&Position, &Rotation, &LinearVelocity, &AngularVelocity)>,
) {
    world.host_mut().read_bodies(|id, _| {
        let entity = entity_of(id);
        let (position, rotation, velocity, spin) = bodies.get(entity).ok()?;
        Some(body(position.0, rotation.0, velocity.0, spin.0))
    });
}

fn begin(mut world: ResMut<Trackbound>, colliders: Colliders) {
    begin_tick(&mut world, &colliders);
}

fn end(mut world: ResMut<Trackbound>, colliders: Colliders) {
    end_tick(&mut world, &colliders);
}

fn write_bodies(
    mut world: ResMut<Trackbound>,
    mut bodies: Query<(&mut Position, &mut Rotation, &mut LinearVelocity, &mut AngularVelocity)>,
) {
    world.host_mut().write_bodies(|id, body| {
        let entity = entity_of(id);
        let Ok((mut position, mut rotation, mut velocity, mut spin)) = bodies.get_mut(entity) else { return false };
        // A pose that Avian sees changed after its step would overrule the game's next change to the `Transform`.
        position.bypass_change_detection().0 = body.position.to_bevy();
        rotation.bypass_change_detection().0 = body.rotation.to_bevy();
        velocity.0 = body.velocity.to_bevy();
        spin.0 = body.angular_velocity.to_bevy();
        true
    });
}

fn apply_filters(
    mut commands: Commands,
    world: Res<Trackbound>,
    mut hulls: Query<(Entity, &CollisionLayers, &mut Position), With<Simulated>>,
    mut bumpers: Query<(&ChildOf, &mut SpeculativeMargin), With<Bumper>>,
) {
    let filter_of = |vehicle| world.sim().host().body(body_id(vehicle)).map(|copy| copy.filter);
    for (entity, &old, mut position) in &mut hulls {
        let Some(filter) = filter_of(entity) else { continue };
        let new = CollisionLayers::from_bits(layers::HULL, hull_filter(old.filters.0, filter.track_mesh));
        if new != old {
            commands.entity(entity).try_insert(new);
        }
        // It may have been put somewhere else, and needs its bounds there.
        position.set_changed();
    }
    for (vehicle, mut margin) in &mut bumpers {
        margin.0 = filter_of(vehicle.parent()).map_or(0.0, |filter| filter.look_ahead);
    }
}

fn set_margins(In(about_to_hit): In<Vec<Entity>>, mut hulls: Query<&mut SpeculativeMargin, With<Simulated>>) {
    for mut margin in hulls.iter_mut() {
        *margin = SpeculativeMargin::ZERO;
    }
    for entity in about_to_hit {
        if let Ok(mut margin) = hulls.get_mut(entity) {
            *margin = SpeculativeMargin::MAX;
        }
    }
}

/// As an impulse, a push would all land in the first substep, and rattle a light body on the ground.
fn apply_pushes(mut world: ResMut<Trackbound>, mut bodies: Query<Forces>) {
    let hz = world.sim().hz() as f32;
    for push in world.host_mut().drain_pushes() {
        if let Some(mut body) = Entity::try_from_bits(push.body.0).and_then(|entity| bodies.get_mut(entity).ok()) {
            body.apply_force_at_point(push.impulse.to_bevy() * hz, push.point.to_bevy());
        }
    }
}

fn move_kinematic_bodies(
    mut world: ResMut<Trackbound>,
    mut bodies: Query<(&Position, &Rotation, &mut LinearVelocity, &mut AngularVelocity), With<RigidBody>>,
) {
    let dt = world.sim().dt() as f32;
    for target in world.targets.drain(..) {
        if let Ok((position, rotation, mut velocity, mut spin)) = bodies.get_mut(target.entity) {
            let motion = target.motion(position.0, rotation.0, dt);
            velocity.0 = motion.velocity;
            spin.0 = motion.angular_velocity;
        }
    }
}

type GrinderBody = (&'static mut Motion, Has<Grinding>, &'static mut LinearVelocity, &'static mut AngularVelocity);

fn sync_grinder_velocities(mut grinders: Query<GrinderBody, (With<Grinder>, With<RigidBody>)>) {
    for (mut motion, is_grinding, mut velocity, mut spin) in &mut grinders {
        if is_grinding {
            velocity.0 = motion.velocity;
            spin.0 = motion.angular_velocity;
        } else {
            motion.velocity = velocity.0;
            motion.angular_velocity = spin.0;
        }
    }
}

/// A step has worked out exactly where its angular velocity takes a vehicle, and Avian must not bend that.
fn stop_gyroscopes(mut bodies: Query<&mut SolverBody, With<Simulated>>) {
    for mut body in bodies.iter_mut() {
        body.flags.remove(SolverBodyFlags::GYROSCOPIC_MOTION);
    }
}

/// Avian leaves a body's child colliders where they were until its next step. Wheels look for them before that, and
/// their bounds are swept on from where they are.
fn move_child_colliders(
    bodies: Query<(&Position, &Rotation, &RigidBodyColliders), (With<SolverBody>, With<RigidBody>)>,
    mut colliders: Query<(&ColliderTransform, &mut Position, &mut Rotation), Without<RigidBody>>,
) {
    for (origin, turn, parts) in &bodies {
        let mut children = colliders.iter_many_mut(parts.iter());
        while let Some((offset, mut position, mut rotation)) = children.fetch_next() {
            position.0 = origin.0 + turn.0 * offset.translation;
            rotation.0 = turn.0 * offset.rotation.0;
        }
    }
}
