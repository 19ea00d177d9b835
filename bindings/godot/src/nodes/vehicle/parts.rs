//! The wheels, the thrusters and the trailers of a vehicle.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use trackbound::vehicle::{Settings, Trailer, WheelState};
use trackbound::{Error, Setting, Value};

use super::TrackboundVehicle3D;
use crate::log;
use crate::nodes::{log_in_game, parent_of, warning_unless};
use crate::resources::tuning::Tuning;
use crate::world::State;

/// The name of the metadata that keeps a wheel's transform at rest while its vehicle moves it. A duplicate gets that too.
const REST: &str = "_trackbound_rest";

/// Keeps the transform at rest of each wheel under a `vehicle`, before that begins to move them.
pub(super) fn keep_wheels_rest(vehicle: &Node) {
    let wheels = vehicle.find_children_ex("*").type_("TrackboundWheel3D").owned(false).done();
    for mut wheel in wheels.iter_shared().filter_map(|wheel| wheel.try_cast::<TrackboundWheel3D>().ok()) {
        let rest = wheel.bind().rest();
        wheel.set_meta(REST, &rest.to_variant());
    }
}

/// The vehicle that a `part` belongs to, directly or through a trailer.
fn vehicle_of(part: &Node) -> Option<Gd<TrackboundVehicle3D>> {
    parent_of(part).or_else(|| parent_of(parent_of::<TrackboundTrailer3D>(part)?.upcast_ref()))
}

/// Has the vehicle of a `part` built again.
pub fn invalidate_vehicle(part: &Node) {
    if let Some(mut vehicle) = vehicle_of(part) {
        vehicle.bind_mut().invalidate();
    }
}

/// Writes what each part that has settings of its own has.
macro_rules! tuned_part {
    ($class:ident, $warning:literal) => {
        impl $class {
            /// Takes its defaults from those `settings` that have its `prefix`, and gives its changes to them.
            pub(super) fn take_defaults(&mut self, settings: &[Setting], prefix: &str) -> Vec<(String, Value)> {
                self.tuning.set_defaults(settings, prefix);
                self.tuning.changes_within(prefix).collect()
            }

            fn note_change(&mut self, outcome: Result<(), Error>) {
                log::report(&self.to_gd().upcast(), outcome);
                invalidate_vehicle(&self.base());
            }
        }

        #[godot_api]
        impl INode3D for $class {
            fn on_notification(&mut self, what: Node3DNotification) {
                match what {
                    Node3DNotification::CHILD_ORDER_CHANGED => invalidate_vehicle(&self.base()),
                    Node3DNotification::READY => {
                        log_in_game(&self.to_gd().upcast(), &self.get_configuration_warnings())
                    }
                    _ => {}
                }
            }

            fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
                self.tuning.default_of(&property)
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                warning_unless(vehicle_of(&self.base()).is_some(), $warning)
            }
        }
    };
}

wheel_class! {
    /// One wheel of a [TrackboundVehicle3D] or of a [TrackboundTrailer3D]. Put it at the hub, and its mesh under it.
    ///
    /// If there are any, they replace the preset's wheels. Each starts as the preset's wheel that stands most like it, so
    /// the front ones steer. The node is then moved, steered and spun about its X axis.
    #[derive(GodotClass)]
    #[class(tool, init, base = Node3D)]
    pub struct TrackboundWheel3D {
        #[init(val = Tuning::of(&Settings::grip().list(), "wheels.0."))]
        tuning: Tuning,

        /// The wheel's vehicle, the number of its trailer from 1 or else 0, and its own index.
        pub(super) mount: Option<(InstanceId, usize, usize)>,
        base: Base<Node3D>,
    }
}
tuned_part!(TrackboundWheel3D, "This must be a child of a TrackboundVehicle3D or of a TrackboundTrailer3D.");

#[godot_api(secondary)]
impl TrackboundWheel3D {
    /// Returns whether the wheel stands on anything.
    #[func]
    fn is_in_contact(&self) -> bool {
        self.read(|wheel, _| Some(wheel.surface.is_some()))
    }

    /// Returns the track or the body that the wheel stands on, or `null`. If one of a body's shapes has a ground of its own,
    /// it is that shape's node.
    #[func]
    fn get_contact_body(&self) -> Option<Gd<Node3D>> {
        self.read(|wheel, state| Some(state.surface_node(wheel.surface?)))
    }

    /// Returns the tag of the zone or of the [TrackboundGround] that the wheel stands on, or an empty string.
    #[func]
    fn get_ground_tag(&self) -> GString {
        self.read(|wheel, state| super::readings::tag_of(wheel.surface?, state))
    }

    /// Returns the force that the wheel carries, in newtons.
    #[func]
    fn get_load(&self) -> f32 {
        self.read(|wheel, _| Some(wheel.load))
    }

    /// Returns how far the wheel has risen from rest, in metres. It is negative while the wheel hangs.
    #[func]
    fn get_compression(&self) -> f32 {
        self.read(|wheel, _| Some(wheel.travel))
    }

    /// Returns how fast the tread slides over the ground, in m/s. It is 0 while the tyre grips, so it can drive a squeal.
    #[func]
    fn get_skid(&self) -> f32 {
        self.read(|wheel, _| Some(wheel.skid))
    }

    /// Returns the angle from where the wheel points to where it is going, in radians.
    #[func]
    fn get_slip_angle(&self) -> f32 {
        self.read(|wheel, _| Some(wheel.slip_angle))
    }
}

impl TrackboundWheel3D {
    /// The wheel's transform at rest.
    pub(super) fn rest(&self) -> Transform3D {
        let node = self.base();
        let kept = node.has_meta(REST).then(|| node.get_meta(REST).try_to().ok()).flatten();
        kept.unwrap_or_else(|| node.get_transform())
    }

    /// Answers a `question` about the wheel, or gives the default if it is not running.
    fn read<T: Default>(&self, question: impl FnOnce(WheelState, &State) -> Option<T>) -> T {
        let Some((id, unit, index)) = self.mount else { return T::default() };
        let Ok(vehicle) = Gd::<TrackboundVehicle3D>::try_from_instance_id(id) else { return T::default() };
        vehicle.bind().read(|racer, state| {
            let unit = if unit == 0 { racer.vehicle() } else { racer.trailers().get(unit - 1)?.vehicle() };
            question(unit.wheels().nth(index)?, state)
        })
    }
}

trailer_class! {
    /// A trailer of a [TrackboundVehicle3D]. Put its mesh and its [TrackboundWheel3D] nodes under it.
    ///
    /// If there are any, they replace the preset's trailers, in order. The node is moved to follow its hitch.
    #[derive(GodotClass)]
    #[class(tool, init, base = Node3D)]
    pub struct TrackboundTrailer3D {
        #[init(val = Tuning::of(&Settings::grip().with_trailers(vec![Trailer::default()]).list(), "trailers.0."))]
        tuning: Tuning,
        base: Base<Node3D>,
    }
}
tuned_part!(TrackboundTrailer3D, "This must be a child of a TrackboundVehicle3D.");

/// A thruster of a [TrackboundVehicle3D] that hovers. If there are any, they replace the preset's thrusters.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TrackboundThruster3D {
    base: Base<Node3D>,
}

#[godot_api]
impl TrackboundThruster3D {
    /// Returns the force with which the thruster pushes, in newtons. A negative force pulls.
    #[func]
    fn get_force(&self) -> f32 {
        let Some(vehicle) = parent_of::<TrackboundVehicle3D>(&self.base()) else { return 0.0 };
        let vehicle = vehicle.bind();
        let own = |(assembly, ..): &(super::Assembly, _, _)| {
            assembly.thrusters.iter().position(|id| *id == self.base().instance_id())
        };
        vehicle.read(|racer, _| Some(racer.vehicle().thrusters().nth(vehicle.drawn.as_ref().and_then(own)?)?.force))
    }
}

#[godot_api]
impl INode3D for TrackboundThruster3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_right = parent_of::<TrackboundVehicle3D>(&self.base()).is_some();
        warning_unless(is_right, "This must be a child of a TrackboundVehicle3D.")
    }
}
