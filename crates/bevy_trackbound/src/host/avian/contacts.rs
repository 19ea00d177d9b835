//! What Avian's last step found touching a vehicle or a loose body, and the contacts that it must not solve.

use avian3d::dynamics::solver::constraint_graph::ConstraintGraph;
use avian3d::dynamics::solver::joint_graph::JointGraph;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::host::{HullContacts, Knock, LooseBody, Support};

use crate::convert::ToCore;
use crate::host::track_colliders::PartOfTrack;
use crate::vehicle::component::Simulated;
use crate::world::{Trackbound, body_id};

type Motions = (&'static Position, &'static Rotation, &'static LinearVelocity, &'static AngularVelocity);
type Masses = (&'static ComputedMass, &'static ComputedAngularInertia, Option<&'static LockedAxes>);

#[derive(SystemParam)]
pub struct Touches<'w, 's> {
    contacts: Res<'w, ContactGraph>,
    joints: Res<'w, JointGraph>,
    gravity: Res<'w, Gravity>,
    parts: Query<'w, 's, &'static RigidBodyColliders>,
    kinds: Query<'w, 's, (&'static RigidBody, Has<Simulated>)>,
    motions: Query<'w, 's, (Motions, &'static ComputedCenterOfMass)>,
    masses: Query<'w, 's, Masses>,
}

/// One side of a pair of colliders that are in contact.
struct Touch<'a> {
    pair: &'a ContactPair,
    /// The other collider's body.
    other: Entity,
    /// What turns the pair's normals into the way that this side is pushed.
    sign: f32,
}

/// Where a body's centre of mass is, and how the body moves.
struct Movement {
    centre: Vec3,
    rotation: Quat,
    velocity: Vec3,
    spin: Vec3,
}

impl Touches<'_, '_> {
    /// What touches any collider of a `body`.
    fn of(&self, body: Entity) -> impl Iterator<Item = Touch<'_>> {
        let colliders = self.parts.get(body).into_iter().flat_map(|parts| parts.iter());
        let pairs = colliders.flat_map(|collider| self.contacts.contact_pairs_with(collider));
        pairs.filter(|pair| pair.generates_constraints()).filter_map(move |pair| {
            let (other, sign) = if pair.body1 == Some(body) { (pair.body2?, -1.0) } else { (pair.body1?, 1.0) };
            Some(Touch { pair, other, sign })
        })
    }

    /// What kind of knock a `body` can give, if it is dynamic.
    fn knock_from(&self, body: Entity) -> Option<Knock> {
        let (kind, is_vehicle) = self.kinds.get(body).ok()?;
        kind.is_dynamic().then_some(if is_vehicle { Knock::Vehicle } else { Knock::Loose })
    }

    fn movement(&self, body: Entity) -> Option<Movement> {
        let ((position, rotation, velocity, spin), centre) = self.motions.get(body).ok()?;
        Some(Movement {
            centre: position.0 + rotation.0 * centre.0,
            rotation: rotation.0,
            velocity: velocity.0,
            spin: spin.0,
        })
    }

    /// What the last step found pushing a `vehicle`.
    pub fn hull_contacts(&self, vehicle: Entity) -> HullContacts {
        let mut contacts = HullContacts::default();
        for touch in self.of(vehicle) {
            if let Some(first_to_second) = touch.pair.max_normal_impulse().try_normalize() {
                contacts.add(
                    (first_to_second * touch.sign).to_core(),
                    self.knock_from(touch.other),
                    self.gravity.0.to_core(),
                );
            }
        }
        contacts
    }

    /// A dynamic `body` that has no joint, with all that it touches but vehicles.
    pub fn loose_body(&self, body: Entity) -> Option<LooseBody> {
        if self.knock_from(body).is_none() || self.joints.joints_of(body).next().is_some() {
            return None;
        }
        let Movement { centre, rotation, velocity, spin } = self.movement(body)?;
        let (mass, inertia, locks) = self.masses.get(body).ok()?;
        let (slides, turns) = free_axes(locks.copied().unwrap_or_default());
        let inv_inertia = inertia.rotated(rotation).inverse();
        let [x, y, z] = Vec3::AXES.map(|axis| (inv_inertia * (axis * turns) * turns).to_core());
        let inv_inertia = trackbound::glam::Mat3::from_cols(x, y, z);
        let inv_mass = (slides * mass.inverse()).to_core();
        let mut loose = LooseBody::new(centre.to_core(), velocity.to_core(), spin.to_core(), inv_mass, inv_inertia);

        for touch in self.of(body).filter(|touch| self.knock_from(touch.other) != Some(Knock::Vehicle)) {
            let Some(other) = self.movement(touch.other) else { continue };
            for manifold in &touch.pair.manifolds {
                for contact in manifold.points.iter().filter(|contact| -contact.penetration <= Support::GAP) {
                    let point = centre + if touch.sign < 0.0 { contact.anchor1 } else { contact.anchor2 };
                    let mut support =
                        Support::new(point.to_core(), (manifold.normal * touch.sign).to_core(), manifold.friction);
                    support.velocity = (other.velocity + other.spin.cross(point - other.centre)).to_core();
                    support.body = self.knock_from(touch.other).map(|_| body_id(touch.other));
                    loose.add_support(support);
                }
            }
        }
        Some(loose)
    }
}

/// A 1 for each of the world's axes that a body can slide along, and for each that it can turn about.
fn free_axes(locks: LockedAxes) -> (Vec3, Vec3) {
    let slides = [locks.is_translation_x_locked(), locks.is_translation_y_locked(), locks.is_translation_z_locked()];
    let turns = [locks.is_rotation_x_locked(), locks.is_rotation_y_locked(), locks.is_rotation_z_locked()];
    [slides, turns].map(|locked| Vec3::from_array(locked.map(|is_locked| f32::from(!is_locked)))).into()
}

/// Drops the constraints between fixed scenery and each hull that keeps itself out of that. The game still gets its events.
pub fn skip_scenery(
    world: Res<Trackbound>,
    contacts: Res<ContactGraph>,
    mut constraints: ResMut<ConstraintGraph>,
    bodies: Query<&RigidBody>,
    tracks: Query<(), With<PartOfTrack>>,
) {
    let skips = |hull: Entity| world.sim().host().body(body_id(hull)).is_some_and(|copy| copy.filter.skips_scenery);
    let is_scenery =
        |collider: Entity, body: Entity| bodies.get(body).is_ok_and(RigidBody::is_static) && !tracks.contains(collider);
    for colour in &mut constraints.colors {
        colour.contact_constraints.retain(|constraint| {
            let Some((_, pair)) = contacts.get_by_id(constraint.contact_id) else { return true };
            let is_first_skipping = skips(pair.collider1) && is_scenery(pair.collider2, constraint.body2);
            let is_second_skipping = skips(pair.collider2) && is_scenery(pair.collider1, constraint.body1);
            !is_first_skipping && !is_second_skipping
        });
    }
}
