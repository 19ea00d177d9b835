//! The mirror's answers to a vehicle's questions.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use parry3d::bounding_volume::Aabb;
use trackbound::glam::Vec3;
use trackbound::host::{BodyId, Carrier, Facets, Hit, LooseBody, Probe, Queries};
use trackbound_parry::queries::{Meeting, cast, probe_bounds};

use super::{Collider, Mirror, Mobility, PieceId, body_id, rid_of};

trackbound::parry_facets!(parry3d);

/// The mirror, lent to the simulation for half a tick. A question may have it learn more of the world.
pub struct Lent<'a>(RefCell<&'a mut Mirror>);

impl PieceId {
    fn to_number(self) -> u64 {
        u64::from(self.slot) << 32 | u64::from(self.index)
    }

    fn from_number(number: u64) -> Self {
        Self { slot: (number >> 32) as u32, index: number as u32 }
    }
}

impl Mirror {
    pub fn lend(&mut self) -> Lent<'_> {
        Lent(RefCell::new(self))
    }

    /// A test of whether a `vehicle` can meet a collider, by their layers and their collision exceptions.
    pub(super) fn can_meet(&self, vehicle: BodyId) -> impl Fn(&Collider) -> bool {
        let mask = self.masks.get(&vehicle);
        move |collider| {
            mask.is_some_and(|mask| mask.layers & collider.layers != 0 && !mask.exceptions.contains(&collider.rid))
                && !collider.exceptions.contains(&rid_of(vehicle))
        }
    }

    /// Gives a `hit` on a `triangle` of the shape with this `id` its ground and its motion.
    fn describe(&self, id: PieceId, triangle: u32, mut hit: Hit) -> Option<Hit> {
        let (collider, piece) = self.piece(id)?;
        let of_prop = self.props.get(&collider.rid).map(|ground| ground.at(triangle as usize));
        of_prop.or(piece.ground).unwrap_or(collider.ground).describe(&mut hit);
        hit.velocity = collider.velocity_at(hit.point);
        if collider.mobility != Mobility::Fixed {
            let body = &collider.body;
            hit.carrier = Some(Carrier::new(body_id(collider.rid), body.position, body.rotation, collider.mass));
        }
        Some(hit)
    }
}

impl Collider {
    /// The velocity of the body's surface at a `point`, in m/s.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.body.velocity + self.body.angular_velocity.cross(point - self.body.position)
    }
}

impl Queries for Lent<'_> {
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        let bounds = probe_bounds(probe);
        let mut mirror = self.0.borrow_mut();
        let found = mirror.survey(&bounds);
        let can_meet = mirror.can_meet(vehicle);
        let mut first: Option<(PieceId, Meeting)> = None;
        for (id, collider, piece) in mirror.within(found, bounds) {
            let is_skipped = probe.skips_loose && collider.mobility == Mobility::Loose;
            if !is_skipped && collider.layers & probe.layers != 0 && can_meet(collider) {
                let reach = first.as_ref().map_or(probe.reach, |(_, meeting)| meeting.travel);
                let meeting = piece.solid.as_ref().and_then(|solid| cast(probe, reach, solid, &piece.pose));
                first = meeting.map(|meeting| (id, meeting)).or(first);
            }
        }
        let (id, meeting) = first?;
        mirror.describe(id, meeting.triangle, probe.hit(meeting.travel, meeting.normal)?)
    }

    fn gather_facets(&self, vehicle: BodyId, facets: &mut Facets) {
        let region = *facets.region();
        let [min, max] = region.bounds();
        let bounds = Aabb::new(min, max);
        let mut mirror = self.0.borrow_mut();
        let found = mirror.survey(&bounds);
        let can_meet = mirror.can_meet(vehicle);
        for (id, collider, piece) in mirror.within(found, bounds) {
            let is_in_region = region.may_meet(piece.bounds.mins, piece.bounds.maxs);
            let Some(solid) = piece.solid.as_ref().filter(|_| is_in_region && can_meet(collider)) else { continue };
            if collider.mobility == Mobility::Fixed {
                add_collider(id.to_number(), collider.layers, solid, &piece.pose, facets);
            } else {
                facets.note_other_ground();
            }
        }
    }

    fn scenery_version(&self, [min, max]: [Vec3; 2]) -> Option<u64> {
        let bounds = Aabb::new(min, max);
        let mut mirror = self.0.borrow_mut();
        let found = mirror.survey(&bounds);
        // The version is a sum of hashes, so that the order of the shapes does not count.
        mirror.within(found, bounds).try_fold(mirror.masks_revision, |version, (_, collider, piece)| {
            let mixed = BuildHasherDefault::<DefaultHasher>::new().hash_one(piece.revision);
            (collider.mobility == Mobility::Fixed).then(|| version.wrapping_add(mixed))
        })
    }

    fn describe_hit(&self, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        self.0.borrow().describe(PieceId::from_number(collider), triangle, hit)
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        self.0.borrow_mut().describe_loose_body(rid_of(body))
    }

    fn can_bump(&self, vehicles: [BodyId; 2]) -> bool {
        self.0.borrow().can_bump(vehicles)
    }
}
