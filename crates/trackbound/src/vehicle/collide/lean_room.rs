//! How far a bike can lean before its rider, or a wheel that swings out, would be in a wall or a barrier.

use glam::{Vec3, vec3};

use super::stance::Uprights;
use crate::track::Side;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Model;
use crate::vehicle::{Body, Probe, World};

/// What is on either side of a bike.
pub(in crate::vehicle) struct LeanRoom<'a> {
    pub model: &'a Model,
    pub contacts: &'a Contacts,
    pub world: &'a World<'a>,
    /// The bike's body, stood upright.
    pub upright: Body,
}

impl LeanRoom<'_> {
    /// As much of a `lean` to the right as there is room for, in radians.
    pub fn limit(&self, lean: f32) -> f32 {
        let chassis = &self.model.chassis;
        let hull = &chassis.hull;
        let inwards = Vec3::X * lean.signum();
        let inside = self.room(inwards);
        let outside = self.room(-inwards);
        let for_head = most_lean(inside, hull.extent(inwards), hull.extent(Vec3::Y));
        let for_belly = most_lean(outside, hull.extent(-inwards), hull.extent(Vec3::NEG_Y));
        let for_tyres = most_lean(outside, 0.0, chassis.ride_height);
        lean.abs().min(for_head).min(for_belly).min(for_tyres).copysign(lean)
    }

    /// The metres from the bike's middle plane to the nearest wall or barrier that is one `way` from it. They are measured
    /// at both ends of the hull, and as high as the hubs. A height that went with the lean would find a low wall only now and then.
    fn room(&self, way: Vec3) -> f32 {
        let hull = &self.model.chassis.hull;
        let wheel_radius = self.model.settings.wheels.first().map_or(0.0, |wheel| wheel.radius);
        let height = wheel_radius - self.model.chassis.ride_height;
        let way = self.upright.rotation * way;
        let ends = [-hull.extent(Vec3::NEG_Z), hull.extent(Vec3::Z)];
        let arms = ends.map(|z| self.upright.rotation * vec3(0.0, height, z));
        let distances = arms.into_iter().flat_map(|arm| [self.to_barrier(arm, way), self.to_wall(arm, way)]);
        distances.flatten().fold(f32::INFINITY, f32::min)
    }

    /// The metres along a unit `way` to the road's barrier, from the end of an `arm` from the centre of mass.
    fn to_barrier(&self, arm: Vec3, way: Vec3) -> Option<f32> {
        let centre = self.contacts.track_point.as_ref().filter(|centre| centre.is_above)?;
        let track = self.world.tracks.get(centre.track)?;
        let point = centre.project_arm(track, arm);
        let rightwards = point.across.dot(way.as_dvec3());
        let side = Side::of(rightwards);
        let (edge, _) = track.outer_width(point.place.distance, side);
        let is_under_top = point.place.height.max(0.0) < track.barrier(point.place.distance, side);
        let distance = (edge - side.sign() * point.place.offset) / rightwards.abs();
        (is_under_top && point.overrun == 0.0).then_some(distance as f32)
    }

    /// The metres along a unit `way` to a wall of the host's, from the end of an `arm` from the centre of mass.
    fn to_wall(&self, arm: Vec3, way: Vec3) -> Option<f32> {
        let surroundings = self.world.surroundings;
        if !surroundings.has_ground() {
            return None;
        }
        let chassis = &self.model.chassis;
        let reach = libm::hypotf(0.5 * chassis.hull.size().x, chassis.hull.extent(Vec3::Y)).max(chassis.ride_height);
        let ray = Probe::ray(self.upright.position + arm, way, reach, self.model.settings.ground_layers);
        let hit = self.contacts.nearby.probe(surroundings, &Probe { skips_loose: true, ..ray })?;
        let is_wall = Uprights::new(self.contacts, &self.upright, self.world.gravity).is_wall(hit.normal);
        is_wall.then(|| hit.point.distance(ray.origin))
    }
}

/// The lean at which a corner first reaches `room` metres to the side, in radians. Upright, that corner is `half_width`
/// metres to the side of the centre of mass, and `height` metres over or under it.
fn most_lean(room: f32, half_width: f32, height: f32) -> f32 {
    let radius = libm::hypotf(half_width, height);
    if room >= radius {
        return f32::INFINITY;
    }
    (libm::asinf((room / radius).max(0.0)) - libm::atan2f(half_width, height)).max(0.0)
}
