//! A scene or a track from a file.

pub mod import;
mod spawner;

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{EditorInterface, FileAccess, Material, Os, ProjectSettings};
use godot::prelude::*;
use trackbound::check::check_tracks;
use trackbound::scene::{Scene, Stage};
use trackbound_tools::load;

use self::import::{Import, Origin};
use self::spawner::Spawner;
use super::fittings::Fittings;
use crate::convert::{Split, ToCore};
use crate::editor::faults;
use crate::files::modified_time;
use crate::log::{self, Problem};
use crate::world::{Arrival, Baked, Membership, TrackOwner};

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
        let exported = self.origin().exported_path();
        if FileAccess::file_exists(&exported) {
            self.imported = FileAccess::get_file_as_string(&exported);
        }
        // A game that is run from the editor may be of a scene that was last saved before its file changed.
        let may_be_newer = Os::singleton().has_feature("editor") && FileAccess::file_exists(&self.file);
        let must_import = !self.file.is_empty() && (log::is_in_editor() || may_be_newer || self.imported.is_empty());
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

    fn origin(&self) -> Origin {
        Origin { file: self.file.clone(), curve_name: self.curve_name.clone() }
    }

    fn import(&mut self) -> Result<Stage, String> {
        self.watched.clear();
        self.warnings.clear();
        let Import { document, stage, json } = self.origin().import(|path| {
            let shown = GString::from(&*path.to_string_lossy());
            self.watched.push((shown.clone(), modified_time(&shown)));
        })?;
        let has_changed = std::mem::replace(&mut self.imported, json.clone()) != json;
        if log::is_in_editor() {
            if has_changed {
                EditorInterface::singleton().mark_scene_as_unsaved();
            }
            let of_file = load::warnings(&document, &stage, "`trackbound info` lists them all");
            self.warnings =
                of_file.iter().map(GString::from).chain(faults::warnings(&check_tracks(&stage.tracks))).collect();
            self.warnings.extend(gravity_warning(&stage));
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
        let is_same = |old: &Rc<Baked>| {
            stage.as_ref().is_some_and(|new| Arc::ptr_eq(new, &old.stage)) && old.has_race == has_riders
        };
        let kept = self.baked.clone().filter(is_same);
        let mut node = self.to_gd().upcast::<Node3D>();
        // The new children tell this node of themselves, so it must not be borrowed.
        let lent = self.base_mut();
        let stretch = Split::stretch_of(node.get_global_transform());
        let mut spawner = Spawner { holder: Fittings::new_holder(&mut node, stretch), node };
        if kept.is_none() {
            spawner.remove_spawned();
        }
        let baked = stage.map(|stage| spawner.spawn(stage, &fittings, has_riders, kept.as_deref()));
        spawner.node.update_configuration_warnings();
        drop(lent);
        self.baked = baked.map(Rc::new);
        Membership::tell(self.membership.as_ref());
    }
}

/// Says so if a `stage` was designed for another gravity than the project's, which is the one that it runs in.
fn gravity_warning(stage: &Stage) -> Option<GString> {
    /// Godot's own default is this near to standard gravity, as a share of that.
    const TOLERANCE: f32 = 0.001;

    let setting = |name: &str| ProjectSettings::singleton().get_setting(name);
    let direction = setting("physics/3d/default_gravity_vector").try_to::<Vector3>().ok()?;
    let own = direction.to_core() * setting("physics/3d/default_gravity").try_to_relaxed::<f32>().ok()?;
    let of_file = stage.gravity.as_vec3();
    let differs = own.distance(of_file) > TOLERANCE * of_file.length();
    differs.then(|| {
        format!("The file's gravity is {of_file}, but it runs in the project's, which is {own}.").as_str().into()
    })
}
