//! Says which vehicles' episodes are over, and starts those again together.

use rayon::prelude::*;

use super::chunk::{CHUNK_SIZE, Chunk};
use super::scalar::ScalarState;
use super::{Course, Fleet};
use crate::Error;
use crate::error::Allowed;
use crate::vehicle::Start;

/// What ends a vehicle's episode, besides being lost and reaching the end of an open road. By default nothing does.
///
/// A vehicle whose episode is over goes on as before, until it is reset. So one that respawns is still put back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Episode {
    /// An episode ends after this many seconds.
    #[doc(alias = "time limit")]
    pub seconds: Option<f64>,
    /// An episode ends after this many laps.
    pub laps: Option<u32>,
    /// Whether an episode ends when the vehicle meets a barrier.
    pub ends_at_barrier: bool,
    /// Whether an episode ends when a wheel or a thruster goes past an edge of the road, even onto a kerb. Without
    /// this, a vehicle that falls off is lost only after 4 s, and is slow to step until then.
    pub ends_off_road: bool,
}

/// Why a vehicle's episode is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "terminated", alias = "truncated")]
pub enum Ending {
    /// The vehicle has fallen off or is stuck, whether it was put back or not.
    Lost,
    /// A wheel or a thruster has gone past an edge of the road.
    LeftRoad,
    /// The vehicle has met a barrier.
    BarrierHit,
    /// The vehicle has done its laps, or has reached the end of an open road.
    Finished,
    /// The time is up. In the words of reinforcement learning this truncates an episode, and the others terminate it.
    TimeUp,
}

impl Ending {
    /// Every ending, with its name in snake case.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Lost, "lost"),
        (Self::LeftRoad, "left_road"),
        (Self::BarrierHit, "barrier_hit"),
        (Self::Finished, "finished"),
        (Self::TimeUp, "time_up"),
    ];
}

impl Episode {
    /// Sets the [seconds](Self::seconds).
    #[must_use]
    pub const fn with_seconds(self, seconds: f64) -> Self {
        Self { seconds: Some(seconds), ..self }
    }

    /// Sets the [laps](Self::laps).
    #[must_use]
    pub const fn with_laps(self, laps: u32) -> Self {
        Self { laps: Some(laps), ..self }
    }

    /// Sets whether an episode [ends at a barrier](Self::ends_at_barrier).
    #[must_use]
    pub const fn with_ends_at_barrier(self, ends_at_barrier: bool) -> Self {
        Self { ends_at_barrier, ..self }
    }

    /// Sets whether an episode [ends off the road](Self::ends_off_road).
    #[must_use]
    pub const fn with_ends_off_road(self, ends_off_road: bool) -> Self {
        Self { ends_off_road, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Allowed(0.0..=1e9, "s").check_all("seconds", self.seconds)
    }

    /// Why the episode of a `vehicle` is over at the tick `now`, if it is. Of several reasons, the first that is listed in
    /// [`Ending`] counts.
    fn ending(&self, vehicle: &ScalarState, now: u64, course: &Course) -> Option<Ending> {
        let laps = vehicle.competitor.laps.timing().laps();
        let goal = if course.road.is_closed { self.laps } else { Some(1) };
        let is_time_up = |seconds: f64| vehicle.age(now, course) + 0.5 / course.hz > seconds;
        let endings = [
            (vehicle.has_been_lost, Ending::Lost),
            (self.ends_off_road && vehicle.has_left_road, Ending::LeftRoad),
            (self.ends_at_barrier && vehicle.competitor.tally.barrier_hits > 0, Ending::BarrierHit),
            (goal.is_some_and(|goal| laps >= goal), Ending::Finished),
            (self.seconds.is_some_and(is_time_up), Ending::TimeUp),
        ];
        endings.into_iter().find_map(|(is_so, ending)| is_so.then_some(ending))
    }
}

impl Fleet {
    /// Why each vehicle's [episode](super::Options::episode) is over, or `None` while it goes on.
    pub fn endings(&self) -> impl Iterator<Item = Option<Ending>> {
        let vehicles = self.chunks.iter().flat_map(|chunk| chunk.scalars());
        vehicles.map(|vehicle| self.episode.ending(vehicle, self.ticks, &self.course))
    }

    /// Fills `flags` with whether each vehicle's episode has an [ending](Self::endings).
    ///
    /// # Errors
    /// If there is not one flag for each vehicle.
    pub fn done(&self, flags: &mut [bool]) -> Result<(), Error> {
        self.check_rows("flags", flags.len())?;
        for (flag, ending) in flags.iter_mut().zip(self.endings()) {
            *flag = ending.is_some();
        }
        Ok(())
    }

    /// [Resets](Self::reset) each vehicle whose flag is set, to the start that it had last.
    ///
    /// # Errors
    /// If there is not one flag for each vehicle.
    #[doc(alias = "autoreset")]
    pub fn reset_where(&mut self, flags: &[bool]) -> Result<(), Error> {
        self.check_rows("flags", flags.len())?;
        self.reset_batch(flags, None)
    }

    /// [Resets](Self::reset) each vehicle whose flag is set, to its own row of the `starts`. The other rows are not read.
    ///
    /// # Errors
    /// If there is not one flag and one start for each vehicle, or a start is out of range. Nothing is then changed.
    pub fn reset_where_to(&mut self, flags: &[bool], starts: &[Start]) -> Result<(), Error> {
        self.check_rows("flags", flags.len()).and(self.check_rows("starts", starts.len()))?;
        for (index, start) in starts.iter().enumerate().filter(|&(index, _)| flags[index]) {
            start.check(&self.course.world()).map_err(|error| error.within_item("starts", index))?;
        }
        self.reset_batch(flags, Some(starts))
    }

    fn reset_batch(&mut self, flags: &[bool], starts: Option<&[Start]>) -> Result<(), Error> {
        let course = &self.course;
        let now = self.ticks;
        let reset = |(number, chunk): (usize, &mut Box<dyn Chunk>)| {
            let first = number * CHUNK_SIZE;
            let mut chosen = (0..chunk.scalars().len()).filter(|index| flags[first + index]);
            chosen.try_for_each(|index| chunk.reset(index, starts.map(|starts| &starts[first + index]), course, now))
        };
        match self.workers.is_idle(self.chunks.len()) {
            true => self.chunks.iter_mut().enumerate().try_for_each(reset),
            false => self.workers.work(|| self.chunks.par_iter_mut().enumerate().try_for_each(reset)),
        }
    }

    fn check_rows(&self, name: &str, rows: usize) -> Result<(), Error> {
        let cause = || format!("a fleet of {} needs one for each vehicle, and not {rows}", self.len());
        if rows == self.len() { Ok(()) } else { Err(Error::invalid(cause()).within(name)) }
    }
}
