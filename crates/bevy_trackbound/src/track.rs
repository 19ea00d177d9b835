//! Tracks in the world.

use std::sync::Arc;

use bevy::prelude::*;
use trackbound::curve::{Curve, Polyline, Spline};
use trackbound::scene::Stage;
use trackbound::track::{self, Kind, TrackId};

use crate::asset::types::TrackAsset;
use crate::convert::ToCore;
use crate::pose::{Poses, is_scaled};
use crate::refused::{Refusal, ReportRefusal};
use crate::world::Trackbound;

/// The tracks of an asset, placed by this entity's `Transform`, which must not scale them. It gets children that draw
/// them and collide as them, unless it has [`OwnLook`](crate::OwnLook) or [`OwnCollider`](crate::OwnCollider).
///
/// It may be spawned, despawned, moved or reloaded at any time. Each of those indexes all the tracks anew, so for ground
/// that moves on every tick, use a collider.
#[derive(Component, Clone, Debug, Default, Deref, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct Track(pub Handle<TrackAsset>);

/// A rail to grind, through points in this entity's own space. It makes its own [`Track`].
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Rail {
    /// The points that the rail runs through, in metres.
    pub points: Vec<Vec3>,
    /// Whether the rail curves through its points. If not, it runs straight from each to the next.
    pub smooth: bool,
    /// Whether the last point leads back to the first.
    pub closed: bool,
    /// Whether the rail is only ridden from its first point towards the last.
    pub one_way: bool,
}

impl Rail {
    /// A smooth curve through `points`.
    pub fn smooth(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self { smooth: true, ..Self::straight(points) }
    }

    /// Straight lines between `points`.
    pub fn straight(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self { points: points.into_iter().collect(), ..default() }
    }

    /// Sets whether it is [closed](Self::closed).
    #[must_use]
    pub fn with_closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// Sets whether it is [one_way](Self::one_way).
    #[must_use]
    pub fn with_one_way(self, one_way: bool) -> Self {
        Self { one_way, ..self }
    }

    fn bake(&self) -> Result<track::Track, trackbound::Error> {
        let points: Vec<_> = self.points.iter().map(|point| point.to_core().as_dvec3()).collect();
        let rail = track::Rail::default().with_one_way(self.one_way);
        let bake = |line: &dyn Curve| track::Track::builder(line).with_rail(rail).build();
        if self.smooth {
            bake(&Spline::new(&points, self.closed)?)
        } else {
            bake(&Polyline::new(&points, self.closed)?)
        }
    }
}

pub(crate) fn bake_rails(
    mut commands: Commands,
    rails: Query<(Entity, &Rail), Changed<Rail>>,
    mut removed: RemovedComponents<Rail>,
    mut assets: ResMut<Assets<TrackAsset>>,
) {
    for entity in removed.read() {
        commands.entity(entity).try_remove::<Track>();
    }
    for (entity, rail) in &rails {
        if let Some(track) = commands.report(entity, rail.bake()) {
            commands.entity(entity).try_insert(Track(assets.add(track)));
        }
    }
}

/// The tracks that an entity stands for, in its own space. Its look and its colliders are made from these.
#[derive(Component, Deref)]
pub(crate) struct BakedTracks(pub Arc<Stage>);

/// The asset and the pose that an entity's tracks were last placed with, whether or not that was refused.
#[derive(Component)]
pub(crate) struct TriedPlacement {
    source: Arc<Stage>,
    pose: Transform,
}

/// One entity's tracks in the world.
pub(crate) type PlacedTracks = trackbound::scene::PlacedStage<Entity>;

/// Moves the tracks of a `source` to their `entity`'s `pose`.
fn place_tracks(entity: Entity, source: Arc<Stage>, pose: Transform) -> Result<PlacedTracks, Refusal> {
    if is_scaled(pose) {
        return Err("a `Transform` cannot scale a track: give its file, or its settings, a `scale`".into());
    }
    Ok(PlacedTracks::new(entity, source, pose.translation.to_core().as_dvec3(), pose.rotation.to_core().as_dquat())?)
}

/// Gives the simulation the tracks of all the entities, whenever those change.
pub(crate) fn sync_tracks(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    tracks: Query<(Entity, &Track, Option<&TriedPlacement>)>,
    assets: Res<Assets<TrackAsset>>,
    server: Res<AssetServer>,
    poses: Poses,
) {
    let mut changed = Vec::new();
    world.is_loading = false;
    for (entity, track, tried) in &tracks {
        let Some((TrackAsset(source), pose)) = assets.get(&track.0).zip(poses.get(entity)) else {
            world.is_loading |= server.load_state(&track.0).is_loading();
            continue;
        };
        if !tried.is_some_and(|tried| Arc::ptr_eq(&tried.source, source) && tried.pose == pose) {
            commands.entity(entity).try_insert(TriedPlacement { source: source.clone(), pose });
            changed.extend(commands.report(entity, place_tracks(entity, source.clone(), pose)));
        }
    }
    let still_exists = |placed: &PlacedTracks| tracks.contains(placed.owner);
    if changed.is_empty() && world.all_placed().iter().all(still_exists) {
        return;
    }

    let (mut all, gone): (Vec<_>, _) = world.all_placed().iter().cloned().partition(still_exists);
    for placed in gone {
        commands.entity(placed.owner).try_remove::<(BakedTracks, TriedPlacement)>();
    }
    for new in changed {
        let old = all.iter_mut().find(|old| old.owner == new.owner);
        if !old.as_ref().is_some_and(|old| Arc::ptr_eq(&old.source, &new.source)) {
            commands.entity(new.owner).try_insert(BakedTracks(new.source.clone()));
        }
        match old {
            Some(old) => *old = new,
            None => all.push(new),
        }
    }
    if let Err(error) = world.set_tracks(all) {
        error!("the tracks could not be changed: {error}");
    }
}

/// Where a vehicle or a train starts. Changing it, or inserting it again, puts it there. A vehicle without it starts at
/// its `Transform`.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OnTrack {
    /// The entity that has the [`Track`]. By default any will do.
    pub entity: Option<Entity>,
    /// The track's name. By default it is the first that suits: a road for a vehicle, and a coaster for a train.
    pub name: Option<String>,
    /// The distance of the vehicle's or the train's middle along the track, in metres.
    pub distance: f64,
    /// How far to the right of the centre line a vehicle starts, in metres.
    pub offset: f64,
    /// How far above its ride height a vehicle starts, in metres.
    pub drop: f64,
    /// The starting speed, in m/s. Negative rolls backwards.
    pub speed: f64,
}

impl OnTrack {
    /// A start at rest on the centre line, `distance` metres along.
    pub fn at(distance: f64) -> Self {
        Self { distance, ..default() }
    }

    /// Sets the [entity](Self::entity).
    #[must_use]
    pub fn of(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// Sets the [name](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the [offset](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: f64) -> Self {
        Self { offset, ..self }
    }

    /// Sets the [drop](Self::drop).
    #[must_use]
    pub fn with_drop(self, drop: f64) -> Self {
        Self { drop, ..self }
    }

    /// Sets the [speed](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The track that it means: one of this `kind`, if there is a choice.
    pub(crate) fn find(&self, world: &Trackbound, kind: Kind) -> Result<TrackId, String> {
        let is_wanted_owner = |placed: &&PlacedTracks| self.entity.is_none_or(|entity| entity == placed.owner);
        let ids = world.all_placed().iter().filter(is_wanted_owner).flat_map(PlacedTracks::ids);
        let tracks = ids.filter_map(|id| Some((id, world.tracks().get(id)?)));
        let named = tracks.filter(|(_, track)| self.name.as_ref().is_none_or(|name| name == track.name()));
        named
            .min_by_key(|(_, track)| track.kind() != kind && !(track.kind().is_driven() && kind.is_driven()))
            .map(|(id, _)| id)
            .ok_or_else(|| match &self.name {
                Some(name) => format!("there is no track called {name:?} to start on"),
                None => "there is no track to start on".to_owned(),
            })
    }
}
