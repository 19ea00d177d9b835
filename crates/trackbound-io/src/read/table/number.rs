//! Numbers as people and spreadsheets write them.

use crate::read::{finite, shown};

/// These may part a number's thousands, whatever its decimal mark is.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What parts a number's whole from its fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// What one number says about its table's decimal mark.
#[derive(Clone, Copy)]
pub(super) enum Clue {
    /// It has this mark, and cannot be read otherwise.
    Proves(Mark),
    /// It has this mark, before decimals or between thousands: `1,260`.
    Either(Mark),
    /// It has no mark, and this value.
    Whole(f64),
}

impl Clue {
    /// The clue that `cell` gives, if it is a number.
    pub fn of(cell: &str) -> Option<Self> {
        let own = if cell.contains(',') { Mark::Comma } else { Mark::Point };
        match (Mark::Point.parse(cell), Mark::Comma.parse(cell)) {
            (None, None) => None,
            (Some(_), None) => Some(Self::Proves(Mark::Point)),
            (None, Some(_)) => Some(Self::Proves(Mark::Comma)),
            (Some(_), Some(_)) if cell.contains(own.letter()) => Some(Self::Either(own)),
            (Some(value), Some(_)) => Some(Self::Whole(value)),
        }
    }
}

/// Whether `cell` is a number with one decimal mark or the other.
pub(super) fn is_number(cell: &str) -> bool {
    Mark::Point.parse(cell).is_some() || Mark::Comma.parse(cell).is_some()
}

impl Mark {
    pub fn letter(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// A finite number with this decimal mark, or why `cell` is not one.
    pub fn read(self, cell: &str) -> Result<f64, String> {
        let number = self.parse(cell);
        if number.is_none() && is_number(cell) {
            let mark = self.letter();
            return Err(format!("{:?} is not written like the others, whose decimal mark is {mark:?}", shown(cell)));
        }
        finite(cell, number)
    }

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
            whole.split(|letter| letter == self.other().letter() || SPACERS.contains(&letter)).collect();
        let [first, middle @ .., last] = groups.as_slice() else { return Some(whole.to_owned()) };
        let digits = groups.concat();
        let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
        // India groups all but the last three digits in pairs.
        let goes_on_well = middle.iter().all(|group| (2..=3).contains(&group.len())) && last.len() == 3;
        let is_grouped = starts_well && goes_on_well && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_grouped.then_some(digits)
    }
}
