//! What a game does to a ride, as plain data.
//!
//! The names of the variants and of their fields are a file format.

use glam::DVec3;

use super::{Ride, TrainEntrant, TrainId, TrainSettings};

/// One call by which a game changed a simulation's [`Ride`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(tag = "call", rename_all = "snake_case")
)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the parameters of the method that each variant links to")]
pub enum RideAct {
    /// The game called [`Ride::add`].
    #[non_exhaustive]
    Add {
        #[cfg_attr(feature = "serde", serde(with = "stored::StoredEntrant"))]
        entrant: TrainEntrant,
    },
    /// The game called [`Ride::remove`].
    #[non_exhaustive]
    Remove { train: TrainId },
    /// The game called [`Ride::set_effort`] with an effort that the train did not have.
    #[non_exhaustive]
    SetEffort { train: TrainId, push: f64, brake: f64 },
    /// The game called [`Ride::set_speed`].
    #[non_exhaustive]
    SetSpeed { train: TrainId, speed: f64 },
    /// The game called [`Ride::set_switch`] for a switch that was not already wanted so.
    #[non_exhaustive]
    SetSwitch { section: usize, thrown: bool },
    /// The game called [`Ride::set_settings`].
    #[non_exhaustive]
    SetSettings {
        train: TrainId,
        #[cfg_attr(feature = "serde", serde(with = "stored::settings"))]
        settings: TrainSettings,
    },
    /// The game called [`Ride::set_gravity`].
    #[non_exhaustive]
    SetGravity { gravity: DVec3 },
}

impl Ride {
    /// Begins to note each call that changes the ride.
    pub(crate) fn start_log(&mut self) {
        self.log = Some(Vec::new());
    }

    /// Ends the log, and gives the calls in order. It is `None` if the ride has been ticked or replaced since it began.
    pub(crate) fn take_log(&mut self) -> Option<Vec<RideAct>> {
        self.log.take()
    }

    /// Adds an `act` to the log, if there is one.
    pub(super) fn note(&mut self, act: RideAct) {
        if let Some(log) = &mut self.log {
            log.push(act);
        }
    }
}

#[cfg(feature = "serde")]
mod stored {
    use serde::{Deserialize, Serialize};

    use super::{TrainEntrant, TrainSettings};
    use crate::track::TrackId;

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "TrainEntrant")]
    pub struct StoredEntrant {
        name: String,
        track: TrackId,
        distance: f64,
        speed: f64,
        ghost: bool,
        brake: f64,
        #[serde(with = "settings")]
        settings: TrainSettings,
    }

    /// A train's settings are the keys of its vehicle file.
    pub mod settings {
        use serde::{Deserialize, Deserializer, Serializer, de};

        use super::TrainSettings;
        use crate::Value;

        pub fn serialize<S: Serializer>(settings: &TrainSettings, to: S) -> Result<S::Ok, S::Error> {
            to.collect_map(settings.list().into_iter().map(|setting| (setting.key, setting.value)))
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<TrainSettings, D::Error> {
            let mut settings = TrainSettings::default();
            settings.set("", Value::deserialize(from)?).map_err(de::Error::custom)?;
            Ok(settings)
        }
    }
}
