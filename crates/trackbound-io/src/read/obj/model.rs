//! The statements of an OBJ file: its objects, their vertices and their edges.

use trackbound::curve::MAX_POINTS;
use trackbound::glam::{DVec3, dvec3};

use crate::Error;
use crate::read::{Import, number, truncated};
use crate::source::Source;

/// The statements of the format that are passed over in silence. Any other unknown one is worth a warning.
const UNUSED: [&str; 10] = ["vn", "vt", "vp", "s", "mtllib", "usemtl", "p", "mg", "lod", "usemap"];
/// A file may have at most this many edges. A curve has one for each point, and some programs write each both ways.
const MAX_EDGES: usize = 2 * MAX_POINTS;

/// One `v` statement.
pub(super) struct Vertex {
    /// The position of the vertex.
    pub at: DVec3,
    /// The byte at which the vertex's line starts.
    pub start: usize,
    /// The index of the object that the vertex belongs to.
    pub object: usize,
    /// Whether a face uses the vertex.
    pub is_on_face: bool,
    /// Whether an `l` statement uses the vertex.
    pub is_on_line: bool,
}

/// One step of an `l` statement, between two vertices.
pub(super) struct Edge {
    /// The index of the edge's first vertex.
    pub from: usize,
    /// The index of the edge's second vertex.
    pub to: usize,
    /// Whether the edge is part of a line of three vertices or more, which says which way it runs.
    pub is_directed: bool,
    /// The byte at which the edge's line starts.
    pub start: usize,
    /// The index of the object that the edge belongs to.
    pub object: usize,
}

/// An `o`, or a `g` that stands for one.
#[derive(Default)]
pub(super) struct Object<'a> {
    /// The object's name, which is empty if it has none.
    pub name: &'a str,
    /// The byte at which the object's first `f` starts.
    pub first_face: Option<usize>,
}

/// The contents of an OBJ file.
#[derive(Default)]
pub(super) struct Model<'a> {
    /// The vertices, in the order of the file.
    pub vertices: Vec<Vertex>,
    /// The edges of all the `l` statements.
    pub edges: Vec<Edge>,
    /// The file's objects. The first holds whatever comes before any name.
    pub objects: Vec<Object<'a>>,
    /// Whether there has been an `o`.
    has_objects: bool,
    /// The name of a `g` that nothing has followed yet.
    group: Option<&'a str>,
}

impl<'a> Model<'a> {
    /// Parses an OBJ file, and warns `import` of the lines that are not understood.
    pub fn read(source: &'a Source, import: &mut Import) -> Result<Self, Error> {
        source.check_limit(0, MAX_POINTS, "points", source.text.matches("\nv ").count())?;
        let mut model = Self { objects: vec![Object::default()], ..Self::default() };
        for (start, line) in statements(source) {
            let is_understood = model.take(start, line).map_err(|cause| source.error_in_line(start, cause))?;
            if !is_understood {
                import.warn(|| source.error_in_line(start, "this line is not used"));
            }
            source.check_limit(start, MAX_POINTS, "points", model.vertices.len())?;
            source.check_limit(start, MAX_EDGES, "edges", model.edges.len())?;
        }
        Ok(model)
    }

    /// Takes the statement that starts at byte `start`, and says whether it was understood.
    fn take(&mut self, start: usize, line: &'a str) -> Result<bool, String> {
        let mut words = line.split_whitespace().filter(|word| *word != "\\").take_while(|word| !word.starts_with('#'));
        let name = || line.trim()[1..].split(" #").next().unwrap_or_default().trim();
        match words.next() {
            Some("v") => self.add_vertex(start, words)?,
            Some("l") if words.clone().count() < 2 => return Ok(false),
            Some("l") => self.add_line(start, words)?,
            Some("f") => self.add_face(start, words),
            Some("o") => {
                self.objects.push(Object { name: name(), first_face: None });
                self.has_objects = true;
                self.group = None;
            }
            Some("g") => self.group = Some(name()),
            Some("cstype" | "curv") => {
                return Err("a free-form curve is not read; export it as a mesh of edges".to_owned());
            }
            Some(word) => return Ok(UNUSED.contains(&word)),
            None => {}
        }
        Ok(true)
    }

    /// The object that a statement belongs to.
    ///
    /// In a file with no `o`, each group is an object. Otherwise a group is only a part of its object, such as the
    /// faces of one material, unless it brings further vertices of its own.
    fn object_for(&mut self, is_vertex: bool) -> usize {
        let has_vertices = self.vertices.last().is_some_and(|last| last.object + 1 == self.objects.len());
        if let Some(name) = self.group.take()
            && (!self.has_objects || (is_vertex && has_vertices))
        {
            self.objects.push(Object { name, first_face: None });
        }
        self.objects.len() - 1
    }

    /// Adds the vertex whose coordinates are the `words` of a `v` statement.
    fn add_vertex<'b>(&mut self, start: usize, mut words: impl Iterator<Item = &'b str>) -> Result<(), String> {
        let mut part = || words.next().ok_or("a vertex needs three numbers".to_owned()).and_then(number);
        let at = dvec3(part()?, part()?, part()?);
        let object = self.object_for(true);
        self.vertices.push(Vertex { at, start, object, is_on_face: false, is_on_line: false });
        Ok(())
    }

    /// Adds the edges between the vertices that the `words` of an `l` statement name.
    fn add_line<'b>(&mut self, start: usize, words: impl Iterator<Item = &'b str>) -> Result<(), String> {
        let count = self.vertices.len();
        let missing = |word: &str| {
            format!("there is no vertex {:?}: {count} come before this line, counted from 1", truncated(word))
        };
        let indices = words.take(MAX_EDGES + 2).map(|word| vertex_index(word, count).ok_or_else(|| missing(word)));
        let indices: Vec<usize> = indices.collect::<Result<_, _>>()?;
        let object = self.object_for(false);
        for pair in indices.windows(2).filter(|pair| pair[0] != pair[1]) {
            self.edges.push(Edge { from: pair[0], to: pair[1], is_directed: indices.len() > 2, start, object });
            self.vertices[pair[0]].is_on_line = true;
            self.vertices[pair[1]].is_on_line = true;
        }
        Ok(())
    }

    /// Marks the vertices of an `f` statement. A face is no part of a track, so a fault in one is passed over.
    fn add_face<'b>(&mut self, start: usize, words: impl Iterator<Item = &'b str>) {
        let object = self.object_for(false);
        self.objects[object].first_face.get_or_insert(start);
        for word in words {
            if let Some(index) = vertex_index(word, self.vertices.len()) {
                self.vertices[index].is_on_face = true;
            }
        }
    }
}

/// Each statement of an OBJ file, with the byte at which it starts.
pub(in crate::read) fn statements(source: &Source) -> impl Iterator<Item = (usize, &str)> {
    let mut lines = source.lines(0);
    std::iter::from_fn(move || {
        let (start, mut line) = lines.next()?;
        // A backslash at the end of a line carries a statement on, but not a comment.
        while line.trim_end().ends_with('\\')
            && !source.text[start..].trim_start().starts_with('#')
            && let Some((more, rest)) = lines.next()
        {
            line = &source.text[start..more + rest.len()];
            if rest.trim().is_empty() {
                break;
            }
        }
        Some((start, line))
    })
}

/// The index of the vertex that a `word` names, among the `count` that have come so far. The word counts from 1, or back
/// from −1, and may have more after a slash.
pub(in crate::read) fn vertex_index(word: &str, count: usize) -> Option<usize> {
    let number: i64 = word.split('/').next()?.parse().ok()?;
    let index = if number < 0 { count as i64 + number } else { number - 1 };
    usize::try_from(index).ok().filter(|&index| index < count)
}
