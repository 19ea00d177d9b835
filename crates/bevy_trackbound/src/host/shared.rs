//! What the adapters of both engines have in common.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use trackbound::host::{BodyId, HullContacts, Queries, Scenery};
use trackbound::track::{Mesh, TrackId};

use crate::children::MarkedChildren;
use crate::layers;
use crate::prop::{OwnCollider, TrackCollider};
use crate::track::BakedTracks;
use crate::world::{Trackbound, entity_of};

/// The fixed schedule that has an engine's `step`. If it steps once a frame, `advice` is logged.
pub fn fixed_schedule(app: &App, step: impl SystemSet + Clone, advice: &str) -> Option<InternedScheduleLabel> {
    let has_step = |label: &InternedScheduleLabel| {
        app.get_schedule(*label).is_some_and(|schedule| schedule.graph().system_sets.contains(step.clone()))
    };
    if [Update.intern(), PostUpdate.intern(), FixedPreUpdate.intern()].iter().any(has_step) {
        error!(
            "vehicles will not meet your colliders: the physics must step in FixedUpdate or FixedPostUpdate. {advice}"
        );
    }
    [FixedUpdate.intern(), FixedPostUpdate.intern()].into_iter().find(has_step)
}

/// What an engine can tell of its colliders, besides its answers to each vehicle.
pub trait Probes: Queries {
    /// What there is for probes to meet.
    fn scenery(&self) -> Scenery;

    /// What the engine's last step found pushing a `vehicle`.
    fn hull_contacts(&self, vehicle: Entity) -> HullContacts;
}

/// Runs the part of a tick that comes before the engine's step, on the engine's `colliders`.
pub fn begin_tick(world: &mut Trackbound, colliders: &impl Probes) {
    world.host_mut().set_scenery(colliders.scenery());
    world.sim_mut().begin_tick_with(colliders);
}

/// Runs the part of a tick that comes after the engine's step, on the engine's `colliders`.
pub fn end_tick(world: &mut Trackbound, colliders: &impl Probes) {
    world.host_mut().set_scenery(colliders.scenery());
    world.host_mut().read_hull_contacts(|id: BodyId| colliders.hull_contacts(entity_of(id)));
    world.sim_mut().end_tick_with(colliders);
}

/// The layers that a hull meets: the game's own from the `filter` that it has, and perhaps the tracks'.
pub const fn hull_filter(filter: u32, meets_tracks: bool) -> u32 {
    let game_layers = filter & !layers::ALL;
    if meets_tracks { game_layers | layers::TRACK } else { game_layers }
}

/// A vehicle's child that is its bumper.
#[derive(Component, Default)]
pub struct Bumper;

/// A track's child that is a collider of ours.
#[derive(Component, Default)]
#[require(TrackCollider, Transform)]
pub struct TrackMesh;

/// Gives each track that is new or changed a child for each of the colliders that `collide` makes of its meshes.
pub fn add_track_colliders<B: Bundle>(
    collide: impl Fn(&Mesh) -> Vec<B>,
) -> impl Fn(Commands, Query<(Entity, &BakedTracks), (Changed<BakedTracks>, Without<OwnCollider>)>, MarkedChildren<TrackMesh>)
{
    move |mut commands, tracks, old| {
        for (entity, stage) in &tracks {
            old.despawn(&mut commands, entity);
            let meshes = (0..stage.tracks.tracks().len()).map(|id| stage.collision_mesh(TrackId(id)));
            for collider in meshes.flat_map(|mesh| collide(&mesh)) {
                commands.spawn((TrackMesh, collider, ChildOf(entity)));
            }
        }
    }
}

/// Writes the functions that make Trackbound's shapes in the version of Parry that is called `parry` there.
macro_rules! shapes {
    () => {
        use bevy::prelude::*;
        use parry::bounding_volume::Aabb;
        use parry::math::Pose;
        use parry::query::PointQuery;
        use parry::shape::{HeightField, HeightFieldFlags, Shape, SharedShape, TriMeshFlags};
        use parry::utils::Array2;
        use trackbound::scene::Solid;
        use trackbound::vehicle::Settings;

        use crate::convert::ToBevy;

        pub fn hull(settings: &Settings) -> SharedShape {
            let hull = settings.hull_shape();
            let corners: Vec<Vec3> = hull.corners.iter().map(|corner| corner.to_bevy()).collect();
            // Points that lie in one plane make no solid, and get the box round them.
            let convex = (!corners.is_empty()).then(|| SharedShape::round_convex_hull(&corners, hull.rounding));
            convex.flatten().unwrap_or_else(|| {
                let [x, y, z] = hull.solid_half().to_array();
                let cuboid = match hull.rounding {
                    0.0 => SharedShape::cuboid(x, y, z),
                    rounding => SharedShape::round_cuboid(x, y, z, rounding),
                };
                SharedShape::compound(vec![(Pose::from_translation(hull.centre.to_bevy()), cuboid)])
            })
        }

        pub fn bumper(settings: &Settings) -> SharedShape {
            let bumper = settings.bumper();
            SharedShape::capsule(bumper.ends[0].to_bevy(), bumper.ends[1].to_bevy(), bumper.radius)
        }

        trackbound::parry_facets!(parry);

        /// A track's mesh, with these `flags`.
        pub fn mesh(mesh: &trackbound::track::Mesh, flags: TriMeshFlags) -> Option<SharedShape> {
            mesh.check().ok()?;
            trimesh(mesh, flags | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES)
        }

        fn trimesh(mesh: &trackbound::track::Mesh, flags: TriMeshFlags) -> Option<SharedShape> {
            let vertices = mesh.positions.iter().copied().map(Vec3::from).collect();
            SharedShape::trimesh_with_flags(vertices, mesh.triangles.clone(), flags).ok()
        }

        /// The index of the triangle that a `point` is on, if a `shape` at this `pose` is a mesh.
        pub fn triangle_at(shape: &dyn Shape, pose: &Pose, point: Vec3) -> Option<u32> {
            /// A hit is within this many metres of its triangle.
            const REACH: f32 = 0.05;

            let mesh = shape.as_trimesh()?;
            let point = pose.inverse_transform_point(point);
            let near = Aabb::from_half_extents(point, Vec3::splat(REACH));
            let distance = |index: u32| (index, mesh.triangle(index).distance_to_local_point(point, true));
            let nearest = mesh.bvh().intersect_aabb(&near).map(distance).min_by(|a, b| a.1.total_cmp(&b.1));
            nearest.map(|(index, _)| index)
        }

        pub fn solid(solid: &Solid) -> Option<SharedShape> {
            match solid {
                Solid::Plane => Some(SharedShape::halfspace(Vec3::Y)),
                Solid::Box(size) => Some(SharedShape::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z)),
                Solid::Ball(radius) => Some(SharedShape::ball(*radius)),
                Solid::HeightField(size, rows) => {
                    let heights = Array2::from_fn(rows.len(), rows.first()?.len(), |row, column| rows[row][column]);
                    let scale = vec3(size.x, 1.0, size.y);
                    Some(SharedShape::new(HeightField::with_flags(
                        heights,
                        scale,
                        HeightFieldFlags::FIX_INTERNAL_EDGES,
                    )))
                }
                Solid::Mesh(level) => trimesh(level.mesh(), TriMeshFlags::empty()),
                _ => SharedShape::convex_hull(&solid.mesh().positions.into_iter().map(Vec3::from).collect::<Vec<_>>()),
            }
        }
    };
}

pub(super) use shapes;
