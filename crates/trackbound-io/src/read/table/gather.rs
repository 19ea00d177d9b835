//! The rows of one table, as far as the header of the next.

use std::borrow::Cow;
use std::collections::BTreeMap;

use trackbound::curve::MAX_POINTS;

use super::cells::{Line, count_numbers, is_comment};
use super::head::{Search, TableStart};
use super::name::is_unit;
use super::position::vectors;
use crate::Error;
use crate::source::Source;

/// A table whose rows have been found, and not yet read.
pub(super) struct Table<'a> {
    /// The file that holds the table.
    pub source: &'a Source,
    /// The start of the table, and how to read its rows.
    pub head: TableStart<'a>,
    /// The lines of the table's rows, without comments and blank lines.
    pub rows: Vec<Line<'a>>,
}

/// The rows of one track, with its name if the table gives it one.
pub(super) struct TrackRows<'a> {
    /// The track's name, if the table gives it one.
    pub name: Option<String>,
    /// The lines of the track's rows.
    pub lines: Vec<Line<'a>>,
}

impl<'a> Table<'a> {
    /// Gathers the rows under `head`, and gives the head of the table after them, if there is one.
    pub fn gather(source: &'a Source, head: TableStart<'a>) -> Result<(Self, Option<TableStart<'a>>), Error> {
        let header_lines = if head.is_row { 0 } else { 1 };
        let lines = Line::all(source, head.line.start).skip(header_lines);
        let mut table = Self { source, head, rows: Vec::new() };
        let mut next = None;
        for line in lines.filter(|line| !line.is_blank()) {
            if table.is_own_header(line) {
                if table.rows.is_empty() {
                    continue;
                }
                next = Some(TableStart { line, ..table.head.clone() });
                break;
            }
            // Most rows have no letter but an exponent's, and need not be split yet.
            if !line.text.bytes().all(|byte| byte != b'#' && (!byte.is_ascii_alphabetic() || byte == b'e')) {
                let cells = table.head.splitter.split(line.text);
                if is_comment(&cells) && !table.is_commented_header(line) {
                    table.take_commented_units(line)?;
                    continue;
                }
                if table.rows.is_empty() && table.take_units(line, &cells)? {
                    continue;
                }
                if count_numbers(&cells) < 2 {
                    // This is the next table's title or header, or else a bad row, at which reading will stop.
                    next = TableStart::named(source, line.start, Search::ToNextRow)?;
                    if next.is_none() {
                        table.rows.push(line);
                    }
                    break;
                }
            }
            table.rows.push(line);
            source.check_limit(line.start, MAX_POINTS, "rows", table.rows.len())?;
        }
        if table.rows.is_empty() {
            return Err(source.error_in_line(table.head.line.start, "there are no rows under this header"));
        }
        Ok((table, next))
    }

    /// Whether a `line` repeats the table's header.
    fn is_own_header(&self, line: Line) -> bool {
        !self.head.is_row && line.text.trim() == self.head.line.text.trim()
    }

    /// Whether a comment is another header, in a file whose headers are comments.
    fn is_commented_header(&mut self, line: Line) -> bool {
        let is_usual = self.head.line.text.starts_with('#') && self.head.splitter.separator() != ' ';
        is_usual && !self.rows.is_empty() && !vectors(&self.head.splitter.names(line.text)).is_empty()
    }

    /// Takes the columns' units from a comment under the header, if that has a cell for each column.
    fn take_commented_units(&mut self, line: Line) -> Result<(), Error> {
        let cells = self.head.splitter.split(line.text.trim_start_matches(['#', ' ']));
        if self.rows.is_empty() && cells.len() == self.head.header.cells && cells[0] != "in" {
            self.take_units(line, &cells)?;
        }
        Ok(())
    }

    /// Takes the columns' units from `cells`, and says whether they are a row of units.
    fn take_units(&mut self, line: Line, cells: &[Cow<str>]) -> Result<bool, Error> {
        let unit = |index: usize| {
            let unit = cells.get(index)?.trim_matches(['(', ')', '[', ']']).to_lowercase();
            Some(unit).filter(|unit| !unit.is_empty() && unit != "-")
        };
        let columns = &mut self.head.header.columns;
        let has_only_units = columns.iter().filter_map(|column| unit(column.index)).all(|unit| is_unit(&unit));
        if !has_only_units || count_numbers(cells) > 0 {
            return Ok(false);
        }
        for column in columns {
            if let Some(unit) = unit(column.index) {
                column.set_unit(&unit).map_err(|cause| self.source.error_in_line(line.start, cause))?;
            }
        }
        Ok(true)
    }

    /// Groups the table's rows into tracks by the cell at `index`, in which an empty one repeats the one above. There
    /// are no groups if that would leave a track of one point, since the column then means something else.
    pub fn group_by_column(&self, index: usize) -> Option<Vec<TrackRows<'a>>> {
        let mut splitter = self.head.splitter.clone();
        let mut tracks: Vec<TrackRows> = Vec::new();
        let mut by_name = BTreeMap::<String, usize>::new();
        let mut name = String::new();
        for &row in &self.rows {
            if let Some(cell) = splitter.split(row.text).get(index).filter(|cell| !cell.is_empty()) {
                name = cell.to_string();
            }
            let track = *by_name.entry(name.clone()).or_insert(tracks.len());
            if track == tracks.len() {
                tracks.push(TrackRows { name: Some(name.clone()), lines: Vec::new() });
            }
            tracks[track].lines.push(row);
        }
        if tracks.iter().all(|track| track.lines.len() >= 2) { Some(tracks) } else { None }
    }
}
