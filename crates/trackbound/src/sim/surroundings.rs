//! A host, from one vehicle's point of view.

use glam::Vec3;

use super::props::{PropId, Props};
use super::{Host, ground};
use crate::vehicle::{BodyId, Facets, Hit, Knock, LooseBody, Probe, Surroundings, World};

/// What answers a vehicle's questions about the colliders of a host `H`. Each method is as that of [`Host`].
pub(super) trait Answers<H> {
    fn probe(&self, host: &H, vehicle: BodyId, probe: &Probe) -> Option<Hit>;
    fn gather_facets(&self, host: &H, vehicle: BodyId, facets: &mut Facets);
    fn scenery_version(&self, host: &H, bounds: [Vec3; 2]) -> Option<u64>;
    fn describe_hit(&self, host: &H, collider: u64, triangle: u32, hit: Hit) -> Option<Hit>;
    fn loose_body(&self, host: &H, body: BodyId) -> Option<LooseBody>;
    fn can_bump(&self, host: &H, vehicles: [BodyId; 2]) -> bool;
}

/// The host's own answers. They serve unless the game has lent others for a tick.
pub(super) struct OwnAnswers;

impl<H: Host> Answers<H> for OwnAnswers {
    #[inline]
    fn probe(&self, host: &H, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        host.probe(vehicle, probe)
    }

    fn gather_facets(&self, host: &H, vehicle: BodyId, facets: &mut Facets) {
        host.gather_facets(vehicle, facets);
    }

    #[inline]
    fn scenery_version(&self, host: &H, bounds: [Vec3; 2]) -> Option<u64> {
        host.scenery_version(bounds)
    }

    #[inline]
    fn describe_hit(&self, host: &H, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        host.describe_hit(collider, triangle, hit)
    }

    fn loose_body(&self, host: &H, body: BodyId) -> Option<LooseBody> {
        host.loose_body(body)
    }

    fn can_bump(&self, host: &H, vehicles: [BodyId; 2]) -> bool {
        host.can_bump(vehicles)
    }
}

/// What one vehicle of a simulation has round it.
pub(super) struct HostSurroundings<'a, H, A> {
    pub host: &'a H,
    pub answers: &'a A,
    pub vehicle: BodyId,
    pub props: &'a Props,
    /// The simulation's time, in seconds.
    pub time: f64,
}

impl<H, A> HostSurroundings<'_, H, A> {
    /// Adds the velocity of any waves to a `hit`. To the host, they are fixed ground that has a new shape on each tick.
    #[inline]
    fn with_waves(&self, mut hit: Hit) -> Hit {
        if let Some((_, prop)) = ground::split_tag(hit.tag).and_then(|(id, _)| self.props.find(PropId(id))) {
            hit.velocity += prop.wave_velocity(hit.point, self.time);
        }
        hit
    }
}

impl<H: Host, A: Answers<H>> HostSurroundings<'_, H, A> {
    /// A `world` as the vehicle sees it, with the host's colliders and its own gravity.
    #[inline]
    pub fn within<'a>(&'a self, world: World<'a>) -> World<'a> {
        world.with_surroundings(self).with_gravity(self.host.gravity(self.vehicle).unwrap_or(world.gravity))
    }
}

impl<H: Host, A: Answers<H>> Surroundings for HostSurroundings<'_, H, A> {
    #[inline]
    fn probe(&self, probe: &Probe) -> Option<Hit> {
        self.answers.probe(self.host, self.vehicle, probe).map(|hit| self.with_waves(hit))
    }

    #[inline]
    fn has_ground(&self) -> bool {
        self.host.has_ground()
    }

    #[inline]
    fn has_magnet(&self) -> bool {
        self.host.has_magnet()
    }

    #[inline]
    fn is_hull_down(&self) -> bool {
        self.host.is_hull_down(self.vehicle)
    }

    fn knock(&self) -> Option<Knock> {
        self.host.knock(self.vehicle)
    }

    fn gather_facets(&self, facets: &mut Facets) {
        self.answers.gather_facets(self.host, self.vehicle, facets);
    }

    fn scenery_version(&self, bounds: [Vec3; 2]) -> Option<u64> {
        self.answers.scenery_version(self.host, bounds)
    }

    fn describe_hit(&self, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        self.answers.describe_hit(self.host, collider, triangle, hit).map(|hit| self.with_waves(hit))
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        self.answers.loose_body(self.host, body)
    }
}
