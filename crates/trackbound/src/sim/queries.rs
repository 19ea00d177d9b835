//! How a game that owns its engine tells a [`BufferedHost`] of its colliders.

use glam::Vec3;

#[cfg(doc)]
use super::Host;
use super::Simulation;
use super::buffered::BufferedHost;
use super::surroundings::Answers;
use crate::vehicle::{BodyId, Facets, Hit, LooseBody, Probe};

/// What a game lends a [`BufferedHost`] for half a tick, to tell of its engine's colliders.
///
/// Each method must answer as that of [`Host`] does. A prop that can move must be named by the id that the host knows it by.
pub trait Queries {
    /// The first ground that a `vehicle`'s probe meets.
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit>;

    /// Describes the fixed scenery that a `vehicle`'s hull can hit. By default the engine collides the hull itself.
    fn gather_facets(&self, _vehicle: BodyId, facets: &mut Facets) {
        facets.leave_to_host();
    }

    /// The version of the ground within these `bounds`. By default the engine is asked for its colliders on every tick.
    fn scenery_version(&self, _bounds: [Vec3; 2]) -> Option<u64> {
        None
    }

    /// Fills in a `hit` on a `triangle` of a `collider`. By default the engine casts every ray that hits.
    fn describe_hit(&self, _collider: u64, _triangle: u32, _hit: Hit) -> Option<Hit> {
        None
    }

    /// Describes a dynamic `body` with what it rests on. By default wheels push it in full.
    fn loose_body(&self, _body: BodyId) -> Option<LooseBody> {
        None
    }

    /// Whether two vehicles' bodies that are about to touch may bump. By default all may.
    fn can_bump(&self, _vehicles: [BodyId; 2]) -> bool {
        true
    }
}

/// The answers of a game's queries.
struct Lent<'a, Q>(&'a Q);

impl<Q: Queries> Answers<BufferedHost> for Lent<'_, Q> {
    fn probe(&self, host: &BufferedHost, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        self.0.probe(vehicle, probe).map(|hit| host.with_newest_velocity(hit))
    }

    fn gather_facets(&self, _: &BufferedHost, vehicle: BodyId, facets: &mut Facets) {
        self.0.gather_facets(vehicle, facets);
    }

    fn scenery_version(&self, _: &BufferedHost, bounds: [Vec3; 2]) -> Option<u64> {
        self.0.scenery_version(bounds)
    }

    fn describe_hit(&self, _: &BufferedHost, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        self.0.describe_hit(collider, triangle, hit)
    }

    fn loose_body(&self, _: &BufferedHost, body: BodyId) -> Option<LooseBody> {
        self.0.loose_body(body)
    }

    fn can_bump(&self, _: &BufferedHost, vehicles: [BodyId; 2]) -> bool {
        self.0.can_bump(vehicles)
    }
}

impl Simulation<BufferedHost> {
    /// Runs [`begin_tick`](Self::begin_tick) among the colliders that the engine's `queries` tell of.
    pub fn begin_tick_with(&mut self, queries: &impl Queries) {
        self.host.can_probe = true;
        self.run_before_host(&Lent(queries));
        self.host.can_probe = false;
    }

    /// Runs [`end_tick`](Self::end_tick) among the colliders that the engine's `queries` tell of.
    pub fn end_tick_with(&mut self, queries: &impl Queries) {
        self.host.can_probe = true;
        self.run_after_host(&Lent(queries));
        self.host.can_probe = false;
    }
}
