//! The vehicles of an environment.

use std::collections::BTreeMap;

use trackbound::vehicle::Settings;
use trackbound::{Error, Value};

use crate::Course;

/// An environment has at most this many vehicles.
const MOST_VEHICLES: usize = 1_000_000;

/// How many vehicles an environment has, and what each is. They take the items of each list in turn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lineup {
    /// How many vehicles there are, each in an episode of its own.
    pub count: usize,
    /// The vehicles. With none, each is the first vehicle of its track's scene.
    pub vehicles: Vec<Settings>,
    /// Changes to the vehicles' settings, by the keys of [`Settings::set`].
    pub changes: Vec<BTreeMap<String, Value>>,
}

impl Lineup {
    /// A lineup of so many of each scene's own vehicle.
    pub const fn of(count: usize) -> Self {
        Self { count, vehicles: Vec::new(), changes: Vec::new() }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(1..=MOST_VEHICLES).contains(&self.count) {
            return Err(Error::invalid(format!("this must be from 1 to {MOST_VEHICLES}")).within("num_envs"));
        }
        for (name, given) in [("vehicle", self.vehicles.len()), ("settings", self.changes.len())] {
            if given > self.count {
                let cause = format!("{given} are given, and there are environments for only {}", self.count);
                return Err(Error::invalid(cause).within(name));
            }
        }
        Ok(())
    }

    /// The settings of the vehicle in a `row`, when it is on a `course`.
    pub(crate) fn settings(&self, row: usize, course: &Course) -> Result<Settings, Error> {
        let in_turn = |count: usize| row.checked_rem(count);
        let mut settings = in_turn(self.vehicles.len()).map_or(course.settings(), |at| &self.vehicles[at]).clone();
        if let Some(at) = in_turn(self.changes.len()) {
            let changes = Value::Table(self.changes[at].clone());
            settings.set("", changes).map_err(|error| error.within_item("settings", at))?;
        }
        Ok(settings)
    }
}
