//! From a line of a table to its cells.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::name::Name;
use super::number::is_number;
use crate::source::Source;

/// Splits lines into cells at one separator, with `csv_core`.
pub(super) struct Splitter {
    /// The byte between cells. A space stands for any run of white space.
    separator: u8,
    /// The CSV parser, which is set to the separator.
    reader: Reader,
    /// The space into which the parser writes a cell, without its quotes.
    buffer: Vec<u8>,
}

/// A table may have at most this many columns. A line is split into one more, so that too many can be seen.
pub(super) const MAX_COLUMNS: usize = 4096;
/// The number of cells that a row has room for before its list must grow.
const USUAL_COLUMNS: usize = 16;

/// Trims the white space and the quotes round a `cell`. A plain number has none, and is passed quickly.
fn trim_cell(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'-' | b'0'..=b'9', .., b'0'..=b'9'] => cell,
        _ => cell.trim().trim_matches(['"', '\'']).trim(),
    }
}

/// Strips the one pair of parentheses that is round all of a `line`, as when a program prints a vector.
fn unbracketed(line: &str) -> &str {
    let Some(opened) = line.trim_start().strip_prefix('(') else { return line };
    let Some(inside) = opened.trim_end_matches([' ', ',']).strip_suffix(')') else { return line };
    if inside.contains(['(', ')']) { line } else { inside }
}

impl Clone for Splitter {
    /// Makes a new splitter for the same separator. A clone of `csv_core`'s reader loses its tables and finds no cells.
    fn clone(&self) -> Self {
        Self::new(self.separator)
    }
}

impl Splitter {
    /// Makes a splitter for one `separator`. Quotes do not join cells that are separated by white space.
    fn new(separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).quoting(separator != b' ').build();
        Self { separator, reader, buffer: Vec::new() }
    }

    /// Makes one splitter for each separator, in the order that they are tried.
    pub fn all() -> [Self; 5] {
        b",;\t| ".map(Self::new)
    }

    /// Splits a `line` into its cells, each without the space and the quotes round it.
    pub fn split<'a>(&mut self, line: &'a str) -> Vec<Cow<'a, str>> {
        let line = unbracketed(line);
        let is_spaced = self.separator == b' ';
        // The parser has one separator, so all other white space is turned into that.
        let is_other_space = |letter: char| letter != ' ' && letter.is_whitespace();
        let input = if is_spaced && line.contains(is_other_space) {
            Cow::Owned(line.replace(is_other_space, " "))
        } else {
            Cow::Borrowed(line)
        };
        self.reader.reset();
        self.buffer.resize(input.len() + 1, 0);

        let mut cells = Vec::with_capacity(USUAL_COLUMNS);
        let mut unread = input.as_bytes();
        while cells.len() <= MAX_COLUMNS {
            let start = input.len() - unread.len();
            let Some(field) = self.read_field(&mut unread) else { break };
            if is_spaced && field.is_empty() {
                continue;
            }
            // A cell that stands unchanged in the line is borrowed from it, which saves an allocation.
            cells.push(match line.get(start..start + field.len()) {
                Some(text) if text.as_bytes() == field => Cow::Borrowed(trim_cell(text)),
                _ => Cow::Owned(trim_cell(&String::from_utf8_lossy(field)).to_owned()),
            });
        }
        cells
    }

    /// Parses the next field of a line, if there is one, and takes it off the front of the `unread` bytes.
    fn read_field(&mut self, unread: &mut &[u8]) -> Option<&[u8]> {
        let mut length = 0;
        loop {
            let (result, read, written) = self.reader.read_field(unread, &mut self.buffer[length..]);
            *unread = &unread[read..];
            length += written;
            match result {
                ReadFieldResult::Field { .. } => return Some(&self.buffer[..length]),
                // The next call has no input, which tells the parser that the line has ended.
                ReadFieldResult::InputEmpty => {}
                // The buffer is longer than the line, so it is never full.
                ReadFieldResult::End | ReadFieldResult::OutputFull => return None,
            }
        }
    }

    /// Splits a `line` into the names of columns. A comment's mark is left out, and so is a lead-in such as `Columns:
    /// `.
    pub fn names(&mut self, line: &str) -> Vec<Name> {
        let line = match line.trim_start().strip_prefix(['#', '%']) {
            Some(comment) => comment.split_once(": ").map_or(comment, |(_, names)| names),
            None => line,
        };
        let mut cells: Vec<String> = Vec::new();
        for cell in self.split(line) {
            match cells.last_mut() {
                // Where spaces part the columns, they also part a name from its unit.
                Some(name) if self.separator == b' ' && cell.starts_with(['(', '[']) => name.push_str(&cell),
                _ => cells.push(cell.into_owned()),
            }
        }
        cells.iter().map(|cell| Name::new(cell)).collect()
    }

    /// The character between cells. A space stands for any run of white space.
    pub fn separator(&self) -> char {
        char::from(self.separator)
    }
}

/// One line of a table, with its place in the file.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The byte at which the line starts.
    pub start: usize,
    /// The text of the line, without its ending.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// Iterates over the lines of `source`, from the byte `from` on.
    pub fn all(source: &'a Source, from: usize) -> impl Iterator<Item = Self> {
        source.lines(from).map(|(start, text)| Self { start, text })
    }

    /// Whether the line has nothing but separators, or is a rule such as `-----`.
    pub fn is_blank(self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    /// Whether the line is a comment, whichever separator it is split at.
    pub fn is_comment(self, splitters: &mut [Splitter]) -> bool {
        self.text.trim_start().starts_with('#')
            && splitters.iter_mut().all(|splitter| is_comment(&splitter.split(self.text)))
    }
}

/// Counts the `cells` that are numbers.
pub(super) fn count_numbers(cells: &[Cow<str>]) -> usize {
    cells.iter().filter(|cell| is_number(cell)).count()
}

/// Counts the `cells` up to the last that is not empty.
pub(super) fn count_filled(cells: &[Cow<str>]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Whether a row is a comment. One that starts with `#` is, unless that is a spreadsheet's `#N/A` or `#DIV/0!` with the
/// row's other numbers after it.
pub(super) fn is_comment(cells: &[Cow<str>]) -> bool {
    let Some(word) = cells.first().and_then(|first| first.strip_prefix('#')) else { return false };
    let is_error = word.starts_with(|c: char| c.is_uppercase() || c == '#' || c == '¡') && word == word.to_uppercase();
    let is_figure =
        |cell: &Cow<str>| !cell.contains(char::is_lowercase) && cell.contains(|c: char| c == '#' || c.is_numeric());
    !(is_error && !word.contains(' ') && cells.get(1).is_some_and(is_figure))
}

/// Whether a cell marks a spreadsheet's last row, whose numbers would pass for a point's.
pub(super) fn is_total(cell: &str) -> bool {
    let words = ["total", "totals", "grand total", "sum", "average", "mean"];
    cell.starts_with(char::is_alphabetic)
        && words.iter().any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
}
