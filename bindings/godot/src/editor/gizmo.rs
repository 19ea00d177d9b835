//! Draws a track's handles, zones and faults in the 3D view.

use godot::classes::{Camera3D, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;
use trackbound::glam::DVec3;
use trackbound::track::{Kind, Place, Track};

use super::handles::{Handle, Purpose, Station};
use crate::convert::{ToCore, ToEngine};
use crate::nodes::track::TrackboundTrack3D;

const LINE_COLOUR: Color = Color::from_rgb(0.35, 0.8, 1.0);
const FAULT_COLOUR: Color = Color::from_rgb(1.0, 0.15, 0.1);
/// A guide's edges are drawn in no more than this many steps, of at least a metre.
const MOST_STEPS: f64 = 2000.0;
/// A fault's flag is this many metres tall.
const FLAG_HEIGHT: f64 = 8.0;
/// A fault's flag is drawn as this many lines, which fill it in.
const FLAG_LINES: u8 = 24;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct TrackboundGizmoPlugin {
    /// The station whose handle is being dragged and the curve's tilt there, as they were when the drag began.
    dragged: Option<(Station, f32)>,
    base: Base<EditorNode3DGizmoPlugin>,
}

impl TrackboundGizmoPlugin {
    pub fn with_materials() -> Gd<Self> {
        let mut plugin = Self::new_gd();
        plugin.create_material("lines", LINE_COLOUR);
        plugin.create_handle_material("handles");
        let mut faults = godot::classes::StandardMaterial3D::new_gd();
        faults.set_shading_mode(godot::classes::base_material_3d::ShadingMode::UNSHADED);
        faults.set_albedo(FAULT_COLOUR);
        plugin.add_material("faults", &faults);
        plugin
    }
}

fn track_of(gizmo: Option<&Gd<EditorNode3DGizmo>>) -> Option<Gd<TrackboundTrack3D>> {
    gizmo?.get_node_3d()?.try_cast().ok()
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for TrackboundGizmoPlugin {
    fn get_gizmo_name(&self) -> GString {
        "TrackboundTrack3D".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<TrackboundTrack3D>().is_ok())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some((mut node, mut gizmo)) = track_of(gizmo.as_ref()).zip(gizmo) else { return };
        gizmo.clear();
        let Some(drawn) = node.bind_mut().drawn() else { return };
        let Some(track) = drawn.stage.tracks.tracks().first() else { return };
        let to_node = node.get_global_transform().affine_inverse() * node.bind().placement();
        let packed =
            |points: &[DVec3]| points.iter().map(|point| to_node * point.to_engine()).collect::<PackedVector3Array>();

        let purposes = if node.bind().has("width") { &[Purpose::Width, Purpose::Bank][..] } else { &[Purpose::Bank] };
        let mut lines = outlines(track);
        let mut positions = Vec::new();
        let mut ids = PackedInt32Array::new();
        for (point, station) in Station::all_of(&mut node).iter().enumerate() {
            lines.extend([station.position(Purpose::Bank), station.position(Purpose::Width)]);
            for &purpose in purposes {
                positions.push(station.position(purpose));
                ids.push(Handle { point, purpose }.id());
            }
        }
        let flags: Vec<DVec3> =
            node.bind().fault_watch.faults.iter().flat_map(|fault| flag(track, fault.distance)).collect();

        let plugin = self.base();
        for (name, points) in [("lines", lines), ("faults", flags)].into_iter().filter(|(_, points)| !points.is_empty())
        {
            if let Some(material) = plugin.get_material_ex(name).gizmo(&gizmo).done() {
                gizmo.add_lines(&packed(&points), &material);
            }
        }
        if let Some(material) = plugin.get_material_ex("handles").gizmo(&gizmo).done().filter(|_| !ids.is_empty()) {
            gizmo.add_handles(&packed(&positions), &material, &ids);
        }
    }

    fn get_handle_name(&self, _: Option<Gd<EditorNode3DGizmo>>, id: i32, _: bool) -> GString {
        let Handle { point, purpose } = Handle::of(id);
        GString::from(&format!("{} at point {point}", if purpose == Purpose::Width { "Width" } else { "Bank" }))
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, id: i32, _: bool) -> Variant {
        track_of(gizmo.as_ref()).and_then(|node| value_of(&node, Handle::of(id))).unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _: bool,
        camera: Option<Gd<Camera3D>>,
        point: Vector2,
    ) {
        if let Some((node, camera)) = track_of(gizmo.as_ref()).zip(camera) {
            self.drag(node, Handle::of(id), camera.project_ray_origin(point), camera.project_ray_normal(point));
        }
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        id: i32,
        _: bool,
        restore: Variant,
        cancel: bool,
    ) {
        self.dragged = None;
        if let Some(node) = track_of(gizmo.as_ref()) {
            commit(node, Handle::of(id), &restore, cancel);
        }
    }
}

impl TrackboundGizmoPlugin {
    /// Moves a `handle` of a track's `node` as near as it can go to a global ray.
    fn drag(
        &mut self,
        mut node: Gd<TrackboundTrack3D>,
        handle: Handle,
        origin: Vector3,
        direction: Vector3,
    ) -> Option<()> {
        let mut curve = node.get_curve()?;
        if self.dragged.is_none() {
            let station = Station::all_of(&mut node).into_iter().nth(handle.point)?;
            self.dragged = Some((station, curve.get_point_tilt(handle.point as i32)));
        }
        let (station, tilt) = self.dragged.as_ref()?;
        let to_track = node.bind().placement().affine_inverse();
        let origin = (to_track * origin).to_core().as_dvec3();
        let direction = (to_track.basis * direction).to_core().as_dvec3().normalize();
        match handle.purpose {
            Purpose::Width => {
                let width = station.width_towards(origin, direction)?;
                let mut widths = node.bind().point_widths.clone();
                widths.resize(widths.len().max(handle.point + 1));
                widths[handle.point] = width as f32;
                node.bind_mut().set_point_widths(widths);
            }
            Purpose::Bank => {
                curve.set_point_tilt(handle.point as i32, tilt + station.turn_towards(origin, direction)? as f32)
            }
        }
        Some(())
    }
}

/// What a `handle` of a track's `node` sets: all the widths, or one tilt.
fn value_of(node: &Gd<TrackboundTrack3D>, handle: Handle) -> Option<Variant> {
    match handle.purpose {
        Purpose::Width => Some(PackedFloat32Array::from(node.bind().point_widths.as_slice()).to_variant()),
        Purpose::Bank => Some(node.get_curve()?.get_point_tilt(handle.point as i32).to_variant()),
    }
}

/// Ends a drag of a `handle` that began at a value to `restore`, as a step that can be undone. A `cancel` undoes it now.
fn commit(node: Gd<TrackboundTrack3D>, handle: Handle, restore: &Variant, cancel: bool) -> Option<()> {
    let now = value_of(&node, handle)?;
    let (name, mut object, method, first): (_, Gd<Object>, _, _) = match handle.purpose {
        Purpose::Width => ("Set Track Width", node.upcast(), "set_point_widths", None),
        Purpose::Bank => {
            ("Set Track Bank", node.get_curve()?.upcast(), "set_point_tilt", Some((handle.point as i32).to_variant()))
        }
    };
    let arguments = |value: &Variant| first.iter().chain([value]).cloned().collect::<Vec<_>>();
    if cancel {
        object.call(method, &arguments(restore));
        return Some(());
    }
    let mut history = EditorInterface::singleton().get_editor_undo_redo()?;
    history.create_action(name);
    history.add_do_method(&object, method, &arguments(&now));
    history.add_undo_method(&object, method, &arguments(restore));
    history.commit_action_ex().execute(false).done();
    Some(())
}

/// The two ends of each line that shows what a `track` does not draw itself: its zones' ends, and a guide's edges.
fn outlines(track: &Track) -> Vec<DVec3> {
    let edges = |distance: f64| {
        let section = track.section(distance);
        [-section.left, section.right].map(|offset| track.surface(Place::new(distance, offset, 0.0)).position)
    };
    let ranges = (0..track.zones().len()).filter_map(|index| track.zone_range(index));
    let mut lines: Vec<DVec3> = ranges.flat_map(|range| [range.start, range.end]).flat_map(edges).collect();
    if track.kind() == Kind::Guide {
        let steps = track.length().clamp(1.0, MOST_STEPS).floor();
        for step in 0..steps as u32 {
            let [near, far] = [step, step + 1].map(|step| edges(track.length() * f64::from(step) / steps));
            lines.extend([near[0], far[0], near[1], far[1]]);
        }
    }
    lines
}

/// The two ends of each line of a flag that stands a `distance` along a `track`.
fn flag(track: &Track, distance: f64) -> Vec<DVec3> {
    let frame = track.frame(distance);
    let on_pole = |share: f64| frame.position + frame.up * (FLAG_HEIGHT * share);
    let mut lines = vec![frame.position, on_pole(1.0)];
    // The flag is a cross of four pennants, so that it shows from every side.
    for side in [frame.right, -frame.right, frame.forward, -frame.forward] {
        let tip = on_pole(0.85) + side * (0.2 * FLAG_HEIGHT);
        lines.extend(
            (0..=FLAG_LINES).flat_map(|line| [on_pole(0.7 + 0.3 * f64::from(line) / f64::from(FLAG_LINES)), tip]),
        );
    }
    lines
}
