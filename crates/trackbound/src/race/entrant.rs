//! A vehicle that is ready to join a simulation.

use std::str::FromStr;

use super::{Route, Script, Temperament};
use crate::Error;
use crate::vehicle::{Settings, Start};

/// Who works a vehicle's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Driver {
    /// The [`Autopilot`](super::Autopilot) drives. By default, only this driver respawns.
    #[default]
    #[doc(alias = "AI driver", alias = "bot")]
    Auto,
    /// Nobody drives, and the vehicle coasts.
    Coast,
    /// The brake is held full on, and never becomes reverse.
    Brake,
    /// The game sets the controls.
    Player,
    /// The entrant's [`Script`] sets the controls.
    Script,
}

impl FromStr for Driver {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = [
            ("auto", Self::Auto),
            ("coast", Self::Coast),
            ("brake", Self::Brake),
            ("player", Self::Player),
            ("script", Self::Script),
        ];
        let found = all.iter().find(|(known, _)| *known == name);
        found.map(|&(_, driver)| driver).ok_or_else(|| Error::unknown("driver", name, all.map(|(known, _)| known)))
    }
}

/// A vehicle, where it starts and who drives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entrant {
    /// The name that reports give the vehicle.
    pub name: String,
    /// The vehicle's settings.
    pub settings: Settings,
    /// Where the vehicle starts.
    pub start: Start,
    /// Who works the vehicle's controls.
    pub driver: Driver,
    /// Whether the vehicle passes through other vehicles.
    pub ghost: bool,
    /// The script that [`Driver::Script`] plays.
    pub script: Script,
    /// The route that the vehicle races on. By default, the whole of the road that it starts on or nearest to.
    pub route: Option<Route>,
    /// The skill that the automatic driver [races](super::Style::Racing) with, from 0 to 1. With none, the driver keeps
    /// to the lane that it starts in.
    pub skill: Option<f32>,
    /// How the automatic driver behaves in a race, if it has a skill.
    pub temperament: Temperament,
    /// Whether the vehicle is put back when it is lost. By default it is while the automatic driver has it.
    pub respawn: Option<bool>,
}

impl Entrant {
    /// A solid vehicle with no name, under the automatic driver.
    pub fn new(settings: Settings, start: Start) -> Self {
        Self {
            name: String::new(),
            settings,
            start,
            driver: Driver::Auto,
            ghost: false,
            script: Script::default(),
            route: None,
            skill: None,
            temperament: Temperament::default(),
            respawn: None,
        }
    }

    /// Sets the [name](Self::name).
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the [driver](Self::driver).
    #[must_use]
    pub fn with_driver(self, driver: Driver) -> Self {
        Self { driver, ..self }
    }

    /// Has a [script](Self::script) drive the vehicle.
    #[must_use]
    pub fn with_script(self, script: Script) -> Self {
        Self { script, driver: Driver::Script, ..self }
    }

    /// Sets the [route](Self::route).
    #[must_use]
    pub fn with_route(self, route: Route) -> Self {
        Self { route: Some(route), ..self }
    }

    /// Sets the [skill](Self::skill).
    #[must_use]
    pub fn with_skill(self, skill: f32) -> Self {
        Self { skill: Some(skill), ..self }
    }

    /// Sets the [temperament](Self::temperament).
    #[must_use]
    pub fn with_temperament(self, temperament: Temperament) -> Self {
        Self { temperament, ..self }
    }

    /// Says whether the vehicle [respawns](Self::respawn).
    #[must_use]
    pub fn with_respawn(self, respawn: bool) -> Self {
        Self { respawn: Some(respawn), ..self }
    }

    /// A ghost of the vehicle with no losses, to run beside it for comparison.
    #[must_use]
    pub fn twin(&self) -> Self {
        Self {
            name: format!("{} (lossless)", self.name),
            settings: self.settings.clone().lossless(),
            ghost: true,
            ..self.clone()
        }
    }

    /// Makes the vehicle a [ghost](Self::ghost), or solid.
    #[must_use]
    pub fn with_ghost(self, ghost: bool) -> Self {
        Self { ghost, ..self }
    }
}
