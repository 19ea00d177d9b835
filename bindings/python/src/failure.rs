//! Errors as Python is given them.

use pyo3::prelude::*;
use trackbound_tools::Error;

pyo3::import_exception!(trackbound.errors, TrackboundError);

pub type Outcome<T = ()> = Result<T, Failure>;

/// An exception that is on its way to Python.
pub struct Failure(PyErr);

impl Failure {
    fn new(message: String, error: &Error) -> Self {
        let file = error.file().map(|path| path.as_os_str().to_owned());
        Self(TrackboundError::new_err((message, file, error.line(), error.cause())))
    }

    /// The exception for an `error`, whose message ends with some `advice`.
    pub fn with_advice(error: impl Into<Error>, advice: &str) -> Self {
        let error = error.into();
        Self::new(format!("{error}; {advice}"), &error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let error = match error {
            // This option has another name in Python, where `set` is a type.
            Error::Option { name, cause } if name == "set" => Error::option("settings", cause),
            other => other,
        };
        Self::new(error.to_string(), &error)
    }
}

impl From<trackbound::Error> for Failure {
    fn from(error: trackbound::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<trackbound_io::Error> for Failure {
    fn from(error: trackbound_io::Error) -> Self {
        Error::from(error).into()
    }
}
