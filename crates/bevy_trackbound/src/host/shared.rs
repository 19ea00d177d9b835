//! What the adapters of both engines have in common.

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::host::{BodyId, Hit, Probe, Scenery};
use trackbound::track::{Mesh, TrackId};

use crate::children::MarkedChildren;
use crate::layers;
use crate::prop::{Ground, OwnCollider, TrackCollider};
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

/// What an engine can tell of its colliders.
pub trait Probes {
    /// The ground that a `vehicle`'s ray or ball meets first.
    fn probe(&self, vehicle: Entity, probe: &Probe) -> Option<Hit>;

    /// What there is for probes to meet.
    fn scenery(&self) -> Scenery;

    /// Whether the engine's last step found a contact that holds a `vehicle`'s hull up.
    fn is_hull_down(&self, vehicle: Entity) -> bool;
}

/// Runs the part of a tick that comes before the engine's step, on the engine's `colliders`.
pub fn begin_tick(world: &mut Trackbound, colliders: &impl Probes) {
    world.host_mut().set_scenery(colliders.scenery());
    world.sim_mut().begin_tick_with(|id: BodyId, probe: &Probe| colliders.probe(entity_of(id), probe));
}

/// Runs the part of a tick that comes after the engine's step, on the engine's `colliders`.
pub fn end_tick(world: &mut Trackbound, colliders: &impl Probes) {
    world.host_mut().set_scenery(colliders.scenery());
    world.host_mut().read_hull_contacts(|id| colliders.is_hull_down(entity_of(id)));
    world.sim_mut().end_tick_with(|id: BodyId, probe: &Probe| colliders.probe(entity_of(id), probe));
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

/// Gives each track that is new or changed a child for each of its meshes, which `collide` makes a collider.
pub fn add_track_colliders<B: Bundle>(
    collide: impl Fn(&Mesh) -> Option<B>,
) -> impl Fn(Commands, Query<(Entity, &BakedTracks), (Changed<BakedTracks>, Without<OwnCollider>)>, MarkedChildren<TrackMesh>)
{
    move |mut commands, tracks, old| {
        for (entity, stage) in &tracks {
            old.despawn(&mut commands, entity);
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
    /// What there is for probes to meet, if the game `has_colliders` of its own.
    pub fn scenery(&self, has_colliders: bool) -> Scenery {
        if !has_colliders {
            Scenery::Empty
        } else if self.grounds.iter().any(|ground| ground.magnet) {
            Scenery::Magnetic
        } else {
            Scenery::Plain
        }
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

        pub fn mesh(mesh: &trackbound::track::Mesh) -> Option<SharedShape> {
            mesh.check().ok()?;
            let vertices = mesh.positions.iter().copied().map(Vec3::from).collect();
            SharedShape::trimesh_with_flags(vertices, mesh.triangles.clone(), TriMeshFlags::DELETE_DEGENERATE_TRIANGLES)
                .ok()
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
                _ => SharedShape::convex_hull(&solid.mesh().positions.into_iter().map(Vec3::from).collect::<Vec<_>>()),
            }
        }
    };
}

pub(super) use shapes;
