//! A car, a bike, a hovercraft or a lorry.

mod acts;
mod assembly;
mod own_shapes;
pub mod parts;
mod readings;
mod rig;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use trackbound::Error;
use trackbound::race::{Driver, Entrant, Temperament};
use trackbound::sim::RacerId;
use trackbound::vehicle::Settings;
use trackbound::view::Colour;

use self::assembly::{Assembly, Recipe};
use self::own_shapes::OwnShapes;
use self::rig::{Rig, Style};
use super::children_of;
use super::controls::HeldControls;
use super::driver::TrackboundDriver;
use crate::convert::{ToCore, ToEngine};
use crate::log::{self, Problem};
use crate::mirror::OWN_BODY;
use crate::resources::revision::Watch;
use crate::resources::settings::{DEFAULT_PRESET, TrackboundSettings, preset_hint};
use crate::world::{Arrival, Membership, Sim, Tracks};

/// The properties of a rigid body that a vehicle sets for itself. The inspector leaves them out.
const TAKEN_OVER: [&str; 8] = [
    "can_sleep",
    "center_of_mass",
    "center_of_mass_mode",
    "custom_integrator",
    "inertia",
    "lock_rotation",
    "mass",
    "sleeping",
];

/// The mass that Godot gives a new rigid body, in kg.
const UNSET_MASS: f32 = 1.0;

/// Something that a script has asked of a vehicle. It is done at the start of the next tick.
pub type Act = Box<dyn FnOnce(&mut Sim, RacerId, &Tracks) -> Result<(), Error>>;

/// What a vehicle's nodes come to.
#[derive(Clone)]
pub struct Build {
    pub settings: Settings,
    /// Whether the node's own collision shapes are its hull.
    pub has_own_shapes: bool,
    pub shapes: OwnShapes,
    pub is_ghost: bool,
    pub respawns: bool,
    /// The skill and the temperament of the automatic driver, if that drives.
    pub autopilot: Option<(Option<f32>, Temperament)>,
    pub rig: Rc<RefCell<Rig>>,
    pub controls: HeldControls,
    pub smooths_keys: bool,
    /// Whether the vehicle keeps the driver of its scene's file, until a script sets a control.
    pub has_file_driver: bool,
}

/// A mass that a script has given the body itself. It holds until that of the settings is changed.
#[derive(Clone, Copy)]
struct OwnMass {
    /// The body's mass, in kg.
    of_body: f32,
    /// The mass that the settings had at that time, in kg.
    of_settings: f32,
}

/// All that has changed in a vehicle's nodes since the last tick.
pub struct Wishes {
    pub build: Option<Build>,
    pub acts: Vec<Act>,
    /// The watch on the vehicle's settings.
    pub watch: Watch,
}

vehicle_class! {
    /// A car, a bike, a hovercraft or a lorry. It drives on tracks and on the game's own colliders.
    ///
    /// Choose a [member preset], and set [member throttle], [member brake] and [member steer]. It faces −Z. With no children
    /// it has the preset's shape and a default look. Give it meshes, collision shapes and [TrackboundWheel3D] nodes to
    /// make it yours.
    ///
    /// Its mass and inertia come from its settings, and a script may also set its `mass`. Forces, impulses, areas and `collision_mask` act on it as on any rigid
    /// body. It handles static bodies and other vehicles itself, so those emit [signal barrier_hit] and [signal bumped],
    /// and not `body_entered`.
    #[derive(GodotClass)]
    #[class(tool, init, base = RigidBody3D)]
    pub struct TrackboundVehicle3D {
        /// The kind of vehicle. Any [member settings] are changes to this, unless they name a preset of their own.
        #[export]
        #[var(set, hint = ENUM, hint_string = preset_hint())]
        #[init(val = DEFAULT_PRESET.into())]
        preset: GString,
        /// Changes to how the vehicle handles, such as its mass and its power.
        #[export]
        #[var(set)]
        settings: Option<Gd<TrackboundSettings>>,
        /// Whether the vehicle is put back on its road when it is lost, stuck or overturned.
        #[export]
        #[var(set)]
        auto_respawn: bool,
        /// Whether the vehicle passes through other vehicles.
        #[export]
        #[var(set)]
        ghost: bool,
        /// Whether the controls come from keys. Each axis then moves as a hand would move a stick, and does not jump.
        #[export]
        #[var(set)]
        smooth_keys: bool,
        /// Whether a hull or a wheel that has no mesh of yours is given one.
        #[export]
        #[var(set)]
        #[init(val = true)]
        default_look: bool,
        /// The colour of the default look.
        #[export(color_no_alpha)]
        #[var(set)]
        #[init(val = Colour::livery(0).to_engine())]
        color: Color,
        /// The inspector's button for [method add_part_nodes].
        #[export_tool_button(fn = Self::add_part_nodes, name = "Add Wheels as Nodes", icon = "VehicleWheel3D")]
        part_nodes_button: PhantomVar<Callable>,

        controls: HeldControls,
        membership: Option<Membership>,
        racer: Option<RacerId>,
        acts: Vec<Act>,
        /// The scene's node and the entrant of its file that the vehicle starts as.
        start: Option<(InstanceId, Entrant)>,
        /// Whether the vehicle keeps the driver of its scene's file, until a script sets a control.
        has_file_driver: bool,
        own_mass: Option<OwnMass>,
        /// The mass that the body was last known to have, in kg. Godot does not tell of a change to that.
        #[init(val = UNSET_MASS)]
        fitted_mass: f32,
        is_stale: bool,
        /// What the vehicle's nodes last came to, how that was drawn, and the nodes that follow its parts.
        drawn: Option<(Assembly, Style, Rc<RefCell<Rig>>)>,
        problem: Problem,
        base: Base<RigidBody3D>,
    }

    set_preset(preset: GString),
    set_settings(settings: Option<Gd<TrackboundSettings>>),
    set_auto_respawn(auto_respawn: bool),
    set_smooth_keys(smooth_keys: bool),
    set_ghost(ghost: bool),
    set_default_look(default_look: bool),
    set_color(color: Color),
}

#[godot_api]
impl IRigidBody3D for TrackboundVehicle3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if log::is_in_editor() => self.base_mut().set_process_internal(true),
            Node3DNotification::ENTER_TREE => {
                self.base_mut().set_meta(OWN_BODY, &true.to_variant());
                self.membership = Membership::join(&self.to_gd().upcast(), Arrival::Vehicle(self.to_gd()));
            }
            Node3DNotification::EXIT_TREE => {
                self.membership = None;
                self.racer = None;
            }
            Node3DNotification::POST_ENTER_TREE => self.prepare(),
            Node3DNotification::CHILD_ORDER_CHANGED => self.invalidate(),
            Node3DNotification::INTERNAL_PROCESS if super::is_time_to_look() => self.show_in_editor(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.problem.warning().into_iter().collect()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if TAKEN_OVER.iter().any(|name| property.property_name == *name) {
            property.usage = PropertyUsageFlags::NONE;
        }
    }
}

impl TrackboundVehicle3D {
    /// A vehicle that starts as an `entrant` of the file that the node with the id `scene` has.
    pub fn of_entrant(scene: InstanceId, entrant: &Entrant, colour: Colour, is_drawn: bool) -> Gd<Self> {
        let mut node = Self::new_alloc();
        if entrant.driver == Driver::Auto {
            node.add_child(&TrackboundDriver::of_entrant(entrant));
        }
        let mut vehicle = node.bind_mut();
        vehicle.settings = Some(TrackboundSettings::of(&entrant.settings));
        vehicle.auto_respawn = entrant.respawn == Some(true);
        vehicle.ghost = entrant.ghost;
        vehicle.color = colour.to_engine();
        vehicle.default_look = is_drawn;
        vehicle.has_file_driver = entrant.driver != Driver::Auto;
        vehicle.start = Some((scene, entrant.clone()));
        drop(vehicle);
        node
    }

    /// Has the vehicle built again from its nodes.
    pub fn invalidate(&mut self) {
        self.is_stale = true;
        self.share_preset();
        Membership::tell(self.membership.as_ref());
    }

    /// Tells the settings of the vehicle's preset. Vehicles of other presets may have them too.
    fn share_preset(&mut self) {
        if let Some(settings) = &mut self.settings {
            settings.bind_mut().inherit(&self.preset);
        }
    }

    /// The settings that the vehicle's nodes last came to.
    pub fn built_settings(&self) -> Option<&Settings> {
        self.drawn.as_ref().map(|(assembly, ..)| &assembly.settings)
    }

    /// Asks for an `act`, at the start of the next tick.
    fn ask(&mut self, act: impl FnOnce(&mut Sim, RacerId, &Tracks) -> Result<(), Error> + 'static) {
        self.acts.push(Box::new(act));
        Membership::tell(self.membership.as_ref());
    }

    /// Gives up what has changed. There is a build if the nodes have changed, or if the world's `is_out_of_date`.
    pub fn take_wishes(&mut self, is_out_of_date: bool) -> Wishes {
        let watch = TrackboundSettings::watch(self.settings.as_ref());
        let mut build = None;
        if self.is_stale || is_out_of_date {
            parts::keep_wheels_rest(&self.base());
            self.follow_mass();
            build = self.build();
        }
        self.is_stale = false;
        let has_racer = self.racer.is_some() || build.is_some();
        Wishes { build, acts: if has_racer { std::mem::take(&mut self.acts) } else { Vec::new() }, watch }
    }

    /// Gives the body its mass and its shape before any script's `_ready`, which may push it.
    fn prepare(&mut self) {
        self.follow_mass();
        if let Some(build) = self.build().filter(|_| !log::is_in_editor()) {
            crate::world::fit_body(&mut self.base_mut(), &build.settings, build.has_own_shapes);
            self.fitted_mass = build.settings.mass;
        }
    }

    #[cfg(feature = "conformance")]
    pub fn hold(&self, controls: trackbound::vehicle::Controls) {
        self.controls.change(|held| *held = controls);
    }

    pub fn take_start(&mut self) -> Option<(InstanceId, Entrant)> {
        self.start.take()
    }

    /// Notes the `id` of the vehicle's racer, once the body has been fitted to that.
    pub fn set_racer(&mut self, id: RacerId) {
        self.racer = Some(id);
        self.fitted_mass = self.base().get_mass();
    }

    /// Takes up any mass that a script has given the body.
    fn follow_mass(&mut self) {
        let of_body = self.base().get_mass();
        if std::mem::replace(&mut self.fitted_mass, of_body) == of_body || log::is_in_editor() {
            return;
        }
        self.share_preset();
        let recipe = Recipe::of(&self.preset, self.settings.as_ref());
        self.own_mass = recipe.ok().map(|recipe| OwnMass { of_body, of_settings: recipe.mass() });
    }

    /// The vehicle's settings, with any mass that a script has given the body.
    fn recipe(&mut self) -> Result<Recipe, Error> {
        let recipe = Recipe::of(&self.preset, self.settings.as_ref())?;
        self.own_mass.take_if(|own| own.of_settings != recipe.mass());
        Ok(match self.own_mass {
            Some(own) => recipe.with_mass(own.of_body),
            None => recipe,
        })
    }

    /// Reads the vehicle's nodes, and draws it again if they have changed. There is no build if they are wrong.
    fn build(&mut self) -> Option<Build> {
        self.share_preset();
        let node = self.to_gd();
        let assembly = self.recipe().and_then(|recipe| recipe.assemble(&node.clone().upcast()));
        let assembly = self.problem.note(&node.clone().upcast(), assembly)?;
        let style = Style { is_drawn: self.default_look, colour: self.color.to_core(), is_ghost: self.ghost };
        if !self.drawn.as_ref().is_some_and(|(old, old_style, _)| *old == assembly && *old_style == style) {
            // The new children tell this node of themselves, so it must not be borrowed.
            let lent = self.base_mut();
            let rig = Rig::new(node.clone().upcast(), &assembly, &style);
            drop(lent);
            self.drawn = Some((assembly, style, Rc::new(rig.into())));
        }
        let (assembly, _, rig) = self.drawn.as_ref()?;
        let driver = children_of::<TrackboundDriver>(&node).into_iter().find(|driver| driver.bind().enabled);
        Some(Build {
            settings: assembly.settings.clone(),
            has_own_shapes: assembly.has_own_shapes,
            shapes: assembly.shapes.clone(),
            is_ghost: self.ghost,
            respawns: self.auto_respawn || driver.as_ref().is_some_and(|driver| driver.bind().auto_respawn),
            autopilot: driver.map(|driver| driver.bind().autopilot()),
            rig: rig.clone(),
            controls: self.controls.clone(),
            smooths_keys: self.smooth_keys,
            has_file_driver: self.has_file_driver,
        })
    }

    /// Follows the nodes as they are edited. The hull is given as a shape, so that Godot does not ask for one.
    fn show_in_editor(&mut self) {
        let before = self.drawn.as_ref().map(|(assembly, ..)| assembly.clone());
        let has_shape = !self.base_mut().get_shape_owners().is_empty();
        let Some(build) = self.build() else { return };
        if !has_shape || before.as_ref() != self.drawn.as_ref().map(|(assembly, ..)| assembly) {
            let mut node = self.base_mut();
            crate::world::set_hull_shape(&mut node, &build.settings, build.has_own_shapes);
            node.update_configuration_warnings();
        }
    }
}
