//! Telemetry as columns, for a program that analyses it.

use std::collections::HashMap;

use super::telemetry::{INDEX_COLUMNS, TEXT_COLUMNS, unmarked};
use crate::Error;

/// One column of [`Telemetry`](super::Telemetry).
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// A number for each row. One that a vehicle does not have is NaN.
    Numbers(Vec<f64>),
    /// A whole number for each row.
    Indices(Vec<i64>),
    /// A word for each row, which may be empty.
    Words {
        /// Each row's word, as its code.
        codes: Vec<u32>,
        /// The code of each word. They count from 0.
        words: HashMap<String, u32>,
    },
}

impl Column {
    /// Each column of the `csv` that telemetry has written, with its name.
    ///
    /// # Errors
    /// If it is not well formed.
    pub fn all_of(csv: &[u8]) -> Result<Vec<(String, Self)>, Error> {
        let failure = |error: csv::Error| Error::Telemetry(error.into());
        let mut reader = csv::Reader::from_reader(csv);
        let names = reader.headers().map_err(failure)?;
        let mut columns: Vec<_> = names.iter().map(|name| (name.to_owned(), Self::empty(name))).collect();
        let mut row = csv::StringRecord::new();
        while reader.read_record(&mut row).map_err(failure)? {
            for ((_, column), cell) in columns.iter_mut().zip(&row) {
                column.push(cell);
            }
        }
        Ok(columns)
    }

    fn empty(name: &str) -> Self {
        if TEXT_COLUMNS.contains(&name) {
            Self::Words { codes: Vec::new(), words: HashMap::new() }
        } else if INDEX_COLUMNS.contains(&name) {
            Self::Indices(Vec::new())
        } else {
            Self::Numbers(Vec::new())
        }
    }

    fn push(&mut self, cell: &str) {
        match self {
            Self::Numbers(numbers) => numbers.push(cell.parse().unwrap_or(f64::NAN)),
            Self::Indices(indices) => indices.push(cell.parse().unwrap_or_default()),
            Self::Words { codes, words } => {
                let next = words.len() as u32;
                codes.push(*words.entry(unmarked(cell).to_owned()).or_insert(next));
            }
        }
    }
}
