//! What a body is like to drive on.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{GridMap, PhysicsMaterial, RigidBody3D, StaticBody3D};
use godot::prelude::*;
use trackbound::host::GroundMaterial;

/// The name of the metadata by which any node is given a ground.
const METADATA: &str = "trackbound_ground";

/// Whether any ground has ever been magnetic. Until one is, no vehicle looks for such ground.
static HAS_ANY_MAGNET: AtomicBool = AtomicBool::new(false);

/// What a body is like to drive on: its grip, its drag and whether it is magnetic.
///
/// Use it as the physics material of a body or a `GridMap`. For a CSG shape, or for one `CollisionShape3D` of a body, put it
/// in that node's metadata `trackbound_ground`. A body that has none grips by its `friction`.
#[derive(GodotClass)]
#[class(tool, init, base = PhysicsMaterial)]
pub struct TrackboundGround {
    /// The factor that scales the friction of tyres.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    grip: f32,
    /// What the ground adds to the tyres' rolling friction. Grass is about 0.1, and deep sand 0.3.
    #[export(range = (0.0, 1.0, 0.001, or_greater))]
    rolling_drag: f32,
    /// Whether down is into the ground, for a vehicle with a magnet.
    #[export]
    #[var(set)]
    magnet: bool,
    /// The word that wheels report while they stand on the ground, such as `grass`.
    #[export]
    pub tag: GString,
    base: Base<PhysicsMaterial>,
}

#[godot_api]
impl TrackboundGround {
    #[func]
    fn set_magnet(&mut self, value: bool) {
        self.magnet = value;
        HAS_ANY_MAGNET.fetch_or(value, Ordering::Relaxed);
    }

    pub fn material(&self) -> GroundMaterial {
        GroundMaterial::default().with_grip(self.grip).with_rolling_drag(self.rolling_drag).with_magnet(self.magnet)
    }
}

pub fn has_any_magnet() -> bool {
    HAS_ANY_MAGNET.load(Ordering::Relaxed)
}

/// The ground in a `node`'s metadata.
pub fn own_ground_of(node: &Gd<Node>) -> Option<Gd<TrackboundGround>> {
    let name = StringName::from(METADATA);
    if node.has_meta(&name) { node.get_meta(&name).try_to().ok() } else { None }
}

/// The ground of a `node`: that of its metadata, or else its physics material.
pub fn ground_of(node: &Gd<Node>) -> Option<Gd<TrackboundGround>> {
    let material = || match node.clone().try_cast::<StaticBody3D>() {
        Ok(fixed) => fixed.get_physics_material_override(),
        Err(node) => match node.try_cast::<RigidBody3D>() {
            Ok(rigid) => rigid.get_physics_material_override(),
            Err(node) => node.try_cast::<GridMap>().ok()?.get_physics_material(),
        },
    };
    own_ground_of(node).or_else(|| material()?.try_cast().ok())
}
