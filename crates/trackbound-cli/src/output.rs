//! Standard output and standard error, neither of which may bring the program down by being closed.

use std::io::{self, Write};

use crate::failure::Failure;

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

/// Warns of the `omissions` of an export, if it has any. The `export` is named as in a sentence.
pub fn warn_of_omissions(export: &str, omissions: &[&str]) {
    if !omissions.is_empty() {
        warn(&format!("{export} has no place for: {}", omissions.join("; ")));
    }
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
