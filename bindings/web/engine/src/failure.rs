//! Errors as JavaScript is given them, and JSON in both directions.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

pub type Outcome<T = ()> = Result<T, Failure>;

/// An error, with its place if it is in a file. It is thrown as JSON, which TypeScript makes an exception of.
#[derive(Debug, Default, Serialize)]
pub struct Failure {
    message: String,
    cause: String,
    file: Option<String>,
    line: Option<usize>,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), cause: message.to_string(), ..Self::default() }
    }

    /// The error for using a `thing` that the simulation no longer has.
    pub fn gone(thing: &str) -> Self {
        Self::new(format!("this {thing} has been removed from its simulation"))
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        to_json(&failure).into()
    }
}

impl<E: Into<trackbound_tools::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = error.into();
        let file = error.file().map(|path| path.to_string_lossy().into_owned());
        Self { message: error.to_string(), cause: error.cause(), file, line: error.line() }
    }
}

/// Nothing that is sent has a map with keys that JSON cannot hold, which is the only way for this to fail.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Reads the `json` that TypeScript has made of an argument. An error says `what` that was.
pub fn from_json<T: DeserializeOwned>(what: &str, json: &str) -> Outcome<T> {
    serde_json::from_str(json).map_err(|error| {
        // The user never saw the JSON, so a place in it would not help.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        Failure::new(format!("{what}: {cause}"))
    })
}

/// Reads `json` that describes a scene or a part of one. It goes by way of TOML, so that the module needs only one
/// copy of the scene's large reader.
pub fn from_description<T: DeserializeOwned>(what: &str, json: &str) -> Outcome<T> {
    let text = from_json::<toml::Value>(what, json)?.to_string();
    let read = toml::de::ValueDeserializer::parse(&text).and_then(T::deserialize);
    read.map_err(|error| Failure::new(format!("{what}: {}", error.message())))
}
