//! Kinds of file that may hold a track and are not read, each with what to do about it.

use std::fmt;

use quick_xml::Reader;
use quick_xml::events::Event;

/// A kind of JSON is told from this many of its first bytes.
const SNIFFED_BYTES: usize = 1 << 16;

/// The advice for a file whose positions are on the globe.
const PROJECT: &str = "convert it to GeoJSON or GPX, as QGIS and GPSBabel can";
/// The advice for a file that is best exported as a table.
const TO_TABLE: &str = "save the line's points as a CSV table of `x,y,z`";
/// The advice for a file that is best exported as OBJ.
const TO_OBJ: &str = "export the curve as OBJ, as Blender can";

/// A kind of file that is not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unsupported {
    /// The name of the kind, as it stands after "this is".
    pub name: &'static str,
    /// The advice on how to get a file that is read.
    advice: &'static str,
}

/// Describes a kind of file by its `name` and the advice for its author.
const fn kind(name: &'static str, advice: &'static str) -> Unsupported {
    Unsupported { name, advice }
}

/// The kind of any XML that is not recognised.
pub(crate) const XML: Unsupported = kind("XML other than GPX or a NoLimits 2 element", TO_TABLE);
/// The kind of any JSON that is not recognised.
const JSON: Unsupported = kind("JSON", TO_TABLE);
/// The kind of a GeoJSON map, which is read.
pub(crate) const GEOJSON: Unsupported = kind("GeoJSON", PROJECT);
/// The kind of a GPX log, which is read.
pub(crate) const GPX: Unsupported = kind("GPX", PROJECT);
/// The kind of a glTF model, as text or binary.
pub(crate) const GLTF: Unsupported = kind("glTF", TO_OBJ);
/// The kind of a KML map, zipped or not.
const KML: Unsupported = kind("KML", PROJECT);
/// The kind of a DXF drawing.
const DXF: Unsupported = kind("DXF", TO_OBJ);
/// The kind of any YAML that is not Unity's.
const YAML: Unsupported = kind("YAML", TO_TABLE);
/// The kind of Unity's scenes and assets, which are read if they are text.
pub(crate) const UNITY: Unsupported = kind("a Unity scene or asset", "save it as text");
/// The kind of Unity's scenes and assets when they are not text.
const BINARY_UNITY: Unsupported = kind(
    "one of Unity's binary files",
    "in Project Settings > Editor, set Asset Serialization to Force Text, and save it again",
);
/// The kind of Unreal's maps and assets.
const UNREAL: Unsupported =
    kind("an Unreal map or asset", "write the spline's points from Unreal as a CSV table of `x,y,z`");
/// The kind of a spreadsheet program's own files.
const SHEET: Unsupported = kind("a spreadsheet", "save the sheet as CSV");

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this is {}, a kind of file that is not read; {}", self.name, self.advice)
    }
}

/// The kind that an `extension` in lower case stands for. It is asked only of a file that could not be read.
pub(crate) fn from_extension(extension: &str) -> Option<Unsupported> {
    Some(match extension {
        "xlsx" | "xls" | "ods" | "numbers" => SHEET,
        "res" | "scn" => kind("one of Godot's binary files", "save it from Godot as .tres or .tscn"),
        "nl2park" | "nltrack" | "nlelem" => {
            kind("a NoLimits park or track", "export it from NoLimits 2 as a spline or an element")
        }
        "fvd" => kind("an FVD++ project", "export the track as a NoLimits 2 element"),
        "glb" | "gltf" => GLTF,
        "blend" => kind("a Blender file", TO_OBJ),
        "fbx" => kind("FBX", TO_OBJ),
        "usd" | "usda" | "usdc" | "usdz" => kind("USD", TO_OBJ),
        "ply" | "stl" => kind("a PLY or STL mesh", TO_OBJ),
        "dxf" => DXF,
        "dwg" | "step" | "stp" | "iges" | "igs" | "3dm" => kind("a CAD drawing", TO_TABLE),
        "unity" | "prefab" | "asset" => BINARY_UNITY,
        "umap" | "uasset" | "t3d" => UNREAL,
        "json" | "jsonl" | "ndjson" => JSON,
        "yaml" | "yml" => YAML,
        "kmz" => KML,
        "shp" | "gpkg" | "wkt" => kind("a GIS layer", PROJECT),
        "fit" | "nmea" => kind("a GPS log", PROJECT),
        "zip" | "gz" | "7z" | "rar" => kind("an archive", "unpack it first"),
        _ => return None,
    })
}

/// The kind that `text` plainly is from how it starts, unless that is XML.
pub(crate) fn from_text(text: &str) -> Option<Unsupported> {
    let text = text.trim_start();
    let start = &text[..text.floor_char_boundary(SNIFFED_BYTES)];
    let has = |words: &[&str]| words.iter().any(|word| start.contains(word));
    let mut words = start.split_whitespace();
    match (words.next()?, words.next()) {
        _ if is_json(start) && has(&["\"Feature", "LineString\"", "Polygon\""]) => Some(GEOJSON),
        _ if is_json(start) && has(&["\"accessors\"", "\"bufferViews\"", "\"asset\""]) => Some(GLTF),
        _ if is_json(start) => Some(JSON),
        ("%YAML" | "---", _) if has(&["unity3d.com", "--- !u!"]) => Some(UNITY),
        ("%YAML", _) => Some(YAML),
        ("0", Some("SECTION")) => Some(DXF),
        ("Begin", Some("Map" | "Object" | "Actor")) => Some(UNREAL),
        _ => None,
    }
}

/// Whether `text` opens a JSON object, or a list of objects or of numbers. TOML's `[[track]]` opens neither.
fn is_json(text: &str) -> bool {
    let inside = text.trim_start_matches(|letter: char| letter == '[' || letter.is_whitespace());
    let opens_object = inside.strip_prefix('{').is_some_and(|keys| keys.trim_start().starts_with(['"', '}']));
    let first_item = inside.split([',', ']']).next().unwrap_or_default();
    let opens_numbers = text.starts_with('[') && first_item.trim().parse::<f64>().is_ok();
    opens_object || (opens_numbers && inside[first_item.len()..].starts_with(','))
}

/// Tells the kind of an XML file by its outermost tag.
pub(crate) fn from_xml(text: &str) -> Unsupported {
    let mut reader = Reader::from_str(text);
    let outermost = loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => break tag.local_name().as_ref().to_ascii_lowercase(),
            Ok(Event::Eof) | Err(_) => return XML,
            Ok(_) => {}
        }
    };
    match outermost.as_str() {
        "gpx" => GPX,
        "kml" => KML,
        "osm" => kind("OpenStreetMap's XML", PROJECT),
        "trainingcenterdatabase" => kind("TCX", PROJECT),
        "svg" => kind("SVG", "import it into Blender, and export the curve as OBJ"),
        "collada" => kind("COLLADA", TO_OBJ),
        "opendrive" => kind("OpenDRIVE", TO_TABLE),
        "html" => kind("a web page", "download the file itself, and not the page that shows it"),
        "workbook" => SHEET,
        _ => XML,
    }
}
