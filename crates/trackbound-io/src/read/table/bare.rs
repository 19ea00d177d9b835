//! Tables whose columns have no names.

use std::borrow::Cow;

use super::cells::{Line, Splitter, count_filled, count_numbers};
use super::head::{MAX_TITLE_LINES, TableStart};
use super::header::Header;
use super::name::{AXES, Name};
use super::number::{DecimalMark, is_number};
use super::position::geographic_error;
use crate::Error;
use crate::source::Source;

/// The columns of a table with no names, by how many there are. The first of four is an index.
const COLUMNS: [&str; 3] = ["x y", "x y z", "no posx posy posz frontx fronty frontz leftx lefty leftz upx upy upz"];
/// A first column is seen to count the rows only if there are at least this many rows.
pub(super) const MIN_COUNTED_ROWS: usize = 3;

/// Strips the labels before and after a row's numbers. A label starts with a letter, or is a time.
pub(super) fn unlabelled<'a, 'b>(cells: &'a [Cow<'b, str>]) -> &'a [Cow<'b, str>] {
    let is_label = |cell: &Cow<str>| {
        cell.is_empty() || ((cell.starts_with(char::is_alphabetic) || cell.contains(':')) && !is_number(cell))
    };
    let first = cells.iter().position(|cell| !is_label(cell)).unwrap_or(0);
    let end = cells.iter().rposition(|cell| !is_label(cell)).map_or(0, |last| last + 1);
    &cells[first..end]
}

/// A line that holds two numbers or more, and otherwise only labels.
struct NumberRow<'a> {
    /// The line that holds the numbers.
    line: Line<'a>,
    /// The cells of the line's numbers, without its labels.
    cells: Vec<Cow<'a, str>>,
}

impl<'a> NumberRow<'a> {
    /// Splits a `line`, and keeps it if it is a row of numbers.
    fn new(line: Line<'a>, splitter: &mut Splitter) -> Option<Self> {
        let cells = unlabelled(&splitter.split(line.text)).to_vec();
        if cells.len() < 2 || count_numbers(&cells) != cells.len() {
            return None;
        }
        Some(Self { line, cells })
    }
}

impl<'a> TableStart<'a> {
    /// Finds the first row of numbers before the byte `end`, and tells the columns by how many there are.
    pub fn bare(source: &'a Source, end: usize) -> Result<Self, Error> {
        let refuse = |at: usize, cause: &str| {
            source.error_in_line(at, format!("{cause}; start a track table with a line such as `x,y,z,bank,width`"))
        };
        let mut splitters = Splitter::all();
        let lines = Line::all(source, 0).take(MAX_TITLE_LINES).take_while(|line| line.start < end);
        let lines: Vec<Line> = lines.filter(|line| !line.is_blank()).collect();
        for line in &lines {
            if let Some(cause) = splitters.iter_mut().find_map(|splitter| geographic_error(&splitter.names(line.text)))
            {
                return Err(source.error_in_line(line.start, cause));
            }
        }
        let lines: Vec<Line> = lines.into_iter().filter(|line| !line.is_comment(&mut splitters)).collect();
        let Some((mut splitter, mut rows)) = best_split(&lines) else {
            return Err(refuse(0, "there is no header, nor any row of numbers"));
        };

        let mut heading = lines.iter().copied().take_while(|line| line.start < rows[0].line.start).last();
        let mut above = heading.map(|line| splitter.split(line.text)).unwrap_or_default();
        let widths = [rows[0].cells.len(), count_filled(&splitter.split(rows[0].line.text))];
        let is_title = !widths.contains(&count_filled(&above)) && count_numbers(&above) < 2;
        if let Some(line) = heading
            && !is_title
            && !numbers_columns(&above)
        {
            return Err(refuse(line.start, "these are neither numbers, nor the names of a track's columns"));
        }
        let mut warnings = Vec::new();
        if is_title && is_numbered_header(&rows) {
            let line = rows.remove(0).line;
            heading = Some(line);
            above = splitter.split(line.text);
            warnings
                .push("this only numbers the columns, so it is no point; if it is one, put `x,y,z` above it".into());
        }
        let is_numbered = numbers_columns(&above);
        let first = &rows[0];
        check_first(&rows).map_err(|cause| source.error_in_line(first.line.start, cause))?;

        let count = first.cells.len();
        let counts_rows = rows.len() >= MIN_COUNTED_ROWS && counts_up(rows.iter().map(|row| &*row.cells[0]));
        // pandas and R leave the name of their index empty.
        let is_unnamed = is_numbered && above[0].is_empty() && count == count_filled(&above);
        let has_index = is_unnamed || (counts_rows && count == AXES.len() + 1);
        if has_index && !is_unnamed {
            warnings.push("the first column counts the rows, so it is not used; if it is x, add a header".into());
        } else if counts_rows && count == AXES.len() && !has_index {
            warnings.push("the first column is taken as x; if it only counts the rows, put `n,x,y` above it".into());
        }
        if count == 2 && splitter.split(first.line.text).len() > count_filled(&splitter.split(first.line.text)) {
            warnings.push("a column is empty, so the other two are taken as a level map; if not, add a header".into());
        }
        let Some(names) = names(count, has_index) else {
            return Err(refuse(first.line.start, &format!("there is no header to say what these {count} columns are")));
        };
        let mut header = Header::new(&names).map_err(|cause| refuse(first.line.start, &cause))?;
        header.warnings = warnings;
        let line = if is_numbered { heading.unwrap_or(first.line) } else { first.line };
        Ok(Self { line, is_row: !is_numbered, is_bare: true, splitter, header })
    }
}

/// Finds the splitter that gives the most rows of numbers among `lines`, and those rows. The first wins a tie.
fn best_split<'a>(lines: &[Line<'a>]) -> Option<(Splitter, Vec<NumberRow<'a>>)> {
    let mut best = None;
    let mut most_rows = 0;
    for mut splitter in Splitter::all() {
        let rows: Vec<NumberRow> = lines.iter().filter_map(|&line| NumberRow::new(line, &mut splitter)).collect();
        if rows.len() > most_rows {
            most_rows = rows.len();
            best = Some((splitter, rows));
        }
    }
    best
}

/// Blames the first of these `rows` if the next two agree on how many numbers there are, and it does not.
fn check_first(rows: &[NumberRow]) -> Result<(), String> {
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
fn is_numbered_header(rows: &[NumberRow]) -> bool {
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
        |first: u32| cells.clone().zip(first..).all(|(cell, count)| DecimalMark::Point.read(cell) == Ok(count.into()));
    counts_from(0) || counts_from(1)
}
