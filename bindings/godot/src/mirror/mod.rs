//! A copy, in Parry's shapes, of the game's colliders that are near a vehicle.
//!
//! Wheels and hulls never query the engine's shapes. Its sphere casts are out by up to 45 mm, each answer is a new
//! dictionary, and it cannot list the triangles in a box. The copy is exact and quick, and is the same under both engines.
//!
//! The engine is asked only which bodies are in a box that the mirror does not know yet. That finds GridMaps, CSG and bodies
//! that have no node too. A known body is polled on each tick, since the engine tells of no change.

mod collider;
mod loose;
mod newcomers;
mod piece;
mod queries;
mod shape;
mod solid;
mod survey;
mod sweep;
mod trend;

use std::ops::Range;

use fnv::FnvHashMap;
use godot::prelude::*;
use parry3d::bounding_volume::Aabb;
use trackbound::host::{BodyId, GroundMap};

pub use self::collider::{Collider, Mobility, OWN_BODY};
pub use self::newcomers::Newcomers;
use self::piece::Piece;
use self::shape::Shapes;
use self::survey::Scout;

/// A body that has not been near a vehicle for this many ticks is forgotten.
const TICKS_KEPT: u64 = 120;

/// The simulation's name for the body that has this `rid`.
pub fn body_id(rid: Rid) -> BodyId {
    BodyId(rid.to_u64())
}

/// The engine's name for the body that has this `id`.
pub fn rid_of(id: BodyId) -> Rid {
    Rid::new(id.0)
}

/// One shape of a known body.
#[derive(Clone, Copy, Debug)]
struct PieceId {
    slot: u32,
    index: u32,
}

/// A box that has been surveyed in this tick.
struct Survey {
    bounds: Aabb,
    /// Where the shapes in the box are in the list of those that were found.
    found: Range<usize>,
}

/// What one vehicle's body can meet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mask {
    /// The body's `collision_mask`.
    pub layers: u32,
    /// The body's own `collision_layer`.
    pub own_layers: u32,
    /// The bodies that the game has made collision exceptions of the vehicle's.
    pub exceptions: Vec<Rid>,
}

/// The present moment, and the source of the numbers that tell one state of a shape from another.
#[derive(Default)]
struct Clock {
    tick: u64,
    /// This counts the halves of ticks. The game's scripts run between any two, and may free anything.
    half: u64,
    last_revision: u64,
}

impl Clock {
    fn new_revision(&mut self) -> u64 {
        self.last_revision += 1;
        self.last_revision
    }
}

/// The colliders near the vehicles of one physics space.
pub struct Mirror {
    scout: Scout,
    clock: Clock,
    shapes: Shapes,
    /// The known bodies. A body keeps its slot for as long as it is known.
    colliders: Vec<Option<Collider>>,
    slots: FnvHashMap<Rid, u32>,
    surveys: Vec<Survey>,
    /// The index of the survey that answered last. Vehicles ask in order, so it or the next is likely to answer again.
    last_survey: usize,
    found: Vec<PieceId>,
    masks: FnvHashMap<BodyId, Mask>,
    /// The revision at which a vehicle's mask last changed.
    masks_revision: u64,
    /// The ground of each prop that the simulation has.
    pub props: FnvHashMap<Rid, GroundMap>,
    newcomers: Newcomers,
}

impl Mirror {
    pub fn new(space: Rid, newcomers: Newcomers) -> Self {
        Self {
            scout: Scout::new(space),
            clock: Clock::default(),
            shapes: Shapes::default(),
            colliders: Vec::new(),
            slots: FnvHashMap::default(),
            surveys: Vec::new(),
            last_survey: 0,
            found: Vec::new(),
            masks: FnvHashMap::default(),
            masks_revision: 0,
            props: FnvHashMap::default(),
            newcomers,
        }
    }

    /// Catches up with a step of the engine's. It tells `note_forgotten` of each body that it no longer knows.
    pub fn follow_step(&mut self, mut note_forgotten: impl FnMut(Rid)) {
        self.clock.tick += 1;
        self.follow_scripts();
        self.surveys.clear();
        self.found.clear();
        let mut has_forgotten = false;
        for slot in &mut self.colliders {
            if let Some(gone) = slot.take_if(|collider| !collider.follow_step(&mut self.shapes, &mut self.clock)) {
                self.slots.remove(&gone.rid);
                note_forgotten(gone.rid);
                has_forgotten = true;
            }
        }
        if has_forgotten {
            self.scout.know_only(self.slots.keys().copied());
        }
        self.scout.skip_known();
        self.scout.age(self.clock.tick);
        self.shapes.forget_unused(self.clock.tick);
    }

    /// Notes that the game's scripts have run since the mirror was last used.
    pub fn follow_scripts(&mut self) {
        self.clock.half += 1;
        if self.newcomers.take_has_any() {
            self.scout.doubt_all();
        }
    }

    /// Says what a `vehicle` can meet, or with `None` that it has gone.
    pub fn set_mask(&mut self, vehicle: BodyId, mask: Option<Mask>) {
        if self.masks.get(&vehicle) != mask.as_ref() {
            self.masks_revision = self.clock.new_revision();
            match mask {
                Some(mask) => self.masks.insert(vehicle, mask),
                None => self.masks.remove(&vehicle),
            };
        }
    }

    /// Whether the body that has this `id` is a vehicle's or a trailer's.
    pub fn is_vehicle(&self, id: BodyId) -> bool {
        self.masks.contains_key(&id)
    }

    /// Whether two `vehicles` collide: either has the other in its mask, and neither has it as an exception.
    pub fn can_bump(&self, vehicles: [BodyId; 2]) -> bool {
        let [Some(first), Some(second)] = vehicles.map(|vehicle| self.masks.get(&vehicle)) else { return false };
        let is_seen = first.layers & second.own_layers != 0 || second.layers & first.own_layers != 0;
        is_seen && !first.exceptions.contains(&rid_of(vehicles[1])) && !second.exceptions.contains(&rid_of(vehicles[0]))
    }

    /// The known body that has this `rid`.
    pub fn collider(&self, rid: Rid) -> Option<&Collider> {
        self.colliders[*self.slots.get(&rid)? as usize].as_ref()
    }

    fn piece(&self, id: PieceId) -> Option<(&Collider, &Piece)> {
        let collider = self.colliders.get(id.slot as usize)?.as_ref()?;
        Some((collider, collider.pieces.get(id.index as usize)?))
    }
}
