//! Python's dictionaries and lists, to and from Rust's types.

use pyo3::prelude::*;
use pythonize::Depythonizer;
use serde::Serialize;
use serde::de::DeserializeOwned;
use trackbound_tools::Error;

use crate::failure::Outcome;

/// Reads a `value`. An error names the key that is at fault, or else says `what` the value is.
pub fn from_python<T: DeserializeOwned>(what: &str, value: &Bound<PyAny>) -> Outcome<T> {
    serde_path_to_error::deserialize(&mut Depythonizer::from_object(value)).map_err(|error| {
        let path = if error.path().iter().len() == 0 { what.to_owned() } else { error.path().to_string() };
        let cause = error.inner().to_string().replace("unknown field", "there is no").replace("variant", "word");
        Error::option(&path, cause).into()
    })
}

/// A `value` as its JSON would be read, in which a vector is a list and not a tuple.
pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> Outcome<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, &serde_json::json!(value)).map_err(PyErr::from)?)
}
