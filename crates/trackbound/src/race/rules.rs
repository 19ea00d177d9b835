//! What makes a run a race.

use super::{Gate, Route};
use crate::Error;
use crate::error::{Allowed, at_most};
use crate::track::{Network, Place};
use crate::vehicle::{Settings, Start};

/// The most sectors, or gates.
const MOST_SPLITS: usize = 1000;
/// A grid leaves this many metres between one vehicle and the next on its side.
const ROW_GAP: f64 = 6.0;
/// A grid leaves this many metres between its two sides.
const COLUMN_GAP: f64 = 2.0;

/// The rules that all racers share. By default there are none: each sets off at once, and laps from its own start.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// The seconds for which all racers are held on their brakes. No clock runs until then.
    pub countdown: f64,
    /// How many laps finish the race.
    pub laps: Option<u32>,
    /// Where every lap begins, in metres along each racer's route.
    pub line: Option<f64>,
    /// Where each sector but the last ends, in metres along each racer's route.
    pub sectors: Vec<f64>,
    /// The checkpoints. If there are any, laps are counted by them, and the route only guides the automatic driver.
    pub gates: Vec<Gate>,
    /// Whether a racer may leave out part of its route between two checkpoints: the gates if there are any, and otherwise
    /// the ends of the sectors.
    pub short_cuts: bool,
}

impl Rules {
    /// Sets the [countdown](Self::countdown).
    #[must_use]
    pub fn with_countdown(self, countdown: f64) -> Self {
        Self { countdown, ..self }
    }

    /// Sets the number of [laps](Self::laps).
    #[must_use]
    pub fn with_laps(self, laps: u32) -> Self {
        Self { laps: Some(laps), ..self }
    }

    /// Sets the [line](Self::line).
    #[must_use]
    pub fn with_line(self, line: f64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Sets the [sectors](Self::sectors).
    #[must_use]
    pub fn with_sectors(self, sectors: impl Into<Vec<f64>>) -> Self {
        Self { sectors: sectors.into(), ..self }
    }

    /// Sets the [gates](Self::gates).
    #[must_use]
    pub fn with_gates(self, gates: impl Into<Vec<Gate>>) -> Self {
        Self { gates: gates.into(), ..self }
    }

    /// Says whether [short cuts](Self::short_cuts) are allowed.
    #[must_use]
    pub fn with_short_cuts(self, short_cuts: bool) -> Self {
        Self { short_cuts, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        Allowed(0.0..=3600.0, "s").check("countdown", self.countdown)?;
        Allowed(1.0..=1e6, "").check_all("laps", self.laps)?;
        Allowed::COORDINATE.check_all("line", self.line)?;
        Allowed::COORDINATE.check_all("sectors", self.sectors.iter().copied())?;
        at_most(MOST_SPLITS, "sectors", self.sectors.len()).map_err(|error| error.within("sectors"))?;
        at_most(MOST_SPLITS, "gates", self.gates.len()).map_err(|error| error.within("gates"))?;
        for (index, gate) in self.gates.iter().enumerate() {
            gate.check().map_err(|error| error.within_item("gates", index))?;
        }
        Ok(())
    }
}

/// A starting grid: two staggered columns behind a line, or one where the road is narrow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The distance from one slot back to the next, in metres.
    step: f64,
    /// The distance from the middle of the road to a column, in metres.
    across: f64,
    /// The width of the widest vehicle, in metres.
    width: f64,
}

impl Grid {
    /// A grid that has room for the largest of these vehicles in every slot.
    pub fn new<'a>(vehicles: impl IntoIterator<Item = &'a Settings>) -> Self {
        let size =
            vehicles.into_iter().fold(glam::Vec3::ONE, |most, settings| most.max(settings.overall_size())).as_dvec3();
        Self { step: (0.5 * (size.z + ROW_GAP)).max(size.z + 1.0), across: 0.5 * (size.x + COLUMN_GAP), width: size.x }
    }

    /// The length of road that so many `slots` take, in metres.
    pub fn length(&self, slots: usize) -> f64 {
        self.step * (slots as f64 + 0.5)
    }

    /// The distance of the start line along a `route`, with so many `slots` behind it. Unless one is `given`, it is the
    /// start of a circuit, or just past the grid on an open road.
    ///
    /// # Errors
    /// If the grid does not fit behind the line.
    pub fn line(&self, route: &Route, given: Option<f64>, slots: usize) -> Result<f64, Error> {
        let length = self.length(slots + 1);
        let line = given.unwrap_or(if route.is_closed() { 0.0 } else { length });
        let room = if route.is_closed() { 0.5 * route.length() } else { line.min(route.length()) };
        if length > room {
            return Err(Error::invalid(format!("the grid needs {length:.0} m behind the line")));
        }
        Ok(line)
    }

    /// The start in a `slot`, from 0 at the front, behind a `line` that is so many metres along a route.
    pub fn start(&self, tracks: &Network, route: &Route, line: f64, slot: usize) -> Start {
        let (id, distance) = route.place(route.wrap(line - self.step * (slot as f64 + 1.0)));
        let section = tracks.get(id).map(|track| track.section(distance)).unwrap_or_default();
        let across = self.across.min(0.5 * (section.width() - self.width) - 0.5).max(0.0);
        let offset = 0.5 * (section.right - section.left) + if slot.is_multiple_of(2) { -across } else { across };
        Start::OnTrack { track: id, place: Place::new(distance, offset, 0.0), speed: 0.0 }
    }
}
