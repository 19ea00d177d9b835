//! Tracks into other programs' files.

mod element;
mod export;
mod gltf;
mod godot;
mod kind;
mod obj;
mod omissions;
mod output;
mod scene;
mod seal;
mod stations;
mod table;

use std::fmt;
use std::path::Path;

use trackbound::glam::DVec3;
use trackbound::scene::Prop;
use trackbound::track::{Drawn, Kind, Track};

pub use export::Export;
pub use gltf::Animation;
pub use kind::FileKind;
pub use output::Output;
pub(crate) use scene::scene_text;
pub use scene::whole_scene_text;

use crate::Error;

/// A kind of file that tracks can be written as. A scene is written by [`Document::to_toml`](crate::Document::to_toml).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The plain table: `.csv`.
    Table,
    /// The track spline of NoLimits 2: `.nl2.csv`.
    NoLimitsTable,
    /// The track element of NoLimits 2: `.nl2elem`.
    NoLimitsElement,
    /// A `Curve3D` of Godot 4: `.tres`.
    GodotCurve,
    /// A scene of Godot 4, with a `Path3D` for each track: `.tscn`.
    GodotScene,
    /// A polyline for each track: `.obj`.
    Obj,
    /// The tracks' meshes, as binary glTF: `.glb`.
    Gltf,
}

/// The ending of each format's file name. A longer one comes before any that it ends in.
const ENDINGS: [(&str, Format); 7] = [
    (".nl2.csv", Format::NoLimitsTable),
    (".csv", Format::Table),
    (".nl2elem", Format::NoLimitsElement),
    (".tres", Format::GodotCurve),
    (".tscn", Format::GodotScene),
    (".obj", Format::Obj),
    (".glb", Format::Gltf),
];

impl Format {
    /// The format that the ending of a file's name asks for.
    ///
    /// # Errors
    /// If the name ends in no format's extension.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().to_string_lossy().to_lowercase();
        ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map(|&(_, format)| format).ok_or_else(|| {
            let endings = ENDINGS.map(|(ending, _)| ending).join(", ");
            Error::of_file(path.as_ref(), format!("the name must end in {endings} or .toml, to say what to write"))
        })
    }

    /// The format's extension, with its dot.
    fn extension(self) -> &'static str {
        ENDINGS.iter().find(|(_, format)| *format == self).map_or("", |(ending, _)| ending)
    }

    /// Whether a file of this format holds more than one track.
    pub fn holds_many(self) -> bool {
        matches!(self, Self::GodotScene | Self::Obj | Self::Gltf)
    }

    /// The file's bytes: of all the `tracks` if the format [holds many](Self::holds_many), and otherwise of the first.
    ///
    /// # Errors
    /// If there is no track, or one is so long and so twisted that the file could not be read again.
    pub fn write(self, tracks: &[Track]) -> Result<Vec<u8>, trackbound::Error> {
        self.write_with_props(tracks, &[])
    }

    /// The file's bytes as [`write`](Self::write) gives them, with the `props` too if it is glTF. No other format has a
    /// place for those.
    ///
    /// # Errors
    /// As for `write`.
    pub fn write_with_props(self, tracks: &[Track], props: &[Prop]) -> Result<Vec<u8>, trackbound::Error> {
        self.write_with(tracks, &Export { props, ..Export::default() })
    }

    /// The file's bytes as [`write`](Self::write) gives them, with the choices of an `export`.
    ///
    /// # Errors
    /// As for `write`, or if a choice is out of range or of no use to the format. The error's path is then its name.
    pub fn write_with(self, tracks: &[Track], export: &Export) -> Result<Vec<u8>, trackbound::Error> {
        export.check(self)?;
        let &Export { props, supports, tolerance } = export;
        let meshes = || {
            let gltf = gltf::Gltf::of(tracks, tolerance)?.with_props(props);
            match supports {
                Some(stage) => gltf.with_supports(stage, tracks, tolerance)?.into_bytes(),
                None => gltf.into_bytes(),
            }
        };
        if self == Self::Gltf && !props.is_empty() {
            return meshes();
        }
        let first = tracks.first().ok_or_else(|| trackbound::Error::invalid("there is no track to write"))?;
        let text = match self {
            Self::Table => table::plain(first),
            Self::NoLimitsTable => table::nolimits(first),
            Self::NoLimitsElement => element::write(first, tolerance),
            Self::GodotCurve => godot::resource(first),
            Self::GodotScene => godot::scene(tracks),
            Self::Obj => obj::write(tracks),
            Self::Gltf => return meshes(),
        };
        Ok(seal::sealed(self, text?).into_bytes())
    }
}

/// A sentence that says whether a coaster's own line, which is the one that is written, is its rails or its heartline.
/// It is `None` for any other kind of track.
pub fn describe_line(track: &Track) -> Option<String> {
    let drawn = track.heartline().drawn;
    let height = track.heartline().height;
    let [over, under] = if height < 0.0 { ["below", "above"] } else { ["above", "below"] };
    let height = height.abs();
    (track.kind() == Kind::Coaster).then(|| match drawn {
        _ if height == 0.0 => "the line is both the rails and the heartline".to_owned(),
        Drawn::Heartline => format!("the line is the heartline, {height} m {over} the rails"),
        _ => format!("the line is the rails, {height} m {under} the heartline"),
    })
}

/// A name on one line, with nothing in it that a format might obey.
fn one_line(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_control() || "\u{2028}\u{2029}\u{fffe}\u{ffff}".contains(c) { ' ' } else { c })
        .collect()
}

/// A number to so many decimals, with no zeros after its last digit and no sign on nothing.
struct Rounded {
    number: f64,
    decimals: i32,
}

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10_f64.powi(self.decimals);
        ((self.number * scale).round() / scale + 0.0).fmt(f)
    }
}

/// Numbers to so many `decimals`, with something `between` them.
fn joined(numbers: impl IntoIterator<Item = f64>, decimals: i32, between: &str) -> String {
    numbers.into_iter().map(|number| Rounded { number, decimals }.to_string()).collect::<Vec<_>>().join(between)
}

/// The x, y and z of each of the `vectors`, in turn.
fn parts<const N: usize>(vectors: [DVec3; N]) -> impl Iterator<Item = f64> {
    vectors.into_iter().flat_map(|vector| vector.to_array())
}
