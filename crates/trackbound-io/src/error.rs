//! What is wrong with a file, and where.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use trackbound::Cause;

/// A file that could not be used.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) path: PathBuf,
    pub(crate) kind: ErrorKind,
    pub(crate) cause: String,
    pub(crate) excerpt: Option<Excerpt>,
}

/// What sort of thing went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read the file, or one that it names.
    Read(std::io::ErrorKind),
    /// The system could not write it.
    Write(std::io::ErrorKind),
    /// It is of a version that this release cannot read.
    Format,
    /// What is in it is malformed, out of range or too large.
    Content,
}

/// The line that is at fault.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub line: usize,
    pub text: String,
    /// The bytes of `text` to underline.
    pub span: Range<usize>,
}

impl Error {
    /// An error about a whole file.
    pub(crate) fn of_file(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), kind: ErrorKind::Content, cause: cause.to_string(), excerpt: None }
    }

    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The same, as the kind of a `refusal` that it reports.
    pub(crate) fn because(self, refusal: &trackbound::Error) -> Self {
        if matches!(refusal.cause(), Cause::Format { .. }) { self.with_kind(ErrorKind::Format) } else { self }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line, counted from 1, unless the file could not be read at all.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The error as a compiler would show it, with the line quoted and the place underlined.
    pub fn report(&self, coloured: bool) -> String {
        let title = self.to_string();
        let path = self.path.display().to_string();
        let snippet = self.excerpt.iter().map(|Excerpt { line, text, span }| {
            Snippet::source(text).line_start(*line).path(&path).annotation(AnnotationKind::Primary.span(span.clone()))
        });
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[Level::ERROR.primary_title(&title).elements(snippet)])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            Some(line) => write!(f, "{}, line {line}: {}", self.path.display(), self.cause),
            None => write!(f, "{}: {}", self.path.display(), self.cause),
        }
    }
}

impl std::error::Error for Error {}
