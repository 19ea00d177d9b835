//! The fixed props of a stage, for supports to stand on and to keep clear of.

use std::borrow::Cow;

use glam::{DVec3, Vec3};

use crate::math::{Aabb, Bvh};
use crate::scene::{LevelPlan, Movement, Prop, Solid, ray_to_triangle};

/// A ray is tried against a plane or a height field at places this many metres apart.
const TERRAIN_STEP: f64 = 0.5;
/// An endless plane is taken to reach this many metres from its origin.
const PLANE_REACH: f64 = 1e7;

/// The props that stand still.
pub(super) struct Scenery<'a> {
    /// Each prop, with its solid as that is at the start.
    props: Vec<(&'a Prop, Cow<'a, Solid>)>,
    tree: Bvh,
}

impl<'a> Scenery<'a> {
    pub fn of(props: &'a [Prop]) -> Self {
        let still = props.iter().filter(|prop| prop.movement == Movement::Fixed && !prop.is_shifting());
        let solid_of = |prop: &'a Prop| prop.waves_at(0.0).map_or(Cow::Borrowed(&prop.solid), Cow::Owned);
        let props: Vec<_> = still.map(|prop| (prop, solid_of(prop))).collect();
        Self { tree: Bvh::new(props.iter().map(|(prop, solid)| bounds(prop, solid))), props }
    }

    /// How many metres a straight line gets on its way `from` one point `to` another, if it meets a prop.
    pub fn first_hit(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let (direction, reach) = (to - from).normalize_and_length();
        let mut first = None;
        self.tree.all(Aabb::EMPTY.with(from).with(to), |index| {
            let (prop, solid) = &self.props[index];
            let to_own = prop.rotation.as_dquat().conjugate();
            let origin = to_own * (from - prop.position.as_dvec3());
            first = cast_ray(solid, origin, to_own * direction, first.unwrap_or(reach)).or(first);
            true
        });
        first
    }
}

/// A box round a `prop` that has this `solid`, in world space.
fn bounds(prop: &Prop, solid: &Solid) -> Aabb {
    if let Some(plan) = LevelPlan::of(prop) {
        return plan.bounds().iter().map(|corner| corner.as_dvec3()).fold(Aabb::EMPTY, Aabb::with);
    }
    let radius = match solid {
        Solid::Box(size) | Solid::Ramp(size) => size.length().into(),
        Solid::Ball(radius) => (*radius).into(),
        Solid::HeightField(size, rows) => {
            let tallest = rows.iter().flatten().fold(0.0, |tallest, height| height.abs().max(tallest));
            (size.length() + tallest).into()
        }
        _ => PLANE_REACH,
    };
    Aabb::EMPTY.with(prop.position.as_dvec3()).padded(radius)
}

/// How many metres a ray goes before it meets a `solid`, if that is within its `reach`. The ray is in the solid's own
/// frame, and has a unit `direction`.
fn cast_ray(solid: &Solid, origin: DVec3, direction: DVec3, reach: f64) -> Option<f64> {
    match solid {
        Solid::Mesh(level) => Some(level.cast_ray(origin.as_vec3(), direction.as_vec3(), reach as f32)?.0.into()),
        Solid::Plane | Solid::HeightField(..) => cast_at_terrain(solid, origin, direction, reach),
        _ => {
            let mesh = solid.mesh();
            let corner = |index: u32| Vec3::from(mesh.positions[index as usize]).as_dvec3();
            let hits =
                mesh.triangles.iter().filter_map(|indices| ray_to_triangle(origin, direction, indices.map(corner)));
            hits.filter(|&travel| travel <= reach).reduce(f64::min)
        }
    }
}

/// As [`cast_ray`], for a `terrain` that has a height at each place. A ray meets it only from above, so a track may run in a tunnel.
fn cast_at_terrain(terrain: &Solid, origin: DVec3, direction: DVec3, reach: f64) -> Option<f64> {
    let height_after = |travel: f64| {
        let point = origin + direction * travel;
        Some(point.y - terrain.height_at(point.x, point.z)?)
    };
    let mut last_above = None;
    for travel in super::markings::steps(0.0..reach, TERRAIN_STEP) {
        match (height_after(travel), last_above) {
            (Some(height), _) if height > 0.0 => last_above = Some((travel, height)),
            (Some(height), Some((before, over))) => return Some(before + (travel - before) * over / (over - height)),
            _ => last_above = None,
        }
    }
    None
}
