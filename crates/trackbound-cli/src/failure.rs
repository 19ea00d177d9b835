//! Why a command could not do its job.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use trackbound_io::ErrorKind;

use crate::output;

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
}

impl Failure {
    pub fn flag(flag: &str, cause: impl ToString) -> Self {
        Self::Flag { flag: flag.to_owned(), cause: cause.to_string() }
    }

    /// For an error from an output, which `--force` may be the cure for.
    pub fn of_output(error: trackbound_io::Error) -> Self {
        match error.kind() {
            ErrorKind::Write(io::ErrorKind::AlreadyExists) => Self::Occupied(error),
            _ => Self::File(error),
        }
    }

    /// For a refusal to start a scene that has been built. Only an option can then be at fault, and it has its flag's name.
    pub fn of_option(error: trackbound::Error) -> Self {
        Self::flag(&error.path().first().map_or_else(|| "hz".to_owned(), ToString::to_string), error.cause())
    }

    pub fn report(&self) {
        match self {
            Self::File(error) => {
                output::tell(&error.report(io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()));
            }
            _ => output::tell(&format!("error: {}", output::plain(&self.to_string()))),
        }
    }
}
