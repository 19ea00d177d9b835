//! Joins edges that come in any order into lines.

use super::model::Model;

/// Ends that are closer than this many metres make a circuit.
const MEETING: f64 = 1e-4;

/// Vertices that are joined to each other.
pub(super) struct Chain {
    /// From end to end, unless it forks.
    pub vertices: Vec<usize>,
    pub object: usize,
    /// Whether it is a circuit, if the file says.
    pub closed: Option<bool>,
    pub fork: Option<Fork>,
}

/// A vertex with three neighbours or more.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub vertex: usize,
    /// The byte at which the line starts that gave it its third.
    pub start: usize,
}

/// What joins one vertex to others.
#[derive(Clone, Default)]
struct Joins {
    /// Its first two neighbours are different, and it has more only if it forks.
    neighbours: Vec<usize>,
    /// The neighbour that comes after it, if the file says.
    leads_to: Option<usize>,
    fork: Option<Fork>,
    /// The object of its last edge.
    object: usize,
}

/// Each set of joined vertices, in the order of the file.
pub(super) fn chains(model: &Model) -> Vec<Chain> {
    let joins = joins(model);
    let mut is_taken = vec![false; joins.len()];
    let mut chains = Vec::new();
    // A line is walked from one of its ends. What is left after that is rings.
    let ends = (0..joins.len()).filter(|&index| joins[index].neighbours.len() == 1);
    let others = (0..joins.len()).filter(|&index| joins[index].neighbours.len() > 1);
    for first in ends.chain(others) {
        if is_taken[first] {
            continue;
        }
        let mut vertices = walk(&joins, first, &mut is_taken);
        let is_ring = joins[first].neighbours.len() > 1;
        if joins[vertices[1]].leads_to == Some(first) {
            vertices[usize::from(is_ring)..].reverse();
        }
        let closed = is_ring || ends_meet(model, &vertices);
        let fork = vertices.iter().filter_map(|&index| joins[index].fork).min_by_key(|fork| fork.start);
        chains.push(Chain { vertices, object: joins[first].object, closed: Some(closed), fork });
    }
    chains.sort_by_key(|chain| chain.vertices[0]);
    join_segments(model, chains)
}

fn meet(model: &Model, one: usize, other: usize) -> bool {
    model.vertices[one].at.distance(model.vertices[other].at) < MEETING
}

fn ends_meet(model: &Model, vertices: &[usize]) -> bool {
    matches!(*vertices, [first, _, _, .., last] if meet(model, first, last))
}

/// Some programs give each edge two vertices of its own. Such an edge continues the line before it, if it starts where that ends.
fn join_segments(model: &Model, chains: Vec<Chain>) -> Vec<Chain> {
    let mut joined: Vec<Chain> = Vec::new();
    let mut is_after_segment = false;
    for chain in chains {
        let is_segment = chain.vertices.len() == 2;
        let leads_here = |last: &&mut Chain| {
            let end = last.vertices[last.vertices.len() - 1];
            is_segment && is_after_segment && last.object == chain.object && meet(model, end, chain.vertices[0])
        };
        match joined.last_mut().filter(leads_here) {
            Some(last) => {
                last.vertices.push(chain.vertices[1]);
                last.closed = Some(ends_meet(model, &last.vertices));
            }
            None => joined.push(chain),
        }
        is_after_segment = is_segment;
    }
    joined
}

fn joins(model: &Model) -> Vec<Joins> {
    let mut joins = vec![Joins::default(); model.vertices.len()];
    for edge in &model.edges {
        if edge.is_directed {
            joins[edge.from].leads_to = Some(edge.to);
        }
        for (vertex, other) in [(edge.from, edge.to), (edge.to, edge.from)] {
            let joins = &mut joins[vertex];
            joins.object = edge.object;
            if joins.neighbours.iter().take(2).any(|&neighbour| neighbour == other) {
                continue;
            }
            joins.neighbours.push(other);
            if joins.neighbours.len() > 2 {
                joins.fork.get_or_insert(Fork { vertex, start: edge.start });
            }
        }
    }
    joins
}

/// Takes every vertex that is joined to the `first`, depth first. A ring is walked towards the lower number.
fn walk(joins: &[Joins], first: usize, is_taken: &mut [bool]) -> Vec<usize> {
    let mut vertices = Vec::new();
    let mut waiting = vec![first];
    while let Some(index) = waiting.pop() {
        if is_taken[index] {
            continue;
        }
        is_taken[index] = true;
        vertices.push(index);
        let already = waiting.len();
        waiting.extend(joins[index].neighbours.iter().filter(|&&neighbour| !is_taken[neighbour]));
        waiting[already..].sort_unstable_by(|a, b| b.cmp(a));
    }
    vertices
}
