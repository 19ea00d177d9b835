//! Welds a mesh's triangles, and parts them into connected sheets.

use std::collections::{BTreeMap, HashMap, HashSet};

use trackbound::glam::{DVec3, Vec3};
use trackbound::scene::MeshPart;

use super::Flaw;

/// Vertices that are nearer than this along each axis are one, in metres. Exporters split them at seams and creases.
const WELD: f64 = 1e-4;

/// Triangles that are joined to each other.
#[derive(Default)]
pub(super) struct Sheet {
    /// The vertices, in the order of the file.
    pub positions: Vec<DVec3>,
    /// The triangles, wound as the file has them.
    pub triangles: Vec<[usize; 3]>,
}

/// Gives one index to all the vertices that are in one place.
#[derive(Default)]
struct Welder {
    positions: Vec<DVec3>,
    /// The vertex in each cell of a grid whose cells are [`WELD`] wide.
    cells: HashMap<[i64; 3], usize>,
}

impl Welder {
    fn index_of(&mut self, position: DVec3) -> usize {
        let cell = |shift: DVec3| (position / WELD + shift).floor().to_array().map(|part| part as i64);
        let corner = |bits: u8| DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        let known = (0..8).find_map(|bits| self.cells.get(&cell(corner(bits))));
        known.copied().unwrap_or_else(|| {
            self.cells.insert(cell(DVec3::ZERO), self.positions.len());
            self.positions.push(position);
            self.positions.len() - 1
        })
    }
}

/// The lowest vertex that is joined to a `vertex`, given a lower one for each. It shortens the way for the next call.
fn root(lower: &mut [usize], mut vertex: usize) -> usize {
    while lower[vertex] != vertex {
        lower[vertex] = lower[lower[vertex]];
        vertex = lower[vertex];
    }
    vertex
}

/// A `triangle`'s three edges, each the way that it is wound.
pub(super) fn edges_of(triangle: [usize; 3]) -> [[usize; 2]; 3] {
    let [a, b, c] = triangle;
    [[a, b], [b, c], [c, a]]
}

impl Sheet {
    /// The sheets of some `parts`, in the order of the file. A face that is given twice, for its two sides, counts once.
    pub fn all_of(parts: &[&MeshPart]) -> Vec<Self> {
        let mut welder = Welder::default();
        let mut seen = HashSet::new();
        let mut triangles = Vec::new();
        for part in parts {
            let welded: Vec<_> = part.positions.iter().map(|&at| welder.index_of(Vec3::from(at).as_dvec3())).collect();
            for corners in part.triangles.iter().map(|corners| corners.map(|corner| welded[corner as usize])) {
                let mut sorted = corners;
                sorted.sort_unstable();
                if sorted[0] != sorted[1] && sorted[1] != sorted[2] && seen.insert(sorted) {
                    triangles.push(corners);
                }
            }
        }
        let mut lower: Vec<usize> = (0..welder.positions.len()).collect();
        for ends in triangles.iter().copied().flat_map(edges_of) {
            let [a, b] = ends.map(|end| root(&mut lower, end));
            lower[a.max(b)] = a.min(b);
        }
        let mut sheets = BTreeMap::<usize, Self>::new();
        let mut renumbered = Vec::new();
        for (vertex, &position) in welder.positions.iter().enumerate() {
            let sheet = sheets.entry(root(&mut lower, vertex)).or_default();
            renumbered.push(sheet.positions.len());
            sheet.positions.push(position);
        }
        for corners in triangles {
            let sheet = sheets.entry(root(&mut lower, corners[0])).or_default();
            sheet.triangles.push(corners.map(|corner| renumbered[corner]));
        }
        sheets.into_values().filter(|sheet| !sheet.triangles.is_empty()).collect()
    }

    /// Each rim of the sheet, as its vertices in order. Seen from the sheet's top, the sheet is on the left of each.
    pub fn rims(&self) -> Result<Vec<Vec<usize>>, Flaw> {
        let faces = self.faces_by_edge()?;
        let mut next = BTreeMap::new();
        for (triangle, is_flipped) in self.triangles.iter().zip(self.flips(&faces)?) {
            for [a, b] in edges_of(*triangle).into_iter().filter(|&edge| faces[&undirected(edge)].1.is_none()) {
                let [from, to] = if is_flipped { [b, a] } else { [a, b] };
                if next.insert(from, to).is_some() {
                    return Err(Flaw::Pinched(self.positions[from]));
                }
            }
        }
        let mut rims = Vec::new();
        while let Some((first, mut vertex)) = next.pop_first() {
            let mut rim = vec![first];
            while let Some(following) = next.remove(&vertex) {
                rim.push(vertex);
                vertex = following;
            }
            rims.push(rim);
        }
        Ok(rims)
    }

    /// The one or two triangles that have each edge.
    fn faces_by_edge(&self) -> Result<FacesByEdge, Flaw> {
        let mut faces = FacesByEdge::new();
        for (index, triangle) in self.triangles.iter().enumerate() {
            for edge in edges_of(*triangle) {
                let (first, second) = faces.entry(undirected(edge)).or_insert((index, None));
                if *first != index && second.replace(index).is_some() {
                    return Err(Flaw::Branches(self.positions[edge[0]].midpoint(self.positions[edge[1]])));
                }
            }
        }
        Ok(faces)
    }

    /// Whether each triangle must be turned over to face the sheet's top.
    ///
    /// The top is the side that clearly faces the sky, since an artist seldom minds which way a ribbon's normals point.
    /// If neither does, as on a loop or a wall, it is the side that most of the faces show.
    fn flips(&self, faces: &FacesByEdge) -> Result<Vec<bool>, Flaw> {
        /// A side clearly faces the sky if its mean normal rises by this much.
        const CLEARLY_UP: f64 = 0.2;

        let mut flips = vec![None; self.triangles.len()];
        flips[0] = Some(false);
        let mut waiting = vec![(0, false)];
        while let Some((index, is_flipped)) = waiting.pop() {
            for edge in edges_of(self.triangles[index]) {
                let (first, Some(second)) = faces[&undirected(edge)] else { continue };
                let other = if first == index { second } else { first };
                // Two faces that agree run along their edge in opposite ways.
                let wanted = is_flipped != edges_of(self.triangles[other]).contains(&edge);
                match flips[other].replace(wanted) {
                    None => waiting.push((other, wanted)),
                    Some(known) if known != wanted => return Err(Flaw::OneSided),
                    Some(_) => {}
                }
            }
        }
        let mut area = 0.0;
        let mut skyward = 0.0;
        let mut as_wound = 0.0;
        for (triangle, flip) in self.triangles.iter().zip(&flips) {
            let [a, b, c] = triangle.map(|corner| self.positions[corner]);
            let normal = (b - a).cross(c - a);
            let sign = if flip.ok_or(Flaw::Pinched(a))? { -1.0 } else { 1.0 };
            area += normal.length();
            skyward += sign * normal.y;
            as_wound += sign * normal.length();
        }
        if area == 0.0 {
            return Err(Flaw::NoArea);
        }
        let turns_over = if skyward.abs() > CLEARLY_UP * area { skyward < 0.0 } else { as_wound < 0.0 };
        Ok(flips.into_iter().map(|flip| flip != Some(turns_over)).collect())
    }
}

/// The indices of the one or two triangles that have each edge, by the edge's vertices in rising order.
type FacesByEdge = HashMap<[usize; 2], (usize, Option<usize>)>;

fn undirected([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}
