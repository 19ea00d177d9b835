//! Writes the properties and signals of the addon's classes, from the one description that each setting, control and
//! event has in the core.
//!
//! For each class there is a macro. It takes the class's struct and the setters of its own fields. It adds the properties
//! to the struct, and writes the `impl` that has all the accessors and the signals.

mod class;
mod controls;
mod settings;
mod signals;

use std::collections::BTreeSet;
use std::path::Path;

use trackbound::coaster::{self, TrainSettings};
use trackbound::vehicle::{Settings, Trailer};
use trackbound::{grind, sim};

use crate::class::Class;
use crate::settings::Described;

/// The controls that a grinder obeys.
const GRINDER_CONTROLS: [&str; 6] = ["throttle", "brake", "steer", "strafe", "jump", "grind"];
/// The lists of a vehicle's parts. Those are nodes, and so are not among a resource's properties.
const PARTS: [&str; 3] = ["wheels.", "thrusters.", "trailers."];

fn main() -> std::io::Result<()> {
    let vehicle = Settings::default().with_trailers(vec![Trailer::default()]);
    let vehicle = Described::new(vehicle.list(), |key, value| vehicle.clone().set(key, value).is_ok());
    let train = TrainSettings::default();
    let train = Described::new(train.list(), |key, value| { train }.set(key, value).is_ok());

    let classes = [
        Class::new("vehicle_settings_class").with_settings(&vehicle, "", &PARTS),
        Class::new("grind_settings_class").with_settings(&vehicle, "grind.", &[]),
        Class::new("train_settings_class").with_settings(&train, "", &[]),
        Class::new("wheel_class").with_settings(&vehicle, "wheels.0.", &["position"]),
        Class::new("trailer_class").with_settings(&vehicle, "trailers.0.", &PARTS),
        Class::new("vehicle_class")
            .with_controls("TrackboundVehicle3D", |_| true)
            .with_signals::<sim::Event>("VEHICLE_SIGNALS"),
        Class::new("train_class").with_signals::<coaster::Event>("TRAIN_SIGNALS"),
        Class::new("grinder_class")
            .with_controls("TrackboundGrinder3D", |name| GRINDER_CONTROLS.contains(&name))
            .with_signals::<grind::Event>("GRINDER_SIGNALS"),
    ];
    let mut source = classes.map(Class::source).concat();
    for (list, kind) in [("VECTOR_KEYS", "Vector3"), ("INTEGER_KEYS", "i64")] {
        let names: BTreeSet<&str> = vehicle.names_of(kind).chain(train.names_of(kind)).collect();
        source += &format!("pub const {list}: &[&str] = &{:?};\n", Vec::from_iter(names));
    }
    let folder = std::env::var_os("OUT_DIR").expect("Cargo names the folder to write to");
    println!("cargo::rerun-if-changed=build");
    std::fs::write(Path::new(&folder).join("classes.rs"), source)
}
