//! Finds where a table starts, under whatever titles and comments it has.

use super::bare::{LEAST_COUNTED, counts_up};
use super::cells::{Cutter, Line, MOST_COLUMNS, count_filled, count_numbers};
use super::header::Header;
use super::name::Name;
use super::position::vectors;
use crate::Error;
use crate::source::Source;

/// The start of a table is looked for in this many lines.
pub(super) const MOST_TITLE_LINES: usize = 1000;

/// The start of a table, and how to read its rows.
#[derive(Clone)]
pub(super) struct Head<'a> {
    /// The line of its header, or its first row if it has none.
    pub line: Line<'a>,
    /// Whether that line is a row.
    pub is_row: bool,
    /// Whether the header has no names, so that the columns are the numbers that stand between a row's labels.
    pub is_bare: bool,
    pub cutter: Cutter,
    pub header: Header,
}

/// A line that names two axes or three. A title may do that too.
struct Candidate<'a> {
    line: Line<'a>,
    is_comment: bool,
    cutter: Cutter,
    names: Vec<Name>,
}

impl<'a> Candidate<'a> {
    fn new(line: Line<'a>, cutters: &mut [Cutter]) -> Option<Self> {
        let is_comment = line.is_comment(cutters);
        cutters.iter_mut().find_map(|cutter| {
            let names = cutter.names(line.text);
            let names_axes = !vectors(&names).is_empty();
            names_axes.then(|| Self { line, is_comment, cutter: cutter.clone(), names })
        })
    }

    /// Whether it has a name for each cell of the `row`, and no more.
    fn fits(&self, row: Line) -> bool {
        self.fits_when_cut(row, &mut self.cutter.clone())
    }

    fn fits_when_cut(&self, row: Line, cutter: &mut Cutter) -> bool {
        let named = self.names.iter().rposition(|name| !name.text.is_empty()).map_or(0, |last| last + 1);
        let cells = cutter.cut(row.text);
        count_numbers(&cells) >= 2 && count_filled(&cells) == named
    }

    /// Whether the rows from the `first` on have one more cell than it has names, in which they are counted. R and pandas
    /// write them so.
    fn is_over_row_numbers(&self, source: &Source, first: Line) -> bool {
        let mut cutter = self.cutter.clone();
        let rows: Vec<_> = Line::all(source, first.start).take(LEAST_COUNTED).map(|row| cutter.cut(row.text)).collect();
        let are_longer = rows.iter().all(|cells| count_filled(cells) == self.names.len() + 1);
        rows.len() == LEAST_COUNTED && are_longer && counts_up(rows.iter().map(|cells| &*cells[0]))
    }

    /// Whether it is a sentence such as `x and y are in metres`, and so no header for the `row`.
    fn is_prose(&self, row: Line) -> bool {
        let has_numbers = count_numbers(&self.cutter.clone().cut(row.text)) >= 2;
        let has_other_words = Header::new(&self.names).map_or(true, |header| !header.warnings.is_empty());
        let fits = Cutter::all().iter_mut().any(|cutter| self.fits_when_cut(row, cutter));
        self.cutter.separator() == ' ' && has_other_words && !fits && (self.is_comment || !has_numbers)
    }
}

/// How far a header is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// Past lines that have numbers in them, as the details of an export do.
    PastNumbers,
    /// Only as far as the next row.
    ToNextRow,
}

impl<'a> Head<'a> {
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
        let mut cutters = Cutter::all();
        let mut candidates: Vec<Candidate> = Vec::new();
        let mut first_row = None;
        let mut rows_passed = 0;
        for line in Line::all(source, from).take(MOST_TITLE_LINES).filter(|line| !line.is_blank()) {
            let is_row = !line.is_comment(&mut cutters)
                && cutters.iter_mut().any(|cutter| count_numbers(&cutter.cut(line.text)) >= 2);
            let candidate = Candidate::new(line, &mut cutters);
            if candidate.is_some() || !is_row {
                candidates.extend(candidate);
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
        let merit = |candidate: &Candidate| (first_row.is_some_and(|row| candidate.fits(row)), !candidate.is_comment);
        let Some(mut best) = candidates.into_iter().max_by_key(merit) else { return Ok(None) };
        if first_row.is_some_and(|row| best.is_over_row_numbers(source, row)) {
            best.names.insert(0, Name::new(""));
        }
        // A header that was typed, such as `# x y z`, may not be parted as its rows are.
        if let Some(row) = first_row.filter(|&row| !best.fits(row))
            && let Some(index) = cutters.iter_mut().position(|cutter| best.fits_when_cut(row, cutter))
        {
            best.cutter = cutters[index].clone();
        }
        let Candidate { line, cutter, names, .. } = best;
        // The rows that were passed may be a table with no header, which is then the first.
        if rows_passed >= 2
            && let Ok(head) = Self::bare(source, line.start)
        {
            return Ok(Some(head));
        }
        source.at_most(line.start, MOST_COLUMNS, "columns", names.len())?;
        let header = Header::new(&names).map_err(|cause| source.error_in_line(line.start, cause))?;
        Ok(Some(Self { line, is_row: false, is_bare: false, cutter, header }))
    }
}
