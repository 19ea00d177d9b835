//! The faces of a Wavefront OBJ file, by object, group and material.
//!
//! An object is a node. A group is a node inside its object, as each is a node by itself in a file with no objects.

use std::collections::HashMap;

use trackbound::scene::{Level, MeshPart};

use super::polygon::{MAX_CORNERS, Triangulator};
use super::{Compactor, MAX_PARTS, MeshFile, at_most, beside, check_position, check_triangle_count, part_name};
use crate::Error;
use crate::read::obj::{statements, vertex_index};
use crate::read::{number, truncated};
use crate::source::Source;
use crate::store::Store;

/// The most vertices that a file may have.
const MAX_VERTICES: usize = 3 * Level::MAX_TRIANGLES;
/// No more than this many of a file's material libraries are read.
const MOST_LIBRARIES: usize = 16;

/// An OBJ file that is being read.
#[derive(Default)]
struct Reader<'a> {
    positions: Vec<[f32; 3]>,
    /// The parts so far. Their triangles index the file's own list of positions.
    parts: Vec<MeshPart>,
    /// The index of the part for each object, group and material that has had a face.
    known_parts: HashMap<(Option<usize>, &'a str, &'a str), usize>,
    /// The index of the present object's part.
    object: Option<usize>,
    group: &'a str,
    material: &'a str,
    /// The index of the part that faces go to, unless a name has changed since the last face.
    part: Option<usize>,
    /// The names of the material libraries.
    libraries: Vec<&'a str>,
    triangle_count: usize,
    /// The corners of the present face.
    corners: Vec<u32>,
    triangulator: Triangulator,
}

/// Reads the faces of an OBJ file. The colours of its materials come from the `store`, if they are there.
pub(super) fn read(source: &Source, store: &mut Store) -> Result<MeshFile, Error> {
    let mut reader = Reader::default();
    for (start, line) in statements(source) {
        reader.take(line).map_err(|cause| source.error_in_line(start, reader.in_object(cause)))?;
    }
    let mut file = MeshFile { parts: reader.parts, paths: Vec::new() };
    let mut colours = HashMap::new();
    for path in reader.libraries.iter().take(MOST_LIBRARIES).filter_map(|name| beside(&source.path, name).ok()) {
        // Physics needs nothing from a library, so one that is missing or broken is passed over.
        if let Ok(library) = store.read(&path) {
            add_colours(&library, &mut colours);
            file.paths.push(path);
        }
    }
    let mut compactor = Compactor::default();
    for part in &mut file.parts {
        part.positions = compactor.compact(&reader.positions, &mut part.triangles);
        part.colour = part.material.as_ref().and_then(|material| colours.get(material)).copied();
    }
    Ok(file)
}

/// A statement's keyword, and the rest of it.
fn split_statement(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (keyword, rest.trim_start())
}

/// The words of the `rest` of a statement, up to any comment.
fn words(rest: &str) -> impl Iterator<Item = &str> {
    rest.split_whitespace().filter(|word| *word != "\\").take_while(|word| !word.starts_with('#'))
}

/// The three numbers that the `rest` of a statement starts with.
fn three_numbers(rest: &str) -> Result<[f32; 3], String> {
    let mut words = words(rest);
    let mut next = || words.next().map_or_else(|| Err("a vertex needs three numbers".to_owned()), number);
    Ok([next()?, next()?, next()?].map(|part| part as f32))
}

/// Adds the diffuse colour of each material in a `library`, by its name. A material with a texture has none.
fn add_colours(library: &Source, colours: &mut HashMap<String, [f32; 3]>) {
    let mut material = String::new();
    for (_, line) in statements(library) {
        match split_statement(line) {
            ("newmtl", name) => material = part_name(name).unwrap_or_default(),
            ("Kd", rest) if colours.len() < MAX_PARTS => {
                if let Ok(colour) = three_numbers(rest) {
                    colours.insert(material.clone(), colour.map(|part| part.clamp(0.0, 1.0)));
                }
            }
            ("map_Kd", _) => _ = colours.remove(&material),
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    /// Takes one statement. Those that are not about faces are passed over.
    fn take(&mut self, line: &'a str) -> Result<(), String> {
        let (keyword, rest) = split_statement(line);
        match keyword {
            "v" => {
                let position = three_numbers(rest)?;
                check_position(position)?;
                self.positions.push(position);
                return at_most(MAX_VERTICES, "vertices", self.positions.len());
            }
            "f" => return self.add_face(rest),
            "o" => {
                self.object = Some(self.add_part(MeshPart::default(), rest)?);
                self.group = "";
            }
            "g" => self.group = rest,
            "usemtl" => self.material = rest,
            "mtllib" => self.libraries.push(rest),
            "surf" => return Err("a free-form surface is not read; export it as a mesh of faces".to_owned()),
            _ => return Ok(()),
        }
        self.part = None;
        Ok(())
    }

    /// Adds a `part` with this `name`, and gives its index.
    fn add_part(&mut self, mut part: MeshPart, name: &str) -> Result<usize, String> {
        at_most(MAX_PARTS, "objects, groups and materials", self.parts.len() + 1)?;
        part.name = part_name(name);
        self.parts.push(part);
        Ok(self.parts.len() - 1)
    }

    /// The index of the part for the present object, group and material.
    fn present_part(&mut self) -> Result<usize, String> {
        let names = (self.object, self.group, self.material);
        if let Some(index) = self.part.or_else(|| self.known_parts.get(&names).copied()) {
            return Ok(index);
        }
        let mut part = MeshPart::default();
        part.parent = self.object;
        part.material = part_name(self.material);
        let index = self.add_part(part, self.group)?;
        self.known_parts.insert(names, index);
        Ok(index)
    }

    /// Adds the triangles of the face whose corners are the `rest` of an `f` statement.
    fn add_face(&mut self, rest: &str) -> Result<(), String> {
        let count = self.positions.len();
        self.corners.clear();
        for word in words(rest) {
            let missing =
                || format!("there is no vertex {:?}: {count} come before this line, counted from 1", truncated(word));
            self.corners.push(vertex_index(word, count).ok_or_else(missing)? as u32);
            at_most(MAX_CORNERS, "corners in a face", self.corners.len())?;
        }
        let triangles = self.corners.len().checked_sub(2).filter(|&triangles| triangles > 0);
        self.triangle_count += triangles.ok_or("a face needs at least three corners")?;
        check_triangle_count(self.triangle_count)?;
        let part = self.present_part()?;
        self.part = Some(part);
        self.triangulator.add(&self.corners, &self.positions, &mut self.parts[part].triangles);
        Ok(())
    }

    /// A `cause`, after the name of the present object or group if there is one.
    fn in_object(&self, cause: String) -> String {
        match self.object.and_then(|object| self.parts[object].name.clone()).or_else(|| part_name(self.group)) {
            Some(name) => format!("object {name:?}: {cause}"),
            None => cause,
        }
    }
}
