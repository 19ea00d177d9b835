//! The sizes and triangles of the engine's shapes. Many bodies may share one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fnv::FnvHashMap;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{PhysicsServer3D, Shape3D};
use godot::prelude::*;
use parry3d::shape::SharedShape;
use trackbound::glam::Mat3;

use super::{Clock, solid};
use crate::convert::SAME_STRETCH;

/// A shape that has no resource is read again to see if it has changed. Each tick pays for this many of its vertices.
const VERTICES_PER_TICK: usize = 64;
/// A shape that has no resource is forgotten after this many ticks with no vehicle near it. A large mesh is slow to copy.
const TICKS_KEPT: u64 = 20_000;
/// The shapes are looked over once in this many ticks, for any to forget.
const TICKS_PER_SWEEP: u64 = 64;
/// A shape keeps its copies for up to this many scales.
const MOST_STRETCHES: usize = 16;

/// Hears when a shape's resource is changed, on whatever thread.
struct Watch {
    resource: Gd<Shape3D>,
    listener: Callable,
    has_changed: Arc<AtomicBool>,
}

impl Watch {
    fn new(resource: &Gd<Shape3D>) -> Self {
        let has_changed = Arc::<AtomicBool>::default();
        let flag = has_changed.clone();
        let listener = Callable::from_sync_fn("note_change", move |_| flag.store(true, Ordering::Relaxed));
        let mut resource = resource.clone();
        resource.connect("changed", &listener);
        Self { resource, listener, has_changed }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.resource.disconnect("changed", &self.listener);
    }
}

struct Shape {
    kind: ShapeType,
    data: Variant,
    origin: Vector3,
    revision: u64,
    watch: Option<Watch>,
    /// The tick in which a shape that is not watched must be read again.
    due_at: u64,
    used_at: u64,
    /// The shape's copy for each stretch that it has been wanted with.
    solids: Vec<(Mat3, Option<SharedShape>)>,
}

/// The shapes that have been read, by their ids.
#[derive(Default)]
pub(super) struct Shapes(FnvHashMap<Rid, Shape>);

impl Shapes {
    /// The revision of a shape that a body now has, which has this `rid` and maybe a `resource`.
    pub fn revision(&mut self, rid: Rid, resource: Option<&Gd<Shape3D>>, clock: &mut Clock) -> u64 {
        let server = PhysicsServer3D::singleton();
        let shape = self.0.entry(rid).or_insert_with(|| Shape {
            kind: server.shape_get_type(rid),
            data: Variant::nil(),
            origin: Vector3::ZERO,
            revision: 0,
            watch: resource.map(Watch::new),
            due_at: 0,
            used_at: 0,
            solids: Vec::new(),
        });
        shape.used_at = clock.tick;
        let is_due = match &shape.watch {
            Some(watch) => watch.has_changed.swap(false, Ordering::Relaxed),
            None => clock.tick >= shape.due_at,
        };
        if is_due || shape.revision == 0 {
            let data = server.shape_get_data(rid);
            shape.due_at = clock.tick + 1 + (solid::vertex_count(&data) / VERTICES_PER_TICK) as u64;
            if data != shape.data || shape.revision == 0 {
                shape.origin = solid::origin(&data);
                shape.data = data;
                shape.revision = clock.new_revision();
                shape.solids.clear();
            }
        }
        shape.revision
    }

    /// Has the shape with this `rid` read again at its next use.
    pub fn doubt(&mut self, rid: Rid) {
        if let Some(shape) = self.0.get_mut(&rid) {
            shape.due_at = 0;
        }
    }

    /// The [origin](solid::origin) of the copy of the shape with this `rid`.
    pub fn origin(&self, rid: Rid) -> Vector3 {
        self.0.get(&rid).map_or(Vector3::ZERO, |shape| shape.origin)
    }

    /// The copy of the shape with this `rid`, after a `stretch`.
    pub fn solid(&mut self, rid: Rid, stretch: Mat3) -> Option<SharedShape> {
        let shape = self.0.get_mut(&rid)?;
        if let Some((_, solid)) = shape.solids.iter().find(|(own, _)| own.abs_diff_eq(stretch, SAME_STRETCH)) {
            return solid.clone();
        }
        if shape.solids.len() == MOST_STRETCHES {
            shape.solids.remove(0);
        }
        let solid = solid::of(shape.kind, &shape.data, stretch);
        shape.solids.push((stretch, solid.clone()));
        solid
    }

    /// Forgets the shapes that the game has let go of, or that are long unused at this `tick`.
    pub fn forget_unused(&mut self, tick: u64) {
        if tick.is_multiple_of(TICKS_PER_SWEEP) {
            self.0.retain(|_, shape| match &shape.watch {
                Some(watch) => watch.resource.get_reference_count() > 1,
                None => tick - shape.used_at < TICKS_KEPT,
            });
        }
    }
}
