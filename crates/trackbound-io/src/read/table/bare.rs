//! Tables whose columns have no names.

use std::borrow::Cow;

use super::cells::{Cutter, Line, count_filled, count_numbers};
use super::head::{Head, MOST_TITLE_LINES};
use super::header::Header;
use super::name::Name;
use super::number::{Mark, is_number};
use super::position::on_the_globe;
use crate::Error;
use crate::source::Source;

/// The columns of a table with no names, by how many there are. The first of four is an index.
const COLUMNS: [&str; 3] = ["x y", "x y z", "no posx posy posz frontx fronty frontz leftx lefty leftz upx upy upz"];
/// A first column is seen to count the rows only if there are this many.
pub(super) const LEAST_COUNTED: usize = 3;

/// A row's `cells` without the labels before and after its numbers. A label starts with a letter, or is a time.
pub(super) fn unlabelled<'a, 'b>(cells: &'a [Cow<'b, str>]) -> &'a [Cow<'b, str>] {
    let is_label = |cell: &Cow<str>| {
        cell.is_empty() || ((cell.starts_with(char::is_alphabetic) || cell.contains(':')) && !is_number(cell))
    };
    let first = cells.iter().position(|cell| !is_label(cell)).unwrap_or(0);
    let end = cells.iter().rposition(|cell| !is_label(cell)).map_or(0, |last| last + 1);
    &cells[first..end]
}

/// A line that holds two numbers or more, and otherwise only labels.
struct Numbers<'a> {
    line: Line<'a>,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> Numbers<'a> {
    fn new(line: Line<'a>, cutter: &mut Cutter) -> Option<Self> {
        let cells = unlabelled(&cutter.cut(line.text)).to_vec();
        (cells.len() >= 2 && count_numbers(&cells) == cells.len()).then_some(Self { line, cells })
    }
}

impl<'a> Head<'a> {
    /// Finds the first row of numbers before the byte `end`, and tells the columns by how many there are.
    pub fn bare(source: &'a Source, end: usize) -> Result<Self, Error> {
        let refuse = |at: usize, cause: &str| {
            source.error_in_line(at, format!("{cause}; start a track table with a line such as `x,y,z,bank,width`"))
        };
        let mut cutters = Cutter::all();
        let lines = Line::all(source, 0).take(MOST_TITLE_LINES).take_while(|line| line.start < end);
        let lines: Vec<Line> = lines.filter(|line| !line.is_blank()).collect();
        for line in &lines {
            if let Some(cause) = cutters.iter_mut().find_map(|cutter| on_the_globe(&cutter.names(line.text))) {
                return Err(source.error_in_line(line.start, cause));
            }
        }
        let lines: Vec<Line> = lines.into_iter().filter(|line| !line.is_comment(&mut cutters)).collect();
        let Some((mut cutter, mut rows)) = best_cut(&lines) else {
            return Err(refuse(0, "there is no header, nor any row of numbers"));
        };

        let mut heading = lines.iter().copied().take_while(|line| line.start < rows[0].line.start).last();
        let mut above = heading.map(|line| cutter.cut(line.text)).unwrap_or_default();
        let widths = [rows[0].cells.len(), count_filled(&cutter.cut(rows[0].line.text))];
        let is_title = !widths.contains(&count_filled(&above)) && count_numbers(&above) < 2;
        if let Some(line) = heading.filter(|_| !is_title && !numbers_columns(&above)) {
            return Err(refuse(line.start, "these are neither numbers, nor the names of a track's columns"));
        }
        let mut warnings = Vec::new();
        if is_title && is_numbered_header(&rows) {
            let line = rows.remove(0).line;
            heading = Some(line);
            above = cutter.cut(line.text);
            warnings
                .push("this only numbers the columns, so it is no point; if it is one, put `x,y,z` above it".into());
        }
        let is_numbered = numbers_columns(&above);
        let first = &rows[0];
        check_first(&rows).map_err(|cause| source.error_in_line(first.line.start, cause))?;

        let count = first.cells.len();
        let counts_rows = rows.len() >= LEAST_COUNTED && counts_up(rows.iter().map(|row| &*row.cells[0]));
        // pandas and R leave the name of their index empty.
        let is_unnamed = is_numbered && above[0].is_empty() && count == count_filled(&above);
        let has_index = is_unnamed || (counts_rows && count == 4);
        if has_index && !is_unnamed {
            warnings.push("the first column counts the rows, so it is not used; if it is x, add a header".into());
        } else if counts_rows && count == 3 && !has_index {
            warnings.push("the first column is taken as x; if it only counts the rows, put `n,x,y` above it".into());
        }
        if count == 2 && cutter.cut(first.line.text).len() > count_filled(&cutter.cut(first.line.text)) {
            warnings.push("a column is empty, so the other two are taken as a level map; if not, add a header".into());
        }
        let Some(names) = names(count, has_index) else {
            return Err(refuse(first.line.start, &format!("there is no header to say what these {count} columns are")));
        };
        let mut header = Header::new(&names).map_err(|cause| refuse(first.line.start, &cause))?;
        header.warnings = warnings;
        let line = heading.filter(|_| is_numbered).unwrap_or(first.line);
        Ok(Self { line, is_row: !is_numbered, is_bare: true, cutter, header })
    }
}

/// The cutter that finds the most rows of numbers among `lines`, and those rows. Of equals, it is the first.
fn best_cut<'a>(lines: &[Line<'a>]) -> Option<(Cutter, Vec<Numbers<'a>>)> {
    let cut = |mut cutter: Cutter| {
        let rows: Vec<Numbers> = lines.iter().filter_map(|&line| Numbers::new(line, &mut cutter)).collect();
        (cutter, rows)
    };
    Cutter::all().into_iter().rev().map(cut).filter(|(_, rows)| !rows.is_empty()).max_by_key(|(_, rows)| rows.len())
}

/// Blames the first of these `rows` if the next two agree on how many numbers there are, and it does not.
fn check_first(rows: &[Numbers]) -> Result<(), String> {
    let counts: Vec<usize> = rows.iter().take(3).map(|row| row.cells.len()).collect();
    match counts[..] {
        [first, second, third] if first != second && second == third => {
            Err(format!("this row has {first} numbers, and the next rows have {second}"))
        }
        _ => Ok(()),
    }
}

/// The names of `count` columns, if a table may have that many.
fn names(count: usize, has_index: bool) -> Option<Vec<Name>> {
    let index = if has_index { vec![""] } else { Vec::new() };
    let mut lists = COLUMNS.iter().map(|list| index.iter().copied().chain(list.split(' ')).collect::<Vec<_>>());
    Some(lists.find(|names| names.len() == count)?.into_iter().map(Name::new).collect())
}

/// Whether the first of these `rows` is `0,1,2`, or is `1,2,3` above numbers that are not all whole.
fn is_numbered_header(rows: &[Numbers]) -> bool {
    let [first, others @ ..] = rows else { return false };
    let has_decimals = others.iter().flat_map(|row| &row.cells).any(|cell| cell.contains(['.', ',']));
    let is_bare_count =
        first.cells.iter().all(|cell| cell.len() <= 2) && !first.line.text.contains(char::is_alphabetic);
    !others.is_empty() && is_bare_count && numbers_columns(&first.cells) && (first.cells[0] == "0" || has_decimals)
}

/// Whether `cells` differ only in a number that counts them, as in `0,1,2`, `V1,V2,V3` and `P[0],P[1],P[2]`.
fn numbers_columns(cells: &[Cow<str>]) -> bool {
    let filled: Vec<&str> = cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty()).collect();
    let stem = |cell: &str| cell.replace(|letter: char| letter.is_ascii_digit(), "");
    let numbers = filled.iter().map(|cell| cell.trim_matches(|letter: char| !letter.is_ascii_digit()));
    let is_alike = |cell: &&str| stem(cell) == stem(filled[0]) && !cell.starts_with('-');
    filled.len() >= 2 && filled.iter().all(is_alike) && counts_up(numbers)
}

/// Whether `cells` count up in ones, from 0 or from 1.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts_from =
        |first: u32| cells.clone().zip(first..).all(|(cell, count)| Mark::Point.read(cell) == Ok(count.into()));
    counts_from(0) || counts_from(1)
}
