//! A vehicle in a scene.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Model, Stage, refuse_any};
use crate::coaster::{Ride, TrainEntrant, TrainSettings};
use crate::error::Allowed;
use crate::race::{Cue, Driver, Entrant, Leg, Route, Script, Temperament};
use crate::track::{Anchor, Kind, Network, Place, Track, TrackId};
use crate::vehicle::{Settings, Start, World};
use crate::{Error, Value};

/// One `[[vehicle]]`. It starts on a track, unless it has a position.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VehicleEntry {
    /// The name that reports call the vehicle by. The preset's name by default.
    pub name: Option<String>,
    /// The preset that the vehicle starts from, before [`set`](Self::set). `grip` by default.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::schema::of_preset"))]
    pub preset: Option<String>,
    /// A vehicle file, in place of a preset. `trackbound-io` reads it into [`base`](Self::base).
    pub file: Option<String>,
    /// The model that was read from the vehicle [`file`](Self::file).
    #[cfg_attr(feature = "serde", serde(skip))]
    pub base: Option<Model>,
    /// Changes to the preset, by the keys of [`Settings::set`].
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::schema::of_model"))]
    pub set: BTreeMap<String, Value>,
    /// Who works the vehicle's controls. By default its script if it has one, and otherwise the automatic driver.
    pub driver: Option<Driver>,
    /// The automatic driver's skill, from 0 to 1. With this it takes the racing line, and otherwise it keeps to its
    /// lane.
    pub skill: Option<f32>,
    /// How the automatic driver behaves in a race, if it has a skill.
    pub temperament: Option<Temperament>,
    /// Whether the vehicle is put back when it is lost. By default it is while the automatic driver has it.
    pub respawn: Option<bool>,
    /// The changes of the vehicle's controls, in order of time.
    pub script: Vec<Cue>,
    /// The way that the vehicle races, from track to track. It starts at the start of this, unless it is told
    /// otherwise.
    pub route: Vec<LegEntry>,
    /// Whether the vehicle passes through other vehicles.
    pub ghost: bool,
    /// Whether a ghost of the vehicle with no losses runs beside it, for comparison.
    pub twin: bool,

    /// The name of the track that the vehicle starts on. By default the first road, or for a train the first coaster
    /// track.
    pub track: Option<String>,
    /// Where along its track the vehicle's middle starts.
    pub start: Option<Anchor>,
    /// How far to the right of the centre line the vehicle starts, in metres.
    pub offset: Option<f64>,
    /// How far above its ride height the vehicle starts, in metres.
    pub drop: Option<f64>,
    /// The starting speed along the track, in m/s. Negative rolls backwards.
    pub speed: Option<f64>,

    /// The starting position of the centre of mass, in metres, if the vehicle is placed freely.
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub position: Option<Vec3>,
    /// The starting velocity, in m/s, if the vehicle is placed freely.
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub velocity: Option<Vec3>,
    /// Where the nose points, if the vehicle is placed freely. −Z by default.
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub facing: Option<Vec3>,
}

/// One leg of a vehicle's `route`. [`Leg`] says more of each key.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LegEntry {
    /// The track's name.
    pub track: String,
    /// Where the leg begins. The track's start by default.
    pub from: Option<Anchor>,
    /// Where the leg ends. The track's end by default.
    pub to: Option<Anchor>,
    /// The speed to leave the leg at, in m/s.
    pub speed: Option<f32>,
}

/// A [`VehicleEntry`] that has been built, and is ready to be added to a simulation.
#[derive(Clone, Debug)]
pub enum Starter {
    /// A free vehicle.
    Vehicle(Box<Entrant>),
    /// A train.
    Train(Box<TrainEntrant>),
}

fn find_track(world: &World, name: &str) -> Result<TrackId, Error> {
    let names = world.tracks.tracks().iter().map(Track::name);
    world.tracks.find(name).ok_or_else(|| Error::unknown("track", name, names).within("track"))
}

impl VehicleEntry {
    /// The vehicle's model, with the changes in [`set`](Self::set) made.
    ///
    /// # Errors
    /// If its preset or a setting is wrong, or its file has not been read.
    pub fn model(&self) -> Result<Model, Error> {
        refuse_any(&[("file", self.file.is_some())], "this file has not been read: load the scene with trackbound-io")?;
        let mut model = match &self.base {
            Some(base) => base.clone(),
            None => Model::preset(self.preset.as_deref().unwrap_or("grip")).map_err(|error| error.within("preset"))?,
        };
        model.set("", Value::Table(self.set.clone())).map_err(|error| error.within("set"))?;
        Ok(model)
    }

    /// Checks the entry and builds it, to start on these `tracks` beside the trains of a `ride`. It leaves out any twin.
    ///
    /// # Errors
    /// At the first value that is wrong, which the error names.
    pub fn to_starter(&self, tracks: &Network, ride: &Ride) -> Result<Starter, Error> {
        let name = self.name.as_deref().or(self.preset.as_deref()).unwrap_or("grip");
        let world = World::new(tracks);
        Ok(match self.model()? {
            Model::Vehicle(settings) => Starter::Vehicle(self.entrant(*settings, &world)?.with_name(name).into()),
            Model::Train(settings) => {
                Starter::Train(TrainEntrant { name: name.to_owned(), ..self.train(settings, &world, ride)? }.into())
            }
        })
    }

    /// Adds the vehicle to a `stage`. A train is also tried on the stage's `ride`.
    pub(super) fn add_to(&self, stage: &mut Stage, ride: &mut Ride) -> Result<(), Error> {
        match self.to_starter(&stage.tracks, ride)? {
            Starter::Vehicle(entrant) => {
                let twin = self.twin.then(|| entrant.twin());
                stage.entrants.extend([*entrant].into_iter().chain(twin));
            }
            Starter::Train(train) => {
                ride.add(&stage.tracks, (*train).clone())?;
                let twin = self.twin.then(|| train.twin());
                stage.trains.extend([*train].into_iter().chain(twin));
            }
        }
        Ok(())
    }

    /// The entry as a train. With no `start`, it takes the first berth that no other train has.
    fn train(&self, settings: TrainSettings, world: &World, ride: &Ride) -> Result<TrainEntrant, Error> {
        /// What `driver = "brake"` gives a train, in m/s².
        const BRAKE: f64 = 10.0;

        let unused = [
            ("position", self.position.is_some()),
            ("velocity", self.velocity.is_some()),
            ("facing", self.facing.is_some()),
            ("offset", self.offset.is_some_and(|offset| offset != 0.0)),
            ("drop", self.drop.is_some_and(|drop| drop != 0.0)),
            ("skill", self.skill.is_some()),
            ("temperament", self.temperament.is_some()),
            ("respawn", self.respawn.is_some()),
            ("route", !self.route.is_empty()),
            ("script", !self.script.is_empty()),
        ];
        refuse_any(&unused, "a train keeps to its track's line, and has no use for this")?;
        let tracks = world.tracks.tracks();
        let track = match &self.track {
            Some(name) => find_track(world, name)?,
            None if tracks.is_empty() => return Err(Error::invalid("there is no track for a train to start on")),
            None => TrackId(tracks.iter().position(|track| track.kind() == Kind::Coaster).unwrap_or(0)),
        };
        let start = self.start.as_ref().map(|start| tracks[track.0].locate(start)).transpose();
        let start = start.map_err(|error| error.within("start"))?;
        let brake = if self.driver == Some(Driver::Brake) { BRAKE } else { 0.0 };
        let at = |distance: f64| {
            TrainEntrant { brake, ..TrainEntrant::new(settings, track, distance) }
                .with_speed(self.speed.unwrap_or(0.0))
                .with_ghost(self.ghost)
        };
        let berths = ride.berths(world.tracks, track, settings.length());
        let start = start.or_else(|| ride.free_berth(world.tracks, &at(0.0)));
        if start.is_none() && !berths.is_empty() {
            return Err(Error::invalid(
                "every block of the track has a train in it: add a `block_brake`, or run fewer",
            ));
        }
        Ok(at(start.unwrap_or(0.0)))
    }

    /// The entry as a free vehicle with these `settings`.
    fn entrant(&self, settings: Settings, world: &World) -> Result<Entrant, Error> {
        let route = self.route(world)?;
        let start = match self.position {
            Some(position) => self.free_start(position)?,
            None => self.start_on_track(world, route.as_ref())?,
        };
        start.check(world)?;
        start.suits(&settings, world)?;
        let driver = self.driver.unwrap_or(if self.script.is_empty() { Driver::Auto } else { Driver::Script });
        Allowed(0.0..=1.0, "").check_all("skill", self.skill)?;
        let temperament = self.temperament.unwrap_or_default();
        temperament.check().map_err(|error| error.within("temperament"))?;
        Ok(Entrant { route, skill: self.skill, temperament, respawn: self.respawn, ..Entrant::new(settings, start) }
            .with_script(Script::new(&self.script)?)
            .with_driver(driver)
            .with_ghost(self.ghost))
    }

    fn route(&self, world: &World) -> Result<Option<Route>, Error> {
        let leg = |(index, entry): (usize, &LegEntry)| {
            let track = find_track(world, &entry.track).map_err(|error| error.within_item("route", index))?;
            let to = entry.to.clone().unwrap_or(world.tracks.tracks()[track.0].length().into());
            Ok(Leg { speed: entry.speed, ..Leg::new(track, entry.from.clone().unwrap_or_default(), to) })
        };
        let legs: Vec<Leg> = self.route.iter().enumerate().map(leg).collect::<Result<_, Error>>()?;
        if legs.is_empty() {
            return Ok(None);
        }
        Ok(Some(Route::new(world.tracks, &legs)?))
    }

    /// The start of a vehicle that has no `position`: on the track that it names, or its route's, or the first road or
    /// rail.
    fn start_on_track(&self, world: &World, route: Option<&Route>) -> Result<Start, Error> {
        let given = [("velocity", self.velocity.is_some()), ("facing", self.facing.is_some())];
        refuse_any(&given, "this needs a `position`; on a track, give a `speed`")?;
        let first = route.filter(|_| self.track.is_none()).map(|route| route.place(0.0));
        let track = match (&self.track, first) {
            (Some(name), _) => find_track(world, name)?,
            (None, Some((track, _))) => track,
            (None, None) => {
                let first = |kind| world.tracks.tracks().iter().position(|track| track.kind() == kind);
                let road =
                    world.tracks.tracks().iter().position(|track| track.kind().is_driven()).or(first(Kind::Rail));
                let train = first(Kind::Coaster).map_or("", |_| ", or `preset = \"coaster\"` to be a train");
                let none = format!("there is no road to start on, so the vehicle needs a `position`{train}");
                TrackId(road.ok_or_else(|| Error::invalid(none))?)
            }
        };
        let start = world.tracks.tracks()[track.0]
            .locate(self.start.clone().unwrap_or(first.map_or(0.0, |first| first.1).into()));
        let distance = start.map_err(|error| error.within("start"))?;
        let [offset, height] = [self.offset, self.drop].map(Option::unwrap_or_default);
        Ok(Start::OnTrack {
            track,
            place: Place::new(distance, offset, height),
            speed: self.speed.unwrap_or(0.0) as f32,
        })
    }

    /// The start of a vehicle that is placed freely, at `position`.
    fn free_start(&self, position: Vec3) -> Result<Start, Error> {
        let given = [
            ("track", self.track.is_some()),
            ("start", self.start.is_some()),
            ("offset", self.offset.is_some()),
            ("drop", self.drop.is_some()),
            ("speed", self.speed.is_some()),
        ];
        refuse_any(&given, "this is for a start on a track, and the vehicle has a `position`")?;
        Start::facing(position, self.facing.unwrap_or(Vec3::NEG_Z), self.velocity.unwrap_or_default())
    }
}
