//! A racer's laps and times in a saved game.

use crate::Error;
use crate::error::{Allowed, refuse_any};
use crate::race::{Laps, Route, Timing};

pub(super) const METRES: Allowed = Allowed(-1e13..=1e13, "m");

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SavedLaps {
    distance: f64,
    travelled: f64,
    /// What `travelled` is at the start of this lap, and at the start of the first.
    lines: [f64; 2],
    finished: bool,
    unseen: f64,
    cut: bool,
    timing: SavedTiming,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SavedTiming {
    laps: u32,
    sector: usize,
    clock: f64,
    /// What the clock read when this lap began, and when this sector began.
    began: [f64; 2],
    last: Option<f64>,
    best: Option<f64>,
    /// The times of the sectors that have been completed.
    sectors: Vec<f64>,
}

impl SavedTiming {
    pub fn of(timing: &Timing) -> Self {
        let &Timing { laps, sector, clock, lap_began, sector_began, last, best, splits: _ } = timing;
        let sectors = timing.sectors().iter().map_while(|&time| time).collect();
        Self { laps, sector, clock, began: [lap_began, sector_began], last, best, sectors }
    }

    pub fn load_into(&self, timing: &mut Timing) -> Result<(), Error> {
        let &Self { laps, sector, clock, began, last, best, ref sectors } = self;
        refuse_any(&[("sector", sector >= timing.sectors().len())], "this race has fewer sectors")?;
        let times = [clock].into_iter().chain(began).chain(last).chain(best).chain(sectors.iter().copied());
        Allowed(-1.0..=1e10, "s").check_all("clock", times)?;
        let [lap_began, sector_began] = began;
        let splits = (0..timing.splits.len()).map(|index| sectors.get(index).copied()).collect();
        *timing = Timing { laps, sector, clock, lap_began, sector_began, last, best, splits };
        Ok(())
    }
}

impl SavedLaps {
    pub fn of(laps: &Laps) -> Self {
        Self {
            distance: laps.distance,
            travelled: laps.travelled,
            lines: [laps.lap_line, laps.first_line],
            finished: laps.is_finished,
            unseen: laps.unseen,
            cut: laps.has_cut,
            timing: SavedTiming::of(&laps.timing),
        }
    }

    /// The `laps` of a `route`, with the progress and the times that were saved.
    pub fn loaded(&self, route: &Route, mut laps: Laps) -> Result<Laps, Error> {
        let &Self { distance, travelled, lines: [lap_line, first_line], finished, unseen, cut, ref timing } = self;
        METRES.check_all("laps", [distance, travelled, lap_line, first_line, unseen])?;
        laps.distance = route.wrap(distance);
        laps.travelled = travelled;
        laps.move_to(route, distance);
        laps.lap_line = lap_line;
        laps.first_line = first_line;
        laps.is_finished = finished;
        laps.unseen = unseen;
        laps.has_cut = cut;
        timing.load_into(&mut laps.timing).map_err(|error| error.within("timing").within("laps"))?;
        Ok(laps)
    }
}
