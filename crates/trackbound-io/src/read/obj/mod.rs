//! Wavefront OBJ: a curve is `v` lines joined by `l` lines in any order, or only its vertices.

mod chain;
mod model;

use std::sync::Arc;

use trackbound::scene::{Point, TrackEntry};

use super::{Import, MeshFile, Origin, ribbon, shortened, up};
use crate::Error;
use crate::source::Source;
use crate::store::Store;
use chain::{Chain, chains};
use model::Model;
pub(super) use model::{statements, vertex_index};

/// The likelihood that a line is a curve, and not the loose edges of a mesh. The likeliest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// The line's object has no face.
    Curve,
    /// The line's object has faces, and the line touches none of them.
    BesideFaces,
    /// The line shares a vertex with a face.
    OnFaces,
}

/// Whether a `line` of text is an OBJ vertex, such as `v 0 0 -50`.
pub(super) fn is_vertex(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next() == Some("v") && words.next().is_some_and(|word| word.parse::<f64>().is_ok())
}

/// Reads each curve of an OBJ file into `import`, as a track. If no curve is wanted, its faces may be ribbons.
pub(super) fn read(source: &Arc<Source>, store: &mut Store, import: &mut Import) -> Result<(), Error> {
    let model = Model::read(source, import)?;
    let mut lines = chains(&model);
    let runs = unjoined_chains(&model);
    if lines.is_empty() {
        lines = runs;
    } else {
        for run in runs.iter().filter(|run| run.vertices.len() > 1) {
            let start = model.vertices[run.vertices[0]].start;
            import.warn(|| source.error_in_line(start, "no `l` joins this object's vertices, so it is left out"));
        }
    }
    let is_wanted = |name: &str| import.may_be_wanted(name);
    let wants_faces = model.objects.iter().any(|object| object.first_face.is_some() && is_wanted(object.name));
    let wants_line = lines.iter().any(|chain| is_wanted(model.objects[chain.object].name));
    let has_faces = model.objects.iter().any(|object| object.first_face.is_some());
    if (has_faces && lines.is_empty()) || (wants_faces && !wants_line) {
        return ribbon::read(source, &MeshFile::of_obj(source, store)?, import);
    }
    if lines.is_empty() {
        return Err(source.error_in_line(0, "there is no vertex; an OBJ curve has lines such as `v 0 0 -50`"));
    }
    for chain in without_loose_edges(source, &model, lines, import) {
        let name = model.objects[chain.object].name;
        match chain.fork {
            Some(fork) if name.is_empty() || import.may_be_wanted(name) => {
                let cause =
                    format!("the line forks at vertex {}; make each branch a curve of its own", fork.vertex + 1);
                return Err(source.error_in_line(fork.start, cause));
            }
            Some(_) => {}
            None => add(source, &model, &chain, import)?,
        }
    }
    Ok(())
}

/// Makes a chain of the vertices of each object that has no face and no line, in their order.
fn unjoined_chains(model: &Model) -> Vec<Chain> {
    let all: Vec<usize> = (0..model.vertices.len()).collect();
    let mut runs = Vec::new();
    for run in all.chunk_by(|&a, &b| model.vertices[a].object == model.vertices[b].object) {
        let object = model.vertices[run[0]].object;
        let is_used = |&index: &usize| model.vertices[index].is_on_face || model.vertices[index].is_on_line;
        if model.objects[object].first_face.is_none() && !run.iter().any(is_used) {
            runs.push(Chain { vertices: run.to_vec(), object, closed: None, fork: None });
        }
    }
    runs
}

/// Keeps the likeliest curves of those that may be chosen. Blender writes a mesh's loose edges as it writes a curve.
fn without_loose_edges(source: &Source, model: &Model, mut lines: Vec<Chain>, import: &mut Import) -> Vec<Chain> {
    let likelihood = |chain: &Chain| {
        if chain.vertices.iter().any(|&index| model.vertices[index].is_on_face) {
            Likelihood::OnFaces
        } else if model.objects[chain.object].first_face.is_some() {
            Likelihood::BesideFaces
        } else {
            Likelihood::Curve
        }
    };
    let wanted = lines.iter().filter(|chain| import.may_be_wanted(model.objects[chain.object].name));
    let best = wanted.map(likelihood).min().or_else(|| lines.iter().map(likelihood).min());
    let mut is_warned_of = vec![false; model.objects.len()];
    lines.retain(|chain| {
        let likelihood = likelihood(chain);
        let is_kept = Some(likelihood) <= best;
        if likelihood != Likelihood::Curve
            && import.may_be_wanted(model.objects[chain.object].name)
            && !is_warned_of[chain.object]
        {
            is_warned_of[chain.object] = true;
            let fate = if is_kept { "are taken as tracks, for want of a curve" } else { "are left out" };
            let start = model.vertices[chain.vertices[0]].start;
            import.warn(|| source.error_in_line(start, format!("the loose edges of this mesh {fate}")));
        }
        is_kept
    });
    lines
}

/// Adds one `chain` to `import`, as a track with its object's name.
fn add(source: &Arc<Source>, model: &Model, chain: &Chain, import: &mut Import) -> Result<(), Error> {
    let vertices = || chain.vertices.iter().map(|&index| &model.vertices[index]);
    let mut entry = TrackEntry::default();
    entry.points = vertices().map(|vertex| Point::at(vertex.at)).collect();
    entry.closed = chain.closed;
    let name = shortened(model.objects[chain.object].name);
    let starts: Vec<usize> = vertices().map(|vertex| vertex.start).collect();
    let mut origin = Origin::new(source, starts[0], starts);
    origin.up_axis_warning = up::z_up_warning(&entry.points).map(|cause| Error::of_file(&source.path, cause));
    import.add(Some(name), entry, origin)
}
