//! What is wrong with a file, and where.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use trackbound::Cause;

/// An error or a warning about a file, with the line and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    /// The file that is at fault.
    pub(crate) path: PathBuf,
    /// The sort of thing that went wrong.
    pub(crate) kind: ErrorKind,
    /// The message that says what is wrong.
    pub(crate) cause: String,
    /// The line that is at fault, unless the whole file is.
    pub(crate) excerpt: Option<Excerpt>,
}

/// The sort of thing that went wrong, for a program to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read the file, or one that it names.
    Read(std::io::ErrorKind),
    /// The system could not write the file.
    Write(std::io::ErrorKind),
    /// The file is of a version that this release cannot read.
    Format,
    /// The file's content is malformed, out of range or too large.
    Content,
}

/// The line of a file that an error quotes.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// The number of the line, counted from 1.
    pub line: usize,
    /// The quoted part of the line.
    pub text: String,
    /// The bytes of `text` to underline.
    pub span: Range<usize>,
}

impl Error {
    /// Makes an error about a whole file.
    pub(crate) fn of_file(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), kind: ErrorKind::Content, cause: cause.to_string(), excerpt: None }
    }

    /// Makes the error for a file at `path` that could not be read, for a program that fetches its own files.
    pub fn unreadable(path: &Path, cause: &std::io::Error) -> Self {
        Self::of_file(path, format!("cannot read the file: {cause}")).with_kind(ErrorKind::Read(cause.kind()))
    }

    /// Gives the error another `kind`.
    pub(crate) fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Marks the error as [`ErrorKind::Format`], if the `refusal` that it reports is about a format's version.
    pub(crate) fn because(self, refusal: &trackbound::Error) -> Self {
        if matches!(refusal.cause(), Cause::Format { .. }) { self.with_kind(ErrorKind::Format) } else { self }
    }

    /// The sort of thing that went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The path of the file that is at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of the line that is at fault, counted from 1. There is none if the error is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The message that says what is wrong, without the file and the line.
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
