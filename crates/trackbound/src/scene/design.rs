//! The ride that a track's force-designed pieces are shaped for, in a scene.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::coaster::RideSection;
use crate::layout::{Design, Seat};
use crate::track::Anchor;
use crate::{Error, Value};

/// A track's `design`. [`Design`] says more of each key.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DesignEntry {
    /// The changes to the `coaster` preset that make the design train.
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::schema::of_train"))]
    pub train: BTreeMap<String, Value>,
    /// The seat that feels the forces: `"front"`, `"middle"`, `"back"`, or a car's number from 1.
    pub seat: Option<Value>,
    /// Where the train's middle starts.
    pub start: Option<Anchor>,
    /// The train's speed at its start, in m/s.
    pub speed: f64,
}

impl DesignEntry {
    pub(super) fn build(&self, sections: &[RideSection], gravity: DVec3) -> Result<Design, Error> {
        let seats = [("front", Seat::Front), ("middle", Seat::Middle), ("back", Seat::Back)];
        let seat = match &self.seat {
            None => Some(Seat::Middle),
            Some(Value::Text(word)) => seats.iter().find(|seat| seat.0 == word).map(|seat| seat.1),
            &Some(Value::Number(car)) if car >= 1.0 && car.fract() == 0.0 => Some(Seat::Car(car as u32 - 1)),
            Some(_) => None,
        };
        let wrong =
            || Error::invalid("expected \"front\", \"middle\", \"back\", or a car's number from 1").within("seat");
        let start = self.start.clone();
        let speed = self.speed;
        let sections = sections.to_vec();
        let mut design = Design { seat: seat.ok_or_else(wrong)?, start, speed, sections, gravity, ..Design::default() };
        design.train.set("", Value::Table(self.train.clone())).map_err(|error| error.within("train"))?;
        Ok(design)
    }
}
