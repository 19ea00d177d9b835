//! One step of the Rapier world, with the wheels' pushes as forces.

use rapier3d::prelude::PhysicsWorld;

use crate::RapierHost;

impl RapierHost {
    /// Has `step` step the world, with what the wheels push.
    pub(crate) fn step_with(&mut self, step: impl FnOnce(&mut PhysicsWorld)) {
        let dt = self.world.integration_parameters.dt;
        // As an impulse, a push would all land in the first substep, and rattle a light body on the ground.
        let mut forces = Vec::new();
        for push in self.pushes.drain(..) {
            let Some(rigid) = self.world.bodies.get_mut(Self::handle(push.body)) else { continue };
            forces.push((Self::handle(push.body), rigid.user_force(), rigid.user_torque()));
            rigid.add_force_at_point(push.impulse / dt, push.point, true);
        }
        for reservation in &mut self.registry.reservations {
            reservation.renew(&mut self.world);
        }
        let sweeps = self.world.integration_parameters.max_ccd_substeps;
        self.world.integration_parameters.max_ccd_substeps =
            if self.registry.needs_sweeps(&self.world) { sweeps } else { 0 };
        self.registry.may_have_woken = false;
        step(&mut self.world);
        self.registry.note_step(&self.world);
        self.world.integration_parameters.max_ccd_substeps = sweeps;
        for (handle, force, torque) in forces.into_iter().rev() {
            let Some(rigid) = self.world.bodies.get_mut(handle) else { continue };
            rigid.reset_forces(false);
            rigid.reset_torques(false);
            rigid.add_force(force, false);
            rigid.add_torque(torque, false);
        }
    }
}
