//! Rapier's whole state, for a snapshot.

use rapier3d::prelude::*;
use trackbound::host::Rewind;

use crate::host::RapierHost;
use crate::registry::Registry;

/// All of a [`RapierHost`] but its workspaces. Colliders share their shapes, so no mesh is copied.
#[doc(alias = "snapshot", alias = "rollback")]
#[derive(Clone)]
pub struct RapierState {
    parameters: IntegrationParameters,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    impulse_joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    ccd_solver: CCDSolver,
    gravity: Vector,
    registry: Registry,
}

impl Rewind for RapierHost {
    type State = RapierState;

    fn state(&self) -> RapierState {
        let world = &self.world;
        RapierState {
            parameters: world.integration_parameters,
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            impulse_joints: world.impulse_joints.clone(),
            multibody_joints: world.multibody_joints.clone(),
            soft_bodies: world.soft_bodies.clone(),
            ccd_solver: world.ccd_solver.clone(),
            gravity: world.gravity,
            registry: self.registry.clone(),
        }
    }

    fn rewind(&mut self, state: &RapierState) {
        let world = &mut self.world;
        let state = state.clone();
        let had_joints = !world.impulse_joints.is_empty();
        self.registry = state.registry;
        world.integration_parameters = state.parameters;
        world.gravity = state.gravity;
        world.islands = state.islands;
        world.broad_phase = state.broad_phase;
        world.narrow_phase = state.narrow_phase;
        world.bodies = state.bodies;
        world.colliders = state.colliders;
        world.soft_bodies = state.soft_bodies;
        world.impulse_joints = state.impulse_joints;
        world.multibody_joints = state.multibody_joints;
        world.ccd_solver = state.ccd_solver;
        // The pipeline remembers which joints it last chose. Its other workspaces are worth keeping.
        if had_joints || !world.impulse_joints.is_empty() {
            world.physics_pipeline = PhysicsPipeline::new();
        }
    }
}
