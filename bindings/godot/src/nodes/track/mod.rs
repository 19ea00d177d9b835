//! A road, a rail, a coaster or a guide, drawn as a path.

mod drawing;
mod queries;
mod widths;

use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{IPath3D, Material, Path3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use trackbound::check::FaultKind;
use trackbound::glam::Mat3;
use trackbound::track::Section;
use trackbound_io::GodotCurve;

pub use self::drawing::Drawn;
use self::widths::WidthMemory;
use super::fittings::Fittings;
use super::parent_of;
use crate::convert::{SAME_STRETCH, Split};
use crate::editor::faults::FaultWatch;
use crate::log::{self, Problem};
use crate::world::{Arrival, Baked, Membership, TrackOwner};

/// Each property that only some kinds of track have, with those kinds.
const PROPERTY_KINDS: [(&str, &[&str]); 9] = [
    ("width", &["road", "guide"]),
    ("point_widths", &["road", "guide"]),
    ("barrier_height", &["road"]),
    ("barrier_material", &["road"]),
    ("curl", &["road"]),
    ("magnet", &["road"]),
    ("design_speed", &["road", "coaster"]),
    ("heartline", &["coaster"]),
    ("one_way", &["rail"]),
];

/// A road, a rail, a coaster's track or a guide, along its curve. It has its own mesh and collider.
///
/// The curve's tilts bank it, and a curve that is `closed` is a circuit. Vehicles feel the exact surface, and no triangles.
/// Add [TrackboundZone3D] and [TrackboundRideSection3D] nodes as its children.
///
/// It may be changed or moved at any time, under whatever is on it. That builds it anew, so for ground that moves on every
/// tick, use an `AnimatableBody3D`.
#[derive(GodotClass)]
#[class(tool, init, base = Path3D)]
pub struct TrackboundTrack3D {
    /// What the track is for. A `road` is driven, a `rail` is ground, and a `coaster` carries trains. A `guide` has nothing to
    /// stand on: it gives laps, respawns and the automatic driver to a level of your own.
    #[export]
    #[var(set, hint = ENUM, hint_string = "road,rail,coaster,guide")]
    #[init(val = "road".into())]
    kind: GString,
    /// Whether the track is the smoothest line through the curve's points. Their handles are then not used, and no bend
    /// begins with a jolt.
    #[export]
    #[var(set)]
    spline: bool,
    /// The width from edge to edge.
    #[export(range = (0.1, 50.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Section::default().width())]
    pub width: f64,
    /// The width at each of the curve's points, in metres. One that is 0 or missing is [member width]. The handles on the
    /// road's right edge set these.
    #[export]
    #[var(set)]
    pub point_widths: PackedFloat32Array,
    /// The height of the barriers on the edges. 0 is none.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Section::default().left_barrier)]
    barrier_height: f64,
    /// How far the road curls from edge to edge, in degrees. 180 is a half pipe, 360 is the inside of a pipe, and −360 is
    /// its outside.
    #[export(range = (-360.0, 360.0, 0.1, degrees))]
    #[var(set)]
    curl: f64,
    /// Whether down is into the road, so that a vehicle can drive on walls and upside down.
    #[export]
    #[var(set)]
    magnet: bool,
    /// Whether the curve's tilts are measured from the horizon. If not, they are measured as Godot does, from an up that is
    /// carried along the curve, and the track matches a `PathFollow3D`.
    #[export]
    #[var(set)]
    #[init(val = true)]
    keep_level: bool,
    /// The speed that the bends are banked for, on top of the curve's tilts. 0 is no such banking.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    design_speed: f64,
    /// How far the riders' hearts are above the rails.
    #[export(range = (-3.0, 3.0, 0.01, or_less, or_greater, suffix = "m"))]
    #[var(set)]
    heartline: f64,
    /// Whether the rail is only ridden from its first point towards its last.
    #[export]
    #[var(set)]
    one_way: bool,
    /// Any other keys that a track of a scene's file may have, such as `{"strips": [{"kind": "kerb"}]}`.
    #[export]
    #[var(set)]
    keys: VarDictionary,

    /// Whether the track is drawn. Turn it off if you have modelled it yourself.
    #[export_group(name = "Look")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    default_look: bool,
    /// The material of the road or the rails. U runs from 0 to 1 across a road, and V is in metres along it.
    #[export]
    #[var(set)]
    material: Option<Gd<Material>>,
    /// The material of the barriers.
    #[export]
    #[var(set)]
    barrier_material: Option<Gd<Material>>,
    /// The layers of the track's collider, which crates and characters land on. Vehicles drive on every road, whatever its
    /// layers. With none, there is no collider.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_layer: u32,

    /// The track that the properties describe. It is `None` if they have changed since it was drawn.
    drawn: Option<Option<Rc<Drawn>>>,
    baked: Option<Rc<Baked>>,
    is_baked: bool,
    is_bake_asked: bool,
    /// The stretch of the node's transform when it was last looked at.
    #[init(val = Mat3::IDENTITY)]
    stretch: Mat3,
    /// The curve that the track was last drawn from.
    last_curve: Option<GodotCurve>,
    width_memory: WidthMemory,
    membership: Option<Membership>,
    problem: Problem,
    pub fault_watch: FaultWatch,
    base: Base<Path3D>,
}

accessors! {
    TrackboundTrack3D {
        /// The track has been built anew.
        #[signal]
        fn rebuilt();

        #[func]
        fn set_kind(&mut self, value: GString) {
            self.kind = value;
            self.invalidate();
            self.base_mut().notify_property_list_changed();
        }
    }

    set_spline(spline: bool),
    set_width(width: f64),
    set_point_widths(point_widths: PackedFloat32Array),
    set_barrier_height(barrier_height: f64),
    set_curl(curl: f64),
    set_magnet(magnet: bool),
    set_keep_level(keep_level: bool),
    set_design_speed(design_speed: f64),
    set_heartline(heartline: f64),
    set_one_way(one_way: bool),
    set_keys(keys: VarDictionary),
    set_default_look(default_look: bool),
    set_material(material: Option<Gd<Material>>),
    set_barrier_material(barrier_material: Option<Gd<Material>>),
    set_collision_layer(collision_layer: u32),
}

#[godot_api(secondary)]
impl TrackboundTrack3D {
    #[func]
    fn _follow_curve(&mut self) {
        if log::is_in_editor() {
            let points = self.points();
            if let Some(widths) = self.width_memory.follow(points, self.point_widths.as_slice(), self.width as f32) {
                self.point_widths = widths.into();
            }
        }
        self.invalidate();
    }

    #[func]
    fn _bake(&mut self) {
        self.is_bake_asked = false;
        self.baked();
    }
}

#[godot_api]
impl IPath3D for TrackboundTrack3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::POST_ENTER_TREE => _ = self.baked(),
            Node3DNotification::EXIT_TREE => self.membership = None,
            Node3DNotification::CHILD_ORDER_CHANGED if self.has_other_children() => self.invalidate(),
            Node3DNotification::TRANSFORM_CHANGED => self.follow_stretch(),
            Node3DNotification::INTERNAL_PROCESS if log::is_in_editor() && super::is_time_to_look() => {
                self.watch_faults()
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_line = self.base().get_curve().is_some_and(|curve| curve.get_point_count() > 1);
        let no_line = (!has_line).then(|| "Draw a curve of two points or more.".into());
        let has_jolt = self.fault_watch.faults.iter().any(|fault| fault.kind == FaultKind::SuddenCurvature);
        let advice =
            (has_jolt && !self.spline).then(|| "Turn on Spline for a line that has no jolts at its points.".into());
        no_line.into_iter().chain(self.problem.warning()).chain(advice).chain(self.fault_watch.warnings()).collect()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if !self.has(&property.property_name.to_string()) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

/// Has the track that a `child` belongs to built again.
pub fn invalidate_track(child: &Node) {
    if let Some(mut track) = parent_of::<TrackboundTrack3D>(child) {
        track.bind_mut().invalidate();
    }
}

impl TrackboundTrack3D {
    /// Whether this kind of track has a `property`.
    pub fn has(&self, property: &str) -> bool {
        let kinds = PROPERTY_KINDS.iter().find(|(name, _)| *name == property);
        kinds.is_none_or(|(_, kinds)| kinds.iter().any(|kind| self.kind == *kind))
    }

    fn enter(&mut self) {
        let node = self.to_gd();
        let listener = Callable::from_object_method(&node, "_follow_curve");
        if !node.is_connected("curve_changed", &listener) {
            self.base_mut().connect("curve_changed", &listener);
        }
        self.base_mut().set_notify_transform(true);
        if log::is_in_editor() {
            self.base_mut().set_process_internal(true);
            self.width_memory = WidthMemory::new(self.points());
        }
        self.follow_stretch();
        self.invalidate();
        self.membership = Membership::join(&node.clone().upcast(), Arrival::Tracks(TrackOwner::Track(node)));
    }

    fn follow_stretch(&mut self) {
        let stretch = Split::stretch_of(self.base().get_global_transform());
        if !stretch.abs_diff_eq(self.stretch, SAME_STRETCH) {
            self.stretch = stretch;
            self.invalidate();
        }
    }

    /// Has the track built again, once the script that has changed it has run.
    pub fn invalidate(&mut self) {
        self.drawn = None;
        self.is_baked = false;
        Membership::tell(self.membership.as_ref());
        if self.base().is_inside_tree() && !std::mem::replace(&mut self.is_bake_asked, true) {
            Callable::from_object_method(&self.to_gd(), "_bake").call_deferred(&[]);
        }
    }

    /// The track with its meshes and its collider. While its properties are wrong, it is the last that was right.
    pub fn baked(&mut self) -> Option<Rc<Baked>> {
        if std::mem::replace(&mut self.is_baked, true) {
            return self.baked.clone();
        }
        let drawn = self.drawn();
        if drawn.is_none() && self.problem.warning().is_some() {
            return self.baked.clone();
        }
        let fittings = Fittings {
            is_drawn: self.default_look,
            material: self.material.clone(),
            barrier_material: self.barrier_material.clone(),
            collision_layer: self.collision_layer,
        };
        let stretch = self.stretch;
        let mut node = self.to_gd().upcast::<Node3D>();
        // The new children tell this node of themselves, so it must not be borrowed.
        let lent = self.base_mut();
        let mut holder = Fittings::new_holder(&mut node, stretch);
        let baked = drawn.map(|drawn| Baked {
            collider: fittings.add(&mut holder, &drawn.stage),
            stage: drawn.stage.clone(),
            zones: vec![drawn.zones.clone()],
            sections: drawn.sections.clone(),
            props: Vec::new(),
            has_race: false,
        });
        if log::is_in_editor() {
            node.update_gizmos();
            node.update_configuration_warnings();
        }
        node.call_deferred("emit_signal", &["rebuilt".to_variant()]);
        drop(lent);
        self.baked = baked.map(Rc::new);
        self.baked.clone()
    }

    /// Checks the track in the background, and shows any faults that the last check has found.
    fn watch_faults(&mut self) {
        let stage = self.stage_to_check();
        if self.fault_watch.follow(stage) {
            self.base_mut().update_gizmos();
            self.base_mut().update_configuration_warnings();
        }
    }
}
