//! Finds the columns that hold a table's positions.

use std::collections::BTreeMap;

use super::name::{AXES, Name};

/// A word that ends in one of these says that its column is a position.
const PLACES: [&str; 13] = [
    "pos",
    "position",
    "loc",
    "location",
    "coord",
    "coords",
    "coordinate",
    "point",
    "centre",
    "center",
    "translate",
    "translation",
    "ref",
];
/// A word that starts with one of these says that its column is some other vector.
const OTHER_VECTORS: [&str; 15] = [
    "vel", "speed", "acc", "gyr", "force", "rot", "ang", "orient", "quat", "dir", "forward", "front", "norm", "tang",
    "scale",
];
/// Each of these says that its column is some other vector, if it is all that stands beside the axis.
const OTHER_LETTERS: [&str; 8] = ["up", "v", "a", "g", "q", "r", "n", "d"];
/// A column of one of these names is the third axis of a table that has only two.
const HEIGHTS: [&str; 7] = ["height", "elevation", "elev", "ele", "altitude", "alt", "up"];
/// The names that a map gives to x and y.
const COMPASS: [[&str; 2]; 2] = [["east", "easting"], ["north", "northing"]];
/// The [`COMPASS`] names are taken as if they had these words beside their axes.
const MAP_WORDS: [&str; 2] = ["map", "position"];

/// The confidence that a set of columns is the position, which is told from their names. The surest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Confidence {
    /// The columns are `x`, `y` and `z`.
    Bare,
    /// The columns have a word such as `pos`.
    Named,
    /// The columns do not say what they are, as with `car_x`.
    Unspecified,
    /// The columns say that they are something else, as with `vel_x`.
    Other,
}

/// A set of columns whose names differ only in their axis.
#[derive(Clone)]
pub(super) struct Vector {
    /// The part that the columns' names share, as a [key](Name::key).
    pub stem: String,
    /// The confidence that the vector is the position.
    pub confidence: Confidence,
    /// The index of the column of each axis.
    pub columns: [Option<usize>; 3],
    /// The index of a column that repeats an earlier one's name.
    repeated: Option<usize>,
}

impl Vector {
    /// The name of the vector's first column, as it was written.
    pub fn label<'a>(&self, names: &'a [Name]) -> &'a str {
        self.columns.iter().flatten().next().map_or("", |&column| &names[column].text)
    }
}

/// The columns of a table's positions.
pub(super) struct Position {
    /// The columns of the position's axes.
    pub vector: Vector,
    /// Whether x and y lie on the ground, as they do on a map, or if the table has no column named z.
    pub is_map: bool,
}

/// Finds the vectors that have columns for two axes or three. The plainest position comes first.
pub(super) fn vectors(names: &[Name]) -> Vec<Vector> {
    let mut by_stem = BTreeMap::<String, Vector>::new();
    for (column, name) in names.iter().enumerate() {
        let by_compass = COMPASS.iter().position(|ways| ways.contains(&name.key().as_str()));
        let by_compass = by_compass.map(|axis| (axis, MAP_WORDS.map(str::to_owned).to_vec()));
        let Some((axis, words)) = by_compass.or_else(|| name.axis()) else { continue };
        let stem = words.concat();
        let vector = Vector { stem: stem.clone(), confidence: confidence(&words), columns: [None; 3], repeated: None };
        let vector = by_stem.entry(stem).or_insert(vector);
        if vector.columns[axis].replace(column).is_some() {
            vector.repeated = Some(column);
        }
    }
    let has_two_axes = |vector: &Vector| vector.columns.iter().flatten().count() >= 2;
    let mut vectors: Vec<Vector> = by_stem.into_values().filter(has_two_axes).collect();
    // Beside a named position, `x,y,z,w` is a quaternion.
    if names.iter().any(|name| name.key() == "w") && vectors.iter().any(|vector| vector.confidence == Confidence::Named)
    {
        vectors.retain(|vector| vector.confidence != Confidence::Bare);
    }
    vectors.sort_by_key(|vector| vector.confidence);
    vectors
}

/// Tells how plainly the `words` beside an axis say that its column is a position.
fn confidence(words: &[String]) -> Confidence {
    let stem = words.concat();
    let is_other = |word: &String| OTHER_VECTORS.iter().any(|other| word.starts_with(other));
    let is_place = |word: &String| PLACES.iter().any(|place| word.ends_with(place));
    if stem.is_empty() {
        Confidence::Bare
    } else if OTHER_LETTERS.contains(&stem.as_str()) || words.iter().any(is_other) {
        Confidence::Other
    } else if stem == "p" || words.iter().any(is_place) {
        Confidence::Named
    } else {
        Confidence::Unspecified
    }
}

/// The reason that a table with these `names` cannot be read, if its positions are latitudes and longitudes.
pub(super) fn geographic_error(names: &[Name]) -> Option<String> {
    let has =
        |words: &[&str]| names.iter().filter_map(|name| name.words.last()).any(|word| words.contains(&word.as_str()));
    let is_global = has(&["lat", "latitude"]) && has(&["lon", "lng", "long", "longitude"]);
    if !is_global {
        return None;
    }
    Some("latitude and longitude are not read: project them to metres, in columns `x` and `y`".to_owned())
}

impl Position {
    /// Takes the plainest vector among `names`, or says why none will do.
    pub fn find(names: &[Name]) -> Result<Self, String> {
        /// The advice for a table whose position cannot be found.
        const ADVICE: &str = "name the position's columns `x`, `y` and `z`";

        let vectors = vectors(names);
        let is_plain = vectors.first().is_some_and(|best| best.confidence <= Confidence::Named);
        if !is_plain && let Some(cause) = geographic_error(names) {
            return Err(cause);
        }
        let Some(mut vector) = vectors.first().filter(|best| best.confidence != Confidence::Other).cloned() else {
            return Err(format!("none of these columns is a position: {ADVICE}"));
        };
        if let Some(rival) = vectors.get(1).filter(|rival| rival.confidence == vector.confidence) {
            return Err(format!(
                "either `{}` or `{}` may be the position: {ADVICE}",
                vector.label(names),
                rival.label(names)
            ));
        }
        if let Some(column) = vector.repeated {
            return Err(format!("there are two columns named `{}`", names[column].text));
        }
        let bare_z = names.iter().position(|name| name.key() == AXES[2]);
        vector.columns[2] = vector.columns[2].or(bare_z);
        let is_map = vector.columns[2].is_none() || vector.stem == MAP_WORDS.concat();
        match vector.columns.iter().position(Option::is_none) {
            Some(0) => return Err(format!("there is no column `x`: {ADVICE}")),
            Some(missing) => vector.columns[missing] = height(names, missing)?,
            None => {}
        }
        Ok(Self { vector, is_map })
    }
}

/// Finds the column that stands for the `missing` axis, if there is one. A column that may be meant to is refused, and
/// not left out.
fn height(names: &[Name], missing: usize) -> Result<Option<usize>, String> {
    let is_height = |name: &Name| name.words.last().is_some_and(|word| HEIGHTS.contains(&word.as_str()));
    if let Some(column) = names.iter().position(|name| name.words.len() == 1 && is_height(name)) {
        return Ok(Some(column));
    }
    let is_missing_axis = |name: &Name| match name.axis() {
        // Of the names that merely start or end with the letter, `zz` and `z2` are slips, but `yaw` is not.
        Some((axis, words)) if axis == missing => match confidence(&words) {
            Confidence::Unspecified => name.words.len() > 1 || name.key().len() <= 2,
            confidence => confidence != Confidence::Other,
        },
        _ => false,
    };
    match names.iter().find(|name| is_missing_axis(name) || is_height(name)) {
        Some(name) => Err(format!(
            "there is no column `{}`: if {:?} is the height, name it `height`, and if the track is level, take it out",
            AXES[missing], name.text
        )),
        None => Ok(None),
    }
}
