//! From a line of a table to its cells.

use std::borrow::Cow;

use super::name::Name;
use super::number::is_number;
use crate::source::Source;

/// Cuts lines at one separator. A space stands for any run of white space.
pub(super) struct Cutter {
    separator: u8,
    /// It is slow to make, and only needed where a separator is inside quotes.
    quoted: Option<Box<csv_core::Reader>>,
}

/// The most cells of a line that are looked at.
pub(super) const MOST_COLUMNS: usize = 4096;

fn tidy(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'-' | b'0'..=b'9', .., b'0'..=b'9'] => cell,
        _ => cell.trim().trim_matches(['"', '\'']).trim(),
    }
}

/// A `line` without the one pair of parentheses that is round all of it, as when a program prints a vector.
fn unbracketed(line: &str) -> &str {
    let inside =
        line.trim_start().strip_prefix('(').and_then(|rest| rest.trim_end_matches([' ', ',']).strip_suffix(')'));
    inside.filter(|inside| !inside.contains(['(', ')'])).unwrap_or(line)
}

impl Clone for Cutter {
    /// A clone of `csv_core`'s reader loses its tables and finds no cells, so each cutter makes its own.
    fn clone(&self) -> Self {
        Self { separator: self.separator, quoted: None }
    }
}

impl Cutter {
    /// One for each separator, in the order that they are tried.
    pub fn all() -> [Self; 5] {
        b",;\t| ".map(|separator| Self { separator, quoted: None })
    }

    pub fn cut<'a>(&mut self, line: &'a str) -> Vec<Cow<'a, str>> {
        let line = unbracketed(line);
        let separator = char::from(self.separator);
        let most = MOST_COLUMNS + 1;
        if self.separator == b' ' {
            return line.split_whitespace().take(most).map(|cell| tidy(cell).into()).collect();
        }
        let is_whole = |cell: &str| cell.bytes().filter(|&byte| byte == b'"').count() % 2 == 0;
        if !line.contains('"') || line.split(separator).all(is_whole) {
            // For cells this short, going by bytes is much quicker than `str::split`.
            let lengths = line.as_bytes().split(|&byte| byte == self.separator).map(<[u8]>::len);
            let cell = |start: &mut usize, length: usize| {
                Some(&line[std::mem::replace(start, *start + length + 1)..][..length])
            };
            let mut cells = Vec::with_capacity(16);
            cells.extend(lengths.scan(0, cell).take(most).map(|cell| tidy(cell).into()));
            return cells;
        }
        let new = || Box::new(csv_core::ReaderBuilder::new().delimiter(self.separator).build());
        let reader = self.quoted.get_or_insert_with(new);
        let mut text = vec![0; line.len() + 1];
        let mut ends = vec![0; most.min(line.len() + 1)];
        reader.reset();
        let (_, _, written, mut count) = reader.read_record(line.as_bytes(), &mut text, &mut ends);
        count += reader.read_record(&[], &mut text[written..], &mut ends[count..]).3;
        let cell = |start: &mut usize, &end: &usize| {
            Some(Cow::from(tidy(&String::from_utf8_lossy(&text[std::mem::replace(start, end)..end])).to_owned()))
        };
        ends[..count].iter().scan(0, cell).collect()
    }

    /// A line's cells as the names of columns. A comment's mark is left out, and so is a lead-in such as `Columns: `.
    pub fn names(&mut self, line: &str) -> Vec<Name> {
        let line = match line.trim_start().strip_prefix(['#', '%']) {
            Some(comment) => comment.split_once(": ").map_or(comment, |(_, names)| names),
            None => line,
        };
        let mut cells: Vec<String> = Vec::new();
        for cell in self.cut(line) {
            match cells.last_mut() {
                // Where spaces part the columns, they also part a name from its unit.
                Some(name) if self.separator == b' ' && cell.starts_with(['(', '[']) => name.push_str(&cell),
                _ => cells.push(cell.into_owned()),
            }
        }
        cells.iter().map(|cell| Name::new(cell)).collect()
    }

    pub fn separator(&self) -> char {
        char::from(self.separator)
    }
}

/// A line of a table.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The byte at which it starts.
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// Each line of `source` from a byte on.
    pub fn all(source: &'a Source, from: usize) -> impl Iterator<Item = Self> {
        source.lines(from).map(|(start, text)| Self { start, text })
    }

    /// Whether it has nothing but separators, or is a rule such as `-----`.
    pub fn is_blank(self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    /// Whether it is a comment, however it is cut.
    pub fn is_comment(self, cutters: &mut [Cutter]) -> bool {
        self.text.trim_start().starts_with('#') && cutters.iter_mut().all(|cutter| is_comment(&cutter.cut(self.text)))
    }
}

/// How many of `cells` are numbers.
pub(super) fn count_numbers(cells: &[Cow<str>]) -> usize {
    cells.iter().filter(|cell| is_number(cell)).count()
}

/// How many `cells` there are, up to the last that is not empty.
pub(super) fn count_filled(cells: &[Cow<str>]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// A row that starts with `#`, unless that is a spreadsheet's `#N/A` or `#DIV/0!` with the row's other numbers after it.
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
