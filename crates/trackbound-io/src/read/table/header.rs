//! What each column of a table is for.

use super::name::{AXES, Measure, Name};
use super::position::{Clarity, Position};

/// An unknown column whose name is this like a missing one's, by Jaro's measure, is a slip and not a note.
const ALIKE: f64 = 0.82;
/// The most unused columns that a warning lists.
const MOST_LISTED: usize = 12;
/// A column of one of these names says which track each row belongs to.
const TRACK_NAMES: [&str; 5] = ["track", "path", "spline", "vehicle", "car"];
/// So does one of those names, or `curve`, with one of these endings.
const TRACK_ENDINGS: [&str; 3] = ["id", "index", "name"];
/// A table with a column of one of these names is the log of something that moved.
const CLOCKS: [&str; 4] = ["t", "time", "timestamp", "frame"];

/// The names of the columns that hold an up direction.
pub(super) const UP: [&str; 3] = ["up_x", "up_y", "up_z"];
/// The names of the columns that hold NoLimits 2's forward direction.
pub(super) const FRONT: [&str; 3] = ["front_x", "front_y", "front_z"];
/// The names of the columns that hold a circuit's right edge.
pub(super) const RIGHT_EDGE: [&str; 3] = ["right_bound_x", "right_bound_y", "right_bound_z"];
/// The names of the columns that hold a circuit's left edge.
pub(super) const LEFT_EDGE: [&str; 3] = ["left_bound_x", "left_bound_y", "left_bound_z"];
const SURVEY_WIDTHS: [&str; 2] = ["w_tr_right", "w_tr_left"];
const ROAD: [&str; 4] = ["bank", "width", "width_left", "width_right"];

/// A kind of table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Positions, and any of up directions, banks and widths.
    Plain,
    /// NoLimits 2's track spline.
    NoLimits,
    /// TU Munich's centre line with widths that are seen from above, flat or banked.
    Survey,
    /// TU Munich's centre line in space, with widths over the surface.
    Ribbon,
    /// TU Munich's two edges.
    Edges,
}

impl Layout {
    /// The kind of a table that has a `position`, and whose columns have these `keys`.
    fn of(position: &Position, keys: &[String]) -> Self {
        let has = |name: &&str| keys.contains(&key_of(name));
        let has_height = position.vector.columns[2].is_some();
        if SURVEY_WIDTHS.iter().any(has) {
            if has_height && has(&"phi") { Self::Ribbon } else { Self::Survey }
        } else if position.vector.stem == "pos" && UP.iter().any(has) && !ROAD.iter().any(has) {
            Self::NoLimits
        } else {
            Self::Plain
        }
    }

    /// The columns that it must have, besides a position.
    fn required(self) -> Vec<&'static str> {
        match self {
            Self::Plain => Vec::new(),
            Self::NoLimits => UP.to_vec(),
            Self::Survey => SURVEY_WIDTHS.to_vec(),
            Self::Ribbon => [SURVEY_WIDTHS.as_slice(), &["phi"]].concat(),
            Self::Edges => [RIGHT_EDGE, LEFT_EDGE].concat(),
        }
    }

    /// The columns that it may have.
    fn optional(self) -> Vec<&'static str> {
        match self {
            Self::Plain => [UP.as_slice(), &ROAD].concat(),
            Self::NoLimits => FRONT.to_vec(),
            Self::Survey => vec!["banking"],
            Self::Ribbon | Self::Edges => Vec::new(),
        }
    }

    /// Whether a column with this key is expected, and adds nothing.
    fn is_spare(self, key: &str) -> bool {
        match self {
            Self::NoLimits => ["no", "leftx", "lefty", "leftz"].contains(&key),
            Self::Survey | Self::Ribbon => ["s", "theta", "mu"].contains(&key) || key.ends_with("radpm"),
            Self::Plain | Self::Edges => false,
        }
    }
}

/// A column that is read.
#[derive(Clone)]
pub(super) struct Column {
    /// What rows are asked for it by. A position's are `x`, `y` and `z`, whatever the header calls them.
    pub name: &'static str,
    /// Which cell of a row it is.
    pub index: usize,
    /// What its numbers are multiplied by.
    pub factor: f64,
}

impl Column {
    fn measure(&self) -> Measure {
        match self.name {
            "bank" => Measure::Degrees,
            "banking" | "phi" => Measure::Radians,
            name if UP.contains(&name) || FRONT.contains(&name) => Measure::Direction,
            _ => Measure::Metres,
        }
    }

    /// Reads its numbers in `unit`, which is in lower case.
    pub fn set_unit(&mut self, unit: &str) -> Result<(), String> {
        let cure = match self.measure() {
            Measure::Metres => "give it in m, mm, cm, km, in, ft or yd, or take the unit out and give a `scale`",
            _ => "give it in deg or rad",
        };
        let factor = self.measure().factor(unit);
        self.factor =
            factor.ok_or_else(|| format!("{}: {unit:?} is not a unit that this can have; {cure}", self.name))?;
        Ok(())
    }
}

/// The meaning of a table's columns.
#[derive(Clone)]
pub(super) struct Header {
    pub layout: Layout,
    pub columns: Vec<Column>,
    /// How many cells it has, whether or not they are read.
    pub cells: usize,
    /// Whether x and y lie on the ground, so that Z is up.
    pub is_map: bool,
    /// Whether it has a column of times.
    pub is_log: bool,
    /// The index and the name of a column that may say which track each row belongs to.
    pub track: Option<(usize, String)>,
    /// What its author should hear of.
    pub warnings: Vec<String>,
}

impl Header {
    /// Matches `names` to a kind of table, or says why they will not do.
    pub fn new(names: &[Name]) -> Result<Self, String> {
        let keys: Vec<String> = names.iter().map(Name::key).collect();
        let mut header = Self {
            layout: Layout::Edges,
            columns: Vec::new(),
            cells: names.len(),
            is_map: false,
            is_log: keys.iter().any(|key| CLOCKS.contains(&key.as_str())),
            track: None,
            warnings: Vec::new(),
        };
        let has_edge = |edge: [&str; 3]| edge.iter().any(|name| keys.contains(&key_of(name)));
        if !(has_edge(RIGHT_EDGE) && has_edge(LEFT_EDGE)) {
            header.take_position(names, &keys)?;
        }
        let mut absent = Vec::new();
        for name in [header.layout.required(), header.layout.optional()].concat() {
            let key = key_of(name);
            let mut indices = (0..keys.len()).filter(|&index| keys[index] == key);
            match (indices.next(), indices.next()) {
                (_, Some(second)) => return Err(format!("there are two columns named `{}`", names[second].text)),
                (Some(index), None) => header.add(name, index, names)?,
                (None, None) => absent.push(name),
            }
        }
        header.take_others(names, &absent)?;
        match header.needed().into_iter().find(|name| !header.has(name)) {
            Some(name) => Err(format!("there is no column `{name}`")),
            None => Ok(header),
        }
    }

    /// Whether the column of this name is read.
    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.name == name)
    }

    fn take_position(&mut self, names: &[Name], keys: &[String]) -> Result<(), String> {
        let position = Position::find(names)?;
        self.layout = Layout::of(&position, keys);
        self.is_map = position.is_map;
        for (axis, index) in AXES.into_iter().zip(position.vector.columns) {
            if let Some(index) = index {
                self.add(axis, index, names)?;
            }
        }
        if position.vector.clarity == Clarity::Unsaid {
            let label = position.vector.label(names);
            self.warnings.push(format!("{label:?} and the columns like it are taken as the position"));
        }
        Ok(())
    }

    fn add(&mut self, name: &'static str, index: usize, names: &[Name]) -> Result<(), String> {
        let mut column = Column { name, index, factor: 1.0 };
        match &names[index].unit {
            Some(unit) => column.set_unit(unit)?,
            None if column.measure() == Measure::Radians => {
                return Err(format!("this does not say its unit: name it `{name}_rad` or `{name}_deg`"));
            }
            None => {}
        }
        self.columns.push(column);
        Ok(())
    }

    /// The columns that it cannot do without. A track that has up directions has all three axes too.
    fn needed(&self) -> Vec<&'static str> {
        let mut needed = self.layout.required();
        if matches!(self.layout, Layout::Survey | Layout::Ribbon) {
            needed.push("y");
        }
        if UP.iter().any(|name| self.has(name)) {
            needed.extend([UP, AXES].concat());
        }
        needed
    }

    /// Warns of the columns that are not read, and refuses one that looks like a slip for an `absent` one.
    fn take_others(&mut self, names: &[Name], absent: &[&str]) -> Result<(), String> {
        let mut unused = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let key = name.key();
            if key.is_empty() || self.layout.is_spare(&key) || self.columns.iter().any(|column| column.index == index) {
                continue;
            }
            if self.track.is_none() && names_tracks(&key) {
                self.track = Some((index, name.text.clone()));
                continue;
            }
            if let Some(meant) = absent.iter().find(|known| is_slip(&key, &key_of(known))) {
                return Err(format!("unknown column {:?}; did you mean `{meant}`?", name.text));
            }
            unused.push(name.text.as_str());
        }
        self.warnings.extend(not_used(&unused));
        Ok(())
    }
}

/// The warning for columns of these names, if there are any.
pub(super) fn not_used(names: &[&str]) -> Option<String> {
    let listed: Vec<String> = names.iter().take(MOST_LISTED).map(|name| format!("{name:?}")).collect();
    let listed = listed.join(", ");
    match names.len() {
        0 => None,
        1 => Some(format!("the column {listed} is not used")),
        2..=MOST_LISTED => Some(format!("the columns {listed} are not used")),
        count => Some(format!("the columns {listed} and {} more are not used", count - MOST_LISTED)),
    }
}

/// Whether a column with this `key` says which track each row belongs to.
fn names_tracks(key: &str) -> bool {
    let stem = TRACK_ENDINGS.iter().find_map(|ending| key.strip_suffix(ending));
    stem == Some("curve") || TRACK_NAMES.contains(&stem.unwrap_or(key))
}

/// One of our own names as a [key](Name::key).
fn key_of(name: &str) -> String {
    name.replace('_', "")
}

/// Whether the key `given` was probably meant to be `known`.
fn is_slip(given: &str, known: &str) -> bool {
    let starts_alike = given.chars().next() == known.chars().next();
    given.starts_with(known) || (starts_alike && strsim::jaro(known, given) > ALIKE)
}
