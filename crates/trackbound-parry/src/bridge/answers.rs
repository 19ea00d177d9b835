//! Answers a vehicle's questions from the colliders that an engine lists.

use std::cell::RefCell;

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use trackbound::glam::{Mat3, Vec3};
use trackbound::host::{BodyId, Carrier, Facets, Hit, LooseBody, Probe, Queries, Support};

use super::ledger::Ledger;
use super::survey::{Listed, Survey};
use super::{Dynamics, Engine, Mobility};
use crate::queries::{Meeting, cast, probe_bounds, resting_points};

trackbound::parry_facets!(parry3d);

/// An engine, lent to a simulation for half a tick.
pub(super) struct Answers<'a, E> {
    pub engine: &'a E,
    pub ledger: &'a Ledger,
    pub survey: RefCell<&'a mut Survey>,
}

impl Listed {
    /// Gives a `hit` on a `triangle` of the collider its ground and its motion.
    fn describe(&self, triangle: u32, mut hit: Hit) -> Hit {
        self.shape.ground.at(triangle as usize).describe(&mut hit);
        let collider = &self.collider;
        // A fixed body with a velocity is a conveyor belt.
        hit.velocity = collider.dynamics.velocity_at(hit.point);
        if collider.mobility != Mobility::Fixed {
            let mass = (collider.mobility == Mobility::Dynamic).then_some(collider.dynamics.mass);
            let rotation = collider.dynamics.inertia_rotation;
            hit.carrier = Some(Carrier::new(collider.body, collider.dynamics.centre, rotation, mass));
        }
        hit
    }

    /// Each point at which the collider rests on an `other`.
    fn supports_on(&self, other: &Self) -> impl Iterator<Item = Support> {
        let solids = self.shape.solid.as_ref().zip(other.shape.solid.as_ref());
        let points = solids.map(|(own, under)| resting_points(own, &self.pose, under, &other.pose));
        points.into_iter().flatten().map(|(point, normal)| {
            let mut support = Support::new(point, normal, self.collider.friction.min(other.collider.friction));
            support.velocity = other.collider.dynamics.velocity_at(point);
            support.body = (other.collider.mobility == Mobility::Dynamic).then_some(other.collider.body);
            support
        })
    }
}

impl Dynamics {
    /// The body with no supports, unless it has no mass or is constrained.
    fn to_loose_body(self) -> Option<LooseBody> {
        if self.is_constrained || self.mass <= 0.0 {
            return None;
        }
        let axes = Mat3::from_quat(self.inertia_rotation);
        let inverse = self.inertia.map(|moment| if moment > 0.0 { moment.recip() } else { 0.0 });
        let inv_inertia = axes * Mat3::from_diagonal(inverse) * axes.transpose();
        let inv_mass = Vec3::splat(self.mass.recip());
        Some(LooseBody::new(self.centre, self.velocity, self.angular_velocity, inv_mass, inv_inertia))
    }
}

impl<E: Engine> Queries for Answers<'_, E> {
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        let bounds = probe_bounds(probe);
        let mut survey = self.survey.borrow_mut();
        let answer = survey.ask(self.engine, self.ledger, vehicle, &bounds);
        let mut first: Option<(&Listed, Meeting)> = None;
        for listed in survey.within(answer, bounds) {
            let is_skipped = probe.skips_loose && listed.collider.mobility == Mobility::Dynamic;
            if is_skipped || listed.is_track || listed.collider.layers & probe.layers == 0 {
                continue;
            }
            let reach = first.map_or(probe.reach, |(_, meeting)| meeting.travel);
            let meeting = match &listed.shape.solid {
                Some(solid) => cast(probe, reach, solid, &listed.pose),
                None => self.engine.cast(listed.collider.id, probe).filter(|meeting| meeting.travel <= reach),
            };
            first = meeting.map(|meeting| (listed, meeting)).or(first);
        }
        let (listed, meeting) = first?;
        Some(listed.describe(meeting.triangle, probe.hit(meeting.travel, meeting.normal)?))
    }

    fn gather_facets(&self, vehicle: BodyId, facets: &mut Facets) {
        let region = *facets.region();
        let [min, max] = region.bounds();
        let bounds = Aabb::new(min, max);
        let mut survey = self.survey.borrow_mut();
        let answer = survey.ask(self.engine, self.ledger, vehicle, &bounds);
        for listed in survey.within(answer, bounds) {
            if listed.is_track || listed.bounds.is_some_and(|own| !region.may_meet(own.mins, own.maxs)) {
                continue;
            }
            match (&listed.shape.solid, listed.collider.mobility) {
                (Some(solid), Mobility::Fixed) => {
                    add_collider(listed.collider.id, listed.collider.layers, solid, &listed.pose, facets);
                }
                (None, Mobility::Fixed) => {
                    facets.leave_to_host();
                    facets.note_other_ground();
                }
                _ => facets.note_other_ground(),
            }
        }
    }

    fn describe_hit(&self, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        Some(self.survey.borrow().find(collider)?.describe(triangle, hit))
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        let mut survey = self.survey.borrow_mut();
        let collider = &survey.of_body(body).next()?.collider;
        let mut loose = collider.dynamics.to_loose_body().filter(|_| collider.mobility == Mobility::Dynamic)?;
        let bounds = survey.of_body(body).filter_map(|own| own.bounds).reduce(|a, b| a.merged(&b))?;
        let bounds = bounds.loosened(Support::GAP);
        let answer = survey.ask(self.engine, self.ledger, body, &bounds);
        for other in survey.within(answer, bounds).filter(|other| other.collider.body != body) {
            // Where the body rests on an opaque shape cannot be known.
            other.shape.solid.as_ref()?;
            for support in survey.of_body(body).flat_map(|own| own.supports_on(other)) {
                loose.add_support(support);
            }
        }
        Some(loose)
    }

    fn can_bump(&self, vehicles: [BodyId; 2]) -> bool {
        self.engine.can_bump(vehicles)
    }
}
