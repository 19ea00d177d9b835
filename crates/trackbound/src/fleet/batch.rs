//! Controls in and observations out, as flat slices with a row for each vehicle.

use rayon::prelude::*;

use super::chunk::CHUNK_SIZE;
use super::{Control, Fleet, Reading};
use crate::Error;

impl Fleet {
    /// Sets these controls of every vehicle whose driver is [`Player`](crate::race::Driver::Player), until they are set
    /// again. `values` has a row for each vehicle, whoever drives it, with a number for each column.
    ///
    /// # Errors
    /// If `values` has any other length.
    pub fn control(&mut self, columns: &[Control], values: &[f32]) -> Result<(), Error> {
        let size = self.check_table(columns.len(), values.len())?;
        match self.workers.is_idle(self.chunks.len()) {
            true => {
                self.chunks.iter_mut().zip(values.chunks(size)).for_each(|(chunk, rows)| chunk.control(columns, rows))
            }
            false => self.workers.work(|| {
                let rows = self.chunks.par_iter_mut().zip(values.par_chunks(size));
                rows.for_each(|(chunk, rows)| chunk.control(columns, rows));
            }),
        }
        Ok(())
    }

    /// Fills `values` with a row for each vehicle, and in that a number for each column. They are in the terms of the
    /// stretch that it was last near, also once it has left the road.
    ///
    /// # Errors
    /// If `values` has any other length, or a column looks too far.
    pub fn observe(&self, columns: &[Reading], values: &mut [f32]) -> Result<(), Error> {
        let size = self.check_table(columns.len(), values.len())?;
        let course = &self.course;
        columns.iter().try_for_each(|column| column.check())?;
        match self.workers.is_idle(self.chunks.len()) {
            true => self
                .chunks
                .iter()
                .zip(values.chunks_mut(size))
                .for_each(|(chunk, rows)| chunk.observe(columns, rows, course)),
            false => self.workers.work(|| {
                let rows = self.chunks.par_iter().zip(values.par_chunks_mut(size));
                rows.for_each(|(chunk, rows)| chunk.observe(columns, rows, course));
            }),
        }
        Ok(())
    }

    /// How many of a table's numbers belong to each chunk.
    fn check_table(&self, columns: usize, numbers: usize) -> Result<usize, Error> {
        let rows = self.len();
        let wanted = self.len().saturating_mul(columns);
        if numbers != wanted {
            let cause = format!("{rows} vehicles and {columns} columns need {wanted} numbers, and not {numbers}");
            return Err(Error::invalid(cause).within("values"));
        }
        Ok(CHUNK_SIZE * columns.max(1))
    }
}
