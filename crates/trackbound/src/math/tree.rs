//! A binary bounding volume hierarchy (BVH), to find the best of many things without trying them all.

use arrayvec::ArrayVec;
use glam::DVec3;

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The box grown to hold `point`.
    pub fn with(self, point: DVec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box round numbered items.
    pub(super) fn enclosing(items: &[(usize, Self)]) -> Self {
        items.iter().fold(Self::EMPTY, |all, item| all.union(item.1))
    }

    /// The box grown by `margin` on every side.
    pub fn padded(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// How far along a ray the box begins and ends. Both are infinite if the ray misses it.
    pub fn span(&self, origin: DVec3, direction: DVec3) -> (f64, f64) {
        // A ray that runs along a face would otherwise give 0/0.
        let inv_direction = DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::splat(1e-200), direction).recip();
        let a = (self.min - origin) * inv_direction;
        let b = (self.max - origin) * inv_direction;
        let enter = a.min(b).max_element().max(0.0);
        let leave = a.max(b).min_element();
        if enter <= leave { (enter, leave) } else { (f64::INFINITY, f64::INFINITY) }
    }

    /// The squared distance from the box to `point`.
    pub fn gap_squared(&self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length_squared()
    }
}

/// Puts first the `count` items that are lowest along the longest side of their `bounds`.
pub(super) fn partition(items: &mut [(usize, Aabb)], bounds: Aabb, count: usize) {
    let axis = (bounds.max - bounds.min).max_position();
    let middle = |item: &(usize, Aabb)| item.1.min[axis] + item.1.max[axis];
    items.select_nth_unstable_by(count, |a, b| middle(a).total_cmp(&middle(b)).then(a.0.cmp(&b.0)));
}

/// A binary tree of boxes. Its nodes are in depth-first order, so that a branch's first child follows it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree(Vec<Node>);

#[derive(Clone, Debug)]
struct Node {
    bounds: Aabb,
    kind: Kind,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Leaf { item: usize },
    Branch { second: usize },
}

impl Tree {
    /// A tree over items that are numbered in the order of their `boxes`.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut items: Vec<(usize, Aabb)> = boxes.into_iter().enumerate().collect();
        let mut tree = Self(Vec::with_capacity(2 * items.len()));
        if !items.is_empty() {
            tree.build(&mut items);
        }
        tree
    }

    /// Adds the nodes over `items`, halving them across their longest side, so the depth is the logarithm of their
    /// number.
    fn build(&mut self, items: &mut [(usize, Aabb)]) {
        let bounds = Aabb::enclosing(items);
        let index = self.0.len();
        self.0.push(Node { bounds, kind: Kind::Leaf { item: items[0].0 } });
        if items.len() > 1 {
            let half = items.len() / 2;
            partition(items, bounds, half);
            self.build(&mut items[..half]);
            self.0[index].kind = Kind::Branch { second: self.0.len() };
            self.build(&mut items[half..]);
        }
    }

    /// The box round everything.
    pub fn bounds(&self) -> Aabb {
        self.0.first().map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// What `try_item` gives for the item of least cost, if any costs no more than `limit`.
    ///
    /// `lower_bound` gives a cost that nothing in a box can beat. `try_item` is told the cost to beat.
    pub fn best<T>(
        &self,
        mut limit: f64,
        lower_bound: impl Fn(&Aabb) -> f64,
        mut try_item: impl FnMut(usize, f64) -> Option<(f64, T)>,
    ) -> Option<(f64, T)> {
        let mut best = None;
        let mut stack = ArrayVec::<(usize, f64), { usize::BITS as usize }>::new();
        stack.push((0, lower_bound(&self.0.first()?.bounds)));
        while let Some((index, bound)) = stack.pop() {
            if bound > limit || (bound == limit && best.is_some()) {
                continue;
            }
            match self.0[index].kind {
                Kind::Leaf { item } => {
                    if let Some(found) = try_item(item, limit).filter(|found| found.0 <= limit) {
                        limit = found.0;
                        best = Some(found);
                    }
                }
                Kind::Branch { second } => {
                    let [a, b] = [index + 1, second].map(|child| (child, lower_bound(&self.0[child].bounds)));
                    stack.extend(if a.1 <= b.1 { [b, a] } else { [a, b] });
                }
            }
        }
        best
    }
}
