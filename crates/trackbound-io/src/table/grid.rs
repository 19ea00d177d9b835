//! Named columns of numbers, however they are separated, ordered, quoted or titled.

use trackbound::curve::MAX_POINTS;

use super::number::Numbers;
use crate::Error;
use crate::source::Source;

/// A space stands for any run of white space.
const SEPARATORS: [u8; 5] = *b",;\t| ";
/// The header is looked for in this many lines.
const MOST_TITLE_LINES: usize = 1000;
/// An unknown column whose name is this like a missing one's, by Jaro's measure, is a slip and not a note.
const ALIKE: f64 = 0.82;

/// The columns of one kind of table.
#[derive(PartialEq)]
pub(super) struct Layout {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
}

/// A table whose header has been found.
pub(super) struct Grid<'a> {
    source: &'a Source,
    pub layout: &'a Layout,
    /// The byte at which the header's line starts.
    pub header: usize,
    pub warnings: Vec<Error>,
    cutter: Cutter,
    /// For each column, its name if it is one of the layout's.
    columns: Vec<Option<&'static str>>,
}

/// One row's numbers.
pub(super) struct Row<'a> {
    source: &'a Source,
    /// The byte at which its line starts.
    pub start: usize,
    numbers: Vec<(&'static str, f64)>,
}

impl Row<'_> {
    pub fn get(&self, name: &str) -> Option<f64> {
        self.numbers.iter().find(|number| number.0 == name).map(|number| number.1)
    }

    pub fn need(&self, name: &str) -> Result<f64, Error> {
        self.get(name).ok_or_else(|| self.source.error_in_line(self.start, format!("{name}: there is no value")))
    }
}

/// Cuts lines into cells.
#[derive(Clone, Copy)]
struct Cutter(u8);

impl Cutter {
    fn cut(self, line: &str) -> Vec<String> {
        let tidy = |cell: &str| cell.trim().trim_matches(['"', '\'']).trim().to_owned();
        if self.0 == b' ' {
            return line.split_whitespace().map(tidy).collect();
        }
        if !line.contains('"') {
            return line.split(char::from(self.0)).map(tidy).collect();
        }
        let mut reader = csv::ReaderBuilder::new();
        let mut reader =
            reader.has_headers(false).delimiter(self.0).buffer_capacity(line.len()).from_reader(line.as_bytes());
        reader.records().next().and_then(Result::ok).map_or_else(Vec::new, |cells| cells.iter().map(tidy).collect())
    }

    /// A line's cells as the names of columns: in lower case, with no comment mark, and no unit if it is ours.
    fn names(self, line: &str) -> Vec<String> {
        let name = |cell: String| {
            let cell = cell.trim_start_matches(['#', ' ']).to_lowercase();
            let units = ["(m)", "[m]", "(deg)", "[deg]", "(degrees)", "(°)"];
            let bare = units.iter().find_map(|unit| cell.strip_suffix(unit)).unwrap_or(&cell);
            bare.trim().replace([' ', '-', '.', '\u{a0}'], "_")
        };
        self.cut(line.trim_start_matches(['#', ' '])).into_iter().map(name).collect()
    }
}

/// Each line, with the byte at which it starts.
fn lines(text: &str, from: usize) -> impl Iterator<Item = (usize, &str)> {
    text[from..].split('\n').scan(from, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

/// A row that starts with `#`, unless that is a spreadsheet's `#N/A` or `#DIV/0!` with the row's other numbers after it.
fn is_comment(cells: &[String]) -> bool {
    let Some(word) = cells[0].strip_prefix('#') else { return false };
    let is_error = word.starts_with(|c: char| c.is_uppercase() || c == '#' || c == '¡') && word == word.to_uppercase();
    let is_figure =
        |cell: &String| !cell.contains(char::is_lowercase) && cell.contains(|c: char| c == '#' || c.is_numeric());
    !(is_error && !word.contains(' ') && cells.get(1).is_some_and(is_figure))
}

/// Whether a cell of a row of units, under the header, agrees with how the numbers are read.
fn is_our_unit(cell: &str) -> bool {
    ["", "-", "m", "deg", "degrees", "°"].contains(&cell.trim_matches(['(', ')', '[', ']']))
}

impl<'a> Grid<'a> {
    /// Finds the first line that names all the columns that one of the `layouts` requires.
    pub fn find(source: &'a Source, layouts: &[&'a Layout]) -> Result<Self, Error> {
        let mut nearest: Option<(usize, usize, &str)> = None;
        for (header, line) in lines(&source.text, 0).take(MOST_TITLE_LINES) {
            for cutter in SEPARATORS.map(Cutter) {
                let names = cutter.names(line);
                for &layout in layouts {
                    let mut missing = layout.required.iter().filter(|&name| !names.iter().any(|given| given == name));
                    let Some(first_missing) = missing.next() else {
                        return Self { source, layout, header, warnings: Vec::new(), cutter, columns: Vec::new() }
                            .with(&names);
                    };
                    let found = layout.required.len() - 1 - missing.count();
                    if found > nearest.map_or(0, |nearest| nearest.0) {
                        nearest = Some((found, header, first_missing));
                    }
                }
            }
        }
        let wanted: Vec<String> =
            layouts.iter().rev().take(2).map(|layout| format!("`{}`", layout.required.join(","))).collect();
        let advice = format!("a track table starts with a line such as {}", wanted.join(" or "));
        Err(match nearest {
            Some((_, header, missing)) => {
                source.error_in_line(header, format!("there is no column `{missing}`; {advice}"))
            }
            None => source.error_in_line(0, format!("there is no header; {advice}")),
        })
    }

    /// Matches the header's `names` to the layout.
    fn with(mut self, names: &[String]) -> Result<Self, Error> {
        let known = || self.layout.required.iter().chain(self.layout.optional).copied();
        let blame = |cause: String| self.source.error_in_line(self.header, cause);
        for name in names {
            let column = known().find(|known| known == name);
            if column.is_some() && self.columns.contains(&column) {
                return Err(blame(format!("there are two columns named `{name}`")));
            }
            if column.is_none() && !name.is_empty() {
                let name: String = name.chars().take(40).collect();
                let is_meant = |known: &&str| name.starts_with(known) || strsim::jaro(known, &name) > ALIKE;
                if let Some(meant) = known().filter(|known| !names.iter().any(|given| given == known)).find(is_meant) {
                    return Err(blame(format!("unknown column {name:?}; did you mean `{meant}`?")));
                }
                if self.warnings.len() < 20 {
                    self.warnings.push(blame(format!("the column {name:?} is not used")));
                }
            }
            self.columns.push(column);
        }
        Ok(self)
    }

    /// Calls `take` on each row under the header. Blank rows and comments are passed over.
    pub fn for_each_row(&self, mut take: impl FnMut(&Row) -> Result<(), Error>) -> Result<(), Error> {
        let mut lines = lines(&self.source.text, self.header);
        let header = lines.next().map(|(_, line)| line);
        let needed = self.columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let (mut numbers, mut count) = (Numbers::default(), 0);
        let mut row = Row { source: self.source, start: 0, numbers: Vec::new() };
        for (start, line) in lines.filter(|&(_, line)| Some(line) != header) {
            let blame = |cause: String| self.source.error_in_line(start, cause);
            let cells = self.cutter.cut(line);
            let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()) else { continue };
            if is_comment(&cells) || (count == 0 && cells.iter().all(|cell| is_our_unit(cell))) {
                continue;
            }
            if cells.len() < needed || last >= self.columns.len() {
                return Err(blame(format!(
                    "the header has {} columns, and this row has {}",
                    self.columns.len(),
                    cells.len()
                )));
            }
            row.start = start;
            row.numbers.clear();
            for (name, cell) in self.columns.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty()) {
                if let Some(name) = name {
                    row.numbers.push((name, numbers.read(cell).map_err(|cause| blame(format!("{name}: {cause}")))?));
                }
            }
            count += 1;
            if count > MAX_POINTS {
                return Err(blame(format!("this is past the limit of {MAX_POINTS} points")));
            }
            take(&row)?;
        }
        if count == 0 {
            Err(self.source.error_in_line(self.header, "there are no rows under this header"))
        } else {
            Ok(())
        }
    }
}
