//! Plain data that names tracks, props and vehicles: what a scene file holds, key for key.
//!
//! Angles here are in degrees, as in files. An error's path is made of the same keys, so a reader can point at the
//! line.

mod bake;
mod design;
mod level;
mod model;
mod overrides;
mod piece;
mod placed;
mod point;
mod prop;
mod race;
mod rail;
mod room;
#[cfg(feature = "schema")]
mod schema;
mod section;
#[cfg(feature = "serde")]
mod shorthand;
mod solids;
mod spread;
mod strip;
mod track;
mod transition;
mod vehicle;
mod waves;
mod zone;

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

pub use design::DesignEntry;
pub(crate) use level::ray_to_triangle;
pub use level::{Geometry, Level, LevelPlan, LevelSurface, MeshPart, Scale, SurfaceEntry, name_matches};
pub use model::Model;
pub use overrides::{BuildError, Overrides, TrackOverrides, VehicleChoice, VehicleOverrides};
pub use piece::PieceEntry;
pub use placed::PlacedStage;
pub use point::{Line, Point};
pub use prop::{Movement, Prop, PropEntry, PropKind, Solid};
pub use race::RaceEntry;
pub use rail::{EdgeEntry, RailEntry};
#[cfg(feature = "schema")]
pub use schema::{scene_schema, vehicle_schema};
pub use section::{Barriers, Shape};
pub use spread::Copies;
pub use strip::StripEntry;
pub use track::{Axis, Rotation, TrackEntry};
pub use transition::{Amount, Free, TransitionEntry};
pub use vehicle::{LegEntry, Starter, VehicleEntry};
pub use waves::Wave;
pub use zone::{JunctionEntry, Link, ZoneEntry};

use crate::coaster::{Comfort, Ride, RideSection, TrainEntrant};
use crate::error::{Allowed, refuse_any, refuse_unknown_format};
use crate::race::{Entrant, Rules};
use crate::track::{Fate, Junction, Mesh, Network, TrackId};
use crate::{Error, GRAVITY, Value};

/// The newest version of the scene format, and the one that is written.
pub const FORMAT: u32 = 1;

/// A world to simulate.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Scene {
    /// The version of the scene format.
    pub format: u32,
    /// The name that reports call the scene by.
    pub name: String,
    /// The scene's gravity, in m/s².
    pub gravity: Gravity,
    /// The scene's tracks.
    pub track: Vec<TrackEntry>,
    /// Where the tracks lead onto each other, besides their own splits and merges.
    pub junction: Vec<JunctionEntry>,
    /// The scene's ground, levels, boxes, ramps and platforms.
    pub prop: Vec<PropEntry>,
    /// The scene's vehicles.
    pub vehicle: Vec<VehicleEntry>,
    /// The rules that make the scene a race.
    pub race: Option<RaceEntry>,
    /// Changes to the limits that the trains' riders are checked against, by the keys of [`Comfort`].
    #[cfg_attr(feature = "schema", schemars(schema_with = "schema::of_comfort"))]
    pub comfort: BTreeMap<String, Value>,
}

/// Gravity, as a file may give it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(untagged, expecting = "expected a strength such as 9.81, or a vector such as [0, -9.81, 0]")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Gravity {
    /// The strength of a gravity that points down −Y, in m/s².
    Down(f64),
    /// A gravity that points any way, in m/s².
    Vector(#[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))] DVec3),
}

impl Default for Scene {
    fn default() -> Self {
        let gravity = Gravity::Down(-GRAVITY.y);
        Self {
            format: FORMAT,
            name: String::new(),
            gravity,
            track: Vec::new(),
            junction: Vec::new(),
            prop: Vec::new(),
            vehicle: Vec::new(),
            race: None,
            comfort: BTreeMap::new(),
        }
    }
}

/// A scene that has been checked and baked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The baked tracks, in the scene's order.
    pub tracks: Network,
    /// The gravity, in m/s².
    pub gravity: DVec3,
    /// The free vehicles, in the scene's order.
    pub entrants: Vec<Entrant>,
    /// The trains, in the scene's order.
    pub trains: Vec<TrainEntrant>,
    /// Every track's ride sections, in the scene's order.
    pub sections: Vec<(TrackId, RideSection)>,
    /// The rules of the race.
    pub rules: Rules,
    /// The limits that the trains' riders are checked against.
    pub comfort: Comfort,
    /// The props, in the scene's order.
    pub props: Vec<Prop>,
    /// The meshes that the host gets in place of tracks' own. An empty mesh gives the host none at all.
    pub meshes: BTreeMap<TrackId, Mesh>,
}

impl Stage {
    /// A stage of these `tracks` under standard gravity, with nothing on them.
    pub fn new(tracks: Network) -> Self {
        Self {
            gravity: GRAVITY,
            tracks,
            entrants: Vec::new(),
            trains: Vec::new(),
            sections: Vec::new(),
            rules: Rules::default(),
            comfort: Comfort::standard(),
            props: Vec::new(),
            meshes: BTreeMap::new(),
        }
    }

    /// Sets the [gravity](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: DVec3) -> Self {
        Self { gravity, ..self }
    }

    /// Gives the host a game's own `mesh` for a track. Crates land on that, and vehicles still ride the true surface.
    #[must_use]
    pub fn with_mesh(mut self, track: TrackId, mesh: Mesh) -> Self {
        self.meshes.insert(track, mesh);
        self
    }

    /// What a host gets for a track: the game's own [mesh](Self::meshes), or else the track's.
    pub fn collision_mesh(&self, track: TrackId) -> Mesh {
        let own = || self.tracks.get(track).map(|track| track.collision_mesh().parted());
        self.meshes.get(&track).cloned().or_else(own).unwrap_or_default()
    }

    /// Sets the [rules](Self::rules).
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Adds a train.
    #[must_use]
    pub fn with_train(mut self, train: TrainEntrant) -> Self {
        self.trains.push(train);
        self
    }

    /// Adds a prop.
    #[must_use]
    pub fn with_prop(mut self, prop: Prop) -> Self {
        self.props.push(prop);
        self
    }

    /// Adds an entrant.
    #[must_use]
    pub fn with_entrant(mut self, entrant: Entrant) -> Self {
        self.entrants.push(entrant);
        self
    }
}

impl Scene {
    /// What becomes of the track at the index `old` in an `edited` scene, where it is the `heir`.
    pub fn fate_in(&self, edited: &Self, old: usize, heir: TrackId) -> Fate {
        // A track that is drawn from another one changes with that, and one that is shaped by forces changes with gravity.
        let stands_alone = |entry: &&TrackEntry| entry.edge.is_none() && entry.split.is_none() && entry.merge.is_none();
        let entry = self.track.get(old).filter(stands_alone);
        let is_kept = entry.is_some() && entry == edited.track.get(heir.0) && self.gravity == edited.gravity;
        if is_kept { Fate::Kept(heir) } else { Fate::Reshaped(heir) }
    }

    /// Checks everything, bakes the tracks, and works out each vehicle's settings and start.
    ///
    /// # Errors
    /// At the first value that is wrong.
    pub fn build(&self) -> Result<Stage, Error> {
        Self::check_format(self.format)?;
        let gravity = match self.gravity {
            Gravity::Down(strength) => DVec3::new(0.0, -strength, 0.0),
            Gravity::Vector(vector) => vector,
        };
        Allowed::GRAVITY.check_all("gravity", gravity.to_array())?;

        let mut stage = Stage::new(self.network(gravity)?).with_gravity(gravity);
        let sections =
            self.track.iter().enumerate().flat_map(|(id, track)| track.ride.iter().enumerate().map(move |at| (id, at)));
        stage.sections = sections.clone().map(|(id, (_, section))| (TrackId(id), section.clone())).collect();
        let mut ride = Ride::new(&stage.tracks, &stage.sections, gravity).map_err(|error| {
            let mut track = 0;
            let error = error.renumbered("ride", |index| {
                let (id, (index, _)) = sections.clone().nth(index).unwrap_or((0, (index, &stage.sections[0].1)));
                track = id;
                ("ride", index)
            });
            error.within_item("track", track)
        })?;
        stage.comfort.set("", Value::Table(self.comfort.clone())).map_err(|error| error.within("comfort"))?;
        let mut unplaced = Vec::new();
        for (index, entry) in self.vehicle.iter().enumerate() {
            entry.add_to(&mut stage, &mut ride).map_err(|error| error.within_item("vehicle", index))?;
            unplaced.resize(stage.entrants.len(), entry.is_unplaced());
        }
        if let Some(race) = &self.race {
            race.apply(&mut stage, &unplaced).map_err(|error| error.within("race"))?;
        }
        let mut budget = level::Budget::default();
        let prop = |(index, entry): (usize, &PropEntry)| {
            entry.build(&mut budget).map_err(|error| error.within_item("prop", index))
        };
        stage.props = self.prop.iter().enumerate().map(prop).collect::<Result<_, _>>()?;
        let unmeshed = self.track.iter().enumerate().filter(|(_, entry)| entry.mesh == Some(false));
        stage.meshes = unmeshed.map(|(index, _)| (TrackId(index), Mesh::default())).collect();
        Ok(stage)
    }

    /// This scene with every setting spelt out, so that no later change to a preset can alter it.
    ///
    /// # Errors
    /// If a vehicle or a design's train is wrong.
    pub fn resolved(&self) -> Result<Self, Error> {
        let mut scene = self.clone();
        for (index, entry) in scene.vehicle.iter_mut().enumerate() {
            let model = entry.model().map_err(|error| error.within_item("vehicle", index))?;
            entry.name = entry.name.take().or(entry.preset.take()).or(Some("grip".to_owned()));
            entry.preset = Some(model.kind().to_owned());
            entry.base = None;
            entry.set = model.to_table();
        }
        for (index, track) in scene.track.iter_mut().enumerate() {
            if !track.pieces.iter().any(PieceEntry::is_force_designed) {
                continue;
            }
            let design = track.design.get_or_insert_default();
            let mut train = Model::Train(Default::default());
            let within = |error: Error| error.within("train").within("design").within_item("track", index);
            train.set("", Value::Table(design.train.clone())).map_err(within)?;
            design.train = train.to_table();
        }
        Ok(scene)
    }

    /// Bakes the tracks in order, and joins them by their splits and merges and the scene's junctions.
    fn network(&self, gravity: DVec3) -> Result<Network, Error> {
        let mut names = BTreeSet::new();
        let mut tracks = Vec::new();
        let mut branches = Vec::new();
        for (index, entry) in self.track.iter().enumerate() {
            let name = entry.name.clone().unwrap_or_else(|| format!("track {}", index + 1));
            let in_track = |error: Error| error.within_item("track", index);
            refuse_any(&[("name", !names.insert(name.clone()))], "another track has this name").map_err(in_track)?;
            let (track, junctions) = entry.build(name, gravity, &tracks).map_err(in_track)?;
            tracks.push(track);
            branches.extend(junctions.into_iter().map(|junction| (junction, ("track", index))));
        }
        for (index, JunctionEntry { from, to }) in self.junction.iter().enumerate() {
            let find =
                |link: &Link, key| link.find(&tracks).map_err(|error| error.within(key).within_item("junction", index));
            branches.push((Junction::new(find(from, "from")?.place, find(to, "to")?.place), ("junction", index)));
        }
        let joined = Network::new(tracks).with_junctions(branches.iter().map(|branch| branch.0));
        joined.map_err(|error| error.renumbered("junctions", |index| branches[index].1))
    }

    /// Refuses a version of the format that this release cannot read.
    ///
    /// # Errors
    /// If `format` is not from 1 to [`FORMAT`].
    pub fn check_format(format: u32) -> Result<(), Error> {
        refuse_unknown_format(format, FORMAT)
    }
}
