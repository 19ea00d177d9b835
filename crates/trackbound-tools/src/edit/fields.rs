//! What a panel shows of one table of a scene's text: a track, a point, a piece or a stretch.

use super::{SceneText, TableValue};

/// The pieces whose own number is solved for if they have an aim.
const AIMED_PIECES: [&str; 4] = ["straight", "turn", "pitch", "roll"];

/// Some keys that say what a table is, and the keys that are offered for such a table even if it leaves them out.
const OFFERED_KEYS: [(&[&str], &[&str]); 2] = [
    (&["turn", "helix"], &["bank", "rise", "ease"]),
    (&["pitch", "hill", "dip", "loop", "corkscrew", "roll", "level", "close"], &["ease"]),
];

/// Each unit, and the keys that are in it.
const UNITS: [(&str, &[&str]); 11] = [
    ("m", &["straight", "radius", "length", "ease", "rise", "shift", "height", "peak", "from", "to", "taper"]),
    ("m", &["width", "left", "right", "barriers", "heartline", "corner_radius", "smooth", "noise"]),
    ("m high", &["hill"]),
    ("m deep", &["dip"]),
    ("m radius", &["loop", "level", "close"]),
    ("turns", &["helix", "corkscrew"]),
    ("degrees", &["turn", "pitch", "roll", "bank", "max_bank", "angle", "heading"]),
    ("g", &["g", "top_g", "exit_g"]),
    ("s", &["dwell"]),
    ("m/s", &["speed", "design_speed"]),
    ("m/s²", &["acceleration", "deceleration", "boost"]),
];

/// One line of a panel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The path from the table to the value, such as `radius` or `aim.height`.
    pub key: String,
    /// What a panel calls the value.
    pub label: String,
    /// The unit of the value. It is empty for a word or a pure number.
    pub unit: &'static str,
    /// The value. It is `None` for a number that the table could have, and leaves to its default.
    pub value: Option<TableValue>,
    /// Whether the number is only a first guess, from which an aim is solved.
    pub is_solved: bool,
}

impl Field {
    fn new(key: &str, value: Option<TableValue>) -> Self {
        let is_word = matches!(value, Some(TableValue::Word(_)));
        let unit = UNITS.iter().find(|(_, keys)| keys.contains(&key) && !is_word).map_or("", |(unit, _)| unit);
        Self { key: key.to_owned(), label: key.replace('_', " "), unit, value, is_solved: false }
    }
}

impl SceneText {
    /// The fields of the table at a `path`: its plain values, its aims, and the numbers that it is often given.
    pub fn fields(&self, path: &str) -> Vec<Field> {
        let values = self.values(path);
        let has = |key: &&str| self.has(&format!("{path}.{key}"));
        let has_number = |key: &&str| self.number(&format!("{path}.{key}")).is_some();
        let is_aimed = has(&"aim");
        let own = values.into_iter().map(|(key, value)| Field {
            is_solved: is_aimed && AIMED_PIECES.contains(&key.as_str()),
            ..Field::new(&key, Some(value))
        });
        let aims = self.values(&format!("{path}.aim")).into_iter().map(|(key, value)| Field {
            key: format!("aim.{key}"),
            label: format!("aim for {key}"),
            ..Field::new(&key, Some(value))
        });
        let start_height = self.number(&format!("{path}.position.1")).map(|height| Field {
            key: "position.1".to_owned(),
            ..Field::new("height", Some(TableValue::Number(height)))
        });
        let of_piece =
            OFFERED_KEYS.iter().filter(|(kinds, _)| kinds.iter().any(has_number)).flat_map(|(_, keys)| *keys);
        let of_track = (self.word(&format!("{path}.kind")) == Some("coaster")).then_some("heartline");
        let offered = of_piece.copied().chain(of_track).filter(|key| !has(key)).map(|key| Field::new(key, None));
        own.chain(aims).chain(start_height).chain(offered).collect()
    }
}
