//! What is wrong with a file, and where.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A file that could not be used.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) path: PathBuf,
    pub(crate) cause: String,
    pub(crate) excerpt: Option<Excerpt>,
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
        Self { path: path.to_owned(), cause: cause.to_string(), excerpt: None }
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
        let (title, path) = (self.to_string(), self.path.display().to_string());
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
