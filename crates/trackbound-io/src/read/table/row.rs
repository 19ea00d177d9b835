//! Reads the numbers of a table's rows.

use std::borrow::Cow;

use trackbound::glam::{DVec3, dvec3};

use super::RowMessage;
use super::bare::unlabelled;
use super::cells::{Line, Splitter, count_filled, is_total};
use super::gather::Table;
use super::header::{Column, Layout};
use super::number::{DecimalMark, MarkEvidence};
use crate::Error;
use crate::read::truncated;

/// Beside a whole number of this size, a number such as `1.260` may well be in the thousands.
const HUNDREDS: f64 = 100.0;

/// One row's numbers, with lengths in metres and angles in the unit that its kind of table has.
pub(super) struct Row<'a> {
    /// The table that the row belongs to.
    table: &'a Table<'a>,
    /// The splitter for the table's separator.
    splitter: Splitter,
    /// The table's decimal mark.
    mark: DecimalMark,
    /// The byte at which the row's line starts.
    start: usize,
    /// The numbers of the row's cells that are read and are not empty.
    numbers: Vec<CellValue>,
    /// The warning for the first number that may have had either decimals or thousands.
    pub ambiguity_warning: Option<RowMessage>,
}

/// The number in one cell of a row.
struct CellValue {
    /// The name of the cell's column.
    column: &'static str,
    /// The number, converted from the column's unit.
    value: f64,
}

impl<'a> Row<'a> {
    /// Makes an empty row, to [read](Self::read) the rows of `table` into.
    pub fn new(table: &'a Table<'a>) -> Result<Self, Error> {
        let splitter = table.head.splitter.clone();
        let (mark, ambiguity_warning) = decimal_mark(table)?;
        Ok(Self { table, splitter, mark, start: 0, numbers: Vec::new(), ambiguity_warning })
    }

    /// Parses the numbers of `line`, in place of those that the row had.
    pub fn read(&mut self, line: Line) -> Result<(), Error> {
        let table = self.table;
        let blame = |cause: String| table.source.error_in_line(line.start, cause);
        let cells = self.splitter.split(line.text);
        if let Some(cell) = cells.iter().find(|cell| is_total(cell)) {
            return Err(blame(format!("this row is marked {cell:?}, and is not a point: take it out")));
        }
        let cells = own_cells(table, &cells);
        check_count(table, cells).map_err(blame)?;
        self.start = line.start;
        self.numbers.clear();
        for (column, cell) in filled(table, cells) {
            let number = self.mark.read(cell).map_err(|cause| blame(format!("{}: {cause}", column.name)))?;
            self.numbers.push(CellValue { column: column.name, value: number * column.factor });
            let has_other_mark = self.ambiguity_warning.is_none() && cell.contains(self.mark.other().letter());
            if has_other_mark && matches!(MarkEvidence::of(cell), Some(MarkEvidence::Ambiguous(_))) {
                let mark = self.mark.letter();
                let cause = format!("{cell:?} is read as {number}, since the table's decimal mark is {mark:?}");
                self.ambiguity_warning = Some(RowMessage { start: line.start, cause });
            }
        }
        Ok(())
    }

    /// The number in the column of this `name`, unless the column is missing or its cell is empty.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.numbers.iter().find(|number| number.column == name).map(|number| number.value)
    }

    /// The number in the column of this `name`, or an error if there is none.
    pub fn require(&self, name: &str) -> Result<f64, Error> {
        self.get(name).ok_or_else(|| self.table.source.error_in_line(self.start, format!("{name}: there is no value")))
    }

    /// The vector in the three columns of these `names`, or an error if a part is missing.
    pub fn vector(&self, names: [&str; 3]) -> Result<DVec3, Error> {
        let [x, y, z] = names;
        Ok(dvec3(self.require(x)?, self.require(y)?, self.require(z)?))
    }

    /// The vector in these columns, unless all three are empty.
    pub fn vector_if_any(&self, names: [&str; 3]) -> Result<Option<DVec3>, Error> {
        if names.iter().any(|name| self.get(name).is_some()) { self.vector(names).map(Some) } else { Ok(None) }
    }

    /// The row's position. An axis that has no column is 0, and so is an empty height in a survey.
    pub fn position(&self) -> Result<DVec3, Error> {
        let header = &self.table.head.header;
        let part = |axis: &str| if header.has(axis) { self.require(axis) } else { Ok(0.0) };
        let z = if header.layout == Layout::Survey { self.get("z").unwrap_or(0.0) } else { part("z")? };
        Ok(dvec3(part("x")?, part("y")?, z))
    }
}

/// The part of a line's `cells` that the table's columns are counted in. A table with no names leaves out labels.
fn own_cells<'a, 'b>(table: &Table, cells: &'a [Cow<'b, str>]) -> &'a [Cow<'b, str>] {
    if table.head.is_bare { unlabelled(cells) } else { cells }
}

/// Iterates over the columns that are read, each with its cell. Those whose cells are empty are left out.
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
    let has_stray_comma = is_long && table.head.splitter.separator() == ',';
    Err(cause + if has_stray_comma { "; a number with a comma in it needs quotes" } else { "" })
}

/// A number whose one mark may be a decimal mark or a thousands separator.
struct AmbiguousNumber<'a> {
    /// The column that the number is in.
    column: &'a Column,
    /// The one mark that the number has.
    mark: DecimalMark,
    /// The byte at which the number's line starts.
    start: usize,
    /// The number as it was written.
    cell: String,
}

/// Finds the table's decimal mark, which is that of its first number that can be read in only one way.
///
/// If there is none, the mark in a number such as `1,260` is the decimal mark, unless that is in real doubt. Semicolons
/// suggest decimal commas, so a point among them gives a warning too.
fn decimal_mark(table: &Table) -> Result<(DecimalMark, Option<RowMessage>), Error> {
    let mut splitter = table.head.splitter.clone();
    let mut has_hundreds = vec![false; table.head.header.cells];
    // For each column, this has its first number that can be read in two ways.
    let mut ambiguous: Vec<AmbiguousNumber> = Vec::new();
    for &line in &table.rows {
        let cells = splitter.split(line.text);
        for column in &table.head.header.columns {
            let Some(cell) = own_cells(table, &cells).get(column.index) else { continue };
            match MarkEvidence::of(cell) {
                Some(MarkEvidence::Proves(mark)) => return Ok((mark, None)),
                Some(MarkEvidence::Whole(value)) => has_hundreds[column.index] |= value.abs() >= HUNDREDS,
                Some(MarkEvidence::Ambiguous(mark)) => {
                    let is_noted =
                        ambiguous.iter().any(|number| number.column.index == column.index && number.mark == mark);
                    if !is_noted {
                        ambiguous.push(AmbiguousNumber { column, mark, start: line.start, cell: truncated(cell) });
                    }
                }
                None => {}
            }
        }
    }
    let likely = ambiguous.first().map_or(DecimalMark::Point, |number| number.mark);
    let mut warning = None;
    if let Some(number) = ambiguous.first()
        && likely == DecimalMark::Point
        && splitter.separator() == ';'
    {
        let cause =
            format!("{}; it is read as the smaller", ambiguity_message(number.column, number.mark, &number.cell));
        warning = Some(RowMessage { start: number.start, cause });
    }
    for AmbiguousNumber { column, mark, start, cell } in ambiguous {
        let is_in_doubt = match (mark, splitter.separator()) {
            (DecimalMark::Point, ',') => false,
            (DecimalMark::Point, _) | (DecimalMark::Comma, ';') => has_hundreds[column.index],
            (DecimalMark::Comma, _) => true,
        };
        if is_in_doubt || mark != likely {
            return Err(table.source.error_in_line(start, ambiguity_message(column, mark, &cell)));
        }
    }
    Ok((likely, warning))
}

/// The message for a `cell` whose `mark` may be a decimal mark or a thousands separator.
fn ambiguity_message(column: &Column, mark: DecimalMark, cell: &str) -> String {
    let large = mark.other().read(cell).unwrap_or_default();
    let small = mark.read(cell).unwrap_or_default();
    format!(
        "{}: {cell:?} may be {large}, with a thousands separator, or {small}, with a decimal mark; \
         to settle it for the whole table, write this one as \"{cell}{}0\" or as \"{cell}0\"",
        column.name,
        mark.other().letter(),
    )
}
