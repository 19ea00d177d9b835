//! Tracks from other programs' files.

mod bezier;
mod content;
mod godot;
mod nl2elem;
mod obj;
mod table;
mod up;

use std::path::PathBuf;
use std::sync::Arc;

use trackbound::curve::MAX_POINTS;
use trackbound::scene::TrackEntry;
use trackbound::{Cause, Key};

use crate::source::Source;
use crate::store::Store;
use crate::{Error, foreign};

pub(crate) use content::Content;
pub(crate) use godot::{BAKE_INTERVAL, differences_from_godot, first_up, is_smooth_loop};

/// The most curves in one file.
const MOST_CURVES: usize = 20_000;

/// One line from a file.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub name: Option<String>,
    pub entry: TrackEntry,
    pub origin: Origin,
}

/// Where each point of a track came from.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub source: Arc<Source>,
    /// The byte at which the curve starts, and that of each point if they have lines of their own.
    header: usize,
    starts: Vec<usize>,
    /// What to say if nobody chooses the track's up axis, where its points seem to have Z up.
    pub up_doubt: Option<Error>,
    /// The curve as Godot has it, if it came from there.
    pub godot: Option<Arc<godot::Original>>,
    /// Whether it came with a Godot scene that its file instances.
    pub is_instanced: bool,
}

impl Origin {
    fn new(source: &Arc<Source>, header: usize, starts: Vec<usize>) -> Self {
        Self { source: source.clone(), header, starts, up_doubt: None, godot: None, is_instanced: false }
    }

    pub fn is_table(&self) -> bool {
        Content::of(&self.source) == Content::Table
    }

    /// Finds the line of an error at `path` inside the track.
    pub fn locate(&self, path: &[Key], cause: &Cause) -> Error {
        let (start, field) = match path {
            [_, Key::Index(point), field @ ..] => (self.starts.get(*point), field.last()),
            _ => (None, path.last().filter(|key| key.to_string() != "points")),
        };
        let field = field.map(Key::to_string).filter(|field| field != "at").map(|field| field + ": ");
        self.source.error_in_line(*start.unwrap_or(&self.header), format!("{}{cause}", field.unwrap_or_default()))
    }
}

/// All that is taken from one file.
#[derive(Default)]
pub(crate) struct Import {
    pub curves: Vec<Curve>,
    /// What was in it and was not used.
    pub warnings: Vec<Error>,
    /// The other files that it needed.
    pub paths: Vec<PathBuf>,
    points: usize,
    /// The name of the curves that will be [chosen](Self::choose), unless all are.
    wanted: Option<String>,
}

impl Import {
    /// Reads a track file. It has at least one curve, and if it has more, each has a name of its own.
    ///
    /// A curve that cannot be read refuses the file only if it may be `wanted`. Other files come from the `store`.
    pub fn read(source: Source, content: Content, wanted: Option<&str>, store: &mut Store) -> Result<Self, Error> {
        let source = Arc::new(source);
        let mut import = Self { wanted: wanted.map(str::to_owned), ..Self::default() };
        match content {
            Content::Toml => Err(source.error_in_line(0, "this is a scene or a vehicle, and not a track file")),
            Content::Table => table::read(&source, &mut import).map_err(|error| as_foreign(&source, error)),
            Content::Foreign(kind) => Err(Error::of_file(&source.path, kind)),
            Content::Element => nl2elem::read(&source, &mut import),
            Content::Godot => godot::read(&source, store, &mut import),
            Content::Obj => obj::read(&source, &mut import),
        }?;
        if import.curves.len() > 1 {
            import.name_apart();
        }
        Ok(import)
    }

    fn add(&mut self, name: Option<String>, entry: TrackEntry, origin: Origin) -> Result<(), Error> {
        self.points += entry.points.len();
        origin.source.at_most(origin.header, MAX_POINTS, "points", self.points)?;
        origin.source.at_most(origin.header, MOST_CURVES, "curves", self.curves.len() + 1)?;
        self.curves.push(Curve { name: name.filter(|name| !name.trim().is_empty()), entry, origin });
        Ok(())
    }

    /// An error is made only if there is room for it, since finding its line takes time.
    fn warn(&mut self, warning: impl FnOnce() -> Error) {
        const MOST_WARNINGS: usize = 20;

        self.warnings.extend((self.warnings.len() < MOST_WARNINGS).then(warning));
    }

    /// Numbers the later curves of one name.
    fn name_apart(&mut self) {
        let mut taken = std::collections::BTreeMap::<String, usize>::new();
        for curve in &mut self.curves {
            let mut name = curve.name.take().unwrap_or_else(|| "curve".to_owned());
            while let Some(count) = taken.get_mut(&name) {
                *count += 1;
                name = format!("{name} {count}");
            }
            taken.insert(name.clone(), 1);
            curve.name = Some(name);
        }
    }

    /// Whether a curve of this `name` may be chosen, as it is or once it has been numbered.
    fn may_be_wanted(&self, name: &str) -> bool {
        let Some(wanted) = &self.wanted else { return true };
        let number = wanted.strip_prefix(name).and_then(|rest| rest.strip_prefix(' '));
        fits(wanted, name) || number.is_some_and(|number| number.parse::<usize>().is_ok())
    }

    /// Keeps the curves of this name, in which one `*` stands for any text.
    pub fn choose(&mut self, wanted: &str) -> Result<(), trackbound::Error> {
        // A file's only curve is reported under the file's name.
        let is_alone = self.curves.len() == 1;
        let is_wanted = |curve: &Curve| {
            let is_by_file = (is_alone || curve.name.is_none()) && fits(wanted, &curve.origin.source.stem());
            is_by_file || curve.name.as_deref().is_some_and(|name| fits(wanted, name))
        };
        if !self.curves.iter().any(is_wanted) {
            let names = self.curves.iter().filter_map(|curve| curve.name.as_deref());
            return Err(trackbound::Error::unknown("curve", wanted, names));
        }
        self.curves.retain(is_wanted);
        Ok(())
    }
}

/// Any text is tried as a table. If that fails and its extension is another kind's, that kind is the better thing to name.
fn as_foreign(source: &Source, error: Error) -> Error {
    foreign::of_extension(&source.extension()).map_or(error, |kind| Error::of_file(&source.path, kind))
}

/// Whether a `name` is the `wanted` one, in which one `*` stands for any text.
fn fits(wanted: &str, name: &str) -> bool {
    match wanted.split_once('*').filter(|_| name != wanted) {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == wanted,
    }
}

/// A finite number, or why the `text` is not one.
fn number(text: &str) -> Result<f64, String> {
    finite(text.trim(), text.trim().parse().ok())
}

/// What `text` was `parsed` as, or why that will not do.
fn finite(text: &str, parsed: Option<f64>) -> Result<f64, String> {
    let number = parsed.ok_or_else(|| format!("{:?} is not a number", shown(text)))?;
    if number.is_finite() { Ok(number) } else { Err(format!("{} is not a finite number", shown(text))) }
}

/// As much of a `text` as a message quotes.
fn shown(text: &str) -> String {
    text.chars().take(40).collect()
}
