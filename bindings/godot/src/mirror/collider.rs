//! The copy of one of the game's bodies.

use godot::classes::physics_server_3d::{BodyMode, BodyParameter};
use godot::classes::{PhysicsBody3D, PhysicsDirectBodyState3D, PhysicsServer3D, VisualInstance3D};
use godot::prelude::*;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use trackbound::glam::Vec3;
use trackbound::host::GroundMaterial;
use trackbound::vehicle::Body;

use super::piece::Piece;
use super::shape::Shapes;
use super::trend::Trend;
use super::{Clock, TICKS_KEPT};
use crate::convert::{Split, ToCore};
use crate::resources::ground::ground_of;
use crate::world::exceptions::exceptions_of;

/// The name of the metadata that marks the body of a vehicle, a trailer or a track. None of those is ground.
pub const OWN_BODY: &str = "_trackbound_own";
/// A body with more shapes than this has a tree of their boxes.
const MOST_SHAPES_WITHOUT_TREE: usize = 32;
/// This many of a body's shapes are polled in turn on each tick, wherever they are, in case one has moved nearer.
const SHAPES_POLLED_IN_TURN: usize = 2;

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    /// The body is static. A vehicle keeps its own hull out of it.
    Fixed,
    /// The game moves the body, and nothing can push it.
    Kinematic,
    /// The body is rigid.
    Loose,
}

/// One of the game's bodies.
pub struct Collider {
    pub rid: Rid,
    /// The node that the body belongs to: a physics body, a GridMap or a CSG shape.
    pub owner: Option<Gd<Node>>,
    pub mobility: Mobility,
    pub layers: u32,
    /// The bodies that were collision exceptions of this one when it came near.
    pub exceptions: Vec<Rid>,
    /// The pose of the body's origin, and its velocities for the next step. A static body has those of its surface.
    pub body: Body,
    /// The body's mass in kg, if it is loose.
    pub mass: Option<f32>,
    pub friction: f32,
    pub ground: GroundMaterial,
    /// The box round all the shapes.
    pub bounds: Aabb,
    pub(super) pieces: Vec<Piece>,
    tree: Option<Bvh>,
    transform: Transform3D,
    is_own: bool,
    /// Whether a shape's node has gone, so that the shapes must be matched to their nodes again.
    has_orphan: bool,
    /// The trends of a kinematic body's two velocities, if it has been near on every tick of late.
    trends: Option<[Trend; 2]>,
    /// The mesh that the owner draws. A CSG shape gets a new one whenever its collider changes.
    owner_mesh: Rid,
    /// The last tick in which the body was near a vehicle.
    near_at: u64,
    /// The last half of a tick in which the engine was seen to have the body, with as many shapes as its copy has.
    readable_at: u64,
}

/// The engine's state of the body that has this `rid`. No other call takes the id of a freed body without an error.
fn state_of(rid: Rid) -> Option<Gd<PhysicsDirectBodyState3D>> {
    PhysicsServer3D::singleton().body_get_direct_state(rid)
}

impl Collider {
    /// Copies a body that the engine has just named.
    pub(super) fn read(rid: Rid, shapes: &mut Shapes, clock: &mut Clock) -> Self {
        let mut collider = Self {
            rid,
            owner: None,
            mobility: Mobility::Fixed,
            layers: 0,
            exceptions: Vec::new(),
            body: Body::default(),
            mass: None,
            friction: 1.0,
            ground: GroundMaterial::default(),
            bounds: Aabb::new_invalid(),
            pieces: Vec::new(),
            tree: None,
            transform: Transform3D::IDENTITY,
            is_own: false,
            has_orphan: false,
            trends: None,
            owner_mesh: Rid::Invalid,
            near_at: clock.tick,
            readable_at: clock.half,
        };
        // A soft body has no state.
        let Some(state) = state_of(rid) else { return collider };
        let owner = InstanceId::try_from_i64(PhysicsServer3D::singleton().body_get_object_instance_id(rid) as i64);
        collider.owner = owner.and_then(|id| Gd::try_from_instance_id(id).ok());
        collider.is_own = collider.owner.as_ref().is_some_and(|owner| owner.has_meta(OWN_BODY));
        if collider.is_own {
            return collider;
        }
        if let Some(body) = collider.owner.clone().and_then(|owner| owner.try_cast::<PhysicsBody3D>().ok()) {
            collider.exceptions = exceptions_of(body).flatten().map(|other| other.get_rid()).collect();
        }
        collider.transform = state.get_transform();
        collider.poll(&state, shapes, clock);
        collider
    }

    /// Follows the body through a step of the engine's, and says whether it is still worth knowing.
    pub(super) fn follow_step(&mut self, shapes: &mut Shapes, clock: &mut Clock) -> bool {
        if self.is_own {
            return !clock.tick.is_multiple_of(TICKS_KEPT) || state_of(self.rid).is_some();
        }
        let Some(state) = state_of(self.rid).filter(|_| clock.tick - self.near_at <= TICKS_KEPT) else { return false };
        let transform = state.get_transform();
        if transform != self.transform {
            self.transform = transform;
            for piece in &mut self.pieces {
                piece.place(transform, shapes, clock);
            }
            self.fit_bounds();
        }
        let was_near = self.near_at + 1 == clock.tick;
        if !was_near || self.mobility != Mobility::Kinematic {
            self.trends = None;
        }
        // A distant body that gains a shape is forgotten, so that the engine names it again if that shape is near.
        was_near || self.shape_count() == self.pieces.len()
    }

    /// Tells `note` the index of each shape whose box meets some `bounds`, once it is up to date.
    pub(super) fn visit(&mut self, bounds: &Aabb, shapes: &mut Shapes, clock: &mut Clock, note: impl FnMut(u32)) {
        if self.readable_at != clock.half
            && let Some(state) = state_of(self.rid)
        {
            if self.near_at != clock.tick {
                self.poll(&state, shapes, clock);
            }
            if self.shape_count() == self.pieces.len() {
                self.readable_at = clock.half;
            }
        }
        self.near_at = clock.tick;

        let is_near = |&index: &u32| self.pieces[index as usize].bounds.intersects(bounds);
        let near: Vec<u32> = match &self.tree {
            Some(tree) => tree.intersect_aabb(bounds).collect(),
            None => (0..self.pieces.len() as u32).filter(is_near).collect(),
        };
        if self.readable_at == clock.half {
            self.poll_pieces(near.iter().map(|&index| index as usize), shapes, clock);
        }
        near.into_iter().for_each(note);
    }

    fn shape_count(&self) -> usize {
        PhysicsServer3D::singleton().body_get_shape_count(self.rid) as usize
    }

    /// Reads all of the body but its transform.
    fn poll(&mut self, state: &Gd<PhysicsDirectBodyState3D>, shapes: &mut Shapes, clock: &mut Clock) {
        let server = PhysicsServer3D::singleton();
        let before = (self.mobility, self.layers, self.ground);
        self.owner.take_if(|owner| !owner.is_instance_valid());
        self.mobility = match server.body_get_mode(self.rid) {
            BodyMode::STATIC => Mobility::Fixed,
            BodyMode::KINEMATIC => Mobility::Kinematic,
            _ => Mobility::Loose,
        };
        self.layers = server.body_get_collision_layer(self.rid);
        self.friction = server.body_get_param(self.rid, BodyParameter::FRICTION).try_to_relaxed().unwrap_or(1.0);
        let plain = GroundMaterial::default().with_grip(self.friction);
        self.ground = self.owner.as_ref().map_or(plain, |owner| {
            ground_of(owner)
                .map_or(plain, |ground| ground.bind().material())
                .with_tag(owner.instance_id().to_i64() as u64)
        });
        self.read_motion(state);

        let visual = self.owner.clone().and_then(|owner| owner.try_cast::<VisualInstance3D>().ok());
        let mesh = visual.map_or(Rid::Invalid, |visual| visual.get_base());
        let is_redrawn = std::mem::replace(&mut self.owner_mesh, mesh) != mesh;
        let count = self.shape_count();
        if is_redrawn || count != self.pieces.len() || std::mem::take(&mut self.has_orphan) {
            self.read_pieces(count, is_redrawn, shapes, clock);
        } else if before != (self.mobility, self.layers, self.ground) {
            for piece in &mut self.pieces {
                piece.revision = clock.new_revision();
            }
        }
        let first = clock.tick as usize * SHAPES_POLLED_IN_TURN;
        self.poll_pieces((first..first + SHAPES_POLLED_IN_TURN.min(count)).map(|turn| turn % count), shapes, clock);
    }

    fn read_motion(&mut self, state: &Gd<PhysicsDirectBodyState3D>) {
        let Some(Split { position, rotation, .. }) = Split::of(self.transform) else { return };
        let velocity_at = |arm: Vector3| state.get_velocity_at_local_position(arm).to_core();
        let mut velocity = velocity_at(Vector3::ZERO);
        let mut angular_velocity = state.get_angular_velocity().to_core();
        self.mass = None;
        match self.mobility {
            Mobility::Fixed => {
                // Jolt tells of a conveyor's spin only through the velocities of its points.
                let along_x = velocity_at(Vector3::RIGHT) - velocity;
                let along_y = velocity_at(Vector3::UP) - velocity;
                angular_velocity = Vec3::new(along_y.z, -along_x.z, along_x.y);
            }
            Mobility::Kinematic => {
                // Godot Physics rounds a slow turn to none, so the turn is taken from the poses.
                if self.trends.is_some() && state.get_step() > 0.0 {
                    angular_velocity = self.body.bound_for(position, rotation, state.get_step()).angular_velocity;
                }
                let [linear, angular] = self.trends.get_or_insert([velocity, angular_velocity].map(Trend::steady));
                velocity = linear.next(velocity);
                angular_velocity = angular.next(angular_velocity);
            }
            Mobility::Loose => self.mass = Some(state.get_inverse_mass().recip()),
        }
        self.body = Body { position, rotation, velocity, angular_velocity };
    }

    fn read_pieces(&mut self, count: usize, may_be_reshaped: bool, shapes: &mut Shapes, clock: &mut Clock) {
        self.pieces = Piece::all_of(self.owner.as_ref(), self.rid, count);
        if may_be_reshaped {
            for index in 0..count {
                shapes.doubt(PhysicsServer3D::singleton().body_get_shape(self.rid, index as i32));
            }
        }
        self.poll_pieces(0..count, shapes, clock);
        self.fit_bounds();
    }

    fn poll_pieces(&mut self, indices: impl Iterator<Item = usize>, shapes: &mut Shapes, clock: &mut Clock) {
        let mut has_changed = false;
        for index in indices {
            has_changed |= self.pieces[index].poll(self.rid, index, self.transform, shapes, clock);
            self.has_orphan |= self.pieces[index].is_orphan;
        }
        if has_changed {
            self.fit_bounds();
        }
    }

    fn fit_bounds(&mut self) {
        self.bounds = self.pieces.iter().fold(Aabb::new_invalid(), |all, piece| all.merged(&piece.bounds));
        self.tree = (self.pieces.len() > MOST_SHAPES_WITHOUT_TREE && self.mobility == Mobility::Fixed).then(|| {
            let boxes: Vec<Aabb> = self.pieces.iter().map(|piece| piece.bounds).collect();
            Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes)
        });
    }
}
