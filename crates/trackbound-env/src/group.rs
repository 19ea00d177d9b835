//! The vehicles of an environment that are on one road.

use std::ops::Range;

use fastrand::Rng;
use trackbound::Error;
use trackbound::fleet::Fleet;

use crate::{Course, Lineup, Options};

/// A fleet on one of the environment's courses.
struct Entry {
    /// The index of the course.
    course: usize,
    fleet: Fleet,
    /// The width of each vehicle, in metres.
    widths: Vec<f32>,
}

/// Some neighbouring rows of an environment, which share a road.
pub(crate) struct Group {
    pub rows: Range<usize>,
    /// A fleet for each course that the rows may be on. Only a group of one row has several.
    entries: Vec<Entry>,
    /// The index of the entry that the rows are on.
    current: usize,
}

impl Group {
    /// Shares a `lineup` out between some `courses`. If those are more than the vehicles, each vehicle gets several.
    pub fn all(courses: &[Course], lineup: &Lineup, options: &Options) -> Result<Vec<Self>, Error> {
        let count = courses.len().min(lineup.count);
        let group = |index: usize| {
            let rows = index * lineup.count / count..(index + 1) * lineup.count / count;
            let own = (index..courses.len()).step_by(count);
            let entries = own.map(|course| Entry::new(course, &courses[course], rows.clone(), lineup, options));
            Ok(Self { entries: entries.collect::<Result<_, Error>>()?, rows, current: 0 })
        };
        (0..count).map(group).collect()
    }

    /// The index of the course that the rows are on.
    pub fn course(&self) -> usize {
        self.entries[self.current].course
    }

    pub fn fleet(&self) -> &Fleet {
        &self.entries[self.current].fleet
    }

    pub fn fleet_mut(&mut self) -> &mut Fleet {
        &mut self.entries[self.current].fleet
    }

    /// The part of a table that belongs to the group, if each row has so many `columns`.
    pub fn cells(&self, columns: usize) -> Range<usize> {
        self.rows.start * columns..self.rows.end * columns
    }

    /// Begins a new episode for the vehicle in a `row`.
    pub fn restart(
        &mut self,
        row: usize,
        courses: &[Course],
        options: &Options,
        random: &mut Rng,
    ) -> Result<(), Error> {
        if self.entries.len() > 1 {
            self.current = random.u32(..self.entries.len() as u32) as usize;
        }
        let index = row - self.rows.start;
        let Entry { course, fleet, widths } = &mut self.entries[self.current];
        fleet.reset(index, &courses[*course].start(widths[index], options, random))
    }
}

impl Entry {
    fn new(
        index: usize,
        course: &Course,
        rows: Range<usize>,
        lineup: &Lineup,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut fleet = course.fleet(options)?;
        let mut widths = Vec::new();
        for row in rows {
            let settings = lineup.settings(row, course)?;
            widths.push(settings.hull.size.x);
            fleet.add(&course.entrant(settings)).map_err(|error| error.within_item("vehicle", row))?;
        }
        Ok(Self { course: index, fleet, widths })
    }
}
