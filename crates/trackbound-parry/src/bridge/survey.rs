//! The colliders that an engine has listed in one half of a tick.

use std::ops::Range;

use fnv::FnvHashMap;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use trackbound::host::BodyId;

use super::ledger::Ledger;
use super::{Collider, Engine, Role};
use crate::Shape;

/// The engine is asked for a box that is this many metres larger each way, which then serves all of a vehicle's wheels.
const MARGIN: f32 = 3.0;

/// A collider that the engine has listed.
pub(super) struct Listed {
    pub collider: Collider,
    pub shape: Shape,
    pub pose: Pose,
    /// The box round the shape. An opaque or an endless shape has none, and may be anywhere.
    pub bounds: Option<Aabb>,
    /// Whether the collider is a track's mesh, which only loose bodies rest on.
    pub is_track: bool,
}

/// All that an engine has listed since it last stepped.
#[derive(Default)]
pub(super) struct Survey {
    listed: Vec<Listed>,
    /// The box that each body last asked about, and where the answer is in the list.
    answers: FnvHashMap<BodyId, (Aabb, Range<usize>)>,
    /// Where the collider that has each id is in the list.
    indices: FnvHashMap<u64, usize>,
    /// The room that the engine writes an answer into.
    found: Vec<Collider>,
}

impl Survey {
    /// Forgets all, since the engine's world may change.
    pub fn clear(&mut self) {
        self.listed.clear();
        self.answers.clear();
        self.indices.clear();
    }

    /// Makes sure that the list has what an `asker` meets within some `bounds`, and says where that is in the list.
    pub fn ask(&mut self, engine: &impl Engine, ledger: &Ledger, asker: BodyId, bounds: &Aabb) -> Range<usize> {
        if let Some((_, answer)) = self.answers.get(&asker).filter(|(known, _)| known.contains(bounds)) {
            return answer.clone();
        }
        let bounds = bounds.loosened(MARGIN);
        engine.overlap(asker, bounds.center(), bounds.half_extents(), &mut self.found);
        let first = self.listed.len();
        self.listed.extend(self.found.drain(..).filter_map(|collider| Listed::new(collider, ledger)));
        // An engine's order may differ from run to run, and must not change the result.
        self.listed[first..].sort_unstable_by_key(|listed| listed.collider.id);
        let answer = first..self.listed.len();
        self.indices.extend(answer.clone().map(|index| (self.listed[index].collider.id, index)));
        self.answers.insert(asker, (bounds, answer.clone()));
        answer
    }

    /// The colliders of an `answer` that may reach into some `bounds`.
    pub fn within(&self, answer: Range<usize>, bounds: Aabb) -> impl Iterator<Item = &Listed> {
        self.listed[answer].iter().filter(move |listed| listed.bounds.is_none_or(|own| own.intersects(&bounds)))
    }

    /// The collider that has this `id`.
    pub fn find(&self, id: u64) -> Option<&Listed> {
        self.indices.get(&id).map(|&index| &self.listed[index])
    }

    /// Each collider of a `body` that has been listed, once.
    pub fn of_body(&self, body: BodyId) -> impl Iterator<Item = &Listed> {
        let is_latest = |index: usize, listed: &Listed| self.indices.get(&listed.collider.id) == Some(&index);
        let listed = self.listed.iter().enumerate();
        listed
            .filter(move |&(index, listed)| listed.collider.body == body && is_latest(index, listed))
            .map(|found| found.1)
    }
}

impl Listed {
    /// A `collider` with its shape, unless it is a vehicle's or has none.
    fn new(mut collider: Collider, ledger: &Ledger) -> Option<Self> {
        let entry = ledger.entries.get(&collider.body.0);
        let role = entry.map(|entry| entry.definition.role);
        if role == Some(Role::Vehicle) {
            return None;
        }
        let shape = entry.map(|entry| entry.shape.clone()).or(collider.shape.take())?;
        let pose = Pose::from_parts(collider.position, collider.rotation);
        let bounded = shape.solid.as_ref().filter(|solid| solid.as_halfspace().is_none());
        let bounds = bounded.map(|solid| solid.compute_aabb(&pose));
        Some(Self { collider, shape, pose, bounds, is_track: role == Some(Role::Track) })
    }
}
