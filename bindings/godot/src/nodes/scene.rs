//! A scene or a track from a file.

use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{FileAccess, Material, ResourceUid};
use godot::prelude::*;
use trackbound::check::check_tracks;
use trackbound::glam::Mat3;
use trackbound::scene::{Overrides, Scene, Stage};
use trackbound::view::Colour;
use trackbound_io::Document;
use trackbound_tools::load;

use super::fittings::Fittings;
use super::ride_section::TrackboundRideSection3D;
use super::train::TrackboundTrain3D;
use super::vehicle::TrackboundVehicle3D;
use super::zone::TrackboundZone3D;
use crate::convert::Split;
use crate::editor::faults;
use crate::log::{self, Problem};
use crate::world::{Arrival, Baked, Membership, PropBody, TrackOwner};

/// The bytes of the file at a `path`, which may be in the project, in its pack or on the disk.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Joining paths leaves one slash after a scheme.
    let path = path.to_string_lossy().replace('\\', "/");
    let path = match ["res:/", "user:/"].into_iter().find_map(|scheme| Some((scheme, path.strip_prefix(scheme)?))) {
        Some((scheme, rest)) => format!("{scheme}/{}", rest.trim_start_matches('/')),
        None => ResourceUid::ensure_path(&path).to_string(),
    };
    let file = FileAccess::open(&path, godot::classes::file_access::ModeFlags::READ);
    let mut file = file.ok_or_else(|| match FileAccess::get_open_error() {
        godot::global::Error::ERR_FILE_NOT_FOUND => io::ErrorKind::NotFound.into(),
        other => io::Error::other(format!("{other:?}")),
    })?;
    let length = file.get_length() as i64;
    Ok(file.get_buffer(length).to_vec())
}

/// All that a file has: its tracks, its props, and its vehicles and trains.
///
/// It reads Trackbound's scenes, and tracks from CSV, GPX, NoLimits, OBJ, glTF and the other formats of the manual. What
/// it has read is saved with the node, so an exported game needs no other file. In the editor it follows the file.
///
/// In a game it gets a child for each vehicle, train, zone and ride section. It may be moved and turned, but not scaled.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TrackboundScene3D {
    /// The file to read. It may also be the name of a built-in scene, such as `circuit`.
    #[export]
    #[var(set, hint = FILE_PATH)]
    file: GString,
    /// The name of the one curve to take from a file that has several. With none, all are taken.
    #[export]
    #[var(set)]
    curve_name: GString,
    /// Whether the file's vehicles and trains are added when the game runs, and its race is run.
    #[export]
    #[var(set)]
    #[init(val = true)]
    spawn_vehicles: bool,
    /// Whether the tracks and the props are drawn.
    #[export]
    #[var(set)]
    #[init(val = true)]
    default_look: bool,
    /// The material of the roads and the rails.
    #[export]
    #[var(set)]
    material: Option<Gd<Material>>,
    /// The layers of the tracks' collider and of the props.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_layer: u32,
    /// The scene that was last read, as JSON. It is what an exported game runs.
    #[var(set, usage_flags = [STORAGE])]
    imported: GString,

    /// The stage that the node shows, and whether that is of the file as it is now named.
    stage: Option<Arc<Stage>>,
    is_read: bool,
    /// Each file that the scene was read from, and when that was changed.
    watched: Vec<(GString, u64)>,
    warnings: Vec<GString>,
    baked: Option<Rc<Baked>>,
    is_bake_asked: bool,
    /// The children that stand for what the file has.
    spawned: Vec<InstanceId>,
    membership: Option<Membership>,
    problem: Problem,
    base: Base<Node3D>,
}

accessors! {
    TrackboundScene3D {
        #[func]
        fn set_file(&mut self, value: GString) {
            self.file = value;
            self.forget_import();
        }

        #[func]
        fn set_curve_name(&mut self, value: GString) {
            self.curve_name = value;
            self.forget_import();
        }

        #[func]
        fn set_imported(&mut self, value: GString) {
            self.imported = value;
            self.is_read = false;
            self.invalidate();
        }

        /// Returns what is wrong with the file, or an empty string.
        #[func]
        fn get_error(&self) -> GString {
            self.problem.warning().unwrap_or_default()
        }

        #[func]
        fn _bake(&mut self) {
            if std::mem::take(&mut self.is_bake_asked) && self.base().is_inside_tree() {
                self.bake();
            }
        }
    }

    set_spawn_vehicles(spawn_vehicles: bool),
    set_default_look(default_look: bool),
    set_material(material: Option<Gd<Material>>),
    set_collision_layer(collision_layer: u32),
}

#[godot_api]
impl INode3D for TrackboundScene3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                let node = self.to_gd();
                self.membership = Membership::join(&node.clone().upcast(), Arrival::Tracks(TrackOwner::Scene(node)));
                self.base_mut().set_process_internal(log::is_in_editor());
            }
            Node3DNotification::POST_ENTER_TREE if self.baked.is_none() || self.is_bake_asked => self.bake(),
            Node3DNotification::EXIT_TREE => self.membership = None,
            Node3DNotification::INTERNAL_PROCESS if super::is_time_to_look() && self.has_file_changed() => {
                self.is_read = false;
                self.invalidate();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let no_file = self.file.is_empty().then(|| "Choose a file.".into());
        no_file.into_iter().chain(self.problem.warning()).chain(self.warnings.iter().cloned()).collect()
    }
}

impl TrackboundScene3D {
    /// A node that has a `stage`, and draws nothing.
    #[cfg(feature = "conformance")]
    pub fn of_stage(stage: Stage) -> Gd<Self> {
        let mut node = Self::new_alloc();
        let mut scene = node.bind_mut();
        scene.stage = Some(stage.into());
        scene.is_read = true;
        scene.default_look = false;
        drop(scene);
        node
    }

    #[cfg(feature = "conformance")]
    pub fn membership(&self) -> Option<&Membership> {
        self.membership.as_ref()
    }

    pub fn baked(&self) -> Option<Rc<Baked>> {
        self.baked.clone()
    }

    fn forget_import(&mut self) {
        // The editor keeps the last scene that was right, until another has been read.
        if !log::is_in_editor() || self.file.is_empty() {
            self.imported = GString::new();
        }
        self.is_read = false;
        self.invalidate();
    }

    fn invalidate(&mut self) {
        if !std::mem::replace(&mut self.is_bake_asked, true) && self.base().is_inside_tree() {
            Callable::from_object_method(&self.to_gd(), "_bake").call_deferred(&[]);
        }
    }

    fn has_file_changed(&self) -> bool {
        self.watched.iter().any(|(path, time)| modified_time(path) != *time)
    }

    /// Reads the file if this is the editor, or if nothing has been imported. Otherwise it builds what was imported.
    fn read(&mut self) {
        self.is_read = true;
        let node = self.to_gd().upcast();
        let must_import = !self.file.is_empty() && (log::is_in_editor() || self.imported.is_empty());
        let imported = must_import.then(|| self.import());
        self.stage = match imported {
            Some(Ok(stage)) => self.problem.note(&node, Ok::<_, String>(stage.into())),
            Some(Err(cause)) => {
                self.problem.note(&node, Err::<(), _>(cause));
                self.build_imported().ok().flatten()
            }
            None => {
                let outcome = self.build_imported();
                self.problem.note(&node, outcome).flatten()
            }
        };
    }

    fn import(&mut self) -> Result<Stage, String> {
        let name = ResourceUid::ensure_path(&self.file).to_string();
        let curve = Some(self.curve_name.to_string()).filter(|name| !name.is_empty());
        let mut watched = Vec::new();
        let mut fetch = |path: &Path| {
            let shown = GString::from(&*path.to_string_lossy());
            watched.push((shown.clone(), modified_time(&shown)));
            read_file(path)
        };
        let document = Document::built_in(&name).map_or_else(
            || {
                let bytes = fetch(Path::new(&name))
                    .map_err(|cause| trackbound_io::Error::unreadable(Path::new(&name), &cause))?;
                Document::from_bytes(&name, &bytes, curve.as_deref(), &mut fetch)
            },
            Ok,
        );
        self.watched = watched;
        self.warnings.clear();
        let mut document = document.map_err(|error| error.to_string())?;
        let stage = load::build(&mut document, &Overrides::default()).map_err(|error| error.to_string())?;
        let scene = document.scene().resolved().map_err(|error| document.locate(&error).to_string())?;
        self.imported = serde_json::to_string(&scene).map_err(|error| error.to_string())?.as_str().into();
        if log::is_in_editor() {
            let of_file = load::warnings(&document, &stage, "`trackbound info` lists them all");
            self.warnings =
                of_file.iter().map(GString::from).chain(faults::warnings(&check_tracks(&stage.tracks))).collect();
        }
        Ok(stage)
    }

    fn build_imported(&self) -> Result<Option<Arc<Stage>>, String> {
        if self.imported.is_empty() {
            return Ok(None);
        }
        let damaged =
            |error: &dyn std::fmt::Display| format!("what was imported from {} is damaged: {error}", self.file);
        let scene: Scene = serde_json::from_str(&self.imported.to_string()).map_err(|error| damaged(&error))?;
        scene.build().map(|stage| Some(stage.into())).map_err(|error| damaged(&error))
    }

    /// Makes the node's children anew.
    fn bake(&mut self) {
        self.is_bake_asked = false;
        if !self.is_read {
            self.read();
        }
        let fittings = Fittings {
            is_drawn: self.default_look,
            material: self.material.clone(),
            barrier_material: None,
            collision_layer: self.collision_layer,
        };
        let has_riders = self.spawn_vehicles && !log::is_in_editor();
        let stage = self.stage.clone();
        let old = std::mem::take(&mut self.spawned);
        let mut node = self.to_gd().upcast::<Node3D>();
        // The new children tell this node of themselves, so it must not be borrowed.
        let lent = self.base_mut();
        for mut child in old.into_iter().filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok()) {
            if let Some(mut parent) = child.get_parent() {
                parent.remove_child(&child);
            }
            child.queue_free();
        }
        let stretch = Split::of(node.get_global_transform()).map_or(Mat3::IDENTITY, |split| split.stretch);
        let mut spawner = Spawner { holder: Fittings::new_holder(&mut node, stretch), node, spawned: Vec::new() };
        let baked = stage.map(|stage| spawner.spawn(stage, &fittings, has_riders));
        spawner.node.update_configuration_warnings();
        drop(lent);
        self.baked = baked.map(Rc::new);
        self.spawned = spawner.spawned;
    }
}

/// When the file at a `path` was last changed, or 0 if there is none.
fn modified_time(path: &GString) -> u64 {
    if FileAccess::file_exists(path) { FileAccess::get_modified_time(path) } else { 0 }
}

/// Makes the nodes of a stage.
struct Spawner {
    node: Gd<Node3D>,
    /// The hidden child that has the meshes and the colliders.
    holder: Gd<Node3D>,
    /// The children that a game can see.
    spawned: Vec<InstanceId>,
}

impl Spawner {
    fn spawn(&mut self, stage: Arc<Stage>, fittings: &Fittings, has_riders: bool) -> Baked {
        let collider = fittings.add(&mut self.holder, &stage);
        let mut props = Vec::new();
        for prop in &stage.props {
            let mut made = PropBody::new(prop, fittings.is_drawn);
            made.body.set_collision_layer(fittings.collision_layer);
            made.body.set_collision_mask(fittings.collision_layer);
            self.holder.add_child(&made.body);
            props.push(made);
        }
        let mut baked = Baked {
            stage: stage.clone(),
            collider,
            zones: Vec::new(),
            sections: Vec::new(),
            props,
            has_race: has_riders,
        };
        if log::is_in_editor() {
            return baked;
        }
        for track in stage.tracks.tracks() {
            let zones = track.zones().iter().enumerate();
            baked
                .zones
                .push(zones.map(|(index, zone)| self.add(TrackboundZone3D::of_zone(track, index, zone), "")).collect());
        }
        for (track, section) in
            stage.sections.iter().filter_map(|(id, section)| Some((stage.tracks.get(*id)?, section)))
        {
            baked.sections.push(self.add(TrackboundRideSection3D::of_section(track, section), ""));
        }
        if has_riders {
            self.add_riders(&stage, fittings.is_drawn);
        }
        baked
    }

    fn add_riders(&mut self, stage: &Stage, is_drawn: bool) {
        let scene = self.node.instance_id();
        for (index, entrant) in stage.entrants.iter().enumerate() {
            self.add(TrackboundVehicle3D::of_entrant(scene, entrant, Colour::livery(index), is_drawn), &entrant.name);
        }
        for (index, train) in stage.trains.iter().enumerate() {
            // The first livery is red, and a train must stand out from its red rails.
            self.add(TrackboundTrain3D::of_entrant(scene, train, Colour::livery(1 + index)), &train.name);
        }
    }

    /// Adds a `child`, under a `name` if that is not empty.
    fn add(&mut self, child: Gd<impl Inherits<Node>>, name: &str) -> InstanceId {
        let mut child = child.upcast::<Node>();
        if !name.is_empty() {
            child.set_name(name);
        }
        self.node.add_child_ex(&child).force_readable_name(true).done();
        self.spawned.push(child.instance_id());
        child.instance_id()
    }
}
