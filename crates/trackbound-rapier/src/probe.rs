//! What a wheel finds among the game's colliders.

use rapier3d::parry::query::{ShapeCastOptions, ShapeCastStatus};
use rapier3d::prelude::*;
use trackbound::host::{BodyId, Carrier, Hit, Probe};

use crate::host::{RapierHost, id_of};
use crate::layers::ALL as OURS;

impl RapierHost {
    /// The first of the game's colliders and the props that a `probe` hits. A [chase camera](trackbound::view::ChaseCamera::follow_among)
    /// finds walls by it.
    pub fn first_ground(&self, probe: &Probe) -> Option<Hit> {
        self.find_ground(None, probe)
    }

    /// Casts a ray or a sphere at the game's colliders and the props, but for those on a `vehicle`, and describes the first
    /// that it hits.
    pub(crate) fn find_ground(&self, vehicle: Option<BodyId>, probe: &Probe) -> Option<Hit> {
        let ground =
            QueryFilter { exclude_rigid_body: vehicle.map(Self::handle), ..QueryFilter::new().exclude_sensors() };
        // A query by groups would also ask the collider's own filter, which wheels ignore.
        let layers = Group::from_bits_truncate(probe.layers) - OURS;
        let is_ground = |_, collider: &Collider| collider.collision_groups().memberships.intersects(layers);
        let mut ground = ground.predicate(&is_ground);
        ground.flags.set(QueryFilterFlags::EXCLUDE_DYNAMIC, probe.skips_loose);
        let (handle, triangle, travel, normal) = if probe.radius == 0.0 {
            let ray = Ray::new(probe.origin, probe.direction);
            let (handle, found) = self.world.cast_ray_and_get_normal(&ray, probe.reach, true, ground)?;
            (handle, found.subshape, found.time_of_impact, found.normal)
        } else {
            let from = Pose::from_translation(probe.origin);
            let options = ShapeCastOptions::with_max_time_of_impact(probe.reach);
            let found = self.world.cast_shape(&from, probe.direction, &Ball::new(probe.radius), options, ground);
            let (handle, found) =
                found.filter(|(_, found)| found.status != ShapeCastStatus::PenetratingOrWithinTargetDist)?;
            (handle, found.subshape1, found.time_of_impact, found.normal1)
        };
        let mut hit = probe.hit(travel, normal)?;
        let collider = self.world.colliders.get(handle)?;
        self.registry.material(handle, collider, triangle).describe(&mut hit);
        if let Some(parent) = collider.parent()
            && let Some(rigid) = self.world.bodies.get(parent)
            && !rigid.is_fixed()
        {
            let mass = rigid.is_dynamic().then(|| rigid.mass());
            hit.velocity = rigid.velocity_at_point(hit.point);
            hit.carrier = Some(Carrier::new(id_of(parent), rigid.translation(), rigid.position().rotation, mass));
        }
        Some(hit)
    }
}
