//! What an agent sees.

use serde::Deserialize;
use trackbound::Error;
use trackbound::fleet::{Fleet, Reading};

use crate::Options;

/// Every number of an observation is held within this, either way.
pub const OBSERVATION_LIMIT: f32 = 10.0;

/// Distances across the road are in units of this many metres.
const WIDTH_UNIT: f32 = 8.0;
/// The speed along the road is in units of this many m/s.
const SPEED_UNIT: f32 = 40.0;
/// The other speeds are in units of this many m/s.
const DRIFT_UNIT: f32 = 8.0;
/// The heading is in units of this many radians.
const HEADING_UNIT: f32 = 0.5;
/// The road's rate of roll is in units of this many radians per metre.
const TWIST_UNIT: f32 = 0.02;
/// The pull of gravity is in units of this many m/s².
const GRAVITY_UNIT: f32 = 10.0;
/// The angle that the road turns by in the next 100 m is in radians. A nearer turn is smaller, and so is its unit.
const DISTANCE_OF_RADIAN: f32 = 100.0;

/// A group of numbers in an observation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Observation {
    /// The vehicle's offset, heading, speeds and rate of turn against the road, and the road's width on either side.
    Motion,
    /// The angles by which the road turns and climbs, from here to each distance ahead.
    Road,
    /// How gravity pulls across the road and how fast that rolls, at each distance ahead.
    Bank,
    /// The road's width on either side, at each distance ahead.
    Edges,
    /// The road's grip at each distance ahead, which is 0 in a gap.
    Grip,
    /// The distance over the road's surface to its edge, along each range finder.
    RangeFinders,
}

/// The numbers of an observation. Each is a reading divided by its unit, so that it is usually within 1 or 2.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    readings: Vec<Reading>,
    names: Vec<String>,
    units: Vec<f32>,
    /// One over each unit.
    scales: Vec<f32>,
}

impl Columns {
    pub(crate) fn of(options: &Options) -> Self {
        let mut columns = Self::default();
        for group in &options.observations {
            match group {
                Observation::Motion => columns.add_motion(),
                Observation::RangeFinders => columns.add_range_finders(options),
                _ => options.look_ahead.iter().for_each(|&metres| columns.add_ahead(*group, metres)),
            }
        }
        columns
    }

    /// The name of each number, such as `offset` or `turn_35`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// What to multiply each number by, to have it in metres, seconds and radians.
    pub fn units(&self) -> &[f32] {
        &self.units
    }

    /// How many numbers an observation has.
    pub(crate) fn count(&self) -> usize {
        self.readings.len()
    }

    /// Fills `rows` with the observation of each of a `fleet`'s vehicles.
    pub(crate) fn observe(&self, fleet: &Fleet, rows: &mut [f32]) -> Result<(), Error> {
        fleet.observe(&self.readings, rows)?;
        for row in rows.chunks_exact_mut(self.count()) {
            for (value, scale) in row.iter_mut().zip(&self.scales) {
                *value = (*value * scale).clamp(-OBSERVATION_LIMIT, OBSERVATION_LIMIT);
            }
        }
        Ok(())
    }

    fn add(&mut self, name: impl Into<String>, reading: Reading, unit: f32) {
        self.names.push(name.into());
        self.readings.push(reading);
        self.units.push(unit);
        self.scales.push(unit.recip());
    }

    fn add_motion(&mut self) {
        self.add("offset", Reading::Offset, WIDTH_UNIT);
        self.add("heading", Reading::Heading, HEADING_UNIT);
        self.add("forward_speed", Reading::ForwardSpeed, SPEED_UNIT);
        self.add("side_speed", Reading::SideSpeed, DRIFT_UNIT);
        self.add("up_speed", Reading::UpSpeed, DRIFT_UNIT);
        self.add("yaw_rate", Reading::YawRate, 1.0);
        self.add("left", Reading::Left(0.0), WIDTH_UNIT);
        self.add("right", Reading::Right(0.0), WIDTH_UNIT);
    }

    fn add_range_finders(&mut self, options: &Options) {
        let reach = options.range_finder_reach;
        for degrees in &options.range_finder_degrees {
            self.add(format!("range_{degrees}"), Reading::Range { angle: degrees.to_radians(), reach }, reach);
        }
    }

    /// Adds what a `group` has of the road so many `metres` ahead.
    fn add_ahead(&mut self, group: Observation, metres: f32) {
        let angle_unit = (metres.abs().max(1.0) / DISTANCE_OF_RADIAN).sqrt();
        let mut add = |name: &str, reading, unit| self.add(format!("{name}_{metres}"), reading, unit);
        match group {
            Observation::Road => {
                add("turn", Reading::TotalTurn(metres), angle_unit);
                add("dip", Reading::TotalDip(metres), angle_unit);
            }
            Observation::Bank => {
                add("camber", Reading::Camber(metres), GRAVITY_UNIT);
                add("twist", Reading::Twist(metres), TWIST_UNIT);
            }
            Observation::Edges => {
                add("left", Reading::Left(metres), WIDTH_UNIT);
                add("right", Reading::Right(metres), WIDTH_UNIT);
            }
            Observation::Grip => add("grip", Reading::Grip(metres), 1.0),
            Observation::Motion | Observation::RangeFinders => {}
        }
    }
}
