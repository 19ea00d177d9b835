//! A race in a scene.

use super::{Stage, VehicleEntry};
use crate::Error;
use crate::race::{Gate, Grid, Route, Rules};
use crate::track::{Anchor, Network};
use crate::vehicle::Start;

/// A scene's `[race]`. Its places are on the first vehicle's route. [`Rules`] says more of each key.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RaceEntry {
    /// Whether the vehicles that say nothing of their starts line up behind the line, in order.
    pub grid: bool,
    /// The seconds for which all vehicles are held on their brakes before the start.
    pub countdown: f64,
    /// How many laps finish the race.
    pub laps: Option<u32>,
    /// Where every lap begins. With a grid, that is by default the start of a circuit, or as far along an open road as
    /// the grid needs.
    pub line: Option<Anchor>,
    /// Where each sector but the last ends.
    pub sectors: Vec<Anchor>,
    /// The checkpoints, in order. The last ends a lap.
    pub gates: Vec<Gate>,
    /// Whether a vehicle may leave out part of its route between two gates, or with none within a sector.
    pub short_cuts: bool,
}

impl RaceEntry {
    /// Gives a stage its rules, and lines up those of its entrants that are `unplaced`.
    pub(super) fn apply(&self, stage: &mut Stage, unplaced: &[bool]) -> Result<(), Error> {
        stage.rules = self.rules(&stage.tracks, stage.first_route().as_ref())?;
        if self.grid {
            stage.line_up(unplaced).map_err(|error| error.within("grid"))?;
        }
        stage.rules.check()
    }

    /// The race's rules, with its places found on a `route`.
    pub(crate) fn rules(&self, tracks: &Network, route: Option<&Route>) -> Result<Rules, Error> {
        let find = |anchor: &Anchor| locate_on_route(tracks, route.ok_or_else(no_route)?, anchor);
        let sector = |(index, anchor)| find(anchor).map_err(|error| error.within_item("sectors", index));
        let sectors = self.sectors.iter().enumerate().map(sector).collect::<Result<_, _>>()?;
        let line = self.line.as_ref().map(find).transpose().map_err(|error| error.within("line"))?;
        let &Self { countdown, laps, short_cuts, .. } = self;
        Ok(Rules { countdown, laps, line, sectors, gates: self.gates.clone(), short_cuts })
    }
}

/// The distance of an `anchor` along a `route`. A name is looked for on each of the route's tracks in turn.
fn locate_on_route(tracks: &Network, route: &Route, anchor: &Anchor) -> Result<f64, Error> {
    if let &Anchor::Distance(distance) = anchor
        && (0.0..=route.length()).contains(&distance)
    {
        return Ok(distance);
    }
    // An error is only reported if no track knows the anchor, and it is then the first track's.
    let mut first_error = None;
    let mut is_known = false;
    for measured in route.measured_legs() {
        match tracks.tracks()[measured.track.0].locate(anchor) {
            Ok(distance) => {
                if let Some(found) = route.locate(tracks, (measured.track, distance), 0.0) {
                    return Ok(found);
                }
                is_known = true;
            }
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    match first_error {
        Some(error) if !is_known => Err(error),
        _ => Err(Error::invalid("the first vehicle's route does not pass this")),
    }
}

fn no_route() -> Error {
    Error::invalid("this needs a first vehicle that starts on a road")
}

impl Stage {
    /// Lines up the stage's entrants in order, behind the [line](Rules::line) on the first one's route. With no line in
    /// its rules, that becomes the start of a circuit, or as far along an open road as the grid needs. So call this
    /// last.
    ///
    /// # Errors
    /// If the first entrant does not start on a track, or the grid does not fit.
    pub fn with_grid(mut self) -> Result<Self, Error> {
        self.rules.check()?;
        self.line_up(&vec![true; self.entrants.len()])?;
        Ok(self)
    }

    /// The first entrant's route, or else the whole of the track that it starts on.
    fn first_route(&self) -> Option<Route> {
        let first = self.entrants.first()?;
        match first.start {
            Start::OnTrack { track, .. } if first.route.is_none() => Some(Route::along(track, self.tracks.get(track)?)),
            _ => first.route.clone(),
        }
    }

    /// Puts each entrant whose flag in `unplaced` is true on the starting grid, in order.
    fn line_up(&mut self, unplaced: &[bool]) -> Result<(), Error> {
        let route = self.first_route().ok_or_else(no_route)?;
        let grid = Grid::new(self.entrants.iter().map(|entrant| &entrant.settings));
        let line = grid.line(&route, self.rules.line, unplaced.iter().filter(|&&is| is).count())?;
        self.rules.line = Some(line);
        let entrants = self.entrants.iter_mut().zip(unplaced).filter(|entrant| *entrant.1);
        for (slot, (entrant, _)) in entrants.enumerate() {
            entrant.start = grid.start(&self.tracks, &route, line, slot);
        }
        Ok(())
    }
}

impl VehicleEntry {
    /// Whether the entry says nothing of where the vehicle starts, so that a grid may place it.
    pub(super) fn is_unplaced(&self) -> bool {
        self.start.is_none() && self.position.is_none() && self.offset.is_none()
    }
}
