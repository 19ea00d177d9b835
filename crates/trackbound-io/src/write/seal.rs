//! A checksum in each exported text file, which shows that nobody has edited it since.
//!
//! People go on to work in these files: they add nodes to a Godot scene, and move points in a spreadsheet. So it is not
//! enough to know that Trackbound once wrote one. Only a file whose seal is intact can be replaced with nothing lost.

use super::Format;

/// A table has no place for a comment, so its checksum follows this many more zeros at the end of its last number.
/// That is too far down to change what any program reads.
const PADDING: &str = "00000000000000000000";
/// The checksum is a CRC-32 in decimal, with this many digits.
const DIGITS: usize = 10;

/// The text that stands before a checksum, and the text that follows it and ends the file.
fn surroundings(format: Format) -> (&'static str, &'static str) {
    match format {
        Format::GodotCurve | Format::GodotScene => ("; Written by Trackbound, with the checksum ", "\n"),
        Format::NoLimitsElement => ("<!-- Written by Trackbound, with the checksum ", " -->\n"),
        Format::Obj => ("# Written by Trackbound, with the checksum ", "\n"),
        Format::Table | Format::NoLimitsTable | Format::Gltf => (PADDING, "\n"),
    }
}

/// The seal of the `text` that comes before it. It covers the format too, so that one kind never passes for another.
fn seal_of(format: Format, text: &str) -> String {
    let (before, after) = surroundings(format);
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(format.extension().as_bytes());
    checksum.update(text.as_bytes());
    format!("{before}{:0DIGITS$}{after}", checksum.finalize())
}

/// The `text` of a whole file, with its seal added.
pub(super) fn sealed(format: Format, mut text: String) -> String {
    let (before, _) = surroundings(format);
    if before == PADDING {
        text.truncate(text.trim_end().len());
        if !text.trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with('.') {
            text.push('.');
        }
    }
    let seal = seal_of(format, &text);
    text + &seal
}

/// Whether `text` is just as [`sealed`] left it.
pub(super) fn is_intact(format: Format, text: &str) -> bool {
    let seal_starts = text.len().saturating_sub(seal_of(format, "").len());
    text.split_at_checked(seal_starts).is_some_and(|(body, seal)| seal == seal_of(format, body))
}
