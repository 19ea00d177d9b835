//! Ready-made vehicles. Each is a vehicle file, to copy and change.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Settings;
use crate::setting::{check_format, preset_table, wrong_kind};
use crate::{Error, Value};

macro_rules! presets {
    ($($name:ident $doc:literal,)*) => {
        /// The name and the TOML of each preset.
        pub const PRESETS: &[(&str, &str)] =
            &[$((stringify!($name), include_str!(concat!("../../../presets/", stringify!($name), ".toml")))),*];

        impl Settings {$(
            #[doc = $doc]
            pub fn $name() -> Self {
                static PARSED: LazyLock<Settings> =
                    LazyLock::new(|| Settings::preset(stringify!($name)).expect("a test reads every preset"));
                PARSED.clone()
            }
        )*}
    };
}

presets! {
    grip "A quick, stable, four-wheel-drive car that slides before it tips.",
    drift "A rear-wheel-drive car that goes round corners sideways.",
    heavy "A slow truck on six wheels.",
    bouncy "A car on long, soft springs.",
    fast "A racing car, with manual gears and downforce.",
    trike "A vehicle on three wheels, which can topple.",
    plane "A car with wings.",
    hover "An anti-gravity racer on soft thrusters.",
    maglev "One on stiff thrusters, which hugs the ground.",
    board "A skateboard, which grinds.",
    kart "A kart that hops into a drift, and earns a boost by it.",
    bike "A motorbike, which leans and can wheelie.",
    semi "A tractor and its semi-trailer.",
}

impl Settings {
    /// The [preset](PRESETS) of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn preset(name: &str) -> Result<Self, Error> {
        let unknown = || Error::unknown("preset", name, PRESETS.iter().map(|preset| preset.0));
        let (_, text) = PRESETS.iter().find(|preset| preset.0 == name).ok_or_else(unknown)?;
        Self::from_table(preset_table(text))
    }

    /// The vehicle that a vehicle file's keys describe: `format`, a `preset` to start from, and any settings.
    ///
    /// # Errors
    /// If the format is newer than this release, or as for [`set`](Self::set).
    pub fn from_table(mut table: BTreeMap<String, Value>) -> Result<Self, Error> {
        check_format(table.remove("format"))?;
        let mut settings = match table.remove("preset") {
            Some(Value::Text(name)) => Self::preset(&name),
            Some(other) => Err(wrong_kind("a preset's name", &other)),
            None => Ok(Self::default()),
        }
        .map_err(|error| error.within("preset"))?;
        settings.set("", Value::Table(table))?;
        Ok(settings)
    }
}
