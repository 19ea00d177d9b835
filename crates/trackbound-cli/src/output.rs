//! Standard output and standard error, neither of which may bring the program down by being closed.

use std::io::{self, Write};

use trackbound_tools::wording::printable;

/// The advice that ends a list which has been cut short.
pub const JSON_LISTS_ALL: &str = "--json lists them all";

/// What a command has to say.
pub struct Answer {
    /// The text for standard output.
    pub text: String,
    /// Whether the command found something wrong, which sets the exit status.
    pub has_faults: bool,
}

impl From<String> for Answer {
    fn from(text: String) -> Self {
        Self { text, has_faults: false }
    }
}

/// Prints a command's result. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Prints to standard error. If that fails, there is nobody left to tell.
pub fn tell(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

pub fn warn(text: &str) {
    tell(&format!("warning: {}", printable(text)));
}

/// Warns of the `omissions` of an export, if it has any. The `export` is named as in a sentence.
pub fn warn_of_omissions(export: &str, omissions: &[&str]) {
    if !omissions.is_empty() {
        warn(&format!("{export} has no place for: {}", omissions.join("; ")));
    }
}
