//! What the adapters of both engines have in common.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::host::Hit;
use trackbound::track::{Mesh, TrackId};

use super::layers;
use crate::parts::Made;
use crate::track::Laid;
use crate::{Ground, OwnCollider, TrackCollider};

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

/// The layers that a hull meets: the game's own from the `filter` that it has, and perhaps the tracks'.
pub const fn hull_filter(filter: u32, meets_tracks: bool) -> u32 {
    let games = filter & !layers::ALL;
    if meets_tracks { games | layers::TRACK } else { games }
}

/// A vehicle's child that is its bumper.
#[derive(Component, Default)]
pub struct Bumper;

/// A track's child that is a collider of ours.
#[derive(Component, Default)]
#[require(TrackCollider, Transform)]
pub struct TrackMesh;

/// Gives each track that is new or changed a child for each of its meshes, which `collide` makes a collider.
pub fn mesh_tracks<B: Bundle>(
    collide: impl Fn(&Mesh) -> Option<B>,
) -> impl Fn(Commands, Query<(Entity, &Laid), (Changed<Laid>, Without<OwnCollider>)>, Made<TrackMesh>) {
    move |mut commands, tracks, old| {
        for (entity, stage) in &tracks {
            old.clear(&mut commands, entity);
            for collider in
                (0..stage.tracks.tracks().len()).filter_map(|id| collide(&stage.collision_mesh(TrackId(id))))
            {
                commands.spawn((TrackMesh, collider, ChildOf(entity)));
            }
        }
    }
}

/// What the game has said of its colliders.
#[derive(SystemParam)]
pub struct Grounds<'w, 's> {
    grounds: Query<'w, 's, &'static Ground>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Grounds<'_, '_> {
    pub fn has_magnet(&self) -> bool {
        self.grounds.iter().any(|ground| ground.magnet)
    }

    /// Fills in a `hit` on a `collider`, from its own [`Ground`] or else that of its nearest ancestor.
    pub fn describe(&self, hit: &mut Hit, collider: Entity) {
        let lineage = [collider].into_iter().chain(self.parents.iter_ancestors(collider));
        let ground = self.grounds.iter_many(lineage).next().copied().unwrap_or_default();
        hit.grip = if ground.grip.is_finite() { ground.grip.max(0.0) } else { 1.0 };
        hit.magnet = ground.magnet;
        hit.tag = collider.to_bits();
    }
}

/// Writes the functions that make Trackbound's shapes in the version of Parry that is called `parry` there.
macro_rules! shapes {
    () => {
        use bevy::prelude::*;
        use parry::math::Pose;
        use parry::shape::{HeightField, HeightFieldFlags, SharedShape, TriMeshFlags};
        use parry::utils::Array2;
        use trackbound::scene::Solid;
        use trackbound::vehicle::Settings;

        use crate::ToBevy;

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

        pub fn mesh(mesh: &trackbound::track::Mesh) -> Option<SharedShape> {
            mesh.check().ok()?;
            let vertices = mesh.positions.iter().copied().map(Vec3::from).collect();
            SharedShape::trimesh_with_flags(vertices, mesh.triangles.clone(), TriMeshFlags::DELETE_DEGENERATE_TRIANGLES)
                .ok()
        }

        pub fn solid(solid: &Solid) -> Option<SharedShape> {
            match solid {
                Solid::Plane => Some(plane()),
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
                _ => SharedShape::convex_hull(&solid.mesh().positions.into_iter().map(Vec3::from).collect::<Vec<_>>()),
            }
        }

        fn plane() -> SharedShape {
            SharedShape::halfspace(Vec3::Y)
        }
    };
}

pub(super) use shapes;
