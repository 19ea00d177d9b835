//! Why a command could not do its job.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use trackbound_io::{ErrorKind, Output};
use trackbound_tools::Error;
use trackbound_tools::wording::printable;

/// An error, in the command line's own words.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    File(#[from] trackbound_io::Error),
    #[error("{0}; --force replaces it")]
    Occupied(trackbound_io::Error),
    #[error("--{flag}: {cause}")]
    Flag { flag: String, cause: String },
    #[error("{}: this is a vehicle, and has nothing to drive on; give it to --vehicle", .0.display())]
    NotAScene(PathBuf),
    #[error("{}: cannot write the file: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::File(error) => Self::File(error),
            Error::Option { name, cause } => Self::flag(&name.replace('_', "-"), cause),
            Error::NoRoom(cause) => Self::flag("count", format!("{cause}; add --ghosts")),
            Error::NotAScene(path) => Self::NotAScene(path),
            other => Self::Other(other),
        }
    }
}

impl Failure {
    pub fn flag(flag: &str, cause: impl ToString) -> Self {
        Self::Flag { flag: flag.to_owned(), cause: cause.to_string() }
    }

    /// The failure for an `error` from an output, which `--force` may be the cure for.
    pub fn of_output(error: trackbound_io::Error) -> Self {
        match error.kind() {
            ErrorKind::Write(io::ErrorKind::AlreadyExists) => Self::Occupied(error),
            _ => Self::File(error),
        }
    }

    /// The failure for an `error` from a run that may have been writing to a `telemetry` file.
    pub fn of_run(error: Error, telemetry: Option<&Output>) -> Self {
        match (error, telemetry) {
            (Error::Telemetry(cause), Some(output)) => Self::File(output.failure(&cause)),
            (error, _) => error.into(),
        }
    }

    /// The text for standard error. An error in a file quotes its line, in colour on a terminal.
    pub fn report(&self) -> String {
        match self {
            Self::File(error) => error.report(io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()),
            _ => format!("error: {}", printable(&self.to_string())),
        }
    }
}
