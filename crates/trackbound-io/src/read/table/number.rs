//! Numbers as people and spreadsheets write them.

use crate::read::{finite, shown};

/// Reads the numbers of one file, which must all use the same decimal mark.
#[derive(Default)]
pub(super) struct Numbers {
    mark: Option<char>,
}

impl Numbers {
    /// A finite number, or why `cell` is not one.
    pub fn read(&mut self, cell: &str) -> Result<f64, String> {
        let mark = cell.bytes().find(|&byte| byte == b'.' || byte == b',').map(char::from);
        let number = finite(cell, cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse()).ok())?;
        match (mark, self.mark) {
            (Some(new), Some(old)) if new != old => Err(format!(
                "{:?} has a {new:?} where earlier numbers have a {old:?}: use one decimal mark, and no thousands separator",
                shown(cell)
            )),
            _ => {
                self.mark = self.mark.or(mark);
                Ok(number)
            }
        }
    }
}
