//! From a line of a table to its cells.

use std::borrow::Cow;

/// Cuts lines at one separator. A space stands for any run of white space.
#[derive(Clone)]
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

impl Cutter {
    /// One for each separator, in the order that they are tried.
    pub fn all() -> [Self; 5] {
        b",;\t| ".map(|separator| Self { separator, quoted: None })
    }

    pub fn cut<'a>(&mut self, line: &'a str) -> Vec<Cow<'a, str>> {
        let (separator, most) = (char::from(self.separator), MOST_COLUMNS + 1);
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
        let (reader, mut text, mut ends) =
            (self.quoted.get_or_insert_with(new), vec![0; line.len() + 1], vec![0; most.min(line.len() + 1)]);
        reader.reset();
        let (_, _, written, mut count) = reader.read_record(line.as_bytes(), &mut text, &mut ends);
        count += reader.read_record(&[], &mut text[written..], &mut ends[count..]).3;
        let cell = |start: &mut usize, &end: &usize| {
            Some(Cow::from(tidy(&String::from_utf8_lossy(&text[std::mem::replace(start, end)..end])).to_owned()))
        };
        ends[..count].iter().scan(0, cell).collect()
    }

    /// A line's cells as the names of columns: in lower case, with no comment mark, and no unit if it is ours.
    pub fn names(&mut self, line: &str) -> Vec<String> {
        let name = |cell: Cow<str>| {
            let cell = cell.trim_start_matches(['#', ' ']).chars().take(40).collect::<String>().to_lowercase();
            let units = ["(m)", "[m]", "(deg)", "[deg]", "(degrees)", "(°)"];
            let bare = units.iter().find_map(|unit| cell.strip_suffix(unit)).unwrap_or(&cell);
            bare.trim().replace([' ', '-', '.', '\u{a0}'], "_")
        };
        self.cut(line.trim_start_matches(['#', ' '])).into_iter().map(name).collect()
    }
}

/// Whether two names are the same but for how their words are parted: `PosX`, `Pos X` and `pos_x`.
pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.bytes().filter(|&byte| byte != b'_').eq(b.bytes().filter(|&byte| byte != b'_'))
}

/// A row that starts with `#`, unless that is a spreadsheet's `#N/A` or `#DIV/0!` with the row's other numbers after it.
pub(super) fn is_comment(cells: &[Cow<str>]) -> bool {
    let Some(word) = cells[0].strip_prefix('#') else { return false };
    let is_error = word.starts_with(|c: char| c.is_uppercase() || c == '#' || c == '¡') && word == word.to_uppercase();
    let is_figure =
        |cell: &Cow<str>| !cell.contains(char::is_lowercase) && cell.contains(|c: char| c == '#' || c.is_numeric());
    !(is_error && !word.contains(' ') && cells.get(1).is_some_and(is_figure))
}

/// Whether a cell of a row of units, under the header, agrees with how the numbers are read.
pub(super) fn is_our_unit(cell: &str) -> bool {
    ["", "-", "m", "deg", "degrees", "°"].contains(&cell.trim_matches(['(', ')', '[', ']']))
}

/// Whether a cell marks a spreadsheet's last row, whose numbers would pass for a point's.
pub(super) fn is_total(cell: &str) -> bool {
    let words = ["total", "totals", "grand total", "sum", "average", "mean"];
    cell.starts_with(char::is_alphabetic)
        && words.iter().any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
}
