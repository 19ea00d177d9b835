//! A wide bounding volume hierarchy (BVH), to find all of very many things that are near a place.
//!
//! Among thousands of things, a search's time goes on waiting for memory. With eight `f32` boxes to a node there are a
//! third as many levels to wait for as in a [`Tree`](super::Tree), and each is tested without a branch.

use super::Aabb;
use super::tree::partition;

/// The most children that a node has.
const WIDTH: usize = 8;

/// A tree of boxes with eight children to a node. The root is the last node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh(Vec<Node>);

#[derive(Clone, Debug)]
struct Node {
    /// The children's least corners, by axis and then by child. A box that is not used is inside out.
    min: [[f32; WIDTH]; 3],
    /// The children's greatest corners, by axis and then by child.
    max: [[f32; WIDTH]; 3],
    /// The children's indices: of items if this is a leaf, and otherwise of nodes.
    children: [u32; WIDTH],
    is_leaf: bool,
}

/// The corners of a box in `f32`, rounded outwards.
fn corners(bounds: Aabb) -> [[f32; 3]; 2] {
    [bounds.min.as_vec3().to_array().map(f32::next_down), bounds.max.as_vec3().to_array().map(f32::next_up)]
}

impl Bvh {
    /// A tree over items that are numbered in the order of their `boxes`.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut bvh = Self::default();
        let mut items = boxes.into_iter().enumerate().collect::<Vec<_>>();
        if !items.is_empty() {
            bvh.build(&mut items);
        }
        bvh
    }

    /// Adds a node whose children are all full, but for the last, and returns its index.
    fn build(&mut self, items: &mut [(usize, Aabb)]) -> usize {
        let per_child = WIDTH.pow((items.len() - 1).max(1).ilog(WIDTH));
        cluster(items, per_child);
        let min = [[f32::INFINITY; WIDTH]; 3];
        let max = [[f32::NEG_INFINITY; WIDTH]; 3];
        let mut node = Node { min, max, children: [0; WIDTH], is_leaf: per_child == 1 };
        for (child, items) in items.chunks_mut(per_child).enumerate() {
            let [min, max] = corners(Aabb::enclosing(items));
            for axis in 0..3 {
                node.min[axis][child] = min[axis];
                node.max[axis][child] = max[axis];
            }
            node.children[child] = if node.is_leaf { items[0].0 } else { self.build(items) } as u32;
        }
        self.0.push(node);
        self.0.len() - 1
    }

    /// Whether `passes` is true of every item whose box meets `bounds`. It stops at the first of which it is not.
    #[inline]
    pub fn all(&self, bounds: Aabb, mut passes: impl FnMut(usize) -> bool) -> bool {
        self.0.last().is_none_or(|root| self.all_under(root, &corners(bounds), &mut passes))
    }

    fn all_under(&self, node: &Node, wanted: &[[f32; 3]; 2], passes: &mut impl FnMut(usize) -> bool) -> bool {
        let overlaps = |axis: usize, child: usize| {
            (node.min[axis][child] <= wanted[1][axis]) & (node.max[axis][child] >= wanted[0][axis])
        };
        let bit = |child: usize| u32::from(overlaps(0, child) & overlaps(1, child) & overlaps(2, child)) << child;
        let mut hits: u32 = (0..WIDTH).map(bit).sum();
        while hits != 0 {
            let child = node.children[hits.trailing_zeros() as usize] as usize;
            if !(if node.is_leaf { passes(child) } else { self.all_under(&self.0[child], wanted, passes) }) {
                return false;
            }
            hits &= hits - 1;
        }
        true
    }
}

/// Orders the items so that those in a run of `per_child` are near each other.
fn cluster(items: &mut [(usize, Aabb)], per_child: usize) {
    if items.len() > per_child {
        let half = items.len().div_ceil(per_child) / 2 * per_child;
        partition(items, Aabb::enclosing(items), half);
        cluster(&mut items[..half], per_child);
        cluster(&mut items[half..], per_child);
    }
}
