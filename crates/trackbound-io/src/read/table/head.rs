//! Finds where a table starts, under whatever titles and comments it has.

use super::bare::{MIN_COUNTED_ROWS, counts_up};
use super::cells::{Line, MAX_COLUMNS, Splitter, count_filled, count_numbers};
use super::header::Header;
use super::name::Name;
use super::position::vectors;
use crate::Error;
use crate::source::Source;

/// The start of a table is looked for in this many lines.
pub(super) const MAX_TITLE_LINES: usize = 1000;

/// The start of a table, and how to read its rows.
#[derive(Clone)]
pub(super) struct TableStart<'a> {
    /// The line of the table's header, or its first row if it has none.
    pub line: Line<'a>,
    /// Whether `line` is the table's first row, and not a header.
    pub is_row: bool,
    /// Whether the header has no names, so that the columns are the numbers that stand between a row's labels.
    pub is_bare: bool,
    /// The splitter for the table's separator.
    pub splitter: Splitter,
    /// The meaning of the table's columns.
    pub header: Header,
}

/// A line that may be a header, since it names two axes or three. A title may do that too.
struct Candidate<'a> {
    /// The line that may be a header.
    line: Line<'a>,
    /// Whether the line is a comment.
    is_comment: bool,
    /// The splitter under which the line names its axes.
    splitter: Splitter,
    /// The names of the columns that the line would give.
    names: Vec<Name>,
}

impl<'a> Candidate<'a> {
    /// Makes a candidate of a `line`, if one of the `splitters` finds the names of axes in it.
    fn new(line: Line<'a>, splitters: &mut [Splitter]) -> Option<Self> {
        let is_comment = line.is_comment(splitters);
        for splitter in splitters {
            let names = splitter.names(line.text);
            if !vectors(&names).is_empty() {
                return Some(Self { line, is_comment, splitter: splitter.clone(), names });
            }
        }
        None
    }

    /// Whether the candidate has a name for each cell of the `row`, and no more.
    fn fits(&self, row: Line) -> bool {
        self.fits_when_split(row, &mut self.splitter.clone())
    }

    /// Whether the candidate has a name for each cell that `splitter` finds in the `row`, and no more.
    fn fits_when_split(&self, row: Line, splitter: &mut Splitter) -> bool {
        let named = self.names.iter().rposition(|name| !name.text.is_empty()).map_or(0, |last| last + 1);
        let cells = splitter.split(row.text);
        count_numbers(&cells) >= 2 && count_filled(&cells) == named
    }

    /// Whether the rows from the `first` on start with a row number, for which the candidate has no name. R and pandas
    /// write them so.
    fn is_over_row_numbers(&self, source: &Source, first: Line) -> bool {
        let mut splitter = self.splitter.clone();
        let rows: Vec<_> =
            Line::all(source, first.start).take(MIN_COUNTED_ROWS).map(|row| splitter.split(row.text)).collect();
        let are_longer = rows.iter().all(|cells| count_filled(cells) == self.names.len() + 1);
        rows.len() == MIN_COUNTED_ROWS && are_longer && counts_up(rows.iter().map(|cells| &*cells[0]))
    }

    /// Whether the candidate is a sentence such as `x and y are in metres`, and so no header for the `row`.
    fn is_prose(&self, row: Line) -> bool {
        let has_numbers = count_numbers(&self.splitter.clone().split(row.text)) >= 2;
        let has_other_words = Header::new(&self.names).map_or(true, |header| !header.warnings.is_empty());
        let fits = Splitter::all().iter_mut().any(|splitter| self.fits_when_split(row, splitter));
        self.splitter.separator() == ' ' && has_other_words && !fits && (self.is_comment || !has_numbers)
    }
}

/// The limit of a search for a header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// The search goes past lines that have numbers in them, as the details of an export do.
    PastNumbers,
    /// The search stops at the next row of numbers.
    ToNextRow,
}

impl<'a> TableStart<'a> {
    /// Finds the first table of a file.
    pub fn first(source: &'a Source) -> Result<Self, Error> {
        match Self::named(source, 0, Search::PastNumbers)? {
            Some(head) => Ok(head),
            None => Self::bare(source, source.text.len()),
        }
    }

    /// Finds a header with names, from the byte `from` on. Of several above one row, it takes the one that fits that
    /// row, then one that is no comment, and then the last.
    pub fn named(source: &'a Source, from: usize, search: Search) -> Result<Option<Self>, Error> {
        let mut splitters = Splitter::all();
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut first_row = None;
        let mut rows_passed = 0;
        for line in Line::all(source, from).take(MAX_TITLE_LINES).filter(|line| !line.is_blank()) {
            let is_row = !line.is_comment(&mut splitters)
                && splitters.iter_mut().any(|splitter| count_numbers(&splitter.split(line.text)) >= 2);
            if let Some(candidate) = Candidate::new(line, &mut splitters) {
                candidates.push(candidate);
                continue;
            }
            if !is_row {
                continue;
            }
            candidates.retain(|candidate| !candidate.is_prose(line));
            if !candidates.is_empty() || search == Search::ToNextRow {
                first_row = Some(line);
                break;
            }
            if !line.text.contains(char::is_alphabetic) {
                rows_passed += 1;
            }
        }
        let rank = |candidate: &Candidate| (first_row.is_some_and(|row| candidate.fits(row)), !candidate.is_comment);
        let Some(mut best) = candidates.into_iter().max_by_key(rank) else { return Ok(None) };
        if first_row.is_some_and(|row| best.is_over_row_numbers(source, row)) {
            best.names.insert(0, Name::new(""));
        }
        // A header that was typed, such as `# x y z`, may not be parted as its rows are.
        if let Some(row) = first_row
            && !best.fits(row)
            && let Some(index) = splitters.iter_mut().position(|splitter| best.fits_when_split(row, splitter))
        {
            best.splitter = splitters[index].clone();
        }
        let Candidate { line, splitter, names, .. } = best;
        // The rows that were passed may be a table with no header, which is then the first.
        if rows_passed >= 2
            && let Ok(head) = Self::bare(source, line.start)
        {
            return Ok(Some(head));
        }
        source.check_limit(line.start, MAX_COLUMNS, "columns", names.len())?;
        let header = Header::new(&names).map_err(|cause| source.error_in_line(line.start, cause))?;
        Ok(Some(Self { line, is_row: false, is_bare: false, splitter, header }))
    }
}
