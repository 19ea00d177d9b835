//! What bevy_rapier's last step found touching a vehicle or a loose body.

use bevy::prelude::*;
use bevy_rapier3d::plugin::context::{RapierContextColliders, RapierContextJoints, RapierRigidBodySet};
use bevy_rapier3d::rapier::dynamics::{RigidBody, RigidBodyHandle};
use bevy_rapier3d::rapier::geometry::{Collider, ContactPair, NarrowPhase};
use trackbound::host::{HullContacts, Knock, LooseBody, Support};

use crate::convert::ToCore;
use crate::layers;
use crate::world::body_id;

/// The parts of a Rapier context that know what touches what.
pub struct Touches<'a> {
    pub narrow_phase: &'a NarrowPhase,
    pub colliders: &'a RapierContextColliders,
    pub bodies: &'a RapierRigidBodySet,
    pub joints: &'a RapierContextJoints,
}

/// One side of a pair of colliders that are in contact.
struct Touch<'a> {
    pair: &'a ContactPair,
    /// The other collider's body.
    other: Option<(RigidBodyHandle, &'a RigidBody)>,
    /// What kind of knock the other collider can give, if its body is dynamic.
    knock: Option<Knock>,
    /// What turns the pair's normals into the way that this side is pushed.
    sign: f32,
}

impl<'a> Touches<'a> {
    fn rigid(&self, entity: Entity) -> Option<(RigidBodyHandle, &'a RigidBody)> {
        let handle = *self.bodies.entity2body().get(&entity)?;
        Some((handle, self.bodies.bodies.get(handle)?))
    }

    /// What touches any collider of a body.
    fn of(&self, rigid: &'a RigidBody) -> impl Iterator<Item = Touch<'a>> {
        let pairs = rigid
            .colliders()
            .iter()
            .flat_map(|&own| self.narrow_phase.contact_pairs_with(own).map(move |pair| (own, pair)));
        pairs.filter_map(|(own, pair)| {
            let (other, sign) = if pair.collider1 == own { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
            Some(self.touch(pair, self.colliders.colliders.get(other)?, sign))
        })
    }

    fn touch(&self, pair: &'a ContactPair, collider: &Collider, sign: f32) -> Touch<'a> {
        let other = collider.parent().and_then(|parent| Some((parent, self.bodies.bodies.get(parent)?)));
        let is_vehicle = collider.collision_groups().memberships.bits() & (layers::HULL | layers::BUMPER) != 0;
        let is_dynamic = other.is_some_and(|(_, rigid)| rigid.is_dynamic());
        Touch { pair, other, knock: is_dynamic.then_some(if is_vehicle { Knock::Vehicle } else { Knock::Loose }), sign }
    }

    /// What the last step found pushing a `vehicle`.
    pub fn hull_contacts(&self, vehicle: Entity, gravity: Vec3) -> HullContacts {
        let mut contacts = HullContacts::default();
        for touch in self.rigid(vehicle).into_iter().flat_map(|(_, rigid)| self.of(rigid)) {
            let (impulse, first_to_second) = touch.pair.max_impulse();
            if impulse > 0.0 {
                contacts.add((first_to_second * touch.sign).to_core(), touch.knock, gravity.to_core());
            }
        }
        contacts
    }

    /// A dynamic `body` that has no joint, with all that it touches but vehicles.
    pub fn loose_body(&self, body: Entity) -> Option<LooseBody> {
        let (handle, rigid) = self.rigid(body).filter(|(_, rigid)| rigid.is_dynamic())?;
        let has_joint = self.joints.impulse_joints.attached_joints(handle).next().is_some()
            || self.joints.multibody_joints.rigid_body_link(handle).is_some();
        if has_joint {
            return None;
        }
        let mass = rigid.mass_properties();
        let [x, y, z] = Vec3::AXES.map(|axis| mass.effective_world_inv_inertia.mul_vec(axis).to_core());
        let [centre, velocity, spin, inv_mass] =
            [mass.world_com, rigid.linvel(), rigid.angvel(), mass.effective_inv_mass].map(|vector| vector.to_core());
        let mut loose = LooseBody::new(centre, velocity, spin, inv_mass, trackbound::glam::Mat3::from_cols(x, y, z));

        for touch in self.of(rigid).filter(|touch| touch.knock != Some(Knock::Vehicle)) {
            let loose_other = touch.other.filter(|_| touch.knock.is_some());
            let other_id = loose_other.and_then(|(handle, _)| self.bodies.rigid_body_entity(handle)).map(body_id);
            for data in touch.pair.solver_manifolds().iter().map(|manifold| &manifold.data) {
                let ends = data
                    .solver_contacts
                    .iter()
                    .map(|contact| data.solver_contact_world_points(contact, &self.bodies.bodies));
                for (first, second) in
                    ends.filter(|(first, second)| (*second - *first).dot(data.normal) <= Support::GAP)
                {
                    let point = if touch.sign < 0.0 { first } else { second };
                    let mut support =
                        Support::new(point.to_core(), (data.normal * touch.sign).to_core(), data.friction);
                    support.velocity =
                        touch.other.map_or(Vec3::ZERO, |(_, other)| other.velocity_at_point(point)).to_core();
                    support.body = other_id;
                    loose.add_support(support);
                }
            }
        }
        Some(loose)
    }
}
