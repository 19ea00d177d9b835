//! Wavefront OBJ: a curve is `v` lines joined by `l` lines in any order, or only its vertices.

use std::sync::Arc;

use trackbound::curve::MAX_POINTS;
use trackbound::glam::{DVec3, dvec3};
use trackbound::scene::{Point, TrackEntry};

use super::{Import, Origin, number};
use crate::Error;
use crate::source::Source;

/// Every other statement of the format. Anything else is worth a warning.
const UNUSED: [&str; 10] = ["vn", "vt", "vp", "s", "mtllib", "usemtl", "p", "mg", "lod", "usemap"];

#[derive(Clone, Copy)]
struct Vertex {
    at: DVec3,
    /// The byte at which its line starts.
    start: usize,
    object: usize,
    /// The vertices that it is joined to, and how many of them there are.
    joined: ([usize; 2], usize),
    /// The one after it in a line of three or more, which says which way that runs.
    leads_to: Option<usize>,
}

#[derive(Default)]
struct Wires<'a> {
    vertices: Vec<Vertex>,
    /// The name of each object but the first, which has none.
    objects: Vec<&'a str>,
    first_face: Option<usize>,
}

pub(super) fn is_vertex(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next() == Some("v") && words.next().is_some_and(|word| word.parse::<f64>().is_ok())
}

pub(super) fn read(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let wires = Wires::read(source, import)?;
    let mut add = |chain: &[usize], closed: Option<bool>| {
        let vertices = || chain.iter().map(|&index| &wires.vertices[index]);
        let (mut entry, first) = (TrackEntry::default(), wires.vertices[chain[0]]);
        (entry.points, entry.closed) = (vertices().map(|vertex| Point::at(vertex.at)).collect(), closed);
        let name = first.object.checked_sub(1).map(|object| wires.objects[object].chars().take(200).collect());
        import.add(name, entry, Origin::new(source, first.start, vertices().map(|vertex| vertex.start).collect()))
    };
    if wires.vertices.iter().any(|vertex| vertex.joined.1 > 0) {
        return wires.chains().iter().try_for_each(|(chain, closed)| add(chain, Some(*closed)));
    }
    match (wires.first_face, wires.vertices.len()) {
        (Some(face), _) => Err(source
            .error_in_line(face, "this is a mesh, with no line in it; export a curve that has no bevel or extrusion")),
        (None, 0) => Err(source.error_in_line(0, "there is no vertex; an OBJ curve has lines such as `v 0 0 -50`")),
        (None, count) => {
            let all: Vec<usize> = (0..count).collect();
            all.chunk_by(|&a, &b| wires.vertices[a].object == wires.vertices[b].object)
                .try_for_each(|run| add(run, None))
        }
    }
}

impl<'a> Wires<'a> {
    fn read(source: &'a Source, import: &mut Import) -> Result<Self, Error> {
        source.at_most(0, MAX_POINTS, "points", source.text.matches("\nv ").count())?;
        let (mut wires, mut lines) = (Self::default(), source.lines(0));
        while let Some((start, mut line)) = lines.next() {
            while let Some((more, rest)) = line.trim_end().ends_with('\\').then(|| lines.next()).flatten() {
                line = &source.text[start..more + rest.len()];
                if rest.trim().is_empty() {
                    break;
                }
            }
            let blame = |cause: String| source.error_in_line(start, cause);
            let mut words =
                line.split_whitespace().filter(|word| *word != "\\").take_while(|word| !word.starts_with('#'));
            match words.next() {
                Some("v") => {
                    let mut part = || words.next().ok_or("a vertex needs three numbers".to_owned()).and_then(number);
                    let at = dvec3(part().map_err(blame)?, part().map_err(blame)?, part().map_err(blame)?);
                    let object = wires.objects.len();
                    wires.vertices.push(Vertex { at, start, object, joined: ([0; 2], 0), leads_to: None });
                    source.at_most(start, MAX_POINTS, "points", wires.vertices.len())?;
                }
                Some("l") => wires.join(words).map_err(blame)?,
                Some("o") => wires.objects.push(line.trim()[1..].trim()),
                Some("g") if wires.vertices.last().is_none_or(|last| last.object == wires.objects.len()) => {
                    // A group names what follows, unless an object has just done so.
                    wires.objects.extend(
                        (!wires.vertices.is_empty() || wires.objects.is_empty()).then(|| line.trim()[1..].trim()),
                    );
                }
                Some("f") => _ = wires.first_face.get_or_insert(start),
                Some("cstype" | "curv") => {
                    return Err(blame("a free-form curve is not read; export it as a mesh of edges".to_owned()));
                }
                Some(word) if word != "g" && !UNUSED.contains(&word) => {
                    import.warn(|| blame("this line is not used".to_owned()))
                }
                _ => {}
            }
        }
        Ok(wires)
    }

    /// Takes an `l` statement. Its numbers count from 1, or back from −1, and may have more after a slash.
    fn join<'b>(&mut self, words: impl Iterator<Item = &'b str>) -> Result<(), String> {
        let count = self.vertices.len();
        let index = |word: &str| {
            let number = word.split('/').next().and_then(|number| number.parse::<i64>().ok());
            let index = number.map(|number| if number < 0 { count as i64 + number } else { number - 1 });
            let shown = || word.chars().take(40).collect::<String>();
            let index = index.and_then(|index| usize::try_from(index).ok()).filter(|&index| index < count);
            index.ok_or_else(|| {
                format!("there is no vertex {:?}: {count} come before this line, counted from 1", shown())
            })
        };
        let indices: Vec<usize> = words.map(index).collect::<Result<_, _>>()?;
        for pair in indices.windows(2).filter(|pair| pair[0] != pair[1]) {
            self.vertices[pair[0]].leads_to = (indices.len() > 2).then_some(pair[1]);
            for (from, to) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                let (others, count) = &mut self.vertices[from].joined;
                if !others[..*count].contains(&to) {
                    let forks =
                        || format!("the line forks at vertex {}; make each branch a curve of its own", from + 1);
                    *others.get_mut(*count).ok_or_else(forks)? = to;
                    *count += 1;
                }
            }
        }
        Ok(())
    }

    /// Each run of joined vertices, in the order of the file, and whether it is a circuit.
    fn chains(&self) -> Vec<(Vec<usize>, bool)> {
        let (mut chains, mut is_taken) = (Vec::new(), vec![false; self.vertices.len()]);
        // What is left, once every end has been walked from, is rings.
        for (joins, first) in [1, 2].into_iter().flat_map(|joins| (0..self.vertices.len()).map(move |at| (joins, at))) {
            if is_taken[first] || self.vertices[first].joined.1 != joins {
                continue;
            }
            let (mut chain, mut next) = (Vec::new(), Some(first));
            while let Some(index) = next {
                is_taken[index] = true;
                chain.push(index);
                let (others, count) = self.vertices[index].joined;
                next = others[..count].iter().copied().filter(|&other| !is_taken[other]).min();
            }
            if self.vertices[chain[1]].leads_to == Some(first) {
                chain[joins - 1..].reverse();
            }
            let [start, end] = [chain[0], chain[chain.len() - 1]].map(|index| self.vertices[index].at);
            let closed = joins == 2 || (chain.len() > 3 && start.distance(end) < 1e-4);
            chains.push((chain, closed));
        }
        chains.sort_by_key(|(chain, _)| chain[0]);
        chains
    }
}
