//! Named columns of numbers, however they are separated, ordered, quoted or titled.

use std::borrow::Cow;

use trackbound::curve::MAX_POINTS;
use trackbound::glam::{DVec3, dvec3};

use super::cells::{Cutter, MOST_COLUMNS, is_comment, is_our_unit, is_same, is_total};
use super::number::Numbers;
use crate::Error;
use crate::source::Source;

/// The header is looked for in this many lines.
const MOST_TITLE_LINES: usize = 1000;
/// An unknown column whose name is this like a missing one's, by Jaro's measure, is a slip and not a note.
const ALIKE: f64 = 0.82;

const OTHER_UNITS: [&str; 6] = ["mm", "cm", "km", "in", "ft", "yd"];

/// The columns of one kind of table.
#[derive(PartialEq)]
pub(super) struct Layout {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Those that are expected, and add nothing.
    pub spare: &'static [&'static str],
}

/// A table whose header has been found.
pub(super) struct Grid<'a> {
    source: &'a Source,
    pub layout: &'a Layout,
    /// The byte at which the header's line starts, or the first row's if there is none.
    pub header: usize,
    has_header: bool,
    /// The names of the columns that are not the layout's.
    pub unused: Vec<String>,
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

    pub fn vector(&self, [x, y, z]: [&str; 3]) -> Result<DVec3, Error> {
        Ok(dvec3(self.need(x)?, self.need(y)?, self.need(z)?))
    }
}

impl Layout {
    fn missing<'a>(&'a self, names: &'a [String]) -> impl Iterator<Item = &'static str> + 'a {
        self.required.iter().copied().filter(|name| !names.iter().any(|given| is_same(given, name)))
    }
}

impl<'a> Grid<'a> {
    /// Finds the first line that names all the columns that one of the `layouts` requires. Failing that, a table of bare
    /// numbers has the `unheaded` columns of which there are as many.
    pub fn find(source: &'a Source, layouts: &[&'a Layout], unheaded: &[&str]) -> Result<Self, Error> {
        let (mut cutters, mut nearest) = (Cutter::all(), None::<(usize, usize, &str)>);
        for (header, line) in source.lines(0).take(MOST_TITLE_LINES) {
            for cutter in &mut cutters {
                let names = cutter.names(line);
                for &layout in layouts {
                    let mut missing = layout.missing(&names);
                    let Some(first_missing) = missing.next() else {
                        return Self::new(source, layout, (header, true), cutter.clone(), &names);
                    };
                    let found = layout.required.len() - 1 - missing.count();
                    // In twelfths, which every layout's number of columns divides. Of equals, the later is the plainer.
                    let found = 12 * found / layout.required.len();
                    if nearest
                        .map_or(found > 0, |nearest| found > nearest.0 || (found, header) == (nearest.0, nearest.1))
                    {
                        nearest = Some((found, header, first_missing));
                    }
                }
            }
        }
        let refuse = |at: usize, cause: String| {
            Err(source
                .error_in_line(at, format!("{cause}; start a track table with a line such as `x,y,z,bank,width`")))
        };
        let bare = first_numbers(source, &mut cutters);
        match (nearest, bare) {
            (Some((found, header, missing)), _) if found > 4 || bare.is_none_or(|bare| bare.heading.is_some()) => {
                let line = source.lines(header).next().unwrap_or_default().1.to_lowercase();
                match OTHER_UNITS
                    .iter()
                    .find(|unit| line.contains(&format!("({unit})")) || line.contains(&format!("[{unit}]")))
                {
                    Some(unit) => refuse(
                        header,
                        format!("lengths are metres, so take `{unit}` out of the header and give a `scale`"),
                    ),
                    None => refuse(header, format!("there is no column `{missing}`")),
                }
            }
            (_, None) => refuse(0, "there is no header, nor any row of numbers".to_owned()),
            (_, Some(Bare { heading: Some(at), .. })) => {
                refuse(at, "these are neither numbers, nor the names of a track's columns".to_owned())
            }
            (_, Some(Bare { start, cutter, columns, .. })) => {
                let mut lists = unheaded.iter().map(|list| list.split(' ').map(str::to_owned).collect::<Vec<_>>());
                let names = lists.find(|names| names.len() == columns).unwrap_or_default();
                match layouts.iter().find(|layout| layout.missing(&names).next().is_none()) {
                    Some(layout) => Self::new(source, layout, (start, false), cutters[cutter].clone(), &names),
                    None => refuse(start, format!("there is no header to say what these {columns} columns are")),
                }
            }
        }
    }

    /// Matches the header's `names` to the layout.
    fn new(
        source: &'a Source,
        layout: &'a Layout,
        (header, has_header): (usize, bool),
        cutter: Cutter,
        names: &[String],
    ) -> Result<Self, Error> {
        source.at_most(header, MOST_COLUMNS, "columns", names.len())?;
        let known = || layout.required.iter().chain(layout.optional).copied();
        let blame = |cause: String| source.error_in_line(header, cause);
        let absent: Vec<&str> = known().filter(|known| !names.iter().any(|given| is_same(given, known))).collect();
        let (mut columns, mut unused) = (Vec::new(), Vec::new());
        for name in names {
            let column = known().find(|known| is_same(known, name));
            if column.is_some() && columns.contains(&column) {
                return Err(blame(format!("there are two columns named `{name}`")));
            }
            if column.is_none() && !name.is_empty() && !layout.spare.contains(&name.as_str()) {
                let is_meant = |known: &&&str| name.starts_with(*known) || strsim::jaro(known, name) > ALIKE;
                if let Some(meant) = absent.iter().find(is_meant) {
                    return Err(blame(format!("unknown column {name:?}; did you mean `{meant}`?")));
                }
                unused.push(name.clone());
            }
            columns.push(column);
        }
        Ok(Self { source, layout, header, has_header, unused, cutter, columns })
    }

    /// Calls `take` on each row under the header. Blank rows and comments are passed over.
    pub fn for_each_row(&self, mut take: impl FnMut(&Row) -> Result<(), Error>) -> Result<(), Error> {
        let lines =
            || self.source.lines(self.header).filter(|(_, line)| line.bytes().any(|byte| byte.is_ascii_alphanumeric()));
        if let Some((start, _)) = lines().nth(MAX_POINTS + usize::from(self.has_header)) {
            self.source.at_most(start, MAX_POINTS, "rows", usize::MAX)?;
        }
        let (header, mut cutter) =
            (lines().next().filter(|_| self.has_header).map(|(_, line)| line), self.cutter.clone());
        let needed = self.columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let (mut numbers, mut count) = (Numbers::default(), 0);
        let mut row = Row { source: self.source, start: 0, numbers: Vec::new() };
        for (start, line) in self.source.lines(self.header).filter(|&(_, line)| Some(line) != header) {
            let blame = |cause: String| self.source.error_in_line(start, cause);
            let cells = cutter.cut(line);
            let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()) else { continue };
            if is_comment(&cells) || (count == 0 && cells.iter().all(|cell| is_our_unit(cell))) {
                continue;
            }
            if cells.len() < needed || last >= self.columns.len() {
                return Err(blame(format!(
                    "{} has {} columns, and this row has {}",
                    if self.has_header { "the header" } else { "the first row" },
                    self.columns.len(),
                    cells.len()
                )));
            }
            if let Some(cell) = cells.iter().find(|cell| is_total(cell)) {
                return Err(blame(format!("this row is marked {cell:?}, and is not a point: take it out")));
            }
            row.start = start;
            row.numbers.clear();
            for (name, cell) in self.columns.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty()) {
                if let Some(name) = name {
                    row.numbers.push((name, numbers.read(cell).map_err(|cause| blame(format!("{name}: {cause}")))?));
                }
            }
            count += 1;
            take(&row)?;
        }
        if count == 0 {
            Err(self.source.error_in_line(self.header, "there are no rows under this header"))
        } else {
            Ok(())
        }
    }
}

/// The first row of a table with no header that we know.
#[derive(Clone, Copy)]
struct Bare {
    start: usize,
    cutter: usize,
    columns: usize,
    /// The line before, if that has as many cells. It is then no title, and may mean anything.
    heading: Option<usize>,
}

fn first_numbers(source: &Source, cutters: &mut [Cutter]) -> Option<Bare> {
    let mut before = None;
    for (start, line) in source.lines(0).take(MOST_TITLE_LINES).filter(|(_, line)| line.contains(char::is_alphanumeric))
    {
        for (index, cutter) in cutters.iter_mut().enumerate() {
            let filled =
                |cells: Vec<Cow<str>>| cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            let cells = cutter.cut(line);
            let is_numbers = cells.iter().all(|cell| cell.is_empty() || Numbers::default().read(cell).is_ok());
            let columns = filled(cells);
            if is_numbers && columns > 1 {
                let heading = before.filter(|&(_, line)| filled(cutter.cut(line)) == columns).map(|(start, _)| start);
                return Some(Bare { start, cutter: index, columns, heading });
            }
        }
        let is_note = line.starts_with('#') && cutters.iter_mut().all(|cutter| is_comment(&cutter.cut(line)));
        before = Some((start, line)).filter(|_| !is_note);
    }
    None
}
