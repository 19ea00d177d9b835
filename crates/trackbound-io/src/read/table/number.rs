//! Numbers as people and spreadsheets write them.

use crate::read::{finite, truncated};

/// The characters that may separate a number's thousands, whatever its decimal mark is.
const GROUP_SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    /// The mark is a point, as in `1.5`.
    Point,
    /// The mark is a comma, as in `1,5`.
    Comma,
}

/// The evidence that one number gives about its table's decimal mark.
#[derive(Clone, Copy)]
pub(super) enum MarkEvidence {
    /// The number has this decimal mark, and cannot be read otherwise.
    Proves(DecimalMark),
    /// The number has this mark, which may stand before decimals or between thousands, as in `1,260`.
    Ambiguous(DecimalMark),
    /// The number has no mark, and has this value.
    Whole(f64),
}

impl MarkEvidence {
    /// The evidence that `cell` gives, if it is a number.
    pub fn of(cell: &str) -> Option<Self> {
        let own = if cell.contains(',') { DecimalMark::Comma } else { DecimalMark::Point };
        match (DecimalMark::Point.parse(cell), DecimalMark::Comma.parse(cell)) {
            (None, None) => None,
            (Some(_), None) => Some(Self::Proves(DecimalMark::Point)),
            (None, Some(_)) => Some(Self::Proves(DecimalMark::Comma)),
            (Some(_), Some(_)) if cell.contains(own.letter()) => Some(Self::Ambiguous(own)),
            (Some(value), Some(_)) => Some(Self::Whole(value)),
        }
    }
}

/// Whether `cell` is a number with one decimal mark or the other.
pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.parse(cell).is_some() || DecimalMark::Comma.parse(cell).is_some()
}

impl DecimalMark {
    /// The character that the mark is written as.
    pub fn letter(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    /// The opposite mark, which separates thousands where this one is the decimal mark.
    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// Parses `cell` as a finite number with this decimal mark, or says why it is not one.
    pub fn read(self, cell: &str) -> Result<f64, String> {
        let number = self.parse(cell);
        if number.is_none() && is_number(cell) {
            let mark = self.letter();
            return Err(format!(
                "{:?} is not written like the others, whose decimal mark is {mark:?}",
                truncated(cell)
            ));
        }
        finite(cell, number)
    }

    /// Parses `cell` as a number with this decimal mark, and perhaps with separators between its thousands.
    fn parse(self, cell: &str) -> Option<f64> {
        if (self == Self::Point || !cell.contains('.'))
            && let Ok(number) = cell.parse()
        {
            return Some(number);
        }
        let is_negative = cell.starts_with(['-', '−']);
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == self.letter()) {
            return None;
        }
        let size: f64 = match unsigned.split_once(self.letter()) {
            Some((whole, fraction)) => format!("{}.{fraction}", self.ungrouped(whole)?).parse().ok()?,
            None => self.ungrouped(unsigned)?.parse().ok()?,
        };
        Some(if is_negative { -size } else { size })
    }

    /// The digits of a `whole` number, if they are not grouped, or are grouped as thousands are.
    fn ungrouped(self, whole: &str) -> Option<String> {
        let groups: Vec<&str> =
            whole.split(|letter| letter == self.other().letter() || GROUP_SEPARATORS.contains(&letter)).collect();
        let [first, middle @ .., last] = groups.as_slice() else { return Some(whole.to_owned()) };
        let digits = groups.concat();
        let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
        // India groups all but the last three digits in pairs.
        let goes_on_well = middle.iter().all(|group| (2..=3).contains(&group.len())) && last.len() == 3;
        let is_grouped = starts_well && goes_on_well && digits.bytes().all(|byte| byte.is_ascii_digit());
        if is_grouped { Some(digits) } else { None }
    }
}
