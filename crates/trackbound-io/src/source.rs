//! A file's text, however it was saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use trackbound::Cause;

use crate::error::{Error, Excerpt};
use crate::foreign;

/// The size of the largest file that is read, in megabytes.
const MAX_MEGABYTES: u64 = 512;
/// The size of the largest file that is read, in bytes.
const MAX_BYTES: u64 = MAX_MEGABYTES * MEGABYTE as u64;
/// The number of bytes in a megabyte.
pub(crate) const MEGABYTE: usize = 1 << 20;
/// An error quotes at most this many bytes of a line on either side of its place.
const MAX_EXCERPT_BYTES: usize = 200;
/// The encoding detector takes its regional hint as a top-level domain, and this one makes it favour Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"fr";
/// The message for a file that has zero bytes in it after decoding.
const NOT_TEXT: &str = "this is not a text file; if it is UTF-16 with no byte-order mark, save it as UTF-8";

/// A file's decoded text, with the path that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The path that errors name.
    pub path: PathBuf,
    /// The file's text, whose lines all end in `\n`.
    pub text: String,
}

/// Refuses a file whose size in `bytes` is past the limit.
pub(crate) fn check_size(path: &Path, bytes: u64) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        return Err(Error::of_file(path, format!("the file is past the limit of {MAX_MEGABYTES} MB")));
    }
    Ok(())
}

/// Reads all of a file from the disk, unless it is too large.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let unreadable = |cause| Error::unreadable(path, &cause);
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    check_size(path, file.metadata().map_err(unreadable)?.len())?;
    // A pipe or a device does not know its size.
    let length = file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(path, length as u64)?;
    Ok(bytes)
}

impl Source {
    /// Reads and decodes the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_bytes(path, &read_bytes(path)?)
    }

    /// Decodes `bytes` as if they had been read from `path`.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        check_size(path, bytes.len() as u64)?;
        Self::new(path, &decode(bytes))
    }

    /// Takes decoded `text` and normalises its line endings. Text that is empty or binary is refused.
    pub fn new(path: &Path, text: &str) -> Result<Self, Error> {
        // DOS ends a file with Ctrl-Z, and some programs pad one with zeros.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
        let text = if text.contains('\r') {
            text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.to_owned()
        };
        let source = Self { path: path.to_owned(), text };
        if source.text.contains('\0') {
            return Err(match foreign::from_extension(&source.extension()) {
                Some(kind) => Error::of_file(path, kind),
                None => Error::of_file(path, NOT_TEXT),
            });
        }
        if source.text.trim().is_empty() {
            return Err(source.error(0..0, "the file is empty"));
        }
        Ok(source)
    }

    /// The file's name, without its folder and its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file's extension, in lower case.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Iterates over the lines from the byte `from` on, and gives each with the byte at which it starts.
    pub fn lines(&self, from: usize) -> impl Iterator<Item = (usize, &str)> {
        let mut next_start = from;
        self.text[from..].split('\n').map(move |line| {
            let start = next_start;
            next_start += line.len() + 1;
            (start, line)
        })
    }

    /// Refuses a `count` of `what` that is past a `limit`, and blames the line at byte `start`.
    pub fn check_limit(&self, start: usize, limit: usize, what: &'static str, count: usize) -> Result<(), Error> {
        if count > limit { Err(self.error_in_line(start, Cause::TooLarge { what, limit })) } else { Ok(()) }
    }

    /// Makes an error that underlines a `span` of the text's bytes.
    pub fn error(&self, span: Range<usize>, cause: impl ToString) -> Error {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start.min(text.trim_end_matches('\n').len()));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let first = text.floor_char_boundary(line_start.max(start.saturating_sub(MAX_EXCERPT_BYTES)));
        let last = text.floor_char_boundary(line_end.min(start + MAX_EXCERPT_BYTES));
        let excerpt = Excerpt {
            line: 1 + text[..start].matches('\n').count(),
            text: text[first..last].to_owned(),
            span: start - first..text.floor_char_boundary(span.end.clamp(start, last)) - first,
        };
        Error { excerpt: Some(excerpt), ..Error::of_file(&self.path, cause) }
    }

    /// Makes an error that underlines from the byte `start` to the end of its line.
    pub fn error_in_line(&self, start: usize, cause: impl ToString) -> Error {
        self.error(start..self.text.len(), cause)
    }
}

/// Decodes a file's bytes, in the encoding that its byte-order mark names, or else in the one that `chardetng` detects.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // The detector gives the same answer for UTF-8, but takes seconds over a large level.
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, _) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    text
}
