//! What wheels and hulls find among Avian's colliders.

use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::host::{Carrier, Hit, Probe, Scenery, holds_up};

use super::ball_cast::BallCast;
use crate::convert::{ToBevy, ToCore};
use crate::host::shared::{Bumper, Grounds, Probes, hull_filter};
use crate::host::track_colliders::PartOfTrack;
use crate::layers;
use crate::vehicle::component::Vehicle;
use crate::world::{Trackbound, body_id};

/// The filter for the game's own solid colliders, which wheels can stand on.
type GameCollider = (With<Collider>, Without<Sensor>, Without<Vehicle>, Without<Bumper>, Without<PartOfTrack>);
type Moving = (&'static Position, &'static Rotation, &'static LinearVelocity, &'static AngularVelocity);
type Massive = (&'static RigidBody, &'static ComputedMass, &'static ComputedCenterOfMass);

#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    space: SpatialQuery<'w, 's>,
    contacts: Res<'w, ContactGraph>,
    gravity: Res<'w, Gravity>,
    game_colliders: Query<'w, 's, Option<&'static ColliderOf>, GameCollider>,
    shapes: Query<'w, 's, (&'static Collider, &'static Position, &'static Rotation)>,
    tracks: Query<'w, 's, (), With<PartOfTrack>>,
    bodies: Query<'w, 's, (Moving, Massive)>,
    grounds: Grounds<'w, 's>,
}

impl Colliders<'_, '_> {
    fn is_ground(&self, collider: Entity, vehicle: Entity) -> bool {
        self.game_colliders.get(collider).is_ok_and(|of| of.is_none_or(|of| of.body != vehicle))
    }

    /// Where a probe's ball really touches a `collider`, and the normal there, given about how far it will travel.
    fn refine(&self, collider: Entity, probe: &Probe, rough_travel: f32) -> Option<(Entity, f32, Vec3)> {
        let (shape, position, rotation) = self.shapes.get(collider).ok()?;
        let to_local = rotation.0.inverse();
        let cast = BallCast {
            origin: to_local * (probe.origin.to_bevy() - position.0),
            direction: to_local * probe.direction.to_bevy(),
            radius: probe.radius,
            reach: probe.reach,
            rough_travel,
        };
        let (travel, normal) = cast.refine(&**shape.shape_scaled())?;
        Some((collider, travel, rotation.0 * normal))
    }
}

impl Probes for Colliders<'_, '_> {
    fn probe(&self, vehicle: Entity, probe: &Probe) -> Option<Hit> {
        let origin = probe.origin.to_bevy();
        let direction = Dir3::new(probe.direction.to_bevy()).ok()?;
        let filter = SpatialQueryFilter::from_mask(probe.layers & !layers::ALL);
        let is_ground = |collider| self.is_ground(collider, vehicle);
        let (collider, travel, normal) = if probe.radius == 0.0 {
            let found = self.space.cast_ray_predicate(origin, direction, probe.reach, true, &filter, &is_ground)?;
            (found.entity, found.distance, found.normal)
        } else {
            let ball = Collider::sphere(probe.radius);
            let reach = ShapeCastConfig::from_max_distance(probe.reach);
            let found =
                self.space.cast_shape_predicate(&ball, origin, Quat::IDENTITY, direction, &reach, &filter, &is_ground);
            found.and_then(|found| self.refine(found.entity, probe, found.distance))?
        };
        let mut hit = probe.hit(travel, normal.to_core())?;
        let body = self.game_colliders.get(collider).ok()?.map(|of| of.body);
        self.grounds.describe(&mut hit, collider);
        let moving = body.and_then(|body| Some((body, self.bodies.get(body).ok()?)));
        if let Some((body, ((position, rotation, velocity, spin), (kind, mass, centre)))) = moving
            && !kind.is_static()
        {
            let arm = hit.point.to_bevy() - position.0 - rotation.0 * centre.0;
            let mass = kind.is_dynamic().then(|| mass.value());
            hit.velocity = (velocity.0 + spin.cross(arm)).to_core();
            hit.carrier = Some(Carrier::new(body_id(body), position.to_core(), rotation.to_core(), mass));
        }
        Some(hit)
    }

    fn scenery(&self) -> Scenery {
        self.grounds.scenery(!self.game_colliders.is_empty())
    }

    fn is_hull_down(&self, vehicle: Entity) -> bool {
        self.contacts.contact_pairs_with(vehicle).any(|pair| {
            let first_to_second = pair.max_normal_impulse().normalize_or_zero();
            let push = if pair.collider1 == vehicle { -first_to_second } else { first_to_second };
            holds_up(push.to_core(), self.gravity.0.to_core())
        })
    }
}

/// The vehicles whose hulls will hit something in this tick.
///
/// Avian stops a fast body by treating all that is within a tick's travel as an endless plane, so a car would be kicked
/// by a post that it was going to miss, and by the next slab of a flat road. A hull looks that far only once a true sweep
/// has found something in its way.
pub fn look_ahead(
    world: Res<Trackbound>,
    colliders: Colliders,
    hulls: Query<(Entity, &Collider, &CollisionLayers), With<Vehicle>>,
) -> Vec<Entity> {
    /// A hull that goes no further than this in a tick, in metres, is stopped in time with no help.
    const LEAST_SWEEP: f32 = 0.005;

    let sim = world.sim();
    let has_ground = !colliders.game_colliders.is_empty();
    let will_hit = |&(entity, hull, layers): &(Entity, &Collider, &CollisionLayers)| {
        let Some(copy) = sim.host().body(body_id(entity)) else { return false };
        let Ok((direction, length)) = Dir3::new_and_length(copy.body.velocity.to_bevy() * sim.dt() as f32) else {
            return false;
        };
        if length <= LEAST_SWEEP || !(has_ground || copy.filter.track_mesh) {
            return false;
        }
        let Transform { translation, rotation, .. } = copy.body.to_bevy();
        let reach = ShapeCastConfig::from_max_distance(length);
        let filter = SpatialQueryFilter::from_mask(hull_filter(layers.filters.0, copy.filter.track_mesh));
        let is_solid = |collider| colliders.is_ground(collider, entity) || colliders.tracks.contains(collider);
        colliders
            .space
            .cast_shape_predicate(hull, translation, rotation, direction, &reach, &filter, &is_solid)
            .is_some()
    };
    hulls.iter().filter(will_hit).map(|(entity, ..)| entity).collect()
}
