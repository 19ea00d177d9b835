//! Finds the shapes in a box, and asks the engine for any bodies there that are not yet known.

use std::ops::Range;

use godot::classes::{BoxShape3D, PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use trackbound::glam::Mat3;

use super::piece::Piece;
use super::{Collider, Mirror, PieceId, Survey};
use crate::convert::ToEngine;

/// A box is surveyed with this many metres to spare, so that one survey serves all of a vehicle's queries in a tick.
const SPARE: f32 = 2.0;
/// The engine is asked about a box with this many more metres to spare, so that its answer serves for several ticks.
const SEARCH_SPARE: f32 = 5.0;
/// The engine's answer serves for this many ticks, unless a node enters the tree. Until a body is known, the engine itself
/// collides a hull with it.
const TICKS_TRUSTED: u64 = 4;
/// No box that reaches further than this from the origin is surveyed, in metres.
const FURTHEST: f32 = 1e7;
/// The engine is asked for this many answers at a time. Jolt gives one for each triangle of a mesh.
const ANSWERS_PER_QUERY: usize = 16;

/// Asks the engine which bodies are in a box.
pub struct Scout {
    space: Rid,
    /// A query by a cube of 1 m, which is scaled to each box.
    query: Gd<PhysicsShapeQueryParameters3D>,
    known: Array<Rid>,
    /// Whether the query leaves out all of the known bodies.
    is_current: bool,
    /// Each box whose bodies are all known, and the tick in which it was searched.
    searched: Vec<(Aabb, u64)>,
}

impl Scout {
    pub fn new(space: Rid) -> Self {
        let mut cube = BoxShape3D::new_gd();
        cube.set_margin(0.0);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&cube);
        Self { space, query, known: Array::new(), is_current: true, searched: Vec::new() }
    }

    pub fn know_only(&mut self, known: impl Iterator<Item = Rid>) {
        self.known = known.collect();
        self.is_current = false;
        self.doubt_all();
    }

    /// Has every box searched again.
    pub fn doubt_all(&mut self) {
        self.searched.clear();
    }

    /// Has each box searched again whose answer is old at this `tick`.
    pub fn age(&mut self, tick: u64) {
        self.searched.retain(|(_, searched_at)| tick - searched_at < TICKS_TRUSTED);
    }

    /// Has the query leave out the known bodies. That copies their whole list, so it is not done for each new one.
    pub fn skip_known(&mut self) {
        if !self.is_current {
            self.query.set_exclude(&self.known);
            self.is_current = true;
        }
    }

    /// Tells `learn` of each body in some `bounds`, which answers whether that is new to it.
    fn search(&mut self, bounds: &Aabb, tick: u64, mut learn: impl FnMut(Rid) -> bool) {
        if self.searched.iter().any(|(searched, _)| searched.contains(bounds)) {
            return;
        }
        let bounds = bounds.loosened(SEARCH_SPARE);
        self.searched.push((bounds, tick));
        let Some(mut space) = PhysicsServer3D::singleton().space_get_direct_state(self.space) else { return };
        let axes = Mat3::from_diagonal(bounds.extents());
        self.query.set_transform(Transform3D::new(axes.to_engine(), bounds.center().to_engine()));
        loop {
            let answers = space.intersect_shape_ex(&self.query).max_results(ANSWERS_PER_QUERY as i32).done();
            for rid in answers.iter_shared().filter_map(|answer| answer.get("rid")?.try_to().ok()) {
                if learn(rid) {
                    self.known.push(rid);
                    self.is_current = false;
                }
            }
            if answers.len() < ANSWERS_PER_QUERY || self.is_current {
                return;
            }
            self.skip_known();
        }
    }
}

impl Mirror {
    /// Makes sure that the shapes in some `bounds` are known and up to date, and says where they are listed.
    pub(super) fn survey(&mut self, bounds: &Aabb) -> Range<usize> {
        let count = self.surveys.len();
        let first = self.last_survey.min(count);
        if let Some(index) = (first..count).chain(0..first).find(|&index| self.surveys[index].bounds.contains(bounds)) {
            self.last_survey = index;
            return self.surveys[index].found.clone();
        }
        if !(bounds.mins.length() < FURTHEST && bounds.maxs.length() < FURTHEST) {
            return 0..0;
        }
        let bounds = bounds.loosened(SPARE);
        self.discover(&bounds);

        let start = self.found.len();
        for (collider, slot) in self.colliders.iter_mut().zip(0..) {
            if let Some(collider) = collider.as_mut().filter(|collider| collider.bounds.intersects(&bounds)) {
                let note = |index| self.found.push(PieceId { slot, index });
                collider.visit(&bounds, &mut self.shapes, &mut self.clock, note);
            }
        }
        self.last_survey = count;
        self.surveys.push(Survey { bounds, found: start..self.found.len() });
        start..self.found.len()
    }

    fn discover(&mut self, bounds: &Aabb) {
        self.scout.search(bounds, self.clock.tick, |rid| {
            if self.slots.contains_key(&rid) {
                return false;
            }
            let slot = self.colliders.iter().position(Option::is_none).unwrap_or_else(|| {
                self.colliders.push(None);
                self.colliders.len() - 1
            });
            self.colliders[slot] = Some(Collider::read(rid, &mut self.shapes, &mut self.clock));
            self.slots.insert(rid, slot as u32);
            true
        });
    }

    /// The shapes of a [survey](Self::survey) that has `found` them, whose own boxes meet some `bounds`.
    pub(super) fn within(
        &self,
        found: Range<usize>,
        bounds: Aabb,
    ) -> impl Iterator<Item = (PieceId, &Collider, &Piece)> {
        let pieces = self.found[found].iter().filter_map(|&id| self.piece(id).map(|(body, piece)| (id, body, piece)));
        pieces.filter(move |(_, _, piece)| piece.bounds.intersects(&bounds))
    }
}
