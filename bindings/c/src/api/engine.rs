//! What a game's own engine is asked
//!
//! The engine only says which colliders are in a box. The library makes every cast itself, on its own copies of their shapes, so
//! a vehicle drives the same in every engine.

use std::cell::RefCell;

use trackbound::glam;
use trackbound::host;
use trackbound_parry::queries::Meeting;
use trackbound_parry::{self as parry, Dynamics};

use super::geometry::ShapeDef;
use super::library::Status;
use super::math::{Body, BodyId, Extent, Pose, Quat, Spin, Vec3};
use crate::boundary::*;

/// An engine is first given room for this many colliders.
const FIRST_ROOM: usize = 64;
/// An engine may list at most this many colliders in a box.
const MOST_COLLIDERS: usize = 1_000_000;

/// The copy of one of an engine's shapes. It never changes, so any number of colliders, simulations and threads may share it.
#[apply(handle)]
pub struct Shape(parry::Shape);

/// How a body moves.
#[apply(choice)]
pub enum Mobility {
    /// The body does not move.
    Fixed,
    /// The body moves as it is told to, whatever is in the way.
    Kinematic,
    /// The body moves as it is pushed.
    Dynamic,
}

/// An upright box that an engine is asked about.
#[apply(flat)]
pub struct Overlap {
    /// The body that asks, which is a vehicle or a dynamic body that a wheel stands on.
    pub asker: BodyId,
    /// The middle of the box, in metres.
    pub centre: Vec3,
    /// How far the box reaches each way, in metres.
    pub half_size: Extent,
}

/// One of an engine's colliders as it now is, in world space. A fixed one needs no field after its mobility.
#[apply(flat)]
pub struct Collider {
    /// A number that no other collider has.
    pub id: u64,
    /// The body that the collider is part of.
    pub body: BodyId,
    /// The collider's shape. Leave it null on a body that a command added, whose shape the library has.
    pub shape: HandleRef<Shape>,
    /// Where the shape's origin is.
    pub pose: Pose,
    /// A bit for each layer that the collider is in, or 0 for all. A wheel stands on those of its setting `ground_layers`.
    pub layers: u32,
    /// The collider's coefficient of friction against other bodies. Tyres go by the grip of its shape instead.
    pub friction: f32,
    /// How the body moves.
    pub mobility: Choice<Mobility>,
    /// The position of the body's centre of mass, in metres.
    pub centre_of_mass: Vec3,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// The body's angular velocity, in rad/s.
    pub angular_velocity: Spin,
    /// The rotation from the body's principal axes of inertia to the world's. For a kinematic body it is the body's rotation.
    pub inertia_rotation: Quat,
    /// The principal moments of inertia of a dynamic body, in kg·m².
    pub inertia: Extent,
    /// The mass of a dynamic body, in kg.
    pub mass: f32,
    /// Whether a dynamic body is held by a joint or a locked axis.
    pub is_constrained: Flag,
    pub reserved: Reserved<6>,
}

/// A ray or a sphere to cast at one opaque collider, in world space.
#[apply(flat)]
pub struct Probe {
    /// The collider's id.
    pub collider: u64,
    /// Where the probe starts, in metres.
    pub origin: Vec3,
    /// The way that the probe goes, as a unit vector.
    pub direction: Vec3,
    /// How far the probe goes, in metres.
    pub reach: f32,
    /// The radius of the sphere, in metres. A ray has 0.
    pub radius: f32,
}

/// Where a probe meets its collider.
#[apply(flat)]
pub struct Hit {
    /// How far the probe has gone, in metres.
    pub distance: f32,
    /// The collider's outward normal there.
    pub normal: Vec3,
    /// The index of the triangle that was met, which chooses among the grounds of the collider's shape.
    pub triangle: u32,
    pub reserved: Reserved<3>,
}

/// Lists every collider that may reach into a box and that the asker collides with, but no sensor. It does no harm to list others
/// that are near, vehicles among them. It returns how many there are, and writes as many as the `capacity` has room for into
/// `colliders`, which are all zero. If there are more, it is called again with more room.
pub type OverlapCallback =
    unsafe extern "C" fn(user: User, query: *const Overlap, colliders: *mut Collider, capacity: usize) -> usize;

/// Casts a probe at an opaque collider. It returns whether that was hit, and then fills in the `hit`.
pub type CastCallback = unsafe extern "C" fn(user: User, probe: *const Probe, hit: *mut Hit) -> Flag;

/// Says whether two vehicles that are about to touch may bump, by the engine's layers, say.
pub type CanBumpCallback = unsafe extern "C" fn(user: User, first: BodyId, second: BodyId) -> Flag;

/// A game's own engine, as it is lent for half a tick. Its callbacks are called only then, and on the calling thread. They may
/// make shapes and query scenes, but may not use a simulation. No C++ exception and no `longjmp` may leave one.
#[apply(flat)]
pub struct Engine {
    /// A pointer that each callback is given.
    pub user: User,
    /// Lists the colliders in a box. With null, vehicles meet only tracks and each other.
    pub overlap: Callback<OverlapCallback>,
    /// Casts at an opaque collider. It may be null if there is none.
    pub cast: Callback<CastCallback>,
    /// Says whether two vehicles may bump. With null, all may.
    pub can_bump: Callback<CanBumpCallback>,
    pub reserved: Reserved<8>,
}

impl From<Mobility> for parry::Mobility {
    fn from(mobility: Mobility) -> Self {
        match mobility {
            Mobility::Fixed => Self::Fixed,
            Mobility::Kinematic => Self::Kinematic,
            Mobility::Dynamic => Self::Dynamic,
        }
    }
}

impl From<parry::Mobility> for Mobility {
    fn from(mobility: parry::Mobility) -> Self {
        match mobility {
            parry::Mobility::Fixed => Self::Fixed,
            parry::Mobility::Kinematic => Self::Kinematic,
            parry::Mobility::Dynamic => Self::Dynamic,
        }
    }
}

impl Collider {
    fn get(&self) -> Outcome<parry::Collider> {
        self.check_answer()?;
        let Self { pose: Pose { position, rotation }, velocity, angular_velocity, .. } = *self;
        for position in [position, self.centre_of_mass] {
            Body { position, rotation, velocity, angular_velocity }.get()?;
        }
        let is_ours = self.body >= host::BufferedHost::FIRST_ID.0;
        let shape = (!is_ours || !self.shape.is_null()).then(|| self.shape.find().map_err(|it| it.within("shape")));
        Ok(parry::Collider {
            id: self.id,
            body: host::BodyId(self.body),
            shape: shape.transpose()?.map(|shape| shape.0.clone()),
            position: self.pose.position.get(),
            rotation: self.pose.rotation.get(),
            layers: if self.layers == 0 { u32::MAX } else { self.layers },
            friction: self.friction,
            mobility: self.mobility.get().into(),
            dynamics: Dynamics {
                centre: self.centre_of_mass.get(),
                velocity: self.velocity.get(),
                angular_velocity: self.angular_velocity.get(),
                mass: self.mass,
                inertia: self.inertia.get(),
                inertia_rotation: self.inertia_rotation.get(),
                is_constrained: self.is_constrained.get(),
            },
        })
    }
}

/// An engine's callbacks, for half a tick.
pub struct Lent<'a> {
    engine: &'a Engine,
    /// The room for the colliders of an answer, which is all zero between two answers.
    room: RefCell<&'a mut Vec<Collider>>,
    /// What was wrong with the first answer that made no sense.
    failure: RefCell<Option<Failure>>,
}

impl<'a> Lent<'a> {
    pub fn new(engine: &'a Engine, room: &'a mut Vec<Collider>) -> Self {
        room.resize(room.len().max(FIRST_ROOM), Collider::ZERO);
        Self { engine, room: room.into(), failure: None.into() }
    }

    /// Fails if any answer made no sense.
    pub fn finish(self) -> Outcome {
        self.failure.into_inner().map_or(Ok(()), |failure| Err(failure.with_status(Status::BadAnswer)))
    }

    /// The `answer` of the callback that has this `name`, if it makes sense.
    pub fn accept<T>(&self, name: &str, answer: Outcome<T>) -> Option<T> {
        answer.map_err(|failure| _ = self.failure.borrow_mut().get_or_insert(failure.within(name))).ok()
    }
}

impl parry::Engine for Lent<'_> {
    fn overlap(
        &self,
        asker: host::BodyId,
        centre: glam::Vec3,
        half_size: glam::Vec3,
        found: &mut Vec<parry::Collider>,
    ) {
        let query = Overlap { asker: asker.0, centre: centre.into(), half_size: half_size.into() };
        let mut room = self.room.borrow_mut();
        let mut count = self.engine.ask_overlap(&query, &mut room);
        while count > room.len() {
            room.fill(Collider::ZERO);
            if count > MOST_COLLIDERS {
                let cause = format!("a count of {count} is past the limit of {MOST_COLLIDERS}");
                self.accept::<()>("overlap", Err(Failure::invalid(cause)));
                return;
            }
            room.resize(count.next_power_of_two(), Collider::ZERO);
            count = self.engine.ask_overlap(&query, &mut room);
        }
        for (index, collider) in room[..count].iter_mut().enumerate() {
            let answer = std::mem::replace(collider, Collider::ZERO).get();
            found.extend(self.accept("overlap", answer.map_err(|failure| failure.within_item(index))));
        }
        // An engine may have begun on one more collider, and then left it out.
        if let Some(next) = room.get_mut(count) {
            *next = Collider::ZERO;
        }
        found.sort_unstable_by_key(|collider| collider.id);
        found.dedup_by(|second, first| {
            let is_repeat = second.id == first.id;
            let repeat = || Failure::invalid(format!("two colliders have the id {}", first.id));
            is_repeat && self.accept::<()>("overlap", Err(repeat())).is_none()
        });
    }

    fn cast(&self, collider: u64, probe: &host::Probe) -> Option<Meeting> {
        let host::Probe { origin, direction, reach, radius, .. } = *probe;
        let probe = Probe { collider, origin: origin.into(), direction: direction.into(), reach, radius };
        let hit = self.engine.ask_cast(&probe)?;
        self.accept("cast", hit.check_answer())?;
        Some(Meeting { travel: hit.distance.max(0.0), normal: hit.normal.get(), triangle: hit.triangle })
    }

    fn can_bump(&self, [first, second]: [host::BodyId; 2]) -> bool {
        self.engine.ask_can_bump(first.0, second.0)
    }
}

/// Makes the copy of one of an engine's shapes, with any scale already applied. Keep it for as long as the engine has that shape.
#[apply(export)]
fn tb_shape_create(def: &ShapeDef, shape: New<Shape>) -> Outcome {
    let ground = def.to_ground_map()?;
    shape.write(Shape(match def.geometry.get()? {
        Some(geometry) => parry::Shape::new(&geometry, ground)?,
        None => parry::Shape::opaque(ground),
    }))
}

/// Frees a shape.
#[apply(export)]
fn tb_shape_free(shape: Handle<Shape>) -> Outcome {
    shape.free()
}
