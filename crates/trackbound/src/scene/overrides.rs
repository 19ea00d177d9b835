//! Options that are laid over a scene: how to read its tracks, and what rides them.
//!
//! A command's flags, a playground's menus and an asset loader's settings all become these.

use std::fmt;

use glam::Vec3;

use super::level::Budget;
use super::spread::replace_with_copies;
use super::{Axis, LevelPlan, Line, Model, Scale, Scene, Stage, TrackEntry, VehicleEntry};
use crate::coaster::PRESET;
use crate::race::Driver;
use crate::track::{Anchor, Drawn, Kind, Roll};
use crate::{Error, Key, Value};

/// The countdown that a grid gets if its race has none, in seconds.
const GRID_COUNTDOWN: f64 = 3.0;
/// A vehicle that is put on a level starts with its centre of mass this many metres above the ground.
const DROP_ONTO_LEVEL: f32 = 1.0;
/// The preset that rides each kind of track in a scene with no vehicle. The first kind that the scene has decides.
const DEFAULT_RIDERS: [(Kind, &str); 4] =
    [(Kind::Road, "grip"), (Kind::Guide, "grip"), (Kind::Coaster, PRESET.0), (Kind::Rail, "board")];

/// Options that take the place of what a scene says.
///
/// [Apply](Self::apply) them to the scene, and then [build](Self::build) it. The scene holds all that they changed, so a
/// recording of it needs nothing else.
///
/// ```
/// use trackbound::glam::dvec3;
/// use trackbound::scene::{Overrides, Point, Scene, TrackEntry, VehicleChoice};
///
/// let mut road = TrackEntry::default();
/// road.points = vec![Point::at(dvec3(0.0, 0.0, 0.0)), Point::at(dvec3(0.0, 0.0, -900.0))];
/// let mut scene = Scene::default();
/// scene.track.push(road);
///
/// let mut overrides = Overrides::default();
/// overrides.track.width = Some(20.0);
/// let vehicles = overrides.vehicle.insert(Default::default());
/// vehicles.vehicle = Some(VehicleChoice::Preset("hover".into()));
/// vehicles.count = Some(3);
///
/// overrides.apply(&mut scene)?;
/// let stage = overrides.build(&mut scene)?;
/// assert_eq!(stage.entrants[2].name, "hover 3");
/// # Ok::<(), trackbound::scene::BuildError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "options", alias = "flags")]
pub struct Overrides {
    /// The options for every track.
    pub track: TrackOverrides,
    /// The options for every vehicle. With these, even if they are all at their defaults, a scene that has no vehicle
    /// gets one that suits its tracks.
    pub vehicle: Option<VehicleOverrides>,
}

/// Options for how a track is read. What is `None` or `false` stays as the scene has it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrackOverrides {
    /// What the track is for.
    pub kind: Option<Kind>,
    /// The road's width everywhere, in metres.
    pub width: Option<f64>,
    /// Whether down is into the road.
    pub magnet: Option<bool>,
    /// Whether to take the road's barriers away.
    pub no_barriers: bool,
    /// Whether the track is a circuit.
    pub closed: Option<bool>,
    /// What the track's positions and widths are multiplied by.
    pub scale: Option<f64>,
    /// Which axis is up in the track's points.
    pub up: Option<Axis>,
    /// The furthest that smoothing may move a point, in metres.
    pub smooth: Option<f64>,
    /// How the line is drawn from the points.
    pub line: Option<Line>,
    /// What the bank is measured from.
    pub roll: Option<Roll>,
    /// Whether to leave out the banks that the points have.
    pub no_bank: bool,
    /// The speed to bank the bends for, in m/s.
    pub design_speed: Option<f64>,
    /// How far a coaster's heartline is above its rails, in metres.
    pub heartline: Option<f64>,
    /// Whether the points of a coaster are its rails or its heartline.
    pub drawn: Option<Drawn>,
}

/// Options for what rides a scene. What is `None`, `false` or empty stays as the scene has it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VehicleOverrides {
    /// The vehicle to use in place of each of the scene's.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub vehicle: Option<VehicleChoice>,
    /// Changes to the vehicles' settings, by the keys of [`Model::set`]. They are made after
    /// [`lossless`](Self::lossless), so that one of the losses can be put back.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub set: Vec<(String, Value)>,
    /// Whether to take away drag, rolling friction, engine braking and rail friction.
    pub lossless: bool,
    /// Who works the controls.
    pub driver: Option<Driver>,
    /// The automatic driver's skill, from 0 to 1.
    pub skill: Option<f32>,
    /// Where along its track a vehicle's middle starts. With a [`grid`](Self::grid), this is the start line.
    pub start: Option<Anchor>,
    /// How far to the right of the centre line a vehicle starts, in metres.
    pub offset: Option<f64>,
    /// How far above its ride height a vehicle starts, in metres.
    pub drop: Option<f64>,
    /// The starting speed along the track, in m/s. Negative rolls backwards.
    pub speed: Option<f64>,
    /// How many copies of the first vehicle take the place of all the scene's.
    pub count: Option<u32>,
    /// Whether the vehicles line up behind the start and wait for a countdown.
    pub grid: bool,
    /// Whether the vehicles pass through each other.
    pub ghosts: bool,
    /// Whether a ghost with no losses runs beside each vehicle, for comparison.
    pub twin: bool,
}

/// A vehicle to use in place of a scene's own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a scene has only one")]
pub enum VehicleChoice {
    /// The preset of this name.
    Preset(String),
    /// Settings from elsewhere, such as a vehicle file.
    Custom {
        /// What reports call the vehicle.
        name: String,
        /// The vehicle's settings.
        model: Model,
    },
}

/// Why a scene could not be built with its [`Overrides`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BuildError {
    /// The scene itself is wrong.
    Scene(Error),
    /// An option is wrong.
    Option {
        /// The name of the option's field, such as `design_speed`.
        name: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// The track has no room for the [`count`](VehicleOverrides::count), for the reason given. Ghosts would fit.
    NoRoom(String),
}

impl BuildError {
    /// The error for the option of this `name`.
    pub fn option(name: &'static str, cause: impl ToString) -> Self {
        Self::Option { name, cause: cause.to_string() }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scene(error) => error.fmt(f),
            Self::Option { name, cause } => write!(f, "{name}: {cause}"),
            Self::NoRoom(cause) => write!(f, "count: {cause}"),
        }
    }
}

impl std::error::Error for BuildError {}

impl Overrides {
    /// Makes a `scene` say what these options say, all but the [count](VehicleOverrides::count).
    ///
    /// # Errors
    /// If one of the [changes to the settings](VehicleOverrides::set) is wrong.
    pub fn apply(&self, scene: &mut Scene) -> Result<(), BuildError> {
        for entry in &mut scene.track {
            self.track.apply(entry);
        }
        match &self.vehicle {
            Some(vehicles) => vehicles.apply(scene),
            None => Ok(()),
        }
    }

    /// Makes each track a road or a coaster, whichever the first vehicle needs. This is for a scene that was made from
    /// a bare line, once the options have been [applied](Self::apply). A [kind](TrackOverrides::kind) overrules it.
    pub fn suit_tracks_to_rider(&self, scene: &mut Scene) {
        if self.vehicle.is_none() || self.track.kind.is_some() {
            return;
        }
        let Some(Ok(model)) = scene.vehicle.first().map(VehicleEntry::model) else { return };
        let kind = if matches!(model, Model::Train(_)) { Kind::Coaster } else { Kind::Road };
        for entry in &mut scene.track {
            entry.kind = Some(kind);
        }
    }

    /// Builds a `scene` that these options have been [applied](Self::apply) to. With a
    /// [count](VehicleOverrides::count), the scene's vehicles are first replaced by the copies.
    ///
    /// # Errors
    /// At the first value that is wrong. If an option gave that value, the error names the option.
    pub fn build(&self, scene: &mut Scene) -> Result<Stage, BuildError> {
        let stage = scene.build().map_err(|error| self.blame(error))?;
        let Some(count) = self.vehicle.as_ref().and_then(|vehicles| vehicles.count) else { return Ok(stage) };
        replace_with_copies(scene, &stage, count)?;
        scene.build().map_err(|error| BuildError::option("count", error.cause()))
    }

    /// Blames an `error` on the option that set the key at fault, or else on the scene.
    fn blame(&self, error: Error) -> BuildError {
        let [_, _, Key::Name(key)] = error.path() else { return BuildError::Scene(error) };
        let of_vehicles = || self.vehicle.as_ref()?.option_that_set(key);
        match self.track.option_that_set(key).or_else(of_vehicles) {
            Some(name) => BuildError::option(name, error.cause()),
            None => BuildError::Scene(error),
        }
    }
}

/// Puts an `option`'s value into a `field`, if it has one.
fn replace<T: Clone>(field: &mut Option<T>, option: &Option<T>) {
    if option.is_some() {
        field.clone_from(option);
    }
}

impl TrackOverrides {
    /// Makes a track's `entry` say what these options say.
    pub fn apply(&self, entry: &mut TrackEntry) {
        replace(&mut entry.kind, &self.kind);
        replace(&mut entry.closed, &self.closed);
        replace(&mut entry.scale, &self.scale);
        replace(&mut entry.up, &self.up);
        replace(&mut entry.smooth, &self.smooth);
        replace(&mut entry.line, &self.line);
        replace(&mut entry.design_speed, &self.design_speed);
        replace(&mut entry.heartline, &self.heartline);
        replace(&mut entry.drawn, &self.drawn);
        entry.magnet = self.magnet.unwrap_or(entry.magnet);
        if let Some(width) = self.width {
            entry.set_width(width);
        }
        if let Some(roll) = self.roll {
            entry.set_roll(roll);
        }
        if self.no_bank {
            entry.banked = Some(false);
        }
        if self.no_barriers {
            entry.remove_barriers();
        }
    }

    /// Gives each level of a `scene` the [scale](Self::scale) and the [up axis](Self::up) of these options. This is for a
    /// scene that was made from a bare level, before the options are [applied](Overrides::apply).
    pub fn apply_to_levels(&self, scene: &mut Scene) {
        for entry in scene.prop.iter_mut().filter(|entry| entry.parts.is_some()) {
            replace(&mut entry.scale, &self.scale.map(Scale::Uniform));
            replace(&mut entry.up, &self.up);
        }
    }

    /// The name of the option that gave a track's `key` its value, if one did.
    fn option_that_set(&self, key: &str) -> Option<&'static str> {
        let (name, is_given) = match key {
            "kind" => ("kind", self.kind.is_some()),
            "width" => ("width", self.width.is_some()),
            "closed" => ("closed", self.closed.is_some()),
            "scale" => ("scale", self.scale.is_some()),
            "up" => ("up", self.up.is_some()),
            "smooth" => ("smooth", self.smooth.is_some()),
            "line" => ("line", self.line.is_some()),
            "roll" => ("roll", self.roll.is_some()),
            "banked" => ("no_bank", self.no_bank),
            "design_speed" => ("design_speed", self.design_speed.is_some()),
            "heartline" => ("heartline", self.heartline.is_some()),
            "drawn" => ("drawn", self.drawn.is_some()),
            _ => return None,
        };
        is_given.then_some(name)
    }
}

impl VehicleOverrides {
    /// Makes a `model` lossless if that is asked for, and then makes the [changes](Self::set) to it.
    ///
    /// # Errors
    /// If a change names no setting, or its value is wrong.
    pub fn tune(&self, model: &mut Model) -> Result<(), BuildError> {
        if self.lossless {
            match model {
                Model::Vehicle(settings) => **settings = settings.clone().lossless(),
                Model::Train(settings) => *settings = settings.lossless(),
            }
        }
        for (key, value) in &self.set {
            model.set(key, value.clone()).map_err(|error| BuildError::option("set", error))?;
        }
        Ok(())
    }

    fn apply(&self, scene: &mut Scene) -> Result<(), BuildError> {
        if scene.vehicle.is_empty() {
            scene.vehicle.push(default_rider(scene));
        }
        for entry in &mut scene.vehicle {
            self.apply_to_entry(entry)?;
        }
        if self.grid {
            self.line_up(scene);
        }
        Ok(())
    }

    fn apply_to_entry(&self, entry: &mut VehicleEntry) -> Result<(), BuildError> {
        match &self.vehicle {
            Some(VehicleChoice::Preset(name)) => {
                entry.preset = Some(name.clone());
                entry.base = None;
            }
            Some(VehicleChoice::Custom { name, model }) => {
                entry.preset = Some(name.clone());
                entry.base = Some(model.clone());
            }
            None => {}
        }
        replace(&mut entry.driver, &self.driver);
        replace(&mut entry.skill, &self.skill);
        replace(&mut entry.start, &self.start);
        replace(&mut entry.offset, &self.offset);
        replace(&mut entry.drop, &self.drop);
        replace(&mut entry.speed, &self.speed);
        entry.ghost |= self.ghosts;
        entry.twin |= self.twin;

        // A fault of the entry's own is left for building the scene to report, with its line.
        if let Ok(mut model) = entry.model() {
            self.tune(&mut model)?;
            entry.base = Some(model);
            entry.set.clear();
        }
        Ok(())
    }

    /// Puts every vehicle on a starting grid, with a countdown.
    fn line_up(&self, scene: &mut Scene) {
        let race = scene.race.get_or_insert_default();
        race.grid = true;
        race.countdown = if race.countdown > 0.0 { race.countdown } else { GRID_COUNTDOWN };
        replace(&mut race.line, &self.start);
        for entry in &mut scene.vehicle {
            entry.start = None;
            entry.offset = None;
        }
    }

    /// The name of the option that gave a vehicle's `key` its value, if one did.
    fn option_that_set(&self, key: &str) -> Option<&'static str> {
        let (name, is_given) = match key {
            "preset" => ("vehicle", self.vehicle.is_some()),
            "skill" => ("skill", self.skill.is_some()),
            "start" => ("start", self.start.is_some()),
            "offset" => ("offset", self.offset.is_some()),
            "drop" => ("drop", self.drop.is_some()),
            "speed" => ("speed", self.speed.is_some()),
            _ => return None,
        };
        is_given.then_some(name)
    }
}

/// The vehicle that a `scene` gets if it has none. With no track to start on, it stands on the first level.
fn default_rider(scene: &Scene) -> VehicleEntry {
    let tracks = &scene.track;
    if tracks.is_empty() {
        // A fault of the level's own is left for building the scene to report, with its line.
        let level = scene.prop.iter().find(|entry| entry.parts.is_some());
        let ground = level.map(|entry| {
            let prop = entry.build(&mut Budget::default()).ok();
            prop.and_then(|prop| LevelPlan::of(&prop)?.open_ground()).unwrap_or_default()
        });
        return VehicleEntry { position: ground.map(|at| at + Vec3::Y * DROP_ONTO_LEVEL), ..VehicleEntry::default() };
    }
    let rider = DEFAULT_RIDERS.iter().find(|(kind, _)| tracks.iter().any(|track| track.kind() == *kind));
    VehicleEntry { preset: rider.map(|&(_, preset)| preset.to_owned()), ..VehicleEntry::default() }
}
