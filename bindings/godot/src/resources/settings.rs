//! The settings of a vehicle, a train and a grinder, as resources.

use std::path::Path;

use godot::prelude::*;
use trackbound::coaster::TrainSettings;
use trackbound::grind::GrindSettings;
use trackbound::scene::Model;
use trackbound::vehicle::{PRESETS, Settings};
use trackbound::{Error, Value};

use super::revision::{Revision, Watch};
use super::tuning::Tuning;
use crate::log;

/// The preset of a vehicle that names none.
pub const DEFAULT_PRESET: &str = "grip";

/// The word by which settings take the preset of their vehicle.
const VEHICLES_PRESET: &str = "vehicle";

/// The names of the presets, as the hint of a property.
pub fn preset_hint() -> GString {
    PRESETS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(",").as_str().into()
}

/// Writes what every resource of settings has. The class needs a method `build`.
macro_rules! settings_resource {
    ($class:ident) => {
        #[godot_api(secondary)]
        impl $class {
            /// Returns what is wrong with the settings, or an empty string. While something is, whatever has them runs on
            /// with the last that were right.
            #[func]
            fn get_error(&self) -> GString {
                self.build().err().map(|error| error.to_string()).unwrap_or_default().as_str().into()
            }
        }

        impl $class {
            /// Starts to watch a `resource`, if there is one, for its next change.
            pub fn watch(resource: Option<&Gd<Self>>) -> Watch {
                resource.map(|resource| resource.bind().revision.watch()).unwrap_or_default()
            }

            /// Tells of a change that had this `outcome`.
            fn note_change(&mut self, outcome: Result<(), Error>) {
                self.revision.advance();
                if let Err(error) = outcome {
                    let path = self.base().get_path();
                    log::error_of(
                        &if path.is_empty() { stringify!($class).to_owned() } else { path.to_string() },
                        error,
                    );
                }
                self.base_mut().emit_changed();
            }
        }

        #[godot_api]
        impl IResource for $class {
            fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
                self.tuning.default_of(&property)
            }
        }
    };
}

vehicle_settings_class! {
    /// How a vehicle handles: a preset, and changes to it.
    ///
    /// Only the changes are saved. Any number of vehicles may share one, and each follows a change as it drives. Lengths are
    /// in metres, and angles in degrees.
    #[derive(GodotClass)]
    #[class(tool, init, base = Resource)]
    pub struct TrackboundSettings {
        /// The preset that the changes are made to. With `vehicle`, it is that of each vehicle that has the settings.
        #[export]
        #[var(set, hint = ENUM, hint_string = GString::from(&format!("{VEHICLES_PRESET},{}", preset_hint())))]
        #[init(val = VEHICLES_PRESET.into())]
        preset: GString,
        /// The preset of the vehicle that last took up the settings.
        #[init(val = DEFAULT_PRESET.into())]
        inherited: GString,
        #[init(val = Tuning::of(&Settings::grip().list(), ""))]
        pub tuning: Tuning,
        revision: Revision,
        base: Base<Resource>,
    }

    set_preset(preset: GString),
}
settings_resource!(TrackboundSettings);

#[godot_api(secondary)]
impl TrackboundSettings {
    /// Changes a setting by its key, such as `engine.power`, `wheels.radius` for every wheel, or `wheels.2.grip` for one.
    /// Returns `false`, logs why and changes nothing if that is refused.
    #[func]
    fn set_value(&mut self, key: GString, value: Variant) -> bool {
        let before = self.tuning.clone();
        let outcome = self.tuning.set(&key.to_string(), &value).and_then(|()| self.build().map(drop));
        let is_taken = outcome.is_ok();
        if !is_taken {
            self.tuning = before;
        }
        self.note_change(outcome);
        is_taken
    }

    /// Returns the value of a setting by its key, or `null` if there is no such setting.
    #[func]
    fn get_value(&self, key: GString) -> Variant {
        self.build().map(|settings| Tuning::of(&settings.list(), "").get(&key.to_string())).unwrap_or_default()
    }

    /// Reads a vehicle file. Returns `null` and logs why if it is wrong.
    #[func]
    fn from_file(path: GString) -> Option<Gd<TrackboundSettings>> {
        let read = || {
            let bytes =
                crate::files::read_file(Path::new(&path.to_string())).map_err(|error| format!("{path}: {error}"))?;
            match trackbound_io::vehicle_from_bytes(path.to_string(), &bytes).map_err(|error| error.to_string())? {
                Model::Vehicle(settings) => Ok(Self::of(&settings)),
                _ => Err(format!("{path}: this is a train, and not a vehicle")),
            }
        };
        read().map_err(|cause| log::error_of("TrackboundSettings", cause)).ok()
    }
}

impl TrackboundSettings {
    /// Takes up a new preset.
    fn invalidate(&mut self) {
        self.show_defaults();
        self.note_change(Ok(()));
    }

    /// Takes the `preset` of a vehicle that has the settings, for as long as they name none of their own.
    pub fn inherit(&mut self, preset: &GString) {
        if self.inherited != *preset {
            self.inherited = preset.clone();
            self.show_defaults();
        }
    }

    fn show_defaults(&mut self) {
        if let Ok(preset) = self.base_settings() {
            self.tuning.set_defaults(&preset.list(), "");
        }
    }

    /// The settings that the changes are made to.
    fn base_settings(&self) -> Result<Settings, Error> {
        let name = if self.preset == VEHICLES_PRESET { &self.inherited } else { &self.preset };
        Settings::preset(&name.to_string()).map_err(|error| error.within("preset"))
    }

    /// A resource that has these `settings`.
    pub fn of(settings: &Settings) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().preset = DEFAULT_PRESET.into();
        let model = |settings: Settings| Model::Vehicle(settings.into());
        resource.bind_mut().tuning.changes = model(settings.clone()).changes_from(&model(Settings::grip()));
        resource
    }

    pub fn build(&self) -> Result<Settings, Error> {
        let mut settings = self.base_settings()?;
        settings.set("", Value::Table(self.tuning.changes.clone()))?;
        Ok(settings)
    }
}

train_settings_class! {
    /// A train's cars, seats and friction. Only the changes to the defaults are saved.
    #[derive(GodotClass)]
    #[class(tool, init, base = Resource)]
    pub struct TrackboundTrainSettings {
        #[init(val = Tuning::of(&TrainSettings::default().list(), ""))]
        tuning: Tuning,
        revision: Revision,
        base: Base<Resource>,
    }
}
settings_resource!(TrackboundTrainSettings);

impl TrackboundTrainSettings {
    /// A resource that has these `settings`.
    pub fn of(settings: TrainSettings) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().tuning.changes =
            Model::Train(settings).changes_from(&Model::Train(TrainSettings::default()));
        resource
    }

    pub fn build(&self) -> Result<TrainSettings, Error> {
        let mut settings = TrainSettings::default();
        settings.set("", Value::Table(self.tuning.changes.clone()))?;
        Ok(settings)
    }
}

grind_settings_class! {
    /// How a [TrackboundGrinder3D] catches, rides and leaves a rail. Only the changes to the defaults are saved.
    #[derive(GodotClass)]
    #[class(tool, init, base = Resource)]
    pub struct TrackboundGrindSettings {
        #[init(val = Tuning::of(&Settings::default().list(), "grind."))]
        tuning: Tuning,
        revision: Revision,
        base: Base<Resource>,
    }
}
settings_resource!(TrackboundGrindSettings);

impl TrackboundGrindSettings {
    pub fn build(&self) -> Result<GrindSettings, Error> {
        let mut settings = GrindSettings::default();
        settings.set("", Value::Table(self.tuning.changes.clone()))?;
        Ok(settings)
    }
}
