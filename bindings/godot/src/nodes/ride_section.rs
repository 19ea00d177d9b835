//! A coaster's machinery.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use trackbound::Error;
use trackbound::coaster::RideSection;
use trackbound::track::Track;

use super::track::invalidate_track;
use super::{log_in_game, warning_unless_on_track};
use crate::variant::Keys;

/// The kinds of machinery that are at one place, and have no end.
const POINT_KINDS: [&str; 2] = ["switch", "end_stop"];

/// A station, a lift, a launch or a brake on the coaster's [TrackboundTrack3D] that is its parent.
///
/// Its place is [member from] and [member to], and its own transform does nothing. A number that is 0 has the usual value
/// for the [member kind].
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TrackboundRideSection3D {
    /// The kind of machinery.
    #[export]
    #[var(set, hint = ENUM, hint_string = "station,lift,launch,trim,block_brake,holding_brake,tyres,switch,end_stop")]
    #[init(val = "station".into())]
    kind: GString,
    /// Where the section begins along the track.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    from: f64,
    /// Where the section ends.
    #[export(range = (0.0, 1000.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 20.0)]
    to: f64,
    /// The speed that the section drives or slows a train to. Negative is backwards.
    #[export(range = (-60.0, 60.0, 0.1, or_less, or_greater, suffix = "m/s"))]
    #[var(set)]
    speed: f64,
    /// How hard the section drives.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s²"))]
    #[var(set)]
    acceleration: f64,
    /// How hard the section can brake.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s²"))]
    #[var(set)]
    deceleration: f64,
    /// How long a station or a holding brake keeps a train.
    #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    dwell: f64,
    /// Any other keys that a ride section of a scene's file may have, such as `{"passes": [20, -25, 35]}`.
    #[export]
    #[var(set)]
    keys: VarDictionary,
    /// Whether a switch is thrown, if it has no pattern of its own. It moves once its block is clear.
    #[var]
    pub thrown: bool,
    base: Base<Node3D>,
}

accessors! {
    TrackboundRideSection3D {}

    set_kind(kind: GString),
    set_from(from: f64),
    set_to(to: f64),
    set_speed(speed: f64),
    set_acceleration(acceleration: f64),
    set_deceleration(deceleration: f64),
    set_dwell(dwell: f64),
    set_keys(keys: VarDictionary),
}

#[godot_api]
impl INode3D for TrackboundRideSection3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY {
            log_in_game(&self.to_gd().upcast(), &self.get_configuration_warnings());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warning_unless_on_track(&self.base())
    }
}

impl TrackboundRideSection3D {
    /// A node that stands for a `section` of a `track` of a scene's file.
    pub fn of_section(track: &Track, section: &RideSection) -> Gd<Self> {
        let kind = serde_json::to_value(section.kind).unwrap_or_default();
        let kind = GString::from(kind.as_str().unwrap_or_default());
        let mut node = Self::new_alloc();
        node.set_name(&StringName::from(&kind.to_pascal_case()));
        let mut own = node.bind_mut();
        (own.from, own.to) = section.locate(track).unwrap_or_default();
        own.kind = kind;
        own.speed = section.speed.unwrap_or_default();
        own.dwell = section.dwell.unwrap_or_default();
        drop(own);
        node
    }

    pub fn entry(&self) -> Result<RideSection, Error> {
        let mut keys = Keys::default();
        keys.set("kind", self.kind.clone());
        keys.set("from", self.from);
        keys.set_if(!POINT_KINDS.iter().any(|kind| self.kind == *kind), "to", self.to);
        let numbers = [
            ("speed", self.speed),
            ("acceleration", self.acceleration),
            ("deceleration", self.deceleration),
            ("dwell", self.dwell),
        ];
        for (key, number) in numbers {
            keys.set_if(number != 0.0, key, number);
        }
        keys.into_entry(&self.keys)
    }

    fn invalidate(&mut self) {
        invalidate_track(&self.base());
    }
}
