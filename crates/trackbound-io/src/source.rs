//! A file's text, however it was saved.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use trackbound::Cause;

use crate::error::{Error, ErrorKind, Excerpt};
use crate::foreign;

/// The largest file, in megabytes.
const MOST_MEGABYTES: u64 = 512;
/// The most of a line that an error quotes on either side of its place, in bytes.
const QUOTED: usize = 200;
/// The most words of a file that the encoding detector is shown.
const MAX_SAMPLED_WORDS: usize = 1000;
/// The encoding detector takes its regional hint as a top-level domain, and this one makes it favour Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"fr";
/// The message for a file that has zero bytes in it after decoding.
const NOT_TEXT: &str = "this is not a text file; if it is UTF-16 with no byte-order mark, save it as UTF-8";

/// Text whose lines all end in `\n`, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
}

pub(crate) fn unreadable(path: &Path, cause: &std::io::Error) -> Error {
    Error::of_file(path, format!("cannot read the file: {cause}")).with_kind(ErrorKind::Read(cause.kind()))
}

fn check_size(path: &Path, bytes: u64) -> Result<(), Error> {
    let too_large = || Error::of_file(path, format!("the file is past the limit of {MOST_MEGABYTES} MB"));
    if bytes > MOST_MEGABYTES << 20 { Err(too_large()) } else { Ok(()) }
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let unreadable = |cause| unreadable(path, &cause);
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(unreadable)?;
    check_size(path, file.metadata().map_err(unreadable)?.len())?;
    // A pipe or a device does not know its size.
    check_size(path, file.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64)?;
    Ok(bytes)
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::of_bytes(path, &read_bytes(path)?)
    }

    pub fn of_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        check_size(path, bytes.len() as u64)?;
        Self::new(path, &decode(bytes))
    }

    pub fn new(path: &Path, text: &str) -> Result<Self, Error> {
        // DOS ends a file with Ctrl-Z, and some programs pad one with zeros.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
        let text = match text.contains('\r') {
            true => text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        let source = Self { path: path.to_owned(), text };
        match source.text.find('\0') {
            Some(_) => Err(match foreign::of_extension(&source.extension()) {
                Some(kind) => Error::of_file(path, kind),
                None => Error::of_file(path, NOT_TEXT),
            }),
            None if source.text.trim().is_empty() => Err(source.error(0..0, "the file is empty")),
            None => Ok(source),
        }
    }

    /// The file's name, without its folder and its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Each line from a byte on, with the byte at which it starts.
    pub fn lines(&self, from: usize) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.text[from..].split('\n');
        lines.scan(from, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
    }

    /// Refuses a `count` of `what` that is past a `limit`, and blames the line at byte `start`.
    pub fn at_most(&self, start: usize, limit: usize, what: &'static str, count: usize) -> Result<(), Error> {
        if count > limit { Err(self.error_in_line(start, Cause::TooLarge { what, limit })) } else { Ok(()) }
    }

    /// An error at these bytes of the text.
    pub fn error(&self, span: Range<usize>, cause: impl ToString) -> Error {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start.min(text.trim_end_matches('\n').len()));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let first = text.floor_char_boundary(line_start.max(start.saturating_sub(QUOTED)));
        let last = text.floor_char_boundary(line_end.min(start + QUOTED));
        let excerpt = Excerpt {
            line: 1 + text[..start].matches('\n').count(),
            text: text[first..last].to_owned(),
            span: start - first..text.floor_char_boundary(span.end.clamp(start, last)) - first,
        };
        Error { excerpt: Some(excerpt), ..Error::of_file(&self.path, cause) }
    }

    /// An error at the whole of the line that starts at byte `start`.
    pub fn error_in_line(&self, start: usize, cause: impl ToString) -> Error {
        self.error(start..self.text.len(), cause)
    }
}

/// Decodes a file's bytes, in the encoding that its byte-order mark names, or else in the one that `chardetng` detects.
///
/// The detector is far slower than the readers, so it is shown only the first words that are not plain ASCII.
fn decode(bytes: &[u8]) -> String {
    let words = bytes.split_inclusive(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let sample: Vec<&[u8]> = words.filter(|word| !word.is_ascii()).take(MAX_SAMPLED_WORDS).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample.concat(), true);
    let (text, _, _) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    text.into_owned()
}
