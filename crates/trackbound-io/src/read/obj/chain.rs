//! Joins edges that come in any order into lines.

use super::model::Model;

/// Ends that are closer than this many metres make a circuit.
const SAME_POINT: f64 = 1e-4;

/// A set of vertices that edges join to each other.
pub(super) struct Chain {
    /// The indices of the vertices, which run from end to end unless the chain forks.
    pub vertices: Vec<usize>,
    /// The index of the object that the chain belongs to.
    pub object: usize,
    /// Whether the chain is a circuit, if the file says.
    pub closed: Option<bool>,
    /// The chain's first fork in the file, if it has one.
    pub fork: Option<Fork>,
}

/// A vertex with three neighbours or more.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    /// The index of the vertex.
    pub vertex: usize,
    /// The byte at which the line starts that gave the vertex its third neighbour.
    pub start: usize,
}

/// The edges that join one vertex to others.
#[derive(Clone, Default)]
struct Adjacency {
    /// The indices of the vertex's neighbours. The first two are different, and there are more only at a fork.
    neighbours: Vec<usize>,
    /// The neighbour that comes after the vertex, if the file says.
    leads_to: Option<usize>,
    /// The fork at the vertex, if it has three neighbours or more.
    fork: Option<Fork>,
    /// The index of the object that has the vertex's last edge.
    object: usize,
}

/// Finds each set of joined vertices, in the order of the file.
pub(super) fn chains(model: &Model) -> Vec<Chain> {
    let adjacency = adjacency(model);
    let mut is_taken = vec![false; adjacency.len()];
    let mut chains = Vec::new();
    // A line is walked from one of its ends. What is left after that is rings.
    let ends = (0..adjacency.len()).filter(|&index| adjacency[index].neighbours.len() == 1);
    let others = (0..adjacency.len()).filter(|&index| adjacency[index].neighbours.len() > 1);
    for first in ends.chain(others) {
        if is_taken[first] {
            continue;
        }
        let mut vertices = walk(&adjacency, first, &mut is_taken);
        let is_ring = adjacency[first].neighbours.len() > 1;
        if adjacency[vertices[1]].leads_to == Some(first) {
            // A ring keeps its first vertex when it is turned round.
            let kept = if is_ring { 1 } else { 0 };
            vertices[kept..].reverse();
        }
        let closed = is_ring || ends_meet(model, &vertices);
        let fork = vertices.iter().filter_map(|&index| adjacency[index].fork).min_by_key(|fork| fork.start);
        chains.push(Chain { vertices, object: adjacency[first].object, closed: Some(closed), fork });
    }
    chains.sort_by_key(|chain| chain.vertices[0]);
    join_segments(model, chains)
}

/// Whether two vertices are in the same place.
fn meet(model: &Model, one: usize, other: usize) -> bool {
    model.vertices[one].at.distance(model.vertices[other].at) < SAME_POINT
}

/// Whether a line of at least four `vertices` ends where it starts.
fn ends_meet(model: &Model, vertices: &[usize]) -> bool {
    matches!(*vertices, [first, _, _, .., last] if meet(model, first, last))
}

/// Joins each lone edge to the line before it, if it starts where that ends. Some programs give each edge two vertices
/// of its own.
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

/// Lists the neighbours of each vertex of a `model`.
fn adjacency(model: &Model) -> Vec<Adjacency> {
    let mut adjacency = vec![Adjacency::default(); model.vertices.len()];
    for edge in &model.edges {
        if edge.is_directed {
            adjacency[edge.from].leads_to = Some(edge.to);
        }
        for (vertex, other) in [(edge.from, edge.to), (edge.to, edge.from)] {
            let adjacency = &mut adjacency[vertex];
            adjacency.object = edge.object;
            if adjacency.neighbours.iter().take(2).any(|&neighbour| neighbour == other) {
                continue;
            }
            adjacency.neighbours.push(other);
            if adjacency.neighbours.len() > 2 {
                adjacency.fork.get_or_insert(Fork { vertex, start: edge.start });
            }
        }
    }
    adjacency
}

/// Takes every vertex that is joined to the `first`, depth first. A ring is walked towards the lower number.
fn walk(adjacency: &[Adjacency], first: usize, is_taken: &mut [bool]) -> Vec<usize> {
    let mut vertices = Vec::new();
    let mut waiting = vec![first];
    while let Some(index) = waiting.pop() {
        if is_taken[index] {
            continue;
        }
        is_taken[index] = true;
        vertices.push(index);
        let already = waiting.len();
        waiting.extend(adjacency[index].neighbours.iter().filter(|&&neighbour| !is_taken[neighbour]));
        waiting[already..].sort_unstable_by(|a, b| b.cmp(a));
    }
    vertices
}
