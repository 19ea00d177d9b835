//! Files to write; and standard output and standard error, neither of which may bring the program down by being closed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use trackbound_io::Output;

use crate::failure::Failure;

/// Starts a command's files, so that none takes the place of an input, or of another.
pub struct Outputs {
    inputs: Vec<PathBuf>,
    started: Vec<PathBuf>,
}

impl Outputs {
    pub fn beside<'a>(inputs: impl Iterator<Item = &'a Path>) -> Self {
        Self { inputs: inputs.map(Path::to_owned).collect(), started: Vec::new() }
    }

    pub fn create(&mut self, path: &Path) -> Result<Output, Failure> {
        let is_same = |other: &PathBuf| path.is_file() && same_file::is_same_file(other, path).unwrap_or(false);
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let clash = |cause| Err(Failure::Write { path: path.to_owned(), cause: io::Error::other(cause) });
        if self.inputs.iter().any(is_same) {
            return clash("it is an input, and would be lost");
        } else if self.started.iter().any(|other| *other == whole || is_same(other)) {
            return clash("two flags name it");
        }
        self.started.push(whole);
        Ok(Output::create(path)?)
    }
}

/// Prints a command's result.
pub fn print(text: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Write { path: "standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

/// Prints to standard error. If that fails, there is nobody left to tell.
pub fn tell(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(text: &str) {
    tell(&format!("warning: {}", plain(text)));
}

/// A user's text, with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// "1 lap" or "2 laps".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// An `f32` as the `f64` with the same shortest digits, so that JSON shows 0.1 and not 0.10000000149.
pub fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}
