//! Tracks from other programs' files.

mod bezier;
mod content;
mod geo;
mod godot;
mod mesh;
mod nl2elem;
mod obj;
mod ribbon;
mod table;
mod turn;
mod unity;
mod up;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trackbound::curve::MAX_POINTS;
use trackbound::scene::TrackEntry;
use trackbound::{Cause, Key};

use crate::source::Source;
use crate::store::Store;
use crate::{Error, foreign};

pub(crate) use content::Content;
pub(crate) use godot::{BAKE_INTERVAL, differences_from_godot, first_up, is_smooth_loop};
pub use godot::{GodotCurve, GodotPoint};
pub(crate) use mesh::{MeshFile, is_gltf};
pub(crate) use ribbon::is_one_ribbon;
pub use unity::{OrientedKnot, points_of_knots};

/// One file may hold at most this many curves.
const MAX_CURVES: usize = 20_000;
/// Reading one file gives at most this many warnings.
const MAX_WARNINGS: usize = 20;
/// A message quotes at most this many characters of a value.
const MAX_QUOTED_LENGTH: usize = 40;
/// A curve's name, or a message from a parser, is cut to this many characters.
const MAX_TEXT_LENGTH: usize = 200;
/// The tags of an XML file may nest at most this deep.
const MAX_XML_DEPTH: usize = 64;

/// One track that was read from a track file.
#[derive(Clone, Debug)]
pub(crate) struct ImportedTrack {
    /// The name that the file gives to the track, if any.
    pub name: Option<String>,
    /// The track's points, and the settings that the file implies.
    pub entry: TrackEntry,
    /// The place of the track's points in the file.
    pub origin: Origin,
}

/// The place in a file that each point of a track came from.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    /// The file that holds the points.
    pub source: Arc<Source>,
    /// The byte at which the track starts.
    header: usize,
    /// The byte at which each point starts. The list is empty if the points have no lines of their own.
    starts: Vec<usize>,
    /// The warning to give if nobody chooses the track's up axis. There is one only if the points seem to have Z up.
    pub up_axis_warning: Option<Error>,
    /// The curve as Godot has it, if the track came from Godot.
    pub godot: Option<Arc<godot::GodotOriginal>>,
    /// Whether the track came with a Godot scene that its file instances.
    pub is_instanced: bool,
}

impl Origin {
    /// Makes the origin of a track that starts at the byte `header`, and whose points start at the bytes `starts`.
    fn new(source: &Arc<Source>, header: usize, starts: Vec<usize>) -> Self {
        Self { source: source.clone(), header, starts, up_axis_warning: None, godot: None, is_instanced: false }
    }

    /// Whether the track came from a table.
    pub fn is_table(&self) -> bool {
        !self.source.text.is_empty() && Content::of(&self.source) == Content::Table
    }

    /// Finds the line of an error at `path` inside the track.
    pub fn locate(&self, path: &[Key], cause: &Cause) -> Error {
        let (start, field) = match path {
            [_, Key::Index(point), field @ ..] => (self.starts.get(*point), field.last()),
            _ => (None, path.last().filter(|key| key.to_string() != "points")),
        };
        let start = *start.unwrap_or(&self.header);
        let cause = match field.map(Key::to_string) {
            Some(field) if field != "at" => format!("{field}: {cause}"),
            _ => cause.to_string(),
        };
        // A glTF file is kept as no text, and so has no line to quote.
        if self.source.text.is_empty() {
            Error::of_file(&self.source.path, cause)
        } else {
            self.source.error_in_line(start, cause)
        }
    }
}

/// Everything that is read from one track file.
#[derive(Default)]
pub(crate) struct Import {
    /// The tracks that the file holds.
    pub curves: Vec<ImportedTrack>,
    /// The warnings about what was in the file and was not used.
    pub warnings: Vec<Error>,
    /// The other files that the file needed.
    pub paths: Vec<PathBuf>,
    /// The number of points in all the tracks so far.
    points: usize,
    /// The name of the curves that will be [chosen](Self::choose), unless all are.
    wanted: Option<String>,
    /// Whether the reader has kept only what is wanted, which it may know by other names than the curves' own.
    is_chosen: bool,
}

impl Import {
    /// Reads a track file. The result has at least one curve, and if it has more, each has a name of its own.
    ///
    /// A curve that cannot be read refuses the file only if it may be `wanted`. Other files come from the `store`.
    pub fn read(source: Source, content: Content, wanted: Option<&str>, store: &mut Store) -> Result<Self, Error> {
        let source = Arc::new(source);
        let mut import = Self { wanted: wanted.map(str::to_owned), ..Self::default() };
        match content {
            Content::Toml => Err(source.error_in_line(0, "this is a scene or a vehicle, and not a track file")),
            Content::Table => table::read(&source, &mut import).map_err(|error| as_unsupported(&source, error)),
            Content::Unsupported(kind) => Err(Error::of_file(&source.path, kind)),
            Content::Element => nl2elem::read(&source, &mut import),
            Content::Godot => godot::read(&source, store, &mut import),
            Content::Unity => unity::read(&source, store, &mut import),
            Content::Obj => obj::read(&source, store, &mut import),
            Content::GeoJson => geo::read_geojson(&source, &mut import),
            Content::Gpx => geo::read_gpx(&source, &mut import),
        }?;
        Ok(import.with_unique_names())
    }

    /// Takes the `wanted` ribbons of a mesh `file` that was read from `path`, as roads.
    pub fn of_ribbons(path: &Path, file: MeshFile, wanted: Option<&str>) -> Result<Self, Error> {
        let mut import = Self { wanted: wanted.map(str::to_owned), ..Self::default() };
        ribbon::read(&Arc::new(Source { path: path.to_owned(), text: String::new() }), &file, &mut import)?;
        import.paths = file.paths;
        Ok(import.with_unique_names())
    }

    /// Adds a track, unless that takes the file past its limit of points or of curves.
    fn add(&mut self, name: Option<String>, entry: TrackEntry, origin: Origin) -> Result<(), Error> {
        self.points += entry.points.len();
        origin.source.check_limit(origin.header, MAX_POINTS, "points", self.points)?;
        origin.source.check_limit(origin.header, MAX_CURVES, "curves", self.curves.len() + 1)?;
        self.curves.push(ImportedTrack { name: name.filter(|name| !name.trim().is_empty()), entry, origin });
        Ok(())
    }

    /// Adds a warning if there is room for it. It is made only then, since finding its line takes time.
    fn warn(&mut self, warning: impl FnOnce() -> Error) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning());
        }
    }

    /// Makes the error for a `source` that gave no track, with a `cause`. If anything was left out, that is the likely reason.
    fn nothing_to_read(&self, source: &Source, cause: &str) -> Error {
        match self.warnings.first() {
            Some(warning) => Error { cause: format!("{cause}; {}", warning.cause), ..warning.clone() },
            None => source.error_in_line(0, cause),
        }
    }

    /// Gives each curve a name of its own, if there are several.
    fn with_unique_names(mut self) -> Self {
        if self.curves.len() > 1 {
            let names = unique_names(self.curves.iter_mut().map(|curve| curve.name.take()));
            for (curve, name) in self.curves.iter_mut().zip(names) {
                curve.name = Some(name);
            }
        }
        self
    }

    /// Whether a curve of this `name` may be chosen, as it is or once it has been numbered.
    fn may_be_wanted(&self, name: &str) -> bool {
        let Some(wanted) = &self.wanted else { return true };
        let number = wanted.strip_prefix(name).and_then(|rest| rest.strip_prefix(' '));
        matches_pattern(wanted, name) || number.is_some_and(|number| number.parse::<usize>().is_ok())
    }

    /// Keeps the curves of this name, in which one `*` stands for any text.
    pub fn choose(&mut self, wanted: &str) -> Result<(), trackbound::Error> {
        if self.is_chosen {
            return Ok(());
        }
        // A file's only curve is reported under the file's name.
        let is_alone = self.curves.len() == 1;
        let is_wanted = |curve: &ImportedTrack| {
            let is_by_file = (is_alone || curve.name.is_none()) && matches_pattern(wanted, &curve.origin.source.stem());
            is_by_file || curve.name.as_deref().is_some_and(|name| matches_pattern(wanted, name))
        };
        if !self.curves.iter().any(is_wanted) {
            let names = self.curves.iter().filter_map(|curve| curve.name.as_deref());
            return Err(trackbound::Error::unknown("curve", wanted, names));
        }
        self.curves.retain(is_wanted);
        Ok(())
    }
}

/// Makes some curves' `names` unique, by numbering the later curves of one name.
fn unique_names(names: impl Iterator<Item = Option<String>>) -> Vec<String> {
    let mut taken = std::collections::BTreeMap::<String, usize>::new();
    let unique = |name: Option<String>| {
        let mut name = name.unwrap_or_else(|| "curve".to_owned());
        while let Some(count) = taken.get_mut(&name) {
            *count += 1;
            name = format!("{name} {count}");
        }
        taken.insert(name.clone(), 1);
        name
    };
    names.map(unique).collect()
}

/// Replaces a table's `error` if the file's extension is that of another kind of file. Any text is tried as a table, so
/// that kind is the better thing to name.
fn as_unsupported(source: &Source, error: Error) -> Error {
    foreign::from_extension(&source.extension()).map_or(error, |kind| Error::of_file(&source.path, kind))
}

/// Whether a `name` is the `wanted` one, in which one `*` stands for any text.
fn matches_pattern(wanted: &str, name: &str) -> bool {
    if name == wanted {
        return true;
    }
    let Some((start, end)) = wanted.split_once('*') else { return false };
    name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
}

/// Parses `text` as a finite number, or says why it is not one.
fn number(text: &str) -> Result<f64, String> {
    finite(text.trim(), text.trim().parse().ok())
}

/// Checks that `text` was `parsed` as a finite number, or says why it was not.
fn finite(text: &str, parsed: Option<f64>) -> Result<f64, String> {
    let number = parsed.ok_or_else(|| format!("{:?} is not a number", truncated(text)))?;
    if number.is_finite() { Ok(number) } else { Err(format!("{} is not a finite number", truncated(text))) }
}

/// Cuts a curve's name, or a message from a parser, to the length that is kept.
fn shortened(text: &str) -> String {
    text.chars().take(MAX_TEXT_LENGTH).collect()
}

/// Cuts `text` to the length that a message quotes.
fn truncated(text: &str) -> String {
    text.chars().take(MAX_QUOTED_LENGTH).collect()
}
