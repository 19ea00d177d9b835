//! The copy of one shape of a body, where it is in the world.

use godot::classes::{CollisionObject3D, CollisionShape3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::shape::SharedShape;
use trackbound::glam::{Mat3, Vec3};
use trackbound::host::GroundMaterial;

use super::Clock;
use super::shape::Shapes;
use crate::convert::{SAME_STRETCH, Split};
use crate::resources::ground::own_ground_of;

/// An endless shape's box is cut off this far from the origin, in metres, so that sums of boxes stay finite.
const WORLD_EDGE: f32 = 1e8;

/// One shape of a body.
pub(super) struct Piece {
    /// The shape, with any scale baked in. It is `None` if it is disabled, or is of a kind that nothing stands on.
    pub solid: Option<SharedShape>,
    pub pose: Pose,
    /// The shape's box in the world. A disabled shape keeps one, so that it is polled while a vehicle is near.
    pub bounds: Aabb,
    /// The shape's own ground, in place of its body's.
    pub ground: Option<GroundMaterial>,
    /// A number that changes whenever anything here does.
    pub revision: u64,
    /// Whether the shape's node no longer has it.
    pub is_orphan: bool,
    /// The `CollisionShape3D` or `CollisionPolygon3D` that the shape comes from, and the shape's resource.
    source: Option<(Gd<Node>, Gd<Shape3D>)>,
    found: Found,
    /// The shape as it was last stretched, and that stretch.
    stretched: Option<(Option<SharedShape>, Mat3)>,
    polled_at: Option<u64>,
}

/// What a poll finds of a shape.
#[derive(Clone, Copy, PartialEq)]
struct Found {
    shape: Rid,
    /// The revision of the shape's size or triangles.
    revision: u64,
    /// The shape's transform within its body.
    transform: Transform3D,
    is_disabled: bool,
}

impl Piece {
    /// A piece for each of the `count` shapes of a `body` that belongs to an `owner`. None has been polled.
    pub fn all_of(owner: Option<&Gd<Node>>, body: Rid, count: usize) -> Vec<Self> {
        let mut pieces: Vec<Self> = (0..count).map(|_| Self::unread()).collect();
        let owner = owner.and_then(|owner| owner.clone().try_cast::<CollisionObject3D>().ok());
        let Some(owner) = owner.filter(|owner| owner.get_rid() == body) else { return pieces };
        for &id in owner.get_shape_owners().as_slice() {
            let id = id as u32;
            let node = owner.shape_owner_get_owner(id).and_then(|node| node.try_cast::<Node>().ok());
            for number in 0..owner.shape_owner_get_shape_count(id) {
                if let Some(piece) = pieces.get_mut(owner.shape_owner_get_shape_index(id, number) as usize) {
                    piece.source = node.clone().zip(owner.shape_owner_get_shape(id, number));
                }
            }
        }
        pieces
    }

    fn unread() -> Self {
        Self {
            solid: None,
            pose: Pose::IDENTITY,
            bounds: Aabb::new(Vec3::ZERO, Vec3::ZERO),
            ground: None,
            revision: 0,
            is_orphan: false,
            source: None,
            found: Found { shape: Rid::Invalid, revision: 0, transform: Transform3D::IDENTITY, is_disabled: false },
            stretched: None,
            polled_at: None,
        }
    }

    /// Reads the shape at an `index` of a `body` that is at a `transform`, and says whether it has changed. It does so
    /// once in a tick.
    pub fn poll(
        &mut self,
        body: Rid,
        index: usize,
        transform: Transform3D,
        shapes: &mut Shapes,
        clock: &mut Clock,
    ) -> bool {
        if self.polled_at.replace(clock.tick) == Some(clock.tick) {
            return false;
        }
        let server = PhysicsServer3D::singleton();
        let shape = server.body_get_shape(body, index as i32);
        let is_stale =
            |(node, resource): &mut (Gd<Node>, Gd<Shape3D>)| !node.is_instance_valid() || resource.get_rid() != shape;
        self.is_orphan |= self.source.take_if(is_stale).is_some();
        let node = self.source.as_ref().map(|(node, _)| node);
        let found = Found {
            shape,
            revision: shapes.revision(shape, self.source.as_ref().map(|(_, resource)| resource), clock),
            transform: server.body_get_shape_transform(body, index as i32),
            is_disabled: node.is_some_and(is_disabled),
        };
        let ground = node
            .and_then(|node| Some(own_ground_of(node)?.bind().material().with_tag(node.instance_id().to_i64() as u64)));
        if found == self.found && ground == self.ground {
            return false;
        }
        if found.revision != self.found.revision {
            self.stretched = None;
        }
        self.found = found;
        self.ground = ground;
        self.place(transform, shapes, clock);
        true
    }

    /// Puts the shape where it is when its body is at a `transform`.
    pub fn place(&mut self, transform: Transform3D, shapes: &mut Shapes, clock: &mut Clock) {
        self.revision = clock.new_revision();
        self.solid = None;
        let transform = (transform * self.found.transform).translated_local(shapes.origin(self.found.shape));
        let Some(Split { position, rotation, stretch }) = Split::of(transform) else { return };
        self.stretched.take_if(|(_, old)| !old.abs_diff_eq(stretch, SAME_STRETCH));
        let (solid, _) = self.stretched.get_or_insert_with(|| (shapes.solid(self.found.shape, stretch), stretch));
        self.pose = Pose::from_parts(position, rotation);
        self.bounds = match solid {
            Some(solid) if solid.as_halfspace().is_some() => {
                Aabb::new(Vec3::splat(-WORLD_EDGE), Vec3::splat(WORLD_EDGE))
            }
            Some(solid) => solid.compute_aabb(&self.pose),
            None => Aabb::new(position, position),
        };
        self.solid = solid.clone().filter(|_| !self.found.is_disabled);
    }
}

/// Whether the `node` of a shape has turned it off.
fn is_disabled(node: &Gd<Node>) -> bool {
    match node.clone().try_cast::<CollisionShape3D>() {
        Ok(shape) => shape.is_disabled(),
        Err(other) => other.get("disabled").booleanize(),
    }
}
