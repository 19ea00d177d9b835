//! Tracks in the world.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use trackbound::curve::{Curve, Polyline, Spline};
use trackbound::scene::Stage;
use trackbound::track::{self, Fate, Kind, Network, TrackId};

use crate::pose::{Poses, is_scaled};
use crate::refused::Judge;
use crate::{ToCore, TrackAsset, Trackbound};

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
    /// In metres.
    pub points: Vec<Vec3>,
    /// Whether it curves through them. If not, it runs straight from each to the next.
    pub smooth: bool,
    /// Whether the last leads back to the first.
    pub closed: bool,
    /// Whether it is only ridden from the first towards the last.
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
        if let Some(track) = commands.judge(entity, rail.bake()) {
            commands.entity(entity).try_insert(Track(assets.add(track)));
        }
    }
}

/// The tracks that an entity stands for, in its own space. Its look and its colliders are made from these.
#[derive(Component, Deref)]
pub(crate) struct Laid(pub Arc<Stage>);

/// One entity's tracks in the world.
#[derive(Clone)]
pub(crate) struct Placed {
    pub entity: Entity,
    pub source: Arc<Stage>,
    pub pose: Transform,
    tracks: Arc<Network>,
    /// The world's id for the first of them.
    first: usize,
}

impl Placed {
    fn new(entity: Entity, source: Arc<Stage>, pose: Transform) -> Result<Self, String> {
        if is_scaled(pose) {
            return Err("a `Transform` cannot scale a track: give its file, or its settings, a `scale`".into());
        }
        let tracks = source.tracks.placed(pose.translation.to_core().as_dvec3(), pose.rotation.to_core().as_dquat());
        Ok(Self { entity, tracks: tracks.map_err(|error| error.to_string())?.into(), source, pose, first: 0 })
    }

    /// The world's id for each of its tracks.
    pub fn ids(&self) -> impl Iterator<Item = TrackId> + use<> {
        (self.first..self.first + self.tracks.tracks().len()).map(TrackId)
    }

    /// What becomes of each of its tracks, if the entity's are `now` these. A reloaded one is known by its name.
    fn fates<'a>(&'a self, now: Option<&'a Self>) -> impl Iterator<Item = Fate> + 'a {
        self.tracks.tracks().iter().enumerate().map(move |(index, track)| match now {
            Some(now) if Arc::ptr_eq(&now.tracks, &self.tracks) => Fate::Kept(TrackId(now.first + index)),
            Some(now) => {
                let namesake = now.tracks.find(track.name()).filter(|_| !track.name().is_empty());
                let heir = now.ids().nth(namesake.map_or(index, |id| id.0));
                heir.map_or(Fate::Gone, Fate::Reshaped)
            }
            None => Fate::Gone,
        })
    }
}

/// What an entity last asked for, whether or not it got it.
#[derive(Component)]
pub(crate) struct Asked(Arc<Stage>, Transform);

/// Gives the simulation the tracks of all the entities, whenever those change.
pub(crate) fn lay_tracks(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    tracks: Query<(Entity, &Track, Option<&Asked>)>,
    (assets, server): (Res<Assets<TrackAsset>>, Res<AssetServer>),
    poses: Poses,
) {
    let mut fresh = Vec::new();
    world.is_loading = false;
    for (entity, track, asked) in &tracks {
        let Some((TrackAsset(source), pose)) = assets.get(&track.0).zip(poses.get(entity)) else {
            world.is_loading |= server.load_state(&track.0).is_loading();
            continue;
        };
        if !asked.is_some_and(|asked| Arc::ptr_eq(&asked.0, source) && asked.1 == pose) {
            commands.entity(entity).try_insert(Asked(source.clone(), pose));
            fresh.extend(commands.judge(entity, Placed::new(entity, source.clone(), pose)));
        }
    }
    if fresh.is_empty() && world.laid.iter().all(|placed| tracks.contains(placed.entity)) {
        return;
    }

    let (mut laid, gone): (Vec<_>, _) = world.laid.iter().cloned().partition(|placed| tracks.contains(placed.entity));
    for placed in gone {
        commands.entity(placed.entity).try_remove::<(Laid, Asked)>();
    }
    for placed in fresh {
        let old = laid.iter().position(|old| old.entity == placed.entity);
        if !old.is_some_and(|old| Arc::ptr_eq(&laid[old].source, &placed.source)) {
            commands.entity(placed.entity).try_insert(Laid(placed.source.clone()));
        }
        match old {
            Some(old) => laid[old] = placed,
            None => laid.push(placed),
        }
    }
    if let Err(error) = world.lay(laid) {
        error!("the tracks could not be changed: {error}");
    }
}

impl Trackbound {
    fn lay(&mut self, mut laid: Vec<Placed>) -> Result<(), trackbound::Error> {
        let mut stage = Stage::new(Network::joined(laid.iter().map(|placed| &*placed.tracks)));
        for placed in &mut laid {
            placed.first = stage.meshes.len();
            // The engine gets its meshes from the entities.
            stage.meshes.extend(placed.ids().map(|id| (id, default())));
            let sections = placed.source.sections.iter();
            stage.sections.extend(sections.map(|(id, section)| (TrackId(placed.first + id.0), section.clone())));
        }
        let now: EntityHashMap<_> = laid.iter().map(|placed| placed.entity).zip(0..).collect();
        let fates: Vec<Fate> = self
            .laid
            .iter()
            .flat_map(|old| old.fates(now.get(&old.entity).map(|&index: &usize| &laid[index])))
            .collect();
        self.sim_mut().set_tracks(stage, &fates)?;
        self.laid = laid;
        self.fates.push(fates);
        Ok(())
    }

    pub(crate) fn placed(&self, entity: Entity) -> Option<&Placed> {
        self.laid.iter().find(|placed| placed.entity == entity)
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
    /// Of its middle along the track, in metres.
    pub distance: f64,
    /// To the right, in metres.
    pub offset: f64,
    /// Above its ride height, in metres.
    pub drop: f64,
    /// In m/s. Negative rolls backwards.
    pub speed: f64,
}

impl OnTrack {
    /// At rest on the centre line, `distance` metres along.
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
        let laid = world.laid.iter().filter(|placed| self.entity.is_none_or(|entity| entity == placed.entity));
        let all = laid.flat_map(Placed::ids).filter_map(|id| Some((id, world.tracks().get(id)?)));
        let named = all.filter(|(_, track)| self.name.as_ref().is_none_or(|name| name == track.name()));
        named.min_by_key(|(_, track)| track.kind() != kind).map(|(id, _)| id).ok_or_else(|| match &self.name {
            Some(name) => format!("there is no track called {name:?} to start on"),
            None => "there is no track to start on".to_owned(),
        })
    }
}
