//! Plain data that names tracks and vehicles: what a scene file holds, key for key.
//!
//! Angles here are in degrees, as in files. An error's path is made of the same keys, so a reader can point at the line.

mod track;
mod vehicle;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use track::{Axis, Kind, Point, TrackEntry};
pub use vehicle::VehicleEntry;

use crate::error::Allowed;
use crate::race::Entrant;
use crate::track::Network;
use crate::vehicle::World;
use crate::{Error, STANDARD_GRAVITY};

/// The newest version of the scene format, and the one that is written.
pub const FORMAT: u32 = 1;

/// A world to simulate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The version of the format.
    pub format: u32,
    /// What reports call it.
    pub name: String,
    /// In m/s².
    pub gravity: Gravity,
    /// Its tracks.
    pub track: Vec<TrackEntry>,
    /// Its vehicles.
    pub vehicle: Vec<VehicleEntry>,
}

/// Gravity, as a file may give it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a strength such as 9.81, or a vector such as [0, -9.81, 0]")]
pub enum Gravity {
    /// Its strength down −Y.
    Down(f32),
    /// Any way.
    Vector(Vec3),
}

impl Default for Scene {
    fn default() -> Self {
        let gravity = Gravity::Down(STANDARD_GRAVITY);
        Self { format: FORMAT, name: String::new(), gravity, track: Vec::new(), vehicle: Vec::new() }
    }
}

/// A scene that has been checked and baked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// In the scene's order.
    pub tracks: Network,
    /// In m/s².
    pub gravity: Vec3,
    /// In the scene's order.
    pub entrants: Vec<Entrant>,
}

impl Stage {
    /// The `tracks` under standard gravity, with nothing on them.
    pub fn new(tracks: Network) -> Self {
        Self { gravity: World::new(&tracks).gravity, tracks, entrants: Vec::new() }
    }

    /// Sets the [gravity](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Adds an entrant.
    #[must_use]
    pub fn with_entrant(mut self, entrant: Entrant) -> Self {
        self.entrants.push(entrant);
        self
    }
}

/// Refuses a gravity that no vehicle could stand.
pub(crate) fn check_gravity(gravity: Vec3) -> Result<(), Error> {
    Allowed(-1000.0..=1000.0, "m/s²").check_all("gravity", gravity.to_array())
}

impl Scene {
    /// Checks everything, bakes the tracks, and works out each vehicle's settings and start.
    ///
    /// # Errors
    /// At the first value that is wrong.
    pub fn build(&self) -> Result<Stage, Error> {
        Self::check_format(self.format)?;
        let gravity = match self.gravity {
            Gravity::Down(strength) => Vec3::new(0.0, -strength, 0.0),
            Gravity::Vector(vector) => vector,
        };
        check_gravity(gravity)?;

        let mut names = std::collections::BTreeSet::new();
        let mut tracks = Vec::new();
        for (index, entry) in self.track.iter().enumerate() {
            let name = entry.name.clone().unwrap_or_else(|| format!("track {}", index + 1));
            if !names.insert(name.clone()) {
                return Err(Error::invalid("another track has this name").within("name").within_item("track", index));
            }
            tracks.push(entry.build(name).map_err(|error| error.within_item("track", index))?);
        }
        let tracks = Network::new(tracks);
        let entrant = |(index, entry): (usize, &VehicleEntry)| {
            entry.build(&World::new(&tracks)).map_err(|error| error.within_item("vehicle", index))
        };
        let entrants = self.vehicle.iter().enumerate().map(entrant).collect::<Result<_, _>>()?;
        Ok(Stage { tracks, gravity, entrants })
    }

    /// Refuses a version of the format that this release cannot read.
    ///
    /// # Errors
    /// If it is not from 1 to [`FORMAT`].
    pub fn check_format(format: u32) -> Result<(), Error> {
        let cause = format!("this release reads format {FORMAT}, and this is format {format}");
        if (1..=FORMAT).contains(&format) { Ok(()) } else { Err(Error::invalid(cause).within("format")) }
    }
}
