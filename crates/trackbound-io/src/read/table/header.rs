//! What each column of a table is for.

use super::name::{AXES, Measure, Name};
use super::position::{Confidence, Position};

/// An unknown column whose name is this like a missing one's, by Jaro's measure, is a slip and not a note.
const TYPO_SIMILARITY: f64 = 0.82;
/// A warning lists at most this many unused columns.
const MAX_LISTED: usize = 12;
/// A column of one of these names says which track each row belongs to.
const TRACK_NAMES: [&str; 5] = ["track", "path", "spline", "vehicle", "car"];
/// A column also says which track each row belongs to if its name is `curve` or one of the [`TRACK_NAMES`], with one of
/// these endings.
const TRACK_ENDINGS: [&str; 3] = ["id", "index", "name"];
/// A table with a column of one of these names is the log of something that moved.
const TIME_NAMES: [&str; 4] = ["t", "time", "timestamp", "frame"];

/// The names of the columns that hold an up direction.
pub(super) const UP: [&str; 3] = ["up_x", "up_y", "up_z"];
/// The names of the columns that hold NoLimits 2's forward direction.
pub(super) const FRONT: [&str; 3] = ["front_x", "front_y", "front_z"];
/// The names of the columns that hold a circuit's right edge.
pub(super) const RIGHT_EDGE: [&str; 3] = ["right_bound_x", "right_bound_y", "right_bound_z"];
/// The names of the columns that hold a circuit's left edge.
pub(super) const LEFT_EDGE: [&str; 3] = ["left_bound_x", "left_bound_y", "left_bound_z"];
/// The names of the columns that hold the widths of TU Munich's circuits.
const SURVEY_WIDTHS: [&str; 2] = ["w_tr_right", "w_tr_left"];
/// The names of the columns that hold a plain table's bank and widths.
const ROAD: [&str; 4] = ["bank", "width", "width_left", "width_right"];

/// A kind of table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// The table has positions, and any of up directions, banks and widths.
    Plain,
    /// The table is NoLimits 2's track spline.
    NoLimits,
    /// The table is TU Munich's centre line, flat or banked, with widths that are seen from above.
    Survey,
    /// The table is TU Munich's centre line in space, with widths over the surface.
    Ribbon,
    /// The table is TU Munich's two edges.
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

    /// The columns that a table of this kind must have, besides a position.
    fn required(self) -> Vec<&'static str> {
        match self {
            Self::Plain => Vec::new(),
            Self::NoLimits => UP.to_vec(),
            Self::Survey => SURVEY_WIDTHS.to_vec(),
            Self::Ribbon => [SURVEY_WIDTHS.as_slice(), &["phi"]].concat(),
            Self::Edges => [RIGHT_EDGE, LEFT_EDGE].concat(),
        }
    }

    /// The columns that a table of this kind may have.
    fn optional(self) -> Vec<&'static str> {
        match self {
            Self::Plain => [UP.as_slice(), &ROAD].concat(),
            Self::NoLimits => FRONT.to_vec(),
            Self::Survey => vec!["banking"],
            Self::Ribbon | Self::Edges => Vec::new(),
        }
    }

    /// Whether a column with this key is expected, and adds nothing.
    fn is_ignored(self, key: &str) -> bool {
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
    /// The name by which a row is asked for the column. A position's are `x`, `y` and `z`, whatever the header calls
    /// them.
    pub name: &'static str,
    /// The index of the column's cell in a row.
    pub index: usize,
    /// The factor that converts the column's numbers from their unit.
    pub factor: f64,
}

impl Column {
    /// The quantity that the column holds, which is told from its name.
    fn measure(&self) -> Measure {
        match self.name {
            "bank" => Measure::Degrees,
            "banking" | "phi" => Measure::Radians,
            name if UP.contains(&name) || FRONT.contains(&name) => Measure::Direction,
            _ => Measure::Metres,
        }
    }

    /// Sets the `unit` of the column's numbers, which is in lower case, or says why it will not do.
    pub fn set_unit(&mut self, unit: &str) -> Result<(), String> {
        let advice = match self.measure() {
            Measure::Metres => "give it in m, mm, cm, km, in, ft or yd, or take the unit out and give a `scale`",
            _ => "give it in deg or rad",
        };
        let factor = self.measure().factor(unit);
        self.factor =
            factor.ok_or_else(|| format!("{}: {unit:?} is not a unit that this can have; {advice}", self.name))?;
        Ok(())
    }
}

/// A column that may say which track each row belongs to.
#[derive(Clone)]
pub(super) struct TrackColumn {
    /// The index of the column's cell in a row.
    pub index: usize,
    /// The column's name, as it was written.
    pub name: String,
}

/// The meaning of a table's columns.
#[derive(Clone)]
pub(super) struct Header {
    /// The kind of table that the columns make.
    pub layout: Layout,
    /// The columns that are read.
    pub columns: Vec<Column>,
    /// The number of cells in the header, whether or not they are read.
    pub cells: usize,
    /// Whether x and y lie on the ground, so that Z is up.
    pub is_map: bool,
    /// Whether the table has a column of times.
    pub is_log: bool,
    /// The column that may say which track each row belongs to.
    pub track: Option<TrackColumn>,
    /// The warnings about the header, for the table's author.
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
            is_log: keys.iter().any(|key| TIME_NAMES.contains(&key.as_str())),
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

    /// Finds and adds the columns of the position, and tells the table's kind from them.
    fn take_position(&mut self, names: &[Name], keys: &[String]) -> Result<(), String> {
        let position = Position::find(names)?;
        self.layout = Layout::of(&position, keys);
        self.is_map = position.is_map;
        for (axis, index) in AXES.into_iter().zip(position.vector.columns) {
            if let Some(index) = index {
                self.add(axis, index, names)?;
            }
        }
        if position.vector.confidence == Confidence::Unspecified {
            let label = position.vector.label(names);
            self.warnings.push(format!("{label:?} and the columns like it are taken as the position"));
        }
        Ok(())
    }

    /// Adds the column at `index` under our `name`, in the unit that the header gives it.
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

    /// The columns that the table cannot do without. A track that has up directions has all three axes too.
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
            if key.is_empty() || self.layout.is_ignored(&key) || self.columns.iter().any(|column| column.index == index)
            {
                continue;
            }
            if self.track.is_none() && names_tracks(&key) {
                self.track = Some(TrackColumn { index, name: name.text.clone() });
                continue;
            }
            if let Some(meant) = absent.iter().find(|known| is_typo(&key, &key_of(known))) {
                return Err(format!("unknown column {:?}; did you mean `{meant}`?", name.text));
            }
            unused.push(name.text.as_str());
        }
        if !unused.is_empty() {
            self.warnings.push(not_used(&unused));
        }
        Ok(())
    }
}

/// The warning that the columns of these `names`, of which there is at least one, are not used.
pub(super) fn not_used(names: &[&str]) -> String {
    let listed: Vec<String> = names.iter().take(MAX_LISTED).map(|name| format!("{name:?}")).collect();
    let listed = listed.join(", ");
    match names.len() {
        1 => format!("the column {listed} is not used"),
        2..=MAX_LISTED => format!("the columns {listed} are not used"),
        count => format!("the columns {listed} and {} more are not used", count - MAX_LISTED),
    }
}

/// Whether a column with this `key` says which track each row belongs to.
fn names_tracks(key: &str) -> bool {
    let stem = TRACK_ENDINGS.iter().find_map(|ending| key.strip_suffix(ending));
    stem == Some("curve") || TRACK_NAMES.contains(&stem.unwrap_or(key))
}

/// Turns one of our own column names into a [key](Name::key).
fn key_of(name: &str) -> String {
    name.replace('_', "")
}

/// Whether the key `given` was probably meant to be `known`.
fn is_typo(given: &str, known: &str) -> bool {
    let starts_alike = given.chars().next() == known.chars().next();
    given.starts_with(known) || (starts_alike && strsim::jaro(known, given) > TYPO_SIMILARITY)
}
