//! Joins a map's ways end to end. OpenStreetMap cuts a circuit into many, in any order, with a pit lane and short cuts
//! branching off it.

use std::collections::BTreeMap;

use super::Way;
use super::projection::{Node, Position};

/// The searches for circuits in one file take at most this many steps together, and then keep what they have found.
const SEARCH_STEPS: usize = 1_000_000;
/// A circuit passes at most this many forks.
const MAX_FORKS: usize = 500;
/// The name of a circuit whose ways have several names, such as those of its corners.
const CIRCUIT: &str = "circuit";

/// One way of a chain.
#[derive(Clone, Copy)]
struct Link {
    /// The way's index in the file.
    way: usize,
    is_reversed: bool,
}

/// Ways that follow on from each other.
#[derive(Clone)]
struct Chain {
    links: Vec<Link>,
    /// Where the chain starts and where it ends.
    ends: [Node; 2],
    /// The chain's length, in metres.
    length: f64,
    is_one_way: bool,
}

/// The lines that the `ways` make: the circuits and then the open lines, each from the longest to the shortest.
///
/// Ways of one name that make a circuit are taken first, then the longest circuits that the rest make without their pit
/// lanes. What is left is joined wherever just two ends meet.
pub(super) fn chained(ways: Vec<Way>) -> Vec<Way> {
    let mut steps_left = SEARCH_STEPS;
    let mut lines = Vec::new();
    let mut by_name = BTreeMap::<_, Vec<Chain>>::new();
    for (index, way) in ways.iter().enumerate() {
        let list = if way.is_log || way.is_ring() { &mut lines } else { by_name.entry(&way.name).or_default() };
        list.push(Chain::of(index, way));
    }
    let mut rest = Vec::new();
    for (name, mut chains) in by_name {
        if name.is_some() {
            lines.extend(take_circuits(&mut chains, &mut steps_left));
        }
        rest.extend(chains);
    }
    let (pit_lanes, mut roads): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|chain| chain.links.iter().all(|link| ways[link.way].is_pit_lane));
    lines.extend(take_circuits(&mut roads, &mut steps_left));
    lines.extend(roads.into_iter().chain(joined(pit_lanes)));
    lines.sort_by(|a, b| b.is_ring().cmp(&a.is_ring()).then(b.length.total_cmp(&a.length)));
    lines.into_iter().map(|chain| chain.into_way(&ways)).collect()
}

impl Chain {
    /// The chain of one `way`, which has this `index`.
    fn of(index: usize, way: &Way) -> Self {
        let length = way.positions.windows(2).map(|step| step[0].distance(step[1])).sum();
        Self {
            links: vec![Link { way: index, is_reversed: false }],
            ends: way.ends(),
            length,
            is_one_way: way.is_one_way,
        }
    }

    fn is_ring(&self) -> bool {
        self.ends[0] == self.ends[1]
    }

    fn reverse(&mut self) {
        self.links.reverse();
        self.ends.reverse();
        for link in &mut self.links {
            link.is_reversed = !link.is_reversed;
        }
    }

    /// Adds the `next` chain, which has an end where this one ends.
    fn append(&mut self, mut next: Self) {
        if next.ends[0] != self.ends[1] {
            next.reverse();
        }
        self.links.extend(next.links);
        self.ends[1] = next.ends[1];
        self.length += next.length;
        self.is_one_way |= next.is_one_way;
    }

    /// The chain as one line. It runs as its first one-way part does, or else as the part that is first in the file, at
    /// which a circuit also starts.
    fn into_way(mut self, ways: &[Way]) -> Way {
        let leader = self.links.iter().min_by_key(|link| (!ways[link.way].is_one_way, link.way));
        if leader.is_some_and(|link| link.is_reversed) {
            self.reverse();
        }
        if self.is_ring() {
            let first = (0..self.links.len()).min_by_key(|&index| self.links[index].way);
            self.links.rotate_left(first.unwrap_or(0));
        }
        let mut positions = Vec::<Position>::new();
        for link in &self.links {
            let shared = positions.pop();
            let first = positions.len();
            positions.extend(&ways[link.way].positions);
            if link.is_reversed {
                positions[first..].reverse();
            }
            positions[first].altitude = positions[first].altitude.or(shared.and_then(|end| end.altitude));
        }
        let is_log = ways[self.links[0].way].is_log;
        if self.is_ring()
            && !is_log
            && let [first, .., last] = positions.as_mut_slice()
        {
            first.altitude = first.altitude.or(last.altitude);
            last.altitude = first.altitude;
        }
        let mut names = self.links.iter().filter_map(|link| ways[link.way].name.as_deref());
        let name =
            names.next().map(|name| if self.is_ring() && names.any(|other| other != name) { CIRCUIT } else { name });
        Way { name: name.map(str::to_owned), positions, is_log, ..Way::default() }
    }
}

/// The indices of the `chains` that have an end at each node.
fn chains_by_node(chains: &[Chain]) -> BTreeMap<Node, Vec<usize>> {
    let mut by_node = BTreeMap::<Node, Vec<usize>>::new();
    for (index, chain) in chains.iter().enumerate() {
        for end in chain.ends {
            by_node.entry(end).or_default().push(index);
        }
    }
    by_node
}

/// The `chains`, joined wherever just two of their ends meet and no one-way rule forbids it.
fn joined(chains: Vec<Chain>) -> Vec<Chain> {
    let by_node = chains_by_node(&chains);
    let mut waiting: Vec<Option<Chain>> = chains.into_iter().map(Some).collect();
    let mut joined = Vec::new();
    for index in 0..waiting.len() {
        let Some(mut chain) = waiting[index].take() else { continue };
        // Whether the chain as it now lies runs with its one-way parts, if it has any.
        let mut runs_forwards = chain.is_one_way.then_some(true);
        for _ in 0..2 {
            while let &[a, b] = by_node[&chain.ends[1]].as_slice() {
                let way_of = |next: &Chain| next.is_one_way.then_some(next.ends[0] == chain.ends[1]);
                let agrees = |next: &mut Chain| runs_forwards.zip(way_of(next)).is_none_or(|(own, its)| own == its);
                let Some(next) = [a, b].into_iter().find_map(|other| waiting[other].take_if(agrees)) else { break };
                runs_forwards = runs_forwards.or(way_of(&next));
                chain.append(next);
            }
            chain.reverse();
            runs_forwards = runs_forwards.map(|forwards| !forwards);
        }
        if runs_forwards == Some(false) {
            chain.reverse();
        }
        joined.push(chain);
    }
    joined
}

/// Takes the longest circuit out of the `chains` for as long as there is one, and leaves the rest joined.
fn take_circuits(chains: &mut Vec<Chain>, steps_left: &mut usize) -> Vec<Chain> {
    let mut circuits = Vec::new();
    loop {
        *chains = joined(std::mem::take(chains));
        circuits.extend(chains.extract_if(.., |chain| chain.is_ring()));
        let longest = Search::longest_circuit(chains, steps_left);
        let Some((&first, others)) = longest.split_first() else { return circuits };
        let mut circuit = chains[first].clone();
        for &index in others {
            circuit.append(chains[index].clone());
        }
        circuits.push(circuit);
        let all = std::mem::take(chains).into_iter().enumerate();
        *chains = all.filter(|(index, _)| !longest.contains(index)).map(|(_, chain)| chain).collect();
    }
}

/// A depth-first search for the longest circuit that passes no fork twice.
struct Search<'a> {
    chains: &'a [Chain],
    by_node: &'a BTreeMap<Node, Vec<usize>>,
    steps_left: &'a mut usize,
    /// The indices of the chains that have been followed so far.
    path: Vec<usize>,
    /// The forks that those have led to.
    forks: Vec<Node>,
    best: Vec<usize>,
    best_length: f64,
}

impl Search<'_> {
    /// The indices of the `chains` of the longest circuit, in order. The list is empty if none is found.
    fn longest_circuit(chains: &[Chain], steps_left: &mut usize) -> Vec<usize> {
        *steps_left = steps_left.saturating_sub(chains.len());
        let by_node = &chains_by_node(chains);
        let (path, forks, best) = Default::default();
        let mut search = Search { chains, by_node, steps_left, path, forks, best, best_length: 0.0 };
        for (index, chain) in chains.iter().enumerate() {
            search.follow(index, chain.ends[1], chain.length);
        }
        search.best
    }

    /// Adds the chain with this `index` to the path, which then reaches a `node` and has a `length`.
    fn follow(&mut self, index: usize, node: Node, length: f64) {
        if *self.steps_left == 0 || self.path.len() == MAX_FORKS || self.forks.contains(&node) {
            return;
        }
        self.path.push(index);
        self.forks.push(node);
        if node != self.chains[self.path[0]].ends[0] {
            for &next in &self.by_node[&node] {
                let Some(steps_left) = self.steps_left.checked_sub(1) else { break };
                *self.steps_left = steps_left;
                let chain = &self.chains[next];
                let is_forwards = chain.ends[0] == node;
                if !self.path.contains(&next) && (is_forwards || !chain.is_one_way) {
                    self.follow(next, chain.ends[usize::from(is_forwards)], length + chain.length);
                }
            }
        } else if length > self.best_length {
            self.best.clone_from(&self.path);
            self.best_length = length;
        }
        self.path.pop();
        self.forks.pop();
    }
}
