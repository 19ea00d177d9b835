//! Describes a rigid body that a wheel stands on, with all that it rests on.
//!
//! The engine reports a body's contacts only if the game has asked it to, so they are found again here.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyAxis;
use godot::prelude::*;
use parry3d::bounding_volume::BoundingVolume;
use trackbound::glam::Vec3;
use trackbound::host::{LooseBody, Support};
use trackbound_parry::queries::resting_points;

use super::piece::Piece;
use super::{Mirror, Mobility, body_id};
use crate::convert::ToCore;

impl Mirror {
    /// The rigid body that has this `rid`, unless it is on a joint.
    pub(super) fn describe_loose_body(&mut self, rid: Rid) -> Option<LooseBody> {
        let collider = self.collider(rid).filter(|collider| collider.mobility == Mobility::Loose)?;
        let bounds = collider.bounds.loosened(Support::GAP);
        let mut server = PhysicsServer3D::singleton();
        let state = server.body_get_direct_state(rid).filter(|_| !self.newcomers.has_joint_on(rid))?;
        let is_free = |axis| f32::from(!server.body_is_axis_locked(rid, axis));
        let freedom = Vec3::from([BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z].map(is_free));
        let mut loose = LooseBody::new(
            collider.body.position + state.get_center_of_mass().to_core(),
            state.get_linear_velocity().to_core(),
            state.get_angular_velocity().to_core(),
            freedom * state.get_inverse_mass(),
            state.get_inverse_inertia_tensor().to_core(),
        );

        let mask = server.body_get_collision_mask(rid);
        let found = self.survey(&bounds);
        let collider = self.collider(rid)?;
        for (_, other, under) in self.within(found, bounds) {
            if other.rid == rid || other.layers & mask == 0 || collider.exceptions.contains(&other.rid) {
                continue;
            }
            for (point, normal) in collider.pieces.iter().flat_map(|piece| contacts(piece, under)) {
                let mut support = Support::new(point, normal, collider.friction.abs().min(other.friction.abs()));
                support.velocity = other.velocity_at(point);
                support.body = (other.mobility == Mobility::Loose).then(|| body_id(other.rid));
                loose.add_support(support);
            }
        }
        Some(loose)
    }
}

/// Each point at which a `piece` touches an `other`, with the way that it is pushed there.
fn contacts(piece: &Piece, other: &Piece) -> Vec<(Vec3, Vec3)> {
    let Some((solid, other_solid)) = piece.solid.as_ref().zip(other.solid.as_ref()) else { return Vec::new() };
    resting_points(solid, &piece.pose, other_solid, &other.pose)
}
