//! What Rapier's last step found touching a vehicle or a loose body.

use rapier3d::prelude::*;
use trackbound::glam::{Mat3, Vec3};
use trackbound::host::{BodyId, HullContacts, Knock, LooseBody, Support};

use crate::host::{RapierHost, id_of};
use crate::layers::{BUMPER, HULL};

/// One side of a pair of colliders that are in contact.
struct Touch<'a> {
    pair: &'a ContactPair,
    /// The other collider.
    other: &'a Collider,
    /// What turns the pair's normals into the way that this side is pushed.
    sign: f32,
}

/// Whether a `collider` is a hull or a bumper.
fn is_vehicle(collider: &Collider) -> bool {
    collider.collision_groups().memberships.intersects(HULL | BUMPER)
}

impl RapierHost {
    /// What touches any collider of a body.
    fn touches<'a>(&'a self, rigid: &'a RigidBody) -> impl Iterator<Item = Touch<'a>> {
        rigid.colliders().iter().flat_map(move |&own| {
            self.world.contact_pairs_with(own).filter_map(move |pair| {
                let (other, sign) = if pair.collider1 == own { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
                Some(Touch { pair, other: self.world.colliders.get(other)?, sign })
            })
        })
    }

    fn body_of_collider(&self, collider: &Collider) -> Option<&RigidBody> {
        self.world.bodies.get(collider.parent()?)
    }

    /// What the last step found pushing a `vehicle`.
    pub fn hull_contacts(&self, vehicle: BodyId) -> HullContacts {
        let mut contacts = HullContacts::default();
        for touch in self.world.bodies.get(Self::handle(vehicle)).into_iter().flat_map(|rigid| self.touches(rigid)) {
            let (impulse, first_to_second) = touch.pair.max_impulse();
            if impulse > 0.0 {
                let is_dynamic = self.body_of_collider(touch.other).is_some_and(RigidBody::is_dynamic);
                let knock = if is_vehicle(touch.other) { Knock::Vehicle } else { Knock::Loose };
                contacts.add(first_to_second * touch.sign, is_dynamic.then_some(knock), self.world.gravity);
            }
        }
        contacts
    }

    /// A dynamic body that has no joint, with all that it touches but vehicles.
    pub(crate) fn describe_loose_body(&self, body: BodyId) -> Option<LooseBody> {
        let handle = Self::handle(body);
        let rigid = self.world.bodies.get(handle).filter(|rigid| rigid.is_dynamic())?;
        let has_joint = self.world.impulse_joints.attached_joints(handle).next().is_some()
            || self.world.multibody_joints.rigid_body_link(handle).is_some();
        if has_joint {
            return None;
        }
        let mass = rigid.mass_properties();
        let inv_inertia = Vec3::AXES.map(|axis| mass.effective_world_inv_inertia.mul_vec(axis));
        let inv_inertia = Mat3::from_cols(inv_inertia[0], inv_inertia[1], inv_inertia[2]);
        let mut loose =
            LooseBody::new(mass.world_com, rigid.linvel(), rigid.angvel(), mass.effective_inv_mass, inv_inertia);

        for touch in self.touches(rigid).filter(|touch| !is_vehicle(touch.other)) {
            let other = self.body_of_collider(touch.other);
            for manifold in touch.pair.solver_manifolds() {
                for contact in &manifold.data.solver_contacts {
                    let (first, second) = manifold.data.solver_contact_world_points(contact, &self.world.bodies);
                    if (second - first).dot(manifold.data.normal) > Support::GAP {
                        continue;
                    }
                    let point = if touch.sign < 0.0 { first } else { second };
                    let mut support = Support::new(point, manifold.data.normal * touch.sign, manifold.data.friction);
                    support.velocity = other.map_or(Vec3::ZERO, |other| other.velocity_at_point(point));
                    support.body = touch.other.parent().filter(|_| other.is_some_and(RigidBody::is_dynamic)).map(id_of);
                    loose.add_support(support);
                }
            }
        }
        Some(loose)
    }
}
