//! Reads the numbers of a table's rows.

use std::borrow::Cow;

use trackbound::glam::{DVec3, dvec3};

use super::bare::unlabelled;
use super::cells::{Cutter, Line, count_filled, is_total};
use super::gather::Table;
use super::header::{Column, Layout};
use super::number::{Clue, Mark};
use crate::Error;
use crate::read::shown;

/// Beside a whole number of this size, a number such as `1.260` may well be in the thousands.
const HUNDREDS: f64 = 100.0;

/// One row's numbers, in metres and in the angles that its kind of table has.
pub(super) struct Row<'a> {
    table: &'a Table<'a>,
    cutter: Cutter,
    mark: Mark,
    /// The byte at which its line starts.
    start: usize,
    numbers: Vec<(&'static str, f64)>,
    /// The line and the cause of a warning, once a number has been read that may have had decimals or thousands.
    pub grouped: Option<(usize, String)>,
}

impl<'a> Row<'a> {
    /// An empty row, to [read](Self::read) those of `table` into.
    pub fn new(table: &'a Table<'a>) -> Result<Self, Error> {
        let cutter = table.head.cutter.clone();
        let (mark, grouped) = decimal_mark(table)?;
        Ok(Self { table, cutter, mark, start: 0, numbers: Vec::new(), grouped })
    }

    /// Takes the numbers of `line` in place of those that it has.
    pub fn read(&mut self, line: Line) -> Result<(), Error> {
        let table = self.table;
        let blame = |cause: String| table.source.error_in_line(line.start, cause);
        let cells = self.cutter.cut(line.text);
        if let Some(cell) = cells.iter().find(|cell| is_total(cell)) {
            return Err(blame(format!("this row is marked {cell:?}, and is not a point: take it out")));
        }
        let cells = own_cells(table, &cells);
        check_count(table, cells).map_err(blame)?;
        self.start = line.start;
        self.numbers.clear();
        for (column, cell) in filled(table, cells) {
            let number = self.mark.read(cell).map_err(|cause| blame(format!("{}: {cause}", column.name)))?;
            self.numbers.push((column.name, number * column.factor));
            let has_other_mark = self.grouped.is_none() && cell.contains(self.mark.other().letter());
            if has_other_mark && matches!(Clue::of(cell), Some(Clue::Either(_))) {
                let mark = self.mark.letter();
                let cause = format!("{cell:?} is read as {number}, since the table's decimal mark is {mark:?}");
                self.grouped = Some((line.start, cause));
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.numbers.iter().find(|number| number.0 == name).map(|number| number.1)
    }

    pub fn need(&self, name: &str) -> Result<f64, Error> {
        self.get(name).ok_or_else(|| self.table.source.error_in_line(self.start, format!("{name}: there is no value")))
    }

    pub fn vector(&self, [x, y, z]: [&str; 3]) -> Result<DVec3, Error> {
        Ok(dvec3(self.need(x)?, self.need(y)?, self.need(z)?))
    }

    /// The vector in these columns, unless all three are empty.
    pub fn vector_if_any(&self, names: [&str; 3]) -> Result<Option<DVec3>, Error> {
        if names.iter().any(|name| self.get(name).is_some()) { self.vector(names).map(Some) } else { Ok(None) }
    }

    /// Its position. An axis that has no column is 0, and so is an empty height in a survey.
    pub fn position(&self) -> Result<DVec3, Error> {
        let header = &self.table.head.header;
        let part = |axis: &str| if header.has(axis) { self.need(axis) } else { Ok(0.0) };
        let z = if header.layout == Layout::Survey { self.get("z").unwrap_or(0.0) } else { part("z")? };
        Ok(dvec3(part("x")?, part("y")?, z))
    }
}

/// Those of a line's `cells` that the table's columns are counted in.
fn own_cells<'a, 'b>(table: &Table, cells: &'a [Cow<'b, str>]) -> &'a [Cow<'b, str>] {
    if table.head.is_bare { unlabelled(cells) } else { cells }
}

/// Each column that is read, with its cell, unless that is empty.
fn filled<'a>(table: &'a Table, cells: &'a [Cow<str>]) -> impl Iterator<Item = (&'a Column, &'a str)> {
    let with_cell = |column: &'a Column| Some((column, &**cells.get(column.index)?));
    table.head.header.columns.iter().filter_map(with_cell).filter(|(_, cell)| !cell.is_empty())
}

/// Refuses a row that stops short of a column that is read, or goes on past the last.
fn check_count(table: &Table, cells: &[Cow<str>]) -> Result<(), String> {
    let header = &table.head.header;
    let is_short = header.columns.iter().any(|column| column.index >= cells.len());
    let is_long = count_filled(cells) > header.cells;
    if !is_short && !is_long {
        return Ok(());
    }
    let cause = if table.head.is_bare {
        format!("the first row has {} numbers, and this row has {}", header.cells, cells.len())
    } else {
        format!("the header has {} columns, and this row has {}", header.cells, cells.len())
    };
    let has_stray_comma = is_long && table.head.cutter.separator() == ',';
    Err(cause + if has_stray_comma { "; a number with a comma in it needs quotes" } else { "" })
}

/// A number whose one mark may be a decimal mark or a thousands separator.
struct Doubt<'a> {
    column: &'a Column,
    mark: Mark,
    /// The byte at which its line starts.
    start: usize,
    cell: String,
}

/// The table's decimal mark, which is that of its first number that can be read in only one way.
///
/// If there is none, the mark in a number such as `1,260` is the decimal mark, unless that is in real doubt. Semicolons
/// suggest decimal commas, so a point among them gives the line and the cause of a warning too.
fn decimal_mark(table: &Table) -> Result<(Mark, Option<(usize, String)>), Error> {
    let mut cutter = table.head.cutter.clone();
    let mut has_hundreds = vec![false; table.head.header.cells];
    // For each column, this has its first number that can be read in two ways.
    let mut doubts: Vec<Doubt> = Vec::new();
    for &line in &table.rows {
        let cells = cutter.cut(line.text);
        for column in &table.head.header.columns {
            let Some(cell) = own_cells(table, &cells).get(column.index) else { continue };
            match Clue::of(cell) {
                Some(Clue::Proves(mark)) => return Ok((mark, None)),
                Some(Clue::Whole(value)) => has_hundreds[column.index] |= value.abs() >= HUNDREDS,
                Some(Clue::Either(mark)) => {
                    let is_noted = doubts.iter().any(|doubt| doubt.column.index == column.index && doubt.mark == mark);
                    if !is_noted {
                        doubts.push(Doubt { column, mark, start: line.start, cell: shown(cell) });
                    }
                }
                None => {}
            }
        }
    }
    let likely = doubts.first().map_or(Mark::Point, |doubt| doubt.mark);
    let warning = doubts.first().filter(|_| likely == Mark::Point && cutter.separator() == ';').map(|doubt| {
        (doubt.start, format!("{}; it is read as the smaller", two_ways(doubt.column, doubt.mark, &doubt.cell)))
    });
    for Doubt { column, mark, start, cell } in doubts {
        let is_in_doubt = match (mark, cutter.separator()) {
            (Mark::Point, ',') => false,
            (Mark::Point, _) | (Mark::Comma, ';') => has_hundreds[column.index],
            (Mark::Comma, _) => true,
        };
        if is_in_doubt || mark != likely {
            return Err(table.source.error_in_line(start, two_ways(column, mark, &cell)));
        }
    }
    Ok((likely, warning))
}

/// The message for a `cell` whose `mark` may be a decimal mark or a thousands separator.
fn two_ways(column: &Column, mark: Mark, cell: &str) -> String {
    let large = mark.other().read(cell).unwrap_or_default();
    let small = mark.read(cell).unwrap_or_default();
    format!(
        "{}: {cell:?} may be {large}, with a thousands separator, or {small}, with a decimal mark; \
         to settle it for the whole table, write this one as \"{cell}{}0\" or as \"{cell}0\"",
        column.name,
        mark.other().letter(),
    )
}
