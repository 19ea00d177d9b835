//! Tells what kind of file some text is.

use super::obj;
use crate::foreign::{self, Unsupported};
use crate::source::Source;

/// A file's kind is told from this many of its first lines.
const SNIFFED_LINES: usize = 1000;

/// The kind of content that a file's text holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// The file is a scene or a vehicle.
    Toml,
    /// The file is a table of points, such as CSV.
    Table,
    /// The file is a NoLimits 2 element.
    Element,
    /// The file is a scene or a resource of Godot's.
    Godot,
    /// The file is a scene or a prefab of Unity's.
    Unity,
    /// The file is Wavefront OBJ.
    Obj,
    /// The file is a GeoJSON map.
    GeoJson,
    /// The file is a GPX log or route.
    Gpx,
    /// The file is of a kind that is known, and is not read.
    Unsupported(Unsupported),
}

impl Content {
    /// Tells a file's kind by its text where that is plain, and otherwise by its extension.
    pub fn of(source: &Source) -> Self {
        let lines = || source.text.lines().map(str::trim_start);
        let first = lines().find(|line| !line.is_empty() && !line.starts_with([';', '#'])).unwrap_or_default();
        let is_entry = |line: &str| ["[[track]]", "[[vehicle]]", "[[prop]]"].iter().any(|of| line.starts_with(of));
        let extension = source.extension();
        if first.starts_with("[gd_scene") || first.starts_with("[gd_resource") {
            return Self::Godot;
        }
        if is_xml(first, &source.text) {
            let kind = foreign::from_xml(&source.text);
            let is_element = source.text.contains("<element") || extension == "nl2elem" || has_vertices(&source.text);
            return if kind == foreign::XML && is_element { Self::Element } else { Self::of_kind(kind) };
        }
        if let Some(kind) = foreign::from_text(&source.text) {
            return Self::of_kind(kind);
        }
        match extension.as_str() {
            _ if lines().take(SNIFFED_LINES).any(is_entry) => Self::Toml,
            _ if lines().take(SNIFFED_LINES).any(obj::is_vertex) => Self::Obj,
            "toml" if source.text.contains(['=', '[']) || !first.contains([',', ';', '\t']) => Self::Toml,
            "tres" | "tscn" => Self::Godot,
            "nl2elem" => Self::Element,
            "obj" if !first.contains([',', ';']) => Self::Obj,
            _ => Self::Table,
        }
    }

    /// The content of a file that is XML, JSON or the like, of this `kind`.
    fn of_kind(kind: Unsupported) -> Self {
        match kind {
            foreign::GEOJSON => Self::GeoJson,
            foreign::GPX => Self::Gpx,
            foreign::UNITY => Self::Unity,
            _ => Self::Unsupported(kind),
        }
    }

    /// The name of the content's kind, if it is one that could not be taken for TOML or a table.
    pub fn foreign_name(self) -> Option<&'static str> {
        match self {
            Self::GeoJson => Some("GeoJSON"),
            Self::Gpx => Some("GPX"),
            Self::Unity => Some(foreign::UNITY.name),
            Self::Unsupported(kind) => Some(kind.name),
            _ => None,
        }
    }
}

/// Whether `text`, with this `first` line, is XML and not a table under a title in angle brackets.
fn is_xml(first: &str, text: &str) -> bool {
    let closes_tags = text.contains("</") || text.contains("/>");
    first.starts_with("<?xml") || first.starts_with("<root") || (first.starts_with('<') && closes_tags)
}

/// Whether XML has vertices as NoLimits 2 writes them.
fn has_vertices(text: &str) -> bool {
    ["<vertex>", "<Vertex>", "<VERTEX>"].iter().any(|tag| text.contains(tag))
}
